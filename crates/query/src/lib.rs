//! Requests and answers about a hex position, as data and as JSON. `docs/query.md` lists every field.
//!
//! The `query` subcommand, the other subcommands and the web page all put a [`Request`] to a [`Session`], so each
//! question has one implementation. An [`Answer`] holds nothing that the asking side cannot see.
//!
//! ```
//! use warcouncil_position::{EXAMPLE, Options, read};
//! use warcouncil_query::Session;
//!
//! let session = Session::new(read(EXAMPLE, &Options::default()).unwrap().position);
//! let answer = session.reply(r#"{"ask": "threat", "hex": [7, 4], "rating": "classic"}"#);
//! assert_eq!(answer["support"], 100.0);
//! ```

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod answer;
mod assume;
mod error;
mod find;
mod json;
mod parse;
mod past;
mod price;
mod record;
mod request;
mod scene;
mod session;
mod words;

pub use answer::{Answer, Finding, Reviewed};
pub use assume::{Change, Edit, EditError, End};
pub use error::{Error, Expected};
#[doc(hidden)]
pub use json::MomentJson;
pub use price::{Exposure, Price};
pub use record::{Entry, Explanation, Record, Seen};
pub use request::{DANGER_TIME_LIMIT, KILL_TIME_LIMIT, MAX_MOVES, MAX_WORK, MISTAKES_SHOWN, Question, Request};
pub use scene::Scene;
pub use session::Session;
pub use words::{ASSIGNMENTS, PLAYS, RATINGS};
