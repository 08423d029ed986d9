//! Chooses how to split a node: on whether a copy of an order is placed by some tick. Any choice is sound.

use super::forecast::Forecast;
use super::schedule::{Run, Schedule};
use super::scope::{Count, Scope};
use crate::model::{Term, amount_of};

/// A count this near to a whole number is not branched on, nor is one past the most copies.
const WHOLE: f64 = 0.01;
const MOST_COPIES: f64 = 1e4;

/// The two sides of a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Fewer,
    AtLeast,
}

#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub at: Count,
    /// What each side is expected to lose.
    pub losses: [f64; 2],
}

pub struct Choice {
    pub split: Option<Split>,
    /// Better splits of which the forecast allows only the side with fewer.
    pub implied: Vec<Count>,
}

/// For each order and side, the sum and the number of the shares of the expected loss that were really lost.
pub struct Pseudocosts(Vec<[(f64, f64); 2]>);

impl Pseudocosts {
    pub fn new(order_count: usize) -> Self {
        Self(vec![[(0.5, 0.5); 2]; order_count])
    }

    pub fn observe(&mut self, order: usize, side: Side, share: f64) {
        let (sum, count) = &mut self.0[order][side as usize];
        *sum += share;
        *count += 1.0;
    }

    /// The split that is best by the product rule.
    pub fn choose(&self, scope: &Scope, forecast: &Forecast, schedule: &Schedule) -> Choice {
        let score = |split: &Split| {
            let sides = split.losses.iter().zip(self.0[split.at.order]);
            sides.map(|(loss, (sum, count))| loss * (sum / count)).product::<f64>()
        };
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
        splits.retain(is_new);
        splits.sort_by(|a, b| score(b).total_cmp(&score(a)));
        // This holds for plans that end later too: what the forecast leaves out arrives after its last tick.
        let is_settled = |Split { at, .. }: &&Split| {
            at.tick < scope.useful_before(&scope.rules.orders[at.order]) && forecast.most(at.order, at.tick) < at.count
        };
        let implied: Vec<_> =
            splits.iter().take_while(is_settled).map(|it| Count { count: it.at.count - 1, ..it.at }).collect();
        Choice { split: splits.get(implied.len()).or(splits.first()).copied(), implied }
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
        gifts.extend(
            runs.iter().filter(|_| gift > 0.0).map(|run| (run.from + f64::from(giver.time), gift * run.amount)),
        );
    }
    gifts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut missing = (1.0 - WHOLE) * (need.amount - scope.granted(need.item, scope.end)) as f64;
    if missing <= 0.0 || rules.is_yielded(need.item) {
        return None;
    }
    let is_enough = |&&(_, gift): &&(f64, f64)| {
        missing -= gift;
        missing <= 0.0
    };
    let met_at = gifts.iter().find(is_enough).map_or(f64::INFINITY, |&(tick, _)| tick);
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
