//! Searches that are cut short, and games that have no answer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use warcouncil_economy::{Game, OrderId, Placement, Plan, Tick};
use warcouncil_planner::{Limit, Method, Options, Outcome, SolveError, solve, solve_after};

use crate::built_in;

fn outcome(rules: &str) -> Result<Outcome, SolveError> {
    solve(&Game::from_toml(rules).unwrap(), &Options::default()).map(|solution| solution.outcome)
}

#[test]
fn cancelling_gives_the_best_plan_and_a_true_bound() {
    let game = built_in("colony", &[("goal.by", "39")]);
    let (cancel, heard) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let mut options = Options::default();
    (options.cancel, options.time_limit) = (Some(cancel.clone()), None);
    let log = heard.clone();
    options.progress = Some(Arc::new(move |progress| {
        log.lock().unwrap().push(progress);
        cancel.store(progress.best > Some(10) && progress.bound.is_some(), Ordering::Relaxed);
    }));
    let Outcome::Stopped { best: Some(best), bound: Some(bound), limit } = solve(&game, &options).unwrap().outcome
    else {
        panic!("the search ends with a plan and a bound");
    };
    assert_eq!((limit, game.replay(&best.plan)), (Limit::Cancelled, Ok(best.objective)));
    assert!(best.objective > 10 && bound >= 70, "the optimum is 70");
    assert!(heard.lock().unwrap().is_sorted_by_key(|progress| progress.best));
}

#[test]
fn a_search_with_no_time_claims_nothing_false() {
    let mut options = Options::default();
    options.time_limit = Some(Duration::ZERO);
    let colony = solve(&built_in("colony", &[]), &options).unwrap().outcome;
    assert!(matches!(colony, Outcome::Stopped { best: Some(_), bound: None | Some(70..), limit: Limit::Time }));
    let protoss = solve(&built_in("protoss", &[]), &options).unwrap().outcome;
    assert!(matches!(protoss, Outcome::Stopped { bound: Some(..=3917), limit: Limit::Time, .. }));
}

#[test]
fn with_little_memory_the_tree_goes_on_and_the_exhaustive_method_stops() {
    let game = built_in("archers", &[("goal.by", "20")]);
    let mut options = Options::default();
    options.memory = 1;
    assert!(matches!(solve(&game, &options).unwrap().outcome, Outcome::Optimal(found) if found.objective == 66));
    options.method = Method::Exhaustive;
    assert!(matches!(solve(&game, &options).unwrap().outcome, Outcome::Stopped { limit: Limit::Memory, .. }));
}

#[test]
fn a_game_that_outgrows_the_numbers_is_refused() {
    for by in ["600", "1000000"] {
        assert_eq!(solve(&built_in("archers", &[("goal.by", by)]), &Options::default()), Err(SolveError::OutOfRange));
    }
    let doubling = |by: u32| {
        outcome(&format!(
            "item.a = {{ start = 1, yields = {{ a = 1 }} }}\ngoal = {{ maximize = {{ a = 1 }}, by = {by} }}"
        ))
    };
    assert_eq!(doubling(100).unwrap().bound(), Some(1 << 100));
    assert_eq!(doubling(200), Err(SolveError::OutOfRange));
}

#[test]
fn a_free_order_is_refused_only_where_it_leaves_no_best_plan() {
    let free = |rest: &str| outcome(&format!("item.hall = {{ start = 1 }}\nitem.flag.time = 1\n{rest}"));
    for by in [5, 5000] {
        let endless = free(&format!("goal = {{ maximize = {{ flag = 1 }}, by = {by} }}"));
        assert!(matches!(endless, Err(SolveError::Unbounded(_))));
    }
    let capped = free("item.flag.cap = { hall = 7 }\ngoal = { maximize = { flag = 1 }, by = 5 }");
    assert_eq!(capped.unwrap().bound(), Some(7));
    let Ok(Outcome::Optimal(reached)) = free("goal = { reach = { flag = 1000 }, by = 5 }") else {
        panic!("one tick will do")
    };
    assert_eq!((reached.objective, reached.plan.placements()[0].count), (1, 1000));
}

#[test]
fn an_opening_that_lasts_the_whole_game_leaves_nothing_to_choose() {
    let game = built_in("archers", &[]);
    let solution = solve_after(&game, &Plan::default(), Tick(15), &Options::default()).unwrap();
    assert!(matches!(solution.outcome, Outcome::Optimal(found) if found.objective == 0));
}

#[test]
fn a_plan_is_found_where_the_plain_list_of_orders_is_far_too_slow() {
    let army = ("goal.reach", "{ zealot = 12, dragoon = 8, dark_templar = 2 }");
    let game =
        built_in("protoss", &[army, ("deadline", "[{ at = 4000, have = { zealot = 4 } }]"), ("goal.by", "12000")]);
    let cancel = Arc::new(AtomicBool::new(false));
    let mut options = Options::default();
    options.cancel = Some(cancel.clone());
    options.progress = Some(Arc::new(move |progress| cancel.store(progress.best.is_some(), Ordering::Relaxed)));
    let outcome = solve(&game, &options).unwrap().outcome;
    assert!(outcome.best().is_some_and(|best| game.replay(&best.plan) == Ok(best.objective)));
}

#[test]
fn a_long_plain_game_is_filled_to_its_horizon() {
    let long = outcome(
        "item.gold = {}
        item.mine = { start = 1, yields = { gold = 1 } }
        item.unit = { cost = { gold = 7 }, time = 3 }
        goal = { maximize = { unit = 1 }, by = 7003 }",
    );
    assert!(matches!(long, Ok(Outcome::Optimal(found)) if found.objective == 1000));
}

#[test]
fn the_exhaustive_method_refuses_a_game_with_no_best_plan_too() {
    let mut options = Options::default();
    options.method = Method::Exhaustive;
    let game = built_in("archers", &[("item.tent.cost.gold", "0")]);
    assert_eq!(solve(&game, &options), Err(SolveError::Unbounded(game.order_named("tent").unwrap())));
}

#[test]
fn an_opening_that_runs_past_the_horizon_is_not_cut_short() {
    let late = Plan::new(Tick(20), [Placement { tick: Tick(17), order: OrderId(0), count: 1 }]);
    let solution = solve_after(&built_in("archers", &[]), &late, Tick(20), &Options::default());
    assert!(matches!(solution, Err(SolveError::Opening(violation)) if violation.tick == Tick(17)));
    let protoss = built_in("protoss", &[]);
    let solution = solve_after(&protoss, &Plan::default(), Tick(protoss.by().0 + 1), &Options::default());
    assert!(matches!(solution, Err(SolveError::Opening(_))));
}

#[test]
fn a_plan_whose_replay_overflows_is_not_taken_for_an_invalid_one() {
    let rules = "item.gold = { start = 200 }
        item.junk = {}
        item.statue = { time = 1, cost = { gold = 1 }, gives = { junk = 1e36 } }";
    for goal in ["maximize.statue = 1", "reach.statue = 180"] {
        assert_eq!(outcome(&format!("{rules}\ngoal = {{ {goal}, by = 1 }}")), Err(SolveError::OutOfRange));
    }
}

#[test]
fn small_games_that_defeat_one_search_or_another_are_proved() {
    let slow_growth = "item.gold = { start = 10 }
        item.statue = { time = 1, cost = { gold = 1 }, growth = 1.004 }
        goal = { maximize = { statue = 1 }, by = 1501 }";
    let past_64_bits = "item.gold = { start = 1e19 }
        item.statue = { time = 1, cost = { gold = 1e19 } }
        goal = { maximize = { statue = 1 }, by = 1501 }";
    let long_order = r#"tick="1s"
        item.gold = { start = 10, yields={gold=1}, cap = {hall=20}}
        item.hall={start=1}
        item.statue = { time = "1d", cost = { gold = 15 }, limit=2 }
        goal = { maximize = { statue = 1 }, by = "2d" }"#;
    for (rules, best) in [(slow_growth, 5), (past_64_bits, 1), (long_order, 2)] {
        assert!(matches!(outcome(rules), Ok(Outcome::Optimal(found)) if found.objective == best), "{rules}");
    }
}

#[test]
fn a_price_above_the_cap_is_paid_once_the_store_has_grown() {
    let rules = r#"tick = "1s"
        item.gold = { cap = { store = 100 } }
        item.mine = { start = 1, yields = { gold = 5 } }
        item.store = { start = 1, time = 30, cost = { gold = 50 } }
        item.castle = { time = 60, cost = { gold = 205 } }
        goal = { reach = { castle = 1 }, by = "8h" }"#;
    let cancel = Arc::new(AtomicBool::new(false));
    let mut options = Options::default();
    options.cancel = Some(cancel.clone());
    options.progress = Some(Arc::new(move |progress| cancel.store(progress.best.is_some(), Ordering::Relaxed)));
    let outcome = solve(&Game::from_toml(rules).unwrap(), &options).unwrap().outcome;
    assert!(outcome.best().is_some_and(|found| found.objective >= 121) && outcome.bound() <= Some(121));
}

#[test]
fn thousands_of_levels_and_a_billion_workers_take_no_time() {
    let levels = vec!["{ time = 1 }"; 200].join(", ");
    let mines: String = (0..40).map(|n| format!("item.m{n} = {{ cost.gold = 1, levels = [{levels}] }}\n")).collect();
    let game = Game::from_toml(&format!("{mines}item.gold.start = 5\ngoal = {{ reach.m0 = 2, by = 5 }}")).unwrap();
    assert_eq!(solve(&game, &Options::default()).unwrap().outcome.best().unwrap().objective, 2);

    let game = Game::from_toml(
        "item.food = {}
        item.settler = { start = 1000000000 }
        item.hunter = { time = 1, holds = { settler = 1 }, release = 0, yields = { food = 1 } }
        item.wonder = { time = 2, cost = { food = 3000000000 }, uses = { settler = 500000000 }, limit = 3 }
        goal = { maximize = { wonder = 1 }, by = 30 }",
    );
    assert_eq!(solve(&game.unwrap(), &Options::default()).unwrap().outcome.best().unwrap().objective, 3);
}
