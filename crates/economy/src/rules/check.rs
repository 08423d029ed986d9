//! Turning rules as written into a [`Game`].

use std::cell::RefCell;

use super::field::{Field, Times};
use super::items::{Items, in_range, nonzero};
use super::keys::{ROUNDINGS, Section};
use super::orders::orders;
use super::tree::Node;
use super::{Expected, Mistake, RulesErrors, combinations, implied};
use crate::amounts::add_to;
use crate::limits::{MAX_ACTIONS, MAX_ENTRIES, MAX_ITEMS, MAX_LEVELS, MAX_NAME_CHARS};
use crate::memo::Memo;
use crate::number::checked_lcm;
use crate::{Clock, Deadline, Event, Game, Goal, ItemId, NumberError, Tick, UnderWay};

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
    let inner = inner_records(&item_fields);
    let records = [&item_fields, &inner, &actions, &deadlines, &events, goal.as_slice()].concat();
    let times = Times { clock, round_up: root.get("round_times").and_then(|it| it.one_of(ROUNDINGS)).is_some() };
    let reader = Reader { items: Items::new(item_fields, &records), times };
    combinations::check(&reader.items, &records);

    let by = goal.and_then(|goal| goal.required("by")?.time(times, 0));
    let items = reader.items.read(times);
    // Rounding the time between payouts would change every income.
    let payout = root.get("payout").and_then(|payout| payout.time(Times { round_up: false, ..times }, 1));
    let mut game = Game {
        name: root.get("name").and_then(Field::text).map(str::to_owned),
        labels: root.labels("label"),
        about: root.labels("about"),
        clock: clock.map(|clock| clock.for_horizon(goal.and_then(|goal| goal.get("by")?.peek_text()))),
        supply: root.get("clock").and_then(|name| reader.items.named(name.text()?, name, Field::reject)),
        payout: payout.map_or(1, |ticks| ticks.0),
        orders: orders(&reader.items, &items, &actions, times),
        items,
        deadlines: deadlines.iter().filter_map(|&field| reader.deadline(field, by)).collect(),
        events: events.iter().filter_map(|&field| reader.event(field)).collect(),
        under_way: Vec::new(),
        work_scale: 1,
        memo: Memo::default(),
        tie_break: goal.and_then(|goal| reader.tie_break(goal.get("then")?)),
        goal: reader.goal(goal?)?,
        by: by?,
    };
    game.deadlines.sort_by_key(|deadline| deadline.at);
    game.events.sort_by_key(|event| event.at);
    implied::write_out(&mut game, &reader.items);
    let mut free: Vec<i128> = game.items.iter().map(|item| item.start).collect();
    for field in listed_records(root.get("under_way"), Section::UnderWay) {
        let batch = under_way(field, &mut game, times, &mut free);
        game.under_way.extend(batch);
    }
    implied::show_first_levels(&mut game);
    Some(game)
}

/// The tables of the items' levels and tiers.
fn inner_records<'a>(items: &[Field<'a>]) -> Vec<Field<'a>> {
    let mut records = Vec::new();
    for (key, kind) in [("levels", Section::Level), ("tiers", Section::Tier)] {
        for list in items.iter().filter_map(|item| item.get(key)) {
            list.records(kind, MAX_LEVELS);
            records.extend(list.children());
        }
    }
    records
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
    times: Times,
}

impl<'a> Reader<'a> {
    fn deadline(&self, field: Field<'a>, by: Option<Tick>) -> Option<Deadline> {
        let have = self.items.least_amounts(field.required("have"));
        let time = field.required("at")?;
        let at = time.time(self.times, 1)?;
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
        Some(Event { at: field.required("at")?.time(self.times, 1)?, change })
    }

    fn goal(&self, field: Field<'a>) -> Option<Goal> {
        let names_items = |table: Field<'a>| Some(table.table(Expected::Amounts)?.children().next().is_some());
        match (field.get("maximize"), field.get("reach")) {
            (Some(weights), None) if names_items(weights)? => self.maximize(weights),
            (None, Some(amounts)) if names_items(amounts)? => {
                Some(Goal::Reach { amounts: self.items.least_amounts(Some(amounts)) })
            }
            _ => field.reject_key(Mistake::BadGoal),
        }
    }

    fn tie_break(&self, then: Field<'a>) -> Option<Goal> {
        let weights = then.record(Section::Then)?.required("maximize")?.table(Expected::Amounts)?;
        if weights.children().next().is_none() {
            return weights.reject(Mistake::Expected(Expected::Amounts));
        }
        self.maximize(weights)
    }

    fn maximize(&self, table: Field<'a>) -> Option<Goal> {
        let out_of_range = Mistake::Number(NumberError::OutOfRange);
        let per_unit = |(item, entry): (ItemId, Field<'a>)| {
            let weight = entry.number()?.divided_by(self.items.scale(item));
            Some((item, entry, weight.or_else(|| entry.reject(out_of_range.clone()))?))
        };
        let terms: Vec<_> = self.items.entries(Some(table)).filter_map(per_unit).collect();
        let denominator = terms.iter().try_fold(1, |common, (_, _, weight)| checked_lcm(common, weight.denominator()));
        let denominator = denominator.or_else(|| table.reject(out_of_range))?;
        let weights = terms.into_iter().map(|(item, entry, weight)| (item, in_range(weight, denominator, entry)));
        Some(Goal::Maximize { weights: nonzero(weights), denominator })
    }
}

/// Reads orders under way, and takes what they use from `free`.
fn under_way(field: Field<'_>, game: &mut Game, times: Times, free: &mut [i128]) -> Option<UnderWay> {
    let count = field.get("count").map_or(Some(1), |count| count.whole(1));
    let (named, time) = (field.required("name"), field.required("at"));
    let (named, time) = (named?, time?);
    let name = named.text()?;
    let order = game.order_named(name).or_else(|| {
        let closest = named.suggest(name, game.orders.iter().map(|order| order.name.as_str()));
        named.reject(Mistake::UnknownOrder { name: name.to_owned(), closest })
    })?;
    let (at, count) = (time.time(times, 1)?, count?);
    let terms = game.terms(order, 0).clone();
    if !game[order].levels.is_empty() {
        if game[order].limit == Some(0) {
            return named.reject(Mistake::PastLastLevel(game[order].levels.len()));
        }
        if count > 1 || game.under_way.iter().any(|batch| batch.order == order) {
            return named.reject(Mistake::SeveralLevels);
        }
        game.orders[order].limit = game[order].limit.map(|left| left - 1);
    }
    if at.0 > terms.time {
        return time.reject(Mistake::ArrivesTooLate { time: terms.time });
    }
    for &(item, units) in &terms.uses {
        let used = units.checked_mul(count).filter(|&used| used <= free[item]);
        free[item] -= used.or_else(|| named.reject(Mistake::StartInUse(game[item].name.clone())))?;
    }
    Some(UnderWay { order, count, at })
}
