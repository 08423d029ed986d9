//! `warcouncil export`

use std::path::PathBuf;

use super::game_args::GameArgs;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::files;

/// Write a game as an LP file, for any integer solver
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil export archers > archers.lp
  warcouncil export colony --by 20 --output colony.lp")]
pub struct Args {
    /// A rules file, or a built-in game (see `warcouncil games`) [default: archers]
    game: Option<PathBuf>,

    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    changes: GameArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let input = args.game.as_deref();
    let programme = args.changes.load(input, console)?.export(&console.context())?;
    match &args.output {
        Some(path) => Ok(files::write_whole(path, &programme, input.as_slice(), console.lang)?),
        None => console.print(&programme),
    }
}
