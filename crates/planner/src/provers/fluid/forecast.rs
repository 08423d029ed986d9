//! The most of each order that can have been placed by each tick, from *separate budgets*.
//!
//! Each order gets all that is ever gained and all the tools to itself, with no upkeep, loss or cap, and is placed as
//! early as can be. By induction over the ticks, no plan has placed more of any order or gained more of any item.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::scope::Scope;
use crate::budget::Work;
use crate::model::Term;

/// As a count or an amount: no limit is known.
pub const MANY: i64 = i64::MAX;
/// After looking at this many orders and items the forecast stops, and says nothing of later ticks.
const MOST_VISITS: usize = 100_000;
const VISITS_PER_WORK: usize = 40;

pub struct Forecast {
    /// For each order, each tick at which its count rises, and the count then.
    rises: Vec<Vec<(u32, i64)>>,
    pub work: Work,
}

impl Forecast {
    pub fn new(scope: &Scope) -> Self {
        let rules = scope.rules;
        let mut game = SeparateBudgets::new(scope);
        let mut rises = vec![Vec::new(); rules.orders.len()];
        let (mut visits, is_chained) = (0, rules.is_chained());
        while game.tick < scope.end && visits < MOST_VISITS {
            visits += rules.orders.len() + rules.yields.len() + 1;
            // Incomes are steady between deliveries, unless what is yielded yields.
            let mut next = if is_chained { rules.tick_after_payouts(game.tick, 1) } else { u64::MAX };
            for (index, rises) in rises.iter_mut().enumerate() {
                if game.place(index) {
                    rises.push((game.tick, game.placed[index]));
                }
                next = next.min(game.next_chance(index));
            }
            game.advance(next.min(scope.end.into()) as u32);
        }
        for (order, rises) in rules.orders.iter().zip(&mut rises) {
            if game.tick < scope.useful_before(order) {
                rises.push((game.tick, order.allowance));
            }
        }
        Self { rises, work: (visits / VISITS_PER_WORK) as Work }
    }

    /// The most of an order that can be placed up to and including `tick`.
    pub fn most(&self, order: usize, tick: u32) -> i64 {
        let rises = &self.rises[order];
        rises[..rises.partition_point(|&(at, _)| at <= tick)].last().map_or(0, |&(_, count)| count)
    }

    /// The first tick at which one more of an order can follow `placed` of it.
    pub fn earliest(&self, order: usize, placed: i64) -> Option<u32> {
        let rises = &self.rises[order];
        rises.get(rises.partition_point(|&(_, count)| count <= placed)).map(|&(tick, _)| tick)
    }
}

struct SeparateBudgets<'a> {
    scope: &'a Scope<'a>,
    tick: u32,
    gained: Vec<i64>,
    income: Vec<i64>,
    placed: Vec<i64>,
    delivered: Vec<i64>,
    /// For each order with a rising price, what it has spent of each item in its cost.
    spent: Vec<Vec<i64>>,
    arriving: BinaryHeap<Reverse<Delivery>>,
}

/// Deliveries sort by their tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Delivery {
    tick: u32,
    order: usize,
    /// How many of the order have been delivered by then.
    total: i64,
}

impl<'a> SeparateBudgets<'a> {
    fn new(scope: &'a Scope<'a>) -> Self {
        let rules = scope.rules;
        let mut game = Self {
            scope,
            tick: rules.first_tick,
            gained: rules.start.clone(),
            income: vec![0; rules.item_count()],
            placed: vec![0; rules.orders.len()],
            delivered: vec![0; rules.orders.len()],
            spent: rules.orders.iter().map(|order| vec![0; order.cost.len()]).collect(),
            arriving: BinaryHeap::new(),
        };
        game.add_up_incomes();
        game
    }

    fn add_up_incomes(&mut self) {
        self.income.fill(0);
        for it in self.scope.rules.yields.iter().filter(|it| it.amount > 0) {
            let income = &mut self.income[it.target];
            *income = income.saturating_add(it.amount.saturating_mul(self.gained[it.source]));
        }
    }

    /// How many times over `each` has been gained.
    fn times(&self, each: &Term) -> i64 {
        if self.gained[each.item] == MANY || each.amount == 0 { MANY } else { self.gained[each.item] / each.amount }
    }

    /// Places as many of an order as can be now. Returns whether that is any.
    fn place(&mut self, index: usize) -> bool {
        let (scope, before) = (self.scope, self.placed[index]);
        let order = &scope.rules.orders[index];
        let is_held = |need: &Term| self.gained[need.item] >= need.amount;
        if before >= order.allowance
            || self.tick >= scope.useful_before(order)
            || !scope.prerequisites[index].iter().all(is_held)
        {
            return false;
        }
        let decided = scope.decisions.at_most.iter().filter(|it| it.order == index && it.tick >= self.tick);
        let by_tools = order.uses.iter().map(|tool| self.times(tool).saturating_add(self.delivered[index]));
        let most = decided.map(|it| it.count).chain(by_tools).fold(order.allowance, i64::min);
        if order.prices.is_empty() {
            self.placed[index] = order.cost.iter().map(|cost| self.times(cost)).fold(most, i64::min).max(before);
        } else {
            self.pay_rising_prices(index, most);
        }
        if self.placed[index] > before {
            self.arriving.push(Reverse(Delivery {
                tick: self.tick + order.time,
                order: index,
                total: self.placed[index],
            }));
        }
        self.placed[index] > before
    }

    fn pay_rising_prices(&mut self, index: usize, most: i64) {
        let (order, spent) = (&self.scope.rules.orders[index], &mut self.spent[index]);
        while self.placed[index] < most {
            let Some(price) = order.tabled_price(self.placed[index]) else {
                self.placed[index] = most;
                return;
            };
            if price.iter().zip(&*spent).any(|(cost, spent)| spent.saturating_add(cost.amount) > self.gained[cost.item])
            {
                return;
            }
            for (cost, spent) in price.iter().zip(&mut *spent) {
                *spent = spent.saturating_add(cost.amount);
            }
            self.placed[index] += 1;
        }
    }

    /// With no delivery or event, no more of an order can be placed before this tick.
    fn next_chance(&self, index: usize) -> u64 {
        let (scope, placed) = (self.scope, self.placed[index]);
        let order = &scope.rules.orders[index];
        let Some(price) = order.price(placed) else { return u64::MAX };
        let bill = price.iter().zip(&self.spent[index]).map(|(cost, spent)| {
            let spent = if order.prices.is_empty() { cost.amount.saturating_mul(placed) } else { *spent };
            Term { amount: spent.saturating_add(cost.amount), ..*cost }
        });
        let at_once = placed - self.delivered[index] + 1;
        let tools = order.uses.iter().map(|tool| Term { amount: tool.amount.saturating_mul(at_once), ..*tool });
        let mut chance = u64::from(self.tick) + 1;
        for Term { item, amount } in bill.chain(tools).chain(scope.prerequisites[index].iter().copied()) {
            if amount > self.gained[item] {
                let Some(payouts) = (amount - self.gained[item] - 1).checked_div(self.income[item]) else {
                    return u64::MAX;
                };
                chance =
                    chance.max(scope.rules.tick_after_payouts(self.tick, payouts.min(scope.end.into()) as u64 + 1));
            }
        }
        let decided = scope.decisions.at_most.iter().filter(|it| it.order == index && it.count <= placed);
        let chance = decided.map(|it| u64::from(it.tick) + 1).fold(chance, u64::max);
        if chance < scope.useful_before(order).into() { chance } else { u64::MAX }
    }

    /// Goes on to `tick`, or to a delivery or an event before it.
    fn advance(&mut self, tick: u32) {
        let rules = self.scope.rules;
        let event = rules.events.get(rules.first_event_after(self.tick));
        let delivery = self.arriving.peek().map(|Reverse(delivery)| delivery.tick);
        let tick = delivery.into_iter().chain(event.map(|event| event.tick)).fold(tick, u32::min);
        let payouts = rules.payouts_between(self.tick, tick).into();
        for &item in &rules.yielded {
            self.gained[item] = self.gained[item].saturating_add(self.income[item].saturating_mul(payouts));
        }
        self.tick = tick;
        while let Some(&Reverse(Delivery { tick: at, order: index, total })) = self.arriving.peek()
            && at == tick
        {
            self.arriving.pop();
            let count = if total == MANY { MANY } else { total - self.delivered[index] };
            self.gain(&rules.orders[index].gives, count);
            self.delivered[index] = total;
        }
        if let Some(event) = event.filter(|event| event.tick == tick) {
            self.gain(&event.change, 1);
        }
        self.add_up_incomes();
    }

    fn gain(&mut self, gifts: &[Term], count: i64) {
        for gift in gifts.iter().filter(|gift| gift.amount > 0) {
            self.gained[gift.item] = self.gained[gift.item].saturating_add(gift.amount.saturating_mul(count));
        }
    }
}
