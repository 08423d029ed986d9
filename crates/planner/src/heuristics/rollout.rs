//! Plays a list of orders under the true rules, and mends it on the way so that nearly every list is a plan.

use super::Aim;
use crate::model::CompiledRules;
use crate::model::simulator::{Hindrance, Mode, NEVER, Simulator};

/// Plans with more orders than this are left to the other searches.
pub const LONGEST: usize = 400;
/// A list that is only continued, and not changed, may grow to this.
const LONGEST_CONTINUED: usize = 200_000;
/// The longest chain of missing prerequisites that is filled in.
const DEEPEST: u32 = 12;

/// What a list comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The value at the end, or minus the tick at which the goal is held.
    pub score: i128,
    /// Less than a point, to tell apart plans with the same score.
    pub promise: f64,
    pub end: u32,
    /// How badly it misses its deadlines. It is only a plan if this is 0.
    pub lateness: u64,
}

pub struct Rollout<'a> {
    machine: &'a CompiledRules,
    aim: &'a Aim,
    start: Simulator,
    now: Simulator,
    /// The orders as they were placed: the recipe and the tick.
    pub placed: Vec<(u16, u32)>,
    /// For each item, the cheapest recipe that brings it.
    suppliers: Vec<Option<usize>>,
    pub steps: u64,
}

impl<'a> Rollout<'a> {
    pub fn new(machine: &'a CompiledRules, aim: &'a Aim, rules: Mode) -> Self {
        let start = Simulator::new(machine, rules);
        let supplier = |item: usize| {
            let brings = |&(given, _): &(usize, i64)| {
                given == item || machine.yields_of[given].iter().any(|&(target, each)| target == item && each > 0)
            };
            let recipes = machine.recipes.iter().enumerate();
            let candidates =
                recipes.filter(|(_, it)| it.gives.iter().any(brings) && it.cost.iter().all(|c| c.0 != item));
            let price = |cost: &[(usize, i64)]| cost.iter().fold(0, |sum: i64, term| sum.saturating_add(term.1));
            candidates.min_by_key(|(_, recipe)| price(&recipe.cost)).map(|(index, _)| index)
        };
        let suppliers = (0..machine.item_count).map(supplier).collect();
        Self { machine, aim, now: start.clone(), start, placed: Vec::new(), suppliers, steps: 0 }
    }

    /// `None` if the list cannot be made a plan, or cannot hold its goal by `latest`.
    pub fn play(&mut self, list: &[u16], latest: u32) -> Option<Verdict> {
        self.now.clone_from(&self.start);
        self.placed.clear();
        for &index in list {
            if self.place(index.into(), 0) == Err(Hindrance::Broken) || self.now.tick >= latest {
                return None;
            }
        }
        match self.aim {
            Aim::Earliest { amounts, from } => self.reach(amounts, *from, latest),
            Aim::Most => self.finish(),
        }
    }

    fn place(&mut self, index: usize, depth: u32) -> Result<(), Hindrance> {
        loop {
            self.steps += 1 + self.now.arriving.len() as u64 / 16;
            match self.now.place(self.machine, index) {
                Ok(()) if self.placed.len() >= LONGEST => return Err(Hindrance::Broken),
                Ok(()) => break,
                Err(Hindrance::Lacks(item)) if depth < DEEPEST => self.supply(item, depth + 1)?,
                Err(hindrance) => return Err(hindrance),
            }
        }
        self.placed.push((index as u16, self.now.tick));
        Ok(())
    }

    fn supply(&mut self, item: usize, depth: u32) -> Result<(), Hindrance> {
        self.place(self.suppliers[item].ok_or(Hindrance::Pointless)?, depth)
    }

    /// Orders what is still missing of `amounts`, other than what income brings.
    fn order_missing(&mut self, amounts: impl Iterator<Item = (usize, i64)>) -> Option<()> {
        let machine = self.machine;
        for (item, amount) in amounts {
            loop {
                let gives = self.now.arriving.iter().flat_map(|&(_, index)| &machine.recipes[index as usize].gives);
                let windfalls = machine.fixtures[self.now.fixture..].iter().flat_map(|fixture| &fixture.change);
                let coming = gives.chain(windfalls).filter(|term| term.0 == item);
                let is_earned =
                    machine.is_yielded(item) && (self.now.income[item] > 0 || self.now.expects(machine, item));
                if is_earned || coming.fold(self.now.stock[item], |sum, term| sum.saturating_add(term.1)) >= amount {
                    break;
                }
                self.supply(item, 0).ok()?;
            }
        }
        Some(())
    }

    fn meet_deadlines(&mut self) -> Option<()> {
        let constraints = self.machine.fixtures[self.now.fixture..].iter().flat_map(|fixture| &fixture.constraints);
        self.order_missing(
            self.now.overdue().to_vec().into_iter().chain(constraints.map(|&(item, least, _)| (item, least))),
        )
    }

    fn reach(&mut self, amounts: &[(usize, i64)], from: u32, latest: u32) -> Option<Verdict> {
        self.meet_deadlines()?;
        let from = from.max(self.order_missing(amounts.iter().copied()).map(|()| self.now.tick)?);
        let from = from.max(self.placed.last().map_or(0, |last| last.1 + 1));
        loop {
            let tick_with = |&(item, amount): &(usize, i64)| {
                self.now.tick_with(self.machine, item, amount.saturating_sub(self.now.stock[item]))
            };
            let ready = amounts.iter().map(tick_with).fold(from.max(self.now.tick), u32::max);
            if ready == self.now.tick {
                let promise = -0.9 * self.placed.len() as f64 / LONGEST as f64;
                return Some(Verdict { score: -i128::from(ready), promise, end: ready, lateness: self.now.lateness });
            }
            let next = ready.min(self.now.next_event(self.machine));
            (next <= latest && next < NEVER).then_some(())?;
            self.now.step(self.machine, next).ok()?;
        }
    }

    /// Plays a list that is a plan, then repeats its last scoring order for as long as that can be placed.
    pub fn continued(&mut self, list: impl Iterator<Item = u16>) -> Option<Verdict> {
        self.now.clone_from(&self.start);
        self.placed.clear();
        list.map(usize::from).try_for_each(|index| self.place(index, 0)).ok()?;
        let (index, _) = self.last_scoring()?;
        while self.placed.len() < LONGEST_CONTINUED && self.now.arriving.len() < LONGEST {
            match self.now.place(self.machine, index.into()) {
                Ok(()) => self.placed.push((index, self.now.tick)),
                Err(Hindrance::Broken) => return None,
                Err(_) => break,
            }
        }
        self.finish()
    }

    fn last_scoring(&self) -> Option<(u16, u32)> {
        let is_wanted = |term: &(usize, i64)| self.machine.weights.iter().any(|it| it.0 == term.0 && it.1 > 0);
        let scores = |&(index, _): &(u16, u32)| self.machine.recipes[usize::from(index)].gives.iter().any(is_wanted);
        self.placed.iter().copied().rfind(scores)
    }

    fn finish(&mut self) -> Option<Verdict> {
        let machine = self.machine;
        self.meet_deadlines()?;
        // The sooner the last scoring order is placed, the nearer the plan is to fitting in another.
        let last = self.last_scoring().map_or(machine.end, |last| last.1);
        let promise = 0.9 * f64::from(machine.end - last) / f64::from(machine.end - machine.first_tick + 1);
        self.now.wait_until(machine, machine.end).ok()?;
        Some(Verdict { score: machine.value(&self.now.stock), promise, end: machine.end, lateness: self.now.lateness })
    }
}
