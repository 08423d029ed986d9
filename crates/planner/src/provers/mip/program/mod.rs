//! A problem as an integer programme, in exact numbers.
//!
//! The columns count how many of each order have been placed *so far* at each tick. A branch on such a count splits
//! plans into "by now" and "later", which says far more than a branch on one tick's orders. Every valid plan is a
//! solution; not every solution need be a plan, since each is replayed before it is believed.

mod build;
mod domain;
mod linear;
mod reduce;

pub use domain::Domain;
use warcouncil_economy::{OrderId, Placement, Tick};

use crate::provers::mip::simplex::sparse::Sparse;

/// The whole numbers from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i128,
    pub most: i128,
}

impl Range {
    /// As `most`, no bound; negated as `least`, the same.
    pub const ENDLESS: i128 = i128::MAX;
    pub const ALL: Self = Self { least: -Self::ENDLESS, most: Self::ENDLESS };

    pub const fn at_least(least: i128) -> Self {
        Self { least, most: Self::ENDLESS }
    }

    pub const fn at_most(most: i128) -> Self {
        Self { least: -Self::ENDLESS, most }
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
    pub fn lowered_by(self, offset: i128) -> Option<Self> {
        let lower = |end: i128| if is_endless(end) { Some(end) } else { end.checked_sub(offset) };
        Some(Self { least: lower(self.least)?, most: lower(self.most)? })
    }
}

pub fn is_endless(end: i128) -> bool {
    end == Range::ENDLESS || end == -Range::ENDLESS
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
    Gate,
    /// All that an item has been yielded so far, less what its cap took.
    Income,
    /// All that has been paid so far for an order whose price rises.
    Spending,
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub tick: u32,
    pub role: Role,
    /// Whether some order requires what this counts, so that the least part of one allows a great many.
    pub is_key: bool,
    /// The largest bound that can be multiplied by each of the column's coefficients and summed without overflow.
    pub ceiling: i128,
}

/// An order's count at a tick: a number, plus a column unless presolving has settled it.
#[derive(Clone, Copy, Debug)]
struct Count {
    base: i128,
    column: Option<u32>,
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
    counts: Vec<(u32, OrderId, Count)>,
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

    /// Whether a column is one to branch on. The others are whole once these are.
    pub fn is_counted(&self, column: usize) -> bool {
        matches!(self.columns[column].role, Role::Count(_) | Role::Gate)
    }

    pub fn objective_row(&self) -> usize {
        self.by_row.len() - 1
    }

    pub fn objective_variable(&self) -> usize {
        self.ranges.len() - 1
    }

    /// The orders that give each count column the value `count_of(column)`.
    pub fn placements(&self, count_of: impl Fn(usize) -> i128) -> Vec<Placement> {
        let order_count = self.counts.iter().map(|(_, order, _)| order.0 + 1).max().unwrap_or(0);
        let mut so_far = vec![0; order_count];
        let placement = |&(tick, order, count): &(u32, OrderId, Count)| {
            let total = count.base.saturating_add(count.column.map_or(0, |column| count_of(column as usize)));
            let count = total - so_far[order.0];
            so_far[order.0] = so_far[order.0].max(total);
            (count > 0).then_some(Placement { tick: Tick(tick), order, count })
        };
        self.counts.iter().filter_map(placement).collect()
    }
}
