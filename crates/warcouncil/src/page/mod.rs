//! What the page's routes do, apart from how requests reach them. `docs/page.md` lists the routes.
//!
//! The local server and the WebAssembly build both answer through this, and nothing else should: it is not promised.

#![allow(missing_docs)]

mod boards;
mod planner;
mod refusal;
mod searches;

use serde_json::{Value, json};

pub use boards::{Board, Boards, LayerName, digest_of};
pub use planner::{Search, rules, text};
pub use refusal::{Refusal, Result};
pub use searches::Searches;

use crate::{Lang, Progress, builtin_rules, games};

/// The largest body of a request. Saves are packed, and few reach a mebibyte.
pub const MOST_BYTES: usize = 32 << 20;

/// What the page needs first. `position` is the name of the file to start with.
pub fn start(position: Option<&str>, lang: Lang) -> Value {
    let entry = |(name, game): (&str, warcouncil_economy::Game)| {
        let title = game.title(lang.pick("en", "zh"));
        json!({ "name": name, "title": title, "rules": builtin_rules(name, lang).ok() })
    };
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "lang": lang.pick("en", "zh"),
        "most_bytes": MOST_BYTES,
        "position": position,
        "games": games().into_iter().map(entry).collect::<Value>(),
    })
}

/// The line that tells how a search stands.
pub fn progress_line(progress: &Progress) -> Value {
    json!({ "progress": progress.text, "done": progress.done })
}

/// Whether a file in a save folder may be a save. The game keeps an index there, and Windows its notes on the folder.
pub fn may_be_save(name: &str) -> bool {
    let is_note = ["desktop.ini", "thumbs.db"].iter().any(|note| name.eq_ignore_ascii_case(note));
    !name.starts_with('.') && !name.starts_with("save_index") && !is_note
}
