use rand::Rng;
use warcouncil_economy::{BrokenRule, Game, Placement, Plan, Tick};

use super::chain::{Chain, Solution};
use super::cooling::Cooling;
use super::early_stopping::EarlyStopping;
use super::greedy::Parameters;
use super::list::{Entry, Mode};
use super::score::Score;
use super::tables::{Growth, Tables};
use super::world::World;
use crate::Options;
use crate::model::{Origin, Problem};
use crate::testing::{Random, for_random_mechanics, for_random_problems};

/// Returns how many jumps of more than a tick were compared.
fn compare_with_replay(problem: &Problem, random: &mut Random, text: &str) -> u32 {
    let tables = Tables::new(problem).unwrap();
    let (mut world, mut state, mut jumps) = (World::new(&tables), problem.start.clone(), 0);
    while world.tick < problem.end && !tables.orders.is_empty() {
        let (tick, mut placements, mut ready) = (world.tick, Vec::new(), None);
        for _ in 0..random.random_range(1..5) {
            let index = random.random_range(0..tables.orders.len());
            ready = world.quote(&tables, index).map(|quote| world.ready(&tables, quote, &[]));
            if ready == Some(tick) {
                let count = world.place(&tables, index, random.random_range(1..4), &[]).into();
                placements.push(Placement { tick: Tick(tick), order: tables.rules.orders[index].id, count });
            }
        }
        let dry_at = tables.drained.iter().map(|&item| world.dry_at(&tables, item));
        let next = dry_at.chain(ready.filter(|&ready| ready > tick)).fold(world.next_event(&tables), u32::min);
        world.step(&tables, next.min(problem.end).min(tick + random.random_range(1..30)));
        if let Err(violation) = state.play(&problem.plan(placements), Tick(world.tick)) {
            // Only what is in use can be short at the tick of ordering, and then no order is to blame.
            let is_lost = matches!(violation.rule, BrokenRule::InUse(_)) && !tables.fragile.is_empty();
            assert!(violation.tick.0 == world.tick || is_lost, "{violation}\n{text}");
            break;
        }
        if state.stock().iter().any(|&held| held > 1 << 40) {
            break;
        }
        assert!(state.stock().iter().zip(&world.items).all(|(&held, it)| held as f64 == it.stock), "{tick}\n{text}");
        jumps += u32::from(world.tick > tick + 1);
    }
    jumps
}

#[test]
fn the_world_follows_the_replay_from_event_to_event() {
    let mut jumps = 0;
    for_random_problems(3_000, false, |problem, random, text| jumps += compare_with_replay(problem, random, text));
    assert!(jumps > 5_000, "{jumps}");
}

#[test]
fn the_world_follows_the_replay_with_every_key() {
    let mut jumps = 0;
    for_random_mechanics(6_000, false, |problem, random, text| jumps += compare_with_replay(problem, random, text));
    assert!(jumps > 5_000, "{jumps}");
}

#[test]
fn chained_yields_are_jumped_over_exactly() {
    let text = "payout = 2
        item.gold = { start = 5, cap = { vault = 100000 } }
        item.vault = { start = 1, time = 9, cost = { gold = 90000 } }
        item.clerk = { start = 1, yields = { gold = 2 }, time = 3, cost = { gold = 40 }, growth = 2 }
        item.school = { yields = { clerk = 1 }, time = 7, cost = { gold = 90, clerk = 2 }, growth = 3 }
        item.city = { yields = { school = 1, gold = 1 }, time = 5, cost = { gold = 3000 }, growth = 4 }
        item.abacus = { time = 0, cost = { gold = 500 }, limit = 1, boosts = { clerk = 2, school = 3 } }
        goal = { maximize = { city = 1 }, by = 900 }";
    let (game, options) = (Game::from_toml(text).unwrap(), Options::default());
    let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
    let problem = Problem::maximizing(&origin, 900, vec![(game.item_named("city").unwrap(), 1)], Vec::new());
    assert_eq!(Tables::new(&problem).unwrap().growth, Growth::Polynomial { degree: 3 });
    let mut random = rand::SeedableRng::seed_from_u64(1);
    assert!((0..50).map(|_| compare_with_replay(&problem, &mut random, text)).sum::<u32>() > 1_000);
}

/// This covers the checkpoints too: the score comes from a partial play, and the plan from a whole one.
#[test]
fn a_list_that_breaks_no_rule_scores_what_its_replay_scores() {
    let mut agreed = 0;
    let mut check = |problem: &Problem, random: &mut Random, text: &str| {
        let Some(tables) = Tables::new(problem).filter(|it| !it.orders.is_empty()) else { return };
        let mut chain = Chain::new(&tables, random.clone());
        let (penalty, penalty_rate) = (if random.random() { 0.01 } else { 0.0 }, 1.2);
        chain.cooling =
            Cooling { temperature: 0.3, rate: 1.0, slope_weight: 0.1, penalty, penalty_rate, ..Cooling::default() };
        for _ in 0..40 {
            chain.step(&tables);
            let current = chain.current.clone();
            let is_late = tables.target.is_some() && current.score.cost > problem.end.into();
            if current.score.violation > 0.0 || is_late || current.score.cost.abs() > 1e12 {
                continue;
            }
            let plan = chain.plan(&tables, &current.list);
            let replayed = problem.evaluate(plan).ok().flatten().map(|found| -found.score as f64);
            // A target that is held at the start is for the provers to see.
            let is_held = tables.target.is_some() && replayed == Some(0.0);
            assert!(
                is_held || replayed == Some(current.score.cost),
                "{replayed:?} {:?}\n{:?}\n{text}",
                current.score,
                current.list
            );
            agreed += 1;
        }
    };
    for_random_problems(400, true, &mut check);
    for_random_mechanics(600, true, &mut check);
    assert!(agreed > 10_000, "{agreed}");
}

#[test]
fn starving_past_the_allowance_is_a_shortage_of_the_input() {
    let text = "item.ore = {}
        item.iron = { start = 9 }
        item.drill = { start = 1, time = 1, cost = { iron = 3 }, yields = { ore = 1 } }
        item.furnace = { time = 1, cost = { iron = 3 }, draws = { ore = 2 }, yields = { iron = 1 } }
        goal = { maximize = { iron = 1 }, by = 100 }";
    let (game, options) = (Game::from_toml(text).unwrap(), Options::default());
    let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
    let problem = Problem::maximizing(&origin, 100, vec![(game.item_named("iron").unwrap(), 1)], Vec::new());
    let tables = Tables::new(&problem).unwrap();
    let mut chain = Chain::new(&tables, rand::SeedableRng::seed_from_u64(1));
    let (drill, furnace) = (0, [Entry::new(1, Mode::Listed, 1)]);
    chain.start_from(&tables, &furnace);
    assert_eq!((chain.best.score.starved, chain.best.list.len()), (50, 1));
    chain.most_starved = 5;
    chain.start_from(&tables, &furnace);
    let Solution { list, score } = &chain.best;
    let is_mended = list.iter().any(|entry| entry.order() == drill) || list.iter().all(|entry| entry.not_before > 0);
    assert!(is_mended && score.starved <= 5 && score.violation == 0.0, "{list:?} {score:?}");
}

/// Calls `check` with a new chain for the most gold at the horizon of these rules.
fn with_chain(text: &str, check: impl FnOnce(&Tables, Chain)) {
    let (game, options) = (Game::from_toml(text).unwrap(), Options::default());
    let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
    let problem = Problem::maximizing(&origin, game.by().0, vec![(game.item_named("gold").unwrap(), 1)], Vec::new());
    let tables = Tables::new(&problem).unwrap();
    check(&tables, Chain::new(&tables, rand::SeedableRng::seed_from_u64(1)));
}

#[test]
fn what_yields_is_sold_at_the_last_chance_unless_it_is_worth_more_or_still_needed() {
    let farms = |price: u32, rest: &str| {
        format!(
            "item.gold = {{}}
            item.farm = {{ start = 3, yields = {{ gold = 2 }} }}
            action.sell = {{ time = 5, cost = {{ farm = 1 }}, gives = {{ gold = {price} }} }}
            goal = {{ maximize = {{ gold = 1 }}, by = 20 }}
            {rest}"
        )
    };
    let needed = "deadline = [{ at = 18, have = { farm = 1 } }]";
    for (text, gold) in [(farms(50, ""), 90.0 + 150.0), (farms(9, ""), 120.0), (farms(50, needed), 120.0)] {
        with_chain(&text, |_, chain| {
            assert_eq!((chain.best.score.cost, chain.best.score.violation), (-gold, 0.0), "{text}");
        });
    }
}

#[test]
fn the_greedy_rule_invests_what_its_best_order_cannot_spend() {
    let text = "item.gold = { start = 1000 }
        item.hall = { start = 1 }
        item.worker = { time = 5, cost = { gold = 5 }, uses = { hall = 1 }, yields = { gold = 1 } }
        item.mill = { time = 1, cost = { gold = 400 }, yields = { gold = 10 } }
        goal = { maximize = { gold = 1 }, by = 100 }";
    with_chain(text, |tables, mut chain| {
        let list = chain.construct(tables, &Parameters::new(tables)).list;
        let start: Vec<_> = list.iter().take(3).map(|entry| (entry.tick, entry.order())).collect();
        assert_eq!(start, [(0, 0), (0, 1), (5, 0)]);
    });
}

#[test]
fn only_a_run_that_lags_and_gains_too_slowly_is_stopped_early() {
    let text = "item.gold = { start = 1, time = 1, cost = { gold = 2 } }\ngoal = { maximize = { gold = 1 }, by = 9 }";
    with_chain(text, |_, mut chain| {
        let mut stops_at = |first: f64, gain_per_step: f64| {
            let (mut stopping, leader) = (EarlyStopping::default(), Score { cost: -1000.0, ..Score::default() });
            (0..6000).find(|&step| {
                chain.cooling.steps_left = 6000 - step;
                chain.best.score.cost = -(first + gain_per_step * step as f64);
                stopping.is_hopeless(&chain, 30.0, Some(&leader))
            })
        };
        assert_eq!([stops_at(500.0, 0.01), stops_at(500.0, 0.1), stops_at(990.0, 0.0)], [Some(1000), None, None]);
    });
}
