//! Text as people save and type it: encodings, misspelt names and full-width characters.
//!
//! This crate serves the other warcouncil crates, so that all of them read a file and judge a slip alike. It is not
//! meant for other programs, and its interface is not stable.

mod encoding;
mod spelling;
mod width;

pub use encoding::{Decoded, decode, is_utf16, line_at, unix_line_breaks};
pub use spelling::closest;
pub use width::{ascii_twin, first_full_width};
