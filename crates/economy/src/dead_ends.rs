//! The items that no plan can ever hold, since all that would bring them needs one of them in its turn.

use crate::{Amounts, Feature, Features, Game, ItemId};

/// Under these an item is gained only at the start, by an event, by a delivery, by a yield or as a sum.
const SUPPORTED: Features = {
    use Feature::{Boosts, Draws, Holds, Instant, Kinds, Lasts, Release, Speeds, Sum, TieBreak, Tiers, YieldCap};
    let yields = Features::NONE.with(Boosts).with(Draws).with(Tiers).with(YieldCap);
    let counts = Features::NONE.with(Sum).with(Kinds).with(Holds).with(Release);
    Features::FORMAT_1.union(yields).union(counts).with(Instant).with(Lasts).with(Speeds).with(TieBreak)
};

/// An order, a yield or the member of a sum, as the items that it needs and those that it brings.
struct Source {
    needs: Vec<ItemId>,
    brings: Vec<ItemId>,
}

/// For `warcouncil-planner` and `warcouncil-report`; not part of the stable interface.
impl Game {
    /// For each item, whether its stock is never above zero in any plan. A game with levels must be lowered first.
    ///
    /// Sound by induction over the ticks: the first of these to be gained would need one that is already held.
    #[doc(hidden)]
    pub fn unobtainable(&self) -> Vec<bool> {
        let mut is_lacking = vec![SUPPORTED.covers(self.features()); self.items.len()];
        let (sources, mut waiting) = (self.sources(), vec![Vec::new(); self.items.len()]);
        for (index, source) in sources.iter().enumerate() {
            for &need in &source.needs {
                waiting[need].push(index);
            }
        }
        let mut missing: Vec<usize> = sources.iter().map(|source| source.needs.len()).collect();
        let mut open: Vec<&Source> = sources.iter().filter(|source| source.needs.is_empty()).collect();
        while let Some(source) = open.pop() {
            for &item in &source.brings {
                if !is_lacking[item] {
                    continue;
                }
                is_lacking[item] = false;
                for &index in &waiting[item] {
                    missing[index] -= 1;
                    if missing[index] == 0 {
                        open.push(&sources[index]);
                    }
                }
            }
        }
        is_lacking
    }

    /// One reason why `item` can never be held, if so: it needs the second of these, which needs the third, and so on.
    /// The last is one of those before it, or else nothing brings it.
    #[doc(hidden)]
    pub fn dead_end(&self, item: ItemId) -> Option<Vec<ItemId>> {
        let is_lacking = self.unobtainable();
        if !is_lacking[item] {
            return None;
        }
        let mut reasons = vec![None; self.items.len()];
        for Source { needs, brings } in self.sources() {
            for brought in brings {
                reasons[brought] = reasons[brought].or(needs.iter().copied().find(|&need| is_lacking[need]));
            }
        }
        // Each reason is given once, so a cycle ends the chain.
        Some(std::iter::successors(Some(item), |&last| reasons[last].take()).collect())
    }

    fn sources(&self) -> Vec<Source> {
        let positive = |amounts: &Amounts| amounts.iter().filter(|it| it.1 > 0).map(|it| it.0).collect::<Vec<_>>();
        let mut unconditional: Vec<ItemId> = self.events.iter().flat_map(|event| positive(&event.change)).collect();
        unconditional.extend(self.under_way.iter().flat_map(|batch| positive(&self[batch.order].gives)));
        let mut sources = Vec::new();
        for order in self.orders.iter().filter(|order| order.limit != Some(0)) {
            let held = order.releases.is_none().then_some(&order.holds);
            let needs = [&order.requires, &order.uses, &order.cost].into_iter().chain(held);
            sources.push(Source { needs: needs.flat_map(positive).collect(), brings: positive(&order.gives) });
        }
        for (id, item) in self.item_ids().zip(&self.items) {
            let members = item.sum.as_ref().map_or(&[][..], |sum| &sum.weights);
            // A negative weight can make a sum of negative sums positive.
            if item.start > 0 || members.iter().any(|&(_, weight)| weight < 0) {
                unconditional.push(id);
            }
            sources.push(Source { needs: [vec![id], positive(&item.draws)].concat(), brings: positive(&item.yields) });
            sources.extend(members.iter().map(|&(member, _)| Source { needs: vec![member], brings: vec![id] }));
        }
        sources.push(Source { needs: Vec::new(), brings: unconditional });
        sources
    }
}
