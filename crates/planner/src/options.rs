//! What a caller can ask of a search.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use warcouncil_economy::Plan;

/// How to search.
#[doc(alias("beam search", "branch and bound", "event-based search"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The searches below that suit the rules, taking turns and sharing their best plan.
    #[default]
    Fast,
    /// Every combination of orders at every tick, less the dominated states. The baseline.
    Exhaustive,
    /// Branch and bound on the linear relaxation alone. For tests.
    #[doc(hidden)]
    Tree,
    /// Beam search alone. For tests.
    #[doc(hidden)]
    Layers,
    /// Event-based search over lists of orders; then beam search for what that cannot decide. For tests.
    #[doc(hidden)]
    Sequence,
}

/// The rules that cut a search short. None changes the optimum, so switching one off only serves to test it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruning {
    /// Leave out orders that come too late to help.
    pub usefulness: bool,
    /// Drop a state when another can copy whatever it does.
    pub dominance: bool,
    /// The separate-budget bound: drop a state that falls short even if each order had the whole income to itself.
    #[doc(alias = "separate-budget bound")]
    pub purses: bool,
    /// Left-shift dominance: do not place an order that was just passed up, when placing it then was as good.
    #[doc(alias = "left-shift dominance")]
    pub promptness: bool,
    /// Opportunity cost: charge, in the bound on lists of orders, the income that a reassigned worker gives up.
    #[doc(alias = "opportunity cost")]
    pub tolls: bool,
    /// Narrow each count to what the others leave possible.
    pub propagation: bool,
    /// Reduced-cost fixing: narrow each count to what the relaxation's dual values allow.
    #[doc(alias = "reduced-cost fixing")]
    pub prices: bool,
}

impl Default for Pruning {
    fn default() -> Self {
        Self {
            usefulness: true,
            dominance: true,
            purses: true,
            promptness: true,
            tolls: true,
            propagation: true,
            prices: true,
        }
    }
}

/// Where a search stands. Values are objectives, as [`Goal`](warcouncil_economy::Goal) defines them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The objective of the best plan so far.
    pub best: Option<i128>,
    /// An objective that no plan beats, once one is known.
    pub bound: Option<i128>,
    /// Time since the search began.
    pub elapsed: Duration,
}

/// Told about ten times a second how a search stands.
pub type ProgressListener = Arc<dyn Fn(Progress) + Send + Sync>;

/// The method and the limits of a search.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// How to search.
    pub method: Method,
    /// When to stop with the best plan so far. The default is a minute.
    pub time_limit: Option<Duration>,
    /// The most threads to use; 0, the default, is one for each core. It never changes a finished search's plan.
    pub threads: usize,
    /// About the most bytes that the search may hold. The default is 2 GiB.
    pub memory: usize,
    /// Set this from another thread to stop with the best plan so far.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Who to tell how the search stands.
    pub progress: Option<ProgressListener>,
    /// Which pruning rules apply. All do by default.
    pub pruning: Pruning,
    /// Plans to start from: whole ones, openings, or ones that break a rule. The search is free to change all of them,
    /// and its plan is never worse than a valid one, even with no time.
    pub starts: Vec<Plan>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Fast,
            time_limit: Some(Duration::from_secs(60)),
            threads: 0,
            memory: 2 << 30,
            cancel: None,
            progress: None,
            pruning: Pruning::default(),
            starts: Vec::new(),
        }
    }
}

impl Options {
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed))
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, time_limit, threads, memory, pruning, .. } = self;
        let mut fields = formatter.debug_struct("Options");
        fields.field("method", method).field("time_limit", time_limit).field("threads", threads);
        fields.field("memory", memory).field("pruning", pruning).finish_non_exhaustive()
    }
}
