//! Reads multipliers for a safe bound off the simplex. Any multipliers are sound; good ones make the bound tight.

use dashu_int::IBig;

use super::safe_bound::{Claim, Lagrangian, Multiplier, SafeBound};
use super::scaling::Scaled;
use crate::provers::mip::program::is_infinite;
use crate::provers::mip::simplex::Simplex;

/// Bits after the point of multipliers that have been refined.
const FINE_BITS: usize = 256;
/// Each step of refinement gains about 40 bits.
const REFINEMENTS: usize = 3;

/// A subproblem's exact ranges, and its relaxation as it stands.
pub struct Duals<'a> {
    pub lagrangian: Lagrangian<'a>,
    pub scaled: &'a Scaled,
    pub simplex: &'a Simplex<'a>,
}

impl Duals<'_> {
    /// The safe bound from the duals as they are, in 128 bits.
    pub fn quick_bound(&self, wanted: Option<i128>) -> SafeBound {
        self.lagrangian.bound_from_floats(&self.multipliers(), wanted)
    }

    /// The safe bound in numbers of any size, after iterative refinement of the duals.
    ///
    /// Exact duals give each basic column a reduced cost of zero. Each step computes those reduced costs exactly, and
    /// solves in floating point for the correction that would cancel them.
    pub fn refined_bound(&self, wanted: Option<i128>) -> SafeBound {
        let Lagrangian { program, ranges, claim } = self.lagrangian;
        let (width, units) = (program.width(), &self.scaled.units);
        let mut multipliers = vec![IBig::ZERO; program.by_row.len()];
        for Multiplier { row, value } in self.multipliers() {
            multipliers[row] = to_fine(value);
        }
        for _ in 0..REFINEMENTS {
            let reduced_costs = self.lagrangian.reduced_costs(multipliers.clone(), FINE_BITS);
            let residual = |variable: usize| {
                let residual = from_fine(&reduced_costs[variable]) * units[variable];
                // In a Farkas ray, the one basic variable that cannot be brought within its bounds keeps its cost.
                let is_leaving = claim == Claim::Infeasible && residual.abs() > 0.5 * self.scaled.objective_unit;
                // Aim just below zero: the least positive cost on a range with no top would make the bound infinite.
                let margin = if is_infinite(ranges[variable].most) { 1e-40 * units[variable] } else { 0.0 };
                if is_leaving || variable >= width { 0.0 } else { residual + margin }
            };
            for (row, change) in self.simplex.multipliers_for(residual).into_iter().enumerate() {
                if change != 0.0 && !self.simplex.is_basic(width + row) {
                    multipliers[row] -= to_fine(change / units[width + row]);
                }
            }
        }
        self.lagrangian.bound(multipliers, FINE_BITS, wanted)
    }

    /// The duals, or the Farkas ray, in the programme's own units. Rows with none are left out.
    fn multipliers(&self) -> Vec<Multiplier> {
        let duals = match self.lagrangian.claim {
            Claim::Bound => self.simplex.duals(),
            Claim::Infeasible => self.simplex.farkas_ray(),
        };
        let units = &self.scaled.units[self.lagrangian.program.width()..];
        let nonzero = duals.iter().enumerate().filter(|(_, dual)| dual.abs() > 1e-15 && dual.is_finite());
        nonzero.map(|(row, dual)| Multiplier { row, value: -dual * self.scaled.objective_unit / units[row] }).collect()
    }
}

fn to_fine(value: f64) -> IBig {
    if !value.is_normal() {
        return IBig::ZERO;
    }
    let exponent = (value.abs().log2().floor() as i32).max(-900) - 60;
    let digits = IBig::from((value * 2f64.powi(-exponent)) as i64);
    let shift = exponent + FINE_BITS as i32;
    if shift >= 0 { digits << shift as usize } else { digits >> shift.unsigned_abs() as usize }
}

fn from_fine(value: &IBig) -> f64 {
    value.to_f64().value() * 2f64.powi(-(FINE_BITS as i32))
}
