//! Sequences of attacks, and what they achieve.

use crate::{Distribution, Hex, Move, Warning, Way};

/// One attack of a sequence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attack {
    /// Where the attacker is before the sequence.
    pub unit: Hex,
    /// The hex that it attacks from.
    pub from: Hex,
    /// Its weapon, from 0.
    pub weapon: usize,
    /// The move by which a friend first leaves `from`. If a given sequence needs one and has none, one is found.
    pub step_aside: Option<Move>,
}

impl Attack {
    /// An attack for which nobody steps aside.
    #[must_use]
    pub fn new(unit: Hex, from: Hex, weapon: usize) -> Self {
        Self { unit, from, weapon, step_aside: None }
    }
}

/// One attack of a sequence, with its odds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttackOdds {
    /// The attack.
    pub attack: Attack,
    /// The chance that the target is dead after this attack.
    pub chance: f64,
    /// The chance that the attacker dies. It does not attack a target that is already dead.
    pub risk: f64,
    /// The hit points that the attacker loses on average; negative if it gains.
    pub expected_loss: f64,
}

/// How far an answer is established.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Proof {
    /// No sequence has a higher chance, and under best play no way of playing.
    Optimal,
    /// The sequence can be played, but a limit cut the search short, or it was given and nothing was searched.
    Feasible,
}

/// The attack on one unit: a fixed sequence, and under [`Play::Best`](crate::Play::Best) perhaps a better way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kill {
    /// Where the target stands.
    pub target: Hex,
    /// Whether the attacks are those of this turn; otherwise of the coming turn of the target's enemies.
    pub this_turn: bool,
    /// The chance that the target dies.
    pub chance: f64,
    /// The hit points that the target loses on average, from those that it has when the attacks begin. With a `way`,
    /// the more of what that and the sequence take.
    pub expected_damage: f64,
    /// The chance that it takes a hit that poisons, if those who can get to it now go for that.
    pub poison: f64,
    /// Likewise for a hit that slows.
    pub slow: f64,
    /// The attacks of the fixed sequence, in order.
    pub attacks: Vec<AttackOdds>,
    /// A way of playing that beats the sequence. `chance` and `hp` are then those of the way.
    pub way: Option<Way>,
    /// The target's hit points after the last strike.
    pub hp: Distribution,
    /// Whether `chance` is proved to be the highest.
    pub proof: Proof,
    /// A chance that no sequence exceeds, and under best play no way of playing.
    pub bound: f64,
    /// Rules that may change the answer.
    pub warnings: Vec<Warning>,
}

/// What the enemies can do to a unit on each hex where it can end its move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Danger {
    /// Where the unit is.
    pub unit: Hex,
    /// For each hex, the enemies' best sequence; its `target` is the hex. From safest to worst; among equals, the
    /// best defence and then villages first.
    pub hexes: Vec<Kill>,
    /// The warnings of all the hexes.
    pub warnings: Vec<Warning>,
}

/// A unit that can attack a hex.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attacker {
    /// Where it is.
    pub unit: Hex,
    /// The hexes that it can attack from, including those that a friend can leave for it.
    pub from: Vec<Hex>,
}

/// Who can attack a hex.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attackers {
    /// The units, in the order of their hexes.
    pub units: Vec<Attacker>,
    /// Rules that may change the answer.
    pub warnings: Vec<Warning>,
}
