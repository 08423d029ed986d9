//! The fractional plan of a relaxation, and the whole plans that it suggests. Nothing here proves anything.

use std::collections::BTreeMap;

use warcouncil_economy::{Placement, Plan, Tick};

use super::aggregate::Corner;
use super::lp::InteriorPoint;
use crate::model::CompiledRules;

/// A run of ticks is cut into at most this many placements.
const MOST_PLACEMENTS_PER_RUN: u32 = 32;

/// An amount of an order, placed at an even rate from one tick to another.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub from: f64,
    pub to: f64,
    pub amount: f64,
    /// What each one takes, at the relaxation's multipliers.
    pub worth: f64,
    /// The last tick of its piece.
    pub last: u32,
}

pub struct Schedule {
    /// For each order, in time order.
    pub runs: Vec<Vec<Run>>,
}

impl Schedule {
    /// Each piece becomes the longest run inside it that has the same amount and the same mean tick.
    pub fn new(order_count: usize, corners: &[Corner], solution: &InteriorPoint) -> Self {
        let mut pieces = BTreeMap::<(usize, (u32, u32)), [f64; 3]>::new();
        for corner in corners {
            let count = solution.value(corner.column);
            let [amount, moment, worth] = pieces.entry((corner.order, corner.piece)).or_default();
            *amount += count;
            *moment += count * f64::from(corner.tick);
            *worth += count * solution.consumption(corner.column);
        }
        let mut runs = vec![Vec::new(); order_count];
        for ((order, (first, last)), [amount, moment, worth]) in pieces {
            if amount > 1e-4 && moment.is_finite() {
                let mean = moment / amount;
                let reach = (mean - f64::from(first)).min(f64::from(last) - mean).max(0.0);
                runs[order].push(Run { from: mean - reach, to: mean + reach, amount, worth: worth / amount, last });
            }
        }
        for runs in &mut runs {
            runs.sort_by(|a: &Run, b| (a.from + a.to).total_cmp(&(b.from + b.to)));
        }
        Self { runs }
    }

    pub fn total(&self, order: usize) -> f64 {
        self.runs[order].iter().map(|run| run.amount).sum()
    }

    /// Places each copy of an order when its count passes `threshold` of that copy.
    pub fn rounded(&self, rules: &CompiledRules, end: u32, threshold: f64) -> Plan {
        let mut placements = Vec::new();
        for (order, runs) in rules.orders.iter().zip(&self.runs) {
            let (mut before, mut placed) = (1.0 - threshold, 0.0);
            for run in runs {
                let after = before + run.amount;
                let stride = (run.amount / f64::from(MOST_PLACEMENTS_PER_RUN)).ceil();
                for _ in 0..=MOST_PLACEMENTS_PER_RUN {
                    let count = stride.min(after.floor() - placed);
                    if count >= 1.0 {
                        placed += count;
                        let tick = (run.from + (run.to - run.from) * (placed - before) / run.amount).round() as u32;
                        placements.push(Placement {
                            tick: Tick(tick.min(end - 1)),
                            order: order.id,
                            count: count as i64 as i128,
                        });
                    }
                }
                before = after;
            }
        }
        Plan::new(Tick(end), placements)
    }
}
