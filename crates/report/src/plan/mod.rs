//! The planner's answers and errors, as text, JSON, pictures and pages.

mod check;
mod digest;
mod errors;
mod games;
mod json;
mod list;
mod live;
mod obstacle;
mod opening;
mod picture;
mod prose;
mod rules_errors;
mod solved;
mod sweep;
mod tie_break;
mod timeline;
mod violation;
mod words;

pub use check::CheckReport;
pub use errors::{
    export_error, plan_doubt, plan_error, solve_error, sweep_error, time_error, unknown_item, variation_error,
};
pub use games::{games_json, games_text};
#[cfg(test)]
pub(crate) use live::SearchResult;
pub use opening::OpeningReport;
pub use picture::Picture;
pub use rules_errors::rules_errors;
pub use solved::{PlanReport, progress_line};
pub use sweep::SweepReport;
pub use violation::InvalidPlan;
