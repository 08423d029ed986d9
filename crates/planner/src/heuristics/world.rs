//! A game in progress under its true rules, which jumps from one event to the next.
//!
//! Amounts are floats: exact below 2^53, and with room for the numbers of idle games. Nothing rests on them, since
//! every plan is replayed before it is believed.

use warcouncil_economy::ItemId;

use super::tables::{Growth, Tables};
use crate::model::{FixedEvent, Term, amount_of};

/// Far enough that no horizon reaches it, and near enough to add to.
pub const NEVER: u32 = u32::MAX / 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    pub stock: f64,
    pub in_use: f64,
    /// What it gains at the next payout.
    pub income: f64,
    /// Infinite without a cap.
    pub room: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Delivery {
    pub tick: u32,
    pub order: u32,
    pub count: f64,
}

#[derive(Debug, Default)]
pub struct World {
    pub tick: u32,
    /// The index of the first fixed event that is still to come.
    pub event: usize,
    pub items: Vec<Holding>,
    pub placed: Vec<i64>,
    /// The latest first.
    pub arriving: Vec<Delivery>,
    /// Under polynomial growth, the second and higher forward differences of each stock: a row of items for each.
    differences: Vec<f64>,
    /// Room to work in.
    gains: Vec<f64>,
}

impl World {
    pub fn new(tables: &Tables) -> Self {
        let rules = &tables.rules;
        let holding = |&in_use: &f64| Holding { in_use, room: f64::INFINITY, ..Holding::default() };
        let mut world = Self {
            tick: rules.first_tick,
            event: rules.first_event_after(rules.first_tick),
            items: rules.in_use.iter().map(holding).collect(),
            placed: vec![0; rules.orders.len()],
            ..Self::default()
        };
        for cap in &rules.caps {
            world.items[cap.item].room = 0.0;
        }
        for item in rules.items() {
            world.change(tables, item, rules.start[item]);
        }
        world.update_differences(tables);
        world
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.tick, self.event) = (other.tick, other.event);
        self.items.clone_from(&other.items);
        self.placed.clone_from(&other.placed);
        self.arriving.clone_from(&other.arriving);
        self.differences.clone_from(&other.differences);
    }

    #[inline]
    pub fn change(&mut self, tables: &Tables, item: ItemId, amount: f64) {
        self.items[item].stock += amount;
        for each in &tables.rules.yields_of[item] {
            self.items[each.item].income += each.amount * amount;
        }
        for each in &tables.items[item].room_for {
            self.items[each.item].room += each.amount * amount;
        }
    }

    #[inline]
    pub fn price<'t>(&self, tables: &'t Tables, order: usize) -> Option<&'t [Term<f64>]> {
        tables.rules.orders[order].price(self.placed[order]).map(Vec::as_slice)
    }

    /// The tick at which an item's stock has come to `amount`, if no event comes between.
    #[inline]
    pub fn tick_with(&self, tables: &Tables, item: ItemId, amount: f64) -> u32 {
        let holding = &self.items[item];
        if holding.stock >= amount {
            return self.tick;
        }
        if amount > holding.room {
            return NEVER;
        }
        let payouts = if !self.differences.is_empty() {
            self.payouts_to_gain(item, amount - holding.stock)
        } else if holding.income > 0.0 {
            let exact = ((amount - holding.stock) / holding.income).min(NEVER.into());
            exact as u32 + u32::from(f64::from(exact as u32) < exact)
        } else {
            return NEVER;
        };
        tables.rules.tick_after_payouts(self.tick, payouts.max(1).into()).min(NEVER.into()) as u32
    }

    /// When an order can be placed and leave `reserve` untouched, if no event comes between.
    #[inline]
    pub fn ready(&self, tables: &Tables, index: usize, price: &[Term<f64>], reserve: &[Term<f64>]) -> u32 {
        let order = &tables.rules.orders[index];
        let mut ready = self.tick;
        for tool in &order.uses {
            let needed = tool.amount + self.items[tool.item].in_use + amount_of(price, tool.item);
            ready = ready.max(self.tick_with(tables, tool.item, needed));
        }
        for needed in &order.requires {
            ready = ready.max(self.tick_with(tables, needed.item, needed.amount));
        }
        for cost in price {
            if ready == NEVER {
                break;
            }
            let needed = cost.amount + self.items[cost.item].in_use + amount_of(reserve, cost.item);
            ready = ready.max(self.tick_with(tables, cost.item, needed));
        }
        ready
    }

    /// Places an order that is ready as often as it fits at its present price, up to `most` times. Returns how often.
    pub fn place(&mut self, tables: &Tables, index: usize, most: u32, reserve: &[Term<f64>]) -> u32 {
        let order = &tables.rules.orders[index];
        let Some(price) = self.price(tables, index) else { return 0 };
        let mut count = 1;
        if most > 1 && order.prices.is_empty() {
            let fits = |term: &Term<f64>| {
                let Holding { stock, in_use, .. } = self.items[term.item];
                let each = amount_of(price, term.item) + amount_of(&order.uses, term.item);
                ((stock - in_use - amount_of(reserve, term.item)) / each) as u32
            };
            let allowed = (order.allowance - self.placed[index]).min(most.into()) as u32;
            count = price.iter().chain(&order.uses).map(fits).fold(allowed, u32::min).max(1);
        }
        let times = f64::from(count);
        for cost in price {
            self.change(tables, cost.item, -cost.amount * times);
        }
        for tool in &order.uses {
            self.items[tool.item].in_use += tool.amount * times;
        }
        self.placed[index] += i64::from(count);
        let tick = self.tick + order.time;
        let position = self.arriving.partition_point(|other| other.tick > tick);
        self.arriving.insert(position, Delivery { tick, order: index as u32, count: times });
        self.update_differences(tables);
        count
    }

    /// The first tick at which anything happens but steady growth.
    #[inline]
    pub fn next_event(&self, tables: &Tables) -> u32 {
        let rules = &tables.rules;
        let fixed = rules.events.get(self.event).map_or(NEVER, |event| event.tick);
        let next = self.arriving.last().map_or(NEVER, |delivery| delivery.tick).min(fixed);
        if rules.caps.iter().any(|cap| self.items[cap.item].stock > self.items[cap.item].room) {
            return self.tick + 1;
        }
        let is_changing = |it: &Holding| it.income < 0.0 || (it.income > 0.0 && it.stock < it.room);
        if tables.growth == Growth::Stepwise && tables.chained.iter().any(|&item| is_changing(&self.items[item])) {
            return next.min(rules.tick_after_payouts(self.tick, 1) as u32);
        }
        next
    }

    /// The first tick at which the present upkeep would take an item below zero.
    #[inline]
    pub fn dry_at(&self, tables: &Tables, item: ItemId) -> u32 {
        let Holding { stock, income, .. } = self.items[item];
        if income >= 0.0 {
            return NEVER;
        }
        let payouts = (stock / -income).min(NEVER.into()) as u32;
        tables.rules.tick_after_payouts(self.tick, u64::from(payouts) + 1).min(NEVER.into()) as u32
    }

    /// What the orders under way and the next few fixed events add to an item, up to and including `tick`.
    pub fn coming(&self, tables: &Tables, item: ItemId, tick: u32) -> f64 {
        const FORESEEN_EVENTS: usize = 8;
        let rules = &tables.rules;
        let deliveries = self.arriving.iter().rev().take_while(|delivery| delivery.tick <= tick);
        let given = deliveries.map(|it| it.count * amount_of(&rules.orders[it.order as usize].gives, item));
        let events = rules.events[self.event..].iter().take(FORESEEN_EVENTS).take_while(|event| event.tick <= tick);
        let changes = events.flat_map(|event| &event.change).filter(|change| change.item == item);
        given.chain(changes.map(|change| change.amount)).sum()
    }

    /// Goes on to `tick`, which is no later than the next event. Returns the fixed event there, if any.
    ///
    /// A stock may be left below zero: the caller looks for that.
    pub fn step<'t>(&mut self, tables: &'t Tables, tick: u32) -> Option<&'t FixedEvent<f64>> {
        let rules = &tables.rules;
        self.pay_out(tables, tick);
        self.tick = tick;
        while let Some(Delivery { order, count, .. }) = self.arriving.pop_if(|delivery| delivery.tick == tick) {
            let order = &rules.orders[order as usize];
            for gift in &order.gives {
                self.change(tables, gift.item, gift.amount * count);
            }
            for tool in &order.uses {
                self.items[tool.item].in_use -= tool.amount * count;
            }
        }
        let event = rules.events.get(self.event).filter(|event| event.tick == tick);
        if let Some(event) = event {
            self.event += 1;
            for change in &event.change {
                self.change(tables, change.item, change.amount);
            }
            for tool in &event.freed {
                self.items[tool.item].in_use -= tool.amount;
            }
        }
        for cap in &rules.caps {
            let Holding { stock, room, .. } = self.items[cap.item];
            if stock > room {
                self.change(tables, cap.item, room - stock);
            }
        }
        self.update_differences(tables);
        event
    }

    #[inline]
    fn pay_out(&mut self, tables: &Tables, tick: u32) {
        let payouts = tables.rules.payouts_between(self.tick, tick);
        // The last payout meets the room that the deliveries of its tick bring, and the earlier ones the present room.
        let earlier = tables.rules.payouts_between(self.tick, tick - 1);
        let after = |world: &Self, item: ItemId| {
            let Holding { stock, income, room, .. } = world.items[item];
            if world.differences.is_empty() {
                (stock + income * f64::from(earlier)).min(room.max(stock)) + income * f64::from(payouts - earlier)
            } else {
                let gained = world.gain(item, earlier);
                (stock + gained).min(room.max(stock)) + (world.gain(item, payouts) - gained)
            }
        };
        for &item in &tables.unchained {
            self.items[item].stock = after(self, item);
        }
        if !tables.chained.is_empty() {
            let mut gains = std::mem::take(&mut self.gains);
            gains.clear();
            gains.extend(tables.chained.iter().map(|&item| after(self, item) - self.items[item].stock));
            for (&item, &gain) in tables.chained.iter().zip(&gains) {
                self.change(tables, item, gain);
            }
            self.gains = gains;
        }
    }

    /// Whether an item's stock will rise with no further delivery.
    pub fn is_rising(&self, tables: &Tables, item: ItemId) -> bool {
        let is_fed = |&source: &ItemId| {
            self.items[source].income > 0.0 && amount_of(&tables.rules.yields_of[source], item) > 0.0
        };
        self.items[item].income > 0.0
            || self.differences.iter().skip(item.0).step_by(self.items.len()).any(|&difference| difference > 0.0)
            || tables.chained.iter().any(is_fed)
    }

    #[inline]
    fn update_differences(&mut self, tables: &Tables) {
        let Growth::Polynomial { degree } = tables.growth else { return };
        let width = self.items.len();
        self.differences.clear();
        self.differences.resize((degree - 1) * width, 0.0);
        for row in 0..degree - 1 {
            for &source in &tables.chained {
                let lower =
                    if row == 0 { self.items[source].income } else { self.differences[(row - 1) * width + source.0] };
                for each in &tables.rules.yields_of[source] {
                    self.differences[row * width + each.item.0] += each.amount * lower;
                }
            }
        }
    }

    /// What an item gains in so many payouts, by Newton's forward formula.
    fn gain(&self, item: ItemId, payouts: u32) -> f64 {
        let payouts = f64::from(payouts);
        let (mut binomial, mut order) = (payouts, 1.0);
        let mut gain = self.items[item].income * payouts;
        for difference in self.differences.iter().skip(item.0).step_by(self.items.len()) {
            binomial = binomial * (payouts - order) / (order + 1.0);
            order += 1.0;
            gain += binomial * difference;
        }
        gain
    }

    /// The fewest payouts that bring `amount` of an item, by galloping and bisection.
    fn payouts_to_gain(&self, item: ItemId, amount: f64) -> u32 {
        if self.items[item].income < 0.0 || self.gain(item, NEVER) < amount {
            return NEVER;
        }
        let (mut too_few, mut enough) = (0, 1);
        while self.gain(item, enough) < amount {
            (too_few, enough) = (enough, enough.saturating_mul(4).min(NEVER));
        }
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if self.gain(item, middle) < amount { too_few = middle } else { enough = middle }
        }
        enough
    }
}
