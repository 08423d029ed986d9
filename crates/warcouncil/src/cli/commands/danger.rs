//! `warcouncil danger`

use warcouncil_query::Question;
use warcouncil_tactics::Hex;

use super::board_args::{BoardArgs, BoardSearchArgs};
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;

/// Show the chance that a unit is killed before its next turn, on each hex that it can move to
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil danger --unit 7,7
  warcouncil danger my-save.gz
  warcouncil danger my-save.gz --assume 15,9:add=Cavalryman:side=2 --unit 12,7
  warcouncil danger my-save.gz --move 10,6:11,7 --unit 12,7 --html danger.html")]
pub struct Args {
    /// The hex of the unit [default: all of the side's units, where they stand]
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    unit: Option<Hex>,

    #[command(flatten)]
    search: BoardSearchArgs,

    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let question = args.unit.map_or(Question::Standing, |unit| Question::Danger { unit });
    args.board.search(question, &args.search, console)
}
