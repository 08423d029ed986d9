//! Finding a game's rules, and changing them.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warcouncil_economy::builtin::{self, Builtin};
use warcouncil_economy::{Game, Rules, RulesError, RulesErrors, Violation, WrittenPlan};
use warcouncil_report::plan::{InvalidPlan, export_error, plan_doubt, plan_error, rules_errors};
use warcouncil_report::{Diagnostic, Lang, Source, tr};

use crate::error::{Error, Result};
use crate::file_type::{FileType, for_the_board};
use crate::input::TextFile;
use crate::{Context, Input};

/// Which game to load, and what to change in it. The default is the archer game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameRequest {
    /// The rules file. A path that leads to no file may be the name of a built-in game.
    pub rules: Option<Input>,
    /// Make the goal the most of an item, or of a weighted sum: `archer`, or `archer=1,tent=0.5`.
    pub maximize: Option<String>,
    /// Make the goal to hold these amounts as early as can be: `archer=10,barracks=2`.
    pub reach: Option<String>,
    /// Paths and their new values, such as `("item.tent.cost.gold", "35")`. They are set in order, after the goal.
    pub set: Vec<(String, String)>,
    /// The horizon, in ticks or in game time such as `30d`.
    pub by: Option<String>,
}

/// A game whose rules have been checked.
#[derive(Clone, Debug)]
pub struct LoadedGame {
    pub(super) file: TextFile,
    pub(super) rules: Rules,
    pub(super) game: Arc<Game>,
}

impl GameRequest {
    /// The game in `rules`, unchanged.
    pub fn new(rules: Input) -> Self {
        Self { rules: Some(rules), ..Self::default() }
    }

    /// Reads the rules, changes them, and checks them.
    ///
    /// # Errors
    /// If the file cannot be read, or with every mistake in the rules.
    pub fn load(&self, context: &Context) -> Result<LoadedGame> {
        let lang = context.lang;
        if self.maximize.is_some() && self.reach.is_some() {
            let message = lang.pick("give `maximize` or `reach`, not both", "`maximize` 和 `reach` 只能给出一个");
            return Err(Error::one(Diagnostic::error(message), lang));
        }
        let file = self.read(context)?;
        let rules = self.changed(&file.text).map_err(|error| refusal(&file, &error.into(), lang))?;
        let game = rules.check().map_err(|errors| refusal(&file, &errors, lang))?;
        Ok(LoadedGame { file, rules, game: Arc::new(game) })
    }

    fn read(&self, context: &Context) -> Result<TextFile> {
        let built_in = |game: Builtin| TextFile { name: game.name.to_owned(), text: game.rules.to_owned() };
        let Some(input) = &self.rules else { return Ok(built_in(builtin::ARCHERS)) };
        let Some(path) = input.as_path() else { return input.read_text(context) };
        let name = path.to_string_lossy();
        if let Some(game) = builtin::find(&name)
            && !context.files.is_file(path)
        {
            return Ok(built_in(game));
        }
        input.read_text(context).map_err(|error| {
            let may_mean_builtin = context.files.kind(path).is_none() && path.components().count() <= 1;
            if may_mean_builtin { with_builtins(error.diagnostics()[0].clone(), &name, context.lang) } else { error }
        })
    }

    fn changed(&self, text: &str) -> std::result::Result<Rules, RulesError> {
        let mut rules = Rules::from_toml(text)?;
        if let Some(items) = &self.maximize {
            rules.set_maximize(items)?;
        }
        if let Some(amounts) = &self.reach {
            rules.set_reach(amounts)?;
        }
        for (path, value) in &self.set {
            rules.set(path, value)?;
        }
        if let Some(by) = &self.by {
            rules.set("goal.by", by)?;
        }
        Ok(rules)
    }
}

impl LoadedGame {
    /// The checked rules.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What errors call its rules file.
    pub fn file_name(&self) -> &str {
        &self.file.name
    }

    /// The text of that file, without the request's changes.
    pub fn file_text(&self) -> &str {
        &self.file.text
    }

    /// The game as an LP file, for any integer solver.
    ///
    /// # Errors
    /// If the model would be too large, or the rules do not bound an amount.
    pub fn export(&self, context: &Context) -> Result<String> {
        self.game.to_lp().map_err(|error| Error::one(export_error(&error, context.lang), context.lang))
    }

    pub(super) fn read_plan(&self, plan: &Input, by_supply: bool, context: &Context) -> Result<PlanFile> {
        let (game, file, lang) = (&*self.game, plan.read_text(context)?, context.lang);
        let read = if by_supply { WrittenPlan::read_by_supply } else { WrittenPlan::read };
        match read(game, &file.text) {
            Ok(written) => Ok(PlanFile { file, written, by_supply }),
            Err(error) => {
                let refusal = plan_error(game, &error, file.source(), lang);
                Err(Error::one(if by_supply { refusal } else { pointing_to_supply(refusal, game, &file, lang) }, lang))
            }
        }
    }
}

/// A plan with the text that it was read from.
#[derive(Clone, Debug)]
pub(super) struct PlanFile {
    file: TextFile,
    pub written: WrittenPlan,
    by_supply: bool,
}

impl PlanFile {
    /// A warning for each part of the text that was passed over, though it could have changed the plan.
    pub fn doubts(&self, game: &Game, lang: Lang) -> Vec<Diagnostic> {
        self.written.doubts().iter().map(|doubt| plan_doubt(game, doubt, self.file.source(), lang)).collect()
    }

    /// `violation` at its line, worded by `word`.
    pub fn diagnose(
        &self,
        game: &Game,
        violation: &Violation,
        lang: Lang,
        word: impl Fn(&InvalidPlan<'_>, Source<'_>) -> Diagnostic,
    ) -> Diagnostic {
        let diagnostic = word(&InvalidPlan::new(game, &self.written, violation, lang), self.file.source());
        if self.by_supply { diagnostic } else { pointing_to_supply(diagnostic, game, &self.file, lang) }
    }
}

/// `16 Hatchery` orders sixteen. Where that fails in a game that has supply, the option for the other reading is named.
fn pointing_to_supply(failure: Diagnostic, game: &Game, file: &TextFile, lang: Lang) -> Diagnostic {
    let has_supply = game.supply().or_else(|| game.find_item("supply")).is_some();
    if !has_supply || !WrittenPlan::could_be_by_supply(game, &file.text) {
        return failure;
    }
    failure.hint(lang.pick(
        "if the number before an order is the supply in use, and no count, add `--supply`",
        "如果指令前的数字是已用人口而不是数量，请加上 `--supply`",
    ))
}

/// Every built-in game, with its name.
pub fn games() -> Vec<(&'static str, Game)> {
    let checked = |game: &Builtin| (game.name, Game::from_toml(game.rules).expect("the built-in games are valid"));
    builtin::ALL.iter().map(checked).collect()
}

/// The rules file of a built-in game.
///
/// # Errors
/// If no game has that name.
pub fn builtin_rules(name: &str, lang: Lang) -> Result<&'static str> {
    builtin::find(name).map(|game| game.rules).ok_or_else(|| {
        let message = tr!(lang, "there is no built-in game `{name}`", "没有名为 `{name}` 的内置游戏");
        with_builtins(Diagnostic::error(message), name, lang)
    })
}

fn with_builtins(error: Diagnostic, name: &str, lang: Lang) -> Error {
    let names = lang.list(builtin::ALL.iter().map(|game| game.name));
    let error = error.suggest(lang, builtin::nearest(name).as_deref());
    Error::one(error.hint(tr!(lang, "the built-in games are {names}", "内置游戏有 {names}")), lang)
}

fn refusal(file: &TextFile, errors: &RulesErrors, lang: Lang) -> Error {
    let name = &file.name;
    if matches!(FileType::guess(Path::new(name), &file.text), FileType::Scenario | FileType::Position) {
        let message = tr!(lang, "{name} is a position, not a rules file", "{name} 是局面，不是规则文件");
        return Error::one(Diagnostic::error(message).hint(for_the_board(lang)), lang);
    }
    Error::many(rules_errors(errors, file.source(), lang), lang)
}
