//! The ways to split a node: on whether a copy of an order is placed by some tick. Any choice is sound.

use super::forecast::Forecast;
use super::schedule::{Run, Schedule};
use super::scope::{Count, Scope};
use crate::model::{Term, amount_of};

/// A count this near to a whole number is not branched on, nor is one past the most copies.
const WHOLE: f64 = 0.01;
const MOST_COPIES: f64 = 1e4;
/// A split on a prerequisite is weighed at this many ticks.
const TRIED_TICKS: u32 = 16;
const MOST_SPLITS: usize = 24;

/// The two sides of a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Fewer,
    AtLeast,
}

#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub at: Count,
    /// What the multipliers suggest that each side loses.
    pub losses: [f64; 2],
}

#[derive(Default)]
pub struct Choice {
    /// The best of each order, for the orders with the best.
    pub splits: Vec<Split>,
    /// Splits of which the forecast allows only the side with fewer.
    pub implied: Vec<Count>,
}

/// The splits that cut off a fractional plan. A side gains nothing by losing more than `gap`.
pub fn choice(scope: &Scope, forecast: &Forecast, schedule: &Schedule, gap: f64) -> Choice {
    let is_new = |Split { at, .. }: &Split| {
        let is_sure = |it: &Count| it.order == at.order && it.tick <= at.tick && it.count >= at.count;
        let is_barred = |it: &Count| it.order == at.order && it.tick >= at.tick && it.count < at.count;
        !scope.decisions.at_least.iter().any(is_sure) && !scope.decisions.at_most.iter().any(is_barred)
    };
    let mut splits = Vec::new();
    for (order, runs) in schedule.runs.iter().enumerate() {
        splits.extend(fractional_copies(order, runs, scope.end.saturating_sub(1)));
        splits.extend(scope.prerequisites[order].iter().filter_map(|&it| too_soon(scope, schedule, order, it)));
    }
    splits.extend(gates(scope, schedule).iter().flat_map(|gate| gate.splits(scope, forecast, schedule)));
    for split in &mut splits {
        split.losses = split.losses.map(|loss| loss.min(gap));
    }
    splits.retain(is_new);
    let product = |split: &Split| split.losses[0] * split.losses[1];
    splits.sort_by(|a, b| product(b).total_cmp(&product(a)));
    // No plan has more copies by a tick than the forecast, so the side with at least that many is empty. That holds
    // for plans that end later too: what the forecast leaves out arrives after its last tick.
    let is_settled = |at: Count| {
        at.tick < scope.useful_before(&scope.rules.orders[at.order]) && forecast.most(at.order, at.tick) < at.count
    };
    let (mut choice, mut is_taken) = (Choice::default(), vec![false; schedule.runs.len()]);
    for split in splits {
        if is_taken[split.at.order] || choice.splits.len() == MOST_SPLITS {
            continue;
        }
        if is_settled(split.at) {
            choice.implied.push(Count { count: split.at.count - 1, ..split.at });
        } else {
            is_taken[split.at.order] = true;
            choice.splits.push(split);
        }
    }
    choice
}

/// A copy of an order without which some others cannot be placed.
struct Gate {
    order: usize,
    count: i64,
    dependents: Vec<usize>,
}

/// The prerequisites of a fractional plan's orders that only one order gives.
fn gates(scope: &Scope, schedule: &Schedule) -> Vec<Gate> {
    let (rules, mut gates) = (scope.rules, Vec::<Gate>::new());
    for dependent in (0..rules.orders.len()).filter(|&order| schedule.total(order) > WHOLE) {
        for need in scope.prerequisites[dependent].iter().filter(|need| !rules.is_yielded(need.item)) {
            let gifts = rules.orders.iter().map(|order| amount_of(&order.gives, need.item)).enumerate();
            let givers: Vec<_> = gifts.filter(|&(_, gift)| gift > 0).collect();
            let missing = need.amount - scope.granted(need.item, scope.end);
            let [(order, gift)] = givers[..] else { continue };
            if missing <= 0 {
                continue;
            }
            let count = (missing - 1) / gift + 1;
            match gates.iter_mut().find(|gate| (gate.order, gate.count) == (order, count)) {
                Some(gate) => gate.dependents.push(dependent),
                None => gates.push(Gate { order, count, dependents: vec![dependent] }),
            }
        }
    }
    gates
}

impl Gate {
    /// One side pays for all of the gate by a tick, and the other holds all its dependents back until then.
    ///
    /// The big-M rows let a sliver of it open the way for many orders, so the gate's own fractions say too little.
    fn splits(&self, scope: &Scope, forecast: &Forecast, schedule: &Schedule) -> Vec<Split> {
        let Self { order, count, .. } = *self;
        let rules = scope.rules;
        let barred = scope.decisions.at_most.iter().filter(|it| it.order == order && it.count < count);
        let Some(first) = forecast.earliest(order, count - 1) else { return Vec::new() };
        let first = barred.map(|it| it.tick + 1).fold(first, u32::max);
        let sure = scope.decisions.at_least.iter().filter(|it| it.order == order && it.count >= count);
        let end = sure.map(|it| it.tick).fold(scope.useful_before(&rules.orders[order]), u32::min);
        let split_at = |tick: u32| {
            let opens = f64::from(tick + 1 + rules.orders[order].time);
            let held_back: f64 = self.dependents.iter().map(|&it| schedule.loss_by_waiting(it, opens)).sum();
            let runs = &schedule.runs[order];
            let (before, after) = runs.split_at(runs.partition_point(|run| run.to <= f64::from(tick)));
            let missing = count as f64 - before.iter().map(|run| run.amount).sum::<f64>();
            let worth = schedule.worth_at(order, f64::from(tick));
            // Where the multipliers see no difference, sooner still asks more.
            let hastened =
                change(after.iter(), missing, worth) + WHOLE * worth * f64::from(end - tick) / f64::from(end);
            let is_cut_off = missing > WHOLE && held_back > 0.0;
            is_cut_off.then_some(Split { at: Count { order, tick, count }, losses: [held_back, hastened] })
        };
        let stride = end.saturating_sub(first).div_ceil(TRIED_TICKS).max(1);
        (first..end).rev().step_by(stride as usize).filter_map(split_at).collect()
    }
}

/// Splits between the fractions of one copy.
///
/// Moving the earlier fractions past the tick, or the later ones before it, changes the worth of what they take. That
/// change stands in for the loss.
fn fractional_copies(order: usize, runs: &[Run], last_tick: u32) -> Vec<Split> {
    let (mut splits, mut placed) = (Vec::new(), 0.0);
    for (index, run) in runs.iter().enumerate() {
        placed += run.amount;
        let fraction = placed.fract();
        if (WHOLE..1.0 - WHOLE).contains(&fraction) && placed < MOST_COPIES {
            let (before, after) = runs.split_at(index + 1);
            let (tick, worth) = match after.first() {
                Some(next) => (run.last.max(run.to.midpoint(next.from) as u32), run.worth.midpoint(next.worth)),
                None => (last_tick, run.worth / 2.0),
            };
            let losses = [change(before.iter().rev(), fraction, worth), change(after.iter(), 1.0 - fraction, worth)];
            splits.push(Split { at: Count { order, tick, count: placed as i64 + 1 }, losses });
        }
    }
    splits
}

/// A split on the first copy of an order, if the relaxation places it before it has all of what it needs.
fn too_soon(scope: &Scope, schedule: &Schedule, order: usize, need: Term) -> Option<Split> {
    let rules = scope.rules;
    let mut gifts = Vec::new();
    for (giver, runs) in rules.orders.iter().zip(&schedule.runs) {
        let gift = amount_of(&giver.gives, need.item) as f64;
        if gift > 0.0 {
            gifts.extend(runs.iter().map(|run| (run.from + f64::from(giver.time), gift * run.amount)));
        }
    }
    gifts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut missing = (1.0 - WHOLE) * (need.amount - scope.granted(need.item, scope.end)) as f64;
    if missing <= 0.0 || rules.is_yielded(need.item) {
        return None;
    }
    let mut met_at = f64::INFINITY;
    for (tick, gift) in gifts {
        missing -= gift;
        if missing <= 0.0 {
            met_at = tick;
            break;
        }
    }
    let runs = &schedule.runs[order];
    let early = &runs[..runs.iter().take_while(|run| run.to < met_at - 1.0).count()];
    // Halving what is early makes both sides lose something.
    let (total, mut amount) = (early.iter().map(|run| run.amount).sum::<f64>(), 0.0);
    let middle = early.iter().position(|run| {
        amount += run.amount;
        2.0 * amount >= total
    })?;
    let later_worth = runs.get(middle + 1).map_or(0.0, |run| run.worth);
    let loss = change(early.iter(), amount, later_worth) / amount.max(1.0).sqrt();
    (amount > 1.0 - WHOLE)
        .then_some(Split { at: Count { order, tick: early[middle].last, count: 1 }, losses: [loss; 2] })
}

/// How far the worth of the first `amount` of `runs` is from `worth`. What they lack is never placed, and worth nothing.
fn change<'a>(runs: impl Iterator<Item = &'a Run>, mut amount: f64, worth: f64) -> f64 {
    let mut change = 0.0;
    for run in runs {
        change += run.amount.min(amount) * (run.worth - worth).abs();
        amount -= run.amount;
        if amount <= 0.0 {
            return change;
        }
    }
    change + amount * worth
}
