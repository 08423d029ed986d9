//! Rising prices, tabled once for all the searches of a call, since each takes a power of a fraction.

use std::sync::OnceLock;

use warcouncil_economy::{ItemId, OrderId, State};

use crate::model::Problem;
use crate::model::Terms;

/// A rising price is tabled for at most this many orders.
const MOST_PRICES: usize = 10_000;

pub struct Prices(Vec<OnceLock<Option<Vec<Terms>>>>);

impl Prices {
    /// Every problem that asks must begin at `start`.
    pub fn after(start: &State) -> Self {
        Self(start.ordered().iter().map(|_| OnceLock::new()).collect())
    }

    /// The cost of the next, the one after and so on, up to the limit. `None` if there are too many.
    ///
    /// The table ends early with the first price to pass 64 bits, saturated, which stands for all later ones. A bound
    /// whose stock has saturated too must go on paying it, since the true stock may well cover the true price.
    pub fn of(&self, problem: &Problem, order: OrderId) -> Option<&[Terms]> {
        let table = || {
            let (game, mut prices) = (problem.game, Vec::<Terms>::new());
            let saturated = |(item, amount): (ItemId, i128)| (item.0, amount.try_into().unwrap_or(i64::MAX));
            for earlier in problem.start.ordered()[order.0]..game[order].limit.unwrap_or(i128::MAX) {
                // No stock covers a price past 128 bits.
                let Some(price) = game.price(order, earlier) else { break };
                prices.push(price.into_iter().map(saturated).collect());
                (prices.len() < MOST_PRICES).then_some(())?;
                if ends_saturated(&prices) {
                    break;
                }
            }
            Some(prices)
        };
        self.0[order.0].get_or_init(table).as_deref()
    }
}

/// Whether the last price of a table stands for all later ones.
pub fn ends_saturated(prices: &[Terms]) -> bool {
    prices.last().is_some_and(|price| price.iter().any(|term| term.1 == i64::MAX))
}
