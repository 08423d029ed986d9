//! Simulated annealing on the list of orders. It finds good plans and proves nothing.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use warcouncil_economy::{Placement, Plan, Tick};

use super::Aim;
use super::rollout::{Rollout, Verdict};
use crate::budget::{Budget, Work};
use crate::model::CompiledRules;
use crate::model::simulator::Mode;

const CHAINS: u64 = 2;
const FIRST_COOLING: u64 = 2_000;
const LONGEST_COOLING: u64 = 200_000;
/// The loss that a walk readily takes at its hottest, as a share of the best value or tick.
const HOTTEST_VALUE: f64 = 0.03;
const HOTTEST_TICK: f64 = 0.006;
/// The share of the heat that is left at the end of a cooling.
const COOLED: f64 = 0.05;
/// Placements that take about a step of work.
const STEPS_PER_WORK: u64 = 12;

/// A list, with the ticks at which its orders were placed, and what it came to.
#[derive(Clone)]
struct Played {
    placed: Vec<(u16, u32)>,
    verdict: Verdict,
}

/// One walk. It cools again and again, each time more slowly.
struct Chain {
    random: SmallRng,
    current: Option<Played>,
    best: Option<Played>,
    step: u64,
    cooling: u64,
}

pub struct Annealing {
    machine: CompiledRules,
    aim: Aim,
    chains: Vec<Chain>,
    reported: Option<i128>,
}

impl Annealing {
    pub fn new(mut machine: CompiledRules, aim: Aim) -> Self {
        // An order that is too late for a deadline still shows by how much the deadline is missed.
        if machine.fixtures.iter().any(|fixture| fixture.tick < machine.end && !fixture.constraints.is_empty()) {
            machine.recipes.iter_mut().for_each(|recipe| recipe.useful_before = machine.end);
        }
        let chain = |seed| Chain {
            random: SmallRng::seed_from_u64(seed),
            current: None,
            best: None,
            step: 0,
            cooling: FIRST_COOLING,
        };
        Self { machine, aim, chains: (0..CHAINS).map(chain).collect(), reported: None }
    }

    /// Walks for about `work`. Returns the best plan if it is better than the last returned. It is not yet replayed.
    pub fn walk(&mut self, work: Work, budget: &Budget) -> Option<Plan> {
        let Self { machine, aim, chains, reported } = self;
        budget.work.add(work);
        let walk = |(): &mut (), chain: &mut Chain| chain.walk(machine, aim, work * STEPS_PER_WORK / CHAINS);
        budget.states.add(budget.map(chains.iter_mut().collect(), || (), walk).into_iter().sum());
        let best = chains.iter().filter_map(|chain| chain.best.as_ref()).max_by_key(|best| best.verdict.score)?;
        (reported.replace(best.verdict.score) < Some(best.verdict.score)).then_some(())?;
        let placement = |&(index, tick): &(u16, u32)| Placement {
            tick: Tick(tick),
            order: machine.recipes[usize::from(index)].id,
            count: 1,
        };
        let mut rollout = Rollout::new(machine, aim, Mode::Exact);
        let longer = matches!(aim, Aim::Most).then(|| rollout.continued(best.placed.iter().map(|it| it.0))).flatten();
        let placed =
            if longer.is_some_and(|it| it.score > best.verdict.score) { &rollout.placed } else { &best.placed };
        Some(Plan::new(Tick(best.verdict.end), placed.iter().map(placement)))
    }
}

impl Chain {
    /// Returns how many lists were tried.
    fn walk(&mut self, machine: &CompiledRules, aim: &Aim, steps: u64) -> u64 {
        let mut rollout =
            Rollout::new(machine, aim, if self.best.is_some() { Mode::Exact } else { Mode::SoftDeadlines });
        let (mut list, mut tried) = (Vec::new(), 0);
        while rollout.steps + tried < steps {
            tried += 1;
            list.clear();
            list.extend(self.current.iter().flat_map(|current| &current.placed).map(|placed| placed.0));
            // With no plan yet, lists of any length are tried at random.
            let changes = if self.current.is_some() { 1 + self.random.random_range(0..8) / 5 } else { tried % 32 };
            (0..changes).for_each(|_| self.change(&mut list, machine.recipes.len() as u16));
            let allowance = self.temperature(machine, aim) * -self.random.random::<f64>().ln();
            let latest = match (aim, &self.current) {
                (Aim::Earliest { .. }, Some(current)) if self.best.is_some() => {
                    current.verdict.end.saturating_add(allowance as u32 + 1)
                }
                _ => machine.end,
            };
            if let Some(verdict) = rollout.play(&list, latest.min(machine.end)) {
                self.consider(verdict, &rollout.placed, allowance);
            }
            self.cool();
        }
        tried
    }

    fn consider(&mut self, verdict: Verdict, placed: &[(u16, u32)], allowance: f64) {
        let loss = |old: &Played| {
            old.verdict.score.saturating_sub(verdict.score) as f64 + old.verdict.promise - verdict.promise
        };
        // Until there is a plan, only the deadlines count.
        let is_worse = |current: &Played| match self.best {
            Some(_) => verdict.lateness > 0 || loss(current) > allowance,
            None => verdict.lateness as f64 - current.verdict.lateness as f64 > allowance,
        };
        if self.current.as_ref().is_some_and(is_worse) {
            return;
        }
        let played = Played { placed: placed.to_vec(), verdict };
        if verdict.lateness == 0 && self.best.as_ref().is_none_or(|best| loss(best) < 0.0) {
            self.best = Some(played.clone());
        }
        self.current = Some(played);
    }

    fn temperature(&self, machine: &CompiledRules, aim: &Aim) -> f64 {
        let first_deadline = || machine.fixtures.iter().find(|it| !it.constraints.is_empty()).map_or(1, |it| it.tick);
        let (size, hottest) = match (&self.best, aim) {
            (None, _) => (f64::from(first_deadline()), HOTTEST_TICK),
            (Some(best), Aim::Earliest { .. }) => (f64::from(best.verdict.end), HOTTEST_TICK),
            (Some(best), Aim::Most) => (best.verdict.score.unsigned_abs().max(1) as f64, HOTTEST_VALUE),
        };
        size * hottest * COOLED.powf(self.step as f64 / self.cooling as f64)
    }

    fn cool(&mut self) {
        self.step += 1;
        if self.step == self.cooling {
            (self.step, self.cooling) = (0, (self.cooling * 3 / 2).min(LONGEST_COOLING));
        }
    }

    fn change(&mut self, list: &mut Vec<u16>, recipe_count: u16) {
        if recipe_count == 0 {
            return;
        }
        let (any, place) = (self.random.random_range(0..recipe_count), self.random.random_range(0..=list.len()));
        if list.is_empty() {
            return list.push(any);
        }
        let one = self.random.random_range(0..list.len());
        match self.random.random_range(0..10) {
            0 => list.insert(place, any),
            1 => list.insert(place, list[one]),
            2 | 3 => _ = list.remove(one),
            4 => list[one] = any,
            5 | 6 => {
                let moved = list.remove(one);
                list.insert(place.min(list.len()), moved);
            }
            _ => {
                let moved = list.remove(one);
                list.insert((one + self.random.random_range(0..=6)).saturating_sub(3).min(list.len()), moved);
            }
        }
    }
}
