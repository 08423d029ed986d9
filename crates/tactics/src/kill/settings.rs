//! Switches by which tests take the search apart. They are hidden from the docs, and are no part of the stable API.

use std::time::Duration;

use crate::limits::GRACE;

/// A way in which the search saves work. Switching one off must change no chance and no expected damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PruningRule {
    /// Drops a sequence whose upper bound cannot beat the best one found.
    Bound,
    /// Drops a sequence whose distribution another stochastically dominates.
    Dominance,
    /// Merges sequences that leave the same distribution.
    Transpositions,
    /// Forgets who holds a slot when no later attack depends on it.
    AnonymousAttackers,
    /// Tries only one order of interchangeable attackers, and of interchangeable slots.
    Symmetry,
    /// Tries only a few of the exits that affect no fight.
    EquivalentExits,
    /// Works out attacks that do the same to the target only once.
    EquivalentAttacks,
    /// Leaves out the target's experience and poison, and attackers' deaths, where they cannot matter.
    StateAggregation,
    /// Works out an attack once for all the hexes from which a helper does the same.
    EquivalentHelp,
}

impl PruningRule {
    /// Every rule.
    pub const ALL: &[Self] = &[
        Self::Bound,
        Self::Dominance,
        Self::Transpositions,
        Self::AnonymousAttackers,
        Self::Symmetry,
        Self::EquivalentExits,
        Self::EquivalentAttacks,
        Self::StateAggregation,
        Self::EquivalentHelp,
    ];
}

/// How a search runs. The default is how every question runs it.
#[derive(Clone, Copy, Debug)]
pub struct SearchSettings {
    /// A bit for each rule that is off.
    disabled: u32,
    /// How far past the time limit the first round may run.
    pub grace: Duration,
    /// The work of each search for best play in its first round. Each later round has twice that of the one before.
    pub first_work: u64,
    /// The most rounds of that search. The last of the default takes some seconds.
    pub(super) rounds: u32,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { disabled: 0, grace: GRACE, first_work: 10_000, rounds: 12 }
    }
}

impl SearchSettings {
    /// The same with one more rule switched off.
    #[must_use]
    pub fn without(self, rule: PruningRule) -> Self {
        Self { disabled: self.disabled | 1 << rule as u32, ..self }
    }

    /// The same with at most so many rounds for best play.
    #[must_use]
    pub fn with_rounds(self, rounds: u32) -> Self {
        Self { rounds, ..self }
    }

    #[inline]
    pub(super) fn uses(&self, rule: PruningRule) -> bool {
        self.disabled >> rule as u32 & 1 == 0
    }
}
