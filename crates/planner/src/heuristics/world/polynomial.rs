//! Stocks that are polynomials in time, because what is yielded yields in its turn.

use warcouncil_economy::ItemId;

use super::{NEVER, World};
use crate::heuristics::tables::Tables;

impl World {
    pub(super) fn compute_differences(&mut self, tables: &Tables, degree: usize) {
        let width = degree - 1;
        self.differences.clear();
        self.differences.resize(width * self.items.len(), 0.0);
        for column in 0..width {
            for &source in &tables.chained {
                let lower = if column == 0 {
                    self.items[source].income
                } else {
                    self.differences[source.0 * width + column - 1]
                };
                let producer = tables.mechanics.producers.iter().find(|producer| producer.item == source);
                let factor = producer.map(|it| it.boost(|item| self.items[item].stock).times(it.tiers[0].rate));
                for each in &tables.rules.yields_of[source] {
                    let amount = match factor {
                        Some(factor) if each.amount > 0.0 => factor.of(each.amount),
                        Some(_) | None => each.amount,
                    };
                    self.differences[each.item.0 * width + column] += amount * lower;
                }
            }
        }
        let is_monotone = |&item: &ItemId| self.items[item].income >= 0.0 || !self.is_curved(item);
        self.is_polynomial = self.differences.iter().all(|&it| it >= 0.0) && tables.drained.iter().all(is_monotone);
    }

    #[inline]
    pub(super) fn differences_of(&self, item: ItemId) -> &[f64] {
        let width = self.differences.len() / self.items.len();
        &self.differences[item.0 * width..][..width]
    }

    #[inline]
    pub(super) fn is_curved(&self, item: ItemId) -> bool {
        self.differences_of(item).iter().any(|&difference| difference != 0.0)
    }

    /// What an item gains in so many payouts, by Newton's forward formula.
    pub(super) fn gain(&self, item: ItemId, payouts: f64) -> f64 {
        let (mut binomial, mut order) = (payouts, 1.0);
        let mut gain = self.items[item].income * payouts;
        for difference in self.differences_of(item) {
            binomial = binomial * (payouts - order) / (order + 1.0);
            order += 1.0;
            gain += binomial * difference;
        }
        gain
    }

    /// The fewest payouts that bring `amount` of an item, by galloping and bisection.
    pub(super) fn payouts_to_gain(&self, item: ItemId, amount: f64) -> u32 {
        let (mut too_few, mut enough) = (0u32, 1u32);
        while self.gain(item, enough.into()) < amount {
            if enough == NEVER {
                return NEVER;
            }
            (too_few, enough) = (enough, enough.saturating_mul(4).min(NEVER));
        }
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if self.gain(item, middle.into()) < amount { too_few = middle } else { enough = middle }
        }
        enough
    }
}
