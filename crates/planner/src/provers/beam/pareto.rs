//! The undominated states of one tick.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use crate::model::CompiledRules;
use crate::model::Problem;

const NONE: u32 = u32::MAX;

/// Which places of a row must be equal for two states to be compared, and in which more is better.
///
/// Safe: more of an item that cannot harm lets a state copy each order of the other, and end with no less.
pub struct Dominance {
    equal: Vec<usize>,
    more: Vec<usize>,
}

impl Dominance {
    pub fn new(problem: &Problem, machine: &CompiledRules) -> Self {
        let is_paid = |item: usize| machine.recipes.iter().any(|recipe| recipe.cost.iter().any(|term| term.0 == item));
        // Comparing buildings too would find little more, and make the groups to search far larger.
        let is_money = |&place: &usize| {
            problem.pruning.dominance
                && problem.monotonicity.harmful.get(place) == Some(&false)
                && (machine.is_yielded(place) || is_paid(place))
        };
        let (more, equal) = (0..machine.row_len).partition(is_money);
        Self { equal, more }
    }

    fn key(&self, row: &[i64]) -> u64 {
        let mut hasher = FxHasher::default();
        self.equal.iter().for_each(|&place| hasher.write_i64(row[place]));
        hasher.finish()
    }

    #[inline]
    fn holds(&self, ours: &[i64], theirs: &[i64]) -> bool {
        self.more.iter().all(|&place| ours[place] >= theirs[place])
            && self.equal.iter().all(|&place| ours[place] == theirs[place])
    }
}

/// How a state was reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrival {
    /// The last entry of its history.
    pub history: u32,
    /// The orders, by bit, that it need not place: they have become useless, or were as well placed a tick sooner.
    pub barred: u64,
    /// No plan through it is worth more.
    pub bound: i128,
}

/// States in the order of their arrival, each with the counts that were ordered to reach it.
#[derive(Default)]
pub struct Front {
    /// Each entry is a row, then the counts.
    entries: Vec<i64>,
    entry_len: usize,
    arrivals: Vec<Arrival>,
    /// The next state of the same group; the dominated are unlinked.
    links: Vec<u32>,
    is_dominated: Vec<bool>,
    groups: FxHashMap<u64, u32>,
    pub comparisons: u64,
}

impl Front {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.arrivals.clear();
        self.links.clear();
        self.is_dominated.clear();
        self.groups.clear();
    }

    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + self.len() * (size_of::<Arrival>() + 32)
    }

    pub fn entry(&self, index: usize) -> (&[i64], Arrival) {
        (&self.entries[index * self.entry_len..][..self.entry_len], self.arrivals[index])
    }

    pub fn is_dominated(&self, index: usize) -> bool {
        self.is_dominated[index]
    }

    /// Adds a state unless one here dominates it, and marks those that it dominates.
    pub fn insert(&mut self, dominance: &Dominance, row: &[i64], counts: &[i64], arrival: Arrival) {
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
                *(if previous == NONE { &mut *head } else { &mut self.links[previous as usize] }) = next;
            } else {
                previous = current;
            }
            current = next;
        }
        self.links.push(std::mem::replace(head, self.arrivals.len() as u32));
        self.entries.extend_from_slice(row);
        self.entries.extend_from_slice(counts);
        self.arrivals.push(arrival);
        self.is_dominated.push(false);
    }
}
