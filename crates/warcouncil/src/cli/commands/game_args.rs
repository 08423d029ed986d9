//! The planner's options that name a game or a plan, and change the game.

use std::io;
use std::path::Path;

use warcouncil_report::{Diagnostic, Lang, Source, tr};

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result};
use crate::cli::files;
use crate::{GameRequest, Input, LoadedGame};

/// Changes to the rules file.
#[derive(clap::Args)]
#[command(next_help_heading = "Changing the game")]
pub struct GameArgs {
    /// The horizon, in ticks or in game time such as 120h or 30d
    #[arg(long, value_name = "TIME")]
    by: Option<String>,

    /// Change one value of the rules, as in item.tent.cost.gold=35 (repeatable)
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,

    /// Make the goal the most of an item, or of a weighted sum: archer, or archer=1,tent=0.5
    #[arg(long, value_name = "ITEMS", conflicts_with = "reach")]
    maximize: Vec<String>,

    /// Make the goal to hold these amounts as early as can be: archer=10,barracks=2
    #[arg(long, value_name = "AMOUNTS")]
    reach: Vec<String>,
}

impl GameArgs {
    /// The game in a file or of a built-in name, or else the archer game, with these changes.
    pub fn load(&self, game: Option<&Path>, console: Console) -> Result<LoadedGame> {
        let joined = |terms: &[String]| (!terms.is_empty()).then(|| terms.join(","));
        let mut request = GameRequest {
            rules: game.map(Input::path),
            maximize: joined(&self.maximize),
            reach: joined(&self.reach),
            by: self.by.clone(),
            ..GameRequest::default()
        };
        for setting in &self.set {
            let (path, value) = split_setting(setting).ok_or_else(|| not_a_setting(setting, console.lang))?;
            request.set.push((path.to_owned(), value.to_owned()));
        }
        Ok(request.load(&console.context())?)
    }
}

/// A plan's file, or standard input for `-`.
pub fn plan_input(path: &Path, lang: Lang) -> Result<Input> {
    if path == Path::new("-") {
        return Ok(Input::bytes(files::STDIN, files::read_standard_input(io::stdin(), lang)?));
    }
    Ok(Input::path(path))
}

/// Splits at the first `=` that is not inside a quoted name.
fn split_setting(setting: &str) -> Option<(&str, &str)> {
    let mut quoted = false;
    setting.split_once(|character| {
        quoted ^= character == '"';
        character == '=' && !quoted
    })
}

fn not_a_setting(setting: &str, lang: Lang) -> Failure {
    let message = tr!(
        lang,
        "`--set {setting}` is not of the form PATH=VALUE, as in item.tent.cost.gold=35",
        "`--set {setting}` 应写成 路径=值，如 item.tent.cost.gold=35"
    );
    Failure::Usage(Diagnostic::error(message).typing_hints(lang, Source::new("", setting), 0..0))
}
