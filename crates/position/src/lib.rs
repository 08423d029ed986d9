//! The TOML format for hex positions: a map, terrain, unit types, units, sides and the time of day.
//!
//! It can express everything that [`warcouncil_tactics`] models, and needs no Wesnoth unless a file asks for the game's
//! maps or unit types. Those are the default feature `wesnoth`. `docs/positions.md` lists every key.
//!
//! ```
//! use warcouncil_position::{Options, read};
//!
//! let text = r#"
//!     map = ". . . ."
//!     terrain.grass = { symbol = ".", defence = 40 }
//!     type.Guard = { max_hp = 30, max_moves = 4, weapons = [{ name = "spear", damage = 7, strikes = 3 }] }
//!     unit = [{ type = "Guard", side = 1, at = [1, 1] }, { type = "Guard", side = 2, at = [4, 1], hp = 9 }]
//! "#;
//! let file = read(text, &Options::default()).unwrap();
//! assert_eq!(file.position.setup().units[1].hp, 9);
//! ```

mod condition;
mod error;
mod formula;
#[cfg_attr(not(feature = "wesnoth"), path = "no_game.rs")]
mod game;
mod map;
mod node;
mod reader;
mod rules;
mod scenario;
mod sides;
mod units;

use std::collections::HashMap;
use std::path::PathBuf;

use warcouncil_tactics::{Hex, Position, Unit};

pub use error::{Error, ErrorKind, Expected, Name};

/// The newest version of the format, as in `format = 1`.
const FORMAT: i32 = 1;

/// The most bytes of text in a position. Parsed TOML can take 300 times its size in memory.
const MAX_BYTES: usize = 4 << 20;

/// A position that recreates the two worked examples of the classic power projection, at its focus.
pub const EXAMPLE: &str = include_str!("example.toml");

/// What a position's text needs from outside itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The folder that `map_file` starts from. With none, a position that names a file is refused.
    pub folder: Option<PathBuf>,
    /// Where Wesnoth's files are, for a position that uses them. `map_file` is read from its `files` too.
    #[cfg(feature = "wesnoth")]
    pub wesnoth: warcouncil_wesnoth::Options,
}

/// What a position file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PositionFile {
    /// The position.
    pub position: Position,
    /// The hex that the file is about, if it names one.
    pub focus: Option<Hex>,
    /// The unit types that the file defines, each with its key and a unit of it.
    pub types: Vec<(String, Unit)>,
    /// The map file that was read, if one was.
    pub map_file: Option<PathBuf>,
    /// The file's own translations, by language and then by the English name, which is what the position holds.
    pub translations: HashMap<String, HashMap<String, String>>,
    /// The game's data, if the file asked for it.
    #[cfg(feature = "wesnoth")]
    pub game: Option<std::sync::Arc<warcouncil_wesnoth::GameData>>,
}

/// Reads a position.
///
/// # Errors
/// Every mistake found, in the order of the text. There is at least one.
pub fn read(text: &str, options: &Options) -> Result<PositionFile, Vec<Error>> {
    if text.len() > MAX_BYTES {
        return Err(vec![Error { span: 0..0, kind: ErrorKind::TooLong { mebibytes: MAX_BYTES >> 20 } }]);
    }
    let root = toml::de::DeTable::parse(text).map_err(|error| {
        vec![Error { span: error.span().unwrap_or_default(), kind: ErrorKind::Syntax(error.message().to_owned()) }]
    })?;
    let reader = reader::Reader::default();
    let file = scenario::read(text, node::Fields::new(&reader, root.get_ref(), 0..0), options);
    let errors = reader.into_errors();
    match file {
        Some(file) if errors.is_empty() => Ok(file),
        _ => Err(errors),
    }
}
