//! A state of the *monotone relaxation*, which jumps from one event to the next.
//!
//! In the relaxation there is no upkeep, loss or cap, and what has been paid away goes on yielding and counting as
//! held. Each of those changes only ever leaves more of an item, and with none of them left, more cannot harm. So a
//! true plan is valid in the relaxation too, ends with no less, and loses nothing by placing an order sooner.

use warcouncil_economy::ItemId;

use crate::model::{CompiledOrder, CompiledRules, Term};

/// Far enough that no horizon reaches it, and near enough to add to.
pub const NEVER: u32 = u32::MAX / 2;

/// One order under way. Deliveries sort by their tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Delivery {
    pub tick: u32,
    pub order: u32,
}

#[derive(Debug)]
pub struct RelaxedState {
    pub tick: u32,
    /// What can be paid with. Amounts saturate.
    pub stock: Vec<i64>,
    /// The stock and all that has been paid. This is what yields, is required and is used.
    pub held: Vec<i64>,
    pub in_use: Vec<i64>,
    /// What each item gains at a payout.
    pub income: Vec<i64>,
    pub placed: Vec<i64>,
    /// The latest first.
    pub arriving: Vec<Delivery>,
    /// The index of the first fixed event that is still to come.
    pub event: usize,
}

impl Clone for RelaxedState {
    fn clone(&self) -> Self {
        let (stock, held, in_use) = (self.stock.clone(), self.held.clone(), self.in_use.clone());
        let (income, placed, arriving) = (self.income.clone(), self.placed.clone(), self.arriving.clone());
        Self { stock, held, in_use, income, placed, arriving, ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        (self.tick, self.event) = (other.tick, other.event);
        self.stock.copy_from_slice(&other.stock);
        self.held.copy_from_slice(&other.held);
        self.in_use.copy_from_slice(&other.in_use);
        self.income.copy_from_slice(&other.income);
        self.placed.copy_from_slice(&other.placed);
        self.arriving.clone_from(&other.arriving);
    }
}

impl RelaxedState {
    pub fn new(rules: &CompiledRules) -> Self {
        let nothing = vec![0; rules.item_count()];
        let mut state = Self {
            tick: rules.first_tick,
            stock: nothing.clone(),
            held: nothing.clone(),
            in_use: rules.in_use.clone(),
            income: nothing,
            placed: vec![0; rules.orders.len()],
            arriving: Vec::new(),
            event: rules.first_event_after(rules.first_tick),
        };
        for item in rules.items() {
            state.gain(rules, Term { item, amount: rules.start[item] });
        }
        state
    }

    #[inline]
    fn gain(&mut self, rules: &CompiledRules, Term { item, amount }: Term) {
        self.stock[item] = add(self.stock[item], amount);
        self.held[item] = add(self.held[item], amount);
        for each in rules.yields_of[item].iter().filter(|each| each.amount > 0) {
            self.income[each.item] = add(self.income[each.item], each.amount.saturating_mul(amount));
        }
    }

    /// The tick of the next delivery or fixed event.
    #[inline]
    pub fn next_event(&self, rules: &CompiledRules) -> u32 {
        let fixed = rules.events.get(self.event).map_or(NEVER, |event| event.tick);
        self.arriving.last().map_or(NEVER, |delivery| delivery.tick).min(fixed)
    }

    /// The tick at which the present income has made up for `shortfall` of an item.
    #[inline]
    pub fn tick_with(&self, rules: &CompiledRules, item: ItemId, shortfall: i64) -> u32 {
        if shortfall <= 0 {
            return self.tick;
        }
        if self.income[item] <= 0 {
            return NEVER;
        }
        let payouts = (shortfall as u64).div_ceil(self.income[item] as u64).min(NEVER.into());
        rules.tick_after_payouts(self.tick, payouts).min(NEVER.into()) as u32
    }

    /// When the present income allows an order. `None` if it lacks an item that no wait can bring.
    #[inline]
    fn ready(&self, rules: &CompiledRules, order: &CompiledOrder, price: &[Term]) -> Option<u32> {
        let required = order.requires.iter().map(|it| (it.item, it.amount - self.held[it.item]));
        let used = order.uses.iter().map(|it| (it.item, it.amount - (self.held[it.item] - self.in_use[it.item])));
        let paid = price.iter().map(|it| (it.item, it.amount - self.stock[it.item]));
        let mut ready = self.tick;
        for (item, shortfall) in required.chain(used).chain(paid) {
            ready = ready.max(self.tick_with(rules, item, shortfall));
            if ready == NEVER {
                return if self.expects(rules, item) { Some(NEVER) } else { None };
            }
        }
        Some(ready)
    }

    /// Waits until the order at `index` can be placed, and places it.
    ///
    /// Returns false if that is too late to be of use, or never, or if a deadline is missed on the way. The state is
    /// then of no further use.
    pub fn place(&mut self, rules: &CompiledRules, index: usize) -> bool {
        let order = &rules.orders[index];
        let Some(price) = order.price(self.placed[index]) else { return false };
        loop {
            let Some(ready) = self.ready(rules, order, price) else { return false };
            let next = ready.min(self.next_event(rules));
            if next >= order.useful_before {
                return false;
            }
            if ready == self.tick {
                break;
            }
            if !self.step(rules, next) {
                return false;
            }
        }
        for cost in price {
            self.stock[cost.item] = add(self.stock[cost.item], -cost.amount);
        }
        self.begin(order, index);
        true
    }

    /// Starts an order that has been paid for.
    #[inline]
    pub fn begin(&mut self, order: &CompiledOrder, index: usize) {
        for tool in &order.uses {
            self.in_use[tool.item] = add(self.in_use[tool.item], tool.amount);
        }
        self.placed[index] += 1;
        let delivery = Delivery { tick: self.tick + order.time, order: index as u32 };
        self.arriving.insert(self.arriving.partition_point(|&other| other > delivery), delivery);
    }

    /// Whether some event to come may bring more of an item, or free some.
    fn expects(&self, rules: &CompiledRules, item: ItemId) -> bool {
        rules.last_change > self.tick
            || self.arriving.iter().any(|delivery| rules.orders[delivery.order as usize].helps[item])
    }

    /// Returns whether every deadline on the way is met.
    pub fn wait_until(&mut self, rules: &CompiledRules, tick: u32) -> bool {
        while self.tick < tick {
            if !self.step(rules, self.next_event(rules).min(tick)) {
                return false;
            }
        }
        true
    }

    /// Goes on to `tick`, which is no later than the next event. Returns whether a deadline there is met.
    pub fn step(&mut self, rules: &CompiledRules, tick: u32) -> bool {
        let payouts = i64::from(rules.payouts_between(self.tick, tick));
        for &item in &rules.yielded {
            let earned = self.income[item].saturating_mul(payouts);
            self.stock[item] = add(self.stock[item], earned);
            self.held[item] = add(self.held[item], earned);
        }
        self.tick = tick;
        while let Some(delivery) = self.arriving.pop_if(|delivery| delivery.tick == tick) {
            let order = &rules.orders[delivery.order as usize];
            for &gift in &order.gives {
                self.gain(rules, gift);
            }
            self.free(&order.uses);
        }
        let Some(event) = rules.events.get(self.event).filter(|event| event.tick == tick) else { return true };
        self.event += 1;
        for &gain in event.change.iter().filter(|change| change.amount > 0) {
            self.gain(rules, gain);
        }
        self.free(&event.freed);
        // The constraints of the last tick are part of the goal, and are judged with it.
        tick == rules.end || event.constraints.iter().all(|range| self.held[range.item] >= range.least)
    }

    #[inline]
    fn free(&mut self, tools: &[Term]) {
        for tool in tools {
            self.in_use[tool.item] -= tool.amount;
        }
    }
}

/// A saturated amount stays so: it stands for "at least this much".
#[inline]
pub fn add(amount: i64, change: i64) -> i64 {
    if amount == i64::MAX { amount } else { amount.saturating_add(change).max(i64::MIN / 2) }
}
