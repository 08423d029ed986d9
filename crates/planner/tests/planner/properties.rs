//! Every method, with each pruning rule on and off, answers to plain enumeration.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use warcouncil_economy::{Feature, Features, Game, Goal, ItemId, OrderId, Placement, Plan, Relaxed, State, Tick};
use warcouncil_planner::{Method, Options, Outcome, Pruning, SolveError, distinct, solve, solve_after};

use crate::enumeration::{Truth, enumerate};
use crate::games::{economy, long, opening, rules, ventures};
use crate::random_games::mechanics;
use crate::tangles::tangle;

/// `PROPTEST_CASES` asks for a longer run.
fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let rng_seed = RngSeed::Fixed(3);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// Rules, their game, and what enumeration says of it.
#[derive(Clone)]
struct Case(String, Game, Truth);

impl std::fmt::Debug for Case {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "\n{}\n{:?}", self.0, self.2)
    }
}

fn small_games() -> impl Strategy<Value = Case> {
    listed(rules)
}

fn games_of_any_format() -> impl Strategy<Value = Case> {
    prop_oneof![listed(rules), listed(|seed| mechanics(seed, 1))]
}

fn listed(author: fn(u64) -> String) -> impl Strategy<Value = Case> {
    any::<u64>().prop_filter_map("not valid, or too large to list", move |seed| {
        let text = author(seed);
        let game = Game::from_toml(&text).ok()?;
        let truth = enumerate(&game, State::new(&game))?;
        Some(Case(text, game, truth))
    })
}

fn options(method: Method, pruning: Pruning) -> Options {
    let mut options = Options::default();
    (options.method, options.pruning, options.threads) = (method, pruning, 1);
    options
}

/// All the rules, each one left out, and none.
fn prunings() -> Vec<Pruning> {
    let switches: [fn(&mut Pruning); _] = [
        |it| it.usefulness = false,
        |it| it.dominance = false,
        |it| it.purses = false,
        |it| it.promptness = false,
        |it| it.tolls = false,
        |it| it.propagation = false,
        |it| it.prices = false,
    ];
    let without = |switches: &[fn(&mut Pruning)]| {
        let mut pruning = Pruning::default();
        for switch in switches {
            switch(&mut pruning);
        }
        pruning
    };
    [without(&[]), without(&switches)].into_iter().chain(switches.chunks(1).map(without)).collect()
}

fn proved(game: &Game, outcome: &Outcome) -> Option<i128> {
    match outcome {
        Outcome::Optimal(found) => {
            assert_eq!(game.replay(&found.plan), Ok(found.objective));
            Some(found.objective)
        }
        Outcome::Infeasible => None,
        Outcome::Stopped { .. } => panic!("not proved: {outcome:?}"),
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_method_finds_the_optimum_with_any_pruning(Case(_, game, truth) in small_games()) {
        for method in [Method::Fast, Method::Exhaustive, Method::Tree, Method::Layers, Method::Sequence] {
            for pruning in prunings() {
                let outcome = solve(&game, &options(method, pruning)).unwrap().outcome;
                prop_assert_eq!(proved(&game, &outcome), truth.objective, "{:?}, {:?}", method, pruning);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_order_of_a_plan_can_be_left_out(Case(_, game, _) in small_games()) {
        let Outcome::Optimal(found) = solve(&game, &Options::default()).unwrap().outcome else { return Ok(()) };
        for index in 0..found.plan.placements().len() {
            let mut fewer = found.plan.placements().to_vec();
            fewer[index].count -= 1;
            prop_assert_ne!(game.replay(&Plan::new(found.plan.ticks(), fewer)), Ok(found.objective));
        }
    }

    #[test]
    fn an_opening_is_finished_in_the_best_way(Case(_, game, _) in games_of_any_format(), order in 0..4usize, at in 1..3u32) {
        let opening = Plan::new(Tick(at), [Placement { tick: Tick(at - 1), order: OrderId(order), count: 1 }]);
        let mut start = State::new(&game);
        let is_valid = start.play(&opening, Tick(at)).is_ok();
        let solution = solve_after(&game, &opening, Tick(at), &Options::default());
        prop_assert_eq!(solution.is_ok(), is_valid);
        if let Some((solution, truth)) = solution.ok().and_then(|it| Some((it, enumerate(&game, start)?))) {
            prop_assert_eq!(proved(&game, &solution.outcome), truth.objective);
            prop_assert!(solution.outcome.best().is_none_or(|it| it.plan.before(Tick(at)) == opening.placements()));
        }
    }

    #[test]
    fn distinct_lists_every_final_amount(Case(_, game, truth) in games_of_any_format(), item in 0..8usize) {
        let item = item % game.items().len();
        let expected: BTreeSet<i128> = truth.stocks.iter().map(|stock| stock[item]).collect();
        for method in [Method::Fast, Method::Layers] {
            let found = distinct(&game, ItemId(item), &options(method, Pruning::default())).unwrap();
            prop_assert_eq!(found.limit, None);
            prop_assert_eq!(&found.plans.iter().map(|plan| plan.0).collect::<BTreeSet<_>>(), &expected, "{:?}", method);
            prop_assert!(found.plans.iter().all(|(_, it)| game.replay(&it.plan).ok() == truth.objective));
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_methods_agree_on_openings_too_large_to_list(text in any::<u64>().prop_map(opening)) {
        let game = Game::from_toml(&text).unwrap();
        let answer = |method| proved(&game, &solve(&game, &options(method, Pruning::default())).unwrap().outcome);
        let by_tree = answer(Method::Tree);
        prop_assert_eq!(answer(Method::Sequence), by_tree);
        prop_assert_eq!(answer(Method::Layers), by_tree);
    }

    #[test]
    fn narrowing_keeps_the_optimum_of_large_counts(text in any::<u64>().prop_map(economy)) {
        let game = Game::from_toml(&text).unwrap();
        let answer = |pruning| proved(&game, &solve(&game, &options(Method::Tree, pruning)).unwrap().outcome);
        let [all, none, ..] = prunings()[..] else { unreachable!() };
        prop_assert_eq!(answer(all), answer(none));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn lists_agree_with_ticks_where_orders_give_what_is_yielded(text in any::<u64>().prop_map(ventures)) {
        let game = Game::from_toml(&text).unwrap();
        let answer = |method| proved(&game, &solve(&game, &options(method, Pruning::default())).unwrap().outcome);
        prop_assert_eq!(answer(Method::Sequence), answer(Method::Exhaustive));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_schedules_for_long_games_find_the_optimum(Case(_, game, truth) in listed(long)) {
        for method in [Method::Fast, Method::Sequence] {
            let outcome = solve(&game, &options(method, Pruning::default())).unwrap().outcome;
            prop_assert_eq!(proved(&game, &outcome), truth.objective, "{:?}", method);
        }
    }
}

/// Enumeration has listed these games, so no amount in them is out of range. Only the relaxation may say otherwise,
/// and only of a game with a free order.
#[test]
fn each_method_finds_the_optimum_of_a_tangle() {
    let (mut proofs, mut refusals, mut past_64_bits) = (0, 0, 0);
    for seed in 0..seeded(1_000).cases {
        let text = tangle(seed.into());
        let Ok(game) = Game::from_toml(&text) else { continue };
        let Some(truth) = enumerate(&game, State::new(&game)) else { continue };
        // There the beam search gives up, and the plain search takes over.
        past_64_bits += u32::from(game.items().iter().any(|item| item.start > i64::MAX.into()));
        for method in [Method::Fast, Method::Tree, Method::Layers, Method::Sequence] {
            let mut options = options(method, Pruning::default());
            // On their own these two can go on for ever among amounts that they cannot tell apart.
            let may_stop = matches!(method, Method::Tree | Method::Sequence);
            if may_stop {
                options.time_limit = Some(Duration::from_millis(300));
            }
            let sign = if matches!(game.goal(), Goal::Maximize { .. }) { 1 } else { -1 };
            match solve(&game, &options).map(|solution| solution.outcome) {
                Ok(Outcome::Stopped { bound, .. }) if may_stop => {
                    assert!(
                        truth.objective.zip(bound).is_none_or(|(best, bound)| sign * best <= sign * bound),
                        "{text}"
                    );
                }
                Ok(outcome) => {
                    assert_eq!(proved(&game, &outcome), truth.objective, "{method:?}\n{text}");
                    proofs += 1;
                }
                Err(error) => {
                    assert!(matches!(error, SolveError::Unbounded(_)), "{method:?}: {error}\n{text}");
                    refusals += 1;
                }
            }
        }
    }
    assert!(proofs > 1_500 && refusals * 20 < proofs && past_64_bits > 10, "{proofs}, {refusals}, {past_64_bits}");
}

#[test]
fn the_keys_beyond_format_1_get_the_optimum_and_the_best_tie_break() {
    let (mut proofs, mut ties_that_matter) = (0, 0);
    for seed in 0..seeded(600).cases {
        let text = mechanics(seed.into(), 1);
        let Ok(game) = Game::from_toml(&text) else { continue };
        let Some(truth) = enumerate(&game, State::new(&game)) else { continue };
        let mut ties = BTreeSet::new();
        if let Some(Goal::Maximize { weights, .. }) = game.tie_break() {
            ties.extend(truth.stocks.iter().map(|stock| weights.iter().map(|&(it, by)| stock[it] * by).sum::<i128>()));
        }
        for method in [Method::Fast, Method::Tree, Method::Layers, Method::Sequence] {
            let solution = solve(&game, &options(method, Pruning::default())).unwrap();
            assert_eq!(proved(&game, &solution.outcome), truth.objective, "{method:?}\n{text}");
            let tie_break = solution.tie_break.map(|it| (it.objective, it.bound));
            assert_eq!(tie_break, ties.last().map(|&best| (best, Some(best))), "{method:?}\n{text}");
        }
        (proofs, ties_that_matter) = (proofs + 1, ties_that_matter + u32::from(ties.len() > 1));
    }
    assert!(proofs > 400 && ties_that_matter > 20, "{proofs}, {ties_that_matter}");
}

#[test]
fn no_plan_beats_the_relaxation() {
    let (mut compared, mut tight) = (0, 0);
    for seed in 0..seeded(500).cases {
        let text = mechanics(seed.into(), 1);
        let Ok(game) = Game::from_toml(&text) else { continue };
        let Some(Truth { objective: Some(best), .. }) = enumerate(&game, State::new(&game)) else { continue };
        let Some(Relaxed { game: relaxed, split }) = game.relaxed() else { continue };
        assert!(Features::FORMAT_1.covers(relaxed.features()), "{text}");
        let mut options = options(Method::Fast, Pruning::default());
        options.time_limit = Some(Duration::from_millis(200));
        let Ok(solution) = solve(&relaxed, &options) else { continue };
        assert_ne!(solution.outcome, Outcome::Infeasible, "{text}");
        let Some(bound) = solution.outcome.bound() else { continue };
        let slack =
            if game.features().contains(Feature::Reach) { best * i128::from(split) - bound } else { bound - best };
        assert!(slack >= 0, "{best}, {bound}\n{text}");
        (compared, tight) = (compared + 1, tight + u32::from(slack == 0));
    }
    assert!(compared > 200 && tight > 50, "{compared}, {tight}");
}

/// Plain search could never list these 200 ticks, so the proof is the relaxation's.
#[test]
fn a_plan_that_meets_the_relaxed_bound_is_optimal() {
    let game = Game::from_toml(
        "item.ore.start = 3000
        item.iron.start = 40
        item.furnace = { time = 2, cost.iron = 10, limit = 4, draws.ore = 2, yields.iron = 1 }
        goal = { maximize.iron = 1, by = 200 }",
    )
    .unwrap();
    let outcome = solve(&game, &Options::default()).unwrap().outcome;
    assert_eq!(proved(&game, &outcome), Some(4 * 198));
}

/// A key that no listed game has would never be compared with enumeration.
#[test]
fn the_listed_games_use_every_feature() {
    let games = (0..300).flat_map(|seed| [rules(seed), mechanics(seed, 1)]).filter_map(|it| Game::from_toml(&it).ok());
    let used: Vec<_> = games.filter(|it| enumerate(it, State::new(it)).is_some()).map(|it| it.features()).collect();
    let uses = |feature| used.iter().filter(|features| features.contains(feature)).count();
    let rare: Vec<_> = Feature::ALL.iter().filter(|&&feature| uses(feature) < 3).collect();
    assert!(rare.is_empty(), "{rare:?}");
}
