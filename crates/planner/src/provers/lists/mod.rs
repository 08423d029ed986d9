//! Event-based search over lists of orders, each placed as early as it can be. It suits many ticks and few orders.

mod bound;
mod enumerate;
mod opportunity_cost;
mod state;
#[cfg(test)]
mod tests;

pub use enumerate::ListSearch;
use warcouncil_economy::{Feature, Features};

/// Jumping from one event to the next needs incomes that are steady in between.
pub const SUPPORTED: Features = Features::FORMAT_1.without(Feature::ChainedYields);
