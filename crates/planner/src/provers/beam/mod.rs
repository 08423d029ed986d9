//! Search tick by tick through every combination of orders, dropping dominated states.
//!
//! Run once with no bound, this is the exhaustive method. Run in ever wider beams with the bound of
//! [`separate_budgets`], it is the fastest way through games in which a tick has few choices. A pass that drops no state for
//! lack of width is a proof.

mod choices;
mod pareto;
mod separate_budgets;
mod surplus;

use std::cmp::Reverse;

use crate::model::{CompiledRules, Overflow};
use choices::{Choices, bit};
use pareto::{Arrival, Dominance, Front};
use separate_budgets::SeparateBudgetBound;
use surplus::SurplusClamp;
use warcouncil_economy::{Placement, Tick};

use crate::budget::{Budget, Work};
use crate::model::UNBOUNDED;
use crate::model::{Incumbent, Problem};
use crate::search::{Search, Status};

const LONGEST_ROW: usize = 1 << 16;
/// The width of the first beam, and how many times wider each next one is.
const WIDENING: usize = 4;
const NO_HISTORY: u32 = u32::MAX;

/// Some orders, and the entry for those before them.
struct Step {
    earlier: u32,
    tick: u32,
    recipe: u32,
    count: i64,
}

/// What a pass is doing at its tick, and to which state.
#[derive(Clone, Copy)]
enum Phase {
    /// Making the successors of a state; `begun` if its choices are partly counted through.
    Expanding { state: usize, begun: bool },
    /// Bounding one of the successors.
    Judging { state: usize },
}

pub struct BeamSearch {
    machine: CompiledRules,
    dominance: Dominance,
    purses: Option<SeparateBudgetBound>,
    gluts: SurplusClamp,
    choices: Choices,
    /// The orders, by bit, that are as well placed a tick sooner.
    prompt: u64,
    width: usize,
    tick: u32,
    phase: Phase,
    rows: Vec<i64>,
    arrivals: Vec<Arrival>,
    front: Front,
    /// The successors that may still be worth what is wanted: their bound and place in the front.
    hopeful: Vec<(Reverse<i128>, usize)>,
    history: Vec<Step>,
    /// The best bound of the states that this pass has dropped for lack of width.
    dropped: i128,
    bound: i128,
    successor: Vec<i64>,
    /// In tenths of a step of [`Work`].
    effort: u64,
}

impl BeamSearch {
    /// The search in widening beams, or in one pass with no bound if `exhaustive`. `None` past 64 bits.
    pub fn new(problem: &Problem, exhaustive: bool) -> Option<Self> {
        let machine = CompiledRules::new(problem).ok().filter(|machine| machine.row_len <= LONGEST_ROW)?;
        let mut purses = SeparateBudgetBound::new(&machine);
        let bound = purses.bound(&machine, &machine.first_row(), problem.first_tick());
        let is_prompt =
            |index: &usize| !exhaustive && problem.pruning.promptness && problem.is_prompt(machine.recipes[*index].id);
        let mut layers = Self {
            dominance: Dominance::new(problem, &machine),
            purses: (!exhaustive && problem.pruning.purses).then_some(purses),
            gluts: if exhaustive { SurplusClamp::default() } else { SurplusClamp::new(problem, &machine) },
            choices: Choices::new(&machine),
            prompt: (0..machine.recipes.len()).filter(is_prompt).fold(0, |bits, index| bits | bit(index)),
            width: if exhaustive { usize::MAX } else { WIDENING },
            tick: 0,
            phase: Phase::Judging { state: 0 },
            rows: Vec::new(),
            arrivals: Vec::new(),
            front: Front::default(),
            hopeful: Vec::new(),
            history: Vec::new(),
            dropped: 0,
            bound,
            successor: machine.first_row(),
            effort: 0,
            machine,
        };
        layers.begin_pass(problem);
        Some(layers)
    }

    fn begin_pass(&mut self, problem: &Problem) {
        self.tick = problem.first_tick();
        self.phase = Phase::Expanding { state: 0, begun: false };
        self.rows = self.machine.first_row();
        self.arrivals = vec![Arrival { history: NO_HISTORY, barred: 0, bound: self.bound }];
        self.history.clear();
        self.dropped = -UNBOUNDED;
    }

    /// Makes one successor of `state`, and returns what to do next.
    fn expand(&mut self, state: usize, begun: bool, wanted: i128) -> Result<Phase, Overflow> {
        let Some(&from) = self.arrivals.get(state) else { return Ok(Phase::Judging { state: 0 }) };
        let machine = &self.machine;
        let row = &self.rows[state * machine.row_len..][..machine.row_len];
        let has_choice = match begun {
            true => self.choices.turn(machine),
            false => from.bound >= wanted && self.choices.start(machine, row, self.tick, from.barred),
        };
        if !has_choice {
            return Ok(Phase::Expanding { state: state + 1, begun: false });
        }
        self.effort += 1 + machine.row_len as u64 / 16;
        if machine.advance(&self.choices.paid, &self.choices.counts, self.tick, &mut self.successor)? {
            let passed_up = if self.prompt == 0 { 0 } else { self.choices.passed_up(machine) & self.prompt };
            let barred = passed_up | self.gluts.trim(&mut self.successor, self.tick + 1);
            self.front.insert(&self.dominance, &self.successor, &self.choices.counts, Arrival { barred, ..from });
            self.effort += std::mem::take(&mut self.front.comparisons) / 8;
        }
        Ok(Phase::Expanding { state, begun: true })
    }

    fn judge(&mut self, state: usize, wanted: i128) {
        if self.front.is_dominated(state) {
            return;
        }
        let (row, arrival) = self.front.entry(state);
        let ticks_left = self.machine.end - self.tick - 1;
        let bound = match &mut self.purses {
            _ if ticks_left == 0 => self.machine.value(row),
            Some(purses) => {
                self.effort += u64::from(ticks_left) * self.machine.recipes.len() as u64 / 8;
                purses.bound(&self.machine, row, self.tick + 1).min(arrival.bound)
            }
            None => arrival.bound,
        };
        if bound >= wanted {
            self.hopeful.push((Reverse(bound), state));
        }
    }

    /// Makes the best of the hopeful successors the states of the next tick.
    fn next_tick(&mut self) {
        if self.hopeful.len() > self.width {
            let (_, &mut (Reverse(bound), _), _) = self.hopeful.select_nth_unstable(self.width);
            self.dropped = self.dropped.max(bound);
            self.hopeful.truncate(self.width);
        }
        self.rows.clear();
        self.arrivals.clear();
        for (Reverse(bound), state) in self.hopeful.drain(..) {
            let (entry, mut arrival) = self.front.entry(state);
            let (row, counts) = entry.split_at(self.machine.row_len);
            for (recipe, &count) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
                let earlier = std::mem::replace(&mut arrival.history, self.history.len() as u32);
                self.history.push(Step { earlier, tick: self.tick, recipe, count });
            }
            self.rows.extend_from_slice(row);
            self.arrivals.push(Arrival { bound, ..arrival });
        }
        self.front.clear();
        self.tick += 1;
        self.phase = Phase::Expanding { state: 0, begun: false };
    }

    fn end_pass(&mut self, problem: &Problem, incumbent: &mut Incumbent) {
        if let Some(best) = self.arrivals.iter().min_by_key(|arrival| Reverse(arrival.bound)) {
            let step_at = |index: u32| self.history.get(index as usize);
            let steps = std::iter::successors(step_at(best.history), |step| step_at(step.earlier));
            let placement = |step: &Step| {
                let order = self.machine.recipes[step.recipe as usize].id;
                Placement { tick: Tick(step.tick), order, count: step.count.into() }
            };
            incumbent.offer(problem, problem.plan(steps.map(placement)));
            // Had the replay refused the plan, its value would still have to count as open.
            self.dropped = self.dropped.max(best.bound);
        }
        self.bound = self.bound.min(self.dropped);
        self.width = self.width.saturating_mul(WIDENING);
        self.begin_pass(problem);
    }

    fn bytes(&self) -> usize {
        self.front.bytes() + size_of_val(&*self.rows) + size_of_val(&*self.arrivals) + size_of_val(&*self.history)
    }

    fn search(&mut self, problem: &Problem, incumbent: &mut Incumbent, until: u64, budget: &Budget) -> Status {
        while self.bound >= incumbent.wanted && !incumbent.is_satisfied() {
            if self.effort >= until {
                // Vectors double as they grow, and are copied to do so.
                let is_full = self.bytes() > problem.memory / 3 || self.history.len() > 1 << 31;
                return if is_full { Status::GaveUp } else { Status::Paused };
            }
            match self.phase {
                _ if self.tick == self.machine.end || self.arrivals.is_empty() => self.end_pass(problem, incumbent),
                Phase::Expanding { state, begun } => match self.expand(state, begun, incumbent.wanted) {
                    Ok(phase) => self.phase = phase,
                    Err(Overflow) => return Status::OutOfRange,
                },
                Phase::Judging { state } if state < self.front.len() => {
                    self.judge(state, incumbent.wanted);
                    self.phase = Phase::Judging { state: state + 1 };
                }
                Phase::Judging { state } => {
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
        let turn = self.search(problem, incumbent, 10 * work, budget);
        budget.work.add(self.effort / 10);
        turn
    }

    fn bound(&self) -> i128 {
        self.bound
    }
}
