//! The rules as the searches see them.

mod compiled;
mod monotonicity;
mod prices;
mod problem;
pub mod simulator;

pub use compiled::{CompiledOrder, CompiledRules, Overflow, Terms, terms};
pub use monotonicity::Monotonicity;
pub use prices::{Prices, ends_saturated};
pub use problem::{Incumbent, Problem, StockConstraint};

/// As a bound on a value, no bound at all. Negated, it says that there is no plan.
pub const UNBOUNDED: i128 = i128::MAX;
