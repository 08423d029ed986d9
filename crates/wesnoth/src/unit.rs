//! Units: a type, then the effects of traits and items, then whatever the save states itself.

mod attack;
mod draft;
mod effect;
mod registry;
mod types;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use warcouncil_tactics::{AbilityKind, Board, Hex, Note, SideId, Status, Topic, Unit};
use warcouncil_wml::Node;

use self::draft::Draft;
pub(crate) use self::effect::is_cosmetic;
pub(crate) use self::types::UnitTypes;
use crate::effort::{Effort, MAX_UNIT, weight};
use crate::error::closest_of_unordered;
use crate::rule::{Translator, is_mark};
use crate::terrain::Footings;
use crate::values::{Values, list, owned_list};
use crate::{Error, GameData, Series};

/// The most forms that one unit may choose between when it levels up.
const MAX_ADVANCEMENTS: usize = 64;

/// Begins the tag that says which variation of a corpse a unit rises as.
pub(crate) const UNDEAD_VARIATION: &str = "undead_variation:";

/// A fresh unit of one of the game's types, for [`GameData::unit`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recruit {
    /// The id of the type, such as `Elvish Fighter`.
    pub type_id: String,
    /// The id of a variation of the type; empty for none.
    pub variation: String,
    /// The ids of its traits, such as `strong`. Those that the type must have are added.
    pub traits: Vec<String>,
    /// The percentage by which the experience needed for a level is scaled. Default: 100.
    pub experience_modifier: i32,
}

impl Recruit {
    /// A unit with no optional traits.
    #[must_use]
    pub fn new(type_id: impl Into<String>) -> Self {
        Self { type_id: type_id.into(), variation: String::new(), traits: Vec::new(), experience_modifier: 100 }
    }
}

impl GameData {
    /// A whole, rested unit for `board`. Terrain whose code the game does not know counts as its `class`.
    pub fn unit(&self, recruit: &Recruit, side: SideId, at: Hex, board: &Board) -> Result<Unit, Error> {
        let Recruit { type_id, variation, .. } = recruit;
        let unknown_type = || Error::UnknownUnitType {
            type_id: type_id.clone(),
            add_ons: Vec::new(),
            closest: closest_of_unordered(type_id, self.unit_types()),
        };
        let unknown_option = |name: &str, known: &mut dyn Iterator<Item = &str>| Error::UnknownOption {
            type_id: type_id.clone(),
            name: name.to_owned(),
            closest: closest_of_unordered(name, known),
        };
        let kind = self.units.resolve(type_id, "", "").ok_or_else(unknown_type)?;
        let mut variations = kind.all("variation").map(|tag| tag.text("variation_id"));
        if !variation.is_empty() && !variations.clone().any(|id| id == variation) {
            return Err(unknown_option(variation, &mut variations));
        }
        let traits = || self.units.own_traits(&kind).chain(self.units.every_trait());
        let mut modifications = Node::new("modifications");
        for id in &recruit.traits {
            let found = traits().find(|tag| tag.text("id") == id);
            let found = found.ok_or_else(|| unknown_option(id, &mut traits().map(|tag| tag.text("id"))))?;
            modifications.children_mut().push(found.clone());
        }
        let mut saved = Node::new("unit");
        saved.set("type", type_id);
        saved.set("variation", variation);
        saved.children_mut().push(modifications);
        let mut builder = Builder::new(self, board, None, recruit.experience_modifier);
        let mut unit = builder.unit(&saved, side, at).ok_or_else(unknown_type)?;
        unit.notes.extend(self.install().series.and_then(Series::untested));
        Ok(unit)
    }
}

/// One way to level up.
pub(crate) enum Promotion {
    /// To the type with this id.
    To(String),
    /// Within its type, by this `[advancement]`.
    Within(Node),
}

/// Builds the units of one board.
pub(crate) struct Builder<'a> {
    data: &'a GameData,
    pub(crate) rules: Translator<'a>,
    footings: Footings,
    effort: Effort,
    experience_modifier: i32,
    /// The scenario's `[modify_unit_type]`s.
    pub(crate) type_changes: Vec<&'a Node>,
    /// Types by id, gender and variation.
    resolved: FxHashMap<[String; 3], Option<Rc<Node>>>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(data: &'a GameData, board: &'a Board, series: Option<Series>, experience_modifier: i32) -> Self {
        let series = series.or(data.install().series).unwrap_or(Series::V1_18);
        let (rules, footings) = (Translator::new(board, &data.units, series), Footings::new(&data.terrains, board));
        let (effort, type_changes, resolved) = Default::default();
        Self { data, rules, footings, effort, experience_modifier, type_changes, resolved }
    }

    /// The bytes of rules that have been copied.
    pub(crate) fn effort(&self) -> usize {
        self.effort.spent()
    }

    /// Whether the units so far took more than their share. The last of them is then incomplete.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.effort.is_exhausted()
    }

    /// The unit in a `[unit]` tag; `None` if its type is needed and unknown.
    pub(crate) fn unit(&mut self, saved: &'a Node, side: SideId, at: Hex) -> Option<Unit> {
        self.rules.variables = saved.child("variables");
        self.build(saved, side, at)
    }

    fn build(&mut self, saved: &Node, side: SideId, at: Hex) -> Option<Unit> {
        // Up to 1.14, a unit states all that it is, and so needs no type.
        let complete = self.rules.series < Series::V1_16
            && saved.get("max_hitpoints").is_some()
            && saved.child("movement_costs").is_some();
        // A variation with an id of its own is saved under that id, and names the type that holds it.
        let holder = saved.filled("parent_type").unwrap_or(saved.text("type"));
        let kind = self.resolve(holder, saved).or_else(|| complete.then(Rc::default))?;
        let mut draft = self.modified(saved.text("type"), &kind, saved, side, at);
        if complete {
            draft.forget_type();
        }
        if self.rules.series >= Series::V1_18 {
            // In 1.16, an object that once slowed its bearer does so again each time that the game is loaded.
            for passing in [Status::Poisoned, Status::Slowed, Status::Petrified] {
                draft.unit.statuses.set(passing, false);
            }
        }
        draft.overrule(saved);
        self.effort.spend(1, weight(&kind) + weight(saved));
        let bulk = weight(&kind) - kind.all("advancement").map(weight).sum::<usize>() + weight(saved);
        let advancements = self.advancements(&mut draft, saved, bulk);
        let mut unit = self.finish(draft);
        unit.advancements = advancements;
        Some(unit)
    }

    /// A whole unit of a type, with only the traits that it must have.
    pub(crate) fn fresh(&mut self, type_id: &str, variation: &str, side: SideId) -> Option<Unit> {
        let mut tag = Node::new("unit");
        tag.set("type", type_id);
        tag.set("variation", variation);
        self.rules.variables = None;
        self.build(&tag, side, Hex::default())
    }

    /// What the unit in a `[unit]` tag can choose at its next level, in the game's order.
    pub(crate) fn promotions(&mut self, saved: &Node) -> Vec<Promotion> {
        let holder = saved.filled("parent_type").unwrap_or(saved.text("type"));
        let Some(kind) = self.resolve(holder, saved) else { return Vec::new() };
        let mut draft = self.modified(saved.text("type"), &kind, saved, SideId(1), Hex::default());
        draft.overrule(saved);
        let own =
            draft.advancements.iter().filter(|it| is_available(it, &draft, saved)).cloned().map(Promotion::Within);
        draft.advances_to.iter().cloned().map(Promotion::To).chain(own).take(MAX_ADVANCEMENTS).collect()
    }

    /// A unit that only blocks its hex, in place of one whose type is unknown.
    pub(crate) fn stand_in(&mut self, saved: &Node, side: SideId, at: Hex) -> Unit {
        let mut draft = self.modified(saved.text("type"), &Node::default(), saved, side, at);
        draft.overrule(saved);
        draft.unit.notes.push(Note::new(Topic::Anything, "[unit_type]", format!("id={}", saved.text("type"))));
        self.finish(draft)
    }

    fn resolve(&mut self, type_id: &str, saved: &Node) -> Option<Rc<Node>> {
        let key = [type_id, saved.text("gender"), saved.text("variation")];
        let resolve = || {
            let mut kind = self.data.units.resolve(key[0], key[1], key[2])?;
            if !self.effort.spend(1, weight(&kind) + self.type_changes.iter().copied().map(weight).sum::<usize>()) {
                return Some(Rc::default());
            }
            for change in self.type_changes.iter().filter(|change| list(change.text("type")).any(|id| id == type_id)) {
                if self.effort.spend(kind.text("advances_to").len(), weight(change)) {
                    types::modify(&mut kind, change);
                }
            }
            kind.children_mut().retain(|child| !matches!(child.name(), "variation" | "male" | "female"));
            let mut allowance = MAX_UNIT;
            let fits = self.data.units.registry.expand(&mut kind, &mut allowance);
            self.effort.spend(1, if fits { MAX_UNIT - allowance } else { usize::MAX });
            Some(Rc::new(kind))
        };
        self.resolved.entry(key.map(String::from)).or_insert_with(resolve).clone()
    }

    /// The unit's `[modifications]` as the game holds them once it has loaded the save.
    pub(crate) fn modifications(&mut self, saved: &Node) -> Node {
        let kind = self.resolve(saved.filled("parent_type").unwrap_or(saved.text("type")), saved).unwrap_or_default();
        let mut all = Node::default();
        all.children_mut().extend(with_required_traits(saved, self.data.units.own_traits(&kind)).into_iter().cloned());
        all
    }

    /// A unit of the type, with the saved unit's identity and modifications.
    fn modified(&mut self, type_id: &str, kind: &Node, saved: &Node, side: SideId, at: Hex) -> Draft {
        let mut draft =
            Draft::new(Unit::new(type_id, side, at, 1, 1, []), kind, saved, &self.data.units, self.experience_modifier);
        let modifications = with_required_traits(saved, self.data.units.own_traits(kind));
        // An effect's filter sees the traits that come after it too.
        let traits = modifications.iter().filter(|tag| tag.name() == "trait");
        draft.unit.tags.extend(traits.map(|tag| format!("trait:{}", tag.text("id"))));
        for modification in modifications {
            draft.modify(modification, &mut self.rules, &mut self.effort);
        }
        draft
    }

    /// The forms that the unit can take at its next level: other types, and advancements within its type.
    /// `bulk` is the weight of the WML that the unit is made of, which each form copies.
    fn advancements(&mut self, draft: &mut Draft, saved: &Node, bulk: usize) -> Vec<Unit> {
        let mut forms = Vec::new();
        // A campaign may give a type hundreds of these, and no form needs a copy.
        let own = std::mem::take(&mut draft.advancements);
        for type_id in draft.advances_to.clone().iter().take(MAX_ADVANCEMENTS) {
            let kind = self.resolve(type_id, saved);
            if !self.effort.spend(1, bulk + kind.as_deref().map_or(0, weight)) {
                return forms;
            }
            let form = match kind {
                Some(kind) => self.modified(type_id, &kind, saved, draft.unit.side, draft.unit.at),
                None => {
                    draft.unit.notes.push(Note::new(Topic::Combat, "[unit_type]", format!("id={type_id}")));
                    draft.clone()
                }
            };
            forms.push(self.finish(form));
        }
        let taken = saved.child("modifications").map_or(0, |tag| tag.children().len());
        let own = if self.effort.spend(own.len(), 8 * taken) { &own[..] } else { &[] };
        for advancement in own.iter().filter(|it| is_available(it, draft, saved)).take(MAX_ADVANCEMENTS - forms.len()) {
            if !self.effort.spend(1, bulk + weight(advancement)) {
                return forms;
            }
            let mut form = draft.clone();
            form.modify(advancement, &mut self.rules, &mut self.effort);
            forms.push(self.finish(form));
        }
        for form in &mut forms {
            (form.hp, form.experience, form.upkeep) = (form.max_hp, 0, draft.unit.upkeep);
        }
        forms
    }

    fn finish(&mut self, draft: Draft) -> Unit {
        let tags = draft.tags();
        let Draft { mut unit, attacks, abilities, tables, resistance, .. } = draft;
        self.rules.set_owner(&unit);
        unit.tags = tags;
        unit.footing = self.footings.of(&tables, |terrains| _ = self.effort.spend(terrains, 16));
        unit.damage_taken = resistance.iter().map(|(kind, &percent)| (kind.to_string(), percent)).collect();
        for attack in &attacks {
            let mut weapon = attack.weapon.clone();
            let specials = attack.specials.iter();
            weapon.specials = specials.flat_map(|rule| self.rules.specials(rule, &mut weapon.notes)).collect();
            if !attack.reaches_neighbours {
                (weapon.attacks, weapon.defends) = (false, false);
            }
            unit.weapons.push(weapon);
        }
        for rule in &abilities {
            if !is_mark(rule) {
                unit.abilities.extend(self.rules.abilities(rule, &mut unit.notes));
            } else if self.rules.mentions.is_some() {
                self.rules.abilities(rule, &mut unit.notes);
            }
        }
        unit.tags.append(&mut self.rules.owner_tags);
        // The game pools the limits of a unit's lights, also those that a light has no use for itself.
        let has_light = |sign: i32| {
            let mut kinds = unit.abilities.iter().map(|ability| &ability.kind);
            kinds.any(|kind| matches!(kind, AbilityKind::Illuminates { light, .. } if light.signum() == sign))
        };
        if has_light(1) && has_light(-1) {
            unit.notes.push(Note::new(Topic::Anything, "[illuminates]", "min_value,max_value"));
        }
        unit
    }
}

/// Whether the unit may take an `[advancement]` now.
fn is_available(advancement: &Node, draft: &Draft, saved: &Node) -> bool {
    let taken = |id: &str| {
        let modifications = saved.child("modifications").map_or(&[][..], Node::children);
        modifications
            .iter()
            .filter(|tag| matches!(tag.name(), "advancement" | "advance") && tag.text("id") == id)
            .count()
    };
    let met = |key| {
        let ids = owned_list(advancement.text(key));
        let times = |id: &String| ids.iter().filter(|other| *other == id).count();
        ids.iter().take(100).map(|id| taken(id) >= times(id)).collect::<Vec<_>>()
    };
    let has_room = usize::try_from(advancement.int("max_times").unwrap_or(1))
        .map_or(true, |most| taken(advancement.text("id")) < most);
    let held_back = advancement.flag("strict_amla") == Some(true) && !draft.advances_to.is_empty();
    has_room && !held_back && !met("require_amla").contains(&false) && !met("exclude_amla").contains(&true)
}

/// The saved modifications, and those of the type's traits that it must have and the save omits.
fn with_required_traits<'a>(saved: &'a Node, traits: impl Iterator<Item = &'a Node>) -> Vec<&'a Node> {
    let own = saved.child("modifications").map_or(&[][..], Node::children);
    let is_missing = |tag: &&Node| !own.iter().any(|had| had.name() == "trait" && had.get("id") == tag.get("id"));
    let required = traits.filter(|tag| tag.text("availability") == "musthave");
    own.iter().chain(required.filter(is_missing)).collect()
}
