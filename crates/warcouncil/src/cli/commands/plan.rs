//! `warcouncil plan`

use std::path::{Path, PathBuf};

use super::game_args::{GameArgs, plan_input};
use super::search_args::{SearchArgs, with_progress};
use crate::PlanRequest;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::files;

/// Find the best build order for a game, and prove that it is the best
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil plan
  warcouncil plan --by 30d
  warcouncil plan protoss --list
  warcouncil plan colony --by 24 --html colony.html
  warcouncil plan my-game.toml --set item.tent.cost.gold=35 --json
  warcouncil plan colony --from my-plan.txt
  warcouncil plan --after opening.txt --at 40h
  warcouncil plan --distinct barracks")]
pub struct Args {
    /// A rules file, or a built-in game (see `warcouncil games`) [default: archers]
    game: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print a short line for each order, in place of the table
    #[arg(long, conflicts_with = "json")]
    list: bool,

    /// Also write the plan with its charts as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Start from this plan, whole or only an opening, and change any of it; the result is never worse
    #[arg(long, value_name = "PLAN")]
    from: Option<PathBuf>,

    /// Keep the opening of this plan, and finish it in the best way
    #[arg(long, value_name = "PLAN")]
    after: Option<PathBuf>,

    /// With --after: keep only the orders before this time [default: all of them]
    #[arg(long, value_name = "TIME", requires = "after")]
    at: Option<String>,

    /// In a list such as `16 Hatchery`, take the number for the supply in use, and not for a count
    #[arg(long)]
    supply: bool,

    /// Give one optimal plan for each final count of this item
    #[arg(long, value_name = "ITEM", conflicts_with = "after")]
    distinct: Option<String>,

    #[command(flatten)]
    changes: GameArgs,

    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    let game = args.changes.load(args.game.as_deref(), console)?;
    let inputs: Vec<&Path> = [&args.game, &args.from, &args.after].into_iter().filter_map(Option::as_deref).collect();
    if let Some(html) = &args.html {
        files::check_output(html, &inputs, lang)?;
    }
    let mut request = PlanRequest::default();
    if let Some(path) = &args.from {
        request.from = Some(plan_input(path, lang)?);
    }
    if let Some(path) = &args.after {
        request.after = Some(plan_input(path, lang)?);
        request.at = args.at.clone();
    }
    request.supply = args.supply;
    request.distinct = args.distinct.clone();
    request.limits = args.search.limits();
    let answer = with_progress(console, |context| game.plan(&request, context))?;
    for warning in answer.warnings(lang) {
        console.diagnose(&warning);
    }

    // Each is tried whatever becomes of the other: a long search must not be lost to a full disk or a closed pipe.
    let report = answer.report(lang);
    let written = args.html.as_ref().map(|html| files::write_whole(html, &report.html(), &inputs, lang));
    let printed = match (args.json, args.list) {
        (true, _) => console.print_json(&answer),
        (false, true) => console.print(&report.list()),
        (false, false) => console.print(&report.text()),
    };
    written.transpose()?;
    printed
}
