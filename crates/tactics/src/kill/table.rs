//! Every state that the target can get into, and what each assault makes of it. The search reads nothing else.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::options::AssaultId;
use super::target::{Assault, Cost, Plight, Target};
use crate::fight::Exchange;
use crate::limits::{Clock, Stopped};

/// An index into [`Table::states`].
pub(super) type StateId = u32;
/// An index into [`Table::effects`].
pub(super) type EffectId = u32;

pub(super) const DEAD: StateId = 0;
pub(super) const START: StateId = 1;

/// Chances that differ by less are the same but for rounding.
const ROUNDING: f64 = 1e-14;

/// One state of the target, and its chance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub state: StateId,
    /// A bit for each slot whose attacker is dead or petrified. In an [`Effect`], 1 if this attack's is.
    pub lost: u8,
    pub chance: f64,
}

/// What an assault does to the target: for each state that it can meet, a row of the states that it can leave.
#[derive(Debug, Default)]
pub(super) struct Effect {
    ends: Vec<u32>,
    shares: Vec<Share>,
}

impl Effect {
    #[inline]
    pub fn row(&self, state: StateId) -> &[Share] {
        &self.shares[self.ends[state as usize] as usize..self.ends[state as usize + 1] as usize]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Share]> {
        self.ends.windows(2).map(|ends| &self.shares[ends[0] as usize..ends[1] as usize])
    }

    fn is_like(&self, other: &Self) -> bool {
        let alike =
            |(a, b): (&Share, &Share)| a.state == b.state && a.lost == b.lost && (a.chance - b.chance).abs() < ROUNDING;
        self.shares.len() == other.shares.len()
            && self.shares.iter().zip(&other.shares).all(alike)
            && self.ends == other.ends
    }
}

pub(super) struct Table {
    /// In the order of the fewest attacks that lead to them.
    pub states: Vec<Plight>,
    /// For each number of attacks, how many of the states it can lead to.
    pub reachable: Vec<usize>,
    pub effects: Vec<Effect>,
    /// For each assault: its effect, and its cost in each state.
    assaults: Vec<(EffectId, Vec<Cost>)>,
    /// For each state: its place in the order of class and then of falling hit points, and the number of its class.
    ranks: Vec<(u32, u32)>,
}

impl Table {
    /// The table for sequences of up to `depth` attacks.
    pub fn new(target: &Target, assaults: &[Assault], depth: usize, clock: Clock) -> Result<Self, Stopped> {
        let mut states = vec![Plight::default(), target.start()];
        let mut ids: FxHashMap<Plight, StateId> = states.iter().copied().zip(0..).collect();
        let mut built: Vec<(Effect, Vec<Cost>)> =
            assaults.iter().map(|_| (Effect { ends: vec![0], shares: Vec::new() }, Vec::new())).collect();
        let (mut reachable, mut exchange) = (vec![states.len()], Exchange::default());
        for attacks in 0..depth {
            for (assault, (effect, costs)) in assaults.iter().zip(&mut built) {
                for state in costs.len()..reachable[attacks] {
                    if state % 16 == 1 {
                        clock.check()?;
                    }
                    let first = effect.shares.len();
                    costs.push(target.suffer(&mut exchange, assault, states[state], &mut |plight, lost, chance| {
                        let state = *ids.entry(plight).or_insert_with(|| {
                            states.push(plight);
                            states.len() as StateId - 1
                        });
                        add_to_row(&mut effect.shares, first, Share { state, lost: lost.into(), chance });
                    }));
                    effect.ends.push(effect.shares.len() as u32);
                }
            }
            reachable.push(states.len());
        }
        let mut table = Self { ranks: ranks(&states), states, reachable, effects: Vec::new(), assaults: Vec::new() };
        for (effect, costs) in built {
            let known = table.effects.iter().position(|known| known.is_like(&effect));
            table.assaults.push((known.unwrap_or(table.effects.len()) as EffectId, costs));
            table.effects.extend(known.is_none().then_some(effect));
        }
        Ok(table)
    }

    pub fn effect_of(&self, assault: AssaultId) -> EffectId {
        self.assaults[assault as usize].0
    }

    pub fn cost(&self, assault: AssaultId, state: StateId) -> Cost {
        self.assaults[assault as usize].1[state as usize]
    }

    pub fn hp(&self, state: StateId) -> f64 {
        self.states[state as usize].hp.into()
    }

    /// The shares of all the effects together.
    pub fn size(&self) -> usize {
        self.effects.iter().map(|effect| effect.shares.len()).sum()
    }

    /// Puts shares in the order that [`Self::is_no_healthier`] needs.
    pub fn sort(&self, shares: &mut [Share]) {
        shares.sort_unstable_by_key(|share| (share.lost, self.ranks[share.state as usize].0));
    }

    /// Whether, in each class and for each number of hit points, `a` is no likelier than `b` to leave at least so many.
    pub fn is_no_healthier(&self, a: &[Share], b: &[Share]) -> bool {
        let place = |share: &Share| (share.lost, self.ranks[share.state as usize]);
        let (mut healthier, mut class, mut spare) = (b.iter().peekable(), (0, u32::MAX), 0.0);
        a.iter().filter(|share| share.state != DEAD).all(|share| {
            let (lost, (rank, number)) = place(share);
            if std::mem::replace(&mut class, (lost, number)) != class {
                spare = 0.0;
            }
            while let Some(other) = healthier.next_if(|other| (other.lost, place(other).1.0) <= (lost, rank)) {
                spare +=
                    if other.state != DEAD && (other.lost, place(other).1.1) == class { other.chance } else { 0.0 };
            }
            spare -= share.chance;
            spare > -ROUNDING
        })
    }

    /// Whether no assault makes a target with fewer hit points healthier than one with more. Then a sequence that
    /// leaves the target no healthier than another does stays so, whatever follows.
    ///
    /// The fate of attackers counts only if `losses_matter`.
    pub fn keeps_order(&self, losses_matter: bool) -> bool {
        let met = self.reachable[self.reachable.len().saturating_sub(2)];
        let mut order: Vec<StateId> = (START..met as StateId).collect();
        order.sort_unstable_by_key(|&state| self.ranks[state as usize]);
        let (mut stronger, mut weaker) = (Vec::new(), Vec::new());
        self.effects.iter().all(|effect| {
            let mut class = u32::MAX;
            order.iter().all(|&state| {
                std::mem::swap(&mut stronger, &mut weaker);
                weaker.clear();
                weaker.extend(
                    effect
                        .row(state)
                        .iter()
                        .map(|share| Share { lost: share.lost & u8::from(losses_matter), ..*share }),
                );
                self.sort(&mut weaker);
                std::mem::replace(&mut class, self.ranks[state as usize].1) != class
                    || self.is_no_healthier(&weaker, &stronger)
            })
        })
    }
}

/// Adds to the row that starts at `first`. Equal ends come close together, so a short look back finds most of them.
fn add_to_row(shares: &mut Vec<Share>, first: usize, share: Share) {
    let mut recent = shares[first..].iter_mut().rev().take(32);
    match recent.find(|known| known.state == share.state && known.lost == share.lost) {
        Some(known) => known.chance += share.chance,
        None => shares.push(share),
    }
}

fn ranks(states: &[Plight]) -> Vec<(u32, u32)> {
    let mut order: Vec<usize> = (0..states.len()).collect();
    order.sort_unstable_by_key(|&state| (states[state].class, Reverse(states[state].hp)));
    let mut ranks = vec![(0, 0); states.len()];
    let mut rank = 0;
    for (number, class) in (0..).zip(order.chunk_by(|&a, &b| states[a].class == states[b].class)) {
        for &state in class {
            ranks[state] = (rank, number);
            rank += 1;
        }
    }
    ranks
}
