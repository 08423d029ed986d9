//! `warcouncil completions`

use clap::CommandFactory;

use crate::cli::console::Console;
use crate::cli::failure::Result;

/// Print a script that completes warcouncil's commands in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warcouncil completions bash > ~/.local/share/bash-completion/completions/warcouncil
  warcouncil completions fish > ~/.config/fish/completions/warcouncil.fish")]
pub struct Args {
    /// The shell to write for
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, console: Console) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::cli::Cli::command(), "warcouncil", &mut script);
    console.print(&String::from_utf8_lossy(&script))
}
