//! Tests of the loader through its public interface. `fixture` holds a small game of our own in Wesnoth's formats.

mod corpus;
mod duels;
mod filters;
mod fuzz;
mod maps;
mod memory;
mod newer;
mod replay_scripts;
mod replays;
mod rules;
mod saves;
mod scripts;
mod turns;
mod units;

use std::path::{Path, PathBuf};

use warcouncil_tactics::{Position, Unit};
use warcouncil_wesnoth::{Content, Error, Game, GameData, Options, load_bytes};

const SAVE: &str = include_str!("fixture/skirmish.save");

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wesnoth/fixture").join(name)
}

fn options() -> Options {
    let mut options = Options::default();
    (options.data, options.add_ons) = (Some(fixture("data")), Some(fixture("add-ons")));
    options
}

fn core() -> GameData {
    GameData::load(&Content::default(), &options()).unwrap()
}

/// The save with some text replaced. `;` in the new text stands for a line break.
fn edited(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SAVE.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, &new.replace(';', "\n"), 1)
    })
}

fn open(edits: &[(&str, &str)]) -> Result<Game, Error> {
    load_bytes("test.gz".as_ref(), edited(edits).as_bytes(), &options())
}

/// The Warden of side 1, with more WML in its `[unit]`.
fn warden(more: &str) -> Unit {
    let position = Position::new(open(&[("#UNIT", more)]).unwrap().setup).unwrap();
    position.setup().units[0].clone()
}

/// The Warden with an object that has this effect.
fn affected(effect: &str) -> Unit {
    warden(&format!("[modifications][object]id=charm;[effect]{effect};[/effect][/object][/modifications]"))
}
