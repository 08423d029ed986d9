//! Why a request of the page has no answer.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use warcouncil_report::{Diagnostic, Lang, tr};

const MOST_ERRORS: usize = 50;
const MISTAKE: u16 = 422;

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal {
    /// As in HTTP.
    pub status: u16,
    pub errors: Vec<Diagnostic>,
}

impl Refusal {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, errors: vec![Diagnostic::error(message)] }
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(403, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(404, message)
    }

    pub fn no_such_route(lang: Lang) -> Self {
        Self::not_found(lang.pick("there is no such page", "没有这个页面"))
    }

    pub fn malformed(cause: &impl Display, lang: Lang) -> Self {
        Self::new(400, tr!(lang, "the request is malformed: {cause}", "请求格式有误：{cause}"))
    }

    pub fn json(&self) -> Value {
        json!({ "errors": self.errors[..self.errors.len().min(MOST_ERRORS)] })
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self { status: MISTAKE, errors: error.diagnostics().to_vec() }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self { status: MISTAKE, errors: vec![error] }
    }
}

pub(super) fn parse_body<T: DeserializeOwned>(body: &[u8], lang: Lang) -> Result<T> {
    serde_json::from_slice(body).map_err(|error| Refusal::malformed(&error, lang))
}
