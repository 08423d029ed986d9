//! A search's result in pieces, for the page. `docs/page.md` lists the fields.

use serde::Serialize;

use super::Picture;

/// The result of a plan or a sweep.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SearchResult {
    pub status: SearchStatus,
    pub headline: String,
    pub summary: Vec<String>,
    pub seconds: f64,
    pub pictures: Vec<Picture>,
    /// The table.
    pub html: Option<String>,
    /// A plan as a table with a short row for each order.
    pub list: Option<String>,
    /// Whether the list is the better first view.
    pub list_first: bool,
    /// Where a plan that was checked lost ground, as a table.
    pub losses: Option<String>,
    pub files: Downloads,
}

/// The page tells a finished search from one that could go on. Whether the latter has a plan is in the headline.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum SearchStatus {
    Optimal,
    Infeasible,
    Stopped,
}

/// The text of each file that can be saved. Its pictures have the usual width, not that of the screen.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Downloads {
    pub json: Option<String>,
    pub csv: Option<String>,
    pub txt: Option<String>,
    pub html: String,
}

/// JSON goes to the page as text, which keeps numbers that are too large for a script.
pub(super) fn as_text(value: &impl Serialize) -> Option<String> {
    serde_json::to_string(value).ok().map(|line| line + "\n")
}
