//! The relaxation against plans that are known to be valid, and the search against enumeration.

use rand::{Rng, SeedableRng};
use warcouncil_economy::{Game, Goal, ItemId, Placement, Plan, State, Tick};

use super::FluidSearch;
use super::forecast::Forecast;
use super::grid::Spacing;
use super::landmarks::landmarks;
use super::relaxation::{NoRelaxation, Relaxation, Resolution};
use super::scope::{Count, Decisions, Scope, prerequisites};
use crate::Options;
use crate::budget::{Budget, Counter};
use crate::model::{CompiledRules, Incumbent, Origin, Problem, Term, Terms, UNBOUNDED};
use crate::search::Search;
use crate::testing::{Random, enumerate, for_random_problems};

/// How many games to try. `PROPTEST_CASES` asks for more.
fn game_count() -> u64 {
    std::env::var("PROPTEST_CASES").map_or(800, |count| count.parse().unwrap())
}

/// Plays at random until `end`, with no order that comes too late. Returns each order's count after each tick too.
fn play<'a>(
    problem: &Problem<'a>,
    rules: &CompiledRules,
    end: u32,
    random: &mut Random,
) -> Option<(State<'a>, Vec<Count>)> {
    let (mut state, mut counts) = (problem.start.clone(), Vec::new());
    let eagerness = random.random_range(0.1..1.0);
    for tick in 0..end {
        let mut placements = Vec::new();
        while !rules.orders.is_empty() && placements.len() < 4 && random.random_bool(eagerness * 0.9) {
            let order = &rules.orders[random.random_range(0..rules.orders.len())];
            placements.push(Placement { tick: Tick(tick), order: order.id, count: 1 });
            if tick + order.time > end || state.clone().step(&placements).is_err() {
                placements.pop();
            }
        }
        state.step(&placements).ok()?;
        let placed = rules.orders.iter().map(|order| state.ordered()[order.id] as i64);
        counts.extend(placed.enumerate().map(|(order, count)| Count { order, tick, count }));
    }
    Some((state, counts))
}

fn proved_bound(scope: &Scope, intervals: u32, is_target: bool, wanted: i128) -> i128 {
    let (likely_counts, work) = (vec![1; scope.rules.orders.len()], Counter::default());
    match Relaxation::new(
        scope,
        Resolution { intervals, spacing: &Spacing::default(), likely_counts: &likely_counts },
        is_target,
        &work,
    ) {
        Ok(mut relaxation) => {
            std::iter::repeat_with(|| relaxation.step(wanted, false, &work)).flatten().next().unwrap().bound
        }
        Err(NoRelaxation::Infeasible) => -UNBOUNDED,
        Err(NoRelaxation::TooLarge) => UNBOUNDED,
    }
}

/// Decisions that the plan keeps to pin the relaxation close to it, so that a row that is a little too strong shows.
#[test]
fn no_grid_excludes_a_valid_plan() {
    let (mut tight, mut excluded) = (0, 0);
    for_random_problems(game_count(), true, |problem, random, text| {
        let Ok(rules) = problem.compiled() else { return };
        let from = problem.target.as_ref().map_or(problem.end, |target| target.from);
        let plan_end = random.random_range(from..=problem.end);
        let Some((state, counts)) = play(problem, &rules, plan_end, random) else { return };
        let Ok(Some(score)) = problem.score_at_end(&state) else { return };
        let share = [0.0, 0.1, 0.5][random.random_range(0..3)] * 12.0 / f64::from(plan_end.max(12));
        let mut some = || counts.iter().copied().filter(|_| random.random_bool(share)).collect::<Vec<_>>();
        let mut decisions = Decisions { at_least: some(), at_most: some() };
        decisions.at_least.retain(|it| it.count > 0);
        let held = rules.items().map(|item| Term { item, amount: state.stock()[item].min(1 << 60) as i64 });
        let goal: Terms = if problem.target.is_some() { held.collect() } else { Vec::new() };
        let scope = Scope {
            rules: &rules,
            harmful: &problem.monotonicity.harmful,
            prerequisites: &rules.orders.iter().map(|order| prerequisites(&rules, order)).collect::<Vec<_>>(),
            decisions: &decisions,
            goal: &goal,
            first_end: if random.random() { plan_end } else { random.random_range(from..=plan_end) },
            end: if random.random() { plan_end } else { random.random_range(plan_end..=problem.end) },
        };
        let intervals = [1, 2, 3, 5, 20][random.random_range(0..5)];
        if problem.target.is_none() {
            let bound = proved_bound(&scope, intervals, false, score);
            assert!(bound >= score, "{bound} < {score}, {intervals} intervals, {decisions:?}\n{text}");
            tight += u32::from(bound == score);
            return;
        }
        let ends = (scope.first_end, plan_end, scope.end);
        assert!(proved_bound(&scope, intervals, true, 0) >= 0, "{ends:?}, {intervals}, {decisions:?}\n{text}");
        let more: Terms = goal.iter().map(|held| Term { amount: held.amount + held.amount / 2, ..*held }).collect();
        excluded += u32::from(proved_bound(&Scope { goal: &more, ..scope }, intervals, true, 0) < 0);
    });
    assert!(tight > game_count() as u32 / 20 && excluded > game_count() as u32 / 20, "{tight}, {excluded}");
}

#[test]
fn the_search_never_bounds_below_the_optimum_and_often_proves_it() {
    let (mut games, mut proved) = (0, 0);
    for_random_problems(game_count() / 5, true, |problem, random, text| {
        let Some(best) = enumerate(problem.game, problem.start.clone()).and_then(|truth| truth.objective) else {
            return;
        };
        let best = if matches!(problem.game.goal(), Goal::Reach { .. }) { -best } else { best };
        let Some(search) = FluidSearch::new(problem) else { return };
        let mut search = search.with_intervals(random.random_range(1..=4));
        let mut incumbent = Incumbent::seeking_best(best - random.random_range(0..3));
        search.advance(problem, &mut incumbent, 3_000, &Budget::new(problem.origin.options));
        assert!(search.bound() >= best, "{} < {best}\n{text}", search.bound());
        games += 1;
        proved += u32::from(search.bound() == best);
    });
    assert!(games > game_count() as u32 / 20 && 2 * proved > games, "{proved} of {games}");
}

#[test]
fn a_band_of_prices_leaves_no_harmful_money_over() {
    let game = Game::from_toml(
        "item.food = { start = 63 }
        item.rats = { start = 63, yields = { food = -1 } }
        item.trap = { time = 1, cost = { rats = 1 }, growth = 2 }
        goal = { maximize = { food = 1 }, by = 4 }",
    )
    .unwrap();
    let options = Options::default();
    let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
    let problem = Problem::maximizing(&origin, 4, vec![(ItemId(0), 1)], Vec::new());
    let rules = problem.compiled().unwrap();
    let six_traps = Count { order: 0, tick: 3, count: 6 };
    let scope = Scope {
        rules: &rules,
        harmful: &problem.monotonicity.harmful,
        prerequisites: &[Vec::new()],
        decisions: &Decisions { at_least: Vec::new(), at_most: vec![six_traps] },
        goal: &[],
        first_end: 4,
        end: 4,
    };
    assert_eq!(proved_bound(&scope, 2, false, 60), 63);
}

/// What the search alone proves of a game, given a plan that scores `best`.
fn bound_of(text: &str, best: i128, work: u64) -> i128 {
    let (game, options) = (Game::from_toml(text).unwrap(), Options::default());
    let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
    let problem = match game.goal() {
        Goal::Maximize { weights, .. } => Problem::maximizing(&origin, game.by().0, weights.clone(), Vec::new()),
        Goal::Reach { amounts } => Problem::reaching(&origin, amounts),
    };
    let mut search = FluidSearch::new(&problem).unwrap();
    search.advance(&problem, &mut Incumbent::seeking_best(best), work, &Budget::new(&options));
    search.bound()
}

/// The temple needs 60 more room, of which either kind of store gives 20 for 20 wood.
#[test]
fn a_price_needs_room_in_stores_of_any_kind() {
    let game = "item.camp = { start = 1, yields = { wood = 1 } }
        item.wood = { cap = { camp = 40, barn = 20, shed = 20 } }
        item.barn = { time = 1, cost = { wood = 20 } }
        item.shed = { time = 2, cost = { wood = 20 } }
        item.temple = { time = 5, cost = { wood = 100 }, limit = 1 }
        goal = { reach = { temple = 1 }, by = 400 }";
    assert_eq!(bound_of(game, -165, 20_000), -165);
}

/// Far too many archers are possible for a big-M row, so only a split can hold them back.
#[test]
fn orders_wait_for_the_whole_of_their_prerequisite() {
    let game = "item.hall = { start = 1, yields = { gold = 10 } }
        item.gold = {}
        item.range = { time = 1, cost = { gold = 4000 }, limit = 1 }
        item.archer = { time = 1, cost = { gold = 1 }, requires = { range = 1 } }
        goal = { maximize = { archer = 1 }, by = 501 }";
    assert_eq!(bound_of(game, 1_000, 20_000), 1_000);
}

/// Pinning some copies of a random plan's orders makes landmarks of them, and each needs its stores.
#[test]
fn no_valid_plan_lacks_the_stores_of_a_cover() {
    let mut covers = 0;
    for seed in 0..game_count() {
        let random = &mut Random::seed_from_u64(seed);
        let [start, barn, shed, gift, price, time] = [30, 9, 9, 3, 24, 3].map(|most| random.random_range(1..=most));
        let text = format!(
            "item.camp = {{ start = 1, yields = {{ wood = 9 }} }}
            item.wood = {{ start = {start}, cap = {{ camp = 6, barn = {barn}, shed = {shed} }} }}
            item.barn = {{ time = {time}, cost = {{ wood = 3 }}, growth = 1.5 }}
            item.shed = {{ time = 1, cost = {{ wood = 5 }}, gives = {{ barn = {gift} }} }}
            item.hall = {{ time = 1, cost = {{ wood = {price} }}, growth = 1.3 }}
            event = [{{ at = {start}, gain = {{ shed = 1, wood = 20 }} }}]
            goal = {{ maximize = {{ hall = 1 }}, by = 31 }}"
        );
        let (game, options) = (Game::from_toml(&text).unwrap(), Options::default());
        let origin = Origin::after(&game, &Plan::default(), Tick(0), &options).unwrap();
        let problem = Problem::maximizing(&origin, 31, vec![(ItemId(4), 1)], Vec::new());
        let rules = problem.compiled().unwrap();
        let (_, counts) = play(&problem, &rules, 12, random).unwrap();
        let scope = Scope {
            rules: &rules,
            harmful: &problem.monotonicity.harmful,
            prerequisites: &rules.orders.iter().map(|order| prerequisites(&rules, order)).collect::<Vec<_>>(),
            decisions: &Decisions {
                at_least: counts.iter().copied().filter(|it| it.count > 0).collect(),
                at_most: vec![],
            },
            goal: &[],
            first_end: 31,
            end: 31,
        };
        let placed = |order, tick| counts.iter().find(|it| (it.order, it.tick) == (order, tick)).unwrap().count;
        for cover in landmarks(&scope, &Forecast::new(&scope)).unwrap().covers {
            let room: i64 = cover.terms.iter().map(|it| it.room * placed(it.order, it.tick)).sum();
            assert!(room >= cover.least, "{room} < {}\n{text}", cover.least);
            covers += 1;
        }
    }
    assert!(covers > game_count() / 4, "{covers}");
}
