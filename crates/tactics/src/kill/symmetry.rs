//! Symmetry breaking: what the search must remember of each attacker, and which movers and slots are interchangeable.

use super::approaches::{Approaches, MoverId};
use super::decisions::Decision;
use super::distribution::Lost;
use super::options::AttackOptions;
use super::settings::PruningRule;
use crate::conditions::Need;
use crate::grid::Cell;

/// What later attacks can depend on, once a mover has attacked. They see other movers only through their decision
/// diagrams, their obstacles and the cells of their exits, so whatever none of those asks about can be forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remembered {
    /// That somebody of its side holds the slot.
    Slot,
    /// Also that this mover has left its hex, and whether the holder of the slot has a zone of control.
    Departure,
    /// That this mover holds the slot.
    Identity,
}

pub(super) struct Symmetry {
    /// By mover.
    pub remembered: Vec<Remembered>,
    /// For each mover whose aura or light another attack depends on: its own bit of [`Lost`], or 0 if there are no
    /// more.
    noticed: Vec<Option<Lost>>,
    /// The slots on which some attack depends, whoever holds them.
    pub watched_slots: u8,
    /// The movers whose attacks depend on where others are.
    pub dependants: Vec<MoverId>,
    /// For each mover and each slot, an earlier one that is interchangeable with it. Swapping the two throughout a
    /// sequence gives a legal one with the same result, so the search uses the later only after the earlier.
    pub earlier_mover: Vec<Option<MoverId>>,
    pub earlier_slot: [Option<usize>; 6],
}

impl Symmetry {
    pub fn new(approaches: &Approaches, options: &AttackOptions) -> Self {
        let count = approaches.movers.len();
        let least = if approaches.settings.uses(PruningRule::AnonymousAttackers) {
            Remembered::Slot
        } else {
            Remembered::Identity
        };
        let mut symmetry = Self {
            remembered: vec![least; count],
            noticed: vec![None; count],
            watched_slots: 0,
            dependants: Vec::new(),
            earlier_mover: vec![None; count],
            earlier_slot: [None; 6],
        };
        let asked = symmetry.read_questions(approaches, options);
        for (id, mover) in approaches.movers.iter().enumerate() {
            let level = if mover.movement_depends_on_others { Remembered::Identity } else { Remembered::Departure };
            for &other in mover.obstacles.iter() {
                symmetry.remember(other.into(), level);
            }
            let is_exit = approaches.leavers().any(|leaver| leaver.exits.iter().any(|exit| exit.cell == mover.origin));
            if is_exit || mover.home.is_none() && asked.contains(&mover.origin) {
                symmetry.remember(id, Remembered::Departure);
            }
        }
        // With obstacles, what is in reach depends on the layout, and equal masks of slots prove nothing.
        if approaches.settings.uses(PruningRule::Symmetry)
            && approaches.movers.iter().all(|mover| mover.obstacles.is_empty())
        {
            symmetry.find_interchangeable(approaches, options, &asked);
        }
        symmetry
    }

    /// Whether the death of an attacker can change a later attack.
    pub fn losses_matter(&self) -> bool {
        self.watched_slots != 0 || self.noticed.iter().any(Option::is_some)
    }

    /// The bit that marks the loss of the attacker on a slot; 0 if nobody would miss it. With a bit of its own, a
    /// mover leaves the same distribution from every slot.
    pub fn loss(&self, attacker: MoverId, slot: usize) -> Lost {
        match self.noticed.get(usize::from(attacker)).copied().flatten() {
            Some(0) => 1 << slot,
            Some(own) => own,
            None => Lost::from(self.watched_slots & 1 << slot),
        }
    }

    fn remember(&mut self, mover: usize, level: Remembered) {
        self.remembered[mover] = self.remembered[mover].max(level);
    }

    /// Notes whom the attacks depend on, and gives the cells that they ask about.
    fn read_questions(&mut self, approaches: &Approaches, options: &AttackOptions) -> Vec<Cell> {
        let (mut asked, mut spare_bits) = (Vec::new(), (6..Lost::BITS).map(|bit| 1 << bit));
        for (id, roots) in (0..).zip(&options.roots) {
            for node in options.decisions.nodes_of(roots) {
                let Decision::Ask { cell, need, cases, .. } = node else { continue };
                asked.push(*cell);
                self.dependants.push(id);
                if *need == Need::Presence {
                    self.watched_slots |= approaches.slot_of(*cell).map_or(0, |slot| 1 << slot);
                    continue;
                }
                for helper in cases.iter().map(|&(helper, _)| usize::from(helper)) {
                    self.noticed[helper].get_or_insert_with(|| spare_bits.next().unwrap_or(0));
                    self.remembered[helper] = Remembered::Identity;
                }
            }
        }
        self.dependants.dedup();
        asked.sort_unstable();
        asked.dedup();
        asked
    }

    /// Two movers are interchangeable if they move in the same turn, have equal diagrams for every slot, hold no slot at
    /// first, and nobody asks about either. Two slots are if both are empty, nobody asks about either, and each mover
    /// has the same diagram for both.
    fn find_interchangeable(&mut self, approaches: &Approaches, options: &AttackOptions, asked: &[Cell]) {
        let (movers, roots) = (&approaches.movers, &options.roots);
        let is_plain = |mover: usize| movers[mover].home.is_none() && self.remembered[mover] == Remembered::Slot;
        for mover in (0..movers.len()).filter(|&mover| is_plain(mover)) {
            let same = |&other: &usize| {
                is_plain(other) && movers[other].turn == movers[mover].turn && roots[other] == roots[mover]
            };
            self.earlier_mover[mover] = (0..mover).rfind(same).map(|other| other as MoverId);
        }
        let is_plain = |slot: usize| {
            approaches.state.occupant(approaches.ring[slot]).is_none() && !asked.contains(&approaches.ring[slot])
        };
        for slot in (0..6).filter(|&slot| is_plain(slot)) {
            let same = |&other: &usize| {
                is_plain(other)
                    && movers.iter().all(|mover| mover.slots >> slot & 1 == mover.slots >> other & 1)
                    && roots.iter().all(|roots| roots[slot] == roots[other])
            };
            self.earlier_slot[slot] = (0..slot).rfind(same);
        }
    }
}
