//! Yields that depend on fuel, places or boosters, as orders to work.
//!
//! Each one of such an item has a *shift* for each payout, and each place in a tier has one too. An order to work pays
//! the shifts and the draws, and gives the yields at the next tick. The counterpart of a plan places one, just before
//! the payout, for each one that works.

use super::Relaxer;
use crate::amounts::{add_all, names};
use crate::{Amounts, Item, ItemId, Number, Order};

/// Past this many orders, no search would find a bound.
const MOST_ORDERS: usize = 2_000;

/// An item that counts shifts, and where they come from.
pub(super) struct Allowance {
    shifts: ItemId,
    /// How many shifts each one of these items has.
    sources: Amounts,
}

impl Relaxer<'_> {
    /// Returns the shifts that it has added, for [`Self::renew`].
    pub(super) fn order_work(&mut self) -> Option<Vec<Allowance>> {
        let (written, mut allowances) = (self.written, Vec::new());
        for (id, item) in written.item_ids().zip(&written.items) {
            let relaxed = &mut self.game.items[id];
            (relaxed.draws, relaxed.tiers, relaxed.boosted_by) = Default::default();
            if relaxed.yield_cap.take().is_some() {
                self.inflated.push(id);
            }
            if item.draws.is_empty() && item.tiers.is_empty() && item.boosted_by.is_empty() {
                continue;
            }
            self.inflated.extend(item.yields.iter().chain(&item.draws).map(|&(other, _)| other));
            // With no more than a slowing boost, its full yields are already the most that it brings.
            if item.draws.is_empty() && item.tiers.is_empty() && item.boosted_by.iter().all(|it| it.1 < 1.into()) {
                continue;
            }
            relaxed.yields.retain(|&(_, units)| units < 0);
            let mut allow = |relaxer: &mut Self, sources: Amounts| {
                let shifts = relaxer.add_item(format!("{} shift {}", item.name, allowances.len()), 1);
                allowances.push(Allowance { shifts, sources });
                (shifts, 1)
            };
            let own = allow(self, vec![(id, 1)]);
            if item.tiers.is_empty() {
                self.add_ways_to_work(item, vec![own], 1.into())?;
            }
            for tier in &item.tiers {
                let place = tier.per.clone().map(|per| allow(self, per));
                self.add_ways_to_work(item, place.into_iter().chain([own]).collect(), tier.rate)?;
            }
        }
        (self.game.orders.len() <= MOST_ORDERS).then_some(allowances)
    }

    /// One order for no booster, and one for each booster as the dearest that is held. That one yields as if all the
    /// cheaper ones were held too, and draws as if none of them were, but every slowing one.
    fn add_ways_to_work(&mut self, item: &Item, shifts: Amounts, rate: Number) -> Option<()> {
        let written = self.written;
        let (mut boosts, slowing): (Vec<&(ItemId, Number)>, Vec<_>) =
            item.boosted_by.iter().partition(|it| it.1 > 1.into());
        let price = |booster: ItemId| {
            let costs = written.orders.iter().filter(|order| names(&order.gives, booster)).flat_map(|it| &it.cost);
            costs.fold(0i128, |sum, &(paid, units)| sum.saturating_add(units / written[paid].scale))
        };
        boosts.sort_by_key(|it| price(it.0));
        let draws: Amounts = item.draws.iter().copied().filter(|&(input, _)| self.can_be_paid(input)).collect();
        let least_draws = slowing.iter().try_fold(scaled(&draws, rate)?, |draws, it| scaled(&draws, it.1))?;
        let mut gives = scaled(&item.yields, rate)?;
        for boost in [None].into_iter().chain(boosts.into_iter().map(Some)) {
            let factor = boost.map_or(1.into(), |&(_, factor)| factor);
            gives = scaled(&gives, factor)?;
            let mut cost = scaled(&least_draws, factor)?;
            add_all(&mut cost, &shifts, 1)?;
            let requires = boost.iter().map(|it| (it.0, 1)).collect();
            let name = format!("{} work {}", item.name, self.game.orders.len());
            self.game.orders.push(Order { cost, gives: gives.clone(), requires, ..Order::plain(name, 1) });
        }
        Some(())
    }

    /// Whether paying `input` before a payout is like drawing it. What is drawn may be in use, and yields once more.
    fn can_be_paid(&self, input: ItemId) -> bool {
        let written = self.written;
        let includes =
            |tool: ItemId| tool == input || written[tool].sum.as_ref().is_some_and(|it| names(&it.weights, input));
        written[input].yields.is_empty() && !written.orders.iter().flat_map(|it| &it.uses).any(|it| includes(it.0))
    }

    /// Keeps the stock of `shifts` at what `sources` have, from one payout until the orders before the next.
    pub(super) fn renew(&mut self, Allowance { shifts, sources }: Allowance) -> Option<()> {
        self.follow_gains(shifts, &sources)?;
        for &(source, count) in &sources {
            add_all(&mut self.game.items[source].yields, &vec![(shifts, count)], 1)?;
        }
        self.game.items[shifts].start = self.weighted_start(&sources)?;
        self.game.items[shifts].cap = Some(sources);
        Some(())
    }
}

/// The positive ones of `amounts`, times a factor by whose denominator they are divisible.
fn scaled(amounts: &Amounts, factor: Number) -> Option<Amounts> {
    let positive = amounts.iter().filter(|&&(_, units)| units > 0 && factor.numerator() > 0);
    positive
        .map(|&(item, units)| Some((item, (units / factor.denominator()).checked_mul(factor.numerator())?)))
        .collect()
}
