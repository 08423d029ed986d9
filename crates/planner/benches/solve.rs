//! How long each kind of game takes to prove, on one thread.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{Criterion, criterion_group, criterion_main};
use warcouncil_planner::economy::{Rules, builtin};
use warcouncil_planner::{Method, Options, Outcome, solve};

/// The game, the value that is overridden, the method, and the answer.
const CASES: [(&str, &str, &str, Method, i128); 11] = [
    ("archers", "goal.by", "12", Method::Exhaustive, 13),
    ("archers", "goal.by", "12", Method::Fast, 13),
    ("archers", "goal.by", "15", Method::Fast, 24),
    ("archers", "goal.by", "30d", Method::Fast, 69_510_494),
    ("archers", "goal.by", "100d", Method::Fast, 77_181_174_805_263_998_967_031_489),
    ("geodes", "goal.by", "32", Method::Fast, 56),
    ("colony", "goal.by", "18", Method::Fast, 14),
    ("colony", "goal.by", "30", Method::Fast, 48),
    ("protoss", "goal.reach", "{ zealot = 4 }", Method::Fast, 3917),
    ("protoss", "goal.reach", "{ dragoon = 4 }", Method::Fast, 5123),
    ("apiary", "goal.by", "24", Method::Fast, 913),
];

fn games(criterion: &mut Criterion) {
    for (name, path, value, method, answer) in CASES {
        let mut rules = Rules::from_toml(builtin::find(name).expect("a built-in game").rules).expect("TOML");
        rules.set(path, value).expect("a path of the rules");
        let game = rules.check().expect("valid rules");
        let mut options = Options::default();
        (options.method, options.threads) = (method, 1);
        criterion.bench_function(&format!("{name} {value} {method:?}"), |bencher| {
            bencher.iter(|| {
                let outcome = solve(&game, &options).expect("a game with an answer").outcome;
                assert!(matches!(outcome, Outcome::Optimal(found) if found.objective == answer));
            });
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_millis(500)).measurement_time(std::time::Duration::from_secs(2));
    targets = games
}
criterion_main!(benches);
