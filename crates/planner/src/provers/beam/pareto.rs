//! The Pareto front of one tick: the states that no other dominates.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use warcouncil_economy::ItemId;

use super::choices::OrderSet;
use super::row::Layout;
use crate::model::{Problem, has_item};

const NONE: u32 = u32::MAX;

/// Which places of a row must be equal for two states to be compared, and in which more is better.
///
/// Safe: with more of an item that cannot harm, and all else equal, a state can place each order that the other
/// places, at the same tick. It then ends with no less of such items, and the same of the rest.
pub struct Dominance {
    equal: Vec<usize>,
    more: Vec<usize>,
}

impl Dominance {
    pub fn new(problem: &Problem, layout: &Layout) -> Self {
        let rules = &*layout.rules;
        // Comparing buildings too would find little more, and make the groups to search far larger.
        let is_money = |item| rules.is_yielded(item) || rules.orders.iter().any(|order| has_item(&order.cost, item));
        let is_compared = |&place: &usize| {
            problem.pruning.dominance
                && problem.monotonicity.harmful.get(place) == Some(&false)
                && is_money(ItemId(place))
        };
        let (more, equal) = (0..layout.len).partition(is_compared);
        Self { equal, more }
    }

    fn key(&self, row: &[i64]) -> u64 {
        let mut hasher = FxHasher::default();
        for &place in &self.equal {
            hasher.write_i64(row[place]);
        }
        hasher.finish()
    }

    #[inline]
    fn holds(&self, ours: &[i64], theirs: &[i64]) -> bool {
        self.more.iter().all(|&place| ours[place] >= theirs[place])
            && self.equal.iter().all(|&place| ours[place] == theirs[place])
    }
}

/// How a state was reached, and what is known of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label {
    /// The last entry of its history.
    pub history: u32,
    /// The orders that it need not place: they have become useless, or were as well placed a tick sooner.
    pub barred: OrderSet,
    /// No plan through it scores more.
    pub bound: i128,
    /// Whether the state before had no choice but to wait. Its bound then went much the same way, and is kept.
    pub was_forced: bool,
}

/// States in the order of their arrival, each with the counts that were ordered to reach it.
#[derive(Default)]
pub struct ParetoFront {
    /// Each entry is a row, then the counts.
    entries: Vec<i64>,
    entry_len: usize,
    labels: Vec<Label>,
    /// The next state of the same group; the dominated are unlinked.
    links: Vec<u32>,
    is_dominated: Vec<bool>,
    groups: FxHashMap<u64, u32>,
    pub comparisons: u64,
}

impl ParetoFront {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.labels.clear();
        self.links.clear();
        self.is_dominated.clear();
        self.groups.clear();
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + self.len() * (size_of::<Label>() + 32)
    }

    pub fn entry(&self, index: usize) -> (&[i64], Label) {
        (&self.entries[index * self.entry_len..][..self.entry_len], self.labels[index])
    }

    pub fn is_dominated(&self, index: usize) -> bool {
        self.is_dominated[index]
    }

    /// Adds a state unless one here dominates it, and marks those that it dominates.
    pub fn insert(&mut self, dominance: &Dominance, row: &[i64], counts: &[i64], label: Label) {
        self.entry_len = row.len() + counts.len();
        // Without dominance only twins are dropped, and the whole row is the key.
        let head = self.groups.entry(dominance.key(row)).or_insert(NONE);
        let (mut previous, mut current) = (NONE, *head);
        while current != NONE {
            self.comparisons += 1;
            let other = &self.entries[current as usize * self.entry_len..][..row.len()];
            let next = self.links[current as usize];
            if dominance.holds(other, row) {
                return;
            }
            if dominance.holds(row, other) {
                self.is_dominated[current as usize] = true;
                if previous == NONE {
                    *head = next;
                } else {
                    self.links[previous as usize] = next;
                }
            } else {
                previous = current;
            }
            current = next;
        }
        self.links.push(std::mem::replace(head, self.labels.len() as u32));
        self.entries.extend_from_slice(row);
        self.entries.extend_from_slice(counts);
        self.labels.push(label);
        self.is_dominated.push(false);
    }
}
