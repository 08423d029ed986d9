//! `warcouncil fight`

use warcouncil_query::Question;
use warcouncil_tactics::{FightRequest, Hex};

use super::board_args::BoardArgs;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;

/// Show the exact odds of one fight, with each weapon compared
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil fight --attacker 7,7 --defender 7,3
  warcouncil fight my-save.gz --attacker 12,7 --defender 14,8 --from 13,8 --weapon 1")]
pub struct Args {
    /// The hex of the unit that attacks
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    attacker: Hex,

    /// The hex of the unit that is attacked
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    defender: Hex,

    /// The hex to attack from, in reach or not [default: the attacker's if adjacent, else its best]
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    from: Option<Hex>,

    /// The attacker's weapon, counted from 0 [default: its best]
    #[arg(long, value_name = "N", value_parser = values::weapon)]
    weapon: Option<usize>,

    /// Give the game's own prediction, with its berserk cut-off and its healing on level-up
    #[arg(long)]
    as_game: bool,

    /// Fight at the time of day of the attacker's coming turn
    #[arg(long)]
    next_turn: bool,

    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let mut fight = FightRequest::new(args.attacker, args.defender);
    fight.from = args.from;
    fight.weapon = args.weapon;
    fight.as_game = args.as_game;
    fight.next_turn = args.next_turn;
    args.board.ask(Question::Fight { fight, compare: true }, console)
}
