//! A programme and its root relaxation, which is solved in slices so that a large one holds nothing else up.

use std::sync::Arc;

use super::node::{LpValue, Node};
use super::scaling::{Scaled, extent};
use super::subproblem::{LARGE, Subproblem};
use crate::budget::{Budget, Work};
use crate::model::Incumbent;
use crate::provers::mip::program::{NoProgram, Program, Range, Role, approximate};
use crate::provers::mip::simplex::{Basis, LpStatus};

/// Amounts past this leave the programme no room to count in.
const LARGEST_AMOUNT: f64 = 1e33;
const WORK_PER_SLICE: Work = 20_000;

pub struct Root {
    pub program: Program,
    pub scaled: Scaled,
    pub node: Node,
    /// None are left once the relaxation is solved.
    pivots_left: u64,
    /// Whether the scaling is still a guess from the ranges.
    is_scaling_guessed: bool,
    /// Whether the relaxation's solution has amounts that cannot be counted.
    pub is_out_of_range: bool,
}

impl Root {
    pub fn new(program: Program) -> Self {
        let scaled = Scaled::by_ranges(&program);
        Self { is_scaling_guessed: true, ..Self::with_scaling(program, scaled, Range::INFINITY) }
    }

    fn with_scaling(program: Program, scaled: Scaled, bound: i128) -> Self {
        // An income follows from the equation that defines it. Starting with it in the basis saves a pivot.
        let defined_column = |row: usize| {
            if row == program.objective_row() || !program.ranges[program.width() + row].is_fixed() {
                return None;
            }
            let latest = program.by_row.line(row).iter().map(|&(column, _)| column as usize).max();
            latest.filter(|&column| !program.is_branching_column(column))
        };
        let node = Node {
            path: None,
            decision: None,
            basis: Arc::new(Basis::crash(&scaled.relaxation, defined_column)),
            origin: None,
            bound,
            lp_value: LpValue::LOWEST,
            rounding_loss: 0.0,
            serial: 0,
        };
        let pivots_left = 20 * program.ranges.len() as u64;
        Self { program, scaled, node, pivots_left, is_scaling_guessed: false, is_out_of_range: false }
    }

    /// The root of what `subproblem` leaves open, measured from its solution so that the numbers are small.
    pub fn of_subproblem(subproblem: &Subproblem, bound: i128, wanted: i128) -> Result<Self, NoProgram> {
        let Subproblem { program: old, scaled: old_scaled, domain, .. } = subproblem;
        let open = subproblem.open_columns();
        let program = old.restricted_to(domain.ranges(), |column| subproblem.nearest(column))?;
        // A guess, for scaling only: relative to its size, each count of a wanted plan is about as far from the
        // relaxation's as its objective is.
        let gap = subproblem.lp_value().above(LpValue::of(wanted));
        let relative_gap = (gap / old_scaled.size_of(old.objective_variable())).min(1.0);
        let size = |column: usize| extent(program.ranges[column]).min(relative_gap * old_scaled.size_of(open[column]));
        let scaled = Scaled::new(&program, size);
        Ok(Self::with_scaling(program, scaled, bound))
    }

    pub fn is_solved(&self) -> bool {
        self.pivots_left == 0
    }

    /// Pivots for one slice of work. Returns the work done.
    pub fn solve_further(&mut self, budget: &Budget) -> Work {
        let mut subproblem = Subproblem::new(&self.program, &self.scaled, false, budget);
        subproblem.load(&self.node);
        let mut status = LpStatus::PivotLimit;
        let at_a_time = if self.program.ranges.len() as u64 > LARGE { 20 } else { 100 };
        while status == LpStatus::PivotLimit && subproblem.work() < WORK_PER_SLICE && !budget.is_spent() {
            status = subproblem.simplex.solve(f64::INFINITY, at_a_time);
        }
        let pivots = subproblem.simplex.pivots;
        budget.pivots.add(pivots);
        self.pivots_left = if status == LpStatus::PivotLimit { self.pivots_left.saturating_sub(pivots) } else { 0 };
        self.node.bound = self.node.bound.min(subproblem.safe_bound(status, Incumbent::ANYTHING, false).bound);
        self.node.basis = Arc::new(subproblem.simplex.basis());
        self.node.lp_value = subproblem.lp_value();
        let work = subproblem.work();
        if !self.is_solved() {
            return work;
        }
        self.is_out_of_range = status == LpStatus::Optimal && is_out_of_range(&subproblem);
        if self.is_scaling_guessed && !self.is_out_of_range {
            // If the solution is far smaller than the ranges suggested, solve again at its own scale.
            let fitted = Scaled::new(&self.program, |column| subproblem.value(column).abs());
            if self.scaled.objective_unit > 64.0 * fitted.objective_unit {
                *self = Self::with_scaling(std::mem::take(&mut self.program), fitted, self.node.bound);
            }
        }
        work
    }
}

fn is_out_of_range(subproblem: &Subproblem) -> bool {
    let mut amounts = subproblem.program.columns.iter().enumerate().filter(|(_, it)| it.role != Role::Indicator);
    subproblem.simplex.is_unbounded()
        || amounts
            .any(|(index, column)| subproblem.value(index).abs() > approximate(column.ceiling).min(LARGEST_AMOUNT))
}
