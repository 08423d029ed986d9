//! What the rules say about "more is better" and "too late to matter". Every pruning rule that needs either asks here.

use warcouncil_economy::{Amounts, Game, ItemId, Order, State};

use crate::model::StockConstraint;

/// Facts about items and orders, for one goal and one last tick.
#[derive(Clone, Debug)]
pub struct Monotonicity {
    /// Whether having more of an item can ever spoil a plan or lower its value.
    pub harmful: Vec<bool>,
    /// Whether an item's stock can ever fall.
    pub perishable: Vec<bool>,
    /// From this tick on, having less of an item cannot spoil a plan or lower its value.
    pub needed_before: Vec<u32>,
    /// From this tick on, an order is useless.
    ///
    /// Safe: leaving such an order out leaves more of items that cannot harm, and less of items that are no longer
    /// needed, so the plan stays valid and is worth no less.
    pub useful_before: Vec<u32>,
}

impl Monotonicity {
    pub fn derive(
        game: &Game,
        start: &State,
        end: u32,
        weights: &Amounts,
        constraints: &[StockConstraint],
        prune: bool,
    ) -> Self {
        let mut monotonicity = Self {
            harmful: harmful_items(game, weights, constraints),
            perishable: perishable_items(game),
            needed_before: vec![if prune { 0 } else { end + 1 }; game.items().len()],
            useful_before: vec![if prune { 0 } else { end }; game.orders().len()],
        };
        monotonicity.need_for_goal(game, start, end, weights, constraints);
        while monotonicity.spread_needs(game, start, end) {}
        monotonicity
    }

    /// Notes that `item` is needed at ticks before `tick`. Returns whether that is news.
    fn need(&mut self, item: ItemId, tick: u32) -> bool {
        let is_news = tick > self.needed_before[item.0];
        if is_news {
            self.needed_before[item.0] = tick;
        }
        is_news
    }

    fn need_for_goal(
        &mut self,
        game: &Game,
        start: &State,
        end: u32,
        weights: &Amounts,
        constraints: &[StockConstraint],
    ) {
        let upkeep = game.items().iter().flat_map(|item| &item.yields).filter(|(_, amount)| *amount < 0);
        for &(item, _) in weights.iter().filter(|(_, weight)| *weight > 0).chain(upkeep) {
            self.need(item, end + 1);
        }
        for demand in constraints {
            self.need(demand.item, demand.tick + 1);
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

    fn spread_needs(&mut self, game: &Game, start: &State, end: u32) -> bool {
        let mut changed = false;
        for (index, order) in game.orders().iter().enumerate() {
            let exhausted = order.limit.is_some_and(|limit| start.ordered()[index] >= limit);
            let before = if exhausted { 0 } else { self.useful_before[index].max(self.last_use(order, end)) };
            self.useful_before[index] = before;
            for &(item, _) in order.cost.iter().chain(&order.requires) {
                changed |= self.need(item, before);
            }
            for &(item, _) in order.uses.iter().filter(|_| before > 0) {
                let held_for = if self.perishable[item.0] { order.time - 1 } else { 0 };
                changed |= self.need(item, (before + held_for).min(end));
            }
        }
        for (id, item) in game.item_ids().zip(game.items()) {
            for &(target, amount) in &item.yields {
                if amount > 0 {
                    let last_paid = self.needed_before[target.0].saturating_sub(1);
                    changed |= self.need(id, last_paid - last_paid % game.payout());
                } else if self.harmful[target.0] {
                    changed |= self.need(id, end);
                }
            }
            for &(store, _) in item.cap.iter().flatten() {
                changed |= self.need(store, self.needed_before[id.0]);
            }
        }
        changed
    }

    fn last_use(&self, order: &Order, end: u32) -> u32 {
        if order.cost.iter().any(|(item, _)| self.harmful[item.0]) {
            return end;
        }
        let arrives_in_time = order.gives.iter().map(|(item, _)| self.needed_before[item.0].saturating_sub(order.time));
        arrives_in_time.max().unwrap_or(0).min(end)
    }
}

fn harmful_items(game: &Game, weights: &Amounts, constraints: &[StockConstraint]) -> Vec<bool> {
    let penalised = weights.iter().filter(|(_, weight)| *weight < 0).map(|&(item, _)| item);
    let bounded_above = constraints.iter().filter(|it| it.most.is_some()).map(|it| it.item);
    game.harmful_items(penalised.chain(bounded_above))
}

fn perishable_items(game: &Game) -> Vec<bool> {
    let mut perishable: Vec<bool> = game.items().iter().map(|item| item.cap.is_some()).collect();
    let changes = game.items().iter().map(|item| &item.yields).chain(game.events().iter().map(|event| &event.change));
    let losses = changes.flatten().filter(|(_, amount)| *amount < 0);
    for (item, _) in game.orders().iter().flat_map(|order| &order.cost).chain(losses) {
        perishable[item.0] = true;
    }
    perishable
}
