//! Rising prices, tabled once for all the searches of a call, as far as a plan could pay them.

use std::sync::OnceLock;

use warcouncil_economy::{Amounts, Game, OrderId, State};

use super::ceilings::Ceilings;

/// The most amounts that all tables hold together, so that making them and compiling them never takes long.
const MOST_AMOUNTS: usize = 200_000;
/// The most prices in one table.
const MOST_PRICES: usize = 30_000;

/// The cost of the next order, of the one after it, and so on.
pub struct PriceTable {
    pub prices: Vec<Amounts>,
    pub end: TableEnd,
}

/// Why a [`PriceTable`] goes no further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableEnd {
    /// There can be no further order: it is past the limit, or no plan can pay for it.
    Complete,
    /// The last price is the first to pass 64 bits.
    Wide,
    /// It has as many prices as a table may have.
    Long,
}

pub struct Prices {
    tables: Vec<OnceLock<PriceTable>>,
    /// By order, the most that a plan can place.
    most_placed: Vec<i128>,
    longest: usize,
}

impl Prices {
    pub fn new(game: &Game, ceilings: &Ceilings) -> Self {
        let rising = game.orders().iter().filter(|order| order.growth.is_some());
        let amounts_per_row: usize = rising.map(|order| order.cost.len()).sum();
        Self {
            tables: game.order_ids().map(|_| OnceLock::new()).collect(),
            most_placed: ceilings.placed.clone(),
            longest: (MOST_AMOUNTS / amounts_per_row.max(1)).clamp(1, MOST_PRICES),
        }
    }

    /// Every caller must pass the same `game` and `start`.
    pub fn of(&self, game: &Game, start: &State, order: OrderId) -> &PriceTable {
        self.tables[order].get_or_init(|| {
            let (mut prices, first) = (Vec::new(), start.ordered()[order]);
            let end = first.saturating_add(self.most_placed[order]).min(game[order].limit.unwrap_or(i128::MAX));
            for earlier in first..end {
                if prices.len() == self.longest {
                    return PriceTable { prices, end: TableEnd::Long };
                }
                let Some(price) = game.price(order, earlier) else { break };
                let is_wide = price.iter().any(|&(_, amount)| amount >= i64::MAX.into());
                prices.push(price);
                if is_wide {
                    return PriceTable { prices, end: TableEnd::Wide };
                }
            }
            PriceTable { prices, end: TableEnd::Complete }
        })
    }
}
