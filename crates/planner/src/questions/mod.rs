//! What callers ask, each put as one or more problems.

pub mod distinct;
mod lowered;
mod relaxed;
pub mod solve;
pub mod starts;
mod tidy;
mod ties;
