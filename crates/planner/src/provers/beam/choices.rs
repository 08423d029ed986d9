//! Counts through every combination of orders that a state can place, like an odometer.

use crate::model::{CompiledOrder, CompiledRules};

pub struct Choices {
    /// The state's row, with the present combination paid for.
    pub paid: Vec<i64>,
    pub counts: Vec<i64>,
    spare: Vec<i64>,
    /// The orders whose requirements are held.
    possible: Vec<usize>,
    /// Those of them that are counted through.
    wheels: Vec<usize>,
}

impl Choices {
    pub fn new(machine: &CompiledRules) -> Self {
        let (counts, spare) = (vec![0; machine.recipes.len()], vec![0; machine.item_count]);
        Self { paid: machine.first_row(), counts, spare, possible: Vec::new(), wheels: Vec::new() }
    }

    /// Starts at the empty combination, and leaves out the orders in `barred`. Returns false if even that is not valid.
    pub fn start(&mut self, machine: &CompiledRules, row: &[i64], tick: u32, barred: u64) -> bool {
        self.paid.copy_from_slice(row);
        self.counts.fill(0);
        self.possible.clear();
        self.wheels.clear();
        let is_valid = machine.spare(row, tick, &mut self.spare);
        for (index, recipe) in machine.recipes.iter().enumerate().filter(|_| is_valid) {
            let is_held = recipe.requires.iter().all(|&(item, amount)| row[item] >= amount);
            if tick < recipe.useful_before && is_held && self.can_add(recipe) {
                self.possible.push(index);
                self.wheels.extend((barred & bit(index) == 0).then_some(index));
            }
        }
        is_valid
    }

    /// Goes on to the next combination. Returns false after the last.
    pub fn turn(&mut self, machine: &CompiledRules) -> bool {
        for wheel in 0..self.wheels.len() {
            let index = self.wheels[wheel];
            if self.can_add(&machine.recipes[index]) {
                self.change(index, &machine.recipes[index], 1);
                return true;
            }
            while self.counts[index] > 0 {
                self.change(index, &machine.recipes[index], -1);
            }
        }
        false
    }

    /// The orders, by bit, of which one more would fit in the present combination.
    pub fn passed_up(&self, machine: &CompiledRules) -> u64 {
        let fitting = self.possible.iter().filter(|&&index| self.can_add(&machine.recipes[index]));
        fitting.fold(0, |bits, &index| bits | bit(index))
    }

    #[inline]
    fn can_add(&self, recipe: &CompiledOrder) -> bool {
        let Some(price) = recipe.price(recipe.placed.map_or(0, |place| self.paid[place])) else { return false };
        let paid = |used: usize| price.iter().find(|term| term.0 == used).map_or(0, |term| term.1);
        price.iter().all(|&(item, amount)| self.spare[item] >= amount)
            && recipe.uses.iter().all(|&(item, amount)| self.spare[item] - paid(item) >= amount)
    }

    /// Places one more of an order, or takes one back.
    #[inline]
    fn change(&mut self, index: usize, recipe: &CompiledOrder, by: i64) {
        let earlier = recipe.placed.map_or(0, |place| self.paid[place] + by.min(0));
        for &(item, amount) in recipe.price(earlier).into_iter().flatten() {
            self.paid[item] -= by * amount;
            self.spare[item] -= by * amount;
        }
        recipe.uses.iter().for_each(|&(item, amount)| self.spare[item] -= by * amount);
        recipe.placed.into_iter().for_each(|place| self.paid[place] += by);
        self.counts[index] += by;
    }
}

/// An order's bit in a set. Orders past the 64th are never in one.
pub fn bit(index: usize) -> u64 {
    1u64.checked_shl(index as u32).unwrap_or(0)
}
