//! Reading what can be ordered: items with a `time`, their levels, actions and releases.

use super::Mistake;
use super::field::{Field, Times};
use super::items::Items;
use super::keys::needs_time;
use crate::amounts::add_to;
use crate::{Growth, Item, ItemId, Labels, Order};

/// The orders of `checked` items, then the actions, then the releases.
pub(super) fn orders<'a>(items: &Items<'a>, checked: &[Item], actions: &[Field<'a>], times: Times) -> Vec<Order> {
    let reader = Reader { items, times };
    let mut orders = Vec::new();
    for (id, item) in items.fields() {
        if item.get("levels").is_some() {
            orders.push(reader.levels(item, id, checked[id].start));
        } else if item.get("time").is_some() {
            orders.push(reader.order(item, Some(id), item.get("time")));
        } else if let Some(stray) = item.children().find(|field| needs_time(field.key())) {
            stray.reject_key::<()>(Mistake::NeedsTime(stray.key().to_owned()));
        }
    }
    for &action in actions {
        if items.id(action.key()).is_some() {
            action.reject_key::<()>(Mistake::NameTaken(action.key().to_owned()));
        }
        orders.push(reader.order(action, None, action.required("time")));
    }
    for (id, field) in items.fields().filter_map(|(id, item)| Some((id, item.get("release")?))) {
        let release = release(id, &checked[id], reader.ticks(Some(field)));
        if orders.iter().any(|order| order.name == release.name) {
            field.reject_key::<()>(Mistake::ReleaseNameTaken(release.name.clone()));
        }
        orders.push(release);
    }
    orders
}

struct Reader<'a, 'b> {
    items: &'b Items<'a>,
    times: Times,
}

impl<'a> Reader<'a, '_> {
    fn ticks(&self, time: Option<Field<'a>>) -> u32 {
        time.and_then(|time| time.time(self.times, 0)).map_or(u32::MAX, |ticks| ticks.0)
    }

    fn order(&self, field: Field<'a>, item: Option<ItemId>, time: Option<Field<'a>>) -> Order {
        let cost = self.items.amounts(field.get("cost"));
        let mut gives = self.items.amounts(field.get("gives"));
        if let Some(item) = item {
            add_to(&mut gives, item, self.items.scale(item));
        }
        let growth = field.get("growth").and_then(|growth| {
            let factor = growth.number().filter(|&factor| factor != 1.into())?;
            Growth::new(factor).or_else(|| growth.reject(Mistake::BadGrowth))
        });
        Order {
            labels: field.labels("label"),
            show: field.is_shown(),
            item,
            growth: if cost.is_empty() { None } else { growth },
            cost,
            gives,
            uses: self.items.amounts(field.get("uses")),
            requires: self.items.least_amounts(field.get("requires")),
            limit: field.get("limit").and_then(|limit| limit.whole(0)),
            ..Order::plain(field.key().to_owned(), self.ticks(time))
        }
    }

    /// The order of an item that starts at level `start`. Its other fields are set once the levels are complete.
    fn levels(&self, item: Field<'a>, id: ItemId, start: i128) -> Order {
        let shared = self.order(item, Some(id), item.get("time"));
        let mut levels: Vec<Order> = Vec::new();
        for entry in item.entries("levels") {
            let time = if item.get("time").is_some() { entry.get("time") } else { entry.required("time") };
            let own = self.order(entry, None, time);
            let mut level = Order { time: if time.is_some() { own.time } else { shared.time }, ..shared.clone() };
            level.cost.extend(own.cost);
            level.gives.extend(own.gives);
            level.uses.extend(own.uses);
            level.requires.extend(own.requires);
            if !levels.is_empty() {
                level.requires.insert(0, (id, levels.len() as i128));
            }
            if levels.first().is_some_and(|first| (first.time == 0) != (level.time == 0)) {
                time.unwrap_or(entry).reject::<()>(Mistake::MixedLevels);
            }
            for table in entry.children() {
                for twice in table.children().filter(|it| item.entries(table.key()).any(|at| at.key() == it.key())) {
                    twice.reject_key::<()>(Mistake::SharedByLevels(twice.key().to_owned()));
                }
            }
            levels.push(level);
        }
        for itself in item.with_levels().flat_map(|it| it.entries("requires")).filter(|it| it.key() == item.key()) {
            itself.reject_key::<()>(Mistake::Misplaced { item: item.key().into(), has: "levels", key: "requires" });
        }
        let left = levels.len() as i128 - start;
        if left < 0 {
            item.get("start").unwrap_or(item).reject::<()>(Mistake::PastLastLevel(levels.len()));
        }
        Order { limit: Some(left.max(0)), levels, ..shared }
    }
}

fn release(id: ItemId, item: &Item, time: u32) -> Order {
    let label = |language: &str, verb: &str| {
        (language.to_owned(), format!("{verb}{}", item.labels.get(language).unwrap_or(&item.name)))
    };
    Order {
        labels: Labels(vec![label("en", "release "), label("zh", "撤下")]),
        show: item.show,
        cost: vec![(id, 1)],
        releases: Some(id),
        ..Order::plain(format!("release {}", item.name), time)
    }
}
