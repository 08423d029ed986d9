//! One relaxation, from its scope to its proved bound, solved a step at a time.

use super::aggregate::{Aggregate, SummedRow};
use super::forecast::Forecast;
use super::grid::{Spacing, Stake};
use super::landmarks::landmarks;
use super::lp::{InteriorPoint, Progress};
use super::network::Network;
use super::price_bands;
use super::schedule::Schedule;
use super::scope::Scope;
use crate::budget::{Counter, Work};
use crate::model::{Incumbent, UNBOUNDED};

/// A step cannot be paused, so a relaxation whose steps take longer than this is not tried.
const MOST_WORK_PER_STEP: Work = 40_000;
/// The method stops when its bound is within this share of the gap between its objective and what is wanted.
const ACCURACY: f64 = 0.005;
/// A target's objective is solved to within this share of itself where the sides of a split are compared by it.
const TARGET_ACCURACY: f64 = 0.05;
/// The same where little but its sign matters.
const ROUGH_ACCURACY: f64 = 0.5;
/// An error of this much in it is always small enough.
const NEGLIGIBLE: f64 = 10.0;

/// How finely to relax.
#[derive(Clone, Copy)]
pub struct Resolution<'a> {
    pub intervals: u32,
    pub spacing: &'a Spacing,
    /// For each order, about how many of it a good plan places.
    pub likely_counts: &'a [i64],
}

/// Why a scope has no relaxation to solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoRelaxation {
    /// A landmark cannot be placed in time, so the scope has no plan.
    Infeasible,
    TooLarge,
}

pub struct Relaxation {
    pub forecast: Forecast,
    aggregate: Aggregate,
    method: InteriorPoint,
    is_target: bool,
    order_count: usize,
}

/// What solving a relaxation came to.
pub struct Solved {
    /// Proved. For a target it is below zero if no plan in the scope holds it.
    pub bound: i128,
    /// The same before it is rounded, to tell small losses apart.
    pub value: f64,
    /// The fractional plan, unless the method stopped short of one.
    pub schedule: Option<Schedule>,
}

impl Solved {
    pub const NO_PLAN: Self = Self { bound: -UNBOUNDED, value: f64::NEG_INFINITY, schedule: None };
}

impl Relaxation {
    pub fn new(scope: &Scope, resolution: Resolution, is_target: bool, work: &Counter) -> Result<Self, NoRelaxation> {
        let (rules, Resolution { intervals, spacing, likely_counts }) = (scope.rules, resolution);
        let forecast = Forecast::new(scope);
        work.add(20 + forecast.work + (rules.orders.len() + rules.item_count() + rules.events.len()) as Work);
        let landmarks = landmarks(scope, &forecast).ok_or(NoRelaxation::Infeasible)?;
        let bands = |order: usize, most: i64| {
            let tabled = most.min(rules.orders[order].prices.len() as i64);
            price_bands::firsts(
                &rules.orders[order].prices[..tabled as usize],
                likely_counts[order],
                2 * intervals.clamp(6, 16),
            )
        };
        let network = Network::new(scope, &forecast, bands);
        let aggregate = Aggregate::new(scope, &network, &landmarks, &spacing.grid(scope, intervals), is_target);
        let aggregate = aggregate.ok_or(NoRelaxation::TooLarge)?;
        work.add(aggregate.lp.entry_count() as Work / 6);
        if aggregate.lp.rows.iter().any(|row| row.sum.terms.is_empty() && row.sum.constant < 0) {
            return Err(NoRelaxation::Infeasible);
        }
        let method = InteriorPoint::new(&aggregate.lp, MOST_WORK_PER_STEP).ok_or(NoRelaxation::TooLarge)?;
        Ok(Self { forecast, aggregate, method, is_target, order_count: rules.orders.len() })
    }

    /// Takes a step, and stops as soon as it is clear whether the objective can reach `wanted`, and how far past it.
    ///
    /// With `is_compared`, a target's value is worked out further, and even where it is excluded.
    pub fn step(&mut self, wanted: i128, is_compared: bool, work: &Counter) -> Option<Solved> {
        let Progress { reached, bound, has_stalled } = self.method.step();
        work.add(std::mem::take(&mut self.method.work));
        let wanted = if self.is_target { 0.0 } else { wanted as f64 };
        let is_excluded = bound.is_some_and(|bound| bound < wanted - 1e-3 - 1e-9 * wanted.abs());
        let is_solved = reached.zip(bound).is_some_and(|(reached, bound)| {
            let accuracy = if !self.is_target {
                ACCURACY * (reached - wanted).min(0.1 * reached.abs())
            } else if is_compared && !is_excluded {
                NEGLIGIBLE.max(TARGET_ACCURACY * reached.abs())
            } else {
                NEGLIGIBLE.max(ROUGH_ACCURACY * reached.abs())
            };
            (bound - reached).abs() < accuracy
        });
        let is_enough_to_exclude = is_excluded && !(self.is_target && is_compared);
        if !is_enough_to_exclude && !is_solved && !has_stalled {
            return None;
        }
        let lp = &self.aggregate.lp;
        let mut proved = None;
        // A constant objective needs no multipliers, and the method's would be too small to count.
        let multipliers = if lp.objective.terms.is_empty() { Some(Vec::new()) } else { self.method.multipliers() };
        if (is_excluded || !self.is_target)
            && let Some(multipliers) = multipliers
        {
            work.add(lp.entry_count() as Work / 10);
            // A score that is too low to count must not pass for no plan at all.
            proved = lp.proved_bound(&multipliers).map(|bound| bound.max(Incumbent::ANYTHING));
        }
        let schedule = (reached.is_some() && !is_excluded)
            .then(|| Schedule::new(self.order_count, &self.aggregate.corners, &self.method));
        Some(Solved { bound: proved.unwrap_or(UNBOUNDED), value: bound.unwrap_or(f64::INFINITY), schedule })
    }

    /// What passes through each summed row, at its multiplier. Checking that row more often could gain about as much.
    pub fn stakes(&self) -> Vec<Stake> {
        let Some(multipliers) = self.method.multipliers() else { return Vec::new() };
        let stake = |&SummedRow { row, middle }: &SummedRow| {
            let terms = self.aggregate.lp.rows[row].sum.terms.iter();
            let taken: f64 = terms.map(|&(column, it)| it.min(0) as f64 * self.method.value(column)).sum();
            Stake { tick: middle, value: (taken * multipliers[row]).abs() }
        };
        self.aggregate.summed_rows.iter().map(stake).collect()
    }
}
