//! `warcouncil advise`

use std::path::PathBuf;
use std::time::Duration;

use warcouncil_query::Question;

use super::board_args::BoardArgs;
use super::bot::ThinkingArgs;
use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::usage::values;

/// Plan the whole turn of the side to move, with the reason for each step
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil advise
  warcouncil advise my-save.gz --html advice.html
  warcouncil advise my-replay.gz --when 7:2")]
pub struct Args {
    /// Search so long for the enemies' best reply, and then give a true bound [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,

    /// Also write the answer, with its pictures, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    thinking: ThinkingArgs,

    #[command(flatten)]
    board: BoardArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let mut request = args.board.request(Question::Advise { options: args.thinking.options() });
    request.time_limit = args.time_limit;
    args.board.answer(&args.board.load(console)?, &request, args.html.as_deref(), console)
}
