//! `warcouncil check`

use std::path::PathBuf;

use warcouncil_economy::{Game, Plan};
use warcouncil_planner::analysis::grade;
use warcouncil_report::plan::{CheckReport, InvalidPlan, solve_error};
use warcouncil_report::{Diagnostic, Lang, tr};

use crate::console::Console;
use crate::failure::Result;
use crate::planning::{GameFile, Limits, Overrides, PlanFile, Watch};

/// Replay a plan: its first broken rule, or its result and where it lost ground
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil check archers my-plan.txt
  warcouncil plan colony --by 20 --json > plan.json && warcouncil check colony plan.json --by 20
  echo '30 tent, 2 barracks, 10 archer' | warcouncil check archers -")]
pub struct Args {
    /// A rules file, or a built-in game (see `warcouncil games`)
    game: PathBuf,

    /// The JSON of `plan`, or a list with lines such as `8h 3 tent`; - is standard input
    plan: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    let game = GameFile::open(Some(&args.game), lang)?.game(&args.overrides)?;
    let file = PlanFile::open(&args.plan, lang)?;
    let written = file.read(&game, lang)?;
    if let Some(warning) = other_horizon(&game, written.plan(), lang) {
        console.diagnose(&warning);
    }
    let objective = match game.replay(written.plan()) {
        Ok(objective) => objective,
        Err(violation) => {
            let invalid = InvalidPlan::new(&game, &written, &violation, lang);
            if args.json {
                console.print_json(&invalid.json())?;
            }
            return Err(invalid.diagnostic(file.source()).into());
        }
    };

    let mut options = args.limits.options();
    let watch = Watch::start(&game, &mut options, lang);
    let grade = grade(&game, written.plan(), &options);
    drop(watch);
    if let Err(error) = &grade {
        console.diagnose(&Diagnostic::warning(solve_error(&game, error, lang).message()));
    }
    let report = CheckReport::new(&game, &written, objective, grade.as_ref().ok(), lang);
    if args.json { console.print_json(&report.json()) } else { console.print(&report.text()) }
}

/// A warning for a plan that was made with another `--by`.
fn other_horizon(game: &Game, plan: &Plan, lang: Lang) -> Option<Diagnostic> {
    let (made, judged) = (plan.ticks(), game.end_of(plan));
    (made != judged).then(|| {
        let message = tr!(
            lang,
            "the plan was made for {made} ticks, but is judged at tick {judged}",
            "方案是为 {made} 刻制定的，但这里在第 {judged} 刻评判"
        );
        Diagnostic::warning(message).hint(tr!(
            lang,
            "add `--by {made}` to judge it there",
            "加上 `--by {made}` 即可按原时限评判"
        ))
    })
}
