//! `warcouncil units`

use warcouncil_query::Question;

use super::asking::Asking;
use crate::console::Console;
use crate::failure::Result;

/// List the units that a side can see
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil units
  warcouncil units my-save.gz --side 2")]
pub struct Args {
    #[command(flatten)]
    asking: Asking,
}

pub fn run(args: &Args, console: Console) -> Result {
    args.asking.ask(Question::Units, console)
}
