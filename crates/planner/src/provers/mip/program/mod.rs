//! A problem as an integer programme, in exact numbers.
//!
//! The columns count how many of each order have been placed *so far* at each tick. A branch on such a count splits
//! plans into "by now" and "later", which says far more than a branch on one tick's orders.
//!
//! Every valid plan that places no useless order (see `Monotonicity`) is a solution with the same objective, so a
//! bound on the programme is a bound on the plans. Not every solution is a plan, so each is replayed before it counts.

mod build;
mod domain;
mod linear;
mod presolve;
#[cfg(test)]
pub mod random;
#[cfg(test)]
mod tests;

pub use domain::{Conflict, Domain};
use warcouncil_economy::{OrderId, Placement, Plan, Tick};

use crate::provers::mip::simplex::sparse::Sparse;

/// The whole numbers from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i128,
    pub most: i128,
}

impl Range {
    /// As `most`, no bound; negated as `least`, the same.
    pub const INFINITY: i128 = i128::MAX;
    pub const ALL: Self = Self { least: -Self::INFINITY, most: Self::INFINITY };

    pub const fn at_least(least: i128) -> Self {
        Self { least, most: Self::INFINITY }
    }

    pub const fn at_most(most: i128) -> Self {
        Self { least: -Self::INFINITY, most }
    }

    pub const fn exactly(value: i128) -> Self {
        Self { least: value, most: value }
    }

    pub fn is_fixed(self) -> bool {
        self.least == self.most
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn within(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// The range less `offset`, or `None` past the range of `i128`.
    pub fn minus(self, offset: i128) -> Option<Self> {
        let lower = |end: i128| if is_infinite(end) { Some(end) } else { end.checked_sub(offset) };
        Some(Self { least: lower(self.least)?, most: lower(self.most)? })
    }
}

/// The furthest from zero that an end of a row's range, or a constant, may be. Sums of a few then fit in `i128`.
const LARGEST_SUM: i128 = 1 << 124;

pub fn is_infinite(end: i128) -> bool {
    end == Range::INFINITY || end == -Range::INFINITY
}

/// `value as f64`, without the slow call for the common small values.
#[inline]
pub fn approximate(value: i128) -> f64 {
    // Out of line, or the compiler makes the call first and asks afterwards.
    #[cold]
    #[inline(never)]
    fn large(value: i128) -> f64 {
        value as f64
    }
    i64::try_from(value).map_or_else(|_| large(value), |small| small as f64)
}

/// What a column stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// How many of an order have been placed up to and including the tick.
    Count(OrderId),
    /// 1 if a requirement is held at the tick, or a store is full.
    Indicator,
    /// All that an item has been yielded so far, less what its cap took.
    Income,
    /// All that has been paid so far for an order whose price rises.
    Spending,
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub tick: Tick,
    pub role: Role,
    /// Whether a big-M row lets an order through in proportion to this column. A tiny fraction of it then allows
    /// many orders, so it must not be taken for zero.
    pub opens_big_m_row: bool,
    /// The largest bound that can be multiplied by each of the column's coefficients and summed without overflow.
    pub ceiling: i128,
}

/// `offset`, plus a column unless presolve has fixed it.
#[derive(Clone, Copy, Debug)]
struct Shifted {
    offset: i128,
    column: Option<u32>,
}

/// How many of an order have been placed up to and including a tick.
#[derive(Clone, Copy, Debug)]
struct OrderCount {
    tick: Tick,
    order: OrderId,
    total: Shifted,
}

/// Maximise the last row plus `objective_constant`. Variables are the columns, then the rows' sums.
#[derive(Debug, Default)]
pub struct Program {
    pub columns: Vec<Column>,
    pub by_row: Sparse<i128>,
    pub by_column: Sparse<i128>,
    pub ranges: Vec<Range>,
    pub objective_constant: i128,
    /// In time order.
    counts: Vec<OrderCount>,
}

/// Why a problem has no programme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoProgram {
    /// Its bounds contradict each other, so there is no plan.
    Infeasible,
    /// It has too many columns, or its numbers are too large.
    TooLarge,
}

impl Program {
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Whether a column is one to branch on. Once these are fixed, they name one plan, which replay can judge.
    pub fn is_branching_column(&self, column: usize) -> bool {
        matches!(self.columns[column].role, Role::Count(_) | Role::Indicator)
    }

    /// Those columns, in time order.
    pub fn branching_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.width()).filter(|&column| self.is_branching_column(column))
    }

    pub fn objective_row(&self) -> usize {
        self.by_row.len() - 1
    }

    pub fn objective_variable(&self) -> usize {
        self.ranges.len() - 1
    }

    /// Each count column with its value in `plan`.
    pub fn counts_in(&self, plan: &Plan) -> Vec<(usize, i128)> {
        let mut so_far = vec![0i128; self.order_count()];
        let mut placements = plan.placements().iter().peekable();
        let mut values = Vec::new();
        for &OrderCount { tick, order, total: Shifted { offset, column } } in &self.counts {
            while let Some(placement) = placements.next_if(|it| it.tick <= tick) {
                if let Some(count) = so_far.get_mut(placement.order.0) {
                    *count = count.saturating_add(placement.count);
                }
            }
            values.extend(column.map(|column| (column as usize, so_far[order].saturating_sub(offset))));
        }
        values
    }

    fn order_count(&self) -> usize {
        self.counts.iter().map(|count| count.order.0 + 1).max().unwrap_or(0)
    }

    /// The orders that give each count column the value `count_of(column)`.
    pub fn placements(&self, count_of: impl Fn(usize) -> i128) -> Vec<Placement> {
        let mut so_far = vec![0; self.order_count()];
        let mut placements = Vec::new();
        for &OrderCount { tick, order, total: Shifted { offset, column } } in &self.counts {
            let total = offset.saturating_add(column.map_or(0, |column| count_of(column as usize)));
            if total > so_far[order] {
                placements.push(Placement { tick, order, count: total - so_far[order] });
                so_far[order] = total;
            }
        }
        placements
    }
}
