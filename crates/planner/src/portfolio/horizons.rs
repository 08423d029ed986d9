//! The earliest tick at which a goal can be held.
//!
//! Under upkeep a goal that can be held at one tick may be out of reach at the next, so in general each tick is ruled
//! out on its own. A tick that is hard to decide is left open while later, easier ones give a first plan. Where ticks
//! are many, annealing finds the plans, and a proof under the kind rules rules out a tick and all before it at once.

use warcouncil_economy::{Amounts, Plan, Tick};

use crate::budget::Work;
use crate::heuristics::Annealing;
use crate::model::terms;
use crate::model::{Incumbent, StockConstraint};
use crate::portfolio::schedule::{Kind, Share, is_fine_grained, is_long, lineup};
use crate::provers::lists::{self as sequence, Aim, ListSearch as Proof};
use crate::questions::solve::{Session, turn_length};
use crate::search::{Portfolio, Search, Status};
use crate::{Found, Method, Outcome, SolveError};

/// The most ticks that are searched side by side.
const MOST_OPEN: usize = 6;

/// A tick that is not decided with this much work gets company.
const PATIENCE: Work = 30_000;

/// Annealing may start from a plan this many times too slow.
const LEEWAY: u32 = 16;

/// The three kinds of work, which take turns.
#[derive(Clone, Copy)]
enum Lane {
    Annealing,
    Sweeps,
    Ticks,
}

pub struct Earliest<'a> {
    session: &'a Session<'a>,
    amounts: &'a Amounts,
    /// Every tick before this is ruled out, except those that are open or given up.
    next: u32,
    open: Vec<Portfolio<'a>>,
    /// The turns that ticks have had since none was open, and the work in them.
    undecided: (u32, Work),
    given_up: Option<u32>,
    best: Option<Plan>,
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
        Self {
            session,
            amounts,
            next,
            open,
            undecided: (0, 0),
            given_up,
            best,
            annealing,
            sweep,
            sweeps: 0,
            unsweepable: u32::MAX,
        }
    }

    pub fn search(mut self) -> Result<Outcome, SolveError> {
        let budget = self.session.budget;
        let (mut lanes, mut work) = (self.prepare(), 0);
        while self.bound() < self.end() {
            let next = lanes.iter_mut().filter(|(lane, _)| self.has_work(*lane)).min_by_key(|(_, share)| share.along);
            let Some((lane, share)) = next.filter(|_| !budget.is_spent()) else {
                let (bound, limit) = (Some(self.bound().into()), self.session.limit());
                return Ok(Outcome::Stopped { best: self.found(), bound, limit });
            };
            let (result, done) = budget.metered(|| match lane {
                Lane::Annealing => Ok(self.anneal(turn_length(work))),
                Lane::Sweeps => self.sweep(turn_length(work)),
                Lane::Ticks => self.search_ticks(turn_length(work)),
            });
            result?.into_iter().for_each(|plan| self.offer(&plan));
            share.charge(done);
            work += done;
            budget.report(|| (self.best.as_ref().map(|best| best.ticks().0.into()), Some(self.bound().into())));
        }
        Ok(self.found().map_or(Outcome::Infeasible, Outcome::Optimal))
    }

    /// Chooses the lanes, and skips the ticks that are plainly too early.
    fn prepare(&mut self) -> Vec<(Lane, Share)> {
        let (session, method) = (self.session, self.session.budget.options.method);
        let holding_at = |end: u32| {
            session.problem(
                end,
                Vec::new(),
                self.amounts.iter().map(|&it| StockConstraint::at_least(end, it)).collect(),
            )
        };
        let whole = holding_at(session.game.by().0);
        let machine = matches!(method, Method::Fast | Method::Sequence)
            .then(|| sequence::machine_for(&holding_at(LEEWAY * whole.end)))
            .flatten();
        let (full, one_in) = (Share::FULL, Share::one_in);
        let (Some(machine), Ok(amounts)) = (machine, terms(self.amounts, 1)) else { return vec![(Lane::Ticks, full)] };
        self.annealing = Some(Annealing::new(machine, Aim::Earliest { amounts, from: self.next }));
        if method == Method::Fast && !is_long(&whole) {
            return vec![(Lane::Ticks, full), (Lane::Annealing, one_in(16).after(200))];
        }
        let mut step = 1;
        while step > 0 && !session.budget.is_spent() {
            let tick = self.next + step - 1;
            let is_too_early = tick < self.end() && self.is_plainly_too_early(tick);
            (self.next, step) = if is_too_early { (tick + 1, step * 2) } else { (self.next, step / 2) };
        }
        if method == Method::Sequence {
            vec![(Lane::Sweeps, full), (Lane::Ticks, full.after(20))]
        } else if is_fine_grained(&whole) {
            // The relaxation is of no use where there are thousands of ticks.
            let ticks = if self.next - whole.first_tick() < 1_000 { full.after(30) } else { one_in(16).after(500) };
            vec![(Lane::Annealing, full), (Lane::Sweeps, full), (Lane::Ticks, ticks)]
        } else {
            vec![(Lane::Ticks, full), (Lane::Annealing, one_in(8).after(100)), (Lane::Sweeps, one_in(8).after(200))]
        }
    }

    fn has_work(&self, lane: Lane) -> bool {
        match lane {
            Lane::Annealing => true,
            Lane::Sweeps => self.bound() < self.unsweepable,
            Lane::Ticks => !self.open.is_empty() || self.can_open(),
        }
    }

    fn is_plainly_too_early(&self, tick: u32) -> bool {
        let (problem, least) = self.session.holding(tick, self.amounts, Vec::new());
        Proof::new(&problem, least).is_some_and(|proof| proof.bound() < least)
    }

    /// No plan ends before this tick.
    fn bound(&self) -> u32 {
        self.open.iter().map(|portfolio| portfolio.problem.end).chain(self.given_up).fold(self.next, u32::min)
    }

    /// A plan is only wanted if it ends before this tick.
    fn end(&self) -> u32 {
        self.best.as_ref().map_or(self.session.game.by().0 + 1, |best| best.ticks().0)
    }

    fn can_open(&self) -> bool {
        self.next < self.end() && self.open.len() < MOST_OPEN && self.given_up.is_none()
    }

    fn anneal(&mut self, work: Work) -> Option<Plan> {
        self.annealing.as_mut()?.walk(work, self.session.budget).filter(|plan| plan.ticks().0 < self.end())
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
            self.best = Some(Plan::new(Tick(end), plan.before(Tick(end)).iter().copied()));
            self.open.retain(|portfolio| portfolio.problem.end < end);
        }
    }

    fn found(&self) -> Option<Found> {
        let plan = self.best.as_ref()?;
        let (problem, least) = self.session.holding(plan.ticks().0, self.amounts, Vec::new());
        Some(self.session.finished(&problem, plan, least))
    }

    /// The search for a plan that ends at `tick`: by the proof on lists if `is_sweep`, else by all that go tick by tick.
    fn portfolio(&self, tick: u32, is_sweep: bool) -> Portfolio<'a> {
        let (mut problem, least) = self.session.holding(tick, self.amounts, Vec::new());
        let mut members = lineup(&problem, self.session.budget.options.method);
        members.retain(|member| !matches!(member.0, Kind::Annealing | Kind::Proof));
        problem.memory /= if is_sweep { 2 } else { 2 * MOST_OPEN };
        let members = if is_sweep { vec![(Kind::Proof, Share::FULL)] } else { members };
        Portfolio::new(problem, Incumbent::seeking_any(least), members)
    }

    fn sweep(&mut self, work: Work) -> Result<Option<Plan>, SolveError> {
        let (bound, last) = (self.bound(), self.end().min(self.unsweepable));
        let mut sweep =
            self.sweep.take().filter(|sweep| (bound..last).contains(&sweep.problem.end)).unwrap_or_else(|| {
                // The work grows steeply with the tick, so a few cheap sweeps give a bound in case the last never ends.
                self.sweeps += 1;
                let is_last = self.sweeps > 3 && self.best.is_some() && last == self.end();
                self.portfolio(if is_last { last - 1 } else { bound + ((last - bound) / 2).min(bound / 4) }, true)
            });
        match sweep.advance(work, self.session.budget)? {
            _ if sweep.incumbent.is_satisfied() => return Ok(sweep.incumbent.best.map(|best| best.1)),
            Status::Paused => self.sweep = Some(sweep),
            Status::Finished => {
                self.next = self.next.max(sweep.problem.end + 1);
                self.open.retain(|portfolio| portfolio.problem.end > sweep.problem.end);
                self.given_up.take_if(|tick| *tick <= sweep.problem.end);
            }
            _ => self.unsweepable = sweep.problem.end,
        }
        Ok(None)
    }

    /// Gives an open tick a turn. The earliest gets every second turn, the next every fourth, and so on.
    fn search_ticks(&mut self, work: Work) -> Result<Option<Plan>, SolveError> {
        self.undecided.0 += 1;
        let mut index = self.undecided.0.trailing_zeros() as usize;
        if self.open.is_empty() || (index >= self.open.len() && self.undecided.1 > PATIENCE && self.can_open()) {
            self.open.push(self.portfolio(self.next, false));
            (self.next, index) = (self.next + 1, self.open.len() - 1);
        }
        let (index, budget) = (if index < self.open.len() { index } else { 0 }, self.session.budget);
        let (turn, done) = budget.metered(|| self.open[index].advance(work.min(PATIENCE), budget));
        self.undecided.1 += done;
        let turn = turn?;
        if turn == Status::Paused {
            return Ok(None);
        }
        let Portfolio { problem, incumbent, .. } = self.open.remove(index);
        if turn != Status::Finished {
            self.given_up = Some(self.given_up.map_or(problem.end, |tick| tick.min(problem.end)));
        } else if self.open.is_empty() {
            self.undecided = (0, 0);
        }
        Ok(incumbent.best.map(|best| best.1))
    }
}
