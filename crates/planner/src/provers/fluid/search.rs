//! Chooses the relaxations to solve: finer and finer grids while that pays, and then branch and bound.
//!
//! The invariant: every wanted plan, without its useless orders, keeps to the decisions of some node, and scores no
//! more than that node's bound.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::aggregate::WHOLE_SURCHARGE;
use super::branching::{self, Choice, Side, Split};
use super::grid::Spacing;
use super::price_bands::within_reach;
use super::relaxation::{NoRelaxation, Relaxation, Resolution, Solved};
use super::schedule::Schedule;
use super::scope::{Count, Decisions, Scope, prerequisites};
use super::trial::{Next, Pseudocosts, Trial};
use crate::budget::{Budget, Work};
use crate::model::{CompiledRules, Incumbent, Problem, Term, Terms, UNBOUNDED};
use crate::search::{Search, Status};

/// Past this many orders and items, setting up a relaxation cannot be paused often enough.
const LARGEST_GAME: usize = 3_000;
const FIRST_INTERVALS: u32 = 6;
/// A grid is refined again if refining it last closed one part in this many of the gap to the best plan.
const WORTH_REFINING: i128 = 12;
/// Branching goes back to the grid before if it closed less than one part in this many.
const WORTH_KEEPING: i128 = 30;
/// Once a relaxation takes this much work, branching is tried before a finer grid that promises little.
const DEAR: Work = 80_000;
/// It takes a finer grid once that would close one part in this many of what is left.
const WORTH_REFINING_LATER: i128 = 4;
/// Branching tries to close one part in this many of a target's gap at a time, and bisection stops there.
const STRIDES: u32 = 20;
/// The bands of rising prices are moved, and the grid solved again, at most this often.
const MOST_REFITS: u32 = 12;
/// A sketch places a copy once this share of it is placed.
const THRESHOLDS: [f64; 3] = [0.5, 0.2, 0.8];
/// The heuristics cannot follow a sketch with more of an order than this.
const MOST_SKETCHED: f64 = 1e9;
const BYTES_PER_NODE: usize = 3_000;

/// The highest bound goes first, and then the latest node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    bound: i128,
    serial: u64,
}

struct Node {
    bound: i128,
    decisions: Decisions,
    /// `None` until its relaxation is solved for branching.
    solution: Option<Solution>,
}

/// What is kept of a relaxation that did not exclude its node.
struct Solution {
    end: u32,
    value: f64,
    splits: Vec<Split>,
}

/// A node whose split is being chosen.
struct Parent {
    node: Node,
    end: u32,
    value: f64,
    /// The most that a side is credited with losing.
    gap: f64,
    trial: Trial<Node>,
}

#[derive(Clone, Copy)]
enum Phase {
    /// There is one node. A target's first tick is found by galloping and then bisecting.
    Refining { bound_before: i128, stride: u32, has_overshot: bool },
    /// For a target, every node is to be excluded up to the tick `aim` before any is taken further.
    ///
    /// `grid_error` is about what a grid twice as fine would gain.
    Branching { aim: u32, grid_error: i128 },
}

/// A node whose relaxation is being solved, for plans that end by `end`.
struct Attempt {
    node: Node,
    end: u32,
    relaxation: Relaxation,
}

pub struct FluidSearch {
    rules: Arc<CompiledRules>,
    prerequisites: Vec<Terms>,
    /// What a target asks for.
    target: Option<Terms>,
    nodes: BTreeMap<Rank, Node>,
    /// What the finest grid proved before branching went back to a coarser one.
    root_bound: i128,
    pseudocosts: Pseudocosts,
    serial: u64,
    splits: u64,
    /// The work so far, and what it was when the latest relaxation was begun.
    work: Work,
    begun_at: Work,
    /// The work and the bound after each split on this grid.
    history: Vec<(Work, i128)>,
    refits: u32,
    parent: Option<Parent>,
    /// It is for a child of the parent, if there is one.
    attempt: Option<Attempt>,
    phase: Phase,
    intervals: u32,
    spacing: Spacing,
    /// A grid of this many intervals has proved too large.
    too_many_intervals: u32,
    likely_counts: Vec<i64>,
    /// The latest fractional plan that has not been handed on, and its last tick.
    latest: Option<(Schedule, u32)>,
}

impl FluidSearch {
    /// `None` if amounts pass 64 bits, or the game is very large.
    pub fn new(problem: &Problem) -> Option<Self> {
        if problem.game.orders().len() + problem.game.items().len() > LARGEST_GAME {
            return None;
        }
        let rules = problem.compiled().ok()?;
        let narrowed = |&(item, amount): &(_, i128)| Term { item, amount: amount.try_into().unwrap_or(i64::MAX) };
        let bound = problem.target.as_ref().map_or(UNBOUNDED, |target| -i128::from(target.from));
        let root = Node { bound, decisions: Decisions::default(), solution: None };
        Some(Self {
            prerequisites: rules.orders.iter().map(|order| prerequisites(&rules, order)).collect(),
            target: problem.target.as_ref().map(|target| target.amounts.iter().map(narrowed).collect()),
            nodes: [(Rank { bound, serial: 0 }, root)].into(),
            root_bound: UNBOUNDED,
            pseudocosts: Pseudocosts::new(rules.orders.len()),
            serial: 0,
            splits: 0,
            work: 0,
            begun_at: 0,
            history: Vec::new(),
            refits: 0,
            parent: None,
            attempt: None,
            phase: Phase::Refining { bound_before: UNBOUNDED, stride: 1 + problem.ticks() / 8, has_overshot: false },
            intervals: FIRST_INTERVALS,
            spacing: Spacing::default(),
            too_many_intervals: u32::MAX,
            likely_counts: rules.orders.iter().map(|order| within_reach(&order.prices, 0)).collect(),
            latest: None,
            rules,
        })
    }

    #[cfg(test)]
    pub fn with_intervals(self, intervals: u32) -> Self {
        Self { intervals, ..self }
    }

    /// The tick at which a plan with this score ends.
    fn end_for(&self, score: i128) -> u32 {
        if self.target.is_some() {
            score.saturating_neg().clamp(0, self.rules.end.into()) as u32
        } else {
            self.rules.end
        }
    }

    /// How many ticks are still open for a target, or a share of the first one while there is no good plan.
    fn open_ticks(&self, bound: i128, wanted: i128) -> u32 {
        let first = self.end_for(bound);
        (self.end_for(wanted) + 1).saturating_sub(first).min(1 + (first - self.rules.first_tick) / 2)
    }

    fn scope<'a>(&'a self, problem: &'a Problem, node: &'a Node, end: u32) -> Scope<'a> {
        Scope {
            rules: &self.rules,
            harmful: &problem.monotonicity.harmful,
            prerequisites: &self.prerequisites,
            decisions: &node.decisions,
            goal: self.target.as_deref().unwrap_or_default(),
            first_end: self.end_for(node.bound),
            end,
        }
    }

    fn push(&mut self, node: Node) {
        self.serial += 1;
        self.nodes.insert(Rank { bound: node.bound, serial: self.serial }, node);
    }

    /// About how far a bound is from the best plan, if that is any good.
    fn gap(&self, bound: i128, wanted: i128) -> i128 {
        if self.target.is_some() {
            self.open_ticks(bound, wanted).into()
        } else {
            bound.saturating_sub(wanted).min(bound.abs())
        }
    }

    /// The loss of value past which a split's side is no better. A target's later ticks are to be excluded too.
    fn useful_loss(&self, value: f64, wanted: i128) -> f64 {
        if self.target.is_some() { 2.0 * value.abs() + (WHOLE_SURCHARGE / 32) as f64 } else { value - wanted as f64 }
    }

    /// Takes up the node with the highest bound: to solve it or, if that is done, to split it.
    fn begin(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Status {
        let Some((_, mut node)) = self.nodes.pop_last() else { return Status::Finished };
        if self.target.is_some() {
            node.bound = node.bound.min(incumbent.bound).min(self.root_bound);
        }
        let (first_end, open) = (self.end_for(node.bound), self.open_ticks(node.bound, incumbent.wanted));
        let end = match &mut self.phase {
            Phase::Refining { stride, .. } => first_end + *stride - 1,
            Phase::Branching { aim, .. } => {
                if *aim < first_end {
                    *aim = first_end + open / STRIDES;
                }
                *aim
            }
        };
        let end = end.min(self.end_for(incumbent.wanted)).max(first_end);
        match node.solution.take() {
            Some(Solution { end: solved_end, value, splits }) if solved_end == end => {
                let gap = self.useful_loss(value, incumbent.wanted);
                self.parent = Some(Parent { node, end, value, gap, trial: Trial::new(splits, gap) });
                Status::Paused
            }
            _ => self.relax(problem, node, end, incumbent, budget),
        }
    }

    fn relax(&mut self, problem: &Problem, node: Node, end: u32, incumbent: &mut Incumbent, budget: &Budget) -> Status {
        budget.nodes.add(1);
        self.begun_at = self.work;
        let scope = self.scope(problem, &node, end);
        let resolution =
            Resolution { intervals: self.intervals, spacing: &self.spacing, likely_counts: &self.likely_counts };
        match Relaxation::new(&scope, resolution, self.target.is_some(), &budget.work) {
            Ok(relaxation) => self.attempt = Some(Attempt { node, end, relaxation }),
            Err(NoRelaxation::Infeasible) => self.conclude(node, end, Solved::NO_PLAN, incumbent),
            Err(NoRelaxation::TooLarge) => {
                let node = self.parent.take().map_or(node, |parent| parent.node);
                self.push(node);
                (self.too_many_intervals, self.intervals) = (self.intervals, self.intervals / 2);
                if self.intervals < 2 {
                    return Status::GaveUp;
                }
            }
        }
        Status::Paused
    }

    /// Lowers the bound of a node by what its relaxation proved, and decides what comes next.
    fn conclude(&mut self, mut node: Node, end: u32, solved: Solved, incumbent: &mut Incumbent) {
        let is_excluded = solved.bound < if self.target.is_some() { 0 } else { incumbent.wanted };
        if self.target.is_none() {
            node.bound = node.bound.min(solved.bound);
        } else if is_excluded {
            node.bound = if end < self.rules.end { -i128::from(end + 1) } else { -UNBOUNDED };
        }
        if is_excluded {
            node.solution = None;
        }
        let is_root = matches!(self.phase, Phase::Refining { .. });
        let trusted = if self.target.is_some() || solved.bound < UNBOUNDED { solved.schedule.as_ref() } else { None };
        let has_outgrown = is_root && !is_excluded && self.fit_bands(trusted);
        self.latest = solved.schedule.map(|schedule| (schedule, end)).or(self.latest.take());
        if let Some(Parent { value, gap, trial, .. }) = &mut self.parent {
            let loss = *value - solved.value;
            trial.report(node, if loss > *gap { *gap } else { loss }, &mut self.pseudocosts);
            return;
        }
        if has_outgrown && self.refits < MOST_REFITS {
            self.refits += 1;
        } else if is_root {
            self.refine(&mut node, is_excluded, incumbent);
        }
        if node.bound >= incumbent.wanted {
            self.push(node);
        }
    }

    /// Goes on to the next tick to try, to a finer grid, or to branching.
    fn refine(&mut self, node: &mut Node, is_excluded: bool, incumbent: &mut Incumbent) {
        let bound = node.bound;
        let Phase::Refining { bound_before, stride, has_overshot } = self.phase else { return };
        let (first, last) = (self.end_for(bound), self.end_for(incumbent.wanted));
        let (open, has_overshot) = (self.open_ticks(bound, incumbent.wanted), has_overshot || !is_excluded);
        let left = (last + 1).saturating_sub(first);
        let stride = if has_overshot { stride.min(left + 1) / 2 } else { (2 * stride).min(left) };
        if self.target.is_some() && stride > open / STRIDES {
            self.phase = Phase::Refining { bound_before, stride, has_overshot };
            return;
        }
        self.sketch(&THRESHOLDS, incumbent);
        let (gap, gain) = (self.gap(bound, incumbent.wanted), bound_before.saturating_sub(bound));
        let has_paid = bound_before == UNBOUNDED || gain > gap / WORTH_REFINING;
        let is_dear =
            self.work - self.begun_at > DEAR && bound_before != UNBOUNDED && gain <= gap / WORTH_REFINING_LATER;
        if has_paid && !is_dear && self.double_intervals(first) {
            self.phase = Phase::Refining { bound_before: bound, stride: 1 + open / 6, has_overshot: false };
        } else if gain <= gap / WORTH_KEEPING {
            // The coarser grid is nearly as good, and far cheaper. Its own bounds must rank the nodes.
            (self.intervals, self.root_bound, node.bound) = (self.intervals.div_ceil(2), bound, bound_before);
            self.phase = Phase::Branching { aim: 0, grid_error: gain };
        } else {
            self.phase = Phase::Branching { aim: 0, grid_error: if has_paid && !is_dear { 0 } else { gain / 3 } };
        }
    }

    /// Takes a finer grid if that should gain more than branching would.
    ///
    /// Twice the intervals take about four times the work, which would gain twice what the last doubling of it did.
    fn refine_if_stalled(&mut self, end: u32, wanted: i128) {
        let Phase::Branching { aim, grid_error } = self.phase else { return };
        let bound = self.bound();
        self.history.push((self.work, bound));
        let earlier = self.history[..self.history.partition_point(|&(work, _)| 2 * work <= self.work)].last();
        let is_stalled = earlier.is_some_and(|&(_, earlier)| grid_error / 2 > earlier.saturating_sub(bound).max(1));
        if (is_stalled || grid_error > self.gap(bound, wanted) / WORTH_REFINING_LATER) && self.double_intervals(end) {
            self.history.clear();
            self.phase = Phase::Branching { aim, grid_error: grid_error / 3 };
        }
    }

    /// Returns whether there is a finer grid to be had.
    fn double_intervals(&mut self, end: u32) -> bool {
        let is_possible = self.intervals < end - self.rules.first_tick && 2 * self.intervals < self.too_many_intervals;
        if is_possible {
            self.intervals *= 2;
        }
        is_possible
    }

    /// Solves the next side of a split, or replaces the parent with the two sides of the best one.
    fn branch(&mut self, mut parent: Parent, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Status {
        let (bound, end) = (parent.node.bound, parent.end);
        match parent.trial.next(&self.pseudocosts) {
            Next::Solve(Split { at, .. }, side) => {
                // Every plan has either placed that many of the order by that tick, or fewer.
                let mut decisions = parent.node.decisions.clone();
                match side {
                    Side::AtLeast => decisions.at_least.push(at),
                    Side::Fewer => decisions.at_most.push(Count { count: at.count - 1, ..at }),
                }
                self.parent = Some(parent);
                return self.relax(problem, Node { bound, decisions, solution: None }, end, incumbent, budget);
            }
            Next::Branch(children) => {
                for child in children.into_iter().filter(|child| child.bound >= incumbent.wanted) {
                    self.push(child);
                }
                self.splits += 1;
                if self.splits >= 4 && self.splits.is_power_of_two() {
                    self.sketch(&THRESHOLDS[..1], incumbent);
                }
                self.refine_if_stalled(end, incumbent.wanted);
            }
            Next::NoSplit => {
                self.sketch(&THRESHOLDS[..1], incumbent);
                self.push(parent.node);
                if !self.double_intervals(end) {
                    return Status::GaveUp;
                }
            }
        }
        Status::Paused
    }

    /// Hands the latest fractional plan to the heuristics, rounded at each of `thresholds`.
    fn sketch(&mut self, thresholds: &[f64], incumbent: &mut Incumbent) {
        let Some((schedule, end)) = self.latest.take().filter(|&(_, end)| end > self.rules.first_tick) else { return };
        if (0..schedule.runs.len()).any(|order| schedule.total(order) > MOST_SKETCHED) {
            return;
        }
        incumbent.sketches.extend(thresholds.iter().map(|&it| Arc::new(schedule.rounded(&self.rules, end, it))));
    }

    /// Fits the bands of rising prices to a fractional plan. Returns whether it went far past the even ones.
    ///
    /// Where there is no such plan, the likely cause is that the last band let the economy explode.
    fn fit_bands(&mut self, schedule: Option<&Schedule>) -> bool {
        let (mut fitted, mut has_outgrown) = (Vec::new(), false);
        for (index, (order, &likely)) in self.rules.orders.iter().zip(&self.likely_counts).enumerate() {
            let (total, reach) =
                (schedule.map_or(f64::INFINITY, |it| it.total(index)), within_reach(&order.prices, likely));
            has_outgrown |= reach < order.prices.len() as i64 && total > reach.midpoint(likely) as f64;
            fitted.push(((1.05 * total + 1.0) as i64).min(reach));
        }
        // One order that is too cheap crowds out the rest, so their counts then say nothing.
        for (likely, fitted) in self.likely_counts.iter_mut().zip(fitted) {
            *likely = if has_outgrown { fitted.max(*likely) } else { fitted };
        }
        has_outgrown
    }

    fn step(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Status {
        let Some(mut attempt) = self.attempt.take() else {
            return match self.parent.take() {
                Some(parent) => self.branch(parent, problem, incumbent, budget),
                None => self.begin(problem, incumbent, budget),
            };
        };
        let Some(solved) = attempt.relaxation.step(incumbent.wanted, self.parent.is_some(), &budget.work) else {
            self.attempt = Some(attempt);
            return Status::Paused;
        };
        let Attempt { mut node, end, relaxation } = attempt;
        match (self.phase, &solved.schedule) {
            (Phase::Branching { .. }, Some(schedule)) => {
                let (scope, gap) = (self.scope(problem, &node, end), self.useful_loss(solved.value, incumbent.wanted));
                let Choice { splits, implied } = branching::choice(&scope, &relaxation.forecast, schedule, gap);
                // If every split is implied, the node is solved again with them.
                if implied.is_empty() || !splits.is_empty() {
                    node.solution = Some(Solution { end, value: solved.value, splits });
                }
                node.decisions.at_most.extend(implied);
            }
            (Phase::Branching { .. }, None) => {
                node.solution = Some(Solution { end, value: solved.value, splits: Vec::new() });
            }
            (Phase::Refining { .. }, Some(_)) if self.target.is_some() || solved.bound < UNBOUNDED => {
                self.spacing.adapt(&relaxation.stakes(), self.rules.first_tick, end, self.intervals);
            }
            (Phase::Refining { .. }, _) => {}
        }
        self.conclude(node, end, solved, incumbent);
        Status::Paused
    }
}

impl Search for FluidSearch {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        let until = budget.work.total().saturating_add(work);
        let mut status = Status::Paused;
        while self.bound().min(incumbent.bound) >= incumbent.wanted {
            if self.nodes.len() * BYTES_PER_NODE > problem.memory {
                return Status::GaveUp;
            }
            if status != Status::Paused || budget.work.total() >= until || budget.is_spent() {
                return status;
            }
            let before = budget.work.total();
            status = self.step(problem, incumbent, budget);
            self.work += budget.work.total() - before;
        }
        Status::Finished
    }

    fn bound(&self) -> i128 {
        let nodes = self.nodes.values().next_back().into_iter().chain(self.attempt.as_ref().map(|it| &it.node));
        let nodes = nodes.chain(self.parent.as_ref().map(|parent| &parent.node));
        nodes.map(|node| node.bound).max().unwrap_or(-UNBOUNDED).min(self.root_bound)
    }
}
