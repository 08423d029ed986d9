//! Small random programmes, and their solutions by enumeration, for tests.

use proptest::collection::vec;
use proptest::prelude::*;
use warcouncil_economy::{OrderId, Tick};

use super::{Column, Program, Range, Role, is_infinite};
use crate::provers::mip::simplex::sparse::Sparse;

/// Enumeration follows an infinite range this far from zero.
const REACH: i128 = 6;

/// Mostly a few values near zero, and now and then with an end missing.
fn ranges(scale: i128, open_share: f64) -> impl Strategy<Value = Range> {
    let is_open = || proptest::bool::weighted(open_share);
    (-3 * scale..=scale, 0..=4 * scale, is_open(), is_open()).prop_map(|(least, width, no_least, no_most)| Range {
        least: if no_least { -Range::INFINITY } else { least },
        most: if no_most { Range::INFINITY } else { least + width },
    })
}

/// Programmes of up to four columns and four rows. Each end of a column's range is missing in `open_share` of them.
pub fn programs(open_share: f64) -> impl Strategy<Value = Program> {
    (1..=4usize, 1..=4usize).prop_flat_map(move |(width, height)| {
        let rows = vec(vec(-4..=4i128, width), height + 1);
        (rows, vec(ranges(1, open_share), width), vec(ranges(4, 0.4), height), -9..=9i128)
            .prop_map(|(rows, columns, sums, constant)| program(&rows, [columns, sums].concat(), constant))
    })
}

/// The last of `rows` is the objective. `ranges` has those of the columns, then of the other rows.
fn program(rows: &[Vec<i128>], mut ranges: Vec<Range>, objective_constant: i128) -> Program {
    let width = rows[0].len();
    let mut by_row = Sparse::default();
    for row in rows {
        for (column, &coefficient) in row.iter().enumerate().filter(|&(_, &coefficient)| coefficient != 0) {
            by_row.push(column as u32, coefficient);
        }
        by_row.close();
    }
    ranges.push(Range::ALL);
    let column = Column { tick: Tick(0), role: Role::Count(OrderId(0)), opens_big_m_row: false, ceiling: 1 << 100 };
    let by_column = by_row.transposed(width);
    Program { columns: vec![column; width], by_row, by_column, ranges, objective_constant, counts: Vec::new() }
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Of every variable: the columns, then the rows.
    pub values: Vec<i128>,
    pub objective: i128,
}

impl Solution {
    pub fn has_within(&self, variable: usize, range: Range) -> bool {
        (range.least..=range.most).contains(&self.values[variable])
    }
}

/// Every whole solution, but for those far out along an infinite range.
pub fn solutions(program: &Program) -> Vec<Solution> {
    let mut points = vec![Vec::new()];
    for &Range { least, most } in &program.ranges[..program.width()] {
        let values = if is_infinite(least) { -REACH } else { least }..=if is_infinite(most) { REACH } else { most };
        let extended =
            |point: &Vec<i128>| values.clone().map(|value| [point, &[value][..]].concat()).collect::<Vec<_>>();
        points = points.iter().flat_map(extended).collect();
    }
    let mut solutions = Vec::new();
    for mut values in points {
        for row in 0..program.by_row.len() {
            values.push(program.by_row.line(row).iter().map(|&(column, it)| it * values[column as usize]).sum());
        }
        let solution =
            Solution { objective: values[program.objective_variable()] + program.objective_constant, values };
        if program.ranges.iter().enumerate().all(|(variable, &range)| solution.has_within(variable, range)) {
            solutions.push(solution);
        }
    }
    solutions
}
