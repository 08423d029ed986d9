//! How the planner searches, and for how long.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use warcouncil_economy::Game;
use warcouncil_planner::{Method, Options};
use warcouncil_report::plan::progress_line;

use crate::{Context, Progress};

/// How the planner searches, and for how long.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// When to stop with the best plan and a true bound; in a sweep, for each variant. JSON has it in seconds. The
    /// default is a minute.
    #[serde(with = "seconds")]
    pub time_limit: Duration,
    /// The most threads to use; 0, the default, is one for each core.
    pub threads: usize,
    /// About the most bytes that the search may hold. The default is 2 GiB.
    pub memory: usize,
    /// Use the baseline, [`Method::Exhaustive`].
    pub exhaustive: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let Options { time_limit, threads, memory, .. } = Options::default();
        Self { time_limit: time_limit.unwrap_or(Duration::MAX), threads, memory, exhaustive: false }
    }
}

impl Limits {
    pub(super) fn options(&self, game: &Arc<Game>, context: &Context) -> Options {
        let mut options = Options::default();
        options.method = if self.exhaustive { Method::Exhaustive } else { Method::Fast };
        options.time_limit = Some(self.time_limit);
        options.threads = self.threads;
        options.memory = self.memory;
        options.cancel = context.cancel.clone();
        if let Some(listener) = context.progress.clone() {
            let (game, lang) = (Arc::clone(game), context.lang);
            options.progress =
                Some(Arc::new(move |now| listener(Progress { text: progress_line(&game, now, lang), done: None })));
        }
        options
    }
}

mod seconds {
    use std::time::Duration;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(duration.as_secs_f64())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        Duration::try_from_secs_f64(f64::deserialize(deserializer)?)
            .map_err(|_| Error::custom("`time_limit` must be a number of seconds from 0"))
    }
}
