//! Following and reviewing each replay of `../shared/wesnoth/replays`, or of the folder in `WARCOUNCIL_REPLAYS`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use warcouncil_advisor::{ReviewOptions, review};
use warcouncil_wesnoth::{Options, Replay, load_replay};

/// The shortest of some runs, in milliseconds.
fn fastest<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed()
    };
    (0..runs).map(run).min().unwrap_or(Duration::ZERO).as_secs_f64() * 1000.0
}

fn main() {
    let shared = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/wesnoth/replays");
    let folder = std::env::var_os("WARCOUNCIL_REPLAYS").map_or_else(shared, PathBuf::from);
    let mut files: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.with_extension("json.gz").exists() && file.extension().is_some_and(|it| it == "gz"));
    files.sort();
    println!("{:<40} {:>5} {:>6} {:>9} {:>10}", "replay", "turns", "steps", "load, ms", "review, ms");
    for file in files {
        let bytes = std::fs::read(&file).expect("the replay is readable");
        let Replay { history, data, stop, .. } = load_replay(&file, &bytes, &Options::default()).expect("a replay");
        assert_eq!(stop, None);
        let load = fastest(9, || Replay::from_bytes(&file, &bytes, data.clone()));
        let reviewing = fastest(2, || review(&history, &ReviewOptions::default(), &|_| {}));
        let (name, turns) = (file.file_stem().unwrap_or_default().to_string_lossy(), history.last().moment.turn);
        println!("{name:<40} {turns:>5} {:>6} {load:>9.1} {reviewing:>10.0}", history.steps().len());
    }
}
