#![allow(missing_docs, unused_variables)]
use crate::*;
impl View {
    /// Who can attack a hex: the enemies of the unit there, or of the asking side if it is empty.
    pub fn attackers(&self, hex: Hex) -> Result<Attackers, Error> {
        unimplemented!()
    }
    pub fn kill(&self, target: Hex, limits: &Limits) -> Result<Kill, Error> {
        unimplemented!()
    }
    /// The odds of a given sequence.
    pub fn evaluate(&self, target: Hex, attacks: &[Attack]) -> Result<Kill, Error> {
        unimplemented!()
    }
    /// Every enemy of the asking side that can be attacked, likeliest kill first.
    pub fn targets(&self, limits: &Limits) -> Vec<Kill> {
        unimplemented!()
    }
    pub fn danger(&self, unit: Hex, limits: &Limits) -> Result<Danger, Error> {
        unimplemented!()
    }
    /// Each unit of the asking side where it stands, leaders first, then worst first.
    pub fn standing_danger(&self, limits: &Limits) -> Vec<Kill> {
        unimplemented!()
    }
}
