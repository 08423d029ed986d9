//! How good a played list is.
//!
//! Objectives are whole numbers, and most changes to a list leave them as they are. The *slope* says which of two
//! such lists is nearer to the next better objective.

use std::cmp::Ordering;

use warcouncil_economy::ItemId;

use super::quote::Quote;
use super::repair::lack_of;
use super::tables::Tables;
use super::world::{Holding, World};
use crate::model::Term;

const LEAD_WEIGHT: f64 = 0.8;

/// Less of an item than a deadline, an event, an upkeep or an order takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortage {
    pub item: ItemId,
    pub tick: u32,
    /// About how much more would have done.
    pub amount: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// Minus the value at the horizon, or the tick at which the target is held. Less is better.
    pub cost: f64,
    /// For a target, the mean tick at which its parts are held. Else minus the value of the scoring order that most
    /// nearly fits in, times how nearly.
    pub slope: f64,
    /// For a target: the part of a payout by which the last order that waited for an income could have come sooner.
    pub lead: f64,
    /// See [`surplus`].
    pub surplus: f64,
    /// How badly it breaks the rules, in ticks. It is only a plan if this is 0.
    pub violation: f64,
    /// The first rule that it breaks.
    pub shortage: Option<Shortage>,
    /// Whether the play came to the horizon or the target.
    pub is_whole: bool,
    pub entries: usize,
    /// The ticks for which some input was starved: see [`World::starved`].
    pub starved: u32,
}

impl Score {
    /// What annealing minimises among plans.
    pub fn energy(&self, slope_weight: f64) -> f64 {
        self.cost + slope_weight * self.slope - LEAD_WEIGHT * self.lead
    }

    /// The better score is the lesser.
    pub fn rank(&self, other: &Self) -> Ordering {
        let key = |score: &Self| (score.violation, score.cost, score.slope - score.lead, score.entries);
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }

    pub fn is_better_than(&self, other: &Self) -> bool {
        self.rank(other).is_lt()
    }
}

/// From 0 to 1: how much is left over of the incomes that the score was paid from, each beside what was paid.
///
/// Where several of them are each just enough, more of any one leaves the objective as it is, and only this shows it.
pub fn surplus(world: &World, tables: &Tables) -> f64 {
    let (mut total, mut count) = (0.0, 0.0f64);
    for &item in &tables.rules.yielded {
        let paid: f64 = tables.items[item].spenders.iter().map(|it| it.amount * world.placed[it.order] as f64).sum();
        if paid > 0.0 {
            let tightness = paid / (paid + world.items[item].stock);
            (total, count) = (total + 1.0 - tightness * tightness, count + 1.0);
        }
    }
    total / count.max(1.0)
}

/// From 0 to 1: how nearly one more of an order can be placed at the present tick.
pub fn nearness(world: &World, tables: &Tables, index: usize) -> f64 {
    let (rules, order) = (&tables.rules, &tables.rules.orders[index]);
    let Some(Quote { price, .. }) = world.quote(tables, index) else { return 0.0 };
    // A wait of this many ticks halves the nearness.
    let patience = 0.5 + f64::from(rules.end - rules.first_tick) / 50.0;
    let wait_for = |need: &Term<f64>, in_use: f64| {
        let Holding { stock, income, .. } = world.items[need.item];
        let shortfall = need.amount + in_use - stock;
        if shortfall <= 0.0 {
            0.0
        } else if lack_of(world, tables, *need).is_some() {
            f64::from(order.time) + 2.0 * patience
        } else if income > 0.0 {
            shortfall / income * f64::from(rules.payout)
        } else {
            world.next_help(tables, need.item).map_or(patience, |tick| f64::from(tick - world.tick))
        }
    };
    let taken = price.iter().chain(&order.uses).map(|need| wait_for(need, world.items[need.item].in_use));
    let wait = taken.chain(order.requires.iter().map(|need| wait_for(need, 0.0))).fold(0.0, f64::max);
    let paid: f64 = price.iter().map(|cost| (world.items[cost.item].stock / cost.amount).min(1.0)).sum();
    0.7 / (1.0 + wait / patience) + 0.3 * paid / price.len().max(1) as f64
}
