//! Sums of columns, in checked arithmetic, for building a programme.

use super::{NoProgram, Range, is_endless};

/// `constant + Σ coefficient × column`. No column comes twice, and no coefficient is zero.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub terms: Vec<(u32, i128)>,
    pub constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn column(column: u32) -> Self {
        Self { terms: vec![(column, 1)], constant: 0 }
    }

    /// Adds `factor × other`.
    pub fn add(&mut self, factor: i128, other: &Self) -> Result<(), NoProgram> {
        let plus = |sum: i128, value: i128| sum.checked_add(factor.checked_mul(value)?);
        self.constant = plus(self.constant, other.constant).ok_or(NoProgram::TooLarge)?;
        for &(column, coefficient) in &other.terms {
            let place = self.terms.iter().position(|term| term.0 == column).unwrap_or_else(|| {
                self.terms.push((column, 0));
                self.terms.len() - 1
            });
            self.terms[place].1 = plus(self.terms[place].1, coefficient).ok_or(NoProgram::TooLarge)?;
            if self.terms[place].1 == 0 {
                self.terms.swap_remove(place);
            }
        }
        Ok(())
    }

    pub fn plus(mut self, factor: i128, other: &Self) -> Result<Self, NoProgram> {
        self.add(factor, other)?;
        Ok(self)
    }

    /// The values that the sum can take. An end that overflows is endless.
    pub fn span(&self, ranges: &[Range]) -> Range {
        span(self.terms.iter().copied(), self.constant, ranges)
    }
}

pub fn span(terms: impl Iterator<Item = (u32, i128)> + Clone, constant: i128, ranges: &[Range]) -> Range {
    let extreme = |highest: bool| {
        terms.clone().try_fold(constant, |sum, (column, coefficient)| {
            let range = ranges[column as usize];
            let end = if (coefficient > 0) == highest { range.most } else { range.least };
            if is_endless(end) { None } else { sum.checked_add(coefficient.checked_mul(end)?) }
        })
    };
    let least = extreme(false).map_or(-Range::ENDLESS, |least| least.max(-Range::ENDLESS));
    Range { least, most: extreme(true).unwrap_or(Range::ENDLESS) }
}
