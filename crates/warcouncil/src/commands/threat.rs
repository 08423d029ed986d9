//! `warcouncil threat`

use std::path::PathBuf;

use warcouncil_query::Question;
use warcouncil_report::Diagnostic;
use warcouncil_tactics::{Assignment, Hex, Rating, Sight, ThreatOptions};

use super::asking::Asking;
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::usage::values;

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
    #[arg(long, value_parser = ["wesnoth", "classic"], default_value = "wesnoth", ignore_case = true)]
    rating: String,

    /// How units are given hexes: for the highest total, or as the game does
    #[arg(long, value_parser = ["best", "greedy"], default_value = "best", ignore_case = true)]
    assign: String,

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
    asking: Asking,
}

pub fn run(args: &Args, console: Console) -> Result {
    let mut options = ThreatOptions::default();
    options.rating = if args.rating.eq_ignore_ascii_case("classic") { Rating::Classic } else { Rating::Wesnoth };
    options.assignment = if args.assign.eq_ignore_ascii_case("greedy") { Assignment::Greedy } else { Assignment::Best };
    options.as_saved = args.as_saved;
    let loaded = args.asking.load(console)?;
    let mut request = args.asking.request(match args.hex.or(loaded.focus).filter(|_| !args.map) {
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
    args.asking.answer(&loaded, &request, args.html.as_deref(), console)
}
