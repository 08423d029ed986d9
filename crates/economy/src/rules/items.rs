//! The items of a game: their names, and the units in which each is counted.

use std::collections::BTreeMap;

use super::field::Field;
use super::keys::{Kind, kind_of};
use super::{Expected, Mistake};
use crate::limits::MAX_AMOUNT;
use crate::number::lcm;
use crate::{Amounts, Item, ItemId, Number, NumberError};

pub(super) struct Items<'a> {
    ids: BTreeMap<&'a str, ItemId>,
    fields: Vec<Field<'a>>,
    scales: Vec<i128>,
}

impl<'a> Items<'a> {
    /// Finds each item's scale. `records` are all the tables of the rules that hold amounts.
    pub fn new(fields: Vec<Field<'a>>, records: &[Field<'a>]) -> Self {
        let ids = fields.iter().enumerate().map(|(index, field)| (field.key(), ItemId(index))).collect();
        let mut items = Self { ids, scales: vec![1; fields.len()], fields };
        let mut indivisible = Vec::new();
        for field in items.fields.clone() {
            if let Some(start) = field.get("start") {
                items.refine(field.key(), start);
            }
            for table in field.children().filter(|table| kind_of(table.key()) == Some(Kind::Capacities)) {
                for room in table.children() {
                    items.refine(field.key(), room);
                }
            }
            if field.get("yields").into_iter().flat_map(Field::children).any(is_nonzero) {
                indivisible.push(field.key());
            }
        }
        for table in records.iter().copied().flat_map(Field::children) {
            match kind_of(table.key()) {
                Some(Kind::Amounts | Kind::SignedAmounts) => {
                    for amount in table.children() {
                        items.refine(amount.key(), amount);
                    }
                }
                Some(Kind::Counts | Kind::Capacities) => {
                    indivisible.extend(table.children().filter(|&entry| is_nonzero(entry)).map(Field::key));
                }
                _ => {}
            }
        }
        for name in indivisible {
            if let Some(id) = items.id(name) {
                items.scales[id] = 1;
            }
        }
        items
    }

    fn refine(&mut self, name: &str, amount: Field<'_>) {
        if let Some(amount) = amount.peek_number().filter(|amount| amount.denominator() > 1)
            && let Some(id) = self.id(name)
        {
            self.scales[id] = lcm(self.scales[id], amount.denominator());
        }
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
        entries.filter_map(|entry| {
            let id = self.id(entry.key()).or_else(|| {
                let closest = entry.suggest(entry.key(), self.fields.iter().map(|field| field.key()));
                entry.reject_key(Mistake::UnknownItem { name: entry.key().to_owned(), closest })
            });
            Some((id?, entry))
        })
    }

    /// A table of amounts, none of them negative.
    pub fn amounts(&self, table: Option<Field<'a>>) -> Amounts {
        nonzero(self.entries(table).map(|(item, entry)| (item, self.units(item, entry))))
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

    pub fn item(&self, id: ItemId, field: Field<'a>) -> Item {
        let room = |(store, entry): (ItemId, Field<'_>)| {
            // Caps are applied in the order of the items, so a later one would be read before it is capped.
            if store >= id && self.fields[store].get("cap").is_some() {
                return (store, entry.reject_key(Mistake::CappedStore(entry.key().to_owned())));
            }
            (store, self.units(id, entry))
        };
        Item {
            name: field.key().to_owned(),
            labels: field.labels("label"),
            scale: self.scale(id),
            start: field.get("start").and_then(|start| self.units(id, start)).unwrap_or(0),
            yields: nonzero(self.entries(field.get("yields")).map(|(item, n)| (item, self.signed_units(item, n)))),
            cap: field.get("cap").map(|cap| nonzero(self.entries(Some(cap)).map(room))),
        }
    }
}

fn is_nonzero(entry: Field<'_>) -> bool {
    entry.peek_number() != Some(0.into())
}

/// `amount` in units of `1 / scale`, within the limit on amounts.
pub(super) fn in_range(amount: Number, scale: i128, field: Field<'_>) -> Option<i128> {
    let units = amount.in_units(scale).filter(|units| (-MAX_AMOUNT..=MAX_AMOUNT).contains(units));
    units.or_else(|| field.reject(Mistake::Number(NumberError::OutOfRange)))
}

pub(super) fn nonzero(amounts: impl Iterator<Item = (ItemId, Option<i128>)>) -> Amounts {
    amounts.filter_map(|(item, units)| Some((item, units.filter(|&units| units != 0)?))).collect()
}
