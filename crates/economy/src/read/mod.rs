//! Reading a plan: warcouncil's JSON, or a list as people type it or paste it from a spreadsheet.

mod cells;
mod header;
mod json;
mod line;
mod list;
mod names;
mod table;
mod tokens;
mod values;

use std::collections::BTreeMap;
use std::ops::Range;

use line::LineReader;
use names::Names;
pub(crate) use values::When;

use crate::schedule::{Schedule, schedule, with_earliest_end};
use crate::{BrokenRule, Game, NumberError, OrderId, Placement, Plan, Tick, TimeError};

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
    #[error("the columns `{0}` and `{1}` could mean the same thing, and they differ: keep one, or title one `notes`")]
    TwoColumns(String, String),
    #[error(
        "this could be a comment or the header, and the orders below differ by which: delete its `#`, or all of it"
    )]
    CommentOrHeader,
    #[error("this could be a count or the supply in use, which these rules do not name with `clock`")]
    SupplyOrCount,
    #[error("`{0}` has no `release`, so it is no job that can be changed")]
    NoRelease(String),
    #[error("this would be level {0}: every level needs a line of its own")]
    WrongLevel(i128),
    #[error("this could be a title or an order: start a title with `#`, and write an order by its name alone")]
    TitleOrOrder,
}

/// A part of a plan's text that was passed over, though it could have changed the plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// The bytes of the text.
    pub span: Range<usize>,
    /// What stands there.
    pub text: String,
    /// The two things that it could mean.
    pub mistake: PlanMistake,
}

/// A plan as it was written, with every order given a tick.
#[derive(Clone, Debug)]
pub struct WrittenPlan {
    entries: Vec<Entry>,
    schedule: Schedule,
    doubts: Vec<Doubt>,
}

/// One order in the text.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub when: Option<When>,
    pub order: OrderId,
    pub count: i128,
    /// The supply that is in use when it is ordered.
    pub supply: Option<i128>,
    pub span: Range<usize>,
}

impl WrittenPlan {
    /// Reads JSON with `ticks` and `orders`, or a list with lines such as `8h 3 tent`.
    ///
    /// Orders without a time are placed as early as can be, in their sequence. If the goal is to `reach` and the text
    /// does not say when the plan ends, it ends as soon as the goal is met. `docs/planning.md` has every form.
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
    /// The first thing in it that is not understood, or that could mean two things and is not one of [`Self::doubts`].
    pub fn read(game: &Game, text: &str) -> Result<Self, PlanError> {
        Self::read_as(game, text, false)
    }

    /// As [`Self::read`], but the number that leads an order, as in `16 Hatchery`, is the supply in use and no count.
    ///
    /// # Errors
    /// As for [`Self::read`].
    pub fn read_by_supply(game: &Game, text: &str) -> Result<Self, PlanError> {
        Self::read_as(game, text, true)
    }

    /// Whether `text` has numbers that [`Self::read_by_supply`] would take for supply, and [`Self::read`] does not.
    pub fn could_be_by_supply(game: &Game, text: &str) -> bool {
        let figures = |by_supply| match found_in(game, text, by_supply) {
            Ok(Reading { found, .. }) => found.iter().filter(|entry| entry.supply.is_some()).count(),
            Err(_) => 0,
        };
        figures(true) > figures(false)
    }

    fn read_as(game: &Game, text: &str, by_supply: bool) -> Result<Self, PlanError> {
        let Reading { found, form, doubts } = found_in(game, text, by_supply)
            .map_err(|error| PlanError { span: span_in(text, error.text), mistake: error.mistake })?;
        let entries: Vec<_> = found.into_iter().map(|entry| entry.located_in(text)).collect();
        let schedule = match form {
            Form::Json { end } => {
                let placed = |it: &Entry| Some(Placement { tick: it.when?.first, order: it.order, count: it.count });
                let placements: Vec<_> = entries.iter().filter_map(placed).collect();
                let ticks = placements.iter().map(|placement| Some(placement.tick)).collect();
                let plan = match end {
                    Some(end) => Plan::new(end, placements),
                    None => with_earliest_end(game, placements),
                };
                Schedule { plan, ticks, implied: BTreeMap::new() }
            }
            Form::List => schedule(game, &entries).map_err(|stuck| PlanError {
                span: entries[stuck.entry].span.clone(),
                mistake: PlanMistake::NeverPossible {
                    order: stuck.order,
                    tick: stuck.tick,
                    rule: Box::new(stuck.rule),
                },
            })?,
        };
        let doubt =
            |it: TextError<'_>| Doubt { span: span_in(text, it.text), text: it.text.to_owned(), mistake: it.mistake };
        Ok(Self { entries, schedule, doubts: doubts.into_iter().map(doubt).collect() })
    }

    /// The plan.
    pub fn plan(&self) -> &Plan {
        &self.schedule.plan
    }

    /// The places that could mean two things, and that were read as the first: as a title, as a comment, or by the first
    /// of two columns. Stored plans keep that meaning, so they are not refused. Show them, since an order may be missing.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// Whether some orders had no time, and were placed as early as could be.
    pub fn was_scheduled(&self) -> bool {
        self.entries.iter().any(|entry| entry.when.is_none())
    }

    /// The orders that the text leaves out and that were added, with their counts: the workers that its supply figures
    /// imply, and bookkeeping.
    pub fn implied(&self) -> impl Iterator<Item = (OrderId, i128)> {
        self.schedule.implied.iter().map(|(&order, &count)| (order, count))
    }

    /// The orders of a list with supply figures that had to wait past their time, each after the tick that is written.
    pub fn late(&self) -> impl Iterator<Item = (Tick, Placement)> {
        self.entries.iter().zip(&self.schedule.ticks).filter_map(|(entry, &tick)| {
            let (when, tick) = (entry.when?, tick?);
            (tick > when.last).then_some((when.first, Placement { tick, order: entry.order, count: entry.count }))
        })
    }

    /// Whether every order of the text has a tick. Not so if the plan breaks a rule while one of them is waiting.
    pub fn is_whole(&self) -> bool {
        !self.schedule.ticks.contains(&None)
    }

    /// The tick after that of the last order in the text.
    pub fn end_of_orders(&self) -> Tick {
        self.schedule.ticks.iter().flatten().max().map_or(Tick(0), |last| Tick(last.0 + 1))
    }

    /// The bytes of the last entry that is written with this tick and whose order is `wanted`.
    pub fn span_of(&self, tick: Tick, wanted: impl Fn(OrderId) -> bool) -> Option<Range<usize>> {
        let mut entries = self.entries.iter().zip(&self.schedule.ticks);
        let found =
            entries.rfind(|(entry, placed)| entry.when.is_some() && **placed == Some(tick) && wanted(entry.order));
        found.map(|(entry, _)| entry.span.clone())
    }
}

/// What a text says, before its orders are scheduled.
struct Reading<'text> {
    found: Vec<Found<'text>>,
    form: Form,
    doubts: Vec<TextError<'text>>,
}

enum Form {
    Json { end: Option<Tick> },
    List,
}

fn found_in<'text>(game: &Game, text: &'text str, by_supply: bool) -> Result<Reading<'text>, TextError<'text>> {
    let body = unfenced(text.trim_start_matches('\u{feff}').trim_start());
    if body.starts_with('{') {
        return json::read(game, body);
    }
    let mut reading = list::read(&LineReader { game, names: &Names::new(game), is_printed: false, by_supply }, body)?;
    // Lists with supply figures count units, as players do: `Zergling x4` is two orders.
    let counts_units = reading.found.iter().any(|entry| entry.supply.is_some());
    let mut ordered = vec![0; game.orders.len()];
    for entry in &mut reading.found {
        if counts_units {
            entry.count = (entry.count - 1) / game.batch_size(entry.order) + 1;
        }
        ordered[entry.order] = entry.count.saturating_add(ordered[entry.order]);
        let level = game.level_after(entry.order, ordered[entry.order]);
        if entry.level.is_some_and(|written| written != level) {
            return Err(PlanMistake::WrongLevel(level).at(entry.text));
        }
    }
    Ok(reading)
}

/// An [`Entry`] whose place is still a part of the text.
#[derive(Clone, Copy)]
struct Found<'text> {
    when: Option<When>,
    /// The ticks after `when` at which it is placed: a new job waits for the release of the old.
    delay: u32,
    order: OrderId,
    count: i128,
    supply: Option<i128>,
    level: Option<i128>,
    text: &'text str,
}

impl<'text> Found<'text> {
    fn new(when: Option<When>, order: OrderId, count: i128, text: &'text str) -> Self {
        Self { when, delay: 0, order, count, supply: None, level: None, text }
    }

    /// All that the plan depends on.
    fn meaning(&self) -> impl PartialEq {
        (self.when, self.delay, self.order, self.count, self.supply)
    }

    fn located_in(self, whole: &str) -> Entry {
        let Self { when, delay, order, count, supply, text, .. } = self;
        Entry { when: when.map(|when| when.later(delay)), order, count, supply, span: span_in(whole, text) }
    }
}

/// A [`PlanError`] whose place is still a part of the text.
struct TextError<'text> {
    text: &'text str,
    mistake: PlanMistake,
}

impl PlanMistake {
    fn at(self, text: &str) -> TextError<'_> {
        TextError { text, mistake: self }
    }
}

/// The contents of a Markdown code block, as it is copied from a chat or a forum. Any other text stays whole.
fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.trim_end().strip_suffix("```"));
    inside.map_or(text, str::trim_start)
}

impl Game {
    /// The order that a plan means by `text`: its name, its label or their plural, however they are typed.
    pub fn find_order(&self, text: &str) -> Option<OrderId> {
        let names = Names::new(self);
        names.prefix(text).filter(|name| *name == text).and_then(|name| names.find(name).ok())
    }
}

/// Where `part`, which is a slice of `whole`, lies in it.
fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len());
    start..whole.len().min(start + part.len())
}
