//! The best result for every value of one or two numbers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use warcouncil_planner::analysis::{Sweep, Variation, sweep};
use warcouncil_report::plan::{SweepReport, sweep_error, variation_error};
use warcouncil_report::{Diagnostic, Lang};
use web_time::Instant;

use crate::error::{Error, Result};
use crate::{Context, Limits, LoadedGame, Progress};

/// What to vary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SweepRequest {
    /// One or two of `PATH=FROM..TO[:STEP]`, such as `item.tent.cost.gold=20..40:5`.
    pub vary: Vec<String>,
    /// How to search each variant.
    #[serde(default)]
    pub limits: Limits,
}

/// The result of each variant. Serialize it straight to text: a `serde_json::Value` would round its largest numbers.
#[derive(Clone, Debug)]
pub struct SweepAnswer {
    sweep: Sweep,
    elapsed: Duration,
}

impl SweepRequest {
    /// A sweep within the default limits.
    pub fn new(vary: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { vary: vary.into_iter().map(Into::into).collect(), limits: Limits::default() }
    }
}

impl LoadedGame {
    /// How many variants a sweep has. This takes no search.
    ///
    /// # Errors
    /// If [`SweepRequest::vary`] is malformed.
    pub fn count_variants(&self, request: &SweepRequest, context: &Context) -> Result<usize> {
        Ok(count(&self.variations(request, context.lang)?))
    }

    /// Solves every variant of the game.
    ///
    /// # Errors
    /// If [`SweepRequest::vary`] is malformed, or makes a variant whose rules are not valid.
    pub fn sweep(&self, request: &SweepRequest, context: &Context) -> Result<SweepAnswer> {
        let (lang, started) = (context.lang, Instant::now());
        let variations = self.variations(request, lang)?;
        let (solved, all) = (AtomicUsize::new(0), count(&variations));
        let after_each = || {
            let solved = solved.fetch_add(1, Ordering::Relaxed) + 1;
            if let Some(listener) = &context.progress {
                listener(Progress { text: format!("{solved}/{all}"), done: Some(solved as f64 / all as f64) });
            }
        };
        match sweep(&self.rules, &variations, &request.limits.options(&self.game, context), after_each) {
            Ok(sweep) => Ok(SweepAnswer { sweep, elapsed: started.elapsed() }),
            Err(error) => Err(Error::many(sweep_error(&error, &variations, self.file.source(), lang), lang)),
        }
    }

    fn variations(&self, request: &SweepRequest, lang: Lang) -> Result<Vec<Variation>> {
        if !(1..=2).contains(&request.vary.len()) {
            let message = lang.pick("vary one number or two", "请选择一到两个要变化的数值");
            return Err(Error::one(Diagnostic::error(message), lang));
        }
        let parse = |text: &String| {
            Variation::parse(text, &self.game).map_err(|error| Error::one(variation_error(text, &error, lang), lang))
        };
        request.vary.iter().map(parse).collect()
    }
}

fn count(variations: &[Variation]) -> usize {
    variations.iter().map(|variation| variation.values.len()).product()
}

impl SweepAnswer {
    /// Each variant's plan, and what is proved about it.
    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// How long the whole sweep took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The answer as words, tables and pictures.
    pub fn report(&self, lang: Lang) -> SweepReport<'_> {
        SweepReport::new(&self.sweep, lang)
    }
}

impl Serialize for SweepAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.report(Lang::En).json().serialize(serializer)
    }
}
