//! Serves the standing orders, those of the list and those that a deadline calls for.

use super::{Checkpoint, Decoder, MOST_STANDING, Standing};
use crate::heuristics::deadlines::{Urgency, urgency};
use crate::heuristics::list::{ENDLESS, Mode};
use crate::heuristics::quote::Quote;
use crate::heuristics::repair::{dry_source, lack_for, lack_of_need, remedy};
use crate::heuristics::world::NEVER;
use crate::model::{Term, has_item};

impl Decoder<'_> {
    /// Places what the standing order at `index` can now. Returns when it is next ready, or `None` if it is over.
    fn serve(&mut self, index: usize, reserve: &[Term<f64>]) -> Option<u32> {
        loop {
            let (Standing { order, left, .. }, world) = (self.space.now.standing[index], &self.space.now.world);
            if left == 0 || self.check_steps().is_err() || world.tick >= self.tables.rules.orders[order].useful_before {
                return None;
            }
            let quote = world.quote(self.tables, order)?;
            let ready = world.ready(self.tables, quote, reserve);
            if ready > world.tick {
                if self.release_idle(quote) {
                    continue;
                }
                let is_eager = self.space.now.standing[index].mode == Mode::Eager;
                let borrowed_at = if is_eager { self.borrow_worker(quote, 0) } else { None };
                if borrowed_at == Some(self.tick()) {
                    continue;
                }
                return Some(borrowed_at.unwrap_or(ready));
            }
            if dry_source(world, self.tables, order).is_some() {
                return Some(NEVER);
            }
            let count = self.place(order, left, reserve);
            // Only an order that nothing holds back can be placed `ENDLESS` times.
            if left != ENDLESS || count == ENDLESS {
                self.space.now.standing[index].left -= count;
            }
        }
    }

    /// Takes a worker off the job that spare workers do, if an order needs one, and not before it has all else.
    ///
    /// Returns the tick at which that is done, if it can be. It is not written down, and the worker goes back unasked.
    #[inline]
    pub(super) fn borrow_worker(&mut self, quote: &Quote, not_before: u32) -> Option<u32> {
        let (tables, Checkpoint { world, standing, .. }) = (self.tables, &self.space.now);
        let mut spare = standing.iter().filter(|it| it.mode == Mode::Spare).filter_map(|it| tables.job_of(it.order));
        let job = spare.find(|job| quote.takes(job.pool) && !has_item(&quote.price, job.worker))?;
        let (dismissal, lead) = (world.quote(tables, job.dismiss)?, tables.rules.orders[job.dismiss].time);
        let (mut ready, mut shortfall) = (not_before, 0.0);
        for need in &quote.needs {
            let amount = need.amount + if need.is_taken { world.items[need.item].in_use } else { 0.0 };
            if need.is_taken && need.item == job.pool {
                shortfall = amount - world.items[need.item].stock;
            } else {
                ready = ready.max(world.tick_with(tables, need.item, amount));
            }
        }
        let is_coming = world.next_help(tables, job.pool).is_some_and(|tick| tick <= ready.max(world.tick + lead));
        if shortfall <= 0.0 || is_coming || world.ready(tables, dismissal, &[]) > world.tick {
            return None;
        }
        if ready == NEVER {
            // What the order lacks is for the repair to find.
            let mut others = quote.needs.iter().filter(|need| need.item != job.pool);
            let next = world.next_event(tables);
            if next >= NEVER || others.any(|need| lack_of_need(world, tables, need).is_some()) {
                return None;
            }
            return Some(next);
        }
        if ready <= world.tick + lead {
            self.place(job.dismiss, shortfall.ceil() as u32, &[]);
        }
        Some(ready.saturating_sub(lead).max(self.tick()))
    }

    pub(super) fn serve_eager(&mut self) {
        let tables = self.tables;
        let (mut index, mut first_ready) = (0, NEVER);
        while let Some(&Standing { order, mode, .. }) = self.space.now.standing.get(index) {
            if mode != Mode::Eager {
                index += 1;
                continue;
            }
            self.space.steps += 1;
            let Some(ready) = self.serve(index, &[]) else {
                self.space.now.standing.remove(index);
                continue;
            };
            let Checkpoint { world, standing, .. } = &mut self.space.now;
            let quote =
                if ready == NEVER && standing.len() < MOST_STANDING { world.quote(tables, order) } else { None };
            // Drawing no lots keeps this the same in every play, since it is not written down.
            if let Some(lack) = quote.and_then(|quote| lack_for(world, tables, order, quote))
                && !tables.items[lack.item].givers.iter().any(|it| standing.iter().any(|other| other.order == it.order))
                && let Some(remedy) = remedy(world, tables, lack, &[], None)
                && standing.iter().all(|other| other.order != remedy.order)
            {
                self.space.steps += 8;
                standing.insert(index + 1, Standing { order: remedy.order, mode: Mode::Eager, left: remedy.count });
            }
            first_ready = first_ready.min(ready);
            index += 1;
        }
        self.space.now.eager_ready = first_ready;
    }

    /// Returns when a spare order is next ready.
    pub(super) fn serve_spare(&mut self, reserve: &[Term<f64>]) -> u32 {
        let (mut index, mut first_ready) = (0, NEVER);
        while let Some(standing) = self.space.now.standing.get(index) {
            if standing.mode == Mode::Spare {
                let Some(ready) = self.serve(index, reserve) else {
                    self.space.now.standing.remove(index);
                    continue;
                };
                first_ready = first_ready.min(ready);
            }
            index += 1;
        }
        self.space.steps += index as u64 / 2;
        first_ready
    }

    pub(super) fn heed_deadlines(&mut self) {
        loop {
            let Checkpoint { world, standing, .. } = &mut self.space.now;
            self.space.steps += 24;
            let is_standing = |order| standing.iter().any(|other| other.order == order && other.mode == Mode::Eager);
            match urgency(world, self.tables, is_standing) {
                Urgency::Now(remedy) => {
                    standing.retain(|other| other.order != remedy.order);
                    standing.insert(0, Standing { order: remedy.order, mode: Mode::Eager, left: remedy.count });
                }
                Urgency::NotBefore(tick) => {
                    self.space.now.deadline_check = tick;
                    self.serve_eager();
                    return;
                }
            }
        }
    }
}
