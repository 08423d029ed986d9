//! The subcommands. Each module has its `Args`, whose doc comment is its help, and a `run`.

mod completions;

use crate::console::Console;
use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, console: Console) -> Result {
        match self {
            Self::Completions(args) => completions::run(&args, console),
        }
    }
}
