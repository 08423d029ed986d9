//! The moves that change who works at what. Each keeps the hirings and the dismissals in step, so that the rest of the
//! list still finds its workers.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Mover;
use crate::heuristics::list::{ENDLESS, Entry, Mode};
use crate::heuristics::repair::bottleneck;
use crate::heuristics::tables::Job;
use crate::model::amount_of;

impl Mover<'_> {
    /// Moves a few workers to the job that an entry waits for, and mostly back after it.
    pub(super) fn transfer(&mut self, at: usize) -> Option<()> {
        let tables = self.tables;
        let at = if self.random.random_bool(0.3) { at } else { self.at_a_wait().min(self.list.len() - 1) };
        let from = at.saturating_sub(self.distance() - 1);
        let world = &self.checkpoint(from).world;
        let mut wanted = bottleneck(world, tables, self.list[at].order());
        if wanted.is_some() && !self.random.random_bool(0.8) {
            wanted = None;
        }
        let earns = |job: &&Job| wanted.is_some_and(|item| amount_of(&tables.orders[job.hire].income, item) > 0.0);
        let new = tables.jobs.iter().filter(earns).choose(self.random).or_else(|| tables.jobs.choose(self.random))?;
        let is_staffed =
            |job: &&Job| job.pool == new.pool && job.hire != new.hire && world.items[job.worker].stock > 0.0;
        let old = tables.jobs.iter().filter(is_staffed).choose(self.random)?;
        let (count, tick) = (self.log_uniform(world.items[old.worker].stock as u32), self.list[from].tick);
        let change = |old: &Job, new: &Job| {
            [old.dismiss, new.hire].map(|order| Entry { tick, ..Entry::new(order, Mode::Listed, count) })
        };
        if self.random.random_bool(0.7) {
            let until = (at + self.distance()).min(self.list.len());
            self.list.splice(until..until, change(new, old));
        }
        self.list.splice(from..from, change(old, new));
        Some(())
    }

    /// Has the next worker who is hired take another job, up to the next dismissal from the old one.
    pub(super) fn retrain(&mut self, at: usize) -> Option<()> {
        let tables = self.tables;
        let hired = |index: usize| Some((index, tables.job_of(self.list[index].order())?));
        let (index, old) = (at..self.list.len()).find_map(hired)?;
        let new = tables.jobs.iter().filter(|job| job.pool == old.pool && job.hire != old.hire).choose(self.random)?;
        let dismissal = if self.list[index].is_listed() {
            (index + 1..self.list.len()).find(|&later| self.list[later].order() == old.dismiss)
        } else {
            None
        };
        for (index, order) in dismissal.map(|later| (later, new.dismiss)).into_iter().chain([(index, new.hire)]) {
            let entry = self.list[index];
            if entry.is_listed() && entry.count > 1 {
                self.list[index].count -= 1;
                self.list.insert(index + 1, Entry { order: order as u16, count: 1, ..entry });
            } else {
                self.list[index].order = order as u16;
            }
        }
        Some(())
    }

    /// From here on, whoever is idle takes one job, until an order needs them.
    pub(super) fn choose_spare_job(&mut self, at: usize) -> Option<()> {
        let hire = self.tables.jobs.choose(self.random)?.hire;
        self.list.insert(at, Entry { tick: self.list[at].tick, ..Entry::new(hire, Mode::Spare, ENDLESS) });
        Some(())
    }
}
