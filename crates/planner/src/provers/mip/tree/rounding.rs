//! A rounding heuristic: makes a plan from a relaxation by fixing its counts in time order. It proves nothing.

use super::dive::Dive;
use super::node::LpValue;
use super::subproblem::Subproblem;
use crate::budget::Work;
use crate::provers::mip::program::Range;
use crate::provers::mip::simplex::LpStatus;

/// It cannot be paused, so on a very large programme it is given up.
const MOST_WORK: Work = 600_000;

impl Dive<'_> {
    /// Offers the plan, if it gets to one. Leaves the subproblem's ranges narrowed, so a dive cannot go on from there.
    pub fn round(&mut self, subproblem: &mut Subproblem) {
        let wanted = self.incumbent.wanted;
        let give_up_at = subproblem.work() + MOST_WORK;
        for column in subproblem.program.branching_columns() {
            let Some(floor) = subproblem.floor_if_fractional(column) else {
                if subproblem.domain.narrow(column, Range::exactly(subproblem.nearest(column))).is_err() {
                    return;
                }
                continue;
            };
            if subproblem.work() >= give_up_at || self.budget.is_spent() || subproblem.domain.propagate().is_err() {
                return;
            }
            let mark = subproblem.domain.mark();
            let up = fix(subproblem, column, floor + 1, wanted);
            subproblem.backtrack(mark);
            let down = fix(subproblem, column, floor, wanted);
            if up.is_none() && down.is_none() {
                return;
            }
            // `None` is below every value.
            if up > down {
                subproblem.backtrack(mark);
                fix(subproblem, column, floor + 1, wanted);
            }
        }
        self.offer(subproblem);
    }
}

/// Fixes a count. Returns the relaxation's value then, if that is still wanted.
fn fix(subproblem: &mut Subproblem, column: usize, count: i128, wanted: i128) -> Option<LpValue> {
    if subproblem.domain.narrow(column, Range::exactly(count)).is_err() || subproblem.domain.propagate().is_err() {
        return None;
    }
    subproblem.sync_bounds();
    if subproblem.solve(wanted) == LpStatus::Optimal { Some(subproblem.lp_value()) } else { None }
}
