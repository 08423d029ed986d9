//! Step 2 of a tick: draws and yields.

use super::{BrokenRule, add, plus_product, weighted};
use crate::{Feature, Features, Game, Item, Number};

/// Without these features, a payout is the table of yields times the stock.
pub(super) const IRREGULAR: Features = Features::NONE
    .with(Feature::Boosts)
    .with(Feature::Draws)
    .with(Feature::Tiers)
    .with(Feature::YieldCap)
    .with(Feature::Levels);

/// The rule of plain yields: adds to `totals` what the stock `held` brings at one payout.
pub(super) fn add_yields(totals: &mut [i128], game: &Game, held: &[i128]) -> Result<(), BrokenRule> {
    for (item, &count) in game.items.iter().zip(held) {
        add(totals, &item.yields, count)?;
    }
    Ok(())
}

/// Plays a payout on `stock`, and leaves its sums as they were.
///
/// `note` is told each count and each choice of a branch. Stocks for which it is told the same form a convex set, on
/// which the payout is an affine function.
pub(super) fn pay_out(game: &Game, stock: &mut [i128], note: &mut impl FnMut(i128)) -> Result<(), BrokenRule> {
    let held = stock.to_vec();
    let mut payout = Payout { held: &held, stock, gains: vec![0; held.len()], note };
    for (item, &count) in game.items.iter().zip(&held) {
        if !(item.yields.is_empty() && item.draws.is_empty() && item.levels.is_empty()) {
            payout.work(item, count)?;
        }
    }
    let Payout { gains, .. } = payout;
    for ((item, stock), gain) in game.items.iter().zip(stock).zip(gains) {
        let uncapped = stock.checked_add(gain).ok_or(BrokenRule::Overflow)?;
        // Room past the range of `i128` caps nothing.
        let room = match &item.yield_cap {
            Some(stores) if gain > 0 => weighted(stores, &held).ok(),
            _ => None,
        };
        if let Some(room) = room {
            note(i128::from(*stock >= room) + i128::from(uncapped >= room));
        }
        *stock = room.map_or(uncapped, |room| uncapped.min(room).max(*stock));
    }
    Ok(())
}

struct Payout<'a, F> {
    /// The stock after step 1.
    held: &'a [i128],
    /// The same, less what has been drawn.
    stock: &'a mut [i128],
    gains: Vec<i128>,
    note: &'a mut F,
}

impl<F: FnMut(i128)> Payout<'_, F> {
    fn work(&mut self, item: &Item, count: i128) -> Result<(), BrokenRule> {
        (self.note)(count);
        if count == 0 {
            return Ok(());
        }
        for &(booster, _) in &item.boosted_by {
            (self.note)((self.held[booster] > 0).into());
        }
        for &(target, units) in item.yields.iter().filter(|(_, units)| *units < 0) {
            self.gains[target] = plus_product(self.gains[target], units, count)?;
        }
        for &(target, units) in item.levels_up_to(count).iter().flat_map(|level| &level.yields) {
            let units = if units > 0 { self.boosted(item, units, 1.into())? } else { units };
            self.gains[target] = plus_product(self.gains[target], units, 1)?;
        }
        if item.tiers.is_empty() {
            return self.work_at(item, count, 1.into());
        }
        let mut left = count;
        for tier in &item.tiers {
            let places = tier.per.as_ref().and_then(|per| weighted(per, self.held).ok()).unwrap_or(left);
            let part = places.clamp(0, left);
            (self.note)(part);
            self.work_at(item, part, tier.rate)?;
            left -= part;
        }
        Ok(())
    }

    /// Has up to `count` of `item` draw and yield at `rate`.
    fn work_at(&mut self, item: &Item, count: i128, rate: Number) -> Result<(), BrokenRule> {
        let mut working = count;
        for &(input, units) in &item.draws {
            let supplied = self.stock[input].checked_div(self.boosted(item, units, rate)?).unwrap_or(count).min(count);
            (self.note)(supplied);
            working = working.min(supplied);
        }
        for &(input, units) in &item.draws {
            self.stock[input] -= self.boosted(item, units, rate)? * working;
        }
        for &(target, units) in item.yields.iter().filter(|(_, units)| *units > 0) {
            self.gains[target] = plus_product(self.gains[target], self.boosted(item, units, rate)?, working)?;
        }
        Ok(())
    }

    /// `units` times `rate` and the boosts in force. The scales of items make every division exact.
    fn boosted(&self, item: &Item, units: i128, rate: Number) -> Result<i128, BrokenRule> {
        let boosts = item.boosted_by.iter().filter(|&&(booster, _)| self.held[booster] > 0).map(|&(_, factor)| factor);
        let mut factors = boosts.chain([rate]).filter(|&factor| factor != 1.into());
        factors.try_fold(units, |units, factor| plus_product(0, units / factor.denominator(), factor.numerator()))
    }
}
