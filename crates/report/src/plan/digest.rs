//! The table of a plan that people read: only what matters, within the width of a terminal.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;
use warcouncil_economy::{Game, Goal, ItemId, Order, Plan, Snapshot, Tick};

use super::list::{Steps, reads_back, single_spaced};
use super::prose::WIDTH;
use super::timeline::{Column, Timeline};
use super::words::{Words, grouped, rounded};
use crate::{Align, Table};

const MOST_FIGURES: usize = 9;
const MOST_GOAL_FIGURES: usize = 2;
/// Figures leave at least this much room for the orders of a tick, which go on in the next row if they need more.
const ORDERS_WIDTH: usize = 36;
const GAP: usize = 2;

/// One column of figures.
struct Figures {
    /// `None` for the supply in use.
    column: Option<Column>,
    title: String,
    cells: Vec<String>,
}

impl Figures {
    fn width(&self) -> usize {
        self.cells.iter().chain([&self.title]).map(|cell| cell.width()).max().unwrap_or(0) + GAP
    }
}

/// A row for each tick that matters. Bookkeeping is left out if `check` can do without it.
pub(super) fn table(words: Words<'_>, plan: &Plan) -> Table {
    let steps = Steps::new(words, plan);
    let plain = build(words, plan, &steps, false);
    if !steps.has_bookkeeping() || reads_back(words.game, plan, &plain.text()) {
        return plain;
    }
    build(words, plan, &steps, true)
}

fn build(words: Words<'_>, plan: &Plan, steps: &Steps<'_>, with_bookkeeping: bool) -> Table {
    let shown: Vec<_> = steps.all.iter().filter(|step| with_bookkeeping || !steps.is_bookkeeping(step)).collect();
    let mut ticks: BTreeSet<_> = shown.iter().map(|step| step.tick).chain([Tick(0), words.game.end_of(plan)]).collect();
    if !words.has_fine_time() {
        ticks.extend(Timeline::key_ticks(words.game, plan));
    }
    let timeline = Timeline::at(words, plan, ticks);
    let orders_at = |snapshot: &Snapshot| {
        let later = &shown[shown.partition_point(|step| step.tick < snapshot.tick)..];
        let now = later.iter().take_while(|step| step.tick == snapshot.tick);
        now.map(|step| format!("{} {}", grouped(step.count.into()), steps.name(step))).collect::<Vec<_>>()
    };
    let orders: Vec<_> = timeline.snapshots.iter().map(orders_at).collect();
    let times = timeline.snapshots.iter().map(|snapshot| words.short_time(snapshot.tick)).collect();
    let times = Figures { column: None, title: words.time_title().to_owned(), cells: times };
    let least = |orders: &Vec<String>| {
        let longest = orders.iter().map(|order| order.width()).max().unwrap_or(0);
        longest.max(orders.join(", ").width().min(ORDERS_WIDTH))
    };
    let least = orders.iter().map(least).fold("order".len(), usize::max);
    let figures = fitting(words, plan, &timeline, WIDTH.saturating_sub(times.width() + least));
    let columns: Vec<_> = [times].into_iter().chain(figures).collect();
    let room = WIDTH.saturating_sub(columns.iter().map(Figures::width).sum());

    let titles = columns.iter().map(|figures| (&*figures.title, Align::Right));
    let mut table = Table::new(titles.chain([(words.lang.pick("order", "下令"), Align::Left)]));
    for (row, orders) in orders.iter().enumerate() {
        for (part, orders) in in_lines(orders, room).into_iter().enumerate() {
            let cell = |(index, it): (usize, &Figures)| {
                if part == 0 || index == 0 { it.cells[row].clone() } else { String::new() }
            };
            table.row(columns.iter().enumerate().map(cell).chain([orders]));
        }
    }
    table
}

/// The figures that matter most, as far as they fit in `room`.
fn fitting(words: Words<'_>, plan: &Plan, timeline: &Timeline<'_>, mut room: usize) -> Vec<Figures> {
    let game = words.game;
    let cells = |cell: &dyn Fn(&Snapshot) -> String| timeline.snapshots.iter().map(cell).collect();
    let supply = game.supply().map(|item| Figures {
        column: None,
        title: single_spaced(words.item(item)),
        cells: cells(&|snapshot| snapshot.supply.map_or("-".to_owned(), rounded)),
    });
    let mut columns: Vec<_> = timeline.shown_columns().filter(|column| Some(column.item()) != game.supply()).collect();
    columns.sort_by_cached_key(|&column| rank(game, plan, timeline, column));
    columns.retain(|&column| rank(game, plan, timeline, column) != Rank::Unused);
    // If the other holdings do not all fit, any choice among them would be arbitrary, so none is shown.
    let is_minor = |column: &Column| rank(game, plan, timeline, *column) == Rank::OtherHolding;
    if columns.len() > MOST_FIGURES {
        columns.retain(|column| !is_minor(column));
    }
    let ranked = columns.into_iter().map(|column| Figures {
        column: Some(column),
        title: single_spaced(&timeline.title(column)),
        cells: cells(&|snapshot| rounded(column.of(game, snapshot))),
    });
    let mut chosen = Vec::new();
    for figures in supply.into_iter().chain(ranked) {
        if figures.width() <= room && chosen.len() < MOST_FIGURES {
            room -= figures.width();
            chosen.push(figures);
        }
    }
    chosen.sort_by_key(|figures| figures.column);
    chosen
}

/// How much a figure matters, most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Earned, and spent.
    Resource,
    Goal,
    Income,
    /// Spent, but only ever given: sites, slots, housing.
    Allowance,
    OtherHolding,
    Unused,
}

fn rank(game: &Game, plan: &Plan, timeline: &Timeline<'_>, column: Column) -> Rank {
    let names = |amounts: &[(ItemId, i128)]| amounts.iter().any(|&(item, _)| item == column.item());
    let (Goal::Maximize { weights: goal, .. } | Goal::Reach { amounts: goal }) = game.goal();
    // The parts of a long goal are just more holdings.
    let is_wanted =
        names(goal) && goal.len() <= MOST_GOAL_FIGURES || game.deadlines().iter().any(|deadline| names(&deadline.have));
    let costs_it = |order: &Order| order.levels.iter().chain([order]).any(|terms| names(&terms.cost));
    let is_spent = game.order_ids().any(|order| costs_it(&game[order]) && plan.total(order) > 0);
    let is_earned = timeline.columns.contains(&Column::Income(column.item()));
    match column {
        Column::Income(_) if is_spent || is_wanted => Rank::Income,
        Column::Stock(_) | Column::Holding(_) if is_spent && is_earned => Rank::Resource,
        Column::Stock(_) | Column::Holding(_) if is_wanted => Rank::Goal,
        Column::Stock(_) if is_spent || is_earned || names(goal) => Rank::Allowance,
        Column::Holding(_) => Rank::OtherHolding,
        Column::Stock(_) | Column::Income(_) => Rank::Unused,
    }
}

/// The orders with commas between them, in lines of at most `width`. There is always a line.
fn in_lines(orders: &[String], width: usize) -> Vec<String> {
    let mut lines = vec![orders.first().cloned().unwrap_or_default()];
    for order in orders.iter().skip(1) {
        match lines.last_mut().filter(|line| line.width() + ", ".len() + order.width() <= width) {
            Some(line) => *line += &format!(", {order}"),
            None => lines.push(order.clone()),
        }
    }
    lines
}
