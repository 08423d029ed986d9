//! Plays a list of orders, and repairs it on the way so that nearly every list is a plan.
//!
//! What an entry lacks is ordered before it, what cannot be placed is left out, and a worker whose source is about to
//! run dry is taken off it. The list is written anew as it is played, with the first two kinds of repair in it.

mod listed;
mod sketch;
mod standing;
mod time;

pub use sketch::Pacing;
use warcouncil_economy::ItemId;

use super::Random;
use super::cooling::Strictness;
use super::list::{Entry, Mode};
use super::quote::Quote;
use super::race::Race;
use super::repair::{Lack, Remedy, idle_release, lack_of};
use super::score::{Score, Shortage, surplus};
use super::tables::Tables;
use super::world::{NEVER, World};
use crate::model::{Term, Terms};

/// A checkpoint is kept before every so many entries, so that a changed list is only played from its change on.
pub const STRIDE: usize = 8;
/// Up to so many of a new entry are provided for one by one.
pub const BATCH: u32 = 16;
/// Suppliers are drawn by lot, so one for the goal that leads nowhere is drawn again, this often.
const MOST_FAILURES: u32 = 6;
/// A standing order slows every later step of a play, so it counts as this many entries more.
const STANDING_PENALTY: usize = 3;
const MOST_STANDING: usize = 48;
/// A play is given up after this many steps, which is about a fifth of a second. Where yields are chained, each tick
/// may be an event, and it gets so many more for each.
const MOST_STEPS: u64 = 7_000_000;
const MOST_STEPS_PER_TICK: u64 = 24;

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
    /// Unless it is strict, a missed deadline is only counted. If it is soft, so is an upkeep that cannot be paid.
    pub strictness: Strictness,
    pub race: Race,
    pub slope_weight: f64,
    /// The energy past which a play for a target is abandoned.
    pub threshold: f64,
    /// How many suppliers a play may look for. After that it is abandoned, since it has become another list.
    pub most_repairs: u32,
    /// For how many ticks in all inputs may be starved. After that it counts as a shortage.
    pub most_starved: u32,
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
            strictness: Strictness::Lenient,
            race: Race::NONE,
            slope_weight: 0.0,
            threshold: f64::INFINITY,
            most_repairs: u32::MAX,
            most_starved: u32::MAX,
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
    deadline_check: u32,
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
        (self.eager_ready, self.deadline_check) = (other.eager_ready, other.deadline_check);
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
        from: &Checkpoint,
        prefix: &[Entry],
    ) -> Self {
        space.now.copy_from(from);
        space.written.clear();
        space.written.extend_from_slice(prefix);
        space.pending.clear();
        space.pulled.clear();
        (space.is_repaired, space.backdated) = (false, 0);
        space.steps += 8 + (prefix.len() + tables.items.len()) as u64 / 16;
        let ticks = if tables.chained.is_empty() { 0 } else { u64::from(tables.horizon) };
        let last_step = space.steps + MOST_STEPS + MOST_STEPS_PER_TICK * ticks;
        Self { tables, last_step, space, policy, random, repairs: 0 }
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
        // Spare workers have one job at a time.
        let pool = |order, mode| match mode {
            Mode::Spare => self.tables.job_of(order).map(|job| job.pool),
            Mode::Listed | Mode::Eager => None,
        };
        let own = pool(entry.order(), entry.mode);
        standing
            .retain(|other| other.order != entry.order() && (own.is_none() || pool(other.order, other.mode) != own));
        if standing.len() < MOST_STANDING {
            standing.push(Standing { order: entry.order(), mode: entry.mode, left: entry.count });
            self.space.now.score.entries += STANDING_PENALTY;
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
        let mut score =
            Score { entries: self.space.written.len() + score.entries, is_whole: stop == Stop::Done, ..*score };
        score.cost = match &self.tables.target {
            Some(_) => world.tick.into(),
            None => -rules.weights.iter().map(|it| it.amount * world.items[it.item].stock).sum::<f64>(),
        };
        if let Stop::Short(shortage) = stop {
            score.shortage.get_or_insert(shortage);
        }
        let span = f64::from(rules.end - rules.first_tick);
        match stop {
            Stop::Done if self.tables.target.is_none() => score.surplus = surplus(world, self.tables),
            Stop::Done => {}
            // Ending early must not be a way round the deadlines to come.
            Stop::Short(_) | Stop::Abandoned => {
                let events = (rules.events.len() - world.event) as f64;
                score.violation += span * (2.0 + events) + f64::from(rules.end - world.tick);
            }
            Stop::Stalled => {
                let missing =
                    |it: &Term<f64>| ((it.amount - world.items[it.item].stock) / it.amount.abs().max(1.0)).max(0.0);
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

    fn check_steps(&self) -> Result<(), Stop> {
        if self.space.steps > self.last_step { Err(Stop::Abandoned) } else { Ok(()) }
    }

    fn short(&self, item: ItemId, amount: f64) -> Stop {
        Stop::Short(Shortage { item, tick: self.tick(), amount })
    }

    fn tick(&self) -> u32 {
        self.space.now.world.tick
    }

    fn first_missing(&self) -> Option<Lack> {
        let (Checkpoint { world, standing, overdue, .. }, tables) = (&self.space.now, self.tables);
        // Other plays leave deadlines to `heed_deadlines`, or to a mend.
        let meets_deadlines = self.policy.strictness == Strictness::Lenient && self.policy.insists;
        let due = meets_deadlines.then(|| world.coming_needs(tables)).into_iter().flatten().map(|(_, need)| need);
        let is_standing = |item: ItemId| {
            let givers = &tables.items[item].givers;
            standing.iter().any(|it| it.mode == Mode::Eager && givers.iter().any(|giver| giver.order == it.order))
        };
        let needs = overdue.iter().copied().chain(due).chain(tables.target.iter().flatten().copied());
        needs.filter(|need| !is_standing(need.item)).find_map(|need| lack_of(world, tables, need))
    }

    /// Takes one off a job whose source is dry, if an order needs them. Like stopping an upkeep, it is not written down.
    #[inline]
    fn release_idle(&mut self, quote: &Quote) -> bool {
        let release = if quote.may_release { idle_release(&self.space.now.world, self.tables, quote) } else { None };
        release.is_some_and(|release| self.place(release, 1, &[]) > 0)
    }

    fn place(&mut self, order: usize, most: u32, reserve: &[Term<f64>]) -> u32 {
        let Workspace { now, log, steps, .. } = &mut *self.space;
        *steps += 2 + self.tables.refresh_steps + now.world.arriving.len() as u64 / 32;
        let count = now.world.place(self.tables, order, most, reserve);
        if let Some(log) = log {
            log.push(Entry { tick: now.world.tick, ..Entry::new(order, Mode::Listed, count) });
        }
        count
    }
}
