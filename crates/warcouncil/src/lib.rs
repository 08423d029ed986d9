//! Provably best build orders, and exact danger on a hex board.
//!
//! The `warcouncil` program is a thin layer on this library. Each half has two steps: load, then
//! ask. Requests and answers own their data. A request can be read from JSON, and an answer serialises to the JSON of
//! `--json`. No request prints: the language, the files, cancellation and progress come in a [`Context`].
//!
//! | Half | Load | Ask |
//! |---|---|---|
//! | Planner | [`GameRequest`] to [`LoadedGame`] | [`plan`](LoadedGame::plan), [`check`](LoadedGame::check), [`sweep`](LoadedGame::sweep), [`export`](LoadedGame::export) |
//! | Board | [`PositionRequest`] to [`LoadedPosition`] | [`ask`](LoadedPosition::ask), with any [`query::Request`] |
//!
//! ```
//! use warcouncil::{Context, GameRequest, Input, PlanRequest, PositionRequest};
//!
//! let context = Context::default();
//!
//! let game = GameRequest::new(Input::path("archers")).load(&context)?;
//! let answer = game.plan(&PlanRequest::default(), &context)?;
//! assert_eq!(answer.report(context.lang).headline(), "24 archers by 120h: optimal");
//!
//! let position = PositionRequest::default().load(&context)?;
//! let request = serde_json::from_str(r#"{"ask": "threat", "hex": [7, 4], "rating": "classic"}"#)?;
//! assert_eq!(position.ask(&request, &context)?.to_json()["support"], 100.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `cli` builds the program, and offers it as `run_command_line`. To use the library alone, set `default-features = false`.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod bot;
#[cfg(feature = "cli")]
mod cli;
mod context;
mod error;
mod file_type;
mod input;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod page;
mod planning;
mod position;

pub use warcouncil_advisor as advisor;
pub use warcouncil_economy as economy;
pub use warcouncil_planner as planner;
pub use warcouncil_query as query;
pub use warcouncil_report::{self as report, Diagnostic, Lang};
pub use warcouncil_tactics as tactics;
pub use warcouncil_wesnoth as wesnoth;
pub use warcouncil_wml::{FileKind, FileSystem, Files, MemoryFiles};

pub use crate::bot::{Bot, BotAction};
#[cfg(feature = "cli")]
pub use crate::cli::run_command_line;
pub use crate::context::{Context, Progress, ProgressListener};
pub use crate::error::Error;
pub use crate::input::{Input, MAX_TEXT_BYTES, decode_text};
pub use crate::planning::{
    CheckAnswer, GameRequest, Limits, LoadedGame, PlanAnswer, PlanRequest, SweepAnswer, SweepRequest, builtin_rules,
    games,
};
pub use crate::position::{LoadedPosition, PositionRequest};
