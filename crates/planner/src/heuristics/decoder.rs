//! Plays a list of orders, and repairs it on the way so that nearly every list is a plan.
//!
//! What an entry lacks is ordered before it, what cannot be placed is left out, and a worker whose source is about to
//! run dry is taken off it. The list is written anew as it is played, with the first two kinds of repair in it.

use rand::Rng;
use warcouncil_economy::ItemId;

use super::Random;
use super::deadlines::{Alarm, alarm};
use super::list::{ENDLESS, Entry, Mode, position_at};
use super::repair::{Lack, Remedy, Upkeep, dry_source, lack_for, lack_of, remedy, upkeep_of};
use super::score::{Score, Shortage, nearness};
use super::tables::{Source, Tables};
use super::world::{Holding, NEVER, World};
use crate::model::{FixedEvent, Term, Terms};

/// A checkpoint is kept before every so many entries, so that a changed list is only played from its change on.
pub const STRIDE: usize = 8;
/// The longest chain of missing prerequisites that is filled in.
const DEEPEST: usize = 40;
const MOST_REPAIRS: u32 = 2_000;
/// Suppliers are drawn by lot, so one for the goal that leads nowhere is drawn again, this often.
const MOST_FAILURES: u32 = 6;
/// A standing order slows every later step of a play, so it counts as this many entries more.
const STANDING_SURCHARGE: usize = 3;
const MOST_STANDING: usize = 48;
/// In a list longer than this, entries of one order that follow each other become one.
const LONG_LIST: usize = 600;
/// A play is given up after this many steps, which is about a tenth of a second.
const MOST_STEPS: u64 = 3_000_000;

/// Why a play has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The target is held, or the horizon has come.
    Done,
    /// It can no longer be good enough.
    Abandoned,
    Short(Shortage),
    /// The target is out of this list's reach.
    Stalled,
}

/// How one play goes about it.
#[derive(Clone, Copy)]
pub struct Policy {
    /// Whether an entry that lacks something gets a supplier, or is left out.
    pub supplies: bool,
    /// Whether a supplier is written so early in the list that it is delivered in time.
    pub backdates: bool,
    /// Whether a supplier takes the place of the next entry of its order, as if that were moved forward.
    pub pulls: bool,
    /// Whether a new entry gets suppliers for its upkeep too.
    pub provides: bool,
    /// Whether the play stops at what a new entry cannot get, so that the list can be mended.
    pub insists: bool,
    /// Up to when an upkeep is provided for.
    pub expected_end: u32,
    /// Whether a missed deadline is only counted.
    pub is_lenient: bool,
    pub slope_weight: f64,
    /// The energy past which a play for a target is abandoned.
    pub threshold: f64,
}

impl Policy {
    pub fn plain(tables: &Tables) -> Self {
        Self {
            supplies: true,
            backdates: false,
            pulls: false,
            provides: true,
            insists: false,
            expected_end: tables.horizon,
            is_lenient: true,
            slope_weight: 0.0,
            threshold: f64::INFINITY,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Standing {
    pub order: usize,
    pub mode: Mode,
    pub left: u32,
}

/// All that the rest of a play depends on.
#[derive(Default)]
pub struct Checkpoint {
    pub world: World,
    pub standing: Vec<Standing>,
    /// No eager order is ready before this tick.
    eager_ready: u32,
    /// The deadlines need no look before this tick.
    alarm: u32,
    /// What deadlines asked for and is not yet held.
    overdue: Terms<f64>,
    /// How many of the scoring orders have had their last chance.
    reviewed: usize,
    score: Score,
}

impl Checkpoint {
    pub fn start(tables: &Tables) -> Self {
        Self { world: World::new(tables), eager_ready: NEVER, ..Self::default() }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.world.copy_from(&other.world);
        self.standing.clone_from(&other.standing);
        self.overdue.clone_from(&other.overdue);
        (self.eager_ready, self.alarm) = (other.eager_ready, other.alarm);
        (self.reviewed, self.score) = (other.reviewed, other.score);
    }
}

/// The room that plays work in.
#[derive(Default)]
pub struct Workspace {
    pub now: Checkpoint,
    /// The list as it was played.
    pub written: Vec<Entry>,
    /// If kept: every order that was placed, whatever placed it.
    pub log: Option<Vec<Entry>>,
    /// Whether the written list may play otherwise than this one did.
    pub is_repaired: bool,
    /// The ticks by which suppliers were written earlier than they were played.
    pub backdated: u32,
    pub steps: u64,
    /// The suppliers that have been moved forward, and whose entries are still to come.
    pulled: Vec<Remedy>,
    /// The items for which a supplier is being placed.
    pending: Vec<ItemId>,
}

/// One play.
pub struct Decoder<'a> {
    tables: &'a Tables,
    pub space: &'a mut Workspace,
    policy: Policy,
    random: &'a mut Random,
    repairs: u32,
    last_step: u64,
}

impl<'a> Decoder<'a> {
    /// Goes on from `from`, which is where the entries of `prefix` lead.
    pub fn new(
        tables: &'a Tables,
        space: &'a mut Workspace,
        random: &'a mut Random,
        policy: Policy,
        (from, prefix): (&Checkpoint, &[Entry]),
    ) -> Self {
        space.now.copy_from(from);
        space.written.clear();
        space.written.extend_from_slice(prefix);
        space.pending.clear();
        space.pulled.clear();
        (space.is_repaired, space.backdated) = (false, 0);
        space.steps += 8 + (prefix.len() + tables.items.len()) as u64 / 16;
        Self { tables, last_step: space.steps + MOST_STEPS, space, policy, random, repairs: 0 }
    }

    /// Plays one entry.
    pub fn enter(&mut self, mut entry: Entry) -> Result<(), Stop> {
        if entry.is_listed() {
            if let Some(index) = self.space.pulled.iter().position(|pulled| pulled.order == entry.order()) {
                entry.count = entry.count.saturating_sub(self.space.pulled.swap_remove(index).count);
            }
            self.space.is_repaired |= !self.place_listed(entry)?;
            return Ok(());
        }
        let not_before = if entry.not_before > self.tick() { entry.not_before } else { 0 };
        while self.tick() < not_before {
            self.advance(not_before, &[])?;
        }
        let standing = &mut self.space.now.standing;
        standing.retain(|other| other.order != entry.order());
        if standing.len() < MOST_STANDING {
            standing.push(Standing { order: entry.order(), mode: entry.mode, left: entry.count });
            self.space.now.score.entries += STANDING_SURCHARGE;
            self.space.written.push(Entry { not_before, tick: self.tick(), is_new: false, ..entry });
        }
        self.serve_eager();
        Ok(())
    }

    /// Plays on after the last entry, ordering what the deadlines and the target still lack.
    pub fn conclude(&mut self) -> Stop {
        let mut failures = 0;
        loop {
            let lack = if failures < MOST_FAILURES { self.first_missing() } else { None };
            let result = match lack {
                Some(lack) => self.supply(lack, true).map(|is_supplied| failures += u32::from(!is_supplied)),
                None => self.advance(NEVER, &[]),
            };
            if let Err(stop) = result {
                return stop;
            }
        }
    }

    /// What the play came to.
    pub fn score(&self, stop: Stop) -> Score {
        let (Checkpoint { world, score, .. }, rules) = (&self.space.now, &self.tables.rules);
        let mut score = Score { entries: self.space.written.len() + score.entries, ..*score };
        score.cost = match &self.tables.target {
            Some(_) => world.tick.into(),
            None => -rules.weights.iter().map(|it| it.amount * world.items[it.item].stock).sum::<f64>(),
        };
        if let Stop::Short(shortage) = stop {
            score.shortage.get_or_insert(shortage);
        }
        let span = f64::from(rules.end - rules.first_tick);
        match stop {
            Stop::Done => {}
            // Ending early must not be a way round the deadlines to come.
            Stop::Short(_) | Stop::Abandoned => {
                let events = (rules.events.len() - world.event) as f64;
                score.violation += span * (2.0 + events) + f64::from(rules.end - world.tick);
            }
            Stop::Stalled => {
                let missing = |it: &Term<f64>| (1.0 - world.items[it.item].stock / it.amount).max(0.0);
                let target = self.tables.target.as_deref().unwrap_or_default();
                // A list that has tried more kinds of order is likelier to be near the end of a long chain.
                let untried =
                    world.placed.iter().filter(|&&count| count == 0).count() as f64 / world.placed.len() as f64;
                score.violation +=
                    1.0 + span * (target.iter().map(missing).sum::<f64>() * self.tables.target_share + untried);
            }
        }
        score
    }

    fn short(&self, item: ItemId, amount: f64) -> Stop {
        Stop::Short(Shortage { item, tick: self.tick(), amount })
    }

    fn tick(&self) -> u32 {
        self.space.now.world.tick
    }

    /// Returns whether all were placed.
    fn place_listed(&mut self, entry: Entry) -> Result<bool, Stop> {
        let mut left = entry.count;
        while left > 0 {
            let Some(not_before) = self.wait_for(entry)? else { return Ok(false) };
            let (count, tick) = (self.place(entry.order(), left, &[]), self.tick());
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
            left -= count;
        }
        Ok(true)
    }

    /// Waits until an order is ready, and returns `not_before` if that held it up, else 0. `None` if it never is.
    fn wait_for(&mut self, entry: Entry) -> Result<Option<u32>, Stop> {
        let (tables, order) = (self.tables, entry.order());
        let not_before =
            if entry.is_new { self.provide_upkeep(order)?.max(entry.not_before) } else { entry.not_before };
        let (mut was_held_up, mut is_provided_for) = (false, false);
        loop {
            let Checkpoint { world, standing, eager_ready, .. } = &self.space.now;
            let Some(quote) = world.quote(tables, order) else { return Ok(None) };
            let ready = world.ready(tables, quote, &[]);
            let useful_before = tables.rules.orders[order].useful_before;
            if ready == world.tick && ready >= not_before {
                if let Some(lack) = dry_source(world, tables, order) {
                    if !self.policy.supplies || !self.supply(lack, entry.is_new)? {
                        return Ok(None);
                    }
                    continue;
                }
                return Ok((ready < useful_before).then_some(if was_held_up { not_before } else { 0 }));
            }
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
                is_provided_for = true;
            }
            if ready.min(next_event).min(*eager_ready).max(not_before) >= useful_before {
                return Ok(None);
            }
            was_held_up = ready < not_before;
            self.advance(ready.max(not_before), &quote.price)?;
            if ready == self.tick() && tables.target.is_some() {
                self.space.now.score.lead = self.space.now.world.surplus(&quote.price);
            }
            was_held_up &= self.tick() == not_before;
        }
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
    fn supply(&mut self, lack: Lack, is_new: bool) -> Result<bool, Stop> {
        self.repairs += 1;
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

    fn first_missing(&self) -> Option<Lack> {
        let (Checkpoint { world, standing, overdue, .. }, tables) = (&self.space.now, self.tables);
        let due = world.coming_needs(tables).map(|(_, need)| need);
        // Other plays leave deadlines to their alarm, or to a mend.
        let due = due.take(if self.policy.is_lenient && self.policy.insists { usize::MAX } else { 0 });
        let is_standing = |item: ItemId| {
            let givers = &tables.items[item].givers;
            standing.iter().any(|it| it.mode == Mode::Eager && givers.iter().any(|giver| giver.order == it.order))
        };
        let needs = overdue.iter().copied().chain(due).chain(tables.target.iter().flatten().copied());
        needs.filter(|need| !is_standing(need.item)).find_map(|need| lack_of(world, tables, need))
    }

    fn place(&mut self, order: usize, most: u32, reserve: &[Term<f64>]) -> u32 {
        let Workspace { now, log, steps, .. } = &mut *self.space;
        *steps += 2 + now.world.arriving.len() as u64 / 32;
        let count = now.world.place(self.tables, order, most, reserve);
        if let Some(log) = log {
            log.push(Entry { tick: now.world.tick, ..Entry::new(order, Mode::Listed, count) });
        }
        count
    }

    /// Places what the standing order at `index` can now. Returns when it is next ready, or `None` if it is over.
    fn serve(&mut self, index: usize, reserve: &[Term<f64>]) -> Option<u32> {
        loop {
            let (Standing { order, left, .. }, world) = (self.space.now.standing[index], &self.space.now.world);
            if left == 0 || world.tick >= self.tables.rules.orders[order].useful_before {
                return None;
            }
            let ready = world.ready(self.tables, world.quote(self.tables, order)?, reserve);
            if ready > world.tick {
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

    fn serve_eager(&mut self) {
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
    fn serve_spare(&mut self, reserve: &[Term<f64>]) -> u32 {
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

    /// Lets time pass, up to `until` or to whatever happens first. `reserve` is the price that the list waits for.
    fn advance(&mut self, until: u32, reserve: &[Term<f64>]) -> Result<(), Stop> {
        let tables = self.tables;
        self.space.steps += 3 + tables.rules.yielded.len() as u64 / 3 + 4 * tables.chained.len() as u64;
        if self.tick() >= self.space.now.alarm {
            self.heed_deadlines();
        }
        let mut next = until.min(self.space.now.alarm);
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

    fn heed_deadlines(&mut self) {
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

    /// Notes how nearly each scoring order fits in at its last chance. Returns the next such tick.
    fn review_scoring(&mut self) -> u32 {
        let (tables, now) = (self.tables, &mut self.space.now);
        while let Some(&order) = tables.scoring.get(now.reviewed) {
            let last_chance = tables.rules.end - tables.rules.orders[order].time;
            if last_chance > now.world.tick {
                return last_chance;
            }
            now.score.slope = now.score.slope.min(-tables.orders[order].score * nearness(&now.world, tables, order));
            now.reviewed += 1;
        }
        NEVER
    }

    /// The tick, up to `next`, to which no upkeep runs a stock dry. An upkeep is stopped at the last moment.
    fn keep_solvent(&mut self, mut next: u32) -> Result<u32, Stop> {
        let tables = self.tables;
        let mut index = 0;
        while let Some(&item) = tables.drained.get(index) {
            index += 1;
            let world = &self.space.now.world;
            let (dry_at, Holding { stock, income, .. }) = (world.dry_at(tables, item), world.items[item]);
            if dry_at > next {
                continue;
            }
            next = (dry_at - 1).max(world.tick + 1);
            if dry_at > next || stock + income + world.coming(tables, item, next) >= 0.0 {
                continue;
            }
            let is_ready = |&&order: &&usize| {
                world.quote(tables, order).is_some_and(|quote| world.ready(tables, quote, &[]) == world.tick)
            };
            let Some(&stop) = tables.items[item].stops.iter().find(is_ready) else {
                let until = world.next_help(tables, item).unwrap_or(self.policy.expected_end).max(next);
                return Err(
                    self.short(item, -stock - income * f64::from(tables.rules.payouts_between(world.tick, until)))
                );
            };
            self.place(stop, 1, &[]);
            // What was stopped may have fed something else.
            index = 0;
            if self.space.steps > self.last_step {
                return Err(Stop::Abandoned);
            }
        }
        Ok(next)
    }

    /// Holds the stock against what a fixed event takes and asks for.
    fn meet(&mut self, event: &FixedEvent<f64>) -> Result<(), Stop> {
        let (tables, now) = (self.tables, &mut self.space.now);
        let penalty = |share: f64| 1.0 + share * f64::from(event.tick - tables.rules.first_tick);
        for loss in &event.change {
            let debt = -now.world.items[loss.item].stock;
            if debt > 0.0 {
                let shortage = Shortage { item: loss.item, tick: event.tick, amount: debt };
                if !self.policy.is_lenient {
                    return Err(Stop::Short(shortage));
                }
                now.world.change(tables, loss.item, debt);
                now.score.shortage.get_or_insert(shortage);
                now.score.violation += penalty(debt / loss.amount.abs().max(debt));
            }
        }
        for range in &event.constraints {
            let stock = now.world.items[range.item].stock;
            if stock < range.least {
                let shortage = Shortage { item: range.item, tick: event.tick, amount: range.least - stock };
                if !self.policy.is_lenient {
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
                    score.lead = world.surplus(target);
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
        if let Some(&tool) = tables.fragile.iter().find(|&&tool| world.items[tool].stock < world.items[tool].in_use) {
            return Err(self.short(tool, 1.0));
        }
        if self.space.steps > self.last_step { Err(Stop::Abandoned) } else { Ok(()) }
    }
}
