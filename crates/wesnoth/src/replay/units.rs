//! The actions of scripts that change units. Each says whether it could be followed.

use warcouncil_tactics::{Hex, SideId, Status};
use warcouncil_wml::Node;

use super::Followed;
use super::player::Player;
use super::record::hex;
use super::scripts::Run;
use super::stored::{CONDITION, DERIVED, LOOKS, STORED, has_unknown, is_for_looks, unstored};
use super::variables::is_unknown;
use super::world::write_unit;
use crate::script::is_among;
use crate::tags::{any_tag, child_mut, renamed, set, set_hex, without};
use crate::values::{Values, list};

/// The effects that do the same whenever the unit is built again.
const LASTING_EFFECTS: &str = "attack defense hitpoints loyal max_experience movement movement_costs new_ability \
    new_attack remove_ability remove_attacks resistance status vision vision_costs zoc";
/// The statuses that a fight or a turn can take away.
const PASSING: [Status; 3] = [Status::Poisoned, Status::Slowed, Status::Petrified];
/// Marks an `[object]` that stands for a bare `[effect]`, which a level-up takes away.
pub(super) const UNTIL_LEVEL: &str = "(until level)";

impl Player<'_> {
    /// One that finds nobody, or changes only looks, is followed even if it is not sure to happen.
    pub(super) fn act_on_units(&mut self, action: &Node, run: Run) -> Followed<bool> {
        let is_sure = run.is_sure;
        self.world.spend(50 * self.world.tags.len() + 2000 * self.world.waiting().count())?;
        match action.name() {
            "unit" => return Ok(is_sure && !has_unknown(action) && self.add_unit(action)?),
            "recall" => return self.recall_by_script(action, is_sure),
            "store_unit" => return self.store_units(action, is_sure),
            "unstore_unit" => return self.unstore(action, is_sure),
            "kill" => return self.kill(action, is_sure),
            _ if is_for_looks_only(action) => return Ok(true),
            _ => {}
        }
        let (scope, own) = (self.scope(), without(action, &["to_x", "to_y", "fire_event", "force_scroll"]));
        let found = match (action.name(), action.child("filter")) {
            ("move_unit", _) => scope.find(&own),
            ("modify_unit", Some(filter)) => scope.find_anywhere(filter),
            (_, Some(filter)) => scope.find(filter),
            ("modify_unit", None) => None,
            (_, None) => scope.occasion.units[0].map(|at| vec![at]),
        };
        let Some(mut units) = found else { return Ok(false) };
        let action = &without(action, &["filter"]);
        if units.is_empty() {
            return Ok(action.child("else").is_none());
        } else if units.iter().all(|&at| self.is_idle_object(action, at)) {
            return Ok(true);
        } else if action.name() == "heal_unit"
            && run.is_direct
            && self.events.occasion.ends_fight
            && !has_unknown(action)
        {
            // It waits until the fight is concluded. Until then no script is told any hit points.
            self.world.version += 1;
            self.healings.extend(units.into_iter().map(|at| (at, action.clone())));
            self.events.variables.doubt(action.get("variable").unwrap_or("heal_amount"));
            return Ok(action.flag("restore_statuses") == Some(false) && action.get("moves").is_none());
        } else if !is_sure || has_unknown(action) {
            return Ok(false);
        }
        if is_among("object teleport", action.name()) {
            units.truncate(1);
        }
        for at in units {
            let is_followed = match action.name() {
                "heal_unit" => self.heal(at, action)?,
                "modify_unit" => self.modify(at, action)?,
                "object" => self.give_object(at, action)?,
                _ => self.relocate(at, action)?,
            };
            if !is_followed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an action is a passing `[object]` for the weapons with some special, on a unit that has no such weapon
    /// and gains none at its next level.
    fn is_idle_object(&self, action: &Node, at: Hex) -> bool {
        let Some(unit) = self.world.state.unit_at(at) else { return false };
        let tags = || unit.form.advancements.iter().chain([unit.form]).flat_map(|form| &form.tags);
        let is_idle = |effect: &Node| {
            let is_wanted = |id| list(effect.text("special_id")).any(|wanted| wanted == id);
            (effect.name(), effect.text("apply_to")) == ("effect", "attack")
                && effect.filled("special_id").is_some_and(|ids| !ids.contains('$'))
                && effect.child("or").is_none()
                && !tags().filter_map(|tag| tag.strip_prefix("special:")).any(is_wanted)
        };
        action.name() == "object"
            && matches!(action.text("duration"), "turn" | "turn end")
            && action.get("id").is_none()
            && action.children().iter().all(is_idle)
    }

    /// The tag of a unit on the board, brought up to date.
    pub(super) fn current_tag(&mut self, at: Hex) -> Followed<Node> {
        let mut tag = self.world.tag_mut(at)?.clone();
        write_unit(&self.world.soldier(at)?, &mut tag);
        Ok(tag)
    }

    /// Puts a changed unit on a hex, unless the game would then kill or advance it, or the state would take a
    /// new slow away at a turn's end that is already past.
    pub(super) fn put_changed(&mut self, tag: Node, at: Hex) -> Followed<bool> {
        let side = SideId(tag.int("side").and_then(|side| side.try_into().ok()).unwrap_or(0));
        let (unit, state) = (self.world.build(&tag, side, at)?, &self.world.state);
        let is_as_before = state
            .unit_at(at)
            .is_some_and(|old| (old.statuses.has(Status::Slowed), old.moves) == (unit.is(Status::Slowed), unit.moves));
        let is_late = self.scope().is_between_turns && side == state.to_move() && !is_as_before;
        let advances = unit.experience >= unit.max_experience && !unit.advancements.is_empty();
        if is_late || advances || tag.int("hitpoints").is_some_and(|hp| hp < 1) {
            return Ok(false);
        }
        self.world.state.put(unit)?;
        self.world.adopt(tag, at)?;
        Ok(true)
    }

    /// Takes units off the board. Their side keeps its villages, since a script may bring a leader back.
    pub(super) fn lift(&mut self, units: &[Hex]) -> Followed {
        if units.is_empty() {
            return Ok(());
        }
        let leaders = units.iter().filter_map(|&at| self.world.state.unit_at(at)).filter(|unit| unit.form.leader);
        self.lifted_leaders.extend(leaders.map(|unit| unit.side));
        self.world.edit(|world| {
            world.tags.retain(|at, _| !units.contains(at));
            Ok(())
        })
    }

    fn kill(&mut self, action: &Node, is_sure: bool) -> Followed<bool> {
        let filter = without(action, &["animate", "fire_event", "secondary_unit"]);
        let verdicts = self.world.waiting().map(|(side, unit)| self.scope().matches_waiting(&filter, side, unit));
        let Some((units, waiting)) = self.scope().find(&filter).zip(verdicts.collect::<Option<Vec<bool>>>()) else {
            return Ok(false);
        };
        if units.is_empty() && !waiting.contains(&true) {
            return Ok(true);
        } else if !is_sure || action.flag("fire_event") == Some(true) || is_unknown(action, "fire_event") {
            return Ok(false);
        }
        self.world.take_waiting(&waiting)?;
        self.lift(&units).map(|()| true)
    }

    fn store_units(&mut self, action: &Node, is_sure: bool) -> Followed<bool> {
        let is_sure = is_sure && !is_unknown(action, "kill");
        let (scope, kills) = (self.scope(), action.flag("kill") == Some(true) || is_unknown(action, "kill"));
        let is_plain = is_among("always_clear append", action.get("mode").unwrap_or("append"));
        let found = action.child("filter").and_then(|filter| scope.find_anywhere(filter));
        let (Some(units), true) = (found, is_plain) else {
            self.forget_written(action);
            return Ok(!kills);
        };
        if kills && !is_sure && !units.is_empty() {
            return Ok(false);
        }
        let tags: Vec<Node> =
            units.iter().filter_map(|&at| Some(scope.stored(&scope.world.state.unit_at(at)?))).collect();
        self.store(action.get("variable").unwrap_or("unit"), &tags, action.text("mode") == "append")?;
        self.lift(if kills { &units } else { &[] }).map(|()| true)
    }

    fn unstore(&mut self, action: &Node, is_sure: bool) -> Followed<bool> {
        let stored = self.events.variables.array(action.text("variable")).and_then(|tags| tags.into_iter().next());
        let Some(stored) = stored.filter(|it| it.get(STORED).is_some() && !has_unknown(action)) else {
            return Ok(false);
        };
        let is_in_place = action.get("x").is_none() && action.flag("find_vacant") != Some(true);
        if action.flag("fire_event") == Some(true) || action.get("location_id").is_some() {
            return Ok(false);
        } else if is_in_place && stored.text(STORED) == self.world.version.to_string() {
            // Nothing has changed since it was stored. Scripts do this to show a text over a unit.
            return Ok(true);
        }
        let mut tag = unstored(&stored);
        let is_known = !has_unknown(&without(&tag, &["modifications", "attack", "abilities", "event"]));
        let wanted = hex(Some(if action.get("x").is_some() { action } else { &tag })).ok();
        let Some(mut at) = wanted.filter(|&at| is_sure && is_known && self.world.board.contains(at)) else {
            return Ok(false);
        };
        if action.flag("find_vacant") == Some(true) {
            let Some(free) = self.vacant_hex(at, &tag)? else { return Ok(false) };
            at = free;
        }
        let is_elsewhere = |(hex, other): (&Hex, &Node)| *hex != at && other.get("id") == tag.get("id");
        if self.world.tags.iter().any(is_elsewhere) {
            return Ok(false);
        }
        let plain = self.world.build(&without(&tag, &DERIVED), SideId(1), at)?;
        for (key, value) in DERIVED.into_iter().zip([plain.max_hp, plain.max_moves, plain.max_experience]) {
            if tag.int(key) == Some(value) {
                tag = without(&tag, &[key]);
            }
        }
        set_hex(&mut tag, at);
        self.put_changed(tag, at)
    }

    pub(super) fn heal(&mut self, at: Hex, action: &Node) -> Followed<bool> {
        let (mut tag, unit) = (self.current_tag(at)?, self.world.soldier(at)?);
        let raised = |key, now: i32, most: i32, default| match action.get(key).unwrap_or(default) {
            _ if now > most => None,
            "full" => Some(most),
            amount => Some(now.saturating_add(amount.parse::<u16>().ok()?.into()).min(most)),
        };
        let hp = raised("amount", unit.hp, unit.max_hp, "full");
        let Some((hp, moves)) = hp.zip(raised("moves", unit.moves, unit.form.max_moves, "0")) else { return Ok(false) };
        set(&mut tag, "hitpoints", hp);
        set(&mut tag, "moves", moves);
        if action.flag("restore_attacks") == Some(true) {
            set(&mut tag, "attacks_left", unit.form.max_attacks);
        }
        if action.flag("restore_statuses") != Some(false) {
            for name in PASSING.map(Status::name).into_iter().chain(["unhealable"]) {
                child_mut(&mut tag, "status").set(name, "no");
            }
        }
        self.events.variables.doubt(action.get("variable").unwrap_or("heal_amount"));
        self.put_changed(tag, at)
    }

    fn modify(&mut self, at: Hex, action: &Node) -> Followed<bool> {
        let mut tag = self.current_tag(at)?;
        for (key, value) in action.attributes().filter(|(key, _)| !is_among(LOOKS, key)) {
            if !is_among(CONDITION, key) || value.is_empty() {
                return Ok(false);
            }
            tag.set(key, value);
        }
        for part in action.children() {
            let mut modification = part.clone();
            match part.name() {
                "status" | "variables" if part.children().is_empty() && part.get("mode").is_none() => {
                    for (key, value) in part.attributes() {
                        child_mut(&mut tag, part.name()).set(key, value);
                    }
                    continue;
                }
                "object" | "trait" => {}
                "effect" => {
                    modification = Node::new("object");
                    modification.set(UNTIL_LEVEL, "yes");
                    modification.children_mut().push(part.clone());
                }
                _ => return Ok(false),
            }
            if !self.add_modification(&mut tag, modification, at)? {
                return Ok(false);
            }
        }
        self.put_changed(tag, at)
    }

    fn give_object(&mut self, at: Hex, action: &Node) -> Followed<bool> {
        let is_once = action.flag("take_only_once") != Some(false);
        if action.child("then").or(action.child("else")).is_some() {
            return Ok(false);
        } else if action.filled("id").is_some_and(|id| !self.taken_objects.insert(id.to_owned()) && is_once) {
            return Ok(true);
        }
        let mut tag = self.current_tag(at)?;
        Ok(self.add_modification(&mut tag, renamed(action, "object"), at)? && self.put_changed(tag, at)?)
    }

    /// A new modification leaves a unit its hit points and moves, up to their new limits.
    fn add_modification(&mut self, tag: &mut Node, modification: Node, at: Hex) -> Followed<bool> {
        let effects = || modification.all("effect").filter(|it| !is_for_looks(it));
        let is_lasting = |effect: &Node| {
            let names = || list(effect.text("add")).chain(list(effect.text("remove")));
            is_among(LASTING_EFFECTS, effect.text("apply_to"))
                && !names().any(|name| PASSING.iter().any(|status| status.name() == name))
                && (effect.text("apply_to") != "status" || effect.get("remove").is_none())
                && (effect.text("apply_to") != "hitpoints"
                    || effect.attributes().all(|(key, _)| is_among("apply_to increase_total heal_full times", key))
                        && effect.child("filter").is_none())
        };
        let has_events = any_tag(&modification, |part| part.name() == "event");
        let is_overruled = states_its_own_rules(tag) && effects().any(|it| it.text("apply_to") != "loyal");
        let lasts = matches!(modification.text("duration"), "" | "forever" | "scenario");
        if has_events || is_overruled || !lasts || !effects().all(is_lasting) {
            return Ok(false);
        }
        // Each effect on the hit points cuts them to the limit that it leaves, so they are taken one by one.
        let (all, mut so_far) = (modification.children().to_vec(), without(&modification, &["effect"]));
        let index = child_mut(tag, "modifications").children().len();
        child_mut(tag, "modifications").children_mut().push(so_far.clone());
        for effect in all.into_iter().filter(|it| it.name() == "effect") {
            let (kind, heals) = (effect.text("apply_to").to_owned(), effect.flag("heal_full") == Some(true));
            so_far.children_mut().push(effect);
            child_mut(tag, "modifications").children_mut()[index] = so_far.clone();
            if is_among("hitpoints movement", &kind) {
                let unit = self.world.build(tag, SideId(1), at)?;
                match kind.as_str() {
                    "movement" => set(tag, "moves", unit.moves.min(unit.max_moves)),
                    _ => set(tag, "hitpoints", if heals { unit.max_hp } else { unit.hp.min(unit.max_hp) }),
                }
            }
        }
        Ok(true)
    }
}

/// Whether an `[object]` or a `[modify_unit]` changes nothing that a rule reads.
fn is_for_looks_only(action: &Node) -> bool {
    let is_looks = |part: &Node| match part.name() {
        "filter" => true,
        "effect" => is_for_looks(part),
        name => name == "object" && is_for_looks_only(part),
    };
    let has_plain_keys = match action.name() {
        "object" => action.get("id").is_none(),
        name => name == "modify_unit" && action.attributes().all(|(key, _)| is_among(LOOKS, key)),
    };
    has_plain_keys && action.children().iter().all(is_looks)
}

/// Whether a `[unit]` spells out figures that a new modification would have to change.
pub(super) fn states_its_own_rules(unit: &Node) -> bool {
    DERIVED.iter().any(|key| unit.get(key).is_some())
        || unit.children().iter().any(|tag| is_among("attack abilities resistance defense movement_costs", tag.name()))
}
