//! Which searches run on a problem, and when.

pub mod horizons;
pub mod schedule;
