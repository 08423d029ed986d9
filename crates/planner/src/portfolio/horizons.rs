//! Provers for a target, which put it as problems with a fixed horizon and exclude ticks from the earliest on.
//!
//! Under upkeep a target that can be held at one tick may be out of reach at the next, so in general each tick is
//! excluded on its own. In the monotone relaxation what is gained is never lost, so a horizon that is infeasible there
//! excludes all earlier ones too.

use warcouncil_economy::Amounts;

use super::{Portfolio, Strategy, schedule};
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Origin, Problem};
use crate::provers::lists::ListSearch;
use crate::search::{Search, Status};

/// The most horizons that are searched side by side.
const MOST_OPEN: usize = 6;
/// After this much work on horizons that stay undecided, the next is opened too.
const PATIENCE: Work = 30_000;
/// Excluding the tick before the best plan's is the whole proof, but may never end. So this many earlier and cheaper
/// horizons go first, and give a bound.
const WARM_UPS: u32 = 3;

/// The ticks at which a wanted plan may yet end.
struct Horizons<'a> {
    origin: &'a Origin<'a>,
    amounts: Amounts,
    /// Every tick before this is excluded.
    first: u32,
    /// A plan is only wanted if it ends before this tick.
    end: u32,
}

impl<'a> Horizons<'a> {
    fn of(problem: &Problem<'a>) -> Option<Self> {
        let target = problem.target.as_ref()?;
        Some(Self { origin: problem.origin, amounts: target.amounts.clone(), first: target.from, end: problem.end + 1 })
    }

    /// Takes in what the other searches have found. Returns whether any tick is left.
    fn update(&mut self, incumbent: &Incumbent) -> bool {
        let tick_of = |score: i128| score.saturating_neg().clamp(0, self.end.into()) as u32;
        self.first = self.first.max(tick_of(incumbent.bound));
        self.end = tick_of(incumbent.wanted - 1);
        self.first < self.end
    }

    /// Holding the target at exactly `tick`, with `memory` to do it in.
    fn problem(&self, tick: u32, memory: usize) -> (Problem<'a>, Incumbent) {
        let (mut problem, least) = Problem::holding(self.origin, tick, &self.amounts, Vec::new());
        problem.memory = memory;
        (problem, Incumbent::seeking_any(least))
    }
}

/// Excludes the ticks that the bound on lists excludes with no search, by galloping.
pub struct QuickExclusion<'a> {
    horizons: Horizons<'a>,
    /// How many ticks it tries to exclude next.
    step: u32,
}

impl<'a> QuickExclusion<'a> {
    pub fn new(problem: &Problem<'a>) -> Option<Self> {
        Some(Self { horizons: Horizons::of(problem)?, step: 1 })
    }

    fn excludes(&self, tick: u32, budget: &Budget) -> bool {
        let (problem, Incumbent { wanted, .. }) = self.horizons.problem(tick, 0);
        let game = problem.game;
        budget.work.add(((game.events().len() + game.deadlines().len()) * (4 + game.orders().len()) / 8) as Work);
        ListSearch::new(&problem, wanted).is_some_and(|search| search.bound() < wanted)
    }
}

impl Search for QuickExclusion<'_> {
    fn advance(&mut self, _: &Problem, _: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let until = budget.work.total().saturating_add(work);
        while self.step > 0 {
            if budget.work.total() >= until || budget.is_spent() {
                return Status::Paused;
            }
            let tick = self.horizons.first + self.step - 1;
            if tick < self.horizons.end && self.excludes(tick, budget) {
                (self.horizons.first, self.step) = (tick + 1, self.step * 2);
            } else {
                self.step /= 2;
            }
        }
        Status::GaveUp
    }

    fn bound(&self) -> i128 {
        -i128::from(self.horizons.first)
    }
}

/// Excludes a whole run of ticks at a time, by the search over lists in the monotone relaxation.
pub struct HorizonBisection<'a> {
    horizons: Horizons<'a>,
    current: Option<Portfolio<'a>>,
    begun: u32,
    /// The search over lists could not exclude this tick, so it cannot exclude a later one.
    relaxed_feasible_at: u32,
}

impl<'a> HorizonBisection<'a> {
    pub fn new(problem: &Problem<'a>) -> Option<Self> {
        Some(Self { horizons: Horizons::of(problem)?, current: None, begun: 0, relaxed_feasible_at: u32::MAX })
    }

    /// The search of a horizon from the first that is left to just before `last`.
    fn begin(&mut self, last: u32, has_plan: bool, memory: usize) -> Portfolio<'a> {
        self.begun += 1;
        let Horizons { first, end, .. } = self.horizons;
        let is_final = self.begun > WARM_UPS && has_plan && last == end;
        let tick = if is_final { last - 1 } else { first + ((last - first) / 2).min(first / 4) };
        let (problem, incumbent) = self.horizons.problem(tick, memory);
        Portfolio::of(Strategy::Lists, problem, incumbent)
    }
}

impl Search for HorizonBisection<'_> {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        self.horizons.update(incumbent);
        let open = self.horizons.first..self.horizons.end.min(self.relaxed_feasible_at);
        if open.is_empty() {
            return Status::GaveUp;
        }
        let mut current = match self.current.take() {
            Some(current) if open.contains(&current.problem.end) => current,
            _ => self.begin(open.end, incumbent.best.is_some(), problem.memory),
        };
        let status = current.run(work, budget, |_| ());
        match (current.incumbent.plan(), status) {
            (Some(plan), _) => {
                self.relaxed_feasible_at = current.problem.end;
                incumbent.suggest(problem, plan.clone());
            }
            (None, Ok(Status::Paused)) => self.current = Some(current),
            (None, Ok(Status::Finished)) => self.horizons.first = current.problem.end + 1,
            (None, Ok(Status::GaveUp | Status::Endless) | Err(_)) => self.relaxed_feasible_at = current.problem.end,
        }
        Status::Paused
    }

    fn bound(&self) -> i128 {
        -i128::from(self.horizons.first)
    }
}

/// Decides one tick after another. One that is hard is left open, while later and easier ones give a first plan.
pub struct HorizonScan<'a> {
    /// Here a tick before `first` may also be open or given up.
    horizons: Horizons<'a>,
    open: Vec<Portfolio<'a>>,
    given_up: Option<u32>,
    /// The turns that horizons have had since none was open, and the work in them.
    turns: u32,
    undecided_work: Work,
}

impl<'a> HorizonScan<'a> {
    pub fn new(problem: &Problem<'a>) -> Option<Self> {
        Some(Self { horizons: Horizons::of(problem)?, open: Vec::new(), given_up: None, turns: 0, undecided_work: 0 })
    }

    fn drop_settled(&mut self, incumbent: &Incumbent) {
        self.horizons.update(incumbent);
        let is_unsettled = |tick: u32| (incumbent.wanted..=incumbent.bound).contains(&-i128::from(tick));
        self.open.retain(|portfolio| is_unsettled(portfolio.problem.end));
        self.given_up = self.given_up.filter(|&tick| is_unsettled(tick));
    }

    /// The open horizon to search next. The earliest gets every second turn, the next every fourth, and so on.
    fn choose(&mut self, memory: usize) -> Option<usize> {
        self.turns += 1;
        let index = self.turns.trailing_zeros() as usize;
        let Horizons { first, end, .. } = self.horizons;
        let can_open = first < end && self.open.len() < MOST_OPEN && self.given_up.is_none();
        if can_open && (self.open.is_empty() || (index >= self.open.len() && self.undecided_work > PATIENCE)) {
            let (problem, incumbent) = self.horizons.problem(first, memory / MOST_OPEN);
            // Annealing, the search over lists and the fluid relaxation already run on the target itself.
            let mut shares = schedule::shares(&problem);
            shares.retain(|(strategy, _)| !matches!(strategy, Strategy::Annealing | Strategy::Lists | Strategy::Fluid));
            self.open.push(Portfolio::with_shares(problem, incumbent, shares));
            self.horizons.first += 1;
            return Some(self.open.len() - 1);
        }
        if self.open.is_empty() {
            return None;
        }
        Some(if index < self.open.len() { index } else { 0 })
    }
}

impl Search for HorizonScan<'_> {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let mut done = 0;
        while done < work && !incumbent.is_settled() && !budget.is_spent() {
            self.drop_settled(incumbent);
            let Some(index) = self.choose(problem.memory) else { return Status::GaveUp };
            let (status, used) = budget.metered(|budget| self.open[index].run(work.min(PATIENCE), budget, |_| ()));
            (done, self.undecided_work) = (done + used, self.undecided_work + used);
            let tick = self.open[index].problem.end;
            match status {
                Err(_) | Ok(Status::Endless) => return Status::Endless,
                Ok(Status::Paused) => continue,
                Ok(Status::GaveUp) => self.given_up = Some(self.given_up.map_or(tick, |other| other.min(tick))),
                Ok(Status::Finished) => {}
            }
            if let Some(found) = self.open.remove(index).incumbent.best {
                incumbent.offer(problem, found.plan);
            }
            if self.open.is_empty() {
                (self.turns, self.undecided_work) = (0, 0);
            }
        }
        Status::Paused
    }

    fn bound(&self) -> i128 {
        let undecided = self.open.iter().map(|portfolio| portfolio.problem.end).chain(self.given_up);
        -i128::from(undecided.fold(self.horizons.first, u32::min))
    }
}
