//! Jumps over waits in any game, for as long as each payout changes the stock by the same amounts.
//!
//! A *regime* is all that a tick without orders decides: who works at which rate, and which caps cut in. The stocks of
//! one regime form a convex set, on which the tick is an affine function. So if two stocks on a line have the same
//! regime and change by the same amounts, every stock between them does too.

use super::payout::pay_out;
use super::waiting::most_allowed;
use super::{State, add_up_sums, apply_caps};
use crate::{Amounts, Game, ItemId};

/// What a tick with a payout and nothing else does to a stock.
#[derive(PartialEq)]
struct QuietTick {
    change: Vec<i128>,
    regime: Vec<i128>,
}

impl QuietTick {
    /// `None` if it breaks a rule.
    fn of(game: &Game, before: &[i128]) -> Option<Self> {
        let (mut stock, mut regime) = (before.to_vec(), Vec::new());
        pay_out(game, &mut stock, &mut |choice| regime.push(choice)).ok()?;
        if game.first_negative(&stock).is_some() {
            return None;
        }
        add_up_sums(game, &mut stock).ok()?;
        let uncapped = stock.clone();
        apply_caps(game, &mut stock);
        add_up_sums(game, &mut stock).ok()?;
        let change: Vec<i128> =
            stock.iter().zip(before).map(|(now, was)| now.checked_sub(*was)).collect::<Option<_>>()?;
        for (id, item) in game.item_ids().zip(&game.items) {
            if item.cap.is_some() {
                regime.push((stock[id] < uncapped[id]).into());
            }
            // With these at rest, rooms, places and paces are constants, and a count of kinds is one too.
            let tiers = item.tiers.iter().filter_map(|tier| tier.per.as_ref());
            let stores = item.cap.iter().chain(&item.yield_cap).chain(tiers).flatten().map(|&(store, _)| store);
            for fixed in stores.chain((!item.speeds.is_empty()).then_some(id)) {
                if change[fixed] != 0 || uncapped[fixed] != before[fixed] {
                    return None;
                }
            }
            for &(member, _) in item.sum.iter().filter(|sum| sum.counts_kinds).flat_map(|sum| &sum.weights) {
                let is_held = |stock: &[i128]| stock[member] >= game[member].scale;
                if is_held(before) != is_held(&uncapped) || is_held(before) != is_held(&stock) {
                    return None;
                }
                regime.push(is_held(before).into());
            }
        }
        Some(Self { change, regime })
    }
}

impl State<'_> {
    /// Plays up to `most` payouts, while they are all alike, break no rule and leave `sought` unmet. Returns how many.
    ///
    /// `None` if not even the ticks before the next payout are known to be uneventful.
    pub(super) fn pay_steadily(&mut self, most: u32, sought: Option<&Amounts>) -> Option<u32> {
        let game = self.game;
        // Only at tick 0 can a stock be above its cap.
        if self.tick.0 == 0 {
            return None;
        }
        let first = QuietTick::of(game, &self.stock);
        let after = |payouts: u32| -> Option<Vec<i128>> {
            let Some(first) = &first else { return (payouts == 0).then(|| self.stock.clone()) };
            let moved = |(held, change): (&i128, &i128)| held.checked_add(change.checked_mul(payouts.into())?);
            self.stock.iter().zip(&first.change).map(moved).collect()
        };
        let allows = |payouts: u32| {
            let Some(last) = after(payouts) else { return false };
            let is_short = |item: ItemId, needed| self.stock[item].max(last[item]) < needed;
            let covers = |item: ItemId| self.in_use[item] == 0 || self.stock[item].min(last[item]) >= self.in_use[item];
            sought.is_none_or(|amounts| amounts.iter().any(|&(item, needed)| is_short(item, needed)))
                && game.item_ids().all(covers)
                && (payouts <= 1 || after(payouts - 1).is_some_and(|stock| QuietTick::of(game, &stock) == first))
        };
        let payouts = most_allowed(most, allows)?;
        self.stock = after(payouts)?;
        Some(payouts)
    }
}
