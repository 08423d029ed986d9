//! A game as an integer programme with variables for every tick, for any solver that reads LP files.

mod bounds;
mod writer;

use bounds::{Bounds, UNBOUNDED};
use writer::{Programme, Sum};

use crate::limits::MAX_EXPORT_TERMS;
use crate::rules::key_that_brings;
use crate::{Amounts, Feature, Features, Game, Goal, ItemId, OrderId, Tick};

/// The features that the rows and their bounds model. A game with any other is refused.
const SUPPORTED: Features = Features::FORMAT_1;

const LEGEND: &str = "An integer programme written by warcouncil. Its optimum is that of the game.
order_NAME_T   how many of NAME are ordered at tick T: this is the plan
stock_NAME_T   the stock at the start of tick T, and left_NAME_T after paying
busy_NAME_T    how much of it is in use, and spill_NAME_T what its cap loses
Binaries: any (an order is placed), full (a cap binds), atleast (so many are ordered by T), end (the plan ends at T)";

/// Why a game cannot be written as an integer programme.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// It would have more than [`MAX_EXPORT_TERMS`] terms.
    #[error("the programme would have more than {MAX_EXPORT_TERMS} terms: shorten the horizon")]
    TooLarge,
    /// A row needs a bound on this order or item, and the rules give none within the range of numbers.
    #[error("the rules put no usable bound on `{0}`: give orders a `limit`, or shorten the horizon")]
    NoBound(String),
    /// The game has a feature that the programme does not model.
    #[error("the export cannot model how these rules use `{key}`")]
    Unsupported {
        /// The feature.
        feature: Feature,
        /// The key of the rules that brings it.
        key: &'static str,
    },
}

impl Game {
    /// The game in the LP file format. The programme's optimum is the game's, as the rules would write it.
    ///
    /// # Errors
    /// If it would be huge, needs a bound that the rules do not give, or cannot model one of the rules.
    pub fn to_lp(&self) -> Result<String, ExportError> {
        check_features(self, SUPPORTED)?;
        if (self.by.0 as usize).saturating_mul(4 * self.items.len() + self.orders.len()) > MAX_EXPORT_TERMS {
            return Err(ExportError::TooLarge);
        }
        let mut export = Export { game: self, bounds: bounds::by_tick(self), lp: Programme::default() };
        let harmful = self.harmful_items(penalised_items(self));
        for item in self.item_ids() {
            export.lp.row(Sum::of([(1, export.item("stock", item, 0))]), "=", self[item].start);
        }
        for tick in 0..self.by.0 {
            let bills = export.place_orders(tick)?;
            for (item, bill) in self.item_ids().zip(bills) {
                export.pay(item, tick, bill);
                export.occupy(item, tick)?;
                export.arrive(item, tick + 1)?;
                export.cap(item, tick + 1, harmful[item])?;
            }
            export.lp.check_size()?;
        }
        Ok(export.finish())
    }
}

struct Export<'game> {
    game: &'game Game,
    bounds: Vec<Bounds>,
    lp: Programme,
}

impl Export<'_> {
    fn item(&self, role: &str, item: ItemId, tick: u32) -> String {
        format!("{role}_{}_{tick}", identifier(&self.game[item].name, item.0))
    }

    fn order(&self, role: &str, order: OrderId, tick: u32) -> String {
        format!("{role}_{}_{tick}", identifier(&self.game[order].name, order.0))
    }

    /// Writes the rows of each order, and returns what the orders cost of each item.
    fn place_orders(&mut self, tick: u32) -> Result<Vec<Sum>, ExportError> {
        let mut bills: Vec<Sum> = self.game.item_ids().map(|_| Sum::default()).collect();
        for id in self.game.order_ids() {
            let (order, placed) = (&self.game[id], self.order("order", id, tick));
            self.lp.integer(&placed);
            let most = self.bounds[tick as usize].placed[id];
            if most == 0 {
                self.lp.row(Sum::of([(1, placed.clone())]), "=", 0);
            } else if !order.requires.is_empty() {
                let any = self.order("any", id, tick);
                self.lp.binary(&any);
                self.lp.row(Sum::of([(1, placed.clone()), (-finite(most, &order.name)?, any.clone())]), "<=", 0);
                for &(item, units) in &order.requires {
                    self.lp.row(Sum::of([(1, self.item("stock", item, tick)), (-units, any.clone())]), ">=", 0);
                }
            }
            if order.growth.is_some() {
                self.charge_rising_prices(id, tick, &mut bills)?;
            } else {
                for &(item, units) in &order.cost {
                    bills[item].add(units, placed.clone());
                }
            }
        }
        Ok(bills)
    }

    /// One binary for each price says that it has been paid by this tick.
    fn charge_rising_prices(&mut self, id: OrderId, tick: u32, bills: &mut [Sum]) -> Result<(), ExportError> {
        let before = tick.checked_sub(1).map_or(0, |before| self.bounds[before as usize].total[id]);
        let mut placed = Sum::of([(-1, self.order("order", id, tick))]);
        for count in 1..=self.bounds[tick as usize].total[id] {
            let at_least = |count: i128, tick| self.order(&format!("atleast{count}"), id, tick);
            let (paid, cheaper) = (at_least(count, tick), at_least(count - 1, tick));
            let already = (count <= before).then(|| at_least(count, tick - 1));
            self.lp.binary(&paid);
            if count > 1 {
                self.lp.row(Sum::of([(1, cheaper), (-1, paid.clone())]), ">=", 0);
            }
            if let Some(already) = &already {
                self.lp.row(Sum::of([(1, paid.clone()), (-1, already.clone())]), ">=", 0);
            }
            let price =
                self.game.price(id, count - 1).ok_or_else(|| ExportError::NoBound(self.game[id].name.clone()))?;
            for (sign, variable) in [(1, paid)].into_iter().chain(already.map(|already| (-1, already))) {
                for &(item, units) in &price {
                    bills[item].add(sign * units, variable.clone());
                }
                placed.add(sign, variable);
            }
        }
        self.lp.row(placed, "=", 0);
        Ok(())
    }

    fn pay(&mut self, item: ItemId, tick: u32, mut bill: Sum) {
        bill.add(1, self.item("left", item, tick));
        bill.add(-1, self.item("stock", item, tick));
        self.lp.row(bill, "=", 0);
    }

    fn occupy(&mut self, item: ItemId, tick: u32) -> Result<(), ExportError> {
        let game = self.game;
        let users: Vec<_> = game.order_ids().filter_map(|id| Some((id, units_of(&game[id].uses, item)?))).collect();
        if users.is_empty() {
            return Ok(());
        }
        let mut busy = Sum::of([(1, self.item("busy", item, tick))]);
        if tick > 0 {
            busy.add(-1, self.item("busy", item, tick - 1));
        }
        for (id, units) in users {
            busy.add(-units, self.order("order", id, tick));
            if let Some(then) = tick.checked_sub(game[id].time) {
                busy.add(units, self.order("order", id, then));
            }
        }
        let changing = game.under_way.iter().filter(|batch| tick == 0 || batch.at.0 == tick);
        let under_way: i128 =
            changing.map(|batch| batch.count * units_of(&game[batch.order].uses, item).unwrap_or(0)).sum();
        self.lp.row(busy, "=", if tick == 0 { under_way } else { -under_way });
        let mut free = Sum::of([(1, self.item("left", item, tick)), (-1, self.item("busy", item, tick))]);
        if self.may_end_early() {
            // A plan may end with less than is in use, after an event, upkeep or a cap.
            let most = self.bounds[tick as usize].peak[item];
            free.add(finite(most, &game[item].name)?, format!("over_{tick}"));
        }
        self.lp.row(free, ">=", 0);
        Ok(())
    }

    /// The row that gives the stock at `tick` from what was left in the tick before.
    fn arrive(&mut self, item: ItemId, tick: u32) -> Result<(), ExportError> {
        let game = self.game;
        let mut row = Sum::of([(1, self.item("stock", item, tick)), (-1, self.item("left", item, tick - 1))]);
        if game.pays_on_arriving_at(Tick(tick)) {
            for source in game.item_ids() {
                if let Some(units) = units_of(&game[source].yields, item) {
                    row.add(-units, self.item("left", source, tick - 1));
                }
            }
        }
        for id in game.order_ids() {
            if let Some(then) = tick.checked_sub(game[id].time)
                && let Some(units) = units_of(&game[id].gives, item)
            {
                row.add(-units, self.order("order", id, then));
            }
        }
        if game[item].cap.is_some() {
            row.add(1, self.item("spill", item, tick));
        }
        let lost = self.most_lost(item, tick);
        if self.may_end_early() && lost > 0 {
            // Once the plan is over, upkeep and events are made good, so that they cannot make it infeasible.
            let (relief, most) = (self.item("relief", item, tick), finite(lost, &game[item].name)?);
            self.lp.row(Sum::of([(1, relief.clone()), (-most, format!("over_{}", tick - 1))]), "<=", 0);
            row.add(-1, relief);
        }
        let events = game.events.iter().filter(|event| event.at.0 == tick).map(|event| (&event.change, 1));
        let batches = game.under_way.iter().filter(|batch| batch.at.0 == tick);
        let fixed = events.chain(batches.map(|batch| (&game[batch.order].gives, batch.count)));
        let gain = |(amounts, times): (&Amounts, i128)| units_of(amounts, item).unwrap_or(0).saturating_mul(times);
        self.lp.row(row, "=", finite(fixed.map(gain).fold(0, i128::saturating_add), &game[item].name)?);
        Ok(())
    }

    /// Losing more than the cap takes cannot help a plan, unless the item is `harmful`. Only then is a binary needed.
    fn cap(&mut self, item: ItemId, tick: u32, harmful: bool) -> Result<(), ExportError> {
        let Some(stores) = &self.game[item].cap else { return Ok(()) };
        let unused = |export: &Self| {
            let mut room = Sum::of([(-1, export.item("stock", item, tick))]);
            for &(store, units) in stores {
                room.add(units, export.item("stock", store, tick));
            }
            room
        };
        self.lp.row(unused(self), ">=", 0);
        if harmful {
            let bounds = &self.bounds[tick as usize];
            let name = &self.game[item].name;
            let full = self.item("full", item, tick);
            let spill = finite(bounds.uncapped[item], name)?;
            let room = finite(bounds::room(stores, &bounds.stock), name)?;
            let mut when_full = unused(self);
            when_full.add(room, full.clone());
            self.lp.binary(&full);
            self.lp.row(when_full, "<=", room);
            self.lp.row(Sum::of([(1, self.item("spill", item, tick)), (-spill, full)]), "<=", 0);
        }
        Ok(())
    }

    fn may_end_early(&self) -> bool {
        matches!(self.game.goal, Goal::Reach { .. })
    }

    /// The most that upkeep and events take on arriving at `tick`.
    fn most_lost(&self, item: ItemId, tick: u32) -> i128 {
        let game = self.game;
        let loss = |amounts: &Amounts| (-units_of(amounts, item).unwrap_or(0)).max(0);
        let mut lost: i128 = 0;
        if game.pays_on_arriving_at(Tick(tick)) {
            for (source, &held) in game.items.iter().zip(&self.bounds[tick as usize - 1].stock) {
                lost = lost.saturating_add(loss(&source.yields).saturating_mul(held));
            }
        }
        for event in game.events.iter().filter(|event| event.at.0 == tick) {
            lost = lost.saturating_add(loss(&event.change));
        }
        lost
    }

    /// Writes the limits, the deadlines and the goal.
    fn finish(mut self) -> String {
        let (game, by) = (self.game, self.game.by.0);
        for id in game.order_ids() {
            if let Some(limit) = game[id].limit
                && by > 0
            {
                let mut total = Sum::default();
                for tick in 0..by {
                    total.add(1, self.order("order", id, tick));
                }
                self.lp.row(total, "<=", limit);
            }
        }
        for deadline in &game.deadlines {
            for &(item, units) in &deadline.have {
                self.lp.row(Sum::of([(1, self.item("stock", item, deadline.at.0))]), ">=", units);
            }
        }
        let (sense, objective) = match &game.goal {
            Goal::Maximize { weights, .. } => {
                let terms = weights.iter().map(|&(item, weight)| (game.value(weight), self.item("stock", item, by)));
                ("Maximize", writer::terms(terms))
            }
            Goal::Reach { amounts } => ("Minimize", self.reach(amounts)),
        };
        self.lp.finish(&legend(game), sense, &objective)
    }

    /// Lets the programme choose the tick at which the plan ends, and returns that tick as a sum.
    fn reach(&mut self, amounts: &Amounts) -> String {
        let (first, by) = (self.game.deadlines.last().map_or(0, |last| last.at.0), self.game.by.0);
        for tick in 0..=by {
            let (end, mut over) = (format!("end_{tick}"), Sum::of([(1, format!("over_{tick}"))]));
            if tick > 0 {
                over.add(-1, format!("over_{}", tick - 1));
            }
            if tick >= first {
                self.lp.binary(&end);
                over.add(-1, end.clone());
                for &(item, units) in amounts {
                    self.lp.row(Sum::of([(1, self.item("stock", item, tick)), (-units, end.clone())]), ">=", 0);
                }
            }
            self.lp.row(over, "=", 0);
        }
        self.lp.row(Sum::of([(1, format!("over_{by}"))]), "=", 1);
        writer::terms((first..=by).map(|tick| (tick, format!("end_{tick}"))))
    }
}

fn units_of(amounts: &Amounts, item: ItemId) -> Option<i128> {
    amounts.iter().find(|&&(other, _)| other == item).map(|&(_, units)| units)
}

fn finite(bound: i128, name: &str) -> Result<i128, ExportError> {
    if bound < UNBOUNDED { Ok(bound) } else { Err(ExportError::NoBound(name.to_owned())) }
}

/// The name if every solver takes it, else its index behind a point, which no name that is kept has.
fn identifier(name: &str, index: usize) -> String {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if plain { name.to_owned() } else { format!(".{index}") }
}

fn legend(game: &Game) -> String {
    let scaled = game.items.iter().filter(|item| item.scale > 1);
    let scaled = scaled.map(|item| format!("\n{} is counted in units of 1/{}", item.name, item.scale));
    let items = game.items.iter().enumerate().map(|(index, item)| ("item", index, &item.name));
    let orders = game.orders.iter().enumerate().map(|(index, order)| ("order", index, &order.name));
    let renamed = items.chain(orders).filter(|&(_, index, name)| identifier(name, index) != *name);
    scaled
        .chain(renamed.map(|(kind, index, name)| format!("\n{kind} .{index} is {name}")))
        .fold(LEGEND.to_owned(), |all, line| all + &line)
}

fn check_features(game: &Game, supported: Features) -> Result<(), ExportError> {
    match game.features().iter().find(|&feature| !supported.contains(feature)) {
        Some(feature) => Err(ExportError::Unsupported { feature, key: key_that_brings(feature).unwrap_or("item") }),
        None => Ok(()),
    }
}

/// The items with a negative weight in the goal.
fn penalised_items(game: &Game) -> Vec<ItemId> {
    match &game.goal {
        Goal::Maximize { weights, .. } => {
            weights.iter().filter(|&&(_, weight)| weight < 0).map(|&(item, _)| item).collect()
        }
        Goal::Reach { .. } => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_that_is_not_supported_is_refused_by_its_key() {
        let game = Game::from_toml("item.a = { time = 1, limit = 2 }\ngoal = { reach.a = 1, by = 3 }").unwrap();
        assert_eq!(check_features(&game, SUPPORTED.without(Feature::Cap)), Ok(()));
        let refusal = ExportError::Unsupported { feature: Feature::Limit, key: "limit" };
        assert_eq!(check_features(&game, SUPPORTED.without(Feature::Limit)), Err(refusal));
    }
}
