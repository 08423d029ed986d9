//! The actions of scripts that put units on hexes. Each says whether it could be followed.

use warcouncil_tactics::{Footing, Hex, SideId};
use warcouncil_wml::Node;

use super::Followed;
use super::dice::draw_new_unit;
use super::events::Occasion;
use super::player::Player;
use super::record::hex;
use super::stored::has_unknown;
use crate::script::is_among;
use crate::tags::{set, set_hex, without};
use crate::values::{Values, list};

/// How far from a hex that is taken a free one is looked for.
const MAX_DISPLACEMENT: u32 = 3;

impl Player<'_> {
    /// The free hex nearest to one: among equals, the westmost and then the northmost. None if the unit cannot stand
    /// there, since only some actions mind that.
    pub(super) fn vacant_hex(&mut self, wanted: Hex, tag: &Node) -> Followed<Option<Hex>> {
        let (world, span) = (&self.world, MAX_DISPLACEMENT as i32);
        if !world.board.contains(wanted) {
            return Ok(None);
        }
        let around = (-span..=span).flat_map(|x| (-span..=span).map(move |y| Hex::new(wanted.x + x, wanted.y + y)));
        let is_free = |at: &Hex| world.board.contains(*at) && world.state.unit_at(*at).is_none();
        let nearest = around.filter(is_free).min_by_key(|at| at.distance(wanted));
        let Some(at) = nearest.filter(|at| at.distance(wanted) <= MAX_DISPLACEMENT) else { return Ok(None) };
        let unit = self.world.build(tag, SideId(1), at)?;
        let footing = self.world.board.terrain_id(at).and_then(|terrain| unit.footing.get(usize::from(terrain.0)));
        Ok(footing.is_some_and(|it| it.cost < Footing::IMPASSABLE.cost).then_some(at))
    }

    fn only_leader(&self, side: SideId) -> Option<Hex> {
        let mut leaders = self.world.state.units().filter(|unit| unit.side == side && unit.form.leader);
        match (leaders.next(), leaders.next()) {
            (Some(leader), None) => Some(leader.at),
            _ => None,
        }
    }

    pub(super) fn add_unit(&mut self, action: &Node) -> Followed<bool> {
        let is_waiting = self.world.waiting().any(|(_, unit)| unit.get("id") == action.get("id"));
        if is_waiting || ["to_variable", "location_id", "overwrite"].iter().any(|key| action.get(key).is_some()) {
            return Ok(false);
        }
        let mut unit = without(action, &["placement", "passable", "animate"]);
        let side = SideId(action.get("side").unwrap_or("1").parse().unwrap_or(0));
        set(&mut unit, "side", side);
        self.world.unit_count += 1;
        draw_new_unit(&mut unit, self.world.unit_count, &self.world.data, &mut self.draws)?;
        self.events.add_those_of(&unit, &self.world.data);
        let stated = hex(Some(action)).ok();
        let wanted = match action.get("placement").unwrap_or("map") {
            "leader" => self.only_leader(side),
            "map" if stated.is_some() => stated,
            // Add-ons make a unit that stands nowhere, to bring in the events of its type.
            "map" | "recall" if is_among("recall", action.get("x").unwrap_or("recall")) => {
                unit = without(&unit, &["x", "y"]);
                self.world.edit(|world| {
                    world.side_mut(side)?.children_mut().push(unit);
                    Ok(())
                })?;
                return Ok(true);
            }
            _ => None,
        };
        let is_free = |at: &Hex| self.world.board.contains(*at) && self.world.state.unit_at(*at).is_none();
        let at = match wanted {
            Some(at) if is_free(&at) && action.flag("passable") != Some(true) => Some(at),
            Some(at) => self.vacant_hex(at, &unit)?,
            None => None,
        };
        at.map_or(Ok(false), |at| self.place(unit, side, at).map(|()| true))
    }

    fn place(&mut self, mut unit: Node, side: SideId, at: Hex) -> Followed {
        set_hex(&mut unit, at);
        let built = self.world.build(&unit, side, at)?;
        self.world.state.put(built)?;
        self.world.adopt(unit, at)?;
        self.take_village(at, side)?;
        self.world.state.look_from(at, at)?;
        self.fire(&["unit placed"], &Occasion::of(Some(at)))
    }

    fn take_village(&mut self, at: Hex, side: SideId) -> Followed {
        let is_village = self.world.board.terrain(at).is_some_and(|terrain| terrain.village);
        if !is_village || self.world.state.village_owner(at) == Some(side) {
            return Ok(());
        }
        // A side that is defeated only takes down the flags of its enemies.
        let owner = match self.world.state.village_owner(at) {
            _ if !self.world.is_defeated(side) => side,
            Some(owner) if self.world.are_enemies(owner, side) => SideId(0),
            _ => return Ok(()),
        };
        self.world.edit(|world| {
            world.give_village(at, owner);
            Ok(())
        })?;
        self.fire(&["capture"], &Occasion::perhaps(at, None))
    }

    pub(super) fn recall_by_script(&mut self, action: &Node, is_sure: bool) -> Followed<bool> {
        let filter = without(action, &["x", "y", "facing", "show", "fire_event", "check_passability"]);
        let verdicts = self.world.waiting().map(|(side, unit)| self.scope().matches_waiting(&filter, side, unit));
        let Some(verdicts) = verdicts.collect::<Option<Vec<bool>>>() else { return Ok(false) };
        let found = self.world.waiting().zip(&verdicts).filter(|(_, is_found)| **is_found);
        let found: Vec<(SideId, Node)> = found.map(|((side, unit), _)| (SideId(side as u8), unit.clone())).collect();
        let [(side, unit)] = &found[..] else { return Ok(found.is_empty()) };
        if !is_sure || has_unknown(action) || action.flag("fire_event") == Some(true) {
            return Ok(false);
        }
        let wanted = if action.get("x").is_some() { hex(Some(action)).ok() } else { self.only_leader(*side) };
        let Some(wanted) = wanted else { return Ok(false) };
        let unit = without(unit, &["hitpoints", "moves", "attacks_left"]);
        let Some(at) = self.vacant_hex(wanted, &unit)? else { return Ok(false) };
        self.world.take_waiting(&verdicts)?;
        self.events.add_those_of(&unit, &self.world.data);
        self.place(unit, *side, at).map(|()| true)
    }

    /// A `[move_unit]` or a `[teleport]`. Only the second takes a village.
    pub(super) fn relocate(&mut self, from: Hex, action: &Node) -> Followed<bool> {
        if action.flag("fire_event") == Some(true) {
            return Ok(false);
        }
        let teleports = action.name() == "teleport";
        let last = |key| list(action.text(key)).last()?.parse().ok();
        let [x, y] = if teleports { ["x", "y"] } else { ["to_x", "to_y"] }.map(last);
        let Some((x, y)) = x.zip(y) else { return Ok(false) };
        let (mut tag, side) = (self.current_tag(from)?, self.world.soldier(from)?.side);
        if from == Hex::new(x, y) {
            return Ok(!teleports);
        }
        let is_beside = from.distance(Hex::new(x, y)) <= MAX_DISPLACEMENT;
        // Whether the hex that it leaves counts as free is not known.
        let is_clear = |&at: &Hex| at == Hex::new(x, y) || !is_beside;
        let Some(at) = self.vacant_hex(Hex::new(x, y), &tag)?.filter(is_clear) else { return Ok(false) };
        set_hex(&mut tag, at);
        self.world.edit(|world| {
            world.tags.remove(&from);
            world.tags.insert(at, tag);
            Ok(())
        })?;
        if teleports {
            self.take_village(at, side)?;
        }
        self.fire(&["unit placed"], &Occasion::perhaps(at, None)).map(|()| true)
    }
}
