//! The limits that all searches of one call share, and the threads that they may use.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Limit, Options, Progress, Statistics};

/// Work is counted in steps of about a microsecond, never read from the clock, so that every run takes the same turns.
pub type Work = u64;

/// Starting threads costs more than they save a search shorter than this.
const ALONE: Duration = Duration::from_millis(30);
const REPORT_EVERY_MILLIS: u64 = 100;

pub struct Budget<'a> {
    pub options: &'a Options,
    started: Instant,
    pool: OnceLock<Option<ThreadPool>>,
    last_report_millis: AtomicU64,
    pub work: Counter,
    pub nodes: Counter,
    pub pivots: Counter,
    pub states: Counter,
}

#[derive(Default)]
pub struct Counter(AtomicU64);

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
            pool: OnceLock::new(),
            last_report_millis: AtomicU64::new(0),
            work: Counter::default(),
            nodes: Counter::default(),
            pivots: Counter::default(),
            states: Counter::default(),
        }
    }

    /// Runs `task`, and returns the work that it did too.
    pub fn metered<T>(&self, task: impl FnOnce() -> T) -> (T, Work) {
        let before = self.work.total();
        (task(), (self.work.total() - before).max(1))
    }

    /// The limit that has been reached, if any.
    pub fn reached(&self) -> Option<Limit> {
        if self.options.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            return Some(Limit::Cancelled);
        }
        self.options.time_limit.filter(|&limit| self.started.elapsed() >= limit).map(|_| Limit::Time)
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
        if let Some(pool) = (tasks.len() > 1).then(|| self.pool()).flatten() {
            return pool.install(|| tasks.into_par_iter().map_init(scratch, work).collect());
        }
        let mut scratch = scratch();
        tasks.into_iter().map(|task| work(&mut scratch, task)).collect()
    }

    fn pool(&self) -> Option<&ThreadPool> {
        if self.options.threads == 1 || self.started.elapsed() < ALONE {
            return None;
        }
        let build = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let threads = if self.options.threads == 0 { cores } else { self.options.threads.min(4 * cores) };
            ThreadPoolBuilder::new().num_threads(threads).build().ok()
        };
        self.pool.get_or_init(build).as_ref()
    }

    pub fn statistics(&self) -> Statistics {
        let (nodes, pivots, states) = (self.nodes.total(), self.pivots.total(), self.states.total());
        Statistics { nodes, pivots, states, elapsed: self.started.elapsed() }
    }
}
