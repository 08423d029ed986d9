//! `warcouncil check`

use std::path::PathBuf;

use warcouncil_report::Diagnostic;

use super::game_args::{GameArgs, plan_input};
use super::search_args::{SearchArgs, with_progress};
use crate::LoadedGame;
use crate::cli::console::Console;
use crate::cli::failure::Result;

/// Replay a plan: its first broken rule, or its result and where it lost ground
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil check archers my-plan.txt
  warcouncil plan colony --by 20 --json > plan.json && warcouncil check colony plan.json --by 20
  echo '30 tent, 2 barracks, 10 archer' | warcouncil check archers -
  echo '8 pylon, 10 gateway' | warcouncil check protoss - --supply")]
pub struct Args {
    /// A rules file, or a built-in game (see `warcouncil games`)
    game: PathBuf,

    /// The JSON of `plan`, or a list with lines such as `8h 3 tent`; - is standard input
    plan: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print a short line for each order, in place of the table
    #[arg(long, conflicts_with = "json")]
    list: bool,

    /// In a list such as `16 Hatchery`, take the number for the supply in use, and not for a count
    #[arg(long)]
    supply: bool,

    #[command(flatten)]
    changes: GameArgs,

    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    let game = args.changes.load(Some(&args.game), console)?;
    let check = if args.supply { LoadedGame::check_by_supply } else { LoadedGame::check };
    let mut answer = check(&game, &plan_input(&args.plan, lang)?, &console.context())?;
    for warning in answer.warnings(lang) {
        console.diagnose(&warning);
    }
    if let Err(ungraded) = with_progress(console, |context| answer.grade(&args.search.limits(), context)) {
        for reason in ungraded.diagnostics() {
            console.diagnose(&Diagnostic::warning(reason.message()));
        }
    }
    if args.json {
        console.print_json(&answer)?;
    } else if let Some(opening) = answer.opening(lang) {
        console.print(&opening.text())?;
    }
    // A plan that breaks a rule or misses the goal is an error, also after its JSON or its finish.
    let report = answer.report(lang)?;
    if args.json { Ok(()) } else { console.print(&if args.list { report.list() } else { report.text() }) }
}
