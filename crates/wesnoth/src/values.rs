//! The ways in which WML spells numbers, flags, lists and hexes.

use std::ops::RangeInclusive;

use warcouncil_tactics::ranges::GOLD;
use warcouncil_tactics::{Board, Hex};
use warcouncil_wml::Node;

/// Typed attributes. As in the game, a value of the wrong kind counts as absent.
pub(crate) trait Values {
    fn int(&self, key: &str) -> Option<i32>;
    fn flag(&self, key: &str) -> Option<bool>;
    /// The value, unless it is empty.
    fn filled(&self, key: &str) -> Option<&str>;
}

impl Values for Node {
    fn int(&self, key: &str) -> Option<i32> {
        int(self.get(key)?)
    }

    fn flag(&self, key: &str) -> Option<bool> {
        flag(self.get(key)?)
    }

    fn filled(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.is_empty())
    }
}

pub(crate) fn real(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// A fraction is cut off.
pub(crate) fn int(text: &str) -> Option<i32> {
    text.parse().ok().or_else(|| real(text).map(|number| number as i32))
}

pub(crate) fn flag(text: &str) -> Option<bool> {
    match text {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

pub(crate) fn list(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub(crate) fn owned_list(text: &str) -> Vec<String> {
    list(text).map(String::from).collect()
}

/// Drops the hint to translators from a name such as `female^Elvish Archer`.
pub(crate) fn shown(name: &str) -> String {
    name.rsplit('^').next().unwrap_or(name).to_owned()
}

/// Reads `3`, `-3`, `3-5` or `3-infinity`.
pub(crate) fn range(text: &str) -> Option<RangeInclusive<i32>> {
    let bound = |text: &str| match text.trim() {
        "infinity" => Some(i32::MAX),
        "-infinity" => Some(i32::MIN),
        number => number.parse().ok(),
    };
    match text.match_indices('-').find(|&(at, _)| at > 0) {
        Some((at, _)) => {
            let low = bound(&text[..at])?;
            Some(low..=bound(&text[at + 1..])?.max(low))
        }
        None => bound(text).map(|number| number..=number),
    }
}

pub(crate) fn ranges(text: &str) -> Option<Vec<RangeInclusive<i32>>> {
    list(text).map(range).collect()
}

/// Applies an effect's `increase`: a number, or a percentage that is rounded to nearest, halves away from zero.
pub(crate) fn increased(value: i32, amount: &str) -> i32 {
    let change = match amount.trim().strip_suffix('%') {
        Some(percent) => percent_of(value, int(percent).unwrap_or(0)),
        None => int(amount).unwrap_or(0),
    };
    value.saturating_add(change)
}

pub(crate) fn percent_of(value: i32, percent: i32) -> i32 {
    let product = i64::from(value) * i64::from(percent);
    ((product + 50 * product.signum()) / 100).clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// The hexes of the board that the parallel lists `x` and `y` of a tag name. A missing entry stands for any number.
///
/// `allowance` is the number of hexes that may still be listed, so that a small file cannot fill the memory.
pub(crate) fn hexes(tag: &Node, board: &Board, allowance: &mut usize) -> Option<Vec<Hex>> {
    let (columns, rows) = (ranges(tag.text("x"))?, ranges(tag.text("y"))?);
    let within = |range: Option<&RangeInclusive<i32>>, size: u32| {
        range.map_or(1..=size as i32, |range| *range.start().max(&1)..=*range.end().min(&(size as i32)))
    };
    let mut hexes = Vec::new();
    for index in 0..columns.len().max(rows.len()) {
        let (columns, rows) = (within(columns.get(index), board.width), within(rows.get(index), board.height));
        *allowance = allowance.checked_sub(columns.clone().count() * rows.clone().count().max(1))?;
        hexes.extend(columns.flat_map(|x| rows.clone().map(move |y| Hex::new(x, y))));
    }
    Some(hexes)
}

/// The first allowance for [`hexes`].
pub(crate) const MAX_LISTED_HEXES: usize = 20_000_000;

/// An amount held to what a position allows.
pub(crate) fn amount_of_gold(amount: i32) -> i32 {
    amount.clamp(*GOLD.start(), *GOLD.end())
}
