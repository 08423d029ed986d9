//! A bound from a relaxed game, in which each order has a budget of its own that receives the whole income.
//!
//! The relaxed game also has no upkeep, losses or caps, each order has all the tools to itself, and what is paid
//! still counts as held. It places every order as early and as often as its own budget allows.
//!
//! Safe, by induction over the ticks: if no true plan has placed more of any order before a tick, then none has gained
//! more of any item by that tick, and so none can have paid for more of any order up to and including it.

use warcouncil_economy::ItemId;

use super::row::Layout;
use crate::model::{CompiledOrder, CompiledRules, Term, UNBOUNDED, Yield};

/// One order in the relaxed game.
#[derive(Clone, Copy, Default)]
struct Account {
    placed: i64,
    running: i64,
    /// Where its ring of counts under way starts in [`SeparateBudgetBound::rings`], and the present slot in it.
    ring: usize,
    slot: usize,
}

/// Room to work in, kept between calls.
pub struct SeparateBudgetBound {
    /// Each item's stock if nothing had been paid. It saturates, and a saturated amount is never drawn down.
    gained: Vec<i64>,
    /// A copy for a payout to read, where yields are chained.
    before_payout: Option<Vec<i64>>,
    /// For each order, what it has spent of each item.
    spent: Vec<i64>,
    accounts: Vec<Account>,
    rings: Vec<i64>,
    incomes: Vec<Yield>,
}

impl SeparateBudgetBound {
    pub fn new(rules: &CompiledRules) -> Self {
        let (mut accounts, mut slots) = (Vec::new(), 0);
        for order in &rules.orders {
            accounts.push(Account { ring: slots, ..Account::default() });
            slots += order.time as usize;
        }
        Self {
            gained: vec![0; rules.item_count()],
            before_payout: rules.is_chained().then(|| vec![0; rules.item_count()]),
            spent: vec![0; rules.item_count() * rules.orders.len()],
            accounts,
            rings: vec![0; slots],
            incomes: rules.yields.iter().copied().filter(|it| it.amount > 0).collect(),
        }
    }

    /// A score that no plan from `row` at tick `from` exceeds; `-UNBOUNDED` if none can meet the constraints.
    pub fn bound(&mut self, layout: &Layout, row: &[i64], from: u32) -> i128 {
        let rules = &*layout.rules;
        self.load(layout, row);
        let mut events = rules.events[rules.first_event_after(from)..].iter().peekable();
        let mut until_payout = rules.payout - from % rules.payout;
        for tick in from..rules.end {
            for (index, order) in rules.orders.iter().enumerate() {
                let count = if tick < order.useful_before { self.buy(index, order) } else { 0 };
                self.rings[self.accounts[index].ring + self.accounts[index].slot] = count;
            }
            until_payout -= 1;
            if until_payout == 0 {
                until_payout = rules.payout;
                self.pay_out();
            }
            for (index, order) in rules.orders.iter().enumerate() {
                self.deliver(index, order);
            }
            if let Some(event) = events.next_if(|event| event.tick == tick + 1) {
                for gain in event.change.iter().filter(|change| change.amount > 0) {
                    self.gained[gain.item] = self.gained[gain.item].saturating_add(gain.amount);
                }
                if event.constraints.iter().any(|range| self.gained[range.item] < range.least) {
                    return -UNBOUNDED;
                }
            }
        }
        let worth = |weight: &Term| match self.gained[weight.item] {
            _ if weight.amount < 0 => 0,
            i64::MAX => UNBOUNDED,
            most => i128::from(weight.amount) * i128::from(most),
        };
        rules.weights.iter().map(worth).fold(0, i128::saturating_add)
    }

    fn load(&mut self, layout: &Layout, row: &[i64]) {
        self.gained.copy_from_slice(&row[..layout.rules.item_count()]);
        self.spent.fill(0);
        for (index, account) in self.accounts.iter_mut().enumerate() {
            *account = Account { placed: layout.placed(row, index), running: 0, ring: account.ring, slot: 0 };
            let under_way = &row[layout.places[index].under_way.clone()];
            for (slot, &count) in self.rings[account.ring + 1..].iter_mut().zip(under_way) {
                *slot = count;
                account.running = account.running.saturating_add(count);
            }
        }
    }

    /// Places as many of an order as its own budget allows.
    #[inline]
    fn buy(&mut self, index: usize, order: &CompiledOrder) -> i64 {
        let (gained, account) = (&self.gained, &mut self.accounts[index]);
        let spent = &mut self.spent[index * gained.len()..][..gained.len()];
        let left = |item: ItemId, taken: i64| if gained[item] == i64::MAX { i64::MAX } else { gained[item] - taken };
        let can_pay = |price: &[Term], spent: &[i64]| price.iter().all(|it| left(it.item, spent[it.item]) >= it.amount);
        if !can_pay(&order.cost, spent) || order.requires.iter().any(|needed| gained[needed.item] < needed.amount) {
            return 0;
        }
        let mut count = if order.allowance < i64::MAX { order.allowance - account.placed } else { i64::MAX };
        for tool in &order.uses {
            count = at_most(count, left(tool.item, tool.amount.saturating_mul(account.running)), tool.amount);
        }
        if order.prices.is_empty() {
            for cost in &order.cost {
                count = at_most(count, left(cost.item, spent[cost.item]), cost.amount);
            }
            charge(spent, &order.cost, count);
        } else if order.cost.iter().all(|cost| gained[cost.item] < i64::MAX) {
            // A saturated budget is left out of this, since it might pay prices past the end of their table.
            let prices = order.prices.iter().skip(account.placed as usize).take(count as usize);
            count = 0;
            for price in prices {
                if !can_pay(price, spent) {
                    break;
                }
                charge(spent, price, 1);
                count += 1;
            }
        }
        account.placed = account.placed.saturating_add(count);
        account.running = account.running.saturating_add(count);
        count
    }

    #[inline]
    fn pay_out(&mut self) {
        if let Some(copy) = &mut self.before_payout {
            copy.copy_from_slice(&self.gained);
        }
        for income in &self.incomes {
            let held = self.before_payout.as_ref().unwrap_or(&self.gained)[income.source];
            self.gained[income.target] = self.gained[income.target].saturating_add(income.amount.saturating_mul(held));
        }
    }

    #[inline]
    fn deliver(&mut self, index: usize, order: &CompiledOrder) {
        let account = &mut self.accounts[index];
        account.slot = if account.slot + 1 == order.time as usize { 0 } else { account.slot + 1 };
        let count = self.rings[account.ring + account.slot];
        if count > 0 {
            account.running = (account.running - count).max(0);
            charge(&mut self.gained, &order.gives, count);
        }
    }
}

/// Adds `times × terms` to `totals`.
#[inline]
fn charge(totals: &mut [i64], terms: &[Term], times: i64) {
    for term in terms {
        totals[term.item] = totals[term.item].saturating_add(term.amount.saturating_mul(times));
    }
}

/// The lesser of `count` and how many times `each` goes into `room`, where a saturated `room` has no end.
#[inline]
fn at_most(count: i64, room: i64, each: i64) -> i64 {
    if room == i64::MAX || count.checked_mul(each).is_some_and(|needed| needed <= room) {
        count
    } else if each == 1 {
        room.max(0)
    } else {
        room.max(0) / each
    }
}
