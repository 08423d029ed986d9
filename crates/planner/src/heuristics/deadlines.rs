//! Meets a deadline at the last moment, with whatever is quickest, if the list has not provided for it.
//!
//! Like the stopping of a worker, this is not written into the list. So the list is free to change before a deadline,
//! and pays for falling short with a worse score, not with a broken rule.

use super::repair::{Remedy, lack_for, lack_of};
use super::tables::{Source, Tables};
use super::world::{NEVER, World};
use crate::model::amount_of;

/// What is to be done about the next few deadlines and losses.
pub enum Urgency {
    /// This must be ordered now.
    Now(Remedy),
    /// Nothing, until this tick.
    NotBefore(u32),
}

/// `is_standing` says of an order whether it is already being placed whenever it can be.
pub fn urgency(world: &World, tables: &Tables, is_standing: impl Fn(usize) -> bool) -> Urgency {
    let mut next = tables.rules.events.get(world.event).map_or(NEVER, |event| event.tick);
    for (due, need) in world.coming_needs(tables) {
        let givers = &tables.items[need.item].givers;
        let Some(lack) = lack_of(world, tables, need) else { continue };
        if givers.iter().any(|giver| is_standing(giver.order)) {
            continue;
        }
        let options = givers.iter().filter_map(|giver| lead_time(world, tables, giver, lack.shortfall));
        let Some((lead, remedy)) = options.min_by_key(|&(lead, _)| lead) else { continue };
        let slack = (due - world.tick).saturating_sub(lead);
        if slack == 0 {
            return Urgency::Now(remedy);
        }
        // The list spends in the meantime, so the lead time is looked at again halfway.
        next = next.min(world.tick + slack.div_ceil(2));
    }
    Urgency::NotBefore(next)
}

/// About the ticks in which an order that lacks nothing can make up a shortfall.
fn lead_time(world: &World, tables: &Tables, giver: &Source, shortfall: f64) -> Option<(u32, Remedy)> {
    let (order, quote) = (&tables.rules.orders[giver.order], world.quote(tables, giver.order)?);
    if lack_for(world, tables, giver.order, quote).is_some() {
        return None;
    }
    let count = (shortfall / giver.amount).ceil();
    let (mut paid_at, mut free_at, mut turns) = (world.tick, world.tick, 1.0f64);
    for need in quote.needs.iter().filter(|need| need.is_taken) {
        let holding = world.items[need.item];
        if amount_of(&order.uses, need.item) == 0.0 {
            paid_at = paid_at.max(world.tick_with(tables, need.item, (need.amount * count).min(holding.room)));
            continue;
        }
        turns = turns.max((count * need.amount / holding.stock.max(need.amount)).ceil());
        if holding.stock - holding.in_use < need.amount {
            free_at = free_at.max(world.next_help(tables, need.item)?);
        }
    }
    let last_placed = paid_at.max(free_at.saturating_add(((turns - 1.0) * f64::from(order.time)) as u32));
    (last_placed < NEVER)
        .then(|| (last_placed - world.tick + order.time, Remedy { order: giver.order, count: count as u32 }))
}
