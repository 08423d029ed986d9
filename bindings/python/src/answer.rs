//! Any answer, which is worded and drawn only when that is asked for.

use pyo3::prelude::*;
use serde_json::json;
use warcouncil::report::board::{Report, Terminal};
use warcouncil::{CheckAnswer, Diagnostic, Lang, PlanAnswer, SweepAnswer, query};

use crate::error::plain;

const PICTURE_WIDTH: u32 = 760;

pub enum Kind {
    Plan(PlanAnswer),
    Check(CheckAnswer),
    Sweep(SweepAnswer),
    Board(query::Answer),
}

#[pyclass(frozen)]
pub struct Answer {
    kind: Box<Kind>,
    lang: Lang,
}

impl Answer {
    pub fn new(kind: Kind, lang: Lang) -> Self {
        Self { kind: Box::new(kind), lang }
    }
}

#[pymethods]
impl Answer {
    fn json(&self) -> PyResult<String> {
        match &*self.kind {
            Kind::Plan(answer) => serde_json::to_string(answer),
            Kind::Check(answer) => serde_json::to_string(answer),
            Kind::Sweep(answer) => serde_json::to_string(answer),
            Kind::Board(answer) => serde_json::to_string(answer),
        }
        .map_err(plain)
    }

    fn text(&self) -> String {
        let lang = self.lang;
        match &*self.kind {
            Kind::Plan(answer) => answer.report(lang).text(),
            Kind::Check(answer) => match (answer.opening(lang), answer.report(lang)) {
                (Some(opening), _) => opening.text(),
                (None, Ok(report)) => report.text(),
                (None, Err(broken)) => broken.to_string(),
            },
            Kind::Sweep(answer) => answer.report(lang).text(),
            Kind::Board(answer) => Report::new(answer, lang).text(Terminal::default()),
        }
    }

    /// None for a plan that breaks a rule.
    fn html(&self) -> Option<String> {
        let lang = self.lang;
        match &*self.kind {
            Kind::Plan(answer) => Some(answer.report(lang).html()),
            Kind::Check(answer) => {
                let result = match answer.opening(lang) {
                    Some(opening) => json!(opening.live_json(PICTURE_WIDTH)),
                    None => json!(answer.report(lang).ok()?.live_json(PICTURE_WIDTH)),
                };
                result["files"]["html"].as_str().map(str::to_owned)
            }
            Kind::Sweep(answer) => Some(answer.report(lang).html()),
            Kind::Board(answer) => Some(Report::new(answer, lang).html()),
        }
    }

    /// A plan as a short line for each order.
    fn listing(&self) -> Option<String> {
        match &*self.kind {
            Kind::Plan(answer) => Some(answer.report(self.lang).list()),
            Kind::Check(_) | Kind::Sweep(_) | Kind::Board(_) => None,
        }
    }

    /// Doubts about how a plan was read. Those about a board are part of its JSON.
    fn doubts(&self) -> Vec<String> {
        let doubts = match &*self.kind {
            Kind::Plan(answer) => answer.warnings(self.lang),
            Kind::Check(answer) => answer.warnings(self.lang),
            Kind::Sweep(_) | Kind::Board(_) => Vec::new(),
        };
        doubts.iter().map(|doubt: &Diagnostic| doubt.render(self.lang, false)).collect()
    }
}
