//! Several chains side by side, each annealing again and again from a start of its choice.
//!
//! No one length or temperature suits every game. So runs begin short and grow, each draws its own temperature, and
//! the best results are kept in a pool from which later runs start.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use warcouncil_economy::Plan;

use super::Random;
use super::chain::{Chain, Cooling, Solution};
use super::list::{ENDLESS, Entry, Mode};
use super::tables::Tables;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem, UNBOUNDED};
use crate::search::{Search, Status};

const CHAINS: u64 = 4;
/// The decoder's steps that take about a step of work.
const STEPS_PER_WORK: u64 = 60;
const POOL_SIZE: usize = 8;
/// The neighbours that the first run tries, and how many times more each next one does.
const FIRST_RUN: f64 = 500.0;
const RUN_GROWTH: f64 = 1.3;
/// Runs stop growing at this many neighbours for each entry of the list and each order of the game.
const LONGEST_RUN: f64 = 1_000.0;
/// The shares of runs that start from nothing, and from the chain's own last result. The rest start from the pool.
const FROM_NOTHING: f64 = 0.2;
const FROM_OWN: f64 = 0.2;
/// The chance that a run starts with its standing orders written out.
const FLATTENING: f64 = 0.3;
/// The loss that a run readily takes at first, as a share of the objective, and the share of that left at its end.
const FIRST_TEMPERATURE: Range<f64> = 5e-4..2e-2;
const COOLED: f64 = 0.05;
/// The weight of the slope in the energy, for each kind of goal.
const TARGET_SLOPE: Range<f64> = 0.03..0.5;
const VALUE_SLOPE: Range<f64> = 0.2..0.95;

/// A chain, and the length of its next run.
struct Walker {
    chain: Chain,
    run_length: f64,
    /// The results of the runs that it has ended in this turn.
    results: Vec<Solution>,
    /// Lists from outside that it is to start from next.
    starts: Vec<Vec<Entry>>,
}

pub struct Annealing {
    tables: Tables,
    walkers: Vec<Walker>,
    /// The best results of whole runs, the best first.
    pool: Vec<Solution>,
    /// The cost of the best list that has been passed on, and the work done since.
    offered: f64,
    work_since_offer: Work,
    /// The score of the last plan from outside that was taken in, and how many sketches have been.
    imported: Option<i128>,
    sketches: usize,
}

impl Annealing {
    /// `None` if there is nothing to choose, or amounts pass 128 bits.
    pub fn new(problem: &Problem) -> Option<Self> {
        let tables = Tables::new(problem).filter(|tables| !tables.orders.is_empty())?;
        let walker = |seed: u64| Walker {
            chain: Chain::new(&tables, Random::seed_from_u64(seed)),
            run_length: FIRST_RUN,
            results: Vec::new(),
            starts: Vec::new(),
        };
        let walkers = (0..CHAINS).map(walker).collect();
        let (offered, work_since_offer) = (f64::INFINITY, Work::MAX);
        Some(Self { tables, walkers, pool: Vec::new(), offered, work_since_offer, imported: None, sketches: 0 })
    }

    /// Takes in the plans that others have found or sketched.
    fn import(&mut self, incumbent: &Incumbent) {
        let mut plans: Vec<&Plan> = incumbent.sketches[self.sketches..].iter().map(|plan| &**plan).collect();
        if incumbent.score() > self.imported {
            plans.extend(incumbent.plan());
        }
        (self.imported, self.sketches) = (incumbent.score(), incumbent.sketches.len());
        for plan in plans {
            let timed = list_of(&self.tables, plan);
            let prompt: Vec<Entry> = timed.iter().map(|&entry| Entry { not_before: 0, ..entry }).collect();
            for list in [timed, prompt] {
                let Some(walker) = self.walkers.iter_mut().min_by_key(|walker| walker.starts.len()) else { return };
                walker.starts.push(list);
            }
        }
    }

    fn collect_results(&mut self) {
        for result in self.walkers.iter_mut().flat_map(|walker| walker.results.drain(..)) {
            // One for each cost keeps the pool from filling with copies.
            let is_twin = |other: &Solution| {
                other.score.cost == result.score.cost && other.score.violation == result.score.violation
            };
            match self.pool.iter().position(is_twin) {
                Some(twin) if self.pool[twin].score.is_better_than(&result.score) => continue,
                Some(twin) => _ = self.pool.remove(twin),
                None => {}
            }
            let position = self.pool.partition_point(|other| other.score.is_better_than(&result.score));
            self.pool.insert(position, result);
            self.pool.truncate(POOL_SIZE);
        }
    }

    /// Passes on the best plan, if it is new and enough work has been done to be worth its replay.
    fn export(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        if self.work_since_offer < 4 * problem.replay_work() && !budget.is_spent() {
            return;
        }
        let limit = if self.tables.target.is_some() { f64::from(self.tables.horizon) } else { f64::INFINITY };
        let is_new =
            |it: &&Solution| it.score.violation == 0.0 && it.score.cost < self.offered && it.score.cost <= limit;
        let solutions = self.pool.first().into_iter().chain(self.walkers.iter().map(|walker| &walker.chain.best));
        let Some(best) = solutions.filter(is_new).min_by(|a, b| a.score.cost.total_cmp(&b.score.cost)).cloned() else {
            return;
        };
        (self.offered, self.work_since_offer) = (best.score.cost, 0);
        let plan = self.walkers[0].chain.plan(&self.tables, &best.list);
        budget.work.add(problem.replay_work());
        if incumbent.suggest(problem, plan) {
            self.imported = incumbent.score();
        }
    }
}

impl Search for Annealing {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        self.import(incumbent);
        let Self { tables, walkers, pool, .. } = self;
        let steps = work * STEPS_PER_WORK / walkers.len() as u64;
        let walk = |(): &mut (), walker: &mut Walker| walker.walk(tables, pool, steps, budget);
        let done = budget.map(walkers.iter_mut().collect(), || (), walk).into_iter().sum::<u64>() / STEPS_PER_WORK;
        budget.work.add(done);
        self.work_since_offer = self.work_since_offer.saturating_add(done);
        self.collect_results();
        self.export(problem, incumbent, budget);
        Status::Paused
    }

    fn bound(&self) -> i128 {
        UNBOUNDED
    }
}

impl Walker {
    /// Anneals for about `steps` of the decoder, and returns how many it took.
    fn walk(&mut self, tables: &Tables, pool: &[Solution], steps: u64, budget: &Budget) -> u64 {
        let (first, mut tried) = (self.chain.space.steps, 0);
        while self.chain.space.steps < first + steps {
            if self.chain.cooling.steps_left == 0 || (tried == 0 && !self.starts.is_empty() && self.results.is_empty())
            {
                self.results.push(self.chain.best.clone());
                self.begin_run(tables, pool);
            }
            self.chain.step(tables);
            tried += 1;
        }
        budget.states.add(tried);
        self.chain.space.steps - first
    }

    fn begin_run(&mut self, tables: &Tables, pool: &[Solution]) {
        let chain = &mut self.chain;
        let lot: f64 = chain.random.random();
        let mut list = if let Some(list) = self.starts.pop() {
            list
        } else if lot < FROM_NOTHING || pool.is_empty() && self.run_length == FIRST_RUN {
            fresh_list(tables, &mut chain.random)
        } else if lot < FROM_NOTHING + FROM_OWN || pool.is_empty() {
            chain.best.list.clone()
        } else {
            let share: f64 = chain.random.random();
            pool[(share * share * share * pool.len() as f64) as usize].list.clone()
        };
        if list.iter().any(|entry| !entry.is_listed()) && chain.random.random_bool(FLATTENING) {
            list = flattened(chain, tables, &list);
        }
        chain.start_from(tables, &list);
        let steps = self.run_length * chain.random.random_range(0.5..1.5);
        let hottest = log_uniform(&mut chain.random, FIRST_TEMPERATURE);
        let coldest = hottest * COOLED;
        let slope_weight = match tables.target {
            Some(_) => log_uniform(&mut chain.random, TARGET_SLOPE),
            None => log_uniform(&mut chain.random, VALUE_SLOPE),
        };
        let rate = libm::pow(coldest / hottest, 1.0 / steps);
        chain.cooling = Cooling { temperature: hottest, rate, steps_left: steps as u64, slope_weight };
        let longest = LONGEST_RUN * (chain.current.list.len() + tables.orders.len()) as f64;
        self.run_length = (self.run_length * RUN_GROWTH).min(longest.max(self.run_length));
    }
}

fn log_uniform(random: &mut Random, range: Range<f64>) -> f64 {
    range.start * libm::pow(range.end / range.start, random.random())
}

/// The little that a list needs to begin with. The decoder works back from the goal to the rest.
fn fresh_list(tables: &Tables, random: &mut Random) -> Vec<Entry> {
    let bonuses = (0..tables.orders.len()).filter(|&order| tables.orders[order].is_bonus);
    let mut list: Vec<Entry> = bonuses.map(|order| Entry::new(order, Mode::Spare, ENDLESS)).collect();
    list.extend(tables.scoring.choose(random).map(|&order| Entry::new(order, Mode::Eager, ENDLESS)));
    for part in tables.target.iter().flatten() {
        let missing = part.amount - tables.rules.start[part.item];
        if let Some(giver) = tables.items[part.item].givers.choose(random)
            && missing > 2.0 * giver.amount
            && !tables.rules.is_yielded(part.item)
            && random.random()
        {
            list.push(Entry::new(giver.order, Mode::Eager, (missing / giver.amount).ceil() as u32));
        }
    }
    list
}

/// The same plan with what its standing orders place written out, so that each of those can be moved on its own.
fn flattened(chain: &mut Chain, tables: &Tables, list: &[Entry]) -> Vec<Entry> {
    let is_kept = |entry: &Entry| entry.count == ENDLESS && tables.orders[entry.order()].is_bonus;
    let (kept, rest): (Vec<Entry>, Vec<Entry>) = list.iter().partition(|entry| is_kept(entry));
    let mut placed = chain.placements(tables, list);
    placed.retain(|entry| kept.iter().all(|other| other.order != entry.order));
    for entry in placed.iter_mut().filter(|entry| tables.orders[entry.order()].may_wait) {
        if rest.iter().any(|other| other.order == entry.order && other.not_before == entry.tick) {
            entry.not_before = entry.tick;
        }
    }
    // What the decoder stops by itself stays unwritten, so that it goes on coming at the last moment.
    let is_stop = |entry: &Entry| tables.drained.iter().any(|&item| tables.items[item].stops.contains(&entry.order()));
    let is_written =
        |entry: &Entry| rest.iter().any(|it| it.order == entry.order && (it.tick == entry.tick || !it.is_listed()));
    placed.retain(|entry| !is_stop(entry) || is_written(entry));
    let fillers = rest.iter().filter(|entry| entry.count == ENDLESS && tables.orders[entry.order()].score > 0.0);
    kept.iter().chain(&placed).chain(fillers).copied().collect()
}

/// A list that places a plan's orders, none sooner than the plan does where waiting can be of use.
fn list_of(tables: &Tables, plan: &Plan) -> Vec<Entry> {
    let mut list = Vec::new();
    for placement in plan.placements().iter().filter(|placement| placement.tick.0 >= tables.rules.first_tick) {
        if let Some(order) = tables.rules.orders.iter().position(|order| order.id == placement.order) {
            let (count, tick) = (placement.count.clamp(1, (ENDLESS - 1).into()) as u32, placement.tick.0);
            let not_before = if tables.orders[order].may_wait { tick } else { 0 };
            list.push(Entry { not_before, tick, ..Entry::new(order, Mode::Listed, count) });
        }
    }
    list
}
