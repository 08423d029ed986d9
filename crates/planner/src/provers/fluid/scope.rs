//! The set of plans that one relaxation stands for.

use warcouncil_economy::ItemId;

use crate::model::{CompiledOrder, CompiledRules, Term, Terms};

/// A number of an order, placed at ticks up to and including `tick`.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub order: usize,
    pub tick: u32,
    pub count: i64,
}

/// What branching has settled.
#[derive(Clone, Debug, Default)]
pub struct Decisions {
    pub at_least: Vec<Count>,
    pub at_most: Vec<Count>,
}

/// The plans that keep to `decisions`, end at some tick from `first_end` to `end`, and hold `goal` then.
pub struct Scope<'a> {
    pub rules: &'a CompiledRules,
    pub harmful: &'a [bool],
    /// For each order, [`prerequisites`].
    pub prerequisites: &'a [Terms],
    pub decisions: &'a Decisions,
    pub goal: &'a [Term],
    pub first_end: u32,
    pub end: u32,
}

impl Scope<'_> {
    /// From this tick on an order is useless: it gives nothing in time, and paying for it is no relief.
    pub fn useful_before(&self, order: &CompiledOrder) -> u32 {
        let is_relief = order.cost.iter().any(|cost| self.harmful[cost.item]);
        order.useful_before.min(if is_relief { self.end } else { (self.end + 1).saturating_sub(order.time) })
    }

    /// The start of an item, and all that fixed events have given of it by `tick`.
    pub fn granted(&self, item: ItemId, tick: u32) -> i64 {
        let changes = self.rules.events.iter().take_while(|event| event.tick <= tick).flat_map(|event| &event.change);
        let gains = changes.filter(|change| change.item == item && change.amount > 0);
        gains.fold(self.rules.start[item], |sum, gain| sum.saturating_add(gain.amount))
    }
}

/// What must be held to place an order, beyond the start: what it requires, its tools, and stores for its price.
pub fn prerequisites(rules: &CompiledRules, order: &CompiledOrder) -> Terms {
    let stores = order.price(0).into_iter().flatten().filter_map(|&cost| store_for(rules, cost));
    let mut needs: Terms = order.requires.iter().chain(&order.uses).copied().chain(stores).collect();
    needs.retain(|need| need.amount > rules.start[need.item]);
    needs.sort_unstable_by_key(|need| std::cmp::Reverse((need.item, need.amount)));
    needs.dedup_by_key(|need| need.item);
    needs
}

/// How much of a store it takes to hold `cost`, if only one of the item's stores can grow.
pub fn store_for(rules: &CompiledRules, cost: Term) -> Option<Term> {
    let cap = rules.caps.iter().find(|cap| cap.item == cost.item)?;
    // The starting stock has not been capped yet.
    if cost.amount <= rules.start[cost.item] {
        return None;
    }
    let can_grow = |store: &&Term| {
        let gifts = rules.orders.iter().map(|order| &order.gives).chain(rules.events.iter().map(|event| &event.change));
        rules.is_yielded(store.item) || gifts.flatten().any(|gift| gift.item == store.item)
    };
    let (growing, fixed): (Vec<&Term>, Vec<&Term>) = cap.stores.iter().filter(|it| it.amount > 0).partition(can_grow);
    let [store] = growing[..] else { return None };
    // A store with a cap of its own may be cut after it has served, and so never be held.
    if rules.caps.iter().any(|cap| cap.item == store.item) {
        return None;
    }
    let room = fixed.iter().fold(0i64, |sum, it| sum.saturating_add(it.amount.saturating_mul(rules.start[it.item])));
    (cost.amount > room).then(|| Term { item: store.item, amount: (cost.amount - room - 1) / store.amount + 1 })
}
