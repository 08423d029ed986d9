//! `warcouncil schema`

use crate::cli::console::Console;
use crate::cli::failure::Result;

/// Print the JSON Schema of a rules file, so that an editor can complete and check it
#[derive(clap::Args)]
#[command(after_help = "Example:
  warcouncil schema > rules.schema.json")]
pub struct Args {}

pub fn run(_: &Args, console: Console) -> Result {
    console.print(warcouncil_economy::SCHEMA)
}
