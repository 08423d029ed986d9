//! The request for one fight, and its result.

use crate::{Hex, Warning};

/// Which fight to calculate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FightRequest {
    /// Where the attacker is.
    pub attacker: Hex,
    /// Where the defender is.
    pub defender: Hex,
    /// The hex to attack from, in reach or not. Default: the attacker's if that is adjacent, else its best in reach.
    pub from: Option<Hex>,
    /// The attacker's weapon, from 0. Default: its best.
    pub weapon: Option<usize>,
    /// Give the game's prediction, with its berserk cut-off and its healing on level-up.
    pub as_game: bool,
    /// Fight at the time of day of the attacker's coming turn.
    pub next_turn: bool,
}

impl FightRequest {
    /// The true odds now, with the best hex and weapon.
    #[must_use]
    pub fn new(attacker: Hex, defender: Hex) -> Self {
        Self { attacker, defender, from: None, weapon: None, as_game: false, next_turn: false }
    }
}

/// The chance of each number of hit points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution(pub(crate) Vec<(i32, f64)>);

impl Distribution {
    /// Each possible number of hit points with its chance, lowest first.
    #[must_use]
    pub fn outcomes(&self) -> &[(i32, f64)] {
        &self.0
    }

    /// The chance of exactly so many hit points.
    #[must_use]
    pub fn chance_of(&self, hp: i32) -> f64 {
        self.0.iter().find(|outcome| outcome.0 == hp).map_or(0.0, |outcome| outcome.1)
    }

    /// The chance of so many hit points or more.
    #[must_use]
    pub fn at_least(&self, hp: i32) -> f64 {
        self.0.iter().filter(|outcome| outcome.0 >= hp).fold(0.0, |sum, outcome| sum + outcome.1).min(1.0)
    }

    /// The chance of no hit points.
    #[must_use]
    pub fn death(&self) -> f64 {
        self.chance_of(0)
    }

    /// The average.
    #[must_use]
    pub fn mean(&self) -> f64 {
        self.0.iter().map(|&(hp, chance)| f64::from(hp) * chance).sum()
    }
}

/// The steps from a weapon's damage to that of one hit.
///
/// `exact` is `after_specials` × (100 + `time_of_day` + `leadership`)% × `damage_taken`%, halved if `slowed`. It is
/// rounded to the nearest number, a half towards `after_specials`, and to at least 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DamageSteps {
    /// The weapon's damage.
    pub base: i32,
    /// The damage after specials such as charge and backstab.
    pub after_specials: i32,
    /// The bonus of the time of day, in percent.
    pub time_of_day: i32,
    /// The bonus of leadership, in percent.
    pub leadership: i32,
    /// The percentage that the opponent takes.
    pub damage_taken: i32,
    /// Whether the striker is slowed when the fight begins.
    pub slowed: bool,
    /// The product, before rounding.
    pub exact: f64,
}

/// One unit's part in a fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fighter {
    /// Where the unit is.
    pub unit: Hex,
    /// Where it fights.
    pub at: Hex,
    /// Its weapon, if it strikes.
    pub weapon: Option<usize>,
    /// The damage of one hit as the fight begins.
    pub damage: i32,
    /// Its strikes in one round.
    pub strikes: i32,
    /// Its chance to hit, in percent.
    pub chance_to_hit: i32,
    /// How `damage` comes about.
    pub steps: DamageSteps,
    /// Its hit points afterwards.
    pub hp: Distribution,
    /// The chance that it ends poisoned, dead or alive. A level-up cures it.
    pub poisoned: f64,
    /// The chance that it ends slowed, dead or alive. A level-up cures it.
    pub slowed: f64,
    /// The chance that it ends petrified.
    pub petrified: f64,
    /// The chance that it levels up.
    pub level_up: f64,
    /// The chance that it is never hit.
    pub untouched: f64,
}

/// The odds of one fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fight {
    /// The attacker's part.
    pub attacker: Fighter,
    /// The defender's part.
    pub defender: Fighter,
    /// Whether the game's predicted hit points differ from the true ones.
    pub game_differs: bool,
    /// Rules that may change the answer.
    pub warnings: Vec<Warning>,
}
