//! Branch and bound on the linear relaxation. It suits games with large counts or many kinds of order.
//!
//! The search goes in rounds. Each round takes the most promising nodes and dives from each, and what the dives found
//! is merged in their order. The size of a round depends only on the work done, so threads change nothing but the time.

mod branch;
mod branching;
mod dive;
mod frontier;
mod node;
mod probing;
mod root;
mod round;
mod safe_bound;
mod scaling;

use branch::Branch;
use branching::Experience;
use dive::Dive;
use frontier::Frontier;
use root::Root;

use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem};
use crate::provers::mip::program::{NoProgram, Program};
use crate::provers::mip::simplex::Ending;
use crate::search::{Search, Status};

/// A round grows by a dive for each this much work done, up to the largest.
const WORK_PER_DIVE: Work = 15_000;
const LARGEST_ROUND: u64 = 32;

pub struct Tree {
    root: Root,
    frontier: Frontier,
    experience: Experience,
    has_rounded: bool,
    work: Work,
    /// What was wanted when the root was last tightened, and the work after which it is worth tightening again.
    tightened: (i128, Work),
}

impl Tree {
    pub fn new(program: Program) -> Self {
        let (experience, tightened) = (Experience::new(program.width()), (Incumbent::ANYTHING, 0));
        Self {
            root: Root::new(program),
            frontier: Frontier::default(),
            experience,
            has_rounded: false,
            work: 0,
            tightened,
        }
    }

    /// A first plan, far cheaper than a dive's.
    fn round_off(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        let mut branch = Branch::new(&self.root.program, &self.root.scaled, problem.pruning.propagation);
        let mut dive = Dive::new(problem, budget, incumbent, Experience::new(0));
        branch.load(&self.root.node);
        dive.metered(&mut branch, |dive, branch| {
            (branch.solve(Incumbent::ANYTHING) == Ending::Optimal).then(|| dive.round_off(branch))
        });
        self.work += dive.work;
        dive.incumbent.best.into_iter().for_each(|(value, plan)| _ = incumbent.accept(value, plan));
    }

    /// Starts afresh on a smaller programme, if what is now wanted settles a quarter of this one.
    fn replant(&mut self, problem: &Problem, incumbent: &Incumbent, budget: &Budget) {
        let bound = self.bound();
        let mut branch = Branch::new(&self.root.program, &self.root.scaled, problem.pruning.propagation);
        let mut dive = Dive::new(problem, budget, incumbent, Experience::new(0));
        let ending = dive.metered(&mut branch, |dive, branch| dive.tighten(branch, &mut self.root.node));
        self.work += dive.work;
        self.tightened = (incumbent.wanted, self.work + 4 * dive.work);
        let smaller = match ending {
            None => Err(NoProgram::Infeasible),
            Some(Ending::Optimal) if 4 * branch.open_columns().len() < 3 * branch.program.width() => {
                Root::of_branch(&branch, bound.min(self.root.node.bound), incumbent.wanted)
            }
            Some(_) => return,
        };
        match smaller {
            Ok(root) => (self.experience, self.root) = (Experience::new(root.program.width()), root),
            Err(NoProgram::Infeasible) => {}
            Err(NoProgram::TooLarge) => return,
        }
        self.frontier = Frontier::default();
    }

    fn round(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        // A large programme gets smaller rounds, since its dives are long.
        let size = (1 + self.work / WORK_PER_DIVE).min(LARGEST_ROUND).min(2 + self.frontier.dives / 4);
        let dives = budget.map(
            (0..size).map_while(|_| self.frontier.take(incumbent.wanted)).collect(),
            || Branch::new(&self.root.program, &self.root.scaled, problem.pruning.propagation),
            |branch, (floor, node)| {
                let mut dive = Dive { floor, ..Dive::new(problem, budget, incumbent, self.experience.clone()) };
                dive.metered(branch, |dive, branch| dive.descend(branch, node));
                dive
            },
        );
        for dive in dives {
            self.work += dive.work + 1;
            dive.incumbent.best.into_iter().for_each(|(value, plan)| _ = incumbent.accept(value, plan));
            dive.experience.news.into_iter().for_each(|lesson| self.experience.absorb(lesson));
            dive.left.into_iter().for_each(|node| self.frontier.leave(node, problem.memory / 2));
            self.frontier.paused.extend(dive.paused.map(|node| (dive.floor, node)));
        }
    }

    /// Does one piece of work. `None` if there is more to do.
    fn step(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Option<Status> {
        if !self.root.is_solved() {
            self.work += self.root.solve_on(budget);
            if self.root.is_solved() {
                self.frontier.leave(self.root.node.clone(), usize::MAX);
            }
            // A free order only makes it easy to find a plan that will do.
            let is_harmless = incumbent.any_will_do && problem.free_order().is_some();
            return (self.root.is_out_of_range && !is_harmless).then_some(Status::Endless);
        }
        if self.frontier.is_empty() {
            return Some(Status::Finished);
        }
        if !std::mem::replace(&mut self.has_rounded, true) {
            self.round_off(problem, incumbent, budget);
        } else if (self.frontier.dives > 0 || incumbent.best.is_some())
            && incumbent.wanted > self.tightened.0
            && self.work >= self.tightened.1
        {
            self.replant(problem, incumbent, budget);
        } else {
            self.round(problem, incumbent, budget);
        }
        None
    }
}

impl Search for Tree {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let (start, mut turn) = (self.work, None);
        while turn.is_none() && self.work < start + work && !incumbent.is_satisfied() && !budget.is_spent() {
            turn = self.step(problem, incumbent, budget);
        }
        budget.work.add(self.work - start);
        turn.unwrap_or(Status::Paused)
    }

    fn bound(&self) -> i128 {
        if self.root.is_solved() { self.frontier.bound() } else { self.root.node.bound }
    }
}
