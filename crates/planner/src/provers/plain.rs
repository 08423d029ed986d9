//! Depth-first search through every combination of orders at every tick, on the replay's own state.
//!
//! It knows nothing of the rules but what [`State::step`] says, so it takes any game. It prunes only states that it
//! has seen before. The portfolio falls back on it when no other prover is left.

use rustc_hash::FxHashSet;
use warcouncil_economy::{BrokenRule, Game, OrderId, Placement, State};

use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Overflow, Problem, UNBOUNDED};
use crate::search::{Search, Status};

/// Past this, no more states are remembered. Freeing them takes time too, which would come on top of the time limit.
const MOST_SEEN_BYTES: usize = 128 << 20;

/// A state on the present path, and the orders that are being tried in it.
struct Frame<'a> {
    state: State<'a>,
    /// As the game's placing sequence has them. `None` before the first combination.
    orders: Option<Vec<Placement>>,
}

/// What came of trying some orders.
enum Attempt<'a> {
    Played(State<'a>),
    /// They break a rule, but more orders on top of them may not.
    Broken,
    /// They cannot be placed, and nor could any more on top of them.
    Refused,
}

pub struct PlainSearch<'a> {
    path: Vec<Frame<'a>>,
    seen: FxHashSet<State<'a>>,
    /// The digits of the odometer, fastest first. An order can only make faster ones possible.
    digits: Vec<OrderId>,
    steps: u64,
}

impl<'a> PlainSearch<'a> {
    pub fn new(problem: &Problem<'a>) -> Self {
        let path = vec![Frame { state: problem.start.clone(), orders: None }];
        let mut digits = problem.game.placing_sequence();
        digits.reverse();
        Self { path, seen: FxHashSet::default(), digits, steps: 0 }
    }

    fn step(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Result<(), Overflow> {
        let Some(frame) = self.path.last_mut() else { return Ok(()) };
        match frame.next_combination(problem.game, &self.digits, &mut self.steps)? {
            Attempt::Refused => _ = self.path.pop(),
            Attempt::Broken => {}
            Attempt::Played(state) if state.tick().0 == problem.end => {
                if problem.score_at_end(&state)?.is_some_and(|score| score >= incumbent.wanted) {
                    let placements = self.path.iter().flat_map(|frame| frame.orders.iter().flatten().copied());
                    incumbent.offer(problem, problem.plan(placements));
                    self.steps += self.path.len() as u64;
                }
            }
            Attempt::Played(state) => {
                if !self.seen.contains(&state) {
                    if self.seen.len().saturating_mul(bytes_of(&state)) < MOST_SEEN_BYTES.min(problem.memory / 2) {
                        self.seen.insert(state.clone());
                    }
                    budget.states.add(1);
                    self.path.push(Frame { state, orders: None });
                }
            }
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        let each = self.path.last().map_or(0, |frame| bytes_of(&frame.state));
        (self.seen.len() + self.path.len()).saturating_mul(each)
    }
}

fn bytes_of(state: &State) -> usize {
    600 + 16 * (2 * state.stock().len() + state.ordered().len())
        + 200 * (state.arriving().count() + state.expiring().count())
}

impl<'a> Frame<'a> {
    /// Turns to the next combination that can be placed, like an odometer. `Refused` after the last.
    fn next_combination(&mut self, game: &Game, digits: &[OrderId], steps: &mut u64) -> Result<Attempt<'a>, Overflow> {
        let Some(orders) = &mut self.orders else {
            *steps += 1;
            return attempt(game, &self.state, self.orders.insert(Vec::new()));
        };
        for &order in digits {
            *steps += 1;
            match orders.last_mut().filter(|lowest| lowest.order == order) {
                Some(lowest) => lowest.count += 1,
                None => orders.push(Placement { tick: self.state.tick(), order, count: 1 }),
            }
            match attempt(game, &self.state, orders)? {
                Attempt::Refused => _ = orders.pop(),
                placed => return Ok(placed),
            }
        }
        Ok(Attempt::Refused)
    }
}

fn attempt<'a>(game: &Game, state: &State<'a>, orders: &[Placement]) -> Result<Attempt<'a>, Overflow> {
    let mut next = state.clone();
    match next.step(orders) {
        Ok(()) => Ok(Attempt::Played(next)),
        Err(violation) if orders.last().is_some_and(|last| game.more_may_mend(&violation.rule, last.order)) => {
            Ok(Attempt::Broken)
        }
        // A bill past the range of amounts is more than any stock.
        Err(violation) if violation.tick == state.tick() => Ok(Attempt::Refused),
        Err(violation) if violation.rule == BrokenRule::Overflow => Err(Overflow),
        Err(_) => Ok(Attempt::Broken),
    }
}

impl Search for PlainSearch<'_> {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let work_per_step = 1 + problem.game.items().len() as Work / 16;
        self.steps = 0;
        while !self.path.is_empty() && !incumbent.is_satisfied() && self.steps * work_per_step < work {
            if let Err(Overflow) = self.step(problem, incumbent, budget) {
                return Status::Endless;
            }
        }
        budget.work.add(self.steps * work_per_step);
        if self.path.is_empty() {
            Status::Finished
        } else if self.bytes() > problem.memory {
            Status::GaveUp
        } else {
            Status::Paused
        }
    }

    fn bound(&self) -> i128 {
        UNBOUNDED
    }
}
