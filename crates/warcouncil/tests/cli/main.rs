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

/// Files that last as long as a test.
struct Folder(tempfile::TempDir);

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
