//! Data of a version past 1.18.

use warcouncil_tactics::{AbilityKind, Modifier, Note, SpecialKind, Topic};
use warcouncil_wesnoth::wml::{Files, MemoryFiles};
use warcouncil_wesnoth::{Error, Game, Options, load_bytes};

const UNITS: &str = "[units];[weapon_specials];[chance_to_hit];id=sure;value=70;[/chance_to_hit];[/weapon_specials];\
    [abilities];[skirmisher];id=nimble;unique_id=quick_feet;[/skirmisher];[/abilities];\
    [unit_type];id=Miller;hitpoints=30;abilities_list=quick_feet;\
    [attack];name=blow;damage=5;number=2;specials_list=sure;[/attack];[/unit_type];[/units];";
const SNAPSHOT: &str = "[snapshot];map_data=\"Gg,Gg,Gg,Gg;Gg,Gg,Gg,Gg;Gg,Gg,Gg,Gg\";[side];\
    [unit];type=Miller;x=1;y=1;[/unit];\
    [unit];type=Miller;x=2;y=1;[attack];name=kick;specials_list=sure;[/attack];[/unit];[/side];[/snapshot];";

fn open(version: &str) -> Result<Game, Error> {
    let mut memory = MemoryFiles::default();
    memory.insert("/game/data/achievements.cfg", "");
    memory.insert("/game/data/core/terrain.cfg", "[terrain_type]\nid=flat\nstring=Gg\n[/terrain_type]\n");
    memory.insert("/game/data/core/units.cfg", UNITS.replace(';', "\n"));
    let mut options = Options::default();
    (options.files, options.data) = (Files::new(memory), Some("/game".into()));
    load_bytes("save".as_ref(), format!("version={version};{SNAPSHOT}").replace(';', "\n").as_bytes(), &options)
}

#[test]
fn newer_data_is_not_taken_for_that_of_1_18() {
    assert!(matches!(open("1.18.5"), Err(Error::WrongVersion { .. })));
}

#[test]
fn rules_that_are_named_in_lists_are_read_with_a_warning() {
    let setup = open("1.19.19").unwrap().setup;
    assert_eq!(setup.notes, [Note::new(Topic::Anything, "Wesnoth 1.20", "untested version")]);
    for unit in &setup.units {
        assert_eq!(unit.weapons[0].specials[0].kind, SpecialKind::ChanceToHit(Modifier::set(70)));
        assert_eq!(unit.abilities[0].kind, AbilityKind::Skirmisher);
    }
}
