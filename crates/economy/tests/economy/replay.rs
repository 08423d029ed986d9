//! What each rule does to a plan.

use warcouncil_economy::{BrokenRule, Game, OrderId, Placement, Plan, Tick, WrittenPlan};

/// A game of `by` ticks with the goal of the most gold.
fn game(by: u32, rules: &str) -> Game {
    Game::from_toml(&format!("goal = {{ maximize.gold = 1, by = {by} }}\n{rules}")).unwrap()
}

/// The objective, or the tick and the rule that is broken.
fn replay(game: &Game, orders: &[(u32, &str, i128)]) -> Result<i128, (u32, BrokenRule)> {
    let placement =
        |&(tick, name, count)| Placement { tick: Tick(tick), order: game.order_named(name).unwrap(), count };
    game.replay(&Plan::new(game.by(), orders.iter().map(placement))).map_err(|broken| (broken.tick.0, broken.rule))
}

#[test]
fn what_is_delivered_first_yields_in_the_tick_after() {
    let rules = "item.gold.start = 30\nitem.tent = { cost.gold = 30, time = 1, yields.gold = 8 }";
    assert_eq!(replay(&game(1, rules), &[(0, "tent", 1)]), Ok(0));
    assert_eq!(replay(&game(2, rules), &[(0, "tent", 1)]), Ok(8));
    let Err((0, BrokenRule::Cost(short))) = replay(&game(2, rules), &[(0, "tent", 2)]) else { panic!() };
    assert_eq!((short.needed, short.held), (60, 30));
}

#[test]
fn yields_come_only_at_payouts() {
    let gold = |by| replay(&game(by, "payout = 3\nitem.gold = {}\nitem.mine = { start = 2, yields.gold = 5 }"), &[]);
    assert_eq!([2, 3, 5, 6].map(gold), [Ok(0), Ok(10), Ok(10), Ok(20)]);
}

#[test]
fn what_is_in_use_cannot_be_used_again_or_spent() {
    let game = game(
        5,
        "item = { gold = {}, forge.start = 1 }
        action.smelt = { time = 2, uses.forge = 1, gives.gold = 1 }
        action.raze = { time = 1, cost.forge = 1, gives.gold = 10 }",
    );
    assert!(matches!(replay(&game, &[(0, "smelt", 1), (1, "smelt", 1)]), Err((1, BrokenRule::InUse(_)))));
    assert!(matches!(replay(&game, &[(0, "smelt", 1), (1, "raze", 1)]), Err((1, BrokenRule::InUse(_)))));
    assert_eq!(replay(&game, &[(0, "smelt", 1), (2, "smelt", 1), (4, "raze", 1)]), Ok(12));
}

#[test]
fn requirements_are_checked_before_paying_and_limits_over_the_whole_plan() {
    let game = game(3, "item.gold.start = 10\naction.bet = { time = 1, cost.gold = 4, requires.gold = 6, limit = 2 }");
    assert_eq!(replay(&game, &[(0, "bet", 2)]), Ok(2));
    assert_eq!(replay(&game, &[(0, "bet", 1), (2, "bet", 2)]), Err((2, BrokenRule::Limit(OrderId(0), 3))));
    assert_eq!(replay(&game, &[(3, "bet", 1)]), Err((3, BrokenRule::AfterTheEnd(OrderId(0)))));
    assert_eq!(replay(&game, &[(0, "bet", -1), (0, "bet", 2)]), Err((0, BrokenRule::Malformed)));
}

#[test]
fn a_store_counts_in_the_tick_of_its_delivery_and_an_event_comes_before_the_cap() {
    let rules = "item.gold = { start = 90, cap.silo = 50 }\nitem.silo = { start = 1, time = 1 }";
    assert_eq!(replay(&game(1, rules), &[]), Ok(50));
    assert_eq!(replay(&game(1, rules), &[(0, "silo", 1)]), Ok(90));
    assert_eq!(replay(&game(1, &format!("{rules}\nevent = [{{ at = 1, lose.gold = 60 }}]")), &[]), Ok(30));
    let late = game(2, &format!("{rules}\nevent = [{{ at = 2, lose.gold = 60 }}]"));
    assert!(matches!(replay(&late, &[]), Err((2, BrokenRule::Negative(short))) if short.held == -10));
}

#[test]
fn orders_under_way_occupy_what_they_use_but_not_the_limit_or_the_price() {
    let game = game(
        6,
        "item = { gold.start = 10, forge.start = 1 }
        action.smelt = { time = 3, uses.forge = 1, cost.gold = 1, growth = 2, gives.gold = 5, limit = 1 }
        under_way = [{ name = 'smelt', at = 2 }]",
    );
    assert!(matches!(replay(&game, &[(1, "smelt", 1)]), Err((1, BrokenRule::InUse(_)))));
    assert_eq!(replay(&game, &[(2, "smelt", 1)]), Ok(19));
}

#[test]
fn rising_prices_are_rounded_up_from_the_exact_power() {
    let game = game(2, "item.gold.start = 1000\naction.buy = { time = 1, cost.gold = 100, growth = 1.1 }");
    // In binary floating point, 100 × 1.1 is a little over 110.
    assert_eq!([0, 1, 2, 3].map(|earlier| game.price(OrderId(0), earlier).unwrap()[0].1), [100, 110, 121, 134]);
    assert_eq!(replay(&game, &[(0, "buy", 1), (1, "buy", 3)]), Ok(535));
    assert_eq!(game.price(OrderId(0), 1000), None);
    assert_eq!(replay(&game, &[(0, "buy", i128::MAX)]), Err((0, BrokenRule::Overflow)));
}

#[test]
fn amounts_pass_64_bits_and_never_wrap() {
    let doubling = |by| replay(&game(by, "item.gold = { start = 1, yields.gold = 1 }"), &[]);
    assert_eq!(doubling(126), Ok(1 << 126));
    assert_eq!(doubling(127), Err((127, BrokenRule::Overflow)));
}

#[test]
fn a_plan_to_reach_must_outlast_the_deadlines_and_end_by_the_horizon() {
    let rules = "goal = { reach.gold = 2, by = 6 }\nitem = { gold = {}, mine = { start = 1, yields.gold = 1 } }";
    let game = Game::from_toml(&format!("{rules}\ndeadline = [{{ at = 4, have.gold = 1 }}]")).unwrap();
    let ending = |tick| game.replay(&Plan::new(Tick(tick), [])).map_err(|broken| broken.rule);
    assert_eq!([3, 4, 7].map(ending), [Err(BrokenRule::BeforeDeadline(Tick(4))), Ok(4), Err(BrokenRule::PastHorizon)]);
}

#[test]
fn an_order_that_is_too_dear_is_told_when_it_would_be_affordable() {
    let game = crate::builtin("archers");
    let earliest = |text| game.earliest_for(WrittenPlan::read(&game, text).unwrap().plan(), Tick(1));
    assert_eq!(earliest("8h 2 barracks"), Some(Tick(4)));
    assert_eq!(earliest("8h 1 archer"), None);
}
