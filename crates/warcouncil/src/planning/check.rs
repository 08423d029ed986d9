//! Whether a plan is valid, and how good it is.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use warcouncil_economy::{Game, Violation, WrittenPlan};
use warcouncil_planner::analysis::{Grade, grade};
use warcouncil_report::plan::{CheckReport, InvalidPlan, solve_error};
use warcouncil_report::{Diagnostic, Lang, tr};

use crate::error::{Error, Result};
use crate::input::TextFile;
use crate::{Context, Input, Limits, LoadedGame};

/// A plan's result, or the first rule that it breaks. Serialize it straight to text: a `serde_json::Value` would round
/// its largest numbers.
#[derive(Clone, Debug)]
pub struct CheckAnswer {
    game: Arc<Game>,
    file: TextFile,
    written: WrittenPlan,
    objective: std::result::Result<i128, Violation>,
    grade: Option<Grade>,
}

impl LoadedGame {
    /// Replays a plan, which takes no search. [`CheckAnswer::grade`] then compares it with the best.
    ///
    /// # Errors
    /// If the file cannot be read as a plan for this game. A plan that breaks a rule is an answer.
    pub fn check(&self, plan: &Input, context: &Context) -> Result<CheckAnswer> {
        let (file, written) = self.read_plan(plan, context)?;
        let objective = self.game.replay(written.plan());
        Ok(CheckAnswer { game: Arc::clone(&self.game), file, written, objective, grade: None })
    }
}

impl CheckAnswer {
    /// Whether the plan keeps every rule.
    pub fn is_valid(&self) -> bool {
        self.objective.is_ok()
    }

    /// Searches for the optimum, and for where a valid plan lost ground, and adds both to the answer.
    ///
    /// # Errors
    /// If the game has no best plan at all. The rest of the answer still holds.
    pub fn grade(&mut self, limits: &Limits, context: &Context) -> Result<()> {
        if self.is_valid() {
            let failed = |error| Error::one(solve_error(&self.game, &error, context.lang), context.lang);
            let options = limits.options(&self.game, context);
            self.grade = Some(grade(&self.game, self.written.plan(), &options).map_err(failed)?);
        }
        Ok(())
    }

    /// Reasons to doubt that the plan is judged as its author meant.
    pub fn warnings(&self, lang: Lang) -> Vec<Diagnostic> {
        let (made, judged) = (self.written.plan().ticks(), self.game.end_of(self.written.plan()));
        if made == judged {
            return Vec::new();
        }
        let message = tr!(
            lang,
            "the plan was made for {made} ticks, but is judged at tick {judged}",
            "方案是为 {made} 刻制定的，但这里在第 {judged} 刻评判"
        );
        let hint = tr!(lang, "add `--by {made}` to judge it there", "加上 `--by {made}` 即可按原时限评判");
        vec![Diagnostic::warning(message).hint(hint)]
    }

    /// A valid plan's result as words and tables.
    ///
    /// # Errors
    /// The first rule that the plan breaks, at its line.
    pub fn report(&self, lang: Lang) -> Result<CheckReport<'_>> {
        self.verdict(lang).map_err(|invalid| Error::one(invalid.diagnostic(self.file.source()), lang))
    }

    fn verdict(&self, lang: Lang) -> std::result::Result<CheckReport<'_>, InvalidPlan<'_>> {
        match &self.objective {
            Ok(objective) => Ok(CheckReport::new(&self.game, &self.written, *objective, self.grade.as_ref(), lang)),
            Err(violation) => Err(InvalidPlan::new(&self.game, &self.written, violation, lang)),
        }
    }
}

impl Serialize for CheckAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self.verdict(Lang::En) {
            Ok(valid) => valid.json().serialize(serializer),
            Err(invalid) => invalid.json().serialize(serializer),
        }
    }
}
