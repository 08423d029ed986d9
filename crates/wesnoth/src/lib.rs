//! Reads Battle for Wesnoth saves, replays, maps and game data into positions of [`warcouncil_tactics`].
//!
//! A save does not hold unit types or terrain, so they come from the installed game's data, which is read afresh and
//! never cached. The game itself is not run.
//!
//! ```no_run
//! use warcouncil_tactics::Position;
//! use warcouncil_wesnoth::{Options, load};
//!
//! let game = load("Auto-Save7.gz".as_ref(), &Options::default())?;
//! println!("turn {}, {} units", game.setup.turn, game.setup.units.len());
//! let position = Position::new(game.setup)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`load_replay`] plays the commands of a replay, or of a save, forward from the start of the game.
//!
//! To read many saves with one copy of the data, use [`Save`] and [`GameData`]. For a position that was never played,
//! use [`Map`], [`GameData::board`] and [`GameData::unit`]. To read from somewhere other than the disk, set
//! [`Options::files`].

mod data;
mod effort;
mod error;
mod files;
mod install;
mod map;
mod replay;
mod rule;
mod save;
mod script;
mod tags;
mod terrain;
mod translations;
mod unit;
mod values;

pub use data::{Content, GameData, Options};
pub use error::{Error, MapFault};
pub use install::{Install, Series, installs, save_folders, user_data_folders};
pub use map::Map;
pub use replay::{Reason, Replay, Stop, load_replay};
pub use save::{Game, Save, is_save, load, load_bytes};
pub use unit::Recruit;
pub use warcouncil_wml as wml;
