//! Turning rules as written into a [`Game`].

use std::cell::RefCell;

use super::field::Field;
use super::items::{Items, in_range, nonzero};
use super::keys::{Section, needs_time};
use super::tree::Node;
use super::{Expected, Mistake, RulesErrors};
use crate::limits::{MAX_ACTIONS, MAX_ENTRIES, MAX_ITEMS, MAX_NAME_CHARS};
use crate::memo::Memo;
use crate::number::lcm;
use crate::{Amounts, Clock, Deadline, Event, Game, Goal, Growth, ItemId, Number, NumberError, Order, Tick, UnderWay};

/// The newest version of the format.
pub(super) const FORMAT: i128 = 1;

pub(super) fn check(root: &Node) -> Result<Game, RulesErrors> {
    let errors = RefCell::default();
    let game = game(Field::root(root, &errors));
    let mut errors = errors.into_inner();
    errors.sort_by_key(|error| error.span.as_ref().map(|span| span.start));
    match game {
        Some(game) if errors.is_empty() => Ok(game),
        _ => Err(RulesErrors(errors)),
    }
}

fn game(root: Field<'_>) -> Option<Game> {
    // A newer format may differ in any way, so nothing else is worth saying about it.
    if let Some(field) = root.get("format")
        && let Some(format) = field.whole(1).filter(|&format| format > FORMAT)
    {
        return field.reject(Mistake::NewerFormat(format));
    }
    root.record(Section::Top)?;
    let clock = match root.get("tick") {
        Some(field) => Some(Clock::parse(field.text()?).map_or_else(|error| field.reject(Mistake::Time(error)), Some)?),
        None => None,
    };
    let item_fields = named_records(root.required("item"), Section::Item, MAX_ITEMS)?;
    let actions = named_records(root.get("action"), Section::Action, MAX_ACTIONS)?;
    let deadlines = listed_records(root.get("deadline"), Section::Deadline);
    let events = listed_records(root.get("event"), Section::Event);
    let goal = root.required("goal").and_then(|goal| goal.record(Section::Goal));
    let records = [&item_fields, &actions, &deadlines, &events, goal.as_slice()].concat();
    let reader = Reader { items: Items::new(item_fields, &records), clock };

    let by = goal.and_then(|goal| goal.required("by")?.time(clock, 0));
    let mut game = Game {
        name: root.get("name").and_then(Field::text).map(str::to_owned),
        labels: root.labels("label"),
        about: root.labels("about"),
        clock: clock.map(|clock| clock.for_horizon(goal.and_then(|goal| goal.get("by")?.peek_text()))),
        payout: root.get("payout").and_then(|payout| payout.time(clock, 1)).map_or(1, |ticks| ticks.0),
        items: reader.items.fields().map(|(id, field)| reader.items.item(id, field)).collect(),
        orders: reader.orders(&actions),
        deadlines: deadlines.iter().filter_map(|&field| reader.deadline(field, by)).collect(),
        events: events.iter().filter_map(|&field| reader.event(field)).collect(),
        under_way: Vec::new(),
        memo: Memo::default(),
        goal: reader.goal(goal?)?,
        by: by?,
    };
    game.deadlines.sort_by_key(|deadline| deadline.at);
    game.events.sort_by_key(|event| event.at);
    let mut free: Vec<i128> = game.items.iter().map(|item| item.start).collect();
    let batches = listed_records(root.get("under_way"), Section::UnderWay);
    game.under_way = batches.into_iter().filter_map(|field| under_way(field, &game, &mut free)).collect();
    Some(game)
}

/// The tables of a section such as `[item.NAME]`.
fn named_records<'a>(section: Option<Field<'a>>, kind: Section, most: usize) -> Option<Vec<Field<'a>>> {
    let Some(section) = section else { return Some(Vec::new()) };
    let records: Vec<_> = section.table(Expected::Table)?.at_most(most)?.children().collect();
    for record in &records {
        let name = record.key();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count())
            || name.trim() != name
            || name.contains(char::is_control)
        {
            record.reject_key::<()>(Mistake::BadName { most: MAX_NAME_CHARS });
        }
        record.record(kind);
    }
    Some(records)
}

/// The tables of a section such as `[[deadline]]`.
fn listed_records<'a>(section: Option<Field<'a>>, kind: Section) -> Vec<Field<'a>> {
    let list = section.and_then(|section| section.list()?.at_most(MAX_ENTRIES));
    list.into_iter().flat_map(Field::children).filter_map(|record| record.record(kind)).collect()
}

struct Reader<'a> {
    items: Items<'a>,
    clock: Option<Clock>,
}

impl<'a> Reader<'a> {
    fn orders(&self, actions: &[Field<'a>]) -> Vec<Order> {
        let mut orders = Vec::new();
        for (id, item) in self.items.fields() {
            if item.get("time").is_some() {
                orders.push(self.order(item, Some(id)));
            } else if let Some(stray) = item.children().find(|field| needs_time(field.key())) {
                stray.reject_key::<()>(Mistake::NeedsTime(stray.key().to_owned()));
            }
        }
        for &action in actions {
            if self.items.id(action.key()).is_some() {
                action.reject_key::<()>(Mistake::NameTaken(action.key().to_owned()));
            }
            orders.push(self.order(action, None));
        }
        orders
    }

    fn order(&self, field: Field<'a>, item: Option<ItemId>) -> Order {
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
            name: field.key().to_owned(),
            labels: field.labels("label"),
            item,
            time: field.required("time").and_then(|time| time.time(self.clock, 1)).map_or(u32::MAX, |ticks| ticks.0),
            growth: if cost.is_empty() { None } else { growth },
            cost,
            gives,
            uses: self.items.amounts(field.get("uses")),
            requires: self.items.amounts(field.get("requires")),
            limit: field.get("limit").and_then(|limit| limit.whole(0)),
        }
    }

    fn deadline(&self, field: Field<'a>, by: Option<Tick>) -> Option<Deadline> {
        let have = self.items.amounts(field.required("have"));
        let time = field.required("at")?;
        let at = time.time(self.clock, 1)?;
        match by {
            Some(by) if at > by => time.reject(Mistake::DeadlineAfterEnd { by }),
            _ => Some(Deadline { at, have }),
        }
    }

    fn event(&self, field: Field<'a>) -> Option<Event> {
        let mut change = self.items.amounts(field.get("gain"));
        let lose = if field.get("gain").is_some() { field.get("lose") } else { field.required("lose") };
        for (item, units) in self.items.amounts(lose) {
            add_to(&mut change, item, -units);
        }
        change.retain(|&(_, units)| units != 0);
        Some(Event { at: field.required("at")?.time(self.clock, 1)?, change })
    }

    fn goal(&self, field: Field<'a>) -> Option<Goal> {
        let names_items = |table: Field<'a>| Some(table.table(Expected::Amounts)?.children().next().is_some());
        match (field.get("maximize"), field.get("reach")) {
            (Some(weights), None) if names_items(weights)? => self.maximize(weights),
            (None, Some(amounts)) if names_items(amounts)? => {
                Some(Goal::Reach { amounts: self.items.amounts(Some(amounts)) })
            }
            _ => field.reject_key(Mistake::BadGoal),
        }
    }

    fn maximize(&self, table: Field<'a>) -> Option<Goal> {
        let per_unit = |(item, entry): (ItemId, Field<'a>)| {
            let weight = entry.number()?;
            let Some(denominator) = weight.denominator().checked_mul(self.items.scale(item)) else {
                return entry.reject(Mistake::Number(NumberError::OutOfRange));
            };
            Some((item, entry, Number::ratio(weight.numerator(), denominator)))
        };
        let terms: Vec<_> = self.items.entries(Some(table)).filter_map(per_unit).collect();
        let denominator = terms.iter().fold(1, |common, (_, _, weight)| lcm(common, weight.denominator()));
        let weights = terms.into_iter().map(|(item, entry, weight)| (item, in_range(weight, denominator, entry)));
        Some(Goal::Maximize { weights: nonzero(weights), denominator })
    }
}

fn add_to(amounts: &mut Amounts, item: ItemId, units: i128) {
    match amounts.iter_mut().find(|(other, _)| *other == item) {
        Some((_, total)) => *total += units,
        None => amounts.push((item, units)),
    }
}

/// Reads orders under way, and takes what they use from `free`.
fn under_way(field: Field<'_>, game: &Game, free: &mut [i128]) -> Option<UnderWay> {
    let count = field.get("count").map_or(Some(1), |count| count.whole(1));
    let (named, time) = (field.required("name"), field.required("at"));
    let (named, time) = (named?, time?);
    let name = named.text()?;
    let order = game.order_named(name).or_else(|| {
        let closest = named.suggest(name, game.orders.iter().map(|order| order.name.as_str()));
        named.reject(Mistake::UnknownOrder { name: name.to_owned(), closest })
    })?;
    let (at, count) = (time.time(game.clock, 1)?, count?);
    if at.0 > game[order].time {
        return time.reject(Mistake::ArrivesTooLate { time: game[order].time });
    }
    for &(item, units) in &game[order].uses {
        let used = units.checked_mul(count).filter(|&used| used <= free[item]);
        free[item] -= used.or_else(|| named.reject(Mistake::StartInUse(game[item].name.clone())))?;
    }
    Some(UnderWay { order, count, at })
}
