//! Bounds on the filters of scripts, which can seldom be read in full.
//!
//! An upper bound holds whenever the filter does, and a lower bound only if the filter does. A part that cannot be read
//! is true in the first and false in the second, and `[not]` swaps the two.

use warcouncil_tactics::ranges::RADIUS;
use warcouncil_tactics::{Condition, Direction, Relation};
use warcouncil_wml::Node;

use crate::rule::{Subject, Translator, is_logic, weapon_filter};
use crate::values::{Values, flag, list};

/// Less than a position allows.
const MAX_DEPTH: usize = 30;

pub(super) fn never() -> Condition {
    Condition::Any(Vec::new())
}

pub(super) fn both(a: Condition, b: Condition) -> Condition {
    match (a, b) {
        (Condition::Always, only) | (only, Condition::Always) => only,
        (a, b) if a == never() || b == never() => never(),
        (Condition::All(mut parts), b) => {
            parts.push(b);
            Condition::All(parts)
        }
        (a, b) => Condition::All(vec![a, b]),
    }
}

pub(super) fn either(a: Condition, b: Condition) -> Condition {
    match (a, b) {
        (Condition::Always, _) | (_, Condition::Always) => Condition::Always,
        (a, b) if b == never() || a == b => a,
        (a, b) if a == never() => b,
        (Condition::Any(mut parts), b) => {
            if !parts.contains(&b) {
                parts.push(b);
            }
            Condition::Any(parts)
        }
        (a, b) => Condition::Any(vec![a, b]),
    }
}

/// `condition` inside `outer`, unless it is the same for every unit.
fn wrapped(condition: Condition, outer: impl Fn(Box<Condition>) -> Condition) -> Condition {
    if condition == Condition::Always || condition == never() { condition } else { outer(Box::new(condition)) }
}

fn negated(condition: Condition) -> Condition {
    match condition {
        Condition::Always => never(),
        _ if condition == never() => Condition::Always,
        _ => Condition::Not(Box::new(condition)),
    }
}

pub(super) fn opponent(condition: Condition) -> Condition {
    wrapped(condition, Condition::Opponent)
}

/// Some unit on the board meets the condition.
pub(super) fn somebody(condition: Condition) -> Condition {
    wrapped(condition, |condition| Condition::Within { radius: *RADIUS.end() as u32, condition })
}

pub(super) fn neighbour(relation: Relation, condition: Condition) -> Condition {
    if condition == never() {
        return condition;
    }
    Condition::Adjacent { directions: Direction::ALL.into(), relation, condition: Box::new(condition), count: 1..=6 }
}

/// An upper bound that is not too deep for a position.
pub(super) fn shallow(condition: Condition) -> Condition {
    fn depth(condition: &Condition) -> usize {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => 1 + parts.iter().map(depth).max().unwrap_or(0),
            Condition::Not(part) | Condition::Opponent(part) => 1 + depth(part),
            Condition::Adjacent { condition, .. } | Condition::Within { condition, .. } => 6 + depth(condition),
            _ => 0,
        }
    }
    match condition {
        _ if depth(&condition) <= MAX_DEPTH => condition,
        Condition::All(parts) => Condition::All(parts.into_iter().filter(|part| depth(part) < MAX_DEPTH).collect()),
        _ => Condition::Always,
    }
}

/// One of the two units of an event.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Party {
    Primary,
    Second,
}

impl Party {
    /// The one in the variable `unit` or `second_unit`.
    pub(super) fn in_variable(name: &str) -> Option<Self> {
        match name {
            "unit" => Some(Self::Primary),
            "second_unit" => Some(Self::Second),
            _ => None,
        }
    }

    /// The only one that a unit filter can match.
    pub(super) fn named_by(filter: &Node) -> Option<Self> {
        if filter.child("or").is_some() {
            return None;
        }
        let field = |key: &str| {
            let (variable, field) = filter.text(key).trim_end_matches('|').strip_prefix('$')?.split_once('.')?;
            if field == key { Self::in_variable(variable) } else { None }
        };
        let by_hex = match (filter.text("x"), filter.text("y")) {
            ("$x1", "$y1") => Some(Self::Primary),
            ("$x2", "$y2") => Some(Self::Second),
            _ => field("x").filter(|&party| field("y") == Some(party)),
        };
        by_hex.or(field("id")).or(Self::in_variable(filter.text("find_in")))
    }

    /// A test of this unit, as one of the primary unit.
    pub(super) fn meets(self, condition: Condition) -> Condition {
        if self == Self::Primary { condition } else { opponent(condition) }
    }
}

/// Reads one part of a filter, given as a filter of its own, and whether the upper bound is wanted.
type ReadPart<'a> = fn(&mut Translator<'a>, &Node, bool) -> Option<Condition>;

/// A filter's keys and tags, each alone in a filter. `x` and `y` stay together.
pub(crate) fn parts(filter: &Node) -> impl Iterator<Item = Node> {
    let of_keys = filter.attributes().map(|(key, _)| {
        let mut part = Node::new("filter");
        let keys: &[&str] = if matches!(key, "x" | "y") { &["x", "y"] } else { &[key] };
        for key in keys {
            part.set(key, filter.text(key));
        }
        part
    });
    of_keys.chain(filter.children().iter().filter(|child| !is_logic(child)).map(|child| {
        let mut part = Node::new("filter");
        // An `[if]` holds its branches beside its tests, and no test is that large.
        if !matches!(child.name(), "then" | "else" | "elseif" | "effect" | "do") {
            part.children_mut().push(child.clone());
        }
        part
    }))
}

impl<'a> Translator<'a> {
    fn bound(&mut self, filter: &Node, is_upper: bool, read: ReadPart<'a>) -> Condition {
        let mut bound = Condition::Always;
        for part in parts(filter) {
            let unknown = if is_upper { Condition::Always } else { never() };
            bound = both(bound, read(self, &part, is_upper).unwrap_or(unknown));
        }
        for (index, child) in filter.children().iter().filter(|child| is_logic(child)).enumerate() {
            bound = match child.name() {
                _ if index == 200 => return if is_upper { Condition::Always } else { never() },
                "and" => both(bound, self.bound(child, is_upper, read)),
                "or" => either(bound, self.bound(child, is_upper, read)),
                _ => both(bound, negated(self.bound(child, !is_upper, read))),
            };
        }
        bound
    }

    /// An upper bound on a standard unit filter. Keys that are no part of one are passed over.
    pub(crate) fn unit_bound(&mut self, filter: &Node) -> Condition {
        self.bound(filter, true, Self::unit_part)
    }

    /// An upper bound on the tests in an `[if]` or a `[filter_condition]`, as one on the primary unit.
    pub(super) fn test_bound(&mut self, tests: &Node) -> Condition {
        self.bound(tests, true, Self::test_part)
    }

    /// An upper bound on all the filters of an event, as one on its primary unit.
    pub(super) fn event_bound(&mut self, event: &Node) -> Condition {
        let weapon: ReadPart<'a> = |_, part, _| weapon_filter(part).ok();
        event.children().iter().fold(Condition::Always, |so_far, filter| {
            let bound = match filter.name() {
                "filter" => self.unit_bound(filter),
                "filter_second" => opponent(self.unit_bound(filter)),
                "filter_attack" => self.bound(filter, true, weapon),
                "filter_second_attack" => opponent(self.bound(filter, true, weapon)),
                "filter_condition" => self.test_bound(filter),
                _ => Condition::Always,
            };
            both(so_far, bound)
        })
    }

    fn unit_part(&mut self, part: &Node, is_upper: bool) -> Option<Condition> {
        let tagged = |kind: &str, ids: &str| {
            (!ids.contains('$')).then(|| Condition::Tagged(list(ids).map(|id| format!("{kind}:{id}")).collect()))
        };
        let own_or_taught = |own: Condition| either(own.clone(), neighbour(Relation::Any, own));
        match (part.attributes().next(), part.children().first()) {
            (Some(("ability_id_active", ids)), _) if is_upper => tagged("ability", ids).map(own_or_taught),
            (Some(("ability_type_active", ids)), _) if is_upper => tagged("ability_type", ids).map(own_or_taught),
            (_, Some(tag)) if tag.name() == "filter_adjacent" => {
                let relation = match tag.flag("is_enemy") {
                    Some(true) => Relation::Enemy,
                    Some(false) => Relation::Friend,
                    None => Relation::Any,
                };
                let needs_one = tag.filled("count").is_none_or(|count| !count.contains(['0', '$']));
                (is_upper && needs_one).then(|| neighbour(relation, self.unit_bound(tag)))
            }
            (_, Some(tag)) if tag.name() == "has_attack" && is_upper && tag.child("or").is_none() => {
                tagged("special", tag.filled("special_id")?)
            }
            _ => self.unit_filter(part, Subject::Anybody).ok(),
        }
    }

    fn test_part(&mut self, part: &Node, is_upper: bool) -> Option<Condition> {
        let Some(test) = part.children().first() else { return Some(Condition::Always) };
        match test.name() {
            "have_unit" if is_upper && test.get("count").is_none() => {
                match Party::named_by(test) {
                    Some(party) => Some(party.meets(self.unit_bound(test))),
                    // The ability of a unit that cannot be seen changes no answer, by a script or otherwise.
                    None if test.filled("ability").is_some() && test.get("search_recall_list").is_none() => {
                        Some(somebody(self.unit_bound(test)))
                    }
                    None => None,
                }
            }
            "variable" if test.attributes().len() == 2 => {
                let (wanted, value) =
                    ["equals", "boolean_equals", "numerical_equals", "not_equals", "boolean_not_equals"]
                        .into_iter()
                        .find_map(|key| Some((!key.contains("not"), test.filled(key)?)))?;
                let is_equal = self.variable_bound(test.text("name"), value, is_upper == wanted)?;
                Some(if wanted { is_equal } else { negated(is_equal) })
            }
            _ => None,
        }
    }

    /// A bound on whether a field of one of the event's units or weapons has a value.
    fn variable_bound(&mut self, name: &str, value: &str, is_upper: bool) -> Option<Condition> {
        if value.contains(['$', ',']) || name.contains('$') {
            return None;
        }
        let (variable, field) = name.split_once('.')?;
        let (party, variable) = match variable.strip_prefix("second_") {
            Some(variable) => (Party::Second, variable),
            None => (Party::Primary, variable),
        };
        let mut filter = Node::new("filter");
        let condition = match (variable, &field.split('.').collect::<Vec<_>>()[..]) {
            ("unit", [key @ ("id" | "type" | "race" | "gender" | "side" | "level")]) => {
                filter.set(key, value);
                self.unit_filter(&filter, Subject::Anybody).ok()?
            }
            ("unit", ["status", status]) if flag(value) == Some(true) => {
                filter.set("status", status);
                self.unit_filter(&filter, Subject::Anybody).ok()?
            }
            ("unit", ["abilities", _, "id"]) if is_upper => Condition::Tagged(vec![format!("ability:{value}")]),
            ("weapon", ["name"]) => Condition::WeaponNamed(vec![value.into()]),
            ("weapon", ["range"]) => Condition::WeaponRange(vec![value.into()]),
            ("weapon", ["specials", _, "id"]) if is_upper => Condition::WeaponSpecial(vec![value.into()]),
            _ => return None,
        };
        Some(party.meets(condition))
    }
}
