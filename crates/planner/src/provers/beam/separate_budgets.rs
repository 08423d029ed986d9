//! A bound from a relaxed game, in which each order has a budget of its own that receives the whole income.
//!
//! The relaxed game also has no upkeep, losses or caps, each order has all the tools to itself, and what is paid
//! still counts as held. It places every order as early and as often as its own budget allows.
//!
//! Safe, by induction over the ticks: if no true plan has placed more of any order before a tick, then none has gained
//! more of any item by that tick, and so none can have paid for more of any order up to and including it.
//!
//! Once an item's income covers all that any one order can spend of it in a tick, it never holds an order back again.
//! An order that only adds to that income is then no longer placed, which saves time and changes no result.

use warcouncil_economy::ItemId;

use super::choices::OrderSet;
use super::row::Layout;
use super::surplus::is_never_gained;
use crate::model::{CompiledOrder, CompiledRules, Term, Terms, UNBOUNDED, has_item};

/// An item that the relaxed game reads, as if nothing had been paid. Amounts saturate, and are then never drawn down.
#[derive(Clone, Copy, Default)]
struct Stock {
    now: i64,
    /// At the next tick.
    next: i64,
    /// What a payout adds, from the sources that are not yielded themselves.
    income: i64,
}

/// What one unit of something adds to a stock, and to its income.
#[derive(Clone, Copy)]
struct Effect {
    stock: usize,
    amount: i64,
    income: i64,
}

/// A yield of something that is itself yielded, from one stock to another.
#[derive(Clone, Copy)]
struct ChainedYield {
    source: usize,
    target: usize,
    amount: i64,
}

/// An amount of a stock that an order costs, requires or uses.
#[derive(Clone, Copy)]
struct Need {
    stock: usize,
    /// The first price, or nothing for a requirement.
    amount: i64,
    /// What the stock must have come to before the order is placed again.
    threshold: i64,
    /// The threshold while nothing has been paid.
    first: i64,
}

/// One order in the relaxed game.
#[derive(Default)]
struct Account {
    order: usize,
    /// One for each item of its cost, then for each that it requires.
    needs: Vec<Need>,
    /// Whether every state starts it alike: its price is steady, it takes one tick, and its fixed tools are never lost.
    is_steady: bool,
    /// The tools whose number cannot rise, and the others.
    fixed_tools: Terms,
    gained_tools: Vec<Need>,
    effects: Vec<Effect>,
    /// If it does nothing but add to one stock's income: that stock, and the income that is enough.
    enough: Option<(usize, i64)>,
    /// It is not placed before the first of these ticks, nor from the second on.
    since: u32,
    until: u32,
    /// Whether only its needs hold it back, from being placed once a tick at one price and delivered at once.
    is_plain: bool,
    placed: i64,
    running: i64,
    /// The most that the fixed tools let run at once.
    capacity: i64,
    /// The counts under way, and the place of the next to be delivered.
    ring: Vec<i64>,
    slot: usize,
}

/// The relaxed game. Its buffers are kept between calls, to save allocating them.
pub struct SeparateBudgetBound {
    stocks: Vec<Stock>,
    /// By item: its place among the stocks, if it has one.
    places: Vec<Option<usize>>,
    /// What holding one of an item adds.
    holdings: Vec<(ItemId, Effect)>,
    chained: Vec<ChainedYield>,
    accounts: Vec<Account>,
}

impl SeparateBudgetBound {
    pub fn new(rules: &CompiledRules, is_perishable: &[bool]) -> Self {
        let is_tool = |item| rules.orders.iter().any(|order| has_item(&order.uses, item));
        let is_fixed: Vec<bool> = rules.items().map(|item| is_tool(item) && is_never_gained(rules, item)).collect();
        let (mut places, mut enough) = (Vec::new(), Vec::new());
        for income in enough_incomes(rules, &is_fixed) {
            places.push(income.map(|_| enough.len()));
            enough.extend(income);
        }
        let (mut effects, mut chained) = (vec![Vec::new(); rules.item_count()], Vec::new());
        let is_chained = rules.is_chained();
        for item in rules.items() {
            effects[item].extend(places[item].map(|stock| Effect { stock, amount: 1, income: 0 }));
            for yielded in rules.yields_of[item].iter().filter(|it| it.amount > 0) {
                let Some(stock) = places[yielded.item] else { continue };
                match places[item] {
                    Some(source) if is_chained && rules.is_yielded(item) => {
                        chained.push(ChainedYield { source, target: stock, amount: yielded.amount });
                    }
                    _ => effects[item].push(Effect { stock, amount: 0, income: yielded.amount }),
                }
            }
        }
        let account = |(index, order): (usize, &CompiledOrder)| {
            let need = |&Term { item, amount: first }: &Term, amount| {
                Some(Need { stock: places[item]?, amount, threshold: first, first })
            };
            let costs = order.cost.iter().filter_map(|it| need(it, it.amount));
            let given = order.gives.iter().flat_map(|gift| effects[gift.item].iter().map(|it| it.times(gift.amount)));
            let effects: Vec<Effect> = given.collect();
            let is_kept = |tool: &Term| !is_fixed[tool.item] || !is_perishable[tool.item];
            let mut account = Account {
                order: index,
                is_steady: !order.is_counted() && order.time == 1 && order.uses.iter().all(is_kept),
                needs: costs.chain(order.requires.iter().filter_map(|it| need(it, 0))).collect(),
                fixed_tools: order.uses.iter().copied().filter(|it| is_fixed[it.item]).collect(),
                gained_tools: order
                    .uses
                    .iter()
                    .filter(|it| !is_fixed[it.item])
                    .filter_map(|it| need(it, it.amount))
                    .collect(),
                enough: match effects[..] {
                    [Effect { stock, amount: 0, .. }] => Some((stock, enough[stock])),
                    _ => None,
                },
                effects,
                ring: vec![0; order.time as usize - 1],
                ..Account::default()
            };
            account.equip(order, &rules.start);
            account
        };
        let accounts = rules.orders.iter().enumerate().map(account).collect();
        let holdings = rules.items().flat_map(|item| effects[item].iter().map(move |&effect| (item, effect))).collect();
        Self { stocks: vec![Stock::default(); enough.len()], places, holdings, chained, accounts }
    }

    /// A score that no plan from `row` at tick `from` exceeds, if it places none of `barred` at that tick;
    /// `-UNBOUNDED` if none can meet the constraints.
    pub fn bound(&mut self, layout: &Layout, row: &[i64], from: u32, barred: OrderSet) -> i128 {
        let rules = &*layout.rules;
        self.load(layout, row, from, barred);
        let mut tick = from;
        for event in rules.events[rules.first_event_after(from)..].iter().take_while(|it| it.tick <= rules.end) {
            self.play(rules, tick..event.tick);
            tick = event.tick;
            for gain in event.change.iter().filter(|change| change.amount > 0) {
                for &(_, effect) in self.holdings.iter().filter(|&&(item, _)| item == gain.item) {
                    apply(&mut self.stocks, &[effect], gain.amount);
                }
            }
            if event.constraints.iter().any(|range| self.gained(range.item) < range.least) {
                return -UNBOUNDED;
            }
        }
        self.play(rules, tick..rules.end);
        let worth = |weight: &Term| match self.gained(weight.item) {
            _ if weight.amount < 0 => 0,
            i64::MAX => UNBOUNDED,
            most => i128::from(weight.amount) * i128::from(most),
        };
        rules.weights.iter().map(worth).fold(0, i128::saturating_add)
    }

    fn gained(&self, item: ItemId) -> i64 {
        self.places[item].map_or(i64::MAX, |stock| self.stocks[stock].next)
    }

    fn load(&mut self, layout: &Layout, row: &[i64], from: u32, barred: OrderSet) {
        self.stocks.fill(Stock::default());
        for &(item, effect) in &self.holdings {
            apply(&mut self.stocks, &[effect], row[item]);
        }
        for (index, (account, order)) in self.accounts.iter_mut().zip(&layout.rules.orders).enumerate() {
            (account.since, account.until) = (from + u32::from(barred.contains(index)), order.useful_before);
            account.retire_if_needless(&self.stocks);
            for need in &mut account.needs {
                need.threshold = need.first;
            }
            if account.is_steady {
                continue;
            }
            account.placed = layout.placed(row, index);
            for (need, cost) in account.needs.iter_mut().zip(order.price(account.placed).unwrap_or(&order.cost)) {
                need.threshold = cost.amount;
            }
            account.equip(order, row);
            account.ring.copy_from_slice(&row[layout.places[index].under_way.clone()]);
            (account.running, account.slot) = (account.ring.iter().copied().fold(0, i64::saturating_add), 0);
        }
    }

    /// Plays ticks that have no event, but for one on arriving at the last.
    fn play(&mut self, rules: &CompiledRules, ticks: std::ops::Range<u32>) {
        let stocks = &mut self.stocks[..];
        let mut until_payout = rules.payout - ticks.start % rules.payout;
        let mut first = 0;
        for tick in ticks {
            until_payout -= 1;
            if until_payout == 0 {
                until_payout = rules.payout;
                for stock in stocks.iter_mut() {
                    (stock.now, stock.next) = (stock.next, sum(stock.next, stock.income));
                }
                for &ChainedYield { source, target, amount } in &self.chained {
                    stocks[target].next = sum(stocks[target].next, product(amount, stocks[source].now));
                }
            } else {
                for stock in stocks.iter_mut() {
                    stock.now = stock.next;
                }
            }
            // Most accounts retire early on, and mostly the first in the file go first.
            while self.accounts.get(first).is_some_and(|account| account.is_plain && tick >= account.until) {
                first += 1;
            }
            for account in &mut self.accounts[first..] {
                let may_buy = tick < account.until && are_met(&account.needs, stocks) && tick >= account.since;
                if !account.is_plain {
                    if may_buy || !account.ring.is_empty() {
                        account.play(&rules.orders[account.order], stocks, may_buy);
                    }
                } else if may_buy {
                    for need in &mut account.needs {
                        need.threshold = sum(need.threshold, need.amount);
                    }
                    apply(stocks, &account.effects, 1);
                    account.retire_if_needless(stocks);
                }
            }
        }
    }
}

impl Effect {
    fn times(self, count: i64) -> Self {
        Self { amount: product(self.amount, count), income: product(self.income, count), ..self }
    }
}

impl Account {
    fn equip(&mut self, order: &CompiledOrder, held: &[i64]) {
        self.capacity = capacity(&self.fixed_tools, held);
        self.is_plain = self.capacity == 1 && order.time == 1 && !order.is_counted() && self.gained_tools.is_empty();
    }

    #[inline]
    fn retire_if_needless(&mut self, stocks: &[Stock]) {
        if self.enough.is_some_and(|(stock, enough)| stocks[stock].income >= enough) {
            self.until = 0;
        }
    }

    /// Places what the budget allows if `may_buy`, and delivers what is due at the next tick.
    #[inline(never)]
    fn play(&mut self, order: &CompiledOrder, stocks: &mut [Stock], may_buy: bool) {
        let mut count = if may_buy { self.buy(order, stocks) } else { 0 };
        if let Some(slot) = self.ring.get_mut(self.slot) {
            let due = std::mem::replace(slot, count);
            self.slot = if self.slot + 1 == self.ring.len() { 0 } else { self.slot + 1 };
            self.running = (sum(self.running, count) - due).max(0);
            count = due;
        }
        if count > 0 {
            apply(stocks, &self.effects, count);
            self.retire_if_needless(stocks);
        }
    }

    /// Places as many as the budget allows of an order whose needs are met, and returns how many.
    #[inline]
    fn buy(&mut self, order: &CompiledOrder, stocks: &[Stock]) -> i64 {
        let left = |need: &Need, taken: i64| match stocks[need.stock].now {
            i64::MAX => i64::MAX,
            gained => gained - taken,
        };
        let mut count = if self.capacity < i64::MAX { self.capacity - self.running } else { i64::MAX };
        if order.allowance < i64::MAX {
            count = count.min(order.allowance - self.placed);
        }
        for tool in &self.gained_tools {
            count = at_most(count, left(tool, product(tool.amount, self.running)), tool.amount);
        }
        if count <= 0 {
            return 0;
        }
        let costs = &mut self.needs[..order.cost.len()];
        if order.prices.is_empty() || costs.is_empty() {
            for cost in costs.iter() {
                count = at_most(count, left(cost, cost.threshold - cost.amount), cost.amount);
            }
            for cost in costs {
                cost.threshold = sum(cost.threshold, product(cost.amount, count));
            }
        } else if costs.iter().all(|cost| stocks[cost.stock].now < i64::MAX) {
            // A saturated budget is left out of this, since it might pay prices past the end of their table.
            let most = std::mem::take(&mut count);
            while count < most && are_met(costs, stocks) {
                count += 1;
                let Some(next_price) = order.price(sum(self.placed, count)) else { break };
                for (cost, next) in costs.iter_mut().zip(next_price) {
                    cost.threshold = sum(cost.threshold, next.amount);
                }
            }
        }
        self.placed = sum(self.placed, count);
        count
    }
}

/// By item: `None` if the relaxed game never reads its stock, or else the income past which more of it is of no use.
fn enough_incomes(rules: &CompiledRules, is_fixed: &[bool]) -> Vec<Option<i64>> {
    let mut enough = vec![None; rules.item_count()];
    let mut reads = |item: ItemId, income: i64| enough[item] = enough[item].max(Some(income));
    for order in &rules.orders {
        let fixed_tools: Terms = order.uses.iter().copied().filter(|tool| is_fixed[tool.item]).collect();
        let is_steady = rules.payout == 1 && order.prices.is_empty();
        let most_per_tick = if is_steady { capacity(&fixed_tools, &rules.start) } else { i64::MAX };
        for cost in &order.cost {
            reads(cost.item, product(cost.amount, most_per_tick));
        }
        for held in order.requires.iter().chain(order.uses.iter().filter(|tool| !is_fixed[tool.item])) {
            reads(held.item, i64::MAX);
        }
    }
    let constrained = rules.events.iter().flat_map(|event| &event.constraints).map(|range| range.item);
    let chained = rules.yielded.iter().copied().filter(|&item| !rules.yields_of[item].is_empty());
    for item in rules.weights.iter().map(|weight| weight.item).chain(constrained).chain(chained) {
        reads(item, i64::MAX);
    }
    enough
}

/// How many orders that use `tools` can run at once.
#[inline]
fn capacity(tools: &[Term], held: &[i64]) -> i64 {
    tools.iter().fold(i64::MAX, |most, tool| at_most(most, held[tool.item], tool.amount))
}

#[inline]
fn are_met(needs: &[Need], stocks: &[Stock]) -> bool {
    needs.iter().rev().all(|need| stocks[need.stock].now >= need.threshold)
}

#[inline]
fn apply(stocks: &mut [Stock], effects: &[Effect], count: i64) {
    for effect in effects {
        let (effect, stock) = (effect.times(count), &mut stocks[effect.stock]);
        stock.next = sum(stock.next, effect.amount);
        stock.income = sum(stock.income, effect.income);
    }
}

/// Saturates. Neither may be negative, which makes it cheaper than the signed operation.
#[inline]
fn sum(one: i64, other: i64) -> i64 {
    one.checked_add(other).unwrap_or(i64::MAX)
}

/// As [`sum`].
#[inline]
fn product(one: i64, other: i64) -> i64 {
    one.checked_mul(other).unwrap_or(i64::MAX)
}

/// The lesser of `count` and how many times `each` goes into `room`, where a saturated `room` has no end.
#[inline]
fn at_most(count: i64, room: i64, each: i64) -> i64 {
    if each == 1 {
        count.min(room.max(0))
    } else if room == i64::MAX || count.checked_mul(each).is_some_and(|needed| needed <= room) {
        count
    } else {
        room.max(0) / each
    }
}
