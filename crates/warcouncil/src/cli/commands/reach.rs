//! `warcouncil reach`

use warcouncil_query::Question;
use warcouncil_tactics::{Hex, Moves};

use super::board_args::BoardArgs;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;

/// Show where a unit can go, or who can attack a hex
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").args(["unit", "to"]).required(true))]
#[command(after_help = "Examples:
  warcouncil reach --unit 7,7
  warcouncil reach my-save.gz --to 12,7")]
pub struct Args {
    /// The hex of the unit that moves
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    unit: Option<Hex>,

    /// Give the unit all its moves, as at the start of its turn
    #[arg(long)]
    full_moves: bool,

    /// List who can attack this hex
    #[arg(long, value_name = "X,Y", value_parser = values::hex, conflicts_with = "full_moves")]
    to: Option<Hex>,

    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let moves = if args.full_moves { Moves::Full } else { Moves::Left };
    let question = match args.unit {
        Some(unit) => Question::Reach { unit, moves },
        None => Question::Attackers { hex: args.to.expect("clap requires --unit or --to") },
    };
    args.board.ask(question, console)
}
