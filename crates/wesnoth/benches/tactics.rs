//! Reach, fights, threat and danger on the corpus, to set beside `wesnoth-oracle time` on the same machine.

mod corpus;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{Criterion, Throughput};
use serde_json::Value;
use warcouncil_tactics::{AbilityKind, Board, Cover, FightRequest, Hex, Limits, Moves, Position, Proof, Setup};
use warcouncil_tactics::{Sight, ThreatOptions, Unit, View};
use warcouncil_wesnoth::wml;

fn find(name: &str) -> Option<PathBuf> {
    corpus::saves().into_iter().find(|save| corpus::name(save) == name)
}

fn position(setup: Setup) -> Position {
    Position::new(setup).expect("the save is a legal position")
}

fn whole(position: &Position) -> View {
    position.view(position.to_move(), Sight::All).expect("the side to move exists")
}

fn reached(view: &View, units: &[Hex]) -> usize {
    units.iter().map(|&unit| view.reach(unit, Moves::Full).expect("the unit exists").hexes.len()).sum()
}

fn hexes_of(setup: &Setup, wanted: impl Fn(&Unit) -> bool) -> Vec<Hex> {
    setup.units.iter().filter(|unit| wanted(unit)).map(|unit| unit.at).collect()
}

fn walks(unit: &Unit) -> bool {
    unit.abilities.iter().all(|ability| ability.kind != AbilityKind::Teleport)
}

fn reach_and_threat(criterion: &mut Criterion, setup: &Setup) {
    let position = position(setup.clone());
    let view = whole(&position);
    // The counts of hexes are those that the engine reports.
    for (name, units, hexes) in [("all", hexes_of(setup, |_| true), 4455), ("walkers", hexes_of(setup, walks), 4172)] {
        assert_eq!(reached(&view, &units), hexes);
        criterion.bench_function(&format!("reach/{name}"), |bencher| bencher.iter(|| reached(&view, &units)));
    }
    // A new view remembers no reach.
    let threat = || position.view(position.to_move(), Sight::Ai).map(|view| view.threat_map(ThreatOptions::default()));
    criterion.bench_function("threat/map", |bencher| bencher.iter(threat));
}

/// The fights that the engine has answered for a save, each with the kind that `wesnoth-oracle time` files it under.
fn recorded_fights(save: &Path) -> Vec<(&'static str, FightRequest)> {
    let record: Value = serde_json::from_str(&wml::read(&corpus::answers(save)).expect("readable")).expect("JSON");
    let hex = |x: &Value, y: &Value| Hex::new(x.as_i64().expect("x") as i32, y.as_i64().expect("y") as i32);
    let unit = |index: &Value| &record["units"][index.as_u64().expect("an index") as usize];
    let fight = |combat: &Value| {
        let [attacker, defender] = ["attacker", "defender"].map(|role| unit(&combat[role]));
        let mut request = FightRequest::new(hex(&attacker["x"], &attacker["y"]), hex(&defender["x"], &defender["y"]));
        request.from = Some(hex(&combat["from"][0], &combat["from"][1]));
        request.weapon = combat["a"]["weapon"].as_u64().map(|weapon| weapon as usize);
        let differs = |key: &str, plain: Value| combat["a"][key] != plain || combat["d"][key] != plain;
        let kinds = [
            ("berserk", differs("rounds", 1.into())),
            ("drain", differs("drain_percent", 0.into())),
            ("slow", differs("slows", false.into())),
        ];
        (kinds.into_iter().find(|&(_, applies)| applies).map_or("plain", |(kind, _)| kind), request)
    };
    record["combats"].as_array().into_iter().flatten().map(fight).collect()
}

/// Each measurement is of one fight, on average.
fn time_fights(criterion: &mut Criterion, name: &str, fights: &[(&View, FightRequest)]) {
    assert!(fights.iter().all(|(view, request)| view.fight(request).is_ok()));
    let mut fights = fights.iter().cycle();
    criterion.bench_function(name, |bencher| bencher.iter(|| fights.next().map(|(view, request)| view.fight(request))));
}

fn fights(criterion: &mut Criterion, large: &Path) {
    let load = |save: PathBuf| (whole(&position(corpus::setup(&save))), recorded_fights(&save), save);
    let saves: Vec<_> = corpus::saves().into_iter().map(load).collect();
    let select = |wanted: &dyn Fn(&Path, &str) -> bool| {
        let all = saves.iter().flat_map(|(view, fights, save)| fights.iter().map(move |fight| (view, fight, save)));
        all.filter(|(_, fight, save)| wanted(save, fight.0)).map(|(view, fight, _)| (view, fight.1)).collect::<Vec<_>>()
    };
    time_fights(criterion, "fight/corpus", &select(&|_, _| true));
    for kind in ["plain", "slow", "drain", "berserk"] {
        time_fights(criterion, &format!("fight/{kind}"), &select(&|save, own| save == large && own == kind));
    }
}

/// The map that the `danger` benchmark finds to be the slowest of the positions that were played.
fn slowest_danger(criterion: &mut Criterion) {
    let Some(save) = find("corpus-1.16/4p-siege-castles") else { return };
    let (view, unit) = (whole(&position(corpus::setup(&save))), Hex::new(26, 9));
    let danger = || view.danger(black_box(unit), &Limits::default()).expect("the unit exists");
    assert!(danger().hexes.iter().all(|hex| hex.proof == Proof::Optimal));
    criterion.bench_function("danger/slowest", |bencher| bencher.iter(danger));
}

/// So many copies of a position, side by side.
fn tiled(setup: &Setup, copies: u32) -> Setup {
    let Board { width, height, terrains, cells, .. } = &setup.board;
    let cells = cells.chunks(*width as usize).flat_map(|row| row.repeat(copies as usize)).collect();
    let shifted = |hex: Hex| (0..copies).map(move |copy| Hex::new(hex.x + (copy * width) as i32, hex.y));
    let mut tiled = setup.clone();
    tiled.board = Board::new(width * copies, *height, terrains.clone(), cells);
    tiled.units.clear();
    for unit in &setup.units {
        for at in shifted(unit.at) {
            let mut copy = unit.clone();
            copy.at = at;
            tiled.units.push(copy);
        }
    }
    for side in &mut tiled.sides {
        side.villages = side.villages.iter().copied().flat_map(shifted).collect();
        (side.fog, side.shroud) = (Cover::Off, Cover::Off);
    }
    tiled
}

/// The throughput is in hexes reached. Those grow faster than the map, as each teleporter gets more villages.
fn scaling(criterion: &mut Criterion, setup: &Setup) {
    for copies in [1, 10] {
        let position = position(tiled(setup, copies));
        let (view, units) = (whole(&position), hexes_of(position.setup(), |_| true));
        let mut group = criterion.benchmark_group(format!("scale-{copies}x"));
        group.throughput(Throughput::Elements(reached(&view, &units) as u64));
        group.bench_function("reach", |bencher| bencher.iter(|| reached(&view, &units)));
        group
            .bench_function("threat", |bencher| bencher.iter(|| whole(&position).threat_map(ThreatOptions::default())));
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        for peak in status.lines().filter_map(|line| line.strip_prefix("VmHWM:")) {
            println!("scale-{copies}x: the process has needed {} so far", peak.trim());
        }
    }
}

fn main() {
    let Some(large) = find("corpus-1.16/large-the-wilderlands") else {
        return eprintln!("There is no corpus to time.");
    };
    let brief = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    let (criterion, setup) = (&mut brief.sample_size(10).configure_from_args(), corpus::setup(&large));
    // First, while the peak of memory is still its own.
    scaling(criterion, &setup);
    reach_and_threat(criterion, &setup);
    fights(criterion, &large);
    slowest_danger(criterion);
    criterion.final_summary();
}
