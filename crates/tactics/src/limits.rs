//! How long a search may run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// When a search must stop and give what it has. The default is never.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The time for the whole question. A first, quick search for each answer may run up to half a second over it.
    pub time: Option<Duration>,
    /// The search stops soon after this becomes true.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// Stops after this time.
    #[must_use]
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), cancel: None }
    }
}

/// How far past the limit the first search for each answer may run, so that a tight limit still gives sequences.
pub(crate) const GRACE: Duration = Duration::from_millis(500);

/// Limits that have begun to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock<'a> {
    deadline: Option<Instant>,
    cancel: Option<&'a AtomicBool>,
}

/// A limit was reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

impl<'a> Clock<'a> {
    pub const UNLIMITED: Self = Self { deadline: None, cancel: None };

    /// A clock that runs for so many hundredths of the time.
    pub fn start(limits: &'a Limits, percent: u32) -> Self {
        Self {
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time / 100 * percent)),
            cancel: limits.cancel.as_deref(),
        }
    }

    pub fn extended(self, extra: Duration) -> Self {
        Self { deadline: self.deadline.and_then(|deadline| deadline.checked_add(extra)), ..self }
    }

    pub fn check(self) -> Result<(), Stopped> {
        let cancelled = self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed));
        if cancelled || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stopped)
        } else {
            Ok(())
        }
    }
}
