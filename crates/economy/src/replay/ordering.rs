//! Step 1 of a tick: placing orders and paying for them.

use super::{BrokenRule, Shortfall, State, add};
use crate::{Feature, Game, ItemId, OrderId, Placement};

impl State<'_> {
    /// The first step of a tick.
    pub(crate) fn order(&mut self, placements: &[Placement]) -> Result<(), BrokenRule> {
        let game = self.game;
        let is_instant = |it: &Placement| game.orders.get(it.order.0).is_some_and(|order| order.time == 0);
        if !placements.iter().any(is_instant) {
            return self.order_together(placements);
        }
        let (instant, timed): (Vec<_>, Vec<_>) = placements.iter().copied().partition(is_instant);
        self.order_together(&instant)?;
        self.deliver_due()?;
        self.add_up_sums()?;
        self.order_together(&timed)
    }

    fn order_together(&mut self, placements: &[Placement]) -> Result<(), BrokenRule> {
        if placements.is_empty() {
            return self.covers(&self.in_use).map_err(BrokenRule::InUse);
        }
        let (mut bill, older) = (vec![0; self.stock.len()], self.jobs.len());
        for placement in placements {
            self.place(placement.order, placement.count, &mut bill)?;
        }
        self.jobs[older..].sort_by_key(|job| job.order);
        self.covers(&bill).map_err(BrokenRule::Cost)?;
        for (held, cost) in self.stock.iter_mut().zip(bill) {
            *held -= cost;
        }
        self.add_up_sums()?;
        self.covers(&self.in_use).map_err(BrokenRule::InUse)?;
        if self.has_feature(Feature::Holds) { self.check_holds(placements) } else { Ok(()) }
    }

    fn place(&mut self, id: OrderId, count: i128, bill: &mut [i128]) -> Result<(), BrokenRule> {
        let game = self.game;
        let limit = game.orders.get(id.0).ok_or(BrokenRule::Malformed)?.limit;
        if count <= 0 {
            return Err(BrokenRule::Malformed);
        }
        let earlier = self.ordered[id];
        self.ordered[id] = earlier.checked_add(count).ok_or(BrokenRule::Overflow)?;
        if limit.is_some_and(|limit| self.ordered[id] > limit) {
            return Err(BrokenRule::Limit(id, self.ordered[id]));
        }
        // Of several levels at once, the last lacks the one before it.
        let order = game.terms(id, self.ordered[id] - 1);
        self.holds(&order.requires).map_err(|short| BrokenRule::Requires(id, short))?;
        add(bill, &game.total_price(id, earlier, count).ok_or(BrokenRule::Overflow)?, 1)?;
        add(&mut self.in_use, &order.uses, count)?;
        self.begin(id, count, order.time);
        Ok(())
    }

    fn check_holds(&self, placements: &[Placement]) -> Result<(), BrokenRule> {
        let occupied = self.occupied_of_each()?;
        for &Placement { order: id, .. } in placements {
            let order = self.terms_under_way(id);
            let newly_held = if order.releases.is_some() { &[][..] } else { &order.holds };
            for &(item, _) in order.cost.iter().chain(&order.uses).chain(newly_held) {
                self.has(item, occupied[item]).map_err(|short| BrokenRule::Held(id, short))?;
            }
        }
        Ok(())
    }

    /// The units of `item` that are in use or held, or `None` past the range of `i128`. For supply, this is the figure
    /// that players go by. It may be more than the stock.
    pub fn occupied(&self, item: ItemId) -> Option<i128> {
        self.occupied_of_each().ok().map(|occupied| occupied[item])
    }

    fn occupied_of_each(&self) -> Result<Vec<i128>, BrokenRule> {
        let mut occupied = self.in_use.clone();
        for (item, &count) in self.game.items.iter().zip(&self.stock) {
            add(&mut occupied, &item.holds, count)?;
            item.levels_up_to(count).iter().try_for_each(|level| add(&mut occupied, &level.holds, 1))?;
        }
        for Placement { order, count, .. } in self.arriving() {
            add(&mut occupied, self.terms_under_way(order).held_under_way(), count)?;
        }
        Ok(occupied)
    }

    /// A sum may be negative, and then still covers nothing.
    fn covers(&self, each_item: &[i128]) -> Result<(), Shortfall> {
        let mut needs = self.game.item_ids().zip(each_item).filter(|&(_, &needed)| needed > 0);
        needs.try_for_each(|(item, &needed)| self.has(item, needed))
    }
}

/// For listing the combinations of orders that a tick allows. Not part of the stable interface.
impl Game {
    /// All orders, instant ones first, and within each half first those that free what an item holds. An order can make
    /// another of its tick possible only if it comes earlier here, or if both free something.
    #[doc(hidden)]
    pub fn placing_sequence(&self) -> Vec<OrderId> {
        let mut orders: Vec<_> = self.order_ids().collect();
        orders.sort_by_key(|&order| (self[order].time > 0, !self.frees(order)));
        orders
    }

    /// Whether orders that step 1 refuses for `rule` may pass with more of `last`, which is the last of them in
    /// [`Self::placing_sequence`], or with later orders. Costs then still bound how many there can be.
    #[doc(hidden)]
    pub fn more_may_mend(&self, rule: &BrokenRule, last: OrderId) -> bool {
        matches!(*rule, BrokenRule::Held(order, _) if self.frees(last) && (self[order].time > 0) == (self[last].time > 0))
    }

    fn frees(&self, order: OrderId) -> bool {
        let mut costs = self[order].levels.iter().chain([&self[order]]).flat_map(|terms| &terms.cost);
        costs.any(|&(paid, _)| !self[paid].holds.is_empty())
    }
}
