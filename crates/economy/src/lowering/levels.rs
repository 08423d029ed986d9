//! Each level as an item of its own, which is ordered once and requires the one before.

use crate::{Game, Item, ItemId, Order, OrderId};

/// Returns the order that each new one comes from.
pub(super) fn expand(game: &mut Game) -> Vec<OrderId> {
    let (mut originals, mut under_way) = (Vec::new(), game.under_way.clone());
    for (id, order) in std::mem::take(&mut game.orders).into_iter().enumerate() {
        let mut orders = match order.item {
            Some(item) if !order.levels.is_empty() => orders_of_levels(game, item, order),
            _ => vec![order],
        };
        // A level that is under way comes before those that a plan can order, and is listed after them.
        let is_under_way = orders.len() > 1 && orders[0].limit == Some(0);
        orders.rotate_left(is_under_way.into());
        let delivered = OrderId(game.orders.len() + if is_under_way { orders.len() - 1 } else { 0 });
        for (batch, written) in under_way.iter_mut().zip(&game.under_way) {
            if written.order.0 == id {
                batch.order = delivered;
            }
        }
        originals.extend(orders.iter().map(|_| OrderId(id)));
        game.orders.extend(orders);
    }
    game.under_way = under_way;
    originals
}

/// Adds an item for each level of `counter`, and returns the orders of those that are not held at the start.
fn orders_of_levels(game: &mut Game, counter: ItemId, order: Order) -> Vec<Order> {
    let levels = std::mem::take(&mut game.items[counter].levels);
    let Item { start, boosted_by, .. } = game[counter].clone();
    let first_to_order = levels.len() as i128 - order.limit.unwrap_or(0);
    let mut orders = Vec::new();
    for ((level, mut terms), index) in levels.into_iter().zip(order.levels).zip(0..) {
        let (id, name) = (ItemId(game.items.len()), format!("{} {}", order.name, index + 1));
        let plain = Item::plain(name.clone(), 1, (index < start).into());
        game.items.push(Item { yields: level.yields, holds: level.holds, boosted_by: boosted_by.clone(), ..plain });
        for required in terms.requires.iter_mut().filter(|(item, _)| *item == counter) {
            *required = (ItemId(id.0 - 1), 1);
        }
        terms.gives.push((id, 1));
        if index >= start {
            orders.push(Order { name, item: Some(id), limit: Some((index >= first_to_order).into()), ..terms });
        }
    }
    if orders.is_empty() {
        orders.push(Order { limit: Some(0), ..Order::plain(order.name, 1) });
    }
    orders
}
