//! `warcouncil sweep`

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use warcouncil_planner::analysis::{Variation, sweep};
use warcouncil_report::Diagnostic;
use warcouncil_report::plan::{SweepReport, sweep_error, variation_error};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::files;
use crate::planning::{GameFile, Limits, Overrides};

/// Solve a game for every value of one or two of its numbers, and see where the best strategy changes
#[derive(clap::Args)]
#[command(after_help = "The time limit is for each variant.

Examples:
  warcouncil sweep archers --vary item.tent.cost.gold=20..80:5
  warcouncil sweep colony --vary goal.by=5d..8d:1d --csv
  warcouncil sweep archers --by 10d --vary item.tent.cost.gold=20..40:5 --vary item.barracks.time=1..4 --html sweep.html")]
pub struct Args {
    /// A rules file, or a built-in game (see `warcouncil games`) [default: archers]
    game: Option<PathBuf>,

    /// A number of the rules and its values, both ends included (once or twice)
    #[arg(long, value_name = "PATH=FROM..TO[:STEP]", required = true)]
    vary: Vec<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print comma-separated values
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Also write the results with their chart as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    if args.vary.len() > 2 {
        return Err(Failure::Usage(Diagnostic::error(
            lang.pick("give --vary once or twice", "--vary 只能给出一到两次"),
        )));
    }
    let file = GameFile::open(args.game.as_deref(), lang)?;
    let rules = file.rules(&args.overrides)?;
    let game = file.check(&rules)?;
    args.html.iter().try_for_each(|html| files::check_output(html, &file.inputs(), lang))?;
    let parse = |text: &String| Variation::parse(text, &game).map_err(|error| variation_error(text, &error, lang));
    let variations = args.vary.iter().map(parse).collect::<std::result::Result<Vec<_>, _>>().map_err(Failure::Usage)?;

    // The bar hides itself unless standard error is a terminal.
    let bar = ProgressBar::new(variations.iter().map(|variation| variation.values.len() as u64).product());
    bar.set_style(
        ProgressStyle::with_template("{bar:40} {pos}/{len}  {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar.tick();
    let swept = sweep(&rules, &variations, &args.limits.options(), || bar.inc(1));
    bar.finish_and_clear();
    let swept = swept.map_err(|error| sweep_error(&error, &variations, file.source(), lang))?;

    let report = SweepReport::new(&swept, lang);
    let written = args.html.iter().try_for_each(|html| files::write_whole(html, &report.html(), &file.inputs(), lang));
    let printed = match (args.json, args.csv) {
        (true, _) => console.print_json(&report.json()),
        (_, true) => console.print(&report.csv()),
        _ => console.print(&report.text()),
    };
    written?;
    printed
}
