//! Replays: the commands of a game, played forward by its rules and with its dice.
//!
//! A replay holds orders and seeds, and sometimes results. Each command is tested against what is recorded, and the
//! first difference ends the history, so that no position in it rests on a guess.

mod assignments;
mod combat;
mod conditions;
mod dice;
mod edits;
mod events;
mod hidden_draws;
mod placement;
mod player;
mod record;
mod scripts;
mod snapshot;
mod start;
mod stored;
mod units;
mod variables;
mod world;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use warcouncil_tactics::{EnlistError, History, Moment, SetupError};

use self::record::Record;
use crate::save::options_for;
use crate::{Error, GameData, Options};

/// A game that has been played forward from its start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The game, as far as it could be followed.
    pub history: History,
    /// Why that is not to its end, if it is not.
    pub stop: Option<Stop>,
    /// The data that it was played with.
    pub data: Arc<GameData>,
}

/// Where and why a replay cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// The last moment that is known, if one is.
    pub after: Option<Moment>,
    /// The line of the command in the unpacked file; 0 if no command is to blame.
    pub line: u32,
    /// What is wrong with it.
    pub reason: Reason,
}

impl Stop {
    /// A stop at the command on this line.
    #[must_use]
    pub fn new(after: Option<Moment>, line: u32, reason: Reason) -> Self {
        Self { after, line, reason }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "at line {}, ", self.line)?;
        }
        self.reason.fmt(f)
    }
}

/// Why a command cannot be followed. The texts in it are WML, as the file spells it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    #[error("the event `{event}` may change the game by {action}, and such scripts are not run")]
    Script { event: String, action: String },
    #[error("the game has {what}, which is not supported")]
    Unsupported { what: String },
    #[error("the replay has {recorded}, but the rules give {found}")]
    Differs { recorded: String, found: String },
    #[error("the action is against the rules: {0}")]
    Illegal(warcouncil_tactics::Error),
    #[error("a valid {what} is missing")]
    Missing { what: String },
    #[error("`{rule}` is not fully modelled, and the replay does not record what it did")]
    Unmodelled { rule: String },
    #[error("a modification has narrowed a unit's advancements, and the replay does not show which it took")]
    UnknownAdvancement,
    #[error("the game is too long for the size of its map and armies")]
    TooLong,
    #[error("{0}")]
    Position(SetupError),
    #[error("{0}")]
    Data(Box<Error>),
}

impl Reason {
    fn missing(what: &str) -> Self {
        Self::Missing { what: what.into() }
    }

    fn unsupported(what: &str) -> Self {
        Self::Unsupported { what: excerpt(what) }
    }

    fn differs(key: &str, recorded: impl fmt::Display, found: impl fmt::Display) -> Self {
        Self::Differs { recorded: excerpt(&format!("{key}={recorded}")), found: excerpt(&format!("{key}={found}")) }
    }
}

fn excerpt(text: &str) -> String {
    text[..text.floor_char_boundary(100)].to_owned()
}

impl From<warcouncil_tactics::Error> for Reason {
    fn from(error: warcouncil_tactics::Error) -> Self {
        Self::Illegal(error)
    }
}

impl From<SetupError> for Reason {
    fn from(error: SetupError) -> Self {
        Self::Position(error)
    }
}

impl From<EnlistError> for Reason {
    fn from(error: EnlistError) -> Self {
        match error {
            EnlistError::Unit(error) => error.into(),
            EnlistError::Action(error) => error.into(),
        }
    }
}

impl From<Error> for Reason {
    fn from(error: Error) -> Self {
        Self::Data(Box::new(error))
    }
}

type Followed<T = ()> = Result<T, Reason>;

/// Plays a player's replay, a server's, or the one inside a save, with the data that it needs. Errors call it `name`.
///
/// It is an error only if not even the first turn can be shown.
pub fn load_replay(name: &Path, bytes: &[u8], options: &Options) -> Result<Replay, Error> {
    let (record, options) = (Record::read(name, bytes)?, options_for(name, options));
    let mut content = record.start.content();
    let replay = player::play(&record, Arc::new(GameData::load(&content, &options)?));
    let error = match &replay {
        Ok(Replay { stop: Some(Stop { reason: Reason::Data(error), .. }), .. }) => error,
        Ok(_) => return replay,
        Err(error) => error,
    };
    if !matches!(error, Error::UnknownUnitType { .. } | Error::UnknownTerrain { .. }) {
        return replay;
    }
    // A replay does not list the add-ons that its add-ons depend on.
    content.all_add_ons = true;
    player::play(&record, Arc::new(GameData::load(&content, &options)?))
}

impl Replay {
    /// Like [`load_replay`], with data that is loaded, such as that of the same file's [`Game`](crate::Game).
    pub fn from_bytes(name: &Path, bytes: &[u8], data: Arc<GameData>) -> Result<Self, Error> {
        player::play(&Record::read(name, bytes)?, data)
    }
}
