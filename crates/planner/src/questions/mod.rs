//! What callers ask, each put as one or more problems.

pub mod distinct;
mod lowered;
pub mod solve;
pub mod starts;
mod tidy;
mod ties;
