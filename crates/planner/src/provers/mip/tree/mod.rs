//! Branch and bound on the linear relaxation. It suits games with large counts or many kinds of order.
//!
//! The invariant: every solution that is worth what is wanted lies in a node of the frontier. A branching splits a
//! range in two, and a node or part of a range is dropped only by propagation, by a safe bound, or because its one
//! plan has been replayed. What is wanted only rises, so what was dropped stays unwanted. An empty frontier is a proof.
//!
//! The search goes in batches. Each batch takes the best nodes and dives from each, and what the dives found is merged
//! in their order. The size of a batch depends only on the work done, so threads change nothing but the time.

mod branching;
mod dive;
mod duals;
mod frontier;
mod neighbourhood;
mod node;
mod probing;
mod pseudocosts;
mod root;
mod rounding;
mod safe_bound;
mod scaling;
mod subproblem;

use dive::Dive;
use frontier::{Frontier, Task};
use neighbourhood::Neighbourhoods;
use pseudocosts::Pseudocosts;
use root::Root;
use subproblem::{Pruned, Subproblem};

use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem};
use crate::provers::mip::program::{NoProgram, Program};
use crate::provers::mip::simplex::LpStatus;
use crate::search::{Search, Status};

/// A batch grows by a dive for each this much work done, up to the largest.
const WORK_PER_DIVE: Work = 15_000;
const LARGEST_BATCH: u64 = 32;
/// After probing, the search does this many times as much other work before it probes again.
const WORK_BETWEEN_PROBES: Work = 4;

pub struct Tree {
    root: Root,
    frontier: Frontier,
    pseudocosts: Pseudocosts,
    has_rounded: bool,
    work: Work,
    /// What was wanted when the root was last probed.
    probed_for: i128,
    /// The work from which it may be probed again.
    next_probe: Work,
    neighbourhoods: Neighbourhoods,
}

impl Tree {
    pub fn new(program: Program) -> Self {
        Self::of_root(Root::new(program))
    }

    fn of_root(root: Root) -> Self {
        Self {
            pseudocosts: Pseudocosts::new(root.program.width()),
            root,
            frontier: Frontier::default(),
            has_rounded: false,
            work: 0,
            probed_for: Incumbent::ANYTHING,
            next_probe: 0,
            neighbourhoods: Neighbourhoods::SOON,
        }
    }

    /// Looks for a first plan, far more cheaply than a dive does.
    fn round_root(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        let mut subproblem =
            Subproblem::new(&self.root.program, &self.root.scaled, problem.pruning.propagation, budget);
        let mut dive = Dive::new(problem, budget, incumbent, Pseudocosts::new(0));
        subproblem.load(&self.root.node);
        dive.metered(&mut subproblem, |dive, subproblem| {
            if subproblem.solve(Incumbent::ANYTHING) == LpStatus::Optimal {
                dive.round(subproblem);
            }
        });
        self.work += dive.work;
        if let Some(found) = dive.incumbent.best {
            incumbent.accept(found);
        }
    }

    /// Probes the root, and restarts on a smaller programme if that fixes a quarter of the columns.
    ///
    /// The frontier can be thrown away then, because the new root holds every wanted solution of the old one.
    fn try_restart(&mut self, problem: &Problem, incumbent: &Incumbent, budget: &Budget) {
        let bound = self.bound();
        let mut subproblem =
            Subproblem::new(&self.root.program, &self.root.scaled, problem.pruning.propagation, budget);
        let mut dive = Dive::new(problem, budget, incumbent, Pseudocosts::new(0));
        let probed = dive.metered(&mut subproblem, |dive, subproblem| dive.probe(subproblem, &mut self.root.node));
        self.work += dive.work;
        self.probed_for = incumbent.wanted;
        self.next_probe = self.work + WORK_BETWEEN_PROBES * dive.work;
        let smaller = match probed {
            Err(Pruned) => Err(NoProgram::Infeasible),
            Ok(LpStatus::Optimal) if 4 * subproblem.open_columns().len() < 3 * subproblem.program.width() => {
                Root::of_subproblem(&subproblem, bound.min(self.root.node.bound), incumbent.wanted)
            }
            Ok(_) => return,
        };
        match smaller {
            Ok(root) => {
                self.pseudocosts = Pseudocosts::new(root.program.width());
                self.root = root;
            }
            // The solved root stays, and with an empty frontier the search is finished.
            Err(NoProgram::Infeasible) => {}
            Err(NoProgram::TooLarge) => return,
        }
        self.frontier = Frontier::default();
    }

    fn dive_batch(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        // A large programme gets smaller batches, since its dives are long.
        let size = (1 + self.work / WORK_PER_DIVE).min(LARGEST_BATCH).min(2 + self.frontier.dives / 4);
        let dives = budget.map(
            (0..size).map_while(|_| self.frontier.take(incumbent.wanted)).collect(),
            || Subproblem::new(&self.root.program, &self.root.scaled, problem.pruning.propagation, budget),
            |subproblem, Task { node, stop_below }| {
                let mut dive = Dive { stop_below, ..Dive::new(problem, budget, incumbent, self.pseudocosts.clone()) };
                dive.metered(subproblem, |dive, subproblem| dive.descend(subproblem, node));
                dive
            },
        );
        for dive in dives {
            self.work += dive.work + 1;
            if let Some(found) = dive.incumbent.best {
                incumbent.accept(found);
            }
            self.pseudocosts.merge(dive.pseudocosts);
            for node in dive.open_nodes {
                self.frontier.push(node, problem.memory / 2);
            }
            if let Some(node) = dive.paused {
                self.frontier.paused.push(Task { node, stop_below: dive.stop_below });
            }
        }
    }

    /// Does one piece of work.
    fn step(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Status {
        if !self.root.is_solved() {
            self.work += self.root.solve_further(budget);
            if self.root.is_solved() {
                self.frontier.push(self.root.node.clone(), usize::MAX);
            }
            // A free order only makes it easy to find a plan that will do.
            let is_harmless = incumbent.any_will_do && problem.free_order().is_some();
            return if self.root.is_out_of_range && !is_harmless { Status::Endless } else { Status::Paused };
        }
        if self.frontier.is_empty() {
            return Status::Finished;
        }
        if !self.has_rounded {
            self.has_rounded = true;
            self.round_root(problem, incumbent, budget);
        } else if (self.frontier.dives > 0 || incumbent.best.is_some())
            && incumbent.wanted > self.probed_for
            && self.work >= self.next_probe
        {
            self.try_restart(problem, incumbent, budget);
        } else if self.work >= self.neighbourhoods.due_at {
            self.search_neighbourhood(problem, incumbent, budget);
        } else {
            self.dive_batch(problem, incumbent, budget);
        }
        Status::Paused
    }
}

impl Search for Tree {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let start = self.work;
        let mut status = Status::Paused;
        while status == Status::Paused && self.work < start + work && !incumbent.is_satisfied() && !budget.is_spent() {
            status = self.step(problem, incumbent, budget);
        }
        budget.work.add(self.work - start);
        status
    }

    fn bound(&self) -> i128 {
        if self.root.is_solved() { self.frontier.bound() } else { self.root.node.bound }
    }
}
