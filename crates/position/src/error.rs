//! Mistakes in a position file.

use std::fmt;
use std::ops::Range;

use warcouncil_tactics::SetupError;

/// One mistake, with its place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{kind}")]
#[non_exhaustive]
pub struct Error {
    /// The bytes of the text that are at fault. Empty if the fault is in no one place.
    pub span: Range<usize>,
    /// The cause.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`]. `closest` is the nearest valid name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ErrorKind {
    #[error("not valid TOML: {0}")]
    Syntax(String),
    #[error("this file is in format {found}, which needs a newer warcouncil")]
    NewerFormat { found: i32 },
    #[error("unknown key `{key}`")]
    UnknownKey { key: String, closest: Option<String>, valid: Vec<&'static str> },
    #[error("`{key}` is missing")]
    MissingKey { key: &'static str },
    #[error("`{key}` cannot be used together with `{other}`")]
    Conflict { key: &'static str, other: &'static str },
    #[error("`{key}` must be {expected}")]
    WrongType { key: String, expected: Expected },
    #[error("`{key}` must be from {min} to {max}")]
    OutOfRange { key: String, min: i32, max: i32 },
    #[error("unknown {what} `{name}`")]
    UnknownName { what: Name, name: String, closest: Option<String>, valid: Vec<String> },
    #[error("the symbol `{symbol}` already stands for another terrain")]
    SharedSymbol { symbol: String },
    #[error("`{name}` is translated as `{other}` elsewhere; a name has one translation in a file")]
    TwoTranslations { name: String, other: String },
    #[error("row {row} of the map has {found} hexes, but the first has {expected}")]
    RaggedMap { row: usize, found: usize, expected: usize },
    #[error("this hex is off the map, which is {width} by {height}")]
    OffMap { width: u32, height: u32 },
    #[error("the map marks no start for side {side}")]
    NoStart { side: u8 },
    #[error("this hex is not a village")]
    NotVillage,
    #[error("write an operator and then its operands, of which this one takes {expected}")]
    Operands { expected: usize },
    #[error("`{name}` is defined in terms of itself")]
    Cycle { name: String },
    #[error("the position has more than {mebibytes} MiB of text")]
    TooLong { mebibytes: usize },
    #[error("the position is too large: with each unit's type written out, it has over {limit} values")]
    TooLarge { limit: usize },
    #[error(transparent)]
    Setup(SetupError),
    #[error("a position that does not come from a file cannot name a map file")]
    NoFolder,
    #[error("this program was built without Wesnoth's maps and unit types")]
    NoWesnoth,
    #[cfg(feature = "wesnoth")]
    #[error(transparent)]
    Wesnoth(Box<warcouncil_wesnoth::Error>),
}

/// What kind of value a key takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Expected {
    Integer,
    Number,
    Text,
    Boolean,
    Table,
    Hex,
    Colour,
    Symbol,
    Version,
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Text => "text in quotes",
            Self::Boolean => "true or false",
            Self::Table => "a table",
            Self::Version => "a version in quotes, such as \"1.18\"",
            Self::Hex => "a hex, such as [12, 7]",
            Self::Colour => "a colour, such as \"#3a7d44\"",
            Self::Symbol => "one or more characters without spaces or commas",
        })
    }
}

/// What a name should have stood for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Name {
    Terrain,
    Symbol,
    UnitType,
    Special,
    Ability,
    TimeOfDay,
    /// One of the fixed words that a key takes.
    Value,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Terrain => "terrain",
            Self::Symbol => "map symbol",
            Self::UnitType => "unit type",
            Self::Special => "special",
            Self::Ability => "ability",
            Self::TimeOfDay => "time of day",
            Self::Value => "value",
        })
    }
}
