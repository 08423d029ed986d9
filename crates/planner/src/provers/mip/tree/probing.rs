//! Narrows the ranges of the root, once there is a plan to beat.

use super::branch::Branch;
use super::dive::Dive;
use super::node::{Decision, Node};
use crate::provers::mip::program::Range;
use crate::provers::mip::simplex::Ending;

/// Later counts lose less by falling, so the trials end after this many failures in a row.
const MOST_MISSES: u32 = 3;
const STRIDE: usize = 12;

impl Dive<'_> {
    /// Leaves `branch` with the ranges that every wanted plan lies in, and solved. `None` if there is no such plan.
    pub fn tighten(&mut self, branch: &mut Branch, root: &mut Node) -> Option<Ending> {
        branch.load(root);
        self.relax(branch, None, &mut root.bound)?;
        let is_at_top = |&column: &usize| branch.nearest(column) == branch.domain.ranges()[column].most;
        let counts = (0..branch.program.width()).filter(|&column| branch.program.is_counted(column));
        let at_top: Vec<usize> = counts.filter(is_at_top).collect();
        // Settling one count settles most of those before it too, so the trials first go in strides.
        for (stride, most_misses) in [(STRIDE, 1), (1, MOST_MISSES)] {
            let mut misses = 0;
            for &column in at_top.iter().skip(stride - 1).step_by(stride) {
                if misses < most_misses && !self.budget.is_spent() {
                    misses = if self.stays_at_top(branch, column, root.bound)? { 0 } else { misses + 1 };
                }
            }
        }
        self.relax(branch, None, &mut root.bound)
    }

    /// A count that rests on a bound from propagation has no price to narrow it by, so one less of it is tried.
    fn stays_at_top(&mut self, branch: &mut Branch, column: usize, mut bound: i128) -> Option<bool> {
        let (Range { least, most }, mark) = (branch.domain.ranges()[column], branch.domain.mark());
        if least == most {
            return Some(true);
        }
        let may_fall =
            self.relax(branch, Some(Decision::plain(column, Range::at_most(most - 1))), &mut bound).is_some();
        branch.go_back(mark);
        if !may_fall {
            branch.domain.narrow(column, Range::at_least(most)).and_then(|()| branch.domain.propagate()).ok()?;
        }
        Some(!may_fall)
    }
}
