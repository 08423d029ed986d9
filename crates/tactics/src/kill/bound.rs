//! Upper bounds on what the rest of a sequence can achieve.
//!
//! The bound is the exact value of an easier game. There the attackers see each fight's result before they choose the
//! next, each gets whichever help from the others suits it best, and only the strongest are used up by attacking. Any
//! fixed sequence is a way to play that game, so none does better.

use rustc_hash::FxHashMap;

use super::problem::{Problem, Seatings};
use super::siege::{MoverId, slots_in};
use super::table::{DEAD, EffectId, START, Share};
use crate::limits::{Clock, Stopped};

/// The most movers that a bound keeps count of.
const MAX_COUNTED: usize = 16;

/// The chance to kill, and the target's hit points with their sign changed. More is better in both.
pub(super) type Value = [f64; 2];

/// How much of the true game a bound keeps. More makes it tighter and dearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Detail {
    /// How many movers, from the strongest, can attack only once.
    counted: usize,
    /// Whether it knows which slots are taken, or only how many.
    by_slot: bool,
}

impl Detail {
    /// The most detail that costs about so many multiplications.
    pub fn affordable(problem: &Problem, budget: usize) -> Self {
        let movers = problem.siege.movers.iter().filter(|mover| mover.can_attack);
        let (all, slots) =
            (movers.clone().count(), movers.fold(0, |mask, mover| mask | mover.slots).count_ones() as usize);
        let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1));
        let cost = |detail: &Self| {
            let sets = |attacks: usize| {
                let fewest = if detail.counted == all { attacks } else { 0 };
                let seatings = if detail.by_slot { choose(slots, attacks) } else { 1 };
                (fewest..=attacks).map(|used| choose(detail.counted, used)).sum::<usize>() * seatings
            };
            (1..problem.depth).map(sets).sum::<usize>() * problem.table.size() / 2
        };
        let most = all.min(MAX_COUNTED);
        let by_slot = (most.min(problem.depth + 2)..=most).rev().map(|counted| Self { counted, by_slot: true });
        let by_count = (0..=most).rev().map(|counted| Self { counted, by_slot: false });
        by_slot.chain(by_count).find(|detail| cost(detail) <= budget).unwrap_or(Self { counted: 0, by_slot: false })
    }
}

/// What is left of the easier game after some attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Stock {
    /// A bit for each counted mover that has attacked.
    used: u16,
    /// The slots that are taken, if the bound knows them.
    taken: u8,
    attacks: u8,
}

/// What a counted mover can do, or any of the others.
#[derive(Default)]
struct Arsenal {
    /// 0 for the others.
    bit: u16,
    slots: u8,
    /// By slot; all in the first if the bound does not know slots.
    effects: [Vec<EffectId>; 6],
}

pub(super) struct Bound<'a> {
    problem: &'a Problem<'a>,
    pub detail: Detail,
    /// For each mover, its bit in [`Stock::used`], or 0.
    bits: Vec<u16>,
    arsenals: Vec<Arsenal>,
    /// The value of each state of the target.
    values: FxHashMap<Stock, Vec<Value>>,
}

impl<'a> Bound<'a> {
    pub fn new(problem: &'a Problem, detail: Detail) -> Self {
        let (table, movers) = (&problem.table, &problem.siege.movers);
        let hp_left = |assault| {
            table.effects[table.effect_of(assault) as usize]
                .row(START)
                .iter()
                .map(|it| it.chance * table.hp(it.state))
                .sum::<f64>()
        };
        let mut by_strength: Vec<(f64, usize)> = (0..movers.len())
            .filter(|&mover| movers[mover].can_attack)
            .map(|mover| (problem.options.assaults_of(mover).map(hp_left).fold(f64::MAX, f64::min), mover))
            .collect();
        by_strength.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut bits = vec![0; movers.len()];
        let mut arsenals: Vec<Arsenal> = (0..=detail.counted).map(|_| Arsenal::default()).collect();
        for (place, &(_, mover)) in by_strength.iter().enumerate() {
            let arsenal = &mut arsenals[place.min(detail.counted)];
            bits[mover] = if place < detail.counted { 1 << place } else { 0 };
            (arsenal.bit, arsenal.slots) = (bits[mover], arsenal.slots | movers[mover].slots);
            for (slot, choice) in problem.options.choices[mover].iter().enumerate() {
                let effects = &mut arsenal.effects[if detail.by_slot { slot } else { 0 }];
                effects
                    .extend(choice.iter().flat_map(|choice| choice.assaults()).map(|assault| table.effect_of(assault)));
                effects.sort_unstable();
                effects.dedup();
            }
        }
        Self { problem, detail, bits, arsenals, values: FxHashMap::default() }
    }

    pub fn after(&self, stock: Stock, mover: MoverId, slot: usize) -> Stock {
        self.spend(stock, self.bits[usize::from(mover)], slot)
    }

    /// What no sequence can exceed, from this distribution with this stock.
    pub fn of(&mut self, stock: Stock, shares: &[Share], clock: Clock) -> Result<Value, Stopped> {
        if let Some(values) = self.values.get(&stock) {
            return Ok(expectation(shares, values));
        }
        self.solve(stock, clock)?;
        Ok(expectation(shares, &self.values[&stock]))
    }

    fn spend(&self, stock: Stock, bit: u16, slot: usize) -> Stock {
        let taken = stock.taken | u8::from(self.detail.by_slot) << slot;
        if usize::from(stock.attacks) + 1 == self.problem.depth {
            return Stock { attacks: stock.attacks + 1, ..Stock::default() };
        }
        Stock { used: stock.used | bit, taken, attacks: stock.attacks + 1 }
    }

    /// The attacks of the easier game: the index of an arsenal, a slot, and the stock that they leave.
    fn moves(&self, stock: Stock) -> Vec<(usize, usize, Stock)> {
        let mut used = self.arsenals.iter().filter(|arsenal| stock.used & arsenal.bit != 0);
        let seatings = used.try_fold(Seatings::NOBODY, |seatings, arsenal| seatings.with(arsenal.slots));
        let has_room = |arsenal: &Arsenal| {
            stock.used & arsenal.bit == 0 && seatings.is_some_and(|it| it.with(arsenal.slots).is_some())
        };
        let mut moves = Vec::new();
        for (index, arsenal) in self.arsenals.iter().enumerate().filter(|(_, arsenal)| has_room(arsenal)) {
            let slots = if self.detail.by_slot { arsenal.slots & !stock.taken } else { 1 };
            moves.extend(slots_in(slots).map(|slot| (index, slot, self.spend(stock, arsenal.bit, slot))));
        }
        moves
    }

    fn solve(&mut self, stock: Stock, clock: Clock) -> Result<(), Stopped> {
        clock.check()?;
        let (table, attacks) = (&self.problem.table, usize::from(stock.attacks));
        let moves = if attacks < self.problem.depth { self.moves(stock) } else { Vec::new() };
        let mut plays = Vec::new();
        for &(arsenal, slot, next) in &moves {
            if !self.values.contains_key(&next) {
                self.solve(next, clock)?;
            }
            for &effect in &self.arsenals[arsenal].effects[slot] {
                if attacks + 1 < self.problem.depth || !plays.contains(&(effect, next)) {
                    plays.push((effect, next));
                }
            }
        }
        let stopping = |state| [f64::from(state == DEAD), -table.hp(state)];
        let mut values: Vec<Value> = (0..table.reachable[attacks] as u32).map(stopping).collect();
        for (effect, next) in plays {
            let later = &self.values[&next];
            for (value, row) in values.iter_mut().zip(table.effects[effect as usize].rows()) {
                let played = expectation(row, later);
                *value = [0, 1].map(|part| if played[part] > value[part] { played[part] } else { value[part] });
            }
        }
        self.values.insert(stock, values);
        Ok(())
    }
}

#[inline]
fn expectation(shares: &[Share], values: &[Value]) -> Value {
    shares.iter().fold([0.0; 2], |sum, share| {
        let value = values[share.state as usize];
        [sum[0] + share.chance * value[0], sum[1] + share.chance * value[1]]
    })
}
