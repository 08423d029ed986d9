//! Weapon specials.

use warcouncil_tactics::{ActiveOn, AppliesTo, Condition, Note, Overwrites, Special, SpecialKind, Status, Topic};
use warcouncil_wml::Node;

use super::filter::{all, any, armed_with, not};
use super::{Subject, Translator, Unknown, display_name, refuse, stacking_id};
use crate::Series;
use crate::values::Values;

/// Marks a rule that stands for the id of another. No file can spell this key.
const IMPLIED: &str = "(implied)";
const FOUND_BY_ID: &[&str] = &["disable", "drains", "firststrike", "petrifies", "poison", "slow"];

impl Translator<'_> {
    /// A tag inside a weapon's `[specials]`, and the special that its id implies.
    pub(crate) fn specials(&mut self, rule: &Node, notes: &mut Vec<Note>) -> Vec<Special> {
        let read = self.known_special(rule, "filter_self");
        let mut specials = vec![self.noted(read, labelled(rule, SpecialKind::Label), Topic::Combat, rule, notes)];
        if let Some(implied) = implied_by_id(rule) {
            let read = implied.and_then(|implied| self.known_special(&implied, "filter_self"));
            let mut special = self.noted(read, labelled(rule, SpecialKind::Label), Topic::Combat, rule, notes);
            special.tags.clear();
            specials.push(special);
        }
        specials
    }

    /// `own_filter` names the tag that tests the unit which fights with the special.
    pub(super) fn known_special(&mut self, rule: &Node, own_filter: &str) -> Result<Special, Unknown> {
        let mut special = labelled(rule, self.special_kind(rule)?);
        refuse(rule, &["filter_adjacent_location"])?;
        if special.kind != SpecialKind::Label {
            refuse(rule, &["overwrite", "max_value", "min_value"])?;
        }
        special.active_on = active_on(rule).unwrap_or_default();
        special.stacks = matches!(rule.name(), "berserk" | "swarm") && rule.flag("cumulative") == Some(true);
        special.applies_to = match rule.text("apply_to") {
            "" | "self" => AppliesTo::Owner,
            "opponent" => AppliesTo::Opponent,
            "both" => AppliesTo::Both,
            "attacker" => AppliesTo::Attacker,
            "defender" => AppliesTo::Defender,
            other => return Err(Unknown::key("apply_to", other)),
        };
        special.overwrites = match rule.text("overwrite_specials") {
            // In 1.16, only an ability overwrites.
            _ if self.series < Series::V1_18 && own_filter == "filter_self" => Overwrites::Nothing,
            "one_side" if self.series < Series::V1_18 && special.applies_to == AppliesTo::Opponent => {
                return Err(Unknown::key("overwrite_specials", "one_side"));
            }
            "one_side" => Overwrites::OneSide,
            "both_sides" => Overwrites::BothSides,
            _ => Overwrites::Nothing,
        };
        special.condition = self.fight_condition(rule, own_filter)?;
        if active_on(rule).is_none() {
            special.condition = any([]);
        }
        Ok(special)
    }

    fn fight_condition(&mut self, rule: &Node, own_filter: &str) -> Result<Condition, Unknown> {
        let opponent = |condition| Condition::Opponent(Box::new(condition));
        let on_weapon = own_filter == "filter_self";
        let mut parts = Vec::new();
        // In 1.16 this key switches only the change to a number.
        let is_numeric = matches!(rule.name(), "attacks" | "chance_to_hit" | "damage" | "drains" | "heal_on_hit");
        if rule.flag("backstab") == Some(true) && (is_numeric || self.series >= Series::V1_18) {
            // What else the special does, such as to drain or to overwrite others, it does from any side.
            let does_more = rule.name() == "drains" || !matches!(rule.text("overwrite_specials"), "" | "none");
            if does_more && self.series < Series::V1_18 {
                return Err(Unknown::key("backstab", "yes"));
            }
            parts.extend((self.series < Series::V1_18).then_some(Condition::Attacking));
            parts.push(opponent(Condition::Flanked));
        }
        if let Some(filter) = rule.child(own_filter) {
            parts.push(self.fighter_filter(filter, if on_weapon { Subject::FightingOwner } else { Subject::Fighter })?);
        }
        if let Some(filter) = rule.child("filter_opponent") {
            parts.push(opponent(
                self.fighter_filter(filter, if on_weapon { Subject::Affected } else { Subject::Fighter })?,
            ));
        }
        // 1.16 asks whether the special would do anything to the opponent, even when it acts on the opponent's strikes.
        if self.series < Series::V1_18 && !matches!(rule.text("apply_to"), "" | "self") && rule.get(IMPLIED).is_none() {
            let immunities: &[Status] = match rule.name() {
                "slow" => &[Status::Slowed, Status::Unslowable],
                "poison" => &[Status::Poisoned, Status::Unpoisonable],
                "drains" => &[Status::Undrainable],
                "petrifies" => &[Status::Unpetrifiable],
                _ => &[],
            };
            parts.extend(immunities.iter().map(|&status| not(opponent(Condition::Is(status)))));
        }
        for (tag, role) in [("filter_attacker", Condition::Attacking), ("filter_defender", not(Condition::Attacking))] {
            if let Some(filter) = rule.child(tag) {
                let test = self.fighter_filter(filter, Subject::Fighter)?;
                parts.push(any([all(vec![role.clone(), test.clone()]), all(vec![not(role), opponent(test)])]));
            }
        }
        // In an ability, the game tests this around the owner, and again here, around the unit that fights with it.
        for filter in rule.all("filter_adjacent") {
            parts.push(self.surroundings(filter)?);
        }
        Ok(all(parts))
    }

    /// A unit filter, and beside it a test of the unit's weapon, which its `[and]`, `[or]` and `[not]` do not reach.
    fn fighter_filter(&mut self, filter: &Node, subject: Subject) -> Result<Condition, Unknown> {
        let weapon = filter.child("filter_weapon").map(armed_with).transpose()?;
        Ok(all(vec![self.unit_filter(filter, subject)?, weapon.unwrap_or_default()]))
    }

    pub(super) fn special_kind(&mut self, rule: &Node) -> Result<SpecialKind, Unknown> {
        Ok(match rule.name() {
            "chance_to_hit" => SpecialKind::ChanceToHit(self.modifier(rule)?),
            "damage" => SpecialKind::Damage(self.modifier(rule)?),
            "attacks" => SpecialKind::Strikes(self.modifier(rule)?),
            "drains" => SpecialKind::Drain(self.modifier(rule)?),
            "heal_on_hit" => SpecialKind::HealOnHit(self.modifier(rule)?),
            "berserk" => match self.number(rule, "value")?.unwrap_or(1) {
                // The game may then fight to the death.
                ..1 => return Err(Unknown::key("value", rule.text("value"))),
                rounds => SpecialKind::Berserk(rounds),
            },
            "swarm" => SpecialKind::Swarm {
                min: self.number(rule, "swarm_attacks_min")?.unwrap_or(0).max(0),
                max: self.number(rule, "swarm_attacks_max")?.map(|max| max.max(0)),
            },
            "damage_type" if self.series < Series::V1_18 => SpecialKind::Label,
            "damage_type" => SpecialKind::DamageType {
                replacement: rule.filled("replacement_type").map(String::from),
                alternative: rule.filled("alternative_type").map(String::from),
            },
            "firststrike" => SpecialKind::FirstStrike,
            "slow" => SpecialKind::Slow,
            "poison" => SpecialKind::Poison,
            "petrifies" => SpecialKind::Petrify,
            "plague" => SpecialKind::Plague,
            "disable" => SpecialKind::Disable,
            // It takes the victim's zone of control, which changes nothing in the fight.
            "stun" => SpecialKind::Label,
            _ => self.watch_hook(rule).map(|()| SpecialKind::Label)?,
        })
    }
}

/// Begins the tag that says which type of unit a plague raises.
pub(crate) const RAISES: &str = "raises:";

fn labelled(rule: &Node, kind: SpecialKind) -> Special {
    let mut special = Special::new(stacking_id(rule), kind);
    special.name = display_name(rule);
    special.tags = vec![format!("[{}]", rule.name())];
    if rule.name() == "plague" {
        special.tags.extend(rule.filled("type").map(|type_id| format!("{RAISES}{type_id}")));
    }
    special
}

/// The game finds these specials by their id as well as by their tag. So a rule with such an id is that special too.
pub(super) fn implied_by_id(rule: &Node) -> Option<Result<Node, Unknown>> {
    let id = rule.text("id");
    if id == rule.name() || !FOUND_BY_ID.contains(&id) {
        return None;
    }
    // These tags are switched off where they would do nothing, and take what the id implies with them.
    if rule.name() == "plague" || FOUND_BY_ID.contains(&rule.name()) {
        return Some(Err(Unknown::key("id", id)));
    }
    let mut implied = Node::new(id);
    implied.merge(rule);
    for key in ["value", "add", "sub", "multiply", "divide"] {
        implied.set(key, "");
    }
    implied.set(IMPLIED, "yes");
    implied.set("overwrite_specials", "");
    Some(Ok(implied))
}

/// `None` if the rule is never active. The game takes even `both` to mean that.
pub(super) fn active_on(rule: &Node) -> Option<ActiveOn> {
    match rule.text("active_on") {
        "" => Some(ActiveOn::Both),
        "offense" => Some(ActiveOn::Offence),
        "defense" => Some(ActiveOn::Defence),
        _ => None,
    }
}
