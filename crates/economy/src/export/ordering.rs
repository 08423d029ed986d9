//! The rows of step 1 of a tick.

use super::linear::{Linear, not};
use super::{Export, ExportError, Stage};
use crate::amounts::units_of;
use crate::{Amounts, Feature, ItemId, Order, OrderId, State};

/// What an order takes while it is under way.
#[derive(Clone, Copy)]
struct Claim {
    /// The name of its running total.
    role: &'static str,
    table: fn(&Order) -> &Amounts,
}

const USES: Claim = Claim { role: "busy", table: |order| &order.uses };
const HOLDS: Claim = Claim { role: "booked", table: Order::held_under_way };

impl Export<'_> {
    pub(super) fn place_orders(&mut self, tick: u32) {
        let game = self.game;
        let (instant, timed): (Vec<_>, Vec<_>) = game.order_ids().partition(|&id| game[id].time == 0);
        for item in game.item_ids() {
            self.lp.about(&game[item].name);
            self.add_up_claims(USES, item, &timed, tick);
            self.add_up_claims(HOLDS, item, &timed, tick);
        }
        if !game.features().contains(Feature::Instant) {
            return self.order_together(&timed, Stage::Stock, Stage::Left, tick);
        }
        self.order_together(&instant, Stage::Stock, Stage::Paid, tick);
        for item in game.item_ids().filter(|&item| game[item].sum.is_none()) {
            self.lp.about(&game[item].name);
            let given = self.total(&instant, |order| &order.gives, item, tick);
            self.lp.zero(self.variable(Stage::Ready, item, tick) - self.variable(Stage::Paid, item, tick) - given);
        }
        self.order_together(&timed, Stage::Ready, Stage::Left, tick);
    }

    /// The units of `item` in one table of `orders`, times how many of each are placed at `tick`.
    pub(super) fn total(&self, orders: &[OrderId], table: fn(&Order) -> &Amounts, item: ItemId, tick: u32) -> Linear {
        let units = orders.iter().map(|&id| (id, units_of(table(&self.game[id]), item)));
        units.filter(|&(_, units)| units != 0).map(|(id, units)| self.placed(id, tick) * units).sum()
    }

    /// Writes the rows of `orders`, which take the stock from `before` to `after`.
    fn order_together(&mut self, orders: &[OrderId], before: Stage, after: Stage, tick: u32) {
        let game = self.game;
        let mut bills = vec![Linear::default(); game.items.len()];
        for &id in orders {
            self.lp.about(&game[id].name);
            let most = self.bounds[tick as usize].placed[id];
            let placed = self.lp.integer(self.order_name("order", id, tick), most);
            if most == 0 {
                self.lp.zero(placed.clone());
            } else {
                for &(item, units) in &game[id].requires {
                    let (any, spare) = (self.any(id, tick), self.amount(before, item, tick) - units);
                    self.lp.only_if(&any, spare);
                }
            }
            let prices = match game[id].growth {
                Some(_) => self.rising_prices(id, tick),
                None => vec![(placed, game[id].cost.clone())],
            };
            for (count, price) in prices {
                for (item, units) in price {
                    bills[item] = std::mem::take(&mut bills[item]) + count.clone() * units;
                }
            }
        }
        for (item, bill) in game.item_ids().zip(bills) {
            self.lp.about(&game[item].name);
            if game[item].sum.is_none() {
                self.lp.zero(bill + self.variable(after, item, tick) - self.variable(before, item, tick));
            }
            self.occupy(item, orders, after, tick);
        }
    }

    /// 1 if the order is placed at `tick`.
    fn any(&mut self, id: OrderId, tick: u32) -> Linear {
        let placed = self.placed(id, tick);
        self.lp.indicator(self.order_name("any", id, tick), placed - 1)
    }

    /// Each price, with whether it is paid at `tick`. One binary for each says that it has been paid by then.
    fn rising_prices(&mut self, id: OrderId, tick: u32) -> Vec<(Linear, Amounts)> {
        let before = tick.checked_sub(1).map_or(0, |before| self.bounds[before as usize].total[id]);
        let (mut prices, mut cheaper) = (Vec::new(), None);
        for count in 1..=self.bounds[tick as usize].total[id] {
            let role = format!("atleast{count}");
            let paid = self.lp.binary(self.order_name(&role, id, tick));
            if let Some(cheaper) = cheaper.replace(paid.clone()) {
                self.lp.at_least_zero(cheaper - &paid);
            }
            let mut paid_now = paid;
            if count <= before {
                paid_now = paid_now - Linear::variable(self.order_name(&role, id, tick - 1), 1);
                self.lp.at_least_zero(paid_now.clone());
            }
            match self.game.price(id, count - 1) {
                Some(price) => prices.push((paid_now, price)),
                None => self.lp.fail(ExportError::NoBound),
            }
        }
        self.lp.zero(prices.iter().map(|(paid, _)| paid.clone()).sum::<Linear>() - self.placed(id, tick));
        prices
    }

    /// What the orders under way claim of `item` after step 1, not counting instant ones.
    fn claimed(&self, Claim { role, table }: Claim, item: ItemId, tick: u32) -> Linear {
        let game = self.game;
        let units = |id: OrderId| if game[id].time > 0 { units_of(table(&game[id]), item) } else { 0 };
        if game.order_ids().all(|id| units(id) == 0) {
            return Linear::default();
        }
        let bounds = &self.bounds[tick as usize];
        let under_way = game.under_way.iter().map(|batch| (batch.order, batch.count));
        let counts = game.order_ids().map(|id| (id, bounds.total[id])).chain(under_way);
        let most = counts.map(|(id, count)| units(id).saturating_mul(count)).fold(0, i128::saturating_add);
        // What is used was there when it was ordered. What a release holds need not have been.
        Linear::variable(
            self.item_name(role, item, tick),
            if role == USES.role { most.min(bounds.peak[item]) } else { most },
        )
    }

    fn add_up_claims(&mut self, claim: Claim, item: ItemId, timed: &[OrderId], tick: u32) {
        let (game, table, now) = (self.game, claim.table, self.claimed(claim, item, tick));
        if now.is_zero() {
            return;
        }
        let mut sum = self.total(timed, table, item, tick);
        for &id in timed {
            if let Some(then) = tick.checked_sub(game[id].time) {
                sum = sum - self.total(&[id], table, item, then);
            }
        }
        for batch in game.under_way.iter().filter(|batch| tick == 0 || batch.at.0 == tick) {
            let units = batch.count.saturating_mul(units_of(table(&game[batch.order]), item));
            sum = sum + if tick == 0 { units } else { -units };
        }
        let before = tick.checked_sub(1).map(|before| self.claimed(claim, item, before)).unwrap_or_default();
        self.lp.zero(now - before - sum);
    }

    /// What is claimed of `item` once `orders` are paid for, which brings the stock to `stage`.
    fn claimed_at(&self, claim: Claim, item: ItemId, orders: &[OrderId], stage: Stage, tick: u32) -> Linear {
        let claimed = self.claimed(claim, item, tick);
        if stage == Stage::Left {
            return claimed;
        }
        let timed: Vec<_> = self.game.order_ids().filter(|&id| self.game[id].time > 0).collect();
        claimed - self.total(&timed, claim.table, item, tick) + self.total(orders, claim.table, item, tick)
    }

    /// The stock of `item` must cover what is in use and, where `orders` touch it, what is held.
    fn occupy(&mut self, item: ItemId, orders: &[OrderId], stage: Stage, tick: u32) {
        let game = self.game;
        let (used, booked) =
            (self.claimed_at(USES, item, orders, stage, tick), self.claimed_at(HOLDS, item, orders, stage, tick));
        let holders: Amounts =
            game.item_ids().map(|id| (id, units_of(&game[id].holds, item))).filter(|&(_, units)| units > 0).collect();
        if used.is_zero() && holders.is_empty() {
            return;
        }
        let idle = self.amount(stage, item, tick) - &used;
        if !used.is_zero() {
            // A plan may end with less than is in use, after an event, upkeep or a cap.
            let is_over = if self.can_fall[item] { self.is_over(tick) } else { Linear::default() };
            if is_over.is_zero() {
                self.lp.at_least_zero(idle.clone())
            } else {
                self.lp.only_if(&not(&is_over), idle.clone())
            }
        }
        if holders.is_empty() {
            return;
        }
        let free = idle - booked - self.weighted(&holders, stage, tick);
        if self.is_always_covered(item, &holders) {
            return self.lp.at_least_zero(free);
        }
        for &id in orders {
            let order = &game[id];
            let newly_held = if order.releases.is_some() { 0 } else { units_of(&order.holds, item) };
            if units_of(&order.cost, item) > 0 || units_of(&order.uses, item) > 0 || newly_held > 0 {
                let any = self.any(id, tick);
                self.lp.only_if(&any, free.clone());
            }
        }
    }

    /// Whether only orders that are tested can change how much of `item` is free, and it starts at zero or more. The
    /// test then holds at every tick, and needs no binary.
    fn is_always_covered(&self, item: ItemId, holders: &Amounts) -> bool {
        let game = self.game;
        let is_paid = |&(member, _): &(ItemId, i128)| game.orders.iter().any(|order| units_of(&order.cost, member) > 0);
        !self.can_fall[item]
            && game[item].sum.as_ref().is_none_or(|sum| !sum.weights.iter().any(is_paid))
            && holders.iter().all(|&(holder, _)| !super::bounds::comes_unordered(game, holder))
            && State::new(game).occupied(item).is_some_and(|occupied| occupied <= game[item].start)
    }
}
