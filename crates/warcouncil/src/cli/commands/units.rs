//! `warcouncil units`

use warcouncil_query::Question;

use super::board_args::BoardArgs;
use crate::cli::console::Console;
use crate::cli::failure::Result;

/// List the units that a side can see
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil units
  warcouncil units my-save.gz --side 2")]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    args.board.ask(Question::Units, console)
}
