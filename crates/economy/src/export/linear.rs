//! Linear expressions that know their range.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use super::bounds::UNBOUNDED;

/// A constant plus variables with whole coefficients. Arithmetic saturates, and the writer refuses what has.
#[derive(Clone, Default)]
pub(super) struct Linear {
    terms: BTreeMap<String, Term>,
    pub constant: i128,
}

#[derive(Clone, Copy)]
struct Term {
    coefficient: i128,
    /// The variable lies between 0 and this in every valid plan.
    most: i128,
}

impl Linear {
    pub fn variable(name: String, most: i128) -> Self {
        Self { terms: BTreeMap::from([(name, Term { coefficient: 1, most })]), constant: 0 }
    }

    /// The coefficients that are not zero, with their variables.
    pub fn terms(&self) -> impl Iterator<Item = (i128, &str)> + Clone {
        self.terms.iter().map(|(name, term)| (term.coefficient, name.as_str())).filter(|&(factor, _)| factor != 0)
    }

    pub fn is_zero(&self) -> bool {
        self.constant == 0 && self.terms().next().is_none()
    }

    /// A value that it never passes, or [`UNBOUNDED`].
    pub fn most(&self) -> i128 {
        self.extreme(1)
    }

    /// How far it can lie below zero, or [`UNBOUNDED`]. Negative if it is always above zero.
    pub fn deficit(&self) -> i128 {
        self.extreme(-1)
    }

    fn extreme(&self, sign: i128) -> i128 {
        let part = |term: &Term| term.coefficient.saturating_mul(sign).max(0).saturating_mul(term.most);
        let total = self.terms.values().map(part).fold(0, i128::saturating_add);
        if total == UNBOUNDED { total } else { total.saturating_add(self.constant.saturating_mul(sign)) }
    }
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }
}

impl From<&Linear> for Linear {
    fn from(sum: &Linear) -> Self {
        sum.clone()
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        for (name, term) in other.terms {
            let own = self.terms.entry(name).or_insert(Term { coefficient: 0, ..term });
            own.coefficient = own.coefficient.saturating_add(term.coefficient);
        }
        self.constant = self.constant.saturating_add(other.constant);
        self
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().mul(-1))
    }
}

impl Mul<i128> for Linear {
    type Output = Self;

    fn mul(mut self, factor: i128) -> Self {
        for term in self.terms.values_mut() {
            term.coefficient = term.coefficient.saturating_mul(factor);
        }
        self.constant = self.constant.saturating_mul(factor);
        self
    }
}

impl std::iter::Sum for Linear {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// The opposite of a condition, which is a sum that is always 0 or 1.
pub(super) fn not(condition: &Linear) -> Linear {
    Linear::from(1) - condition
}
