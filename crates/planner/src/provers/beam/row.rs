//! A state of the game as one row of 64-bit numbers, and one tick played on it.
//!
//! A row holds each item's stock, then for each order its counts under way (the oldest first) and, if it has a limit
//! or a rising price, how many have been placed.

use std::ops::Range;
use std::sync::Arc;

use crate::model::{CompiledRules, FixedEvent, Overflow};

/// Where an order's numbers are in a row.
pub struct Places {
    /// One for each tick of its `time` but the last.
    pub under_way: Range<usize>,
    pub placed: Option<usize>,
}

pub struct Layout {
    pub rules: Arc<CompiledRules>,
    /// By order.
    pub places: Vec<Places>,
    /// Saturates, so that a row which is far too long is seen to be.
    pub len: usize,
    /// The events that free something.
    releases: Vec<FixedEvent>,
}

impl Layout {
    pub fn new(rules: Arc<CompiledRules>) -> Self {
        let (mut len, mut places) = (rules.item_count(), Vec::new());
        for order in &rules.orders {
            let under_way = len..len.saturating_add(order.time as usize - 1);
            let placed = if order.is_counted() { Some(under_way.end) } else { None };
            len = under_way.end.saturating_add(placed.is_some().into());
            places.push(Places { under_way, placed });
        }
        let releases = rules.events.iter().filter(|event| !event.freed.is_empty()).cloned().collect();
        Self { rules, places, len, releases }
    }

    pub fn first_row(&self) -> Vec<i64> {
        let mut row = self.rules.start.clone();
        row.resize(self.len, 0);
        row
    }

    /// How many of an order have been placed, or 0 where that does not matter.
    #[inline]
    pub fn placed(&self, row: &[i64], order: usize) -> i64 {
        self.places[order].placed.map_or(0, |place| row[place])
    }

    /// Writes each item's stock less what is in use. Returns whether the stock covers it.
    pub fn free_stock(&self, row: &[i64], tick: u32, free: &mut [i64]) -> bool {
        free.copy_from_slice(&row[..self.rules.item_count()]);
        // What is in use was once held, so it fits.
        for (order, places) in self.rules.orders.iter().zip(&self.places).filter(|(order, _)| order.time > 1) {
            let running = row[places.under_way.clone()].iter().copied().fold(0, i64::saturating_add);
            for tool in &order.uses {
                free[tool.item] -= tool.amount * running;
            }
        }
        for tool in self.releases.iter().filter(|event| event.tick > tick).flat_map(|event| &event.freed) {
            free[tool.item] -= tool.amount;
        }
        free.iter().all(|&amount| amount >= 0)
    }

    /// Plays the rest of `tick` from `paid`, a row whose stock has paid for `counts`. Returns whether no rule breaks.
    pub fn advance(&self, paid: &[i64], counts: &[i64], tick: u32, next: &mut [i64]) -> Result<bool, Overflow> {
        let rules = &*self.rules;
        next.copy_from_slice(paid);
        if rules.payouts_between(tick, tick + 1) > 0 {
            for each in &rules.yields {
                add(&mut next[each.target], each.amount, paid[each.source])?;
            }
        }
        for ((order, places), &count) in rules.orders.iter().zip(&self.places).zip(counts) {
            let mut arriving = count;
            for waiting in next[places.under_way.clone()].iter_mut().rev() {
                arriving = std::mem::replace(waiting, arriving);
            }
            if arriving > 0 {
                for gift in &order.gives {
                    add(&mut next[gift.item], gift.amount, arriving)?;
                }
            }
        }
        let event = rules.events.get(rules.first_event_after(tick)).filter(|event| event.tick == tick + 1);
        for change in event.iter().flat_map(|event| &event.change) {
            add(&mut next[change.item], change.amount, 1)?;
        }
        if next[..rules.item_count()].iter().any(|&held| held < 0) {
            return Ok(false);
        }
        for cap in &rules.caps {
            let rooms = cap.stores.iter().map(|store| store.amount.saturating_mul(next[store.item]));
            next[cap.item] = rooms.fold(0, i64::saturating_add).min(next[cap.item]);
        }
        let mut constraints = event.iter().flat_map(|event| &event.constraints);
        Ok(constraints.all(|range| (range.least..=range.most).contains(&next[range.item])))
    }

    pub fn score(&self, row: &[i64]) -> i128 {
        let terms = self.rules.weights.iter().map(|weight| i128::from(weight.amount) * i128::from(row[weight.item]));
        terms.fold(0, i128::saturating_add)
    }
}

#[inline]
fn add(total: &mut i64, amount: i64, times: i64) -> Result<(), Overflow> {
    *total = amount.checked_mul(times).and_then(|product| product.checked_add(*total)).ok_or(Overflow)?;
    Ok(())
}
