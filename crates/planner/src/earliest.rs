//! The earliest tick at which a goal can be held.
//!
//! Under upkeep a goal that can be held at one tick may be out of reach at the next, so in general each tick is ruled
//! out on its own. A tick that is hard to decide is left open while later, easier ones give a first plan. Where ticks
//! are many, annealing finds the plans, and a proof under the kind rules rules out a tick and all before it at once.

use warcouncil_economy::{Amounts, Plan, Tick};

use crate::budget::Work;
use crate::machine::terms;
use crate::problem::Demand;
use crate::search::{Kind, Portfolio, Search, Turn, lineup};
use crate::sequence::{self, Aim, Annealing, Proof};
use crate::solve::{FIRST_TURN, LONGEST_TURN, Session};
use crate::{Found, Method, Outcome, SolveError};

/// The most ticks that are searched side by side.
const MOST_OPEN: usize = 6;

pub struct Earliest<'a> {
    session: &'a Session<'a>,
    amounts: &'a Amounts,
    /// Every tick before this is ruled out, except those that are open or given up.
    next: u32,
    open: Vec<Portfolio<'a>>,
    given_up: Option<u32>,
    best: Option<Found>,
    annealing: Option<Annealing>,
    /// The proof that is to rule out a whole run of ticks, and how many have been begun.
    sweep: Option<Portfolio<'a>>,
    sweeps: u32,
    /// The kind rules allow a plan by this tick, so no sweep can rule it out.
    unsweepable: u32,
}

impl<'a> Earliest<'a> {
    pub fn new(session: &'a Session<'a>, amounts: &'a Amounts) -> Self {
        let next = session.game.deadlines().last().map_or(0, |last| last.at.0).max(session.start.tick().0);
        let (open, given_up, best, annealing, sweep) = (Vec::new(), None, None, None, None);
        Self { session, amounts, next, open, given_up, best, annealing, sweep, sweeps: 0, unsweepable: u32::MAX }
    }

    pub fn search(mut self) -> Result<Outcome, SolveError> {
        let budget = self.session.budget;
        let (list_share, tick_share) = self.prepare();
        let mut work = 0;
        while self.bound() < self.end() {
            let can_go_on = self.annealing.is_some() || !self.open.is_empty() || self.can_open();
            if budget.is_spent() || !can_go_on {
                return Ok(Outcome::Stopped {
                    bound: Some(self.bound().into()),
                    limit: self.session.limit(),
                    best: self.best,
                });
            }
            let turn = (work / 8).clamp(4 * FIRST_TURN, LONGEST_TURN);
            work += turn;
            if list_share > 0 && work * list_share >= 4 * LONGEST_TURN * (4 - list_share) {
                self.anneal(turn * list_share / 4);
                self.sweep(turn * list_share / 4)?;
            }
            if tick_share > 0 && work * tick_share >= LONGEST_TURN * (4 - tick_share) {
                self.search_ticks(turn * tick_share / 4)?;
            }
            budget.report(|| (self.best.as_ref().map(|best| best.objective), Some(self.bound().into())));
        }
        Ok(self.best.map_or(Outcome::Infeasible, Outcome::Optimal))
    }

    /// Skips the ticks that are plainly too early. Returns the shares of work, in quarters, for lists and for ticks.
    fn prepare(&mut self) -> (Work, Work) {
        let (session, method) = (self.session, self.session.budget.options.method);
        let demands = self.amounts.iter().map(|&amount| Demand::at_least(session.game.by().0, amount)).collect();
        let whole = session.problem(session.game.by().0, Vec::new(), demands);
        let uses_lists = method == Method::Sequence || (method == Method::Fast && whole.is_long());
        let machine = uses_lists.then(|| sequence::machine_for(&whole)).flatten();
        let Some((machine, Ok(amounts))) = machine.map(|machine| (machine, terms(self.amounts, 1))) else {
            return (0, 4);
        };
        self.annealing =
            (method == Method::Fast).then(|| Annealing::new(machine, Aim::Earliest { amounts, from: self.next }));
        let mut step = 1;
        while step > 0 && !session.budget.is_spent() {
            let tick = self.next + step - 1;
            let is_too_early = tick < self.end() && self.is_plainly_too_early(tick);
            (self.next, step) = if is_too_early { (tick + 1, step * 2) } else { (self.next, step / 2) };
        }
        match method {
            _ if method == Method::Sequence || whole.is_fine_grained() => (4, 1),
            _ => (1, 4),
        }
    }

    fn is_plainly_too_early(&self, tick: u32) -> bool {
        let (problem, least) = self.session.holding(tick, self.amounts, Vec::new());
        sequence::machine_for(&problem).is_some_and(|machine| Proof::new(machine, least).bound() < least)
    }

    /// No plan ends before this tick.
    fn bound(&self) -> u32 {
        self.open.iter().map(|portfolio| portfolio.problem.end).chain(self.given_up).fold(self.next, u32::min)
    }

    /// A plan is only wanted if it ends before this tick.
    fn end(&self) -> u32 {
        self.best.as_ref().map_or(self.session.game.by().0 + 1, |best| best.plan.ticks().0)
    }

    fn can_open(&self) -> bool {
        self.next < self.end() && self.open.len() < MOST_OPEN && self.given_up.is_none()
    }

    fn improve(&mut self, found: Found) {
        let end = found.plan.ticks().0;
        if end < self.end() {
            self.open.retain(|portfolio| portfolio.problem.end < end);
            self.best = Some(found);
        }
    }

    fn anneal(&mut self, work: Work) {
        let Some(plan) = self.annealing.as_mut().and_then(|it| it.walk(work, self.session.budget)) else { return };
        self.offer(&plan);
    }

    /// Keeps a plan, cut short at the first tick at which it holds the goal, if it is valid that far.
    fn offer(&mut self, plan: &Plan) {
        let mut state = self.session.start.clone();
        while state.objective().is_err() {
            if state.tick() >= plan.ticks() || state.step(plan.at(state.tick())).is_err() {
                return;
            }
        }
        let Tick(end) = state.tick();
        if end < self.end() {
            let (problem, least) = self.session.holding(end, self.amounts, Vec::new());
            self.improve(self.session.finished(&problem, &problem.plan(plan.before(Tick(end)).iter().copied()), least));
        }
    }

    fn sweep(&mut self, work: Work) -> Result<(), SolveError> {
        let (bound, last) = (self.bound(), self.end().min(self.unsweepable));
        self.sweep.take_if(|sweep| !(bound..last).contains(&sweep.problem.end));
        if self.sweep.is_none() && bound < last {
            // The work grows steeply with the tick, so a few cheap sweeps give a bound in case the last never ends.
            self.sweeps += 1;
            let is_last = self.sweeps > 3 && self.best.is_some() && last == self.end();
            let tick = if is_last { last - 1 } else { bound + ((last - bound) / 2).min(bound / 4) };
            self.sweep =
                Some(self.session.portfolio_holding(tick, self.amounts, Vec::new(), |_| vec![(Kind::Proof, 0, 1)]));
        }
        let Some(mut sweep) = self.sweep.take() else { return Ok(()) };
        match (sweep.advance(work, self.session.budget)?, &sweep.incumbent.best) {
            (_, Some((_, plan))) => self.offer(plan),
            (Turn::Paused, _) => self.sweep = Some(sweep),
            (Turn::Finished, _) => {
                self.next = self.next.max(sweep.problem.end + 1);
                self.open.retain(|portfolio| portfolio.problem.end > sweep.problem.end);
                self.given_up.take_if(|tick| *tick <= sweep.problem.end);
            }
            _ => self.unsweepable = sweep.problem.end,
        }
        Ok(())
    }

    fn search_ticks(&mut self, work: Work) -> Result<(), SolveError> {
        let method = self.session.budget.options.method;
        let by_ticks = |problem: &crate::problem::Problem| {
            let mut lineup = lineup(problem, method);
            lineup.retain(|member| !matches!(member.0, Kind::Annealing | Kind::Proof));
            lineup
        };
        if self.can_open()
            && (self.open.is_empty() || self.best.is_some() || work * self.open.len() as Work >= LONGEST_TURN / 4)
        {
            self.open.push(self.session.portfolio_holding(self.next, self.amounts, Vec::new(), by_ticks));
            self.next += 1;
        }
        let mut index = 0;
        while index < self.open.len() {
            let turn = self.open[index].advance(work, self.session.budget)?;
            if turn == Turn::Paused {
                index += 1;
                continue;
            }
            let portfolio = self.open.remove(index);
            match &portfolio.incumbent.best {
                Some((_, plan)) => self.offer(plan),
                None if turn == Turn::Finished => {}
                None => self.given_up = Some(self.given_up.unwrap_or(u32::MAX).min(portfolio.problem.end)),
            }
        }
        Ok(())
    }
}
