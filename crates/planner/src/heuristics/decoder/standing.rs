//! Serves the standing orders, those of the list and those that a deadline calls for.

use super::{Checkpoint, Decoder, MOST_STANDING, Standing};
use crate::heuristics::deadlines::{Alarm, alarm};
use crate::heuristics::list::{ENDLESS, Mode};
use crate::heuristics::repair::{dry_source, lack_for, remedy};
use crate::heuristics::world::NEVER;
use crate::model::Term;

impl Decoder<'_> {
    /// Places what the standing order at `index` can now. Returns when it is next ready, or `None` if it is over.
    fn serve(&mut self, index: usize, reserve: &[Term<f64>]) -> Option<u32> {
        loop {
            let (Standing { order, left, .. }, world) = (self.space.now.standing[index], &self.space.now.world);
            if left == 0 || world.tick >= self.tables.rules.orders[order].useful_before {
                return None;
            }
            let quote = world.quote(self.tables, order)?;
            let ready = world.ready(self.tables, quote, reserve);
            if ready > world.tick {
                if self.release_idle(quote) {
                    continue;
                }
                return Some(ready);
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
            self.space.steps += 8;
            let is_standing = |order| standing.iter().any(|other| other.order == order && other.mode == Mode::Eager);
            match alarm(world, self.tables, is_standing) {
                Alarm::Ringing(remedy) => {
                    standing.retain(|other| other.order != remedy.order);
                    standing.insert(0, Standing { order: remedy.order, mode: Mode::Eager, left: remedy.count });
                }
                Alarm::Set(tick) => {
                    self.space.now.alarm = tick;
                    return self.serve_eager();
                }
            }
        }
    }
}
