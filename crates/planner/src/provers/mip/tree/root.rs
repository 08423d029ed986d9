//! A programme and its first relaxation, which is solved in stints so that a large one holds nothing else up.

use std::sync::Arc;

use super::branch::Branch;
use super::node::{Level, Node};
use super::scaling::{Scaled, extent};
use crate::budget::{Budget, Work};
use crate::model::Incumbent;
use crate::provers::mip::program::{NoProgram, Program, Range, Role, approximate};
use crate::provers::mip::simplex::{Basis, Ending};

/// Amounts past this leave the programme no room to count in.
const LARGEST_AMOUNT: f64 = 1e33;
const STINT: Work = 20_000;

pub struct Root {
    pub program: Program,
    pub scaled: Scaled,
    pub node: Node,
    /// None are left once the relaxation is solved.
    pivots_left: u64,
    /// Whether the scaling is still a guess from the bounds.
    is_guess: bool,
    /// Whether the relaxation's solution has amounts that cannot be counted.
    pub is_out_of_range: bool,
}

impl Root {
    pub fn new(program: Program) -> Self {
        let scaled = Scaled::by_bounds(&program);
        Self { is_guess: true, ..Self::scaled(program, scaled, Range::ENDLESS) }
    }

    fn scaled(program: Program, scaled: Scaled, bound: i128) -> Self {
        // An income follows from the row that defines it, which saves a pivot for each.
        let defined_by = |row: usize| {
            let column = program.by_row.line(row).iter().map(|term| term.0 as usize).max()?;
            (program.ranges[program.width() + row].is_fixed() && !program.is_counted(column)).then_some((column, row))
        };
        let swaps = (0..program.objective_row()).filter_map(defined_by);
        let (basis, level) = (Arc::new(Basis::of_rows(&scaled.relaxation, swaps)), Level::LOWEST);
        let node = Node { path: None, decision: None, basis, origin: None, bound, level, rounding: 0.0, serial: 0 };
        let pivots_left = 20 * program.ranges.len() as u64;
        Self { program, scaled, node, pivots_left, is_guess: false, is_out_of_range: false }
    }

    /// The root of what `branch` leaves open, measured from its solution so that the numbers are small.
    pub fn of_branch(branch: &Branch, bound: i128, wanted: i128) -> Result<Self, NoProgram> {
        let open = branch.open_columns();
        let program = branch.program.within(branch.domain.ranges(), |column| branch.nearest(column))?;
        // A wanted plan lies about as near to the solution, for each count's size, as its value does.
        let nearness = (branch.level().above(Level::of(wanted))
            / branch.scaled.size_of(branch.program.objective_variable()))
        .min(1.0);
        let size = |column: usize| extent(program.ranges[column]).min(nearness * branch.scaled.size_of(open[column]));
        let scaled = Scaled::new(&program, size);
        Ok(Self::scaled(program, scaled, bound))
    }

    pub fn is_solved(&self) -> bool {
        self.pivots_left == 0
    }

    /// Pivots for one stint. Returns the work done.
    pub fn solve_on(&mut self, budget: &Budget) -> Work {
        let mut branch = Branch::new(&self.program, &self.scaled, false);
        branch.load(&self.node);
        let mut ending = Ending::OutOfPivots;
        while ending == Ending::OutOfPivots && branch.work() < STINT {
            ending = branch.simplex.solve(f64::INFINITY, 100);
        }
        budget.pivots.add(branch.simplex.pivots);
        self.pivots_left =
            if ending == Ending::OutOfPivots { self.pivots_left.saturating_sub(branch.simplex.pivots) } else { 0 };
        self.node.bound = self.node.bound.min(branch.certify(ending, Incumbent::ANYTHING, false).bound);
        (self.node.basis, self.node.level) = (Arc::new(branch.simplex.basis()), branch.level());
        let work = branch.work();
        if self.is_solved() {
            let size = |column: usize| branch.value(column).abs();
            self.is_out_of_range = ending == Ending::Optimal && is_out_of_range(&branch);
            let fitted = (self.is_guess && !self.is_out_of_range).then(|| Scaled::new(&self.program, size));
            if let Some(fitted) = fitted.filter(|fitted| self.scaled.objective_unit > 64.0 * fitted.objective_unit) {
                *self = Self::scaled(std::mem::take(&mut self.program), fitted, self.node.bound);
            }
        }
        work
    }
}

fn is_out_of_range(branch: &Branch) -> bool {
    let mut columns = branch.program.columns.iter().enumerate().filter(|(_, column)| column.role != Role::Gate);
    branch.simplex.is_unbounded()
        || columns.any(|(index, column)| branch.value(index).abs() > approximate(column.ceiling).min(LARGEST_AMOUNT))
}
