//! A bound from a kinder game, in which each order has a purse of its own that gets the whole income.
//!
//! Safe: with no upkeep, no caps and nothing shared, ordering as early as can be is best, and by induction over the
//! ticks no real plan has placed more of any order, or holds more of any item.

use crate::model::UNBOUNDED;
use crate::model::{CompiledOrder, CompiledRules};

/// Room to work in, kept between calls.
pub struct SeparateBudgetBound {
    /// Each item's stock if nothing had been paid. It saturates, and a saturated amount is never drawn down.
    gained: Vec<i64>,
    held: Vec<i64>,
    /// For each order, what it has spent of each item.
    spent: Vec<i64>,
    placed: Vec<i64>,
    running: Vec<i64>,
    /// For each order, its counts under way, as a ring that `turns` points into.
    rings: Vec<i64>,
    turns: Vec<usize>,
    ring_starts: Vec<usize>,
    income: Vec<(usize, usize, i64)>,
    /// If so, a payout must read a copy of the stock.
    is_chained: bool,
}

impl SeparateBudgetBound {
    pub fn new(machine: &CompiledRules) -> Self {
        let (items, orders) = (machine.item_count, machine.recipes.len());
        let ends = machine.recipes.iter().scan(0, |end, recipe| Some(std::mem::replace(end, *end + recipe.time)));
        let income: Vec<_> = machine.yields.iter().copied().filter(|&(_, _, amount)| amount > 0).collect();
        Self {
            gained: vec![0; items],
            held: vec![0; items],
            spent: vec![0; items * orders],
            placed: vec![0; orders],
            running: vec![0; orders],
            rings: vec![0; machine.recipes.iter().map(|recipe| recipe.time).sum()],
            turns: vec![0; orders],
            ring_starts: ends.collect(),
            is_chained: machine.is_chained(),
            income,
        }
    }

    /// A value that no plan from `row` at tick `from` exceeds; `-ENDLESS` if none can meet the constraints.
    pub fn bound(&mut self, machine: &CompiledRules, row: &[i64], from: u32) -> i128 {
        self.open(machine, row);
        let mut fixtures = machine.fixtures_after(from).iter().peekable();
        let mut until_payout = machine.payout - from % machine.payout;
        for tick in from..machine.end {
            for (index, recipe) in machine.recipes.iter().enumerate() {
                let count = if tick < recipe.useful_before { self.buy(index, recipe) } else { 0 };
                self.rings[self.ring_starts[index] + self.turns[index]] = count;
            }
            until_payout -= 1;
            if until_payout == 0 {
                until_payout = machine.payout;
                self.pay_out();
            }
            machine.recipes.iter().enumerate().for_each(|(index, recipe)| self.deliver(index, recipe));
            if let Some(fixture) = fixtures.next_if(|fixture| fixture.tick == tick + 1) {
                for &(item, amount) in fixture.change.iter().filter(|(_, amount)| *amount > 0) {
                    self.gained[item] = self.gained[item].saturating_add(amount);
                }
                if fixture.constraints.iter().any(|&(item, least, _)| self.gained[item] < least) {
                    return -UNBOUNDED;
                }
            }
        }
        let worth = |&(item, weight): &(usize, i64)| match self.gained[item] {
            _ if weight < 0 => 0,
            i64::MAX => UNBOUNDED,
            most => i128::from(weight) * i128::from(most),
        };
        machine.weights.iter().map(worth).fold(0, i128::saturating_add)
    }

    fn open(&mut self, machine: &CompiledRules, row: &[i64]) {
        self.gained.copy_from_slice(&row[..machine.item_count]);
        self.spent.fill(0);
        self.turns.fill(0);
        for (index, recipe) in machine.recipes.iter().enumerate() {
            let under_way = &row[recipe.under_way..][..recipe.time - 1];
            self.running[index] = 0;
            for (slot, &count) in self.rings[self.ring_starts[index] + 1..].iter_mut().zip(under_way) {
                *slot = count;
                self.running[index] = self.running[index].saturating_add(count);
            }
            self.placed[index] = recipe.placed.map_or(0, |place| row[place]);
        }
    }

    /// Places as many of an order as its own purse allows.
    #[inline]
    fn buy(&mut self, index: usize, recipe: &CompiledOrder) -> i64 {
        let gained = &self.gained;
        let spent = &mut self.spent[index * gained.len()..][..gained.len()];
        let left = |item: usize, taken: i64| if gained[item] == i64::MAX { i64::MAX } else { gained[item] - taken };
        if recipe.cost.iter().any(|&(item, amount)| left(item, spent[item]) < amount)
            || recipe.requires.iter().any(|&(item, amount)| gained[item] < amount)
        {
            return 0;
        }
        // A saturated purse might pay prices past the end of their table.
        let is_past_prices = !recipe.prices.is_empty() && recipe.cost.iter().any(|term| gained[term.0] == i64::MAX);
        let mut count = if recipe.allowance < i64::MAX { recipe.allowance - self.placed[index] } else { i64::MAX };
        for &(item, amount) in &recipe.uses {
            count = at_most(count, left(item, amount.saturating_mul(self.running[index])), amount);
        }
        if recipe.prices.is_empty() {
            count = recipe.cost.iter().fold(count, |most, &(item, each)| at_most(most, left(item, spent[item]), each));
            for &(item, amount) in &recipe.cost {
                spent[item] = spent[item].saturating_add(amount.saturating_mul(count));
            }
        } else if !is_past_prices {
            let prices = recipe.prices.iter().skip(self.placed[index] as usize).take(count as usize);
            let pay = |price: &&Vec<(usize, i64)>| {
                let can = price.iter().all(|&(item, amount)| left(item, spent[item]) >= amount);
                price
                    .iter()
                    .filter(|_| can)
                    .for_each(|&(item, amount)| spent[item] = spent[item].saturating_add(amount));
                can
            };
            count = prices.take_while(pay).count() as i64;
        }
        self.placed[index] = self.placed[index].saturating_add(count);
        self.running[index] = self.running[index].saturating_add(count);
        count
    }

    #[inline]
    fn pay_out(&mut self) {
        if self.is_chained {
            self.held.copy_from_slice(&self.gained);
        }
        for &(source, target, amount) in &self.income {
            let held = if self.is_chained { self.held[source] } else { self.gained[source] };
            self.gained[target] = self.gained[target].saturating_add(amount.saturating_mul(held));
        }
    }

    #[inline]
    fn deliver(&mut self, index: usize, recipe: &CompiledOrder) {
        let turn = &mut self.turns[index];
        *turn = if *turn + 1 == recipe.time { 0 } else { *turn + 1 };
        let count = self.rings[self.ring_starts[index] + *turn];
        if count > 0 {
            self.running[index] = (self.running[index] - count).max(0);
            for &(item, amount) in &recipe.gives {
                self.gained[item] = self.gained[item].saturating_add(amount.saturating_mul(count));
            }
        }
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
