//! Weapon specials.

use warcouncil_tactics::{ActiveOn, Amount, AppliesTo, Condition, Modifier, Note, Special, SpecialKind, Topic};
use warcouncil_wml::Node;

use super::filter::{all, any, not};
use super::{Formula, Subject, Translator, Unknown, display_name, refuse, stacking_id};
use crate::Series;
use crate::values::{Values, int, real};

impl Translator<'_> {
    /// A tag inside a weapon's `[specials]`.
    pub(crate) fn special(&mut self, rule: &Node, notes: &mut Vec<Note>) -> Special {
        self.known_special(rule, "filter_self").unwrap_or_else(|unknown| {
            notes.push(unknown.note(Topic::Combat, rule));
            labelled(rule, SpecialKind::Label)
        })
    }

    /// `own_filter` names the tag that tests the unit which fights with the special.
    pub(super) fn known_special(&mut self, rule: &Node, own_filter: &str) -> Result<Special, Unknown> {
        refuse(rule, &["overwrite_specials", "max_value", "min_value", "filter_adjacent_location"])?;
        let mut special = labelled(rule, kind(rule, self.series)?);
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
            parts.push(opponent(self.unit_filter(filter, Subject::Anybody)?));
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
}

fn labelled(rule: &Node, kind: SpecialKind) -> Special {
    let mut special = Special::new(stacking_id(rule), kind);
    special.name = display_name(rule);
    special
}

fn kind(rule: &Node, series: Series) -> Result<SpecialKind, Unknown> {
    Ok(match rule.name() {
        "chance_to_hit" => SpecialKind::ChanceToHit(modifier(rule)?),
        "damage" => SpecialKind::Damage(modifier(rule)?),
        "attacks" => SpecialKind::Strikes(modifier(rule)?),
        "drains" => SpecialKind::Drain(modifier(rule)?),
        "heal_on_hit" => SpecialKind::HealOnHit(modifier(rule)?),
        "berserk" => SpecialKind::Berserk(number(rule, "value")?.unwrap_or(1)),
        "swarm" => SpecialKind::Swarm {
            min: number(rule, "swarm_attacks_min")?.unwrap_or(0).max(0),
            max: number(rule, "swarm_attacks_max")?.map(|max| max.max(0)),
        },
        "damage_type" if series < Series::V1_18 => SpecialKind::Label,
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

pub(super) fn active_on(rule: &Node) -> ActiveOn {
    match rule.text("active_on") {
        "offense" => ActiveOn::Offence,
        "defense" => ActiveOn::Defence,
        _ => ActiveOn::Both,
    }
}

fn constant(text: &str) -> Option<i32> {
    int(text).or_else(|| Formula::parse(text)?.evaluate(&|_| None))
}

/// A whole number, or a formula that has one value.
pub(super) fn number(rule: &Node, key: &str) -> Result<Option<i32>, Unknown> {
    rule.filled(key).map(|text| constant(text).ok_or_else(|| Unknown::key(key, text))).transpose()
}

pub(super) fn modifier(rule: &Node) -> Result<Modifier, Unknown> {
    let factor = |key| rule.filled(key).map(|text| real(text).ok_or_else(|| Unknown::key(key, text))).transpose();
    let mut modifier = Modifier::default();
    modifier.set =
        rule.filled("value").map(|text| amount(rule, text).ok_or_else(|| Unknown::key("value", text))).transpose()?;
    modifier.cumulative = rule.flag("cumulative") == Some(true);
    modifier.add = match (number(rule, "add")?, number(rule, "sub")?) {
        (None, None) => None,
        (add, sub) => Some(add.unwrap_or(0).saturating_sub(sub.unwrap_or(0))),
    };
    modifier.multiply = factor("multiply")?;
    modifier.divide = factor("divide")?.filter(|divisor| divisor.abs() >= 0.01);
    if let Some(filter) = rule.child("filter_base_value") {
        refuse(filter, &["not_equals"])?;
        let bound = |key, shift: i32| filter.int(key).map(|bound| bound.saturating_add(shift));
        let low = [bound("equals", 0), bound("greater_than", 1), bound("greater_than_equal_to", 0)];
        let high = [bound("equals", 0), bound("less_than", -1), bound("less_than_equal_to", 0)];
        modifier.base = Some(
            low.into_iter().flatten().max().unwrap_or(i32::MIN)..=high.into_iter().flatten().min().unwrap_or(i32::MAX),
        );
    }
    Ok(modifier)
}

fn amount(rule: &Node, text: &str) -> Option<Amount> {
    if let Some(value) = constant(text) {
        return Some(Amount::Fixed(value));
    }
    // In a weapon special `other` is the opponent, so only an ability's formula is about the unit that it affects.
    let formula = Formula::parse(text).filter(|_| matches!(rule.name(), "leadership" | "resistance"))?;
    let Some(("*", [a, b])) = formula.applied() else { return None };
    let (factor, _) = [(a, b), (b, a)].into_iter().find(|(_, gap)| gap.is("level - other.level"))?;
    factor.evaluate(&|_| None).map(Amount::PerLevelAbove)
}
