//! The planner's questions, each put as one or more problems with a fixed last tick.

use std::sync::Arc;

use warcouncil_economy::{Amounts, Game, Goal, Plan, State, Tick};

use super::tidy::tidied;
use crate::budget::{Budget, Work};
use crate::model::Prices;
use crate::model::{Incumbent, Problem, StockConstraint};
use crate::portfolio::horizons::Earliest;
use crate::portfolio::schedule::{Kind, Share, lineup};
use crate::search::{Portfolio, Status};
use crate::{Found, Limit, Options, Outcome, Solution, SolveError};

/// How long a deadline is searched on its own.
const DEADLINE_WORK: Work = 100_000;
/// How many ticks of a longer game are relaxed to see whether its amounts stay in range.
const PREVIEW_TICKS: u32 = 1_000;
const PREVIEW_WORK: Work = 1_000_000;

/// Turns start short, so that an easy game is not held up by a search that does not suit it.
pub fn turn_length(work_done: Work) -> Work {
    (work_done / 4).clamp(1_000, 50_000)
}

/// Finds the best plan for `game`, and proves that it is the best.
///
/// # Errors
/// If the game has no best plan, or its amounts pass the range that is counted exactly.
pub fn solve(game: &Game, options: &Options) -> Result<Solution, SolveError> {
    solve_after(game, &Plan::default(), Tick(0), options)
}

/// Keeps the orders of `opening` that come before `at`, and finishes the plan in the best way.
///
/// The plan returned includes the opening, and ends no earlier than `at`. An opening that lasts past the horizon is
/// judged as [`Game::replay`] judges a whole plan.
///
/// # Errors
/// As [`solve`], and if the opening breaks a rule.
pub fn solve_after(game: &Game, opening: &Plan, at: Tick, options: &Options) -> Result<Solution, SolveError> {
    let budget = Budget::new(options);
    let outcome = Session::after(game, opening, at, &budget)?.solve()?;
    Ok(Solution { outcome, statistics: budget.statistics() })
}

/// A game after an opening, and the limits on searching it.
pub struct Session<'a> {
    pub game: &'a Game,
    pub start: State<'a>,
    opening: Plan,
    pub prices: Arc<Prices>,
    pub budget: &'a Budget<'a>,
}

impl<'a> Session<'a> {
    pub fn after(game: &'a Game, opening: &Plan, at: Tick, budget: &'a Budget<'a>) -> Result<Self, SolveError> {
        let kept = opening.before(at).iter().copied();
        if at > game.by() {
            game.replay(&Plan::new(at, kept.clone())).map_err(SolveError::Opening)?;
        }
        let opening = Plan::new(at.min(game.by()), kept);
        let mut start = State::new(game);
        start.play(&opening, opening.ticks()).map_err(SolveError::Opening)?;
        Ok(Self { game, prices: Arc::new(Prices::after(&start)), start, opening, budget })
    }

    pub fn solve(&self) -> Result<Outcome, SolveError> {
        if let Some(outcome) = self.check_deadlines()? {
            return Ok(outcome);
        }
        match self.game.goal() {
            Goal::Maximize { weights, .. } => self.maximize(weights),
            Goal::Reach { amounts } => Earliest::new(self, amounts).search(),
        }
    }

    pub fn problem(&self, end: u32, weights: Amounts, constraints: Vec<StockConstraint>) -> Problem<'a> {
        Problem::new(self, end, weights, constraints)
    }

    /// The problem of holding `amounts` at `end`. One of them is the objective, to steer by, and its amount is returned.
    pub fn holding(&self, end: u32, amounts: &Amounts, mut constraints: Vec<StockConstraint>) -> (Problem<'a>, i128) {
        let is_ordered = |item| self.game.orders().iter().any(|order| order.gives.iter().any(|it| it.0 == item));
        let steer =
            amounts.iter().max_by_key(|&&(item, amount)| (is_ordered(item), amount - self.start.stock()[item.0]));
        constraints.extend(
            amounts.iter().filter(|&amount| Some(amount) != steer).map(|&it| StockConstraint::at_least(end, it)),
        );
        let problem = self.problem(end, steer.map(|&(item, _)| (item, 1)).into_iter().collect(), constraints);
        (problem, steer.map_or(0, |amount| amount.1))
    }

    /// The search for any plan that holds `amounts` at `end`.
    pub fn portfolio_holding(&self, end: u32, amounts: &Amounts, constraints: Vec<StockConstraint>) -> Portfolio<'a> {
        let (problem, least) = self.holding(end, amounts, constraints);
        self.portfolio(problem, Incumbent::seeking_any(least))
    }

    pub fn portfolio(&self, problem: Problem<'a>, incumbent: Incumbent) -> Portfolio<'a> {
        let lineup = lineup(&problem, self.budget.options.method);
        Portfolio::new(problem, incumbent, lineup)
    }

    /// A deadline that cannot be met is shown far sooner in a game that ends there.
    fn check_deadlines(&self) -> Result<Option<Outcome>, SolveError> {
        let deadlines = self.game.deadlines().iter().filter(|it| it.at > self.start.tick() && it.at < self.game.by());
        for deadline in deadlines.take(4) {
            let mut portfolio = self.portfolio_holding(deadline.at.0, &deadline.have, Vec::new());
            let turn = self.run(&mut portfolio, DEADLINE_WORK, |_| (None, None))?;
            if turn == Status::Finished && portfolio.incumbent.best.is_none() {
                return Ok(Some(Outcome::Infeasible));
            }
        }
        Ok(None)
    }

    /// Only the relaxation shows that a game grows without end, and not every search of every game makes one.
    fn check_range(&self, whole: &Problem) -> Result<(), SolveError> {
        let end = whole.end.min(whole.first_tick() + PREVIEW_TICKS);
        if end < whole.end || whole.free_order().is_some() {
            let problem = self.problem(end, whole.weights.clone(), Vec::new());
            let mut portfolio = Portfolio::new(problem, Incumbent::seeking_best(), vec![(Kind::Tree, Share::FULL)]);
            let (until, nodes) = (self.budget.work.total() + PREVIEW_WORK, self.budget.nodes.total());
            while self.budget.work.total() < until && self.budget.nodes.total() == nodes && !self.budget.is_spent() {
                if portfolio.advance(1, self.budget)? != Status::Paused {
                    break;
                }
            }
        }
        Ok(())
    }

    fn maximize(&self, weights: &Amounts) -> Result<Outcome, SolveError> {
        let problem = self.problem(self.game.by().0, weights.clone(), Vec::new());
        self.check_range(&problem)?;
        let mut portfolio = self.portfolio(problem, Incumbent::seeking_best());
        let turn =
            self.run(&mut portfolio, Work::MAX, |it| (it.incumbent.best.as_ref().map(|best| best.0), it.bound()))?;
        let best =
            portfolio.incumbent.best.as_ref().map(|(value, plan)| self.finished(&portfolio.problem, plan, *value));
        let bound = portfolio.bound();
        Ok(match best {
            Some(found) if turn == Status::Finished || bound == Some(found.objective) => Outcome::Optimal(found),
            // With no tick left to play, the empty plan is valid, and can only have been refused for its value.
            None if portfolio.problem.ticks() == 0 => return Err(SolveError::OutOfRange),
            None if turn == Status::Finished => Outcome::Infeasible,
            best => Outcome::Stopped { best, bound, limit: self.limit() },
        })
    }

    /// Takes turns until the portfolio ends, a limit is reached, or about `most_work` is done.
    pub fn run(
        &self,
        portfolio: &mut Portfolio,
        most_work: Work,
        standing: impl Fn(&Portfolio) -> (Option<i128>, Option<i128>),
    ) -> Result<Status, SolveError> {
        let mut work = 0;
        loop {
            let (turn, done) = self.budget.metered(|| portfolio.advance(turn_length(work), self.budget));
            let turn = turn?;
            work += done;
            if turn != Status::Paused || work >= most_work || self.budget.is_spent() {
                return Ok(turn);
            }
            self.budget.report(|| standing(portfolio));
        }
    }

    /// Why a search that has not finished has ended.
    pub fn limit(&self) -> Limit {
        self.budget.reached().unwrap_or(Limit::Memory)
    }

    /// The opening, then `rest` without the orders that it does not need to be worth `least`.
    pub fn finished(&self, problem: &Problem, rest: &Plan, least: i128) -> Found {
        let rest = tidied(problem, rest, least);
        let plan = Plan::new(rest.ticks(), self.opening.placements().iter().chain(rest.placements()).copied());
        let objective = self.game.replay(&plan).expect("the opening and the rest have each been replayed");
        Found { plan, objective }
    }
}
