//! Takes the useless orders out of a plan.

use std::time::Duration;

use warcouncil_economy::{Order, Placement, Plan, State, Tick};
use web_time::Instant;

use crate::budget::{Budget, Work};
use crate::model::Problem;

/// Tidying ends after this much, which only a plan of very many ticks or orders comes to.
const MOST_WORK: Work = 400_000;
/// How long tidying may go on once a limit is reached.
const GRACE: Duration = Duration::from_millis(50);
/// The most states that are kept to replay from.
const MOST_CHECKPOINTS: usize = 512;
/// The most placements, and the most ticks played one by one, between two looks at the limits.
const STRETCH_PLACEMENTS: usize = 32;
const STRETCH_TICKS: u32 = 4_096;

struct Tidier<'a> {
    problem: &'a Problem<'a>,
    placements: Vec<Placement>,
    least: i128,
    /// States on the way, in time order. Each pass goes backwards, so those that it needs are still true.
    checkpoints: Vec<State<'a>>,
    work_left: Work,
    budget: &'a Budget<'a>,
    /// When a limit was first seen to be reached.
    overdue_since: Option<Instant>,
}

/// `plan` without any order that it can do without and still score `least`.
pub fn tidied(problem: &Problem, plan: &Plan, least: i128, budget: &Budget) -> Plan {
    let mut tidier = Tidier {
        problem,
        placements: plan.placements().to_vec(),
        least,
        checkpoints: Vec::new(),
        work_left: MOST_WORK,
        budget,
        overdue_since: None,
    };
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
            if self.work_left > 0 && game.orders().iter().any(consumes) {
                self.work_left = self.work_left.saturating_sub((self.placements.len() - first) as Work / 64);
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

    /// Returns false if a rule breaks, or the work is spent.
    fn play(&mut self, state: &mut State<'a>, end: Tick) -> bool {
        let problem = self.problem;
        let mut rest = &self.placements[self.placements.partition_point(|placement| placement.tick < state.tick())..];
        let longest = if problem.origin.waits_are_quick { end.0 } else { STRETCH_TICKS };
        // Most changes break a rule soon, so the plan is copied and played in stretches.
        while state.tick() < end {
            if self.budget.is_spent() && self.overdue_since.get_or_insert_with(Instant::now).elapsed() > GRACE {
                self.work_left = 0;
            }
            let from = state.tick().0;
            let until = rest.get(STRETCH_PLACEMENTS).map_or(end.0, |it| it.tick.0.max(from + 1));
            let until = Tick(until.min(from + longest).min(end.0));
            let (stretch, later) = rest.split_at(rest.partition_point(|placement| placement.tick < until));
            if self.work_left == 0 {
                return false;
            }
            let played = state.play(&Plan::new(until, stretch.iter().copied()), until);
            let work = problem.replay_work_between(Tick(from), state.tick(), stretch.len());
            self.work_left = self.work_left.saturating_sub(work);
            if played.is_err() {
                return false;
            }
            rest = later;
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
            if step == 0 || self.work_left == 0 {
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
