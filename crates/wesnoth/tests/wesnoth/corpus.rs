//! What is loaded against what the game itself recorded. The folder is `WARCOUNCIL_CORPUS`, or the shared one.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use warcouncil_tactics::{Cover, Hex, Position, Setup, SideId, Sight, Status, Unit};
use warcouncil_wesnoth::{
    Content, Error, GameData, Map, Options, Recruit, Replay, Series, is_save, load, load_replay, wml,
};

fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/wesnoth")
}

fn files(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.to_string_lossy().ends_with(suffix));
    files.sort();
    files
}

/// Our unit in the fields of the game's record.
fn facts(unit: &Unit, setup: &Setup, record: &Value) -> Value {
    let codes = record["map"]["terrains"].as_array().unwrap().iter().map(|terrain| terrain["code"].as_str().unwrap());
    let footing =
        codes.map(|code| unit.footing[setup.board.terrains.iter().position(|terrain| terrain.code == code).unwrap()]);
    let slowed = if unit.is(Status::Slowed) { 2 } else { 1 };
    json!({
        "type": unit.type_id, "side": unit.side.0, "hp": unit.hp, "max_hp": unit.max_hp, "max_moves": unit.max_moves,
        "level": unit.level, "xp": unit.experience, "max_xp": unit.max_experience, "zoc": unit.zone_of_control,
        "alignment": format!("{:?}", unit.alignment).to_lowercase(),
        "move_cost": footing.clone().map(|footing| if footing.cost < 99 { footing.cost * slowed } else { 99 }).collect::<Vec<_>>(),
        "defense": footing.map(|footing| footing.defence).collect::<Vec<_>>(),
    })
}

fn differences(save: &Path, record: &Value) -> Vec<String> {
    let setup = load(save, &Options::default()).unwrap_or_else(|error| panic!("{error}")).setup;
    let mut found = Vec::new();
    let mut compare = |what: String, ours: &Value, theirs: &Value| {
        if ours != theirs {
            found.push(format!("{}: {what}: ours {ours}, the game's {theirs}", save.display()));
        }
    };
    let units = record["units"].as_array().unwrap();
    compare("units".into(), &setup.units.len().into(), &units.len().into());
    for theirs in units {
        let at = Hex::new(theirs["x"].as_i64().unwrap() as i32, theirs["y"].as_i64().unwrap() as i32);
        let unit = setup.units.iter().find(|unit| unit.at == at).unwrap();
        let what = |key: &str| format!("{} at {at}: {key}", unit.type_id);
        for (key, ours) in facts(unit, &setup, record).as_object().unwrap() {
            compare(what(key), ours, &theirs[key]);
        }
        for (kind, percent) in theirs["resistance"].as_object().unwrap() {
            let ours = unit.damage_taken.iter().find(|(other, _)| other == kind).map_or(100, |entry| entry.1);
            compare(what(kind), &ours.into(), percent);
        }
        let weapons =
            unit.weapons.iter().map(|it| json!([it.name, it.range, it.damage, it.strikes, it.specials.len()]));
        let attacks = theirs["attacks"].as_array().unwrap().iter();
        let attacks = attacks.map(|it| {
            json!([it["name"], it["range"], it["damage"], it["strikes"], it["specials"].as_array().unwrap().len()])
        });
        compare(what("attacks"), &weapons.collect(), &attacks.collect());
    }
    let view = Position::new(setup).unwrap().view(SideId(1), Sight::All).unwrap();
    for hex in view.board().hexes() {
        let theirs = &record["map"]["lawful_bonus"][hex.y as usize - 1][hex.x as usize - 1];
        compare(format!("lawful bonus at {hex}"), &view.lawful_bonus(hex).into(), theirs);
    }
    found
}

#[test]
#[ignore = "needs Wesnoth and the shared corpus"]
fn every_unit_is_as_the_game_built_it() {
    let folders = match std::env::var_os("WARCOUNCIL_CORPUS") {
        Some(folder) => vec![folder.into()],
        None => vec![shared().join("corpus-1.16"), shared().join("corpus-1.18")],
    };
    let records: Vec<_> = folders.iter().flat_map(|folder| files(folder, ".json.gz")).collect();
    assert!(!records.is_empty());
    let found = records.iter().flat_map(|record| {
        let save = record.to_string_lossy().replace(".json.gz", ".gz");
        differences(save.as_ref(), &serde_json::from_str(&wml::read(record).unwrap()).unwrap())
    });
    let found: Vec<_> = found.collect();
    assert!(found.is_empty(), "{} differences:\n{}", found.len(), found[..found.len().min(300)].join("\n"));
}

#[test]
#[ignore = "needs Wesnoth and the shared corpus"]
fn each_kind_of_save_is_told_apart() {
    for corpus in ["corpus-1.16", "corpus-1.18"] {
        let open = |name: &str| {
            let path = shared().join(corpus).join("kinds").join(name);
            assert!(is_save(&std::fs::read(&path).unwrap()));
            load(&path, &Options::default())
        };
        assert!(!open("manual-save-plain").unwrap().setup.units.is_empty());
        assert!(!open("manual-save.bz2").unwrap().setup.units.is_empty());
        assert!(matches!(open("replay.gz"), Err(Error::Replay { .. })));
        assert!(matches!(open("start-of-scenario.gz"), Err(Error::StartOfScenario { .. })));
    }
}

#[test]
#[ignore = "needs Wesnoth and the shared maps"]
fn every_shared_map_makes_a_board() {
    let data = GameData::load(&Content::default(), &Options::default()).unwrap();
    let maps = files(&shared().join("maps"), ".map");
    assert_eq!(maps.len(), 21);
    let index = wml::read(&shared().join("maps/INDEX.md")).unwrap();
    for path in maps {
        let board = data.board(&Map::read(&path).unwrap());
        let row = index
            .lines()
            .find(|line| line.starts_with(&format!("| {} ", path.file_name().unwrap().display())))
            .unwrap();
        assert!(row.contains(&format!("| {} x {} |", board.width + 2, board.height + 2)), "{row}");
    }
}

#[test]
#[ignore = "needs Wesnoth"]
fn every_rule_of_every_core_unit_is_understood() {
    for version in ["1.16", "1.18"] {
        let mut content = Content::default();
        content.series = Series::of(version);
        let data = GameData::load(&content, &Options::default()).unwrap();
        let board = data.board(&Map::parse("map".as_ref(), "border_size=0\nGg, Gg^Fp, Gg^Vh").unwrap());
        assert!(board.terrains.iter().all(|terrain| terrain.colour.is_some()));
        assert!(data.unit_types().count() > 270);
        for id in data.unit_types() {
            let recruit = Recruit::new(id);
            let unit = data.unit(&recruit, SideId(1), Hex::new(1, 1), &board).unwrap();
            let notes: Vec<_> = unit.notes.iter().chain(unit.weapons.iter().flat_map(|weapon| &weapon.notes)).collect();
            assert!(notes.is_empty(), "{version} {id}: {notes:?}");
            assert!(
                data.image_file(&unit.image).is_some() || !unit.image.starts_with("units/"),
                "{version} {id}: {}",
                unit.image
            );
        }
    }
}

/// The staged saves and the scenes were edited by a script, and the others' events cannot be followed.
#[test]
#[ignore = "needs Wesnoth and the reference material"]
fn the_commands_of_a_save_lead_to_its_snapshot() {
    let all = ["corpus-1.16", "corpus-1.18"].map(|folder| files(&shared().join(folder), ".gz")).concat();
    let is_played = |save: &&PathBuf| {
        let name = save.file_name().unwrap().to_string_lossy();
        name[1..].starts_with("p-") && !name.ends_with(".json.gz")
    };
    let mut found = Vec::new();
    for save in all.iter().filter(is_played) {
        let replay = load_replay(save, &std::fs::read(save).unwrap(), &Options::default()).unwrap();
        let ours = replay.history.position(replay.history.last()).unwrap();
        let theirs = Position::new(load(save, &Options::default()).unwrap().setup).unwrap();
        found.extend(replay.stop.map(|stop| format!("{}: {stop}", save.display())));
        // Most of these games had their fog switched off just before they were saved.
        let mover = &theirs.setup().sides[usize::from(theirs.to_move().0) - 1];
        let has_fog = mover.fog != Cover::Off && mover.shroud == Cover::Off;
        let facts = |position: &Position| {
            let setup = position.setup();
            let mut facts = vec![format!("{:?} {:?}", setup.notes, setup.schedule)];
            for unit in &setup.units {
                let Unit { id, at, hp, moves, attacks_left, experience, weapons, .. } = unit;
                let (rests, mut traits) = (unit.is(Status::Resting), unit.traits.clone());
                traits.sort();
                // The game's AI gives up the moves that it does not use, which is not recorded.
                let moves = if unit.side == setup.to_move { *moves } else { 0 };
                facts
                    .push(format!("{id} {at} {hp} {moves} {attacks_left} {experience} {rests} {traits:?} {weapons:?}"));
            }
            let view = position.view(setup.to_move, Sight::Player).unwrap();
            facts.extend(
                setup.board.hexes().filter(|&at| has_fog && view.is_fogged(at)).map(|at| format!("fog on {at}")),
            );
            facts.into_iter().collect::<std::collections::BTreeSet<_>>()
        };
        let (ours, theirs) = (facts(&ours), facts(&theirs));
        found.extend(ours.symmetric_difference(&theirs).take(4).map(|fact| format!("{}: {fact:.150}", save.display())));
    }
    assert!(found.is_empty() && all.iter().filter(is_played).count() > 40, "{found:#?}");
}

#[test]
#[ignore = "needs Wesnoth and the reference material"]
fn the_commands_and_scripts_of_a_campaign_lead_to_its_snapshot() {
    let names = [
        "1.16/campaign-heir-to-the-throne-2",
        "1.16/campaign-two-brothers-1",
        "1.16/campaign-sceptre-of-fire-2",
        "1.18/campaign-two-brothers-1",
        "1.18/campaign-sceptre-of-fire-2",
    ];
    for name in names {
        let save = shared().join(format!("corpus-{name}.gz"));
        let Replay { history, stop, .. } =
            load_replay(&save, &std::fs::read(&save).unwrap(), &Options::default()).unwrap();
        let notes = history.position(history.last()).unwrap().setup().notes.clone();
        assert!(stop.is_none() && notes.iter().all(|note| note.rule != "[snapshot]"), "{name}: {stop:?} {notes:?}");
    }
}
