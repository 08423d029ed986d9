//! The one model of the rules that every search reads.
//!
//! | Type | Says |
//! |---|---|
//! | [`Origin`] | Where a call starts: the game after an opening, and the features that it uses |
//! | [`Problem`] | What is asked from there, and what a plan scores by the rules' own replay |
//! | [`CompiledRules`] | What an item yields, how long an order takes and when it is allowed, as flat tables |
//! | [`Monotonicity`] | Where more is better, where sooner is better, and what comes too late |
//! | [`Incumbent`] | The best plan and the best bound so far |

mod ceilings;
mod compiled;
mod incumbent;
mod monotonicity;
mod origin;
mod prices;
mod problem;

pub use compiled::{CompiledOrder, CompiledRules, FixedEvent, Overflow, Term, Terms, add_terms, amount_of, has_item};
pub use incumbent::{Incumbent, ScoredPlan};
pub use monotonicity::Monotonicity;
pub use origin::Origin;
pub use problem::{Problem, StockConstraint};

/// As a bound on a score, no bound at all. Negated, it says that there is no plan.
pub const UNBOUNDED: i128 = i128::MAX;
