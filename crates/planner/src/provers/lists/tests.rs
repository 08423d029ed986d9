use rand::Rng;
use warcouncil_economy::{Feature, Placement, Tick};

use super::SUPPORTED;
use super::state::RelaxedState;
use crate::testing::for_random_problems;

#[test]
fn the_relaxation_allows_what_the_replay_allows_and_holds_no_less() {
    let (mut orders, mut exact_games) = (0, 0);
    for_random_problems(2_000, false, |problem, random, text| {
        let (Ok(rules), features) = (problem.compiled(), problem.origin.features) else { return };
        if !SUPPORTED.covers(features) || rules.orders.is_empty() {
            return;
        }
        let pays_earner = rules.orders.iter().flat_map(|it| &it.cost).any(|it| !rules.yields_of[it.item].is_empty());
        let is_relaxed = [Feature::Upkeep, Feature::Cap, Feature::Loss].into_iter().any(|it| features.contains(it));
        let is_exact = !is_relaxed && !pays_earner;
        exact_games += u32::from(is_exact);
        let (mut state, mut relaxed) = (problem.start.clone(), RelaxedState::new(&rules));
        for tick in 0..problem.end {
            let index = random.random_range(0..rules.orders.len());
            let placement = [Placement { tick: Tick(tick), order: rules.orders[index].id, count: 1 }];
            let is_placed = random.random() && state.clone().step(&placement).is_ok();
            if state.step(&placement[..usize::from(is_placed)]).is_err() {
                return;
            }
            if is_placed {
                assert!(relaxed.place(&rules, index) && relaxed.tick == tick, "tick {tick}\n{text}");
                orders += 1;
            }
            assert!(relaxed.wait_until(&rules, tick + 1), "tick {tick}\n{text}");
            for (&held, &ours) in state.stock().iter().zip(&relaxed.stock) {
                assert!(if is_exact { held == ours.into() } else { held <= ours.into() }, "tick {tick}\n{text}");
            }
        }
    });
    assert!(orders > 1_500 && exact_games > 200, "{orders}, {exact_games}");
}
