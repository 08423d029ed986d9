//! `warcouncil threat`

use std::path::PathBuf;

use warcouncil_query::{ASSIGNMENTS, Question, RATINGS};
use warcouncil_report::Diagnostic;
use warcouncil_tactics::{Assignment, Hex, Rating, Sight, ThreatOptions};

use super::board_args::BoardArgs;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result};
use crate::cli::usage::values;

/// Show the power that enemies (threat) and friends (support) can bring on a hex, or on the whole map
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil threat --rating classic --assign greedy --explain
  warcouncil threat my-save.gz
  warcouncil threat my-save.gz --hex 12,7 --html threat.html")]
pub struct Args {
    /// The hex to judge [default: a TOML position's focus, else the whole map]
    #[arg(long, value_name = "X,Y", value_parser = values::hex)]
    hex: Option<Hex>,

    /// Draw the whole map, even if the position has a focus
    #[arg(long, conflicts_with_all = ["hex", "explain"])]
    map: bool,

    /// How a unit is rated: as in Wesnoth 1.16 and 1.18, or as in 2007
    #[arg(long, value_parser = values::choice(RATINGS), default_value = RATINGS[0].0, ignore_case = true)]
    rating: Rating,

    /// How units are given hexes: for the highest total, or as the game does
    #[arg(long, value_parser = values::choice(ASSIGNMENTS), default_value = ASSIGNMENTS[0].0, ignore_case = true)]
    assign: Assignment,

    /// Overlook enemies that have no moves left, as the game does
    #[arg(long)]
    as_saved: bool,

    /// See as the game's AI does: through fog, but not through ambush
    #[arg(long, conflicts_with = "see_all")]
    as_ai: bool,

    /// List every candidate that was weighed, one a line
    #[arg(long)]
    explain: bool,

    /// Also write the answer, with its pictures, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let mut options = ThreatOptions::default();
    options.rating = args.rating;
    options.assignment = args.assign;
    options.as_saved = args.as_saved;
    let position = args.board.load(console)?;
    let hex = if args.map { None } else { args.hex.or(position.focus()) };
    let mut request = args.board.request(match hex {
        Some(hex) => Question::Threat { hex, options, explain: args.explain },
        None if args.explain => {
            let message =
                console.lang.pick("--explain needs a hex: add --hex X,Y", "--explain 需要一个格子：请加上 --hex X,Y");
            return Err(Failure::Usage(Diagnostic::error(message)));
        }
        None => Question::ThreatMap { options },
    });
    if args.as_ai {
        request.sight = Sight::Ai;
    }
    args.board.answer(&position, &request, args.html.as_deref(), console)
}
