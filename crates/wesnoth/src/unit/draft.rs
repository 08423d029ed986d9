//! A unit while it is being put together.

use std::collections::BTreeSet;

use warcouncil_tactics::{Alignment, Note, Status, Topic, Unit};
use warcouncil_wml::Node;

use super::attack::Attack;
use super::types::overwrite;
use super::{UNDEAD_VARIATION, UnitTypes};
use crate::rule::NOT_LIVING;
use crate::terrain::{Table, TerrainTables};
use crate::values::{Values, amount_of_gold, flag, list, percent_of, shown};

/// The numbers of a unit, and the parts that stay WML until every effect has been applied.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) unit: Unit,
    pub(super) attacks: Vec<Attack>,
    pub(super) abilities: Vec<Node>,
    pub(super) tables: TerrainTables,
    pub(super) resistance: Table,
    pub(super) advances_to: Vec<String>,
    pub(super) advancements: Vec<Node>,
    /// The statuses that only filters ask about.
    pub(super) other_statuses: BTreeSet<String>,
}

impl Draft {
    /// A whole unit of the type `kind`, with the name, id and role of `saved`.
    pub(super) fn new(mut unit: Unit, kind: &Node, saved: &Node, types: &UnitTypes, experience_modifier: i32) -> Self {
        unit.id = saved.text("id").to_owned();
        unit.name = shown(saved.text("name"));
        unit.leader = saved.flag("canrecruit") == Some(true);
        unit.max_hp = kind.int("hitpoints").unwrap_or(1).max(1);
        unit.max_moves = kind.int("movement").unwrap_or(1);
        unit.max_attacks = kind.int("attacks").unwrap_or(1);
        unit.max_experience = percent_of(kind.int("experience").unwrap_or(500), experience_modifier).max(1);
        unit.level = kind.int("level").unwrap_or(0);
        unit.zone_of_control = unit.level > 0;
        unit.price = amount_of_gold(kind.int("cost").unwrap_or(1));
        for key in ["race", "gender", "usage", "variation", "role", "id"] {
            let from_type = if key == "id" { None } else { kind.filled(key) };
            let value = if key == "race" { from_type.or(saved.filled(key)) } else { saved.filled(key).or(from_type) };
            unit.tags.extend(value.map(|value| format!("{key}:{value}")));
        }
        let corpse = [Some(saved), Some(kind), types.race(kind)]
            .into_iter()
            .flatten()
            .find_map(|tag| tag.filled("undead_variation"));
        unit.statuses.set(Status::Unplagueable, corpse == Some("null"));
        unit.tags.extend(corpse.map(|variation| format!("{UNDEAD_VARIATION}{variation}")));

        let table = |name| types.table(kind, name);
        let tables = TerrainTables {
            costs: table("movement_costs"),
            vision_costs: table("vision_costs"),
            chance_to_be_hit: table("defense"),
        };
        let (attacks, abilities, advances_to, advancements, other_statuses) = Default::default();
        let mut draft = Self {
            unit,
            attacks,
            abilities,
            tables,
            resistance: table("resistance"),
            advances_to,
            advancements,
            other_statuses,
        };
        draft.take_shared_keys(kind);
        draft
    }

    /// Takes what a `[unit_type]` and a `[unit]` spell alike. Attacks and abilities replace the whole list.
    fn take_shared_keys(&mut self, tag: &Node) {
        let unit = &mut self.unit;
        unit.alignment = alignment(tag.text("alignment")).unwrap_or(unit.alignment);
        unit.zone_of_control = tag.flag("zoc").unwrap_or(unit.zone_of_control);
        unit.vision = tag.int("vision").map_or(unit.vision, |vision| (vision >= 0).then_some(vision));
        unit.upkeep = match tag.text("upkeep") {
            "loyal" | "free" => Some(0),
            _ => tag.int("upkeep").map(amount_of_gold).or(unit.upkeep),
        };
        if let Some(image) = tag.filled("image") {
            image.split('~').next().unwrap_or(image).clone_into(&mut unit.image);
        }
        if let Some(types) = tag.filled("advances_to") {
            self.advances_to = list(types).filter(|id| *id != "null").map(String::from).collect();
        }
        if tag.child("attack").is_some() {
            self.attacks = tag.all("attack").map(Attack::new).collect();
        }
        if tag.child("abilities").is_some() {
            self.abilities = tag.all("abilities").flat_map(Node::children).cloned().collect();
        }
        if tag.child("advancement").is_some() {
            self.advancements = tag.all("advancement").cloned().collect();
        }
    }

    /// Drops what came from the type, for a unit whose save lists all that it has.
    pub(super) fn forget_type(&mut self) {
        self.attacks.clear();
        self.abilities.clear();
        self.advances_to.clear();
        (self.tables, self.resistance) = Default::default();
    }

    /// Takes what a `[unit]` states itself, which already includes its effects.
    pub(super) fn overrule(&mut self, saved: &Node) {
        self.take_shared_keys(saved);
        overwrite(&mut self.tables.costs, saved.all("movement_costs"));
        overwrite(&mut self.tables.vision_costs, saved.all("vision_costs"));
        overwrite(&mut self.tables.chance_to_be_hit, saved.all("defense"));
        overwrite(&mut self.resistance, saved.all("resistance"));

        let unit = &mut self.unit;
        if let Some(race) = saved.filled("race") {
            unit.tags.retain(|tag| !tag.starts_with("race:"));
            unit.tags.push(format!("race:{race}"));
        }
        let stated = |key, otherwise: i32, least| saved.int(key).unwrap_or(otherwise).max(least);
        unit.max_hp = stated("max_hitpoints", unit.max_hp, 1);
        unit.max_moves = stated("max_moves", unit.max_moves, 0);
        unit.max_attacks = stated("max_attacks", unit.max_attacks, 0);
        unit.max_experience = stated("max_experience", unit.max_experience, 1);
        unit.level = stated("level", unit.level, 0);
        unit.hp = stated("hitpoints", unit.max_hp, 1);
        unit.moves = stated("moves", unit.max_moves, 0);
        unit.attacks_left = stated("attacks_left", unit.max_attacks, 0);
        unit.experience = stated("experience", 0, 0);
        unit.statuses.set(Status::Resting, saved.flag("resting") == Some(true));
        if let Some(hp) = saved.int("hitpoints").filter(|hp| *hp < 1) {
            unit.notes.push(Note::new(Topic::Combat, "[unit]", format!("hitpoints={hp}")));
        }
        for (name, value) in saved.all("status").flat_map(Node::attributes) {
            self.set_status(name, flag(value) == Some(true) || value == "on");
        }
    }

    pub(super) fn set_status(&mut self, name: &str, on: bool) {
        if name == "not_living" {
            for status in NOT_LIVING {
                self.unit.statuses.set(status, on);
            }
        }
        match Status::from_name(name) {
            Some(Status::Resting | Status::Healthy | Status::Fearless) | None => {
                if on {
                    self.other_statuses.insert(name.to_owned());
                } else {
                    self.other_statuses.remove(name);
                }
            }
            Some(status) => self.unit.statuses.set(status, on),
        }
    }

    /// The labels that unit filters test, as `key:value`.
    pub(super) fn tags(&self) -> Vec<String> {
        let unit = &self.unit;
        let mut tags = unit.tags.clone();
        tags.extend(self.other_statuses.iter().map(|name| format!("status:{name}")));
        tags.push(format!("type:{}", unit.type_id));
        tags.extend(
            ALIGNMENTS.iter().filter(|(_, of)| *of == unit.alignment).map(|(name, _)| format!("alignment:{name}")),
        );
        tags.extend(unit.leader.then(|| "canrecruit:yes".into()));
        tags.extend(self.attacks.iter().map(|attack| format!("has_weapon:{}", attack.weapon.name)));
        let specials = self.attacks.iter().flat_map(|attack| &attack.specials);
        tags.extend(specials.map(|special| format!("special:{}", special.text("id"))));
        for ability in &self.abilities {
            tags.extend([format!("ability:{}", ability.text("id")), format!("ability_type:{}", ability.name())]);
        }
        tags
    }
}

const ALIGNMENTS: [(&str, Alignment); 4] = [
    ("lawful", Alignment::Lawful),
    ("neutral", Alignment::Neutral),
    ("chaotic", Alignment::Chaotic),
    ("liminal", Alignment::Liminal),
];

pub(super) fn alignment(name: &str) -> Option<Alignment> {
    ALIGNMENTS.iter().find(|(known, _)| *known == name).map(|&(_, alignment)| alignment)
}
