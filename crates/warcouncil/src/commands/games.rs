//! `warcouncil games`

use warcouncil_economy::{Game, builtin};
use warcouncil_report::plan::{games_json, games_text};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::planning::builtin_named;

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
        return console.print(builtin_named(name, console.lang)?.rules);
    }
    let games = builtin::ALL.iter().map(|game| Game::from_toml(game.rules).map(|checked| (game.name, checked)));
    let games =
        games.collect::<std::result::Result<Vec<_>, _>>().map_err(|errors| Failure::error(errors.to_string()))?;
    if args.json { console.print_json(&games_json(&games)) } else { console.print(&games_text(&games, console.lang)) }
}
