//! The `warcouncil` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    warcouncil::run_command_line(std::env::args_os()).into()
}
