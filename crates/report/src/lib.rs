//! Tables, charts, maps and messages for warcouncil, in English and Chinese.
//!
//! Everything here turns data into strings and prints nothing, so the command line and the web page show the same
//! words and pictures. Text that came from a user's file stays text in whatever is rendered for a terminal, a
//! spreadsheet or a browser.
//!
//! Each half has a default feature: `plan` and `board`. Items that are added after 0.1.0 serve the `warcouncil` crate,
//! and are not stable.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
// The two halves share the tables and pages, and each uses only part of them.
#![cfg_attr(not(all(feature = "board", feature = "plan")), allow(dead_code, unused_imports))]

#[cfg(feature = "board")]
pub mod board;
mod diagnostic;
mod io_error;
mod lang;
mod page;
#[cfg(all(test, feature = "board", feature = "plan"))]
mod page_types;
#[cfg(feature = "plan")]
pub mod plan;
mod safe;
mod table;
mod toml_syntax;

pub use diagnostic::{Diagnostic, Source};
pub use io_error::{io_cause, read_error};
pub use lang::Lang;
pub use table::Table;

use page::Page;
use table::Align;
