//! The limits that all searches of one call share, and the threads that they may use.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use web_time::Instant;

use crate::{Limit, Options, Progress, Statistics};

/// Work is counted in steps of about a microsecond, never read from the clock, so that every run takes the same turns.
pub type Work = u64;

/// Starting threads costs more than they save a search shorter than this.
const ALONE: Duration = Duration::from_millis(30);
const REPORT_EVERY_MILLIS: u64 = 100;

/// Every copy shares the limits, the threads and the statistics.
#[derive(Clone)]
pub struct Budget<'a> {
    pub options: &'a Options,
    started: Instant,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
    last_report_millis: Arc<AtomicU64>,
    pub work: Counter,
    pub nodes: Counter,
    pub pivots: Counter,
    pub states: Counter,
}

#[derive(Clone, Default)]
pub struct Counter(Arc<AtomicU64>);

impl Counter {
    pub fn add(&self, count: u64) {
        self.0.fetch_add(count, Ordering::Relaxed);
    }

    pub fn total(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

impl<'a> Budget<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            started: Instant::now(),
            pool: Arc::default(),
            last_report_millis: Arc::default(),
            work: Counter::default(),
            nodes: Counter::default(),
            pivots: Counter::default(),
            states: Counter::default(),
        }
    }

    /// Runs `task` on a meter of its own, which tasks on other threads do not move, and returns its work too.
    pub fn metered<T>(&self, task: impl FnOnce(&Self) -> T) -> (T, Work) {
        let own = Self { work: Counter::default(), ..self.clone() };
        let result = task(&own);
        let work = own.work.total().max(1);
        self.work.add(work);
        (result, work)
    }

    /// The limit that has been reached, if any.
    pub fn reached(&self) -> Option<Limit> {
        if self.options.is_cancelled() {
            return Some(Limit::Cancelled);
        }
        let is_late = self.options.time_limit.is_some_and(|limit| self.started.elapsed() >= limit);
        is_late.then_some(Limit::Time)
    }

    pub fn is_spent(&self) -> bool {
        self.reached().is_some()
    }

    /// Tells the listener the best objective and the bound, if it is time to.
    pub fn report(&self, standing: impl FnOnce() -> (Option<i128>, Option<i128>)) {
        let Some(listener) = &self.options.progress else { return };
        let elapsed = self.started.elapsed();
        let millis = elapsed.as_millis() as u64;
        if millis >= self.last_report_millis.load(Ordering::Relaxed) + REPORT_EVERY_MILLIS {
            self.last_report_millis.store(millis, Ordering::Relaxed);
            let (best, bound) = standing();
            listener(Progress { best, bound, elapsed });
        }
    }

    /// Maps `tasks` in order, on several threads where that pays. `scratch` must not carry over between tasks.
    pub fn map<Task: Send, Scratch, Done: Send>(
        &self,
        tasks: Vec<Task>,
        scratch: impl Fn() -> Scratch + Send + Sync,
        work: impl Fn(&mut Scratch, Task) -> Done + Send + Sync,
    ) -> Vec<Done> {
        if tasks.len() > 1
            && let Some(pool) = self.pool()
        {
            return pool.install(|| tasks.into_par_iter().with_max_len(1).map_init(scratch, work).collect());
        }
        let mut scratch = scratch();
        tasks.into_iter().map(|task| work(&mut scratch, task)).collect()
    }

    fn pool(&self) -> Option<&ThreadPool> {
        if self.options.threads == 1 || self.started.elapsed() < ALONE {
            return None;
        }
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(thread_count(self.options)).build().ok()).as_ref()
    }

    pub fn statistics(&self) -> Statistics {
        let (nodes, pivots, states) = (self.nodes.total(), self.pivots.total(), self.states.total());
        Statistics { nodes, pivots, states, elapsed: self.started.elapsed() }
    }
}

/// How many threads a call may use.
pub fn thread_count(options: &Options) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if options.threads == 0 { cores } else { options.threads.min(4 * cores) }
}
