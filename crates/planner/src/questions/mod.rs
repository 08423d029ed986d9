//! What callers ask, each put as one or more problems.

pub mod distinct;
pub mod solve;
pub mod starts;
mod tidy;
