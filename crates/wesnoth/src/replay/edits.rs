//! The actions of scripts that are carried out: those with which the game's own maps set themselves up.
//!
//! Each says whether it could be followed. One with a variable in it, or with a part that is not known, cannot.

use warcouncil_tactics::{Hex, SideId};
use warcouncil_wml::Node;

use super::Followed;
use super::conditions::{Value, matches};
use super::dice::outfit;
use super::events::Occasion;
use super::player::Player;
use super::record::hex;
use super::world::{child_mut, set, tag_with, without};
use crate::script::{is_among, visit};
use crate::values::{Values, list};

/// The effects of an `[object]` that do the same whenever the unit is built again.
const LASTING_EFFECTS: &str = "attack new_attack new_ability hitpoints resistance defense movement_costs overlay halo";

impl Player<'_> {
    pub(super) fn change(&mut self, action: &Node) -> Followed<bool> {
        let mut has_variable = false;
        visit(action, &mut |tag| {
            let is_shown = |key| is_among("description help_text special_note", key);
            has_variable |= tag.attributes().any(|(key, value)| value.contains('$') && !is_shown(key));
            true
        });
        match action.name() {
            _ if has_variable => Ok(false),
            "gold" => self.give_gold(action),
            "object" => self.give_object(action),
            "terrain" => self.change_terrain(action),
            "time_area" => self.add_time_area(action),
            _ => self.place_unit(action),
        }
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

    fn give_object(&mut self, action: &Node) -> Followed<bool> {
        let effects = || action.all("effect");
        let is_lasting = |effect: &Node| {
            is_among(LASTING_EFFECTS, effect.text("apply_to"))
                && (effect.text("apply_to") != "hitpoints" || effect.flag("heal_full") == Some(true))
        };
        let is_plain = effects().all(is_lasting)
            && matches!(action.text("duration"), "" | "forever" | "scenario")
            && action.get("id").is_none()
            && action.children().iter().all(|tag| is_among("filter effect", tag.name()));
        let Some(filter) = action.child("filter").filter(|_| is_plain) else { return Ok(false) };
        let verdicts =
            self.world.state.units().map(|unit| (unit.at, matches(filter, &unit, &Occasion::default(), &self.world)));
        // Of several units that match, the game takes the one that it happens to list first.
        let at = match verdicts.filter(|(_, verdict)| *verdict != Some(false)).collect::<Vec<_>>()[..] {
            [] => return Ok(true),
            [(at, Some(true))] if !states_its_own_rules(self.world.tag_mut(at)?) => at,
            _ => return Ok(false),
        };
        let heals = effects().any(|effect| effect.text("apply_to") == "hitpoints");
        self.world.edit(|world| {
            let unit = world.tag_mut(at)?;
            child_mut(unit, "modifications").children_mut().push(without(action, &["filter"]));
            *unit = without(unit, if heals { &["hitpoints"] } else { &[] });
            Ok(())
        })?;
        Ok(true)
    }

    /// The default era gives a trait to each leader with four moves.
    pub(super) fn quicken_leaders(&mut self, action: &Node) -> Followed<bool> {
        let slow = self.world.state.units().filter(|unit| unit.form.leader && unit.form.max_moves == 4);
        let slow: Vec<Hex> = slow.map(|unit| unit.at).collect();
        let Some(quick) = action.child("args").and_then(|args| args.child("trait")) else { return Ok(false) };
        if slow.is_empty() {
            return Ok(true);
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
        let hexes = self.world.rules().locations(&without(action, &["terrain"]));
        let Some(hexes) = hexes.filter(|_| !code.is_empty() && !code.starts_with('^') && !map.contains('=')) else {
            return Ok(false);
        };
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
        let filter = without(action, &["id", "time", "current_time", "find_in"]);
        let mut hexes = self.world.rules().locations(&filter);
        if let Some(name) = action.get("find_in") {
            let Value::Hexes(stored) = self.events.variables.get(name) else { return Ok(false) };
            // Both lists are in the order of the map's rows.
            let is_stored = |at: &Hex| stored.binary_search_by_key(&(at.y, at.x), |it| (it.y, it.x)).is_ok();
            hexes =
                hexes.filter(|_| filter.children().is_empty()).map(|all| all.into_iter().filter(is_stored).collect());
        }
        let Some(hexes) = hexes else { return Ok(false) };
        // Where a cycle stands is known only before the first turn has passed.
        if action.all("time").count() > 1 && self.world.state.turn() > 1 {
            return Ok(false);
        }
        let mut area = tag_with("time_area", action, &["current_time"], &["time"]);
        area.set("x", &hexes.iter().map(|at| at.x.to_string()).collect::<Vec<_>>().join(","));
        area.set("y", &hexes.iter().map(|at| at.y.to_string()).collect::<Vec<_>>().join(","));
        self.world.edit(|world| {
            world.save.snapshot.children_mut().push(area);
            Ok(())
        })?;
        Ok(true)
    }

    pub(super) fn make_unit(&mut self, action: &Node) -> Followed<Node> {
        let mut unit = action.clone();
        set(&mut unit, "side", action.int("side").unwrap_or(1));
        self.world.unit_count += 1;
        outfit(&mut unit, self.world.unit_count, &self.world.data, &mut self.draws)?;
        self.events.add_those_of(&unit, &self.world.data);
        Ok(unit)
    }

    fn place_unit(&mut self, action: &Node) -> Followed<bool> {
        let is_free = |at: &Hex| self.world.board.contains(*at) && self.world.state.unit_at(*at).is_none();
        let is_plain =
            ["placement", "to_variable", "location_id", "passable"].iter().all(|key| action.get(key).is_none());
        let Some(at) = hex(Some(action)).ok().filter(|at| is_plain && is_free(at)) else { return Ok(false) };
        let unit = self.make_unit(action)?;
        let side = unit.int("side").and_then(|side| side.try_into().ok()).unwrap_or(0);
        let built = self.world.build(&unit, SideId(side), at)?;
        self.world.state.put(built)?;
        self.world.adopt(unit, at)?;
        // A new unit takes the village under it.
        if self.world.board.terrain(at).is_some_and(|terrain| terrain.village) {
            self.world.edit(|world| {
                world.give_village(at, SideId(side));
                Ok(())
            })?;
        }
        self.world.state.look_from(at, at)?;
        self.fire(&["unit placed"], &Occasion::of(Some(at)))?;
        Ok(true)
    }
}

/// Whether a `[unit]` spells out figures that a new modification would have to change.
fn states_its_own_rules(unit: &Node) -> bool {
    ["max_hitpoints", "max_moves"].iter().any(|key| unit.get(key).is_some())
        || unit.children().iter().any(|tag| is_among("attack abilities resistance defense movement_costs", tag.name()))
}
