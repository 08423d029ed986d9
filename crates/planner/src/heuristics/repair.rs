//! What an order lacks that no wait can bring, and which order would bring it.

use warcouncil_economy::ItemId;

use super::tables::{Source, Tables};
use super::world::{Holding, NEVER, World};
use crate::model::{Term, amount_of};

/// How much less a supplier is favoured if it lacks something in its turn.
const INDIRECT: f64 = 0.03;
/// A gift counts for at most this many times the shortfall, since the rest may never be needed.
const SURPLUS: f64 = 8.0;

/// A shortfall that the present incomes and the orders under way will never make up.
#[derive(Clone, Copy, Debug)]
pub struct Lack {
    pub item: ItemId,
    pub shortfall: f64,
    /// Whether it is room for the item that is short.
    pub is_room: bool,
}

/// So many of an order would make up a lack, or begin to.
#[derive(Clone, Copy, Debug)]
pub struct Remedy {
    pub order: usize,
    pub count: u32,
}

/// What stands between the world and holding `amount` of an item.
#[inline]
pub fn lack_of(world: &World, tables: &Tables, Term { item, amount }: Term<f64>) -> Option<Lack> {
    let Holding { stock, room, income, .. } = world.items[item];
    if stock >= amount {
        return None;
    }
    if amount > room {
        let stores = tables.rules.caps.iter().filter(|cap| cap.item == item).flat_map(|cap| &cap.stores);
        let mut shortfall = amount - room;
        for store in stores {
            let is_rising = world.is_rising(tables, store.item);
            shortfall -= if is_rising { amount } else { store.amount * world.coming(tables, store.item, NEVER) };
        }
        if shortfall > 0.0 {
            return Some(Lack { item, shortfall, is_room: true });
        }
    }
    if world.is_rising(tables, item) {
        return None;
    }
    let shortfall = amount - stock - world.coming(tables, item, NEVER);
    if shortfall <= 0.0 {
        return None;
    }
    let mut coming_income = 0.0;
    for delivery in &world.arriving {
        let order = delivery.order as usize;
        if let Some(earner) = tables.items[item].earners.iter().find(|earner| earner.order == order) {
            coming_income += earner.amount * delivery.count;
        }
    }
    (income + coming_income <= 0.0).then_some(Lack { item, shortfall, is_room: false })
}

/// The first thing that an order lacks.
pub fn lack_for(world: &World, tables: &Tables, index: usize, price: &[Term<f64>]) -> Option<Lack> {
    let order = &tables.rules.orders[index];
    let tools = order.uses.iter().map(|tool| Term { amount: tool.amount + amount_of(price, tool.item), ..*tool });
    let mut needs = order.requires.iter().copied().chain(tools).chain(price.iter().copied());
    needs.find_map(|need| lack_of(world, tables, need))
}

/// An order that would make up a lack, and that does not itself lack any of `pending`.
///
/// Orders that bring more for their price are favoured. With `luck`, a number below 1, one is drawn by that favour;
/// without, the most favoured is taken.
pub fn remedy(world: &World, tables: &Tables, lack: Lack, pending: &[ItemId], luck: Option<f64>) -> Option<Remedy> {
    let facts = &tables.items[lack.item];
    let (gifts, incomes) =
        if lack.is_room { (&facts.stores[..], &[][..]) } else { (&facts.givers[..], &facts.earners[..]) };
    let favour = |source: &Source, share: f64| {
        let Some(price) = world.price(tables, source.order) else { return 0.0 };
        if world.tick >= tables.rules.orders[source.order].useful_before {
            return 0.0;
        }
        let worth = share / (0.1 + tables.weigh(price));
        match lack_for(world, tables, source.order, price) {
            None => worth * worth,
            Some(own) if own.item == lack.item || pending.contains(&own.item) => 0.0,
            Some(_) => worth * worth * INDIRECT,
        }
    };
    let by_gift = gifts.iter().map(|source| {
        let count = (lack.shortfall / source.amount).ceil() as u32;
        (Remedy { order: source.order, count }, favour(source, (source.amount / lack.shortfall).min(SURPLUS)))
    });
    let by_income = incomes.iter().map(|source| (Remedy { order: source.order, count: 1 }, favour(source, SURPLUS)));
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
