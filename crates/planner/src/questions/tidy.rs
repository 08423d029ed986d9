//! Takes the useless orders out of a plan.

use warcouncil_economy::{Order, Placement, Plan, State, Tick};

use crate::model::Problem;

/// Tidying ends after replaying about this many amounts, which only a plan of very many ticks and orders comes to.
const MOST_EFFORT: usize = 30_000_000;
/// The most states that are kept to replay from.
const MOST_CHECKPOINTS: usize = 512;

struct Tidier<'a> {
    problem: &'a Problem<'a>,
    placements: Vec<Placement>,
    least: i128,
    /// States on the way, in time order. Each pass goes backwards, so those that it needs are still true.
    checkpoints: Vec<State<'a>>,
    ticks_left: usize,
}

/// `plan` without any order that it can do without and still score `least`.
pub fn tidied(problem: &Problem, plan: &Plan, least: i128) -> Plan {
    let ticks_left = MOST_EFFORT / (problem.game.items().len() + 4);
    let mut tidier =
        Tidier { problem, placements: plan.placements().to_vec(), least, checkpoints: Vec::new(), ticks_left };
    while tidier.drop_singles() || tidier.drop_pairs() {
        tidier.placements.retain(|placement| placement.count > 0);
    }
    problem.plan(tidier.placements)
}

impl<'a> Tidier<'a> {
    fn drop_singles(&mut self) -> bool {
        self.set_checkpoints();
        let mut has_dropped = false;
        for index in (0..self.placements.len()).rev() {
            has_dropped |= self.lower(&[index]);
        }
        has_dropped
    }

    /// An order and a later one that consumes what it gave may be useless only together.
    fn drop_pairs(&mut self) -> bool {
        let game = self.problem.game;
        let mut has_dropped = false;
        for first in (0..self.placements.len()).rev() {
            let gives = &game[self.placements[first].order].gives;
            let consumes =
                |order: &Order| order.cost.iter().any(|(paid, _)| gives.iter().any(|(given, _)| given == paid));
            if self.ticks_left > 0 && game.orders().iter().any(consumes) {
                for second in first + 1..self.placements.len() {
                    has_dropped |= consumes(&game[self.placements[second].order]) && self.lower(&[first, second]);
                }
            }
        }
        has_dropped
    }

    fn set_checkpoints(&mut self) {
        let mut state = self.problem.start.clone();
        self.checkpoints = vec![state.clone()];
        for index in (0..self.placements.len()).step_by(self.placements.len() / MOST_CHECKPOINTS + 1) {
            let tick = self.placements[index].tick;
            if tick > state.tick() && self.play(&mut state, tick) {
                self.checkpoints.push(state.clone());
            }
        }
    }

    /// Returns false if a rule breaks, or the effort is spent.
    fn play(&mut self, state: &mut State<'a>, end: Tick) -> bool {
        let first = self.placements.partition_point(|placement| placement.tick < state.tick());
        let mut rest = self.placements[first..].iter().filter(|placement| placement.count > 0).peekable();
        let mut orders = Vec::new();
        while state.tick() < end {
            orders.clear();
            orders.extend(std::iter::from_fn(|| rest.next_if(|placement| placement.tick == state.tick())));
            if self.ticks_left == 0 || state.step(&orders).is_err() {
                return false;
            }
            self.ticks_left -= 1;
        }
        true
    }

    fn change(&mut self, indices: &[usize], by: i128) {
        for &index in indices {
            self.placements[index].count += by;
        }
    }

    /// Lowers some counts together, the earliest first, as far as the plan allows. Returns whether they fell.
    fn lower(&mut self, indices: &[usize]) -> bool {
        let checkpoint = self.checkpoints.partition_point(|state| state.tick() <= self.placements[indices[0]].tick) - 1;
        let (mut step, mut has_fallen) = (1, false);
        loop {
            step = indices.iter().map(|&index| self.placements[index].count).fold(step, i128::min);
            if step == 0 || self.ticks_left == 0 {
                return has_fallen;
            }
            self.change(indices, -step);
            let mut state = self.checkpoints[checkpoint].clone();
            let is_valid = self.play(&mut state, Tick(self.problem.end));
            if is_valid && self.problem.score_at_end(&state).is_ok_and(|score| score >= Some(self.least)) {
                (step, has_fallen) = (step.saturating_mul(2), true);
            } else {
                self.change(indices, step);
                step /= 2;
            }
        }
    }
}
