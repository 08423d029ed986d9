//! Rising prices as a few *bands* of copies, each at one price.

use warcouncil_economy::ItemId;

use super::forecast::MANY;
use super::scope::Scope;
use crate::model::Terms;

/// Prices far above those that a good plan pays only slow the solver, so the last band begins at this many times those.
const WIDEST_RATIO: i64 = 100;

/// A run of the copies of an order.
pub struct Band {
    /// How many copies come before it.
    pub first: i64,
    /// How many it has, or [`MANY`].
    pub copies: i64,
    pub price: Terms,
}

/// How many copies of an order cost no more than [`WIDEST_RATIO`] times the one after `placed`.
pub fn within_reach(prices: &[Terms], placed: i64) -> i64 {
    let size = |price: &Terms| price.first().map_or(0, |cost| cost.amount);
    let dearest = prices.get(placed as usize).map_or(i64::MAX, |price| size(price).saturating_mul(WIDEST_RATIO));
    prices.partition_point(|price| size(price) <= dearest) as i64
}

/// The first copy of each band: about `bands` even ones up to `likely`, and then ever wider ones.
pub fn firsts(prices: &[Terms], likely: i64, bands: u32) -> Vec<i64> {
    let (mut firsts, mut first, end) = (Vec::new(), 0, within_reach(prices, likely));
    let mut width = 1 + likely.min(end) / i64::from(bands);
    while first < end {
        firsts.push(first);
        if first > likely {
            width *= 2;
        }
        first = if first < end - 1 { (first + width).min(end - 1) } else { end };
    }
    firsts
}

/// The bands that begin at `firsts`. No count of copies costs more in them than it truly does.
///
/// Prices never fall, so a band may always charge the price of its first copy. Where money that is left over is
/// neither lost nor harmful, a band may also make up for what earlier bands undercharged.
pub fn priced(scope: &Scope, index: usize, firsts: &[i64], most: i64) -> Vec<Band> {
    let order = &scope.rules.orders[index];
    let is_kept = |item: ItemId| !scope.harmful[item] && scope.rules.caps.iter().all(|cap| cap.item != item);
    let mut undercharged = vec![0i128; order.cost.len()];
    let mut bands = Vec::new();
    for (place, &first) in firsts.iter().enumerate() {
        let Some(mut price) = order.price(first).cloned() else { break };
        let until = firsts.get(place + 1).copied().unwrap_or(most);
        if until <= order.prices.len() as i64
            && let Some(prices) = order.prices.get(first as usize..until as usize)
        {
            for (part, (cost, owed)) in price.iter_mut().zip(&mut undercharged).enumerate() {
                let mut highest = i128::from(i64::MAX);
                for (count, price) in (1..).zip(prices) {
                    *owed += i128::from(price[part].amount);
                    highest = highest.min(*owed / count);
                }
                if is_kept(cost.item) {
                    cost.amount = highest as i64;
                }
                *owed -= i128::from(cost.amount) * prices.len() as i128;
            }
        }
        bands.push(Band { first, copies: if until == MANY { MANY } else { until - first }, price });
    }
    bands
}
