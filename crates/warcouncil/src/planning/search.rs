//! The limits of a search, Ctrl-C, and the progress line.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use signal_hook::consts::SIGINT;
use warcouncil_economy::Game;
use warcouncil_planner::{Method, Options};
use warcouncil_report::plan::progress_line;
use warcouncil_report::{Lang, tr};

use crate::language::of_raw_arguments;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
const MEBIBYTE: f64 = (1 << 20) as f64;

/// How to search, and for how long.
#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
pub struct Limits {
    /// Stop after this long with the best plan and a true bound. Ctrl-C does the same
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// The most memory for the search, as in 512MiB or 4G
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = bytes)]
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

fn seconds(text: &str) -> Result<Duration, String> {
    let (number, unit) = split_unit(text);
    let unit = match unit.as_str() {
        "" | "s" | "sec" | "second" | "seconds" => Some(1.0),
        "ms" => Some(0.001),
        "m" | "min" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3600.0),
        _ => None,
    };
    let duration = number.zip(unit).and_then(|(number, unit)| Duration::try_from_secs_f64(number * unit).ok());
    duration.ok_or_else(|| {
        tr!(of_raw_arguments(), "expected a number of seconds, such as 30 or 0.5", "应为秒数，如 30 或 0.5")
    })
}

fn bytes(text: &str) -> Result<usize, String> {
    let (number, unit) = split_unit(text);
    let unit = match unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit) {
        // Nobody means less than a mebibyte of bytes, or more than a tebibyte of mebibytes.
        "" if unit.is_empty() && number.is_some_and(|number| number < MEBIBYTE) => Some(MEBIBYTE),
        "" => Some(1.0),
        "k" => Some(1024.0),
        "m" => Some(MEBIBYTE),
        "g" => Some(1024.0 * MEBIBYTE),
        "t" => Some(MEBIBYTE * MEBIBYTE),
        _ => None,
    };
    let bytes = number.zip(unit).map(|(number, unit)| (number * unit) as usize).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| {
        tr!(of_raw_arguments(), "expected a size, such as 512MiB or 4G", "应为内存大小，如 512MiB 或 4G")
    })
}

/// The number and the unit, in lower case, of `1.5 GiB`.
fn split_unit(text: &str) -> (Option<f64>, String) {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    (number.trim().parse().ok(), text.trim()[number.len()..].to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_their_usual_forms() {
        for text in ["512MiB", "512 mb", "0.5G", "512", "536870912", "524288K"] {
            assert_eq!(bytes(text), Ok(512 << 20), "{text}");
        }
        assert!(["0", "-1G", "1,5G", "lots"].into_iter().all(|text| bytes(text).is_err()));
    }

    #[test]
    fn time_limits_are_seconds_unless_they_say_otherwise() {
        assert!(["90", "90s", "1.5 min"].into_iter().all(|text| seconds(text) == Ok(Duration::from_secs(90))));
        assert!(["-1", "nan", "1,5", "1e300"].into_iter().all(|text| seconds(text).is_err()));
    }
}
