//! Where the movers stand part of the way through a sequence.

use super::approaches::{Approaches, MoverId, slots_in, somebody};
use super::distribution::Lost;
use super::problem::Problem;
use super::symmetry::Remembered;
use crate::grid::Cell;

pub(super) const NOBODY: MoverId = MoverId::MAX;
/// A cell of the border, which is nobody's exit.
const STAYS: Cell = 0;

/// It keeps only what must be [`Remembered`] of each attacker, so that many sequences lead to the same layout.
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
    pub fn start(approaches: &Approaches) -> Self {
        let mut holders = [NOBODY; 6];
        for (id, mover) in (0..).zip(&approaches.movers) {
            if let Some(slot) = mover.home {
                holders[slot] = id;
            }
        }
        Self { holders, exits: [STAYS; 6], done: 0, parked: 0 }
    }

    /// Of an attacker that is remembered by its departure, the key keeps that it has left, but not which slot it took.
    /// The slot gets an id that no mover has, which tells only the turn and whether there is a zone of control.
    pub fn key(&self, problem: &Problem) -> Key {
        let mut key = Key { layout: *self, departed: [NOBODY; 6] };
        for slot in slots_in(self.done) {
            let id = self.holders[slot];
            if problem.symmetry.remembered.get(usize::from(id)) == Some(&Remembered::Departure) {
                let mover = &problem.approaches.movers[usize::from(id)];
                let controls = problem.approaches.state.unit(mover.id).zone_of_control;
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
    pub fn cleared(mut self, approaches: &Approaches, slot: usize, to: Cell) -> Self {
        let holder = std::mem::replace(&mut self.holders[slot], NOBODY);
        match approaches.slot_of(to) {
            Some(other) => (self.holders[other], self.parked) = (holder, self.parked | 1 << other),
            None => self.exits[slot] = to,
        }
        self
    }

    /// The layout after a mover has attacked from a slot that was empty or its own.
    pub fn after(mut self, problem: &Problem, id: MoverId, slot: usize) -> Self {
        let (mover, symmetry) = (&problem.approaches.movers[usize::from(id)], &problem.symmetry);
        for holder in &mut self.holders {
            if *holder == id {
                *holder = NOBODY;
            }
        }
        self.holders[slot] = match symmetry.remembered[usize::from(id)] {
            Remembered::Slot => somebody(if symmetry.watched_slots >> slot & 1 == 1 { mover.turn } else { 0 }),
            Remembered::Departure | Remembered::Identity => id,
        };
        self.done |= 1 << slot;
        self.parked &= !self.done;
        self
    }

    pub fn slot_of(&self, id: MoverId) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == id)
    }

    /// Where a mover is, if more is remembered of it than its [`Remembered::Slot`].
    pub fn cell_of(&self, approaches: &Approaches, id: MoverId) -> Cell {
        let mover = &approaches.movers[usize::from(id)];
        self.slot_of(id).map_or(mover.home.map_or(mover.origin, |home| self.exits[home]), |slot| approaches.ring[slot])
    }

    /// The mover on a cell that an attack asks about or that is an exit, unless it is lost.
    pub fn who(&self, problem: &Problem, cell: Cell, lost: Lost) -> Option<MoverId> {
        let approaches = problem.approaches;
        if let Some(slot) = approaches.slot_of(cell) {
            return Some(self.holders[slot]).filter(|&id| id != NOBODY && lost & problem.symmetry.loss(id, slot) == 0);
        }
        let mut movers = (0..).zip(&approaches.movers);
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

    /// Whether a slot is empty, and the first empty one of those that are interchangeable with it.
    pub fn is_open(&self, problem: &Problem, slot: usize) -> bool {
        let is_held = |slot: usize| self.holders[slot] != NOBODY;
        !is_held(slot) && problem.symmetry.earlier_slot[slot].is_none_or(is_held)
    }
}
