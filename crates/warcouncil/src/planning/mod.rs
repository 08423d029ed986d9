//! What the planner's subcommands share: the game with its overrides, the limits of a search, and plan files.

mod game;
mod search;

use std::io;
use std::path::Path;

pub use game::{GameFile, Overrides, builtin_named};
pub use search::{Limits, Watch};
use warcouncil_economy::{Game, WrittenPlan};
use warcouncil_report::plan::plan_error;
use warcouncil_report::{Diagnostic, Lang, Source};

use crate::files;

/// The text of a plan, and where it came from.
pub struct PlanFile {
    name: String,
    text: String,
}

impl PlanFile {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path, lang: Lang) -> Result<Self, Diagnostic> {
        if path != Path::new("-") {
            return Ok(Self { name: path.display().to_string(), text: files::read_text(path, lang)? });
        }
        Ok(Self { name: files::STDIN.to_owned(), text: files::read_standard_input(io::stdin(), lang)? })
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text)
    }

    pub fn read(&self, game: &Game, lang: Lang) -> Result<WrittenPlan, Diagnostic> {
        WrittenPlan::read(game, &self.text).map_err(|error| plan_error(game, &error, self.source(), lang))
    }
}
