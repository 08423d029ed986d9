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
    let by_lists = outcome(rules, &Plan::default(), Method::Sequence, 200);
    assert!(matches!(by_lists.map(|it| it.bound()), Ok(None | Some(6..)) | Err(SolveError::OutOfRange)));
}
