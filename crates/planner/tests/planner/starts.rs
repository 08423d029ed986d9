//! Searches that start from given plans.

use std::time::Duration;

use warcouncil_economy::{Game, OrderId, Placement, Plan, Tick, WrittenPlan};
use warcouncil_planner::analysis::grade;
use warcouncil_planner::{Options, Outcome, solve, solve_after};

use crate::{built_in, games};

fn starting_from(plan: &Plan, time_limit: Option<Duration>) -> Options {
    let mut options = Options::default();
    (options.starts, options.time_limit) = (vec![plan.clone()], time_limit);
    options
}

fn objective(outcome: &Outcome) -> Option<i128> {
    outcome.best().map(|found| found.objective)
}

#[test]
fn a_start_is_matched_with_no_time_and_never_changes_the_optimum() {
    let (mut matched, mut foreign) = (0, Plan::default());
    for seed in 0..150 {
        let Ok(game) = Game::from_toml(&games::rules(seed)) else { continue };
        let Ok(cold) = solve(&game, &Options::default()) else { continue };
        // The plan of another game may break any rule, or name orders that there are not.
        let warm = solve(&game, &starting_from(&foreign, None)).unwrap();
        assert_eq!(objective(&warm.outcome), objective(&cold.outcome), "seed {seed}");
        if let Some(best) = cold.outcome.best() {
            let hurried = solve(&game, &starting_from(&best.plan, Some(Duration::ZERO))).unwrap();
            assert_eq!(objective(&hurried.outcome), Some(best.objective), "seed {seed}");
            (matched, foreign) = (matched + 1, best.plan.clone());
        }
    }
    assert!(matched > 50, "{matched}");
}

#[test]
fn a_start_counts_up_to_the_rule_that_it_breaks() {
    let game = built_in("colony", &[("goal.by", "18")]);
    let best = solve(&game, &Options::default()).unwrap().outcome.best().unwrap().plan.clone();
    let folly = Placement { tick: Tick(17), order: OrderId(0), count: 1_000_000 };
    let broken = Plan::new(Tick(18), best.before(Tick(17)).iter().copied().chain([folly]));
    let prefix = game.replay(&Plan::new(Tick(18), best.before(Tick(17)).iter().copied())).unwrap();
    let outcome = solve(&game, &starting_from(&broken, Some(Duration::ZERO))).unwrap().outcome;
    assert!(prefix > 0 && objective(&outcome) >= Some(prefix));
}

#[test]
fn a_start_does_not_undo_an_opening_that_is_kept() {
    let game = built_in("archers", &[]);
    let best = solve(&game, &Options::default()).unwrap().outcome.best().unwrap().plan.clone();
    let finish = |options| solve_after(&game, &Plan::default(), Tick(3), &options).unwrap().outcome;
    assert_eq!(objective(&finish(starting_from(&best, None))), objective(&finish(Options::default())));
}

#[test]
fn a_grade_with_no_time_knows_the_plan_that_it_grades() {
    let game = built_in("protoss", &[("goal.reach", "{ zealot = 1 }")]);
    let plan = WrittenPlan::read(&game, "pylon, gateway, zealot").unwrap().plan().clone();
    let graded = grade(&game, &plan, &starting_from(&Plan::default(), Some(Duration::ZERO))).unwrap();
    assert!(objective(&graded.optimum.outcome).is_some_and(|best| best <= graded.objective));
}
