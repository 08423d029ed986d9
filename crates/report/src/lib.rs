//! Tables, charts, maps and messages for warcouncil, in English and Chinese.
//!
//! Everything here turns data into strings and prints nothing, so the command line and the web page show the same
//! words and pictures. Text that came from a user's file goes through [`safe`] on its way out; [`Table`],
//! [`Diagnostic`] and [`Page`] see to that themselves.

pub mod board;
mod diagnostic;
mod lang;
mod page;
pub mod plan;
pub mod safe;
mod table;
mod toml_syntax;

pub use diagnostic::{Diagnostic, Source};
pub use lang::Lang;
pub use page::Page;
pub use table::{Align, Table};
