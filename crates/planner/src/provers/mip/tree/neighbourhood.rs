//! Large-neighbourhood search: a small tree on the counts that lie between a relaxation and the best plan.
//!
//! In a small game nearly all the work is in finding the best plan, and little in the proof that follows. This finds
//! plans and proves nothing: the main tree keeps all its nodes.

use super::Tree;
use super::dive::Dive;
use super::node::Node;
use super::pseudocosts::Pseudocosts;
use super::root::Root;
use super::subproblem::Subproblem;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem};
use crate::provers::mip::program::{Range, Role};
use crate::search::Status;

/// The main tree does this much work first, and a small tree may take this much beyond its share.
const HEAD_START: Work = 5_000;
/// That share is one part in this many of the work so far.
const PARTS: Work = 8;
/// About what it takes to write a small programme, for each variable of the whole one.
const SETTING_UP: Work = 1;

/// When to search the next neighbourhood.
pub struct Neighbourhoods {
    /// The main tree's work by then.
    pub due_at: Work,
    /// How many in a row have had no better plan.
    misses: u64,
}

impl Neighbourhoods {
    pub const SOON: Self = Self { due_at: HEAD_START, misses: 0 };
    const NEVER: Self = Self { due_at: Work::MAX, misses: 0 };
}

impl Tree {
    /// Searches around the relaxation of the most promising node. Each miss makes the wait for the next one longer.
    pub(super) fn search_neighbourhood(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        let (start, wanted) = (self.work, incumbent.wanted);
        let mut subproblem =
            Subproblem::new(&self.root.program, &self.root.scaled, problem.pruning.propagation, budget);
        let mut dive = Dive::new(problem, budget, incumbent, Pseudocosts::new(0));
        let node = self.frontier.most_promising().unwrap_or(&self.root.node);
        let margin = i128::from(self.neighbourhoods.misses % 2);
        let root = dive.metered(&mut subproblem, |dive, subproblem| {
            dive.narrow_to_neighbourhood(subproblem, node, incumbent, margin)?;
            Root::of_subproblem(subproblem, node.bound, wanted).ok()
        });
        self.work += dive.work + SETTING_UP * self.root.program.ranges.len() as Work;
        if let Some(root) = root {
            let mut small = Self { probed_for: wanted, neighbourhoods: Neighbourhoods::NEVER, ..Self::of_root(root) };
            let mut status = Status::Paused;
            while status == Status::Paused
                && small.work < HEAD_START + start / PARTS
                && !incumbent.is_satisfied()
                && !budget.is_spent()
            {
                status = small.step(problem, incumbent, budget);
            }
            self.work += small.work;
        }
        let misses = if incumbent.wanted > wanted { 0 } else { self.neighbourhoods.misses + 1 };
        self.neighbourhoods = Neighbourhoods { due_at: self.work + (self.work - start) * (2 + misses / 6), misses };
    }
}

impl Dive<'_> {
    /// Keeps each count within `margin` of the whole numbers from its relaxed value to that in the best plan.
    fn narrow_to_neighbourhood(
        &mut self,
        subproblem: &mut Subproblem,
        node: &Node,
        incumbent: &Incumbent,
        margin: i128,
    ) -> Option<()> {
        let (program, mut bound) = (subproblem.program, node.bound);
        subproblem.load(node);
        self.solve_and_narrow(subproblem, node.decision, &mut bound).ok()?;
        let around = |column: usize| match subproblem.floor_if_fractional(column) {
            Some(floor) => Range { least: floor, most: floor + 1 },
            None => Range::exactly(subproblem.nearest(column)),
        };
        let mut ranges: Vec<Range> = (0..program.width()).map(around).collect();
        for (column, count) in incumbent.plan().map_or(Vec::new(), |plan| program.counts_in(plan)) {
            ranges[column] = Range { least: ranges[column].least.min(count), most: ranges[column].most.max(count) };
        }
        for (column, Range { least, most }) in ranges.into_iter().enumerate() {
            if matches!(program.columns[column].role, Role::Count(_)) {
                let widened = Range {
                    least: least.saturating_sub(margin).max(-Range::INFINITY),
                    most: most.saturating_add(margin),
                };
                // Fixing by reduced costs may have ruled all of it out. The count then keeps the range that it has.
                subproblem.domain.narrow(column, widened).ok();
            }
        }
        subproblem.domain.propagate().ok()
    }
}
