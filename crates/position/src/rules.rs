//! Weapon specials and abilities: the usual ones by name, and those that a file defines.

use std::collections::BTreeMap;

use warcouncil_tactics::ranges::{COUNT, PERCENT, ROUNDS, SIGNED};
use warcouncil_tactics::{
    Ability, AbilityKind, ActiveOn, Amount, AppliesTo, Aura, Modifier, Note, Overwrites, PoisonCare, Script, Special,
    SpecialKind, Term, Topic, Trigger,
};

use crate::Name;
use crate::condition::{directions, when};
use crate::formula::formula;
use crate::map::Map;
use crate::node::{Fields, Node};

const STANDARD_SPECIALS: &str =
    "backstab berserk charge deflect drain firststrike magical marksman petrify plague poison slow swarm";
const STANDARD_ABILITIES: &str = "cures diversion feeding heals+4 heals+8 illuminates leadership nightstalk \
    regenerates skirmisher steadfast teleport";
const SPECIAL_KINDS: &str = "chance_to_hit damage strikes drain heal_on_hit berserk swarm damage_type firststrike slow \
    poison petrify plague disable label";
const ABILITY_KINDS: &str = "skirmisher teleport hides leadership illuminates resistance heals special feeding label";

/// The tables under one top-level key, such as `[special.NAME]`, by name.
pub type Definitions<'a> = BTreeMap<&'a str, Node<'a>>;

pub fn definitions<'a>(root: &mut Fields<'a>, key: &'static str) -> Definitions<'a> {
    root.get(key).map(Node::entries).unwrap_or_default().into_iter().map(|(_, node)| (node.key, node)).collect()
}

pub struct Rules<'a> {
    pub map: Map,
    pub specials: Definitions<'a>,
    pub abilities: Definitions<'a>,
}

impl Rules<'_> {
    /// Reads every definition, so that mistakes show even in those that nothing uses.
    pub fn check(&self) {
        for &node in self.specials.values() {
            self.define_special(node);
        }
        for &node in self.abilities.values() {
            self.define_ability(node);
        }
    }

    /// The special that `node` names.
    pub fn special(&self, node: Node<'_>) -> Option<Special> {
        let name = node.text()?;
        match self.specials.get(name) {
            Some(definition) => self.define_special(*definition),
            None => Special::standard(name).or_else(|| {
                node.unknown(Name::Special, self.specials.keys().copied().chain(STANDARD_SPECIALS.split(' ')))
            }),
        }
    }

    /// The ability that `node` names.
    pub fn ability(&self, node: Node<'_>) -> Option<Ability> {
        let name = node.text()?;
        node.reader.spend(8);
        match self.abilities.get(name) {
            Some(definition) => self.define_ability(*definition),
            None => Ability::standard(name).or_else(|| {
                node.unknown(Name::Ability, self.abilities.keys().copied().chain(STANDARD_ABILITIES.split(' ')))
            }),
        }
    }

    fn define_special(&self, node: Node<'_>) -> Option<Special> {
        let mut fields = node.fields()?;
        let Some(kind) = special_kind(&mut fields) else { return fields.abandon() };
        let mut special = Special::new(node.key, kind);
        fields.update("id", &mut special.id, Node::string);
        fields.update("name", &mut special.name, Node::label);
        special.tags = fields.each("tags", Node::string);
        if matches!(special.kind, SpecialKind::Berserk(_) | SpecialKind::Swarm { .. }) {
            fields.update("stacks", &mut special.stacks, Node::flag);
        }
        fields.update("active_on", &mut special.active_on, active_on);
        fields.update("applies_to", &mut special.applies_to, |node| {
            node.choice(&[
                ("owner", AppliesTo::Owner),
                ("opponent", AppliesTo::Opponent),
                ("both", AppliesTo::Both),
                ("attacker", AppliesTo::Attacker),
                ("defender", AppliesTo::Defender),
            ])
        });
        fields.update("overwrites", &mut special.overwrites, |node| {
            node.choice(&[
                ("nothing", Overwrites::Nothing),
                ("one_side", Overwrites::OneSide),
                ("both_sides", Overwrites::BothSides),
            ])
        });
        special.condition = when(&mut fields, &self.map);
        Some(special)
    }

    fn define_ability(&self, node: Node<'_>) -> Option<Ability> {
        let mut fields = node.fields()?;
        let Some(kind) = self.ability_kind(&mut fields) else { return fields.abandon() };
        let mut ability = Ability::new(node.key, kind);
        fields.update("id", &mut ability.id, Node::string);
        fields.update("name", &mut ability.name, Node::label);
        if matches!(ability.kind, AbilityKind::Heals { .. }) {
            fields.update("regenerates", &mut ability.regenerates, Node::flag);
        }
        ability.condition = when(&mut fields, &self.map);
        ability.auras = fields.each("aura", |node| self.aura(node));
        ability.affects_owner = fields.get("affects_owner").and_then(Node::flag).unwrap_or(ability.auras.is_empty());
        Some(ability)
    }

    fn ability_kind(&self, fields: &mut Fields<'_>) -> Option<AbilityKind> {
        let kind = fields.required("kind")?;
        let cares = [("nothing", PoisonCare::Nothing), ("slows", PoisonCare::Slows), ("cures", PoisonCare::Cures)];
        Some(match kind.text()? {
            "skirmisher" => AbilityKind::Skirmisher,
            "teleport" => AbilityKind::Teleport,
            "hides" => AbilityKind::Hides,
            "leadership" => AbilityKind::Leadership(modifier(fields)),
            "illuminates" => {
                let light = fields.int("light", PERCENT).unwrap_or(25);
                AbilityKind::Illuminates { light, limit: fields.int("light_limit", PERCENT).unwrap_or(light) }
            }
            "resistance" => AbilityKind::Resistance {
                modifier: modifier(fields),
                max: fields.int("max", SIGNED),
                damage_types: fields.each("types", Node::string),
                active_on: fields.get("active_on").and_then(active_on).unwrap_or_default(),
            },
            "heals" => AbilityKind::Heals {
                amount: fields.int("amount", SIGNED).unwrap_or(0),
                poison: fields.get("poison").and_then(|node| node.choice(&cares)).unwrap_or_default(),
            },
            "special" => AbilityKind::Special(self.special(fields.required("special")?)?),
            "feeding" => AbilityKind::Feeding,
            "label" => AbilityKind::Label,
            _ => return kind.unknown(Name::Value, ABILITY_KINDS.split(' ')),
        })
    }

    fn aura(&self, node: Node<'_>) -> Option<Aura> {
        let mut fields = node.fields()?;
        let mut aura = Aura::default();
        aura.directions = directions(&mut fields);
        fields.update("own_side", &mut aura.own_side, Node::flag);
        fields.update("allies", &mut aura.allies, Node::flag);
        fields.update("enemies", &mut aura.enemies, Node::flag);
        aura.condition = when(&mut fields, &self.map);
        Some(aura)
    }
}

fn special_kind(fields: &mut Fields<'_>) -> Option<SpecialKind> {
    let kind = fields.required("kind")?;
    Some(match kind.text()? {
        "chance_to_hit" => SpecialKind::ChanceToHit(modifier(fields)),
        "damage" => SpecialKind::Damage(modifier(fields)),
        "strikes" => SpecialKind::Strikes(modifier(fields)),
        "drain" => SpecialKind::Drain(modifier(fields)),
        "heal_on_hit" => SpecialKind::HealOnHit(modifier(fields)),
        "berserk" => SpecialKind::Berserk(fields.int("rounds", ROUNDS).unwrap_or(30)),
        "swarm" => SpecialKind::Swarm { min: fields.int("min", COUNT).unwrap_or(0), max: fields.int("max", COUNT) },
        "damage_type" => SpecialKind::DamageType {
            replacement: fields.get("replacement").and_then(Node::string),
            alternative: fields.get("alternative").and_then(Node::string),
        },
        "firststrike" => SpecialKind::FirstStrike,
        "slow" => SpecialKind::Slow,
        "poison" => SpecialKind::Poison,
        "petrify" => SpecialKind::Petrify,
        "plague" => SpecialKind::Plague,
        "disable" => SpecialKind::Disable,
        "label" => SpecialKind::Label,
        _ => return kind.unknown(Name::Value, SPECIAL_KINDS.split(' ')),
    })
}

fn modifier(fields: &mut Fields<'_>) -> Modifier {
    let mut modifier = Modifier::default();
    let per_level = fields.get("per_level").and_then(Node::flag).unwrap_or(false);
    modifier.set = fields.int("set", SIGNED).map(if per_level { Amount::PerLevelAbove } else { Amount::Fixed });
    fields.update("cumulative", &mut modifier.cumulative, Node::flag);
    fields.update("stacks", &mut modifier.stacks, Node::flag);
    modifier.add = fields.int("add", SIGNED);
    modifier.sub = fields.int("sub", SIGNED);
    modifier.multiply = fields.get("multiply").and_then(Node::number);
    modifier.divide = fields.get("divide").and_then(Node::number);
    modifier.base = fields.get("base").and_then(Node::range);
    if let Some(mut formulas) = fields.get("formula").and_then(Node::fields) {
        for (key, term) in [
            ("set", Term::Set),
            ("add", Term::Add),
            ("sub", Term::Sub),
            ("multiply", Term::Multiply),
            ("divide", Term::Divide),
        ] {
            modifier.formulas.extend(formulas.get(key).and_then(formula).map(|formula| (term, formula)));
        }
    }
    modifier
}

fn active_on(node: Node<'_>) -> Option<ActiveOn> {
    node.choice(&[("both", ActiveOn::Both), ("offence", ActiveOn::Offence), ("defence", ActiveOn::Defence)])
}

/// An entry of `unmodelled`: a rule of the author's game that this format cannot express.
pub fn note(node: Node<'_>) -> Option<Note> {
    note_in(&mut node.fields()?)
}

/// An entry of `script`: such a rule that acts only in some fights.
pub fn script(node: Node<'_>, map: &Map) -> Option<Script> {
    let mut fields = node.fields()?;
    let triggers = [
        ("fights", Trigger::Fights),
        ("strikes", Trigger::Strikes),
        ("dies", Trigger::Dies),
        ("moves", Trigger::Moves),
    ];
    let trigger = fields.get("trigger").and_then(|node| node.choice(&triggers)).unwrap_or_default();
    let condition = when(&mut fields, map);
    let mut script = Script::new(note_in(&mut fields)?);
    (script.trigger, script.condition) = (trigger, condition);
    Some(script)
}

fn note_in(fields: &mut Fields<'_>) -> Option<Note> {
    let topics = [
        ("movement", Topic::Movement),
        ("sight", Topic::Sight),
        ("combat", Topic::Combat),
        ("healing", Topic::Healing),
        ("sequence", Topic::Sequence),
        ("later_turns", Topic::LaterTurns),
        ("anything", Topic::Anything),
    ];
    let topic = fields.get("topic").and_then(|node| node.choice(&topics)).unwrap_or(Topic::Anything);
    let detail = fields.get("detail").and_then(Node::string).unwrap_or_default();
    let affects_neighbours = fields.get("affects_neighbours").and_then(Node::flag).unwrap_or(true);
    let mut note = Note::new(topic, fields.required("rule")?.string()?, detail);
    note.affects_neighbours = affects_neighbours;
    Some(note)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_that_are_suggested_exist() {
        assert!(STANDARD_SPECIALS.split(' ').all(|name| Special::standard(name).is_some()));
        assert!(STANDARD_ABILITIES.split(' ').all(|name| Ability::standard(name).is_some()));
    }
}
