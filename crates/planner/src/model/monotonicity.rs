//! What the rules say about "more is better", "sooner is better" and "too late to matter".
//!
//! Every pruning rule that needs one of these asks here.

use warcouncil_economy::{Amounts, Features, Game, ItemId, Order, OrderId, State};

use super::{Origin, StockConstraint};

/// In any other game every item counts as harmful and perishable, which allows no pruning.
const SUPPORTED: Features = Features::FORMAT_1;

/// Facts about items and orders, for one goal and one last tick.
#[derive(Clone, Debug)]
pub struct Monotonicity {
    /// Whether having more of an item can ever spoil a plan or lower its score.
    pub harmful: Vec<bool>,
    /// Whether an item's stock can ever fall.
    pub perishable: Vec<bool>,
    /// Whether an item stores another, or an order uses or requires it.
    pub held_for_use: Vec<bool>,
    /// Whether holding an item does nothing before the last tick, so that it is only there to be spent.
    pub inert: Vec<bool>,
    /// From this tick on, having less of an item cannot spoil a plan or lower its score.
    pub needed_before: Vec<u32>,
    /// From this tick on, an order is useless.
    ///
    /// Safe: leaving such an order out leaves more of items that cannot harm, and less of items that are no longer
    /// needed, so the plan stays valid and scores no less.
    pub useful_before: Vec<u32>,
}

impl Monotonicity {
    /// `valued` are the items that count at `end`, with their signs.
    pub fn derive(origin: &Origin, end: u32, valued: &Amounts, constraints: &[StockConstraint]) -> Self {
        let Origin { game, start, .. } = origin;
        let (items, orders) = (game.items().len(), game.orders().len());
        let mut facts = Self {
            harmful: vec![true; items],
            perishable: vec![true; items],
            held_for_use: vec![true; items],
            inert: vec![false; items],
            needed_before: vec![end + 1; items],
            useful_before: vec![end; orders],
        };
        if !SUPPORTED.covers(origin.features) {
            return facts;
        }
        facts.harmful = harmful_items(game, valued, constraints);
        facts.perishable = perishable_items(game);
        facts.held_for_use = items_held_for_use(game);
        for item in game.item_ids() {
            facts.inert[item] = game[item].yields.is_empty() && !facts.harmful[item] && !facts.held_for_use[item];
        }
        for constraint in constraints.iter().filter(|constraint| constraint.tick < end) {
            facts.inert[constraint.item] = false;
        }
        if origin.pruning.usefulness {
            facts.needed_before.fill(0);
            facts.useful_before.fill(0);
            facts.need_for_goal(game, start, end, valued, constraints);
            while facts.spread_needs(game, start, end) {}
        }
        facts
    }

    /// Whether `order`, when it could be placed sooner, is never better placed later (left-shift dominance).
    ///
    /// Safe: what it costs does nothing while it is held, so paying sooner loses nothing. What it gives cannot harm
    /// and is not capped, so having it sooner loses nothing either.
    pub fn is_left_shiftable(&self, game: &Game, order: OrderId) -> bool {
        game[order].cost.iter().all(|&(item, _)| self.inert[item])
            && game[order].gives.iter().all(|&(item, _)| !self.harmful[item] && game[item].cap.is_none())
    }

    /// Notes that `item` is needed at ticks before `tick`. Returns whether that is news.
    fn need(&mut self, item: ItemId, tick: u32) -> bool {
        let is_news = tick > self.needed_before[item];
        if is_news {
            self.needed_before[item] = tick;
        }
        is_news
    }

    fn need_for_goal(&mut self, game: &Game, start: &State, end: u32, valued: &Amounts, more: &[StockConstraint]) {
        let upkeep = game.items().iter().flat_map(|item| &item.yields).filter(|(_, amount)| *amount < 0);
        for &(item, _) in valued.iter().filter(|(_, weight)| *weight > 0).chain(upkeep) {
            self.need(item, end + 1);
        }
        for constraint in more {
            self.need(constraint.item, constraint.tick + 1);
        }
        for event in game.events().iter().filter(|event| event.at.0 <= end) {
            for &(item, _) in event.change.iter().filter(|(_, amount)| *amount < 0) {
                self.need(item, event.at.0 + 1);
            }
        }
        for arrival in start.arriving() {
            for &(item, _) in &game[arrival.order].uses {
                self.need(item, arrival.tick.0.min(end));
            }
        }
    }

    /// What a useful order takes is needed, and so is what yields or stores a needed item. Returns whether any need
    /// has grown.
    fn spread_needs(&mut self, game: &Game, start: &State, end: u32) -> bool {
        let mut has_grown = false;
        for id in game.order_ids() {
            let order = &game[id];
            let is_exhausted = order.limit.is_some_and(|limit| start.ordered()[id] >= limit);
            let before = if is_exhausted { 0 } else { self.useful_before[id].max(self.last_use(order, end)) };
            self.useful_before[id] = before;
            if before == 0 {
                continue;
            }
            for &(item, _) in order.cost.iter().chain(&order.requires) {
                has_grown |= self.need(item, before);
            }
            for &(item, _) in &order.uses {
                let held_for = if self.perishable[item] { order.time - 1 } else { 0 };
                has_grown |= self.need(item, (before + held_for).min(end));
            }
        }
        for id in game.item_ids() {
            for &(target, amount) in &game[id].yields {
                if amount > 0 {
                    let last_paid = self.needed_before[target].saturating_sub(1);
                    has_grown |= self.need(id, last_paid - last_paid % game.payout());
                } else if self.harmful[target] {
                    has_grown |= self.need(id, end);
                }
            }
            for &(store, _) in game[id].cap.iter().flatten() {
                has_grown |= self.need(store, self.needed_before[id]);
            }
        }
        has_grown
    }

    fn last_use(&self, order: &Order, end: u32) -> u32 {
        // Paying is a way to be rid of a harmful item, up to the last tick.
        if order.cost.iter().any(|&(item, _)| self.harmful[item]) {
            return end;
        }
        let in_time = order.gives.iter().map(|&(item, _)| self.needed_before[item].saturating_sub(order.time));
        in_time.max().unwrap_or(0).min(end)
    }
}

fn harmful_items(game: &Game, valued: &Amounts, constraints: &[StockConstraint]) -> Vec<bool> {
    let penalised = valued.iter().filter(|(_, weight)| *weight < 0).map(|&(item, _)| item);
    let limited = constraints.iter().filter(|constraint| constraint.most.is_some()).map(|constraint| constraint.item);
    game.harmful_items(penalised.chain(limited))
}

fn perishable_items(game: &Game) -> Vec<bool> {
    let mut perishable: Vec<bool> = game.items().iter().map(|item| item.cap.is_some()).collect();
    let changes = game.items().iter().map(|item| &item.yields).chain(game.events().iter().map(|event| &event.change));
    let losses = changes.flatten().filter(|(_, amount)| *amount < 0);
    for &(item, _) in game.orders().iter().flat_map(|order| &order.cost).chain(losses) {
        perishable[item] = true;
    }
    perishable
}

fn items_held_for_use(game: &Game) -> Vec<bool> {
    let mut is_held = vec![false; game.items().len()];
    let stores = game.items().iter().filter_map(|item| item.cap.as_ref()).flatten();
    for &(item, _) in game.orders().iter().flat_map(|order| order.requires.iter().chain(&order.uses)).chain(stores) {
        is_held[item] = true;
    }
    is_held
}
