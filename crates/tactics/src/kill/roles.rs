//! What the search must remember of each attacker, and which movers and slots it may treat as the same.

use super::options::{Choice, Options};
use super::siege::{MoverId, Siege};
use super::spread::Lost;
use crate::grid::Cell;
use crate::stage::Need;

/// What later attacks can depend on, once a mover has attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trace {
    /// That somebody of its side holds the slot.
    Slot,
    /// Also that this mover has left its hex, and whether the holder of the slot has a zone of control.
    Departure,
    /// That this mover holds the slot.
    Identity,
}

pub(super) struct Roles {
    /// By mover.
    pub traces: Vec<Trace>,
    /// For each mover whose aura or light another attack depends on: its own bit of [`Lost`], or 0 if there are no more.
    noticed: Vec<Option<Lost>>,
    /// The slots on which some attack depends, whoever holds them.
    pub watched_slots: u8,
    /// The movers whose attacks depend on where others are.
    pub dependants: Vec<MoverId>,
    /// For each mover and each slot, an earlier one that nothing tells apart from it. Any sequence can be renamed so
    /// that it uses the earlier first.
    pub earlier_mover: Vec<Option<MoverId>>,
    pub earlier_slot: [Option<usize>; 6],
}

impl Roles {
    pub fn new(siege: &Siege, options: &Options) -> Self {
        let count = siege.movers.len();
        let mut roles = Self {
            traces: vec![Trace::Slot; count],
            noticed: vec![None; count],
            watched_slots: 0,
            dependants: Vec::new(),
            earlier_mover: vec![None; count],
            earlier_slot: [None; 6],
        };
        let asked = roles.read_questions(siege, options);
        for (id, mover) in siege.movers.iter().enumerate() {
            let trace = if mover.swayed { Trace::Identity } else { Trace::Departure };
            mover.obstacles.iter().for_each(|&other| roles.leave(other.into(), trace));
            let is_exit = siege.leavers().any(|leaver| leaver.exits.iter().any(|exit| exit.cell == mover.origin));
            if is_exit || mover.home.is_none() && asked.contains(&mover.origin) {
                roles.leave(id, Trace::Departure);
            }
        }
        if siege.movers.iter().all(|mover| mover.obstacles.is_empty()) {
            roles.find_twins(siege, options, &asked);
        }
        roles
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

    fn leave(&mut self, mover: usize, trace: Trace) {
        self.traces[mover] = self.traces[mover].max(trace);
    }

    /// Notes whom the attacks depend on, and gives the cells that they ask about.
    fn read_questions(&mut self, siege: &Siege, options: &Options) -> Vec<Cell> {
        let (mut asked, mut spare_bits) = (Vec::new(), (6..Lost::BITS).map(|bit| 1 << bit));
        for (id, choices) in (0..).zip(&options.choices) {
            let mut read = |choice: &Choice| {
                let Choice::Ask { cell, need, cases, .. } = choice else { return };
                asked.push(*cell);
                self.dependants.push(id);
                if *need == Need::Presence {
                    return self.watched_slots |= siege.slot_of(*cell).map_or(0, |slot| 1 << slot);
                }
                for helper in cases.iter().map(|case| usize::from(case.0)) {
                    self.noticed[helper].get_or_insert_with(|| spare_bits.next().unwrap_or(0));
                    self.traces[helper] = Trace::Identity;
                }
            };
            choices.iter().flatten().for_each(|choice| choice.visit(&mut read));
        }
        self.dependants.dedup();
        asked.sort_unstable();
        asked.dedup();
        asked
    }

    fn find_twins(&mut self, siege: &Siege, options: &Options, asked: &[Cell]) {
        let (movers, choices) = (&siege.movers, &options.choices);
        let is_plain = |mover: usize| movers[mover].home.is_none() && self.traces[mover] == Trace::Slot;
        for mover in (0..movers.len()).filter(|&mover| is_plain(mover)) {
            let same = |&other: &usize| {
                is_plain(other) && movers[other].turn == movers[mover].turn && choices[other] == choices[mover]
            };
            self.earlier_mover[mover] = (0..mover).rfind(same).map(|other| other as MoverId);
        }
        let is_plain =
            |slot: usize| siege.scene.occupant(siege.ring[slot]).is_none() && !asked.contains(&siege.ring[slot]);
        for slot in (0..6).filter(|&slot| is_plain(slot)) {
            let same = |&other: &usize| {
                is_plain(other)
                    && movers.iter().all(|mover| mover.slots >> slot & 1 == mover.slots >> other & 1)
                    && choices.iter().all(|choices| choices[slot] == choices[other])
            };
            self.earlier_slot[slot] = (0..slot).rfind(same);
        }
    }
}
