//! The start of a game, written out as a snapshot would be.

use warcouncil_tactics::Hex;
use warcouncil_wml::Node;

use super::dice::{Draws, draw_new_unit};
use super::record::{Command, Record};
use super::{Followed, Reason};
use crate::tags::tag_with;
use crate::values::Values;
use crate::{Error, GameData, Map, Save, Series};

pub(super) fn start(record: &Record, commands: &[Command], data: &GameData) -> Followed<Save> {
    let mut save = record.start.clone();
    if Series::of(save.version()).is_some_and(|series| series < Series::V1_16) {
        return Err(Reason::unsupported(&format!("version={}", save.version())));
    }
    let Save { header, snapshot: start, .. } = &mut save;
    if start.filled("experience_modifier").is_none() {
        // The one in `[multiplayer]` is only the lobby's wish, and need not be in force.
        let later = record.snapshot.as_ref().and_then(|tag| tag.filled("experience_modifier"));
        start.set("experience_modifier", later.unwrap_or("100"));
    }
    // A side that is known to have fog must not see through it, whenever it was switched on.
    let later = record.snapshot.iter().flat_map(|snapshot| snapshot.all("side"));
    for (side, later) in start.children_mut().iter_mut().filter(|tag| tag.name() == "side").zip(later) {
        for cover in ["fog", "shroud"].into_iter().filter(|cover| later.flag(cover) == Some(true)) {
            side.set(cover, "yes");
        }
    }
    if start.flag("init_side_done") != Some(true) {
        if start.flag("do_healing") == Some(true) || start.int("turn_at").is_some_and(|turn| turn != 1) {
            return Err(Reason::unsupported(&format!("turn_at={}", start.text("turn_at"))));
        }
        let first = start.all("side").position(|side| side.text("controller") != "null").unwrap_or(0);
        start.set("playing_team", &first.to_string());
        start.set("init_side_done", "yes");
    }
    if record.is_from_lobby {
        add_lobby_content(header, start)?;
        settle_time(start, commands)?;
        let map = Map::from_rows(start.text("map_data"));
        place_units(start, &map.map_err(|fault| Error::Map { file: record.start.file.clone(), fault })?, data)?;
    }
    header.children_mut().retain(|tag| tag.name() == "multiplayer");
    Ok(save)
}

/// Brings in what lies beside a lobby's scenario: variables, menu items, and the events of the era and modifications.
fn add_lobby_content(header: &Node, start: &mut Node) -> Followed {
    for carried in header.all("carryover_sides_start") {
        if carried.child("side").is_some() {
            return Err(Reason::unsupported("[carryover_sides_start] [side]"));
        }
        start.children_mut().extend(carried.children().iter().cloned());
    }
    if start.flag("has_mod_events") != Some(true) {
        let sources = header.all("era").chain(header.all("modification"));
        start.children_mut().extend(sources.flat_map(|tag| tag.all("event")).cloned());
    }
    Ok(())
}

/// A random time of day is drawn outside the record, but each attack says what time it is.
fn settle_time(start: &mut Node, commands: &[Command]) -> Followed {
    let stated = start.text("random_start_time");
    if stated.is_empty() || start.flag("random_start_time") == Some(false) {
        return Ok(());
    }
    let times: Vec<&str> = start.all("time").map(|time| time.text("id")).collect();
    let attacks = commands.iter().filter_map(|command| command.action).filter(|tag| tag.name() == "attack");
    let seen: Vec<(usize, &str)> =
        attacks.filter_map(|tag| Some((usize::try_from(tag.int("turn")?).ok()?, tag.text("tod")))).take(100).collect();
    let fits =
        |&first: &usize| seen.iter().all(|&(turn, time)| times[(first + turn + times.len() - 1) % times.len()] == time);
    match (0..times.len()).filter(fits).collect::<Vec<_>>()[..] {
        [] if times.is_empty() => {}
        [first] => start.set("current_time", &first.to_string()),
        _ => return Err(Reason::unsupported(&format!("random_start_time={stated}"))),
    }
    Ok(())
}

/// Turns each side's leader into a `[unit]`, and gives every unit its hex and its id.
fn place_units(start: &mut Node, map: &Map, data: &GameData) -> Followed {
    let mut count = 0;
    for (number, side) in (1..).zip(start.children_mut().iter_mut().filter(|tag| tag.name() == "side")) {
        let mut units: Vec<Node> = side.children_mut().extract_if(.., |tag| tag.name() == "unit").collect();
        let has_own = !matches!(side.text("type"), "" | "null") && side.flag("no_leader") != Some(true);
        let own = has_own.then_some(&*side);
        units.splice(0..0, own.into_iter().chain(side.all("leader")).map(leader));
        for unit in &mut units {
            if unit.filled("x").is_none() {
                let at = map.location(unit.filled("location_id").unwrap_or(&number.to_string()));
                let Hex { x, y } = at.ok_or_else(|| Reason::missing("x,y"))?;
                unit.set("x", &x.to_string());
                unit.set("y", &y.to_string());
            }
            count += 1;
            // These are drawn outside the record. A name is only shown, but a trait would be a guess.
            unit.set("generate_name", "no");
            draw_new_unit(unit, count, data, &mut Draws::unknown("random_traits=yes"))?;
        }
        side.children_mut().extend(units);
    }
    start.set("next_underlying_unit_id", &count.to_string());
    Ok(())
}

/// The leader that a `[side]` or a `[leader]` describes.
fn leader(tag: &Node) -> Node {
    let keys = ["type", "gender", "variation", "name", "id", "x", "y", "location_id", "extra_recruit", "hitpoints"];
    let mut unit = tag_with("unit", tag, &keys, &["modifications"]);
    unit.set("canrecruit", tag.filled("canrecruit").unwrap_or("yes"));
    unit
}
