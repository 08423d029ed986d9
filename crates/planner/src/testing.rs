//! What the tests inside the crate share.

#[allow(dead_code, reason = "the tests of the public interface use the rest")]
#[path = "../tests/planner/enumeration.rs"]
mod enumeration;
#[allow(dead_code, reason = "the tests of the public interface use the rest")]
#[path = "../tests/planner/games.rs"]
mod games;
#[path = "../../economy/tests/economy/random_games.rs"]
mod random_games;
#[path = "../tests/planner/tangles.rs"]
mod tangles;

pub use enumeration::enumerate;
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
pub use rand_xoshiro::Xoshiro256PlusPlus as Random;
use warcouncil_economy::{Game, Goal, Plan, Tick};

use crate::Options;
use crate::model::{Origin, Problem};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Calls `check` with the problem of each of many random games whose amounts start small, and dice for it.
///
/// No order is left out as useless. A target is put as a fixed horizon unless `keeps_target`.
pub fn for_random_problems(count: u64, keeps_target: bool, check: impl FnMut(&Problem, &mut Random, &str)) {
    let write = |seed| [games::rules, tangles::tangle, games::long, games::opening][seed as usize % 4](seed);
    for_problems(count, keeps_target, write, check);
}

/// As [`for_random_problems`], for games with the keys beyond format 1.
pub fn for_random_mechanics(count: u64, keeps_target: bool, check: impl FnMut(&Problem, &mut Random, &str)) {
    for_problems(count, keeps_target, |seed| random_games::mechanics(seed, 1 + (seed / 4 % 8) as u32), check);
}

fn for_problems(
    count: u64,
    keeps_target: bool,
    write: fn(u64) -> String,
    mut check: impl FnMut(&Problem, &mut Random, &str),
) {
    let mut options = Options::default();
    options.pruning.usefulness = false;
    for seed in 0..count {
        let text = write(seed);
        let Ok(game) = Game::from_toml(&text).map(|game| game.without_levels().game) else { continue };
        let amounts = game.items().iter().flat_map(|item| item.yields.iter().map(|&(_, it)| it).chain([item.start]));
        if amounts.chain(game.orders().iter().flat_map(|it| &it.cost).map(|&(_, it)| it)).any(|it| it.abs() > 1 << 30) {
            continue;
        }
        let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
        let problem = match game.goal() {
            Goal::Maximize { weights, .. } => Problem::maximizing(&origin, game.by().0, weights.clone(), Vec::new()),
            Goal::Reach { amounts } if keeps_target => Problem::reaching(&origin, amounts),
            Goal::Reach { .. } => Problem::maximizing(&origin, game.by().0, Vec::new(), Vec::new()),
        };
        check(&problem, &mut Random::seed_from_u64(seed), &text);
    }
}
