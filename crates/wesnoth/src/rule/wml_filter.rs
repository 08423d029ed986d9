//! `[filter_wml]`, which tests a unit as a save writes it, and the other tests that need the saved unit.

use std::collections::BTreeSet;

use warcouncil_tactics::{Condition, Note, Topic, Unit};
use warcouncil_wml::Node;

use super::filter::{Translated, any, is_logic, status, with_logic};
use super::{Subject, Translator, Unknown};
use crate::values::{flag, int};

/// Each is tried on every unit.
const MAX_TESTS: usize = 2000;

/// What rules ask of the saved units. It is known only once every rule has been read, and is answered then.
#[derive(Default)]
pub(crate) struct SavedTests {
    /// Patterns for a `[variables]` or a `[modifications]`. A unit that matches one gets the tag `wml:INDEX`.
    patterns: Vec<Node>,
    /// The variables that formulas read.
    pub(super) variables: BTreeSet<String>,
}

impl SavedTests {
    /// Gives a unit and its advancements the tags and numbers that the rules look for.
    pub(crate) fn answer(&self, unit: &mut Unit, saved: &Node, modifications: &Node) {
        let nothing = Node::default();
        let variables = saved.child("variables").unwrap_or(&nothing);
        for (index, pattern) in self.patterns.iter().enumerate() {
            if matches(if pattern.name() == "variables" { variables } else { modifications }, pattern) {
                unit.tags.push(format!("wml:{index}"));
            }
        }
        for (key, value) in variables.attributes().filter(|(key, _)| self.variables.contains(*key)) {
            match value.parse().ok().or(flag(value).map(i32::from)) {
                Some(number) => {
                    unit.numbers.extend([(format!("wml_vars.{key}"), number), (format!("has wml_vars.{key}"), 1)])
                }
                None => unit.notes.push(Note::new(Topic::Anything, "[variables]", Unknown::key(key, value).0)),
            }
        }
        for form in &mut unit.advancements {
            self.answer(form, saved, modifications);
        }
    }
}

/// Whether a tag has each key of the pattern with that value, and a match for each of its tags.
fn matches(tag: &Node, pattern: &Node) -> bool {
    let has = |(key, wanted)| {
        tag.get(key).is_some_and(|value| value == wanted || flag(value).is_some_and(|on| flag(wanted) == Some(on)))
    };
    pattern.children().iter().fold(pattern.attributes().all(has), |so_far, child| match child.name() {
        "and" => so_far && matches(tag, child),
        "or" => so_far || matches(tag, child),
        "not" => so_far && !matches(tag, child),
        name => so_far && tag.all(name).any(|own| matches(own, child)),
    })
}

/// The same for a pattern that may hold variables or wildcards; none if it does.
pub(crate) fn matches_pattern(tag: &Node, pattern: &Node) -> Option<bool> {
    is_plain(pattern, usize::MAX).then(|| matches(tag, pattern))
}

/// Whether a pattern is all literal, and has its tags no deeper than this.
fn is_plain(pattern: &Node, depth: usize) -> bool {
    let fits =
        |child: &Node| if is_logic(child) { is_plain(child, depth) } else { depth > 0 && is_plain(child, depth - 1) };
    pattern.attributes().all(|(key, value)| !key.starts_with("glob_on_") && !value.contains('$'))
        && pattern.children().iter().all(fits)
}

impl Translator<'_> {
    pub(super) fn wml_filter(&mut self, filter: &Node) -> Translated {
        let mut parts = Vec::new();
        for (key, value) in filter.attributes() {
            parts.push(self.wml_key(key, value).ok_or_else(|| Unknown::key(key, value))?);
        }
        let mut follows_or = false;
        for child in filter.children() {
            match child.name() {
                "or" => follows_or = true,
                "and" | "not" => {}
                _ if follows_or => return Err(Unknown::tag(filter)),
                "status" => parts.push(statuses(child)?),
                _ => parts.push(self.saved_part(child).ok_or_else(|| Unknown::tag(child))?),
            }
        }
        with_logic(filter, parts, |inner| self.wml_filter(inner))
    }

    fn wml_key(&mut self, key: &str, value: &str) -> Option<Condition> {
        match (key, value) {
            ("moves", "$this_unit.max_moves") => Some(Condition::Unmoved),
            ("hitpoints", _) => int(value).map(|hp| Condition::HitPoints(hp..=hp)),
            _ if value.is_empty() || value.contains(['$', ',']) => None,
            (
                "type" | "race" | "gender" | "id" | "role" | "variation" | "alignment" | "usage" | "side" | "level",
                _,
            )
            | ("canrecruit", "yes") => self.unit_key(key, value, Subject::Anybody),
            _ => None,
        }
    }

    /// A test of the saved unit's `[variables]` or `[modifications]`.
    pub(crate) fn saved_part(&mut self, pattern: &Node) -> Option<Condition> {
        match pattern.name() {
            // Of the variables, only so much is kept.
            "variables" if is_plain(pattern, 1) => self.watch_variables_in(pattern)?,
            "modifications" if is_plain(pattern, usize::MAX) => {}
            _ => return None,
        }
        let patterns = &mut self.saved.as_mut()?.patterns;
        let index = patterns.iter().position(|known| known == pattern).unwrap_or(patterns.len());
        if index == MAX_TESTS {
            return None;
        } else if index == patterns.len() {
            patterns.push(pattern.clone());
        }
        Some(Condition::Tagged(vec![format!("wml:{index}")]))
    }

    fn watch_variables_in(&mut self, pattern: &Node) -> Option<()> {
        for (key, _) in pattern.attributes() {
            self.watch_variable(key)?;
        }
        for child in pattern.children() {
            self.watch_variables_in(child)?;
        }
        Some(())
    }
}

fn statuses(pattern: &Node) -> Translated {
    if !is_plain(pattern, 0) {
        return Err(Unknown::tag(pattern));
    }
    // A status that is off is not written, so nothing but `yes` is ever found.
    let parts =
        pattern.attributes().map(|(name, value)| if flag(value) == Some(true) { status(name) } else { any([]) });
    with_logic(pattern, parts.collect(), statuses)
}
