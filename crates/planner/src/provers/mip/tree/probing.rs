//! Probing at the root: once there is a plan to beat, fixes the counts that no better plan can lower.

use super::dive::Dive;
use super::node::{Decision, Node};
use super::subproblem::{Pruned, Subproblem};
use crate::provers::mip::program::Range;
use crate::provers::mip::simplex::LpStatus;

/// Later counts lose less by falling, so probing ends after this many failures in a row.
const MOST_MISSES: u32 = 3;
const STRIDE: usize = 12;

impl Dive<'_> {
    /// Leaves `subproblem` solved, with ranges that every wanted solution lies in.
    pub fn probe(&mut self, subproblem: &mut Subproblem, root: &mut Node) -> Result<LpStatus, Pruned> {
        subproblem.load(root);
        self.solve_and_narrow(subproblem, None, &mut root.bound)?;
        let is_at_most = |&column: &usize| subproblem.nearest(column) == subproblem.domain.ranges()[column].most;
        let candidates: Vec<usize> = subproblem.program.branching_columns().filter(is_at_most).collect();
        // Fixing one count fixes most of those before it too, so the first pass goes in strides.
        for (stride, most_misses) in [(STRIDE, 1), (1, MOST_MISSES)] {
            let mut misses = 0;
            for &column in candidates.iter().skip(stride - 1).step_by(stride) {
                if misses >= most_misses || self.budget.is_spent() {
                    break;
                }
                let is_fixed = self.probe_down(subproblem, column, root.bound)?;
                misses = if is_fixed { 0 } else { misses + 1 };
            }
        }
        self.solve_and_narrow(subproblem, None, &mut root.bound)
    }

    /// Tries a column below the top of its range. If that is pruned, every wanted solution has it at the top, where it
    /// is then fixed. Returns whether it is fixed.
    ///
    /// Reduced-cost fixing misses such a column when its top comes from propagation: the rows hold it there, so its
    /// reduced cost is zero.
    fn probe_down(&mut self, subproblem: &mut Subproblem, column: usize, mut bound: i128) -> Result<bool, Pruned> {
        let Range { least, most } = subproblem.domain.ranges()[column];
        if least == most {
            return Ok(true);
        }
        let mark = subproblem.domain.mark();
        let lower = Decision::plain(column, Range::at_most(most - 1));
        let may_fall = self.solve_and_narrow(subproblem, Some(lower), &mut bound).is_ok();
        subproblem.backtrack(mark);
        if may_fall {
            return Ok(false);
        }
        subproblem.domain.narrow(column, Range::at_least(most))?;
        subproblem.domain.propagate()?;
        Ok(true)
    }
}
