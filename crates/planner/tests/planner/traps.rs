//! Games in which a careless pruning rule loses the optimum, and that are too rare to be left to chance.

use std::time::Duration;

use warcouncil_economy::{Game, OrderId, Placement, Plan, Tick};
use warcouncil_planner::{Method, Options, Outcome, SolveError, solve_after};

fn outcome(rules: &str, opening: &Plan, method: Method, millis: u64) -> Result<Outcome, SolveError> {
    let mut options = Options::default();
    (options.method, options.time_limit) = (method, Some(Duration::from_millis(millis)));
    solve_after(&Game::from_toml(rules).unwrap(), opening, opening.ticks(), &options).map(|solution| solution.outcome)
}

#[test]
fn an_early_delivery_does_not_make_up_for_lost_income() {
    let rules = "item.builder = { start = 2 }
        item.wood = { start = 1 }
        item.mill = { start = 2, yields = { wood = 2 }, time = 2, cost = { wood = 4 }, uses = { builder = 1 }, growth = 2, gives = { fame = 2, wood = 1 } }
        item.shrine = { start = 1, yields = { fame = 1 }, time = 1, cost = { wood = 3 }, uses = { builder = 1 }, growth = 3, gives = { fame = 2 } }
        item.fame = { time = 2, cost = { wood = 2 }, uses = { builder = 1 }, growth = 3 }
        goal = { maximize = { fame = 1 }, by = 6 }";
    let place = |tick, order| Placement { tick: Tick(tick), order: OrderId(order), count: 1 };
    let opening = Plan::new(Tick(3), [place(1, 0), place(2, 2)]);
    for method in [Method::Exhaustive, Method::Sequence] {
        assert_eq!(outcome(rules, &opening, method, 60_000).unwrap().bound(), Some(17), "{method:?}");
    }
}

#[test]
fn a_price_past_64_bits_can_be_paid_from_a_stock_past_them() {
    // A hundred payouts cover 1 + 2 + 4 + 8 + 16 + 32 of them.
    let rules = "item.gold = {}
        item.mine = { start = 1, yields = { gold = 1e18 } }
        item.statue = { cost = { gold = 1e18 }, growth = 2, time = 1 }
        goal = { maximize = { statue = 1 }, by = 100 }";
    assert_eq!(outcome(rules, &Plan::default(), Method::Fast, 60_000).unwrap().bound(), Some(6));
    let by_lists = outcome(&rules.replace("by = 100", "by = 17"), &Plan::default(), Method::Sequence, 60_000);
    assert!(matches!(by_lists, Ok(Outcome::Optimal(found)) if found.objective == 4));
}

#[test]
fn a_rising_price_is_no_way_to_be_rid_of_an_upkeep() {
    let rules = "item.gold = { start = 2 }
        item.rat = { start = 2, yields = { gold = -1, rat = 2 } }
        item.nest = { start = 2, yields = { rat = 1 }, time = 1, cost = { rat = 7, gold = 1 }, growth = 3 }
        item.burrow = { start = 1, yields = { rat = 2 }, time = 6, cost = { rat = 4 } }
        item.hole = { yields = { rat = 2 }, time = 6, cost = { rat = 3 } }
        event = [{ at = 3, lose = { gold = 1 } }]
        goal = { maximize = { nest = 1 }, by = 18 }";
    assert_eq!(outcome(rules, &Plan::default(), Method::Tree, 60_000), Ok(Outcome::Infeasible));
}

#[test]
fn a_value_too_large_to_count_does_not_make_a_game_infeasible() {
    for (start, weight, by) in [("9e18", "-9e18", 3), ("1e30", "1e30", 0)] {
        let rules = format!("item.gold.start = {start}\ngoal = {{ maximize.gold = {weight}, by = {by} }}");
        assert_eq!(outcome(&rules, &Plan::default(), Method::Fast, 60_000), Err(SolveError::OutOfRange));
    }
}

#[test]
fn plans_that_get_better_for_ever_do_not_outrun_the_time_limit() {
    // Beside so much gold, the relaxation cannot see what a flag adds.
    let rules = "payout = 3
        item.gold = { start = 2e27 }
        item.fame = { start = 2 }
        item.hall = { start = 2, yields = { fame = 1 }, time = 2, limit = 2 }
        item.mint = { yields = { fame = 1, gold = 2e27 }, time = 1, limit = 3 }
        item.mine = { yields = { gold = 2e27 }, time = 2, limit = 2 }
        item.flag = { yields = { fame = 1 }, time = 2 }
        goal = { maximize = { gold = 3, fame = 3 }, by = 4 }";
    let ending = outcome(rules, &Plan::default(), Method::Tree, 200);
    assert!(matches!(ending, Ok(Outcome::Stopped { .. }) | Err(SolveError::Unbounded(_))));
}
