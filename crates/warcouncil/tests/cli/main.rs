//! Runs the real binary, as a user would.

mod advice;
mod best_play;
mod board;
mod manual;
mod opponent;
mod planning;
mod shell;

use assert_cmd::Command;

/// The binary, with an English locale and no colour whatever the machine's settings.
fn warcouncil(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warcouncil"));
    command.args(arguments).env("LC_ALL", "C").env_remove("LANGUAGE").env("NO_COLOR", "1");
    command
}

/// Standard output of a run that must succeed.
fn stdout(arguments: &[&str]) -> String {
    String::from_utf8(warcouncil(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

/// Standard error of a run that must end with `status`.
fn stderr(arguments: &[&str], status: i32) -> String {
    String::from_utf8(warcouncil(arguments).assert().code(status).get_output().stderr.clone()).unwrap()
}
