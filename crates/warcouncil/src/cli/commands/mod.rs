//! The subcommands. Each module has its `Args`, whose doc comment is its help, and a `run`.

mod advise;
mod board_args;
mod bot;
mod check;
mod completions;
mod danger;
mod export;
mod fight;
mod game_args;
mod games;
mod kill;
mod opponent;
mod plan;
mod query;
mod reach;
mod requests;
mod review;
mod schema;
mod search_args;
mod serve;
mod sweep;
mod threat;
mod units;

use crate::cli::console::Console;
use crate::cli::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Args),
    Plan(plan::Args),
    Check(check::Args),
    Sweep(sweep::Args),
    Games(games::Args),
    Export(export::Args),
    Schema(schema::Args),
    Advise(advise::Args),
    Threat(threat::Args),
    Danger(danger::Args),
    Kill(kill::Args),
    Fight(fight::Args),
    Reach(reach::Args),
    Units(units::Args),
    Review(review::Args),
    Query(query::Args),
    Opponent(opponent::Args),
    Bot(bot::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, console: Console) -> Result {
        match self {
            Self::Serve(args) => serve::run(&args, console),
            Self::Plan(args) => plan::run(&args, console),
            Self::Check(args) => check::run(&args, console),
            Self::Sweep(args) => sweep::run(&args, console),
            Self::Games(args) => games::run(&args, console),
            Self::Export(args) => export::run(&args, console),
            Self::Schema(args) => schema::run(&args, console),
            Self::Advise(args) => advise::run(&args, console),
            Self::Threat(args) => threat::run(&args, console),
            Self::Danger(args) => danger::run(&args, console),
            Self::Kill(args) => kill::run(&args, console),
            Self::Fight(args) => fight::run(&args, console),
            Self::Reach(args) => reach::run(&args, console),
            Self::Units(args) => units::run(&args, console),
            Self::Review(args) => review::run(&args, console),
            Self::Query(args) => query::run(&args, console),
            Self::Opponent(args) => opponent::run(&args, console),
            Self::Bot(args) => bot::run(&args, console),
            Self::Completions(args) => completions::run(&args, console),
        }
    }
}
