//! The questions that are still being written.
#![allow(missing_docs, unused_variables)]
use crate::*;

/// A checked setup.
#[derive(Clone, Debug)]
pub struct Position(Setup);
impl Position {
    pub fn new(setup: Setup) -> Result<Self, SetupError> {
        crate::check::check(&setup)?;
        Ok(Self(setup))
    }
    /// Everything, hidden units too.
    pub fn setup(&self) -> &Setup {
        &self.0
    }
    pub fn to_move(&self) -> SideId {
        self.0.to_move
    }
    pub fn view(&self, side: SideId, sight: Sight) -> Result<View, Error> {
        unimplemented!()
    }
}

/// How much a view shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sight {
    #[default]
    Player,
    Ai,
    All,
}

/// Which moves a unit has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    #[default]
    Left,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Destination {
    pub at: Hex,
    pub moves_left: i32,
    /** False where a friend stands. */
    pub free: bool,
}
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    pub hexes: Vec<Destination>,
    pub warnings: Vec<Warning>,
}
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attacker {
    pub unit: Hex,
    pub from: Vec<Hex>,
}
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attackers {
    pub units: Vec<Attacker>,
    pub warnings: Vec<Warning>,
}

/// What one side knows of a position. Owned, cheap to clone, Send and Sync; keep it, for it caches move maps.
#[derive(Clone, Debug)]
pub struct View(());
impl View {
    pub fn side(&self) -> SideId {
        unimplemented!()
    }
    pub fn sight(&self) -> Sight {
        unimplemented!()
    }
    pub fn to_move(&self) -> SideId {
        unimplemented!()
    }
    pub fn board(&self) -> &Board {
        unimplemented!()
    }
    /// The units shown, by hex.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        std::iter::empty()
    }
    pub fn unit_at(&self, hex: Hex) -> Option<&Unit> {
        unimplemented!()
    }
    /// The notes of the scenario and of every unit shown.
    pub fn warnings(&self) -> Vec<Warning> {
        unimplemented!()
    }
    pub fn are_enemies(&self, a: SideId, b: SideId) -> bool {
        unimplemented!()
    }
    pub fn is_fogged(&self, hex: Hex) -> bool {
        unimplemented!()
    }
    pub fn is_shrouded(&self, hex: Hex) -> bool {
        unimplemented!()
    }
    pub fn village_owner(&self, hex: Hex) -> Option<SideId> {
        unimplemented!()
    }
    /// With terrain light and illumination, this turn.
    pub fn lawful_bonus(&self, hex: Hex) -> Option<i32> {
        unimplemented!()
    }
    /// What if: the view after a move, or the reason why it is impossible.
    pub fn after_move(&self, step: Move) -> Result<View, Error> {
        unimplemented!()
    }
    pub fn reach(&self, unit: Hex, moves: Moves) -> Result<Reach, Error> {
        unimplemented!()
    }
    /// Who can attack a hex: the enemies of the unit there, or of the asking side if it is empty.
    pub fn attackers(&self, hex: Hex) -> Result<Attackers, Error> {
        unimplemented!()
    }
    pub fn threat(&self, hex: Hex, options: ThreatOptions) -> Result<Threat, Error> {
        unimplemented!()
    }
    pub fn threat_trace(&self, hex: Hex, options: ThreatOptions) -> Result<ThreatTrace, Error> {
        unimplemented!()
    }
    pub fn threat_map(&self, options: ThreatOptions) -> ThreatMap {
        unimplemented!()
    }
    pub fn fight(&self, request: &FightRequest) -> Result<Fight, Error> {
        unimplemented!()
    }
    /// The same fight with each weapon that can attack, in the weapons' order, from the hex that `fight` uses.
    pub fn compare_weapons(&self, request: &FightRequest) -> Result<Vec<Fight>, Error> {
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
