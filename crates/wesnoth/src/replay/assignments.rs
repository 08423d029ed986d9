//! The actions that change only variables and the dice.

use warcouncil_tactics::{Hex, SideId};
use warcouncil_wml::Node;

use super::Followed;
use super::dice::Draws;
use super::player::Player;
use super::stored::has_unknown;
use super::variables::{UNKNOWN, partial};
use crate::Map;
use crate::effort::weight;
use crate::script::{is_among, written};
use crate::tags::{set_hex, without};
use crate::values::list;

/// A draw among more values is not followed.
const MAX_OPTIONS: usize = 10_000;

impl Player<'_> {
    /// Takes note of an action that changes no position. Its variables are filled in already.
    pub(super) fn remember(&mut self, action: &Node, is_sure: bool) -> Followed {
        let path = written(action).next().unwrap_or_default();
        let tags = match action.name() {
            "set_variable" => {
                let is_drawn = action.get("rand").is_some();
                self.world.spend(if is_drawn { 10 * MAX_OPTIONS } else { 0 })?;
                let value = if is_drawn { self.roll(action, is_sure) } else { self.new_value(action) };
                self.events.variables.set(path, value.as_deref().unwrap_or(UNKNOWN));
                return Ok(());
            }
            "clear_variable" => {
                for path in list(action.text("name")) {
                    self.events.variables.clear(path);
                }
                return Ok(());
            }
            "set_variables" => new_tags(action),
            "store_locations" => self.scope().locations(&without(action, &["variable", "mode"])).map(places),
            "store_starting_location" => self.starting_location(action).map(|at| places(vec![at])),
            _ => None,
        };
        match (tags, action.text("mode")) {
            (Some(tags), mode @ ("" | "always_clear" | "append")) => self.store(path, &tags, mode == "append")?,
            (Some(tags), "replace") if action.name() == "set_variables" => self.store(path, &tags, false)?,
            _ => self.forget_written(action),
        }
        Ok(())
    }

    pub(super) fn store(&mut self, path: &str, tags: &[Node], appends: bool) -> Followed {
        self.world.spend(tags.iter().map(weight).sum())?;
        self.events.variables.store(path, tags, appends);
        Ok(())
    }

    pub(super) fn copy(&mut self, from: &str, to: &str) -> Followed {
        match self.events.variables.array(from) {
            Some(tags) => return self.store(to, &tags, false),
            None => self.events.variables.doubt(to),
        }
        Ok(())
    }

    pub(super) fn forget_written(&mut self, action: &Node) {
        let asked = list(if action.name() == "get_global_variable" { action.text("to_local") } else { "" });
        let by_default =
            if is_among("store_starting_location text_input", action.name()) { "location input" } else { "" };
        for path in written(action).chain(asked).chain(by_default.split_whitespace()) {
            self.events.variables.doubt(path);
        }
    }

    /// The value that a `[set_variable]` draws. If that is not known, neither are the action's later draws.
    fn roll(&mut self, action: &Node, is_sure: bool) -> Option<String> {
        if is_sure
            && action.attributes().len() == 2
            && let Some(mut options) = options(action.text("rand"))
            && options.len() > 1
            && let Ok(index) = self.draws.below(options.len() as u32)
        {
            return Some(options.swap_remove(index as usize));
        }
        self.draws = Draws::unknown("[set_variable] rand");
        None
    }

    /// The value that a `[set_variable]` gives, where it copies or counts in whole numbers.
    fn new_value(&self, action: &Node) -> Option<String> {
        let mut operations = action.attributes().filter(|(key, _)| *key != "name");
        let (key, operand) = operations.next()?;
        if operations.next().is_some() || !action.children().is_empty() {
            return None;
        }
        let number = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<i32>().ok() };
        let operands = || Some((number(&self.events.variables.text(action.text("name"))?)?, number(operand)?));
        match key {
            "value" => Some(operand.to_owned()),
            "to_variable" => self.events.variables.text(operand),
            "add" => operands().and_then(|(a, b)| a.checked_add(b)).map(|it| it.to_string()),
            "sub" => operands().and_then(|(a, b)| a.checked_sub(b)).map(|it| it.to_string()),
            "multiply" => operands().and_then(|(a, b)| a.checked_mul(b)).map(|it| it.to_string()),
            _ => None,
        }
    }

    fn starting_location(&self, action: &Node) -> Option<Hex> {
        if !action.children().is_empty() {
            return None;
        }
        let side = SideId(action.text("side").parse().ok()?);
        Map::from_rows(self.world.save.snapshot.text("map_data")).ok()?.location(&side.to_string())
    }
}

/// The values in a list such as `1..3,hills`, in the order of the draws that choose them: a range counts down.
fn options(text: &str) -> Option<Vec<String>> {
    let mut options = Vec::new();
    for part in text.split(',').map(str::trim) {
        match part.split_once("..") {
            _ if part.is_empty() || part.contains('$') => return None,
            Some((low, high)) => {
                let (low, high) = (low.parse::<i32>().ok()?, high.parse::<i32>().ok()?);
                if low > high || options.len().saturating_add(high.abs_diff(low) as usize) > MAX_OPTIONS {
                    return None;
                }
                options.extend((low..=high).rev().map(|number| number.to_string()));
            }
            None => options.push(part.to_owned()),
        }
    }
    Some(options)
}

/// The tags that a `[set_variables]` spells out.
fn new_tags(action: &Node) -> Option<Vec<Node>> {
    let is_plain = action.children().iter().all(|tag| is_among("value literal", tag.name()));
    (is_plain && action.get("to_variable").is_none() && !has_unknown(action)).then(|| action.children().to_vec())
}

/// Hexes as a variable holds them, column by column.
fn places(mut hexes: Vec<Hex>) -> Vec<Node> {
    hexes.sort_by_key(|at| (at.x, at.y));
    let place = |at| {
        let mut tag = partial();
        set_hex(&mut tag, at);
        tag
    };
    hexes.into_iter().map(place).collect()
}
