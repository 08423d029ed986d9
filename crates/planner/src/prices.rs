//! Rising prices, tabled once for all the searches of a call, since each takes a power of a fraction.

use std::sync::OnceLock;

use warcouncil_economy::{OrderId, State};

use crate::machine::{Terms, terms};
use crate::problem::Problem;

/// A rising price is tabled for at most this many orders.
const MOST_PRICES: usize = 10_000;

pub struct Prices(Vec<OnceLock<Option<Vec<Terms>>>>);

impl Prices {
    /// Every problem that asks must begin at `start`.
    pub fn after(start: &State) -> Self {
        Self(start.ordered().iter().map(|_| OnceLock::new()).collect())
    }

    /// The cost of the next, the one after and so on, up to the limit or to 64 bits. `None` if there are too many.
    pub fn of(&self, problem: &Problem, order: OrderId) -> Option<&[Terms]> {
        let table = || {
            let earlier = problem.start.ordered()[order.0]..problem.game[order].limit.unwrap_or(i128::MAX);
            // A price past 64 bits cannot be paid from a stock within them.
            let prices = earlier.map_while(|earlier| terms(&problem.game.price(order, earlier)?, 1).ok());
            Some(prices.take(MOST_PRICES).collect::<Vec<_>>()).filter(|prices| prices.len() < MOST_PRICES)
        };
        self.0[order.0].get_or_init(table).as_deref()
    }
}
