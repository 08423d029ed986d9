//! The tests in scripts. Each gives true or false, or `None` where it cannot be told.

use rustc_hash::FxHashMap;
use warcouncil_tactics::{AbilityKind, Condition, Hex, Soldier, Special, Weapon};
use warcouncil_wml::Node;

use super::events::Occasion;
use super::world::World;
use crate::rule::{Subject, holds_for, weapon_filter};
use crate::script::root;
use crate::values::{flag, real};

/// The game fills these for each event.
const AUTOMATIC: &[&str] =
    &["x1", "y1", "x2", "y2", "unit", "second_unit", "weapon", "second_weapon", "damage_inflicted", "owner_side"];

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Text(String),
    Hexes(Vec<Hex>),
    Unknown,
}

/// The scripts' variables. One that has never been set is empty.
#[derive(Default)]
pub(super) struct Variables {
    values: FxHashMap<String, Value>,
    /// Whether a script has set a variable of unknown name.
    are_lost: bool,
}

impl Variables {
    pub fn new<'a>(tags: impl Iterator<Item = &'a Node>) -> Self {
        let mut variables = Self::default();
        for tag in tags {
            tag.attributes().for_each(|(name, value)| variables.set(name, Value::Text(value.into())));
            tag.children().iter().for_each(|array| variables.set(array.name(), Value::Unknown));
        }
        variables
    }

    pub fn set(&mut self, path: &str, value: Value) {
        self.are_lost |= root(path).contains('$');
        self.values.insert(root(path).to_owned(), if root(path) == path { value } else { Value::Unknown });
    }

    pub fn get(&self, path: &str) -> Value {
        if self.are_lost || root(path) != path || path.contains('$') || AUTOMATIC.contains(&path) {
            return Value::Unknown;
        }
        self.values.get(path).cloned().unwrap_or(Value::Text(String::new()))
    }

    pub fn text(&self, path: &str) -> Option<String> {
        if let Value::Text(text) = self.get(path) { Some(text) } else { None }
    }

    /// Whether the tests in an `[if]` or the like hold.
    pub fn hold(&self, tests: &Node) -> Option<bool> {
        let own = tests.children().iter().map(|test| match test.name() {
            "variable" => self.compare(test),
            "and" | "or" | "not" | "then" | "else" | "elseif" | "true" => Some(true),
            "false" => Some(false),
            _ => None,
        });
        tests.children().iter().fold(all(own), |so_far, part| match part.name() {
            "and" => all([so_far, self.hold(part)]),
            "or" => any([so_far, self.hold(part)]),
            "not" => all([so_far, not(self.hold(part))]),
            _ => so_far,
        })
    }

    fn compare(&self, test: &Node) -> Option<bool> {
        let own = self.text(test.text("name"))?;
        let mut comparisons = test.attributes().filter(|(key, _)| *key != "name");
        let (key, other) = comparisons.next().filter(|(_, other)| !other.contains('$') && comparisons.count() == 0)?;
        let truth = |text: &str| flag(text).or(text.is_empty().then_some(false));
        let number = |text: &str| real(text).or(text.is_empty().then_some(0.0));
        Some(match key {
            "equals" => own == other,
            "not_equals" => own != other,
            "boolean_equals" => truth(&own)? == truth(other)?,
            "boolean_not_equals" => truth(&own)? != truth(other)?,
            "numerical_equals" => number(&own)? == number(other)?,
            "greater_than" => number(&own)? > number(other)?,
            "less_than" => number(&own)? < number(other)?,
            "greater_than_equal_to" => number(&own)? >= number(other)?,
            "less_than_equal_to" => number(&own)? <= number(other)?,
            _ => return None,
        })
    }
}

fn not(verdict: Option<bool>) -> Option<bool> {
    verdict.map(|holds| !holds)
}

fn all(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(true);
    for verdict in verdicts {
        match verdict {
            Some(false) => return verdict,
            Some(true) => {}
            None => so_far = None,
        }
    }
    so_far
}

fn any(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    not(all(verdicts.into_iter().map(not)))
}

/// Whether an event's filters pass.
pub(super) fn passes(event: &Node, occasion: &Occasion, world: &World, variables: &Variables) -> Option<bool> {
    let units = occasion.units.map(|at| world.state.unit_at(at?));
    let of_unit = |role: usize, filter| match &units[role] {
        Some(unit) => Fighter { unit, weapon: None, other: None, occasion, world }.matches(filter),
        None if occasion.is_vague || role == 1 => None,
        None => Some(false),
    };
    let of_weapon = |role: usize, filter| {
        let unit = units[role].as_ref()?;
        let weapon = unit.form.weapons.get(occasion.weapons[role]?);
        Fighter { unit, weapon, other: units[1 - role].as_ref(), occasion, world }.meets(&weapon_filter(filter).ok()?)
    };
    let has_formula = event.get("filter_formula").is_some();
    let verdicts = event.children().iter().map(|filter| match filter.name() {
        "filter" => of_unit(0, filter),
        "filter_second" => of_unit(1, filter),
        "filter_attack" => of_weapon(0, filter),
        "filter_second_attack" => of_weapon(1, filter),
        "filter_condition" => variables.hold(filter),
        name if name.starts_with("filter") => None,
        _ => Some(true),
    });
    all(verdicts.chain(has_formula.then_some(None)))
}

/// Whether a unit, as the state has it, passes a unit filter.
pub(super) fn matches(filter: &Node, unit: &Soldier, occasion: &Occasion, world: &World) -> Option<bool> {
    Fighter { unit, weapon: None, other: None, occasion, world }.matches(filter)
}

/// A unit under test.
struct Fighter<'a> {
    unit: &'a Soldier<'a>,
    weapon: Option<&'a Weapon>,
    other: Option<&'a Soldier<'a>>,
    occasion: &'a Occasion,
    world: &'a World,
}

impl Fighter<'_> {
    fn matches(&self, filter: &Node) -> Option<bool> {
        let mut rules = self.world.rules();
        match rules.unit_filter(filter, Subject::Anybody) {
            Ok(condition) => self.meets(&condition),
            Err(_) => self.meets(&rules.unit_bound(filter)).filter(|may_hold| !may_hold),
        }
    }

    fn meets(&self, condition: &Condition) -> Option<bool> {
        let (unit, is_among) =
            (self.unit, |it: &Special, names: &[String]| it.tags.iter().chain([&it.id]).any(|own| names.contains(own)));
        match condition {
            Condition::Not(part) => not(self.meets(part)),
            Condition::All(parts) => all(parts.iter().map(|part| self.meets(part))),
            Condition::Any(parts) => any(parts.iter().map(|part| self.meets(part))),
            Condition::OfSide(sides) => Some(sides.contains(&unit.side)),
            Condition::OnHex(_) | Condition::OnTerrain(_) if self.occasion.is_vague => None,
            Condition::OnHex(hexes) => Some(hexes.contains(&unit.at)),
            Condition::OnTerrain(terrains) => Some(terrains.contains(&self.world.board.terrain_id(unit.at)?)),
            Condition::Is(status) if !self.occasion.is_tentative => Some(unit.statuses.has(*status)),
            Condition::WeaponNamed(names) => Some(names.contains(&self.weapon?.name)),
            Condition::WeaponRange(ranges) => Some(ranges.contains(&self.weapon?.range)),
            Condition::WeaponSpecial(names) | Condition::ActiveSpecial { names, .. } => {
                let weapons = self.weapon.into_iter().chain(self.other.iter().flat_map(|it| &it.form.weapons));
                let near = self.world.state.units().filter(|it| it.at.distance(unit.at) <= 2);
                let mut abilities = near.flat_map(|it| &it.form.abilities);
                let may_act = weapons.flat_map(|weapon| &weapon.specials).any(|it| is_among(it, names))
                    || abilities.any(|it| {
                        names.contains(&it.id) || matches!(&it.kind, AbilityKind::Special(own) if is_among(own, names))
                    });
                if may_act { None } else { Some(false) }
            }
            _ => holds_for(condition, unit.form),
        }
    }
}
