//! Where the movers stand part of the way through a sequence.

use super::problem::Problem;
use super::roles::Trace;
use super::siege::{MoverId, Siege, slots_in, somebody};
use super::spread::Lost;
use crate::grid::Cell;

pub(super) const NOBODY: MoverId = MoverId::MAX;
/// A cell of the border, which is nobody's exit.
const STAYS: Cell = 0;

/// It keeps no more of an attacker than its [`Trace`], so that many sequences lead to the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub holders: [MoverId; 6],
    /// For each slot, the exit that its first holder has left by.
    exits: [Cell; 6],
    /// The slots whose holders have attacked.
    pub done: u8,
    /// The slots whose holders have stepped aside to them, and may still attack from there.
    pub parked: u8,
}

/// Layouts with the same key allow the same steps with the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    layout: Layout,
    departed: [MoverId; 6],
}

impl Layout {
    pub fn start(siege: &Siege) -> Self {
        let mut holders = [NOBODY; 6];
        (0..).zip(&siege.movers).for_each(|(id, mover)| mover.home.into_iter().for_each(|slot| holders[slot] = id));
        Self { holders, exits: [STAYS; 6], done: 0, parked: 0 }
    }

    pub fn key(&self, problem: &Problem) -> Key {
        let mut key = Key { layout: *self, departed: [NOBODY; 6] };
        for slot in slots_in(self.done) {
            let id = self.holders[slot];
            if problem.roles.traces.get(usize::from(id)) == Some(&Trace::Departure) {
                let mover = &problem.siege.movers[usize::from(id)];
                let controls = problem.siege.scene.unit(mover.id).zone_of_control;
                key.layout.holders[slot] = somebody(mover.turn) - 0x100 * (1 + MoverId::from(controls));
                key.departed[slot] = id;
            }
        }
        if key.departed != [NOBODY; 6] {
            key.departed.sort_unstable();
        }
        key
    }

    /// The layout after the holder of a slot has stepped aside to a cell.
    pub fn cleared(mut self, siege: &Siege, slot: usize, to: Cell) -> Self {
        let holder = std::mem::replace(&mut self.holders[slot], NOBODY);
        match siege.slot_of(to) {
            Some(other) => (self.holders[other], self.parked) = (holder, self.parked | 1 << other),
            None => self.exits[slot] = to,
        }
        self
    }

    /// The layout after a mover has attacked from a slot that was empty or its own.
    pub fn after(mut self, problem: &Problem, id: MoverId, slot: usize) -> Self {
        let (mover, roles) = (&problem.siege.movers[usize::from(id)], &problem.roles);
        self.holders.iter_mut().filter(|holder| **holder == id).for_each(|holder| *holder = NOBODY);
        self.holders[slot] = match roles.traces[usize::from(id)] {
            Trace::Slot => somebody(if roles.watched_slots >> slot & 1 == 1 { mover.turn } else { 0 }),
            _ => id,
        };
        self.done |= 1 << slot;
        self.parked &= !self.done;
        self
    }

    pub fn slot_of(&self, id: MoverId) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == id)
    }

    /// Where a mover is, if it leaves more than a [`Trace::Slot`].
    pub fn cell_of(&self, siege: &Siege, id: MoverId) -> Cell {
        let mover = &siege.movers[usize::from(id)];
        self.slot_of(id).map_or(mover.home.map_or(mover.origin, |home| self.exits[home]), |slot| siege.ring[slot])
    }

    /// The mover on a cell that an attack asks about or that is an exit, unless it is lost.
    pub fn who(&self, problem: &Problem, cell: Cell, lost: Lost) -> Option<MoverId> {
        let siege = problem.siege;
        if let Some(slot) = siege.slot_of(cell) {
            return Some(self.holders[slot]).filter(|&id| id != NOBODY && lost & problem.roles.loss(id, slot) == 0);
        }
        let mut movers = (0..).zip(&siege.movers);
        let found = match self.exits.iter().position(|&exit| exit == cell) {
            Some(home) => movers.find(|(_, mover)| mover.home == Some(home)),
            None => movers.find(|(_, mover)| mover.origin == cell).filter(|(id, _)| self.slot_of(*id).is_none()),
        };
        found.map(|(id, _)| id)
    }

    /// Whether a slot still has its first holder.
    pub fn is_waiting(&self, slot: usize) -> bool {
        self.holders[slot] != NOBODY && (self.done | self.parked) >> slot & 1 == 0
    }

    /// Whether a slot is empty, and not one that an identical empty slot stands in for.
    pub fn is_open(&self, problem: &Problem, slot: usize) -> bool {
        let is_held = |slot: usize| self.holders[slot] != NOBODY;
        !is_held(slot) && problem.roles.earlier_slot[slot].is_none_or(is_held)
    }
}
