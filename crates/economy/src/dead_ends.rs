//! The items that no plan can ever hold, since all that would bring them needs one of them in its turn.

use crate::amounts::units_of;
use crate::{Feature, Features, Game, ItemId, Order};

/// Under these an item is gained only at the start, by an event, by a delivery, by a yield or as a sum.
const SUPPORTED: Features = {
    use Feature::{Boosts, Draws, Holds, Instant, Kinds, Lasts, Release, Speeds, Sum, TieBreak, Tiers, YieldCap};
    let yields = Features::NONE.with(Boosts).with(Draws).with(Tiers).with(YieldCap);
    let counts = Features::NONE.with(Sum).with(Kinds).with(Holds).with(Release);
    Features::FORMAT_1.union(yields).union(counts).with(Instant).with(Lasts).with(Speeds).with(TieBreak)
};

/// For `warcouncil-planner` and `warcouncil-report`; not part of the stable interface.
impl Game {
    /// For each item, whether its stock is never above zero in any plan. A game with levels must be lowered first.
    ///
    /// Sound by induction over the ticks: the first of these to be gained would need one that is already held.
    #[doc(hidden)]
    pub fn unobtainable(&self) -> Vec<bool> {
        let mut is_lacking: Vec<bool> = self.item_ids().map(|item| !self.comes_unasked(item)).collect();
        if !SUPPORTED.covers(self.features()) {
            is_lacking.fill(false);
        }
        loop {
            let lacking = self.item_ids().filter(|&item| is_lacking[item]);
            let is_brought =
                |&item: &ItemId| self.ways_to(item).iter().any(|way| way.iter().all(|&it| !is_lacking[it]));
            let brought: Vec<ItemId> = lacking.filter(is_brought).collect();
            if brought.is_empty() {
                return is_lacking;
            }
            for item in brought {
                is_lacking[item] = false;
            }
        }
    }

    /// Why `item` can never be held, if so: it needs the second of these, which needs the third, and so on. The last is
    /// one of those before it, or else nothing brings it.
    #[doc(hidden)]
    pub fn dead_end(&self, item: ItemId) -> Option<Vec<ItemId>> {
        let is_lacking = self.unobtainable();
        if !is_lacking[item] {
            return None;
        }
        let (mut chain, mut last) = (vec![item], item);
        while let Some(&next) = self.ways_to(last).iter().flatten().find(|&&need| is_lacking[need]) {
            let is_cycle = chain.contains(&next);
            chain.push(next);
            last = next;
            if is_cycle {
                break;
            }
        }
        Some(chain)
    }

    fn comes_unasked(&self, item: ItemId) -> bool {
        // A negative weight can make a sum of negative sums positive.
        self[item].start > 0
            || self[item].sum.iter().flat_map(|sum| &sum.weights).any(|&(_, weight)| weight < 0)
            || self.events.iter().any(|event| units_of(&event.change, item) > 0)
            || self.under_way.iter().any(|batch| units_of(&self[batch.order].gives, item) > 0)
    }

    /// For each order, yield or member that brings `item`, the items of which it takes some.
    fn ways_to(&self, item: ItemId) -> Vec<Vec<ItemId>> {
        let gives = |order: &&Order| units_of(&order.gives, item) > 0 && order.limit != Some(0);
        let orders = self.orders.iter().filter(gives).map(|order| {
            let needs = order.requires.iter().chain(&order.uses).chain(&order.cost);
            let held = if order.releases.is_some() { &[][..] } else { &order.holds };
            needs.chain(held).filter(|&&(_, units)| units > 0).map(|&(need, _)| need).collect()
        });
        let sources = self.item_ids().filter(|&source| units_of(&self[source].yields, item) > 0);
        let yields =
            sources.map(|source| [source].into_iter().chain(self[source].draws.iter().map(|it| it.0)).collect());
        let members = self[item].sum.iter().flat_map(|sum| &sum.weights).map(|&(member, _)| member);
        orders.chain(yields).chain(members.map(|member| vec![member])).collect()
    }
}
