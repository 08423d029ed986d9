//! The course of an event. An action that changes the game is run only if it is sure to happen and is among those
//! that `edits` and `units` know; otherwise the replay stops there.
//!
//! What only may happen is run too, for its variables: those that it changes are not known afterwards.

use warcouncil_wml::Node;

use super::conditions::{Scope, any, is_same_text};
use super::dice::Draws;
use super::events::Occasion;
use super::player::Player;
use super::variables::{UNKNOWN, is_unknown};
use super::{Followed, Reason, excerpt};
use crate::effort::weight;
use crate::script::{HARMLESS, Writes, is_among, root};
use crate::tags::without;
use crate::values::{Values, list};

/// Besides [`HARMLESS`]: what the replay records for itself, and what only lets a side see more than it is shown.
const WITHOUT_TRACE: &str = "end_turn lift_fog remove_shroud";
/// Tags that hold actions, which may run any number of times.
const HOLDERS: &str = "message option random_placement unsynced";
/// The keys of a side that no position holds.
const LOOKS_OF_A_SIDE: &str =
    "side color flag flag_icon user_team_name side_name hidden recruit suppress_end_turn_confirmation ai";
/// A longer loop is taken to run any number of times.
const MAX_ROUNDS: u64 = 1000;

/// How far the event that is running has been left by `[return]`, `[break]` or `[continue]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    #[default]
    No,
    /// Any later action of the innermost loop may be passed over. Outside a loop, that is the whole event.
    PerhapsLoop,
    /// Any later action of it may be passed over.
    Perhaps,
    Returned,
}

/// An event that is running.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub event: &'a str,
    /// Whether the game is sure to have come to this action, at a time when the state can be changed.
    pub is_sure: bool,
    /// Whether the game is sure to have come to this action, at any time.
    pub is_direct: bool,
}

impl Run<'_> {
    const fn doubtful(self) -> Self {
        Self { is_sure: false, is_direct: false, ..self }
    }
}

impl Player<'_> {
    pub(super) fn scope(&self) -> Scope<'_> {
        let (events, is_between_turns) = (&self.events, self.has_begun && !self.is_in_turn);
        Scope { world: &self.world, variables: &events.variables, occasion: events.occasion, is_between_turns }
    }

    /// Runs what the game may or may not run.
    pub(super) fn perhaps(&mut self, run: impl FnOnce(&mut Self) -> Followed) -> Followed {
        self.world.spend(8 * self.events.variables.len())?;
        let before = self.events.variables.clone();
        run(self)?;
        self.events.variables.join(&before);
        Ok(())
    }

    /// Runs the actions in a tag.
    pub(super) fn run_all(&mut self, holder: &Node, run: Run) -> Followed {
        for action in holder.children() {
            self.world.spend(100)?;
            let follow = |player: &mut Self, run| {
                if player.run(action, run)? {
                    return Ok(());
                }
                Err(Reason::Script { event: excerpt(run.event), action: excerpt(&format!("[{}]", action.name())) })
            };
            match self.events.exit {
                Exit::No => follow(self, run)?,
                Exit::PerhapsLoop | Exit::Perhaps => self.perhaps(|player| follow(player, run.doubtful()))?,
                Exit::Returned => break,
            }
        }
        Ok(())
    }

    /// Says whether the action could be followed.
    fn run(&mut self, action: &Node, run: Run) -> Followed<bool> {
        if self.draws.is_known() && self.events.hidden_draws.are_in(action) {
            self.draws = Draws::unknown(&format!("[{}]", action.name()));
        }
        match action.name() {
            "if" | "switch" | "while" | "repeat" | "for" | "foreach" | "set_menu_item" if inserts_actions(action) => {
                return Ok(false);
            }
            "if" => self.branch(action, run)?,
            "switch" => self.switch(action, run)?,
            "command" => self.run_all(action, run)?,
            "while" | "repeat" | "for" | "foreach" => self.repeat(action, run)?,
            "return" if run.is_direct => self.events.exit = Exit::Returned,
            "return" => self.events.exit = Exit::Perhaps,
            "break" | "continue" => self.events.exit = self.events.exit.max(Exit::PerhapsLoop),
            "event" if action.flag("remove") == Some(true) => self.events.doubt(action.text("id")),
            "event" if action.flag("delayed_variable_substitution") == Some(false) => {
                self.world.spend(weight(action))?;
                self.events.add(&self.events.variables.filled_in(action, true), run.is_sure);
            }
            "event" => {
                self.world.spend(weight(action))?;
                self.events.add(action, run.is_sure);
            }
            "set_menu_item" => {
                self.world.spend(weight(action))?;
                self.events.add_menu_item(action, run.is_sure);
            }
            "lua" => return self.lua(action, run),
            name if name.starts_with("filter") => self.world.spend(weight(action) / 8)?,
            name if is_among(HOLDERS, name) => {
                if name == "random_placement" {
                    self.draws = Draws::unknown("[random_placement]");
                }
                self.forget_written(&self.events.variables.filled_in(&without(action, &["command", "option"]), false));
                self.run_any_number(action, run)?;
            }
            _ => {
                self.world.spend(weight(action).saturating_mul(1 + self.world.tags.len() / 8))?;
                return self.run_plain(&self.events.variables.filled_in(action, false), run);
            }
        }
        Ok(true)
    }

    /// An action that holds no others, with its variables filled in.
    fn run_plain(&mut self, action: &Node, run: Run) -> Followed<bool> {
        match action.name() {
            "remove_event" => self.events.doubt(action.text("id")),
            "fire_event" => {
                let is_plain = action.children().is_empty() && action.get("id").is_none();
                return self.fire_by_script(action.text("name"), is_plain, run);
            }
            "modify_turns" if action.get("current").is_some() => return Ok(false),
            "modify_side" => {
                let is_looks = |name| is_among(LOOKS_OF_A_SIDE, name);
                return Ok(action.attributes().all(|(key, _)| is_looks(key)));
            }
            "capture_village" | "gold" | "terrain" | "time_area" => return Ok(run.is_sure && self.change(action)?),
            "heal_unit" | "kill" | "modify_unit" | "move_unit" | "object" | "recall" | "store_unit" | "teleport"
            | "unit" | "unstore_unit" => return self.act_on_units(action, run),
            "harm_unit" | "petrify" | "remove_object" | "remove_trait" | "transform_unit" | "unpetrify" => {
                return Ok(self.has_no_subject(action));
            }
            name if is_among(HARMLESS, name) || is_among(WITHOUT_TRACE, name) => self.remember(action, run.is_sure)?,
            name => {
                let variables = &mut self.events.variables;
                match self.events.lua.writes(name) {
                    None => return Ok(false),
                    Some(Writes::Anything) => variables.doubt(UNKNOWN),
                    Some(Writes::One { key, default }) => variables.doubt(action.get(key).unwrap_or(default)),
                    Some(Writes::Refills { key }) if variables.array(action.text(key)) == Some(Vec::new()) => {}
                    Some(Writes::Refills { key }) => variables.doubt(action.text(key)),
                }
            }
        }
        Ok(true)
    }

    /// Whether an action on units is sure to find none that it could change.
    fn has_no_subject(&self, action: &Node) -> bool {
        let world = &self.world;
        if let Some(ids) = action.get("object_id").or(action.get("trait_id")).filter(|ids| !ids.contains('$')) {
            let units = world.tags.values().chain(world.waiting().map(|(_, unit)| unit));
            let mut modifications = units.flat_map(|unit| unit.all("modifications")).flat_map(Node::children);
            if modifications.all(|it| list(ids).all(|id| id != it.text("id"))) {
                return true;
            }
        }
        let mut own = without(action, &["object_id", "trait_id", "transform_to"]);
        if action.name() == "unpetrify" {
            let mut statues = Node::new("and");
            statues.set("status", "petrified");
            own.children_mut().push(statues);
        }
        let filter = if action.name() == "harm_unit" { action.child("filter") } else { Some(&own) };
        filter.and_then(|it| self.scope().find_anywhere(it)).is_some_and(|units| units.is_empty())
    }

    fn fire_by_script(&mut self, name: &str, is_plain: bool, run: Run) -> Followed<bool> {
        if name.is_empty() || name.contains(['$', ',']) {
            return Ok(false);
        }
        let occasion = if is_plain && run.is_sure { Occasion::default() } else { Occasion::UNKNOWN };
        self.fire(&[name], &occasion)?;
        Ok(true)
    }

    fn verdict(&mut self, tests: &Node) -> Followed<Option<bool>> {
        let tests = without(tests, &["then", "else", "elseif", "do"]);
        self.world.spend(weight(&tests).saturating_mul(1 + self.world.tags.len() / 8))?;
        Ok(self.scope().holds(&self.events.variables.filled_in(&tests, true)))
    }

    fn branch(&mut self, action: &Node, run: Run) -> Followed {
        // Whether no earlier branch can have been taken.
        let mut is_first = true;
        let mut take = |player: &mut Self, branches: Vec<&Node>, verdict: Option<bool>| {
            let all = |player: &mut Self, run| branches.iter().try_for_each(|branch| player.run_all(branch, run));
            match verdict {
                Some(false) => {}
                Some(true) if is_first => all(player, run)?,
                _ => player.perhaps(|player| all(player, run.doubtful()))?,
            }
            is_first &= verdict == Some(false);
            Ok::<_, Reason>(verdict == Some(true))
        };
        for tests in std::iter::once(action).chain(action.all("elseif")) {
            let verdict = self.verdict(tests)?;
            if take(self, tests.all("then").collect(), verdict)? {
                return Ok(());
            }
        }
        take(self, action.all("else").collect(), Some(true)).map(drop)
    }

    fn switch(&mut self, action: &Node, run: Run) -> Followed {
        self.world.spend(weight(action) / 8)?;
        let is_plain = action.all("case").all(|case| !case.text("value").contains('$'));
        let variables = &self.events.variables;
        let value = variables.text(&variables.substitute(action.text("variable")));
        let value = if is_plain { value } else { None };
        let fits = |case: &Node| any(list(case.text("value")).map(|own| is_same_text(value.as_ref()?, own)));
        let Some(verdicts) = action.all("case").map(fits).collect::<Option<Vec<bool>>>() else {
            for branch in action.children() {
                self.perhaps(|player| player.run_all(branch, run.doubtful()))?;
            }
            return Ok(());
        };
        // Every case that fits is run.
        for (case, &fits) in action.all("case").zip(&verdicts) {
            if fits {
                self.run_all(case, run)?;
            }
        }
        if !verdicts.contains(&true) {
            for branch in action.all("else") {
                self.run_all(branch, run)?;
            }
        }
        Ok(())
    }

    /// Runs the actions of a tag until another round could leave no more variables in doubt.
    pub(super) fn run_any_number(&mut self, holder: &Node, run: Run) -> Followed {
        loop {
            let before = self.events.variables.clone();
            self.perhaps(|player| player.run_all(holder, run.doubtful()))?;
            if self.events.variables == before {
                return Ok(());
            }
        }
    }

    fn repeat(&mut self, action: &Node, run: Run) -> Followed {
        let head = self.events.variables.filled_in(&without(action, &["do"]), false);
        let mut body = Node::new("do");
        body.children_mut().extend(action.all("do").flat_map(Node::children).cloned());
        self.world.spend(weight(action))?;
        let own = match action.name() {
            "for" => vec![head.filled("variable").unwrap_or("i")],
            "foreach" => {
                vec![head.filled("index_var").unwrap_or("i"), head.filled("variable").unwrap_or("this_item")]
            }
            _ => Vec::new(),
        };
        // The game reads the array first, so it may be a part of the item of an outer loop, which this one's will hide.
        let (array, outer) = (head.text("array"), self.events.exit);
        let is_hidden = own.contains(&root(array));
        if is_hidden && self.events.variables.array(array).is_some_and(|items| items.is_empty()) {
            return Ok(());
        }
        let hidden = self.events.variables.hide(&own);
        let is_plain = !is_hidden && !own.iter().any(|name| name.contains('$')) && !is_unknown(&head, "readonly");
        let is_counted = is_plain && self.count_rounds(action, &head, &own, &body, run)?;
        let stale = if action.name() == "foreach" && !is_counted { head.filled("array") } else { None };
        if !is_counted {
            for name in own.iter().copied().chain(stale) {
                self.events.variables.doubt(name);
            }
            self.run_any_number(&body, run)?;
        }
        self.events.variables.restore(hidden);
        if let Some(array) = stale {
            self.events.variables.doubt(array);
        }
        if self.events.exit == Exit::PerhapsLoop {
            self.events.exit = outer;
        }
        Ok(())
    }

    /// Runs the rounds of a loop while it is known that there is one more. Says whether that was to its end. `own` are
    /// the names of its counter and of its item.
    fn count_rounds(&mut self, action: &Node, head: &Node, own: &[&str], body: &Node, run: Run) -> Followed<bool> {
        let (array, is_plain) = (head.text("array"), ["reverse", "step"].iter().all(|key| head.get(key).is_none()));
        let length = |player: &Self| player.events.variables.text(&format!("{array}.length"))?.parse::<u64>().ok();
        let first = if action.name() == "for" && array.is_empty() { head.text("start") } else { "" };
        let Some(first) = first.parse().ok().or(first.is_empty().then_some(0_u64)) else { return Ok(false) };
        let end = match action.name() {
            "repeat" => head.get("times").unwrap_or("1").parse().ok(),
            _ if array.is_empty() => {
                head.text("end").parse::<u64>().ok().filter(|&end| end >= first).and_then(|it| it.checked_add(1))
            }
            _ => length(self),
        };
        for round in first..first.saturating_add(MAX_ROUNDS) {
            let goes_on = match action.name() {
                "while" => self.verdict(action)?,
                _ if !array.is_empty() && length(self) != end => None,
                // The game reads the end again for each round.
                _ if self.events.variables.substitute(action.text("end")) != head.text("end") => None,
                _ => end.filter(|&end| is_plain || end == 0).map(|end| round < end),
            };
            if goes_on != Some(true) || self.events.exit != Exit::No {
                return Ok(goes_on == Some(false) || self.events.exit == Exit::Returned);
            }
            self.world.spend(1000 + if array.is_empty() { 0 } else { 10 * end.unwrap_or(0) as usize })?;
            let element = format!("{array}[{round}]");
            if let [counter, ..] = own {
                self.events.variables.set(counter, &round.to_string());
            }
            if let [_, item] = own {
                self.copy(&element, item)?;
            }
            let before = self.events.variables.whole(array);
            self.run_all(body, run)?;
            // The game writes back the array as it was, with the changes to the items and no others.
            let is_changed = before != self.events.variables.whole(array);
            drop(before);
            match own {
                [_, _] if is_changed || self.events.exit != Exit::No => return Ok(false),
                [_, item] if head.flag("readonly") != Some(true) => self.copy(item, &element)?,
                [counter] if self.events.variables.text(counter) != Some(round.to_string()) => return Ok(false),
                _ => {}
            }
        }
        Ok(false)
    }

    /// Lua is not run. These few calls, which the game's own eras and maps make, are known by their effect.
    fn lua(&mut self, action: &Node, run: Run) -> Followed<bool> {
        let code: String = action.text("code").split_whitespace().collect();
        let between = |start: &str, end: &str| code.strip_prefix(start)?.split_once(end);
        let is_name = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        if let Some((name, "")) = between("wesnoth.fire_event(\"", "\")").filter(|(name, _)| is_name(name)) {
            return self.fire_by_script(name, true, run);
        } else if let Some((name, _)) = between("wml.variables[\"", "\"]=").filter(|it| is_name(it.0) && is_name(it.1))
        {
            self.events.variables.doubt(name);
            return Ok(true);
        }
        match code.strip_prefix("wesnoth.require(\"multiplayer/eras.lua\").") {
            _ if run.event == "preload" => {}
            Some("turns_over_advantage()") => {}
            Some("quick_4mp_leaders(...)") => return Ok(run.is_sure && self.quicken_leaders(action)?),
            // Hornshark Island stores each side's faction as `pN_faction`.
            None if code.len() < 120 && code.ends_with("_faction\"]=side.factionend") && code.contains("[\"p\"..") => {
                for (number, side) in (1..).zip(self.world.save.snapshot.all("side")) {
                    self.events.variables.set(&format!("p{number}_faction"), side.text("faction"));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Whether some branch of a tag may come from a variable.
fn inserts_actions(tag: &Node) -> bool {
    let is_branch = |it: &Node| is_among("then else elseif case do command", it.text("name")) || is_unknown(it, "name");
    tag.all("insert_tag").any(is_branch) || tag.all("elseif").any(inserts_actions)
}
