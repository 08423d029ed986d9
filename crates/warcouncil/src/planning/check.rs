//! Whether a plan is valid, and how good it is.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use warcouncil_economy::{BrokenRule, Game, State, Violation};
use warcouncil_planner::analysis::{Grade, grade};
use warcouncil_planner::{Solution, solve_after};
use warcouncil_report::plan::{CheckReport, InvalidPlan, OpeningReport, solve_error};
use warcouncil_report::{Diagnostic, Lang, tr};

use super::game::PlanFile;
use crate::error::{Error, Result};
use crate::{Context, Input, Limits, LoadedGame};

/// A plan's result, or the first rule that it breaks. Serialize it straight to text: a `serde_json::Value` would round
/// its largest numbers.
#[derive(Clone, Debug)]
pub struct CheckAnswer {
    game: Arc<Game>,
    plan: PlanFile,
    objective: std::result::Result<i128, Violation>,
    grade: Option<Grade>,
    /// The best way to go on, if the plan is only an opening.
    finish: Option<Solution>,
}

impl LoadedGame {
    /// Replays a plan, which takes no search. [`CheckAnswer::grade`] then compares it with the best.
    ///
    /// # Errors
    /// If the file cannot be read as a plan for this game. A plan that breaks a rule is an answer.
    pub fn check(&self, plan: &Input, context: &Context) -> Result<CheckAnswer> {
        Ok(self.replay(self.read_plan(plan, false, context)?))
    }

    /// As [`Self::check`], for a list in which the number that leads an order is the supply in use: `16 Hatchery`.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn check_by_supply(&self, plan: &Input, context: &Context) -> Result<CheckAnswer> {
        Ok(self.replay(self.read_plan(plan, true, context)?))
    }

    fn replay(&self, plan: PlanFile) -> CheckAnswer {
        let objective = self.game.replay(plan.written.plan());
        CheckAnswer { game: Arc::clone(&self.game), plan, objective, grade: None, finish: None }
    }
}

impl CheckAnswer {
    /// Whether the plan keeps every rule.
    pub fn is_valid(&self) -> bool {
        self.objective.is_ok()
    }

    /// Searches for the optimum, and for where a valid plan lost ground, and adds both to the answer. For an opening that
    /// stops short of the goal, it adds the best finish.
    ///
    /// # Errors
    /// If the game has no best plan at all. The rest of the answer still holds.
    pub fn grade(&mut self, limits: &Limits, context: &Context) -> Result<()> {
        let (game, written) = (&*self.game, &self.plan.written);
        let failed = |error| Error::one(solve_error(game, &error, context.lang), context.lang);
        let options = limits.options(&self.game, context);
        if self.is_valid() {
            self.grade = Some(grade(game, written.plan(), &options).map_err(failed)?);
        } else if self.stops_short() {
            self.finish = Some(solve_after(game, written.plan(), written.end_of_orders(), &options).map_err(failed)?);
        }
        Ok(())
    }

    /// Whether all that is wrong with the plan comes after its last order, so that more orders might mend it.
    fn stops_short(&self) -> bool {
        let (game, written) = (&*self.game, &self.plan.written);
        let Err(violation) = &self.objective else { return false };
        let after = written.end_of_orders();
        !matches!(violation.rule, BrokenRule::PastHorizon | BrokenRule::AfterTheEnd(_) | BrokenRule::Overflow)
            && after < game.by()
            && written.is_whole()
            && State::new(game).play(written.plan(), after).is_ok()
    }

    /// The timings and the best finish of a plan that stops short of the goal, once it has been graded.
    pub fn opening(&self, lang: Lang) -> Option<OpeningReport<'_>> {
        let (violation, finish) = (self.objective.as_ref().err()?, self.finish.as_ref()?);
        Some(OpeningReport::new(&self.game, &self.plan.written, violation, finish, lang))
    }

    /// Reasons to doubt that the plan is judged as its author meant.
    pub fn warnings(&self, lang: Lang) -> Vec<Diagnostic> {
        let plan = self.plan.written.plan();
        let (made, judged) = (plan.ticks(), self.game.end_of(plan));
        let mut warnings = self.plan.doubts(&self.game, lang);
        if made == judged {
            return warnings;
        }
        let message = tr!(
            lang,
            "the plan was made for {made} ticks, but is judged at tick {judged}",
            "方案是为 {made} 刻制定的，但这里在第 {judged} 刻评判"
        );
        let hint = tr!(lang, "add `--by {made}` to judge it there", "加上 `--by {made}` 即可按原时限评判");
        warnings.push(Diagnostic::warning(message).hint(hint));
        warnings
    }

    /// A valid plan's result as words and tables.
    ///
    /// # Errors
    /// The first rule that the plan breaks, at its line.
    pub fn report(&self, lang: Lang) -> Result<CheckReport<'_>> {
        match &self.objective {
            Ok(objective) => {
                Ok(CheckReport::new(&self.game, &self.plan.written, *objective, self.grade.as_ref(), lang))
            }
            Err(violation) => Err(Error::one(
                self.plan.diagnose(&self.game, violation, lang, |it, source| it.diagnostic(source)),
                lang,
            )),
        }
    }
}

impl Serialize for CheckAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (game, written, lang) = (&*self.game, &self.plan.written, Lang::En);
        match (&self.objective, self.opening(lang)) {
            (Ok(objective), _) => {
                CheckReport::new(game, written, *objective, self.grade.as_ref(), lang).json().serialize(serializer)
            }
            (Err(_), Some(opening)) => opening.json().serialize(serializer),
            (Err(violation), None) => InvalidPlan::new(game, written, violation, lang).json().serialize(serializer),
        }
    }
}
