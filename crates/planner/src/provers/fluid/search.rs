//! Chooses the relaxations to solve: finer and finer grids while that pays, and then branch and bound.
//!
//! The invariant: every wanted plan, without its useless orders, keeps to the decisions of some node, and scores no
//! more than that node's bound.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::branching::{Pseudocosts, Side, Split};
use super::price_bands::within_reach;
use super::relaxation::{NoRelaxation, Relaxation, Resolution, Solved};
use super::schedule::Schedule;
use super::scope::{Count, Decisions, Scope, prerequisites};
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
/// It takes a finer grid once that would close one part in this many of what is left.
const WORTH_REFINING_LATER: i128 = 4;
/// Branching tries to close one part in this many of a target's gap at a time, and bisection stops there.
const STRIDES: u32 = 20;
/// The bands of rising prices are moved, and the grid solved again, at most this often.
const MOST_REFITS: u32 = 12;
/// A sketch places a copy once this share of it is placed.
const THRESHOLDS: [f64; 3] = [0.5, 0.2, 0.8];
const BYTES_PER_NODE: usize = 2_000;

/// The highest bound goes first, and then the latest node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    bound: i128,
    serial: u64,
}

struct Node {
    bound: i128,
    /// The value of its relaxation, or of its parent's until it is solved.
    value: f64,
    decisions: Decisions,
    /// The split that made it, until it is solved.
    origin: Option<(Split, Side)>,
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
    refits: u32,
    attempt: Option<Attempt>,
    phase: Phase,
    intervals: u32,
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
        let root = Node { bound, value: f64::INFINITY, decisions: Decisions::default(), origin: None };
        Some(Self {
            prerequisites: rules.orders.iter().map(|order| prerequisites(&rules, order)).collect(),
            target: problem.target.as_ref().map(|target| target.amounts.iter().map(narrowed).collect()),
            nodes: [(Rank { bound, serial: 0 }, root)].into(),
            root_bound: UNBOUNDED,
            pseudocosts: Pseudocosts::new(rules.orders.len()),
            serial: 0,
            splits: 0,
            refits: 0,
            attempt: None,
            phase: Phase::Refining { bound_before: UNBOUNDED, stride: 1 + problem.ticks() / 8, has_overshot: false },
            intervals: FIRST_INTERVALS,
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

    /// Sets up the relaxation of the node with the highest bound.
    fn begin(&mut self, problem: &Problem, incumbent: &mut Incumbent, budget: &Budget) -> Status {
        let Some((_, mut node)) = self.nodes.pop_last() else { return Status::Finished };
        budget.nodes.add(1);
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
        let scope = self.scope(problem, &node, end);
        let resolution = Resolution { intervals: self.intervals, likely_counts: &self.likely_counts };
        match Relaxation::new(&scope, resolution, self.target.is_some(), &budget.work) {
            Ok(relaxation) => self.attempt = Some(Attempt { node, end, relaxation }),
            Err(NoRelaxation::Infeasible) => {
                return self.conclude(node, end, Solved::NO_PLAN, None, incumbent);
            }
            Err(NoRelaxation::TooLarge) => {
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
    fn conclude(
        &mut self,
        mut node: Node,
        end: u32,
        solved: Solved,
        split: Option<Split>,
        incumbent: &mut Incumbent,
    ) -> Status {
        let is_excluded = solved.bound < if self.target.is_some() { 0 } else { incumbent.wanted };
        if self.target.is_none() {
            node.bound = node.bound.min(solved.bound);
        } else if is_excluded {
            node.bound = if end < self.rules.end { -i128::from(end + 1) } else { -UNBOUNDED };
        }
        if let Some((split, side)) = node.origin.take() {
            // A target's relaxation has no value to compare, so all that is known is whether the node was excluded.
            let lost = node.value - solved.value.max(incumbent.wanted as f64);
            let share = if self.target.is_some() { f64::from(is_excluded) } else { lost / split.losses[side as usize] };
            self.pseudocosts.observe(split.at.order, side, if share > 0.0 { share.min(2.0) } else { 0.0 });
        }
        node.value = solved.value;
        let is_root = matches!(self.phase, Phase::Refining { .. });
        let trusted = solved.schedule.as_ref().filter(|_| self.target.is_some() || solved.bound < UNBOUNDED);
        let has_outgrown = is_root && !is_excluded && self.fit_bands(trusted);
        self.latest = solved.schedule.map(|schedule| (schedule, end)).or(self.latest.take());
        match (self.phase, split) {
            (Phase::Refining { .. }, _) if has_outgrown && self.refits < MOST_REFITS => self.refits += 1,
            (Phase::Refining { .. }, _) => self.refine(&mut node, is_excluded, incumbent),
            (Phase::Branching { .. }, _) if is_excluded => {}
            (Phase::Branching { aim, grid_error }, Some(split)) => {
                if grid_error > self.gap(node.bound, incumbent.wanted) / WORTH_REFINING_LATER
                    && self.double_intervals(end)
                {
                    self.phase = Phase::Branching { aim, grid_error: grid_error / 3 };
                }
                self.branch(&node, split, incumbent);
                return Status::Paused;
            }
            (Phase::Branching { .. }, None) => {
                self.sketch(&THRESHOLDS[..1], incumbent);
                if !self.double_intervals(end) {
                    self.push(node);
                    return Status::GaveUp;
                }
            }
        }
        if node.bound >= incumbent.wanted {
            self.push(node);
        }
        Status::Paused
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
        if has_paid && self.double_intervals(first) {
            self.phase = Phase::Refining { bound_before: bound, stride: 1 + open / 6, has_overshot: false };
        } else if gain <= gap / WORTH_KEEPING {
            // The coarser grid is nearly as good, and far cheaper. Its own bounds must rank the nodes.
            (self.intervals, self.root_bound, node.bound) = (self.intervals.div_ceil(2), bound, bound_before);
            self.phase = Phase::Branching { aim: 0, grid_error: gain };
        } else {
            self.phase = Phase::Branching { aim: 0, grid_error: if has_paid { 0 } else { gain / 3 } };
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

    /// Every plan has either placed that many of the order by that tick, or fewer.
    fn branch(&mut self, node: &Node, split: Split, incumbent: &mut Incumbent) {
        let (mut more, mut fewer) = (node.decisions.clone(), node.decisions.clone());
        more.at_least.push(split.at);
        fewer.at_most.push(Count { count: split.at.count - 1, ..split.at });
        for (decisions, side) in [(fewer, Side::Fewer), (more, Side::AtLeast)] {
            self.push(Node { decisions, origin: Some((split, side)), ..*node });
        }
        self.splits += 1;
        if self.splits >= 8 && self.splits.is_power_of_two() {
            self.sketch(&THRESHOLDS[..1], incumbent);
        }
    }

    /// Hands the latest fractional plan to the heuristics, rounded at each of `thresholds`.
    fn sketch(&mut self, thresholds: &[f64], incumbent: &mut Incumbent) {
        let Some((schedule, end)) = self.latest.take().filter(|&(_, end)| end > self.rules.first_tick) else { return };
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
        let Some(mut attempt) = self.attempt.take() else { return self.begin(problem, incumbent, budget) };
        let Some(solved) = attempt.relaxation.step(incumbent.wanted, &budget.work) else {
            self.attempt = Some(attempt);
            return Status::Paused;
        };
        let Attempt { mut node, end, relaxation } = attempt;
        let mut split = None;
        if let (Some(schedule), Phase::Branching { .. }) = (&solved.schedule, self.phase) {
            let choice = self.pseudocosts.choose(&self.scope(problem, &node, end), &relaxation.forecast, schedule);
            node.decisions.at_most.extend(choice.implied);
            split = choice.split;
        }
        self.conclude(node, end, solved, split, incumbent)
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
            status = self.step(problem, incumbent, budget);
        }
        Status::Finished
    }

    fn bound(&self) -> i128 {
        let nodes = self.nodes.values().next_back().into_iter().chain(self.attempt.as_ref().map(|it| &it.node));
        nodes.map(|node| node.bound).max().unwrap_or(-UNBOUNDED).min(self.root_bound)
    }
}
