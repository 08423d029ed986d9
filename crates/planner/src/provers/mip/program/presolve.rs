//! Presolve: a smaller programme with the same whole solutions.
//!
//! It substitutes the fixed columns, drops the rows that hold whatever the columns are, turns a row of one column into
//! that column's range, and divides each row by the common divisor of its coefficients. Rounding the divided range
//! inwards loses nothing, since every column is whole in a real plan.

use super::linear::{Linear, Term, activity};
use super::{Column, Domain, LARGEST_SUM, NoProgram, OrderCount, Program, Range, Shifted, is_infinite};
use crate::provers::mip::simplex::sparse::Sparse;

/// No term of a row passes this. With at most [`MOST_TERMS`] terms, no sum passes [`LARGEST_SUM`].
const LARGEST_TERM: i128 = 1 << 113;
const MOST_TERMS: usize = 1 << 11;

/// `Σ terms` must lie in `range`.
pub struct Row {
    pub terms: Vec<Term>,
    pub range: Range,
}

/// A programme that is still being written.
#[derive(Default)]
pub struct Draft {
    pub columns: Vec<Column>,
    /// Those of the columns.
    pub ranges: Vec<Range>,
    pub rows: Vec<Row>,
    pub counts: Vec<OrderCount>,
}

impl Draft {
    pub fn into_program(self, objective: Linear) -> Result<Program, NoProgram> {
        let Self { mut columns, mut ranges, rows, counts } = self;
        let mut by_row = Sparse::default();
        let mut row_ranges = Vec::new();
        for Row { terms, range } in rows {
            if let Some(range) = presolve_row(&terms, range, &mut ranges)? {
                let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.coefficient));
                for term in terms {
                    by_row.push(term.column, term.coefficient / divisor);
                }
                by_row.close();
                row_ranges.push(divided(range, divisor));
            }
        }
        for term in objective.terms {
            by_row.push(term.column, term.coefficient);
        }
        by_row.close();
        row_ranges.push(Range::ALL);
        let by_column = by_row.transposed(columns.len());
        for (index, (column, range)) in columns.iter_mut().zip(&mut ranges).enumerate() {
            let sizes = by_column.line(index).iter().map(|&(_, coefficient)| coefficient.saturating_abs());
            column.ceiling = LARGEST_TERM / sizes.max().unwrap_or(1);
            if range.least > column.ceiling || range.most < -column.ceiling || column.ceiling == 0 {
                return Err(NoProgram::TooLarge);
            }
            // An end that is too large to multiply is forgotten, which only widens the range.
            if range.most > column.ceiling {
                range.most = Range::INFINITY;
            }
            if range.least < -column.ceiling {
                range.least = -Range::INFINITY;
            }
        }
        let is_huge = |end: i128| !is_infinite(end) && end.unsigned_abs() > LARGEST_SUM.unsigned_abs();
        if row_ranges.iter().any(|range| is_huge(range.least) || is_huge(range.most))
            || is_huge(objective.constant)
            || (0..by_row.len()).any(|row| by_row.line(row).len() > MOST_TERMS)
        {
            return Err(NoProgram::TooLarge);
        }
        ranges.extend(row_ranges);
        if ranges.iter().any(|range| range.is_empty()) {
            return Err(NoProgram::Infeasible);
        }
        Ok(Program { columns, by_row, by_column, ranges, objective_constant: objective.constant, counts })
    }
}

/// The range of a row, or `None` if it is not needed: it always holds, or its one column's range now says the same.
fn presolve_row(terms: &[Term], range: Range, ranges: &mut [Range]) -> Result<Option<Range>, NoProgram> {
    let possible = activity(terms.iter().copied(), 0, ranges);
    if possible.within(range).is_empty() {
        return Err(NoProgram::Infeasible);
    }
    if let [Term { column, coefficient }] = *terms {
        let range = if coefficient < 0 { Range { least: -range.most, most: -range.least } } else { range };
        ranges[column as usize] = ranges[column as usize].within(divided(range, coefficient.saturating_abs()));
        return Ok(None);
    }
    let always_holds = possible.within(range) == possible;
    Ok(if always_holds { None } else { Some(range) })
}

/// The whole numbers whose multiple by `divisor` lies in `range`.
fn divided(range: Range, divisor: i128) -> Range {
    let floor = |end: i128| if is_infinite(end) || divisor == 1 { end } else { end.div_euclid(divisor) };
    Range { least: -floor(-range.least), most: floor(range.most) }
}

fn gcd(a: i128, b: i128) -> i128 {
    if a == 1 || b == 0 { a.saturating_abs() } else { gcd(b.saturating_abs(), a % b) }
}

impl Program {
    /// The smallest programme that propagation finds for the solutions worth at least `wanted`.
    pub fn presolved(self, wanted: i128, propagate: bool) -> Result<Self, NoProgram> {
        let mut domain = Domain::new(&self, propagate);
        domain.recheck_all();
        domain.want(wanted).and_then(|()| domain.propagate_fully()).map_err(|_| NoProgram::Infeasible)?;
        self.restricted_to(domain.ranges(), |_| 0)
    }

    /// This programme with narrower ranges, and without the columns that they fix.
    ///
    /// Each column that stays is measured from its `centre`. That is a change of variable, so any centre is right.
    pub fn restricted_to(&self, ranges: &[Range], centre: impl Fn(usize) -> i128) -> Result<Self, NoProgram> {
        let mut draft = Draft::default();
        // What stands for each old column.
        let mut substitutes = Vec::with_capacity(self.width());
        for (index, column) in self.columns.iter().enumerate() {
            if ranges[index].is_fixed() {
                substitutes.push(Shifted { offset: ranges[index].least, column: None });
                continue;
            }
            let centre = centre(index);
            let offset = if centre.abs() <= column.ceiling { centre } else { 0 };
            substitutes.push(Shifted { offset, column: Some(draft.columns.len() as u32) });
            draft.columns.push(*column);
            draft.ranges.push(ranges[index].minus(offset).ok_or(NoProgram::TooLarge)?);
        }
        let substituted = |row: usize| {
            let mut sum = Linear::default();
            for &(old, coefficient) in self.by_row.line(row) {
                let Shifted { offset, column } = substitutes[old as usize];
                sum.constant += coefficient * offset;
                if let Some(column) = column {
                    sum.terms.push(Term { column, coefficient });
                }
            }
            sum
        };
        for row in 0..self.objective_row() {
            let Linear { terms, constant } = substituted(row);
            let range = ranges[self.width() + row].minus(constant).ok_or(NoProgram::TooLarge)?;
            draft.rows.push(Row { terms, range });
        }
        draft.counts.clone_from(&self.counts);
        for OrderCount { total, .. } in &mut draft.counts {
            if let Some(old) = total.column {
                let Shifted { offset, column } = substitutes[old as usize];
                *total = Shifted { offset: total.offset + offset, column };
            }
        }
        draft.into_program(substituted(self.objective_row()).plus(self.objective_constant, &Linear::constant(1))?)
    }
}
