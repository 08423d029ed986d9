//! Beam search, tick by tick through every combination of orders, dropping dominated states.
//!
//! Run once with no bound, this is the exhaustive method. Run in ever wider beams with the bound of
//! [`separate_budgets`], it is the fastest way through games in which a tick has few choices. A pass that drops no
//! state for lack of width is a proof.

mod choices;
mod pareto;
mod row;
mod separate_budgets;
mod surplus;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use choices::{Choices, OrderSet};
use pareto::{Dominance, Label, ParetoFront};
use row::Layout;
use separate_budgets::SeparateBudgetBound;
use surplus::SurplusClamp;
pub use surplus::is_never_gained;
use warcouncil_economy::{Features, Placement, Tick};

use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Overflow, Problem, UNBOUNDED};
use crate::search::{Search, Status};

pub const SUPPORTED: Features = Features::FORMAT_1;

/// Past this many orders times ticks, one bound takes milliseconds, and the search goes without.
const MOST_BOUNDED_COLUMNS: u64 = 1_000_000;
const LONGEST_ROW: usize = 1 << 16;
const FIRST_WIDTH: usize = 6;
/// A pass with less width than this is there to find a plan.
const NARROW: usize = 384;
/// How many times wider each next beam is while they are narrow, and later.
const FIRST_WIDENING: usize = 8;
const WIDENING: usize = 4;
const NO_HISTORY: u32 = u32::MAX;
/// Effort is counted in these parts of a step of [`Work`].
const EFFORT_PER_WORK: u64 = 10;

/// Some orders of a plan, and the entry for those before them.
struct HistoryEntry {
    earlier: u32,
    tick: u32,
    order: u32,
    count: i64,
}

/// What a pass is doing at its tick, and to which state.
#[derive(Clone, Copy)]
enum Phase {
    /// Making the successors of a state; `begun` if its choices are partly counted through.
    Expanding { state: usize, begun: bool },
    /// Bounding one of the successors.
    Bounding { state: usize },
}

/// A successor that may still score what is wanted. The least sorts first, and is the most promising.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    bound: Reverse<i128>,
    /// Its place in the front.
    state: usize,
}

pub struct BeamSearch {
    layout: Layout,
    dominance: Dominance,
    relaxation: Option<SeparateBudgetBound>,
    surplus: SurplusClamp,
    choices: Choices,
    /// An order of these that fits at a tick and is passed up is not placed at the next: see
    /// [`Monotonicity::is_left_shiftable`](crate::model::Monotonicity::is_left_shiftable).
    left_shiftable: OrderSet,
    width: usize,
    tick: u32,
    phase: Phase,
    /// The states of the present tick.
    rows: Vec<i64>,
    labels: Vec<Label>,
    /// Their successors.
    front: ParetoFront,
    /// The best of them, no more than the width, with the worst on top.
    candidates: BinaryHeap<Candidate>,
    history: Vec<HistoryEntry>,
    /// The best bound of the states that this pass has dropped for lack of width.
    dropped: i128,
    bound: i128,
    successor: Vec<i64>,
    effort: u64,
}

impl BeamSearch {
    /// The search in widening beams, or in one pass with no bound if `exhaustive`.
    ///
    /// `None` if amounts pass 64 bits, or orders take too many ticks for a row to hold.
    pub fn new(problem: &Problem, exhaustive: bool) -> Option<Self> {
        let layout = Layout::new(problem.compiled().ok()?);
        // Larger penalties could bring a valid plan's score below all that is wanted.
        let penalties: i128 = layout.rules.weights.iter().map(|weight| i128::from(weight.amount.min(0))).sum();
        if layout.len > LONGEST_ROW || penalties < Incumbent::ANYTHING / i128::from(i64::MAX) {
            return None;
        }
        let (rules, pruning) = (&*layout.rules, problem.pruning);
        let mut relaxation = (problem.columns() <= MOST_BOUNDED_COLUMNS)
            .then(|| SeparateBudgetBound::new(rules, &problem.monotonicity.perishable));
        let first_bound =
            |it: &mut SeparateBudgetBound| it.bound(&layout, &layout.first_row(), rules.first_tick, OrderSet::EMPTY);
        let bound = relaxation.as_mut().map_or(UNBOUNDED, first_bound);
        let is_shiftable = |&index: &usize| {
            !exhaustive
                && pruning.promptness
                && problem.monotonicity.is_left_shiftable(problem.game, rules.orders[index].id)
        };
        let clamps = !exhaustive && pruning.usefulness;
        let mut search = Self {
            dominance: Dominance::new(problem, &layout),
            relaxation: if !exhaustive && pruning.purses { relaxation } else { None },
            surplus: if clamps { SurplusClamp::new(problem, rules) } else { SurplusClamp::default() },
            choices: Choices::new(&layout),
            left_shiftable: (0..rules.orders.len()).filter(is_shiftable).collect(),
            width: if exhaustive { usize::MAX } else { FIRST_WIDTH },
            tick: 0,
            phase: Phase::Bounding { state: 0 },
            rows: Vec::new(),
            labels: Vec::new(),
            front: ParetoFront::default(),
            candidates: BinaryHeap::new(),
            history: Vec::new(),
            dropped: 0,
            bound,
            successor: layout.first_row(),
            effort: 0,
            layout,
        };
        search.begin_pass();
        Some(search)
    }

    fn begin_pass(&mut self) {
        self.tick = self.layout.rules.first_tick;
        self.phase = Phase::Expanding { state: 0, begun: false };
        self.rows = self.layout.first_row();
        self.labels =
            vec![Label { history: NO_HISTORY, barred: OrderSet::EMPTY, bound: self.bound, was_forced: false }];
        self.history.clear();
        self.dropped = -UNBOUNDED;
    }

    /// Makes one successor of `state`, and returns what to do next.
    fn expand(&mut self, state: usize, begun: bool, wanted: i128) -> Result<Phase, Overflow> {
        let Some(&label) = self.labels.get(state) else { return Ok(Phase::Bounding { state: 0 }) };
        let layout = &self.layout;
        let row = &self.rows[state * layout.len..][..layout.len];
        let has_choice = if begun {
            self.choices.next(layout)
        } else {
            label.bound >= wanted && self.choices.start(layout, row, self.tick, label.barred)
        };
        if !has_choice {
            return Ok(Phase::Expanding { state: state + 1, begun: false });
        }
        self.effort += 1 + layout.len as u64 / 16;
        if layout.advance(&self.choices.paid, &self.choices.counts, self.tick, &mut self.successor)? {
            let passed_up = self.choices.passed_up(layout, self.left_shiftable);
            let barred = passed_up.union(self.surplus.apply(&mut self.successor, self.tick + 1));
            let label = Label { barred, was_forced: self.choices.is_forced(), ..label };
            self.front.insert(&self.dominance, &self.successor, &self.choices.counts, label);
            self.effort += std::mem::take(&mut self.front.comparisons) / 8;
        }
        Ok(Phase::Expanding { state, begun: true })
    }

    fn bound_successor(&mut self, state: usize, wanted: i128) {
        if self.front.is_dominated(state) {
            return;
        }
        let (row, label) = self.front.entry(state);
        let ticks_left = self.layout.rules.end - self.tick - 1;
        // A narrow pass is there to find a plan, so it spends nothing on a state that cannot get into the beam.
        let is_crowded_out = self.width < NARROW
            && self.candidates.len() == self.width
            && self.candidates.peek().is_some_and(|worst| worst.bound.0 >= label.bound);
        // The parent's bound covers every plan through this state, so it is always safe to keep.
        let bound = match &mut self.relaxation {
            _ if ticks_left == 0 => self.layout.score(row),
            Some(relaxation) if !label.was_forced && !is_crowded_out => {
                self.effort += u64::from(ticks_left) * self.layout.rules.orders.len() as u64 / 12;
                relaxation.bound(&self.layout, row, self.tick + 1, label.barred).min(label.bound)
            }
            _ => label.bound,
        };
        if bound >= wanted {
            self.candidates.push(Candidate { bound: Reverse(bound), state });
        }
        if self.candidates.len() > self.width
            && let Some(worst) = self.candidates.pop()
        {
            self.dropped = self.dropped.max(worst.bound.0);
        }
    }

    /// Makes the candidates the states of the next tick, the best first.
    fn next_tick(&mut self) {
        let mut candidates = std::mem::take(&mut self.candidates).into_vec();
        candidates.sort_unstable();
        self.rows.clear();
        self.labels.clear();
        for Candidate { bound: Reverse(bound), state } in candidates.drain(..) {
            let (entry, mut label) = self.front.entry(state);
            let (row, counts) = entry.split_at(self.layout.len);
            for (order, &count) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
                let earlier = std::mem::replace(&mut label.history, self.history.len() as u32);
                self.history.push(HistoryEntry { earlier, tick: self.tick, order, count });
            }
            self.rows.extend_from_slice(row);
            self.labels.push(Label { bound, ..label });
        }
        self.candidates = candidates.into();
        self.front.clear();
        self.tick += 1;
        self.phase = Phase::Expanding { state: 0, begun: false };
    }

    fn end_pass(&mut self, problem: &Problem, incumbent: &mut Incumbent) {
        if let Some(best) = self.labels.iter().min_by_key(|label| Reverse(label.bound)) {
            let entry_at = |index: u32| self.history.get(index as usize);
            let entries = std::iter::successors(entry_at(best.history), |entry| entry_at(entry.earlier));
            let placement = |entry: &HistoryEntry| {
                let order = self.layout.rules.orders[entry.order as usize].id;
                Placement { tick: Tick(entry.tick), order, count: entry.count.into() }
            };
            incumbent.offer(problem, problem.plan(entries.map(placement)));
            // Had the replay refused the plan, its score would still have to count as open.
            self.dropped = self.dropped.max(best.bound);
        }
        self.bound = self.bound.min(self.dropped);
        self.width = self.width.saturating_mul(if self.width < NARROW { FIRST_WIDENING } else { WIDENING });
        self.begin_pass();
    }

    fn bytes(&self) -> usize {
        self.front.bytes() + size_of_val(&*self.rows) + size_of_val(&*self.labels) + size_of_val(&*self.history)
    }

    fn search(&mut self, problem: &Problem, incumbent: &mut Incumbent, until: u64, budget: &Budget) -> Status {
        while self.bound >= incumbent.wanted && !incumbent.is_satisfied() {
            if self.effort >= until {
                // Vectors double as they grow, and are copied to do so.
                let is_full = self.bytes() > problem.memory / 3 || self.history.len() > 1 << 31;
                return if is_full { Status::GaveUp } else { Status::Paused };
            }
            if self.tick == problem.end || self.labels.is_empty() {
                self.end_pass(problem, incumbent);
                continue;
            }
            match self.phase {
                Phase::Expanding { state, begun } => match self.expand(state, begun, incumbent.wanted) {
                    Ok(phase) => self.phase = phase,
                    Err(Overflow) => return Status::GaveUp,
                },
                Phase::Bounding { state } if state < self.front.len() => {
                    self.bound_successor(state, incumbent.wanted);
                    self.phase = Phase::Bounding { state: state + 1 };
                }
                Phase::Bounding { state } => {
                    budget.states.add(state as u64);
                    self.next_tick();
                }
            }
        }
        Status::Finished
    }
}

impl Search for BeamSearch {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        self.effort = 0;
        let status = self.search(problem, incumbent, EFFORT_PER_WORK * work, budget);
        budget.work.add(self.effort / EFFORT_PER_WORK);
        status
    }

    fn bound(&self) -> i128 {
        self.bound
    }
}
