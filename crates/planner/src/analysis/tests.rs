use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use warcouncil_economy::{Number, Rules, Tick, WrittenPlan, builtin};

use super::*;
use crate::{Outcome, SolveError, solve, solve_after};

/// The archer game with `more` appended, at a horizon of `by` ticks.
fn archers(by: u32, more: &str) -> Rules {
    let mut rules = Rules::from_toml(&format!("{}\n{more}", builtin::ARCHERS.rules)).unwrap();
    rules.by(by);
    rules
}

fn obstacle(rules: &Rules) -> Obstacle {
    let game = rules.check().unwrap();
    assert_eq!(solve(&game, &Options::default()).unwrap().outcome, Outcome::Infeasible);
    explain(&game, &Options::default()).unwrap()
}

fn swept(rules: &Rules, variations: &[&str], threads: usize) -> Result<Sweep, SweepError> {
    let game = rules.check().unwrap();
    let variations: Vec<_> = variations.iter().map(|text| Variation::parse(text, &game).unwrap()).collect();
    sweep(rules, &variations, &Options { threads, ..Options::default() }, || ())
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn bisection_finds_the_losses_that_solving_after_every_tick_finds(
        counts in (0..12, 1..3, 0..4),
        to_reach in any::<bool>(),
    ) {
        let (tents, barracks, more) = counts;
        let mut rules = archers(12, "");
        if to_reach {
            rules.reach("archer", 1);
        }
        let game = rules.check().unwrap();
        let text = format!("{tents}x tent, {barracks}x barracks, {}x archer", 1 + more);
        let plan = WrittenPlan::read(&game, &text).unwrap().plan().clone();
        let finish = |at| solve_after(&game, &plan, Tick(at), &Options::default()).unwrap().outcome.bound().unwrap();
        let finishes: Vec<_> = (0..=game.end_of(&plan).0).map(finish).collect();
        let steps = (0..).zip(finishes.windows(2)).map(|(tick, pair)| (tick, tick, (pair[0] - pair[1]).abs(), true));

        let grade = grade(&game, &plan, &Options::default()).unwrap();
        let losses: Vec<_> = grade.losses.iter().map(|loss| (loss.from.0, loss.to.0, loss.amount, loss.exact)).collect();
        prop_assert_eq!(losses, steps.filter(|step| step.2 > 0).collect::<Vec<_>>());
        prop_assert!(grade.complete);
    }
}

#[test]
fn a_grade_with_no_time_claims_no_more_than_is_true() {
    let game = archers(30, "").check().unwrap();
    let plan = WrittenPlan::read(&game, "barracks, 5 archer").unwrap().plan().clone();
    let best = solve(&game, &Options::default()).unwrap().outcome.bound().unwrap();
    let grade = grade(&game, &plan, &Options { time_limit: Some(Duration::ZERO), ..Options::default() }).unwrap();
    let claimed: i128 = grade.losses.iter().map(|loss| loss.amount).sum();
    assert!(claimed <= best - 5 && (claimed == best - 5 || !grade.complete));
    assert!(grade.optimum.outcome.bound().is_none_or(|bound| bound >= best));
}

#[test]
fn the_first_deadline_that_cannot_be_met_is_named_with_the_most_possible() {
    let deadlines = "[[deadline]]\nat = 2\nhave.tent = 10\n[[deadline]]\nat = 3\nhave.tent = 99\n[[deadline]]\nat = 4\nhave.archer = 9";
    let Obstacle::Shortfall { demand, at, needed, found, bound, .. } = obstacle(&archers(15, deadlines)) else {
        panic!()
    };
    assert_eq!((demand, at, needed, found, bound), (Demand::Deadline, Tick(3), 99, Some(17), 17));
}

#[test]
fn amounts_that_are_possible_only_apart_are_told_together() {
    let rules = archers(15, "[[deadline]]\nat = 1\nhave = { tent = 3, gold = 250 }");
    let Obstacle::Shortfall { alongside, found, .. } = obstacle(&rules) else { panic!() };
    assert_eq!((alongside.len(), found), (1, Some(210)));
}

#[test]
fn a_goal_out_of_reach_is_told_the_most_by_the_horizon() {
    let mut rules = archers(15, "");
    let Obstacle::Shortfall { demand, found, .. } = obstacle(rules.reach("archer", 25)) else { panic!() };
    assert_eq!((demand, found), (Demand::Goal, Some(24)));
    assert!(matches!(obstacle(rules.by(0)), Obstacle::Shortfall { found: Some(0), .. }));
}

#[test]
fn an_event_that_no_plan_survives_is_found_at_its_tick() {
    assert_eq!(obstacle(&archers(15, "[[event]]\nat = 3\nlose.tent = 18")), Obstacle::Ruin { at: Tick(3) });
}

#[test]
fn a_feasible_game_has_no_obstacle() {
    assert_eq!(explain(&archers(8, "").check().unwrap(), &Options::default()), None);
}

#[test]
fn a_range_includes_its_ends_in_numbers_or_times() {
    let game = archers(15, "").check().unwrap();
    let values = |text| {
        Variation::parse(text, &game).map(|one| one.values.iter().map(Number::to_string).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(values("a=20..40:10").unwrap(), "20 30 40");
    assert_eq!(values("a = 1 .. -1").unwrap(), "1 0 -1");
    assert_eq!(values("a=1.1..1.3").unwrap(), "1.1 1.2 1.3");
    assert_eq!(values("goal.by=8:00:00..24:00:00:16h").unwrap(), "1 3");
    assert_eq!(values("goal.by=1d..3 days:24h").unwrap(), "3 6 9");
    assert_eq!(values("a=1..2:0"), Err(VariationError::BadStep));
    assert_eq!(values("a=1..1e30"), Err(VariationError::TooMany));
    assert_eq!(values("a=1...5"), Err(VariationError::Malformed));
    assert!(matches!(values("a=1,5..3"), Err(VariationError::Number(..))));
}

#[test]
fn a_sweep_equals_solving_each_variant_whatever_the_threads() {
    let rules = archers(9, "");
    let paths = ["goal.by=8..10", "item.tent.cost.gold=20..60:20"];
    let sweep = swept(&rules, &paths, 3).unwrap();
    assert_eq!(sweep, swept(&rules, &paths, 1).unwrap());
    for (index, variant) in (0..).zip(&sweep.variants) {
        let mut rules = archers(8 + index / 3, "");
        rules.item("tent").cost("gold", 20 + index % 3 * 20);
        let game = rules.check().unwrap();
        let best = solve(&game, &Options::default()).unwrap().outcome.bound().unwrap();
        assert_eq!((variant.answer.objective, game.replay(variant.plan().unwrap())), (Some(best.into()), Ok(best)));
    }
}

#[test]
fn a_sweep_marks_a_dropped_order_and_names_an_unused_one() {
    let rules = archers(15, "[item.statue]\ntime = 1\ncost.gold = 50");
    let sweep = swept(&rules, &["item.tent.cost.gold=30..630:300"], 0).unwrap();
    let dropped: Vec<_> = sweep.variants.iter().map(|one| Some(one.change.as_ref()?.dropped.clone())).collect();
    assert_eq!(dropped, [None, Some(vec![sweep.game.order_named("tent").unwrap()]), None]);
    assert_eq!(sweep.unused, [sweep.game.order_named("statue").unwrap()]);
}

#[test]
fn a_variant_without_an_answer_is_a_row_but_invalid_rules_are_an_error() {
    let rules = archers(6, "[[deadline]]\nat = 5\nhave.tent = 1");
    assert_eq!(swept(&rules, &["goal.by=4..5"], 0).unwrap().variants[0].outcome, Ok(Outcome::Infeasible));
    assert!(
        matches!(swept(&rules, &["item.tent.time=-1..2"], 0), Err(SweepError::Rules(values, _)) if values == [(-1).into()])
    );
    let mut rules = archers(6, "");
    let free = swept(rules.maximize("tent", 1), &["item.tent.cost.gold=0..30:30"], 0).unwrap();
    assert!(matches!(free.variants[0].outcome, Err(SolveError::Unbounded(_))) && free.variants[1].plan().is_some());
}

#[test]
fn the_order_of_the_paths_changes_no_row_of_a_sweep() {
    let [tent, barracks] = ["item.tent.cost.gold=20..120:20", "item.barracks.cost.gold=400..600:50"];
    let rows = |paths: [&str; 2]| swept(&archers(15, ""), &paths, 0).unwrap().variants;
    let (one, mut other) = (rows([tent, barracks]), rows([barracks, tent]));
    for variant in &mut other {
        variant.values.reverse();
    }
    // Rows name each other by their index, which depends on the order of the paths.
    let index_in_one = |variant: &Variant| one.iter().position(|it| it.values == variant.values).unwrap();
    let indices: Vec<usize> = other.iter().map(index_in_one).collect();
    for variant in &mut other {
        variant.changes_from = variant.changes_from.iter().rev().map(|&index| indices[index]).collect();
    }
    other.sort_by_key(|variant| variant.values.clone());
    assert_eq!(one, other);
    let tent = archers(15, "").check().unwrap().order_named("tent").unwrap();
    let drops_tents = |variant: &&Variant| variant.change.as_ref().is_some_and(|it| it.dropped == [tent]);
    let prices: BTreeSet<Number> = one.iter().filter(drops_tents).map(|variant| variant.values[1]).collect();
    assert_eq!(prices.len(), 5, "tents are dropped at every price of a barracks");
}

#[test]
fn no_row_of_a_sweep_is_worse_than_a_neighbours_plan_in_it() {
    let mut rules = Rules::from_toml(builtin::find("colony").unwrap().rules).unwrap();
    let game = rules.by(60).check().unwrap();
    let variation = Variation::parse("item.gold.start=400..420:4", &game).unwrap();
    let options = Options { time_limit: Some(Duration::from_millis(300)), ..Options::default() };
    let variants = sweep(&rules, &[variation], &options, || ()).unwrap().variants;
    for (index, other) in (1..variants.len()).flat_map(|index| [(index, index - 1), (index - 1, index)]) {
        rules.set("item.gold.start", &variants[index].values[0].to_string()).unwrap();
        let game = rules.check().unwrap();
        let borrowed = variants[other].plan().and_then(|plan| game.replay(plan).ok());
        assert!(variants[index].answer.objective >= borrowed.map(|objective| game.value(objective)));
    }
}

#[test]
fn the_first_of_thousands_of_deadlines_to_fail_is_found() {
    let deadline = |at: u32| format!("[[deadline]]\nat = {at}\nhave.gold = {}\n", at + at / 2500);
    let deadlines: String = (1..=3000).map(deadline).collect();
    let game = "item.gold = {}\nitem.mine = { start = 1, yields.gold = 1 }\ngoal = { maximize.gold = 1, by = 3000 }\n";
    let rules = Rules::from_toml(&(game.to_owned() + &deadlines)).unwrap();
    assert!(matches!(obstacle(&rules), Obstacle::Shortfall { at: Tick(2500), found: Some(2500), .. }));
}
