//! Refusing keys that have no clear meaning together.

use super::Mistake;
use super::field::Field;
use super::items::Items;
use super::scales::is_nonzero;

/// Keys of an item, each with those that cannot stand beside it.
const CONFLICTS: [(&str, &[&str]); 2] = [
    ("levels", &["limit", "growth", "cap", "yield_cap", "draws", "tiers", "lasts", "release"]),
    ("lasts", &["cap", "yield_cap", "release"]),
];

/// Keys that rule an item's stock, each with the tables that would change it in another way.
const MISPLACED: [(&str, &[&str]); 3] = [
    ("sum", &["cost", "gives", "yields", "draws", "lose", "gain"]),
    ("levels", &["cost", "gives", "yields", "draws", "lose", "gain"]),
    ("lasts", &["cost", "yields", "draws", "lose"]),
];

/// `records` are all the tables of the rules that hold amounts.
pub(super) fn check<'a>(items: &Items<'a>, records: &[Field<'a>]) {
    for (_, item) in items.fields() {
        check_keys(item);
        check_members(items, item);
        for boosted in item.entries("boosts") {
            if items.field(boosted.key()).is_some_and(|it| it.output().chain(it.entries("draws")).next().is_none()) {
                boosted.reject_key::<()>(Mistake::NothingToBoost(boosted.key().to_owned()));
            }
        }
        let holds = item.with_levels().flat_map(|record| record.entries("holds"));
        for held in holds.filter(|held| held.key() == item.key()) {
            held.reject_key::<()>(Mistake::HoldsItself(held.key().to_owned()));
        }
    }
    for table in records.iter().copied().flat_map(Field::children) {
        for entry in table.children().filter(|&entry| is_nonzero(entry)) {
            if let Some(mistake) = items.field(entry.key()).and_then(|item| misplaced(items, item, table.key())) {
                entry.reject_key::<()>(mistake);
            }
        }
    }
}

fn check_keys(item: Field<'_>) {
    let conflict =
        |field: Field<'_>, other| field.reject_key::<()>(Mistake::Conflict { key: field.key().into(), other });
    if item.get("sum").is_some() {
        let is_allowed = |key: &str| {
            matches!(key, "sum" | "count" | "label" | "plural" | "show") || key == "start" && is_earned(item)
        };
        for field in item.children().filter(|field| !is_allowed(field.key())) {
            conflict(field, "sum");
        }
    } else if let Some(count) = item.get("count") {
        count.reject_key::<()>(Mistake::Needs { key: "count", other: "sum" });
    }
    for (key, others) in CONFLICTS.into_iter().filter(|(key, _)| item.get(key).is_some()) {
        for field in others.iter().filter_map(|other| item.get(other)) {
            conflict(field, key);
        }
    }
    if let Some(tiers) = item.get("tiers")
        && item.output().chain(item.entries("draws")).next().is_none()
    {
        tiers.reject_key::<()>(Mistake::Needs { key: "tiers", other: "yields" });
    }
}

fn check_members<'a>(items: &Items<'a>, sum: Field<'a>) {
    for weight in sum.entries("sum") {
        let name = weight.key();
        if is_earned(sum) && is_negative(weight) {
            weight.reject::<()>(Mistake::TooSmall(0));
        }
        if items.field(name).is_none_or(|member| member.get("sum").is_none()) {
            continue;
        }
        if is_earned(sum) {
            weight.reject_key::<()>(Mistake::Misplaced { item: name.into(), has: "sum", key: "count = \"earned\"" });
        } else if items.id(name) >= items.id(sum.key()) {
            weight.reject_key::<()>(Mistake::LaterSum(name.to_owned()));
        }
    }
}

/// Why `item` cannot be named in a table called `key`.
fn misplaced<'a>(items: &Items<'a>, item: Field<'a>, key: &str) -> Option<Mistake> {
    let name = || item.key().to_owned();
    for (has, tables) in MISPLACED.into_iter().filter(|(has, _)| item.get(has).is_some()) {
        if let Some(key) = tables.iter().find(|table| **table == key) {
            return Some(Mistake::Misplaced { item: name(), has, key });
        }
    }
    let is_sum = item.get("sum").is_some();
    match key {
        "uses" | "holds" if is_sum && !is_pool(items, item) => Some(Mistake::NotAPool(name())),
        // Caps are applied one by one, and a sum would be read halfway through.
        "cap" if is_sum && items.any_under(item, |member| member.get("cap").is_some()) => {
            Some(Mistake::CappedMember(name()))
        }
        _ => None,
    }
}

fn is_pool<'a>(items: &Items<'a>, sum: Field<'a>) -> bool {
    let is_sum = |weight: Field<'a>| items.field(weight.key()).is_some_and(|member| member.get("sum").is_some());
    sum.get("count").is_none() && !sum.entries("sum").any(|weight| is_negative(weight) || is_sum(weight))
}

pub(super) fn is_earned(item: Field<'_>) -> bool {
    item.get("count").and_then(Field::peek_text) == Some("earned")
}

pub(super) fn is_negative(entry: Field<'_>) -> bool {
    entry.peek_number().is_some_and(|number| number.numerator() < 0)
}
