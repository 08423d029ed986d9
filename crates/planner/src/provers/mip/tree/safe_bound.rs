//! Turns the relaxation's floating-point prices into exact bounds.
//!
//! For *any* multipliers `y`, and rows whose sums are `r = A x`, the objective `c·x` equals `(c - yA)·x + y·r`.
//! Each variable at the better end of its range gives a bound on that. So the multipliers are rounded to fixed
//! point, and the rest is whole-number arithmetic: poor multipliers give a weak bound, but never a wrong one.
//! With the objective left out, a bound below zero shows that there is no solution at all.

use std::ops::{AddAssign, Mul, Neg, Sub};

use dashu_int::IBig;

use super::scaling::Scaled;
use crate::provers::mip::program::{Program, Range, approximate, is_endless};
use crate::provers::mip::simplex::Simplex;

/// Bits after the point of multipliers that have been refined.
const FINE_BITS: usize = 256;
/// Each round of refinement gains about 40 bits.
const REFINEMENTS: usize = 3;

/// What the prices are to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// That the objective is at most some value.
    Bound,
    /// That the ranges hold no solution.
    Infeasible,
}

/// A branch, and the relaxation as it stands there.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub program: &'a Program,
    pub scaled: &'a Scaled,
    pub simplex: &'a Simplex<'a>,
    pub ranges: &'a [Range],
    pub claim: Claim,
}

/// What has been proved about a branch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    /// No solution is worth more. `-ENDLESS` if there is none; `ENDLESS` if nothing was shown.
    pub bound: i128,
    /// Ranges that every solution worth what is wanted lies in.
    pub narrowed: Vec<(usize, Range)>,
}

impl Certificate {
    fn nothing() -> Self {
        Self { bound: Range::ENDLESS, narrowed: Vec::new() }
    }
}

/// Whole numbers, of a fixed or of any size.
trait Whole: Clone + Ord + From<i128> + AddAssign + Neg<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// `self / divisor` for positive numbers, rounded down, or `ENDLESS` if that is too large.
    fn quotient(&self, divisor: &Self) -> i128;
    /// `self / 2^bits`, rounded down, and kept between the two endless ends.
    fn floor(&self, bits: usize) -> i128;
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
        (self / divisor).try_into().unwrap_or(Range::ENDLESS)
    }

    fn floor(&self, bits: usize) -> i128 {
        (self >> bits).clamp((-Range::ENDLESS).into(), Range::ENDLESS.into()).try_into().unwrap_or(Range::ENDLESS)
    }

    fn raised(value: i128, bits: usize) -> Option<Self> {
        Some(Self::from(value) << bits)
    }
}

impl Evidence<'_> {
    /// The certificate in 128 bits. It shows nothing where they would not do.
    pub fn quick(&self, wanted: Option<i128>) -> Certificate {
        let multipliers = self.multipliers();
        let size = |variable: usize| {
            let ends = [self.ranges[variable].least, self.ranges[variable].most];
            approximate(ends.into_iter().filter(|&end| !is_endless(end)).map(i128::abs).fold(1, i128::max))
        };
        let sizes: Vec<f64> = (0..self.program.width()).map(size).collect();
        let row_size = |row: usize| {
            let terms = self.program.by_row.line(row).iter();
            terms.map(|&(column, it)| approximate(it).abs() * sizes[column as usize]).sum::<f64>()
                + size(sizes.len() + row)
        };
        // Every sum below is at most this in size, so scaling it to 2^122 leaves room for the rounding here.
        let largest = multipliers.iter().map(|&(row, y)| y.abs() * row_size(row)).sum::<f64>()
            + row_size(self.program.objective_row());
        let bits = 122.0 - largest.log2().ceil();
        if !(0.0..=122.0).contains(&bits) {
            return Certificate::nothing();
        }
        let (bits, mut fixed) = (bits as usize, vec![0; self.program.by_row.len()]);
        let scale = 2f64.powi(bits as i32);
        multipliers.iter().for_each(|&(row, y)| fixed[row] = (y * scale) as i128);
        self.conclude(&self.rates::<i128>(fixed, bits), bits, wanted)
    }

    /// The certificate in numbers of any size, from multipliers refined far past the precision of a float.
    pub fn thorough(&self, wanted: Option<i128>) -> Certificate {
        let mut fixed = vec![IBig::ZERO; self.program.by_row.len()];
        self.multipliers().iter().for_each(|&(row, y)| fixed[row] = to_fine(y));
        let (width, units) = (self.program.width(), &self.scaled.units);
        for _ in 0..REFINEMENTS {
            let rates = self.rates(fixed.clone(), FINE_BITS);
            let error = |variable: usize| {
                let error = from_fine(&rates[variable]) * units[variable];
                // A ray keeps the rate of the one variable that cannot be brought within its bounds.
                let is_leaving = self.claim == Claim::Infeasible && error.abs() > 0.5 * self.scaled.objective_unit;
                // A rate that is a hair too high would make an endless range count in full.
                let margin = if is_endless(self.ranges[variable].most) { 1e-40 * units[variable] } else { 0.0 };
                if is_leaving || variable >= width { 0.0 } else { error + margin }
            };
            for (row, change) in self.simplex.multipliers_for(error).into_iter().enumerate() {
                if change != 0.0 && !self.simplex.is_basic(width + row) {
                    fixed[row] -= to_fine(change / units[width + row]);
                }
            }
        }
        self.conclude(&self.rates(fixed, FINE_BITS), FINE_BITS, wanted)
    }

    /// The rows with a price, and that price in the programme's own units.
    fn multipliers(&self) -> Vec<(usize, f64)> {
        let prices = if self.claim == Claim::Bound { self.simplex.prices() } else { self.simplex.ray() };
        let units = &self.scaled.units[self.program.width()..];
        let priced = prices.iter().enumerate().filter(|(_, price)| price.abs() > 1e-15 && price.is_finite());
        priced.map(|(row, price)| (row, -price * self.scaled.objective_unit / units[row])).collect()
    }

    /// What one more of each variable adds, times `2^bits`: `c - yA` for the columns, then `y` for the rows.
    fn rates<N: Whole>(&self, mut multipliers: Vec<N>, bits: usize) -> Vec<N> {
        let (zero, width) = (N::from(0), self.program.width());
        let mut rates = vec![zero.clone(); width];
        if self.claim == Claim::Bound {
            let one = N::raised(1, bits).expect("at most 122 bits follow the point");
            for &(column, weight) in self.program.by_row.line(self.program.objective_row()) {
                rates[column as usize] = one.clone() * weight.into();
            }
        }
        for (row, multiplier) in multipliers.iter_mut().enumerate().filter(|(_, multiplier)| **multiplier != zero) {
            let range = self.ranges[width + row];
            if is_endless(if *multiplier > zero { range.most } else { range.least }) {
                *multiplier = zero.clone();
                continue;
            }
            for &(column, coefficient) in self.program.by_row.line(row) {
                rates[column as usize] += multiplier.clone() * (-coefficient).into();
            }
        }
        rates.extend(multipliers);
        rates
    }

    fn conclude<N: Whole>(&self, rates: &[N], bits: usize, wanted: Option<i128>) -> Certificate {
        let zero = N::from(0);
        let moving = || rates.iter().zip(self.ranges).enumerate().filter(|(_, (rate, _))| **rate != zero);
        let mut total = zero.clone();
        for (_, (rate, range)) in moving() {
            let best = if *rate > zero { range.most } else { range.least };
            if is_endless(best) {
                return Certificate::nothing();
            }
            total += rate.clone() * best.into();
        }
        if self.claim == Claim::Infeasible {
            return Certificate {
                bound: if total < zero { -Range::ENDLESS } else { Range::ENDLESS },
                narrowed: vec![],
            };
        }
        let constant = self.program.objective_constant;
        let mut certificate = Certificate { bound: total.floor(bits).saturating_add(constant), narrowed: Vec::new() };
        let wanted = wanted.filter(|&wanted| certificate.bound >= wanted).and_then(|it| it.checked_sub(constant));
        let Some(wanted) = wanted.and_then(|wanted| N::raised(wanted, bits)) else { return certificate };
        // Each step of a variable from its better end costs its rate, and only so much can be spared.
        let spare = total - wanted;
        for (variable, (rate, &Range { least, most })) in moving() {
            let cost = if *rate > zero { rate.clone() } else { -rate.clone() };
            if is_endless(least) || is_endless(most) || cost.clone() * (most - least).into() > spare {
                let steps = spare.quotient(&cost);
                let range = match *rate > zero {
                    true => most.checked_sub(steps).map(Range::at_least),
                    false => least.checked_add(steps).map(Range::at_most),
                };
                // A rate that is mere rounding error gives a range too wide to be worth keeping.
                let is_telling = steps < 1 << 24 || !(is_endless(least) || is_endless(most));
                certificate.narrowed.extend(range.filter(|_| is_telling).map(|range| (variable, range)));
            }
        }
        certificate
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
