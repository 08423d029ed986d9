//! Finding a game's rules, and changing them from the command line.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use warcouncil_economy::builtin::{self, Builtin};
use warcouncil_economy::{Game, Rules, RulesError, RulesErrors};
use warcouncil_report::plan::rules_errors;
use warcouncil_report::{Diagnostic, Lang, Source, tr};

use crate::failure::{Failure, Result};
use crate::files;

/// Changes to the rules file.
#[derive(clap::Args)]
#[command(next_help_heading = "Changing the game")]
pub struct Overrides {
    /// The horizon, in ticks or in game time such as 120h or 30d
    #[arg(long, value_name = "TIME")]
    by: Option<String>,

    /// Change one value of the rules, as in item.tent.cost.gold=35 (repeatable)
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,

    /// Make the goal the most of an item, or of a weighted sum: archer, or archer=1,tent=0.5
    #[arg(long, value_name = "ITEMS", conflicts_with = "reach")]
    maximize: Vec<String>,

    /// Make the goal to hold these amounts as early as can be: archer=10,barracks=2
    #[arg(long, value_name = "AMOUNTS")]
    reach: Vec<String>,
}

/// The text of a game's rules, and where it came from.
pub struct GameFile {
    name: String,
    text: Cow<'static, str>,
    path: Option<PathBuf>,
    lang: Lang,
}

impl GameFile {
    /// Reads a file, or else takes the built-in game of that name. Without a name it is the archer game.
    pub fn open(game: Option<&Path>, lang: Lang) -> Result<Self> {
        let built_in = |game: Builtin| Self { name: game.name.to_owned(), text: game.rules.into(), path: None, lang };
        let Some(path) = game else { return Ok(built_in(builtin::ARCHERS)) };
        let name = path.display().to_string();
        if let Some(game) = builtin::find(&name).filter(|_| !path.is_file()) {
            return Ok(built_in(game));
        }
        match files::read_text(path, lang) {
            Ok(text) => Ok(Self { name, text: text.into(), path: Some(path.to_owned()), lang }),
            Err(error) if path.exists() || path.components().count() > 1 => Err(error.into()),
            Err(error) => Err(with_builtins(error, &name, lang).into()),
        }
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text)
    }

    /// The files that an output must not replace.
    pub fn inputs(&self) -> Vec<&Path> {
        self.path.as_deref().into_iter().collect()
    }

    pub fn rules(&self, overrides: &Overrides) -> Result<Rules> {
        let failure = |error: RulesError| self.failure(&error.into());
        let mut rules = Rules::from_toml(&self.text).map_err(failure)?;
        if !overrides.maximize.is_empty() {
            rules.set_maximize(&overrides.maximize.join(",")).map_err(failure)?;
        }
        if !overrides.reach.is_empty() {
            rules.set_reach(&overrides.reach.join(",")).map_err(failure)?;
        }
        for setting in &overrides.set {
            let (path, value) = split_setting(setting).ok_or_else(|| not_a_setting(setting, self.lang))?;
            rules.set(path, value).map_err(failure)?;
        }
        overrides.by.iter().try_for_each(|by| rules.set("goal.by", by)).map_err(failure)?;
        Ok(rules)
    }

    pub fn check(&self, rules: &Rules) -> Result<Game> {
        rules.check().map_err(|errors| self.failure(&errors))
    }

    pub fn game(&self, overrides: &Overrides) -> Result<Game> {
        self.check(&self.rules(overrides)?)
    }

    fn failure(&self, errors: &RulesErrors) -> Failure {
        let (lang, name) = (self.lang, &self.name);
        if self.text.lines().any(|line| matches!(line.trim(), "[[unit]]" | "[/side]")) {
            let message = tr!(lang, "{name} is a position, not a rules file", "{name} 是局面，不是规则文件");
            return Diagnostic::error(message).hint(files::for_the_board(lang)).into();
        }
        rules_errors(errors, self.source(), lang).into()
    }
}

pub fn builtin_named(name: &str, lang: Lang) -> Result<Builtin> {
    let unknown = || Diagnostic::error(tr!(lang, "there is no built-in game `{name}`", "没有名为 `{name}` 的内置游戏"));
    builtin::find(name).ok_or_else(|| with_builtins(unknown(), name, lang).into())
}

fn with_builtins(error: Diagnostic, name: &str, lang: Lang) -> Diagnostic {
    let names = lang.list(builtin::ALL.iter().map(|game| game.name));
    let error = error.suggest(lang, builtin::nearest(name).as_deref());
    error.hint(tr!(lang, "the built-in games are {names}", "内置游戏有 {names}"))
}

/// Splits at the first `=` that is not inside a quoted name.
fn split_setting(setting: &str) -> Option<(&str, &str)> {
    let mut quoted = false;
    setting.split_once(|character| {
        quoted ^= character == '"';
        character == '=' && !quoted
    })
}

fn not_a_setting(setting: &str, lang: Lang) -> Failure {
    let message = tr!(
        lang,
        "`--set {setting}` is not of the form PATH=VALUE, as in item.tent.cost.gold=35",
        "`--set {setting}` 应写成 路径=值，如 item.tent.cost.gold=35"
    );
    Failure::Usage(Diagnostic::error(message).typing_hints(lang, Source::new("", setting), 0..0))
}
