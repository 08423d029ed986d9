//! The tests in scripts. Each gives true or false, or `None` where it cannot be told.

use warcouncil_tactics::{AbilityKind, Condition, Hex, SideId, Soldier, Special, Status, Weapon};
use warcouncil_wml::Node;

use super::events::Occasion;
use super::record::hex;
use super::variables::{Variables, is_unknown};
use super::world::World;
use crate::rule::{Subject, holds_for, matches_pattern, weapon_filter};
use crate::script::{is_among, parts};
use crate::tags::{renamed, set_hexes, visit, without};
use crate::values::{Values, flag, ranges, real};

/// All that a script's test can look at.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub world: &'a World,
    pub variables: &'a Variables,
    pub occasion: Occasion,
    /// Whether a turn has ended in the game, but not yet in the state.
    pub is_between_turns: bool,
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

pub(super) fn any(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    not(all(verdicts.into_iter().map(not)))
}

/// Whether a variable's text is another. The game may keep `true` as `yes`, and `false` as `no`.
pub(super) fn is_same_text(own: &str, other: &str) -> Option<bool> {
    let is_respelt = [own, other].iter().any(|text| matches!(*text, "true" | "false"));
    if is_respelt && flag(own) == flag(other) { None } else { Some(own == other) }
}

/// Applies a tag's `[and]`, `[or]` and `[not]`, in order, to the verdict on the rest of it.
fn with_logic(tag: &Node, own: Option<bool>, inner: impl Fn(&Node) -> Option<bool>) -> Option<bool> {
    tag.children().iter().fold(own, |so_far, part| match part.name() {
        "and" => all([so_far, inner(part)]),
        "or" => any([so_far, inner(part)]),
        "not" => all([so_far, not(inner(part))]),
        _ => so_far,
    })
}

/// Whether the number of verdicts that hold is one of `counts`, for each way in which the open ones may turn out.
fn is_counted(verdicts: &[Option<bool>], counts: &str) -> Option<bool> {
    let counts = ranges(counts)?;
    let of = |wanted| verdicts.iter().filter(|it| **it == wanted).count() as i32;
    let passes = |count: i32| counts.iter().any(|range| range.contains(&count));
    let least = of(Some(true));
    (least..=least + of(None)).all(|count| passes(count) == passes(least)).then(|| passes(least))
}

impl Scope<'_> {
    /// Whether the tests in an `[if]` or the like hold. Their variables are filled in already.
    pub fn holds(&self, tests: &Node) -> Option<bool> {
        let own = tests.children().iter().map(|test| match test.name() {
            "variable" => self.compare(test),
            "have_unit" => self.has_unit(test),
            "have_location" if test.get("count").is_none() => self.locations(test).map(|hexes| !hexes.is_empty()),
            "lua" => self.lua_test(test.text("code")),
            "and" | "or" | "not" | "then" | "else" | "elseif" | "do" | "true" => Some(true),
            "false" => Some(false),
            _ => None,
        });
        with_logic(tests, all(own), |part| self.holds(part))
    }

    fn compare(&self, test: &Node) -> Option<bool> {
        let own = self.variables.text(test.text("name"))?;
        let mut comparisons = test.attributes().filter(|(key, _)| *key != "name");
        let (key, other) = comparisons.next()?;
        if other.contains('$') || comparisons.next().is_some() {
            return None;
        }
        let truth = |text: &str| flag(text).or(text.is_empty().then_some(false));
        let number = |text: &str| real(text).or(text.is_empty().then_some(0.0));
        Some(match key {
            "equals" => is_same_text(&own, other)?,
            "not_equals" => !is_same_text(&own, other)?,
            "contains" => own.contains(other),
            "boolean_equals" => truth(&own)? == truth(other)?,
            "boolean_not_equals" => truth(&own)? != truth(other)?,
            "numerical_equals" => number(&own)? == number(other)?,
            "numerical_not_equals" => number(&own)? != number(other)?,
            "greater_than" => number(&own)? > number(other)?,
            "less_than" => number(&own)? < number(other)?,
            "greater_than_equal_to" => number(&own)? >= number(other)?,
            "less_than_equal_to" => number(&own)? <= number(other)?,
            _ => return None,
        })
    }

    fn has_unit(&self, test: &Node) -> Option<bool> {
        let filter = without(test, &["count", "search_recall_list"]);
        // In the middle of a fight, a fighter may be dead already.
        let may_be_dead = |at| self.occasion.is_tentative && self.occasion.units.contains(&Some(at));
        let is_alive = |unit: &Soldier| (!may_be_dead(unit.at)).then_some(true);
        let mut verdicts: Vec<_> =
            self.world.state.units().map(|unit| all([self.matches(&filter, &unit), is_alive(&unit)])).collect();
        if is_unknown(test, "search_recall_list") {
            return None;
        } else if test.flag("search_recall_list") == Some(true) {
            verdicts.extend(self.world.waiting().map(|(side, unit)| self.matches_waiting(&filter, side, unit)));
        }
        is_counted(&verdicts, test.get("count").unwrap_or("1-99999"))
    }

    /// The one test in Lua that the game's own maps make: whether a side takes part.
    fn lua_test(&self, code: &str) -> Option<bool> {
        let code: String = code.split_whitespace().collect();
        let number = code.strip_prefix("returnwesnoth.sides[")?.strip_suffix("].controller~='null'")?;
        let side = self.world.save.snapshot.all("side").nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(side.text("controller") != "null")
    }

    /// Whether an event's filters on its units and weapons pass.
    pub fn passes(&self, event: &Node) -> Option<bool> {
        let occasion = self.occasion;
        let units = occasion.units.map(|at| self.world.state.unit_at(at?));
        let of_unit = |role: usize, filter| match &units[role] {
            Some(unit) => self.matches(&self.variables.filled_in(filter, true), unit),
            None if occasion.is_vague || role == 1 => None,
            None => Some(false),
        };
        let of_weapon = |role: usize, filter| {
            let (unit, other) = (units[role].as_ref()?, units[1 - role].as_ref());
            let weapon = unit.form.weapons.get(occasion.weapons[role]?);
            Fighter { unit, weapon, other, scope: self }.meets(&weapon_filter(filter).ok()?)
        };
        let verdicts = event.children().iter().map(|filter| match filter.name() {
            "filter" => of_unit(0, filter),
            "filter_second" => of_unit(1, filter),
            "filter_attack" => of_weapon(0, filter),
            "filter_second_attack" => of_weapon(1, filter),
            "filter_condition" => self.holds(&self.variables.filled_in(filter, true)),
            name if name.starts_with("filter") => None,
            _ => Some(true),
        });
        all(verdicts.chain(event.get("filter_formula").map(|_| None)))
    }

    /// The hexes of the units on the board that pass a filter, the oldest unit first.
    pub fn find(&self, filter: &Node) -> Option<Vec<Hex>> {
        let mut found = Vec::new();
        for unit in self.world.state.units() {
            if self.matches(filter, &unit)? {
                found.push(unit.at);
            }
        }
        found.sort_by_key(|at| self.world.tags.get(at).and_then(|tag| tag.int("underlying_id")));
        Some(found)
    }

    /// The same for an action that also looks at the recall lists; none if it may find a unit there.
    pub fn find_anywhere(&self, filter: &Node) -> Option<Vec<Hex>> {
        let is_passed_over = |(side, unit)| self.matches_waiting(filter, side, unit) == Some(false);
        if self.world.waiting().all(is_passed_over) { self.find(filter) } else { None }
    }

    /// The hexes that pass a location filter.
    pub fn locations(&self, filter: &Node) -> Option<Vec<Hex>> {
        self.world.rules().locations(&self.on_map_alone(filter)?)
    }

    /// A location filter with the hexes themselves in place of each variable and each test of a unit.
    fn on_map_alone(&self, filter: &Node) -> Option<Node> {
        let mut plain = without(filter, &["find_in", "filter"]);
        for part in plain.children_mut() {
            *part = self.on_map_alone(part)?;
        }
        let mut lists = Vec::new();
        if let Some(path) = filter.get("find_in") {
            lists.push(self.variables.array(path)?.iter().map(|it| hex(Some(it)).ok()).collect::<Option<_>>()?);
        }
        if let Some(units) = filter.child("filter") {
            lists.push(self.find(units).filter(|units| units.is_empty() || !self.occasion.is_vague)?);
        }
        for hexes in lists {
            // An empty `[not]` passes nothing.
            let mut part = Node::new(if hexes.is_empty() { "not" } else { "and" });
            set_hexes(&mut part, &hexes);
            plain.children_mut().insert(0, part);
        }
        Some(plain)
    }

    /// Whether a unit has a status.
    pub fn has(&self, unit: &Soldier, status: Status) -> Option<bool> {
        let has = unit.statuses.has(status);
        let is_passing = matches!(status, Status::Poisoned | Status::Slowed | Status::Petrified | Status::Uncovered);
        let is_involved = self.occasion.units.contains(&Some(unit.at)) || self.occasion.is_vague;
        let has_worn_off = self.is_between_turns && has && status == Status::Slowed;
        let may_have_changed = is_passing && is_involved && self.occasion.is_tentative;
        if has_worn_off || may_have_changed { None } else { Some(has) }
    }

    /// Whether a unit, as the state has it, passes a unit filter. One part that fails settles it.
    pub fn matches(&self, filter: &Node, unit: &Soldier) -> Option<bool> {
        let own = all(parts(filter).map(|part| self.matches_part(part, unit)));
        with_logic(filter, own, |inner| self.matches(inner, unit))
    }

    /// Whether a unit on the recall list of a side passes a filter.
    pub fn matches_waiting(&self, filter: &Node, side: usize, unit: &Node) -> Option<bool> {
        let is_on_board = |part: &Node| hex(Some(part)).is_ok() || part.child("filter_adjacent").is_some();
        let own = parts(filter).map(|part| match part.attributes().next() {
            _ if is_on_board(&part) && part.children().iter().all(|it| it.get("count").is_none()) => Some(false),
            Some((_, value)) if value.contains('$') => None,
            Some(("x", "recall")) => Some(true),
            _ => {
                let condition = self.world.rules().unit_filter(&part, Subject::Anybody).ok()?;
                holds_for(&condition, &self.world.unit_of(unit, SideId(side as u8))?)
            }
        });
        with_logic(filter, all(own), |inner| self.matches_waiting(inner, side, unit))
    }

    fn matches_part(&self, mut part: Node, unit: &Soldier) -> Option<bool> {
        let mut names_itself = false;
        visit(&part, &mut |tag| {
            names_itself |= tag.attributes().any(|(_, value)| value.contains("$this_unit"));
            !is_among("filter filter_adjacent", tag.name()) || std::ptr::eq(tag, &part)
        });
        if names_itself && part.children().iter().all(|child| child.name() == "filter_wml") {
            let mut variables = Variables::default();
            variables.store("this_unit", &[self.stored(unit)], false);
            part = variables.filled_in(&part, true);
        }
        let tag = self.world.tags.get(&unit.at)?;
        match (part.attributes().next(), part.children().first()) {
            (Some(("find_in", path)), _) => {
                let ids = self.variables.array(path)?;
                any(ids.iter().map(|it| Some(it.filled("id").filter(|id| !id.contains('$'))? == unit.form.id)))
            }
            (Some(("x", "recall")), _) => Some(false),
            // A name that the dice have made is nobody's in particular.
            (Some(("name", name)), _) if !name.contains('$') => match tag.filled("name") {
                Some(own) => Some(own == name),
                None => (!name.is_empty()).then_some(false),
            },
            (_, Some(filter)) if filter.name() == "filter_adjacent" => self.has_neighbours(filter, unit),
            (_, Some(filter)) if filter.name() == "filter_wml" => self.matches_saved(filter, unit, tag),
            (_, Some(filter)) if filter.name() == "filter_location" && !self.occasion.is_vague => {
                self.matches_by_rules(&part, unit).or_else(|| Some(self.locations(filter)?.contains(&unit.at)))
            }
            _ => self.matches_by_rules(&part, unit),
        }
    }

    fn matches_by_rules(&self, part: &Node, unit: &Soldier) -> Option<bool> {
        let (fighter, mut rules) = (Fighter { unit, weapon: None, other: None, scope: self }, self.world.rules());
        match rules.unit_filter(part, Subject::Anybody) {
            Ok(condition) => fighter.meets(&condition),
            Err(_) => {
                let bound = rules.unit_bound(part);
                fighter.meets(&bound).filter(|may_hold| !may_hold)
            }
        }
    }

    fn matches_saved(&self, filter: &Node, unit: &Soldier, tag: &Node) -> Option<bool> {
        let nothing = Node::default();
        let variables = tag.child("variables").unwrap_or(&nothing);
        let own = filter.all("variables").map(|pattern| matches_pattern(variables, pattern));
        let mut rest = Node::new("filter");
        rest.children_mut().push(without(filter, &["variables", "and", "or", "not"]));
        let own = all(own.chain([self.matches_by_rules(&rest, unit)]));
        let inner = |inner: &Node| self.matches_saved(&renamed(inner, "filter_wml"), unit, tag);
        if filter.child("or").is_some() { None } else { with_logic(filter, own, inner) }
    }

    fn has_neighbours(&self, filter: &Node, unit: &Soldier) -> Option<bool> {
        let (inner, state) = (without(filter, &["count", "is_enemy", "adjacent"]), &self.world.state);
        let counts = filter.get("count").unwrap_or("1-6");
        // Where anybody may have moved, anybody may be a neighbour.
        let is_near =
            |other: &Soldier| other.at != unit.at && (self.occasion.is_vague || other.at.distance(unit.at) == 1);
        let verdict = |other: Soldier| {
            let relation = filter.flag("is_enemy").is_none_or(|it| it == self.world.are_enemies(unit.side, other.side));
            let is_sure =
                !self.occasion.is_vague && filter.get("adjacent").is_none() && !is_unknown(filter, "is_enemy");
            all([Some(relation), self.matches(&inner, &other), is_sure.then_some(true)])
        };
        is_counted(&state.units().filter(is_near).map(verdict).collect::<Vec<_>>(), counts)
    }
}

/// A unit under test.
struct Fighter<'a> {
    unit: &'a Soldier<'a>,
    weapon: Option<&'a Weapon>,
    other: Option<&'a Soldier<'a>>,
    scope: &'a Scope<'a>,
}

impl Fighter<'_> {
    fn meets(&self, condition: &Condition) -> Option<bool> {
        let unit = self.unit;
        let is_named = |it: &Special, names: &[String]| it.tags.iter().chain([&it.id]).any(|own| names.contains(own));
        match condition {
            Condition::Not(part) => not(self.meets(part)),
            Condition::All(parts) => all(parts.iter().map(|part| self.meets(part))),
            Condition::Any(parts) => any(parts.iter().map(|part| self.meets(part))),
            Condition::OfSide(sides) => Some(sides.contains(&unit.side)),
            Condition::OnHex(_) | Condition::OnTerrain(_) if self.scope.occasion.is_vague => None,
            Condition::OnHex(hexes) => Some(hexes.contains(&unit.at)),
            Condition::OnTerrain(terrains) => Some(terrains.contains(&self.scope.world.board.terrain_id(unit.at)?)),
            Condition::Is(status) => self.scope.has(unit, *status),
            Condition::Unmoved if !self.scope.occasion.is_tentative => Some(unit.moves == unit.form.max_moves),
            Condition::HitPoints(range) if !self.scope.occasion.is_tentative => Some(range.contains(&unit.hp)),
            Condition::WeaponNamed(names) => Some(names.contains(&self.weapon?.name)),
            Condition::WeaponRange(ranges) => Some(ranges.contains(&self.weapon?.range)),
            Condition::WeaponSpecial(names) | Condition::ActiveSpecial { names, .. } => {
                let weapons = self.weapon.into_iter().chain(self.other.iter().flat_map(|it| &it.form.weapons));
                let near = self.scope.world.state.units().filter(|it| it.at.distance(unit.at) <= 2);
                let mut abilities = near.flat_map(|it| &it.form.abilities);
                let may_act = weapons.flat_map(|weapon| &weapon.specials).any(|it| is_named(it, names))
                    || abilities.any(|it| {
                        names.contains(&it.id) || matches!(&it.kind, AbilityKind::Special(own) if is_named(own, names))
                    });
                if may_act { None } else { Some(false) }
            }
            _ => holds_for(condition, unit.form),
        }
    }
}
