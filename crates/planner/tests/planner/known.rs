//! Real games with known answers.

use warcouncil_economy::Game;
use warcouncil_planner::{Method, Options, Outcome, Solution, solve};

use crate::built_in;

fn solved(game: &Game, method: Method, threads: usize) -> (i128, Solution) {
    let mut options = Options::default();
    (options.method, options.threads, options.time_limit) = (method, threads, None);
    let solution = solve(game, &options).unwrap();
    let Outcome::Optimal(found) = &solution.outcome else { panic!("not proved: {solution:?}") };
    (found.objective, solution)
}

/// One tick sooner lacks only a little of the Town Center's time, and there is food and wood to spare.
#[test]
fn a_target_that_one_building_holds_up_is_proved() {
    let game = Game::from_toml(include_str!("../../benches/real/aoe2-feudal.toml")).unwrap();
    assert_eq!(solved(&game, Method::Fast, 0).0, 121);
}

/// The counts change with the search, and only with it: a clean-up must leave them as they are.
#[test]
fn each_kind_of_game_takes_the_work_that_it_took() {
    let signature = |name: &str, path: &str, value: &str| {
        let (objective, Solution { statistics, .. }) = solved(&built_in(name, &[(path, value)]), Method::Fast, 1);
        (objective, statistics.nodes, statistics.pivots, statistics.states)
    };
    let found = [
        signature("archers", "goal.by", "15"),
        signature("archers", "goal.by", "30d"),
        signature("colony", "goal.by", "18"),
        signature("geodes", "goal.by", "32"),
        signature("protoss", "goal.reach", "{ zealot = 4 }"),
        signature("protoss", "goal.reach", "{ dragoon = 4 }"),
    ];
    assert_eq!(
        found,
        [
            (24, 0, 62, 0),
            (69_510_494, 321, 996, 0),
            (14, 73, 2137, 0),
            (56, 0, 0, 3305),
            (3917, 0, 0, 2155),
            (5_123, 29, 0, 29_748)
        ]
    );
}

#[test]
fn a_hundred_days_of_archers_pass_64_bits() {
    let game = built_in("archers", &[("goal.by", "100d")]);
    assert_eq!(solved(&game, Method::Fast, 0).0, 77_181_174_805_263_998_967_031_489);
}

#[test]
fn the_exhaustive_method_agrees_on_archers() {
    let game = built_in("archers", &[("goal.by", "10")]);
    assert_eq!([Method::Exhaustive, Method::Fast].map(|method| solved(&game, method, 1).0), [8, 8]);
}

#[test]
fn threads_change_neither_the_plan_nor_the_work() {
    for game in [built_in("colony", &[("goal.by", "22")]), built_in("protoss", &[("goal.reach", "{ zealot = 8 }")])] {
        let [alone, several] = [1, 3].map(|threads| solved(&game, Method::Fast, threads).1);
        assert_eq!(alone.outcome, several.outcome);
        let work = |Solution { statistics, .. }: Solution| (statistics.nodes, statistics.pivots, statistics.states);
        assert_eq!(work(alone), work(several));
    }
}

#[test]
fn a_store_holds_goods_from_the_payout_that_yields_it() {
    let game = Game::from_toml(
        "item.ore = { start = 8, cap = { hall = 4, bin = 5 } }
        item.hall = { start = 1, yields = { bin = 1 } }
        item.bin = {}
        goal = { maximize = { ore = 1 }, by = 2 }
        deadline = [{ at = 1, have = { ore = 8 } }]",
    );
    assert_eq!(solved(&game.unwrap(), Method::Tree, 1).0, 8);
}

#[test]
fn a_goal_behind_a_circle_of_requirements_is_infeasible_at_once() {
    let game = Game::from_toml(
        "item.ore = { start = 5 }
        item.mine = { start = 1, time = 2, cost = { ore = 3 }, growth = 1.01, yields = { ore = 1 } }
        item.science = {}
        item.automation = { time = 9, cost = { science = 10 } }
        item.assembler = { time = 3, requires = { automation = 1 }, draws = { ore = 1 }, yields = { science = 1 }, limit = 9 }
        goal = { reach = { science = 1 }, by = 100000 }",
    );
    let game = game.unwrap();
    assert_eq!(solve(&game, &Options::default()).unwrap().outcome, Outcome::Infeasible);
    let chain = game.dead_end(game.item_named("science").unwrap()).unwrap();
    let names: Vec<_> = chain.into_iter().map(|item| &*game[item].name).collect();
    assert_eq!(names, ["science", "assembler", "automation", "science"]);
}

#[test]
fn a_worker_changes_between_instant_jobs_within_a_tick() {
    let game = Game::from_toml(
        "item.food = {}
        item.wood = {}
        item.settler = { start = 1 }
        item.hunter = { time = 0, holds = { settler = 1 }, release = 0, yields = { food = 1 } }
        item.logger = { time = 0, holds = { settler = 1 }, release = 0, yields = { wood = 1 } }
        goal = { reach = { food = 2, wood = 2 }, by = 9 }",
    );
    assert_eq!(solved(&game.unwrap(), Method::Fast, 1).0, 4);
}
