//! A game in progress under its true rules, which jumps from one event to the next.
//!
//! Amounts are floats: exact below 2^53, and with room for the numbers of idle games. Nothing rests on them, since
//! every plan is replayed before it is believed.

use warcouncil_economy::ItemId;

use super::tables::{Growth, Need, Quote, Tables};
use crate::model::{FixedEvent, Term, amount_of};

/// Far enough that no horizon reaches it, and near enough to add to.
pub const NEVER: u32 = u32::MAX / 2;

/// How many of the fixed events to come are looked ahead to.
const FORESEEN_EVENTS: usize = 4;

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
    /// Under polynomial growth, the second and higher forward differences of each stock: a row for each item.
    differences: Vec<f64>,
    /// Whether those say how every stock goes on, with none of them turning. If not, growth is stepwise for now.
    is_polynomial: bool,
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
        (self.tick, self.event, self.is_polynomial) = (other.tick, other.event, other.is_polynomial);
        self.items.clone_from(&other.items);
        self.placed.clone_from(&other.placed);
        self.arriving.clone_from(&other.arriving);
        self.differences.clone_from(&other.differences);
    }

    #[inline(always)]
    pub fn change(&mut self, tables: &Tables, item: ItemId, amount: f64) {
        self.items[item].stock += amount;
        for each in &tables.rules.yields_of[item] {
            self.items[each.item].income += each.amount * amount;
        }
        for each in &tables.items[item].room_for {
            self.items[each.item].room += each.amount * amount;
        }
    }

    /// What the next of an order takes, or `None` if there can be no more.
    #[inline]
    pub fn quote<'t>(&self, tables: &'t Tables, order: usize) -> Option<&'t Quote> {
        let (placed, quotes) = (self.placed[order], &tables.orders[order].quotes);
        if placed >= tables.rules.orders[order].allowance {
            None
        } else {
            quotes.get(placed as usize).or(quotes.last())
        }
    }

    /// The payouts until an item's stock has come to `amount`, if no event comes between. Not rounded up.
    #[inline(always)]
    fn payouts_until(&self, item: ItemId, amount: f64) -> f64 {
        let holding = &self.items[item];
        if holding.stock >= amount {
            0.0
        } else if amount > holding.room {
            f64::INFINITY
        } else if self.is_polynomial && self.is_curved(item) {
            self.payouts_to_gain(item, amount - holding.stock).into()
        } else if holding.income > 0.0 {
            (amount - holding.stock) / holding.income
        } else {
            f64::INFINITY
        }
    }

    #[inline(always)]
    fn tick_after(&self, tables: &Tables, payouts: f64) -> u32 {
        if payouts == 0.0 {
            self.tick
        } else if payouts >= NEVER.into() {
            NEVER
        } else {
            let whole = payouts as u32 + u32::from(f64::from(payouts as u32) < payouts);
            tables.rules.tick_after_payouts(self.tick, whole.into()).min(NEVER.into()) as u32
        }
    }

    /// The tick at which an item's stock has come to `amount`, if no event comes between.
    #[inline]
    pub fn tick_with(&self, tables: &Tables, item: ItemId, amount: f64) -> u32 {
        self.tick_after(tables, self.payouts_until(item, amount))
    }

    /// When an order can be placed and leave `reserve` untouched, if no event comes between.
    #[inline(always)]
    pub fn ready(&self, tables: &Tables, quote: &Quote, reserve: &[Term<f64>]) -> u32 {
        let mut longest = 0.0;
        for need in &quote.needs {
            let kept = if need.is_taken { self.items[need.item].in_use + amount_of(reserve, need.item) } else { 0.0 };
            let payouts = self.payouts_until(need.item, need.amount + kept);
            if payouts == f64::INFINITY {
                return NEVER;
            }
            longest = if payouts > longest { payouts } else { longest };
        }
        self.tick_after(tables, longest)
    }

    /// Places an order that is ready as often as it fits at its present price, up to `most` times. Returns how often.
    #[inline]
    pub fn place(&mut self, tables: &Tables, index: usize, most: u32, reserve: &[Term<f64>]) -> u32 {
        let order = &tables.rules.orders[index];
        let Some(Quote { price, needs, .. }) = self.quote(tables, index) else { return 0 };
        let mut count = 1;
        if most > 1 && order.prices.is_empty() {
            let fits = |need: &Need| {
                let Holding { stock, in_use, .. } = self.items[need.item];
                ((stock - in_use - amount_of(reserve, need.item)) / need.amount) as u32
            };
            let allowed = (order.allowance - self.placed[index]).min(most.into()) as u32;
            count = needs.iter().filter(|need| need.is_taken).map(fits).fold(allowed, u32::min).max(1);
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
        let position = self.arriving.iter().rposition(|other| other.tick > tick).map_or(0, |later| later + 1);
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
        if tables.may_overfill && rules.caps.iter().any(|cap| self.items[cap.item].stock > self.items[cap.item].room) {
            return self.tick + 1;
        }
        let is_changing = |it: &Holding| it.income < 0.0 || (it.income > 0.0 && it.stock < it.room);
        if !self.is_polynomial && tables.chained.iter().any(|&item| is_changing(&self.items[item])) {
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

    /// What the orders under way and the next few fixed events give of an item, up to and including `tick`.
    pub fn coming(&self, tables: &Tables, item: ItemId, tick: u32) -> f64 {
        let rules = &tables.rules;
        let deliveries = self.arriving.iter().rev().take_while(|delivery| delivery.tick <= tick);
        let given = deliveries.map(|it| it.count * amount_of(&rules.orders[it.order as usize].gives, item));
        let events = rules.events[self.event..].iter().take(FORESEEN_EVENTS).take_while(|event| event.tick <= tick);
        let changes = events.flat_map(|event| &event.change).filter(|change| change.item == item);
        given.chain(changes.map(|change| change.amount.max(0.0))).sum()
    }

    /// The least that is held beyond `amounts`, in payouts of its income, up to one.
    #[inline]
    pub fn surplus(&self, amounts: &[Term<f64>]) -> f64 {
        let mut least = 1.0;
        for term in amounts {
            let Holding { stock, income, .. } = self.items[term.item];
            if income > 0.0 && stock - term.amount < least * income {
                least = (stock - term.amount).max(0.0) / income;
            }
        }
        least
    }

    /// The tick of the next delivery that gives an item, frees it or raises its income.
    pub fn next_help(&self, tables: &Tables, item: ItemId) -> Option<u32> {
        let helping = self.arriving.iter().rfind(|delivery| tables.rules.orders[delivery.order as usize].helps[item]);
        helping.map(|delivery| delivery.tick)
    }

    /// What the next few fixed events ask for or take, each with its tick.
    pub fn coming_needs<'t>(&self, tables: &'t Tables) -> impl Iterator<Item = (u32, Term<f64>)> + use<'t> {
        tables.rules.events[self.event..].iter().take(FORESEEN_EVENTS).flat_map(|event| {
            let asked = event.constraints.iter().map(|range| Term { item: range.item, amount: range.least });
            let lost = event.change.iter().filter(|it| it.amount < 0.0).map(|it| Term { amount: -it.amount, ..*it });
            asked.chain(lost).map(|need| (event.tick, need))
        })
    }

    /// Goes on to `tick`, which is no later than the next event. Returns the fixed event there, if any.
    ///
    /// A stock may be left below zero: the caller looks for that.
    #[inline]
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
        let (earlier, last) = (f64::from(earlier), f64::from(payouts - earlier));
        if tables.growth == Growth::Linear {
            for &item in &tables.rules.yielded {
                let Holding { stock, income, room, .. } = &mut self.items[item];
                let grown = *stock + *income * earlier;
                *stock = if grown > *room && earlier > 0.0 { *room } else { grown } + *income * last;
            }
        } else {
            self.pay_out_chained(tables, earlier, last);
        }
    }

    fn pay_out_chained(&mut self, tables: &Tables, earlier: f64, last: f64) {
        let mut gains = std::mem::take(&mut self.gains);
        gains.clear();
        for &item in &tables.rules.yielded {
            let Holding { stock, room, income, .. } = self.items[item];
            let (gained, total) = match earlier > 0.0 && self.is_curved(item) {
                true => (self.gain(item, earlier), self.gain(item, earlier + last)),
                false => (income * earlier, income * (earlier + last)),
            };
            gains.push(gained.min((room - stock).max(0.0)) + (total - gained));
        }
        for (&item, &gain) in tables.rules.yielded.iter().zip(&gains) {
            self.change(tables, item, gain);
        }
        self.gains = gains;
    }

    /// Whether an item's stock will rise with no further delivery.
    #[inline]
    pub fn is_rising(&self, tables: &Tables, item: ItemId) -> bool {
        if tables.growth == Growth::Linear {
            return self.items[item].income > 0.0;
        }
        let is_fed = |&source: &ItemId| {
            self.items[source].income > 0.0 && amount_of(&tables.rules.yields_of[source], item) > 0.0
        };
        self.items[item].income > 0.0
            || self.differences_of(item).iter().any(|&difference| difference > 0.0)
            || tables.chained.iter().any(is_fed)
    }

    #[inline(always)]
    fn update_differences(&mut self, tables: &Tables) {
        if let Growth::Polynomial { degree } = tables.growth {
            self.compute_differences(tables, degree);
        }
    }

    fn compute_differences(&mut self, tables: &Tables, degree: usize) {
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
                for each in &tables.rules.yields_of[source] {
                    self.differences[each.item.0 * width + column] += each.amount * lower;
                }
            }
        }
        let is_monotone = |&item: &ItemId| self.items[item].income >= 0.0 || !self.is_curved(item);
        self.is_polynomial = self.differences.iter().all(|&it| it >= 0.0) && tables.drained.iter().all(is_monotone);
    }

    #[inline]
    fn differences_of(&self, item: ItemId) -> &[f64] {
        let width = self.differences.len() / self.items.len();
        &self.differences[item.0 * width..][..width]
    }

    #[inline]
    fn is_curved(&self, item: ItemId) -> bool {
        self.differences_of(item).iter().any(|&difference| difference != 0.0)
    }

    /// What an item gains in so many payouts, by Newton's forward formula.
    fn gain(&self, item: ItemId, payouts: f64) -> f64 {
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
    fn payouts_to_gain(&self, item: ItemId, amount: f64) -> u32 {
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
