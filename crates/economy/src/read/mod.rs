//! Reading a plan: warcouncil's JSON, or a list as people type it or paste it from a spreadsheet.

mod header;
mod json;
mod line;
mod list;
mod names;

use std::ops::Range;

use crate::schedule::{place, with_earliest_end};
use crate::time::{in_ticks, parse_unit};
use crate::{BrokenRule, Game, Number, NumberError, OrderId, Placement, Plan, Tick, TimeError};

/// Why a text is no plan, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mistake}")]
#[non_exhaustive]
pub struct PlanError {
    /// The bytes of the text.
    pub span: Range<usize>,
    /// What is wrong.
    pub mistake: PlanMistake,
}

/// What can be wrong with the text of a plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum PlanMistake {
    #[error("this is not a plan in JSON: {0}")]
    Json(String),
    #[error("the plan has no orders")]
    Empty,
    #[error("there is no order `{name}`")]
    UnknownOrder { name: String, closest: Option<String> },
    #[error("`{0}` could be more than one order: write it exactly as in the rules")]
    AmbiguousName(String),
    #[error("this line names no order")]
    NoOrder,
    #[error("it is not clear what this number is: write a time, a count and an order, as in `8h 3 tent`")]
    StrayNumber,
    #[error("this could be a time or a count: give the time a unit (`3t`), or write the count as `3x`")]
    TimeOrCount,
    #[error("this row has more cells than the header")]
    ExtraCell,
    #[error("it is not clear what the numbers under `{0}` are: title the column `time`, `count` or `notes`")]
    UnknownColumn(String),
    #[error("a count is a whole number, at least 1")]
    BadCount,
    #[error(transparent)]
    Number(NumberError),
    #[error("not a valid time: {0}")]
    Time(TimeError),
    #[error("`{found}` is a full-width or typographic character: write `{ascii}`")]
    FullWidth { found: char, ascii: char },
    #[error("this order can never be placed: at tick {tick}, {rule}")]
    NeverPossible { order: OrderId, tick: Tick, rule: Box<BrokenRule> },
}

/// A plan as it was written, with every order given a tick.
#[derive(Clone, Debug)]
pub struct WrittenPlan {
    plan: Plan,
    entries: Vec<Entry>,
}

/// One order in the text.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub tick: Option<Tick>,
    pub order: OrderId,
    pub count: i128,
    pub span: Range<usize>,
}

impl WrittenPlan {
    /// Reads JSON with `ticks` and `orders`, or a list with lines such as `8h 3 tent`.
    ///
    /// Orders without a time are placed as early as can be, in their sequence. If the goal is to `reach` and the text
    /// does not say when the plan ends, it ends as soon as the goal is met.
    ///
    /// ```
    /// # use warcouncil_economy::{builtin, Game, Tick, WrittenPlan};
    /// let game = Game::from_toml(builtin::ARCHERS.rules)?;
    /// let written = WrittenPlan::read(&game, "4 Tents")?;
    /// // There is gold for three at once. The fourth waits for the first payout.
    /// assert_eq!(written.plan().at(Tick(0))[0].count, 3);
    /// assert_eq!(written.plan().at(Tick(1))[0].count, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first thing in it that is not understood, or that could mean two things.
    pub fn read(game: &Game, text: &str) -> Result<Self, PlanError> {
        let body = unfenced(text.trim_start_matches('\u{feff}').trim_start());
        let read =
            if body.starts_with('{') { json::read(game, body) } else { list::read(game, body).map(|e| (e, None)) };
        let (entries, end) =
            read.map_err(|slip| PlanError { span: span_in(text, slip.text), mistake: slip.mistake })?;
        let entries: Vec<_> = entries.into_iter().map(|entry| entry.located_in(text)).collect();
        let timed = |entry: &Entry| Some(Placement { tick: entry.tick?, order: entry.order, count: entry.count });
        let plan = match (entries.iter().map(timed).collect::<Option<Vec<_>>>(), end) {
            (Some(placements), Some(end)) => Plan::new(end, placements),
            (Some(placements), None) => with_earliest_end(game, placements),
            (None, _) => place(game, &entries).map_err(|stuck| {
                let Entry { order, span, .. } = entries[stuck.entry].clone();
                let mistake = PlanMistake::NeverPossible { order, tick: stuck.tick, rule: Box::new(stuck.rule) };
                PlanError { span, mistake }
            })?,
        };
        Ok(Self { plan, entries })
    }

    /// The plan.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Whether some orders had no time, and were placed as early as could be.
    pub fn was_scheduled(&self) -> bool {
        self.entries.iter().any(|entry| entry.tick.is_none())
    }

    /// The bytes of the last entry that is written with this tick and whose order is `wanted`.
    pub fn span_of(&self, tick: Tick, wanted: impl Fn(OrderId) -> bool) -> Option<Range<usize>> {
        let entry = self.entries.iter().rfind(|entry| entry.tick == Some(tick) && wanted(entry.order));
        entry.map(|entry| entry.span.clone())
    }
}

/// An [`Entry`] whose place is still a part of the text.
struct Found<'text> {
    tick: Option<Tick>,
    order: OrderId,
    count: i128,
    text: &'text str,
}

impl Found<'_> {
    fn located_in(self, whole: &str) -> Entry {
        Entry { tick: self.tick, order: self.order, count: self.count, span: span_in(whole, self.text) }
    }
}

/// A [`PlanError`] whose place is still a part of the text.
struct Slip<'text> {
    text: &'text str,
    mistake: PlanMistake,
}

impl PlanMistake {
    fn at(self, text: &str) -> Slip<'_> {
        Slip { text, mistake: self }
    }
}

/// The contents of a Markdown code block, as it is copied from a chat or a forum. Any other text stays whole.
fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.trim_end().strip_suffix("```"));
    inside.map_or(text, str::trim_start)
}

/// Where `part`, which is a slice of `whole`, lies in it.
fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len());
    start..whole.len().min(start + part.len())
}

/// Reads a count. Zero is allowed, since spreadsheets have rows with nothing in them.
fn count(text: &str) -> Result<i128, Slip<'_>> {
    // A count may be as large as a stock, which is more than a `Number` takes.
    let whole = match (text.parse::<i128>(), text.parse::<Number>()) {
        (Ok(whole), _) => Some(whole),
        // In much of Europe this is a thousand.
        _ if text.ends_with(".000") => None,
        (_, Ok(number)) => number.whole(),
        (_, Err(NumberError::Malformed)) => None,
        (_, Err(error)) => return Err(PlanMistake::Number(error).at(text)),
    };
    whole.filter(|&whole| whole >= 0).ok_or(PlanMistake::BadCount.at(text))
}

/// Reads a time. A bare number is in `unit`, or in ticks if that is empty.
fn time<'text>(game: &Game, text: &'text str, unit: &str) -> Result<Tick, Slip<'text>> {
    let unit = if text.ends_with(|c: char| c.is_ascii_digit()) && !text.contains(':') { unit } else { "" };
    // A spreadsheet may write 56 as 5.60E+01.
    let tick = match text.parse::<Number>() {
        Ok(amount) => parse_unit(&unit.to_lowercase()).and_then(|unit| in_ticks(amount, unit, game.clock)),
        Err(_) => game.parse_time(&format!("{text}{unit}")),
    };
    tick.map_err(|error| PlanMistake::Time(error).at(text))
}
