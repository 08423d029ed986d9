//! Why a game is infeasible: the first demand that cannot be met, and how near a plan can come.

use warcouncil_economy::{Amounts, Deadline, Game, Goal, ItemId, Plan, Tick};

use super::Allowance;
use crate::{Options, Outcome, solve_after};

/// What makes a demand on a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Demand {
    /// A deadline.
    Deadline,
    /// The amounts that the goal says to reach.
    Goal,
}

/// The first thing that no plan gets past.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// No plan that meets the earlier deadlines holds enough of an item.
    #[non_exhaustive]
    Shortfall {
        /// What asks for it.
        demand: Demand,
        /// When.
        at: Tick,
        /// What is short.
        item: ItemId,
        /// The units asked for.
        needed: i128,
        /// The other amounts of the same demand, which are held as well.
        alongside: Amounts,
        /// The most units that a plan was found to hold then.
        found: Option<i128>,
        /// No plan holds more units than this, which is less than `needed`.
        bound: i128,
    },
    /// Whatever is ordered, upkeep or an event takes more than is held, or what is in use, by this tick.
    #[non_exhaustive]
    Ruin {
        /// The first tick that no plan arrives at.
        at: Tick,
    },
}

/// Names the first obstacle in a game that [`solve`](crate::solve) has proved infeasible.
///
/// `None` if the limits ran out before one was proved, or if the game is not infeasible after all.
pub fn explain(game: &Game, options: &Options) -> Option<Obstacle> {
    explain_after(game, &Plan::default(), Tick(0), options)
}

/// As [`explain`], for the plans that keep the orders of a valid `opening` before `at`.
pub fn explain_after(game: &Game, opening: &Plan, at: Tick, options: &Options) -> Option<Obstacle> {
    let mut inquiry = Inquiry { opening, at, survived: at, allowance: Allowance::new(options) };
    let amounts_of = |deadlines: &[Deadline]| deadlines.iter().flat_map(|one| one.have.clone()).collect::<Amounts>();
    let groups: Vec<&[Deadline]> =
        game.deadlines().chunk_by(|one, next| one.at == next.at).filter(|same| same[0].at > at).collect();
    // A plan that gets past a deadline has got past all earlier ones, so the first to fail is found by galloping.
    let (mut met, mut missed) = (0, groups.len());
    while met < missed {
        let index = (2 * met).min(met.midpoint(missed));
        if inquiry.is_feasible(&game.until(groups[index][0].at))? {
            (met, inquiry.survived) = (index + 1, groups[index][0].at);
        } else {
            missed = index;
        }
    }
    if let Some(deadlines) = groups.get(missed) {
        return inquiry.obstacle(&game.until(deadlines[0].at), Demand::Deadline, &[], &amounts_of(deadlines));
    }
    let at_horizon = groups.last().filter(|last| last[0].at == game.by()).map_or(Vec::new(), |last| amounts_of(last));
    // A plan that held the amounts to reach at the horizon would be valid, so there is none.
    let amounts = if let Goal::Reach { amounts } = game.goal() { &amounts[..] } else { &[] };
    inquiry.obstacle(&game.until(game.by()), Demand::Goal, &at_horizon, amounts)
}

struct Inquiry<'a> {
    opening: &'a Plan,
    at: Tick,
    /// A tick at which some plan is known to arrive.
    survived: Tick,
    allowance: Allowance<'a>,
}

impl Inquiry<'_> {
    fn search(&self, game: &Game) -> Option<Outcome> {
        solve_after(game, self.opening, self.at, &self.allowance.share(2)).ok().map(|solution| solution.outcome)
    }

    fn is_feasible(&self, game: &Game) -> Option<bool> {
        match self.search(game)? {
            Outcome::Infeasible => Some(false),
            Outcome::Optimal(_) | Outcome::Stopped { best: Some(_), .. } => Some(true),
            Outcome::Stopped { best: None, .. } => None,
        }
    }

    /// Finds which of `amounts` cannot be held at the horizon of `cut`, together with `kept` and those before it.
    fn obstacle(
        &self,
        cut: &Game,
        demand: Demand,
        kept: &[(ItemId, i128)],
        amounts: &[(ItemId, i128)],
    ) -> Option<Obstacle> {
        let with = |count: usize| cut.clone().ending_with(&[kept, &amounts[..count]].concat());
        if !self.is_feasible(&with(0))? {
            return self.ruin(&with(0));
        }
        for (index, &(item, needed)) in amounts.iter().enumerate() {
            if index > 0 && self.allowance.is_spent() {
                return None;
            }
            // With no time left to play, looking at the most is as quick as asking whether it is enough.
            if cut.by() > self.at && self.is_feasible(&with(index + 1))? {
                continue;
            }
            let most = self.search(&with(index).maximizing(item))?;
            let (found, bound) = (most.best().map(|found| found.objective), most.bound().unwrap_or(needed));
            if found.is_some_and(|found| found >= needed) {
                continue;
            }
            let alongside = amounts[..index].iter().copied().filter(|&(other, _)| other != item).collect();
            let bound = bound.min(needed - 1);
            return Some(Obstacle::Shortfall { demand, at: cut.by(), item, needed, alongside, found, bound });
        }
        None
    }

    /// No plan arrives at the horizon of `cut`.
    fn ruin(&self, cut: &Game) -> Option<Obstacle> {
        let (mut survived, mut at) = (self.survived, cut.by());
        while at.0 - survived.0 > 1 {
            let middle = Tick(survived.0.midpoint(at.0));
            if self.is_feasible(&cut.until(middle))? { survived = middle } else { at = middle }
        }
        Some(Obstacle::Ruin { at })
    }
}
