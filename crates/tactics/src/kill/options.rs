//! The attacks that each mover can make from each slot, and how they depend on where the others have gone.

use std::cell::Cell as Shared;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::{Approaches, MoverId, slots_in};
use super::fight_cache::FightCache;
use super::profile::AttackProfile;
use super::target::Target;
use crate::conditions::{Need, RuleContext, UnitRef};
use crate::grid::Cell;
use crate::limits::{Clock, Stopped};

/// What one branching of a tree counts as, in steps of arithmetic.
const WORK_PER_QUESTION: u64 = 2000;

/// An index into [`AttackOptions::profiles`].
pub(super) type ProfileId = u32;

/// A decision tree from the places of the other movers to one mover's attacks from one slot. Usually a single leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum DecisionTree {
    /// The profile of each weapon that may be used.
    Leaf(SmallVec<[Option<ProfileId>; 3]>),
    /// The attacks depend on who is on a cell. For [`Need::Presence`], a mover stands for its whole side.
    Ask { cell: Cell, need: Need, cases: Vec<(MoverId, DecisionTree)>, otherwise: Box<DecisionTree> },
}

impl DecisionTree {
    /// The attacks when `who` says which mover is on a cell.
    pub fn resolve(&self, approaches: &Approaches, who: &impl Fn(Cell) -> Option<MoverId>) -> &[Option<ProfileId>] {
        match self {
            Self::Leaf(profiles) => profiles,
            Self::Ask { cell, need, cases, otherwise } => {
                let case = who(*cell)
                    .and_then(|there| cases.iter().find(|(mover, _)| alike(approaches, *need, *mover, there)));
                case.map_or(&**otherwise, |(_, tree)| tree).resolve(approaches, who)
            }
        }
    }

    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::Ask { cases, otherwise, .. } = self {
            for (_, tree) in cases {
                tree.visit(visit);
            }
            otherwise.visit(visit);
        }
    }
}

fn alike(approaches: &Approaches, need: Need, a: MoverId, b: MoverId) -> bool {
    a == b || need == Need::Presence && approaches.turn_of(a) == approaches.turn_of(b)
}

/// How far the trees follow the help that movers give each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    /// Not at all. The attacks can be played, but their figures are only near the truth.
    Sketch,
    /// Fully, giving up after so many branchings.
    Within(usize),
}

pub(super) struct AttackOptions {
    pub profiles: Vec<AttackProfile>,
    /// By mover and slot.
    pub trees: Vec<[Option<DecisionTree>; 6]>,
    /// For each mover, every profile that it can make, sorted.
    pub of_mover: Vec<Vec<ProfileId>>,
}

impl AttackOptions {
    pub fn new(
        approaches: &Approaches,
        target: &Target,
        detail: Detail,
        fight_cache: &FightCache,
        clock: Clock,
    ) -> Result<Self, Stopped> {
        let is_influential =
            |&mover: &MoverId| approaches.state.facts(approaches.movers[usize::from(mover)].id).is_influential();
        let everyone: Vec<MoverId> = (0..approaches.movers.len() as MoverId).collect();
        let influential = everyone.iter().copied().filter(is_influential).collect();
        let profiles = FxHashMap::with_capacity_and_hasher(4 * approaches.movers.len(), Default::default());
        let mut builder = Builder { approaches, target, detail, fight_cache, clock, everyone, influential, profiles };
        let mut trees = vec![[const { None }; 6]; approaches.movers.len()];
        for (id, mover) in (0..).zip(&approaches.movers).filter(|(_, mover)| mover.can_attack) {
            for slot in slots_in(mover.slots) {
                trees[usize::from(id)][slot] = Some(builder.tree(id, slot, &mut Vec::new())?);
            }
        }
        let of_mover = trees.iter().map(profiles_in).collect();
        Ok(Self { profiles: in_order(builder.profiles), trees, of_mover })
    }

    /// For each mover that can attack, the highest figure among its profiles.
    pub fn most<T: Ord>(&self, figure: impl Fn(&AttackProfile) -> T) -> impl Iterator<Item = T> {
        self.of_mover.iter().filter_map(move |own| own.iter().map(|&id| figure(&self.profiles[id as usize])).max())
    }
}

fn profiles_in(trees: &[Option<DecisionTree>; 6]) -> Vec<ProfileId> {
    let mut found = Vec::new();
    let mut read = |tree: &DecisionTree| {
        if let DecisionTree::Leaf(profiles) = tree {
            found.extend(profiles.iter().flatten());
        }
    };
    for tree in trees.iter().flatten() {
        tree.visit(&mut read);
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The keys, by their numbers.
pub(super) fn in_order(numbered: FxHashMap<AttackProfile, u32>) -> Vec<AttackProfile> {
    let mut entries: Vec<(AttackProfile, u32)> = numbered.into_iter().collect();
    entries.sort_unstable_by_key(|&(_, number)| number);
    entries.into_iter().map(|(profile, _)| profile).collect()
}

/// Grows each tree by lazy evaluation: it works out the attack, and branches on the first cell that the rules look at
/// and that another mover could be on. A leaf has thus fixed every cell that the rules read on the way to it, so it is
/// right for every layout that leads there, whatever the specials are.
struct Builder<'a> {
    approaches: &'a Approaches,
    target: &'a Target<'a>,
    detail: Detail,
    fight_cache: &'a FightCache,
    clock: Clock<'a>,
    everyone: Vec<MoverId>,
    influential: Vec<MoverId>,
    profiles: FxHashMap<AttackProfile, ProfileId>,
}

/// Who is taken to be on a cell, for one need.
struct Assumption {
    cell: Cell,
    need: Need,
    occupant: Option<MoverId>,
}

impl Builder<'_> {
    fn tree(&mut self, mover: MoverId, slot: usize, assumed: &mut Vec<Assumption>) -> Result<DecisionTree, Stopped> {
        let (cell, need) = match self.attacks(mover, slot, assumed) {
            Ok(profiles) => {
                let ids = profiles.into_iter().map(|profile| {
                    let next = self.profiles.len() as ProfileId;
                    Some(*self.profiles.entry(profile?).or_insert(next))
                });
                return Ok(DecisionTree::Leaf(ids.collect()));
            }
            Err(open) => open,
        };
        if let Detail::Within(left) = &mut self.detail {
            *left = left.checked_sub(1).ok_or(Stopped)?;
        }
        self.clock.check()?;
        self.fight_cache.spend(WORK_PER_QUESTION)?;
        let mut occupants: Vec<MoverId> = Vec::new();
        for other in self.possible(mover, cell, need, assumed) {
            if !occupants.iter().any(|&known| alike(self.approaches, need, known, other)) {
                occupants.push(other);
            }
        }
        let mut given = |occupant| {
            assumed.push(Assumption { cell, need, occupant });
            let tree = self.tree(mover, slot, assumed);
            assumed.pop();
            tree
        };
        let otherwise = given(None)?;
        let mut cases =
            occupants.into_iter().map(|other| Ok((other, given(Some(other))?))).collect::<Result<Vec<_>, _>>()?;
        cases.retain(|(_, tree)| *tree != otherwise);
        Ok(if cases.is_empty() {
            otherwise
        } else {
            DecisionTree::Ask { cell, need, cases, otherwise: Box::new(otherwise) }
        })
    }

    /// The profile of each weapon, or a cell that they depend on and about which nothing is assumed.
    fn attacks(
        &self,
        mover: MoverId,
        slot: usize,
        assumed: &[Assumption],
    ) -> Result<SmallVec<[Option<AttackProfile>; 2]>, (Cell, Need)> {
        let (approaches, open) = (self.approaches, Shared::new(None));
        let oracle = |cell: Cell, need: Need| {
            if let Some(assumption) = assumed.iter().find(|it| it.cell == cell && it.need == need) {
                return assumption.occupant.map(|other| approaches.movers[usize::from(other)].id);
            }
            if self.detail != Detail::Sketch
                && open.get().is_none()
                && self.possible(mover, cell, need, assumed).next().is_some()
            {
                open.set(Some((cell, need)));
            }
            approaches.state.occupant(cell).filter(|&id| approaches.movers.iter().all(|mover| mover.id != id))
        };
        let own = &approaches.movers[usize::from(mover)];
        let context =
            RuleContext::new(&approaches.state, approaches.turn_order.turns[own.turn].turns).with_oracle(&oracle);
        let unit_ref = UnitRef::new(&approaches.state, own.id).at(approaches.ring[slot]);
        let profile = |weapon| self.target.profile(context, UnitRef { weapon: Some(weapon), ..unit_ref }, own.turn);
        let profiles = (0..unit_ref.unit.weapons.len()).map(profile).collect();
        open.get().map_or(Ok(profiles), Err)
    }

    /// The other movers that meet a need and may be on a cell when `mover` attacks.
    fn possible(
        &self,
        mover: MoverId,
        cell: Cell,
        need: Need,
        assumed: &[Assumption],
    ) -> impl Iterator<Item = MoverId> {
        let approaches = self.approaches;
        let pool = if matches!(need, Need::Light | Need::Aura(_)) { &self.influential } else { &self.everyone };
        pool.iter().copied().filter(move |&id| {
            let other = &approaches.movers[usize::from(id)];
            let can_go = || {
                approaches.slot_of(cell).is_some_and(|slot| other.slots >> slot & 1 == 1)
                    || other.exits.iter().any(|exit| exit.cell == cell)
            };
            let is_elsewhere =
                |it: &Assumption| it.occupant == Some(id) && it.need != Need::Presence && it.cell != cell;
            id != mover
                && (other.origin == cell || other.turn <= approaches.movers[usize::from(mover)].turn && can_go())
                && need.is_met_by(&approaches.state, other.id)
                && !assumed.iter().any(is_elsewhere)
        })
    }
}
