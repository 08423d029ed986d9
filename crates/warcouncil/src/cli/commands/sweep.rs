//! `warcouncil sweep`

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use warcouncil_report::Diagnostic;

use super::game_args::GameArgs;
use super::search_args::{SearchArgs, interruptible};
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result};
use crate::cli::files;
use crate::{LoadedGame, SweepAnswer, SweepRequest};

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

    /// Start the CSV with the byte order mark that Excel needs, even in a pipe
    #[arg(long, requires = "csv")]
    excel: bool,

    /// Also write the results with their chart as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    changes: GameArgs,

    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let lang = console.lang;
    if args.vary.len() > 2 {
        return Err(Failure::Usage(Diagnostic::error(
            lang.pick("give --vary once or twice", "--vary 只能给出一到两次"),
        )));
    }
    let game = args.changes.load(args.game.as_deref(), console)?;
    let input = args.game.as_deref();
    if let Some(html) = &args.html {
        files::check_output(html, input.as_slice(), lang)?;
    }
    let mut request = SweepRequest::new(&args.vary);
    request.limits = args.search.limits();
    let answer = sweep_with_bar(&game, &request, console)?;

    let report = answer.report(lang);
    let written = args.html.as_ref().map(|html| files::write_whole(html, &report.html(), input.as_slice(), lang));
    let printed = if args.json {
        console.print_json(&answer)
    } else if args.csv {
        console.print_csv(&report.csv(), args.excel)
    } else {
        console.print(&report.text())
    };
    written.transpose()?;
    printed
}

fn sweep_with_bar(game: &LoadedGame, request: &SweepRequest, console: Console) -> Result<SweepAnswer> {
    let mut context = interruptible(console);
    let variants =
        game.count_variants(request, &context).map_err(|error| Failure::Usage(error.diagnostics()[0].clone()))?;
    // The bar hides itself unless standard error is a terminal, and is cleared when the context is dropped.
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}  {elapsed}").expect("the template is valid");
    let bar = ProgressBar::new(variants as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    context.progress = Some(Arc::new(move |_| bar.inc(1)));
    Ok(game.sweep(request, &context)?)
}
