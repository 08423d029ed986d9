//! The planner's options that limit a search, Ctrl-C, and the progress line.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use signal_hook::consts::SIGINT;

use crate::cli::console::Console;
use crate::cli::usage::values;
use crate::{Context, Limits};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// How to search, and for how long.
#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
pub struct SearchArgs {
    /// Stop after this long with the best plan and a true bound. Ctrl-C does the same
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::seconds)]
    time_limit: Duration,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// The most memory for the search, as in 512MiB or 4G
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = values::bytes)]
    memory: usize,

    /// How to search
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    method: MethodName,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum MethodName {
    /// Bounds, dominance and ranges of counts
    #[default]
    Fast,
    /// Every combination of orders at every tick, less the dominated states
    Exhaustive,
}

impl SearchArgs {
    pub fn limits(&self) -> Limits {
        let exhaustive = match self.method {
            MethodName::Fast => false,
            MethodName::Exhaustive => true,
        };
        Limits { time_limit: self.time_limit, threads: self.threads.unwrap_or(0), memory: self.memory, exhaustive }
    }
}

/// From now on, Ctrl-C stops a search that has this context, and a second Ctrl-C the process.
pub fn interruptible(console: Console) -> Context {
    let cancel = Arc::new(AtomicBool::new(false));
    // If a handler cannot be set, Ctrl-C just ends the process.
    let _ = signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED, Arc::clone(&cancel))
        .and_then(|_| signal_hook::flag::register(SIGINT, Arc::clone(&cancel)));
    let mut context = console.context();
    context.cancel = Some(cancel);
    context
}

/// Runs an [`interruptible`] search, with a line of progress while it lasts if standard error is a terminal.
pub fn with_progress<T>(console: Console, search: impl FnOnce(&Context) -> T) -> T {
    let mut context = interruptible(console);
    if io::stderr().is_terminal() {
        // The line is cleared when the context is dropped.
        let line = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        context.progress = Some(Arc::new(move |progress| {
            line.set_message(progress.text);
            line.tick();
        }));
    }
    search(&context)
}
