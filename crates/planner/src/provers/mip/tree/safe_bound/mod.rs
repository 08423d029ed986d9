//! Safe bounds: exact conclusions from inexact multipliers, after Neumaier and Shcherbina.
//!
//! Write the rows' values as `r = A x`. For *any* multipliers `y`, the objective `c·x` equals `(c - yA)·x + y·r`: a sum
//! of variables, each times its reduced cost. Putting each variable at the end of its range that favours the sum gives
//! an upper bound. The multipliers are first rounded to fixed point, which makes them other multipliers that are just
//! as valid, and the rest is integer arithmetic. So poor multipliers give a weak bound, but never a wrong one.
//!
//! With `c = 0` the sum is zero for every solution, so a bound below zero shows that there is none (Farkas's lemma).

use std::ops::{AddAssign, Mul, Neg, Sub};

use dashu_int::IBig;

use crate::provers::mip::program::{Program, Range, approximate, is_infinite};

/// What the multipliers are to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// That the objective is at most some value.
    Bound,
    /// That the ranges hold no solution.
    Infeasible,
}

#[derive(Clone, Copy, Debug)]
pub struct Multiplier {
    pub row: usize,
    pub value: f64,
}

/// A programme within some ranges, with its rows to be moved into the objective.
#[derive(Clone, Copy)]
pub struct Lagrangian<'a> {
    pub program: &'a Program,
    pub ranges: &'a [Range],
    pub claim: Claim,
}

/// What has been proved about the solutions within the ranges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SafeBound {
    /// No solution is worth more. `-INFINITY` if there is none; `INFINITY` if nothing was shown.
    pub bound: i128,
    /// Reduced-cost fixing: variables, each with a range that it has in every solution worth what is wanted.
    pub narrowed: Vec<(usize, Range)>,
}

impl SafeBound {
    const NOTHING_SHOWN: Self = Self { bound: Range::INFINITY, narrowed: Vec::new() };
    const NO_SOLUTION: Self = Self { bound: -Range::INFINITY, narrowed: Vec::new() };
}

/// Whole numbers, of a fixed or of any size.
pub trait Whole:
    Clone + Ord + From<i128> + AddAssign + Neg<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// `self / divisor` for positive numbers, rounded down, or `INFINITY` if that is too large.
    fn quotient(&self, divisor: &Self) -> i128;
    /// `self / 2^bits`, rounded down, and kept between the two infinite ends.
    fn floor(&self, bits: usize) -> i128;
    /// `value × 2^bits`, unless that leaves no room to add to it.
    fn raised(value: i128, bits: usize) -> Option<Self>;
}

impl Whole for i128 {
    fn quotient(&self, divisor: &Self) -> i128 {
        if self < divisor { 0 } else { self / divisor }
    }

    fn floor(&self, bits: usize) -> i128 {
        self >> bits
    }

    fn raised(value: i128, bits: usize) -> Option<Self> {
        (value.unsigned_abs() < 1 << (124 - bits)).then(|| value << bits)
    }
}

impl Whole for IBig {
    fn quotient(&self, divisor: &Self) -> i128 {
        (self / divisor).try_into().unwrap_or(Range::INFINITY)
    }

    fn floor(&self, bits: usize) -> i128 {
        (self >> bits).clamp((-Range::INFINITY).into(), Range::INFINITY.into()).try_into().unwrap_or(Range::INFINITY)
    }

    fn raised(value: i128, bits: usize) -> Option<Self> {
        Some(Self::from(value) << bits)
    }
}

impl Lagrangian<'_> {
    /// [`Self::bound`] in 128 bits, with as many after the point as fit. It shows nothing if the sums are too large.
    pub fn bound_from_floats(&self, multipliers: &[Multiplier], wanted: Option<i128>) -> SafeBound {
        let size = |variable: usize| {
            let ends = [self.ranges[variable].least, self.ranges[variable].most];
            approximate(ends.into_iter().filter(|&end| !is_infinite(end)).map(i128::abs).fold(1, i128::max))
        };
        let sizes: Vec<f64> = (0..self.program.width()).map(size).collect();
        let row_size = |row: usize| {
            let terms = self.program.by_row.line(row).iter();
            terms.map(|&(column, it)| approximate(it).abs() * sizes[column as usize]).sum::<f64>()
                + size(sizes.len() + row)
        };
        // By the triangle inequality, no reduced cost, product with a finite end, or sum of those passes `largest`.
        // Scaled to 2^122 it leaves five bits for its own rounding error, a range's two ends, and what is wanted.
        let largest = multipliers.iter().map(|it| it.value.abs() * row_size(it.row)).sum::<f64>()
            + row_size(self.program.objective_row());
        let bits = 122.0 - largest.log2().ceil();
        if !(0.0..=122.0).contains(&bits) {
            return SafeBound::NOTHING_SHOWN;
        }
        let scale = 2f64.powi(bits as i32);
        let mut fixed_point = vec![0; self.program.by_row.len()];
        for &Multiplier { row, value } in multipliers {
            fixed_point[row] = (value * scale) as i128;
        }
        self.bound(fixed_point, bits as usize, wanted)
    }

    /// What a multiplier for each row proves, where each has `bits` after the point.
    ///
    /// With `wanted`, it also narrows the ranges to the solutions that are worth that much.
    pub fn bound<N: Whole>(&self, multipliers: Vec<N>, bits: usize, wanted: Option<i128>) -> SafeBound {
        let zero = N::from(0);
        let reduced_costs = self.reduced_costs(multipliers, bits);
        let mut total = zero.clone();
        for (cost, range) in reduced_costs.iter().zip(self.ranges).filter(|&(cost, _)| *cost != zero) {
            let best = if *cost > zero { range.most } else { range.least };
            if is_infinite(best) {
                return SafeBound::NOTHING_SHOWN;
            }
            total += cost.clone() * best.into();
        }
        if self.claim == Claim::Infeasible {
            return if total < zero { SafeBound::NO_SOLUTION } else { SafeBound::NOTHING_SHOWN };
        }
        // The objective is whole, so the bound may be rounded down.
        let floor = total.floor(bits);
        if floor == Range::INFINITY {
            return SafeBound::NOTHING_SHOWN;
        }
        let constant = self.program.objective_constant;
        let bound = floor.saturating_add(constant);
        if let Some(wanted) = wanted
            && bound >= wanted
            && let Some(needed) = wanted.checked_sub(constant).and_then(|needed| N::raised(needed, bits))
        {
            return SafeBound { bound, narrowed: self.fix_by_reduced_costs(&reduced_costs, &(total - needed)) };
        }
        SafeBound { bound, narrowed: Vec::new() }
    }

    /// What one more of each variable adds, times `2^bits`: `c - yA` for the columns, then `y` for the rows.
    ///
    /// A multiplier that favours an infinite end of its row could prove nothing, so zero is taken in its place.
    pub fn reduced_costs<N: Whole>(&self, mut multipliers: Vec<N>, bits: usize) -> Vec<N> {
        let (zero, width) = (N::from(0), self.program.width());
        let mut reduced_costs = vec![zero.clone(); width];
        if self.claim == Claim::Bound {
            let one = N::raised(1, bits).expect("at most 122 bits follow the point of an i128");
            for &(column, weight) in self.program.by_row.line(self.program.objective_row()) {
                reduced_costs[column as usize] = one.clone() * weight.into();
            }
        }
        for (row, multiplier) in multipliers.iter_mut().enumerate().filter(|(_, multiplier)| **multiplier != zero) {
            let range = self.ranges[width + row];
            if is_infinite(if *multiplier > zero { range.most } else { range.least }) {
                *multiplier = zero.clone();
                continue;
            }
            for &(column, coefficient) in self.program.by_row.line(row) {
                reduced_costs[column as usize] += multiplier.clone() * (-coefficient).into();
            }
        }
        reduced_costs.extend(multipliers);
        reduced_costs
    }

    /// Reduced-cost fixing, where `gap` is the bound less what is wanted.
    ///
    /// The bound has every variable at its better end. Each step away from there lowers the objective by the size of
    /// the reduced cost, and no other variable can win that back. So a wanted solution takes at most `gap / size` steps.
    fn fix_by_reduced_costs<N: Whole>(&self, reduced_costs: &[N], gap: &N) -> Vec<(usize, Range)> {
        let zero = N::from(0);
        let mut narrowed = Vec::new();
        for (variable, (cost, &Range { least, most })) in reduced_costs.iter().zip(self.ranges).enumerate() {
            if *cost == zero {
                continue;
            }
            let size = if *cost > zero { cost.clone() } else { -cost.clone() };
            let is_finite = !is_infinite(least) && !is_infinite(most);
            if is_finite && size.clone() * (most - least).into() <= *gap {
                continue;
            }
            let steps = gap.quotient(&size);
            // A reduced cost that is mere rounding error gives an end too far away to be worth keeping.
            if !is_finite && steps >= 1 << 24 {
                continue;
            }
            let range = if *cost > zero {
                most.checked_sub(steps).map(Range::at_least)
            } else {
                least.checked_add(steps).map(Range::at_most)
            };
            if let Some(range) = range {
                narrowed.push((variable, range));
            }
        }
        narrowed
    }
}

#[cfg(test)]
mod tests;
