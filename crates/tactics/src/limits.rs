//! How long a search may run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// When a search must stop and give what it has. The default is never.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The time for the whole question.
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
