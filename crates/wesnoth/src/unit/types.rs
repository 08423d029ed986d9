//! The contents of `[units]`: unit types, movement types, races and traits.

use std::collections::{BTreeMap, BTreeSet};

use warcouncil_wml::Node;

use super::MAX_ADVANCEMENTS;
use super::registry::Registry;
use crate::rule::Formula;
use crate::terrain::Table;
use crate::values::{Values, int, list};

/// The longest chain of `[base_unit]`s. It also ends a circle.
const MAX_BASES: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct UnitTypes {
    types: BTreeMap<String, Node>,
    move_types: BTreeMap<String, Node>,
    races: BTreeMap<String, Node>,
    traits: Vec<Node>,
    /// `[resistance_defaults]` and `[terrain_defaults]`, with which add-ons extend the movement types of others.
    defaults: Vec<Node>,
    pub(crate) registry: Registry,
    /// The events of each type, of its genders and variations, and of its rules.
    events: BTreeMap<String, Vec<Node>>,
}

impl UnitTypes {
    /// Takes in a `[units]` tag. The first definition of an id stands.
    pub(crate) fn add(&mut self, mut units: Node) {
        for mut tag in units.children_mut().drain(..) {
            let mut events = Vec::new();
            take_events(&mut tag, &mut events);
            if tag.name() == "unit_type" {
                self.events.entry(tag.text("id").to_owned()).or_insert(events);
            }
            match tag.name() {
                "unit_type" => _ = self.types.entry(tag.text("id").to_owned()).or_insert(tag),
                "movetype" => _ = self.move_types.entry(tag.text("name").to_owned()).or_insert(tag),
                "race" => _ = self.races.entry(tag.text("id").to_owned()).or_insert(tag),
                "abilities" | "weapon_specials" => self.registry.add(&tag),
                "trait" => self.traits.push(tag),
                "resistance_defaults" | "terrain_defaults" => self.defaults.push(tag),
                _ => {}
            }
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(String::as_str)
    }

    /// These types and all that they can become by levelling up.
    pub(crate) fn with_successors<'a>(&'a self, ids: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
        let (mut found, mut open) = (BTreeSet::new(), ids.collect::<Vec<_>>());
        while let Some(id) = open.pop() {
            if id != "null" && found.insert(id) {
                open.extend(list(self.inherited(id, "advances_to")).take(MAX_ADVANCEMENTS));
            }
        }
        found.into_iter()
    }

    /// The events that come into a game with a unit of this type.
    pub(crate) fn events<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Node> {
        let base = |id: &&str| Some(self.types.get(*id)?.child("base_unit")?.text("id"));
        std::iter::successors(Some(id), base).take(MAX_BASES).filter_map(|id| self.events.get(id)).flatten()
    }

    /// A type with its bases, its gender and its variation merged in. An empty gender is the type's first. The
    /// game drops a gender that is written inside a variation.
    pub(crate) fn resolve(&self, id: &str, gender: &str, variation: &str) -> Option<Node> {
        let mut kind = self.with_bases(id, 0)?;
        let gender =
            if gender.is_empty() { list(kind.text("gender")).next().unwrap_or("male") } else { gender }.to_owned();
        if matches!(&*gender, "male" | "female")
            && let Some(part) = kind.child(&gender).cloned()
        {
            kind = specialise(kind, part, true);
        }
        let part =
            kind.all("variation").find(|part| !variation.is_empty() && part.text("variation_id") == variation).cloned();
        if let Some(part) = part {
            kind = specialise(kind, part, false);
        }
        kind.set("gender", &gender);
        Some(kind)
    }

    /// The genders that a type lists.
    pub(crate) fn genders(&self, id: &str) -> Vec<&str> {
        list(self.inherited(id, "gender")).collect()
    }

    /// The value of a key in a type, or else in the nearest of its bases that has one.
    fn inherited(&self, id: &str, key: &str) -> &str {
        let base = |kind: &&Node| self.types.get(kind.child("base_unit")?.text("id"));
        let mut lineage = std::iter::successors(self.types.get(id), base).take(MAX_BASES);
        lineage.find_map(|kind| kind.get(key)).unwrap_or_default()
    }

    fn with_bases(&self, id: &str, depth: usize) -> Option<Node> {
        if depth >= MAX_BASES {
            return None;
        }
        let own = self.types.get(id)?;
        let Some(base) = own.child("base_unit") else { return Some(own.clone()) };
        let mut kind = self.with_bases(base.text("id"), depth + 1)?;
        kind.merge(own);
        Some(kind)
    }

    pub(crate) fn race(&self, kind: &Node) -> Option<&Node> {
        self.races.get(kind.text("race"))
    }

    /// The traits that a type has from itself and from its race.
    pub(super) fn own_traits<'a>(&'a self, kind: &'a Node) -> impl Iterator<Item = &'a Node> {
        let race = if kind.flag("ignore_race_traits") == Some(true) { None } else { self.race(kind) };
        race.into_iter().chain([kind]).flat_map(|tag| tag.all("trait"))
    }

    /// The traits that a new unit of the type can be given, in the order in which the game's dice count them.
    pub(crate) fn trait_pool<'a>(&'a self, kind: &'a Node) -> Vec<&'a Node> {
        let race = self.race(kind);
        let mut pool = Vec::new();
        if kind.flag("ignore_race_traits") != Some(true) {
            if race.is_none_or(|race| race.flag("ignore_global_traits") != Some(true)) {
                pool.extend(&self.traits);
            }
            let is_neutral = kind.filled("alignment").is_none_or(|alignment| alignment == "neutral");
            let of_race = race.into_iter().flat_map(|race| race.all("trait"));
            pool.extend(of_race.filter(|tag| !(is_neutral && tag.text("id") == "fearless")));
        }
        pool.extend(kind.all("trait"));
        pool
    }

    pub(super) fn every_trait(&self) -> impl Iterator<Item = &Node> {
        self.traits.iter().chain(self.races.values().chain(self.types.values()).flat_map(|tag| tag.all("trait")))
    }

    /// One of a type's tables, such as `defense`: that of its movement type, with its own entries on top.
    pub(super) fn table(&self, kind: &Node, name: &str) -> Table {
        let mut table = Table::new();
        if let Some(move_type) = self.move_types.get(kind.text("movement_type")) {
            overwrite(&mut table, move_type.all(name));
            self.fill_in_defaults(&mut table, move_type, name);
        }
        overwrite(&mut table, kind.all(name));
        table
    }

    fn fill_in_defaults(&self, table: &mut Table, move_type: &Node, name: &str) {
        for defaults in &self.defaults {
            let values = match defaults.name() {
                "resistance_defaults" => (name == "resistance").then_some(defaults),
                _ => defaults.child(name).or_else(|| defaults.child(name.trim_end_matches("_costs"))),
            };
            let (id, Some(values)) = (defaults.text("id"), values) else { continue };
            let default = if table.contains_key(id) { None } else { values.get("default") };
            let Some(text) = values.get(move_type.text("name")).or(default) else { continue };
            let entry = |path: &str| match path.split_once('.') {
                None => table.get(path).copied(),
                Some((other, key)) => move_type.child(other).or(move_type.child(&format!("{other}_costs")))?.int(key),
            };
            // Only brackets make a formula.
            let value =
                if text.starts_with('(') { Formula::parse(text).and_then(|it| it.evaluate(&entry)) } else { int(text) };
            table.insert(id.into(), value.unwrap_or(0));
        }
    }
}

fn take_events(tag: &mut Node, events: &mut Vec<Node>) {
    events.extend(tag.children_mut().extract_if(.., |child| child.name() == "event"));
    for child in tag.children_mut() {
        take_events(child, events);
    }
}

/// A `[male]`, `[female]` or `[variation]` as a type of its own.
fn specialise(mut kind: Node, part: Node, inherits_by_default: bool) -> Node {
    if !part.flag("inherit").unwrap_or(inherits_by_default) {
        return part;
    }
    kind.children_mut().retain(|child| !matches!(child.name(), "male" | "female"));
    kind.merge(&part);
    kind
}

pub(super) fn overwrite<'a>(table: &mut Table, tags: impl Iterator<Item = &'a Node>) {
    for tag in tags {
        table.extend(tag.attributes().filter_map(|(key, _)| Some((key.into(), tag.int(key)?))));
    }
}

/// Applies a campaign's `[modify_unit_type]`.
pub(super) fn modify(kind: &mut Node, change: &Node) {
    if let Some(experience) = change.filled("set_experience") {
        kind.set("experience", experience);
    }
    let types = list(change.get("set_advances_to").unwrap_or(kind.text("advances_to")))
        .chain(list(change.text("add_advancement")));
    let types: Vec<_> =
        types.filter(|id| !list(change.text("remove_advancement")).any(|removed| removed == *id)).collect();
    kind.set("advances_to", &types.join(","));
}
