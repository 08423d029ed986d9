//! Amounts that no plan can pass, which the integer programme needs for its big-M rows.
//!
//! They come from the separate-budget relaxation: each order may spend everything that is ever received, as if no
//! other order existed, and upkeep and losses are ignored. By induction over the ticks, no real plan holds or places
//! more. Arithmetic saturates at [`UNBOUNDED`].

use std::collections::BTreeSet;

use crate::amounts::units_of;
use crate::{Amounts, Game, Item, ItemId, Number, Order, OrderId, Tick};

pub(super) const UNBOUNDED: i128 = i128::MAX;

/// The bounds at one tick, by item or by order.
#[derive(Clone)]
pub(super) struct Bounds {
    /// The most held.
    pub stock: Vec<i128>,
    /// The most held after instant orders.
    pub ready: Vec<i128>,
    /// The most held at this tick or before.
    pub peak: Vec<i128>,
    /// The most held before the caps.
    pub uncapped: Vec<i128>,
    /// The most placed in this tick.
    pub placed: Vec<i128>,
    /// The most placed in this tick and all before it.
    pub total: Vec<i128>,
}

/// The bounds at each tick up to the horizon.
pub(super) fn by_tick(game: &Game) -> Vec<Bounds> {
    let start: Vec<i128> = game.items.iter().map(|item| item.start).collect();
    let none = vec![0; game.orders.len()];
    let mut relaxation = Relaxation {
        game,
        cycles: cycles(game),
        earned: start.clone(),
        spent: vec![vec![0; start.len()]; game.orders.len()],
        history: Vec::new(),
        now: Bounds {
            stock: start.clone(),
            ready: start.clone(),
            peak: start.clone(),
            uncapped: start,
            placed: none.clone(),
            total: none,
        },
    };
    for tick in 0..=game.by.0 {
        if tick > 0 {
            relaxation.arrive(tick);
        }
        relaxation.order(tick);
        relaxation.history.push(relaxation.now.clone());
    }
    relaxation.history
}

struct Relaxation<'game> {
    game: &'game Game,
    cycles: Vec<Cycle>,
    /// What has come in by any way but the plan's own orders.
    earned: Vec<i128>,
    /// Where prices rise: by order and item, the cost of its `total`.
    spent: Vec<Vec<i128>>,
    history: Vec<Bounds>,
    now: Bounds,
}

/// Items that orders turn into one another, as workers change jobs. Each alone would seem to multiply without end, but
/// together they are at most what has come in from outside. That holds for any set of items.
struct Cycle {
    members: BTreeSet<ItemId>,
    /// The orders that give more of the members than they cost, and how much more.
    gains: Vec<(OrderId, i128)>,
}

impl Relaxation<'_> {
    fn arrive(&mut self, tick: u32) {
        let game = self.game;
        let inflow = inflow(game, Tick(tick), &self.now.ready);
        add(&mut self.earned, game.item_ids().zip(inflow.iter().copied()), 1);
        let mut stock = self.now.ready.clone();
        add(&mut stock, game.item_ids().zip(inflow), 1);
        for id in game.order_ids().filter(|&id| (1..=tick).contains(&game[id].time)) {
            add(&mut stock, game[id].gives.iter().copied(), self.history[(tick - game[id].time) as usize].placed[id]);
        }
        self.tighten(&mut stock, tick);
        self.now.uncapped.clone_from(&stock);
        for id in game.item_ids() {
            if let Some(stores) = &game[id].cap {
                stock[id] = stock[id].min(weighted(stores, &stock));
            }
        }
        self.now.stock = stock;
    }

    fn order(&mut self, tick: u32) {
        let game = self.game;
        let (instant, timed): (Vec<_>, Vec<_>) = game.order_ids().partition(|&id| game[id].time == 0);
        let mut stock = self.now.stock.clone();
        self.place(&instant, &stock, tick);
        for &id in &instant {
            add(&mut stock, game[id].gives.iter().copied(), self.now.placed[id]);
        }
        self.tighten(&mut stock, tick);
        self.place(&timed, &stock, tick);
        self.now.ready = stock;
    }

    /// The most of an order that has been delivered by now.
    fn delivered(&self, id: OrderId, tick: u32) -> i128 {
        match self.game[id].time {
            0 => self.now.total[id],
            time => tick.checked_sub(time).map_or(0, |then| self.history[then as usize].total[id]),
        }
    }

    fn received(&self, tick: u32) -> Vec<i128> {
        let mut received = self.earned.clone();
        for id in self.game.order_ids() {
            add(&mut received, self.game[id].gives.iter().copied(), self.delivered(id, tick));
        }
        received
    }

    /// Lowers `stock` by all else that is known, and works out its sums.
    fn tighten(&self, stock: &mut [i128], tick: u32) {
        let game = self.game;
        for (held, received) in stock.iter_mut().zip(self.received(tick)) {
            *held = received.min(*held);
        }
        for Cycle { members, gains } in &self.cycles {
            let gained = gains.iter().map(|&(order, gain)| gain.saturating_mul(self.delivered(order, tick)));
            let most = members.iter().map(|&member| self.earned[member]).chain(gained).fold(0, i128::saturating_add);
            for &member in members {
                stock[member] = stock[member].min(most);
            }
        }
        for id in game.item_ids() {
            // When the last one was ordered, what they hold covered all of them, finished or under way.
            if !game[id].holds.is_empty() && !comes_unordered(game, id) {
                let under_way =
                    game.under_way.iter().map(|it| it.count.saturating_mul(units_of(&game[it.order].gives, id)));
                let at_start = under_way.fold(game[id].start, i128::saturating_add);
                stock[id] = stock[id].min(times(&game[id].holds, &self.now.peak).max(at_start));
            }
        }
        for id in game.item_ids() {
            if let Some(sum) = &game[id].sum {
                let kinds: Vec<_> =
                    if sum.counts_kinds { stock.iter().map(|&held| held.min(1)).collect() } else { Vec::new() };
                stock[id] = weighted(&sum.weights, if sum.counts_kinds { &kinds } else { stock });
            }
        }
    }

    /// Sets the most of `orders` that are placed in this tick, and up to this tick.
    fn place(&mut self, orders: &[OrderId], stock: &[i128], tick: u32) {
        let (game, received) = (self.game, self.received(tick));
        for (peak, &held) in self.now.peak.iter_mut().zip(stock) {
            *peak = held.max(*peak);
        }
        for &id in orders {
            let (order, before) = (&game[id], self.now.total[id]);
            let mut placed = times(&order.cost, stock).min(times(&order.uses, stock));
            if order.requires.iter().any(|&(item, units)| stock[item] < units) {
                placed = 0;
            } else if order.releases.is_none() {
                placed = placed.min(times(&order.holds, stock));
            }
            let mut total = times(&order.cost, &received).min(order.limit.unwrap_or(UNBOUNDED));
            total = total.min(before.saturating_add(placed));
            if order.time > 0 {
                // Those that are not yet delivered all use their tools at once.
                total = total.min(self.delivered(id, tick).saturating_add(times(&order.uses, &self.now.peak)));
            }
            if order.growth.is_some() {
                total = (before..total).find(|&earlier| !self.pays(id, earlier, &received)).unwrap_or(total);
            }
            (self.now.placed[id], self.now.total[id]) = (placed.min(total), total);
        }
    }

    /// Pays the price of one more of an order, if `received` covers it and all the earlier ones.
    fn pays(&mut self, id: OrderId, earlier: i128, received: &[i128]) -> bool {
        let spent = &mut self.spent[id];
        let fits = |price: &Amounts| price.iter().all(|&(item, units)| units <= received[item] - spent[item]);
        let Some(price) = self.game.price(id, earlier).filter(fits) else { return false };
        add(spent, price.into_iter(), 1);
        true
    }
}

/// The strongly connected components of the graph in which each order leads from what it costs to what it gives, and
/// their cores.
fn cycles(game: &Game) -> Vec<Cycle> {
    let reached_from = |first: ItemId| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![first]);
        while let Some(item) = open.pop() {
            let gifts = game.orders.iter().filter(|order| units_of(&order.cost, item) > 0).flat_map(|it| &it.gives);
            open.extend(gifts.map(|&(given, _)| given).filter(|&given| reached.insert(given)));
        }
        reached
    };
    let reached: Vec<_> = game.item_ids().map(reached_from).collect();
    let mut sets = BTreeSet::new();
    for first in game.item_ids().filter(|&first| reached[first].contains(&first)) {
        let whole: BTreeSet<_> = reached[first].iter().copied().filter(|&it| reached[it].contains(&first)).collect();
        sets.extend([core(game, first, &whole), whole]);
    }
    let cycle = |members: BTreeSet<ItemId>| {
        let gains = game.order_ids().map(|id| (id, gain(&game[id], &members))).filter(|&(_, gain)| gain > 0).collect();
        Cycle { members, gains }
    };
    sets.into_iter().map(cycle).collect()
}

/// `first`, and what of `cycle` turns into it without restraint: workers and their jobs, but not their houses or fields.
fn core(game: &Game, first: ItemId, cycle: &BTreeSet<ItemId>) -> BTreeSet<ItemId> {
    let mut members = BTreeSet::from([first]);
    let source = |order: &Order, members: &BTreeSet<ItemId>| {
        let outside: Vec<_> = order.cost.iter().filter(|(it, _)| cycle.contains(it) && !members.contains(it)).collect();
        let [&(only, _)] = outside[..] else { return None };
        (order.uses.is_empty() && order.limit.is_none() && gain(order, members) > 0).then_some(only)
    };
    while let Some(next) = game.orders.iter().find_map(|order| source(order, &members)) {
        members.insert(next);
    }
    members
}

/// How many more units of `members` an order gives than it costs.
fn gain(order: &Order, members: &BTreeSet<ItemId>) -> i128 {
    let units = |amounts: &Amounts| {
        amounts.iter().filter(|(item, _)| members.contains(item)).map(|&(_, units)| units).fold(0, i128::saturating_add)
    };
    units(&order.gives) - units(&order.cost)
}

/// Whether a yield or an event brings `item`.
pub(super) fn comes_unordered(game: &Game, item: ItemId) -> bool {
    let mut gains = game.items.iter().map(|source| &source.yields).chain(game.events.iter().map(|event| &event.change));
    gains.any(|amounts| units_of(amounts, item) > 0)
}

/// The most that a sum with these weights comes to.
fn weighted(weights: &Amounts, stock: &[i128]) -> i128 {
    weights.iter().fold(0, |sum, &(item, weight)| sum.saturating_add(weight.max(0).saturating_mul(stock[item].max(0))))
}

/// `units` of a yield of `item` in its best tier, with every boost that helps.
fn at_best(item: &Item, units: i128) -> i128 {
    let best_rate = item.tiers.iter().map(|tier| tier.rate).max();
    let boosts = item.boosted_by.iter().map(|&(_, factor)| factor).filter(|&factor| factor > 1.into());
    let apply = |units: i128, factor: Number| match units {
        UNBOUNDED => units,
        _ => (units / factor.denominator()).saturating_mul(factor.numerator()),
    };
    boosts.chain(best_rate).fold(units, apply)
}

/// The most that yields, events and orders under way bring on arriving at `tick`.
fn inflow(game: &Game, tick: Tick, stock: &[i128]) -> Vec<i128> {
    let mut inflow = vec![0; stock.len()];
    if game.pays_on_arriving_at(tick) {
        for (item, &held) in game.items.iter().zip(stock) {
            add(&mut inflow, item.yields.iter().map(|&(target, units)| (target, at_best(item, units.max(0)))), held);
        }
    }
    for event in game.events.iter().filter(|event| event.at == tick) {
        add(&mut inflow, event.change.iter().copied(), 1);
    }
    for batch in game.under_way.iter().filter(|batch| batch.at == tick) {
        add(&mut inflow, game[batch.order].gives.iter().copied(), batch.count);
    }
    inflow
}

/// How many times `available` covers `amounts`.
fn times(amounts: &Amounts, available: &[i128]) -> i128 {
    let finite = amounts.iter().filter(|&&(item, _)| available[item] < UNBOUNDED);
    finite.map(|&(item, units)| available[item].max(0) / units).min().unwrap_or(UNBOUNDED)
}

/// Adds the positive amounts.
fn add(totals: &mut [i128], amounts: impl Iterator<Item = (ItemId, i128)>, times: i128) {
    for (item, units) in amounts.filter(|&(_, units)| units > 0) {
        totals[item] = totals[item].saturating_add(units.saturating_mul(times));
    }
}
