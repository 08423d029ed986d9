//! One branch of the tree, with its exact ranges and its relaxation kept in step.

use std::sync::Arc;

use super::node::{Level, Node};
use super::safe_bound::{Certificate, Claim, Evidence};
use super::scaling::{PERTURBATION, Scaled};
use crate::budget::Work;
use crate::model::Incumbent;
use crate::provers::mip::program::{Domain, Program, Range, approximate};
use crate::provers::mip::simplex::{Ending, Simplex};

/// A value is trusted to tell whole from fractional while its rounding error is below this.
pub const TRUSTED_ERROR: f64 = 1e-3;

pub struct Branch<'a> {
    pub program: &'a Program,
    pub scaled: &'a Scaled,
    pub domain: Domain<'a>,
    pub simplex: Simplex<'a>,
    pub origin: Option<Arc<[i128]>>,
    /// The relaxation knows the domain's changes up to this mark.
    told: usize,
    pub solves: u64,
    thorough_proofs: u64,
}

impl<'a> Branch<'a> {
    pub fn new(program: &'a Program, scaled: &'a Scaled, propagates: bool) -> Self {
        let (domain, simplex) = (Domain::new(program, propagates), Simplex::new(&scaled.relaxation));
        let mut branch =
            Self { program, scaled, domain, simplex, origin: None, told: 0, solves: 0, thorough_proofs: 0 };
        branch.tell_all();
        branch
    }

    /// Goes to the fork that `node` leaves from.
    pub fn load(&mut self, node: &Node) {
        self.domain.reset();
        node.path.iter().for_each(|path| path.restore(&mut self.domain));
        self.origin.clone_from(&node.origin);
        self.simplex.load(&node.basis);
        self.tell_all();
    }

    pub fn work(&self) -> Work {
        let size = self.program.ranges.len() as u64;
        (self.simplex.pivots + 2 * self.solves + 40 * self.thorough_proofs) * (size + 40) / 50 + self.domain.visits / 20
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

    pub fn level(&self) -> Level {
        Level::of(self.objective_at_origin()).plus(-self.simplex.cost() * self.scaled.objective_unit)
    }

    fn objective_at_origin(&self) -> i128 {
        self.origin_of(self.program.objective_variable()) + self.program.objective_constant
    }

    /// The relaxation's cost past which a solution worth `wanted` is surely out of reach.
    pub fn cutoff(&self, wanted: i128) -> f64 {
        if wanted == Incumbent::ANYTHING {
            return f64::INFINITY;
        }
        let margin = 2.0 * PERTURBATION + self.error_of(self.program.objective_variable());
        (approximate(self.objective_at_origin().saturating_sub(wanted)) + margin) / self.scaled.objective_unit
    }

    pub fn bounds(&self, variable: usize, range: Range) -> (f64, f64) {
        self.scaled.bounds(self.program, variable, range, self.origin_of(variable))
    }

    /// Undoes the narrowing since `mark`. The relaxation keeps its basis, and must be solved again.
    pub fn go_back(&mut self, mark: usize) {
        self.domain.go_back(mark);
        self.tell_all();
    }

    fn tell_all(&mut self) {
        for (variable, &range) in self.domain.ranges().iter().enumerate() {
            let (lower, upper) = self.bounds(variable, range);
            self.simplex.set_bounds(variable, lower, upper);
        }
        self.told = self.domain.mark();
    }

    /// Passes on the narrowed ranges. Returns whether any of them rules out the relaxation's solution.
    pub fn tell_changes(&mut self) -> bool {
        let mut is_ruled_out = false;
        for variable in self.domain.changed_since(self.told) {
            let (lower, upper) = self.bounds(variable, self.domain.ranges()[variable]);
            let (value, slack) = (self.simplex.values()[variable], 1e-6 / self.scaled.units[variable]);
            is_ruled_out |= value < lower - slack || value > upper + slack;
            self.simplex.set_bounds(variable, lower, upper);
        }
        self.told = self.domain.mark();
        is_ruled_out
    }

    pub fn solve(&mut self, wanted: i128) -> Ending {
        self.solves += 1;
        let most_pivots = 1000 + 10 * self.program.ranges.len() as u64;
        loop {
            let ending = self.simplex.solve(self.cutoff(wanted), most_pivots);
            let noise = self.simplex.noise();
            if ending != Ending::Optimal || self.error_of(self.program.objective_variable()) < 1e-6 {
                return ending;
            }
            // Measured from a point near the solution, the values are small enough to be accurate again.
            if self.move_origin().is_none() {
                return ending;
            }
            let ending = self.simplex.solve(self.cutoff(wanted), most_pivots);
            if ending != Ending::Optimal || self.simplex.noise() >= 1e-6 * noise {
                return ending;
            }
        }
    }

    fn move_origin(&mut self) -> Option<()> {
        let within_reach = |column: usize| {
            let ceiling = self.program.columns[column].ceiling;
            Some(self.nearest(column)).filter(|value| value.abs() <= ceiling)
        };
        let mut origin: Vec<i128> = (0..self.program.width()).map(within_reach).collect::<Option<_>>()?;
        for row in 0..self.program.by_row.len() {
            origin.push(self.program.by_row.line(row).iter().map(|&(column, it)| it * origin[column as usize]).sum());
        }
        self.origin = Some(origin.into());
        self.tell_all();
        Some(())
    }

    /// What the relaxation's prices prove after it ended with `ending`. `narrow` asks for narrowed ranges too.
    pub fn certify(&mut self, ending: Ending, wanted: i128, narrow: bool) -> Certificate {
        let claim = if ending == Ending::Infeasible { Claim::Infeasible } else { Claim::Bound };
        let Self { program, scaled, .. } = *self;
        let evidence = Evidence { program, scaled, simplex: &self.simplex, ranges: self.domain.ranges(), claim };
        let narrow_to = (narrow && wanted != Incumbent::ANYTHING).then_some(wanted);
        let certificate = evidence.quick(narrow_to);
        let is_as_expected = match ending {
            Ending::Optimal => {
                let shortfall = Level::of(certificate.bound).above(self.level());
                shortfall < 0.01 + 1e3 * self.error_of(program.objective_variable())
            }
            Ending::Infeasible | Ending::Cutoff => certificate.bound < wanted,
            Ending::OutOfPivots => true,
        };
        if is_as_expected {
            return certificate;
        }
        self.thorough_proofs += 1;
        std::cmp::min_by_key(certificate, evidence.thorough(narrow_to), |certificate| certificate.bound)
    }
}
