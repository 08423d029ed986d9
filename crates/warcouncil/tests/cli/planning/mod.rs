//! The planner's subcommands.

mod check;
mod input;
mod manual;
mod plan;
mod sweep;

use serde_json::Value;
use tempfile::TempDir;

use crate::stdout;

/// The answer of a run with `--json`.
fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[arguments, &["--json"]].concat())).unwrap()
}

/// Files that last as long as a test.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// A built-in game with `more` at its end.
    fn game(&self, name: &str, more: &str) -> String {
        self.file("game.toml", stdout(&["games", name]) + more)
    }
}
