//! The warcouncil command line.
//!
//! Exit status: 0 for an answer (also when the reader closes the pipe), 1 for an error, 2 for wrong usage.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod commands;
mod console;
mod failure;
mod files;
mod language;
mod opponent;
mod serve;
mod usage;

use std::process::ExitCode;

use clap::Parser;
use warcouncil_report::{Diagnostic, Lang, tr};

use crate::console::Console;
use crate::failure::Failure;

/// Provably best build orders, and exact danger on a hex board
#[derive(Parser)]
#[command(name = "warcouncil", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,

    /// Language of text and messages: en or zh [default: the locale's]
    #[arg(long, global = true, value_name = "LANG", value_parser = language::parse, display_order = 900)]
    lang: Option<Lang>,
}

const EXAMPLES: &str = "Examples:
  warcouncil plan --by 30d
  warcouncil threat --explain
  warcouncil danger my-save.gz --unit 12,7";

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage::report(&error),
    };
    let console = Console::new(cli.lang.unwrap_or_else(language::of_locale));
    std::panic::set_hook(Box::new(move |panic| report_bug(console, panic)));
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| cli.command.run(console))) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(failure)) => failure.report(console),
        Err(_) => Failure::Reported.report(console),
    }
}

fn report_bug(console: Console, panic: &std::panic::PanicHookInfo<'_>) {
    let cause = panic.payload_as_str().unwrap_or_default();
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    let error =
        Diagnostic::error(tr!(console.lang, "internal error at {place}: {cause}", "{place} 发生内部错误：{cause}"));
    console.diagnose(&error.hint(console.lang.pick(
        "this is a bug in warcouncil; please report it with the command and its input",
        "这是 warcouncil 的缺陷，请连同命令和输入文件一起报告",
    )));
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_help_has_an_example() {
        let cli = Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands() {
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(&format!("warcouncil {}", command.get_name())), "{}", command.get_name());
        }
    }
}
