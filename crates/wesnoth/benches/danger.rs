//! The danger map of every unit of the corpus: how many hexes are proved, and how long the slowest map takes.
//!
//! `cargo bench -p warcouncil-wesnoth --bench danger -- [played] [staged] [--see-all] [--each] [PART OF A NAME]...`

mod corpus;

use std::time::{Duration, Instant};

use warcouncil_tactics::{Hex, Limits, Position, Proof, Sight, Status};

/// The default limit of `warcouncil danger`.
const LIMIT: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Tally {
    maps: usize,
    hexes: usize,
    proved: usize,
    /// The largest difference between a bound and the chance that was found.
    gap: f64,
    /// The sums of all chances, damages and risks. A change that only makes the search faster leaves them as they are.
    sums: [f64; 3],
    time: Duration,
    slowest: (Duration, String),
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.maps += other.maps;
        self.hexes += other.hexes;
        self.proved += other.proved;
        self.gap = self.gap.max(other.gap);
        self.sums = [0, 1, 2].map(|part| self.sums[part] + other.sums[part]);
        self.time += other.time;
        self.slowest = std::mem::take(&mut self.slowest).max(other.slowest);
    }

    fn print(&self, title: &str) {
        let Self { maps, hexes, proved, gap, sums: [chance, damage, risk], time, slowest: (longest, unit) } = self;
        let share = 100.0 * *proved as f64 / (*hexes).max(1) as f64;
        println!(
            "{title}: {maps} maps in {time:.1?}; {proved} of {hexes} hexes proved ({share:.2}%), widest gap {gap:.4}; \
             slowest {longest:.2?} ({unit}); sums {chance:.6} {damage:.5} {risk:.5}"
        );
    }
}

fn map(position: &Position, name: &str, unit: Hex, sight: Sight) -> Tally {
    let side = position.setup().units.iter().find(|it| it.at == unit).expect("the unit exists").side;
    let start = Instant::now();
    let view = position.view(side, sight).expect("the side exists");
    let hexes = view.danger(unit, &Limits::time(LIMIT)).expect("the unit can move").hexes;
    let time = start.elapsed();
    Tally {
        maps: 1,
        hexes: hexes.len(),
        proved: hexes.iter().filter(|hex| hex.proof == Proof::Optimal).count(),
        gap: hexes.iter().map(|hex| hex.bound - hex.chance).fold(0.0, f64::max),
        sums: [
            hexes.iter().map(|hex| hex.chance).sum(),
            hexes.iter().map(|hex| hex.expected_damage).sum(),
            hexes.iter().flat_map(|hex| &hex.attacks).map(|attack| attack.risk).sum(),
        ],
        time,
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
            for unit in position.setup().units.iter().filter(|unit| !unit.is(Status::Petrified)) {
                let map = map(&position, &name, unit.at, sight);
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
