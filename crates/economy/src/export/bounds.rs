//! Amounts that no plan can pass, which the integer programme needs for its big-M rows.
//!
//! They come from the separate-budget relaxation: each order may spend everything that is ever received, as if no
//! other order existed, and upkeep and losses are ignored. By induction over the ticks, no real plan holds or places
//! more. Arithmetic saturates at [`UNBOUNDED`].

use crate::{Amounts, Game, ItemId, OrderId, Tick};

pub(super) const UNBOUNDED: i128 = i128::MAX;

/// The bounds at one tick, by item or by order.
#[derive(Clone)]
pub(super) struct Bounds {
    /// The most held.
    pub stock: Vec<i128>,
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
    // What has come in by any way but the plan's own orders.
    let mut earned = start.clone();
    let mut history: Vec<Bounds> = Vec::new();
    let mut spent = vec![vec![0; start.len()]; game.orders.len()];
    for tick in 0..=game.by.0 {
        let previous = history.last();
        let inflow = previous.map_or(vec![0; start.len()], |previous| inflow(game, Tick(tick), &previous.stock));
        add(&mut earned, game.item_ids().zip(inflow.iter().copied()), 1);
        let mut received = earned.clone();
        let mut uncapped = previous.map_or(&start, |previous| &previous.stock).clone();
        add(&mut uncapped, game.item_ids().zip(inflow), 1);
        for id in game.order_ids() {
            if let Some(then) = tick.checked_sub(game[id].time).map(|then| &history[then as usize]) {
                add(&mut received, game[id].gives.iter().copied(), then.total[id]);
                add(&mut uncapped, game[id].gives.iter().copied(), then.placed[id]);
            }
        }
        for (held, &received) in uncapped.iter_mut().zip(&received) {
            *held = received.min(*held);
        }
        // The starting stock is not capped.
        let stock = if tick == 0 { uncapped.clone() } else { capped(game, uncapped.clone()) };
        let before = |id: OrderId| previous.map_or(0, |then| then.total[id]);
        let count = |id: OrderId| counts(game, id, &stock, &received, before(id), &mut spent[id]);
        let (placed, total) = game.order_ids().map(count).unzip();
        let peak = previous.map_or(&start, |then| &then.peak).iter().zip(&stock).map(|(&a, &b)| a.max(b)).collect();
        history.push(Bounds { stock, peak, uncapped, placed, total });
    }
    history
}

fn capped(game: &Game, mut stock: Vec<i128>) -> Vec<i128> {
    for id in game.item_ids() {
        if let Some(stores) = &game[id].cap {
            stock[id] = stock[id].min(room(stores, &stock));
        }
    }
    stock
}

/// The most that `stores` can hold.
pub(super) fn room(stores: &Amounts, stock: &[i128]) -> i128 {
    stores.iter().fold(0, |sum, &(store, room)| sum.saturating_add(room.saturating_mul(stock[store])))
}

/// The most that yields, events and orders under way bring on arriving at `tick`.
fn inflow(game: &Game, tick: Tick, stock: &[i128]) -> Vec<i128> {
    let mut inflow = vec![0; stock.len()];
    if game.pays_on_arriving_at(tick) {
        for (item, &held) in game.items.iter().zip(stock) {
            add(&mut inflow, item.yields.iter().copied(), held);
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

/// The most of an order placed in this tick, and up to this tick.
///
/// Where prices rise, `spent` is the cost of the `before` earlier ones by item, and is brought up to date.
fn counts(
    game: &Game,
    id: OrderId,
    stock: &[i128],
    received: &[i128],
    before: i128,
    spent: &mut [i128],
) -> (i128, i128) {
    let order = &game[id];
    if order.requires.iter().any(|&(item, units)| stock[item] < units) {
        return (0, before);
    }
    let limit = order.limit.unwrap_or(UNBOUNDED);
    let placed = times(&order.cost, stock).min(times(&order.uses, stock)).min(limit);
    let mut total = times(&order.cost, received).min(limit).min(before.saturating_add(placed));
    if order.growth.is_some() {
        for earlier in before..total {
            let fits = |&(item, units): &(ItemId, i128)| units <= received[item] - spent[item];
            match game.price(id, earlier) {
                Some(price) if price.iter().all(fits) => add(spent, price.into_iter(), 1),
                _ => {
                    total = earlier;
                    break;
                }
            }
        }
    }
    (placed.min(total), total)
}

/// How many times `available` covers `amounts`.
fn times(amounts: &Amounts, available: &[i128]) -> i128 {
    let finite = amounts.iter().filter(|&&(item, _)| available[item] < UNBOUNDED);
    finite.map(|&(item, units)| available[item] / units).min().unwrap_or(UNBOUNDED)
}

/// Adds the positive amounts.
fn add(totals: &mut [i128], amounts: impl Iterator<Item = (ItemId, i128)>, times: i128) {
    for (item, units) in amounts.filter(|&(_, units)| units > 0) {
        totals[item] = totals[item].saturating_add(units.saturating_mul(times));
    }
}
