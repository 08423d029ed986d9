//! The board's half.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use warcouncil::query::Request;
use warcouncil::report::board::query_error;
use warcouncil::{Context, Input, Lang, LoadedPosition, PositionRequest};

use crate::answer::{Answer, Kind};
use crate::error::{language, parse, raised, refused};
use crate::state::State;
use crate::threads::{pool, search};

#[pyclass(frozen)]
#[derive(Clone)]
pub struct Position {
    pub position: Arc<LoadedPosition>,
    pub lang: Lang,
}

impl Position {
    fn request(&self, json: &str) -> PyResult<Request> {
        Request::from_json(&parse(json)?).map_err(|error| raised(&[query_error(self.lang, &error)], self.lang))
    }
}

#[pymethods]
impl Position {
    /// `file` is a name and its bytes, in place of the request's own.
    #[new]
    fn new(py: Python<'_>, request: &str, file: Option<(PathBuf, Vec<u8>)>, lang: &str) -> PyResult<Self> {
        let (mut request, lang) = (parse::<PositionRequest>(request)?, language(lang)?);
        if let Some((name, bytes)) = file {
            request.file = Some(Input::bytes(name, bytes));
        }
        let position = py.detach(|| request.load(&Context::new(lang))).map_err(refused(lang))?;
        Ok(Self { position: Arc::new(position), lang })
    }

    /// Whether it was read from a map file as well.
    fn has_map_file(&self) -> bool {
        self.position.paths().len() > 1
    }

    fn ask(&self, py: Python<'_>, request: &str) -> PyResult<Answer> {
        let (position, request, pool) = (self.position.clone(), self.request(request)?, pool()?);
        search(py, self.lang, move |context| {
            Ok(Answer::new(Kind::Board(pool.install(|| position.ask(&request, context))?), context.lang))
        })
    }

    /// The game as it is in the answer to a request for the `board`.
    fn state(&self, py: Python<'_>, request: &str) -> PyResult<State> {
        let (request, context) = (self.request(request)?, Context::new(self.lang));
        let answer = py.detach(|| self.position.ask(&request, &context)).map_err(refused(self.lang))?;
        Ok(State::new(answer.scene.view().state(), self.clone()))
    }
}
