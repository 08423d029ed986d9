//! Where a plan lost ground.
//!
//! Keeping more of a plan can only make its best finish worse. So the best finish, as a function of how much is kept,
//! falls in steps from the optimum to the plan's own result, and bisection finds the steps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use warcouncil_economy::{Game, Placement, Plan, Tick};
use web_time::Instant;

use super::{Allowance, sign};
use crate::{Found, Options, Outcome, Progress, ProgressListener, Solution, SolveError, solve, solve_after};

/// In a longer plan, a wait between two orders is judged as a whole.
const MOST_SINGLE_TICKS: u32 = 200;

/// How a valid plan compares with the best.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// The plan's own objective.
    pub objective: i128,
    /// The search for the optimum. If it was stopped, its best plan is the best that any of the searches came upon.
    pub optimum: Solution,
    /// The proved losses, earliest first.
    pub losses: Vec<Loss>,
    /// Whether the losses are exact and add up to the whole distance from the optimum.
    pub complete: bool,
}

/// Ground that no later play could win back. Amounts are in the units of the objective, and positive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The first tick whose orders, or lack of them, are to blame.
    pub from: Tick,
    /// The last such tick.
    pub to: Tick,
    /// How much was lost, at least.
    pub amount: i128,
    /// Whether it was exactly that much.
    pub exact: bool,
    /// What a better finish orders in these ticks.
    pub instead: Vec<Placement>,
}

/// What is known of the best finish after some opening. Scores are objectives, signed so that more is better.
#[derive(Clone)]
struct Finish {
    score: i128,
    plan: Plan,
    bound: i128,
}

struct Grader<'a> {
    game: &'a Game,
    plan: &'a Plan,
    sign: i128,
    allowance: Allowance<'a>,
    /// For the searches after each cut, whose own figures would mean nothing to the listener.
    progress: Option<ProgressListener>,
    /// By the first tick that is not kept.
    finishes: BTreeMap<Tick, Finish>,
}

/// Replays `plan`, finds the optimum, and finds the ticks at which the plan fell behind it.
///
/// The time limit covers all of that, and the search for the optimum may take half. A tie-break plays no part.
///
/// # Errors
/// [`SolveError::Opening`] if the plan is not valid, and whatever [`solve`] returns.
pub fn grade(game: &Game, plan: &Plan, options: &Options) -> Result<Grade, SolveError> {
    let game = &game.without_tie_break();
    let objective = game.replay(plan).map_err(SolveError::Opening)?;
    let sign = sign(game);
    let own = Finish { score: sign * objective, plan: plan.clone(), bound: sign * objective };
    let allowance = Allowance::new(options);
    let mut first = Options { progress: options.progress.clone(), ..allowance.share(2) };
    first.starts.push(plan.clone());
    let mut optimum = solve(game, &first)?;
    let progress = options.progress.clone().map(|listener| repeating(listener, &optimum.outcome, allowance.started));
    let finishes = BTreeMap::from([(game.end_of(plan), own)]);
    let mut grader = Grader { game, plan, sign, allowance, progress, finishes };
    grader.record(Tick(0), &optimum.outcome);
    grader.bisect(&grader.cuts())?;

    let best = &grader.finishes[&Tick(0)];
    let (found, best_bound) = (Found { plan: best.plan.clone(), objective: sign * best.score }, best.bound);
    if let Outcome::Stopped { bound, limit, .. } = optimum.outcome {
        let proved = best.score == best.bound;
        optimum.outcome =
            if proved { Outcome::Optimal(found) } else { Outcome::Stopped { best: Some(found), bound, limit } };
    }
    let losses = grader.losses();
    let complete = losses.iter().map(|loss| loss.amount).sum::<i128>() == best_bound.saturating_sub(sign * objective);
    Ok(Grade { objective, optimum, losses, complete })
}

/// A listener that passes on the figures of `optimum`, with the time since `started`.
fn repeating(listener: ProgressListener, optimum: &Outcome, started: Instant) -> ProgressListener {
    let (best, bound) = (optimum.best().map(|found| found.objective), optimum.bound());
    Arc::new(move |_| listener(Progress { best, bound, elapsed: started.elapsed() }))
}

impl Grader<'_> {
    /// The ticks at which the plan may be cut, rising from 0 to its end.
    fn cuts(&self) -> Vec<Tick> {
        let end = self.game.end_of(self.plan);
        if end.0 <= MOST_SINGLE_TICKS {
            return (0..=end.0).map(Tick).collect();
        }
        let around = self.plan.placements().iter().flat_map(|placement| [placement.tick, Tick(placement.tick.0 + 1)]);
        around.chain([Tick(0), end]).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The finishes at both ends of `cuts` are known.
    fn bisect(&mut self, cuts: &[Tick]) -> Result<(), SolveError> {
        let [first, _, .., last] = cuts else { return Ok(()) };
        if self.finishes[first].bound <= self.finishes[last].score || self.allowance.is_spent() {
            return Ok(());
        }
        let middle = cuts.len() / 2;
        // The finish after the later cut is open to this one, and that after the earlier cut may nearly be.
        let starts = [last, first].map(|cut| self.finishes[cut].plan.clone()).into();
        let options = Options { progress: self.progress.clone(), starts, ..self.allowance.share(4) };
        let solution = solve_after(self.game, self.plan, cuts[middle], &options)?;
        self.record(cuts[middle], &solution.outcome);
        // Later cuts leave less to search, so they are the ones to settle if time runs out.
        self.bisect(&cuts[middle..])?;
        self.bisect(&cuts[..=middle])
    }

    /// A finish found after a cut is open to every earlier cut, and a bound holds for every later one.
    fn record(&mut self, cut: Tick, outcome: &Outcome) {
        let Some((_, later)) = self.finishes.range(cut..).next() else { return };
        let inherited = self.finishes.range(..cut).next_back().map_or(i128::MAX, |(_, earlier)| earlier.bound);
        let bound = outcome.bound().map_or(i128::MAX, |bound| bound.saturating_mul(self.sign)).min(inherited);
        let finish = match outcome.best().filter(|found| self.sign * found.objective > later.score) {
            Some(found) => Finish { score: self.sign * found.objective, plan: found.plan.clone(), bound },
            None => Finish { bound, ..later.clone() },
        };
        for (&other, known) in &mut self.finishes {
            if other < cut && known.score < finish.score {
                *known = Finish { bound: known.bound, ..finish.clone() };
            } else if other > cut {
                known.bound = known.bound.min(bound);
            }
        }
        self.finishes.insert(cut, finish);
    }

    fn losses(&self) -> Vec<Loss> {
        let mut losses = Vec::new();
        for ((&from, before), (&next, after)) in self.finishes.iter().zip(self.finishes.iter().skip(1)) {
            if before.score > after.bound {
                losses.push(Loss {
                    from,
                    to: Tick(next.0 - 1),
                    amount: before.score.saturating_sub(after.bound),
                    exact: before.score == before.bound && after.score == after.bound,
                    instead: before.plan.before(next)[before.plan.before(from).len()..].to_vec(),
                });
            }
        }
        losses
    }
}
