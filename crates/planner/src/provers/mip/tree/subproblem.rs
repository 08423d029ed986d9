//! The subproblem of the node at hand: its exact ranges, and its relaxation, kept in step.

use std::sync::Arc;

use super::duals::Duals;
use super::node::{LpValue, Node};
use super::safe_bound::{Claim, Lagrangian, SafeBound};
use super::scaling::{PERTURBATION, Scaled};
use crate::budget::{Budget, Work};
use crate::model::Incumbent;
use crate::provers::mip::program::{Conflict, Domain, Program, Range, approximate};
use crate::provers::mip::simplex::{Bounds, LpStatus, Simplex};

/// Past this many variables, a pivot takes longer for each of them.
pub const LARGE: u64 = 3_000;

/// A subproblem is proved to hold nothing that is still wanted.
#[derive(Clone, Copy, Debug)]
pub struct Pruned;

impl From<Conflict> for Pruned {
    fn from(_: Conflict) -> Self {
        Self
    }
}

pub struct Subproblem<'a> {
    pub program: &'a Program,
    pub scaled: &'a Scaled,
    pub domain: Domain<'a>,
    pub simplex: Simplex<'a>,
    /// The whole point that the relaxation measures from, where values are too large for a float to count in ones.
    pub origin: Option<Arc<[i128]>>,
    /// The relaxation knows the domain's changes up to this mark.
    synced: usize,
    solves: u64,
    refinements: u64,
}

impl<'a> Subproblem<'a> {
    pub fn new(program: &'a Program, scaled: &'a Scaled, propagates: bool, budget: &'a Budget) -> Self {
        let (domain, mut simplex) = (Domain::new(program, propagates), Simplex::new(&scaled.relaxation));
        simplex.budget = Some(budget);
        let mut subproblem =
            Self { program, scaled, domain, simplex, origin: None, synced: 0, solves: 0, refinements: 0 };
        subproblem.sync_all_bounds();
        subproblem
    }

    /// Sets up the parent of `node`. The node's own decision is still to be applied.
    pub fn load(&mut self, node: &Node) {
        self.domain.reset();
        if let Some(path) = &node.path {
            path.restore(&mut self.domain);
        }
        self.origin.clone_from(&node.origin);
        self.simplex.load(&node.basis);
        self.sync_all_bounds();
    }

    pub fn work(&self) -> Work {
        let size = self.program.ranges.len() as u64;
        // The factors of a large basis fill in, and no longer fit in the cache.
        let weight = size + 40 + 2 * size.saturating_sub(LARGE);
        (self.simplex.pivots + 2 * self.solves + 40 * self.refinements) * weight / 50 + self.domain.visits / 20
    }

    pub fn open_columns(&self) -> Vec<usize> {
        (0..self.program.width()).filter(|&column| !self.domain.ranges()[column].is_fixed()).collect()
    }

    pub fn origin_of(&self, variable: usize) -> i128 {
        self.origin.as_ref().map_or(0, |origin| origin[variable])
    }

    /// The relaxation's value of a variable, measured from the origin.
    pub fn value(&self, variable: usize) -> f64 {
        self.simplex.values()[variable] * self.scaled.units[variable]
    }

    /// The whole number nearest to the relaxation's value, within the variable's range.
    pub fn nearest(&self, variable: usize) -> i128 {
        let Range { least, most } = self.domain.ranges()[variable];
        self.origin_of(variable).saturating_add(self.value(variable).round() as i128).clamp(least, most)
    }

    pub fn error_of(&self, variable: usize) -> f64 {
        self.simplex.noise() * self.scaled.units[variable]
    }

    pub fn lp_value(&self) -> LpValue {
        LpValue::of(self.objective_at_origin()).plus(-self.simplex.cost() * self.scaled.objective_unit)
    }

    fn objective_at_origin(&self) -> i128 {
        self.origin_of(self.program.objective_variable()) + self.program.objective_constant
    }

    /// The relaxation's cost past which a solution worth `wanted` looks out of reach. It only stops the pivots.
    pub fn cutoff(&self, wanted: i128) -> f64 {
        if wanted == Incumbent::ANYTHING {
            return f64::INFINITY;
        }
        let margin = 2.0 * PERTURBATION + self.error_of(self.program.objective_variable());
        (approximate(self.objective_at_origin().saturating_sub(wanted)) + margin) / self.scaled.objective_unit
    }

    pub fn bounds(&self, variable: usize, range: Range) -> Bounds {
        self.scaled.bounds(self.program, variable, range, self.origin_of(variable))
    }

    /// Undoes the narrowing since `mark`. The relaxation keeps its basis, and must be solved again.
    pub fn backtrack(&mut self, mark: usize) {
        self.domain.backtrack(mark);
        self.sync_all_bounds();
    }

    fn sync_all_bounds(&mut self) {
        for (variable, &range) in self.domain.ranges().iter().enumerate() {
            let bounds = self.bounds(variable, range);
            self.simplex.set_bounds(variable, bounds);
        }
        self.synced = self.domain.mark();
    }

    /// Passes on the narrowed ranges. Returns whether any of them cuts off the relaxation's solution.
    pub fn sync_bounds(&mut self) -> bool {
        let mut is_cut_off = false;
        for variable in self.domain.changed_since(self.synced) {
            let bounds = self.bounds(variable, self.domain.ranges()[variable]);
            let (value, slack) = (self.simplex.values()[variable], 1e-6 / self.scaled.units[variable]);
            is_cut_off |= value < bounds.lower - slack || value > bounds.upper + slack;
            self.simplex.set_bounds(variable, bounds);
        }
        self.synced = self.domain.mark();
        is_cut_off
    }

    pub fn solve(&mut self, wanted: i128) -> LpStatus {
        self.solves += 1;
        let most_pivots = 1000 + 10 * self.program.ranges.len() as u64;
        loop {
            let status = self.simplex.solve(self.cutoff(wanted), most_pivots);
            let noise = self.simplex.noise();
            if status != LpStatus::Optimal || self.error_of(self.program.objective_variable()) < 1e-6 {
                return status;
            }
            // Measured from a point near the solution, the values are small enough to be accurate again.
            if !self.move_origin() {
                return status;
            }
            let status = self.simplex.solve(self.cutoff(wanted), most_pivots);
            if status != LpStatus::Optimal || self.simplex.noise() >= 1e-6 * noise {
                return status;
            }
        }
    }

    /// Moves the origin to the whole point nearest to the solution. Returns false if that is too large to work with.
    fn move_origin(&mut self) -> bool {
        let mut origin: Vec<i128> = (0..self.program.width()).map(|column| self.nearest(column)).collect();
        if origin.iter().zip(&self.program.columns).any(|(value, column)| value.abs() > column.ceiling) {
            return false;
        }
        for row in 0..self.program.by_row.len() {
            origin.push(self.program.by_row.line(row).iter().map(|&(column, it)| it * origin[column as usize]).sum());
        }
        self.origin = Some(origin.into());
        self.sync_all_bounds();
        true
    }

    /// What the relaxation's duals prove after it ended with `status`. `narrow` asks for reduced-cost fixing too.
    ///
    /// The slower, refined bound is tried only if the quick one falls short of what the simplex reported.
    pub fn safe_bound(&mut self, status: LpStatus, wanted: i128, narrow: bool) -> SafeBound {
        let claim = if status == LpStatus::Infeasible { Claim::Infeasible } else { Claim::Bound };
        let lagrangian = Lagrangian { program: self.program, ranges: self.domain.ranges(), claim };
        let duals = Duals { lagrangian, scaled: self.scaled, simplex: &self.simplex };
        let narrow_to = if narrow && wanted != Incumbent::ANYTHING { Some(wanted) } else { None };
        let quick = duals.quick_bound(narrow_to);
        let is_as_reported = match status {
            LpStatus::Optimal => {
                let shortfall = LpValue::of(quick.bound).above(self.lp_value());
                shortfall < 0.01 + 1e3 * self.error_of(self.program.objective_variable())
            }
            LpStatus::Infeasible | LpStatus::Cutoff => quick.bound < wanted,
            LpStatus::PivotLimit => true,
        };
        if is_as_reported {
            return quick;
        }
        self.refinements += 1;
        std::cmp::min_by_key(quick, duals.refined_bound(narrow_to), |proved| proved.bound)
    }
}
