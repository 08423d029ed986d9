//! Playing a plan, which jumps over waits, answers to playing it tick by tick.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use warcouncil_economy::{Game, OrderId, Placement, Plan, State, Tick, Violation};

const BY: u32 = 300;
const ITEMS: usize = 5;

prop_compose! {
    /// Yields mostly run from later items to earlier ones, so that chains are common and cycles are not.
    fn rules()(
        payout in prop::sample::select(vec![1, 1, 1, 2, 7, 40]),
        starts in vec(prop::sample::select(vec!["0", "1", "3", "40", "900", "50000", "1e33"]), ITEMS),
        yields in vec((0..ITEMS, 0..ITEMS, -2..6i32, 0..12), 0..6),
        caps in vec(weighted(0.3, (prop::sample::select(vec![5, 300, 40_000]), 0..8)), ITEMS),
        (time, used, given) in (1..60u32, 0..ITEMS, 0..ITEMS),
        (event, deadline) in (weighted(0.5, (1..BY, 0..ITEMS)), weighted(0.3, (1..BY, 0..ITEMS))),
        (sought, amount) in (0..ITEMS, prop::sample::select(vec![4, 100, 3000, 1_000_000])),
    ) -> String {
        let mut text = format!("payout = {payout}\nitem.hall.start = 1\n");
        for (item, start) in starts.iter().enumerate().rev() {
            writeln!(text, "item.i{item}.start = {start}").unwrap();
            if let Some((room, lot)) = caps[item] {
                let store = if lot == 0 && item + 1 < ITEMS { format!("i{}", item + 1) } else { "hall".into() };
                writeln!(text, "item.i{item}.cap.{store} = {room}").unwrap();
            }
        }
        let pairs = yields.iter().map(|&(one, other, amount, lot)| {
            (if lot == 0 { (one, other) } else { (one.max(other) + 1, one.min(other)) }, amount)
        });
        for ((source, target), amount) in pairs.collect::<std::collections::BTreeMap<_, _>>() {
            let source = if source == ITEMS { "hall".into() } else { format!("i{source}") };
            writeln!(text, "item.{source}.yields.i{target} = {amount}").unwrap();
        }
        writeln!(text, "action.work = {{ time = {time}, uses.i{used} = 1, gives.i{given} = 2 }}").unwrap();
        if let Some((at, item)) = event {
            writeln!(text, "event = [{{ at = {at}, lose.i{item} = 1 }}]").unwrap();
        }
        if let Some((at, item)) = deadline {
            writeln!(text, "deadline = [{{ at = {at}, have.i{item} = 2 }}]").unwrap();
        }
        text + &format!("goal = {{ reach.i{sought} = {amount}, by = {BY} }}")
    }
}

fn tick_by_tick<'a>(game: &'a Game, plan: &Plan, stops_at_goal: bool) -> Result<State<'a>, Violation> {
    let mut state = State::new(game);
    while state.tick() < game.by() && !(stops_at_goal && state.objective().is_ok()) {
        state.step(plan.at(state.tick()))?;
    }
    Ok(state)
}

#[test]
fn jumping_gives_the_same_state_or_the_same_broken_rule() {
    const CASES: u32 = 4000;
    let valid = std::cell::Cell::new(0);
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(CASES) };
    let agree = |(rules, ticks): (String, Vec<u32>)| {
        let game = Game::from_toml(&rules).unwrap();
        let placement = |&tick| Placement { tick: Tick(tick), order: OrderId(0), count: 1 };
        let plan = Plan::new(game.by(), ticks.iter().map(placement));
        let (mut whole, mut to_goal) = (State::new(&game), State::new(&game));
        let played = whole.play(&plan, game.by()).map(|()| whole);
        valid.set(valid.get() + u32::from(played.is_ok()));
        prop_assert_eq!(played, tick_by_tick(&game, &plan, false));
        prop_assert_eq!(to_goal.play_to_goal(&plan, game.by()).map(|()| to_goal), tick_by_tick(&game, &plan, true));
        Ok(())
    };
    TestRunner::new(config).run(&(rules(), vec(0..BY, 0..4)), agree).unwrap();
    assert!((CASES / 5..CASES * 4 / 5).contains(&valid.get()), "both kinds of plan must be common");
}

#[test]
fn a_million_ticks_of_chained_yields_add_up_exactly() {
    let game = Game::from_toml(
        "item.gold = {}
        item.miner.yields.gold = 1
        item.school = { start = 1, yields.miner = 1 }
        goal = { maximize.gold = 1, by = 1000000 }",
    );
    assert_eq!(game.unwrap().replay(&Plan::default()), Ok(999_999 * 1_000_000 / 2));
}
