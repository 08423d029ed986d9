//! From `[snapshot]` to a setup.

use warcouncil_tactics::{
    Board, Condition, Hex, Luck, MAX_SIDES, MAX_UNITS, Note, Position, Setup, SideId, Sight, Status, Topic, Tunnel,
    Unit,
};
use warcouncil_wml::Node;

use super::events::events;
use super::{Save, reserves, side, time};
use crate::effort::{MAX_EFFORT, MAX_UNIT, weight};
use crate::rule::{SavedTests, Translator};
use crate::script::{self, Lua, Mentions};
use crate::unit::Builder;
use crate::values::{MAX_LISTED_HEXES, Values, shown};
use crate::{Error, GameData, Map, Series};

const UNIT_NUMBERS: &[&str] = &[
    "hitpoints",
    "max_hitpoints",
    "moves",
    "max_moves",
    "experience",
    "max_experience",
    "attacks_left",
    "max_attacks",
    "level",
];
/// More warnings on one scenario would tell a reader nothing new.
const MAX_NOTES: usize = 100;
/// The most tunnels of a scenario that are read. The others get a note.
const MAX_TUNNELS: usize = 900;

/// Units that could not be read, with the reason.
type Unreadable = Vec<(Hex, Error)>;

pub(super) fn read(save: &Save, data: &GameData) -> Result<(Setup, Unreadable), Error> {
    let snapshot = &save.snapshot;
    let sides: Vec<_> = snapshot.all("side").collect();
    if sides.len() > MAX_SIDES {
        return Err(save.too_many("sides", MAX_SIDES));
    }
    let board = board(save, data)?;
    let mut allowance = MAX_LISTED_HEXES;
    let mut setup = Setup::new(board, Vec::new());
    setup.sides = side::sides(save, data, &setup.board, &mut allowance)?;
    setup.name = shown(snapshot.filled("name").unwrap_or(save.header.text("label")));
    setup.turn = save.number(snapshot, "turn_at")?.unwrap_or(1);
    setup.last_turn = snapshot.int("turns").and_then(|turns| turns.try_into().ok());
    setup.abilities_first = Series::of(save.version()).is_some_and(|series| series < Series::V1_18);
    setup.wesnoth_quirks = true;
    setup.opening_turn = setup.turn <= 1;
    if save.header.text("random_mode") == "biased" {
        setup.luck = Luck::Biased;
    }
    setup.to_move = match save.number::<u8>(snapshot, "playing_team")?.unwrap_or(0) {
        index if usize::from(index) < sides.len() => SideId(index + 1),
        _ => return Err(save.bad_value(snapshot, "playing_team")),
    };
    time::read(save, &mut setup, &mut allowance)?;
    setup.notes = notes(save, data);

    let unreadable = units(save, data, &mut setup)?;
    // The game takes a unit's rest away only when its turn ends, by the moves that it then has.
    for unit in setup.units.iter_mut().filter(|unit| unit.side == setup.to_move && unit.moves != unit.max_moves) {
        if !unit.tags.iter().any(|tag| tag == "status:not_moved") {
            unit.statuses.set(Status::Resting, false);
        }
    }
    if !unreadable.is_empty() {
        // A setup that is not legal has no view, and then nothing counts as hidden.
        let view = Position::new(setup.clone()).ok().and_then(|all| all.view(setup.to_move, Sight::Player).ok());
        let is_hidden = |at| view.as_ref().is_some_and(|view| view.is_fogged(at));
        if let Some((_, error)) = unreadable.iter().find(|(at, _)| !is_hidden(*at)) {
            return Err(error.clone());
        }
    }
    reserves::read(save, data, &mut setup);
    Ok((setup, unreadable))
}

fn board(save: &Save, data: &GameData) -> Result<Board, Error> {
    let map = Map::from_rows(save.snapshot.text("map_data"))
        .map_err(|fault| Error::Map { file: save.file.clone(), fault })?;
    // An old save may have terrain that has since left the game. It is read all the same, with a note on that terrain.
    match map.codes.iter().find(|code| !data.terrains.knows(code)) {
        Some(code) if !save.is_self_contained() => {
            Err(Error::UnknownTerrain { code: code.clone(), add_ons: save.add_ons_to_install(data) })
        }
        _ => Ok(data.board(&map)),
    }
}

/// The units, and the rules that the scenario and its scripts add to theirs.
fn units(save: &Save, data: &GameData, setup: &mut Setup) -> Result<Unreadable, Error> {
    let snapshot = &save.snapshot;
    let experience_modifier = save.number(snapshot, "experience_modifier")?.unwrap_or(100);
    let mut builder = Builder::new(data, &setup.board, Series::of(save.version()), experience_modifier);
    builder.type_changes = snapshot.all("modify_unit_type").collect();
    (builder.rules.saved, builder.rules.mentions) = (Some(SavedTests::default()), Some(Mentions::default()));
    builder.rules.gold = snapshot.all("side").map(|side| side.int("gold").unwrap_or(0)).collect();
    let lua = Lua::read(data.lua.iter().chain(lua_tags(snapshot)), data);
    let (scripts, mentions) =
        script::read(&events(snapshot, data), &lua, snapshot.child("variables"), &mut builder.rules);
    (setup.scripts, builder.rules.mentions) = (scripts, Some(mentions));

    let (units, unreadable) = build_units(save, data, &mut builder)?;
    setup.tunnels = tunnels(snapshot, &mut builder.rules, &mut setup.notes);
    let tests = builder.rules.saved.take().unwrap_or_default();
    for (mut unit, saved) in units {
        tests.answer(&mut unit, saved, &builder.modifications(saved));
        setup.units.push(unit);
    }
    setup.notes.sort();
    setup.notes.dedup();
    setup.notes.truncate(MAX_NOTES);
    Ok(unreadable)
}

/// The `[lua]` tags in a tag, at any depth.
fn lua_tags(tag: &Node) -> Vec<&Node> {
    if tag.name() == "lua" { vec![tag] } else { tag.children().iter().flat_map(lua_tags).collect() }
}

/// The tunnels of the units' abilities and of the scenario. One that cannot be read leaves a note.
fn tunnels(snapshot: &Node, rules: &mut Translator, notes: &mut Vec<Note>) -> Vec<Tunnel> {
    let mut tunnels = std::mem::take(&mut rules.tunnels);
    for (index, tunnel) in tunnels.iter_mut().enumerate() {
        let owners = Condition::Tagged(vec![format!("tunnel:{index}")]);
        tunnel.condition = Condition::All(vec![owners, std::mem::take(&mut tunnel.condition)]);
    }
    for (index, tag) in snapshot.all("tunnel").enumerate() {
        match rules.tunnel(tag) {
            Ok(tunnel) if index < MAX_TUNNELS => tunnels.push(tunnel),
            _ => notes.push(Note::new(Topic::Movement, "[tunnel]", format!("id={}", tag.text("id")))),
        }
    }
    tunnels
}

/// Each unit on the board, with its tag.
type Built<'a> = Vec<(Unit, &'a Node)>;

fn build_units<'a>(
    save: &'a Save,
    data: &GameData,
    builder: &mut Builder<'a>,
) -> Result<(Built<'a>, Unreadable), Error> {
    let add_ons = save.add_ons_to_install(data);
    let (mut units, mut unreadable) = (Vec::new(), Vec::new());
    for (side, tag) in (1..).map(SideId).zip(save.snapshot.all("side")) {
        for saved in tag.all("unit") {
            let Some(at) = place(save, saved)? else { continue };
            if units.len() == MAX_UNITS {
                return Err(save.too_many("units", MAX_UNITS));
            }
            if weight(saved) > MAX_UNIT {
                return Err(save.too_many("bytes in one unit", MAX_UNIT));
            }
            for key in UNIT_NUMBERS {
                save.number::<i32>(saved, key)?;
            }
            let unit = builder.unit(saved, side, at).unwrap_or_else(|| {
                let type_id = saved.text("type").to_owned();
                unreadable.push((at, Error::UnknownUnitType { type_id, add_ons: add_ons.clone(), closest: None }));
                builder.stand_in(saved, side, at)
            });
            units.push((unit, saved));
            if builder.is_exhausted() {
                return Err(save.too_many("bytes of rules on the units", MAX_EFFORT));
            }
        }
    }
    Ok((units, unreadable))
}

/// Where a unit stands; `None` if it is on the recall list.
pub(super) fn place(save: &Save, unit: &Node) -> Result<Option<Hex>, Error> {
    if unit.text("x") == "recall" {
        return Ok(None);
    }
    match (save.number(unit, "x")?, save.number(unit, "y")?) {
        (Some(x), Some(y)) => Ok((x > 0 || y > 0).then_some(Hex::new(x, y))),
        (None, None) => Ok(None),
        (Some(_), None) => Err(save.bad_value(unit, "y")),
        (None, Some(_)) => Err(save.bad_value(unit, "x")),
    }
}

/// The rules of the whole game that are not modelled.
fn notes(save: &Save, data: &GameData) -> Vec<Note> {
    let snapshot = &save.snapshot;
    let mut notes = Vec::new();
    let (wanted, found) = (save.content().series, data.install().series);
    if let Some((wanted, found)) = wanted.zip(found).filter(|(wanted, found)| wanted != found) {
        notes.push(Note::new(Topic::Anything, format!("Wesnoth {wanted}"), format!("data={found}")));
    }
    notes.extend(wanted.max(found).and_then(Series::untested));
    if let Some(core) = save.header.filled("core").filter(|core| *core != "default") {
        notes.push(Note::new(Topic::Anything, "[core]", format!("id={core}")));
    }
    if snapshot.flag("init_side_done") == Some(false) {
        notes.push(Note::new(Topic::Anything, "[snapshot]", "init_side_done=no"));
    }
    notes
}
