use rand::Rng;
use warcouncil_economy::{Game, ItemId, Placement, Plan, Tick};

use super::BeamSearch;
use super::choices::{Choices, OrderSet};
use super::row::Layout;
use super::separate_budgets::SeparateBudgetBound;
use crate::Options;
use crate::model::{Origin, Problem};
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
                assert!(state.step(&[]).is_err(), "{text}");
                return;
            }
            while random.random_bool(0.6) && choices.next(&layout) {}
            let counts = layout.rules.orders.iter().zip(&choices.counts).filter(|(_, count)| **count > 0);
            let placements: Vec<_> =
                counts.map(|(it, &count)| Placement { tick: Tick(tick), order: it.id, count: count.into() }).collect();
            let Ok(is_valid) = layout.advance(&choices.paid, &choices.counts, tick, &mut row) else { return };
            assert_eq!(state.step(&placements).is_ok(), is_valid, "tick {tick}\n{text}");
            if !is_valid {
                broken += 1;
                return;
            }
            assert!(state.stock().iter().zip(&row).all(|(&it, &ours)| it == ours.into()), "tick {tick}\n{text}");
            orders += placements.len();
        }
    });
    assert!(orders > 3_000 && broken > 100, "{orders}, {broken}");
}

/// The best score from `row`, by trying every combination of orders but for `barred` at the first tick.
fn best_from(layout: &Layout, row: &[i64], tick: u32, barred: OrderSet, steps_left: &mut u32) -> Option<i128> {
    if tick == layout.rules.end {
        return Some(layout.score(row));
    }
    let (mut choices, mut next, mut best) = (Choices::new(layout), row.to_vec(), None);
    let mut has_choice = choices.start(layout, row, tick, barred);
    while has_choice && *steps_left > 0 {
        *steps_left -= 1;
        if let Ok(true) = layout.advance(&choices.paid, &choices.counts, tick, &mut next) {
            best = best.max(best_from(layout, &next, tick + 1, OrderSet::EMPTY, steps_left));
        }
        has_choice = choices.next(layout);
    }
    best
}

#[test]
fn no_finish_beats_the_bound_of_its_state() {
    let mut tight = 0;
    for_random_problems(2_000, false, |problem, random, text| {
        let Ok(rules) = problem.compiled() else { return };
        let layout = Layout::new(rules);
        let mut relaxation = SeparateBudgetBound::new(&layout.rules, &problem.monotonicity.perishable);
        let (mut row, mut choices) = (layout.first_row(), Choices::new(&layout));
        for tick in 0..problem.end {
            if tick + 8 > problem.end {
                let barred = (0..layout.rules.orders.len()).filter(|_| random.random_bool(0.2)).collect();
                let (best, bound) =
                    (best_from(&layout, &row, tick, barred, &mut 200), relaxation.bound(&layout, &row, tick, barred));
                assert!(best <= Some(bound), "tick {tick}\n{text}");
                tight += usize::from(best == Some(bound));
            }
            if !choices.start(&layout, &row, tick, OrderSet::EMPTY) {
                return;
            }
            while random.random_bool(0.6) && choices.next(&layout) {}
            let Ok(true) = layout.advance(&choices.paid, &choices.counts, tick, &mut row) else { return };
        }
    });
    assert!(tight > 1_000, "{tight}");
}

/// Where `usize` has 32 bits, neither the count of columns nor the length of a row may wrap round to a small one.
#[test]
fn thousands_of_orders_that_take_a_million_ticks_are_too_many_for_a_row() {
    let levels = vec!["{ time = 1000000 }"; 200].join(", ");
    let mines: String = (0..22).map(|n| format!("item.m{n} = {{ cost.gold = 1, levels = [{levels}] }}\n")).collect();
    let text = format!("{mines}item.gold.start = 5\ngoal = {{ maximize.m0 = 1, by = 1000000 }}");
    let (game, mut options) = (Game::from_toml(&text).unwrap().lowered().game, Options::default());
    options.pruning.usefulness = false;
    let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
    let problem = Problem::maximizing(&origin, game.by().0, vec![(ItemId(0), 1)], Vec::new());
    assert_eq!(problem.columns(), 4_400_000_000);
    assert!(Layout::new(problem.compiled().unwrap()).len >= u32::MAX as usize);
    assert!(BeamSearch::new(&problem, false).is_none());
}
