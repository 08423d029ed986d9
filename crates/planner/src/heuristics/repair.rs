//! What an order lacks that no wait can bring, and which order would bring it.

use warcouncil_economy::ItemId;

use super::quote::{Need, Quote};
use super::tables::{ItemFacts, Source, Tables};
use super::world::{Delivery, Holding, NEVER, World};
use crate::model::{Term, amount_of, has_item};

/// How much less a supplier is favoured if it lacks something in its turn.
const INDIRECT: f64 = 0.03;
/// A gift counts for at most this many times the shortfall, since the rest may never be needed.
const LARGEST_SHARE: f64 = 8.0;

/// How far up a chain of draws a lack is traced.
const LONGEST_CHAIN: usize = 12;

/// A shortfall that the present incomes and the orders under way will never make up.
#[derive(Clone, Copy, Debug)]
pub struct Lack {
    pub item: ItemId,
    pub shortfall: f64,
    pub kind: LackKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LackKind {
    /// A gift or an income would make it up.
    Stock,
    /// The source that a worker is to draw on is dry. Only a gift would refill it.
    Source,
    /// The stores are too small.
    Room,
    /// Too much of it is held. A release would do too.
    Held,
}

impl LackKind {
    /// The orders that make up such a lack by a gift, and by an income.
    pub fn sources(self, facts: &ItemFacts) -> (&[Source], &[Source]) {
        match self {
            Self::Stock => (&facts.givers, &facts.earners),
            Self::Source => (&facts.givers, &[]),
            Self::Room => (&facts.stores, &[]),
            Self::Held => (&facts.freers, &facts.earners),
        }
    }
}

/// So many of an order would make up a lack, or begin to.
#[derive(Clone, Copy, Debug)]
pub struct Remedy {
    pub order: usize,
    pub count: u32,
}

/// What stands between the world and holding `amount` of an item.
#[inline(always)]
pub fn lack_of(world: &World, tables: &Tables, need: Term<f64>) -> Option<Lack> {
    let Holding { stock, room, income, .. } = world.items[need.item];
    if stock >= need.amount || (income > 0.0 && room >= need.amount) { None } else { lasting_lack(world, tables, need) }
}

fn lasting_lack(world: &World, tables: &Tables, Term { item, amount }: Term<f64>) -> Option<Lack> {
    let Holding { stock, room, income, .. } = world.items[item];
    if amount > room {
        let stores = tables.rules.caps.iter().filter(|cap| cap.item == item).flat_map(|cap| &cap.stores);
        let mut shortfall = amount - room;
        for store in stores {
            let is_rising = world.is_rising(tables, store.item);
            shortfall -= if is_rising { amount } else { store.amount * world.coming(tables, store.item, NEVER) };
        }
        if shortfall > 0.0 {
            return Some(Lack { item, shortfall, kind: LackKind::Room });
        }
    }
    if world.is_rising(tables, item) {
        return None;
    }
    let shortfall = amount - stock - world.coming(tables, item, NEVER);
    if shortfall <= 0.0 {
        return None;
    }
    let lack = Lack { item, shortfall, kind: LackKind::Stock };
    (income + coming_income(world, tables, item) <= 0.0).then(|| starved_input(world, tables, lack))
}

/// What a lack comes down to: if something that would make the item idles, it is the input that that lacks.
fn starved_input(world: &World, tables: &Tables, mut lack: Lack) -> Lack {
    let is_dry = |input: &&Term<f64>| {
        let (item, Holding { stock, .. }) = (input.item, world.items[input.item]);
        stock + world.coming(tables, item, NEVER) + coming_income(world, tables, item) < input.amount
            && !world.is_rising(tables, item)
    };
    // A chain that is longer than this goes round in a circle.
    for _ in 0..tables.mechanics.producers.len().min(LONGEST_CHAIN) {
        let makers = tables.mechanics.producers.iter().filter(|it| world.items[it.item].stock > 0.0);
        let starved = makers.filter(|it| has_item(&it.outputs, lack.item)).find_map(|maker| {
            let input = maker.draws.iter().filter(|input| input.item != lack.item).find(is_dry)?;
            Some((input.item, input.amount * (lack.shortfall / amount_of(&maker.outputs, lack.item)).ceil()))
        });
        let Some((item, shortfall)) = starved else { break };
        lack = Lack { item, shortfall, ..lack };
    }
    lack
}

/// The first thing that an order lacks.
pub fn lack_for(world: &World, tables: &Tables, index: usize, quote: &Quote) -> Option<Lack> {
    quote.needs.iter().find_map(|need| lack_of_need(world, tables, need)).or_else(|| dry_source(world, tables, index))
}

#[inline(always)]
pub fn lack_of_need(world: &World, tables: &Tables, need: &Need) -> Option<Lack> {
    let held = if need.is_taken { world.items[need.item].held } else { 0.0 };
    let lack = lack_of(world, tables, Term { item: need.item, amount: need.amount + held })?;
    Some(if held > 0.0 && lack.kind == LackKind::Stock { Lack { kind: LackKind::Held, ..lack } } else { lack })
}

/// A release that frees something which an order needs, from a job whose source is dry.
pub fn idle_release(world: &World, tables: &Tables, quote: &Quote) -> Option<usize> {
    let is_short =
        |need: &&Need| need.is_taken && world.items[need.item].stock - world.items[need.item].held < need.amount;
    let is_dry =
        |source: &Term<f64>| world.items[source.item].stock + world.coming(tables, source.item, NEVER) < source.amount;
    let mut releases = quote.needs.iter().filter(is_short).flat_map(|need| &tables.items[need.item].dry_releases);
    releases.find(|(order, source)| is_dry(source) && world.is_ready(tables, *order)).map(|&(order, _)| order)
}

/// The item that an order would wait for longest, if its stocks were spent.
pub fn bottleneck(world: &World, tables: &Tables, index: usize) -> Option<ItemId> {
    let wait_for = |need: &Need| {
        let Holding { stock, in_use, income, .. } = world.items[need.item];
        let payout = f64::from(tables.rules.payout);
        if income > 0.0 {
            (need.amount - stock / 2.0) / income * payout
        } else if need.is_taken && stock - in_use < need.amount {
            world.next_help(tables, need.item).map_or(0.0, |tick| f64::from(tick - world.tick))
        } else {
            0.0
        }
    };
    let waits = world.quote(tables, index)?.needs.iter().map(|need| (need.item, wait_for(need)));
    waits.filter(|&(_, wait)| wait > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
}

/// What an order would draw on or work in, if there is so little that it would stop as soon as it is delivered.
#[inline]
pub fn dry_source(world: &World, tables: &Tables, index: usize) -> Option<Lack> {
    let places = &tables.orders[index].places;
    if let Some(&item) = places.first()
        && places.iter().all(|&item| world.items[item].stock <= 0.0 && world.coming(tables, item, NEVER) <= 0.0)
    {
        return Some(Lack { item, shortfall: 1.0, kind: LackKind::Stock });
    }
    for &Term { item, amount } in &tables.orders[index].draws {
        let delivery = world.tick + tables.rules.orders[index].time;
        let Holding { stock, income, .. } = world.items[item];
        let left = (stock + income * f64::from(tables.rules.payouts_between(world.tick, delivery))).max(0.0);
        if left < amount && income <= 0.0 {
            let shortfall = amount - left - world.coming(tables, item, NEVER) - coming_income(world, tables, item);
            if shortfall > 0.0 {
                return Some(Lack { item, shortfall, kind: LackKind::Source });
            }
        }
    }
    None
}

/// Notices when a wait gets nowhere, because all that is made of an item is drawn by something else.
#[derive(Default)]
pub struct StallDetector {
    last: Option<Sample>,
}

/// The item that was short at a tick, and its stock.
#[derive(Clone, Copy)]
struct Sample {
    tick: u32,
    item: ItemId,
    stock: f64,
}

impl StallDetector {
    #[inline]
    pub fn stalled_need(&mut self, world: &World, tables: &Tables, quote: &Quote) -> Option<Lack> {
        let patience = (tables.horizon / 32).max(16 * tables.rules.payout);
        if !tables.mechanics.has_draws || self.last.is_some_and(|last| world.tick < last.tick + patience) {
            return None;
        }
        let is_short = |need: &&Need| world.items[need.item].stock < need.amount && tables.rules.is_yielded(need.item);
        let Need { item, amount, .. } = *quote.needs.iter().find(is_short)?;
        let stock = world.items[item].stock;
        let last = self.last.replace(Sample { tick: world.tick, item, stock })?;
        let is_stalled = last.item == item && stock <= last.stock && world.next_help(tables, item).is_none();
        is_stalled.then_some(Lack { item, shortfall: amount - stock, kind: LackKind::Stock })
    }
}

/// Whether an order's upkeep can be paid for as long as the plan lasts.
pub enum Upkeep {
    /// It can, if the order is not placed before this tick.
    Covered { from: u32 },
    /// It cannot, unless the order is placed so late that the stock lasts.
    Short { lack: Lack, lasts_from: u32 },
}

/// Judges an upkeep that nothing can stop, for a plan that lasts until `end` and orders nothing more.
pub fn upkeep_of(world: &World, tables: &Tables, index: usize, end: u32) -> Upkeep {
    let (rules, time) = (&tables.rules, tables.rules.orders[index].time);
    let (delivery, mut from) = (world.tick + time, 0);
    for &Term { item, amount } in &tables.orders[index].upkeep {
        let Holding { stock, income, .. } = world.items[item];
        let raises = |it: &&Delivery| amount_of(&tables.orders[it.order as usize].income, item) > 0.0;
        let is_funded_late = stock < amount * f64::from(time) && income < amount;
        if is_funded_late && let Some(last) = world.arriving.iter().find(raises) {
            from = from.max(last.tick.saturating_sub(time));
        }
        let payouts_from = |tick: u32| f64::from(rules.payouts_between(tick, end.max(tick)));
        let change = |it: &Delivery| it.count * amount_of(&tables.orders[it.order as usize].income, item);
        let changes: f64 = world.arriving.iter().map(|it| change(it) * payouts_from(it.tick)).sum();
        let payouts = payouts_from(delivery);
        let spare = stock + world.coming(tables, item, end) + income * payouts_from(world.tick) + changes;
        if spare < amount * payouts {
            // What only draws can simply idle.
            let lasts =
                if tables.drained.contains(&item) { (spare.max(0.0) / amount) as u32 * rules.payout } else { end };
            let lack = Lack { item, shortfall: amount * payouts - spare, kind: LackKind::Stock };
            return Upkeep::Short { lack, lasts_from: end.saturating_sub(lasts + time) };
        }
    }
    Upkeep::Covered { from }
}

/// What the orders under way add to an item's income, upkeep aside.
fn coming_income(world: &World, tables: &Tables, item: ItemId) -> f64 {
    let mut total = 0.0;
    for delivery in &world.arriving {
        let order = delivery.order as usize;
        if tables.rules.orders[order].helps[item] || !tables.chained.is_empty() {
            let earner = tables.items[item].earners.iter().find(|earner| earner.order == order);
            total += earner.map_or(0.0, |earner| earner.amount * delivery.count);
        }
    }
    total
}

/// An order that would make up a lack, and that does not itself lack any of `pending`.
///
/// Orders that bring more for their price are favoured. With `luck`, a number below 1, one is drawn by that favour;
/// without, the most favoured is taken.
pub fn remedy(world: &World, tables: &Tables, lack: Lack, pending: &[ItemId], luck: Option<f64>) -> Option<Remedy> {
    let (gifts, incomes) = lack.kind.sources(&tables.items[lack.item]);
    // Many a loss of income is soon made good, so it counts for only part of the time left.
    let payouts = f64::from(tables.horizon.saturating_sub(world.tick)) / f64::from(4 * tables.rules.payout);
    let kinds = tables.mechanics.sums.iter().find(|sum| sum.item == lack.item && sum.ones.is_some());
    let is_new = |kind: &Term<f64>| world.items[kind.item].stock + world.coming(tables, kind.item, NEVER) <= 0.0;
    let counts = |order: usize| {
        let gives = &tables.rules.orders[order].gives;
        kinds.is_none_or(|sum| sum.weights.iter().any(|kind| has_item(gives, kind.item) && is_new(kind)))
    };
    let favour = |source: &Source, share: f64| {
        let Some(quote) = world.quote(tables, source.order) else { return 0.0 };
        if world.tick >= tables.rules.orders[source.order].useful_before || !counts(source.order) {
            return 0.0;
        }
        let worth = share / (0.1 + quote.weight + tables.orders[source.order].loss * payouts);
        match lack_for(world, tables, source.order, quote) {
            None => worth * worth,
            Some(own) if own.item == lack.item || pending.contains(&own.item) => 0.0,
            Some(_) if tables.mechanics.order_holds[tables.rules.orders[source.order].id].is_release => 0.0,
            Some(_) => worth * worth * INDIRECT,
        }
    };
    // Left to a fixed rule, two jobs would take the same worker from each other for ever.
    let is_settled = |source: &&Source| {
        luck.is_some() || !tables.orders[source.order].reassigns || tables.orders[source.order].earns
    };
    let by_gift = gifts.iter().filter(is_settled).map(|source| {
        let count = if kinds.is_some() { 1 } else { (lack.shortfall / source.amount).ceil() as u32 };
        (Remedy { order: source.order, count }, favour(source, (source.amount / lack.shortfall).min(LARGEST_SHARE)))
    });
    let by_income =
        incomes.iter().map(|source| (Remedy { order: source.order, count: 1 }, favour(source, LARGEST_SHARE)));
    // One pass draws by weight: each candidate replaces the choice so far with its share of the weight so far.
    let (mut chosen, mut total, mut luck) = (None, 0.0, luck);
    for (candidate, weight) in by_gift.chain(by_income).filter(|&(_, weight)| weight > 0.0) {
        let Some(luck) = &mut luck else {
            if weight > total {
                (chosen, total) = (Some(candidate), weight);
            }
            continue;
        };
        total += weight;
        let share = weight / total;
        if *luck < share || chosen.is_none() {
            (chosen, *luck) = (Some(candidate), *luck / share);
        } else {
            *luck = (*luck - share) / (1.0 - share);
        }
    }
    chosen
}
