//! Answers about a hex position, as words, tables and pictures.
//!
//! [`Report`] words an answer once and renders it for a terminal or as HTML. [`Overlay`] draws the map, and
//! [`hp_chart`] the hit points; the live page and the shared reports use the same ones.

mod chart;
mod danger;
mod errors;
mod fight;
mod file_errors;
mod game_errors;
mod ground;
mod heat;
mod kill;
mod legend;
mod live;
mod overlay;
mod report;
mod svg_map;
mod text_map;
mod threat;
mod units;
mod words;

pub use chart::hp_chart;
pub use errors::query_error;
pub use file_errors::position_errors;
pub use game_errors::{setup_error, wesnoth_error};
pub use live::live_json;
pub use overlay::{Layer, Overlay};
pub use report::{Report, Terminal};
pub use svg_map::Art;
pub use words::{percent, term};
