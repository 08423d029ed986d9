//! Tables, charts, maps and messages for warcouncil, in English and Chinese.
//!
//! Everything here turns data into strings and prints nothing, so the command line and the web page show the same
//! words and pictures. Text that came from a user's file stays text in whatever is rendered for a terminal, a
//! spreadsheet or a browser.

pub mod board;
mod diagnostic;
mod lang;
mod page;
pub mod plan;
mod safe;
mod table;
mod toml_syntax;

pub use diagnostic::{Diagnostic, Source};
pub use lang::Lang;
pub use table::Table;

use page::Page;
use table::Align;
