//! The sequences of one length that are worth extending.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bound::{Stock, Value};
use super::layout::{Key, Layout, Step};
use super::problem::Problem;
use super::table::Share;
use super::target::Cost;

/// Chances that differ by no more are equal.
pub(super) const CHANCE_TOLERANCE: f64 = 1e-11;
/// Likewise for hit points.
const HP_TOLERANCE: f64 = 1e-9;
/// How many sequences with its key a new one is compared with. Those that it misses cost time and nothing else.
const RIVALS: usize = 24;

/// What a sequence achieves, or the most that it may lead to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Score {
    pub value: Value,
    pub cost: Cost,
}

impl Score {
    /// A higher chance, then more damage, then fewer deaths, then fewer hit points lost.
    pub fn beats(&self, other: &Self) -> bool {
        self.verdict(other).unwrap_or(self.cost.loss < other.cost.loss - HP_TOLERANCE)
    }

    /// For a bound. The risk of a sequence only grows, but drain can lower its loss.
    pub fn may_beat(&self, other: &Self, attackers_heal: bool) -> bool {
        self.verdict(other).unwrap_or(attackers_heal || self.cost.loss < other.cost.loss - HP_TOLERANCE)
    }

    fn verdict(&self, other: &Self) -> Option<bool> {
        let gains = [
            (self.value[0] - other.value[0], CHANCE_TOLERANCE),
            (self.value[1] - other.value[1], HP_TOLERANCE),
            (other.cost.risk - self.cost.risk, CHANCE_TOLERANCE),
        ];
        gains.into_iter().find(|(gain, tolerance)| gain.abs() > *tolerance).map(|(gain, _)| gain > 0.0)
    }

    /// Sorts the best first, without regard to rounding.
    fn order(&self) -> Reverse<[i64; 4]> {
        // The odd offset keeps round numbers away from the edges between steps.
        let steps = |figure: f64, step: f64| (figure / step + 0.37) as i64;
        let [chance, hp] = self.value;
        Reverse([
            steps(chance, 1e-12),
            -steps(-hp, 1e-10),
            -steps(self.cost.risk, 1e-12),
            -steps(self.cost.loss + 1e6, 1e-9),
        ])
    }
}

/// The first attacks of a sequence.
#[derive(Clone)]
pub(super) struct Node {
    pub steps: [Step; 6],
    pub layout: Layout,
    pub stock: Stock,
    /// The target's distribution, sorted.
    pub shares: Rc<[Share]>,
    /// The bound on its value, with its cost so far.
    pub hope: Score,
}

/// When a sequence makes another with the same key needless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dominance {
    /// If it leaves the same distribution at no more cost.
    Equal,
    /// If it leaves the target no healthier at no more cost.
    Cheaper,
    /// Also if it leaves the target strictly weaker, at any cost.
    Weaker,
}

impl Dominance {
    pub fn of(problem: &Problem) -> Self {
        match problem.table.keeps_order(problem.losses_matter()) {
            true if problem.weaker_is_better => Self::Weaker,
            true => Self::Cheaper,
            false => Self::Equal,
        }
    }
}

pub(super) struct Beam<'a> {
    problem: &'a Problem<'a>,
    dominance: Dominance,
    width: usize,
    nodes: Vec<Node>,
    /// The best hope that there was no room for.
    pub dropped: Option<Score>,
}

impl<'a> Beam<'a> {
    pub fn new(problem: &'a Problem, dominance: Dominance, width: usize) -> Self {
        Self { problem, dominance, width, nodes: Vec::new(), dropped: None }
    }

    /// Whether a node with this hope stands a chance of a place.
    pub fn admits(&self, hope: &Score) -> bool {
        self.dropped.is_none_or(|dropped| hope.order() < dropped.order())
    }

    pub fn add(&mut self, node: Node, best: &Score) {
        self.nodes.push(node);
        if self.nodes.len() >= 4 * self.width + 64 {
            self.thin(best);
        }
    }

    /// The nodes that have a place, best first.
    pub fn take(&mut self, best: &Score) -> Vec<Node> {
        self.thin(best);
        std::mem::take(&mut self.nodes)
    }

    fn thin(&mut self, best: &Score) {
        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.retain(|node| node.hope.may_beat(best, self.problem.attackers_heal));
        nodes.sort_by_cached_key(|node| node.hope.order());
        // For each key the last node kept, and for each node kept the one before it with its key.
        let mut last: FxHashMap<Key, usize> =
            FxHashMap::with_capacity_and_hasher(nodes.len().min(self.width), Default::default());
        let mut earlier: Vec<Option<usize>> = Vec::new();
        for node in nodes {
            let key = node.layout.key(self.problem);
            let rivals = std::iter::successors(last.get(&key).copied(), |&rival| earlier[rival]);
            if rivals.take(RIVALS).any(|rival| self.dominates(&self.nodes[rival], &node)) {
                continue;
            }
            if self.nodes.len() == self.width {
                self.dropped = Some(node.hope);
                return;
            }
            earlier.push(last.insert(key, self.nodes.len()));
            self.nodes.push(node);
        }
    }

    fn dominates(&self, a: &Node, b: &Node) -> bool {
        let no_healthier = |a: &Node, b: &Node| {
            Rc::ptr_eq(&a.shares, &b.shares) || self.problem.table.is_no_healthier(&a.shares, &b.shares)
        };
        let cheaper = !Score { value: a.hope.value, ..b.hope }.beats(&a.hope);
        match self.dominance {
            Dominance::Equal => cheaper && no_healthier(a, b) && no_healthier(b, a),
            Dominance::Cheaper => cheaper && no_healthier(a, b),
            Dominance::Weaker => no_healthier(a, b) && (cheaper || a.hope.value[1] > b.hope.value[1] + HP_TOLERANCE),
        }
    }
}
