//! The searches that find plans and prove nothing.

mod annealing;
mod rollout;

pub use annealing::Annealing;

use crate::provers::lists::Aim;
