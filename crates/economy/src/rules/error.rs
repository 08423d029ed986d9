//! Mistakes in rules.

use std::fmt;
use std::ops::Range;

use crate::{NumberError, Tick, TimeError};

/// Every mistake found in a game's rules, in the order of the text. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesErrors(pub(crate) Vec<RulesError>);

impl RulesErrors {
    /// The mistakes.
    pub fn as_slice(&self) -> &[RulesError] {
        &self.0
    }
}

impl From<RulesError> for RulesErrors {
    fn from(error: RulesError) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for RulesErrors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for RulesErrors {}

/// One mistake and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}{}{mistake}", if path.is_empty() { "" } else { ": " })]
#[non_exhaustive]
pub struct RulesError {
    /// The dotted path of the key, such as `item.tent.cost`. Empty for the file as a whole.
    pub path: String,
    /// The bytes of the text, unless the value was set in code.
    pub span: Option<Range<usize>>,
    /// What is wrong.
    pub mistake: Mistake,
}

/// A kind of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Expected {
    /// A number.
    #[error("a number, without quotes")]
    Number,
    /// A whole number.
    #[error("a whole number")]
    WholeNumber,
    /// A number of ticks, or a game time.
    #[error("a whole number of ticks, or a time in quotes such as \"120h\"")]
    Time,
    /// A string.
    #[error("a text in quotes")]
    Text,
    /// A table of keys.
    #[error("a table, such as [item.gold]")]
    Table,
    /// A table of items and numbers.
    #[error("amounts of items, such as {{ gold = 30 }}")]
    Amounts,
    /// An array of tables.
    #[error("entries that start with double brackets, such as [[deadline]]")]
    List,
    /// A language tag.
    #[error("a language code, such as en or zh")]
    Language,
    /// A dotted path.
    #[error("a path, such as item.tent.cost.gold")]
    Path,
}

/// What can be wrong with rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Mistake {
    #[error("this is not valid TOML: {0}")]
    Syntax(String),
    #[error("`{found}` is a full-width or typographic character: write `{ascii}`")]
    FullWidth { found: char, ascii: char },
    #[error("the file is longer than the limit of {most} bytes")]
    TooLong { most: usize },
    #[error("these rules are in format {0}, which is newer than this program: upgrade warcouncil")]
    NewerFormat(i128),
    #[error("unknown key `{name}`")]
    UnknownKey { name: String, closest: Option<String>, allowed: &'static [&'static str] },
    #[error("there is no item `{name}`")]
    UnknownItem { name: String, closest: Option<String> },
    #[error("there is no order `{name}`")]
    UnknownOrder { name: String, closest: Option<String> },
    #[error("there is no entry {index}: there are {count}, numbered from 0")]
    NoSuchEntry { index: String, count: usize },
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("expected {0}")]
    Expected(Expected),
    #[error(transparent)]
    Number(NumberError),
    #[error("not a valid time: {0}")]
    Time(TimeError),
    #[error("this must be at least {0}")]
    TooSmall(i128),
    #[error("there are more than the limit of {most}")]
    TooMany { most: usize },
    #[error("a name has 1 to {most} characters, with no control character and no space at either end")]
    BadName { most: usize },
    #[error("`{0}` is both an item and an action")]
    NameTaken(String),
    #[error("`{0}` has no effect without `time`, which makes an item something to order")]
    NeedsTime(String),
    #[error("`{0}` yields, stores or is used, so it is counted in whole numbers")]
    NotWhole(String),
    #[error("the store `{0}` has a cap of its own, so it must be listed before the items that it stores")]
    CappedStore(String),
    #[error("`growth` is 1, or at least 1.001")]
    BadGrowth,
    #[error("a goal has either `maximize` or `reach`, and names at least one item")]
    BadGoal,
    #[error("this deadline is after the end of the game, at tick {by}")]
    DeadlineAfterEnd { by: Tick },
    #[error("this order takes {time} ticks, so one under way cannot arrive later than that")]
    ArrivesTooLate { time: u32 },
    #[error("the orders under way use more `{0}` than is held at the start")]
    StartInUse(String),
}
