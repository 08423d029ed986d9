//! `warcouncil bot`

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use super::board_args::WesnothArgs;
use super::requests::answer_lines;
use crate::advisor::{AdviceOptions, ThreatModel};
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;
use crate::{Bot, BotAction, Input};

/// Play for a program: read one JSON request a line that names a save, and answer with the actions of its turn
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"ask": "act", "save": "my-save.gz"}' | warcouncil bot

docs/advice.md has the protocol."#)]
pub struct Args {
    #[command(flatten)]
    thinking: ThinkingArgs,

    #[command(flatten)]
    files: WesnothArgs,
}

/// How the adviser thinks.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ThinkingArgs {
    /// The plans to try for each unit, each time that a turn is planned
    #[arg(long, value_name = "N", default_value_t = AdviceOptions::default().work, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    work: u32,

    /// Change one of the weights that docs/advice.md lists; repeatable
    #[arg(long = "weight", value_name = "NAME=NUMBER", value_parser = values::weight)]
    weights: Vec<(String, f32)>,

    /// Judge threat by the power projection of the game's own AI, to compare the two
    #[arg(long)]
    power_projection: bool,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase", deny_unknown_fields)]
enum Request {
    Act { save: PathBuf },
}

impl ThinkingArgs {
    pub fn options(&self) -> AdviceOptions {
        let mut options = AdviceOptions::default();
        options.work = self.work;
        if self.power_projection {
            options.threat = ThreatModel::PowerProjection;
        }
        for (name, weight) in options.weights.named() {
            *weight = self.weights.iter().rfind(|given| given.0 == name).map_or(*weight, |given| given.1);
        }
        options
    }
}

pub fn run(args: &Args, console: Console) -> Result {
    let context = console.context();
    let mut bot = Bot::new(&args.files.request(None), args.thinking.options(), &context);
    answer_lines(console, |line| {
        let actions = match serde_json::from_str(line) {
            Ok(Request::Act { save }) => bot.act(&Input::path(save), &context).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        match actions {
            Ok(actions) => json!({ "actions": actions }),
            // A game that waits for its actions must be able to go on.
            Err(error) => json!({ "actions": [BotAction::End], "error": error }),
        }
    })
}
