//! The attacks that each mover can make from each slot, and how they depend on where the others have gone.

use std::cell::Cell as Shared;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::archive::Archive;
use super::assault::Assault;
use super::siege::{MoverId, Siege, slots_in};
use super::target::Target;
use crate::grid::Cell;
use crate::limits::{Clock, Stopped};
use crate::stage::{Actor, Need, Stage};

/// What one branching of a tree counts as, in steps of arithmetic.
const WORK_PER_QUESTION: u64 = 2000;

/// An index into [`Options::assaults`].
pub(super) type AssaultId = u32;

/// A decision tree from the places of the other movers to one mover's attacks from one slot. Usually a single leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    /// The assault of each weapon that may be used.
    Leaf(SmallVec<[Option<AssaultId>; 3]>),
    /// The attacks depend on who is on a cell. For [`Need::Presence`], a mover stands for its whole side.
    Ask { cell: Cell, need: Need, cases: Vec<(MoverId, Choice)>, otherwise: Box<Choice> },
}

impl Choice {
    /// The attacks when `who` says which mover is on a cell.
    pub fn resolve(&self, siege: &Siege, who: &impl Fn(Cell) -> Option<MoverId>) -> &[Option<AssaultId>] {
        match self {
            Self::Leaf(assaults) => assaults,
            Self::Ask { cell, need, cases, otherwise } => {
                let case = who(*cell).and_then(|there| cases.iter().find(|case| alike(siege, *need, case.0, there)));
                case.map_or(&**otherwise, |case| &case.1).resolve(siege, who)
            }
        }
    }

    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::Ask { cases, otherwise, .. } = self {
            cases.iter().for_each(|case| case.1.visit(visit));
            otherwise.visit(visit);
        }
    }
}

fn alike(siege: &Siege, need: Need, a: MoverId, b: MoverId) -> bool {
    a == b || need == Need::Presence && siege.turn_of(a) == siege.turn_of(b)
}

/// How far the trees follow the help that movers give each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    /// Not at all. The attacks can be played, but their figures are only near the truth.
    Sketch,
    /// Fully, giving up after so many branchings.
    Within(usize),
}

pub(super) struct Options {
    pub assaults: Vec<Assault>,
    /// By mover and slot.
    pub choices: Vec<[Option<Choice>; 6]>,
    /// For each mover, every assault that it can make, sorted.
    pub of_mover: Vec<Vec<AssaultId>>,
}

impl Options {
    pub fn new(
        siege: &Siege,
        target: &Target,
        detail: Detail,
        archive: &Archive,
        clock: Clock,
    ) -> Result<Self, Stopped> {
        let is_influential = |&mover: &MoverId| siege.scene.facts(siege.movers[usize::from(mover)].id).is_influential();
        let everyone: Vec<MoverId> = (0..siege.movers.len() as MoverId).collect();
        let influential = everyone.iter().copied().filter(is_influential).collect();
        let assaults = FxHashMap::with_capacity_and_hasher(4 * siege.movers.len(), Default::default());
        let mut builder = Builder { siege, target, detail, archive, clock, everyone, influential, assaults };
        let mut choices = vec![[const { None }; 6]; siege.movers.len()];
        for (id, mover) in (0..).zip(&siege.movers).filter(|(_, mover)| mover.can_attack) {
            for slot in slots_in(mover.slots) {
                choices[usize::from(id)][slot] = Some(builder.choice(id, slot, &mut Vec::new())?);
            }
        }
        let of_mover = choices.iter().map(assaults_in).collect();
        Ok(Self { assaults: in_order(builder.assaults), choices, of_mover })
    }

    /// For each mover that can attack, the highest figure among its assaults.
    pub fn most<T: Ord>(&self, figure: impl Fn(&Assault) -> T) -> impl Iterator<Item = T> {
        self.of_mover.iter().filter_map(move |own| own.iter().map(|&id| figure(&self.assaults[id as usize])).max())
    }
}

fn assaults_in(choices: &[Option<Choice>; 6]) -> Vec<AssaultId> {
    let mut found = Vec::new();
    let mut read = |choice: &Choice| {
        if let Choice::Leaf(assaults) = choice {
            found.extend(assaults.iter().flatten());
        }
    };
    choices.iter().flatten().for_each(|choice| choice.visit(&mut read));
    found.sort_unstable();
    found.dedup();
    found
}

/// The keys, by their numbers.
pub(super) fn in_order(numbered: FxHashMap<Assault, u32>) -> Vec<Assault> {
    let mut entries: Vec<(Assault, u32)> = numbered.into_iter().collect();
    entries.sort_unstable_by_key(|entry| entry.1);
    entries.into_iter().map(|entry| entry.0).collect()
}

/// Grows each tree by working out the attack, and branching on the first cell that the rules look at whose occupant is
/// still open. So it knows nothing about any special, and misses none.
struct Builder<'a> {
    siege: &'a Siege,
    target: &'a Target<'a>,
    detail: Detail,
    archive: &'a Archive,
    clock: Clock<'a>,
    everyone: Vec<MoverId>,
    influential: Vec<MoverId>,
    assaults: FxHashMap<Assault, AssaultId>,
}

/// Who is taken to be on a cell, for one need.
type Assumption = (Cell, Need, Option<MoverId>);

impl Builder<'_> {
    fn choice(&mut self, mover: MoverId, slot: usize, assumed: &mut Vec<Assumption>) -> Result<Choice, Stopped> {
        let (cell, need) = match self.attacks(mover, slot, assumed) {
            Ok(assaults) => {
                let ids = assaults.into_iter().map(|assault| {
                    let next = self.assaults.len() as AssaultId;
                    Some(*self.assaults.entry(assault?).or_insert(next))
                });
                return Ok(Choice::Leaf(ids.collect()));
            }
            Err(open) => open,
        };
        if let Detail::Within(left) = &mut self.detail {
            *left = left.checked_sub(1).ok_or(Stopped)?;
        }
        self.clock.check()?;
        self.archive.spend(WORK_PER_QUESTION)?;
        let mut occupants: Vec<MoverId> = Vec::new();
        for other in self.possible(mover, cell, need, assumed) {
            if !occupants.iter().any(|&known| alike(self.siege, need, known, other)) {
                occupants.push(other);
            }
        }
        let mut given = |who| {
            assumed.push((cell, need, who));
            let choice = self.choice(mover, slot, assumed);
            assumed.pop();
            choice
        };
        let otherwise = given(None)?;
        let mut cases =
            occupants.into_iter().map(|other| Ok((other, given(Some(other))?))).collect::<Result<Vec<_>, _>>()?;
        cases.retain(|case| case.1 != otherwise);
        Ok(if cases.is_empty() { otherwise } else { Choice::Ask { cell, need, cases, otherwise: Box::new(otherwise) } })
    }

    /// The assault of each weapon, or a cell that they depend on and about which nothing is assumed.
    fn attacks(
        &self,
        mover: MoverId,
        slot: usize,
        assumed: &[Assumption],
    ) -> Result<SmallVec<[Option<Assault>; 2]>, (Cell, Need)> {
        let (siege, open) = (self.siege, Shared::new(None));
        let crowd = |cell: Cell, need: Need| {
            if let Some(assumption) = assumed.iter().find(|it| it.0 == cell && it.1 == need) {
                return assumption.2.map(|other| siege.movers[usize::from(other)].id);
            }
            if self.detail != Detail::Sketch
                && open.get().is_none()
                && self.possible(mover, cell, need, assumed).next().is_some()
            {
                open.set(Some((cell, need)));
            }
            siege.scene.occupant(cell).filter(|&id| siege.movers.iter().all(|mover| mover.id != id))
        };
        let own = &siege.movers[usize::from(mover)];
        let stage = Stage::new(&siege.scene, siege.timeline.turns[own.turn].turns).among(&crowd);
        let actor = Actor::new(&siege.scene, own.id).at(siege.ring[slot]);
        let assault = |weapon| self.target.assault(stage, Actor { weapon: Some(weapon), ..actor }, own.turn);
        let assaults = (0..actor.unit.weapons.len()).map(assault).collect();
        open.get().map_or(Ok(assaults), Err)
    }

    /// The other movers that meet a need and may be on a cell when `mover` attacks.
    fn possible(
        &self,
        mover: MoverId,
        cell: Cell,
        need: Need,
        assumed: &[Assumption],
    ) -> impl Iterator<Item = MoverId> {
        let siege = self.siege;
        let pool = if matches!(need, Need::Light | Need::Aura(_)) { &self.influential } else { &self.everyone };
        pool.iter().copied().filter(move |&id| {
            let other = &siege.movers[usize::from(id)];
            let can_go = || {
                siege.slot_of(cell).is_some_and(|slot| other.slots >> slot & 1 == 1)
                    || other.exits.iter().any(|exit| exit.cell == cell)
            };
            let is_elsewhere = |it: &Assumption| it.2 == Some(id) && it.1 != Need::Presence && it.0 != cell;
            id != mover
                && (other.origin == cell || other.turn <= siege.movers[usize::from(mover)].turn && can_go())
                && need.is_met_by(&siege.scene, other.id)
                && !assumed.iter().any(is_elsewhere)
        })
    }
}
