//! `warcouncil kill`

use warcouncil_query::Question;
use warcouncil_tactics::Hex;

use super::board_args::{BoardArgs, BoardSearchArgs};
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;

/// Find the best way to kill a unit, and what it costs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil kill --target 7,3
  warcouncil kill my-save.gz
  warcouncil kill my-save.gz --move 12,7:14,8 --target 14,8 --html kill.html")]
pub struct Args {
    /// The hex of the unit to kill; one of your own is attacked in the enemies' coming turn [default: rank every enemy]
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    target: Option<Hex>,

    #[command(flatten)]
    search: BoardSearchArgs,

    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let question = args.target.map_or(Question::Targets, |target| Question::Kill { target, attacks: None });
    args.board.search(question, &args.search, console)
}
