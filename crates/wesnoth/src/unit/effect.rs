//! The `[effect]`s of traits, objects and advancements.

use std::ops::RangeInclusive;

use warcouncil_tactics::{Note, Status, Topic};
use warcouncil_wml::Node;

use super::attack::Attack;
use super::draft::{Draft, alignment};
use super::types::overwrite;
use crate::Series;
use crate::effort::{Effort, weight};
use crate::rule::{Subject, Translator, Unknown, holds_for};
use crate::terrain::Table;
use crate::values::{Values, increased, int, list, owned_list, shown};

/// Bounds on what repeated effects can pile up.
const MAX_TIMES: i32 = 1000;
const MAX_PARTS: usize = 200;
const MAX_OWN_ADVANCEMENTS: usize = 1000;

/// Effects that change nothing which is calculated here, or whose result the save states.
const WITHOUT_BEARING: &[&str] = &[
    "",
    "ellipse",
    "experience",
    "halo",
    "image_mod",
    "jamming",
    "jamming_costs",
    "loyal",
    "new_animation",
    "overlay",
    "profile",
    "recall_cost",
    "type",
    "variation",
];

/// Whether an effect of this kind changes only how a unit looks.
pub(crate) fn is_cosmetic(kind: &str) -> bool {
    WITHOUT_BEARING.contains(&kind) && !matches!(kind, "experience" | "type" | "variation")
}

impl Draft {
    /// Applies a `[trait]`, `[object]` or `[advancement]`. An effect that cannot be applied leaves a note.
    pub(super) fn modify(&mut self, modification: &Node, rules: &mut Translator<'_>, effort: &mut Effort) {
        let name = ["name", "male_name", "id"].into_iter().find_map(|key| modification.filled(key));
        let name = || shown(name.unwrap_or(modification.name()));
        if modification.name() == "trait" {
            self.unit.traits.push(name());
        }
        if modification.all("effect").any(|it| it.text("apply_to") == "loyal" && it.child("filter").is_none()) {
            self.unit.upkeep = Some(0);
        }
        for effect in modification.all("effect").filter(|effect| !WITHOUT_BEARING.contains(&effect.text("apply_to"))) {
            if let Err(unknown) = self.apply_filtered(effect, rules, effort) {
                self.unit.notes.push(Note::new(Topic::Anything, name(), unknown.0));
            } else if let duration @ ("turn" | "turn end") = modification.text("duration") {
                self.unit.notes.push(Note::new(Topic::LaterTurns, name(), format!("duration={duration}")));
            }
        }
    }

    fn apply_filtered(
        &mut self,
        effect: &Node,
        rules: &mut Translator<'_>,
        effort: &mut Effort,
    ) -> Result<(), Unknown> {
        if effect.text("apply_to") == "level" && rules.series < Series::V1_18 {
            return Ok(());
        }
        if let Some(filter) = effect.child("filter") {
            if !effort.spend(
                self.unit.tags.len() + self.other_statuses.len() + self.unit.notes.len() + self.parts(),
                weight(filter),
            ) {
                return Ok(());
            }
            rules.set_owner(&self.unit);
            let mut unit = self.unit.clone();
            unit.tags = self.tags();
            // The unit that the save shows is not the one that this filter saw.
            let saved = rules.saved.take();
            let condition = rules.unit_filter(filter, Subject::Owner);
            rules.saved = saved;
            if !holds_for(&condition?, &unit).ok_or_else(|| Unknown::tag(filter))? {
                return Ok(());
            }
        }
        let times = match (effect.text("times"), effect.text("apply_to")) {
            ("per level", "level") => 1,
            ("per level", _) => self.unit.level,
            _ => effect.int("times").unwrap_or(1),
        };
        for _ in 0..times {
            if times > MAX_TIMES
                || self.parts() - self.advancements.len() > MAX_PARTS
                || self.advancements.len() > MAX_OWN_ADVANCEMENTS
            {
                return Err(Unknown::key("apply_to", effect.text("apply_to")));
            }
            if !effort.spend(1 + self.attacks.len(), weight(effect)) {
                break;
            }
            self.apply(effect)?;
        }
        Ok(())
    }

    fn parts(&self) -> usize {
        let of_attacks = self.attacks.iter().map(|attack| 1 + attack.specials.len());
        of_attacks.sum::<usize>() + self.advancements.len() + self.abilities.len()
    }

    fn apply(&mut self, effect: &Node) -> Result<(), Unknown> {
        match effect.text("apply_to") {
            "attack" => {
                for attack in &mut self.attacks {
                    if attack.matches(effect)? {
                        attack.change(effect);
                    }
                }
            }
            "new_attack" => self.attacks.push(Attack::new(effect)),
            "remove_attacks" => {
                let matched: Vec<_> =
                    self.attacks.iter().map(|attack| attack.matches(effect)).collect::<Result<_, _>>()?;
                let mut matched = matched.into_iter();
                self.attacks.retain(|_| matched.next() == Some(false));
            }
            "new_ability" => {
                let had = self.abilities.len();
                for ability in effect.all("abilities").flat_map(Node::children) {
                    if !self.abilities[..had].iter().any(|other| share_an_id(other, ability)) {
                        self.abilities.push(ability.clone());
                    }
                }
            }
            "remove_ability" => {
                let named = || effect.all("abilities").flat_map(Node::children);
                self.abilities.retain(|ability| !named().any(|other| share_an_id(other, ability)));
                if let Some(filter) = effect.child("experimental_filter_ability").or(effect.child("filter_ability")) {
                    return Err(Unknown::tag(filter));
                }
            }
            "movement_costs" => adjust(&mut self.tables.costs, effect, 1..=99),
            "vision_costs" => adjust(&mut self.tables.vision_costs, effect, 1..=99),
            "defense" => adjust(&mut self.tables.chance_to_be_hit, effect, 0..=100),
            "resistance" => adjust(&mut self.resistance, effect, 0..=i32::MAX),
            "status" => {
                for name in list(effect.text("add")) {
                    self.set_status(name, true);
                }
                for name in list(effect.text("remove")) {
                    self.set_status(name, false);
                }
            }
            "new_advancement" => self.add_advancements(effect),
            "remove_advancement" => {
                self.advances_to.retain(|id| !list(effect.text("types")).any(|removed| removed == id));
                self.advancements.retain(|tag| !list(effect.text("amlas")).any(|removed| removed == tag.text("id")));
            }
            _ => return self.apply_to_number(effect),
        }
        Ok(())
    }

    fn add_advancements(&mut self, effect: &Node) {
        let replaces = effect.flag("replace") == Some(true);
        if let Some(types) = effect.filled("types") {
            self.advances_to.retain(|id| !replaces && !list(types).any(|added| added == id));
            self.advances_to.extend(owned_list(types));
        }
        if replaces && effect.child("advancement").is_some() {
            self.advancements.clear();
        }
        self.advancements.extend(effect.all("advancement").cloned());
    }

    fn apply_to_number(&mut self, effect: &Node) -> Result<(), Unknown> {
        let unit = &mut self.unit;
        let grown =
            |value: i32, key, least| effect.filled(key).map_or(value, |amount| increased(value, amount).max(least));
        let set = |value: i32, key| match effect.text(key).strip_suffix('%') {
            Some(percent) => value.saturating_mul(int(percent).unwrap_or(100)) / 100,
            None => effect.int(key).unwrap_or(value),
        };
        match effect.text("apply_to") {
            "hitpoints" => unit.max_hp = grown(set(unit.max_hp, "set_total"), "increase_total", 1).max(1),
            "movement" => {
                let before = unit.max_moves;
                unit.max_moves = set(grown(before, "increase", 1), "set").max(0);
                unit.vision = match effect.flag("apply_to_vision") {
                    Some(false) => unit.vision.or(Some(before)),
                    _ => unit.vision.map(|vision| vision.saturating_add(unit.max_moves.saturating_sub(before)).max(0)),
                };
            }
            "vision" => {
                unit.vision = Some(set(grown(unit.vision.unwrap_or(unit.max_moves), "increase", 1), "set").max(0))
            }
            "max_experience" => unit.max_experience = grown(set(unit.max_experience, "set"), "increase", 1).max(1),
            "max_attacks" => unit.max_attacks = grown(unit.max_attacks, "increase", 1),
            "level" => {
                // This effect knows no percentages, and reads only the number.
                let number = |key| int(effect.text(key).trim_end_matches('%'));
                let level = number("set").unwrap_or(unit.level).saturating_add(number("increase").unwrap_or(0));
                unit.level = level.max(0);
                if level < 0 {
                    return Err(Unknown::key("level", &level.to_string()));
                }
            }
            "alignment" => unit.alignment = alignment(effect.text("set")).unwrap_or(unit.alignment),
            "zoc" => unit.zone_of_control = effect.flag("value").unwrap_or(unit.zone_of_control),
            "fearless" => unit.statuses.set(Status::Fearless, effect.flag("set") != Some(false)),
            "healthy" => unit.statuses.set(Status::Healthy, effect.flag("set") != Some(false)),
            // Scripts can define effects of their own.
            other => return Err(Unknown::key("apply_to", other)),
        }
        Ok(())
    }
}

fn share_an_id(a: &Node, b: &Node) -> bool {
    a.get("id").is_some() && a.get("id") == b.get("id")
}

/// Replaces entries of a table or adds to them. A negative defence stays negative, and so stays a cap.
fn adjust(table: &mut Table, effect: &Node, range: RangeInclusive<i32>) {
    let name = effect.text("apply_to");
    if effect.flag("replace") == Some(true) {
        return overwrite(table, effect.all(name));
    }
    for (key, change) in effect.all(name).flat_map(Node::attributes) {
        let entry = table.entry(key.into()).or_insert(100.min(*range.end()));
        let sign = if *entry < 0 && name == "defense" { -1 } else { 1 };
        *entry = sign
            * entry.saturating_mul(sign).saturating_add(int(change).unwrap_or(0)).clamp(*range.start(), *range.end());
    }
}
