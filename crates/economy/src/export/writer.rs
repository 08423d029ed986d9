//! The LP file format, and the standard ways to state logic in it.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};

use super::ExportError;
use super::bounds::UNBOUNDED;
use super::linear::{Linear, not};
use crate::limits::MAX_EXPORT_TERMS;

/// Some solvers refuse long lines.
const TERMS_PER_LINE: usize = 4;
/// Solvers refuse a coefficient of this size.
const TOO_LARGE: u128 = 10u128.pow(15);
/// Solvers take a constant of this size for infinity.
const INFINITY: u128 = 10u128.pow(20);

/// An integer programme being written. Every variable is at least 0.
#[derive(Default)]
pub(super) struct Programme {
    rows: String,
    integers: String,
    binaries: String,
    /// The binaries of the tick being written, some of which are asked for more than once.
    known: BTreeSet<String>,
    terms: usize,
    /// The item or order whose rows are being written.
    subject: String,
    /// The first row that could not be written.
    error: Option<ExportError>,
}

impl Programme {
    /// Names what an error in the next rows is about.
    pub fn about(&mut self, name: &str) {
        name.clone_into(&mut self.subject);
    }

    pub fn integer(&mut self, name: String, most: i128) -> Linear {
        let _ = writeln!(self.integers, " {name}");
        Linear::variable(name, most)
    }

    pub fn binary(&mut self, name: String) -> Linear {
        if self.known.insert(name.clone()) {
            let _ = writeln!(self.binaries, " {name}");
        }
        Linear::variable(name, 1)
    }

    pub fn zero(&mut self, sum: Linear) {
        self.row(&sum, "=");
    }

    pub fn at_least_zero(&mut self, sum: Linear) {
        self.row(&sum, ">=");
    }

    /// `sum` is at least zero where `condition`, which is 0 or 1, is 1: a big-M row.
    pub fn only_if(&mut self, condition: &Linear, sum: Linear) {
        match sum.deficit() {
            ..=0 => {}
            UNBOUNDED => self.fail(ExportError::NoBound),
            deficit => self.at_least_zero(sum + not(condition) * deficit),
        }
    }

    /// A binary that is 1 exactly where the whole number `sum` is at least zero.
    pub fn indicator(&mut self, name: String, sum: Linear) -> Linear {
        if sum.deficit() <= 0 || sum.most() < 0 {
            return i128::from(sum.most() >= 0).into();
        }
        let (is_new, binary) = (!self.known.contains(&name), self.binary(name));
        if is_new {
            self.only_if(&not(&binary), Linear::from(-1) - &sum);
            self.only_if(&binary, sum);
        }
        binary
    }

    /// The greater of `sum` and zero.
    pub fn positive_part(&mut self, name: &str, sum: Linear) -> Linear {
        if sum.most() <= 0 {
            return Linear::default();
        } else if sum.deficit() <= 0 {
            return sum;
        }
        let (part, is_positive) = (Linear::variable(name.to_owned(), sum.most()), self.binary(format!("is_{name}")));
        self.at_least_zero(part.clone() - &sum);
        // Where the part is zero, it passes the sum by no more than the sum's deficit.
        self.at_least_zero(sum.clone() - &part + not(&is_positive) * sum.deficit());
        self.only_if(&not(&is_positive), Linear::default() - &part);
        part
    }

    /// `sum / divisor` where `condition` is 1, and otherwise zero. `sum` is never negative.
    pub fn product(&mut self, name: String, condition: &Linear, sum: &Linear, divisor: i128) -> Linear {
        if condition.is_zero() || sum.is_zero() {
            return Linear::default();
        }
        let most = sum.most();
        let share = Linear::variable(name, if most == UNBOUNDED { most } else { most / divisor });
        let whole = share.clone() * divisor;
        self.at_least_zero(sum.clone() - &whole);
        self.only_if(condition, whole - sum);
        self.only_if(&not(condition), Linear::default() - &share);
        share
    }

    fn row(&mut self, sum: &Linear, relation: &str) {
        self.terms += sum.terms().count();
        if sum.terms().any(|(coefficient, _)| coefficient.unsigned_abs() >= UNBOUNDED as u128) {
            self.fail(ExportError::NoBound);
        }
        if sum.terms().any(|(coefficient, _)| coefficient.unsigned_abs() >= TOO_LARGE)
            || sum.constant.unsigned_abs() >= INFINITY
        {
            self.fail(ExportError::TooManyDigits);
        }
        let _ = writeln!(self.rows, "{} {relation} {}", terms(sum.terms()), sum.constant.saturating_neg());
    }

    /// Notes that the subject's rows cannot be written.
    pub fn fail(&mut self, error: fn(String) -> ExportError) {
        self.error.get_or_insert_with(|| error(self.subject.clone()));
    }

    /// Ends a tick, and says whether all so far could be written.
    pub fn check(&mut self) -> Result<(), ExportError> {
        self.known.clear();
        match self.error.take() {
            Some(error) => Err(error),
            None if self.terms > MAX_EXPORT_TERMS => Err(ExportError::TooLarge),
            None => Ok(()),
        }
    }

    pub fn finish(self, comment: &str, sense: &str, objective: &str) -> String {
        let comment: String = comment.lines().map(|line| format!("\\ {line}\n")).collect();
        let section =
            |title: &str, body: &str| if body.is_empty() { String::new() } else { format!("{title}\n{body}") };
        let sections = section("Generals", &self.integers) + &section("Binaries", &self.binaries);
        format!("{comment}{sense}\n objective:{objective}\nSubject To\n + {ONE} = 1\n{}{sections}End\n", self.rows)
    }
}

/// A variable that is always 1, since not every solver reads a constant in the objective or a sum of nothing.
pub(super) const ONE: &str = "one";

pub(super) fn terms<'a>(terms: impl Iterator<Item = (impl Display, &'a str)>) -> String {
    let mut text = String::new();
    for (index, (coefficient, variable)) in terms.enumerate() {
        let coefficient = coefficient.to_string();
        let (sign, size) = coefficient.strip_prefix('-').map_or(('+', &*coefficient), |size| ('-', size));
        let gap = if index > 0 && index % TERMS_PER_LINE == 0 { "\n   " } else { " " };
        let _ = if size == "1" {
            write!(text, "{gap}{sign} {variable}")
        } else {
            write!(text, "{gap}{sign} {size} {variable}")
        };
    }
    if text.is_empty() { format!(" 0 {ONE}") } else { text }
}
