//! What the planner's subcommands share: the game with its overrides, the limits of a search, and plan files.

mod game;
mod search;

use std::io::{self, Read};
use std::path::Path;

pub use game::{GameFile, Overrides, builtin_named};
pub use search::{Limits, Watch};
use warcouncil_economy::{Game, WrittenPlan};
use warcouncil_report::plan::plan_error;
use warcouncil_report::{Diagnostic, Lang, Source, tr};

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
        let (name, mut bytes) = ("<stdin>".to_owned(), Vec::new());
        match io::stdin().take(files::MAX_TEXT_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 <= files::MAX_TEXT_BYTES => {
                Ok(Self { text: files::decode_text(&bytes, &name, lang)?, name })
            }
            Ok(_) => {
                let most = files::MAX_TEXT_BYTES >> 20;
                Err(Diagnostic::error(tr!(
                    lang,
                    "the plan is longer than the limit of {most} MiB",
                    "方案超过了 {most} MiB 的上限"
                )))
            }
            Err(error) => Err(Diagnostic::error(tr!(lang, "cannot read {name}: {error}", "无法读取 {name}：{error}"))),
        }
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text)
    }

    pub fn read(&self, game: &Game, lang: Lang) -> Result<WrittenPlan, Diagnostic> {
        WrittenPlan::read(game, &self.text).map_err(|error| plan_error(game, &error, self.source(), lang))
    }
}
