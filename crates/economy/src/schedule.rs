//! Finding the earliest tick at which orders can be placed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::read::{Entry, When};
use crate::{BrokenRule, Game, Goal, OrderId, Placement, Plan, State, Tick};

impl Game {
    /// When the orders that `plan` has at `tick` could be placed, if it waited from then on and ordered nothing else.
    ///
    /// `None` if not before the horizon, or if the plan breaks a rule before `tick`.
    pub fn earliest_for(&self, plan: &Plan, tick: Tick) -> Option<Tick> {
        let mut state = State::new(self);
        state.play(plan, tick.min(self.by)).ok()?;
        while state.tick() < self.by {
            if can_play(&state, plan.at(tick)) {
                return Some(state.tick());
            }
            play_past_deadlines(&mut state, &[]).ok()?;
            state.jump_while_short(self.by, plan.at(tick));
        }
        None
    }
}

/// Whether this tick can be played with these orders. Waiting cannot mend a deadline, so deadlines do not count.
fn can_play(state: &State<'_>, placements: &[Placement]) -> bool {
    play_past_deadlines(&mut state.clone(), placements).is_ok()
}

fn play_past_deadlines(state: &mut State<'_>, placements: &[Placement]) -> Result<(), BrokenRule> {
    state.order(placements)?;
    match state.advance() {
        Err(BrokenRule::Deadline(_)) => Ok(()),
        played => played,
    }
}

/// The orders of a text, each with a tick.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub plan: Plan,
    /// For each entry, when the last of it is placed. `None` if the plan breaks a rule before it comes to that.
    pub ticks: Vec<Option<Tick>>,
    /// What was added to the entries.
    pub implied: BTreeMap<OrderId, i128>,
}

/// An entry that can never be placed, and the rule that stops it at the last tick tried.
pub(crate) struct Stuck {
    pub entry: usize,
    /// That of the entry, or the worker that its supply figure implies.
    pub order: OrderId,
    pub tick: Tick,
    pub rule: BrokenRule,
}

/// Gives the entries of a list their ticks. Routine orders that it never names are placed whenever they can be, if the
/// plan is the better for it. Those are bookkeeping and, in a list with supply figures, sending workers to their places.
pub(crate) fn schedule(game: &Game, entries: &[Entry]) -> Result<Schedule, Stuck> {
    let is_by_supply = entries.iter().any(|entry| entry.supply.is_some());
    let is_routine =
        |&id: &OrderId| !game[id].show && game[id].releases.is_none() || is_by_supply && game.assigns_worker(id);
    let routine: Vec<_> =
        game.order_ids().filter(is_routine).filter(|&id| entries.iter().all(|it| it.order != id)).collect();
    let as_written = Scheduler::new(game, entries, &[]).run();
    if routine.is_empty() {
        return as_written;
    }
    let filled = Scheduler::new(game, entries, &routine).run();
    let merit = |result: &Result<Schedule, Stuck>| match result {
        Ok(schedule) => Ok(schedule.merit(game)),
        Err(stuck) => Err(stuck.entry),
    };
    match (merit(&as_written), merit(&filled)) {
        (Ok(plain), Ok(full)) if full > plain => filled,
        (Err(plain), Err(full)) if full > plain => filled,
        (Err(_), Ok(_)) => filled,
        _ => as_written,
    }
}

/// How good a schedule is. Greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    /// It breaks a rule at this tick, before its entries are all placed.
    Broken(Tick),
    /// It breaks a rule only after its last entry, which is placed at this tick.
    StopsShort(Reverse<Tick>),
    /// Its objective, negated if less is better.
    Valid(i128),
}

impl Schedule {
    fn merit(&self, game: &Game) -> Merit {
        let sign = if matches!(game.goal, Goal::Maximize { .. }) { 1 } else { -1 };
        let last = self.ticks.iter().flatten().max().copied().unwrap_or_default();
        match game.replay(&self.plan) {
            Ok(objective) => Merit::Valid(objective.saturating_mul(sign)),
            Err(broken) if broken.tick > last && !self.ticks.contains(&None) => Merit::StopsShort(Reverse(last)),
            Err(broken) => Merit::Broken(broken.tick),
        }
    }
}

/// Why the entries cannot be followed any further.
enum Halt {
    /// The plan is invalid whatever becomes of the rest, and replaying it will say why.
    Invalid,
    Stuck(OrderId, BrokenRule),
}

/// Plays the game while it places the entries that have no exact tick, each as early as it can be.
struct Scheduler<'a> {
    game: &'a Game,
    entries: &'a [Entry],
    routine: &'a [OrderId],
    /// In a list with supply figures, a time is only the earliest for its order.
    is_by_supply: bool,
    /// The entries that have an exact tick.
    fixed: Plan,
    state: State<'a>,
    /// The orders of the state's tick so far.
    batch: Vec<Placement>,
    placements: Vec<Placement>,
    implied: BTreeMap<OrderId, i128>,
}

impl<'a> Scheduler<'a> {
    fn new(game: &'a Game, entries: &'a [Entry], routine: &'a [OrderId]) -> Self {
        let is_by_supply = entries.iter().any(|entry| entry.supply.is_some());
        let fixed = |it: &Entry| Some(Placement { tick: exact(it, is_by_supply)?, order: it.order, count: it.count });
        let fixed = Plan::new(game.by, entries.iter().filter_map(fixed));
        let (batch, placements) = (fixed.at(Tick(0)).to_vec(), fixed.placements().to_vec());
        let (state, implied) = (State::new(game), BTreeMap::new());
        Self { game, entries, routine, is_by_supply, fixed, state, batch, placements, implied }
    }

    fn run(mut self) -> Result<Schedule, Stuck> {
        let (game, entries) = (self.game, self.entries);
        let mut ticks: Vec<_> = entries.iter().map(|entry| exact(entry, self.is_by_supply)).collect();
        let mut sequence: Vec<usize> = (0..entries.len()).collect();
        if entries.iter().all(|entry| entry.when.is_some()) {
            sequence.sort_by_key(|&index| entries[index].when.map(|when| when.first));
        }
        let mut not_before = Tick(0);
        for index in sequence {
            not_before = entries[index].when.map_or(not_before, |when| when.first);
            if ticks[index].is_some() {
                continue;
            }
            let placed = self.place_entry(&entries[index], not_before);
            let tick = self.state.tick();
            match placed {
                Ok(tick) => ticks[index] = Some(tick),
                Err(Halt::Stuck(order, rule)) => return Err(Stuck { entry: index, order, tick, rule }),
                Err(Halt::Invalid) => {
                    let plan = Plan::new(Tick(tick.0 + 1).min(game.by), self.placements);
                    return Ok(Schedule { plan, ticks, implied: self.implied });
                }
            }
        }
        self.keep_up_routine(ticks.iter().flatten().copied().max());
        Ok(Schedule { plan: with_earliest_end(game, self.placements), ticks, implied: self.implied })
    }

    /// Places the workers that the entry's supply figure implies, and then the entry. Returns its last tick.
    fn place_entry(&mut self, entry: &Entry, not_before: Tick) -> Result<Tick, Halt> {
        let (game, &Entry { order, count, .. }) = (self.game, entry);
        if let (Some(wanted), Some(worker)) = (entry.supply, game.worker()) {
            while self.state.supply_after(game, &self.batch).is_some_and(|in_use| in_use < wanted.into()) {
                self.place(worker, 1, Tick(0), None)?;
                *self.implied.entry(worker).or_default() += 1;
            }
        }
        // A time past the horizon, or a second in which the order is never possible, is left for the replay to refuse.
        let last = entry.when.filter(|when| !self.is_by_supply || when.first >= game.by).map(|when| when.last);
        let left = self.place(order, count, not_before, last)?;
        let tick = if left > 0 { self.state.tick().max(not_before) } else { self.state.tick() };
        if left > 0 {
            self.add(Placement { tick, order, count: left });
        }
        Ok(tick)
    }

    /// Places `count` of `order` as early as can be from `first` to `last`, and returns how many found no place.
    fn place(&mut self, order: OrderId, mut count: i128, first: Tick, last: Option<Tick>) -> Result<i128, Halt> {
        let by = self.game.by;
        loop {
            let tick = self.state.tick();
            if (first..by).contains(&tick) {
                count -= self.add_most(order, count);
            }
            if count == 0 || last.is_some_and(|last| tick >= last || tick.0 + 1 >= by.0) {
                return Ok(count);
            }
            if tick.0 + 1 >= by.0 {
                let blocked = play_past_deadlines(&mut self.state.clone(), &with(&self.batch, tick, order, 1)).err();
                return Err(Halt::Stuck(order, blocked.unwrap_or(BrokenRule::AfterTheEnd(order))));
            }
            self.play_tick()?;
            if self.routine.is_empty() {
                self.wait_for(order, last.unwrap_or(by).min(Tick(by.0 - 1)));
            }
        }
    }

    /// Skips ticks before `end` at which nothing is to be placed, and `order` is sure to be impossible.
    fn wait_for(&mut self, order: OrderId, end: Tick) {
        let tick = self.state.tick();
        let end = self.fixed.placements().get(self.fixed.before(tick).len()).map_or(end, |next| next.tick.min(end));
        self.state.jump_while_short(end, &[Placement { tick, order, count: 1 }]);
        self.batch = self.fixed.at(self.state.tick()).to_vec();
    }

    /// Goes on with the routine orders until the plan can end.
    fn keep_up_routine(&mut self, last_entry: Option<Tick>) {
        let is_reach = matches!(self.game.goal, Goal::Reach { .. });
        while !self.routine.is_empty() && self.state.tick() < self.game.by {
            let is_over = is_reach && Some(self.state.tick()) > last_entry && self.state.objective().is_ok();
            if is_over || self.play_tick().is_err() {
                return;
            }
        }
    }

    fn play_tick(&mut self) -> Result<(), Halt> {
        for &order in self.routine {
            let count = self.add_most(order, self.state.free_places(self.game, order).unwrap_or(MOST_ROUTINE));
            if count > 0 {
                *self.implied.entry(order).or_default() += count;
            }
        }
        play_past_deadlines(&mut self.state, &self.batch).or(Err(Halt::Invalid))?;
        self.batch = self.fixed.at(self.state.tick()).to_vec();
        Ok(())
    }

    /// Adds as many of `order` as can be placed at this tick, up to `wanted`, and returns how many.
    fn add_most(&mut self, order: OrderId, wanted: i128) -> i128 {
        let count = most_that_fit(&self.state, &self.batch, order, wanted);
        if count > 0 {
            self.add(Placement { tick: self.state.tick(), order, count });
        }
        count
    }

    fn add(&mut self, placement: Placement) {
        if placement.tick == self.state.tick() {
            self.batch = with(&self.batch, placement.tick, placement.order, placement.count);
        }
        self.placements.push(placement);
    }
}

/// The most of one routine order in a tick, since it may be free.
const MOST_ROUTINE: i128 = 1 << 30;

/// The tick of an entry that leaves no choice.
fn exact(entry: &Entry, is_by_supply: bool) -> Option<Tick> {
    entry.when.filter(|&When { first, last }| first == last && !is_by_supply).map(|when| when.first)
}

/// `batch` with `count` more of `order`.
fn with(batch: &[Placement], tick: Tick, order: OrderId, count: i128) -> Vec<Placement> {
    Plan::new(tick, batch.iter().copied().chain([Placement { tick, order, count }])).placements().to_vec()
}

/// The most of `order`, up to `wanted`, that can join `batch`.
fn most_that_fit(state: &State<'_>, batch: &[Placement], order: OrderId, wanted: i128) -> i128 {
    // Steps double and then halve, so the work follows the digits of the answer and not of `wanted`.
    let (mut count, mut step, mut rising) = (0, 1i128, true);
    while step > 0 {
        let fits = step <= wanted - count && can_play(state, &with(batch, state.tick(), order, count + step));
        count += if fits { step } else { 0 };
        rising &= fits;
        step = if rising { step.saturating_mul(2) } else { step / 2 };
    }
    count
}

/// A plan that ends as soon after its last order as the goal is met, or else at the horizon.
pub(crate) fn with_earliest_end(game: &Game, placements: Vec<Placement>) -> Plan {
    let whole = Plan::new(game.by, placements);
    if matches!(game.goal, Goal::Maximize { .. }) {
        return whole;
    }
    let first_end = whole.placements().last().map_or(Tick(0), |last| Tick(last.tick.0 + 1));
    let mut state = State::new(game);
    if state.play(&whole, first_end.min(game.by)).and_then(|()| state.play_to_goal(&whole, game.by)).is_err() {
        return whole;
    }
    Plan::new(state.tick(), whole.placements().iter().copied())
}
