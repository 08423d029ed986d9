//! Unit types, and the units on the board.

use std::sync::Arc;

use warcouncil_tactics::ranges::{COUNT, DAMAGE, GOLD, HIT_POINTS, MAX_EXPERIENCE, SIGNED};
use warcouncil_tactics::{Alignment, Footing, Hex, SideId, Unit, Weapon};

use crate::condition::status;
use crate::formula::OWN_NUMBER;
use crate::game::Game;
use crate::map::{cost, defence};
use crate::node::{Fields, Node};
use crate::rules::{Definitions, Rules, note};
use crate::{ErrorKind, Name};

/// A longer chain of `like` is reported as a cycle.
const MAX_LIKE_DEPTH: usize = 32;

pub struct Types<'a> {
    pub rules: Rules<'a>,
    pub definitions: Definitions<'a>,
    /// Wesnoth's types stand behind the file's own, if it asks for them.
    pub game: Option<Game>,
}

/// A unit as far as it has been read. Its advancements are built last, and once: a later `advances_to` replaces them.
struct Draft<'a> {
    unit: Unit,
    advances_to: Option<Node<'a>>,
}

/// A unit's traits and variation, which only the game's types make use of.
#[derive(Default)]
#[cfg_attr(not(feature = "wesnoth"), allow(dead_code))]
pub struct Choices<'a> {
    pub traits: Vec<Node<'a>>,
    pub variation: Option<Node<'a>>,
}

/// The game has no unit type of that name.
pub struct UnknownType;

impl<'a> Types<'a> {
    /// Reads every definition, so that mistakes show even in those that nothing uses. Gives a unit of each type.
    pub fn check(&self) -> Vec<(String, Unit)> {
        self.rules.check();
        let define =
            |node: &Node<'a>| Some((node.key.to_owned(), self.finish(self.define(*node, &Choices::default(), 0)?)));
        self.definitions.values().filter_map(define).collect()
    }

    /// One `[[unit]]`, in a game with so many sides.
    pub fn unit(&self, node: Node<'a>, sides: usize) -> Option<Unit> {
        let mut fields = node.fields()?;
        let unit = self.individual(&mut fields);
        let side = fields.required("side").and_then(|node| node.int(1..=sides as i32));
        let at = fields.required("at")?;
        let side = SideId(side? as u8);
        let at = if at.raw().as_str() == Some("start") {
            let start = self.rules.map.starts.get(usize::from(side.0) - 1).copied().flatten();
            start.or_else(|| at.fail(ErrorKind::NoStart { side: side.0 }))?
        } else {
            at.hex(&self.rules.map.board)?
        };
        let mut unit = unit?;
        (unit.side, unit.at) = (side, at);
        Some(unit)
    }

    /// A whole unit of the type that a node names.
    pub fn fresh(&self, name: Node<'a>) -> Option<Unit> {
        let mut unit = self.finish(self.named(name, &Choices::default(), 0)?);
        (unit.hp, unit.moves, unit.attacks_left) = (unit.max_hp, unit.max_moves, unit.max_attacks);
        Some(unit)
    }

    /// All of a unit but its side and its hex.
    pub fn individual(&self, fields: &mut Fields<'a>) -> Option<Unit> {
        let variation = if self.game.is_some() { fields.get("variation") } else { None };
        let choices = Choices { traits: fields.each("traits", Some), variation };
        let traits: Vec<String> = choices.traits.iter().filter_map(|node| node.string()).collect();
        let of_type = fields.required("type").and_then(|name| self.named(name, &choices, 0));
        let known = of_type.is_some();
        let mut draft = of_type.unwrap_or_else(|| self.blank(""));
        self.describe(&mut draft, fields);
        let mut unit = self.finish(draft);
        fields.update("id", &mut unit.id, Node::string);
        fields.update("name", &mut unit.name, Node::label);
        fields.update("leader", &mut unit.leader, Node::flag);
        if unit.traits.is_empty() {
            unit.traits = traits;
        }
        unit.hp = fields.int("hp", HIT_POINTS).unwrap_or(unit.max_hp);
        unit.moves = fields.int("moves", COUNT).unwrap_or(unit.max_moves);
        unit.attacks_left = fields.int("attacks_left", COUNT).unwrap_or(unit.max_attacks);
        unit.experience = fields.int("experience", 0..=MAX_EXPERIENCE).unwrap_or(0);
        known.then_some(unit)
    }

    fn blank(&self, type_id: &str) -> Draft<'a> {
        let footing = &self.rules.map.footing[..];
        Draft { unit: Unit::new(type_id, SideId(1), Hex::new(1, 1), 1, 0, footing), advances_to: None }
    }

    fn named(&self, name: Node<'a>, choices: &Choices<'a>, depth: usize) -> Option<Draft<'a>> {
        match self.definitions.get(name.text()?) {
            Some(_) if depth > MAX_LIKE_DEPTH => name.fail(ErrorKind::Cycle { name: name.string()? }),
            Some(definition) => self.define(*definition, choices, depth),
            None => self.of_game(name, choices),
        }
    }

    fn of_game(&self, name: Node<'a>, choices: &Choices<'a>) -> Option<Draft<'a>> {
        name.reader.spend(100);
        let found =
            self.game.as_ref().ok_or(UnknownType).and_then(|game| game.unit(name, choices, &self.rules.map.board));
        match found {
            Ok(unit) => Some(Draft { unit: unit?, advances_to: None }),
            Err(UnknownType) => {
                let known = self.definitions.keys().copied().chain(self.game.iter().flat_map(Game::unit_types));
                name.unknown(Name::UnitType, known)
            }
        }
    }

    fn define(&self, node: Node<'a>, choices: &Choices<'a>, depth: usize) -> Option<Draft<'a>> {
        let mut fields = node.fields()?;
        node.reader.spend(8 + self.rules.map.footing.len() / 16 + node.key.len() / 32);
        let mut draft = match fields.get("like") {
            Some(other) => self.named(other, choices, depth + 1).unwrap_or_else(|| self.blank("")),
            None => {
                fields.required("max_hp");
                fields.required("max_moves");
                self.blank("")
            }
        };
        draft.unit.type_id = fields.get("label").and_then(Node::label).unwrap_or_else(|| node.key.to_owned());
        self.describe(&mut draft, &mut fields);
        Some(draft)
    }

    fn finish(&self, Draft { mut unit, advances_to }: Draft<'a>) -> Unit {
        if let Some(names) = advances_to {
            unit.advancements = names.each(|name| Some(whole(self.named(name, &Choices::default(), 0)?.unit)));
        }
        unit
    }

    /// Applies the keys that a type and a unit have in common.
    fn describe(&self, draft: &mut Draft<'a>, fields: &mut Fields<'a>) {
        let unit = &mut draft.unit;
        fields.update("max_hp", &mut unit.max_hp, |node| node.int(HIT_POINTS));
        fields.update("max_moves", &mut unit.max_moves, |node| node.int(COUNT));
        fields.update("max_attacks", &mut unit.max_attacks, |node| node.int(COUNT));
        fields.update("max_experience", &mut unit.max_experience, |node| node.int(1..=MAX_EXPERIENCE));
        fields.update("price", &mut unit.price, |node| node.int(0..=*GOLD.end()));
        fields.update("recall_price", &mut unit.recall_price, |node| node.int(0..=*GOLD.end()));
        fields.update("upkeep", &mut unit.upkeep, |node| node.int(0..=*GOLD.end()).map(Some));
        fields.update("vision", &mut unit.vision, |node| node.int(COUNT).map(Some));
        if let Some(level) = fields.int("level", COUNT) {
            (unit.level, unit.zone_of_control) = (level, level > 0);
        }
        fields.update("zone_of_control", &mut unit.zone_of_control, Node::flag);
        fields.update("alignment", &mut unit.alignment, alignment);
        fields.update("image", &mut unit.image, Node::string);
        fields.update("weapons", &mut unit.weapons, |node| Some(node.each(|node| self.weapon(node))));
        fields.update("abilities", &mut unit.abilities, |node| Some(node.each(|node| self.rules.ability(node))));
        for status in fields.each("status", status) {
            unit.statuses.set(status, true);
        }
        unit.tags.extend(fields.each("tags", Node::string));
        for (_, node) in fields.get("numbers").map(Node::entries).unwrap_or_default() {
            node.reader.spend(unit.numbers.len() / 16 + node.key.len() / 32);
            let name = format!("{OWN_NUMBER}{}", node.key);
            unit.numbers.retain(|(known, _)| *known != name);
            unit.numbers.extend(node.int(SIGNED).map(|number| (name, number)));
        }
        unit.notes.extend(fields.each("unmodelled", note));
        for (_, node) in fields.get("resistance").map(Node::entries).unwrap_or_default() {
            node.reader.spend(unit.damage_taken.len() / 16 + node.key.len() / 32);
            unit.damage_taken.retain(|(damage_type, _)| damage_type != node.key);
            unit.damage_taken.extend(node.int(-10_000..=100).map(|percent| (node.key.to_owned(), 100 - percent)));
        }
        self.by_terrain(unit, fields.get("cost"), cost, |footing, cost| *footing = Footing::new(cost, footing.defence));
        self.by_terrain(unit, fields.get("defence"), defence, |footing, defence| footing.defence = defence);
        self.by_terrain(unit, fields.get("vision_cost"), cost, |footing, cost| footing.vision_cost = cost);
        draft.advances_to = fields.get("advances_to").or(draft.advances_to);
    }

    /// Applies one number to every terrain, or a table of numbers by terrain in the order written.
    fn by_terrain(
        &self,
        unit: &mut Unit,
        node: Option<Node<'_>>,
        read: fn(Node<'_>) -> Option<u8>,
        set: fn(&mut Footing, u8),
    ) {
        let Some(node) = node else { return };
        let footing = Arc::make_mut(&mut unit.footing);
        if !node.raw().is_table() {
            if let Some(value) = read(node) {
                for entry in footing {
                    set(entry, value);
                }
            }
            return;
        }
        for (span, entry) in node.entries() {
            let terrains = self.rules.map.called(entry.key, span, entry);
            if let Some(value) = read(entry) {
                for id in terrains {
                    set(&mut footing[usize::from(id.0)], value);
                }
            }
        }
    }

    fn weapon(&self, node: Node<'_>) -> Option<Weapon> {
        let mut fields = node.fields()?;
        let mut weapon = Weapon::new(
            fields.required("name").and_then(Node::label).unwrap_or_default(),
            fields.required("damage").and_then(|node| node.int(DAMAGE)).unwrap_or(0),
            fields.required("strikes").and_then(|node| node.int(COUNT)).unwrap_or(0),
        );
        fields.update("range", &mut weapon.range, Node::string);
        fields.update("type", &mut weapon.damage_type, Node::string);
        fields.update("accuracy", &mut weapon.accuracy, |node| node.int(SIGNED));
        fields.update("parry", &mut weapon.parry, |node| node.int(SIGNED));
        fields.update("attacks", &mut weapon.attacks, Node::flag);
        fields.update("defends", &mut weapon.defends, Node::flag);
        weapon.specials = fields.each("specials", |node| self.rules.special(node));
        weapon.notes = fields.each("unmodelled", note);
        Some(weapon)
    }
}

fn whole(mut unit: Unit) -> Unit {
    (unit.hp, unit.moves, unit.attacks_left) = (unit.max_hp, unit.max_moves, unit.max_attacks);
    unit.advancements.clear();
    unit
}

fn alignment(node: Node<'_>) -> Option<Alignment> {
    node.choice(&[
        ("lawful", Alignment::Lawful),
        ("neutral", Alignment::Neutral),
        ("chaotic", Alignment::Chaotic),
        ("liminal", Alignment::Liminal),
    ])
}
