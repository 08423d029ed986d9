//! Arithmetic on [`Amounts`].

use crate::limits::MAX_AMOUNT;
use crate::{Amounts, ItemId};

/// The units of `item` among `amounts`.
pub(crate) fn units_of(amounts: &Amounts, item: ItemId) -> i128 {
    amounts.iter().find(|&&(other, _)| other == item).map_or(0, |&(_, units)| units)
}

/// Whether `amounts` has an entry for `item`.
pub(crate) fn names(amounts: &Amounts, item: ItemId) -> bool {
    amounts.iter().any(|&(other, _)| other == item)
}

/// Adds `units` of `item`. Both they and what is there are within the limit on amounts, so the sum is in range.
pub(crate) fn add_to(amounts: &mut Amounts, item: ItemId, units: i128) {
    match amounts.iter().position(|&(other, _)| other == item) {
        Some(index) if amounts[index].1 + units == 0 => _ = amounts.remove(index),
        Some(index) => amounts[index].1 += units,
        None if units == 0 => {}
        None => amounts.push((item, units)),
    }
}

/// The sum over `amounts` of units × weight, or `None` past the limit on amounts.
pub(crate) fn weighted<'a>(amounts: impl IntoIterator<Item = &'a (ItemId, i128)>, weights: &Amounts) -> Option<i128> {
    let add = |sum: i128, &(item, units): &(ItemId, i128)| sum.checked_add(units.checked_mul(units_of(weights, item))?);
    amounts.into_iter().try_fold(0, add).filter(|sum| (-MAX_AMOUNT..=MAX_AMOUNT).contains(sum))
}

/// Adds `times` × `more`, or returns `None` past the limit on amounts.
pub(crate) fn add_all(amounts: &mut Amounts, more: &Amounts, times: i128) -> Option<()> {
    for &(item, units) in more {
        let added = units.checked_mul(times)?;
        if units_of(amounts, item).checked_add(added)?.checked_abs()? > MAX_AMOUNT {
            return None;
        }
        add_to(amounts, item, added);
    }
    Some(())
}
