//! Answers about a hex position, as words, tables and pictures.
//!
//! [`Report`] words an answer once and renders it for a terminal or as HTML. [`live_json`] gives the local page
//! the same map and charts.

mod advice;
mod assume;
mod chart;
mod course;
mod danger;
mod errors;
mod fight;
mod file_errors;
mod game_errors;
mod ground;
mod heat;
mod history;
mod kill;
mod legend;
mod live;
mod live_advice;
mod live_past;
mod live_way;
mod luck;
mod overlay;
mod price;
mod quantities;
mod report;
mod review;
mod svg_map;
mod text_map;
mod threat;
mod units;
mod warnings;
mod way;
mod words;

pub use errors::query_error;
pub use file_errors::position_errors;
pub use game_errors::{replay_stop, setup_error, wesnoth_error};
#[cfg(test)]
pub(crate) use live::LiveAnswer;
pub use live::live_json;
pub use overlay::Layer;
pub use report::{Report, Terminal};
pub use svg_map::Art;

use overlay::Overlay;
