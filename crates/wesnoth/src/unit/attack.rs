//! An `[attack]`, and the effects that change one.

use warcouncil_tactics::{Note, Topic, Weapon};
use warcouncil_wml::Node;

use crate::rule::Unknown;
use crate::values::{Values, increased, list, ranges, real};

/// A weapon whose specials are still WML, because effects may add and remove them.
#[derive(Clone)]
pub(super) struct Attack {
    pub(super) weapon: Weapon,
    pub(super) specials: Vec<Node>,
    /// Whether a distance of 1 is within its range. No fight has another.
    pub(super) reaches_neighbours: bool,
}

impl Attack {
    pub(super) fn new(tag: &Node) -> Self {
        let number = |key| tag.int(key).unwrap_or(0);
        let mut weapon = Weapon::new(tag.text("name"), number("damage").max(0), number("number").max(0));
        weapon.range = tag.text("range").to_owned();
        weapon.damage_type = tag.text("type").to_owned();
        (weapon.accuracy, weapon.parry) = (number("accuracy"), number("parry"));
        let mut attack = Self {
            weapon,
            specials: tag.child("specials").map_or_else(Vec::new, |specials| specials.children().to_vec()),
            reaches_neighbours: (tag.int("min_range").unwrap_or(1)..=tag.int("max_range").unwrap_or(1)).contains(&1),
        };
        attack.weigh(tag);
        attack.note_unusual(tag, &["attacks_used"]);
        attack
    }

    fn weigh(&mut self, tag: &Node) {
        for (key, usable) in [("attack_weight", &mut self.weapon.attacks), ("defense_weight", &mut self.weapon.defends)]
        {
            *usable = real(tag.text(key)).map_or(*usable, |weight| weight > 0.0);
        }
    }

    /// Notes those of the keys that say something other than 1.
    fn note_unusual(&mut self, tag: &Node, keys: &[&str]) {
        for &key in keys.iter().filter(|key| tag.filled(key).is_some_and(|value| value != "1")) {
            self.weapon.notes.push(Note::new(Topic::Sequence, &self.weapon.name, Unknown::key(key, tag.text(key)).0));
        }
    }

    /// Whether the weapon passes the filter in an effect. Like the game, this passes over keys that are no filter.
    pub(super) fn matches(&self, filter: &Node) -> Result<bool, Unknown> {
        let weapon = &self.weapon;
        let mut so_far = true;
        for (key, value) in filter.attributes().filter(|(_, value)| !value.is_empty()) {
            let names = |name: &str| list(value).any(|listed| listed == name);
            let counts =
                |number: i32| ranges(value).is_some_and(|ranges| ranges.iter().any(|range| range.contains(&number)));
            so_far &= match key {
                "name" => names(&weapon.name),
                "range" => names(&weapon.range),
                // The game may see the type that such a special gives.
                "type" if self.specials.iter().any(|special| special.name() == "damage_type") => {
                    return Err(Unknown::key(key, value));
                }
                "type" => names(&weapon.damage_type),
                "damage" => counts(weapon.damage),
                "number" => counts(weapon.strikes),
                "accuracy" => counts(weapon.accuracy),
                "parry" => counts(weapon.parry),
                "special" => self.specials.iter().any(|special| names(special.text("id")) || names(special.name())),
                "special_id" => self.specials.iter().any(|special| names(special.text("id"))),
                "special_type" => self.specials.iter().any(|special| names(special.name())),
                "formula"
                | "movement_used"
                | "attacks_used"
                | "special_active"
                | "special_id_active"
                | "special_type_active" => {
                    return Err(Unknown::key(key, value));
                }
                _ => true,
            };
        }
        filter.children().iter().try_fold(so_far, |so_far, child| {
            Ok(match child.name() {
                "and" => so_far && self.matches(child)?,
                "or" => so_far || self.matches(child)?,
                "not" => so_far && !self.matches(child)?,
                _ => so_far,
            })
        })
    }

    /// Applies an effect with `apply_to=attack`.
    pub(super) fn change(&mut self, effect: &Node) {
        let weapon = &mut self.weapon;
        for (key, text) in
            [("set_name", &mut weapon.name), ("set_type", &mut weapon.damage_type), ("set_range", &mut weapon.range)]
        {
            if let Some(value) = effect.filled(key) {
                value.clone_into(text);
            }
        }
        for (set, increase, number, least_set, least) in [
            ("set_damage", "increase_damage", &mut weapon.damage, 0, 0),
            ("set_attacks", "increase_attacks", &mut weapon.strikes, 0, 1),
            ("set_accuracy", "increase_accuracy", &mut weapon.accuracy, i32::MIN, i32::MIN),
            ("set_parry", "increase_parry", &mut weapon.parry, i32::MIN, i32::MIN),
        ] {
            *number = effect.int(set).map_or(*number, |value| value.max(least_set));
            *number = effect.filled(increase).map_or(*number, |amount| increased(*number, amount).max(least));
        }
        self.specials.retain(|special| !list(effect.text("remove_specials")).any(|id| id == special.text("id")));
        if let Some(specials) = effect.child("set_specials") {
            if specials.text("mode") != "append" {
                self.specials.clear();
            }
            self.specials.extend_from_slice(specials.children());
        }
        self.weigh(effect);
        self.note_unusual(effect, &["set_attacks_used", "increase_attacks_used"]);
    }
}
