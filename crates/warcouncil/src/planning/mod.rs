//! The planner's half: a game is loaded once, and then planned, checked, swept or exported.

mod check;
mod game;
mod limits;
mod numbers;
mod plan;
mod sweep;

pub use check::CheckAnswer;
pub use game::{GameRequest, LoadedGame, builtin_rules, games};
pub use limits::Limits;
pub use plan::{PlanAnswer, PlanRequest};
pub use sweep::{SweepAnswer, SweepRequest};
