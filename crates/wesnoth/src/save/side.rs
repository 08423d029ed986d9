//! Sides: teams, villages, fog and shroud.

use warcouncil_tactics::{Board, Cover, Defeat, Hex, Sharing, Side};
use warcouncil_wml::Node;

use super::Save;
use crate::values::{MAX_LISTED_HEXES, Values, amount_of_gold, hexes, owned_list, shown};
use crate::{Error, GameData};

const MAX_TEAMS: usize = 100;
/// What the game adds to a side's `income`.
const BASE_INCOME: i32 = 2;

pub(super) fn sides(save: &Save, data: &GameData, board: &Board, allowance: &mut usize) -> Result<Vec<Side>, Error> {
    let mut sides = Vec::new();
    for (number, tag) in (1..).zip(save.snapshot.all("side")) {
        let name = ["side_name", "faction_name", "current_player"].into_iter().filter_map(|key| tag.filled(key));
        let mut side = Side::new(shown(name.into_iter().find(|name| *name != "Custom").unwrap_or_default()));
        side.colour = data.side_colour(tag.text("color")).or_else(|| data.side_colour(&number.to_string()));
        side.human = matches!(tag.text("controller"), "human" | "network");
        side.secret_name = true;
        side.hidden = tag.flag("hidden") == Some(true);
        side.skips_turns = tag.text("controller") == "null";
        side.teams = owned_list(tag.filled("team_name").unwrap_or(&number.to_string()));
        if side.teams.len() > MAX_TEAMS {
            return Err(save.bad_value(tag, "team_name"));
        }
        read_economy(tag, &mut side);
        side.sharing = sharing(tag);
        side.fog = cover(tag, "fog", board);
        side.shroud = cover(tag, "shroud", board);
        for cover in [&side.fog, &side.shroud] {
            let listed = if let Cover::Except(clear) = cover { clear.len() } else { 0 };
            *allowance =
                allowance.checked_sub(listed).ok_or_else(|| save.too_many("hexes in areas", MAX_LISTED_HEXES))?;
        }
        for village in tag.all("village") {
            let (x, y) = (save.number(village, "x")?, save.number(village, "y")?);
            side.villages.extend(x.zip(y).map(|(x, y)| Hex::new(x, y)));
        }
        if let (Cover::Except(clear), Some(lifted)) = (&mut side.fog, tag.child("fog_override")) {
            clear.extend(listed_hexes(save, lifted, board, allowance)?);
        }
        sides.push(side);
    }
    Ok(sides)
}

pub(super) fn listed_hexes(save: &Save, tag: &Node, board: &Board, allowance: &mut usize) -> Result<Vec<Hex>, Error> {
    hexes(tag, board, allowance).ok_or_else(|| {
        match ["x", "y"].into_iter().find(|key| crate::values::ranges(tag.text(key)).is_none()) {
            Some(key) => save.bad_value(tag, key),
            None => save.too_many("hexes in areas", MAX_LISTED_HEXES),
        }
    })
}

fn read_economy(tag: &Node, side: &mut Side) {
    let amount = |key, otherwise| amount_of_gold(tag.int(key).unwrap_or(otherwise));
    (side.gold, side.income) = (amount("gold", 100), amount_of_gold(BASE_INCOME + amount("income", 0)));
    (side.village_income, side.village_support) = (amount("village_gold", 1), amount("village_support", 1));
    side.defeat = match tag.text("defeat_condition") {
        "no_units_left" => Defeat::NoUnits,
        "never" => Defeat::Never,
        _ => Defeat::NoLeader,
    };
}

fn sharing(side: &Node) -> Sharing {
    match side.get("share_vision") {
        Some("none") => Sharing::Nothing,
        Some("shroud") => Sharing::Shroud,
        Some(_) => Sharing::All,
        // The keys before 1.14.
        None => match (side.flag("share_view"), side.flag("share_maps")) {
            (Some(false), Some(false)) => Sharing::Nothing,
            (Some(false), _) => Sharing::Shroud,
            _ => Sharing::All,
        },
    }
}

/// Each `|` starts a column, the border's first, and a `1` in it is a clear hex.
fn cover(side: &Node, kind: &str, board: &Board) -> Cover {
    if side.flag(kind) != Some(true) {
        return Cover::Off;
    }
    let mut clear = Vec::new();
    for (x, column) in (0..=board.width as i32).zip(side.text(&format!("{kind}_data")).split('|').skip(1)) {
        let cells = (0..=board.height as i32).zip(column.bytes().filter(|cell| matches!(cell, b'0' | b'1')));
        clear.extend(cells.filter(|&(y, cell)| cell == b'1' && x > 0 && y > 0).map(|(y, _)| Hex::new(x, y)));
    }
    Cover::Except(clear)
}
