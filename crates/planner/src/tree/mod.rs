//! Branch and bound on the linear relaxation. It suits games with large counts or many kinds of order.
//!
//! The search goes in rounds. Each round takes the most promising nodes and dives from each, and what the dives found
//! is merged in their order. The size of a round depends only on the work done, so threads change nothing but the time.

mod branch;
mod certificate;
mod dive;
mod fork;
mod node;
mod round;
mod scaling;
mod tighten;

use std::collections::BinaryHeap;
use std::sync::Arc;

use branch::Branch;
use dive::Dive;
use fork::Experience;
use node::{Level, Node, Queued};
use scaling::{Scaled, extent};

use crate::SolveError;
use crate::budget::{Budget, Work};
use crate::problem::{Incumbent, Problem};
use crate::program::{NoProgram, Program, Range, Role, approximate};
use crate::search::{Search, Turn};
use crate::simplex::Ending;

/// A round grows by a dive for each this much work done, up to the largest.
const WORK_PER_DIVE: Work = 15_000;
const LARGEST_ROUND: u64 = 32;
const FULL_DIVE_EVERY: u64 = 8;
/// Amounts past this leave the programme no room to count in.
const LARGEST_AMOUNT: f64 = 1e33;

pub struct Tree {
    program: Program,
    scaled: Scaled,
    root: Node,
    queue: BinaryHeap<Queued>,
    /// Nodes left while memory is short. They go first, latest first, so the search is depth-first and grows no more.
    stack: Vec<Node>,
    bytes: usize,
    experience: Experience,
    work: Work,
    dives: u64,
    serial: u64,
    /// What was wanted when the root was last tightened, and the work after which it is worth tightening again.
    tightened: (i128, Work),
}

impl Tree {
    pub fn new(problem: &Problem, program: Program, budget: &Budget) -> Result<Self, SolveError> {
        let mut scaled = Scaled::by_bounds(&program);
        let (mut root, sizes) = solve_root(problem, &program, &scaled, budget)?;
        let fitted = Scaled::new(&program, |column| sizes[column]);
        if scaled.objective_unit > 64.0 * fitted.objective_unit {
            scaled = fitted;
            root = solve_root(problem, &program, &scaled, budget)?.0;
        }
        Ok(Self::planted(program, scaled, root, Incumbent::ANYTHING))
    }

    fn planted(program: Program, scaled: Scaled, root: Node, wanted: i128) -> Self {
        let mut tree = Self {
            experience: Experience::new(program.width()),
            program,
            scaled,
            root: root.clone(),
            queue: BinaryHeap::new(),
            stack: Vec::new(),
            bytes: 0,
            work: 0,
            dives: 0,
            serial: 0,
            tightened: (wanted, 0),
        };
        tree.leave(root, usize::MAX);
        tree
    }

    /// Starts afresh on a smaller programme, if what is now wanted settles enough of this one.
    fn replant(&mut self, problem: &Problem, incumbent: &Incumbent, budget: &Budget) {
        let mut branch = Branch::new(&self.program, &self.scaled, problem.pruning.propagation);
        let mut dive = Dive::new(problem, budget, incumbent, Experience::new(0));
        let ending = dive.metered(&mut branch, |dive, branch| dive.tighten(branch, &mut self.root));
        self.work += dive.work;
        self.tightened = (incumbent.wanted, self.work + 4 * dive.work);
        let ranges = branch.domain.ranges();
        let open: Vec<usize> = (0..self.program.width()).filter(|&column| !ranges[column].is_fixed()).collect();
        let smaller = match ending {
            None => Err(NoProgram::Infeasible),
            Some(Ending::Optimal) if 4 * open.len() < 3 * self.program.width() => {
                self.program.within(ranges, |column| branch.nearest(column))
            }
            Some(_) => return,
        };
        match smaller {
            Ok(program) => {
                let size = |column: usize| extent(program.ranges[column]).min(self.scaled.size_of(open[column]));
                let scaled = Scaled::new(&program, size);
                let Ok((root, _)) = solve_root(problem, &program, &scaled, budget) else { return };
                let root = Node { bound: root.bound.min(self.bound()), ..root };
                *self = Self { work: self.work, ..Self::planted(program, scaled, root, incumbent.wanted) };
            }
            Err(NoProgram::Infeasible) => (self.queue, self.stack) = Default::default(),
            Err(NoProgram::TooLarge) => {}
        }
    }

    fn leave(&mut self, mut node: Node, memory: usize) {
        self.serial += 1;
        node.serial = self.serial;
        self.bytes += node.bytes();
        if self.bytes > memory { self.stack.push(node) } else { self.queue.push(Queued(node.promise(), node)) }
    }

    fn take(&mut self, wanted: i128) -> Option<Node> {
        loop {
            let node = self.stack.pop().or_else(|| Some(self.queue.pop()?.1))?;
            self.bytes -= node.bytes();
            if node.bound >= wanted {
                return Some(node);
            }
        }
    }

    /// How far a dive from `node` may fall. Some go all the way, to find plans; the rest keep near the best bound.
    fn floor(&mut self, node: &Node, wanted: i128) -> Level {
        self.dives += 1;
        if wanted == Incumbent::ANYTHING || self.dives.is_multiple_of(FULL_DIVE_EVERY) {
            return Level::LOWEST;
        }
        node.promise().plus(-0.5 * node.level.above(Level::of(wanted)))
    }

    fn round(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        let size = (1 + self.work / WORK_PER_DIVE).min(LARGEST_ROUND);
        let mut tasks = Vec::new();
        while let Some(node) = (tasks.len() < size as usize).then(|| self.take(incumbent.wanted)).flatten() {
            tasks.push((self.floor(&node, incumbent.wanted), node));
        }
        let dives = budget.map(
            tasks,
            || Branch::new(&self.program, &self.scaled, problem.pruning.propagation),
            |branch, (floor, node)| {
                let mut dive = Dive { floor, ..Dive::new(problem, budget, incumbent, self.experience.clone()) };
                dive.run(branch, node);
                dive
            },
        );
        for dive in dives {
            self.work += dive.work + 1;
            dive.incumbent.best.into_iter().for_each(|(value, plan)| _ = incumbent.accept(value, plan));
            dive.experience.news.into_iter().for_each(|lesson| self.experience.absorb(lesson));
            dive.left.into_iter().for_each(|node| self.leave(node, budget.options.memory / 2));
        }
    }
}

impl Search for Tree {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Turn {
        let until = self.work + work;
        while !(self.queue.is_empty() && self.stack.is_empty()) {
            if self.work >= until || incumbent.is_satisfied() || budget.is_spent() {
                return Turn::Paused;
            }
            if self.dives > 0 && incumbent.wanted > self.tightened.0 && self.work >= self.tightened.1 {
                self.replant(problem, incumbent, budget);
            }
            self.round(problem, incumbent, budget);
        }
        Turn::Finished
    }

    fn bound(&self) -> i128 {
        let open = self.queue.iter().map(|queued| &queued.1).chain(&self.stack);
        open.map(|node| node.bound).max().unwrap_or(-Range::ENDLESS)
    }
}

/// Solves the first relaxation. Returns its node, and the size of each column in its solution.
fn solve_root(
    problem: &Problem,
    program: &Program,
    scaled: &Scaled,
    budget: &Budget,
) -> Result<(Node, Vec<f64>), SolveError> {
    let mut branch = Branch::new(program, scaled, false);
    let mut ending = Ending::OutOfPivots;
    for _ in 0..program.ranges.len().div_ceil(10) {
        ending = branch.simplex.solve(f64::INFINITY, 200);
        if ending != Ending::OutOfPivots || budget.is_spent() {
            break;
        }
    }
    budget.pivots.add(branch.simplex.pivots);
    let sizes: Vec<f64> = (0..program.width()).map(|column| branch.value(column).abs()).collect();
    let is_too_large = |(size, column): (&f64, &crate::program::Column)| {
        *size > approximate(column.ceiling).min(LARGEST_AMOUNT) && column.role != Role::Gate
    };
    if ending == Ending::Optimal
        && (branch.simplex.is_unbounded() || sizes.iter().zip(&program.columns).any(is_too_large))
    {
        return Err(problem.free_order().map_or(SolveError::OutOfRange, SolveError::Unbounded));
    }
    let bound = branch.certify(ending, Incumbent::ANYTHING, false).bound;
    let basis = Arc::new(branch.simplex.basis());
    Ok((
        Node {
            path: None,
            decision: None,
            basis,
            origin: None,
            bound,
            level: branch.level(),
            rounding: 0.0,
            serial: 0,
        },
        sizes,
    ))
}
