//! Why a request has no answer.

use std::collections::HashMap;
use std::fmt;

use warcouncil_tactics::{Hex, Moment, Move, SetupError, SideId};

use crate::Explanation;

/// Why a request has no answer. None of these depends on a unit that the asking side cannot see.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("not valid JSON: {0}")]
    Syntax(String),
    #[error("not valid JSON: `{0}` is a full-width or typographic character; type it plainly")]
    WideCharacter(char),
    #[error("a request must be a JSON object")]
    NotAnObject,
    #[error("`{field}` is missing")]
    MissingField { field: &'static str },
    #[error("unknown field `{field}`; the fields here are {}", valid.join(", "))]
    UnknownField { field: String, valid: Vec<&'static str> },
    #[error("`{field}` must be {expected}")]
    WrongValue { field: &'static str, expected: Expected },
    #[error("there are {count} moves; the most is {}", crate::MAX_MOVES)]
    TooManyMoves { count: usize },
    /// The planned move with this `number`, from 1, is impossible.
    #[error("move {number}, from {} to {}, is impossible: {cause}", step.from, step.to)]
    Move { number: usize, step: Move, cause: warcouncil_tactics::Error },
    /// The planned move with this `number` is of a unit of `side`, an enemy whose turn it is not.
    #[error("move {number}, from {} to {}, is impossible: that unit is an enemy, of side {side}", step.from, step.to)]
    EnemyMove { number: usize, step: Move, side: SideId },
    #[error("there are {count} edits; the most is {}", crate::MAX_MOVES)]
    TooManyEdits { count: usize },
    /// The edit with this `number`, from 1, cannot be made.
    #[error("edit {number} cannot be made: {cause}")]
    Edit { number: usize, cause: crate::EditError },
    /// A unit was named by the hex that the planned moves took it `from`.
    #[error("no unit is at {from} after the moves; name it by its new hex, {to}")]
    Moved { from: Hex, to: Hex },
    #[error("hex {at} is off the board, which runs from 1,1 to {last}")]
    OffBoard { at: Hex, last: Hex },
    #[error("there is no side {side}; the sides are 1 to {count}")]
    NoSuchSide { side: SideId, count: usize },
    #[error("side {side} is not to move, so it has no turn to plan; side {to_move} is")]
    NotToMove { side: SideId, to_move: SideId },
    /// The asking side sees a unit that could not be loaded. `translations` has the reason by language.
    #[error("{reason}")]
    Unreadable { reason: String, translations: HashMap<String, String> },
    #[error("this position has no past; only a replay or a save has one")]
    NoHistory,
    #[error("the game has no moment {when}; it runs from {first} to {last}")]
    NoSuchMoment { when: Moment, first: Moment, last: Moment },
    #[error("the game has no moment {when}; the last action of that turn is number {count}")]
    NoSuchAction { when: Moment, count: u32 },
    /// The moment that was asked for comes after the `last` that is known.
    #[error("the game can be followed only up to {last}: {}", why.reason)]
    Unfollowed { last: Moment, why: Explanation },
    /// Play has led to a position that is past a limit.
    #[error(transparent)]
    Position(SetupError),
    #[error(transparent)]
    Tactics(#[from] warcouncil_tactics::Error),
}

/// What kind of value a field takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Expected {
    Hex,
    Boolean,
    Index,
    Side,
    Seconds,
    Moves,
    Attacks,
    OneOf(Vec<&'static str>),
    Moment,
    Text,
    Edits,
    End,
    Work,
    Weights,
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hex => "a hex, such as [12, 7]",
            Self::Boolean => "true or false",
            Self::Index => "a whole number from 0",
            Self::Side => "a side's number",
            Self::Seconds => "a number of seconds from 0",
            Self::Moves => r#"a list of moves, each such as {"from": [3, 4], "to": [5, 4]}"#,
            Self::Attacks => r#"a list of attacks, each such as {"unit": [3, 4], "from": [5, 4], "weapon": 0}"#,
            Self::Moment => r#"a moment, such as {"turn": 7, "side": 2}"#,
            Self::Text => "text",
            Self::Edits => r#"a list of edits, each such as {"remove": [3, 4]} or {"unit": [3, 4], "hp": 12}"#,
            Self::End => r#"how a fighter ends, such as {"hp": 12}"#,
            Self::Work => return write!(f, "a whole number from 0 to {}", crate::MAX_WORK),
            Self::Weights => r#"names of weights, each with a number from 0 to a million, such as {"caution": 0.8}"#,
            Self::OneOf(words) => return write!(f, "one of {}", words.join(", ")),
        })
    }
}
