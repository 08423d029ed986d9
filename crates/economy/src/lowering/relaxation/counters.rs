//! Sums, and the free parts of what is held, as plain items that are never less than what they count.

use super::Relaxer;
use crate::amounts::{add_all, add_to, names, units_of, weighted};
use crate::lowering::mirrors::{demands, maximize_members};
use crate::{Amounts, Goal, Order, State};

impl Relaxer<'_> {
    /// Gives each holder that can be paid or released an order that takes it away and so frees what it holds. Other
    /// orders then pay with what that leaves.
    ///
    /// Returns what each item holds. That is nothing for one that may go in a way that no table shows.
    pub(super) fn add_dismissals(&mut self) -> Vec<Amounts> {
        let (written, first) = (self.written, self.game.orders.len());
        let mut holds = Vec::new();
        for (id, item) in written.item_ids().zip(&written.items) {
            let is_taken = written.items.iter().any(|it| units_of(&it.yields, id) < 0 || names(&it.draws, id));
            let may_vanish = is_taken || item.cap.is_some() || item.lasts.is_some();
            holds.push(if may_vanish { Vec::new() } else { item.holds.clone() });
            self.game.items[id].holds.clear();
            if !holds[id].is_empty() && written.orders.iter().any(|order| names(&order.cost, id)) {
                let dismissed = self.add_item(format!("dismissed {}", item.name), 1);
                for paid in self.game.orders.iter_mut().flat_map(|order| &mut order.cost).filter(|paid| paid.0 == id) {
                    paid.0 = dismissed;
                }
                let order = Order::plain(format!("dismiss {}", item.name), 0);
                self.game.orders.push(Order { cost: vec![(id, 1)], gives: vec![(dismissed, 1)], ..order });
            }
        }
        self.dismissals = first..self.game.orders.len();
        for order in &mut self.game.orders {
            // The dismissal is all that such a release does.
            if order.releases.take().is_some_and(|item| !holds[item].is_empty()) {
                (order.limit, order.time) = (Some(0), 1);
            }
            order.holds.clear();
        }
        holds
    }

    /// Counts only the members with a positive weight, and each of them in full. Caps and upkeep take nothing from it.
    pub(super) fn count_sums(&mut self) -> Option<()> {
        maximize_members(&mut self.game)?;
        for id in self.written.item_ids() {
            let Some(mut weights) = self.game.items[id].sum.take().map(|sum| sum.weights) else { continue };
            weights.retain(|&(_, weight)| weight > 0);
            self.game.items[id].start = self.weighted_start(&weights)?;
            self.inflated.push(id);
            self.follow_gains(id, &weights)?;
            // Whatever is added to a rising price would rise too.
            for order in self.game.orders.iter_mut().filter(|order| order.growth.is_none()) {
                let paid = weighted(&order.cost, &weights)?;
                add_to(&mut order.cost, id, paid);
            }
        }
        // An order requires things as they are before its tick's paying, and so before a dismissal.
        let dismissals = &self.game.orders[self.dismissals.clone()];
        let dismissed: Amounts = dismissals.iter().flat_map(|order| &order.cost).copied().collect();
        for order in &mut self.game.orders {
            order.requires.retain(|&(item, _)| !names(&dismissed, item));
        }
        for amounts in demands(&mut self.game) {
            amounts.retain(|&(_, least)| least > 0);
        }
        // A goal that asks for nothing is reached at once, which bounds nothing.
        match &self.game.goal {
            Goal::Reach { amounts } if amounts.is_empty() => None,
            Goal::Reach { .. } | Goal::Maximize { .. } => Some(()),
        }
    }

    /// Adds an item for the free part of each thing that is held. Only orders that are tested pay or use it, and they
    /// pass that test in the original, so it always covers what is in use.
    pub(super) fn count_free_parts(&mut self, holds: &[Amounts]) -> Option<()> {
        let written = self.written;
        for pool in written.item_ids().filter(|&pool| holds.iter().any(|held| names(held, pool))) {
            let holders = written.item_ids().map(|holder| (holder, units_of(&holds[holder], pool)));
            let holders: Amounts = holders.filter(|&(_, units)| units > 0).collect();
            let free = self.add_item(format!("free {}", written[pool].name), written[pool].scale);
            let mut left = self.game[pool].start;
            for &(holder, units) in &holders {
                left = left.checked_sub(units.checked_mul(written[holder].start)?)?;
            }
            for batch in &written.under_way {
                left = left.checked_sub(weighted(&written[batch.order].gives, &holders)?.checked_mul(batch.count)?)?;
            }
            self.game.items[free].start = left.max(State::new(written).in_use()[pool]);
            self.follow_gains(free, &vec![(pool, 1)])?;
            for event in &mut self.game.events {
                let lost = weighted(event.change.iter().filter(|(_, units)| *units < 0), &holders)?;
                add_all(&mut event.change, &vec![(free, lost)], -1)?;
            }
            for order in &mut self.game.orders[self.dismissals.clone()] {
                add_all(&mut order.gives, &vec![(free, weighted(&order.cost, &holders)?)], 1)?;
            }
            for (order, as_written) in self.game.orders.iter_mut().zip(&written.orders) {
                add_to(&mut order.uses, free, units_of(&as_written.uses, pool));
                if order.growth.is_none() {
                    let taken = weighted(&as_written.gives, &holders)? + units_of(&as_written.cost, pool);
                    add_to(&mut order.cost, free, taken);
                }
            }
        }
        Some(())
    }
}
