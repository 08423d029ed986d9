//! The open nodes, and node selection: best estimate, with best bound now and then.

use std::collections::BTreeMap;

use super::node::{LpValue, Node};
use crate::model::Incumbent;
use crate::provers::mip::program::Range;

/// One dive in this many does not stop at a poor estimate.
const FULL_DIVE_EVERY: u64 = 3;
/// Best estimate alone favours deep nodes, and can keep the search in a poor part of the tree.
const BEST_BOUND_EVERY: u64 = 3;

/// The highest value goes first, and then the latest node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    value: LpValue,
    serial: u64,
}

/// A dive to make.
pub struct Task {
    pub node: Node,
    /// The dive ends at a node whose estimate is below this.
    pub stop_below: LpValue,
}

#[derive(Default)]
pub struct Frontier {
    by_estimate: BTreeMap<Rank, Node>,
    /// The same nodes by the relaxation's value, each with its estimate.
    by_lp_value: BTreeMap<Rank, LpValue>,
    /// Nodes added while memory is short. They go first, latest first, so the search is depth-first and grows no more.
    stack: Vec<Node>,
    /// Dives that have been cut short, and go on in the next batch.
    pub paused: Vec<Task>,
    bytes: usize,
    pub dives: u64,
    serial: u64,
}

impl Frontier {
    pub fn is_empty(&self) -> bool {
        self.by_estimate.is_empty() && self.stack.is_empty() && self.paused.is_empty()
    }

    /// Proved: no wanted solution is worth more, since each lies in one of these nodes.
    pub fn bound(&self) -> i128 {
        let nodes = self.by_estimate.values().chain(&self.stack).chain(self.paused.iter().map(|task| &task.node));
        nodes.map(|node| node.bound).max().unwrap_or(-Range::INFINITY)
    }

    pub fn push(&mut self, mut node: Node, memory: usize) {
        self.serial += 1;
        let serial = self.serial;
        node.serial = serial;
        self.bytes += node.bytes();
        if self.bytes > memory {
            self.stack.push(node);
        } else {
            self.by_lp_value.insert(Rank { value: node.lp_value, serial }, node.estimate());
            self.by_estimate.insert(Rank { value: node.estimate(), serial }, node);
        }
    }

    /// The node with the best estimate.
    pub fn most_promising(&self) -> Option<&Node> {
        self.by_estimate.values().next_back()
    }

    fn pop(&mut self) -> Option<Node> {
        if let Some(node) = self.stack.pop() {
            return Some(node);
        }
        if self.dives.is_multiple_of(BEST_BOUND_EVERY) {
            let (Rank { serial, .. }, estimate) = self.by_lp_value.pop_last()?;
            return self.by_estimate.remove(&Rank { value: estimate, serial });
        }
        let (_, node) = self.by_estimate.pop_last()?;
        self.by_lp_value.remove(&Rank { value: node.lp_value, serial: node.serial });
        Some(node)
    }

    /// The next dive. Nodes whose bound is below `wanted` are dropped on the way.
    pub fn take(&mut self, wanted: i128) -> Option<Task> {
        if let Some(task) = self.paused.pop() {
            return Some(task);
        }
        while let Some(node) = self.pop() {
            self.bytes -= node.bytes();
            if node.bound >= wanted {
                self.dives += 1;
                return Some(Task { stop_below: self.stop_below(&node, wanted), node });
            }
        }
        None
    }

    /// Some dives go all the way, to find plans; the rest keep near the best bound.
    fn stop_below(&self, node: &Node, wanted: i128) -> LpValue {
        if wanted == Incumbent::ANYTHING || self.dives.is_multiple_of(FULL_DIVE_EVERY) {
            return LpValue::LOWEST;
        }
        node.estimate().plus(-0.5 * node.lp_value.above(LpValue::of(wanted)))
    }
}
