//! A game in progress under its true rules, which jumps from one event to the next.
//!
//! Amounts are floats: exact below 2^53, and with room for the numbers of idle games. Nothing rests on them, since
//! every plan is replayed before it is believed.

mod mechanics;
mod pace;
mod payout;
mod polynomial;

use mechanics::Round;
use pace::Progress;
use payout::Draw;
use warcouncil_economy::ItemId;

use super::quote::{Need, Quote};
use super::tables::{Growth, Tables};
use crate::model::{FixedEvent, Term, amount_of};

/// Far enough that no horizon reaches it, and near enough to add to.
pub const NEVER: u32 = u32::MAX / 2;

/// How many of the fixed events to come are looked ahead to.
const FORESEEN_EVENTS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    pub stock: f64,
    /// What is in use or held, and the part of that which no delivery will free.
    pub in_use: f64,
    pub held: f64,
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
    progress: Progress,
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
    /// What lasts only for a time, with the tick at which it is gone. The latest first.
    expiring: Vec<(u32, Term<f64>)>,
    round: Round,
    /// The incomes are to be worked out again at this tick.
    steady_until: u32,
    /// Whether something idles for an input that is on its way.
    is_bursty: bool,
    /// An input that is too scarce for all who draw it, and is made more slowly than they would take it; and by how much.
    pub starved: Option<Term<f64>>,
    was_any_sped: bool,
    /// Room to work in.
    gains: Vec<f64>,
    drawn: Vec<f64>,
    forgone: Vec<f64>,
    draws: Vec<Draw>,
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
            steady_until: NEVER,
            ..Self::default()
        };
        for cap in &rules.caps {
            world.items[cap.item].room = 0.0;
        }
        for item in rules.items() {
            world.change(tables, item, rules.start[item]);
        }
        world.begin_mechanics(tables);
        world.refresh(tables);
        world
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.tick, self.event, self.is_polynomial) = (other.tick, other.event, other.is_polynomial);
        self.items.clone_from(&other.items);
        self.placed.clone_from(&other.placed);
        self.arriving.clone_from(&other.arriving);
        self.differences.clone_from(&other.differences);
        self.expiring.clone_from(&other.expiring);
        self.round.copy_from(&other.round);
        (self.steady_until, self.is_bursty, self.starved, self.was_any_sped) =
            (other.steady_until, other.is_bursty, other.starved, other.was_any_sped);
    }

    #[inline(always)]
    fn change(&mut self, tables: &Tables, item: ItemId, amount: f64) {
        self.items[item].stock += amount;
        for each in &tables.rules.yields_of[item] {
            self.items[each.item].income += each.amount * amount;
        }
        for each in &tables.items[item].room_for {
            self.items[each.item].room += each.amount * amount;
        }
        if tables.mechanics.is_used {
            self.note_change(tables, item, amount);
        }
    }

    /// Adds to a stock outside the rules.
    pub fn grant(&mut self, tables: &Tables, item: ItemId, amount: f64) {
        self.change(tables, item, amount);
        self.refresh(tables);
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
        if longest == 0.0 && tables.mechanics.is_used {
            if quote.speeds.is_some_and(|it| self.items[it.speeder].stock >= self.orders_using(tables, it.tool)) {
                return NEVER;
            }
            if let Some(booster) = quote.boosts
                && let Some(&(gone_at, _)) = self.expiring.iter().find(|(_, it)| it.item == booster)
            {
                return gone_at;
            }
            if !self.may_join_round(quote, reserve) {
                return self.tick + 1;
            }
        }
        self.tick_after(tables, longest)
    }

    /// Whether one more of an order can be placed now.
    #[inline]
    pub fn is_ready(&self, tables: &Tables, order: usize) -> bool {
        self.quote(tables, order).is_some_and(|quote| self.ready(tables, quote, &[]) == self.tick)
    }

    /// Places an order that is ready as often as it fits at its present price, up to `most` times. Returns how often.
    #[inline]
    pub fn place(&mut self, tables: &Tables, index: usize, most: u32, reserve: &[Term<f64>]) -> u32 {
        let order = &tables.rules.orders[index];
        let Some(Quote { price, needs, is_instant, .. }) = self.quote(tables, index) else { return 0 };
        let mut count = 1;
        if most > 1 && order.prices.is_empty() {
            let fits = |need: &Need| {
                let Holding { stock, in_use, .. } = self.items[need.item];
                let fresh = if *is_instant { self.round.fresh(need.item) } else { 0.0 };
                ((stock - in_use - fresh - amount_of(reserve, need.item)) / need.amount) as u32
            };
            let allowed = (order.allowance - self.placed[index]).min(most.into()) as u32;
            count =
                needs.iter().filter(|need| need.is_taken && need.amount > 0.0).map(fits).fold(allowed, u32::min).max(1);
        }
        let times = f64::from(count);
        for cost in price {
            self.change(tables, cost.item, -cost.amount * times);
        }
        for tool in &order.uses {
            self.items[tool.item].in_use += tool.amount * times;
        }
        self.placed[index] += i64::from(count);
        if tables.mechanics.is_used {
            self.note_order(tables, index, times);
        }
        if *is_instant {
            self.deliver(tables, index, times);
        } else {
            self.begin(tables, index, times, self.tick + order.time);
        }
        self.refresh(tables);
        count
    }

    #[inline(always)]
    fn begin(&mut self, tables: &Tables, order: usize, count: f64, tick: u32) {
        let position = self.arriving.iter().rposition(|other| other.tick > tick).map_or(0, |later| later + 1);
        let progress = Progress { since: self.tick as i32, pace: tables.mechanics.work_scale, excess: 0.0 };
        self.arriving.insert(position, Delivery { tick, order: order as u32, count, progress });
    }

    #[inline(always)]
    fn deliver(&mut self, tables: &Tables, index: usize, count: f64) {
        let order = &tables.rules.orders[index];
        for gift in &order.gives {
            self.change(tables, gift.item, gift.amount * count);
        }
        for tool in &order.uses {
            self.items[tool.item].in_use -= tool.amount * count;
        }
        if tables.mechanics.is_used {
            self.hold_for(tables, order.id, -count);
            self.note_gains(tables, &order.gives, count);
        }
    }

    /// Brings up to date what follows from the stocks.
    #[inline(always)]
    fn refresh(&mut self, tables: &Tables) {
        if tables.mechanics.is_used {
            self.refresh_mechanics(tables);
        }
        if let Growth::Polynomial { degree } = tables.growth {
            self.compute_differences(tables, degree);
        }
    }

    /// The first tick at which anything happens but steady growth.
    #[inline]
    pub fn next_event(&self, tables: &Tables) -> u32 {
        let rules = &tables.rules;
        let fixed = rules.events.get(self.event).map_or(NEVER, |event| event.tick);
        let next = self.arriving.last().map_or(NEVER, |delivery| delivery.tick).min(fixed);
        let next = next.min(self.steady_until).min(self.expiring.last().map_or(NEVER, |&(tick, _)| tick));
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
    pub fn lead_over(&self, amounts: &[Term<f64>]) -> f64 {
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
            self.deliver(tables, order as usize, count);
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
        if tables.mechanics.is_used {
            self.arrive(tables, event);
        }
        for cap in &rules.caps {
            let Holding { stock, room, .. } = self.items[cap.item];
            if stock > room {
                self.change(tables, cap.item, room.max(0.0) - stock);
            }
        }
        self.refresh(tables);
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
                *stock = if grown > *room && earlier > 0.0 { room.max(0.0) } else { grown } + *income * last;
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
            let (gained, total) = if earlier > 0.0 && self.is_curved(item) {
                (self.gain(item, earlier), self.gain(item, earlier + last))
            } else {
                (income * earlier, income * (earlier + last))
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
        if self.is_bursty && self.is_made(tables, item) {
            return true;
        }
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
}
