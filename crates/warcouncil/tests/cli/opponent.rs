//! `opponent`, always in a scratch folder.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{stderr, stdout};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts the opponent, and waits until it listens. Its output must stay open.
fn start(user_data: &Path) -> (Running, BufReader<ChildStdout>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warcouncil"));
    command.args(["opponent", "--lang", "en", "--work", "10", "--user-data"]).arg(user_data);
    let mut child = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut output = BufReader::new(child.0.stdout.take().unwrap());
    let said: Vec<String> = (&mut output).lines().take(3).map(Result::unwrap).collect();
    assert!(said[0].starts_with("Writing an add-on to") && said[1].contains("bridge.lua"), "{said:?}");
    (child, output)
}

fn add_on(user_data: &Path) -> PathBuf {
    user_data.join("data/add-ons/warcouncil")
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(240), "never: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_position_that_cannot_be_read_is_left_to_the_game_and_removal_leaves_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let (home, running) = (scratch.path(), start(scratch.path()));
    fs::create_dir(home.join("logs")).unwrap();
    fs::write(home.join("logs/game.log"), "@warcouncil 7-1 [snapshot\n").unwrap();
    let answer = add_on(home).join("answers/7-1.cfg");
    wait_until("an answer", || answer.exists());
    assert!(fs::read_to_string(answer).unwrap().starts_with("[give_up]"));
    drop(running);

    let remove = ["opponent", "--remove", "--user-data", home.to_str().unwrap()];
    assert!(stdout(&remove).starts_with("Removed"));
    assert_eq!(fs::read_dir(home.join("data/add-ons")).unwrap().count(), 0);
    assert!(stdout(&remove).starts_with("There is no add-on"));
}

#[test]
fn what_others_wrote_is_never_overwritten_or_removed() {
    let scratch = tempfile::tempdir().unwrap();
    let (home, name) = (scratch.path(), scratch.path().to_str().unwrap());
    let [main, notes] = ["_main.cfg", "notes.txt"].map(|file| add_on(home).join(file));
    fs::create_dir_all(add_on(home)).unwrap();
    fs::write(&main, "mine").unwrap();
    for arguments in [&["opponent", "--user-data", name][..], &["opponent", "--remove", "--user-data", name]] {
        assert!(stderr(arguments, 1).contains("was not written by warcouncil"));
        assert_eq!(fs::read_to_string(&main).unwrap(), "mine");
    }

    fs::remove_dir_all(add_on(home)).unwrap();
    drop(start(home));
    fs::write(&notes, "mine").unwrap();
    assert!(stderr(&["opponent", "--remove", "--user-data", name], 1).contains("did not write"));
    assert!(notes.exists() && !main.exists());
    assert!(stderr(&["opponent", "--user-data", notes.to_str().unwrap()], 1).contains("is not a folder"));
}

#[test]
#[cfg(unix)]
fn no_link_is_followed_out_of_the_add_on() {
    let (scratch, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (home, theirs) = (scratch.path(), elsewhere.path().join("7-1.cfg"));
    drop(start(home));
    fs::write(&theirs, "mine").unwrap();
    fs::remove_dir(add_on(home).join("answers")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), add_on(home).join("answers")).unwrap();
    assert!(stderr(&["opponent", "--remove", "--user-data", home.to_str().unwrap()], 1).contains("left alone"));
    assert!(theirs.exists());
}

#[test]
#[ignore = "needs Wesnoth 1.18"]
fn it_plays_in_the_real_game_which_goes_on_when_it_is_killed() {
    let scratch = tempfile::tempdir().unwrap();
    let (home, opponent) = (scratch.path(), start(scratch.path()));
    let mut game = Command::new("wesnoth-1.18");
    game.env("PATH", std::env::var("PATH").unwrap() + ":/usr/games");
    game.envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy"), ("LC_ALL", "C")])
        .arg("--userdata-dir")
        .arg(home);
    game.args(["--nogui", "--nosound", "--nodelay", "--log-to-file", "--multiplayer", "--controller", "1:ai"]);
    game.args(["--controller", "2:ai", "--ai-config", "1:~add-ons/warcouncil/ai.cfg", "--algorithm", "2:idle_ai"]);
    let _game = Running(game.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let log = || -> String {
        let files = fs::read_dir(home.join("logs")).into_iter().flatten().flatten();
        files.map(|file| String::from_utf8_lossy(&fs::read(file.path()).unwrap_or_default()).into_owned()).collect()
    };
    let units =
        || log().lines().rfind(|line| line.starts_with("@warcouncil")).map_or(0, |it| it.matches("[unit]").count());

    wait_until("its recruits", || units() > 3);
    drop(opponent);
    let fallbacks = || log().matches("so the game's AI does").count();
    let before = fallbacks();
    wait_until("two turns by the game's AI", || fallbacks() >= before + 2);
    assert!(!log().contains("error scripting/lua"));
}
