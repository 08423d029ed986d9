//! Lets time pass, and holds the game against its upkeep, its deadlines and its goal.

use warcouncil_economy::ItemId;

use super::{Checkpoint, Decoder, Stop, Workspace};
use crate::heuristics::cooling::Strictness;
use crate::heuristics::list::ENDLESS;
use crate::heuristics::score::{Shortage, nearness};
use crate::heuristics::world::{Holding, NEVER};
use crate::model::{FixedEvent, Term};

impl Decoder<'_> {
    /// Lets time pass, up to `until` or to whatever happens first. `reserve` is the price that the list waits for.
    pub(super) fn advance(&mut self, until: u32, reserve: &[Term<f64>]) -> Result<(), Stop> {
        let tables = self.tables;
        self.space.steps +=
            3 + tables.refresh_steps + tables.rules.yielded.len() as u64 / 3 + 4 * tables.chained.len() as u64;
        if self.tick() >= self.space.now.deadline_check {
            self.heed_deadlines();
        }
        let mut next = until.min(self.space.now.deadline_check);
        if !self.space.now.standing.is_empty() {
            next = next.min(self.serve_spare(reserve)).min(self.space.now.eager_ready);
        }
        next = next.min(self.review_scoring()).min(self.space.now.world.next_event(tables));
        let mut missing = 0;
        if let Some(target) = &tables.target {
            let (world, mut held_at) = (&self.space.now.world, tables.target_from);
            for part in target {
                let tick = world.tick_with(tables, part.item, part.amount);
                missing += u32::from(tick > world.tick);
                held_at = held_at.max(tick);
            }
            next = next.min(held_at.max(world.tick + 1));
        }
        next = self.keep_solvent(next.min(tables.rules.end))?;
        self.allow_starving(next)?;
        let now = &mut self.space.now;
        let elapsed = f64::from(next - now.world.tick);
        now.score.slope += elapsed * f64::from(missing) * tables.target_share;
        now.score.violation += elapsed * now.overdue.len() as f64;
        if let Some(event) = now.world.step(tables, next) {
            self.meet(event)?;
        }
        self.check_arrival()?;
        if !self.space.now.standing.is_empty() {
            self.serve_eager();
        }
        Ok(())
    }

    /// At each scoring order's last chance, makes a sale, and notes how nearly one more fits in. Returns the next such tick.
    fn review_scoring(&mut self) -> u32 {
        let tables = self.tables;
        while let Some(&order) = tables.scoring.get(self.space.now.reviewed) {
            let last_chance = tables.rules.last_chance(&tables.rules.orders[order]);
            if last_chance > self.tick() {
                return last_chance;
            }
            while tables.orders[order].is_sale
                && self.space.now.world.is_ready(tables, order)
                && self.check_steps().is_ok()
            {
                self.place(order, ENDLESS, &[]);
            }
            let now = &mut self.space.now;
            now.score.slope = now.score.slope.min(-tables.orders[order].score * nearness(&now.world, tables, order));
            now.reviewed += 1;
        }
        NEVER
    }

    /// The tick, up to `next`, to which no upkeep runs a stock dry. An upkeep is stopped at the last moment.
    fn keep_solvent(&mut self, mut next: u32) -> Result<u32, Stop> {
        let tables = self.tables;
        let (mut index, mut is_overdrawn) = (0, false);
        while let Some(&item) = tables.drained.get(index) {
            index += 1;
            let world = &self.space.now.world;
            let (dry_at, Holding { stock, income, .. }) = (world.dry_at(tables, item), world.items[item]);
            if dry_at > next {
                continue;
            }
            let planned = std::mem::replace(&mut next, (dry_at - 1).max(world.tick + 1));
            if dry_at > next || stock + income + world.coming(tables, item, next) >= 0.0 {
                continue;
            }
            let Some(&stop) = tables.items[item].stops.iter().find(|&&order| world.is_ready(tables, order)) else {
                if self.policy.strictness == Strictness::Soft {
                    (next, is_overdrawn) = (planned, true);
                    continue;
                }
                let until = world.next_help(tables, item).unwrap_or(self.policy.expected_end).max(next);
                return Err(
                    self.short(item, -stock - income * f64::from(tables.rules.payouts_between(world.tick, until)))
                );
            };
            self.place(stop, 1, &[]);
            // What was stopped may have fed something else.
            index = 0;
            self.check_steps()?;
        }
        if is_overdrawn {
            self.overdraw(next);
        }
        Ok(next)
    }

    /// Grants what the upkeep lacks up to `next`, as a violation of the ticks for which that would pay all of it.
    fn overdraw(&mut self, next: u32) {
        let (tables, Checkpoint { world, score, .. }) = (self.tables, &mut self.space.now);
        let payouts = f64::from(tables.rules.payouts_between(world.tick, next));
        for &item in &tables.drained {
            let amount = -world.items[item].stock - world.items[item].income * payouts;
            if amount > 0.0 && (next > world.tick + 1 || amount > world.coming(tables, item, next)) {
                let drains = tables.rules.yields.iter().filter(|it| it.target == item && it.amount < 0.0);
                let upkeep: f64 = drains.map(|it| -it.amount * world.items[it.source].stock).sum();
                score.violation += amount / upkeep.max(-world.items[item].income) * f64::from(tables.rules.payout);
                score.shortage.get_or_insert(Shortage { item, tick: world.tick, amount });
                world.grant(tables, item, amount);
            }
        }
    }

    /// Counts the ticks up to `next` against the policy's allowance, if an input is starved.
    fn allow_starving(&mut self, next: u32) -> Result<(), Stop> {
        let (tables, Checkpoint { world, score, .. }) = (self.tables, &mut self.space.now);
        let Some(Term { item, amount }) = world.starved else { return Ok(()) };
        score.starved += next - world.tick;
        if score.starved <= self.policy.most_starved {
            return Ok(());
        }
        let until = world.next_help(tables, item).unwrap_or(self.policy.expected_end).max(next);
        let amount = amount * f64::from(tables.rules.payouts_between(world.tick, until));
        Err(self.short(item, amount))
    }

    /// Holds the stock against what a fixed event takes and asks for.
    fn meet(&mut self, event: &FixedEvent<f64>) -> Result<(), Stop> {
        let (tables, now) = (self.tables, &mut self.space.now);
        let penalty = |share: f64| 1.0 + share * f64::from(event.tick - tables.rules.first_tick);
        for loss in &event.change {
            let debt = -now.world.items[loss.item].stock;
            if debt > 0.0 {
                let shortage = Shortage { item: loss.item, tick: event.tick, amount: debt };
                if self.policy.strictness == Strictness::Strict {
                    return Err(Stop::Short(shortage));
                }
                now.world.grant(tables, loss.item, debt);
                now.score.shortage.get_or_insert(shortage);
                now.score.violation += penalty(debt / loss.amount.abs().max(debt));
            }
        }
        for range in &event.constraints {
            let stock = now.world.items[range.item].stock;
            if stock < range.least {
                let shortage = Shortage { item: range.item, tick: event.tick, amount: range.least - stock };
                if self.policy.strictness == Strictness::Strict {
                    return Err(Stop::Short(shortage));
                }
                let to_gain = (range.least - tables.rules.start[range.item]).abs().max(range.least - stock);
                now.score.violation += penalty((range.least - stock) / to_gain);
                now.score.shortage.get_or_insert(shortage);
                now.overdue.push(Term { item: range.item, amount: range.least });
            } else if stock > range.most {
                now.score.violation += penalty(1.0 - range.most / stock);
            }
        }
        Ok(())
    }

    /// Whether the play goes on at the tick that has just come.
    fn check_arrival(&mut self) -> Result<(), Stop> {
        let (tables, Workspace { now: Checkpoint { world, overdue, score, .. }, backdated, .. }) =
            (self.tables, &mut *self.space);
        let is_held = |need: &Term<f64>| world.items[need.item].stock >= need.amount;
        if !overdue.is_empty() {
            overdue.retain(|need| !is_held(need));
        }
        match &tables.target {
            Some(target) if world.tick >= tables.target_from && target.iter().all(is_held) => {
                if target.iter().any(|part| world.items[part.item].income > 0.0) {
                    score.lead = world.lead_over(target);
                }
                return Err(Stop::Done);
            }
            Some(_) if world.tick == tables.rules.end => return Err(Stop::Stalled),
            Some(_)
                if f64::from(world.tick) + self.policy.slope_weight * score.slope
                    > self.policy.threshold + f64::from(1 + *backdated) =>
            {
                return Err(Stop::Abandoned);
            }
            None if world.tick == tables.rules.end => return Err(Stop::Done),
            Some(_) | None => {}
        }
        let is_overused = |&&tool: &&ItemId| {
            let Holding { stock, in_use, held, .. } = world.items[tool];
            in_use > held && stock < in_use - held
        };
        if let Some(&tool) = tables.fragile.iter().find(is_overused) {
            return Err(self.short(tool, 1.0));
        }
        self.check_steps()
    }
}
