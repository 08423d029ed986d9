//! The danger map of every unit of the corpus: how many hexes are settled, and how long the maps take.
//!
//! `cargo bench -p warcouncil-wesnoth --bench danger -- [played] [staged] [--fixed] [--see-all] [--each] [PART OF A NAME]...`
//!
//! `--to-move` takes only the units of the side to move, and `--sample` every fifth unit. On a busy Linux machine, `--cpu`
//! counts the time that the process runs, over all threads, in place of the clock's, and stops each map by that too.

mod corpus;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use warcouncil_tactics::{Hex, Limits, Play, Position, Proof, Sight, Status};

/// The default limit of `warcouncil danger`.
const LIMIT: Duration = Duration::from_secs(2);
const SETTLED: f64 = 0.01;

#[derive(Default)]
struct Tally {
    hexes: usize,
    proved: usize,
    /// The hexes whose bound is within [`SETTLED`] of their chance.
    settled: usize,
    /// The hexes on which the unit may die, and those of them that a fixed sequence shows as safe.
    deadly: [usize; 2],
    /// The largest difference between a bound and the chance that was found.
    gap: f64,
    /// The sums of all chances, damages and risks. A change that only makes the search faster leaves them as they are.
    sums: [f64; 3],
    times: Vec<Duration>,
    slowest: (Duration, String),
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.settled += other.settled;
        self.deadly = [0, 1].map(|part| self.deadly[part] + other.deadly[part]);
        self.hexes += other.hexes;
        self.proved += other.proved;
        self.gap = self.gap.max(other.gap);
        self.sums = [0, 1, 2].map(|part| self.sums[part] + other.sums[part]);
        self.times.extend(other.times);
        self.slowest = std::mem::take(&mut self.slowest).max(other.slowest);
    }

    fn print(&self, title: &str) {
        let Self {
            hexes, gap, deadly: [deadly, missed], sums: [chance, damage, risk], slowest: (longest, unit), ..
        } = self;
        let [proved, settled] = [self.proved, self.settled].map(|count| 100.0 * count as f64 / (*hexes).max(1) as f64);
        let mut times = self.times.clone();
        times.sort();
        let (maps, time) = (times.len(), times.iter().sum::<Duration>());
        let [median, high] = [50, 90].map(|percent| times.get(maps * percent / 100).copied().unwrap_or_default());
        println!(
            "{title}: {maps} maps in {time:.1?}; of {hexes} hexes {proved:.2}% proved, {settled:.2}% within a point, \
             widest gap {gap:.4}; {deadly} deadly, {missed} only by best play; median {median:.2?}, 90% within {high:.2?}, \
             slowest {longest:.2?} ({unit}); sums {chance:.6} {damage:.5} {risk:.5}"
        );
    }
}

/// The time that all threads of this process have run.
fn cpu_time() -> Duration {
    let tasks = std::fs::read_dir("/proc/self/task").expect("--cpu needs Linux").flatten();
    let stats = tasks.filter_map(|task| std::fs::read_to_string(task.path().join("schedstat")).ok());
    Duration::from_nanos(stats.filter_map(|line| line.split(' ').next()?.parse::<u64>().ok()).sum())
}

/// The answer within the limit, and the time that it took.
fn timed<T>(by_cpu: bool, ask: impl FnOnce(&Limits) -> T) -> (T, Duration) {
    if !by_cpu {
        let start = Instant::now();
        return (ask(&Limits::time(LIMIT)), start.elapsed());
    }
    let (start, stop, mut limits) = (cpu_time(), Arc::new(AtomicBool::new(false)), Limits::default());
    limits.cancel = Some(stop.clone());
    std::thread::scope(|scope| {
        let watch = scope.spawn(|| {
            while !stop.load(Ordering::Relaxed) {
                std::thread::park_timeout(Duration::from_millis(50));
                stop.fetch_or(cpu_time().saturating_sub(start) > LIMIT, Ordering::Relaxed);
            }
        });
        let answer = (ask(&limits), cpu_time().saturating_sub(start));
        stop.store(true, Ordering::Relaxed);
        watch.thread().unpark();
        answer
    })
}

fn map(position: &Position, name: &str, unit: Hex, sight: Sight, play: Play, by_cpu: bool) -> Tally {
    let side = position.setup().units.iter().find(|it| it.at == unit).expect("the unit exists").side;
    let (hexes, time) = timed(by_cpu, |limits| {
        let view = position.view(side, sight).expect("the side exists").with_play(play);
        view.danger(unit, limits).expect("the unit can move").hexes
    });
    Tally {
        hexes: hexes.len(),
        proved: hexes.iter().filter(|hex| hex.proof == Proof::Optimal).count(),
        settled: hexes.iter().filter(|hex| hex.bound - hex.chance <= SETTLED).count(),
        deadly: [
            hexes.iter().filter(|hex| hex.chance > 0.0).count(),
            hexes.iter().filter(|hex| hex.way.as_ref().is_some_and(|way| way.fixed_chance == 0.0)).count(),
        ],
        gap: hexes.iter().map(|hex| hex.bound - hex.chance).fold(0.0, f64::max),
        sums: [
            hexes.iter().map(|hex| hex.chance).sum(),
            hexes.iter().map(|hex| hex.expected_damage).sum(),
            hexes.iter().flat_map(|hex| &hex.attacks).map(|attack| attack.risk).sum(),
        ],
        times: vec![time],
        slowest: (time, format!("{name} {unit}")),
    }
}

fn main() {
    let (flags, words): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    // `cargo test --benches` runs this too, without the flag.
    if !has("--bench") {
        return;
    }
    let sight = if has("--see-all") { Sight::All } else { Sight::Player };
    let play = if has("--fixed") { Play::Fixed } else { Play::Best };
    for kind in ["played", "staged"] {
        let mut total = Tally::default();
        for save in corpus::saves() {
            let name = corpus::name(&save);
            let is_staged = name.contains("/staged-") || name.contains("/large-");
            let is_wanted = words.is_empty() || words.iter().any(|word| word == kind || name.contains(word));
            if is_staged != (kind == "staged") || !is_wanted {
                continue;
            }
            let position = Position::new(corpus::setup(&save)).expect("the save is a legal position");
            let mut tally = Tally::default();
            let units = position.setup().units.iter().filter(|unit| !unit.is(Status::Petrified));
            let units = units.filter(|unit| !has("--to-move") || unit.side == position.to_move());
            for unit in units.step_by(if has("--sample") { 5 } else { 1 }) {
                let map = map(&position, &name, unit.at, sight, play, has("--cpu"));
                if has("--each") {
                    map.print(&unit.type_id);
                }
                tally.add(map);
            }
            tally.print(&name);
            total.add(tally);
        }
        total.print(&format!("ALL {kind}"));
    }
}
