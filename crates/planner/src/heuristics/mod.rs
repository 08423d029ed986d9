//! The search that finds plans and proves nothing: simulated annealing on a list of orders.
//!
//! | Module | Job |
//! |---|---|
//! | `tables` | What supplies, stops and scores what, derived once from the rules |
//! | `world` | The game's true rules, jumping from one event to the next |
//! | `list` | The list of orders that stands for a plan |
//! | `decoder`, `repair` | Plays a list, and adds what it lacks on the way |
//! | `score` | How good the result is, with a slope where the objective is flat |
//! | `moves` | Random changes to a list |
//! | `chain` | One annealing run after another |
//! | `annealing` | Several chains side by side, and their exchange with the other searches |

mod annealing;
mod chain;
mod decoder;
mod list;
mod moves;
mod repair;
mod score;
mod tables;
#[cfg(test)]
mod tests;
mod world;

pub use annealing::Annealing;
use warcouncil_economy::Features;

/// [`world`] plays these. A game with any other would only get plans that the replay refuses.
pub const SUPPORTED: Features = Features::FORMAT_1;

/// A named generator, so that a search takes the same course on every target.
type Random = rand_xoshiro::Xoshiro256PlusPlus;
