//! The planner's subcommands.

mod check;
mod input;
mod manual;
mod plan;
mod sweep;

use serde_json::Value;

use crate::stdout;

/// The answer of a run with `--json`.
fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[arguments, &["--json"]].concat())).unwrap()
}
