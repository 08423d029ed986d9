//! Where the movers stand part of the way through a sequence, and which steps are open from there.

use rustc_hash::FxHashMap;

use super::problem::Problem;
use super::siege::{Mover, MoverId, Siege, slots_in};
use crate::grid::Cell;
use crate::paths::Walk;
use crate::scene::Scene;
use crate::{Attack, Move};

const NOBODY: MoverId = MoverId::MAX;
const STAYS: u8 = u8::MAX;

/// One attack, with the move that makes room for it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub mover: MoverId,
    pub slot: u8,
    weapon: u8,
    /// Where the holder of the slot goes: to a slot, or from 6 on to one of its exits.
    aside: Option<u8>,
}

impl Step {
    pub fn with_weapon(self, weapon: usize) -> Self {
        Self { weapon: weapon as u8, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    holders: [MoverId; 6],
    /// For each slot, the exit that its first holder has left by.
    exits: [u8; 6],
    /// The slots whose holders have attacked.
    done: u8,
    /// The slots whose holders have stepped aside to them, and may still attack from there.
    parked: u8,
    /// The index of the present turn in the timeline.
    turn: u8,
}

/// Layouts with the same key allow the same steps with the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    layout: Layout,
    attackers: [MoverId; 6],
}

impl Layout {
    pub fn start(siege: &Siege) -> Self {
        let mut holders = [NOBODY; 6];
        (0..).zip(&siege.movers).for_each(|(id, mover)| mover.home.into_iter().for_each(|slot| holders[slot] = id));
        Self { holders, exits: [STAYS; 6], done: 0, parked: 0, turn: 0 }
    }

    pub fn key(&self, problem: &Problem) -> Key {
        let mut key = Key { layout: *self, attackers: [NOBODY; 6] };
        for slot in slots_in(self.done) {
            let id = self.holders[slot];
            let mover = &problem.siege.movers[usize::from(id)];
            if !problem.noticed[usize::from(id)] && !mover.obstructs {
                let watched = problem.watched_slots >> slot & 1 == 1;
                key.layout.holders[slot] = NOBODY - 1 - if watched { mover.turn as MoverId } else { 0 };
                key.attackers[slot] = id;
            }
        }
        key.attackers.sort_unstable();
        key
    }

    /// The mover on a cell, unless it is on one of the `lost` slots.
    pub fn who(&self, siege: &Siege, cell: Cell, lost: u8) -> Option<MoverId> {
        if let Some(slot) = siege.slot_of(cell) {
            return Some(self.holders[slot]).filter(|&id| id != NOBODY && lost >> slot & 1 == 0);
        }
        (0..siege.movers.len() as MoverId).find(|&id| self.cell_of(siege, id) == cell)
    }

    /// The layout after the holder of the step's slot has made room.
    fn cleared(mut self, step: Step) -> Self {
        let slot = usize::from(step.slot);
        let Some(place) = step.aside else { return self };
        let holder = std::mem::replace(&mut self.holders[slot], NOBODY);
        match place.checked_sub(6) {
            Some(exit) => self.exits[slot] = exit,
            None => (self.holders[usize::from(place)], self.parked) = (holder, self.parked | 1 << place),
        }
        self
    }

    pub fn after(self, siege: &Siege, step: Step) -> Self {
        let mut next = self.cleared(step);
        next.holders = next.holders.map(|holder| if holder == step.mover { NOBODY } else { holder });
        next.holders[usize::from(step.slot)] = step.mover;
        next.done |= 1 << step.slot;
        next.parked &= !next.done;
        next.turn = siege.movers[usize::from(step.mover)].turn as u8;
        next
    }

    /// A step from this layout, as the user sees it.
    pub fn describe(&self, siege: &Siege, step: Step) -> Attack {
        let (grid, slot) = (&siege.scene.world.grid, usize::from(step.slot));
        let from = grid.hex(siege.ring[slot]);
        let step_aside =
            step.aside.map(|_| Move { from, to: grid.hex(self.cleared(step).cell_of(siege, self.holders[slot])) });
        Attack {
            unit: siege.scene.hex_of(siege.movers[usize::from(step.mover)].id),
            from,
            weapon: step.weapon.into(),
            step_aside,
        }
    }

    fn slot_of(&self, id: MoverId) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == id)
    }

    fn cell_of(&self, siege: &Siege, id: MoverId) -> Cell {
        let mover = &siege.movers[usize::from(id)];
        match (self.slot_of(id), mover.home) {
            (Some(slot), _) => siege.ring[slot],
            (None, Some(home)) => mover.exits[usize::from(self.exits[home])],
            (None, None) => siege.scene.piece(mover.id).cell,
        }
    }

    /// Whether a slot is empty, and not one that an identical empty slot stands in for.
    fn is_open(&self, problem: &Problem, slot: usize) -> bool {
        self.holders[slot] == NOBODY && problem.earlier_slot[slot].is_none_or(|other| self.holders[other] != NOBODY)
    }
}

/// Lists steps. It remembers where fragile movers can go in each layout.
pub(super) struct Marshal<'a> {
    problem: &'a Problem<'a>,
    scratch: Option<Scene>,
    places: FxHashMap<(MoverId, Key), u64>,
}

impl<'a> Marshal<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, scratch: None, places: FxHashMap::default() }
    }

    /// Every step that is open, with weapon 0.
    pub fn steps(&mut self, layout: &Layout, steps: &mut Vec<Step>) {
        steps.clear();
        let problem = self.problem;
        for (id, mover) in (0..).zip(&problem.siege.movers) {
            let waits = problem.earlier_mover[usize::from(id)].is_some_and(|other| layout.slot_of(other).is_none());
            if !mover.can_attack || mover.turn < layout.turn.into() || waits {
                continue;
            }
            let slots = match (layout.slot_of(id), mover.home) {
                (Some(slot), _) if layout.parked >> slot & 1 == 1 => 1 << slot,
                (Some(slot), _) if layout.done >> slot & 1 == 1 => 0,
                (None, Some(_)) => 0,
                _ => mover.slots & !layout.done,
            };
            for slot in slots_in(slots) {
                let step = Step { mover: id, slot: slot as u8, weapon: 0, aside: None };
                match layout.holders[slot] {
                    holder if holder == id => steps.push(step),
                    NOBODY if layout.is_open(problem, slot) && self.can_reach(layout, id, slot) => steps.push(step),
                    NOBODY => {}
                    _ if layout.parked >> slot & 1 == 1 => {}
                    holder => self.make_room(layout, step, holder, steps),
                }
            }
        }
    }

    fn make_room(&mut self, layout: &Layout, step: Step, id: MoverId, steps: &mut Vec<Step>) {
        let (problem, siege) = (self.problem, self.problem.siege);
        let holder = &siege.movers[usize::from(id)];
        if !(layout.turn.into()..=siege.movers[usize::from(step.mover)].turn).contains(&holder.turn) {
            return;
        }
        let is_free = |cell: Cell| {
            let mut left = slots_in(0b11_1111).filter(|&slot| layout.exits[slot] != STAYS);
            let leaver = |slot| siege.movers.iter().find(|mover| mover.home == Some(slot));
            left.all(|slot| leaver(slot).is_none_or(|mover| mover.exits[usize::from(layout.exits[slot])] != cell))
        };
        let exits = (6..).zip(&holder.exits).filter(|(_, cell)| is_free(**cell)).map(|(place, _)| place);
        for place in exits.chain(slots_in(holder.slots).filter(|&slot| layout.is_open(problem, slot))) {
            let step = Step { aside: Some(place as u8), ..step };
            if self.can_reach(layout, id, place) && self.can_reach(&layout.cleared(step), step.mover, step.slot.into())
            {
                steps.push(step);
            }
        }
    }

    /// Whether a mover that has not moved can get to one of its slots or exits.
    fn can_reach(&mut self, layout: &Layout, id: MoverId, place: usize) -> bool {
        let siege = self.problem.siege;
        let mover = &siege.movers[usize::from(id)];
        if !mover.fragile {
            return true;
        }
        let places = self.places.entry((id, layout.key(self.problem))).or_insert_with(|| {
            places_in_reach(siege, self.scratch.get_or_insert_with(|| siege.scene.clone()), layout, mover)
        });
        *places >> place & 1 == 1
    }
}

/// A bit for each slot and exit that a mover can get to in a layout. The scene is left as it was.
fn places_in_reach(siege: &Siege, scene: &mut Scene, layout: &Layout, mover: &Mover) -> u64 {
    let moves = (0..)
        .zip(&siege.movers)
        .map(|(id, other)| (other.id, [siege.scene.piece(other.id).cell, layout.cell_of(siege, id)]));
    let moves: Vec<_> = moves.filter(|(_, cells)| cells[0] != cells[1]).collect();
    let arrange = |scene: &mut Scene, when: usize| {
        moves.iter().for_each(|&(id, _)| scene.lift(id));
        moves.iter().for_each(|&(id, cells)| scene.put(id, cells[when]));
    };
    arrange(scene, 1);
    let walk = Walk::new(scene, mover.id, scene.piece(mover.id).moves, siege.timeline.turns[mover.turn].turns);
    let places = walk.run(|steps| {
        let reached = (0..)
            .zip(siege.ring.iter().chain(&mover.exits))
            .filter(|(_, cell)| steps.iter().any(|step| step.cell == **cell));
        reached.fold(0, |places, (place, _)| places | 1 << place)
    });
    arrange(scene, 0);
    places
}
