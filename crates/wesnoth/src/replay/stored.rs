//! A unit as a script's variable holds it, and the changes to it that can be followed.

use warcouncil_tactics::{Soldier, Status};
use warcouncil_wml::Node;

use super::conditions::Scope;
use super::events::Occasion;
use super::variables::{PARTIAL, UNKNOWN};
use super::world::write_unit;
use crate::rule::NOT_LIVING;
use crate::script::is_among;
use crate::tags::{any_tag, child_mut, renamed, set, without};

/// Marks a stored unit. It holds [`World::version`](super::world::World::version) until a script changes the unit.
pub(super) const STORED: &str = "(stored)";
/// The keys that no rule reads.
pub(super) const LOOKS: &str =
    "facing goto_x goto_y profile small_profile ellipse halo overlays unrenamable description";
/// The keys that say how a unit is now.
pub(super) const CONDITION: &str = "hitpoints experience moves attacks_left resting role name undead_variation";
/// The keys that follow from a unit's type and modifications, unless it states them.
pub(super) const DERIVED: [&str; 3] = ["max_hitpoints", "max_moves", "max_experience"];
/// The keys that can be read but not changed.
const READ_ONLY: [&str; 3] = ["level", "race", "advances_to"];

pub(super) fn is_unit(tag: &Node) -> bool {
    tag.get(STORED).is_some()
}

/// Whether an effect changes only how a unit looks.
pub(super) fn is_for_looks(effect: &Node) -> bool {
    is_among("ellipse halo image_mod new_animation overlay profile", effect.text("apply_to"))
}

/// Whether a variable or an `[insert_tag]` has been left in a tag.
pub(super) fn has_unknown(tag: &Node) -> bool {
    any_tag(tag, |tag| {
        let is_shown = |key| is_among("description help_text special_note text male_text female_text", key);
        tag.name() == "insert_tag" || tag.attributes().any(|(key, it)| it.contains('$') && !is_shown(key))
    })
}

/// Takes note of a change at a path within a stored unit, and says whether it can be followed. `added` are the tags
/// that it appends.
pub(super) fn note_change(unit: &mut Node, path: &[&str], added: &[Node]) -> bool {
    // The game's stored unit spells out its attacks and tables, which a new modification therefore leaves as they are.
    let is_of_numbers =
        |it: &Node| is_for_looks(it) || is_among("hitpoints movement max_experience", it.text("apply_to"));
    let is_followed = match *path {
        [key] if is_among(LOOKS, key) => return true,
        [key] => is_among(CONDITION, key) || is_among("x y side", key) || DERIVED.contains(&key),
        ["variables", ..] | ["status", _] => true,
        ["modifications", _] => {
            !added.is_empty()
                && added.iter().all(|it| it.get("duration").is_none() && it.all("effect").all(is_of_numbers))
        }
        _ => false,
    };
    if is_followed {
        unit.set(STORED, "");
    }
    is_followed
}

impl Scope<'_> {
    /// A unit as `[store_unit]` would give it. What the occasion leaves open is not known.
    pub fn stored(&self, soldier: &Soldier) -> Node {
        let (form, own) = (soldier.form, self.world.tags.get(&soldier.at));
        let mut tag = own.cloned().unwrap_or_default();
        write_unit(soldier, &mut tag);
        // Its looks are not kept up to date.
        let mut tag = without(&tag, &LOOKS.split(' ').chain(["status"]).collect::<Vec<_>>());
        tag.set(PARTIAL, "yes");
        set(&mut tag, STORED, self.world.version);
        for (key, value) in DERIVED.into_iter().zip([soldier.max_hp, form.max_moves, form.max_experience]) {
            set(&mut tag, key, value);
        }
        let types = form.advancements.iter().map(|it| it.type_id.as_str()).filter(|id| *id != form.type_id);
        let race = form.tags.iter().find_map(|it| it.strip_prefix("race:")).unwrap_or(UNKNOWN);
        let read_only = [form.level.to_string(), race.to_owned(), types.collect::<Vec<_>>().join(",")];
        for (key, value) in READ_ONLY.into_iter().zip(read_only) {
            tag.set(key, &value);
        }
        self.add_statuses(soldier, &mut tag);
        let open = match self.occasion {
            Occasion { is_vague: true, .. } => "hitpoints experience moves attacks_left resting x y",
            Occasion { is_tentative: true, .. } => "hitpoints experience moves attacks_left resting",
            _ => "",
        };
        for key in open.split_whitespace() {
            tag.set(key, UNKNOWN);
        }
        tag
    }

    fn add_statuses(&self, soldier: &Soldier, tag: &mut Node) {
        // A status that is off is not written.
        let listed = child_mut(tag, "status");
        for name in soldier.form.tags.iter().filter_map(|it| it.strip_prefix("status:")) {
            listed.set(name, "yes");
        }
        let is_written = |it: &Status| !matches!(it, Status::Resting | Status::Healthy | Status::Fearless);
        for status in Status::ALL.iter().copied().filter(is_written) {
            match self.has(soldier, status) {
                Some(true) => listed.set(status.name(), "yes"),
                Some(false) => {}
                None => listed.set(status.name(), UNKNOWN),
            }
        }
        if NOT_LIVING.iter().all(|&status| soldier.statuses.has(status)) {
            listed.set("not_living", "yes");
        }
    }
}

/// The `[unit]` that a stored one stands for.
pub(super) fn unstored(stored: &Node) -> Node {
    without(&renamed(stored, "unit"), &[&[PARTIAL, STORED][..], &READ_ONLY].concat())
}
