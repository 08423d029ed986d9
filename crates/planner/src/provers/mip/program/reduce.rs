//! Presolving: leaves out the columns that are settled and the rows that can never bind.

use super::linear::{Linear, span};
use super::{Column, Count, Domain, NoProgram, Program, Range, is_endless};
use crate::provers::mip::simplex::sparse::Sparse;
use warcouncil_economy::OrderId;

/// Each term of a row stays below this, so that a row's sum cannot overflow.
const LARGEST_TERM: i128 = 1 << 113;
const MOST_TERMS: usize = 1 << 11;

/// A programme that is still being written.
#[derive(Default)]
pub struct Draft {
    pub columns: Vec<Column>,
    /// Those of the columns.
    pub ranges: Vec<Range>,
    pub rows: Vec<(Vec<(u32, i128)>, Range)>,
    pub counts: Vec<(u32, OrderId, Count)>,
}

impl Draft {
    pub fn into_program(self, objective: Linear) -> Result<Program, NoProgram> {
        let Self { mut columns, mut ranges, rows, counts } = self;
        let mut by_row = Sparse::default();
        let mut row_ranges = Vec::new();
        for (terms, range) in rows {
            if let Some(range) = tighten_row(&terms, range, &mut ranges)? {
                let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1));
                terms.iter().for_each(|&(column, coefficient)| by_row.push(column, coefficient / divisor));
                by_row.close();
                row_ranges.push(divided(range, divisor));
            }
        }
        objective.terms.iter().for_each(|&(column, coefficient)| by_row.push(column, coefficient));
        by_row.close();
        row_ranges.push(Range::ALL);
        let by_column = by_row.transposed(columns.len());
        for (index, (column, range)) in columns.iter_mut().zip(&mut ranges).enumerate() {
            let largest = by_column.line(index).iter().map(|term| term.1.saturating_abs()).max().unwrap_or(1);
            column.ceiling = LARGEST_TERM / largest;
            if range.least > column.ceiling || range.most < -column.ceiling || column.ceiling == 0 {
                return Err(NoProgram::TooLarge);
            }
            range.most = if range.most > column.ceiling { Range::ENDLESS } else { range.most };
            range.least = if range.least < -column.ceiling { -Range::ENDLESS } else { range.least };
        }
        let is_huge = |end: i128| !is_endless(end) && end.unsigned_abs() > 1 << 124;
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

/// Drops each end of a row that always holds, and turns a row of one column into its bounds.
fn tighten_row(terms: &[(u32, i128)], range: Range, ranges: &mut [Range]) -> Result<Option<Range>, NoProgram> {
    let possible = span(terms.iter().copied(), 0, ranges);
    if possible.within(range).is_empty() {
        return Err(NoProgram::Infeasible);
    }
    if let [(column, coefficient)] = *terms {
        let range = if coefficient < 0 { Range { least: -range.most, most: -range.least } } else { range };
        ranges[column as usize] = ranges[column as usize].within(divided(range, coefficient.saturating_abs()));
        return Ok(None);
    }
    Ok((possible.within(range) != possible).then_some(range))
}

/// The whole numbers whose multiple by `divisor` lies in `range`.
fn divided(range: Range, divisor: i128) -> Range {
    let floor = |end: i128| if is_endless(end) || divisor == 1 { end } else { end.div_euclid(divisor) };
    Range { least: -floor(-range.least), most: floor(range.most) }
}

fn gcd(a: i128, b: i128) -> i128 {
    if a == 1 || b == 0 { a.saturating_abs() } else { gcd(b.saturating_abs(), a % b) }
}

impl Program {
    /// The smallest programme that propagation finds for the solutions worth at least `wanted`.
    pub fn reduced(self, wanted: i128, propagate: bool) -> Result<Self, NoProgram> {
        let mut domain = Domain::new(&self, propagate);
        domain.recheck_all();
        domain.want(wanted).and_then(|()| domain.propagate_fully()).map_err(|_| NoProgram::Infeasible)?;
        self.within(domain.ranges(), |_| 0)
    }

    /// This programme with narrower ranges and without what they settle. Each column is measured from its `centre`.
    pub fn within(&self, ranges: &[Range], centre: impl Fn(usize) -> i128) -> Result<Self, NoProgram> {
        let mut draft = Draft::default();
        let keep = |(index, column): (usize, &Column)| {
            if ranges[index].is_fixed() {
                return Ok(Count { base: ranges[index].least, column: None });
            }
            let base = Some(centre(index)).filter(|centre| centre.abs() <= column.ceiling).unwrap_or(0);
            draft.columns.push(*column);
            draft.ranges.push(ranges[index].lowered_by(base).ok_or(NoProgram::TooLarge)?);
            Ok(Count { base, column: Some(draft.columns.len() as u32 - 1) })
        };
        let fates: Vec<Count> = self.columns.iter().enumerate().map(keep).collect::<Result<_, _>>()?;
        let substituted = |row: usize| {
            let mut sum = Linear::default();
            for &(column, coefficient) in self.by_row.line(row) {
                let Count { base, column } = fates[column as usize];
                sum.constant += coefficient * base;
                sum.terms.extend(column.map(|kept| (kept, coefficient)));
            }
            sum
        };
        for row in 0..self.objective_row() {
            let Linear { terms, constant } = substituted(row);
            draft.rows.push((terms, ranges[self.width() + row].lowered_by(constant).ok_or(NoProgram::TooLarge)?));
        }
        let renamed = |&(tick, order, count): &(u32, OrderId, Count)| {
            let fate = count.column.map_or(Count { base: 0, column: None }, |column| fates[column as usize]);
            (tick, order, Count { base: count.base + fate.base, ..fate })
        };
        draft.counts = self.counts.iter().map(renamed).collect();
        draft.into_program(substituted(self.objective_row()).plus(self.objective_constant, &Linear::constant(1))?)
    }
}
