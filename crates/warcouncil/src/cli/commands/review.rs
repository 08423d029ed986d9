//! `warcouncil review`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish};
use warcouncil_query::{MISTAKES_SHOWN, Question, Request};
use warcouncil_tactics::SideId;

use super::board_args::{Output, WesnothArgs};
use super::search_args::interruptible;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;

/// Review a played game: each side's luck, and its costliest mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil review my-replay.gz
  warcouncil review my-replay.gz --side 2 --html review.html")]
pub struct Args {
    /// A Wesnoth replay, or a save made during a game
    replay: PathBuf,

    /// Review only this side [default: all in a replay, the side to move in a save]
    #[arg(long, value_name = "N", value_parser = values::side)]
    side: Option<SideId>,

    /// The most mistakes to list for each side
    #[arg(long, value_name = "N", default_value_t = MISTAKES_SHOWN)]
    mistakes: usize,

    /// Print the answer as JSON, as `query` gives it
    #[arg(long)]
    json: bool,

    /// Also write the answer, with its pictures, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    files: WesnothArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let position = args.files.request(Some(&args.replay)).load(&console.context())?;
    let mut request = Request::new(Question::Review { mistakes: args.mistakes });
    request.side = args.side;
    Output { json: args.json, html: args.html.as_deref() }.show(&position, console, || {
        let mut context = interruptible(console);
        if io::stderr().is_terminal() {
            // The bar is cleared when the context is dropped.
            let bar = ProgressBar::new(100).with_finish(ProgressFinish::AndClear);
            context.progress =
                Some(Arc::new(move |progress| bar.set_position((progress.done.unwrap_or(0.0) * 100.0) as u64)));
        }
        position.ask(&request, &context)
    })
}
