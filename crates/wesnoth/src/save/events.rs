//! The events that are in a game.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use warcouncil_wml::Node;

use crate::GameData;
use crate::script::Event;
use crate::values::{Values, list};

/// Those that the snapshot lists, and those that the game adds for its units when it loads them.
pub(super) fn events<'a>(snapshot: &'a Node, data: &'a GameData) -> Vec<Event<'a>> {
    let units =
        || snapshot.all("side").flat_map(|side| side.all("unit")).filter(|unit| unit.int("x").is_some_and(|x| x > 0));
    let listed =
        snapshot.all("event").chain(snapshot.all("menu_item")).chain(units().flat_map(|unit| unit.all("event")));
    let mut events: Vec<Event> = listed.map(|tag| Event { tag, carriers: Vec::new() }).collect();
    let mut by_id: FxHashMap<&str, usize> =
        events.iter().enumerate().filter_map(|(index, event)| Some((event.tag.filled("id")?, index))).collect();
    let added: FxHashSet<&str> = list(snapshot.text("unit_wml_ids")).collect();
    let holder = |unit: &'a Node| (unit.text("type"), unit.filled("parent_type").unwrap_or(unit.text("type")));
    for (type_id, holder) in units().map(holder).collect::<BTreeMap<_, _>>() {
        for tag in data.units.events(holder).filter(|tag| tag.filled("id").is_some() || !added.contains(type_id)) {
            let index = tag.filled("id").map_or(events.len(), |id| *by_id.entry(id).or_insert(events.len()));
            if index == events.len() {
                events.push(Event { tag, carriers: Vec::new() });
            }
            events[index].carriers.push(type_id);
        }
    }
    events
}
