//! Places a listed entry, after the suppliers of whatever it lacks.

use rand::Rng;

use super::{BATCH, Checkpoint, Decoder, Stop};
use crate::heuristics::list::{Entry, Mode, position_at};
use crate::heuristics::quote::Quote;
use crate::heuristics::repair::{Lack, StallDetector, Upkeep, dry_source, lack_for, remedy, upkeep_of};
use crate::heuristics::tables::Source;
use crate::heuristics::world::NEVER;

/// The longest chain of missing prerequisites that is filled in.
const DEEPEST: usize = 40;
const MOST_REPAIRS: u32 = 2_000;
/// In a list longer than this, entries of one order that follow each other become one.
const LONG_LIST: usize = 600;
/// How many entries back a hiring or a dismissal is looked for that a new one undoes.
const CANCELLED_WITHIN: usize = 8;

impl Decoder<'_> {
    /// Returns whether all were placed.
    pub(super) fn place_listed(&mut self, entry: Entry) -> Result<bool, Stop> {
        let mut left = entry.count;
        while left > 0 {
            self.check_steps()?;
            let Some(not_before) = self.wait_for(entry)? else { return Ok(false) };
            let is_single = entry.is_new && left <= BATCH && !self.tables.orders[entry.order()].upkeep.is_empty();
            let (count, tick) = (self.place(entry.order(), if is_single { 1 } else { left }, &[]), self.tick());
            left -= count;
            let count = self.cancel_out(entry.order(), count);
            if count == 0 {
                continue;
            }
            let is_long = self.space.written.len() > LONG_LIST;
            match self.space.written.last_mut() {
                Some(last)
                    if last.order == entry.order
                        && last.is_listed()
                        && (last.tick == tick || (is_long && not_before == 0))
                        && let Some(sum) = last.count.checked_add(count) =>
                {
                    last.count = sum;
                }
                _ => self.space.written.push(Entry { count, not_before, tick, is_new: false, ..entry }),
            }
        }
        Ok(true)
    }

    /// Strikes out a hiring or a dismissal that `count` of an order undo at once. Returns how many of those are left.
    #[inline]
    fn cancel_out(&mut self, order: usize, count: u32) -> u32 {
        let (tables, written, now) = (self.tables, &mut self.space.written, self.space.now.world.tick);
        let Some(undone) = tables.undone_by(order) else { return count };
        let is_recent = |it: &&Entry| it.is_listed() && it.tick + tables.rules.orders[undone].time >= now;
        let mut recent = written.iter().rev().take(CANCELLED_WITHIN).take_while(is_recent);
        let Some(back) = recent.position(|it| it.order() == undone) else { return count };
        let index = written.len() - 1 - back;
        let struck = written[index].count.min(count);
        written[index].count -= struck;
        if written[index].count == 0 {
            written.remove(index);
        }
        self.space.is_repaired = true;
        count - struck
    }

    /// Waits until an order is ready, and returns `not_before` if that held it up, else 0. `None` if it never is.
    fn wait_for(&mut self, entry: Entry) -> Result<Option<u32>, Stop> {
        let (tables, order) = (self.tables, entry.order());
        let not_before =
            if entry.is_new { self.provide_upkeep(order)?.max(entry.not_before) } else { entry.not_before };
        let (mut was_held_up, mut is_provided_for, mut stall) = (false, false, StallDetector::default());
        loop {
            self.check_steps()?;
            let world = &self.space.now.world;
            let Some(quote) = world.quote(tables, order) else { return Ok(None) };
            let ready = world.ready(tables, quote, &[]);
            let useful_before = tables.rules.orders[order].useful_before;
            if ready == world.tick && ready >= not_before {
                let Some(lack) = dry_source(world, tables, order) else {
                    let held_until = if was_held_up { not_before } else { 0 };
                    return Ok((ready < useful_before).then_some(held_until));
                };
                if !self.policy.supplies || !self.supply(lack, entry.is_new)? {
                    return Ok(None);
                }
                continue;
            }
            if ready > world.tick && self.free_a_worker(quote, not_before)? {
                continue;
            }
            let Checkpoint { world, standing, eager_ready, .. } = &self.space.now;
            let next_event = world.next_event(tables);
            if ready == NEVER && (!is_provided_for || next_event == NEVER || !standing.is_empty()) {
                if let Some(lack) = lack_for(world, tables, order, quote) {
                    if !self.policy.supplies || !self.supply(lack, entry.is_new)? {
                        // What cannot be had any more may be had by an order earlier in the list.
                        let insists = entry.is_new && self.policy.insists && self.can_be_earned(lack);
                        return if insists { Err(self.short(lack.item, lack.shortfall)) } else { Ok(None) };
                    }
                    continue;
                }
                // An input can run dry without a delivery, so with draws it is looked at each time.
                is_provided_for = !tables.mechanics.has_draws;
            }
            if self.policy.supplies
                && let Some(lack) = stall.stalled_need(world, tables, quote)
            {
                if !self.supply(lack, entry.is_new)? {
                    return Ok(None);
                }
                continue;
            }
            if ready.min(next_event).min(*eager_ready).max(not_before) >= useful_before {
                return Ok(None);
            }
            was_held_up = ready < not_before;
            self.advance(ready.max(not_before), &quote.reserve)?;
            if ready == self.tick() && tables.target.is_some() {
                self.space.now.score.lead = self.space.now.world.lead_over(&quote.price);
            }
            was_held_up &= self.tick() == not_before;
        }
    }

    /// Frees a worker for an order that is not ready, or lets time pass until one can be. Returns whether it did either.
    #[inline]
    fn free_a_worker(&mut self, quote: &Quote, not_before: u32) -> Result<bool, Stop> {
        if self.release_idle(quote) {
            return Ok(true);
        }
        let Some(tick) = self.borrow_worker(quote, not_before) else { return Ok(false) };
        if tick > self.tick() {
            self.advance(tick, &quote.price)?;
        }
        Ok(true)
    }

    /// Orders what a new entry's upkeep takes, or puts the entry off. Returns the tick that it is to wait for.
    fn provide_upkeep(&mut self, order: usize) -> Result<u32, Stop> {
        while self.policy.provides && !self.tables.orders[order].upkeep.is_empty() {
            self.space.steps += 4;
            match upkeep_of(&self.space.now.world, self.tables, order, self.policy.expected_end) {
                Upkeep::Covered { from } => return Ok(from),
                Upkeep::Short { lack, lasts_from } => {
                    let is_last = self.space.pending.is_empty() && !self.policy.insists && self.random.random_bool(0.3);
                    if is_last || !self.supply(lack, true)? {
                        return Ok(if self.policy.insists { 0 } else { lasts_from });
                    }
                }
            }
        }
        Ok(0)
    }

    fn can_be_earned(&self, lack: Lack) -> bool {
        let facts = &self.tables.items[lack.item];
        let has_more = |source: &Source| self.space.now.world.quote(self.tables, source.order).is_some();
        facts.givers.iter().chain(&facts.earners).any(has_more)
    }

    /// Places a supplier of what is lacking. Returns false if there is none.
    pub(super) fn supply(&mut self, lack: Lack, is_new: bool) -> Result<bool, Stop> {
        self.repairs += 1;
        if self.repairs > self.policy.most_repairs {
            return Err(Stop::Abandoned);
        }
        if self.repairs > MOST_REPAIRS || self.space.pending.len() >= DEEPEST {
            return Ok(false);
        }
        self.space.steps += 8;
        let luck = Some(self.random.random());
        let Some(remedy) = remedy(&self.space.now.world, self.tables, lack, &self.space.pending, luck) else {
            return Ok(false);
        };
        let (asked_at, before) = (self.tick(), self.space.now.world.placed[remedy.order]);
        self.space.is_repaired = true;
        self.space.pending.push(lack.item);
        self.place_listed(Entry { is_new, ..Entry::new(remedy.order, Mode::Listed, remedy.count) })?;
        self.space.pending.pop();
        let is_supplied = self.space.now.world.placed[remedy.order] > before;
        if is_supplied && self.policy.pulls {
            self.space.pulled.push(remedy);
        }
        if is_supplied
            && self.policy.backdates
            && self.space.pending.is_empty()
            && let Some(entry) = self.space.written.pop()
        {
            let lead = f64::from(self.tables.rules.orders[remedy.order].time) * self.random.random_range(0.6..1.5);
            let tick = asked_at.saturating_sub(lead as u32);
            let position = position_at(&self.space.written, tick);
            if position < self.space.written.len() {
                self.space.backdated += asked_at - tick;
            }
            self.space.written.insert(position, Entry { tick, ..entry });
        }
        Ok(is_supplied)
    }
}
