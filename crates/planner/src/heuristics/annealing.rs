//! Several walkers side by side, their pool of results, and their exchange with the other searches.

use rand::SeedableRng;
use warcouncil_economy::Plan;

use super::Random;
use super::chain::Solution;
use super::starts::{Start, list_of, timed};
use super::tables::Tables;
use super::walker::Walker;
use crate::budget::{Budget, Work, thread_count};
use crate::model::{Incumbent, Problem, UNBOUNDED};
use crate::search::{Search, Status};

/// The walkers on any machine. One begins with the greedy rule, and one with the goal alone.
const WALKERS: u64 = 2;
/// After this much work each further thread gets a walker too, whose plans are kept in reserve.
const RESERVE_FROM: Work = 200_000;
/// The decoder's steps that take about a step of work.
const STEPS_PER_WORK: u64 = 36;
const POOL_SIZE: usize = 8;
/// Of the lists from outside that wait for a walker, only the latest few are kept.
const MOST_STARTS: usize = 6;

/// Walkers that share a pool.
struct Team {
    walkers: Vec<Walker>,
    /// The best results of whole runs, the best first.
    pool: Vec<Solution>,
    /// The cost of the best list that has been passed on.
    passed_on: f64,
}

pub struct Annealing {
    tables: Tables,
    team: Team,
    /// It learns from the first team, which never learns from it.
    reserve: Option<Team>,
    work: Work,
    /// A replay takes work too, so no plan is passed on before this much is done.
    next_replay: Work,
    /// The score of the last plan from outside that was taken in, and how many sketches have been.
    imported: Option<i128>,
    sketches: usize,
}

impl Annealing {
    /// `None` if there is nothing to choose, or amounts pass 128 bits.
    pub fn new(problem: &Problem) -> Option<Self> {
        let tables = Tables::new(problem).filter(|tables| !tables.orders.is_empty())?;
        let team = Team::new(&tables, 0..WALKERS);
        Some(Self { tables, team, reserve: None, work: 0, next_replay: 0, imported: None, sketches: 0 })
    }

    /// Takes in the plans that others have found or sketched.
    fn import(&mut self, incumbent: &Incumbent) {
        for sketch in &incumbent.sketches[self.sketches..] {
            self.team.queue(Start::Sketch(list_of(&self.tables, sketch)));
        }
        if incumbent.score() > self.imported
            && let Some(plan) = incumbent.plan()
        {
            let list = list_of(&self.tables, plan);
            let timed = timed(&self.tables, list.clone());
            if timed.iter().any(|entry| entry.not_before > 0) {
                self.team.queue(Start::List(list));
            }
            self.team.queue(Start::List(timed));
        }
        (self.imported, self.sketches) = (incumbent.score(), incumbent.sketches.len());
    }

    /// Gives every walker a turn, and returns the work of the first team.
    fn walk(&mut self, work: Work, budget: &Budget) -> Work {
        let Self { tables, team, reserve, .. } = self;
        let (steps, mut turns) = (work * STEPS_PER_WORK / WALKERS, Vec::new());
        for Team { walkers, pool, .. } in [&mut *team].into_iter().chain(reserve.as_mut()) {
            turns.extend(walkers.iter_mut().map(|walker| (walker, &pool[..])));
        }
        let efforts = budget.map(turns, || (), |(), (walker, pool)| walker.walk(tables, pool, steps));
        if let Some(reserve) = reserve {
            reserve.collect_results();
            reserve.pool_with(team.walkers.iter().flat_map(|walker| walker.results.iter().cloned()));
        }
        team.collect_results();
        let efforts = &efforts[..team.walkers.len()];
        budget.states.add(efforts.iter().map(|effort| effort.lists).sum());
        efforts.iter().map(|effort| effort.steps).sum::<u64>() / STEPS_PER_WORK
    }

    /// Passes on each team's best plan, if it is new.
    fn export(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) {
        if let Some(plan) = self.team.new_best(&self.tables) {
            budget.work.add(problem.replay_work());
            self.next_replay = self.work + 4 * problem.replay_work();
            if incumbent.suggest(problem, plan) {
                self.imported = incumbent.score();
            }
        }
        let Some(reserve) = &mut self.reserve else { return };
        reserve.passed_on = reserve.passed_on.min(self.team.passed_on);
        if let Some(Ok(Some(valid))) = reserve.new_best(&self.tables).map(|plan| problem.evaluate(plan)) {
            incumbent.reserve = Some(valid);
        }
    }
}

impl Search for Annealing {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        if self.reserve.is_none() && self.work >= RESERVE_FROM && !incumbent.any_will_do {
            let mut reserve = Team::new(&self.tables, WALKERS..thread_count(budget.options) as u64);
            reserve.pool.clone_from(&self.team.pool);
            self.reserve = Some(reserve);
        }
        self.import(incumbent);
        let done = self.walk(work, budget);
        budget.work.add(done);
        self.work += done;
        if self.work >= self.next_replay || budget.is_spent() {
            self.export(problem, incumbent, budget);
        }
        Status::Paused
    }

    fn bound(&self) -> i128 {
        UNBOUNDED
    }
}

impl Team {
    fn new(tables: &Tables, seeds: std::ops::Range<u64>) -> Self {
        let walker = |seed: u64| Walker::new(tables, Random::seed_from_u64(seed), seed.is_multiple_of(2));
        Self { walkers: seeds.map(walker).collect(), pool: Vec::new(), passed_on: f64::INFINITY }
    }

    /// Has a walker start one of its next runs there.
    fn queue(&mut self, start: Start) {
        let Some(walker) = self.walkers.iter_mut().min_by_key(|walker| walker.starts.len()) else { return };
        walker.starts.push(start);
        if walker.starts.len() > MOST_STARTS {
            walker.starts.remove(0);
        }
    }

    fn collect_results(&mut self) {
        let results: Vec<Solution> = self.walkers.iter_mut().flat_map(|walker| walker.results.drain(..)).collect();
        self.pool_with(results.into_iter());
    }

    fn pool_with(&mut self, results: impl Iterator<Item = Solution>) {
        for result in results {
            // One for each cost keeps the pool from filling with copies.
            let key = |solution: &Solution| (solution.score.cost, solution.score.violation);
            match self.pool.iter().position(|other| key(other) == key(&result)) {
                Some(twin) if self.pool[twin].score.is_better_than(&result.score) => continue,
                Some(twin) => _ = self.pool.remove(twin),
                None => {}
            }
            let position = self.pool.partition_point(|other| other.score.is_better_than(&result.score));
            self.pool.insert(position, result);
            self.pool.truncate(POOL_SIZE);
        }
    }

    /// The plan of the best list, if that is better than the last that was returned. It is not yet replayed.
    fn new_best(&mut self, tables: &Tables) -> Option<Plan> {
        let latest = if tables.target.is_some() { f64::from(tables.horizon) } else { f64::INFINITY };
        let is_new =
            |it: &&Solution| it.score.violation == 0.0 && it.score.cost < self.passed_on && it.score.cost <= latest;
        let solutions = self.pool.first().into_iter().chain(self.walkers.iter().flat_map(Walker::bests));
        let best = solutions.filter(is_new).min_by(|a, b| a.score.cost.total_cmp(&b.score.cost))?.clone();
        self.passed_on = best.score.cost;
        Some(self.walkers.first_mut()?.chain.plan(tables, &best.list))
    }
}
