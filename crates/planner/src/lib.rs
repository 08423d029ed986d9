//! Finds the provably best build order for a strategy game.
//!
//! Describe the game with [`economy::Rules`], in code or in TOML, and pass it to [`solve`]. This crate does no input or
//! output: limits, progress and cancellation come in through [`Options`].
//!
//! ```
//! use warcouncil_planner::economy::Rules;
//! use warcouncil_planner::{Options, Outcome, solve};
//!
//! let mut rules = Rules::new();
//! rules.item("gold").start(100);
//! rules.item("base").start(1).yields("gold", 200);
//! rules.item("tent").cost("gold", 30).time(1).yields("gold", 8);
//! rules.item("barracks").cost("gold", 450).time(2).yields("gold", -14);
//! rules.item("archer").cost("gold", 120).time(1).uses("barracks", 1).yields("gold", -1);
//! rules.maximize("archer", 1).by(15);
//! let game = rules.check()?;
//!
//! let Outcome::Optimal(best) = solve(&game, &Options::default())?.outcome else { panic!("a minute is plenty") };
//! assert_eq!(best.objective, 24);
//! // The plan opens with tents.
//! assert_eq!(game[best.plan.placements()[0].order].name, "tent");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # How it searches
//!
//! No one method suits every game, so several take turns and share their best plan. The shape of the rules sets their
//! shares.
//!
//! | Game | Search | Bound |
//! |---|---|---|
//! | Any | Simulated annealing on the list of orders | None: it only finds plans |
//! | Large counts, or many kinds of order | Branch and bound on how many have been ordered by each tick | The linear relaxation |
//! | Few choices at a tick | Widening beams, tick by tick, with dominance | Each order gets a budget of its own |
//! | Thousands of ticks, few orders | Every list of orders, in a monotone relaxation | Separate budgets, and landmarks |
//! | Long, with many orders | None: it only hands rough plans to annealing | A linear relaxation on a coarse grid of ticks |
//! | With keys that no other prover reads | Depth-first through every combination of orders | That of a relaxed game without those keys |
//!
//! Floating point only proposes: every bound is evaluated in whole numbers, and every plan is replayed by the rules.
//! Turns are measured in work and never by the clock, so a finished search gives the same plan on every run.

pub mod analysis;
mod budget;
mod heuristics;
mod model;
mod options;
mod portfolio;
mod provers;
mod questions;
mod search;
mod solution;
#[cfg(test)]
mod testing;

pub use options::{Method, Options, Progress, ProgressListener, Pruning};
pub use questions::distinct::distinct;
pub use questions::solve::{solve, solve_after};
pub use solution::{Distinct, Found, Limit, Outcome, Solution, SolveError, Statistics, TieBreak};
pub use warcouncil_economy as economy;

#[cfg(test)]
use testing::seeded;
