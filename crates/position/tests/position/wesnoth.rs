//! Positions that borrow the game's maps and unit types.

use warcouncil_position::{Options, read};
use warcouncil_tactics::Hex;
use warcouncil_wesnoth::wml::{Files, MemoryFiles};

use crate::{FIELD, setup};

const GRUNT: &str = "[[unit]]\ntype = 'Orcish Grunt'\nside = 2\n";

#[test]
#[ignore = "needs Wesnoth 1.18"]
fn a_map_file_and_the_games_types_make_a_position() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pass.map"), "Gg, Gg, Gg, Gg\nGg, Hh, 2 Kh, Gg\nGg, Gg, Gg, Gg\n").unwrap();
    let text = format!("wesnoth = '1.18'\nmap_file = 'pass.map'\n{GRUNT}at = 'start'\ntraits = ['strong', 'quick']");
    assert!(read(&text, &Options::default()).unwrap_err()[0].to_string().contains("cannot name a map file"));
    let mut options = Options::default();
    options.folder = Some(folder.path().into());
    let file = read(&text, &options).unwrap();
    let grunt = &file.position.setup().units[0];
    assert_eq!((grunt.at, grunt.max_moves, grunt.weapons[0].damage), (Hex::new(2, 1), 6, 10));
    assert_eq!(file.map_file, Some(folder.path().join("pass.map")));
}

#[test]
#[ignore = "needs Wesnoth 1.16"]
fn the_games_units_treat_other_terrain_as_its_class() {
    let defences = |map: &str| {
        let grunt = setup(&format!("wesnoth = '1.16'\n{map}\n{GRUNT}at = [1, 1]")).units.remove(0);
        grunt.footing.iter().map(|footing| (footing.cost, footing.defence)).collect::<Vec<_>>()
    };
    assert_eq!(defences("map = 'Gg Gg^Fp Gg^Vh'"), [(1, 40), (2, 50), (1, 60)]);
    assert_eq!(defences(&FIELD.replace("terrain.hut", "terrain.village")), defences("map = 'Gg Gg^Fp Gg^Vh'"));
}

#[test]
#[ignore = "needs Wesnoth 1.18"]
fn slips_in_the_games_names_are_errors() {
    let text = format!(
        "wesnoth = '1.18'\nmap = 'Gg Zz'\n{}at = [1, 1]\n{GRUNT}at = [2, 1]\ntraits = 'quik'",
        GRUNT.replace("Grunt", "Grant")
    );
    let errors = read(&text, &Options::default()).unwrap_err();
    assert_eq!(
        errors.iter().map(|error| &text[error.span.clone()]).collect::<Vec<_>>(),
        ["Zz", "'Orcish Grant'", "'quik'"]
    );
}

#[test]
fn the_map_file_and_the_data_can_be_in_memory() {
    let mut memory = MemoryFiles::default();
    memory.insert("/game/data/core/units.cfg", "[units]\n[unit_type]\nid=Guard\nhitpoints=31\n[/unit_type]\n[/units]");
    memory.insert("/game/data/core/terrain.cfg", "[terrain_type]\nid=flat\nstring=Gg\n[/terrain_type]");
    memory.insert("/mine/pass.map", "Gg, Gg, Gg, Gg\nGg, Gg, 2 Gg, Gg\nGg, Gg, Gg, Gg\n");
    let mut options = Options::default();
    options.folder = Some("/mine".into());
    options.wesnoth.data = Some("/game".into());
    options.wesnoth.files = Files::new(memory);
    let file = read("map_file = 'pass.map'\nunit = { type = 'Guard', side = 2, at = 'start' }", &options).unwrap();
    let guard = &file.position.setup().units[0];
    assert_eq!((guard.at, guard.hp), (Hex::new(2, 1), 31));
}
