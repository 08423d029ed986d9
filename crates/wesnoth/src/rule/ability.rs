//! Abilities.

use warcouncil_tactics::{Ability, AbilityKind, Amount, Aura, Condition, Modifier, Note, PoisonCare, Topic};
use warcouncil_wml::Node;

use super::filter::{all, directions, weapon_filter};
use super::special::{active_on, modifier, number};
use super::{Formula, Subject, Translator, Unknown, display_name, refuse, stacking_id};
use crate::Series;
use crate::values::{Values, owned_list};

const VILLAGE_SOURCE: &str =
    "owner_side = teleport_unit.side_number and (u = teleport_unit or not u) where u = unit_at(loc)";
const VILLAGE_TARGET: &str = "owner_side = teleport_unit.side_number and not unit_at(loc)";

impl Translator<'_> {
    /// A tag inside `[abilities]`. One that tests its owner otherwise than its neighbours becomes two abilities.
    pub(crate) fn abilities(&mut self, rule: &Node, notes: &mut Vec<Note>) -> Vec<Ability> {
        self.known_abilities(rule).unwrap_or_else(|unknown| {
            notes.push(unknown.note(topic(rule), rule));
            vec![labelled(rule, AbilityKind::Label)]
        })
    }

    fn known_abilities(&mut self, rule: &Node) -> Result<Vec<Ability>, Unknown> {
        refuse(rule, &["filter_adjacent_location"])?;
        let mut ability = labelled(rule, self.ability_kind(rule)?);
        let mut of_owner = Vec::new();
        for filter in
            rule.child("filter").into_iter().chain(rule.all("tunnel").filter_map(|tunnel| tunnel.child("filter")))
        {
            of_owner.push(self.unit_filter(filter, Subject::Owner)?);
        }
        for filter in rule.all("filter_adjacent") {
            of_owner.push(self.surroundings(filter)?);
        }
        ability.condition = all(of_owner);
        ability.affects_owner = rule.flag("affect_self") != Some(false);

        let of_weapons = weapon_condition(rule)?;
        for tag in rule.all("affect_adjacent") {
            ability.auras.push(self.aura(rule, tag, &of_weapons)?);
        }
        let of_self = rule.child("filter_self").map(|filter| self.unit_filter(filter, Subject::Owner)).transpose()?;
        let of_self = all(vec![of_weapons, of_self.unwrap_or_default()]);
        if !ability.affects_owner || of_self == Condition::Always {
            return Ok(vec![ability]);
        }
        let mut own = ability.clone();
        own.condition = all(vec![own.condition, of_self]);
        own.auras.clear();
        ability.affects_owner = false;
        Ok(if ability.auras.is_empty() { vec![own] } else { vec![own, ability] })
    }

    fn aura(&mut self, rule: &Node, tag: &Node, of_weapons: &Condition) -> Result<Aura, Unknown> {
        refuse(tag, &["radius"])?;
        let filter = tag.child("filter").map(|filter| self.unit_filter(filter, Subject::Anybody)).transpose()?;
        let mut aura = Aura::default();
        // The game looks from the neighbour towards the owner.
        aura.directions = directions(tag)?.into_iter().map(|direction| direction.opposite()).collect();
        aura.directions.sort();
        aura.own_side = rule.flag("affect_allies") != Some(false);
        aura.allies = rule.flag("affect_allies") == Some(true);
        aura.enemies = rule.flag("affect_enemies") == Some(true);
        aura.condition = all(vec![filter.unwrap_or_default(), of_weapons.clone()]);
        Ok(aura)
    }

    /// From 1.18, the value of a cumulative leadership adds to the others.
    fn leadership(&self, rule: &Node) -> Result<Modifier, Unknown> {
        let mut modifier = modifier(rule)?;
        if self.series >= Series::V1_18 && modifier.cumulative {
            match (modifier.set.take(), modifier.add) {
                (Some(Amount::Fixed(value)), None) => modifier.add = Some(value),
                (Some(_), _) => return Err(Unknown::key("cumulative", "yes")),
                (None, _) => {}
            }
        }
        Ok(modifier)
    }

    fn ability_kind(&mut self, rule: &Node) -> Result<AbilityKind, Unknown> {
        let value = || {
            refuse(rule, &["add", "sub", "multiply", "divide"])?;
            Ok(number(rule, "value")?.unwrap_or(0))
        };
        Ok(match rule.name() {
            "skirmisher" => AbilityKind::Skirmisher,
            "hides" => AbilityKind::Hides,
            "teleport" => match rule.all("tunnel").collect::<Vec<_>>()[..] {
                [] => AbilityKind::Label,
                [tunnel] if joins_own_villages(tunnel) => AbilityKind::Teleport,
                [tunnel, ..] => return Err(Unknown::tag(tunnel)),
            },
            "leadership" => AbilityKind::Leadership(self.leadership(rule)?),
            "illuminates" => {
                let light = value()?;
                let limit = number(rule, if light < 0 { "min_value" } else { "max_value" })?;
                AbilityKind::Illuminates { light, limit: limit.unwrap_or(0) }
            }
            "resistance" => {
                refuse(rule, &["min_value"])?;
                // Up to 1.16, a missing ceiling is one of 0.
                let max = number(rule, "max_value")?.or((self.series < Series::V1_18).then_some(0));
                let modifier = modifier(rule)?;
                AbilityKind::Resistance {
                    modifier,
                    max,
                    damage_types: owned_list(rule.text("apply_to")),
                    active_on: active_on(rule),
                }
            }
            "heals" | "regenerate" => AbilityKind::Heals {
                amount: value()?,
                poison: match rule.text("poison") {
                    "cured" => PoisonCare::Cures,
                    "slowed" => PoisonCare::Slows,
                    _ => PoisonCare::Nothing,
                },
            },
            // The game's script for feeding goes by this id, whatever the tag.
            _ if rule.text("id") == "feeding" => AbilityKind::Feeding,
            _ => AbilityKind::Special(self.known_special(rule, "filter_student")?),
        })
    }
}

fn labelled(rule: &Node, kind: AbilityKind) -> Ability {
    let mut ability = Ability::new(stacking_id(rule), kind);
    ability.name = display_name(rule);
    ability
}

fn topic(rule: &Node) -> Topic {
    match rule.name() {
        "skirmisher" | "teleport" => Topic::Movement,
        "hides" => Topic::Sight,
        "heals" | "regenerate" => Topic::Healing,
        "leadership" | "resistance" | "chance_to_hit" | "damage" | "attacks" | "drains" | "heal_on_hit" | "berserk"
        | "swarm" | "damage_type" | "firststrike" | "slow" | "poison" | "petrifies" | "plague" | "disable" => {
            Topic::Combat
        }
        _ => Topic::Anything,
    }
}

/// What leadership or resistance asks of the weapons of the affected unit and of its opponent.
fn weapon_condition(rule: &Node) -> Result<Condition, Unknown> {
    if !matches!(rule.name(), "leadership" | "resistance") {
        return Ok(Condition::Always);
    }
    let own = rule.child("filter_weapon").map(weapon_filter).transpose()?;
    let theirs = rule.child("filter_second_weapon").map(weapon_filter).transpose()?;
    Ok(all(own.into_iter().chain(theirs.map(|test| Condition::Opponent(Box::new(test)))).collect()))
}

/// Whether a tunnel leads from each free village of the unit's side to each other, and nowhere else.
fn joins_own_villages(tunnel: &Node) -> bool {
    let end_is = |tag, wanted| {
        tunnel.child(tag).is_some_and(|end: &Node| {
            let by_formula =
                end.children().is_empty() && Formula::parse(end.text("formula")).is_some_and(|test| test.is(wanted));
            // Saves of 1.12 and early 1.14 say the same with a variable, and a [not] for the occupant.
            let by_variable = end.text("owner_side") == "$teleport_unit.side"
                && end.children().len() == 1
                && end.child("not").is_some();
            end.text("terrain") == "*^V*" && end.attributes().len() == 2 && (by_formula || by_variable)
        })
    };
    let plain = tunnel.flag("pass_allied_units") != Some(false) && tunnel.flag("reversed") != Some(true);
    plain && end_is("source", VILLAGE_SOURCE) && end_is("target", VILLAGE_TARGET)
}
