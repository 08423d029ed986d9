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
    #[error("a number without quotes, or a fraction such as \"1/3\"")]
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
    /// `true` or `false`.
    #[error("true or false, without quotes")]
    Boolean,
    /// A list of one or more tables.
    #[error("a list of one or more tables, such as [{{ ... }}, {{ ... }}]")]
    Tables,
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
    #[error("expected \"{}\"", .0.join("\" or \""))]
    NotOneOf(&'static [&'static str]),
    #[error(transparent)]
    Number(NumberError),
    #[error("not a valid time: {0}")]
    Time(TimeError),
    #[error("this must be at least {0}")]
    TooSmall(i128),
    #[error("this has more entries than the limit of {most}")]
    TooMany { most: usize },
    #[error("a name has 1 to {most} characters, with no control character and no space at either end")]
    BadName { most: usize },
    #[error("`{0}` is both an item and an action")]
    NameTaken(String),
    #[error("`{0}` has no effect without `time`, which makes an item something to order")]
    NeedsTime(String),
    #[error("`{0}` yields, stores, is used or otherwise acts by its count, so it is counted in whole numbers")]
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
    #[error("fractions, boosts, tiers and sums together divide `{0}` into more than 10^18 parts: use rounder numbers")]
    TooFine(String),
    #[error("the factors of all `speeds` together divide a tick into more than 10^12 parts: use rounder numbers")]
    SpeedsTooFine,
    #[error("an item with `{other}` cannot have `{key}`")]
    Conflict { key: String, other: &'static str },
    #[error("`{key}` has no effect without `{other}`")]
    Needs { key: &'static str, other: &'static str },
    #[error("`{item}` has `{has}`, so it cannot be named in this `{key}`")]
    Misplaced { item: String, has: &'static str, key: &'static str },
    #[error("`{0}` is a sum too, so it must be listed before the sums that count it")]
    LaterSum(String),
    #[error("the sum `{0}` can be used or held only if it has no `count`, no negative weight and no sum as a member")]
    NotAPool(String),
    #[error("the sum `{0}` counts an item that has a cap, so it cannot be a store")]
    CappedMember(String),
    #[error("`{0}` yields nothing and draws nothing, so there is nothing to boost")]
    NothingToBoost(String),
    #[error("no order uses `{0}`, so there is nothing to speed: name what the orders have in `uses`")]
    NothingToSpeed(String),
    #[error("`{0}` cannot hold itself")]
    HoldsItself(String),
    #[error("this makes an order called `{0}`, but that name is taken")]
    ReleaseNameTaken(String),
    #[error("`{0}` is also given for all levels, so this could add to that or replace it: give it in one place")]
    SharedByLevels(String),
    #[error("either all levels of an item have `time = 0`, or none has")]
    MixedLevels,
    #[error("this is past the last level, which is {0}")]
    PastLastLevel(usize),
    #[error("only one level of an item can be under way")]
    SeveralLevels,
}
