//! The transition matrix of one attack, over the target's hit points. It is stored by diagonals: a fight changes hit
//! points by only a few different amounts.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::fight_cache::{FightCache, Outcome, Survival};
use super::target::TransitionKey;
use crate::limits::{Clock, Stopped};

/// Chances that differ by less are the same but for rounding.
pub(super) const ROUNDING: f64 = 1e-14;

/// One diagonal, the chances of one change of hit points: from `from` to `to`, from `from + 1` to `to + 1`, and so on.
#[derive(Debug)]
pub(super) struct Band {
    pub from: i32,
    pub to: i32,
    pub chances: Vec<f64>,
}

#[derive(Debug)]
pub(super) struct Transition {
    /// The hit points of the first entry of `deaths`.
    pub first: i32,
    /// The chance that the target dies.
    pub deaths: Vec<f64>,
    /// The ways in which it survives.
    pub outcomes: Vec<(Outcome, Vec<Band>)>,
    /// Stochastic monotonicity: for each outcome and each `h`, starting with fewer hit points never makes it likelier
    /// to survive with that outcome and at least `h`. Swarm, or a change of weapon when wounded, can break it.
    pub is_monotone: bool,
}

impl Transition {
    pub fn new(
        fight_cache: &FightCache,
        transition_key: &TransitionKey,
        hps: RangeInclusive<i32>,
        clock: Clock,
    ) -> Result<Self, Stopped> {
        let results_by_hp = fight_cache.results_by_hp(&transition_key.fight_key)?;
        let mut transition = Self { first: *hps.start(), deaths: Vec::new(), outcomes: Vec::new(), is_monotone: true };
        let mut places: FxHashMap<(Outcome, i32), (usize, usize)> = FxHashMap::default();
        let (mut weaker, mut survivals, mut size) = (Vec::new(), Vec::new(), 0);
        for hp in hps {
            let result = fight_cache.result(&results_by_hp, transition_key.healed(hp), clock)?;
            transition.deaths.push(result.death);
            survivals.clear();
            survivals.extend(result.survivals.iter().map(|survival| transition_key.concluded(survival)));
            Survival::tidy(&mut survivals);
            transition.is_monotone &= dominates(&weaker, &survivals);
            for survival in &survivals {
                let key = (survival.outcome, survival.hp - hp);
                let (outcome, band) = *places.entry(key).or_insert_with(|| transition.open_band(hp, survival));
                let (_, bands) = &mut transition.outcomes[outcome];
                let Band { from, chances, .. } = &mut bands[band];
                size += (hp - *from) as usize + 1 - chances.len();
                chances.resize((hp - *from) as usize, 0.0);
                chances.push(survival.chance);
            }
            if size > 4096 {
                fight_cache.store(std::mem::take(&mut size) * size_of::<f64>())?;
            }
            std::mem::swap(&mut weaker, &mut survivals);
        }
        Ok(transition)
    }

    /// The average hit points that it leaves of so many.
    pub fn mean_after(&self, hp: i32) -> f64 {
        let term = |band: &Band| {
            let chance = band.chances.get(usize::try_from(hp - band.from).ok()?)?;
            Some(chance * f64::from(hp - band.from + band.to))
        };
        self.outcomes.iter().flat_map(|(_, bands)| bands).filter_map(term).sum()
    }

    /// The multiplications that it takes to apply.
    pub fn size(&self) -> usize {
        self.deaths.len()
            + self.outcomes.iter().flat_map(|(_, bands)| bands).map(|band| band.chances.len()).sum::<usize>()
    }

    /// Adds an empty band, and gives the index of its outcome and its index there.
    fn open_band(&mut self, hp: i32, survival: &Survival) -> (usize, usize) {
        let outcome = self.outcomes.iter().position(|(known, _)| *known == survival.outcome).unwrap_or_else(|| {
            self.outcomes.push((survival.outcome, Vec::new()));
            self.outcomes.len() - 1
        });
        let (_, bands) = &mut self.outcomes[outcome];
        bands.push(Band { from: hp, to: survival.hp, chances: Vec::with_capacity(64) });
        (outcome, bands.len() - 1)
    }
}

/// Whether, for each outcome and each number of hit points, `a` is no likelier than `b` to leave at least so many.
fn dominates(a: &[Survival], b: &[Survival]) -> bool {
    a.chunk_by(|x, y| x.outcome == y.outcome).all(|alike| {
        let mut others = b.iter().filter(|other| other.outcome == alike[0].outcome).peekable();
        let mut spare = 0.0;
        alike.iter().all(|survival| {
            while let Some(other) = others.next_if(|other| other.hp >= survival.hp) {
                spare += other.chance;
            }
            spare -= survival.chance;
            spare > -ROUNDING
        })
    })
}
