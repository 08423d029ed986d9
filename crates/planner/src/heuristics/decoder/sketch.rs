//! Turns a sketch into a list. A sketch is a list with the tick that each entry is meant for, and need not be valid.
//!
//! A rounded relaxation is seldom affordable as it stands, and little is left of it if one late entry holds up all the
//! rest. So here each order catches up on its own, and waits until its upkeep can be paid.

use std::collections::VecDeque;

use rand::Rng;

use super::{Decoder, Stop};
use crate::heuristics::list::{Entry, Mode};
use crate::heuristics::repair::{Lack, Upkeep, dry_source, lack_for, upkeep_of};
use crate::heuristics::tables::Tables;
use crate::heuristics::world::NEVER;
use crate::heuristics::{Random, log_uniform};
use crate::model::{Term, Terms, add_terms};

/// How closely a sketch is followed. Times are in ticks.
#[derive(Clone, Copy, Debug)]
pub struct Pacing {
    /// How far an order may get ahead of its own tick.
    haste: u32,
    /// How far it may get ahead of the order that is furthest behind.
    window: u32,
    /// For how long an upkeep must be payable.
    cover: u32,
    /// Whether the price of the order that is furthest behind is kept from the others.
    reserves: bool,
    /// Whether an order that waits in vain gets suppliers, or is left out.
    forces: bool,
}

impl Pacing {
    pub fn drawn(sketch: &[Entry], tables: &Tables, random: &mut Random) -> Self {
        let span = f64::from(sketch.last().map_or(0, |last| last.tick - tables.rules.first_tick) + 1);
        let mut share = |least: f64| (span * log_uniform(random, least..1.5)) as u32;
        let (haste, window, cover) = (share(0.005), share(0.02), share(0.02));
        let (haste, cover) =
            (if random.random() { haste } else { 0 }, if random.random() { cover } else { tables.rules.end });
        Self { haste, window, cover, reserves: random.random(), forces: random.random() }
    }
}

impl Decoder<'_> {
    /// Plays a sketch to the end of the game. If a rule is broken on the way, the rest is written as it stands.
    pub fn follow(&mut self, sketch: &[Entry], pacing: Pacing) -> Stop {
        let mut queues = vec![VecDeque::new(); self.tables.orders.len()];
        for &entry in sketch {
            queues[entry.order()].push_back(entry);
        }
        let stop = loop {
            queues.retain(|queue| !queue.is_empty());
            queues.sort_by_key(|queue| queue[0].tick);
            if queues.is_empty() {
                break self.conclude();
            }
            if let Err(stop) = self.check_steps().and_then(|()| self.catch_up(&mut queues, pacing)) {
                break stop;
            }
        };
        if let Stop::Short(_) = stop {
            let mut rest: Vec<Entry> = queues.into_iter().flatten().collect();
            rest.sort_by_key(|entry| entry.tick);
            self.space.written.extend(rest);
        }
        stop
    }

    /// Places the first entry that can be placed now, or else lets time pass. The queue furthest behind comes first.
    fn catch_up(&mut self, queues: &mut [VecDeque<Entry>], pacing: Pacing) -> Result<(), Stop> {
        let (tables, now, first) = (self.tables, self.tick(), queues[0][0]);
        let world = &self.space.now.world;
        let is_sketched = |lack: Lack| {
            let (gifts, incomes) = lack.kind.sources(&tables.items[lack.item]);
            gifts.iter().chain(incomes).any(|source| queues.iter().any(|queue| queue[0].order() == source.order))
        };
        let lack = world.quote(tables, first.order()).and_then(|quote| lack_for(world, tables, first.order(), quote));
        if let Some(lack) = lack.filter(|&lack| now + pacing.haste >= first.tick && !is_sketched(lack)) {
            if !self.supply(lack, true)? {
                queues[0].pop_front();
            }
            return Ok(());
        }
        let (mut reserve, mut next) = (self.upkeep_due(pacing.cover), NEVER);
        for queue in queues.iter_mut().take_while(|queue| queue[0].tick <= first.tick + pacing.window) {
            self.space.steps += 3;
            let (world, order) = (&self.space.now.world, queue[0].order());
            let quote = if now < tables.rules.orders[order].useful_before { world.quote(tables, order) } else { None };
            let Some(quote) = quote else {
                queue.clear();
                return Ok(());
            };
            let mut ready = world.ready(tables, quote, &reserve).max(queue[0].tick.saturating_sub(pacing.haste));
            if ready == now {
                ready = match upkeep_of(world, tables, order, (now + pacing.cover).min(self.policy.expected_end)) {
                    Upkeep::Covered { from } if dry_source(world, tables, order).is_none() => from.max(now),
                    Upkeep::Covered { .. } | Upkeep::Short { .. } => NEVER,
                };
            }
            if ready == now {
                let most = if tables.orders[order].upkeep.is_empty() { queue[0].count } else { 1 };
                let count = self.place(order, most, &reserve);
                let not_before = if tables.orders[order].may_wait { now } else { 0 };
                self.space.written.push(Entry { tick: now, not_before, ..Entry::new(order, Mode::Listed, count) });
                queue[0].count -= count;
                queue.pop_front_if(|entry| entry.count == 0);
                return Ok(());
            }
            if pacing.reserves && order == first.order() && ready < NEVER {
                add_terms(&mut reserve, &quote.price, 1.0);
            }
            next = next.min(ready);
        }
        if next < NEVER || !self.space.now.world.arriving.is_empty() {
            return self.advance(next, &[]);
        }
        queues[0].pop_front();
        if pacing.forces { self.enter(Entry { is_new: true, ..first }) } else { Ok(()) }
    }

    /// What the present upkeep takes until help arrives, or for `cover` ticks.
    fn upkeep_due(&self, cover: u32) -> Terms<f64> {
        let (tables, world) = (self.tables, &self.space.now.world);
        let falling = tables.drained.iter().filter(|&&item| world.items[item].income < 0.0);
        let due = |&item| {
            let until = world.next_help(tables, item).unwrap_or(world.tick + cover).min(self.policy.expected_end);
            let payouts = tables.rules.payouts_between(world.tick, until.max(world.tick));
            Term { item, amount: -world.items[item].income * f64::from(payouts) }
        };
        falling.map(due).collect()
    }
}
