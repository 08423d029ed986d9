//! Abilities.

use warcouncil_tactics::{Ability, AbilityKind, Amount, Aura, Condition, Modifier, Note, PoisonCare, Special, Topic};
use warcouncil_wml::Node;

use super::filter::{all, armed_with, directions};
use super::special::{active_on, implied_by_id};
use super::{Formula, Subject, Translator, Unknown, display_name, refuse, stacking_id};
use crate::Series;
use crate::values::{Values, owned_list};

const VILLAGE_SOURCE: &str =
    "owner_side = teleport_unit.side_number and (u = teleport_unit or not u) where u = unit_at(loc)";
const VILLAGE_TARGET: &str = "owner_side = teleport_unit.side_number and not unit_at(loc)";
/// The most different tunnels that abilities may have.
const MAX_TUNNELS: usize = 100;

impl Translator<'_> {
    /// A tag inside `[abilities]`. One that tests its owner otherwise than its neighbours becomes two abilities.
    pub(crate) fn abilities(&mut self, rule: &Node, notes: &mut Vec<Note>) -> Vec<Ability> {
        let read = self.known_abilities(rule);
        let mut abilities = self.noted(read, vec![labelled(rule, AbilityKind::Label)], topic(rule), rule, notes);
        if let Some(implied) = implied_by_id(rule) {
            let read = implied.and_then(|implied| self.implied_abilities(rule, &implied));
            abilities.extend(self.noted(read, Vec::new(), Topic::Combat, rule, notes));
        }
        abilities
    }

    /// What an ability does by its id. The game looks for ids only under some tags.
    fn implied_abilities(&mut self, rule: &Node, implied: &Node) -> Result<Vec<Ability>, Unknown> {
        match rule.name() {
            "berserk" | "chance_to_hit" | "damage" | "heal_on_hit" | "swarm" => self.known_abilities(implied),
            "attacks" | "damage_type" if self.series >= Series::V1_18 => self.known_abilities(implied),
            "leadership" if implied.name() != "disable" => {
                let special = Special::new(implied.name(), self.special_kind(implied)?);
                let mut abilities = self.known_abilities(rule)?;
                for ability in &mut abilities {
                    ability.kind = AbilityKind::Special(special.clone());
                }
                Ok(abilities)
            }
            _ => Ok(Vec::new()),
        }
    }

    fn known_abilities(&mut self, rule: &Node) -> Result<Vec<Ability>, Unknown> {
        if is_hook(rule) {
            return self.watch_hook(rule).map(|()| vec![labelled(rule, AbilityKind::Label)]);
        } else if rule.name() == "teleport" && !rule.all("tunnel").all(joins_own_villages) {
            return self.add_tunnels(rule).map(|()| vec![labelled(rule, AbilityKind::Label)]);
        }
        refuse(rule, &["filter_adjacent_location"])?;
        // 1.16 heeds this key even where there is no backstab to speak of.
        let is_no_special = matches!(rule.name(), "heals" | "illuminates" | "leadership" | "regenerate" | "resistance");
        if self.series < Series::V1_18 && is_no_special && rule.flag("backstab") == Some(true) {
            return Err(Unknown::key("backstab", "yes"));
        }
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
        ability.regenerates = rule.name() == "regenerate";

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

    /// The tunnels of a `[teleport]` go to the position, for the units with a tag that its owner gets.
    fn add_tunnels(&mut self, rule: &Node) -> Result<(), Unknown> {
        refuse(rule, &["affect_adjacent", "filter_self", "filter_adjacent", "filter_adjacent_location"])?;
        let own = rule.child("filter").map(|filter| self.unit_filter(filter, Subject::Owner)).transpose()?;
        if rule.flag("affect_self") == Some(false) {
            return Ok(());
        }
        for tag in rule.all("tunnel") {
            let mut tunnel = self.tunnel(tag).map_err(|_| Unknown::tag(tag))?;
            tunnel.condition = all(vec![tunnel.condition, own.clone().unwrap_or_default()]);
            let index = self.tunnels.iter().position(|known| *known == tunnel).unwrap_or(self.tunnels.len());
            if self.saved.is_none() || index == MAX_TUNNELS {
                return Err(Unknown::tag(tag));
            } else if index == self.tunnels.len() {
                self.tunnels.push(tunnel);
            }
            self.owner_tags.push(format!("tunnel:{index}"));
        }
        Ok(())
    }

    fn aura(&mut self, rule: &Node, tag: &Node, of_weapons: &Condition) -> Result<Aura, Unknown> {
        // Up to 1.18, the game passes over this key.
        if self.series > Series::V1_18 {
            refuse(tag, &["radius"])?;
        }
        let filter = tag.child("filter").map(|filter| self.unit_filter(filter, Subject::Affected)).transpose()?;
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

    /// From 1.18, the value of a cumulative leadership adds to each of the others, a value counts whatever
    /// `[filter_base_value]` says, and a missing value counts as 0.
    fn leadership(&mut self, rule: &Node) -> Result<Modifier, Unknown> {
        let mut modifier = self.modifier(rule)?;
        if self.series >= Series::V1_18 && modifier.base.take().is_some_and(|base| !base.contains(&0)) {
            (modifier.add, modifier.sub, modifier.multiply, modifier.divide) = Default::default();
            if !modifier.formulas.is_empty() {
                return Err(Unknown("[filter_base_value]".into()));
            }
        }
        if self.series >= Series::V1_18 {
            modifier.stacks = std::mem::take(&mut modifier.cumulative);
            modifier.set.get_or_insert(Amount::Fixed(0));
        }
        Ok(modifier)
    }

    fn ability_kind(&mut self, rule: &Node) -> Result<AbilityKind, Unknown> {
        let value = || {
            refuse(rule, &["add", "sub", "multiply", "divide"])?;
            Ok(self.number(rule, "value")?.unwrap_or(0))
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
                refuse(rule, &["filter_base_value"])?;
                let light = value()?;
                let limit = self.number(rule, if light < 0 { "min_value" } else { "max_value" })?;
                // The game starts from the hex's own bonus, so these can add the time of day to itself.
                if rule.filled("value").is_none() {
                    return Err(Unknown::key("value", ""));
                } else if rule.flag("cumulative") == Some(true) {
                    return Err(Unknown::key("cumulative", "yes"));
                }
                // The limit that it has no use for still counts for a light that a neighbour shares with its unit.
                if rule.filled(if light < 0 { "max_value" } else { "min_value" }).is_some() {
                    self.doubts.push((Topic::Anything, "min_value,max_value".into()));
                }
                AbilityKind::Illuminates { light, limit: limit.unwrap_or(0) }
            }
            "resistance" => {
                refuse(rule, &["min_value"])?;
                // Up to 1.16, a missing ceiling is one of 0.
                let max = self.number(rule, "max_value")?.or((self.series < Series::V1_18).then_some(0));
                let (modifier, damage_types) = (self.modifier(rule)?, owned_list(rule.text("apply_to")));
                match active_on(rule) {
                    Some(active_on) => AbilityKind::Resistance { modifier, max, damage_types, active_on },
                    None => AbilityKind::Label,
                }
            }
            "heals" | "regenerate" if rule.child("filter_base_value").is_some() => {
                return Err(Unknown("[filter_base_value]".into()));
            }
            "heals" | "regenerate" => AbilityKind::Heals {
                // A cumulative value never goes below the base, which is 0.
                amount: if rule.flag("cumulative") == Some(true) { value()?.max(0) } else { value()? },
                poison: match rule.text("poison") {
                    "cured" => PoisonCare::Cures,
                    "slowed" => PoisonCare::Slows,
                    _ => PoisonCare::Nothing,
                },
            },
            // It works only on a weapon.
            "disable" => AbilityKind::Label,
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

/// Whether a tag is none of the game's, so that only scripts and filters can give it a meaning.
fn is_hook(rule: &Node) -> bool {
    // The game's script for feeding goes by this id, whatever the tag.
    topic(rule) == Topic::Anything && rule.name() != "illuminates" && rule.text("id") != "feeding"
}

/// Whether an ability is a tag of the author's own making with nothing but an id: a mark for filters to find.
pub(crate) fn is_mark(rule: &Node) -> bool {
    is_hook(rule)
        && rule.name() != "dummy"
        && rule.children().is_empty()
        && rule.attributes().all(|(key, _)| key == "id")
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
    let own = rule.child("filter_weapon").map(armed_with).transpose()?;
    let theirs = rule.child("filter_second_weapon").map(armed_with).transpose()?;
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
