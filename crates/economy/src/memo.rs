//! What every replay of a game would work out again, kept from the first time.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::growth::PriceSeries;
use crate::{Features, Game, Growth, ItemId, Number, OrderId};

/// A price this far past the last one that is kept is worked out on its own.
const LONGEST_STRIDE: usize = 32;
/// The most prices that are kept for a game: 32 MiB of them.
const MOST_PRICES: usize = 1 << 21;

/// It is no part of a game's value: all are equal, and a copy starts empty, since the game may then be changed.
#[derive(Default)]
pub(crate) struct Memo {
    features: OnceLock<Features>,
    prices: Mutex<RisingPrices>,
}

#[derive(Default)]
struct RisingPrices {
    /// The first prices of each item in an order's cost, and the source of the next.
    series: BTreeMap<(OrderId, ItemId), (Vec<i128>, PriceSeries)>,
    count: usize,
}

impl Memo {
    pub(crate) fn features(&self, game: &Game) -> Features {
        *self.features.get_or_init(|| game.features())
    }

    /// As [`Growth::apply`]. `growth` and `cost` must always be the same for one `key`.
    pub(crate) fn price(&self, key: (OrderId, ItemId), growth: Growth, cost: Number, times: i128) -> Option<i128> {
        let index = usize::try_from(times).ok()?;
        let mut prices = self.prices.lock().unwrap_or_else(PoisonError::into_inner);
        let RisingPrices { series, count } = &mut *prices;
        let (known, source) = series.entry(key).or_insert_with(|| (Vec::new(), PriceSeries::new(growth, cost)));
        if index >= known.len() && (index - known.len() > LONGEST_STRIDE || *count >= MOST_PRICES) {
            drop(prices);
            return growth.apply(cost, times);
        }
        while known.len() <= index {
            known.push(source.next()?);
            *count += 1;
        }
        Some(known[index])
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Memo {}

impl fmt::Debug for Memo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Memo").finish_non_exhaustive()
    }
}
