//! Goes through every list of orders under the kind rules, shortest first.
//!
//! Under those rules placing each order as early as can be loses nothing, so lists stand for all plans. If none is
//! worth what is wanted, no true plan is. If one is, it is a true plan too unless the kindness mattered to it.

use rustc_hash::FxHashMap;
use warcouncil_economy::{Placement, Tick};

use super::bound::ListBound;
use super::{amount_of, machine_for, opportunity_cost};
use crate::budget::{Budget, Work};
use crate::model::UNBOUNDED;
use crate::model::simulator::{Mode, Simulator, add};
use crate::model::{CompiledRules, Terms};
use crate::model::{Incumbent, Problem};
use crate::search::{Search, Status};

const STEPS_PER_WORK: u64 = 60;
/// Timelines that are shared out among the threads in one go.
const LARGEST_BATCH: Work = 1024;
const NO_HISTORY: u32 = u32::MAX;

/// A timeline just after an order, and the entry in the history for that order.
type Entry = (Simulator, u32);

pub struct ListSearch {
    machine: CompiledRules,
    /// Lists of one length that are still to be looked at.
    layer: Vec<Entry>,
    /// The undominated lists that are one longer, by how many of each order they have.
    next: FxHashMap<Vec<i64>, Vec<Entry>>,
    /// The entry before, the recipe and the tick.
    history: Vec<(u32, u32, u32)>,
    waiting: usize,
    /// What looking at a timeline took lately.
    work_each: Work,
    /// The most that a list was worth under the kind rules.
    best_kind: i128,
    bound: i128,
}

/// What looking at a timeline found: its worth if nothing more is ordered, and its successors with their recipes.
#[derive(Default)]
struct Sight {
    worth: Option<i128>,
    successors: Vec<(Simulator, u32)>,
}

impl ListSearch {
    pub fn new(problem: &Problem, wanted: i128) -> Option<Self> {
        let mut machine = machine_for(problem)?;
        if problem.pruning.tolls {
            opportunity_cost::charge(&mut machine);
        }
        let start = Simulator::new(&machine, Mode::Relaxed);
        let bound = bound(&machine, &mut ListBound::new(&machine, &start), &start, &goal(&machine, wanted));
        let (layer, next, history) = (vec![(start, NO_HISTORY)], FxHashMap::default(), Vec::new());
        Some(Self { machine, layer, next, history, waiting: 0, work_each: 10, best_kind: -UNBOUNDED, bound })
    }

    fn look_at(&self, entries: &[Entry], wanted: i128, is_bounded: bool) -> (Vec<Sight>, u64) {
        let (machine, goal) = (&self.machine, goal(&self.machine, wanted));
        let mut outlook = ListBound::new(machine, &entries[0].0);
        let mut scratch = entries[0].0.clone();
        let look = |(now, _): &Entry| {
            let mut sight = Sight::default();
            if is_bounded && bound(machine, &mut outlook, now, &goal) < wanted {
                return sight;
            }
            scratch.clone_from(now);
            let is_valid = scratch.wait_until(machine, machine.end).is_ok()
                && goal.iter().all(|&(item, amount)| scratch.stock[item] >= amount);
            sight.worth = is_valid.then(|| worth(machine, &scratch.stock));
            for index in 0..machine.recipes.len() {
                scratch.clone_from(now);
                if scratch.place(machine, index).is_ok() {
                    sight.successors.push((scratch.clone(), index as u32));
                }
            }
            sight
        };
        let sights: Vec<Sight> = entries.iter().map(look).collect();
        let successors: usize = sights.iter().map(|sight| sight.successors.len()).sum();
        (sights, outlook.steps + 60 * (successors + entries.len()) as u64)
    }

    fn keep(&mut self, timeline: Simulator, recipe: u32, earlier: u32, use_dominance: bool) {
        let rivals = self.next.entry(timeline.placed.clone()).or_default();
        let count = rivals.len();
        if use_dominance {
            if rivals.iter().any(|(rival, _)| dominates(&self.machine, rival, &timeline)) {
                return;
            }
            rivals.retain(|(rival, _)| !dominates(&self.machine, &timeline, rival));
        }
        self.history.push((earlier, recipe, timeline.tick));
        rivals.push((timeline, self.history.len() as u32 - 1));
        self.waiting = self.waiting + rivals.len() - count;
    }

    fn offer(&mut self, problem: &Problem, incumbent: &mut Incumbent, last: u32, worth: i128) {
        let step_at = |index: u32| self.history.get(index as usize);
        let placements = std::iter::successors(step_at(last), |step| step_at(step.0)).map(|&(_, recipe, tick)| {
            Placement { tick: Tick(tick), order: self.machine.recipes[recipe as usize].id, count: 1 }
        });
        incumbent.offer(problem, problem.plan(placements));
        self.best_kind = self.best_kind.max(worth);
    }

    fn next_layer(&mut self) {
        self.layer = self.next.drain().flat_map(|(_, entries)| entries).collect();
        self.layer.sort_unstable_by_key(|(_, history)| *history);
        self.waiting = 0;
    }

    fn bytes(&self) -> usize {
        let each = 400 + 8 * (4 * self.machine.item_count + 2 * self.machine.recipes.len());
        (self.layer.len() + self.waiting) * each + 2 * size_of_val(&*self.history)
    }
}

impl Search for ListSearch {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let mut done = 0;
        while self.bound >= incumbent.wanted && !incumbent.is_satisfied() {
            if self.bytes() > problem.memory {
                return Status::GaveUp;
            } else if done >= work || budget.is_spent() {
                return Status::Paused;
            } else if self.layer.is_empty() && self.next.is_empty() {
                self.bound = self.bound.min(self.best_kind);
                return if self.bound < incumbent.wanted { Status::Finished } else { Status::GaveUp };
            } else if self.layer.is_empty() {
                self.next_layer();
            }
            let count = ((work - done) / self.work_each).clamp(2, LARGEST_BATCH) as usize;
            let entries = self.layer.split_off(self.layer.len().saturating_sub(count));
            budget.states.add(entries.len() as u64);
            let looks = budget.map(
                entries.chunks(count.div_ceil(16)).collect(),
                || (),
                |(), it| self.look_at(it, incumbent.wanted, problem.pruning.purses),
            );
            let work = looks.iter().map(|(_, steps)| steps).sum::<u64>() / STEPS_PER_WORK;
            budget.work.add(work);
            (done, self.work_each) = (done + work, work / entries.len() as Work + 1);
            for (sight, &(_, last)) in looks.into_iter().flat_map(|(sights, _)| sights).zip(&entries) {
                if let Some(worth) = sight.worth.filter(|&worth| worth >= incumbent.wanted) {
                    self.offer(problem, incumbent, last, worth);
                }
                for (timeline, recipe) in sight.successors {
                    self.keep(timeline, recipe, last, problem.pruning.dominance);
                }
            }
        }
        Status::Finished
    }

    fn bound(&self) -> i128 {
        self.bound
    }
}

/// What must be held at the last tick: the constraints, and enough of an item that is the whole objective.
fn goal(machine: &CompiledRules, wanted: i128) -> Terms {
    let at_end = machine.fixtures.iter().filter(|fixture| fixture.tick == machine.end);
    let mut goal: Terms = at_end.flat_map(|it| &it.constraints).map(|&(item, least, _)| (item, least)).collect();
    if let ([(item, weight @ 1..)], 1..) = (&machine.weights[..], wanted) {
        goal.push((*item, ((wanted - 1) / i128::from(*weight) + 1).try_into().unwrap_or(i64::MAX)));
    }
    goal.sort_unstable_by(|a, b| b.cmp(a));
    goal.dedup_by_key(|term| term.0);
    goal
}

fn bound(machine: &CompiledRules, outlook: &mut ListBound, now: &Simulator, goal: &[(usize, i64)]) -> i128 {
    outlook.most(machine, now, goal).map_or(-UNBOUNDED, |most| worth(machine, most))
}

/// The objective, with what counts against it left out.
fn worth(machine: &CompiledRules, stock: &[i64]) -> i128 {
    let term = |&(item, weight): &(usize, i64)| match stock[item] {
        i64::MAX => UNBOUNDED,
        amount => i128::from(weight) * i128::from(amount),
    };
    machine.weights.iter().filter(|term| term.1 > 0).map(term).fold(0, i128::saturating_add)
}

/// Whether `ours` can copy whatever `theirs` does, when both have placed the same orders.
///
/// Safe under the kind rules: it is no later, each of its deliveries comes no later, and by the other's tick it has
/// earned no less. So it has no less of anything from then on. What deliveries give does not count as earned, since the
/// other gets that too, only later: both sides count all of it.
fn dominates(machine: &CompiledRules, ours: &Simulator, theirs: &Simulator) -> bool {
    // A deadline between the two ticks may be one that only the other has met.
    if ours.tick > theirs.tick || ours.fixture != theirs.fixture {
        return false;
    }
    let (to_come, delivered) = ours.arriving.split_at(ours.arriving.partition_point(|arrival| arrival.0 > theirs.tick));
    let is_no_later = |(place, &(tick, recipe)): (usize, &(u32, u32))| {
        let later = to_come[..place].iter().filter(|arrival| arrival.1 == recipe).count();
        theirs.arriving.iter().filter(|arrival| arrival.1 == recipe).nth(later).is_some_and(|it| it.0 >= tick)
    };
    let has_earned = |&item: &usize| {
        let earned = |each: i64, from: u32| each.saturating_mul(machine.payouts_between(from, theirs.tick).into());
        let mut stock = add(ours.stock[item], earned(ours.income[item], ours.tick));
        for &(tick, recipe) in delivered {
            for &(given, amount) in &machine.recipes[recipe as usize].gives {
                let yields = machine.yields_of[given].iter().filter(|term| term.0 == item && term.1 > 0);
                let each = yields.fold(0, |sum, term| add(sum, earned(term.1, tick)));
                stock = add(stock, each.saturating_mul(amount));
            }
        }
        let with_gifts = |stock: i64, timeline: &Simulator| {
            let gift = |&(_, recipe): &(u32, u32)| amount_of(&machine.recipes[recipe as usize].gives, item);
            timeline.arriving.iter().map(gift).fold(stock, add)
        };
        let rival = with_gifts(theirs.stock[item], theirs);
        with_gifts(stock, ours) >= rival && rival < i64::MAX
    };
    to_come.iter().enumerate().all(is_no_later) && machine.yielded.iter().all(has_earned)
}
