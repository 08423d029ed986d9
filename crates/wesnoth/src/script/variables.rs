//! Which variables an event writes.

use rustc_hash::FxHashSet;
use warcouncil_tactics::Topic;
use warcouncil_wml::Node;

use super::{Event, Occasion, names, topic_outside_fights};
use crate::tags::visit;
use crate::values::list;

/// The game fills these itself.
const AUTOMATIC: &[&str] = &["unit", "second_unit", "weapon", "second_weapon", "this_item", "this_unit"];

/// The first name in a path such as `units[2].status.slowed`.
pub(crate) fn root(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

/// The paths of the variables to which an action gives a value.
pub(crate) fn written(action: &Node) -> impl Iterator<Item = &str> {
    let named = match action.name() {
        "set_variable" | "set_variables" => action.text("name"),
        // These store under a name of their own unless they are given one.
        "store_locations" | "store_reachable_locations" | "store_starting_location" | "store_villages" => {
            action.get("variable").unwrap_or("location")
        }
        "store_map_dimensions" => action.get("variable").unwrap_or("map_size"),
        "store_unit_defense" | "store_unit_defense_on" => action.get("variable").unwrap_or("terrain_defense"),
        "unit_worth" => "unit_worth,cost,next_cost,health,experience,recall_cost",
        name if name.starts_with("store_") && action.get("variable").is_none() => &name["store_".len()..],
        "find_path" => action.get("variable").unwrap_or("path"),
        "unstore_unit" | "foreach" | "for" => "",
        _ => action.get("variable").unwrap_or(action.text("to_variable")),
    };
    list(named)
}

/// Arrays that are empty now, and that one event loops over for another to fill.
///
/// Such a loop does nothing until the array is filled. So its body is passed over, and whatever fills the array counts
/// as an action that may change anything. Lua can fill one too, but any Lua in a fight counts as that already.
pub(super) struct EmptyArrays<'a> {
    loops: FxHashSet<*const Node>,
    names: FxHashSet<&'a str>,
}

impl<'a> EmptyArrays<'a> {
    pub(super) fn new(events: &'a [Event], variables: Option<&Node>) -> Self {
        let set = variables.into_iter().flat_map(|all| all.children().iter().map(Node::name));
        let set: FxHashSet<&str> = set.chain(AUTOMATIC.iter().copied()).collect();
        let mut arrays = Self { loops: FxHashSet::default(), names: FxHashSet::default() };
        let can_run_in_fights =
            |name: &String| Occasion::of_fight(name).is_some() || topic_outside_fights(name) == Some(Topic::Sequence);
        for event in events.iter().filter(|event| names(event.tag).iter().any(can_run_in_fights)) {
            let (mut own, mut loops) = (FxHashSet::default(), Vec::new());
            visit(event.tag, &mut |tag| {
                own.extend(written(tag).map(root));
                if matches!(tag.name(), "foreach" | "for") {
                    own.insert(tag.text("variable"));
                    loops.push(tag);
                }
                true
            });
            for tag in loops {
                let name = tag.text("array");
                let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
                if is_plain && !own.contains(name) && !set.contains(name) {
                    arrays.loops.insert(tag);
                    arrays.names.insert(name);
                }
            }
        }
        arrays
    }

    pub(super) fn is_idle_loop(&self, action: &Node) -> bool {
        self.loops.contains(&std::ptr::from_ref(action))
    }

    pub(super) fn is_filled_by(&self, action: &Node) -> bool {
        written(action).any(|path| self.names.contains(root(path)))
    }
}
