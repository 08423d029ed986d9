//! Orders under way, their delivery, and the end of what lasts only for a time.

use std::collections::VecDeque;

use super::{BrokenRule, State, add};
use crate::amounts::names;
use crate::{Amounts, Feature, Game, ItemId, Order, OrderId, Placement, Plan, Tick};

/// Orders under way that something may speed, so that the tick of their delivery is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Job {
    pub order: OrderId,
    pub count: i128,
    /// What each has left to do, in units of one tick over the game's `work_scale`.
    pub work: i128,
}

impl<'game> State<'game> {
    /// The orders under way, earliest first, each with the tick of its delivery if nothing speeds it from now on.
    pub fn arriving(&self) -> impl Iterator<Item = Placement> {
        let scale = self.game.work_scale;
        let at_normal_pace = |&Job { order, count, work }: &Job| Placement {
            tick: Tick(self.tick.0 + ((work + scale - 1) / scale) as u32),
            order,
            count,
        };
        let mut jobs: Vec<_> = self.jobs.iter().map(at_normal_pace).collect();
        jobs.sort_by_key(|job| job.tick);
        let mut jobs = jobs.into_iter().peekable();
        let mut fixed = (self.arriving.iter())
            .flat_map(|(&tick, batch)| batch.iter().map(move |&(order, count)| Placement { tick, order, count }))
            .peekable();
        std::iter::from_fn(move || {
            jobs.next_if(|job| fixed.peek().is_none_or(|next| job.tick < next.tick)).or_else(|| fixed.next())
        })
    }

    /// The terms of an order that is under way. Only the level after the one that is held can be.
    pub(super) fn terms_under_way(&self, id: OrderId) -> &'game Order {
        let order = &self.game[id];
        order.item.and_then(|item| order.levels.get(self.stock[item] as usize)).unwrap_or(order)
    }

    /// Puts orders under way that have `time` ticks of work left.
    pub(super) fn begin(&mut self, order: OrderId, count: i128, time: u32) {
        let game = self.game;
        let mut sped = game.items.iter().flat_map(|item| &item.speeds);
        let uses = &self.terms_under_way(order).uses;
        if time > 0 && self.has_feature(Feature::Speeds) && sped.any(|&(tool, _)| names(uses, tool)) {
            self.jobs.push(Job { order, count, work: i128::from(time) * game.work_scale });
        } else {
            self.arriving.entry(Tick(self.tick.0 + time)).or_default().push((order, count));
        }
    }

    /// The jobs, split where only some of a batch are sped, each with the work that it does in a tick at this stock.
    pub(super) fn paced_jobs(&self) -> Vec<(Job, i128)> {
        let mut paced: Vec<_> = self.jobs.iter().map(|&job| (job, self.game.work_scale)).collect();
        for (item, &held) in self.game.items.iter().zip(&self.stock) {
            for &(tool, factor) in &item.speeds {
                let (mut left, mut index) = (held, 0);
                while left > 0 && index < paced.len() {
                    let (job, pace) = paced[index];
                    if names(&self.terms_under_way(job.order).uses, tool) {
                        let count = job.count.min(left);
                        // A pace that saturates is still more than any job's work.
                        let faster = (pace / factor.denominator()).saturating_mul(factor.numerator());
                        paced[index] = (Job { count, ..job }, faster);
                        if count < job.count {
                            paced.insert(index + 1, (Job { count: job.count - count, ..job }, pace));
                        }
                        left -= count;
                    }
                    index += 1;
                }
            }
        }
        paced
    }

    /// Does the work of the `ticks` that have just passed. Jobs that are done become due.
    pub(super) fn work(&mut self, paced: Vec<(Job, i128)>, ticks: u32) {
        self.jobs.clear();
        for (job, pace) in paced {
            match job.work - pace.saturating_mul(ticks.into()) {
                ..=0 => self.arriving.entry(self.tick).or_default().push((job.order, job.count)),
                work => self.jobs.push(Job { work, ..job }),
            }
        }
    }

    pub(super) fn deliver_due(&mut self) -> Result<(), BrokenRule> {
        for (order, count) in self.arriving.remove(&self.tick).unwrap_or_default() {
            let order = self.terms_under_way(order);
            self.gain(&order.gives, count)?;
            add(&mut self.in_use, &order.uses, -count)?;
        }
        Ok(())
    }

    /// Adds to the stock, and notes when what only lasts for a time will be gone.
    pub(super) fn gain(&mut self, amounts: &Amounts, times: i128) -> Result<(), BrokenRule> {
        add(&mut self.stock, amounts, times)?;
        for &(item, units) in amounts {
            if let Some(lasts) = self.game[item].lasts {
                // These are part of the stock, so they are in range.
                *self.expiring.entry((Tick(self.tick.0 + lasts), item)).or_default() += units * times;
            }
        }
        Ok(())
    }

    pub(super) fn expire_due(&mut self) {
        while let Some(first) = self.expiring.first_entry().filter(|first| first.key().0 == self.tick) {
            let ((_, item), units) = first.remove_entry();
            self.stock[item] -= units;
        }
    }

    /// What is held only for a time, earliest first: the tick on arriving at which it is gone, the item and its units.
    pub fn expiring(&self) -> impl Iterator<Item = (Tick, ItemId, i128)> {
        self.expiring.iter().map(|(&(tick, item), &units)| (tick, item, units))
    }
}

impl Game {
    /// For each placement of a valid `plan`, the tick at which the last of its orders is delivered.
    pub fn deliveries(&self, plan: &Plan) -> Vec<Tick> {
        let mut earlier = vec![0i128; self.orders.len()];
        let at_normal_pace = |&Placement { tick, order, count }: &Placement| {
            let time = self.terms(order, earlier[order]).time;
            earlier[order] = earlier[order].saturating_add(count);
            Tick(tick.0.saturating_add(time))
        };
        let mut ticks: Vec<Tick> = plan.placements().iter().map(at_normal_pace).collect();
        if self.memo.features(self).contains(Feature::Speeds) {
            self.apply_speeds(plan, &mut ticks);
        }
        ticks
    }

    /// Lowers `ticks` to the real deliveries, by playing the plan.
    ///
    /// Orders of one name are delivered in the sequence of their placing, since the oldest are sped first.
    fn apply_speeds(&self, plan: &Plan, ticks: &mut [Tick]) {
        let (mut state, mut open) = (State::new(self), vec![VecDeque::new(); self.orders.len()]);
        while state.tick < self.end_of(plan).min(self.by) {
            let (first, placements) = (plan.before(state.tick).len(), plan.at(state.tick));
            if state.step(placements).is_err() {
                return;
            }
            for (index, placement) in (first..).zip(placements) {
                open[placement.order].push_back((index, state.ordered[placement.order]));
            }
            for (order, open) in self.order_ids().zip(&mut open).filter(|(_, open)| !open.is_empty()) {
                let under_way: i128 = state.arriving().filter(|it| it.order == order).map(|it| it.count).sum();
                while let Some((index, _)) = open.pop_front_if(|(_, up_to)| *up_to <= state.ordered[order] - under_way)
                {
                    ticks[index] = ticks[index].min(state.tick);
                }
            }
        }
    }
}
