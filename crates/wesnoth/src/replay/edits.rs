//! The actions of scripts that change the map, the villages and the gold.
//!
//! Each says whether it could be followed. One with a part that is not known cannot.

use warcouncil_tactics::{Hex, SideId};
use warcouncil_wml::Node;

use super::Followed;
use super::player::Player;
use super::stored::has_unknown;
use super::units::states_its_own_rules;
use crate::tags::{child_mut, set, set_hexes, tag_with, without};
use crate::values::{Values, list};

impl Player<'_> {
    pub(super) fn change(&mut self, action: &Node) -> Followed<bool> {
        match action.name() {
            _ if has_unknown(action) => Ok(false),
            "gold" => self.give_gold(action),
            "terrain" => self.change_terrain(action),
            "time_area" => self.add_time_area(action),
            _ => self.capture_villages(action),
        }
    }

    fn capture_villages(&mut self, action: &Node) -> Followed<bool> {
        let Ok(side) = action.text("side").parse().map(SideId) else { return Ok(false) };
        if action.flag("fire_event") == Some(true) || self.world.is_defeated(side) {
            return Ok(false);
        }
        let Some(hexes) = self.scope().locations(&without(action, &["side", "fire_event"])) else { return Ok(false) };
        self.world.edit(|world| {
            for at in hexes {
                if world.board.terrain(at).is_some_and(|terrain| terrain.village) {
                    world.give_village(at, side);
                }
            }
            Ok(())
        })?;
        Ok(true)
    }

    fn give_gold(&mut self, action: &Node) -> Followed<bool> {
        let sides: Option<Vec<u8>> = list(action.text("side")).map(|side| side.parse().ok()).collect();
        let is_plain = |sides: &Vec<u8>| !sides.is_empty() && action.attributes().len() == 2;
        let Some((sides, amount)) = sides.filter(is_plain).zip(action.int("amount")) else { return Ok(false) };
        self.world.edit(|world| {
            for side in sides {
                let side = world.side_mut(SideId(side))?;
                set(side, "gold", side.int("gold").unwrap_or(0).saturating_add(amount));
            }
            Ok(())
        })?;
        Ok(true)
    }

    /// The default era gives a trait to each leader with four moves, but not in a campaign for one player. What it
    /// does in one for several is not known.
    pub(super) fn quicken_leaders(&mut self, action: &Node) -> Followed<bool> {
        let slow = self.world.state.units().filter(|unit| unit.form.leader && unit.form.max_moves == 4);
        let slow: Vec<Hex> = slow.map(|unit| unit.at).collect();
        let Some(quick) = action.child("args").and_then(|args| args.child("trait")) else { return Ok(false) };
        let header = &self.world.save.header;
        if slow.is_empty() || header.text("campaign_type") == "scenario" {
            return Ok(true);
        } else if header.filled("campaign").is_some() {
            return Ok(false);
        }
        // A scenario can exempt leaders by variables.
        let has_variables = |tag: &Node| tag.child("variables").is_some_and(|it| it.attributes().len() > 0);
        let is_unusual = |tag: &Node| has_variables(tag) || states_its_own_rules(tag);
        if self.events.variables.text("make_4mp_leaders_quick").is_none_or(|value| !value.is_empty())
            || slow.iter().filter_map(|at| self.world.tags.get(at)).any(is_unusual)
        {
            return Ok(false);
        }
        self.world.edit(|world| {
            for at in slow {
                let leader = world.tag_mut(at)?;
                child_mut(leader, "modifications").children_mut().push(quick.clone());
                *leader = without(leader, &["hitpoints", "moves"]);
            }
            Ok(())
        })?;
        Ok(true)
    }

    fn change_terrain(&mut self, action: &Node) -> Followed<bool> {
        let (code, map) = (action.text("terrain"), self.world.save.snapshot.text("map_data"));
        if code.is_empty() || code.starts_with('^') || map.contains('=') {
            return Ok(false);
        }
        let Some(hexes) = self.scope().locations(&without(action, &["terrain"])) else { return Ok(false) };
        // The border is row and column 0, and a cell may have the names of locations before its code.
        let lines = map.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut rows: Vec<Vec<String>> =
            lines.map(|row| row.split(',').map(|cell| cell.trim().into()).collect()).collect();
        for Hex { x, y } in hexes {
            if let Some(cell) = rows.get_mut(y as usize).and_then(|row| row.get_mut(x as usize)) {
                cell.replace_range(cell.rfind([' ', '\t']).map_or(0, |gap| gap + 1).., code);
            }
        }
        let map = rows.iter().map(|row| row.join(",")).collect::<Vec<_>>().join("\n");
        self.world.edit(|world| {
            world.save.snapshot.set("map_data", &map);
            Ok(())
        })?;
        Ok(true)
    }

    fn add_time_area(&mut self, action: &Node) -> Followed<bool> {
        let filter = without(action, &["id", "time", "current_time"]);
        let Some(hexes) = self.scope().locations(&filter) else { return Ok(false) };
        // Where a cycle stands is known only before the first turn has passed.
        if action.all("time").count() > 1 && self.world.state.turn() > 1 {
            return Ok(false);
        }
        let mut area = tag_with("time_area", action, &["current_time"], &["time"]);
        set_hexes(&mut area, &hexes);
        self.world.edit(|world| {
            world.save.snapshot.children_mut().push(area);
            Ok(())
        })?;
        Ok(true)
    }
}
