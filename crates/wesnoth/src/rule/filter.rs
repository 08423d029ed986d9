//! Unit, location and weapon filters, as conditions.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use warcouncil_tactics::{Condition, Direction, Relation, SideId, Status, Topic, Unit};
use warcouncil_wml::Node;

use super::{Formula, Translator, Unknown};
use crate::values::{Values, flag, hexes, list, owned_list, ranges};

pub(super) type Translated = Result<Condition, Unknown>;

/// The keys of a unit filter that test a label which every unit gets as `key:value`.
const TAGGED_KEYS: &[&str] = &[
    "ability",
    "ability_type",
    "alignment",
    "gender",
    "has_weapon",
    "id",
    "race",
    "role",
    "trait",
    "type",
    "usage",
    "variation",
];
/// What the status `not_living` stands for.
pub(crate) const NOT_LIVING: [Status; 3] = [Status::Undrainable, Status::Unpoisonable, Status::Unplagueable];
/// A longer list would make each test of the filter slow.
const MAX_VALUE: usize = 20_000;
const FLANKED: &str = "enemy_of(self, u) and not u.petrified where u = unit_at(direction_from(loc, other.facing))";

/// Whom a filter tests.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    /// The unit that has the rule.
    Owner,
    /// That unit in a fight, with its opponent as `other`.
    FightingOwner,
    /// Any unit in a fight, with its opponent as `other`.
    Fighter,
    /// A unit that the rule acts on, for which the owner is `other`.
    Affected,
    Anybody,
}

impl Subject {
    pub(super) fn has_other(self) -> bool {
        !matches!(self, Self::Owner | Self::Anybody)
    }
}

pub(super) fn all(mut parts: Vec<Condition>) -> Condition {
    parts.retain(|part| *part != Condition::Always);
    if parts.len() > 1 { Condition::All(parts) } else { parts.pop().unwrap_or_default() }
}

pub(super) fn any(parts: impl IntoIterator<Item = Condition>) -> Condition {
    let mut parts: Vec<_> = parts.into_iter().collect();
    if parts.len() == 1 { parts.remove(0) } else { Condition::Any(parts) }
}

pub(super) fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

pub(super) fn when(wanted: bool, condition: Condition) -> Condition {
    if wanted { condition } else { not(condition) }
}

/// Applies a filter's `[and]`, `[or]` and `[not]`, in order, to the rest of it.
pub(super) fn with_logic(
    filter: &Node,
    parts: Vec<Condition>,
    mut inner: impl FnMut(&Node) -> Translated,
) -> Translated {
    let mut logic = filter.children().iter().filter(|child| is_logic(child));
    let so_far = logic.by_ref().take(24).try_fold(all(parts), |so_far, child| {
        Ok(match child.name() {
            "or" => any([so_far, inner(child)?]),
            name => all(vec![so_far, when(name == "and", inner(child)?)]),
        })
    })?;
    logic.next().map_or(Ok(so_far), |child| Err(Unknown::tag(child)))
}

pub(crate) fn is_logic(tag: &Node) -> bool {
    matches!(tag.name(), "and" | "or" | "not")
}

/// The keys of a filter that have a value. A variable is only known while the game runs.
pub(super) fn keys(filter: &Node) -> Result<Vec<(&str, &str)>, Unknown> {
    let filled = filter.attributes().filter(|(_, value)| !value.is_empty());
    filled
        .map(|(key, value)| {
            if value.contains('$') || value.len() > MAX_VALUE {
                Err(Unknown::key(key, value))
            } else {
                Ok((key, value))
            }
        })
        .collect()
}

pub(super) fn directions(tag: &Node) -> Result<Vec<Direction>, Unknown> {
    let Some(names) = tag.filled("adjacent") else { return Ok(Direction::ALL.into()) };
    let direction =
        |name| Some(Direction::ALL[["n", "ne", "se", "s", "sw", "nw"].iter().position(|known| *known == name)?]);
    list(names).map(direction).collect::<Option<_>>().ok_or_else(|| Unknown::key("adjacent", names))
}

/// Whether the number of neighbours that meet the condition is as a `[filter_adjacent]` asks.
pub(super) fn counted(filter: &Node, condition: Condition) -> Translated {
    let (directions, condition) = (directions(filter)?, Box::new(condition));
    let relation = match filter.flag("is_enemy") {
        Some(true) => Relation::Enemy,
        Some(false) => Relation::Friend,
        None => Relation::Any,
    };
    let text = filter.filled("count").unwrap_or("1-6");
    let counts = ranges(text).filter(|counts| counts.len() <= 7).ok_or_else(|| Unknown::key("count", text))?;
    let within =
        |count| Condition::Adjacent { directions: directions.clone(), relation, condition: condition.clone(), count };
    Ok(any(counts.into_iter().map(within)))
}

impl Translator<'_> {
    /// A standard unit filter.
    pub(crate) fn unit_filter(&mut self, filter: &Node, subject: Subject) -> Translated {
        let filter = &*self.with_owner_filled_in(filter, subject);
        let mut parts = vec![self.coordinates(filter)?];
        if filter.get("gender") == Some("") {
            parts.push(gender(""));
        }
        if TAGGED_KEYS
            .iter()
            .chain(&["status", "level", "side", "type_adv_tree"])
            .any(|key| *key != "gender" && filter.get(key) == Some(""))
        {
            // An empty list is a test too, and nobody is on it.
            parts.push(any([]));
        }
        for (key, value) in keys(filter)? {
            let neighbourly = filter.name() == "filter_adjacent" && matches!(key, "adjacent" | "count" | "is_enemy");
            if !neighbourly && !matches!(key, "x" | "y") {
                parts.push(self.unit_key(key, value, subject).ok_or_else(|| Unknown::key(key, value))?);
            }
        }
        for child in filter.children().iter().filter(|child| !is_logic(child)) {
            parts.push(match child.name() {
                "filter_location" => self.location_filter(child)?,
                "filter_adjacent" => self.adjacent_filter(child)?,
                // Only a special's own filters look at this, and they do so apart from the unit.
                "filter_weapon" => continue,
                "filter_side" => self.side_filter(child)?,
                "filter_wml" => self.wml_filter(child)?,
                _ => return Err(Unknown::tag(child)),
            });
        }
        with_logic(filter, parts, |inner| self.unit_filter(inner, subject))
    }

    /// The filter with the values of `$other_unit.race` and the like, where the other unit is the owner.
    fn with_owner_filled_in<'f>(&self, filter: &'f Node, subject: Subject) -> Cow<'f, Node> {
        let mut filled = Cow::Borrowed(filter);
        if subject != Subject::Affected {
            return filled;
        }
        for (key, value) in &self.identity {
            if filter.text(key).strip_prefix("$other_unit.") == Some(key) {
                filled.to_mut().set(key, value);
            }
        }
        filled
    }

    /// A standard side filter, as far as it names sides or tests their gold.
    fn side_filter(&mut self, filter: &Node) -> Translated {
        let mut parts = Vec::new();
        for (key, value) in keys(filter)? {
            let part = match key {
                "side" => self.unit_key(key, value, Subject::Anybody),
                "formula" => self.sides_by_gold(value),
                _ => None,
            };
            parts.push(part.ok_or_else(|| Unknown::key(key, value))?);
        }
        match filter.children().iter().find(|child| !is_logic(child)) {
            Some(child) => Err(Unknown::tag(child)),
            None => with_logic(filter, parts, |inner| self.side_filter(inner)),
        }
    }

    /// The sides whose gold passes a formula now. Gold changes, so later turns are in doubt.
    fn sides_by_gold(&mut self, text: &str) -> Option<Condition> {
        if self.gold.is_empty() {
            return None;
        }
        let (formula, mut sides) = (Formula::parse(text)?, Vec::new());
        for (side, &gold) in (1..).map(SideId).zip(&self.gold) {
            if formula.evaluate(&|name| (name == "gold").then_some(gold))? != 0 {
                sides.push(side);
            }
        }
        self.doubts.push((Topic::LaterTurns, Unknown::key("formula", text).0));
        Some(Condition::OfSide(sides))
    }

    pub(super) fn unit_key(&mut self, key: &str, value: &str, subject: Subject) -> Option<Condition> {
        Some(match key {
            // These take one value, and no list.
            "gender" => gender(value),
            "alignment" | "role" | "has_weapon" => Condition::Tagged(vec![format!("{key}:{value}")]),
            _ if TAGGED_KEYS.contains(&key) => {
                Condition::Tagged(list(value).map(|item| format!("{key}:{item}")).collect())
            }
            "canrecruit" => when(flag(value)?, Condition::Tagged(vec!["canrecruit:yes".into()])),
            "status" => any(list(value).map(status)),
            "level" => any(ranges(value)?.into_iter().map(Condition::Level)),
            "side" => Condition::OfSide(list(value).map(|side| side.parse().ok().map(SideId)).collect::<Option<_>>()?),
            "type_adv_tree" => {
                Condition::Tagged(self.types.with_successors(list(value)).map(|id| format!("type:{id}")).collect())
            }
            "formula" => self.formula(&Formula::parse(value)?, subject)?,
            _ => return None,
        })
    }

    pub(super) fn coordinates(&mut self, filter: &Node) -> Translated {
        if filter.filled("x").or(filter.filled("y")).is_none() {
            return Ok(Condition::Always);
        }
        let hexes = hexes(filter, self.board, &mut self.allowance);
        hexes
            .map(Condition::OnHex)
            .ok_or_else(|| Unknown::key("x,y", &format!("{},{}", filter.text("x"), filter.text("y"))))
    }

    /// A `[filter_adjacent]` inside a unit filter.
    fn adjacent_filter(&mut self, filter: &Node) -> Translated {
        // Each count repeats the inner filter, so nested ones would grow exponentially.
        if filter.text("count").contains(',') && !filter.children().is_empty() {
            return Err(Unknown::key("count", filter.text("count")));
        }
        counted(filter, self.unit_filter(filter, Subject::Anybody)?)
    }

    /// A `[filter_adjacent]` directly in a rule. Every listed direction must hold a unit that passes the filter, and
    /// only `is_enemy` decides which of them are counted.
    pub(super) fn surroundings(&mut self, filter: &Node) -> Translated {
        if filter.filled("adjacent").and(filter.filled("count")).is_none() {
            return Err(Unknown::tag(filter));
        }
        let (directions, condition) = (directions(filter)?, Box::new(self.unit_filter(filter, Subject::Anybody)?));
        let count = directions.len() as i32..=6;
        let filled = Condition::Adjacent { directions, relation: Relation::Any, condition, count };
        Ok(all(vec![filled, counted(filter, Condition::Always)?]))
    }

    fn formula(&mut self, formula: &Formula, subject: Subject) -> Option<Condition> {
        match formula.applied() {
            Some(("and", [a, b])) if !formula.is(FLANKED) => {
                Some(all(vec![self.formula(a, subject)?, self.formula(b, subject)?]))
            }
            Some(("or", [a, b])) => Some(any([self.formula(a, subject)?, self.formula(b, subject)?])),
            // How far `not` reaches in front of a comparison is not certain, so that is left unread.
            Some(("not", [a])) if a.applied().is_some_and(|(operator, _)| matches!(operator, "and" | "or")) => {
                self.formula(a, subject).map(not)
            }
            Some(("if", [test, Formula::Int(yes), Formula::Int(no)])) if (*yes == 0) != (*no == 0) => {
                Some(when(*yes != 0, self.formula(test, subject)?))
            }
            _ => self.simple_test(formula, subject).or_else(|| self.test_of_units(formula, subject)),
        }
    }

    /// A formula that one of the plain conditions can stand for.
    fn simple_test(&self, formula: &Formula, subject: Subject) -> Option<Condition> {
        if formula.is(FLANKED) {
            return Some(Condition::Flanked);
        } else if formula.is("level < other.level") || formula.is("other.level > level") {
            return subject.has_other().then_some(Condition::LowerLevel);
        } else if formula.is("moves = max_moves") || formula.is("max_moves = moves") {
            return Some(Condition::Unmoved);
        }
        let constant = |part: &Formula| {
            part.evaluate(&|name| match subject {
                _ if name.contains("wml_vars") => None,
                Subject::Owner | Subject::FightingOwner => self.of_owner(name),
                Subject::Affected => self.of_owner(name.strip_prefix("other.")?),
                Subject::Fighter | Subject::Anybody => None,
            })
        };
        if let Some(value) = constant(formula) {
            return Some(when(value != 0, Condition::Always));
        }
        match formula.applied()? {
            (operator, [Formula::Name(name), value]) if constant(value).is_some() => {
                compare(name, operator, constant(value)?)
            }
            (operator, [value, Formula::Name(name)]) => {
                let mirrored = operator.chars().map(|c| match c {
                    '<' => '>',
                    '>' => '<',
                    other => other,
                });
                compare(name, &mirrored.collect::<String>(), constant(value)?)
            }
            _ => None,
        }
    }
}

fn compare(name: &str, operator: &str, value: i32) -> Option<Condition> {
    let within: fn(RangeInclusive<i32>) -> Condition = match name {
        "hitpoints" => Condition::HitPoints,
        "level" => Condition::Level,
        _ => return None,
    };
    Some(match operator {
        "=" => within(value..=value),
        "!=" => not(within(value..=value)),
        "<" => within(i32::MIN..=value.checked_sub(1)?),
        "<=" => within(i32::MIN..=value),
        ">" => within(value.checked_add(1)?..=i32::MAX),
        ">=" => within(value..=i32::MAX),
        _ => return None,
    })
}

/// The game takes anything but `female` to mean `male`.
fn gender(name: &str) -> Condition {
    Condition::Tagged(vec![if name == "female" { "gender:female" } else { "gender:male" }.into()])
}

pub(super) fn status(name: &str) -> Condition {
    if name == "not_living" {
        return all(NOT_LIVING.map(Condition::Is).into());
    }
    let modelled = Status::from_name(name)
        .filter(|status| !matches!(status, Status::Resting | Status::Healthy | Status::Fearless));
    modelled.map_or_else(|| Condition::Tagged(vec![format!("status:{name}")]), Condition::Is)
}

/// A filter on the weapon that the subject fights with. A unit that has none fails it, whatever it asks.
pub(super) fn armed_with(filter: &Node) -> Translated {
    Ok(all(vec![Condition::Armed, weapon_filter(filter)?]))
}

pub(crate) fn weapon_filter(filter: &Node) -> Translated {
    let mut parts = Vec::new();
    for (key, value) in keys(filter)? {
        let tags = || list(value).map(|tag| format!("[{tag}]"));
        let ids_or_tags = || list(value).map(String::from).chain(tags());
        parts.push(match key {
            "name" => Condition::WeaponNamed(owned_list(value)),
            "range" => Condition::WeaponRange(owned_list(value)),
            "type" => Condition::WeaponType(owned_list(value)),
            "special" => Condition::WeaponSpecial(ids_or_tags().collect()),
            "special_id" => Condition::WeaponSpecial(owned_list(value)),
            "special_type" => Condition::WeaponSpecial(tags().collect()),
            "special_active" => Condition::ActiveSpecial { names: ids_or_tags().collect(), of_abilities: false },
            "special_id_active" => Condition::ActiveSpecial { names: owned_list(value), of_abilities: true },
            "special_type_active" if !value.contains("leadership") => {
                Condition::ActiveSpecial { names: tags().collect(), of_abilities: true }
            }
            _ => return Err(Unknown::key(key, value)),
        });
    }
    match filter.children().iter().find(|child| !is_logic(child)) {
        Some(child) => Err(Unknown::tag(child)),
        None => with_logic(filter, parts, weapon_filter),
    }
}

/// Whether a condition holds for a unit, if that depends on the unit alone.
pub(crate) fn holds_for(condition: &Condition, unit: &Unit) -> Option<bool> {
    let each = |parts: &[Condition]| parts.iter().map(|part| holds_for(part, unit)).collect::<Option<Vec<_>>>();
    Some(match condition {
        Condition::Always => true,
        Condition::Not(inner) => !holds_for(inner, unit)?,
        Condition::All(parts) => !each(parts)?.contains(&false),
        Condition::Any(parts) => each(parts)?.contains(&true),
        Condition::Tagged(tags) => tags.iter().any(|tag| unit.tags.contains(tag)),
        Condition::Level(levels) => levels.contains(&unit.level),
        Condition::OfSide(sides) => sides.contains(&unit.side),
        _ => return None,
    })
}
