//! The course of a plan, with every figure: for charts, spreadsheets and JSON.

use std::collections::BTreeSet;

use serde::Serialize;
use warcouncil_economy::{Game, Goal, ItemId, Number, Plan, Snapshot, Tick, TimeUnit};

use super::json::Exact;
use super::words::Words;
use crate::{Align, Table, tr};

/// With more kinds of holding than this, one column lists those that changed.
const MOST_HOLDING_COLUMNS: usize = 6;
/// A table that would be longer than this has no rows for deliveries, events and deadlines.
const MOST_ROWS: usize = 1_000;

/// One figure of a snapshot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    /// An item that cannot be ordered.
    Stock(ItemId),
    Income(ItemId),
    /// An item that can.
    Holding(ItemId),
}

impl Column {
    pub fn item(self) -> ItemId {
        let (Self::Stock(item) | Self::Income(item) | Self::Holding(item)) = self;
        item
    }

    pub fn of(self, game: &Game, snapshot: &Snapshot) -> Number {
        let figures = if matches!(self, Self::Income(_)) { &snapshot.income } else { &snapshot.stock };
        game.amount(self.item(), figures[self.item().0])
    }
}

/// Snapshots of a plan, and the figures in them that are worth showing.
pub(super) struct Timeline<'a> {
    words: Words<'a>,
    plan: &'a Plan,
    pub snapshots: Vec<Snapshot>,
    pub columns: Vec<Column>,
}

#[derive(Serialize)]
pub(super) struct TimelineJson {
    columns: Vec<String>,
    timeline: Vec<Vec<Exact>>,
}

impl<'a> Timeline<'a> {
    /// At the ticks that matter.
    pub fn new(words: Words<'a>, plan: &'a Plan) -> Self {
        Self::at(words, plan, Self::key_ticks(words.game, plan))
    }

    pub fn key_ticks(game: &Game, plan: &Plan) -> BTreeSet<Tick> {
        let mut ticks = game.key_ticks(plan);
        // Each order keeps its row, so that the table can still be read back as a plan.
        if ticks.len() > MOST_ROWS {
            let end = game.end_of(plan);
            ticks.retain(|&tick| tick == Tick(0) || tick == end || !plan.at(tick).is_empty());
        }
        ticks
    }

    /// Those of `ticks` that the plan arrives at without breaking a rule.
    pub fn at(words: Words<'a>, plan: &'a Plan, mut ticks: BTreeSet<Tick>) -> Self {
        let game = words.game;
        let snapshots = loop {
            match game.timeline(plan, &ticks) {
                Ok(snapshots) => break snapshots,
                Err(violation) => {
                    let asked = ticks.len();
                    ticks.retain(|&tick| tick <= violation.tick);
                    if ticks.len() == asked {
                        ticks.pop_last();
                    }
                }
            }
        };
        let (Goal::Maximize { weights: goal, .. } | Goal::Reach { amounts: goal }) = game.goal();
        let matters = |&item: &ItemId| {
            let changes = snapshots.iter().any(|snapshot| snapshot.stock[item.0] != game[item].start);
            changes || goal.iter().any(|&(wanted, _)| wanted == item)
        };
        let (holdings, stocks): (Vec<_>, Vec<_>) =
            game.item_ids().filter(matters).partition(|&item| words.is_built(item));
        let incomes = game.item_ids().filter(|item| snapshots.iter().any(|snapshot| snapshot.income[item.0] != 0));
        let columns = stocks.into_iter().map(Column::Stock).chain(incomes.map(Column::Income));
        let columns = columns.chain(holdings.into_iter().map(Column::Holding)).collect();
        Self { words, plan, snapshots, columns }
    }

    fn has_one_income(&self) -> bool {
        self.columns.iter().filter(|column| matches!(column, Column::Income(_))).count() == 1
    }

    /// The columns that the rules do not hide.
    pub fn shown_columns(&self) -> impl Iterator<Item = Column> {
        self.columns.iter().copied().filter(|column| self.words.game[column.item()].show)
    }

    pub fn title(&self, column: Column) -> String {
        match column {
            Column::Income(_) if self.has_one_income() => tr!(self.words.lang, "income", "收入"),
            Column::Income(item) => format!("+{}", self.words.item(item)),
            Column::Stock(_) | Column::Holding(_) => self.words.item(column.item()).to_owned(),
        }
    }

    /// For a spreadsheet, which would take `3:26` for a time of day, and may take a comma for a decimal point.
    pub fn table(&self) -> Table {
        let Words { game, lang } = self.words;
        let clock = game.clock().filter(|clock| !clock.is_fraction());
        let (holdings, others): (Vec<Column>, Vec<Column>) =
            self.columns.iter().partition(|column| matches!(column, Column::Holding(_)));
        let folded = holdings.len() > MOST_HOLDING_COLUMNS;
        let columns = if folded { &others } else { &self.columns };
        let time = lang.pick(if clock.is_some() { "time" } else { "tick" }, "时间").to_owned();
        let figures = [time].into_iter().chain(columns.iter().map(|&column| self.title(column)));
        let texts = [tr!(lang, "order", "下令")].into_iter().chain(folded.then(|| tr!(lang, "now held", "现有")));
        let mut table =
            Table::new(figures.map(|title| (title, Align::Right)).chain(texts.map(|title| (title, Align::Left))));
        for (index, snapshot) in self.snapshots.iter().enumerate() {
            let time = clock.map(|clock| format!("{}{}", clock.time(snapshot.tick), clock.unit().symbol()));
            let mut row = vec![time.unwrap_or_else(|| snapshot.tick.to_string())];
            row.extend(columns.iter().map(|column| column.of(game, snapshot).to_string()));
            // An empty cell would let the next be taken for orders, by eye or when the table is read back as a plan.
            let orders = self.plan.at(snapshot.tick).iter();
            let orders: Vec<_> = orders.map(|one| format!("{} {}", one.count, self.words.order(one.order))).collect();
            row.push(if folded && orders.is_empty() { "-".to_owned() } else { orders.join(", ") });
            row.extend(folded.then(|| self.changes(&holdings, index)));
            table.row(row);
        }
        table
    }

    /// The holdings that differ from the row before, with their new counts.
    fn changes(&self, holdings: &[Column], row: usize) -> String {
        let game = self.words.game;
        let before = |column: &Column| row.checked_sub(1).map_or(0.into(), |row| column.of(game, &self.snapshots[row]));
        let now = |column: &Column| column.of(game, &self.snapshots[row]);
        let changed = holdings.iter().filter(|column| now(column) != before(column));
        self.words.lang.list(changed.map(|column| format!("{} {}", self.words.item(column.item()), now(column))))
    }

    pub fn json(&self) -> TimelineJson {
        let game = self.words.game;
        let name = |&column: &Column| match column {
            Column::Income(_) if self.has_one_income() => "income".to_owned(),
            Column::Income(item) => format!("{} income", game[item].name),
            Column::Stock(_) | Column::Holding(_) => game[column.item()].name.clone(),
        };
        // Numbers in JSON are exact, which the time of a tick of `1/24s` cannot be.
        let clock = game.clock().filter(|clock| !clock.is_fraction());
        let time = clock.map_or("tick", |clock| unit_name(clock.unit()));
        let row = |snapshot: &Snapshot| {
            let time = clock.map_or(snapshot.tick.0.into(), |clock| clock.time(snapshot.tick));
            [time].into_iter().chain(self.columns.iter().map(|column| column.of(game, snapshot))).map(Exact).collect()
        };
        TimelineJson {
            columns: [time.to_owned()].into_iter().chain(self.columns.iter().map(name)).collect(),
            timeline: self.snapshots.iter().map(row).collect(),
        }
    }
}

fn unit_name(unit: TimeUnit) -> &'static str {
    match unit {
        TimeUnit::Millisecond => "millisecond",
        TimeUnit::Second => "second",
        TimeUnit::Minute => "minute",
        TimeUnit::Hour => "hour",
        TimeUnit::Day => "day",
        TimeUnit::Week => "week",
        _ => unit.symbol(),
    }
}
