//! The *fluid relaxation*: orders may be placed in fractions, and the rules are checked on a coarse grid of ticks.
//!
//! Its size depends on the grid and not on the horizon, so it bounds games of any length. `docs/algorithms.md` has the
//! whole argument. Floating point only proposes multipliers: each bound is computed in integers.
//!
//! | Step | Module |
//! |---|---|
//! | Which plans are meant | `scope` |
//! | How early each order can be, and how late | `forecast`, `landmarks` |
//! | The rules as linear balances | `network`, `price_bands` |
//! | Those on a grid, as a linear programme | `grid`, `aggregate`, `response` |
//! | Its solution and its bound | `lp`, `relaxation`, `schedule` |
//! | Which relaxation to solve next | `search`, `branching`, `trial` |

mod aggregate;
mod branching;
mod forecast;
mod grid;
mod landmarks;
mod lp;
mod network;
mod price_bands;
mod relaxation;
mod response;
mod schedule;
mod scope;
mod search;
#[cfg(test)]
mod tests;
mod trial;

pub use search::FluidSearch;
use warcouncil_economy::Features;

/// The network has balances for these.
pub const SUPPORTED: Features = Features::FORMAT_1;
