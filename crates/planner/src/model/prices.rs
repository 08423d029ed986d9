//! Rising prices, tabled once for all the searches of a call, since each takes a power of a fraction.

use std::sync::OnceLock;

use warcouncil_economy::{Amounts, Game, OrderId, State};

/// A rising price is tabled for at most this many orders.
const MOST_PRICES: usize = 10_000;

/// The cost of the next order, of the one after it, and so on.
pub struct PriceTable {
    pub prices: Vec<Amounts>,
    pub end: TableEnd,
}

/// Why a [`PriceTable`] goes no further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableEnd {
    /// There can be no further order: it is past the limit, or its price is past 128 bits.
    Complete,
    /// The last price is the first to pass 64 bits.
    Wide,
    /// It has [`MOST_PRICES`] prices.
    Long,
}

pub struct Prices(Vec<OnceLock<PriceTable>>);

impl Prices {
    pub fn new(game: &Game) -> Self {
        Self(game.order_ids().map(|_| OnceLock::new()).collect())
    }

    /// Every caller must pass the same `game` and `start`.
    pub fn of(&self, game: &Game, start: &State, order: OrderId) -> &PriceTable {
        self.0[order].get_or_init(|| {
            let mut prices = Vec::new();
            for earlier in start.ordered()[order]..game[order].limit.unwrap_or(i128::MAX) {
                let Some(price) = game.price(order, earlier) else { break };
                let is_wide = price.iter().any(|&(_, amount)| amount >= i64::MAX.into());
                prices.push(price);
                if is_wide {
                    return PriceTable { prices, end: TableEnd::Wide };
                }
                if prices.len() == MOST_PRICES {
                    return PriceTable { prices, end: TableEnd::Long };
                }
            }
            PriceTable { prices, end: TableEnd::Complete }
        })
    }
}
