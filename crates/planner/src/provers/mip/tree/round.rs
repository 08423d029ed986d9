//! Makes a plan from a relaxation by settling its counts in time order. It proves nothing.

use super::branch::Branch;
use super::dive::Dive;
use super::node::Level;
use crate::budget::Work;
use crate::provers::mip::program::Range;
use crate::provers::mip::simplex::Ending;

/// It cannot be paused, so on a very large programme it is given up.
const MOST_WORK: Work = 600_000;

impl Dive<'_> {
    /// Leaves the branch's ranges narrowed.
    pub fn round_off(&mut self, branch: &mut Branch) -> Option<()> {
        let (wanted, until) = (self.incumbent.wanted, branch.work() + MOST_WORK);
        for column in (0..branch.program.width()).filter(|&column| branch.program.is_counted(column)) {
            let Some(below) = branch.whole_below(column) else {
                branch.domain.narrow(column, Range::exactly(branch.nearest(column))).ok()?;
                continue;
            };
            (branch.work() < until && !self.budget.is_spent()).then_some(())?;
            branch.domain.propagate().ok()?;
            let mark = branch.domain.mark();
            let up = settle(branch, column, below + 1, wanted);
            branch.go_back(mark);
            let down = settle(branch, column, below, wanted);
            if up > down {
                branch.go_back(mark);
                settle(branch, column, below + 1, wanted);
            }
            up.or(down)?;
        }
        self.offer(branch).then_some(())
    }
}

/// The relaxation's value with a count settled, if that is still wanted.
fn settle(branch: &mut Branch, column: usize, count: i128, wanted: i128) -> Option<Level> {
    branch.domain.narrow(column, Range::exactly(count)).and_then(|()| branch.domain.propagate()).ok()?;
    branch.tell_changes();
    (branch.solve(wanted) == Ending::Optimal).then(|| branch.level())
}
