//! Weapon specials.

use warcouncil_tactics::{ActiveOn, AppliesTo, Condition, Note, Special, SpecialKind, Status, Topic};
use warcouncil_wml::Node;

use super::filter::{all, any, not};
use super::{Subject, Translator, Unknown, display_name, refuse, stacking_id};
use crate::Series;
use crate::values::Values;

impl Translator<'_> {
    /// A tag inside a weapon's `[specials]`.
    pub(crate) fn special(&mut self, rule: &Node, notes: &mut Vec<Note>) -> Special {
        let read = self.known_special(rule, "filter_self");
        self.noted(read, labelled(rule, SpecialKind::Label), Topic::Combat, rule, notes)
    }

    /// `own_filter` names the tag that tests the unit which fights with the special.
    pub(super) fn known_special(&mut self, rule: &Node, own_filter: &str) -> Result<Special, Unknown> {
        refuse(rule, &["overwrite_specials", "max_value", "min_value", "filter_adjacent_location"])?;
        let mut special = labelled(rule, self.special_kind(rule)?);
        special.active_on = active_on(rule);
        special.applies_to = match rule.text("apply_to") {
            "" | "self" => AppliesTo::Owner,
            "opponent" => AppliesTo::Opponent,
            "both" => AppliesTo::Both,
            "attacker" => AppliesTo::Attacker,
            "defender" => AppliesTo::Defender,
            other => return Err(Unknown::key("apply_to", other)),
        };
        special.condition = self.fight_condition(rule, own_filter)?;
        Ok(special)
    }

    fn fight_condition(&mut self, rule: &Node, own_filter: &str) -> Result<Condition, Unknown> {
        let opponent = |condition| Condition::Opponent(Box::new(condition));
        let on_weapon = own_filter == "filter_self";
        let mut parts = Vec::new();
        if rule.flag("backstab") == Some(true) {
            parts.extend((self.series < Series::V1_18).then_some(Condition::Attacking));
            parts.push(opponent(Condition::Flanked));
        }
        if let Some(filter) = rule.child(own_filter) {
            parts.push(self.unit_filter(filter, if on_weapon { Subject::Owner } else { Subject::Anybody })?);
        }
        if let Some(filter) = rule.child("filter_opponent") {
            parts.push(opponent(
                self.unit_filter(filter, if on_weapon { Subject::Affected } else { Subject::Anybody })?,
            ));
        }
        // 1.16 asks whether the opponent is slowed already, even when it is the opponent's strikes that slow.
        if self.series < Series::V1_18 && rule.name() == "slow" && rule.text("apply_to") == "opponent" {
            parts.push(not(opponent(Condition::Is(Status::Slowed))));
        }
        for (tag, role) in [("filter_attacker", Condition::Attacking), ("filter_defender", not(Condition::Attacking))] {
            if let Some(filter) = rule.child(tag) {
                let test = self.unit_filter(filter, Subject::Anybody)?;
                parts.push(any([all(vec![role.clone(), test.clone()]), all(vec![not(role), opponent(test)])]));
            }
        }
        for filter in rule.all("filter_adjacent").filter(|_| on_weapon) {
            parts.push(self.surroundings(filter)?);
        }
        Ok(all(parts))
    }

    fn special_kind(&self, rule: &Node) -> Result<SpecialKind, Unknown> {
        Ok(match rule.name() {
            "chance_to_hit" => SpecialKind::ChanceToHit(self.modifier(rule)?),
            "damage" => SpecialKind::Damage(self.modifier(rule)?),
            "attacks" => SpecialKind::Strikes(self.modifier(rule)?),
            "drains" => SpecialKind::Drain(self.modifier(rule)?),
            "heal_on_hit" => SpecialKind::HealOnHit(self.modifier(rule)?),
            "berserk" => SpecialKind::Berserk(self.number(rule, "value")?.unwrap_or(1)),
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
            // Any other tag is a hook for a script.
            _ => return Err(Unknown::tag(rule)),
        })
    }
}

fn labelled(rule: &Node, kind: SpecialKind) -> Special {
    let mut special = Special::new(stacking_id(rule), kind);
    special.name = display_name(rule);
    special
}

pub(super) fn active_on(rule: &Node) -> ActiveOn {
    match rule.text("active_on") {
        "offense" => ActiveOn::Offence,
        "defense" => ActiveOn::Defence,
        _ => ActiveOn::Both,
    }
}
