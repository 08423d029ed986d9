//! The fractional plan of a relaxation, and the whole plans that it suggests. Nothing here proves anything.

use std::collections::BTreeMap;

use warcouncil_economy::{Placement, Plan, Tick};

use super::aggregate::{Corner, Piece};
use super::lp::{InteriorPoint, Valuation};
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
    /// For each order, its corners in time order, whether or not it is placed there.
    quotes: Vec<Vec<Quote>>,
}

/// An order at a tick, valued at the relaxation's multipliers. With a rising price, it is the cheapest band.
#[derive(Clone, Copy)]
struct Quote {
    tick: f64,
    takes: f64,
    gives: f64,
}

/// Sums over the corners of one piece: of the counts, and of each count times its tick and times what one takes.
#[derive(Default)]
struct Totals {
    amount: f64,
    moment: f64,
    worth: f64,
}

impl Schedule {
    /// Each piece becomes the longest run inside it that has the same amount and the same mean tick.
    pub fn new(order_count: usize, corners: &[Corner], solution: &InteriorPoint) -> Self {
        let mut pieces = BTreeMap::<(usize, Piece), Totals>::new();
        let mut quotes = vec![Vec::<Quote>::new(); order_count];
        for corner in corners {
            let count = solution.value(corner.column);
            let Valuation { takes, gives } = solution.valuation(corner.column);
            quotes[corner.order].push(Quote { tick: corner.tick.into(), takes, gives });
            let Totals { amount, moment, worth } = pieces.entry((corner.order, corner.piece)).or_default();
            *amount += count;
            *moment += count * f64::from(corner.tick);
            *worth += count * takes;
        }
        for quotes in &mut quotes {
            quotes.sort_by(|a, b| a.tick.total_cmp(&b.tick).then(a.takes.total_cmp(&b.takes)));
            quotes.dedup_by_key(|quote| quote.tick);
        }
        let mut runs = vec![Vec::new(); order_count];
        for ((order, Piece { first, last }), Totals { amount, moment, worth }) in pieces {
            if amount > 1e-4 && moment.is_finite() {
                let mean = moment / amount;
                let reach = (mean - f64::from(first)).min(f64::from(last) - mean).max(0.0);
                runs[order].push(Run { from: mean - reach, to: mean + reach, amount, worth: worth / amount, last });
            }
        }
        for runs in &mut runs {
            runs.sort_by(|a: &Run, b| (a.from + a.to).total_cmp(&(b.from + b.to)));
        }
        Self { runs, quotes }
    }

    pub fn total(&self, order: usize) -> f64 {
        self.runs[order].iter().map(|run| run.amount).sum()
    }

    /// An order's quote at any tick, between those of its corners. After the last it takes and gives nothing.
    fn quote(&self, order: usize, tick: f64) -> Quote {
        let quotes = &self.quotes[order];
        let place = quotes.partition_point(|quote| quote.tick < tick);
        let Some(&after) = quotes.get(place) else { return Quote { tick, takes: 0.0, gives: 0.0 } };
        let Some(before) = place.checked_sub(1).map(|place| quotes[place]) else { return after };
        let share = (tick - before.tick) / (after.tick - before.tick);
        let between = |before: f64, after: f64| before + share * (after - before);
        Quote { tick, takes: between(before.takes, after.takes), gives: between(before.gives, after.gives) }
    }

    /// What one of an order takes at a tick.
    pub fn worth_at(&self, order: usize, tick: f64) -> f64 {
        self.quote(order, tick).takes
    }

    /// How much less an order would give if none of it could be placed before `tick`.
    pub fn loss_by_waiting(&self, order: usize, tick: f64) -> f64 {
        let later = self.quote(order, tick).gives;
        let early = self.runs[order].iter().map(|run| (run.amount, run.from.midpoint(run.to))).filter(|it| it.1 < tick);
        early.map(|(amount, at)| amount * (self.quote(order, at).gives - later).max(0.0)).sum()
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
