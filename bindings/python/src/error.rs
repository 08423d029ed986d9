//! Mistakes, as `warcouncil.Error`.

use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use warcouncil::{Diagnostic, Lang};

pyo3::import_exception!(warcouncil.errors, Error);

pub fn raised(mistakes: &[Diagnostic], lang: Lang) -> PyErr {
    let text = mistakes.iter().map(|mistake| mistake.render(lang, false)).collect::<Vec<_>>().join("\n");
    let fields = |it: &Diagnostic| {
        (it.message().to_owned(), it.file().map(str::to_owned), it.line(), it.column(), it.hints().to_vec())
    };
    Error::new_err((text, mistakes.iter().map(fields).collect::<Vec<_>>()))
}

pub fn refused(lang: Lang) -> impl Fn(warcouncil::Error) -> PyErr {
    move |error| raised(error.diagnostics(), lang)
}

pub fn plain(message: impl ToString) -> PyErr {
    raised(&[Diagnostic::error(message.to_string())], Lang::En)
}

pub fn language(tag: &str) -> PyResult<Lang> {
    Lang::from_tag(tag).ok_or_else(|| plain(format!("there is no language {tag:?}; the languages are `en` and `zh`")))
}

/// Reads JSON that the package wrote. A place in that text would mean nothing to the caller, so none is given.
pub fn parse<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(plain)
}
