//! What a request takes from its caller, besides its own data.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::Serialize;
use warcouncil_report::Lang;
use warcouncil_wml::Files;

/// The surroundings of a request. The default speaks English, reads the disk, and is neither watched nor stopped.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Context {
    /// The language of errors, warnings and progress.
    pub lang: Lang,
    /// What every path refers to.
    pub files: Files,
    /// A search gives the best that it has soon after this becomes true.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Who to tell how the planner's searches and a review stand.
    pub progress: Option<ProgressListener>,
}

/// Told about ten times a second during a search, and after each variant of a sweep. It may be called from any thread.
pub type ProgressListener = Arc<dyn Fn(Progress) + Send + Sync>;

/// How a search stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// In one line, for people.
    pub text: String,
    /// The share that is done, from 0 to 1, if that can be known.
    pub done: Option<f64>,
}

impl Context {
    /// The default, in another language.
    pub fn new(lang: Lang) -> Self {
        Self { lang, ..Self::default() }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Context").field("lang", &self.lang).field("files", &self.files).finish_non_exhaustive()
    }
}
