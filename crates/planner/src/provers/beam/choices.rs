//! Counts through every combination of orders that a state can place, like an odometer.

use super::row::Layout;
use crate::model::amount_of;

/// A set of orders, by their index. Orders past the 64th are never in one, which only loses pruning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OrderSet(u64);

impl OrderSet {
    pub const EMPTY: Self = Self(0);

    fn bit(order: usize) -> u64 {
        1u64.checked_shl(order as u32).unwrap_or(0)
    }

    pub fn contains(self, order: usize) -> bool {
        self.0 & Self::bit(order) != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<usize> for OrderSet {
    fn from_iter<I: IntoIterator<Item = usize>>(orders: I) -> Self {
        Self(orders.into_iter().fold(0, |bits, order| bits | Self::bit(order)))
    }
}

pub struct Choices {
    /// The state's row, with the present combination paid for.
    pub paid: Vec<i64>,
    pub counts: Vec<i64>,
    /// The stock that is neither paid nor in use.
    free: Vec<i64>,
    /// The orders of which one could be placed alone.
    possible: Vec<usize>,
    /// Those of them that are counted through.
    varied: Vec<usize>,
}

impl Choices {
    pub fn new(layout: &Layout) -> Self {
        let (counts, free) = (vec![0; layout.rules.orders.len()], vec![0; layout.rules.item_count()]);
        Self { paid: layout.first_row(), counts, free, possible: Vec::new(), varied: Vec::new() }
    }

    /// Starts at the empty combination, and leaves out the orders in `barred`. Returns false if even that is not valid.
    pub fn start(&mut self, layout: &Layout, row: &[i64], tick: u32, barred: OrderSet) -> bool {
        self.paid.copy_from_slice(row);
        self.counts.fill(0);
        self.possible.clear();
        self.varied.clear();
        if !layout.free_stock(row, tick, &mut self.free) {
            return false;
        }
        for (index, order) in layout.rules.orders.iter().enumerate() {
            let is_allowed = order.requires.iter().all(|needed| row[needed.item] >= needed.amount);
            if tick < order.useful_before && is_allowed && self.can_add(layout, index) {
                self.possible.push(index);
                if !barred.contains(index) {
                    self.varied.push(index);
                }
            }
        }
        true
    }

    /// Goes on to the next combination. Returns false after the last.
    pub fn next(&mut self, layout: &Layout) -> bool {
        for position in 0..self.varied.len() {
            let index = self.varied[position];
            if self.can_add(layout, index) {
                self.change(layout, index, 1);
                return true;
            }
            while self.counts[index] > 0 {
                self.change(layout, index, -1);
            }
        }
        false
    }

    /// Whether no order at all can be placed.
    pub fn is_forced(&self) -> bool {
        self.possible.is_empty()
    }

    /// Those of `orders` of which one more would fit in the present combination.
    pub fn passed_up(&self, layout: &Layout, orders: OrderSet) -> OrderSet {
        self.possible.iter().copied().filter(|&index| orders.contains(index) && self.can_add(layout, index)).collect()
    }

    #[inline(always)]
    fn can_add(&self, layout: &Layout, index: usize) -> bool {
        let order = &layout.rules.orders[index];
        // A busy tool is the commonest reason, and the cheapest to see.
        if order.uses.iter().any(|tool| self.free[tool.item] < tool.amount) {
            return false;
        }
        let Some(price) = order.price(layout.placed(&self.paid, index)) else { return false };
        price.iter().all(|cost| self.free[cost.item] >= cost.amount)
            && order.uses.iter().all(|tool| self.free[tool.item] - amount_of(price, tool.item) >= tool.amount)
    }

    /// Places one more of an order, or takes one back.
    #[inline(always)]
    fn change(&mut self, layout: &Layout, index: usize, by: i64) {
        let (order, place) = (&layout.rules.orders[index], layout.places[index].placed);
        let earlier = place.map_or(0, |place| self.paid[place] + by.min(0));
        for cost in order.price(earlier).into_iter().flatten() {
            self.paid[cost.item] -= by * cost.amount;
            self.free[cost.item] -= by * cost.amount;
        }
        for tool in &order.uses {
            self.free[tool.item] -= by * tool.amount;
        }
        if let Some(place) = place {
            self.paid[place] += by;
        }
        self.counts[index] += by;
    }
}
