//! The planner's half.

use pyo3::prelude::*;
use warcouncil::{Context, GameRequest, Input, Lang, Limits, LoadedGame, PlanRequest, SweepRequest};

use crate::answer::{Answer, Kind};
use crate::error::{language, parse, plain, refused};
use crate::threads::search;

#[pyclass(frozen)]
pub struct Game {
    game: LoadedGame,
    lang: Lang,
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python<'_>, request: &str, lang: &str) -> PyResult<Self> {
        let (request, lang) = (parse::<GameRequest>(request)?, language(lang)?);
        Ok(Self { game: py.detach(|| request.load(&Context::new(lang))).map_err(refused(lang))?, lang })
    }

    /// The name and the text of its file.
    fn file(&self) -> (&str, &str) {
        (self.game.file_name(), self.game.file_text())
    }

    fn numbers(&self) -> Vec<(String, String)> {
        self.game.numbers()
    }

    fn export(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.game.export(&Context::new(self.lang))).map_err(refused(self.lang))
    }

    fn plan(&self, py: Python<'_>, request: &str) -> PyResult<Answer> {
        let (game, request) = (self.game.clone(), parse::<PlanRequest>(request)?);
        search(py, self.lang, move |context| Ok(Answer::new(Kind::Plan(game.plan(&request, context)?), context.lang)))
    }

    /// Without `limits`, the plan is only replayed.
    fn check(&self, py: Python<'_>, plan: &str, by_supply: bool, limits: Option<&str>) -> PyResult<Answer> {
        let (game, plan, limits) = (self.game.clone(), parse::<Input>(plan)?, limits.map(parse::<Limits>).transpose()?);
        search(py, self.lang, move |context| {
            let check = if by_supply { LoadedGame::check_by_supply } else { LoadedGame::check };
            let mut answer = check(&game, &plan, context)?;
            if let Some(limits) = limits {
                // In a game with no best plan, a valid one still has its result.
                let _ = answer.grade(&limits, context);
            }
            Ok(Answer::new(Kind::Check(answer), context.lang))
        })
    }

    fn sweep(&self, py: Python<'_>, request: &str) -> PyResult<Answer> {
        let (game, request) = (self.game.clone(), parse::<SweepRequest>(request)?);
        search(py, self.lang, move |context| Ok(Answer::new(Kind::Sweep(game.sweep(&request, context)?), context.lang)))
    }
}

/// The name and the title of each built-in game.
#[pyfunction]
pub fn games() -> Vec<(&'static str, String)> {
    let entry = |(name, game): (_, warcouncil::economy::Game)| (name, game.title("en").unwrap_or_default().to_owned());
    warcouncil::games().into_iter().map(entry).collect()
}

/// The TOML that says the same as a JSON object.
#[pyfunction]
pub fn to_toml(json: &str) -> PyResult<String> {
    toml::to_string(&parse::<toml::Table>(json)?).map_err(plain)
}
