//! The search that finds plans and proves nothing: simulated annealing on a list of orders.
//!
//! | Module | Job |
//! |---|---|
//! | `tables`, `quote` | What supplies, stops and scores what, derived once from the rules |
//! | `mechanics` | The keys beyond format 1 |
//! | `world` | The game's true rules, jumping from one event to the next |
//! | `list` | The list of orders that stands for a plan |
//! | `decoder`, `repair`, `deadlines` | Plays a list, and adds what it lacks on the way |
//! | `score` | How good the result is, with a slope where the objective is flat |
//! | `greedy` | A list to start from, by the rule of the soonest payback |
//! | `sketch` | A list to start from, out of another search's rough plan |
//! | `moves`, `mix` | Random changes to a list, and how often each is tried |
//! | `chain`, `cooling` | The Metropolis rule on those changes |
//! | `race` | Gives up a change that has fallen behind |
//! | `walker`, `starts` | One annealing run after another, and the lists that they start from |
//! | `starving` | For how long a run lets machines lack their inputs |
//! | `annealing` | Several walkers side by side, and their exchange with the other searches |

mod annealing;
mod chain;
mod cooling;
mod deadlines;
mod decoder;
mod early_stopping;
mod greedy;
mod list;
mod mechanics;
mod mix;
mod moves;
mod quote;
mod race;
mod repair;
mod score;
mod sketch;
mod starts;
mod starving;
mod tables;
#[cfg(test)]
mod tests;
mod walker;
mod world;

use std::ops::Range;

pub use annealing::Annealing;
use rand::Rng;
use warcouncil_economy::{Feature, Features};

/// [`world`] plays these. A game with any other would only get plans that the replay refuses.
pub const SUPPORTED: Features = Features::FORMAT_1
    .with(Feature::Boosts)
    .with(Feature::Holds)
    .with(Feature::Release)
    .with(Feature::Draws)
    .with(Feature::Sum)
    .with(Feature::Kinds)
    .with(Feature::Tiers)
    .with(Feature::YieldCap)
    .with(Feature::Instant)
    .with(Feature::Lasts)
    .with(Feature::Speeds);

/// A named generator, so that a search takes the same course on every target.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

fn log_uniform(random: &mut Random, range: Range<f64>) -> f64 {
    range.start * libm::pow(range.end / range.start, random.random())
}
