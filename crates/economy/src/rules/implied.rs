//! Writing out what keys imply for other items and orders, so that playing a game needs no rule for it.

use super::Mistake;
use super::combinations::is_earned;
use super::field::Field;
use super::items::Items;
use crate::amounts::{add_all, add_to, names, weighted};
use crate::limits::MAX_WORK_SCALE;
use crate::{Amounts, Game, ItemId, NumberError, Order};

pub(super) fn write_out(game: &mut Game, items: &Items<'_>) {
    let out_of_range = |field: Field<'_>| field.reject_key::<()>(Mistake::Number(NumberError::OutOfRange));
    let mut start: Vec<i128> = game.items.iter().map(|item| item.start).collect();
    for (id, field) in items.fields() {
        let Some(sum) = game.items[id].sum.clone() else { continue };
        let written = if is_earned(field) {
            count_earnings(game, id, &sum.weights)
        } else {
            sum.of(&game.items, &start).and_then(|value| {
                (start[id], game.items[id].start) = (value, value);
                count_against_pool(game, id, &sum.weights)
            })
        };
        if written.is_none() {
            out_of_range(field);
        }
    }
    for index in 0..game.orders.len() {
        if hold_while_under_way(game, index).is_none() {
            let field = items.field(&game.orders[index].name).or_else(|| items.fields().next().map(|(_, it)| it));
            if let Some(field) = field {
                out_of_range(field);
            }
        }
    }
    for (id, field) in items.fields() {
        for &(tool, factor) in &game.items[id].speeds {
            let entry = field.entries("speeds").find(|entry| entry.key() == game.items[tool].name).unwrap_or(field);
            if !every_order(&game.orders).any(|order| names(&order.uses, tool)) {
                entry.reject_key::<()>(Mistake::NothingToSpeed(entry.key().to_owned()));
            }
            match game.work_scale.checked_mul(factor.denominator()).filter(|&scale| scale <= MAX_WORK_SCALE) {
                Some(scale) => game.work_scale = scale,
                None => _ = entry.reject::<()>(Mistake::SpeedsTooFine),
            }
        }
    }
}

/// Gives each order with levels the terms of the first level that a plan can order.
pub(super) fn show_first_levels(game: &mut Game) {
    for id in game.order_ids() {
        if !game[id].levels.is_empty() {
            let first = game.terms(id, 0).clone();
            let order = &mut game.orders[id];
            *order = Order { limit: order.limit, levels: std::mem::take(&mut order.levels), ..first };
        }
    }
}

fn every_order(orders: &[Order]) -> impl Iterator<Item = &Order> {
    orders.iter().flat_map(|order| order.levels.iter().chain([order]))
}

/// Calls `change` on one table of every order and of every level's order.
fn change_orders(
    game: &mut Game,
    table: fn(&mut Order) -> &mut Amounts,
    change: impl Fn(&mut Amounts) -> Option<()>,
) -> Option<()> {
    for order in &mut game.orders {
        change(table(order))?;
        order.levels.iter_mut().try_for_each(|level| change(table(level)))?;
    }
    Some(())
}

/// Makes `earned` a plain item that is gained along with its members.
fn count_earnings(game: &mut Game, earned: ItemId, weights: &Amounts) -> Option<()> {
    let count = |gains: &mut Amounts| {
        let units = weighted(gains.iter().filter(|(_, units)| *units > 0), weights)?;
        add_to(gains, earned, units);
        Some(())
    };
    game.items[earned].sum = None;
    for item in &mut game.items {
        count(&mut item.yields)?;
        item.levels.iter_mut().try_for_each(|level| count(&mut level.yields))?;
    }
    game.events.iter_mut().try_for_each(|event| count(&mut event.change))?;
    change_orders(game, |order| &mut order.gives, count)
}

/// If `sum` is used or held, makes whatever occupies one of its members occupy it too.
fn count_against_pool(game: &mut Game, sum: ItemId, weights: &Amounts) -> Option<()> {
    let is_used = every_order(&game.orders).any(|order| names(&order.uses, sum));
    let holds = game.items.iter().flat_map(|item| item.levels.iter().map(|it| &it.holds).chain([&item.holds]));
    let is_held = holds.flatten().any(|&(held, _)| held == sum);
    if !is_used && !is_held {
        return Some(());
    }
    // In a pool that is only held, a member that counts for more than itself provides room, as a base provides supply.
    // It does so while it is busy too.
    let is_one_of_it = |member: ItemId, weight: i128| weight.checked_mul(game[member].scale) == Some(game[sum].scale);
    let weights: Amounts =
        weights.iter().copied().filter(|&(it, weight)| is_used || is_one_of_it(it, weight)).collect();
    let count = |occupied: &mut Amounts| {
        let units = weighted(&*occupied, &weights)?;
        add_to(occupied, sum, units);
        Some(())
    };
    for item in &mut game.items {
        count(&mut item.holds)?;
        item.levels.iter_mut().try_for_each(|level| count(&mut level.holds))?;
    }
    change_orders(game, |order| &mut order.uses, count)
}

/// Sets [`Order::holds`].
fn hold_while_under_way(game: &mut Game, index: usize) -> Option<()> {
    let (items, order) = (&game.items, &mut game.orders[index]);
    let held_by = |gives: &Amounts| {
        let mut holds = Amounts::new();
        gives.iter().try_for_each(|&(given, count)| add_all(&mut holds, &items[given].holds, count))?;
        Some(holds)
    };
    order.holds = held_by(if order.releases.is_some() { &order.cost } else { &order.gives })?;
    for (level, own) in order.levels.iter_mut().zip(order.item.map_or(&[][..], |item| &items[item].levels)) {
        level.holds = held_by(&level.gives)?;
        add_all(&mut level.holds, &own.holds, 1)?;
    }
    Some(())
}
