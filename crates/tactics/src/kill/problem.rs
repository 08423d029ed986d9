//! A siege reduced to tables, with what the search may treat as the same.

use super::options::{Choice, Options};
use super::siege::{MoverId, Siege, slots_in};
use super::table::Table;
use super::target::{Assault, Target};
use crate::fight::experience_from;
use crate::limits::{Clock, Stopped};
use crate::stage::Need;

/// The sets of slots that some movers can fill, one each: a bit for each of the 64 sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Seatings(u64);

impl Seatings {
    pub const NOBODY: Self = Self(1);

    /// The seatings with one more mover, who can take these slots; none if there is no room for it.
    pub fn with(self, slots: u8) -> Option<Self> {
        const WITHOUT: [u64; 6] = [
            0x5555_5555_5555_5555,
            0x3333_3333_3333_3333,
            0x0f0f_0f0f_0f0f_0f0f,
            0x00ff_00ff_00ff_00ff,
            0x0000_ffff_0000_ffff,
            0x0000_0000_ffff_ffff,
        ];
        Some(Self(slots_in(slots).fold(0, |sets, slot| sets | (self.0 & WITHOUT[slot]) << (1 << slot))))
            .filter(|it| it.0 != 0)
    }
}

pub(super) struct Problem<'a> {
    pub siege: &'a Siege,
    pub options: Options,
    pub table: Table,
    /// The most attacks that a sequence can have.
    pub depth: usize,
    /// For each mover, whether somebody's attack depends on where exactly it is.
    pub noticed: Vec<bool>,
    /// The slots on which somebody's attack depends, whoever holds them.
    pub watched_slots: u8,
    /// For each mover and each slot, an earlier one that nothing tells apart from it. Any sequence can be renamed so
    /// that it uses the earlier first.
    pub earlier_mover: Vec<Option<MoverId>>,
    pub earlier_slot: [Option<usize>; 6],
    /// Whether leaving the target strictly weaker always ends in strictly more damage: true if every strike can miss
    /// and nothing heals the target between fights.
    pub weaker_is_better: bool,
    /// Whether a weaker target can cost an attacker more, by giving it less to drain.
    pub attackers_heal: bool,
}

impl<'a> Problem<'a> {
    pub fn new(siege: &'a Siege, clock: Clock) -> Result<Self, Stopped> {
        let attackers = siege.movers.iter().filter(|mover| mover.can_attack);
        let seat = |(seatings, count): (Seatings, usize), slots| {
            seatings.with(slots).map_or((seatings, count), |more| (more, count + 1))
        };
        let depth = attackers.map(|mover| mover.slots).fold((Seatings::NOBODY, 0), seat).1;
        let (mut target, options) = target_and_options(siege, depth, clock)?;
        target.counts_poison = options.assaults.iter().any(Assault::leaves_a_choice);
        let mut problem = Self {
            table: Table::new(&target, &options.assaults, depth, clock)?,
            weaker_is_better: !target.recovers() && options.assaults.iter().all(Assault::can_all_miss),
            attackers_heal: options.assaults.iter().any(Assault::heals_attacker),
            noticed: vec![false; siege.movers.len()],
            watched_slots: 0,
            earlier_mover: vec![None; siege.movers.len()],
            earlier_slot: [None; 6],
            siege,
            options,
            depth,
        };
        problem.find_dependencies();
        Ok(problem)
    }

    /// Whether the death of an attacker can change a later attack.
    pub fn losses_matter(&self) -> bool {
        self.watched_slots != 0 || self.noticed.contains(&true)
    }

    fn find_dependencies(&mut self) {
        let (siege, choices, mut asked) = (self.siege, &self.options.choices, Vec::new());
        for choice in choices.iter().flatten().flatten() {
            choice.visit(&mut |choice| {
                let Choice::Ask { cell, need, cases, .. } = choice else { return };
                asked.push(*cell);
                match need {
                    Need::Presence => self.watched_slots |= siege.slot_of(*cell).map_or(0, |slot| 1 << slot),
                    _ => cases.iter().for_each(|case| self.noticed[usize::from(case.0)] = true),
                }
            });
        }
        if siege.movers.iter().any(|mover| mover.fragile) {
            return;
        }
        let is_plain = |index: usize| {
            let mover = &siege.movers[index];
            mover.home.is_none() && !self.noticed[index] && !asked.contains(&siege.scene.piece(mover.id).cell)
        };
        for mover in (0..choices.len()).filter(|&mover| is_plain(mover)) {
            let same = |&other: &usize| {
                is_plain(other)
                    && siege.movers[other].turn == siege.movers[mover].turn
                    && choices[other] == choices[mover]
            };
            self.earlier_mover[mover] = (0..mover).rfind(same).map(|other| other as MoverId);
        }
        let is_plain =
            |slot: usize| siege.scene.occupant(siege.ring[slot]).is_none() && !asked.contains(&siege.ring[slot]);
        for slot in (0..6).filter(|&slot| is_plain(slot)) {
            let same = |&other: &usize| {
                is_plain(other)
                    && siege.movers.iter().all(|mover| mover.slots >> slot & 1 == mover.slots >> other & 1)
                    && choices.iter().all(|choices| choices[slot] == choices[other])
            };
            self.earlier_slot[slot] = (0..slot).rfind(same);
        }
    }
}

/// The target's experience multiplies its states, so it is followed only if it can reach the next level and that
/// changes something.
fn target_and_options<'a>(siege: &'a Siege, depth: usize, clock: Clock) -> Result<(Target<'a>, Options), Stopped> {
    let target = Target::new(siege, 0);
    let options = Options::new(siege, &target, clock)?;
    let most = |gain: &dyn Fn(usize) -> i32| {
        let mut gains: Vec<i32> = (0..siege.movers.len()).map(gain).collect();
        gains.sort_unstable();
        gains.iter().rev().take(depth).sum::<i32>()
    };
    let as_it_is = most(&|mover| {
        options.assaults_of(mover).map(|id| options.assaults[id as usize].most_experience()).fold(0, i32::max)
    });
    let unit = target.unit();
    let matters = !unit.advancements.is_empty() || options.assaults.iter().any(Assault::leaves_a_choice);
    if !matters || unit.experience + as_it_is < unit.max_experience {
        return Ok((target, options));
    }
    let target = Target::new(siege, most(&|mover| experience_from(siege.scene.unit(siege.movers[mover].id).level)[1]));
    let options = Options::new(siege, &target, clock)?;
    Ok((target, options))
}
