//! The command line and its local server.

mod commands;
mod console;
mod failure;
mod files;
mod language;
mod launch;
mod opponent;
mod serve;
mod usage;

use std::ffi::OsString;

use clap::Parser;
use warcouncil_report::{Diagnostic, Lang, tr};

use crate::cli::console::Console;
use crate::cli::failure::Failure;

/// Provably best build orders, and exact danger on a hex board
#[derive(Parser)]
#[command(name = "warcouncil", bin_name = "warcouncil", version, max_term_width = 110, after_help = EXAMPLES)]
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

/// Runs the `warcouncil` program, which prints, reads standard input and takes over Ctrl-C and the panic hook.
///
/// The first of the `arguments` is the program's name. It returns the exit status: 0 for an answer (also when the reader
/// closes the pipe), 1 for an error, 2 for wrong usage.
pub fn run_command_line(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut arguments: Vec<OsString> = arguments.into_iter().collect();
    if launch::is_double_click(&arguments) {
        arguments.extend(["serve", "--until-idle"].map(OsString::from));
    }
    language::note(&arguments);
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => return usage::report(&error, &arguments),
    };
    let console = Console::new(cli.lang);
    std::panic::set_hook(Box::new(move |panic| report_bug(console, panic)));
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| cli.command.run(console))) {
        Ok(Ok(())) => 0,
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
    fn the_usage_has_the_same_name_on_every_system() {
        let help = Cli::command().try_get_matches_from(["warcouncil.exe", "threat", "--help"]).unwrap_err();
        assert!(help.to_string().contains("Usage: warcouncil threat"), "{help}");
    }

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
