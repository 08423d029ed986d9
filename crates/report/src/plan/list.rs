//! A plan as a player follows it: one short line for each order, such as `14  0:18  Pylon`.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;
use warcouncil_economy::{Game, OrderId, Plan, Step, Tick, WrittenPlan};

use super::prose::comments;
use super::words::{Words, grouped};
use crate::{Align, Table, safe, tr};

/// The steps of a plan, under names that `check` reads back as the same orders.
pub(super) struct Steps<'a> {
    words: Words<'a>,
    pub all: Vec<Step>,
    names: BTreeMap<OrderId, String>,
}

impl<'a> Steps<'a> {
    pub fn new(words: Words<'a>, plan: &Plan) -> Self {
        let (game, mut names) = (words.game, BTreeMap::new());
        let all = game.steps(plan);
        for order in all.iter().flat_map(|step| [Some(step.order), old_job(game, step)]).flatten() {
            names.entry(order).or_insert_with(|| {
                let label = single_spaced(words.order(order));
                let is_clear = label == game[order].name || game.find_order(&label) == Some(order);
                if is_clear && safe::terminal(&label) == label { label } else { single_spaced(&game[order].name) }
            });
        }
        Self { words, all, names }
    }

    /// `Pylon`, `shepherd → farmer` or `mine (level 3)`.
    pub fn name(&self, step: &Step) -> String {
        let name = &self.names[&step.order];
        match (old_job(self.words.game, step), step.level) {
            (Some(job), _) => format!("{} → {name}", self.names[&job]),
            (None, Some(level)) => tr!(self.words.lang, "{name} (level {level})", "{name} ({level} 级)"),
            (None, None) => name.clone(),
        }
    }

    /// Whether the rules hide the step. `check` never adds a release, so none is hidden.
    pub fn is_bookkeeping(&self, step: &Step) -> bool {
        let order = &self.words.game[step.order];
        !order.show && order.releases.is_none() && step.release.is_none()
    }

    pub fn has_bookkeeping(&self) -> bool {
        self.all.iter().any(|step| self.is_bookkeeping(step))
    }
}

/// The order of the job that a change of job leaves.
fn old_job(game: &Game, step: &Step) -> Option<OrderId> {
    let item = game[step.release?].releases;
    game.order_ids().find(|&order| game[order].item == item)
}

/// Two spaces part the columns of a table, so no name in one may have them.
pub(super) fn single_spaced(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `text` is read as a plan with the result of `plan`.
pub(super) fn reads_back(game: &Game, plan: &Plan, text: &str) -> bool {
    let Ok(written) = WrittenPlan::read(game, text) else { return false };
    match game.replay(plan) {
        Ok(objective) => game.replay(written.plan()) == Ok(objective) && written.late().next().is_none(),
        Err(_) => written.plan().before(written.end_of_orders()) == plan.placements(),
    }
}

/// What a list shows.
#[derive(Clone, Copy)]
struct Style {
    supply: bool,
    decimals: bool,
    bookkeeping: bool,
}

pub(super) struct List<'a> {
    steps: Steps<'a>,
    style: Style,
}

impl<'a> List<'a> {
    /// The plainest list that can be checked with the plan's own result. The last one tried is the plan to the letter.
    pub fn new(words: Words<'a>, plan: &Plan) -> Self {
        let steps = Steps::new(words, plan);
        let supply = words.game.clock().is_some() && steps.all.iter().any(|step| step.supply.is_some());
        let has_decimals = words.game.clock().is_some_and(|it| it.write(Tick(1)) != it.write_to_the_second(Tick(1)));
        // From the plainest choice to the most literal.
        let bookkeepings: &[bool] = if steps.has_bookkeeping() { &[false, true] } else { &[true] };
        let supplies: &[bool] = if supply { &[true, false] } else { &[false] };
        let precisions: &[bool] = if has_decimals { &[false, true] } else { &[true] };
        let mut styles = Vec::new();
        for &bookkeeping in bookkeepings {
            for &supply in supplies {
                for &decimals in precisions {
                    styles.push(Style { supply, decimals, bookkeeping });
                }
            }
        }
        let mut list = Self { steps, style: styles[0] };
        for next in styles.into_iter().skip(1) {
            if reads_back(words.game, plan, &list.text()) {
                break;
            }
            list.style = next;
        }
        list
    }

    /// For a terminal or a file.
    pub fn text(&self) -> String {
        self.lines().into_iter().map(|(_, line)| line).collect()
    }

    /// The lines with their ticks.
    pub fn lines(&self) -> Vec<(Tick, String)> {
        let rows = self.rows();
        if rows.is_empty() {
            return vec![(Tick(0), comments([tr!(self.steps.words.lang, "Order nothing.", "无需下令。")]))];
        }
        let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].width()).max().unwrap_or(0);
        let (supply_width, time_width) = (width(0), width(1));
        let line = |[supply, time, order]: &[String; 3]| {
            let supply = if self.style.supply { format!("{supply:>supply_width$}  ") } else { String::new() };
            format!("{supply}{time:>time_width$}  {}\n", safe::terminal(order))
        };
        rows.iter().map(|(tick, cells)| (*tick, line(cells))).collect()
    }

    /// For a page.
    pub fn table(&self) -> Table {
        let Words { game, lang } = self.steps.words;
        let supply = game.supply().map_or("", |item| self.steps.words.item(item));
        let columns = [(supply, Align::Right), (lang.pick("time", "时间"), Align::Right)];
        let skipped = usize::from(!self.style.supply);
        let mut table =
            Table::new(columns.into_iter().chain([(lang.pick("order", "下令"), Align::Left)]).skip(skipped));
        for (_, cells) in self.rows() {
            table.row(cells.into_iter().skip(skipped));
        }
        table
    }

    /// The supply, the time and the order of each line.
    fn rows(&self) -> Vec<(Tick, [String; 3])> {
        let row = |step: &Step| {
            let time = match self.steps.words.game.clock() {
                Some(clock) if self.style.decimals => clock.write(step.tick),
                Some(clock) => clock.write_to_the_second(step.tick),
                None => format!("{}t", step.tick),
            };
            let supply = step.supply.map(|supply| (supply.numerator() / supply.denominator()).to_string());
            let count = if self.style.supply { step.units } else { step.count };
            let count = if count > 1 { format!(" x{}", grouped(count.into())) } else { String::new() };
            (step.tick, [supply.unwrap_or_default(), time, self.steps.name(step) + &count])
        };
        self.steps
            .all
            .iter()
            .filter(|step| self.style.bookkeeping || !self.steps.is_bookkeeping(step))
            .map(row)
            .collect()
    }
}
