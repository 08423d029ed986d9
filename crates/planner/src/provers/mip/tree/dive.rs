//! Follows one node down the tree, and leaves the other child of each branching for later.

use std::sync::Arc;

use super::branching::{Branching, Choice};
use super::node::{Decision, LpValue, Node, Path};
use super::pseudocosts::Pseudocosts;
use super::subproblem::{Pruned, Subproblem};
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem};
use crate::provers::mip::simplex::LpStatus;

/// Reduced-cost fixing can go on in tiny steps, so a node is solved again only this often for it.
const MOST_RESOLVES: u32 = 3;
/// A dive that branches this often on one column is going round in circles.
const MOST_BRANCHINGS: u8 = 4;
const WORK_PER_SLICE: Work = 60_000;
/// Losses overlap, so a node's estimate counts only this share of their sum.
const ROUNDING_SHARE: f64 = 0.5;

/// One dive, with its own copies of what dives learn, so that it does the same on any thread.
pub struct Dive<'a> {
    pub problem: &'a Problem<'a>,
    pub budget: &'a Budget<'a>,
    pub incumbent: Incumbent,
    pub pseudocosts: Pseudocosts,
    /// The dive ends at a node whose estimate is below this.
    pub stop_below: LpValue,
    /// The children that it has not followed.
    pub open_nodes: Vec<Node>,
    /// Where the dive is to go on, if it has had its slice of work.
    pub paused: Option<Node>,
    pub work: Work,
}

impl<'a> Dive<'a> {
    pub fn new(problem: &'a Problem, budget: &'a Budget, incumbent: &Incumbent, pseudocosts: Pseudocosts) -> Self {
        Self {
            problem,
            budget,
            incumbent: incumbent.without_plans(),
            pseudocosts,
            stop_below: LpValue::LOWEST,
            open_nodes: Vec::new(),
            paused: None,
            work: 0,
        }
    }

    /// Counts the work that `task` does.
    pub fn metered<T>(&mut self, subproblem: &mut Subproblem, task: impl FnOnce(&mut Self, &mut Subproblem) -> T) -> T {
        let (work, pivots) = (subproblem.work(), subproblem.simplex.pivots);
        let result = task(self, subproblem);
        self.work += subproblem.work() - work;
        self.budget.pivots.add(subproblem.simplex.pivots - pivots);
        result
    }

    /// Afterwards every wanted solution of `node` lies in [`Self::open_nodes`] or [`Self::paused`].
    pub fn descend(&mut self, subproblem: &mut Subproblem, mut node: Node) {
        let pause_at = subproblem.work() + WORK_PER_SLICE;
        subproblem.load(&node);
        let mut branchings = vec![0u8; subproblem.program.width()];
        loop {
            let mark = subproblem.domain.mark();
            let Ok(Branching { down, up }) = self.process(subproblem, &mut node) else { return };
            let [first, second] = if up.loss < down.loss { [up, down] } else { [down, up] };
            let path = Path::extend(node.path.take(), &subproblem.domain, mark);
            let basis = Arc::new(subproblem.simplex.basis());
            let rounding_loss = (subproblem.rounding_loss(&self.pseudocosts) - first.loss).max(0.0) * ROUNDING_SHARE;
            let [better, worse] = [first, second].map(|decision| Node {
                path: Some(path.clone()),
                decision: Some(decision),
                basis: basis.clone(),
                origin: subproblem.origin.clone(),
                rounding_loss,
                ..node
            });
            self.open_nodes.push(worse);
            branchings[first.column] += 1;
            if better.estimate() < self.stop_below || self.budget.is_spent() {
                self.open_nodes.push(better);
                return;
            }
            if branchings[first.column] >= MOST_BRANCHINGS {
                // Large counts can give way to each other one by one, and never all be whole.
                self.round(subproblem);
                self.open_nodes.push(better);
                return;
            }
            if subproblem.work() > pause_at {
                self.paused = Some(better);
                return;
            }
            node = better;
        }
    }

    /// Solves and narrows a node, updates its bound and value, and chooses how to branch.
    fn process(&mut self, subproblem: &mut Subproblem, node: &mut Node) -> Result<Branching, Pruned> {
        self.budget.nodes.add(1);
        let mut to_apply = node.decision;
        let mut to_observe = node.decision.filter(|decision| decision.distance != 0.0);
        let mut resolves = 0;
        let slice_ends = subproblem.work() + WORK_PER_SLICE;
        loop {
            let result = self.solve_and_narrow(subproblem, to_apply.take(), &mut node.bound);
            if let Some(decision) = to_observe.take() {
                let wanted = self.incumbent.wanted;
                if result.is_ok() {
                    self.pseudocosts.observe(&decision, node.lp_value.above(subproblem.lp_value()));
                } else if wanted != Incumbent::ANYTHING {
                    // A pruned node has lost at least all that it had to spare.
                    self.pseudocosts.observe(&decision, node.lp_value.above(LpValue::of(wanted)));
                }
            }
            if result? != LpStatus::Optimal {
                return self.branch_without_lp(subproblem);
            }
            node.lp_value = subproblem.lp_value();
            let is_cut_off = subproblem.sync_bounds();
            if is_cut_off && resolves < MOST_RESOLVES {
                resolves += 1;
                continue;
            }
            match subproblem.choose_branching(&mut self.pseudocosts, self.incumbent.wanted, slice_ends) {
                Choice::Branch(branching) => return Ok(branching),
                Choice::Forced(decision) => to_apply = Some(decision),
                Choice::Integral => {
                    // That the floats look whole proves nothing, so the node stays open. After a better plan it is
                    // solved again, but not for ever: plans can improve by one at a time, and the limits are looked at
                    // only between nodes.
                    let is_better = self.offer(subproblem);
                    if !is_better || subproblem.work() >= slice_ends {
                        return self.branch_without_lp(subproblem);
                    }
                }
            }
        }
    }

    /// Applies a decision, propagates, solves the relaxation, lowers `bound`, and fixes by reduced costs.
    ///
    /// The simplex's own status prunes nothing: only a conflict in the exact ranges or a safe bound does.
    pub fn solve_and_narrow(
        &mut self,
        subproblem: &mut Subproblem,
        decision: Option<Decision>,
        bound: &mut i128,
    ) -> Result<LpStatus, Pruned> {
        let wanted = self.incumbent.wanted;
        if *bound < wanted || self.incumbent.is_satisfied() {
            return Err(Pruned);
        }
        if let Some(Decision { column, range, .. }) = decision {
            subproblem.domain.narrow(column, range)?;
        }
        subproblem.domain.want(wanted)?;
        subproblem.domain.propagate()?;
        subproblem.sync_bounds();
        let fixes_by_reduced_cost = self.problem.pruning.prices;
        let mut status = subproblem.solve(wanted);
        let mut proved = subproblem.safe_bound(status, wanted, fixes_by_reduced_cost);
        if status != LpStatus::Optimal && proved.bound >= wanted {
            // The exact bound does not bear the simplex out. The pivots' rounding error may be to blame.
            subproblem.simplex.refactorise();
            status = subproblem.solve(Incumbent::ANYTHING);
            proved = subproblem.safe_bound(status, wanted, fixes_by_reduced_cost);
        }
        *bound = proved.bound.min(*bound);
        if *bound < wanted {
            return Err(Pruned);
        }
        for (variable, range) in proved.narrowed {
            subproblem.domain.narrow(variable, range)?;
        }
        subproblem.domain.propagate()?;
        Ok(status)
    }

    /// Branches on any open column. If none is open the node holds one plan, and replaying it settles the node.
    fn branch_without_lp(&mut self, subproblem: &Subproblem) -> Result<Branching, Pruned> {
        if let Some(branching) = subproblem.first_open_branching() {
            return Ok(branching);
        }
        self.offer(subproblem);
        Err(Pruned)
    }

    /// Replays the relaxation's counts, rounded down unless nearly whole. Returns whether that gave a better plan.
    pub fn offer(&mut self, subproblem: &Subproblem) -> bool {
        let count_of = |column: usize| {
            let nearest = subproblem.nearest(column);
            let is_rounded_up = (nearest - subproblem.origin_of(column)) as f64 > subproblem.value(column) + 1e-3;
            (nearest - i128::from(is_rounded_up)).max(subproblem.domain.ranges()[column].least)
        };
        self.incumbent.offer(self.problem, self.problem.plan(subproblem.program.placements(count_of)))
    }
}
