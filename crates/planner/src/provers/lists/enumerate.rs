//! Goes through every list of orders in the monotone relaxation, shortest first.
//!
//! There, placing each order as early as can be loses nothing, so lists stand for all plans. If none scores what is
//! wanted, no true plan does. One that does is replayed, and is a true plan too unless it leant on the relaxation.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warcouncil_economy::{ItemId, Placement, Tick};

use super::bound::ListBound;
use super::opportunity_cost;
use super::state::{Delivery, RelaxedState, add};
use crate::budget::{Budget, Work};
use crate::model::{CompiledRules, Incumbent, Problem, Term, Terms, UNBOUNDED, amount_of};
use crate::search::{Search, Status};

const STEPS_PER_WORK: u64 = 60;
const RIVALS_PER_WORK: Work = 16;
/// Lists that are shared out among the threads in one go, and the parts that they are cut into.
const LARGEST_BATCH: Work = 1024;
const PARTS: usize = 16;
const NO_HISTORY: u32 = u32::MAX;

/// A list of orders: the state just after its last, and the entry in the history for that order.
struct List {
    state: RelaxedState,
    last: u32,
}

/// An order of a list, and the entry for the one before it.
struct HistoryEntry {
    earlier: u32,
    order: u32,
    tick: u32,
}

/// What expanding a list found.
#[derive(Default)]
struct Expansion {
    /// Its relaxed score if nothing more is ordered, unless it then misses a constraint.
    score: Option<i128>,
    /// Each order that can come next, with the state after it.
    successors: Vec<(u32, RelaxedState)>,
}

/// What expanding some lists found, and the steps that it took.
struct Part {
    expansions: Vec<Expansion>,
    steps: u64,
}

pub struct ListSearch {
    rules: Arc<CompiledRules>,
    /// Lists of one length that are still to be expanded.
    layer: Vec<List>,
    /// The undominated lists that are one longer, by how many of each order they have.
    next: FxHashMap<Vec<i64>, Vec<List>>,
    next_count: usize,
    history: Vec<HistoryEntry>,
    /// What expanding a list took lately.
    work_each: Work,
    /// The highest relaxed score of a list.
    best_relaxed: i128,
    bound: i128,
}

impl ListSearch {
    /// `None` if amounts pass 64 bits.
    pub fn new(problem: &Problem, wanted: i128) -> Option<Self> {
        let plain = problem.compiled().ok()?;
        let charged = if problem.pruning.tolls { opportunity_cost::charged(&plain) } else { None };
        let rules = charged.map_or(plain, Arc::new);
        let state = RelaxedState::new(&rules);
        let bound = upper_bound(&rules, &mut ListBound::new(&rules, &state), &state, &goal(&rules, wanted));
        Some(Self {
            rules,
            layer: vec![List { state, last: NO_HISTORY }],
            next: FxHashMap::default(),
            next_count: 0,
            history: Vec::new(),
            work_each: 10,
            best_relaxed: -UNBOUNDED,
            bound,
        })
    }

    fn expand(&self, lists: &[List], wanted: i128, is_bounded: bool) -> Part {
        let (rules, goal) = (&*self.rules, goal(&self.rules, wanted));
        let mut bound = ListBound::new(rules, &lists[0].state);
        let mut scratch = lists[0].state.clone();
        let (mut expansions, mut states) = (Vec::new(), lists.len());
        for List { state, .. } in lists {
            let mut expansion = Expansion::default();
            if !is_bounded || upper_bound(rules, &mut bound, state, &goal) >= wanted {
                scratch.clone_from(state);
                if scratch.wait_until(rules, rules.end) && goal.iter().all(|it| scratch.stock[it.item] >= it.amount) {
                    expansion.score = Some(relaxed_score(rules, &scratch.stock));
                }
                for index in 0..rules.orders.len() {
                    scratch.clone_from(state);
                    if scratch.place(rules, index) {
                        expansion.successors.push((index as u32, scratch.clone()));
                    }
                }
            }
            states += expansion.successors.len();
            expansions.push(expansion);
        }
        Part { expansions, steps: bound.steps + STEPS_PER_WORK * states as u64 }
    }

    /// Adds a list to the next layer, unless one with the same orders dominates it. Returns how many have those orders.
    fn keep(&mut self, state: RelaxedState, order: u32, earlier: u32, uses_dominance: bool) -> usize {
        let rivals = self.next.entry(state.placed.clone()).or_default();
        let count = rivals.len();
        if uses_dominance {
            if rivals.iter().any(|rival| dominates(&self.rules, &rival.state, &state)) {
                return count;
            }
            rivals.retain(|rival| !dominates(&self.rules, &state, &rival.state));
        }
        self.history.push(HistoryEntry { earlier, order, tick: state.tick });
        rivals.push(List { state, last: self.history.len() as u32 - 1 });
        self.next_count = self.next_count + rivals.len() - count;
        count
    }

    fn offer(&mut self, problem: &Problem, incumbent: &mut Incumbent, last: u32, score: i128) {
        let entry_at = |index: u32| self.history.get(index as usize);
        let entries = std::iter::successors(entry_at(last), |entry| entry_at(entry.earlier));
        let placement = |it: &HistoryEntry| Placement {
            tick: Tick(it.tick),
            order: self.rules.orders[it.order as usize].id,
            count: 1,
        };
        incumbent.suggest(problem, problem.plan(entries.map(placement)));
        // Valid or not, it stands for plans that may score this much.
        self.best_relaxed = self.best_relaxed.max(score);
    }

    fn next_layer(&mut self) {
        self.layer = self.next.drain().flat_map(|(_, lists)| lists).collect();
        self.layer.sort_unstable_by_key(|list| list.last);
        self.next_count = 0;
    }

    /// Expands about `work` worth of lists from the present layer. Returns the work done.
    fn expand_batch(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Work {
        let count = (work / self.work_each).clamp(2, LARGEST_BATCH) as usize;
        let lists = self.layer.split_off(self.layer.len().saturating_sub(count));
        budget.states.add(lists.len() as u64);
        let parts = budget.map(
            lists.chunks(count.div_ceil(PARTS)).collect(),
            || (),
            |(), part| self.expand(part, incumbent.wanted, problem.pruning.purses),
        );
        let mut done = parts.iter().map(|part| part.steps).sum::<u64>() / STEPS_PER_WORK;
        self.work_each = done / lists.len() as Work + 1;
        for (expansion, list) in parts.into_iter().flat_map(|part| part.expansions).zip(&lists) {
            if let Some(score) = expansion.score.filter(|&score| score >= incumbent.wanted) {
                if budget.is_spent() {
                    self.best_relaxed = self.best_relaxed.max(score);
                } else {
                    self.offer(problem, incumbent, list.last, score);
                    done += problem.replay_work();
                }
            }
            for (order, state) in expansion.successors {
                done += self.keep(state, order, list.last, problem.pruning.dominance) as Work / RIVALS_PER_WORK;
            }
        }
        budget.work.add(done);
        done
    }

    fn bytes(&self) -> usize {
        let each = 400 + 8 * (4 * self.rules.item_count() + 2 * self.rules.orders.len());
        (self.layer.len() + self.next_count) * each + 2 * size_of_val(&*self.history)
    }
}

impl Search for ListSearch {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let mut done = 0;
        while self.bound >= incumbent.wanted && !incumbent.is_satisfied() {
            if self.bytes() > problem.memory {
                return Status::GaveUp;
            }
            if done >= work || budget.is_spent() {
                return Status::Paused;
            }
            if self.layer.is_empty() && self.next.is_empty() {
                self.bound = self.bound.min(self.best_relaxed);
                return if self.bound < incumbent.wanted { Status::Finished } else { Status::GaveUp };
            }
            if self.layer.is_empty() {
                self.next_layer();
            }
            done += self.expand_batch(problem, incumbent, work - done, budget);
        }
        Status::Finished
    }

    fn bound(&self) -> i128 {
        self.bound
    }
}

/// What must be held at the last tick: the constraints, and enough of an item that is the whole objective.
fn goal(rules: &CompiledRules, wanted: i128) -> Terms {
    let at_end = rules.events.iter().filter(|event| event.tick == rules.end).flat_map(|event| &event.constraints);
    let mut goal: Terms = at_end.map(|range| Term { item: range.item, amount: range.least }).collect();
    if let [weight] = rules.weights[..]
        && weight.amount > 0
        && wanted > 0
    {
        let amount = (wanted - 1) / i128::from(weight.amount) + 1;
        goal.push(Term { item: weight.item, amount: amount.try_into().unwrap_or(i64::MAX) });
    }
    goal.sort_unstable_by_key(|term| std::cmp::Reverse((term.item, term.amount)));
    goal.dedup_by_key(|term| term.item);
    goal
}

fn upper_bound(rules: &CompiledRules, bound: &mut ListBound, now: &RelaxedState, goal: &[Term]) -> i128 {
    bound.most(rules, now, goal).map_or(-UNBOUNDED, |most| relaxed_score(rules, most))
}

/// The score with what counts against it left out.
fn relaxed_score(rules: &CompiledRules, stock: &[i64]) -> i128 {
    let worth = |weight: &Term| match stock[weight.item] {
        i64::MAX => UNBOUNDED,
        amount => i128::from(weight.amount) * i128::from(amount),
    };
    rules.weights.iter().filter(|weight| weight.amount > 0).map(worth).fold(0, i128::saturating_add)
}

/// Whether `ours` can copy whatever `theirs` does, when both have placed the same orders.
///
/// Safe in the monotone relaxation: it is at no later a tick, each of its deliveries comes no later, and by the
/// other's tick it has earned no less. Both have paid the same, so it has no less of anything from then on.
fn dominates(rules: &CompiledRules, ours: &RelaxedState, theirs: &RelaxedState) -> bool {
    // A deadline between the two ticks may be one that only the other has met.
    if ours.tick > theirs.tick || ours.event != theirs.event {
        return false;
    }
    let (to_come, delivered) = ours.arriving.split_at(ours.arriving.partition_point(|it| it.tick > theirs.tick));
    for (position, delivery) in to_come.iter().enumerate() {
        // The nth latest delivery of an order is set against the other's nth latest.
        let is_same = |other: &&Delivery| other.order == delivery.order;
        let rank = to_come[..position].iter().filter(is_same).count();
        if theirs.arriving.iter().filter(is_same).nth(rank).is_none_or(|other| other.tick < delivery.tick) {
            return false;
        }
    }
    rules.yielded.iter().all(|&item| {
        let rival = with_gifts(rules, theirs, item, theirs.stock[item]);
        let own = with_gifts(rules, ours, item, earned_by(rules, ours, delivered, item, theirs.tick));
        own >= rival && rival < i64::MAX
    })
}

/// The stock of `item` with what is yielded up to `tick`, also by the `delivered` orders, but not with their gifts.
fn earned_by(rules: &CompiledRules, state: &RelaxedState, delivered: &[Delivery], item: ItemId, tick: u32) -> i64 {
    let earned = |each: i64, from: u32| each.saturating_mul(rules.payouts_between(from, tick).into());
    let mut stock = add(state.stock[item], earned(state.income[item], state.tick));
    for delivery in delivered {
        for gift in &rules.orders[delivery.order as usize].gives {
            let each = amount_of(&rules.yields_of[gift.item], item).max(0);
            stock = add(stock, earned(each, delivery.tick).saturating_mul(gift.amount));
        }
    }
    stock
}

/// A gift that one side has had the other gets too, only later. So it is no earning, and both sides count all gifts.
fn with_gifts(rules: &CompiledRules, state: &RelaxedState, item: ItemId, stock: i64) -> i64 {
    state.arriving.iter().map(|delivery| amount_of(&rules.orders[delivery.order as usize].gives, item)).fold(stock, add)
}
