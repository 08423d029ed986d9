//! Random games with the keys beyond format 1: the replay against its twin, against itself tick by tick, and against
//! the lowered game.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use warcouncil_economy::{Feature, Features, Game, OrderId, Placement, Plan, State, Tick};

use crate::mechanics_twin::Twin;
use crate::random_games::mechanics;

/// Calls `check` on the valid games among the first `count`, and sees that they have every new feature.
fn for_games(count: u64, pace: u32, mut check: impl FnMut(&Game, &str, &mut Random)) {
    let (mut valid, mut used) = (0, Features::NONE);
    for seed in 0..count {
        let text = mechanics(seed, pace);
        if let Ok(game) = Game::from_toml(&text) {
            check(&game, &text, &mut Random::seed_from_u64(seed));
            (valid, used) = (valid + 1, used.union(game.features()));
        }
    }
    assert!(valid > count * 9 / 10, "{valid}");
    assert!(Feature::ALL.iter().all(|&feature| used.union(Features::FORMAT_1).contains(feature)), "{used:?}");
}

fn random_orders(game: &Game, tick: Tick, random: &mut Random) -> Plan {
    let orders: Vec<OrderId> = game.order_ids().collect();
    let count = *[0, 1, 1, 1, 2, 2, 3, 4].choose(random).unwrap();
    Plan::new(tick, (0..count).map(|_| Placement { tick, order: *orders.choose(random).unwrap(), count: 1 }))
}

/// A plan whose orders can be placed, but for about one in `slips`. It orders in one of `pace` ticks.
fn random_plan(game: &Game, pace: u32, slips: u32, random: &mut Random) -> Plan {
    let (mut state, mut placements) = (State::new(game), Vec::new());
    for tick in (0..game.by().0).map(Tick) {
        let mut orders = Plan::default();
        for _ in 0..if random.random_ratio(1, pace) { 4 } else { 0 } {
            let tried = random_orders(game, tick, random);
            if state.clone().step(tried.placements()).is_ok() || random.random_ratio(1, slips) {
                orders = tried;
                break;
            }
        }
        placements.extend(orders.placements());
        if state.step(orders.placements()).is_err() {
            break;
        }
    }
    Plan::new(game.by(), placements)
}

#[test]
fn every_tick_agrees_with_the_twin() {
    let mut ticks = 0;
    for_games(1500, 1, |game, text, random| {
        let (rules, plan) = (text.parse().unwrap(), random_plan(game, 1, 8, random));
        let (mut state, mut twin) = (State::new(game), Twin::new(&rules));
        while state.tick() < game.by() {
            for (id, item) in game.item_ids().zip(game.items()) {
                let ours = [state.stock()[id], state.occupied(id).unwrap()].map(|it| game.amount(id, it).to_f64());
                assert_eq!(ours, [twin.held(&item.name), twin.occupied(&item.name)], "{}\n{text}\n{plan:?}", item.name);
            }
            let orders = plan.at(state.tick());
            let names: Vec<_> = orders.iter().flat_map(|it| vec![&*game[it.order].name; it.count as usize]).collect();
            let played = state.step(orders);
            assert_eq!(played.is_ok(), twin.step(&names).is_some(), "{played:?}\n{text}\n{plan:?}");
            if played.is_err() {
                break;
            }
            ticks += usize::from(!orders.is_empty());
        }
    });
    assert!(ticks > 1500, "{ticks}");
}

#[test]
fn jumping_gives_the_same_state_or_the_same_broken_rule() {
    for_games(800, 25, |game, text, random| {
        let plan = random_plan(game, 20, 30, random);
        let last_deadline = game.deadlines().last().map_or(Tick(0), |last| last.at);
        for stops_at_goal in [false, true] {
            let (mut jumping, mut stepping) = (State::new(game), State::new(game));
            let play = if stops_at_goal { State::play_to_goal } else { State::play };
            let jumped = play(&mut jumping, &plan, game.by()).map(|()| jumping);
            let may_end = stops_at_goal && game.features().contains(Feature::Reach);
            let mut stepped = Ok(());
            while stepped.is_ok() && stepping.tick() < game.by() {
                if may_end && stepping.tick() >= last_deadline && stepping.objective().is_ok() {
                    break;
                }
                stepped = stepping.step(plan.at(stepping.tick()));
            }
            assert_eq!(jumped, stepped.map(|()| stepping), "{text}\n{plan:?}");
        }
    });
}

#[test]
fn a_lowered_game_judges_every_plan_alike() {
    let mut in_format_1 = 0;
    for_games(3000, 1, |game, text, random| {
        let lowered = game.lowered();
        assert!(!lowered.game.features().contains(Feature::Levels));
        let has_mirrors = game.features().contains(Feature::Sum) || game.features().contains(Feature::Holds);
        let is_mirrored = has_mirrors && Features::FORMAT_1.covers(lowered.game.features());
        in_format_1 += usize::from(is_mirrored);
        let judged = |game: &Game, plan: &Plan| game.replay(plan).map_err(|violation| violation.tick);
        for _ in 0..if is_mirrored { 8 } else { 1 } {
            let plan = random_plan(game, 1, 8, random);
            assert_eq!(judged(&lowered.game, &lowered.lower(&plan)), judged(game, &plan), "{text}\n{plan:?}");
            let plan = random_plan(&lowered.game, 1, 1000, random);
            if let Ok(objective) = lowered.game.replay(&plan) {
                assert_eq!(game.replay(&lowered.raise(&plan)), Ok(objective), "{text}\n{plan:?}");
            }
        }
    });
    assert!(in_format_1 > 200, "{in_format_1}");
}

/// The searches that list a tick's orders add them in this sequence, and stop where nothing can mend them.
#[test]
fn orders_that_can_be_placed_are_reached_one_by_one() {
    let mut mended = 0;
    let mut check = |game: &Game, text: &str, random: &mut Random| {
        let (mut state, sequence) = (State::new(game), game.placing_sequence());
        if state.play(&random_plan(game, 1, 1000, random), Tick(2)).is_err() {
            return;
        }
        for _ in 0..20 {
            let orders = random_orders(game, state.tick(), random);
            if state.clone().step(orders.placements()).is_err() {
                continue;
            }
            let singles =
                orders.placements().iter().flat_map(|it| vec![Placement { count: 1, ..*it }; it.count as usize]);
            let mut singles: Vec<_> = singles.collect();
            singles.sort_by_key(|single| sequence.iter().position(|&order| order == single.order));
            for end in 0..singles.len() {
                if let Some(refusal) = state.clone().step(&singles[..end]).err().filter(|it| it.tick == state.tick()) {
                    assert!(game.more_may_mend(&refusal.rule, singles[end - 1].order), "{text}\n{singles:?}");
                    mended += 1;
                }
            }
        }
    };
    for_games(1000, 1, &mut check);
    // Each change of job needs the tool that the other gives up.
    let swaps = "item = { axe.start = 9, pick.start = 9, cutter = { start = 9, holds.axe = 1 }, miner = { start = 9, holds.pick = 1 } }
        action.mine = { time = 1, cost.cutter = 1, gives.miner = 1 }
        action.cut = { time = 1, cost.miner = 1, gives.cutter = 1 }
        goal = { maximize.miner = 1, by = 3 }";
    for seed in 0..10 {
        check(&Game::from_toml(swaps).unwrap(), swaps, &mut Random::seed_from_u64(seed));
    }
    assert!(mended > 0);
}
