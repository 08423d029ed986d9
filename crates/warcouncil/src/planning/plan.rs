//! The best plan, or why there is none.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use warcouncil_economy::{BrokenRule, Game, ItemId, Plan, State, Tick, Violation};
use warcouncil_planner::analysis::{Obstacle, explain_after};
use warcouncil_planner::{Distinct, Outcome, Solution, distinct, solve_after};
use warcouncil_report::plan::{PlanReport, solve_error, time_error, unknown_item};
use warcouncil_report::{Diagnostic, Lang, tr};

use super::game::PlanFile;
use crate::error::{Error, Result};
use crate::{Context, Input, Limits, LoadedGame};

/// What to plan. The default asks for one best plan from the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlanRequest {
    /// Start from this plan, whole or only an opening, and change any of it. The answer is never worse.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Input>,
    /// Keep the opening of this plan, and finish it in the best way.
    pub after: Option<Input>,
    /// With `after`: keep only the orders before this time. Default: all of them.
    pub at: Option<String>,
    /// In `from` and `after`, the number that leads an order is the supply in use, as in `16 Hatchery`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub supply: bool,
    /// Without `after`: give one optimal plan for each final count of this item.
    pub distinct: Option<String>,
    /// How to search.
    pub limits: Limits,
}

/// What a search established. Serialize it straight to text: a `serde_json::Value` would round its largest numbers.
#[derive(Clone, Debug)]
pub struct PlanAnswer {
    game: Arc<Game>,
    solution: Solution,
    obstacle: Option<Obstacle>,
    /// The tick from which the search was free, if an opening was kept.
    free_from: Option<Tick>,
    distinct: Option<(ItemId, Distinct)>,
    given: Vec<GivenPlan>,
}

/// A plan to keep or to start from.
#[derive(Clone, Debug)]
struct GivenPlan {
    file: PlanFile,
    /// The first rule that it breaks.
    violation: Option<Violation>,
}

/// The orders to keep.
struct Opening {
    plan: Plan,
    /// The tick from which the search is free.
    at: Tick,
}

impl LoadedGame {
    /// Finds the best plan. If there is none, it spends the time that is left on finding out why.
    ///
    /// # Errors
    /// If the request does not fit the game, or the game has no best plan at all.
    pub fn plan(&self, request: &PlanRequest, context: &Context) -> Result<PlanAnswer> {
        let (game, lang) = (&*self.game, context.lang);
        request.check_combination(lang)?;
        let mut given = Vec::new();
        let Opening { plan: opening, at } = match &request.after {
            Some(plan) => {
                let file = self.read_plan(plan, request.supply, context)?;
                let opening = self.opening(&file, request, lang)?;
                given.push(GivenPlan { file, violation: None });
                opening
            }
            None => Opening { plan: Plan::default(), at: Tick(0) },
        };
        let failed = |error| Error::one(solve_error(game, &error, lang), lang);
        let mut options = request.limits.options(&self.game, context);
        if let Some(plan) = &request.from {
            let start = self.read_plan(plan, request.supply, context)?;
            options.starts.push(start.written.plan().clone());
            // To stop short of the goal is what an opening does.
            let is_fault = |it: &Violation| !matches!(it.rule, BrokenRule::Goal(_) | BrokenRule::BeforeDeadline(_));
            let violation = game.replay(start.written.plan()).err().filter(is_fault);
            given.push(GivenPlan { file: start, violation });
        }
        let (solution, distinct) = match &request.distinct {
            Some(name) => {
                let item = game.find_item(name).ok_or_else(|| Error::one(unknown_item(game, name, lang), lang))?;
                let plans = distinct(game, item, &options).map_err(failed)?;
                (plans.solution.clone(), Some((item, plans)))
            }
            None => (solve_after(game, &opening, at, &options).map_err(failed)?, None),
        };
        let mut obstacle = None;
        if solution.outcome == Outcome::Infeasible {
            options.time_limit = Some(request.limits.time_limit.saturating_sub(solution.statistics.elapsed));
            obstacle = explain_after(game, &opening, at, &options);
        }
        let free_from = request.after.is_some().then_some(at);
        Ok(PlanAnswer { game: Arc::clone(&self.game), solution, obstacle, free_from, distinct, given })
    }

    fn opening(&self, opening: &PlanFile, request: &PlanRequest, lang: Lang) -> Result<Opening> {
        let (game, written) = (&*self.game, &opening.written);
        let at = match &request.at {
            Some(text) => game.parse_time(text).map_err(|error| Error::one(time_error(text, &error, lang), lang))?,
            None => written.end_of_orders(),
        };
        let by = game.by();
        if at > by {
            let message = tr!(
                lang,
                "the opening lasts until tick {at}, which is after the horizon, tick {by}",
                "开局持续到第 {at} 刻，晚于时限第 {by} 刻"
            );
            return Err(Error::one(Diagnostic::error(message), lang));
        }
        if let Err(violation) = State::new(game).play(written.plan(), at) {
            return Err(Error::one(opening.diagnose(game, &violation, lang, |it, source| it.diagnostic(source)), lang));
        }
        Ok(Opening { plan: written.plan().clone(), at })
    }
}

impl PlanRequest {
    fn check_combination(&self, lang: Lang) -> Result<()> {
        let message = if self.after.is_some() && self.distinct.is_some() {
            lang.pick("give `after` or `distinct`, not both", "`after` 和 `distinct` 只能给出一个")
        } else if self.after.is_none() && self.at.is_some() {
            lang.pick("`at` needs `after`", "`at` 必须与 `after` 一起使用")
        } else {
            return Ok(());
        };
        Err(Error::one(Diagnostic::error(message), lang))
    }
}

impl PlanAnswer {
    /// The plan, and what is proved about it.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// What is unclear in the plans that were given, and the first rule that [`PlanRequest::from`] breaks.
    pub fn warnings(&self, lang: Lang) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for GivenPlan { file, violation } in &self.given {
            warnings.extend(file.doubts(&self.game, lang));
            if let Some(violation) = violation {
                warnings.push(file.diagnose(&self.game, violation, lang, |it, source| it.warning(source)));
            }
        }
        warnings
    }

    /// The answer as words, tables and pictures.
    pub fn report(&self, lang: Lang) -> PlanReport<'_> {
        let mut report = PlanReport::new(&self.game, &self.solution, lang).because(self.obstacle.as_ref());
        if let Some(at) = self.free_from {
            report = report.after(at);
        }
        if let Some((item, plans)) = &self.distinct {
            report = report.distinct(*item, plans);
        }
        report
    }
}

impl Serialize for PlanAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.report(Lang::En).json().serialize(serializer)
    }
}
