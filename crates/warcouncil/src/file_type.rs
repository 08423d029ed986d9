//! What kind of file is this?

use std::path::Path;

use warcouncil_report::Lang;

/// What a text seems to be meant as. It is asked only after a reader has refused the text, so that a wrong guess can
/// change an error but never the meaning of a valid file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileType {
    Empty,
    /// Wesnoth's markup with a side in it.
    Scenario,
    /// Other text that opens as a save does, or closes a tag.
    Markup,
    Map,
    Position,
    Rules,
    Unknown,
}

impl FileType {
    pub fn guess(name: &Path, text: &str) -> Self {
        let has_line = |wanted: &str| text.lines().any(|line| line.trim() == wanted);
        if text.trim().is_empty() {
            Self::Empty
        } else if has_line("[/side]") {
            Self::Scenario
        } else if text.starts_with("version=") || text.contains("\n[/") {
            Self::Markup
        } else if name.extension().is_some_and(|extension| extension == "map") {
            Self::Map
        } else if has_line("[[unit]]") {
            Self::Position
        } else if has_line("[goal]") {
            Self::Rules
        } else {
            Self::Unknown
        }
    }
}

/// A hint for whoever gives the planner a file that is meant for the board.
pub(crate) fn for_the_board(lang: Lang) -> &'static str {
    lang.pick(
        "a Wesnoth save or a position goes with `danger`, `kill`, `threat` or `serve`",
        "韦诺之战存档或局面请用 `danger`、`kill`、`threat` 或 `serve` 打开",
    )
}
