//! The limits of a search, Ctrl-C, and the progress line.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use signal_hook::consts::SIGINT;
use warcouncil_economy::Game;
use warcouncil_planner::{Method, Options};
use warcouncil_report::Lang;
use warcouncil_report::plan::progress_line;

use crate::usage::values;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// How to search, and for how long.
#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
pub struct Limits {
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

impl Limits {
    /// From now on, Ctrl-C stops the search, and a second Ctrl-C the process.
    pub fn options(&self) -> Options {
        let cancel = Arc::new(AtomicBool::new(false));
        // If a handler cannot be set, Ctrl-C just ends the process.
        let _ = signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED, Arc::clone(&cancel))
            .and_then(|_| signal_hook::flag::register(SIGINT, Arc::clone(&cancel)));
        let mut options = Options::default();
        options.method = match self.method {
            MethodName::Fast => Method::Fast,
            MethodName::Exhaustive => Method::Exhaustive,
        };
        options.time_limit = Some(self.time_limit);
        options.threads = self.threads.unwrap_or(0);
        options.memory = self.memory;
        options.cancel = Some(cancel);
        options
    }
}

/// The progress line, if standard error is a terminal. It is cleared when this is dropped.
pub struct Watch(Option<ProgressBar>);

impl Watch {
    pub fn start(game: &Game, options: &mut Options, lang: Lang) -> Self {
        let bar = io::stderr().is_terminal().then(|| ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear));
        if let Some(bar) = bar.clone() {
            let game = game.clone();
            options.progress = Some(Arc::new(move |progress| {
                bar.set_message(progress_line(&game, progress, lang));
                bar.tick();
            }));
        }
        Self(bar)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
