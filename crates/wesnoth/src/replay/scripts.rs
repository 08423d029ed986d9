//! The actions of an event. One that changes the game is run only if it is sure to happen and is among the few that
//! `edits` knows; otherwise the replay stops there.

use warcouncil_wml::Node;

use super::conditions::{Value, matches};
use super::dice::Draws;
use super::events::Occasion;
use super::player::Player;
use super::world::without;
use super::{Followed, Reason, excerpt};
use crate::script::{HARMLESS, is_among, written};
use crate::values::{Values, list};

/// Besides [`HARMLESS`]: what the replay records for itself, and what only lets a side see more than it is shown.
const WITHOUT_TRACE: &str = "end_turn lift_fog remove_shroud";
/// Tags that hold actions, which may run any number of times.
const LOOPS: &str =
    "case command do else elseif for foreach message option random_placement repeat switch then unsynced while";
/// The keys of a side that no position holds.
const LOOKS_OF_A_SIDE: &str =
    "side color flag flag_icon user_team_name side_name hidden recruit suppress_end_turn_confirmation";

impl Player<'_> {
    /// Runs the actions in a tag of the event called `event`.
    pub(super) fn run_all(&mut self, holder: &Node, event: &str, is_sure: bool) -> Followed {
        let is_sure = is_sure && !may_leave(holder);
        for action in holder.children() {
            self.world.spend(100)?;
            if !self.run(action, event, is_sure)? {
                return Err(Reason::Script { event: excerpt(event), action: excerpt(&format!("[{}]", action.name())) });
            }
        }
        Ok(())
    }

    /// Says whether the action could be followed.
    fn run(&mut self, action: &Node, event: &str, is_sure: bool) -> Followed<bool> {
        match action.name() {
            "if" => self.branch(action, event, is_sure)?,
            "switch" => self.switch(action, event, is_sure)?,
            "event" if action.flag("remove") == Some(true) => self.events.doubt(action.text("id")),
            "remove_event" => self.events.doubt(action.text("id")),
            "event" => self.events.add(action, is_sure),
            "set_menu_item" => self.events.add_menu_item(action, is_sure),
            "fire_event" if action.filled("name").is_some_and(|name| !name.contains(['$', ','])) => {
                let is_plain = is_sure && action.children().is_empty();
                self.fire(&[action.text("name")], &if is_plain { Occasion::default() } else { Occasion::UNKNOWN })?;
            }
            "lua" => return self.lua(action, event, is_sure),
            "modify_side" => return Ok(action.attributes().all(|(key, _)| is_among(LOOKS_OF_A_SIDE, key))),
            "store_unit" if action.flag("kill") != Some(true) => self.remember(action, false),
            "kill" if self.finds_nobody(&without(action, &["animate", "fire_event"])) => {}
            "harm_unit" | "heal_unit" | "modify_unit"
                if action.child("filter").is_some_and(|it| self.finds_nobody(it)) => {}
            // Add-ons make a unit that stands nowhere, to bring in the events of its type.
            "unit" if is_sure && action.text("placement") == "map" && action.attributes().len() == 2 => {
                self.make_unit(action)?;
            }
            "gold" | "object" | "terrain" | "time_area" | "unit" => return Ok(is_sure && self.change(action)?),
            name if is_among(LOOPS, name) => {
                self.forget_all_in(action);
                self.run_all(action, event, false)?;
            }
            name if is_among(HARMLESS, name) || is_among(WITHOUT_TRACE, name) => self.remember(action, is_sure),
            name if self.events.lua.only_sets_variables(name) => self.events.variables.set("$", Value::Unknown),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether a filter is sure to match no unit, wherever the units are and with none on a recall list.
    fn finds_nobody(&self, filter: &Node) -> bool {
        let world = &self.world;
        world.save.snapshot.all("side").all(|side| side.child("unit").is_none())
            && world.state.units().all(|unit| matches(filter, &unit, &Occasion::UNKNOWN, world) == Some(false))
    }

    fn branch(&mut self, action: &Node, event: &str, is_sure: bool) -> Followed {
        let verdict = self.events.variables.hold(action);
        for branch in action.children() {
            match (branch.name(), verdict) {
                ("then", Some(false)) | ("else" | "elseif", Some(true)) => {}
                ("then", _) => self.run_all(branch, event, is_sure && verdict.is_some())?,
                ("else", _) => {
                    self.run_all(branch, event, is_sure && verdict.is_some() && action.child("elseif").is_none())?
                }
                ("elseif", _) => self.branch(branch, event, false)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn switch(&mut self, action: &Node, event: &str, is_sure: bool) -> Followed {
        let is_plain = action.all("case").all(|case| !case.text("value").contains('$'));
        let Some(value) = self.events.variables.text(action.text("variable")).filter(|_| is_plain) else {
            return self.run_all(action, event, false);
        };
        match action.all("case").find(|case| list(case.text("value")).any(|own| own == value)) {
            Some(case) => self.run_all(case, event, is_sure),
            None => action.all("else").try_for_each(|branch| self.run_all(branch, event, is_sure)),
        }
    }

    /// Notes what an action that changes no position does to the variables and the dice.
    fn remember(&mut self, action: &Node, is_sure: bool) {
        let keys = action.attributes().len();
        let value = match action.name() {
            _ if !is_sure => Value::Unknown,
            "set_variable" => match action.get("value") {
                Some(value) if keys == 2 && action.children().is_empty() && !value.contains('$') => {
                    Value::Text(value.into())
                }
                _ => Value::Unknown,
            },
            "clear_variable" => Value::Text(String::new()),
            "store_locations" => {
                self.world.rules().locations(&without(action, &["variable"])).map_or(Value::Unknown, Value::Hexes)
            }
            _ => Value::Unknown,
        };
        let cleared = list(if action.name() == "clear_variable" { action.text("name") } else { "" });
        let asked = list(if action.name() == "get_global_variable" { action.text("to_local") } else { "" });
        for path in written(action).chain(cleared).chain(asked) {
            self.events.variables.set(path, value.clone());
        }
        if action.get("rand").is_some() {
            self.draws = Draws::unknown("[set_variable] rand");
        }
    }

    /// A loop's later rounds see what its earlier ones have set.
    fn forget_all_in(&mut self, holder: &Node) {
        if is_among("for foreach", holder.name()) {
            for path in ["i", "this_item", holder.text("variable"), holder.text("index_var")] {
                self.events.variables.set(path, Value::Unknown);
            }
        }
        if !is_among("switch variable", holder.name()) {
            self.remember(holder, false);
        }
        for action in holder.children() {
            self.forget_all_in(action);
        }
    }

    /// Lua is not run. These few calls, which the game's own eras and maps make, are known by their effect.
    fn lua(&mut self, action: &Node, event: &str, is_sure: bool) -> Followed<bool> {
        let code: String = action.text("code").split_whitespace().collect();
        match code.strip_prefix("wesnoth.require(\"multiplayer/eras.lua\").") {
            _ if event == "preload" => {}
            Some("turns_over_advantage()") => {}
            Some("quick_4mp_leaders(...)") => return Ok(is_sure && self.quicken_leaders(action)?),
            // Hornshark Island stores each side's faction as `pN_faction`.
            None if code.len() < 120 && code.ends_with("_faction\"]=side.factionend") && code.contains("[\"p\"..") => {
                for (number, side) in (1..).zip(self.world.save.snapshot.all("side")) {
                    let faction = if is_sure { Value::Text(side.text("faction").into()) } else { Value::Unknown };
                    self.events.variables.set(&format!("p{number}_faction"), faction);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Whether an action in the tag may end the event early.
fn may_leave(holder: &Node) -> bool {
    holder
        .children()
        .iter()
        .any(|it| is_among("return break continue", it.name()) || it.name() != "event" && may_leave(it))
}
