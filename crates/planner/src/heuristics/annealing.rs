//! Several walkers side by side, their pool of results, and their exchange with the other searches.

use rand::SeedableRng;
use warcouncil_economy::Plan;

use super::Random;
use super::chain::Solution;
use super::list::Entry;
use super::starts::list_of;
use super::tables::Tables;
use super::walker::Walker;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem, UNBOUNDED};
use crate::search::{Search, Status};

/// One begins with the greedy rule, and one with the goal alone.
const WALKERS: u64 = 2;
/// The decoder's steps that take about a step of work.
const STEPS_PER_WORK: u64 = 36;
const POOL_SIZE: usize = 8;
/// Of the lists from outside that wait for a walker, only the latest few are kept.
const MOST_STARTS: usize = 6;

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
        let walker = |seed: u64| Walker::new(&tables, Random::seed_from_u64(seed), seed.is_multiple_of(2));
        let walkers = (0..WALKERS).map(walker).collect();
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
                if walker.starts.len() > MOST_STARTS {
                    walker.starts.remove(0);
                }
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
        let solutions = self.pool.first().into_iter().chain(self.walkers.iter().flat_map(Walker::bests));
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
        let walk = |(): &mut (), walker: &mut Walker| walker.walk(tables, pool, steps);
        let mut done = 0;
        for (steps, tried) in budget.map(walkers.iter_mut().collect(), || (), walk) {
            done += steps / STEPS_PER_WORK;
            budget.states.add(tried);
        }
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
