use rand::Rng;
use warcouncil_economy::{Placement, Tick};

use super::choices::{Choices, OrderSet};
use super::row::Layout;
use crate::testing::for_random_problems;

#[test]
fn a_row_follows_the_replay_tick_by_tick() {
    let (mut orders, mut broken) = (0, 0);
    for_random_problems(2_000, false, |problem, random, text| {
        let Ok(rules) = problem.compiled() else { return };
        let layout = Layout::new(rules);
        let (mut state, mut row, mut choices) = (problem.start.clone(), layout.first_row(), Choices::new(&layout));
        for tick in 0..problem.end {
            if !choices.start(&layout, &row, tick, OrderSet::EMPTY) {
                return assert!(state.step(&[]).is_err(), "{text}");
            }
            while random.random_bool(0.6) && choices.next(&layout) {}
            let counts = layout.rules.orders.iter().zip(&choices.counts).filter(|(_, count)| **count > 0);
            let placements: Vec<_> =
                counts.map(|(it, &count)| Placement { tick: Tick(tick), order: it.id, count: count.into() }).collect();
            let Ok(is_valid) = layout.advance(&choices.paid, &choices.counts, tick, &mut row) else { return };
            assert_eq!(state.step(&placements).is_ok(), is_valid, "tick {tick}\n{text}");
            if !is_valid {
                return broken += 1;
            }
            assert!(state.stock().iter().zip(&row).all(|(&it, &ours)| it == ours.into()), "tick {tick}\n{text}");
            orders += placements.len();
        }
    });
    assert!(orders > 3_000 && broken > 100, "{orders}, {broken}");
}
