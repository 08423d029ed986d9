//! `warcouncil plan`

use std::path::{Path, PathBuf};

use warcouncil_economy::{Game, Plan, State, Tick};
use warcouncil_planner::analysis::explain_after;
use warcouncil_planner::{Options, Outcome, distinct, solve_after};
use warcouncil_report::plan::{InvalidPlan, PlanReport, solve_error, time_error, unknown_item};
use warcouncil_report::{Lang, tr};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::files;
use crate::planning::{GameFile, Limits, Overrides, PlanFile, Watch};

/// Find the best build order for a game, and prove that it is the best
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil plan
  warcouncil plan --by 30d
  warcouncil plan colony --by 24 --html colony.html
  warcouncil plan my-game.toml --set item.tent.cost.gold=35 --json
  warcouncil plan --after opening.txt --at 40h
  warcouncil plan --distinct barracks")]
pub struct Args {
    /// A rules file, or a built-in game (see `warcouncil games`) [default: archers]
    game: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Also write the plan with its charts as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Keep the opening of this plan, and finish it in the best way
    #[arg(long, value_name = "PLAN")]
    after: Option<PathBuf>,

    /// With --after: keep only the orders before this time [default: all of them]
    #[arg(long, value_name = "TIME", requires = "after")]
    at: Option<String>,

    /// Give one optimal plan for each final count of this item
    #[arg(long, value_name = "ITEM", conflicts_with = "after")]
    distinct: Option<String>,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    let file = GameFile::open(args.game.as_deref(), lang)?;
    let game = file.game(&args.overrides)?;
    let inputs: Vec<&Path> = file.inputs().into_iter().chain(args.after.as_deref()).collect();
    args.html.iter().try_for_each(|html| files::check_output(html, &inputs, lang))?;
    let (opening, at) = opening(args, &game, lang)?;
    let item = args.distinct.as_ref().map(|name| game.find_item(name).ok_or_else(|| unknown_item(&game, name, lang)));
    let item = item.transpose()?;

    let mut options = args.limits.options();
    let watch = Watch::start(&game, &mut options, lang);
    let failed = |error| solve_error(&game, &error, lang);
    let plans = item.map(|item| distinct(&game, item, &options)).transpose().map_err(failed)?;
    let solution = match &plans {
        Some(plans) => plans.solution.clone(),
        None => solve_after(&game, &opening, at, &options).map_err(failed)?,
    };
    let obstacle = (solution.outcome == Outcome::Infeasible).then(|| {
        let mut rest: Options = options.clone();
        rest.time_limit = options.time_limit.map(|limit| limit.saturating_sub(solution.statistics.elapsed));
        explain_after(&game, &opening, at, &rest)
    });
    drop(watch);

    let mut report = PlanReport::new(&game, &solution, lang).because(obstacle.as_ref().and_then(Option::as_ref));
    if args.after.is_some() {
        report = report.after(at);
    }
    if let Some((item, plans)) = item.zip(plans.as_ref()) {
        report = report.distinct(item, plans);
    }
    // Each is tried whatever becomes of the other: a long search must not be lost to a full disk or a closed pipe.
    let written = args.html.iter().try_for_each(|html| files::write_whole(html, &report.html(), &inputs, lang));
    let printed = if args.json { console.print_json(&report.json()) } else { console.print(&report.text()) };
    written?;
    printed
}

/// The orders to keep, and the tick from which the search is free.
fn opening(args: &Args, game: &Game, lang: Lang) -> Result<(Plan, Tick)> {
    let Some(path) = &args.after else { return Ok((Plan::default(), Tick(0))) };
    let file = PlanFile::open(path, lang)?;
    let written = file.read(game, lang)?;
    let at = match &args.at {
        Some(text) => game.parse_time(text).map_err(|error| time_error(text, &error, lang))?,
        None => written.plan().placements().last().map_or(Tick(0), |last| Tick(last.tick.0 + 1)),
    };
    if at > game.by() {
        let by = game.by();
        return Err(Failure::error(tr!(
            lang,
            "the opening lasts until tick {at}, which is after the horizon, tick {by}",
            "开局持续到第 {at} 刻，晚于时限第 {by} 刻"
        )));
    }
    match State::new(game).play(written.plan(), at) {
        Ok(()) => Ok((written.plan().clone(), at)),
        Err(violation) => Err(InvalidPlan::new(game, &written, &violation, lang).diagnostic(file.source()).into()),
    }
}
