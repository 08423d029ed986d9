//! A linear programme in exact numbers, and the bound that any multipliers prove for it.

mod cholesky;
mod interior;

use dashu_int::IBig;
pub use interior::{InteriorPoint, Progress, Valuation};

use crate::model::UNBOUNDED;

/// `constant + Σ coefficient × column`. No column comes twice.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub terms: Vec<(u32, i128)>,
    pub constant: i128,
}

/// A sum that must be zero, or at least zero.
#[derive(Debug)]
pub struct Row {
    pub sum: Sum,
    pub is_equation: bool,
}

/// Maximise `objective` over columns that are not negative, and need not be whole.
#[derive(Debug, Default)]
pub struct Lp {
    pub width: usize,
    pub rows: Vec<Row>,
    pub objective: Sum,
}

impl Lp {
    pub fn add_column(&mut self) -> u32 {
        self.width += 1;
        self.width as u32 - 1
    }

    pub fn entry_count(&self) -> usize {
        self.rows.iter().map(|row| row.sum.terms.len()).sum()
    }

    /// The whole number that no whole objective exceeds, if `multipliers` prove one (weak duality).
    ///
    /// Adding a multiple of each row to the objective does not lower it, if only equations have negative multipliers.
    /// If no column then has a positive coefficient, the constant is a bound. The multipliers are first rounded to
    /// fixed point, and the rest is integer arithmetic, so poor ones prove little or nothing, but nothing false.
    pub fn proved_bound(&self, multipliers: &[f64]) -> Option<i128> {
        let exponent = |value: f64| ((value.to_bits() >> 52) & 0x7ff) as i32 - 1075;
        let is_usable = |row: &Row, value: f64| value.is_normal() && (row.is_equation || value > 0.0);
        let usable = || self.rows.iter().zip(multipliers).filter(|&(row, &value)| is_usable(row, value));
        let bits = usable().map(|(_, &value)| -exponent(value)).fold(0, i32::max);
        let (mut coefficients, mut constant) = (vec![IBig::ZERO; self.width], IBig::ZERO);
        let mut add = |sum: &Sum, multiplier: IBig| {
            for &(column, coefficient) in &sum.terms {
                coefficients[column as usize] += &multiplier * IBig::from(coefficient);
            }
            constant += multiplier * IBig::from(sum.constant);
        };
        add(&self.objective, IBig::ONE << bits as usize);
        for (row, &value) in usable() {
            let digits = ((value.to_bits() & ((1 << 52) - 1)) | (1 << 52)) as i64;
            add(&row.sum, IBig::from(if value < 0.0 { -digits } else { digits }) << (exponent(value) + bits) as usize);
        }
        if coefficients.iter().any(|coefficient| *coefficient > IBig::ZERO) {
            return None;
        }
        (constant >> bits as usize).max((-UNBOUNDED).into()).try_into().ok()
    }
}
