//! Loading with no disk. No path under `/nowhere` exists, so any read that went to the disk would fail.

use std::path::Path;

use warcouncil_wesnoth::wml::{Files, MemoryFiles};
use warcouncil_wesnoth::{Content, Error, GameData, Options, load, load_replay};

use crate::replays::{fight, text};
use crate::{SAVE, fixture, open, options};

fn copy(from: &Path, to: &Path, memory: &mut MemoryFiles) {
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target, memory);
        } else {
            memory.insert(target, std::fs::read(entry.path()).unwrap());
        }
    }
}

fn in_memory() -> Options {
    with_fixture(MemoryFiles::default())
}

fn with_fixture(mut memory: MemoryFiles) -> Options {
    copy(&fixture(""), "/nowhere".as_ref(), &mut memory);
    memory.insert("/nowhere/saves/turn.gz", SAVE);
    memory.insert("/nowhere/data/core/images/units/warden.png", "");
    let mut options = Options::default();
    options.files = Files::new(memory);
    options.data = Some("/nowhere".into());
    options.add_ons = Some("/nowhere/add-ons".into());
    options
}

#[test]
fn a_save_in_memory_gives_the_same_position_as_on_disk() {
    let game = load("/nowhere/saves/turn.gz".as_ref(), &in_memory()).unwrap();
    assert_eq!(game.setup, open(&[]).unwrap().setup);
    assert_eq!(game.data.image_file("units/warden.png"), Some("/nowhere/data/core/images/units/warden.png".into()));
}

#[test]
fn add_ons_in_memory_give_the_same_types_as_on_disk() {
    let types = |options: &Options, all_add_ons| {
        let mut content = Content::default();
        content.all_add_ons = all_add_ons;
        GameData::load(&content, options).unwrap().unit_types().map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(types(&in_memory(), true), types(&options(), true));
    assert!(types(&in_memory(), true).len() > types(&in_memory(), false).len());
}

#[test]
fn the_disk_is_out_of_reach_from_memory() {
    let mut options = in_memory();
    assert!(matches!(load(&fixture("skirmish.save"), &options), Err(Error::Wml(_))));
    options.data = Some(fixture("data"));
    assert!(matches!(GameData::load(&Content::default(), &options), Err(Error::NotData { .. })));
    options.data = None;
    assert!(matches!(GameData::load(&Content::default(), &options), Err(Error::NoData { .. })));
}

#[test]
fn lua_in_more_files_than_are_read_may_handle_any_event_of_a_replay() {
    let replay = text("[lua]code=\"wesnoth.require '~add-ons/Mill/lua'\";[/lua]", "", &fight());
    let is_followed = |files: usize| {
        let mut memory = MemoryFiles::default();
        for number in 0..files {
            memory.insert(format!("/nowhere/add-ons/Mill/lua/{number}.lua"), "on_event('moveto', f)");
        }
        load_replay("replay".as_ref(), replay.as_bytes(), &with_fixture(memory)).is_ok_and(|it| it.stop.is_none())
    };
    assert_eq!([0, 1, 2001].map(is_followed), [true, false, false]);
}
