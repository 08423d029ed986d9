//! A game in progress that jumps from one event to the next, for orders that are each placed as early as can be.
//!
//! Between events incomes are steady, which holds unless something that is yielded yields in its turn.

use crate::model::{CompiledOrder, CompiledRules, Terms};

/// Far enough that no horizon reaches it, and near enough to add to.
pub const NEVER: u32 = u32::MAX / 2;

/// Which rules are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The game's own.
    Exact,
    /// The game's own, except that a missed deadline is only counted.
    SoftDeadlines,
    /// Kinder ones, under which sooner is always better: there is no upkeep, loss or cap, and what has been paid away
    /// goes on yielding and counting as held. Whatever a true plan does, it does under these too.
    Relaxed,
}

/// Why an order cannot be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// No wait brings enough of this item.
    Lacks(usize),
    /// It would come too late to help, or is past its limit.
    Pointless,
    /// A rule breaks on the way, and the timeline is of no further use.
    Broken,
}

#[derive(Debug)]
pub struct Simulator {
    rules: Mode,
    pub tick: u32,
    /// What can be paid with. Amounts saturate.
    pub stock: Vec<i64>,
    /// What yields, is required and is used. Under the true rules this is the stock.
    pub held: Vec<i64>,
    pub in_use: Vec<i64>,
    /// What each item gains at a payout.
    pub income: Vec<i64>,
    pub placed: Vec<i64>,
    /// The tick and the recipe of each delivery to come, the latest first.
    pub arriving: Vec<(u32, u32)>,
    /// The first of the machine's fixtures that is still to come.
    pub fixture: usize,
    /// What deadlines asked for and is not yet held. Only [`Mode::SoftDeadlines`] goes on with any.
    overdue: Terms,
    /// The ticks that each of those has been overdue, summed.
    pub lateness: u64,
}

impl Clone for Simulator {
    fn clone(&self) -> Self {
        let (stock, held, in_use) = (self.stock.clone(), self.held.clone(), self.in_use.clone());
        let (income, placed, arriving) = (self.income.clone(), self.placed.clone(), self.arriving.clone());
        Self { stock, held, in_use, income, placed, arriving, overdue: self.overdue.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        (self.rules, self.tick, self.fixture) = (other.rules, other.tick, other.fixture);
        self.stock.copy_from_slice(&other.stock);
        self.held.copy_from_slice(&other.held);
        self.in_use.copy_from_slice(&other.in_use);
        self.income.copy_from_slice(&other.income);
        self.placed.copy_from_slice(&other.placed);
        self.arriving.clone_from(&other.arriving);
        self.overdue.clone_from(&other.overdue);
        self.lateness = other.lateness;
    }
}

impl Simulator {
    pub fn new(machine: &CompiledRules, rules: Mode) -> Self {
        let nothing = vec![0; machine.item_count];
        let mut timeline = Self {
            rules,
            tick: machine.first_tick,
            stock: nothing.clone(),
            held: nothing.clone(),
            in_use: nothing.clone(),
            income: nothing,
            placed: vec![0; machine.recipes.len()],
            arriving: Vec::new(),
            overdue: Vec::new(),
            lateness: 0,
            fixture: machine.fixtures.len() - machine.fixtures_after(machine.first_tick).len(),
        };
        machine.start.iter().enumerate().for_each(|(item, &amount)| timeline.change(machine, item, amount));
        machine.tied_up.iter().flat_map(|(_, uses)| uses).for_each(|&(item, amount)| timeline.in_use[item] += amount);
        timeline
    }

    /// Adds to an item, or takes from it.
    #[inline]
    pub fn change(&mut self, machine: &CompiledRules, item: usize, amount: i64) {
        self.stock[item] = add(self.stock[item], amount);
        if amount < 0 && self.rules == Mode::Relaxed {
            return;
        }
        self.held[item] = add(self.held[item], amount);
        for &(target, each) in &machine.yields_of[item] {
            if each > 0 || self.rules != Mode::Relaxed {
                self.income[target] = add(self.income[target], each.saturating_mul(amount));
            }
        }
    }

    /// The tick of the next delivery or fixture.
    #[inline]
    pub fn next_event(&self, machine: &CompiledRules) -> u32 {
        let fixture = machine.fixtures.get(self.fixture).map_or(NEVER, |fixture| fixture.tick);
        self.arriving.last().map_or(NEVER, |arrival| arrival.0).min(fixture)
    }

    /// The tick at which the present income has made up for `shortfall` of an item.
    #[inline]
    pub fn tick_with(&self, machine: &CompiledRules, item: usize, shortfall: i64) -> u32 {
        if shortfall <= 0 {
            return self.tick;
        }
        if self.income[item] <= 0 {
            return NEVER;
        }
        let payouts = (shortfall as u64).div_ceil(self.income[item] as u64).min(NEVER.into());
        let last_payout = if machine.payout == 1 { self.tick } else { self.tick - self.tick % machine.payout };
        (u64::from(last_payout) + payouts * u64::from(machine.payout)).min(NEVER.into()) as u32
    }

    /// When the present income allows an order, and the item that it waits for longest.
    #[inline]
    fn ready(&self, machine: &CompiledRules, recipe: &CompiledOrder, price: &[(usize, i64)]) -> (u32, usize) {
        let mut latest = (self.tick, 0);
        let mut wait_for = |item: usize, shortfall: i64| {
            if shortfall > 0 && latest.0 < NEVER {
                latest = latest.max((self.tick_with(machine, item, shortfall), item));
            }
        };
        recipe.requires.iter().for_each(|&(item, amount)| wait_for(item, amount - self.held[item]));
        recipe.uses.iter().for_each(|&(item, amount)| wait_for(item, amount - (self.held[item] - self.in_use[item])));
        for &(item, amount) in price {
            let tied = if self.rules != Mode::Relaxed { self.in_use[item] } else { 0 };
            wait_for(item, amount - (self.stock[item] - tied));
        }
        latest
    }

    /// Waits until the recipe at `index` can be placed, and places it. Time may have passed even if that fails.
    pub fn place(&mut self, machine: &CompiledRules, index: usize) -> Result<(), Hindrance> {
        let recipe = &machine.recipes[index];
        let price = recipe.price(self.placed[index]).ok_or(Hindrance::Pointless)?;
        loop {
            let (ready, item) = self.ready(machine, recipe, price);
            let event = self.next_event(machine);
            if ready == NEVER && !self.expects(machine, item) {
                return Err(Hindrance::Lacks(item));
            }
            if ready.min(event) >= recipe.useful_before {
                return Err(Hindrance::Pointless);
            }
            if ready == self.tick {
                break;
            }
            self.step(machine, ready.min(event))?;
        }
        price.iter().for_each(|&(item, amount)| self.change(machine, item, -amount));
        self.begin(recipe, index);
        Ok(())
    }

    /// Starts an order that has been paid for.
    #[inline]
    pub fn begin(&mut self, recipe: &CompiledOrder, index: usize) {
        recipe.uses.iter().for_each(|&(item, amount)| self.in_use[item] = add(self.in_use[item], amount));
        self.placed[index] += 1;
        let arrival = (self.tick + recipe.time as u32, index as u32);
        self.arriving.insert(self.arriving.partition_point(|&other| other > arrival), arrival);
    }

    /// Whether some event to come may bring more of an item, or free some.
    pub fn expects(&self, machine: &CompiledRules, item: usize) -> bool {
        self.fixture < machine.fixtures.len() && machine.last_windfall > self.tick
            || self.arriving.iter().any(|&(_, index)| machine.recipes[index as usize].helps[item])
    }

    pub fn wait_until(&mut self, machine: &CompiledRules, tick: u32) -> Result<(), Hindrance> {
        while self.tick < tick {
            self.step(machine, self.next_event(machine).min(tick))?;
        }
        Ok(())
    }

    /// Goes on to `tick`, which is no later than the next event.
    pub fn step(&mut self, machine: &CompiledRules, tick: u32) -> Result<(), Hindrance> {
        let payouts = i64::from(machine.payouts_between(self.tick, tick));
        for &item in &machine.yielded {
            let earned = self.income[item].saturating_mul(payouts);
            self.stock[item] = add(self.stock[item], earned);
            self.held[item] = add(self.held[item], earned);
        }
        self.lateness += u64::from(tick - self.tick) * self.overdue.len() as u64;
        self.tick = tick;
        while let Some((_, index)) = self.arriving.pop_if(|arrival| arrival.0 == tick) {
            let recipe = &machine.recipes[index as usize];
            recipe.gives.iter().for_each(|&(item, amount)| self.change(machine, item, amount));
            recipe.uses.iter().for_each(|&(item, amount)| self.in_use[item] -= amount);
        }
        let fixture = machine.fixtures.get(self.fixture).filter(|fixture| fixture.tick == tick);
        if let Some(fixture) = fixture {
            self.fixture += 1;
            let is_true = self.rules != Mode::Relaxed;
            let changes = fixture.change.iter().filter(|(_, amount)| *amount > 0 || is_true);
            changes.for_each(|&(item, amount)| self.change(machine, item, amount));
            let freed = machine.tied_up.iter().filter(|(until, _)| *until == tick).flat_map(|(_, uses)| uses);
            freed.for_each(|&(item, amount)| self.in_use[item] -= amount);
        }
        if self.rules != Mode::Relaxed {
            self.cap(machine)?;
        }
        // The constraints of the last tick are part of the goal, and are judged with it.
        let constraints = fixture.iter().filter(|_| tick < machine.end).flat_map(|fixture| &fixture.constraints);
        self.overdue.extend(constraints.map(|&(item, least, _)| (item, least)));
        self.overdue.retain(|&(item, least)| self.held[item] < least);
        self.lateness += u64::from(!self.overdue.is_empty());
        if self.overdue.is_empty() || self.rules == Mode::SoftDeadlines { Ok(()) } else { Err(Hindrance::Broken) }
    }

    pub fn overdue(&self) -> &[(usize, i64)] {
        &self.overdue
    }

    fn cap(&mut self, machine: &CompiledRules) -> Result<(), Hindrance> {
        for (item, stores) in &machine.caps {
            let room = stores.iter().fold(0, |room, &(store, each)| add(room, each.saturating_mul(self.stock[store])));
            if self.stock[*item] > room {
                self.change(machine, *item, room - self.stock[*item]);
            }
        }
        let is_solvent = machine.yielded.iter().all(|&item| self.stock[item] >= 0);
        if is_solvent { Ok(()) } else { Err(Hindrance::Broken) }
    }
}

/// A saturated amount stays so: it stands for "at least this much".
#[inline]
pub fn add(amount: i64, change: i64) -> i64 {
    if amount == i64::MAX { amount } else { amount.saturating_add(change).max(i64::MIN / 2) }
}
