//! The ranges of all variables at one node, narrowed by bound propagation.
//!
//! Sound: a value is dropped only when some row cannot hold with it, whatever the other columns are within their
//! ranges. Stopping early, or ignoring a new end, leaves a range wider than it could be, which loses no solution.

use std::collections::VecDeque;

use super::{LARGEST_SUM, Program, Range, is_infinite};
use crate::model::Incumbent;

/// No solution lies within the ranges.
#[derive(Clone, Copy, Debug)]
pub struct Conflict;

/// Ranges can creep towards each other for very long, so each row is visited only this often on average.
const VISITS_AT_A_NODE: usize = 2;
const VISITS_AT_THE_ROOT: usize = 20;
/// Where a count has a wider range than this, a second visit nearly always creeps.
const WIDE: i128 = 1_000;

pub struct Domain<'a> {
    program: &'a Program,
    ranges: Vec<Range>,
    /// Each variable that was narrowed, with its range before.
    trail: Vec<(u32, Range)>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    propagates: bool,
    is_wide: bool,
    pub visits: u64,
}

impl<'a> Domain<'a> {
    pub fn new(program: &'a Program, propagates: bool) -> Self {
        let (ranges, is_queued) = (program.ranges.clone(), vec![false; program.by_row.len()]);
        let is_wide = program.branching_columns().any(|it| ranges[it].most.saturating_sub(ranges[it].least) > WIDE);
        Self { program, ranges, trail: Vec::new(), queue: VecDeque::new(), is_queued, propagates, is_wide, visits: 0 }
    }

    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// A point to go back to, or to list the changes since.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn changed_since(&self, mark: usize) -> impl Iterator<Item = usize> {
        self.trail[mark..].iter().map(|(variable, _)| *variable as usize)
    }

    pub fn backtrack(&mut self, mark: usize) {
        for (variable, range) in self.trail.drain(mark..).rev() {
            self.ranges[variable as usize] = range;
        }
        self.forget_queue();
    }

    /// Goes back to the programme's own ranges.
    pub fn reset(&mut self) {
        self.ranges.copy_from_slice(&self.program.ranges);
        self.trail.clear();
        self.forget_queue();
    }

    /// Narrows a range to one that was reached before, and so needs no propagation.
    #[inline]
    pub fn restore(&mut self, variable: usize, range: Range) {
        self.ranges[variable] = self.ranges[variable].within(range);
    }

    pub fn recheck_all(&mut self) {
        for row in 0..self.is_queued.len() as u32 {
            self.enqueue(row);
        }
    }

    /// Keeps only the solutions worth at least `wanted`.
    pub fn want(&mut self, wanted: i128) -> Result<(), Conflict> {
        let least = wanted.saturating_sub(self.program.objective_constant);
        if wanted == Incumbent::ANYTHING || least.unsigned_abs() > LARGEST_SUM.unsigned_abs() {
            return Ok(());
        }
        self.narrow(self.program.objective_variable(), Range::at_least(least))
    }

    /// Intersects a variable's range with `range`, and queues the rows that may now narrow others.
    pub fn narrow(&mut self, variable: usize, range: Range) -> Result<(), Conflict> {
        let before = self.ranges[variable];
        let mut after = before.within(range);
        if after.is_empty() {
            return Err(Conflict);
        }
        // An end past the ceiling is ignored, so that the sums in `keep_above` and in the safe bound cannot overflow.
        let ceiling = self.program.columns.get(variable).map_or(LARGEST_SUM, |column| column.ceiling);
        if after.least.abs() > ceiling {
            after.least = before.least;
        }
        if after.most.abs() > ceiling {
            after.most = before.most;
        }
        if after == before {
            return Ok(());
        }
        self.trail.push((variable as u32, before));
        self.ranges[variable] = after;
        let width = self.program.width();
        if variable >= width {
            self.enqueue((variable - width) as u32);
            return Ok(());
        }
        let (lowered, raised) = (after.most < before.most, after.least > before.least);
        for &(row, coefficient) in self.program.by_column.line(variable) {
            let (top_fell, bottom_rose) = if coefficient > 0 { (lowered, raised) } else { (raised, lowered) };
            let sum = &self.ranges[width + row as usize];
            if (top_fell && sum.least != -Range::INFINITY) || (bottom_rose && sum.most != Range::INFINITY) {
                self.enqueue(row);
            }
        }
        Ok(())
    }

    pub fn propagate(&mut self) -> Result<(), Conflict> {
        self.visit_rows(if self.is_wide { 1 } else { VISITS_AT_A_NODE })
    }

    pub fn propagate_fully(&mut self) -> Result<(), Conflict> {
        self.visit_rows(VISITS_AT_THE_ROOT)
    }

    fn visit_rows(&mut self, visits_each: usize) -> Result<(), Conflict> {
        let most_visits = if self.propagates { visits_each * self.is_queued.len() } else { 0 };
        let mut result = Ok(());
        for _ in 0..most_visits {
            let Some(row) = self.queue.pop_front() else { break };
            result = self.visit(row as usize);
            if result.is_err() {
                break;
            }
            self.is_queued[row as usize] = false;
        }
        self.queue.clear();
        self.is_queued.fill(false);
        result
    }

    fn visit(&mut self, row: usize) -> Result<(), Conflict> {
        let sum = self.ranges[self.program.width() + row];
        self.visits += 1;
        if sum.least != -Range::INFINITY {
            self.keep_above::<1>(row, sum.least)?;
        }
        if sum.most != Range::INFINITY {
            self.keep_above::<-1>(row, -sum.most)?;
        }
        Ok(())
    }

    /// Narrows the columns so that `SIGN` times the row can reach `least`.
    ///
    /// `slack` is how far the row passes `least` with every column at the end that favours it. A column can leave that
    /// end by at most `slack / |coefficient|`. If one such end is infinite, only that column can be narrowed; if two
    /// are, none can.
    fn keep_above<const SIGN: i8>(&mut self, row: usize, least: i128) -> Result<(), Conflict> {
        let terms = self.program.by_row.line(row);
        let signed = |coefficient: i128| if SIGN > 0 { coefficient } else { -coefficient };
        let (mut slack, mut unbounded) = (-least, None);
        for &(column, coefficient) in terms {
            let range = &self.ranges[column as usize];
            let best = if signed(coefficient) > 0 { range.most } else { range.least };
            if !is_infinite(best) {
                slack += signed(coefficient) * best;
            } else if unbounded.is_none() {
                unbounded = Some((column, signed(coefficient)));
            } else {
                return Ok(());
            }
        }
        if let Some((column, coefficient)) = unbounded {
            let room = slack.div_euclid(coefficient.abs());
            let range = if coefficient > 0 { Range::at_least(-room) } else { Range::at_most(room) };
            return self.narrow(column as usize, range);
        }
        if slack < 0 {
            return Err(Conflict);
        }
        for &(column, coefficient) in terms {
            let Range { least, most } = self.ranges[column as usize];
            let is_open = most == Range::INFINITY || least == -Range::INFINITY;
            if is_open || coefficient.abs() * (most - least) > slack {
                let room = quotient(slack, coefficient.abs());
                let rises = signed(coefficient) > 0;
                let range = if rises { Range::at_least(most - room) } else { Range::at_most(least + room) };
                self.narrow(column as usize, range)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn enqueue(&mut self, row: u32) {
        if !self.is_queued[row as usize] {
            self.is_queued[row as usize] = true;
            self.queue.push_back(row);
        }
    }

    fn forget_queue(&mut self) {
        for row in self.queue.drain(..) {
            self.is_queued[row as usize] = false;
        }
    }
}

/// Divides numbers that are not negative, in a machine word where they fit.
#[inline]
fn quotient(dividend: i128, divisor: i128) -> i128 {
    match (u64::try_from(dividend), u64::try_from(divisor)) {
        (Ok(_), Ok(1)) => dividend,
        (Ok(dividend), Ok(divisor)) => (dividend / divisor).into(),
        _ => dividend / divisor,
    }
}
