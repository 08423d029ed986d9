//! Searches run on threads of their own, since only the one that called can hear Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use warcouncil::{Context, Lang};

use crate::answer::Answer;
use crate::error::refused;

const POLL: Duration = Duration::from_millis(50);
/// That of a program's main thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs a search without the interpreter's lock. When a signal's handler raises, the search is stopped, and what it has
/// by then becomes the exception's `_best`. A second signal does not wait for that.
pub fn search(
    py: Python<'_>,
    lang: Lang,
    work: impl FnOnce(&Context) -> Result<Answer, warcouncil::Error> + Send + 'static,
) -> PyResult<Answer> {
    let (cancel, (sender, mut receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let mut context = Context::new(lang);
    context.cancel = Some(cancel.clone());
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work(&context)).is_ok())?;
    let mut interruption: Option<PyErr> = None;
    let outcome = loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(POLL)) {
            Ok(outcome) => break outcome,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("internal error in warcouncil; standard error has the details"));
            }
        }
        if let Err(signal) = py.check_signals() {
            cancel.store(true, Ordering::Relaxed);
            if let Some(first) = interruption.replace(signal) {
                return Err(first);
            }
        }
    };
    let Some(interruption) = interruption else { return outcome.map_err(refused(lang)) };
    if let Ok(best) = outcome {
        interruption.value(py).setattr("_best", best)?;
    }
    Err(interruption)
}

/// The threads for questions about a board. Rayon's own would be gone in a forked process, which would wait for ever.
pub fn pool() -> PyResult<Arc<ThreadPool>> {
    static POOLS: Mutex<Vec<(u32, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
    let (mut pools, process) = (POOLS.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    if let Some((_, pool)) = pools.last().filter(|(owner, _)| *owner == process) {
        return Ok(pool.clone());
    }
    let pool = Arc::new(ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(std::io::Error::other)?);
    pools.push((process, pool.clone()));
    Ok(pool)
}
