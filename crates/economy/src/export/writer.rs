//! The LP file format.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use super::ExportError;
use crate::limits::MAX_EXPORT_TERMS;

/// Some solvers refuse long lines.
const TERMS_PER_LINE: usize = 4;

/// A sum of variables with whole coefficients.
#[derive(Default)]
pub(super) struct Sum(BTreeMap<String, i128>);

impl Sum {
    pub fn of<const N: usize>(terms: [(i128, String); N]) -> Self {
        let mut sum = Self::default();
        for (coefficient, variable) in terms {
            sum.add(coefficient, variable);
        }
        sum
    }

    pub fn add(&mut self, coefficient: i128, variable: String) {
        *self.0.entry(variable).or_default() += coefficient;
    }
}

/// An integer programme being written. Every variable is at least 0.
#[derive(Default)]
pub(super) struct Programme {
    rows: String,
    integers: String,
    binaries: String,
    terms: usize,
}

impl Programme {
    pub fn row(&mut self, sum: Sum, relation: &str, constant: i128) {
        self.terms += sum.0.len();
        let terms = terms(sum.0.into_iter().filter(|&(_, coefficient)| coefficient != 0).map(|(name, n)| (n, name)));
        let _ = writeln!(self.rows, "{terms} {relation} {constant}");
    }

    pub fn integer(&mut self, variable: &str) {
        let _ = writeln!(self.integers, " {variable}");
    }

    pub fn binary(&mut self, variable: &str) {
        let _ = writeln!(self.binaries, " {variable}");
    }

    pub fn check_size(&self) -> Result<(), ExportError> {
        if self.terms <= MAX_EXPORT_TERMS { Ok(()) } else { Err(ExportError::TooLarge) }
    }

    pub fn finish(self, comment: &str, sense: &str, objective: &str) -> String {
        let comment: String = comment.lines().map(|line| format!("\\ {line}\n")).collect();
        let section =
            |title: &str, body: &str| if body.is_empty() { String::new() } else { format!("{title}\n{body}") };
        let sections = section("Generals", &self.integers) + &section("Binaries", &self.binaries);
        format!("{comment}{sense}\n objective:{objective}\nSubject To\n{}{sections}End\n", self.rows)
    }
}

pub(super) fn terms(terms: impl Iterator<Item = (impl Display, String)>) -> String {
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
    text
}
