//! Why a request has no answer.

use std::fmt;

use serde::Serialize;
use warcouncil_report::{Diagnostic, Lang};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a request has no answer: each mistake with its place and its cause, in the language that was asked for.
///
/// As JSON it has `errors`, each with `message`, `line`, `column` and `hints`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    errors: Vec<Diagnostic>,
    #[serde(skip)]
    lang: Lang,
}

impl Error {
    pub(crate) fn one(error: Diagnostic, lang: Lang) -> Self {
        Self { errors: vec![error], lang }
    }

    pub(crate) fn many(errors: Vec<Diagnostic>, lang: Lang) -> Self {
        Self { errors, lang }
    }

    /// The mistakes. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.errors
    }
}

/// As a terminal would show it, without colour.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self.errors.iter().map(|error| error.render(self.lang, false)).collect();
        formatter.write_str(&rendered.join("\n"))
    }
}

impl std::error::Error for Error {}
