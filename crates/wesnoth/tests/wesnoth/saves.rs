//! Kinds of save, and the data that each needs.

use std::fs;
use std::sync::Arc;

use warcouncil_tactics::{Cover, FightRequest, Hex, Note, Position, SideId, Sight, Topic};
use warcouncil_wesnoth::{Error, Save, Series, is_save, load_bytes};

use crate::{SAVE, core, edited, open, options};

const MOTH_ERA: &str = "[multiplayer][addon]id=mainline;[/addon][addon]id=Moth_Era;[/addon][/multiplayer]";
const FOG: &str = "fog=yes;fog_data=\"|0000;|0000;|0000;|0010;|011;\"";

#[test]
fn the_position_comes_from_the_snapshot_even_with_an_empty_era() {
    let setup = open(&[]).unwrap().setup;
    assert_eq!((&*setup.name, setup.turn, setup.to_move), ("Skirmish", 4, SideId(2)));
    assert_eq!(setup.units.iter().map(|unit| unit.at).collect::<Vec<_>>(), [Hex::new(1, 1), Hex::new(4, 2)]);
    assert_eq!(setup.schedule.after(0).unwrap().name, "Noon");
    assert_eq!(setup.time_areas[0].hexes, [Hex::new(1, 1), Hex::new(2, 1), Hex::new(4, 1), Hex::new(4, 2)]);
    assert_eq!(setup.sides[0].villages, [Hex::new(2, 2)]);
    assert_eq!(setup.notes, []);
}

#[test]
fn fog_is_read_column_by_column() {
    let side = open(&[("#SIDE", FOG)]).unwrap().setup.sides.remove(1);
    assert_eq!(side.fog, Cover::Except(vec![Hex::new(3, 2), Hex::new(4, 1), Hex::new(4, 2)]));
    assert_eq!(side.shroud, Cover::Off);
}

#[test]
fn a_save_is_told_from_other_text_by_its_content() {
    let utf16: Vec<_> = format!("\u{feff}{SAVE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(is_save(SAVE.as_bytes()) && is_save(&SAVE.as_bytes()[..50]) && is_save(&utf16) && is_save(b"\x1f\x8b"));
    assert!(!is_save(b"format = 1\nversion = \"1.18\"\n[map]\n[[unit]]") && !is_save(b""));
    assert_eq!(load_bytes("a".as_ref(), &utf16, &options()).unwrap().setup, open(&[]).unwrap().setup);
}

#[test]
fn files_without_a_position_say_what_they_are() {
    let error = |text: &str| Save::from_bytes("a".as_ref(), text.as_bytes()).unwrap_err();
    let server_replay = "[scenario][/scenario][carryover_sides_start][/carryover_sides_start][replay][/replay][replay][command][/command][/replay]";
    assert!(matches!(error(&SAVE[..SAVE.find("[snapshot]").unwrap()]), Error::Replay { .. }));
    assert!(matches!(error(server_replay), Error::Replay { .. }));
    assert!(matches!(
        error("[snapshot][/snapshot][carryover_sides_start][/carryover_sides_start]"),
        Error::StartOfScenario { .. }
    ));
    assert!(matches!(error("[era][/era]"), Error::NotASave { .. }));
}

#[test]
fn a_malformed_number_is_not_read_as_zero() {
    for (old, new, key) in [
        ("#UNIT", "hitpoints=lots", "hitpoints"),
        ("#UNIT", "y=", "y"),
        ("playing_team=1", "playing_team=2", "playing_team"),
    ] {
        assert!(matches!(open(&[(old, new)]), Err(Error::BadValue { key: found, .. }) if found == key), "{new}");
    }
}

#[test]
fn a_campaign_loads_with_the_saves_defines() {
    let marshal = |header: &str| {
        open(&[("era_id=\"\"", header), ("#UNIT", "type=Marshal")]).map(|game| game.setup.units[0].max_hp)
    };
    assert_eq!(marshal("campaign_define,difficulty=CAMPAIGN_LONG_MARCH,EASY"), Ok(60));
    assert_eq!(marshal("campaign_define,difficulty=CAMPAIGN_LONG_MARCH,HARD"), Ok(45));
    assert!(
        marshal("campaign,campaign_define=Lost_Isle,CAMPAIGN_LOST_ISLE").unwrap_err().to_string().contains("Lost_Isle")
    );
}

#[test]
fn an_add_on_brings_types_terrain_and_resistances_whether_or_not_the_save_lists_it() {
    for header in [MOTH_ERA, ""] {
        let setup = open(&[("era_id=\"\"", header), ("#UNIT", "type=Moth"), ("1 Kud", "Gg^Zw")]).unwrap().setup;
        assert_eq!((setup.units[0].max_hp, setup.units[0].footing[0].cost), (21, 3));
        assert!(setup.units[1].damage_taken.contains(&("dust".into(), 90)));
    }
}

#[test]
fn a_broken_add_on_is_an_error_if_the_game_uses_it() {
    let error = open(&[("era_id=\"\"", &MOTH_ERA.replace("Moth_Era", "Broken"))]).unwrap_err().to_string();
    assert!(error.contains("_main.cfg:1: ") && error.contains("NO_SUCH_MACRO"), "{error}");
}

#[test]
fn an_unknown_type_or_terrain_names_the_add_on() {
    let header = MOTH_ERA.replace("mainline", "Wasp_Era");
    let (type_id, add_ons) = ("Wasp".into(), vec!["Wasp_Era".to_owned()]);
    let error = |edit| open(&[("era_id=\"\"", &header), edit]).unwrap_err();
    assert_eq!(error(("1 Kud", "Gg^Zn")), Error::UnknownTerrain { code: "Gg^Zn".into(), add_ons: add_ons.clone() });
    assert_eq!(error(("#UNIT", "type=Wasp")), Error::UnknownUnitType { type_id, add_ons, closest: None });
}

#[test]
fn an_unknown_type_under_fog_is_kept_back_but_not_dropped() {
    let game = open(&[("#UNIT", "type=Wasp"), ("#SIDE", FOG)]).unwrap();
    assert!(matches!(game.unreadable[..], [(Hex { x: 1, y: 1 }, Error::UnknownUnitType { .. })]));
    assert_eq!(game.setup.units.len(), 2);
}

#[test]
fn an_ally_gives_away_an_unknown_type_only_if_it_shares_its_sight() {
    let open = |sharing: &str| {
        let ally = format!("team_name=north;fog=yes;fog_data=\"|0000|0100\";share_vision={sharing}");
        let viewer = format!("team_name=north;{FOG}");
        open(&[("team_name=\"north\"", &ally), ("#UNIT", "type=Wasp"), ("#SIDE", &viewer)])
    };
    assert!(matches!(open("all"), Err(Error::UnknownUnitType { .. })));
    assert_eq!(open("none").unwrap().unreadable.len(), 1);
}

#[test]
fn data_of_another_version_must_be_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("lua/core")).unwrap();
    fs::create_dir(folder.path().join("core")).unwrap();
    fs::write(
        folder.path().join("core/units.cfg"),
        "[units][unit_type]id=Warden\n[/unit_type][unit_type]id=Page\n[/unit_type][/units]",
    )
    .unwrap();
    fs::write(folder.path().join("core/terrain.cfg"), "[terrain_type]string=Gg\n[/terrain_type]").unwrap();
    let save = edited(&[("1 Kud, Hh, Hh^Fp, Wwf^Fpa", "Gg, Gg, Gg, Gg"), ("Gg^Fpa, Gg^Vh, Ql", "Gg, Gg, Gg")]);
    let mut options = options();
    options.data = Some(folder.path().to_owned());
    let [wanted, found] = ["1.18", "1.16"].map(|version| Series::of(version).unwrap());
    let error = load_bytes("a".as_ref(), save.as_bytes(), &options).unwrap_err();
    assert_eq!(error, Error::WrongVersion { wanted, found, folder: folder.path().to_owned() });
    options.any_version = true;
    assert_eq!(load_bytes("a".as_ref(), save.as_bytes(), &options).unwrap().setup.notes.len(), 1);
}

#[test]
fn a_save_of_1_14_needs_no_unit_types() {
    let complete =
        "max_hitpoints,max_moves,level=33,6,2;[movement_costs]flat=2;[/movement_costs][defense]flat=45;[/defense]";
    for type_id in ["Gone Since", "Warden"] {
        let text = edited(&[("1.18.5", "1.14.17"), ("#UNIT", &format!("type={type_id};{complete}"))]);
        let save = Save::from_bytes("a".as_ref(), text.as_bytes()).unwrap();
        assert_eq!(save.content().series, None);
        let unit = save.game(Arc::new(core())).unwrap().setup.units.remove(0);
        assert_eq!((unit.max_hp, unit.level, unit.weapons.len()), (33, 2, 0));
        assert_eq!((unit.footing[0].cost, unit.footing[0].defence, unit.footing[1].cost), (2, 55, 99));
    }
}

#[test]
fn scenario_rules_that_are_not_modelled_are_noted() {
    let notes = |tags: &str| open(&[("#SNAPSHOT", tags)]).unwrap().setup.notes;
    assert_eq!(notes("[tunnel]id=cave;[/tunnel]"), [Note::new(Topic::Movement, "[tunnel]", "id=cave")]);
}

#[test]
fn only_pictures_in_the_image_folders_are_found() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("core/images/units")).unwrap();
    for file in ["core/units.cfg", "core/outside.png", "core/images/notes.txt", "core/images/units/warden.png"] {
        fs::write(folder.path().join(file), "").unwrap();
    }
    let mut options = options();
    options.data = Some(folder.path().to_owned());
    let data = warcouncil_wesnoth::GameData::load(&Default::default(), &options).unwrap();
    assert!(data.image_file("units/warden.png").is_some());
    for name in ["../outside.png", "notes.txt", "units", "", folder.path().join("core/outside.png").to_str().unwrap()] {
        assert_eq!(data.image_file(name), None, "{name}");
    }
}

#[test]
fn only_1_16_spares_liminal_units_a_penalty() {
    let penalty = |version| {
        let save = Save::from_bytes("a".as_ref(), edited(&[("1.18.5", version)]).as_bytes()).unwrap();
        save.game(Arc::new(core())).unwrap().setup.liminal_penalty
    };
    assert_eq!(["1.14.17", "1.16.9", "1.18.5"].map(penalty), [true, false, true]);
}

#[test]
fn effects_that_multiply_past_all_use_are_refused() {
    let effect = format!("[effect]apply_to,times,name=attack,1000,{};[/effect]", "x".repeat(100_000));
    let object = format!("[modifications][object]{}[/object][/modifications]", effect.repeat(10));
    assert!(matches!(open(&[("#UNIT", &object)]), Err(Error::TooMany { .. })));
}

#[test]
fn an_add_on_may_call_any_macro_of_the_game() {
    let header = MOTH_ERA.replace("Moth_Era", "Late_Era");
    assert_eq!(open(&[("era_id=\"\"", &header), ("#UNIT", "type=Latecomer")]).unwrap().setup.units[0].max_hp, 19);
}

#[test]
fn an_event_that_came_with_a_unit_type_does_not_give_that_unit_away() {
    let header = MOTH_ERA.replace("Moth_Era", "Late_Era");
    let is_warned = |id: &str, sight| {
        let event = format!("[event]id,name={id},attack;[harm_unit][/harm_unit][/event]");
        let lurker =
            "[unit]type,x,y=Latecomer,4,1;[abilities][hides][/hides][/abilities][/unit][unit]type,x,y=Page,1,2;[/unit]";
        let edits = [("era_id=\"\"", &*header), ("#SNAPSHOT", &event), ("#SIDE", lurker)];
        let view = Position::new(open(&edits).unwrap().setup).unwrap().view(SideId(1), sight).unwrap();
        !view.fight(&FightRequest::new(Hex::new(1, 1), Hex::new(1, 2))).unwrap().warnings.is_empty()
    };
    assert!(!is_warned("late_sting", Sight::Player));
    assert!(is_warned("late_sting", Sight::All) && is_warned("ambush_at_the_ford", Sight::Player));
}

#[test]
fn lists_that_would_fill_the_memory_are_refused() {
    let list = |items| "a,".repeat(items);
    for (place, text, cause) in [
        ("#SIDE", format!("team_name=\"{}\"", list(5_000_000)), "bytes in the position"),
        ("#SIDE", format!("team_name=\"{}\"", list(101)), "team_name"),
        ("#UNIT", format!("advances_to=\"{}\"", list(200_000)), "bytes in one unit"),
    ] {
        assert!(open(&[(place, &text)]).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
