//! Decision diagrams from the places of the other movers to one mover's attacks from one slot.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::{Approaches, MoverId};
use super::options::ProfileId;
use crate::conditions::Need;
use crate::grid::Cell;

/// An index into [`Decisions`]. Diagrams that decide alike, question for question, have the same.
pub(super) type DecisionId = u32;

/// A node of a diagram. Most diagrams are a single leaf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Decision {
    /// The profile of each weapon that may be used.
    Leaf(SmallVec<[Option<ProfileId>; 3]>),
    /// The attacks depend on who is on a cell. For [`Need::Presence`], a mover stands for its whole side.
    Ask { cell: Cell, need: Need, cases: SmallVec<[(MoverId, DecisionId); 2]>, otherwise: DecisionId },
}

/// The nodes of all the diagrams of one target. Each comes after those that it leads to.
#[derive(Default)]
pub(super) struct Decisions {
    nodes: Vec<Decision>,
    ids: FxHashMap<Decision, DecisionId>,
}

impl Decisions {
    pub fn intern(&mut self, node: Decision) -> DecisionId {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() as DecisionId - 1
        })
    }

    /// The attacks when `who` says which mover is on a cell.
    pub fn resolve(
        &self,
        mut id: DecisionId,
        approaches: &Approaches,
        who: &impl Fn(Cell) -> Option<MoverId>,
    ) -> &[Option<ProfileId>] {
        loop {
            match &self.nodes[id as usize] {
                Decision::Leaf(profiles) => return profiles,
                Decision::Ask { cell, need, cases, otherwise } => {
                    let case = who(*cell)
                        .and_then(|there| cases.iter().find(|(mover, _)| alike(approaches, *need, *mover, there)));
                    id = case.map_or(*otherwise, |&(_, next)| next);
                }
            }
        }
    }

    /// The cells on which some attack depends, sorted.
    pub fn cells(&self) -> Vec<Cell> {
        let cell = |node: &Decision| if let Decision::Ask { cell, .. } = node { Some(*cell) } else { None };
        let mut cells: Vec<Cell> = self.nodes.iter().filter_map(cell).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Each node of some diagrams, once.
    pub fn nodes_of(&self, roots: &[Option<DecisionId>]) -> Vec<&Decision> {
        let (mut open, mut found): (Vec<DecisionId>, _) = (roots.iter().flatten().copied().collect(), Vec::new());
        let mut is_seen = vec![false; self.nodes.len()];
        while let Some(id) = open.pop() {
            if !std::mem::replace(&mut is_seen[id as usize], true) {
                found.push(&self.nodes[id as usize]);
                if let Decision::Ask { cases, otherwise, .. } = &self.nodes[id as usize] {
                    open.extend(cases.iter().map(|&(_, next)| next).chain([*otherwise]));
                }
            }
        }
        found
    }
}

/// Whether a need cannot tell two movers apart.
pub(super) fn alike(approaches: &Approaches, need: Need, a: MoverId, b: MoverId) -> bool {
    a == b || need == Need::Presence && approaches.turn_of(a) == approaches.turn_of(b)
}
