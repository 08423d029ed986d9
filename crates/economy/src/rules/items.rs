//! The items of a game: their names, and the units in which each is counted.

use std::collections::{BTreeMap, BTreeSet};

use super::combinations::is_negative;
use super::field::{Field, Times};
use super::scales::scales;
use super::{Expected, Mistake};
use crate::limits::MAX_AMOUNT;
use crate::{Amounts, Item, ItemId, Level, Number, NumberError, Sum, Tier};

pub(super) struct Items<'a> {
    ids: BTreeMap<&'a str, ItemId>,
    fields: Vec<Field<'a>>,
    scales: Vec<i128>,
}

impl<'a> Items<'a> {
    /// Finds each item's scale. `records` are all the tables of the rules that hold amounts.
    pub fn new(fields: Vec<Field<'a>>, records: &[Field<'a>]) -> Self {
        let ids = fields.iter().enumerate().map(|(index, field)| (field.key(), ItemId(index))).collect();
        Self { scales: scales(&ids, &fields, records), ids, fields }
    }

    pub fn field(&self, name: &str) -> Option<Field<'a>> {
        self.id(name).map(|id| self.fields[id])
    }

    /// Whether `test` holds for `item`, or for any item that it is a sum of, however indirectly.
    pub fn any_under(&self, item: Field<'a>, test: impl Fn(Field<'a>) -> bool) -> bool {
        let (mut seen, mut open) = (BTreeSet::new(), vec![item]);
        while let Some(item) = open.pop() {
            if test(item) {
                return true;
            }
            open.extend(item.entries("sum").filter(|it| seen.insert(it.key())).filter_map(|it| self.field(it.key())));
        }
        false
    }

    pub fn id(&self, name: &str) -> Option<ItemId> {
        self.ids.get(name).copied()
    }

    pub fn scale(&self, item: ItemId) -> i128 {
        self.scales[item]
    }

    pub fn fields(&self) -> impl Iterator<Item = (ItemId, Field<'a>)> {
        self.fields.iter().enumerate().map(|(index, &field)| (ItemId(index), field))
    }

    /// The entries of a table such as `{ gold = 30 }`, each with the item that it names.
    pub fn entries(&self, table: Option<Field<'a>>) -> impl Iterator<Item = (ItemId, Field<'a>)> {
        let entries = table.and_then(|table| table.table(Expected::Amounts)).into_iter().flat_map(Field::children);
        entries.filter_map(|entry| Some((self.named(entry.key(), entry, Field::reject_key)?, entry)))
    }

    /// The item that `field` names. `reject` notes the mistake if there is none.
    pub fn named(
        &self,
        name: &str,
        field: Field<'a>,
        reject: fn(Field<'a>, Mistake) -> Option<ItemId>,
    ) -> Option<ItemId> {
        self.id(name).or_else(|| {
            let closest = field.suggest(name, self.fields.iter().map(|field| field.key()));
            reject(field, Mistake::UnknownItem { name: name.to_owned(), closest })
        })
    }

    /// A table of amounts, none of them negative.
    pub fn amounts(&self, table: Option<Field<'a>>) -> Amounts {
        nonzero(self.entries(table).map(|(item, entry)| (item, self.units(item, entry))))
    }

    /// A table of the least amounts to hold. Zero or less asks something only of a sum that can be negative.
    pub fn least_amounts(&self, table: Option<Field<'a>>) -> Amounts {
        let least = |(item, entry): (ItemId, Field<'a>)| {
            if self.any_under(self.fields[item], |member| member.entries("sum").any(is_negative)) {
                Some((item, self.signed_units(item, entry)?))
            } else {
                self.units(item, entry).filter(|&units| units > 0).map(|units| (item, units))
            }
        };
        self.entries(table).filter_map(least).collect()
    }

    fn signed_amounts(&self, table: Option<Field<'a>>) -> Amounts {
        nonzero(self.entries(table).map(|(item, entry)| (item, self.signed_units(item, entry))))
    }

    fn units(&self, item: ItemId, amount: Field<'_>) -> Option<i128> {
        amount.at_least(self.signed_units(item, amount)?, 0)
    }

    fn signed_units(&self, item: ItemId, field: Field<'_>) -> Option<i128> {
        let amount = field.number()?;
        if self.scale(item) % amount.denominator() != 0 {
            return field.reject(Mistake::NotWhole(self.fields[item].key().to_owned()));
        }
        in_range(amount, self.scale(item), field)
    }

    pub fn read(&self, times: Times) -> Vec<Item> {
        let mut items: Vec<Item> = self.fields().map(|(id, field)| self.item(id, field, times)).collect();
        for (booster, field) in self.fields() {
            for (boosted, entry) in self.entries(field.get("boosts")) {
                match entry.number() {
                    Some(factor) if factor.numerator() < 0 => _ = entry.reject::<()>(Mistake::TooSmall(0)),
                    Some(factor) if factor != 1.into() => items[boosted].boosted_by.push((booster, factor)),
                    _ => {}
                }
            }
        }
        items
    }

    fn item(&self, id: ItemId, field: Field<'a>, times: Times) -> Item {
        let room = |(store, entry): (ItemId, Field<'_>)| (store, self.units(id, entry));
        let ordered_room = |(store, entry): (ItemId, Field<'_>)| {
            // Caps are applied in the order of the items, so a later one would be read before it is capped.
            if store >= id && self.fields[store].get("cap").is_some() {
                return (store, entry.reject_key(Mistake::CappedStore(entry.key().to_owned())));
            }
            room((store, entry))
        };
        let speed = |(tool, entry): (ItemId, Field<'_>)| match entry.number()? {
            factor if factor < 1.into() => entry.reject(Mistake::TooSmall(1)),
            factor => (factor > 1.into()).then_some((tool, factor)),
        };
        let level = |entry: Field<'a>| Level {
            yields: self.signed_amounts(entry.get("yields")),
            holds: self.amounts(entry.get("holds")),
        };
        let start = field.get("start").and_then(|start| self.units(id, start)).unwrap_or(0);
        Item {
            labels: field.labels("label"),
            plural: field.get("plural").and_then(Field::text).map(str::to_owned),
            show: field.is_shown(),
            yields: self.signed_amounts(field.get("yields")),
            cap: field.get("cap").map(|cap| nonzero(self.entries(Some(cap)).map(ordered_room))),
            yield_cap: field.get("yield_cap").map(|cap| nonzero(self.entries(Some(cap)).map(room))),
            draws: self.amounts(field.get("draws")),
            tiers: self.tiers(field),
            holds: self.amounts(field.get("holds")),
            lasts: field.get("lasts").and_then(|lasts| lasts.time(times, 1)).map(|ticks| ticks.0),
            speeds: self.entries(field.get("speeds")).filter_map(speed).collect(),
            sum: field.get("sum").map(|members| self.sum(id, members, field.get("count"))),
            levels: field.entries("levels").map(level).collect(),
            ..Item::plain(field.key().to_owned(), self.scale(id), start)
        }
    }

    fn tiers(&self, item: Field<'a>) -> Vec<Tier> {
        let count = item.entries("tiers").count();
        let tier = |(index, entry): (usize, Field<'a>)| {
            // Nothing would be left for a tier after one without end.
            let per = if index + 1 < count { entry.required("per") } else { entry.get("per") };
            let per = per.map(|per| nonzero(self.entries(Some(per)).map(|(store, places)| (store, places.whole(0)))));
            let field = entry.required("rate")?;
            let rate = field.number()?;
            field.at_least(rate.numerator(), 0).map(|_| Tier { per, rate })
        };
        item.entries("tiers").enumerate().filter_map(tier).collect()
    }

    fn sum(&self, id: ItemId, members: Field<'a>, count: Option<Field<'a>>) -> Sum {
        let counts_kinds = count.and_then(|count| count.one_of(super::keys::COUNTS)) == Some("kinds");
        let weight = |(member, entry): (ItemId, Field<'a>)| {
            let of_one = self.signed_units(id, entry);
            (member, of_one.map(|units| if counts_kinds { units } else { units / self.scale(member) }))
        };
        Sum { weights: nonzero(self.entries(Some(members)).map(weight)), counts_kinds }
    }
}

/// `amount` in units of `1 / scale`, within the limit on amounts.
pub(super) fn in_range(amount: Number, scale: i128, field: Field<'_>) -> Option<i128> {
    let units = amount.in_units(scale).filter(|units| (-MAX_AMOUNT..=MAX_AMOUNT).contains(units));
    units.or_else(|| field.reject(Mistake::Number(NumberError::OutOfRange)))
}

pub(super) fn nonzero(amounts: impl Iterator<Item = (ItemId, Option<i128>)>) -> Amounts {
    amounts.filter_map(|(item, units)| Some((item, units.filter(|&units| units != 0)?))).collect()
}
