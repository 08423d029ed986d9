//! Moves the deliveries of the orders that are sped.

use warcouncil_economy::ItemId;

use super::{Delivery, World};
use crate::heuristics::tables::Tables;
use crate::model::has_item;

/// How an order under way gets on, in the units of `Mechanics::work_scale`.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The tick of its placing, or less than any if that was before the start.
    pub since: i32,
    pub pace: f64,
    /// The work beyond its own that it will have done when it is delivered.
    pub excess: f64,
}

impl World {
    pub(super) fn orders_using(&self, tables: &Tables, tool: ItemId) -> f64 {
        let using = self.arriving.iter().filter(|it| has_item(&tables.rules.orders[it.order as usize].uses, tool));
        using.map(|delivery| delivery.count).sum()
    }

    pub(super) fn update_paces(&mut self, tables: &Tables) {
        let mechanics = &tables.mechanics;
        let is_any_sped = mechanics.speeders.iter().any(|speeder| self.items[speeder.item].stock > 0.0);
        if !is_any_sped && !self.was_any_sped {
            return;
        }
        self.was_any_sped = is_any_sped;
        let Self { arriving, items, tick: now, .. } = self;
        // Until the end of this function, `excess` is the work that is left.
        for Delivery { tick, progress, .. } in arriving.iter_mut() {
            progress.excess = f64::from(*tick - *now) * progress.pace - progress.excess;
            progress.pace = mechanics.work_scale;
        }
        arriving.sort_by(|a, b| {
            let age = |it: &Delivery| (it.progress.since, it.order);
            age(a).cmp(&age(b)).then(a.progress.excess.total_cmp(&b.progress.excess))
        });
        for speeder in &mechanics.speeders {
            let (mut left, mut index) = (items[speeder.item].stock, 0);
            while left > 0.0 && index < arriving.len() {
                let batch = arriving[index];
                if has_item(&tables.rules.orders[batch.order as usize].uses, speeder.tool) {
                    if batch.count > left {
                        arriving[index].count = left;
                        arriving.insert(index + 1, Delivery { count: batch.count - left, ..batch });
                    }
                    arriving[index].progress.pace = speeder.factor.of(batch.progress.pace);
                    left -= batch.count;
                }
                index += 1;
            }
        }
        for Delivery { tick, progress, .. } in arriving.iter_mut() {
            let ticks = (progress.excess / progress.pace).ceil();
            (*tick, progress.excess) = (*now + ticks as u32, ticks * progress.pace - progress.excess);
        }
        arriving.sort_by_key(|delivery| std::cmp::Reverse(delivery.tick));
    }
}
