//! `warcouncil export`

use std::path::PathBuf;

use warcouncil_report::plan::export_error;

use crate::console::Console;
use crate::failure::Result;
use crate::files;
use crate::planning::{GameFile, Overrides};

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
    overrides: Overrides,
}

pub fn run(args: &Args, console: Console) -> Result {
    let file = GameFile::open(args.game.as_deref(), console.lang)?;
    let programme = file.game(&args.overrides)?.to_lp().map_err(|error| export_error(&error, console.lang))?;
    match &args.output {
        Some(path) => Ok(files::write_whole(path, &programme, &file.inputs(), console.lang)?),
        None => console.print(&programme),
    }
}
