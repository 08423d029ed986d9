//! The subcommands. Each module has its `Args`, whose doc comment is its help, and a `run`.

mod asking;
mod completions;
mod danger;
mod fight;
mod kill;
mod query;
mod reach;
mod threat;
mod units;

use crate::console::Console;
use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Threat(threat::Args),
    Danger(danger::Args),
    Kill(kill::Args),
    Fight(fight::Args),
    Reach(reach::Args),
    Units(units::Args),
    Query(query::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, console: Console) -> Result {
        match self {
            Self::Threat(args) => threat::run(&args, console),
            Self::Danger(args) => danger::run(&args, console),
            Self::Kill(args) => kill::run(&args, console),
            Self::Fight(args) => fight::run(&args, console),
            Self::Reach(args) => reach::run(&args, console),
            Self::Units(args) => units::run(&args, console),
            Self::Query(args) => query::run(&args, console),
            Self::Completions(args) => completions::run(&args, console),
        }
    }
}
