//! Sums of columns, in checked arithmetic, for building a programme.

use super::{NoProgram, Range, is_infinite};

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub column: u32,
    pub coefficient: i128,
}

/// `constant + Σ coefficient × column`. No column comes twice, and no coefficient is zero.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub terms: Vec<Term>,
    pub constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn column(column: u32) -> Self {
        Self { terms: vec![Term { column, coefficient: 1 }], constant: 0 }
    }

    /// Adds `factor × other`.
    pub fn add(&mut self, factor: i128, other: &Self) -> Result<(), NoProgram> {
        let plus = |sum: i128, value: i128| sum.checked_add(factor.checked_mul(value)?);
        self.constant = plus(self.constant, other.constant).ok_or(NoProgram::TooLarge)?;
        for &Term { column, coefficient } in &other.terms {
            let place = self.terms.iter().position(|term| term.column == column).unwrap_or(self.terms.len());
            if place == self.terms.len() {
                self.terms.push(Term { column, coefficient: 0 });
            }
            let term = &mut self.terms[place];
            term.coefficient = plus(term.coefficient, coefficient).ok_or(NoProgram::TooLarge)?;
            if term.coefficient == 0 {
                self.terms.swap_remove(place);
            }
        }
        Ok(())
    }

    pub fn plus(mut self, factor: i128, other: &Self) -> Result<Self, NoProgram> {
        self.add(factor, other)?;
        Ok(self)
    }

    /// The values that the sum can take within `ranges`. An end that overflows is infinite, which is weaker but true.
    pub fn activity(&self, ranges: &[Range]) -> Range {
        activity(self.terms.iter().copied(), self.constant, ranges)
    }
}

pub fn activity(terms: impl Iterator<Item = Term> + Clone, constant: i128, ranges: &[Range]) -> Range {
    let extreme = |highest: bool| {
        terms.clone().try_fold(constant, |sum, Term { column, coefficient }| {
            let range = ranges[column as usize];
            let end = if (coefficient > 0) == highest { range.most } else { range.least };
            if is_infinite(end) { None } else { sum.checked_add(coefficient.checked_mul(end)?) }
        })
    };
    let least = extreme(false).map_or(-Range::INFINITY, |least| least.max(-Range::INFINITY));
    Range { least, most: extreme(true).unwrap_or(Range::INFINITY) }
}
