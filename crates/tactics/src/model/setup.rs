//! A position before it is checked.

use super::{Board, Condition, Note, Schedule, Script, Side, SideId, TimeArea, Tunnel, Unit};

/// How hits and misses are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Luck {
    /// Each strike hits with its chance, whatever the others do.
    #[default]
    Independent,
    /// In each round a fighter lands its strikes times its chance to hit, rounded down, and one more with the chance
    /// of the remainder. Every order of those hits and misses is as likely.
    Biased,
}

/// What plague makes of a unit that it kills.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corpse {
    /// The unit that rises, whole. Its side and hex are ignored.
    pub unit: Unit,
    /// A test of the victim, with its killer as the opponent.
    pub condition: Condition,
}

impl Corpse {
    /// What every victim rises as.
    #[must_use]
    pub fn new(unit: Unit) -> Self {
        Self { unit, condition: Condition::Always }
    }
}

/// Everything about a moment in a game. [`Position::new`](crate::Position::new) checks it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// The scenario's name, for display.
    pub name: String,
    /// The turn's number.
    pub turn: u32,
    /// The turn after which the game is over. Default: none.
    pub last_turn: Option<u32>,
    /// Whether the sides that have yet to move in this turn keep the moves and attacks that they have, as on
    /// Wesnoth's first turn. Default: false.
    pub opening_turn: bool,
    /// How hits and misses are drawn.
    pub luck: Luck,
    /// The map.
    pub board: Board,
    /// The sides; the first is side 1.
    pub sides: Vec<Side>,
    /// The side whose turn it is.
    pub to_move: SideId,
    /// The units on the board.
    pub units: Vec<Unit>,
    /// The units that can be recruited, each by its own side and any number of times. Their hexes are ignored.
    pub recruits: Vec<Unit>,
    /// The units that can be recalled, each by its own side and once. Their hexes are ignored.
    pub recalls: Vec<Unit>,
    /// A victim of plague rises as the first of these whose condition holds, or else as a copy of its killer.
    pub corpses: Vec<Corpse>,
    /// The times of day outside the time areas.
    pub schedule: Schedule,
    /// Where areas overlap, the last wins.
    pub time_areas: Vec<TimeArea>,
    /// The damage bonus of liminal units when the lawful bonus is 0. Default: 25.
    pub liminal_bonus: i32,
    /// Whether strong light or darkness can turn the bonus of liminal units into a penalty. Default: true.
    pub liminal_penalty: bool,
    /// Whether the [modifiers](super::Modifier) of abilities are taken before those of weapons, as in Wesnoth 1.16.
    /// Default: false.
    pub abilities_first: bool,
    /// Whether fights follow Wesnoth where it departs from the plain meaning of a rule. Default: false.
    ///
    /// - Factors are cut to hundredths and applied in floating point, so that 1.15 counts as 1.14.
    /// - Strikes below 0 fall back to the weapon's own, and damage below 0 becomes 1.
    /// - The ceilings of cumulative resistances add up.
    /// - Of several changes of damage type the commonest counts. Conditions see the changed type, and resistance
    ///   abilities the weapon's own. An alternative is chosen before those abilities.
    pub wesnoth_quirks: bool,
    /// Rules of the whole scenario that are not modelled.
    pub notes: Vec<Note>,
    /// Rules that are not modelled, and act only in some fights.
    pub scripts: Vec<Script>,
    /// Short cuts between distant hexes.
    pub tunnels: Vec<Tunnel>,
}

impl Setup {
    /// Turn 1 on an empty board, with side 1 to move.
    #[must_use]
    pub fn new(board: Board, sides: Vec<Side>) -> Self {
        Self {
            name: String::new(),
            turn: 1,
            last_turn: None,
            opening_turn: false,
            luck: Luck::Independent,
            board,
            sides,
            to_move: SideId(1),
            units: Vec::new(),
            recruits: Vec::new(),
            recalls: Vec::new(),
            corpses: Vec::new(),
            schedule: Schedule::default(),
            time_areas: Vec::new(),
            liminal_bonus: 25,
            liminal_penalty: true,
            abilities_first: false,
            wesnoth_quirks: false,
            notes: Vec::new(),
            scripts: Vec::new(),
            tunnels: Vec::new(),
        }
    }
}
