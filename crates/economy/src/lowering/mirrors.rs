//! Sums and `holds` as plain items that are paid and gained in step with what they count.

use crate::amounts::{add_all, add_to, names, units_of, weighted};
use crate::{Amounts, Feature, Features, Game, Goal, Item, ItemId, Order, State};

const SUPPORTED: Features = Features::FORMAT_1.with(Feature::Sum).with(Feature::Holds);

/// `None` if the game is in format 1 already, or cannot be put so.
pub(super) fn in_format_1(written: &Game) -> Option<Game> {
    let features = written.features();
    if Features::FORMAT_1.covers(features) || !SUPPORTED.covers(features) {
        return None;
    }
    let mut game = written.clone();
    maximize_members(&mut game)?;
    for sum in written.item_ids().filter(|&item| written[item].sum.is_some()) {
        mirror_sum(&mut game, sum, written)?;
    }
    for pool in written.item_ids().filter(|&pool| written.items.iter().any(|item| names(&item.holds, pool))) {
        mirror_free_part(&mut game, pool, written)?;
    }
    for holds in game.items.iter_mut().map(|it| &mut it.holds).chain(game.orders.iter_mut().map(|it| &mut it.holds)) {
        holds.clear();
    }
    Some(game)
}

/// Replaces each sum in the goal's weights by its members, unless it counts kinds.
pub(super) fn maximize_members(game: &mut Game) -> Option<()> {
    let Goal::Maximize { weights, .. } = &mut game.goal else { return Some(()) };
    for (index, item) in game.items.iter().enumerate().rev() {
        if let Some(sum) = item.sum.as_ref().filter(|sum| !sum.counts_kinds) {
            let weight = units_of(weights, ItemId(index));
            add_to(weights, ItemId(index), -weight);
            add_all(weights, &sum.weights, weight)?;
        }
    }
    Some(())
}

/// Every table of least amounts.
pub(super) fn demands(game: &mut Game) -> impl Iterator<Item = &mut Amounts> {
    let goal = if let Goal::Reach { amounts } = &mut game.goal { Some(amounts) } else { None };
    let deadlines = game.deadlines.iter_mut().map(|deadline| &mut deadline.have);
    game.orders.iter_mut().map(|order| &mut order.requires).chain(deadlines).chain(goal)
}

/// Makes `sum` a plain item. One that can be negative is raised by so much that it never is.
fn mirror_sum(game: &mut Game, sum: ItemId, written: &Game) -> Option<()> {
    let weights = game.items[sum].sum.take()?.weights;
    let is_store = game.items.iter().flat_map(|item| &item.cap).any(|stores| names(stores, sum));
    let is_member = game.items.iter().flat_map(|item| &item.sum).any(|other| names(&other.weights, sum));
    let is_pool =
        game.orders.iter().any(|it| names(&it.uses, sum)) || game.items.iter().any(|it| names(&it.holds, sum));
    if !(is_store || is_member || is_pool || demands(game).any(|amounts| names(amounts, sum))) {
        game.items[sum].start = 0;
        return Some(());
    }
    let mut offset = 0i128;
    for &(member, weight) in weights.iter().filter(|(_, weight)| *weight < 0) {
        offset = offset.checked_sub(weight.checked_mul(most_ever(game, member)?)?)?;
    }
    if offset > 0 && (is_store || is_member) {
        return None;
    }
    game.items[sum].start = game[sum].start.checked_add(offset)?;
    for amounts in demands(game) {
        for (_, least) in amounts.iter_mut().filter(|(item, _)| *item == sum) {
            *least = least.checked_add(offset)?;
        }
        amounts.retain(|&(item, least)| item != sum || least > 0);
    }
    follow_yields_and_events(game, sum, &weights)?;
    for (id, order) in written.order_ids().zip(&mut game.orders) {
        let (mut paid, mut given) = (weighted(&order.cost, &weights)?, weighted(&order.gives, &weights)?);
        if paid < 0 || given < 0 {
            // Nothing reads such a sum between the paying and the next tick, so only the net change matters.
            if order.time != 1 || written.under_way.iter().any(|batch| batch.order == id) {
                return None;
            }
            (paid, given) = ((paid - given).max(0), (given - paid).max(0));
        }
        charge(order, sum, &weights, paid, given)?;
    }
    Some(())
}

/// All of `item` that any plan can come by, if the limits of orders bound it.
fn most_ever(game: &Game, item: ItemId) -> Option<i128> {
    if game.items.iter().any(|source| units_of(&source.yields, item) > 0) {
        return None;
    }
    let orders = game.orders.iter().map(|order| (&order.gives, order.limit));
    let under_way = game.under_way.iter().map(|batch| (&game[batch.order].gives, Some(batch.count)));
    let events = game.events.iter().map(|event| (&event.change, Some(1)));
    let mut gains = orders.chain(under_way).chain(events).filter(|(gain, _)| units_of(gain, item) > 0);
    gains
        .try_fold(game[item].start, |total, (gain, times)| total.checked_add(units_of(gain, item).checked_mul(times?)?))
}

/// Adds an item for the part of `pool` that nothing holds, which orders then pay and use.
///
/// That part must cover what is in use at every tick, and not only when it is tested. This comes to the same if it does
/// at the start, and only orders that are tested ever lower it.
fn mirror_free_part(game: &mut Game, pool: ItemId, written: &Game) -> Option<()> {
    let (free, start) = (ItemId(game.items.len()), State::new(written));
    let unoccupied = written[pool].start.checked_sub(start.occupied(pool)?).filter(|&left| left >= 0)?;
    let holders = written.item_ids().map(|holder| (holder, -units_of(&written[holder].holds, pool)));
    let mut weights: Amounts = holders.filter(|&(_, units)| units != 0).collect();
    add_to(&mut weights, pool, 1);
    let name = format!("free {}", game[pool].name);
    game.items.push(Item::plain(name, game[pool].scale, unoccupied + start.in_use()[pool]));
    follow_yields_and_events(game, free, &weights)?;
    let mut changes = game.items.iter().map(|item| &item.yields).chain(game.events.iter().map(|event| &event.change));
    if changes.any(|change| units_of(change, free) < 0) {
        return None;
    }
    for (order, as_written) in game.orders.iter_mut().zip(&written.orders) {
        let paid = weighted(&order.cost, &weights)? + units_of(&order.holds, pool);
        let is_tested = [&as_written.cost, &as_written.uses, &as_written.holds].iter().any(|it| names(it, pool));
        if paid < 0 || (paid > 0 && !is_tested) {
            return None;
        }
        let used = units_of(&order.uses, pool);
        add_to(&mut order.uses, free, used);
        charge(order, free, &weights, paid, units_of(&order.gives, pool))?;
    }
    Some(())
}

/// `None` if a cap could take a member away, which the mirror would miss.
fn follow_yields_and_events(game: &mut Game, mirror: ItemId, weights: &Amounts) -> Option<()> {
    if weights.iter().any(|&(member, _)| game[member].cap.is_some()) {
        return None;
    }
    let yields = game.items.iter_mut().map(|item| &mut item.yields);
    for change in yields.chain(game.events.iter_mut().map(|event| &mut event.change)) {
        let units = weighted(&*change, weights)?;
        add_to(change, mirror, units);
    }
    Some(())
}

/// `None` if the price rises and the mirror has a part in it, since each item of a price is rounded on its own.
fn charge(order: &mut Order, mirror: ItemId, weights: &Amounts, paid: i128, given: i128) -> Option<()> {
    if order.growth.is_some() && (paid > 0 || order.cost.iter().any(|&(item, _)| names(weights, item))) {
        return None;
    }
    add_to(&mut order.cost, mirror, paid);
    add_to(&mut order.gives, mirror, given);
    Some(())
}
