//! Depth-first expectimax with a transposition table of intervals. It can be stopped at any time, and taken up again.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::effort::Effort;
use crate::limits::Stopped;

/// Upper bounds that differ by less are a tie.
const TIE: f64 = 1e-12;
/// Each pass is this many times as exact as the last.
const REFINEMENT: f64 = 8.0;
const FIRST_TOLERANCE: f64 = 0.01;
/// Only rounding is left after a pass with this tolerance.
const LAST_TOLERANCE: f64 = 1e-13;
/// After this tolerance, little is left to save by skipping, and the next pass is the last.
const FINE_TOLERANCE: f64 = 1e-7;

/// A game of one player against chance, without cycles. The player may stop at any node, and then loses.
pub(super) trait Game {
    type Node;
    /// Nodes with the same key have the same future.
    type Key: Hash + Eq;
    type Choice: Clone;

    fn key(&self, node: &Self::Node) -> Self::Key;
    /// A chance of winning that no play from the node exceeds.
    fn upper_bound(&mut self, node: &Self::Node, effort: &Effort) -> Result<f64, Stopped>;
    /// The choices, each with such a bound. Of equals, the first is tried first.
    fn choices(&mut self, node: &Self::Node, effort: &Effort) -> Result<Vec<(Self::Choice, f64)>, Stopped>;
    fn outcomes(
        &mut self,
        node: &Self::Node,
        choice: &Self::Choice,
        effort: &Effort,
    ) -> Result<Outcomes<Self::Node>, Stopped>;
}

/// What a choice leads to. The chance that is missing is that of losing at once.
pub(super) struct Outcomes<N> {
    pub win: f64,
    pub nodes: Vec<(N, f64)>,
}

/// What is known of a node's value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    /// Following the best choices from the node wins at least so often.
    pub low: f64,
    pub high: f64,
}

struct Entry<C> {
    value: Interval,
    best: Option<C>,
}

struct Child<N> {
    node: N,
    chance: f64,
    value: Interval,
}

struct Edge<N, C> {
    choice: C,
    value: Interval,
    /// The chance that it wins at once.
    win: f64,
    /// None until its outcomes have been worked out.
    children: Option<Vec<Child<N>>>,
    is_done: bool,
}

/// How much a node matters to the root.
#[derive(Clone, Copy)]
struct Window {
    /// A value up to this changes nothing above the node.
    floor: f64,
    /// The chance of getting to the node.
    weight: f64,
}

pub(super) struct Expectimax<K, C> {
    table: FxHashMap<K, Entry<C>>,
    /// The present pass leaves a node once it cannot change the root's value by more. None after the last pass.
    tolerance: Option<f64>,
}

impl<K: Hash + Eq, C: Clone> Expectimax<K, C> {
    pub fn new() -> Self {
        Self { table: FxHashMap::default(), tolerance: Some(FIRST_TOLERANCE) }
    }

    pub fn is_finished(&self) -> bool {
        self.tolerance.is_none()
    }

    pub fn value(&self, key: &K) -> Option<Interval> {
        self.table.get(key).map(|entry| entry.value)
    }

    pub fn best(&self, key: &K) -> Option<&C> {
        self.table.get(key)?.best.as_ref()
    }

    /// Starts again, for a game that is no easier than the last, so that the upper bounds still hold.
    pub fn restart(&mut self) {
        for entry in self.table.values_mut() {
            (entry.value.low, entry.best) = (0.0, None);
        }
        self.tolerance = Some(FIRST_TOLERANCE);
    }

    /// Runs ever more exact passes until the last is done or the effort is spent. Values up to `floor` are of no
    /// interest.
    pub fn run<G: Game<Key = K, Choice = C>>(&mut self, game: &mut G, root: &G::Node, floor: f64, effort: &Effort) {
        while let Some(tolerance) = self.tolerance {
            let mut value = Interval { low: 0.0, high: 1.0 };
            let pass = self.look_up(game, root, effort).and_then(|known| {
                value = known;
                self.table.entry(game.key(root)).or_insert(Entry { value, best: None });
                self.refine(game, root, &mut value, Window { floor, weight: 1.0 }, effort)
            });
            if pass.is_err() {
                return;
            }
            let next = if tolerance < FINE_TOLERANCE { LAST_TOLERANCE } else { tolerance / REFINEMENT };
            let is_exact = tolerance <= LAST_TOLERANCE || value.high <= value.low.max(floor) + TIE;
            self.tolerance = if is_exact { None } else { Some(next) };
        }
    }

    fn look_up<G: Game<Key = K>>(&self, game: &mut G, node: &G::Node, effort: &Effort) -> Result<Interval, Stopped> {
        match self.value(&game.key(node)) {
            Some(value) => Ok(value),
            None => Ok(Interval { low: 0.0, high: game.upper_bound(node, effort)? }),
        }
    }

    /// Narrows `value`, which stays true even if the effort runs out.
    fn refine<G: Game<Key = K, Choice = C>>(
        &mut self,
        game: &mut G,
        node: &G::Node,
        value: &mut Interval,
        window: Window,
        effort: &Effort,
    ) -> Result<(), Stopped> {
        let (key, slack) = (game.key(node), self.tolerance.unwrap_or(0.0) / window.weight);
        if let Some(known) = self.value(&key) {
            *value = Interval { low: known.low, high: known.high.min(value.high) };
        }
        if value.high <= value.low.max(window.floor) + slack {
            return Ok(());
        }
        let edge = |(choice, high)| Edge {
            choice,
            value: Interval { low: 0.0, high },
            win: 0.0,
            children: None,
            is_done: false,
        };
        let mut edges: Vec<Edge<G::Node, C>> = game.choices(node, effort)?.into_iter().map(edge).collect();
        let (mut best, mut result) = (None, Ok(()));
        while result.is_ok() {
            let floor = value.low.max(window.floor);
            let Some(edge) = most_promising(&mut edges) else { break };
            if edge.value.high.min(value.high) <= floor + slack {
                break;
            }
            result = match edge.children {
                None => self.expand(game, node, edge, effort),
                Some(_) => self.deepen(game, edge, Window { floor, ..window }, effort),
            };
            if edge.value.low > value.low + TIE || edge.value.low > 0.0 && value.low == 0.0 {
                (value.low, best) = (edge.value.low, Some(edge.choice.clone()));
            }
        }
        value.high = value.high.min(edges.iter().map(|edge| edge.value.high).fold(value.low, f64::max));
        let entry = self.table.entry(key).or_insert(Entry { value: *value, best: None });
        (entry.value, entry.best) = (*value, best.or(entry.best.take()));
        result
    }

    fn expand<G: Game<Key = K, Choice = C>>(
        &self,
        game: &mut G,
        node: &G::Node,
        edge: &mut Edge<G::Node, C>,
        effort: &Effort,
    ) -> Result<(), Stopped> {
        let Outcomes { win, nodes } = game.outcomes(node, &edge.choice, effort)?;
        let child = |(node, chance)| Ok(Child { value: self.look_up(game, &node, effort)?, node, chance });
        (edge.win, edge.children) = (win, Some(nodes.into_iter().map(child).collect::<Result<_, _>>()?));
        edge.add_up();
        Ok(())
    }

    /// Refines the outcomes of a choice, the most doubtful first, until it is clear that it cannot beat the floor.
    fn deepen<G: Game<Key = K, Choice = C>>(
        &mut self,
        game: &mut G,
        edge: &mut Edge<G::Node, C>,
        window: Window,
        effort: &Effort,
    ) -> Result<(), Stopped> {
        let (children, mut high, mut result) = (edge.children.get_or_insert_default(), edge.value.high, Ok(()));
        let doubt = |child: &Child<G::Node>| child.chance * (child.value.high - child.value.low);
        children.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        for Child { node, chance, value } in children {
            if result.is_err() || high <= window.floor || value.high <= value.low {
                break;
            }
            let (before, weight) = (value.high, window.weight * *chance);
            result = self.refine(
                game,
                node,
                value,
                Window { floor: before - (high - window.floor) / *chance, weight },
                effort,
            );
            high += *chance * (value.high - before);
        }
        edge.add_up();
        (edge.children, edge.is_done) = (None, true);
        result
    }
}

impl<N, C> Edge<N, C> {
    /// The sums are taken afresh, so that a bound is 0 only if every term is.
    fn add_up(&mut self) {
        self.value = Interval { low: self.win, high: self.win };
        for child in self.children.iter().flatten() {
            self.value.low += child.chance * child.value.low;
            self.value.high += child.chance * child.value.high;
        }
    }
}

/// The open edge with the highest upper bound. Among equals, the first whose outcomes are known, or else the first.
fn most_promising<N, C>(edges: &mut [Edge<N, C>]) -> Option<&mut Edge<N, C>> {
    let rating = |edge: &Edge<N, C>| edge.value.high + if edge.children.is_some() { 2.0 * TIE } else { 0.0 };
    let open = edges.iter_mut().filter(|edge| !edge.is_done);
    open.reduce(|best, edge| if rating(edge) > rating(best) + TIE { edge } else { best })
}
