//! Random changes to a list of orders: the neighbourhood of the annealing.

mod jobs;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Random;
use super::decoder::{Checkpoint, STRIDE};
use super::list::{ENDLESS, Entry, Mode, position_at};
use super::mix::{Mix, Move};
use super::repair::{bottleneck, lack_for};
use super::score::Shortage;
use super::tables::{Source, Tables};
use crate::model::{amount_of, has_item};

/// The chance that a move is followed by another.
const ANOTHER_MOVE: f64 = 0.3;
const REDRAWS: u32 = 6;

pub struct Mover<'a> {
    /// Of this list or of a recent one. They only guide.
    pub checkpoints: &'a [Checkpoint],
    pub tables: &'a Tables,
    pub random: &'a mut Random,
    pub list: &'a mut Vec<Entry>,
}

impl<'a> Mover<'a> {
    /// Makes one move, or a few that lie near each other. Returns the first.
    pub fn perturb(&mut self, mix: &Mix) -> Move {
        let mut at = self.random.random_range(0..=self.list.len());
        let first = self.make_move(mix, at);
        while self.random.random_bool(ANOTHER_MOVE) {
            at = if self.random.random() { self.near(at) } else { self.random.random_range(0..=self.list.len()) };
            self.make_move(mix, at.min(self.list.len()));
        }
        first
    }

    /// Adds so many of an order at one place, or takes so many away.
    pub fn change_count(&mut self, order: usize, change: i64) {
        let mut left = change.unsigned_abs().min((ENDLESS - 1).into()) as u32;
        let at = self.random.random_range(0..=self.list.len());
        if change > 0 {
            self.list.insert(at, Entry::novel(order, left, 0));
            return;
        }
        for index in (at..self.list.len()).chain((0..at).rev()) {
            let entry = &mut self.list[index];
            if entry.order() == order && left > 0 {
                let taken = if entry.count == ENDLESS { ENDLESS } else { entry.count.min(left) };
                (entry.count, left) = (entry.count - taken, left.saturating_sub(taken));
            }
        }
        self.list.retain(|entry| entry.count > 0);
    }

    /// Changes the list so that a shortage may be gone.
    pub fn mend(&mut self, Shortage { item, tick, amount }: Shortage) {
        let tables = self.tables;
        let (facts, end) = (&tables.items[item], position_at(self.list, tick));
        let takes = |entry: &Entry| {
            has_item(&tables.rules.orders[entry.order()].cost, item)
                || amount_of(&tables.orders[entry.order()].income, item) < 0.0
        };
        let takers: Vec<usize> = (0..end).filter(|&index| takes(&self.list[index])).collect();
        let sources = facts.givers.len() + facts.earners.len();
        if sources > 0 && (takers.is_empty() || self.random.random_bool(0.5)) {
            let source = facts.givers.iter().chain(&facts.earners).nth(self.random.random_range(0..sources));
            let Some(&Source { order, amount: each }) = source else { return };
            let is_giver = facts.givers.iter().any(|giver| giver.order == order);
            let count =
                if is_giver && self.random.random() { (amount / each).ceil().clamp(1.0, 1e6) as u32 } else { 1 };
            let latest = tick.saturating_sub(tables.rules.orders[order].time + 1);
            let share: f64 = self.random.random();
            let tick = latest - (f64::from(latest.saturating_sub(tables.rules.first_tick)) * share * share) as u32;
            self.list.insert(position_at(self.list, tick), Entry::novel(order, count, tick));
        } else if !takers.is_empty() {
            let index = takers[takers.len() - self.distance().min(takers.len())];
            let entry = self.take(index);
            if self.random.random_bool(0.8) {
                let upkeep = -amount_of(&tables.orders[entry.order()].income, item) * f64::from(entry.count);
                // An upkeep is put off for as long as saves the amount, and a payment until the shortage is over.
                let delay = if upkeep > 0.0 { (amount / upkeep).ceil() * f64::from(tables.rules.payout) } else { 0.0 };
                let not_before = if delay > 0.0 { entry.tick.saturating_add(delay as u32) } else { tick };
                self.insert_at_tick(entry, not_before.min(tables.rules.end));
            }
        }
    }

    /// Draws moves until one applies at this place.
    fn make_move(&mut self, mix: &Mix, at: usize) -> Move {
        loop {
            let chosen = mix.draw(self.random);
            let is_left_out = mix.is_plain && matches!(chosen, Move::MakeStanding | Move::Delay | Move::SpareJob);
            if !is_left_out && self.apply(chosen, at) {
                return chosen;
            }
        }
    }

    /// Returns whether the move applies. An insertion may come after the last entry, and any other move needs one.
    fn apply(&mut self, chosen: Move, place: usize) -> bool {
        let len = self.list.len();
        let at = place.min(len.saturating_sub(1));
        match chosen {
            Move::Insert => _ = self.insert(place),
            Move::InsertWithFollower => self.insert_with_follower(place),
            Move::InsertSpread => self.insert_spread(place),
            _ if len == 0 => return false,
            Move::Remove => _ = self.take(at),
            Move::RemoveWithFollower => return self.remove_with_follower(at),
            Move::RemoveRun => _ = self.list.drain(at..(at + self.random.random_range(2..=4)).min(len)),
            Move::CopyRun => self.copy_run(at),
            Move::RemoveKind => self.remove_kind(at),
            Move::Replace => {
                let (taken, order) = (self.take(at), self.any_order(at) as u16);
                self.list.insert(at, Entry { order, is_new: true, ..taken });
            }
            Move::ReplaceKind => self.replace_kind(at),
            Move::Shift | Move::Relocate => {
                let taken = self.take(at);
                let to = if let Move::Shift = chosen { self.near(at) } else { self.random.random_range(0..len) };
                self.list.insert(to.min(self.list.len()), Entry { not_before: 0, ..taken });
            }
            Move::Swap => {
                let other = if self.random.random() { self.near(at) } else { self.random.random_range(0..len) };
                self.list.swap(at, other.min(len - 1));
            }
            Move::ShiftRun => self.shift_run(at),
            Move::ShiftKind => self.shift_kind(at),
            Move::MakeStanding => self.make_standing(at),
            Move::ChangeStanding => return self.change_standing(at),
            Move::Delay => return self.delay(at),
            Move::Hasten => return self.hasten(at),
            Move::Relieve => return self.relieve(at),
            Move::ScaleUp => return self.scale_up(at),
            Move::Transfer => return self.transfer(at).is_some(),
            Move::Retrain => return self.retrain(at).is_some(),
            Move::SpareJob => return self.choose_spare_job(at).is_some(),
        }
        true
    }

    /// Inserts a new entry, and returns it.
    fn insert(&mut self, at: usize) -> Entry {
        let order = self.any_order(at);
        let (count, tick) = (self.some_count(at), self.list.get(at.saturating_sub(1)).map_or(0, |entry| entry.tick));
        let entry = Entry::novel(order, count, tick);
        self.list.insert(at, entry);
        entry
    }

    /// Inserts a new entry, and after its delivery one that takes what it gives.
    fn insert_with_follower(&mut self, at: usize) {
        let entry = self.insert(at);
        let Some(&follower) = self.tables.orders[entry.order()].followers.choose(self.random) else { return };
        let (tick, count) = (entry.tick + self.tables.rules.orders[entry.order()].time, self.distance().min(3) as u32);
        let position = position_at(self.list, tick).max(at + 1);
        self.list.insert(position, Entry::novel(follower, count, tick));
    }

    /// Inserts a new entry, and copies of it at even gaps.
    fn insert_spread(&mut self, at: usize) {
        let entry = self.insert(at);
        let gap = 1 + self.distance();
        for copy in 1..=self.distance() {
            self.list.insert((at + copy * gap).min(self.list.len()), entry);
        }
    }

    /// Takes out an entry, and the next one that takes what it gives.
    fn remove_with_follower(&mut self, at: usize) -> bool {
        let followers = &self.tables.orders[self.list[at].order()].followers;
        let is_follower = |&index: &usize| followers.contains(&self.list[index].order());
        let Some(next) = (at + 1..self.list.len()).find(is_follower) else { return false };
        self.take(next);
        self.take(at);
        true
    }

    /// Repeats a few entries, here or later.
    fn copy_run(&mut self, at: usize) {
        let len = self.list.len();
        let (end, to) = ((at + 1 + self.distance()).min(len), self.random.random_range(at..=len));
        let run: Vec<Entry> = self.list[at..end].iter().map(|&it| Entry { not_before: 0, ..it }).collect();
        self.list.splice(to..to, run);
    }

    /// Takes out an entry, and all later ones of its order.
    fn remove_kind(&mut self, at: usize) {
        let (order, mut index) = (self.list[at].order, 0);
        self.list.retain(|entry| {
            index += 1;
            index <= at || entry.order != order
        });
    }

    /// Turns the next few entries of one order into another.
    fn replace_kind(&mut self, at: usize) {
        let (old, new, count) = (self.list[at].order, self.any_order(at) as u16, 1 + self.distance());
        for entry in self.list[at..].iter_mut().filter(|entry| entry.order == old).take(count) {
            entry.order = new;
        }
    }

    /// Moves a few entries together, forwards or backwards.
    fn shift_run(&mut self, at: usize) {
        let len = self.list.len();
        let middle = (at + self.random.random_range(2..=4)).min(len);
        let (end, start) = ((middle + self.distance()).min(len), at.saturating_sub(self.distance()));
        if self.random.random() {
            self.list[at..end].rotate_left(middle - at);
        } else {
            self.list[start..middle].rotate_right(middle - at);
        }
    }

    /// Has an entry wait for a later tick, if waiting can be of use.
    fn delay(&mut self, at: usize) -> bool {
        let entry = self.list[at];
        if !self.tables.orders[entry.order()].may_wait {
            return false;
        }
        let (taken, span) = (self.take(at), self.tables.horizon.saturating_sub(entry.tick));
        let not_before = entry.tick + self.log_uniform(span);
        self.insert_at_tick(taken, not_before);
        true
    }

    /// Moves the next few entries of one order each by one place, all the same way.
    fn shift_kind(&mut self, at: usize) {
        let (order, mut left, is_earlier) = (self.list[at].order, 1 + self.distance(), self.random.random());
        let mut index = at;
        while left > 0 && index < self.list.len() {
            if self.list[index].order == order {
                left -= 1;
                let other = if is_earlier { index.saturating_sub(1) } else { (index + 1).min(self.list.len() - 1) };
                self.list.swap(index, other);
                index = index.max(other);
            }
            index += 1;
        }
    }

    /// Gathers an entry and the later ones of its order into a standing order, or starts a new one.
    fn make_standing(&mut self, at: usize) {
        let mode = if self.random.random_bool(0.6) { Mode::Eager } else { Mode::Spare };
        if self.random.random_bool(0.3) {
            let count = if self.random.random() { ENDLESS } else { self.log_uniform(64) };
            let entry = Entry { tick: self.list[at].tick, ..Entry::new(self.any_order(at), mode, count) };
            self.list.insert(at, entry);
            return;
        }
        let (first, most) = (self.list[at], if self.random.random() { usize::MAX } else { 1 + self.distance() });
        let (mut index, mut gathered, mut count) = (0, 0, 0u32);
        self.list.retain(|entry| {
            index += 1;
            let is_gathered = index > at && entry.order == first.order && gathered < most;
            if is_gathered {
                (gathered, count) = (gathered + 1, count.saturating_add(entry.count));
            }
            !is_gathered
        });
        self.list.insert(at, Entry { mode, count, ..first });
    }

    fn change_standing(&mut self, at: usize) -> bool {
        let len = self.list.len();
        let Some(index) = (at..len).chain(0..at).find(|&index| !self.list[index].is_listed()) else { return false };
        let entry = self.list[index];
        let step = if self.random.random() { 1 } else { self.log_uniform(entry.count.min(1 << 30) / 2) };
        let changed = &mut self.list[index];
        match self.random.random_range(0..8) {
            0 => changed.mode = if entry.mode == Mode::Eager { Mode::Spare } else { Mode::Eager },
            1 if entry.count != ENDLESS => changed.count = ENDLESS,
            // A later entry for the same order takes this one's place, so one of a single order ends it.
            1 | 2 => self.list.insert(self.random.random_range(index + 1..=len), Entry { count: 1, ..entry }),
            3 | 4 if entry.count != ENDLESS => changed.count = entry.count.saturating_add(step),
            5 | 6 if entry.count != ENDLESS => changed.count = entry.count.saturating_sub(step).max(1),
            _ => {
                self.list.remove(index);
                let to = self.near(index).min(len - 1);
                self.list.insert(to, entry);
            }
        }
        true
    }

    /// Brings the next entry that waits for a tick forward, alone or with all after it.
    fn hasten(&mut self, at: usize) -> bool {
        let Some(index) = (at..self.list.len()).find(|&index| self.list[index].not_before > 0) else { return false };
        let not_before = self.list[index].not_before;
        let by = self.log_uniform(not_before);
        match self.random.random_range(0..4) {
            0 => self.list[index].not_before = 0,
            1 => {
                for entry in &mut self.list[index..] {
                    entry.not_before = entry.not_before.saturating_sub(by);
                }
            }
            _ => {
                let entry = self.list.remove(index);
                self.insert_at_tick(entry, not_before - by);
            }
        }
        true
    }

    /// Adds a source of what an order waits for, or brings one forward, somewhere before this place.
    fn relieve(&mut self, at: usize) -> bool {
        let (tables, at) =
            (self.tables, if self.random.random() { at } else { self.at_a_wait().min(self.list.len() - 1) });
        let Checkpoint { world, standing, .. } = self.checkpoint(at);
        let waiting = match standing.choose(self.random) {
            Some(standing) if self.random.random_bool(0.3) => standing.order,
            _ => self.list[at].order(),
        };
        let Some(item) = bottleneck(world, tables, waiting) else { return false };
        let to =
            if self.random.random() { at.saturating_sub(self.distance()) } else { self.random.random_range(0..=at) };
        let world = &self.checkpoint(to).world;
        let mut chosen = None;
        for _ in 0..REDRAWS {
            let Some(&order) = tables.items[item].reliefs.choose(self.random) else { break };
            let Some(quote) = world.quote(tables, order) else { continue };
            chosen = Some(order);
            if lack_for(world, tables, order, quote).is_none() {
                break;
            }
        }
        let Some(order) = chosen else { return false };
        let (tick, later) = (self.list[to].tick, (to + 1..self.list.len()).find(|&it| self.list[it].order() == order));
        let entry = match later {
            Some(later) if self.random.random() => Entry { not_before: 0, ..self.take(later) },
            _ => Entry::novel(order, self.log_uniform(world.placed[order].min(1 << 30) as u32), tick),
        };
        self.list.insert(to, entry);
        true
    }

    /// Adds a share of all that earns in the list, before a long wait.
    ///
    /// Where several incomes are each just enough, more of any one of them gains nothing.
    fn scale_up(&mut self, at: usize) -> bool {
        let (tables, at) = (self.tables, if self.random.random_bool(0.3) { at } else { self.at_a_wait() });
        let tick = self.list.get(at.saturating_sub(1)).map_or(0, |entry| entry.tick);
        let share = super::log_uniform(self.random, 0.1..1.0);
        let mut owed: Vec<f64> = tables.orders.iter().map(|_| self.random.random()).collect();
        let mut copies = Vec::new();
        for entry in self.list[..at].iter().filter(|entry| entry.is_listed() && tables.orders[entry.order()].earns) {
            let owed = &mut owed[entry.order()];
            *owed += share * f64::from(entry.count);
            if *owed >= 1.0 {
                copies.push(Entry::novel(entry.order(), *owed as u32, tick));
                *owed = owed.fract();
            }
        }
        let is_changed = !copies.is_empty();
        self.list.splice(at..at, copies);
        is_changed
    }

    /// The last checkpoint before a place in the list.
    fn checkpoint(&self, at: usize) -> &'a Checkpoint {
        &self.checkpoints[(at / STRIDE).min(self.checkpoints.len() - 1)]
    }

    /// The place of an entry, drawn by how long it waits.
    fn at_a_wait(&mut self) -> usize {
        let last = self.list.last().map_or(0, |entry| entry.tick);
        position_at(self.list, self.random.random_range(0..=last))
    }

    fn insert_at_tick(&mut self, entry: Entry, tick: u32) {
        self.list.insert(position_at(self.list, tick), Entry { not_before: tick, tick, ..entry });
    }

    /// Takes an entry out of the list, or some of its count.
    fn take(&mut self, at: usize) -> Entry {
        let entry = self.list[at];
        if entry.count == 1 || !entry.is_listed() || self.random.random_bool(0.2) {
            return self.list.remove(at);
        }
        let count = if self.random.random_bool(0.6) { 1 } else { self.log_uniform(entry.count - 1) };
        self.list[at].count -= count;
        Entry { count, ..entry }
    }

    /// An order to try at this place: mostly one that lacks nothing there, so that the list changes little.
    fn any_order(&mut self, at: usize) -> usize {
        let world = &self.checkpoint(at).world;
        let mut order = self.draw_order(at);
        for _ in 0..REDRAWS {
            let is_possible = |quote| lack_for(world, self.tables, order, quote).is_none();
            if world.quote(self.tables, order).is_some_and(|quote| is_possible(quote) || self.random.random_bool(0.2)) {
                break;
            }
            order = self.draw_order(at);
        }
        order
    }

    /// An order that is used near this place, or somewhere in the list, or any at all.
    fn draw_order(&mut self, at: usize) -> usize {
        let index = match self.random.random_range(0..10) {
            0..3 => self.near(at),
            3..5 => self.random.random_range(0..=self.list.len()),
            _ => usize::MAX,
        };
        let any = self.random.random_range(0..self.tables.orders.len());
        self.list.get(index).map_or(any, Entry::order)
    }

    /// Mostly 1, and sometimes as many as are ordered at once near this place.
    fn some_count(&mut self, at: usize) -> u32 {
        if self.random.random_bool(0.8) {
            return 1;
        }
        let nearby = self.list.get(at.saturating_sub(1)).filter(|entry| entry.is_listed()).map_or(1, |it| it.count);
        self.log_uniform(nearby.saturating_mul(2).clamp(6, 1 << 30))
    }

    fn near(&mut self, at: usize) -> usize {
        if self.random.random() { at + self.distance() } else { at.saturating_sub(self.distance()) }
    }

    /// At least 1, mostly small, and with a long tail.
    fn distance(&mut self) -> usize {
        let most = if self.random.random_bool(0.7) { 5 } else { 24 };
        self.log_uniform(most) as usize
    }

    /// From 1 to `most`, with each number of binary digits about as likely.
    fn log_uniform(&mut self, most: u32) -> u32 {
        let most = most.max(1);
        let least = 1 << self.random.random_range(0..=most.ilog2());
        self.random.random_range(least..=most.min(least - 1 + least))
    }
}
