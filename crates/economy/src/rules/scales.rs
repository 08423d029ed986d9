//! Finding the units in which each item is counted, so that every amount of it in a game is a whole number.

use std::collections::BTreeMap;

use super::Mistake;
use super::field::Field;
use super::keys::{Kind, kind_of};
use crate::ItemId;
use crate::limits::MAX_SCALE;
use crate::number::checked_lcm;

/// The keys by which an item acts once for each one that is held.
const BY_COUNT: [&str; 7] = ["yields", "draws", "holds", "boosts", "speeds", "levels", "release"];

struct Scales<'a, 'b> {
    ids: &'b BTreeMap<&'a str, ItemId>,
    scales: Vec<i128>,
    is_whole: Vec<bool>,
}

/// The scale of each of `items`. `records` are all the tables of the rules that hold amounts.
pub(super) fn scales<'a>(ids: &BTreeMap<&'a str, ItemId>, items: &[Field<'a>], records: &[Field<'a>]) -> Vec<i128> {
    let is_whole = items.iter().map(|item| BY_COUNT.iter().filter_map(|key| item.get(key)).any(has_effect)).collect();
    let mut scales = Scales { ids, scales: vec![1; items.len()], is_whole };
    let tables = || records.iter().copied().flat_map(Field::children).map(|table| (kind_of(table.key()), table));
    for (_, table) in tables().filter(|(kind, _)| matches!(kind, Some(Kind::Counts | Kind::Capacities))) {
        for id in table.children().filter(|&entry| is_nonzero(entry)).filter_map(|entry| ids.get(entry.key())) {
            scales.is_whole[*id] = true;
        }
    }
    for (_, table) in
        tables().filter(|(kind, _)| matches!(kind, Some(Kind::Amounts | Kind::SignedAmounts | Kind::Least)))
    {
        for amount in table.children() {
            scales.refine(amount.key(), amount, 1);
        }
    }
    for &item in items {
        let rooms = item.children().filter(|table| kind_of(table.key()) == Some(Kind::Capacities));
        for amount in rooms.flat_map(Field::children).chain(item.get("start")) {
            scales.refine(item.key(), amount, 1);
        }
    }
    scales.refine_for_rates(items);
    // A member that is a sum comes earlier, so its scale is known by then.
    for &item in items {
        let counts_kinds = item.get("count").and_then(Field::peek_text) == Some("kinds");
        for weight in item.entries("sum") {
            let member = if counts_kinds { None } else { ids.get(weight.key()) };
            scales.refine(item.key(), weight, member.map_or(1, |&member| scales.scales[member]));
        }
    }
    scales.scales
}

impl<'a> Scales<'a, '_> {
    /// Makes `amount / divisor` a whole number of the units of the item `name`.
    fn refine(&mut self, name: &str, amount: Field<'_>, divisor: i128) {
        let (Some(number), Some(&id)) = (amount.peek_number(), self.ids.get(name)) else { return };
        let needed = number.divided_by(divisor).map(|part| part.denominator());
        if self.is_whole[id] {
            // An amount that is itself a fraction is reported where it is read.
            if number.whole().is_some() && needed != Some(1) {
                amount.reject::<()>(Mistake::NotWhole(name.to_owned()));
            }
            return;
        }
        match needed.and_then(|needed| checked_lcm(self.scales[id], needed)).filter(|&scale| scale <= MAX_SCALE) {
            Some(scale) => self.scales[id] = scale,
            None => _ = amount.reject::<()>(Mistake::TooFine(name.to_owned())),
        }
    }

    /// Makes yields and draws divisible by the denominators of all their boosts and of any one tier.
    fn refine_for_rates(&mut self, items: &[Field<'a>]) {
        let denominator = |factor: Field<'_>| factor.peek_number().map_or(1, |factor| factor.denominator());
        let of_tiers = |item: &Field<'a>| {
            let rates = item.entries("tiers").filter_map(|tier| tier.get("rate"));
            rates.fold(1, |common, rate| checked_lcm(common, denominator(rate)).unwrap_or(i128::MAX))
        };
        let mut divisors: Vec<i128> = items.iter().map(of_tiers).collect();
        for factor in items.iter().flat_map(|item| item.entries("boosts")) {
            if let Some(&id) = self.ids.get(factor.key()) {
                divisors[id] = divisors[id].saturating_mul(denominator(factor));
            }
        }
        for (&item, divisor) in items.iter().zip(divisors).filter(|&(_, divisor)| divisor > 1) {
            for amount in item.output().chain(item.entries("draws")) {
                self.refine(amount.key(), amount, divisor);
            }
        }
    }
}

fn has_effect(value: Field<'_>) -> bool {
    value.key() == "release" || value.children().any(is_nonzero)
}

pub(super) fn is_nonzero(entry: Field<'_>) -> bool {
    entry.peek_number() != Some(0.into())
}
