//! Carries the target's distribution through one more attack.

use std::ops::Range;
use std::rc::Rc;

use super::bound::Value;
use super::options::AssaultId;
use super::table::{DEAD, EffectId, Share, Table};
use super::target::Cost;

const ABSENT: u32 = u32::MAX;

/// The distribution after one attack.
struct Mixed {
    /// Its effect for each group, in [`Mixer::effects`], and the bit that marks the loss of its attacker.
    recipe: (Range<usize>, u8),
    shares: Range<usize>,
    value: Value,
    kept: Option<Rc<[Share]>>,
}

/// Works out each distinct attack on one distribution once: many steps differ only in what they cost the attacker.
pub(super) struct Mixer<'a> {
    table: &'a Table,
    before: Rc<[Share]>,
    /// The runs of `before` that have lost the same attackers, each with the assault that it met last.
    groups: Vec<(Range<usize>, AssaultId)>,
    mixed: Vec<Mixed>,
    effects: Vec<EffectId>,
    shares: Vec<Share>,
    /// For each state, without and with the loss of the attacker, its place in `shares` during one group.
    places: Vec<[u32; 2]>,
}

impl<'a> Mixer<'a> {
    pub fn new(table: &'a Table) -> Self {
        let places = vec![[ABSENT; 2]; table.states.len()];
        Self {
            table,
            before: [].into(),
            groups: Vec::new(),
            mixed: Vec::new(),
            effects: Vec::new(),
            shares: Vec::new(),
            places,
        }
    }

    pub fn start(&mut self, before: &Rc<[Share]>) {
        self.before = before.clone();
        self.groups.clear();
        let mut start = 0;
        for group in before.chunk_by(|a, b| a.lost == b.lost) {
            self.groups.push((start..start + group.len(), 0));
            start += group.len();
        }
        self.mixed.clear();
        self.effects.clear();
        self.shares.clear();
    }

    /// The number of the distribution after an attack, whose assault may depend on which earlier attackers are lost.
    /// None if the attack is not allowed in every case.
    pub fn mix(&mut self, assault: impl Fn(u8) -> Option<AssaultId>, loss: u8) -> Option<usize> {
        for (range, met) in &mut self.groups {
            *met = assault(self.before[range.start].lost)?;
        }
        let effects = self.groups.iter().map(|group| self.table.effect_of(group.1));
        let is_same = |known: &Mixed| {
            known.recipe.1 == loss && effects.clone().eq(self.effects[known.recipe.0.clone()].iter().copied())
        };
        if let Some(known) = self.mixed.iter().position(is_same) {
            return Some(known);
        }
        let (first_effect, first_share) = (self.effects.len(), self.shares.len());
        self.effects.extend(effects);
        self.shares.push(Share { state: DEAD, lost: 0, chance: 0.0 });
        (0..self.groups.len()).for_each(|group| self.mix_group(group, first_share, loss));
        let hp: f64 = self.shares[first_share..].iter().map(|share| share.chance * self.table.hp(share.state)).sum();
        self.mixed.push(Mixed {
            recipe: (first_effect..self.effects.len(), loss),
            shares: first_share..self.shares.len(),
            value: [self.shares[first_share].chance, -hp],
            kept: None,
        });
        Some(self.mixed.len() - 1)
    }

    fn mix_group(&mut self, group: usize, dead: usize, loss: u8) {
        let (range, assault) = self.groups[group].clone();
        let (effect, first) = (&self.table.effects[self.table.effect_of(assault) as usize], self.shares.len());
        self.places[DEAD as usize] = [dead as u32; 2];
        for before in &self.before[range] {
            for after in effect.row(before.state) {
                let is_lost = after.lost != 0 && loss != 0;
                let place = &mut self.places[after.state as usize][usize::from(is_lost)];
                if *place == ABSENT {
                    *place = self.shares.len() as u32;
                    self.shares.push(Share {
                        state: after.state,
                        lost: before.lost | if is_lost { loss } else { 0 },
                        chance: 0.0,
                    });
                }
                self.shares[*place as usize].chance += before.chance * after.chance;
            }
        }
        self.shares[first..].iter().for_each(|share| self.places[share.state as usize] = [ABSENT; 2]);
    }

    pub fn shares(&self, mixed: usize) -> &[Share] {
        &self.shares[self.mixed[mixed].shares.clone()]
    }

    /// The value of stopping there.
    pub fn value(&self, mixed: usize) -> Value {
        self.mixed[mixed].value
    }

    /// `so_far` plus the cost of the attack that was mixed last.
    pub fn cost(&self, mut so_far: Cost) -> Cost {
        for (range, assault) in &self.groups {
            self.before[range.clone()]
                .iter()
                .for_each(|share| so_far.add(self.table.cost(*assault, share.state), share.chance));
        }
        so_far
    }

    /// The distribution, sorted, to outlast the next [`start`](Self::start).
    pub fn keep(&mut self, mixed: usize) -> Rc<[Share]> {
        let Mixed { shares, kept, .. } = &mut self.mixed[mixed];
        let sorted = || {
            self.table.sort(&mut self.shares[shares.clone()]);
            self.shares[shares.clone()].into()
        };
        kept.get_or_insert_with(sorted).clone()
    }
}
