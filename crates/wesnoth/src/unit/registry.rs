//! From 1.19, `[units]` defines abilities and specials once, and units name them in lists.

use std::collections::BTreeMap;

use warcouncil_wml::Node;

use crate::effort::weight;
use crate::tags::child_mut;
use crate::values::{Values, list};

#[derive(Debug, Default)]
pub(crate) struct Registry {
    abilities: BTreeMap<String, Node>,
    specials: BTreeMap<String, Node>,
}

impl Registry {
    /// Takes in an `[abilities]` or a `[weapon_specials]`. The first definition of an id stands.
    pub(super) fn add(&mut self, tag: &Node) {
        let rules = if tag.name() == "abilities" { &mut self.abilities } else { &mut self.specials };
        for rule in tag.children() {
            rules.entry(rule.filled("unique_id").unwrap_or(rule.text("id")).to_owned()).or_insert_with(|| rule.clone());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.abilities.is_empty() && self.specials.is_empty()
    }

    /// Writes out the rules that are named in a tag or below it. `false` if they weigh more than the `allowance`.
    pub(crate) fn expand(&self, tag: &mut Node, allowance: &mut usize) -> bool {
        if !tag.children_mut().iter_mut().all(|child| self.expand(child, allowance)) {
            return false;
        }
        for (key, holder, known) in
            [("abilities_list", "abilities", &self.abilities), ("specials_list", "specials", &self.specials)]
        {
            let mut rules = Vec::new();
            for rule in list(tag.text(key)).filter_map(|name| known.get(name)) {
                let Some(left) = allowance.checked_sub(weight(rule)) else { return false };
                *allowance = left;
                rules.push(rule.clone());
            }
            if !rules.is_empty() {
                let holder = if tag.name() == "set_specials" { &mut *tag } else { child_mut(tag, holder) };
                holder.children_mut().splice(0..0, rules);
            }
        }
        true
    }
}
