//! The rows that lead from what is left after one tick's orders to the stock of the next.

use super::linear::{Linear, not};
use super::payout::Payout;
use super::{Export, Stage};
use crate::amounts::units_of;
use crate::{ItemId, Tick};

impl Export<'_> {
    pub(super) fn arrive(&mut self, tick: u32) {
        let game = self.game;
        let pays = game.pays_on_arriving_at(Tick(tick));
        let Payout { stock, gains } = self.pay_out(tick - 1, pays);
        for ((item, stock), gain) in game.item_ids().zip(stock).zip(gains) {
            if game[item].sum.is_some() {
                continue;
            }
            self.lp.about(&game[item].name);
            let mut after = stock.clone() + &gain;
            if let Some(stores) = &game[item].yield_cap
                && gain.most() > 0
            {
                // The stock becomes the lesser of `stock + gain` and of `max(stock, room)`.
                let room = self.weighted(stores, Stage::Left, tick - 1) - stock;
                let room = self.lp.positive_part(&self.item_name("room", item, tick), room);
                after = after - self.lp.positive_part(&self.item_name("unyielded", item, tick), gain - room);
            }
            after = after + self.delivered(item, tick);
            if let Some(then) = game[item].lasts.and_then(|lasts| tick.checked_sub(lasts)) {
                after = after - self.entered(item, then);
            }
            after = after + self.relief(item, tick, pays) - self.spill(item, tick);
            self.lp.zero(self.variable(Stage::Stock, item, tick) - after);
        }
    }

    /// What orders with a time and events bring on arriving at `tick`.
    fn delivered(&self, item: ItemId, tick: u32) -> Linear {
        let game = self.game;
        let timed = game.order_ids().filter(|&id| (1..=tick).contains(&game[id].time));
        let placed: Linear = timed.map(|id| self.total(&[id], |order| &order.gives, item, tick - game[id].time)).sum();
        let events = game.events.iter().filter(|event| event.at.0 == tick).map(|event| (&event.change, 1));
        let batches = game.under_way.iter().filter(|batch| batch.at.0 == tick);
        let fixed = events.chain(batches.map(|batch| (&game[batch.order].gives, batch.count)));
        fixed.fold(placed, |sum, (amounts, times)| sum + units_of(amounts, item).saturating_mul(times))
    }

    /// All of an item that only lasts for a time that enters the stock at `tick`.
    fn entered(&self, item: ItemId, tick: u32) -> Linear {
        let game = self.game;
        let instant: Vec<_> = game.order_ids().filter(|&id| game[id].time == 0).collect();
        let start = if tick == 0 { game[item].start } else { 0 };
        self.delivered(item, tick) + self.total(&instant, |order| &order.gives, item, tick) + start
    }

    /// A slack variable that cancels upkeep and losses once the plan is over, so that they cannot make it infeasible.
    fn relief(&mut self, item: ItemId, tick: u32, pays: bool) -> Linear {
        let (game, is_over) = (self.game, self.is_over(tick - 1));
        let sources = if pays { &game.items[..] } else { &[] };
        let sources = sources.iter().zip(&self.bounds[tick as usize - 1].ready);
        let events = game.events.iter().filter(|event| event.at.0 == tick).map(|event| (&event.change, 1));
        let losses = sources.map(|(source, &count)| (&source.yields, count)).chain(events);
        let lost = losses.map(|(amounts, times)| (-units_of(amounts, item)).max(0).saturating_mul(times));
        let most = lost.fold(0, i128::saturating_add);
        if most == 0 || is_over.is_zero() {
            return Linear::default();
        }
        let relief = Linear::variable(self.item_name("relief", item, tick), most);
        self.lp.only_if(&not(&is_over), Linear::default() - &relief);
        relief
    }

    /// What the cap takes. Losing more cannot help a plan unless the item is harmful, and only then is a binary needed.
    fn spill(&mut self, item: ItemId, tick: u32) -> Linear {
        let Some(stores) = &self.game[item].cap else { return Linear::default() };
        let spill = Linear::variable(self.item_name("spill", item, tick), self.bounds[tick as usize].uncapped[item]);
        let room = self.weighted(stores, Stage::Stock, tick);
        let unused =
            self.lp.positive_part(&self.item_name("space", item, tick), room) - self.variable(Stage::Stock, item, tick);
        self.lp.at_least_zero(unused.clone());
        if self.harmful[item] {
            let is_full = self.lp.binary(self.item_name("full", item, tick));
            self.lp.only_if(&is_full, Linear::default() - unused);
            self.lp.only_if(&not(&is_full), Linear::default() - &spill);
        }
        spill
    }
}
