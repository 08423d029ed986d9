//! The nodes that wait to be searched, and which goes next.

use std::collections::BTreeMap;

use super::node::{Level, Node};
use crate::model::Incumbent;
use crate::provers::mip::program::Range;

const FULL_DIVE_EVERY: u64 = 8;
/// Promise alone favours deep nodes, and can keep the search in a poor part of the tree.
const HIGHEST_EVERY: u64 = 3;

/// A level, and then the latest node first.
type Rank = (Level, u64);

/// A node to dive from, and the level at which the dive ends.
pub type Task = (Level, Node);

#[derive(Default)]
pub struct Frontier {
    by_promise: BTreeMap<Rank, Node>,
    /// The same nodes by their level, each with its promise.
    by_level: BTreeMap<Rank, Level>,
    /// Nodes left while memory is short. They go first, latest first, so the search is depth-first and grows no more.
    stack: Vec<Node>,
    /// Dives that have been cut short, and go on in the next round.
    pub paused: Vec<Task>,
    bytes: usize,
    pub dives: u64,
    serial: u64,
}

impl Frontier {
    pub fn is_empty(&self) -> bool {
        self.by_promise.is_empty() && self.stack.is_empty() && self.paused.is_empty()
    }

    pub fn bound(&self) -> i128 {
        let queued = self.by_promise.values().chain(&self.stack);
        queued.chain(self.paused.iter().map(|task| &task.1)).map(|node| node.bound).max().unwrap_or(-Range::ENDLESS)
    }

    pub fn leave(&mut self, mut node: Node, memory: usize) {
        self.serial += 1;
        node.serial = self.serial;
        self.bytes += node.bytes();
        if self.bytes > memory {
            self.stack.push(node);
        } else {
            self.by_level.insert((node.level, node.serial), node.promise());
            self.by_promise.insert((node.promise(), node.serial), node);
        }
    }

    fn pop(&mut self) -> Option<Node> {
        if self.dives.is_multiple_of(HIGHEST_EVERY) {
            let ((_, serial), promise) = self.by_level.pop_last()?;
            return self.by_promise.remove(&(promise, serial));
        }
        let (_, node) = self.by_promise.pop_last()?;
        self.by_level.remove(&(node.level, node.serial));
        Some(node)
    }

    pub fn take(&mut self, wanted: i128) -> Option<Task> {
        while self.paused.is_empty() {
            let node = self.stack.pop().or_else(|| self.pop())?;
            self.bytes -= node.bytes();
            if node.bound >= wanted {
                return Some((self.floor(&node, wanted), node));
            }
        }
        self.paused.pop()
    }

    /// Some dives go all the way, to find plans; the rest keep near the best bound.
    fn floor(&mut self, node: &Node, wanted: i128) -> Level {
        self.dives += 1;
        if wanted == Incumbent::ANYTHING || self.dives.is_multiple_of(FULL_DIVE_EVERY) {
            return Level::LOWEST;
        }
        node.promise().plus(-0.5 * node.level.above(Level::of(wanted)))
    }
}
