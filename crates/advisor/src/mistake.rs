//! What a review can hold against a player.

use warcouncil_tactics::{Attack, Fight, Hex, Kill, Moment};

/// A decision for which there was a clearly better one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// When it was to be made, by the side to move. Its hexes are those of this moment.
    pub moment: Moment,
    /// By how much the better play beats it on average, in gold. This is an estimate.
    pub cost: f64,
    /// What was wrong, and what was better.
    pub fault: Fault,
}

/// The kinds of mistake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fault {
    /// A unit ended the turn where it could be killed, though a safe hex was in reach.
    #[non_exhaustive]
    Exposed {
        /// Where the unit was.
        unit: Hex,
        /// Where it ended the turn.
        at: Hex,
        /// The chance that its enemies could kill it there.
        death: f64,
        /// The safe hex.
        refuge: Hex,
        /// A chance that they could not have exceeded there.
        refuge_death: f64,
    },
    /// A likely kill was not tried, though the units for it made no attack.
    #[non_exhaustive]
    MissedKill {
        /// The attacks.
        better: Kill,
    },
    /// An attack threw away much of the chance to kill its target, by its weapon, its hex or its place in the order.
    #[non_exhaustive]
    WorseAttack {
        /// The attack.
        played: Attack,
        /// The chance to kill that it left, with the best attacks after it.
        chance: f64,
        /// The best attacks.
        better: Kill,
    },
    /// Another weapon would have done more and risked no more.
    #[non_exhaustive]
    WorseWeapon {
        /// The fight that was chosen.
        played: Box<Fight>,
        /// That with the other weapon.
        better: Box<Fight>,
    },
}

impl Fault {
    /// The unit that it is about: the one in danger, or the target.
    #[must_use]
    pub fn subject(&self) -> Hex {
        match self {
            Self::Exposed { unit, .. } => *unit,
            Self::MissedKill { better } | Self::WorseAttack { better, .. } => better.target,
            Self::WorseWeapon { played, .. } => played.defender.unit,
        }
    }
}
