//! `warcouncil query`

use std::path::PathBuf;

use super::board_args::WesnothArgs;
use super::requests::answer_lines;
use crate::cli::console::Console;
use crate::cli::failure::Result;

/// Load a position once, then answer one JSON request a line from standard input
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"ask": "threat", "hex": [7, 4]}' | warcouncil query
  warcouncil query my-save.gz < requests.jsonl

The requests are board, units, reach, threat, fight, kill, danger, advise, history and review: see docs/query.md."#)]
pub struct Args {
    /// A Wesnoth save or replay, or a TOML position [default: the built-in example]
    position: Option<PathBuf>,

    #[command(flatten)]
    files: WesnothArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let position = args.files.request(args.position.as_deref()).load(&console.context())?;
    answer_lines(console, |request| position.session().reply(request))
}
