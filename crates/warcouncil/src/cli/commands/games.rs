//! `warcouncil games`

use warcouncil_report::plan::{games_json, games_text};

use crate::cli::console::Console;
use crate::cli::failure::Result;

/// List the built-in games with their sources, or print the rules of one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil games
  warcouncil games colony > my-colony.toml")]
pub struct Args {
    /// The game whose rules file to print
    name: Option<String>,

    /// Print the list as JSON
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

pub fn run(args: &Args, console: Console) -> Result {
    if let Some(name) = &args.name {
        return console.print(crate::builtin_rules(name, console.lang)?);
    }
    let games = crate::games();
    if args.json { console.print_json(&games_json(&games)) } else { console.print(&games_text(&games, console.lang)) }
}
