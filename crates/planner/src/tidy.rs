//! Takes the useless orders out of a plan.

use warcouncil_economy::{Placement, Plan};

use crate::problem::Problem;

/// Tidying ends after replaying about this many amounts, which only a plan of very many ticks and orders comes to.
const MOST_EFFORT: usize = 30_000_000;

struct Tidier<'a> {
    problem: &'a Problem<'a>,
    placements: Vec<Placement>,
    least: i128,
    replays_left: usize,
}

/// `plan` without any order that it can do without and still be worth `least`.
pub fn tidied(problem: &Problem, plan: &Plan, least: i128) -> Plan {
    let effort = (problem.ticks() + 1) as usize * (problem.game.items().len() + 4);
    let mut tidier =
        Tidier { problem, placements: plan.placements().to_vec(), least, replays_left: MOST_EFFORT / effort };
    while tidier.drop_singles() || tidier.drop_pairs() {
        tidier.placements.retain(|placement| placement.count > 0);
    }
    problem.plan(tidier.placements)
}

impl Tidier<'_> {
    fn drop_singles(&mut self) -> bool {
        (0..self.placements.len()).rev().filter(|&index| self.lower(&[index])).count() > 0
    }

    /// An order and a later one that consumes what it gave may be useless only together.
    fn drop_pairs(&mut self) -> bool {
        let (game, placements) = (self.problem.game, &self.placements);
        let feeds = |&[first, second]: &[usize; 2]| {
            let (gives, cost) = (&game[placements[first].order].gives, &game[placements[second].order].cost);
            gives.iter().any(|given| cost.iter().any(|paid| paid.0 == given.0))
        };
        let pairs = (0..placements.len()).rev().flat_map(|second| (0..second).map(move |first| [first, second]));
        let pairs: Vec<_> = pairs.filter(feeds).take(self.replays_left).collect();
        pairs.iter().filter(|pair| self.lower(*pair)).count() > 0
    }

    /// Lowers some counts together as far as the plan allows. Returns whether they fell.
    fn lower(&mut self, indices: &[usize]) -> bool {
        let (mut step, mut has_fallen) = (1, false);
        loop {
            step = indices.iter().map(|&index| self.placements[index].count).fold(step, i128::min);
            if step == 0 || self.replays_left == 0 {
                return has_fallen;
            }
            self.replays_left -= 1;
            indices.iter().for_each(|&index| self.placements[index].count -= step);
            let value = self.problem.evaluate(&self.problem.plan(self.placements.iter().copied()));
            if value.is_some_and(|value| value >= self.least) {
                (step, has_fallen) = (step.saturating_mul(2), true);
            } else {
                indices.iter().for_each(|&index| self.placements[index].count += step);
                step /= 2;
            }
        }
    }
}
