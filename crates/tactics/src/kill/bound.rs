//! Upper bounds on what the rest of a sequence can achieve.
//!
//! The bound is the exact value of an easier game. There the attackers see each fight's result before they choose the
//! next, each gets whichever hex and help suit it best, and only the strongest are used up by attacking. Any fixed
//! sequence is a way to play that game, so none does better.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chain::{Chain, Link, Prospect};
use super::problem::{EffectId, Problem, Seatings, sum_of_highest};
use super::score::Value;
use super::siege::MoverId;
use super::spread::{ClassId, Spread};
use crate::limits::Stopped;

/// An index into [`Bound::stocks`]. The first is the start.
pub(super) type StockId = u32;

const UNKNOWN: u32 = u32::MAX;

/// What is left of the easier game after some attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Stock {
    /// A bit for each counted mover that has attacked.
    used: u32,
    attacks: u8,
    turn: u8,
}

struct Position {
    stock: Stock,
    prospect: Prospect,
    /// The attacks that are open, each with the stock that it leaves.
    plays: Option<Rc<[(EffectId, StockId)]>>,
    /// For each class, where its values begin in [`Bound::values`].
    starts: SmallVec<[u32; 4]>,
}

/// What some counted movers that are alike can do, or any of the uncounted movers of one turn.
struct Arsenal {
    /// A bit for each counted mover.
    bits: u32,
    turn: u8,
    slots: u8,
    effects: Vec<EffectId>,
    /// The most experience that one attack can give the target.
    prospect: Prospect,
}

pub(super) struct Bound<'a> {
    problem: &'a Problem<'a>,
    /// How many movers, from the strongest, can attack only once. More make it tighter and dearer.
    pub counted: usize,
    arsenals: Vec<Arsenal>,
    /// By mover.
    arsenal_of: Vec<usize>,
    positions: Vec<Position>,
    ids: FxHashMap<Stock, StockId>,
    /// For each stock and class that has been solved, the value at each number of hit points.
    values: Vec<Value>,
    /// Where the values of a last attack begin.
    finishes: FxHashMap<(ClassId, EffectId), usize>,
    played: Vec<Value>,
}

/// The movers from the strongest down, and what it costs to count them.
pub(super) struct Ranking {
    movers: Vec<usize>,
    /// The multiplications for all the effects of each, from one stock.
    sizes: Vec<usize>,
}

impl Ranking {
    pub fn new(problem: &Problem, chain: &mut Chain) -> Result<Self, Stopped> {
        let start = chain.start([i32::MAX; 2]);
        let (layer, mut ranked) = (&start.layers[0], Vec::new());
        let hp = start.chances(layer).iter().position(|&chance| chance > 0.0).unwrap_or(0) as i32 + problem.floor;
        let classes = if problem.target.counts_experience { 3 } else { 1 };
        for (mover, effects) in problem.effects_of.iter().enumerate().filter(|(_, effects)| !effects.is_empty()) {
            let (mut least, mut size) = (f64::MAX, 0);
            for &effect in effects {
                let link = chain.link(layer.class, effect)?;
                least = least.min(chain.links[link].kernel.mean_after(hp));
                size += classes * (chain.links[link].kernel.size() + 100);
            }
            ranked.push((least, mover, size));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self { movers: ranked.iter().map(|it| it.1).collect(), sizes: ranked.iter().map(|it| it.2).collect() })
    }

    /// The most movers that can be counted with about so many multiplications.
    pub fn affordable(&self, depth: usize, budget: usize) -> usize {
        let (all, size) = (self.movers.len(), self.sizes.iter().sum::<usize>());
        let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1));
        let cost = |counted: usize| {
            let stocks = |attacks| {
                (if counted == all { attacks } else { 0 }..=attacks).map(|used| choose(counted, used)).sum::<usize>()
            };
            (1..depth.saturating_sub(1)).map(stocks).sum::<usize>().saturating_mul(size) / 2
        };
        (0..=all.min(u32::BITS as usize)).rfind(|&counted| cost(counted) <= budget).unwrap_or(0)
    }
}

impl<'a> Bound<'a> {
    pub fn new(problem: &'a Problem<'a>, ranking: &Ranking, counted: usize) -> Self {
        let movers = &problem.siege.movers;
        let (mut arsenals, mut arsenal_of): (Vec<Arsenal>, _) = (Vec::new(), vec![0; movers.len()]);
        for (place, &mover) in ranking.movers.iter().enumerate() {
            let (turn, slots, effects) = (movers[mover].turn as u8, movers[mover].slots, &problem.effects_of[mover]);
            let bit = if place < counted { 1 << place } else { 0 };
            let is_alike = |known: &Arsenal| match known.bits {
                0 => bit == 0 && known.turn == turn,
                _ => bit != 0 && (known.turn, known.slots, &known.effects) == (turn, slots, effects),
            };
            arsenal_of[mover] = arsenals.iter().position(is_alike).unwrap_or_else(|| {
                arsenals.push(Arsenal { bits: 0, turn, slots, effects: Vec::new(), prospect: [0; 2] });
                arsenals.len() - 1
            });
            arsenals[arsenal_of[mover]].admit(problem, bit, slots, effects);
        }
        let (positions, ids, values, finishes, played) = Default::default();
        let mut bound = Self { problem, counted, arsenals, arsenal_of, positions, ids, values, finishes, played };
        bound.intern(Stock::default());
        bound
    }

    pub fn after(&mut self, stock: StockId, mover: MoverId) -> StockId {
        self.spend(self.positions[stock as usize].stock, self.arsenal_of[usize::from(mover)])
    }

    pub fn prospect(&self, stock: StockId) -> Prospect {
        self.positions[stock as usize].prospect
    }

    /// What no sequence can exceed, from this distribution with this stock.
    pub fn of(&mut self, chain: &mut Chain, stock: StockId, spread: &Spread) -> Result<Value, Stopped> {
        let mut sums = [[spread.dead, 0.0], [0.0; 2]];
        for layer in &spread.layers {
            let start = self.start(chain, stock, layer.class)?;
            for (chance, value) in spread.chances(layer).iter().zip(&self.values[start..]) {
                // Two sums in turn, so that an addition need not wait for the one before.
                sums = [sums[1], [sums[0][0] + chance * value[0], sums[0][1] + chance * value[1]]];
            }
        }
        Ok([sums[0][0] + sums[1][0], sums[0][1] + sums[1][1]])
    }

    fn spend(&mut self, stock: Stock, arsenal: usize) -> StockId {
        let (Arsenal { bits, turn, .. }, attacks) = (&self.arsenals[arsenal], stock.attacks + 1);
        let unused = bits & !stock.used;
        let next = Stock { used: stock.used | unused & unused.wrapping_neg(), attacks, turn: *turn };
        self.intern(if usize::from(attacks) == self.problem.depth {
            Stock { attacks, ..Stock::default() }
        } else {
            next
        })
    }

    fn intern(&mut self, stock: Stock) -> StockId {
        self.ids.get(&stock).copied().unwrap_or_else(|| {
            let prospect = [0, 1].map(|form| self.most_experience(stock, form));
            self.ids.insert(stock, self.positions.len() as StockId);
            self.positions.push(Position { stock, prospect, plays: None, starts: SmallVec::new() });
            self.positions.len() as StockId - 1
        })
    }

    /// What the last fight would earn can only sway the target's choice of weapon in it.
    fn most_experience(&self, stock: Stock, form: usize) -> i32 {
        let left = self.problem.depth - usize::from(stock.attacks);
        if left == 0 || !self.problem.target.counts_experience {
            return i32::MIN;
        }
        let gains = self.arsenals.iter().filter(|arsenal| arsenal.turn >= stock.turn).flat_map(|arsenal| {
            let uses = if arsenal.bits == 0 { left } else { (arsenal.bits & !stock.used).count_ones() as usize };
            std::iter::repeat_n(arsenal.prospect[form], uses)
        });
        sum_of_highest(gains, left - usize::from(!self.problem.target_chooses))
    }

    fn plays(&mut self, id: StockId) -> Rc<[(EffectId, StockId)]> {
        let Position { stock, ref plays, .. } = self.positions[id as usize];
        if let Some(plays) = plays {
            return plays.clone();
        }
        let used =
            |arsenal: &Arsenal| std::iter::repeat_n(arsenal.slots, (arsenal.bits & stock.used).count_ones() as usize);
        let seatings = self.arsenals.iter().flat_map(used).try_fold(Seatings::NOBODY, Seatings::with);
        let mut plays: SmallVec<[_; 32]> = SmallVec::new();
        for index in (0..self.arsenals.len()).filter(|_| usize::from(stock.attacks) < self.problem.depth) {
            let Arsenal { bits, turn, slots, .. } = self.arsenals[index];
            if turn >= stock.turn
                && (bits == 0 || bits & !stock.used != 0)
                && seatings.and_then(|it| it.with(slots)).is_some()
            {
                let next = self.spend(stock, index);
                plays.extend(self.arsenals[index].effects.iter().map(|&effect| (effect, next)));
            }
        }
        self.positions[id as usize].plays.insert(plays[..].into()).clone()
    }

    /// Where the values of a class begin.
    #[inline]
    fn start(&mut self, chain: &mut Chain, stock: StockId, class: ClassId) -> Result<usize, Stopped> {
        match self.positions[stock as usize].starts.get(class as usize) {
            Some(&start) if start != UNKNOWN => Ok(start as usize),
            _ => self.solve(chain, stock, class),
        }
    }

    fn solve(&mut self, chain: &mut Chain, stock: StockId, class: ClassId) -> Result<usize, Stopped> {
        let (kind, start) = (&chain.kinds[class as usize], self.values.len());
        if (start + kind.len) / 1024 != start / 1024 {
            chain.clock.check()?;
        }
        self.values.extend(chain.hps[..kind.len].iter().map(|hp| [0.0, -hp]));
        let (own, attacks) = (start..self.values.len(), usize::from(self.positions[stock as usize].stock.attacks));
        if !kind.promotions.is_empty() {
            let promoted = self.promoted(chain, stock, class)?;
            self.values[own].iter_mut().for_each(|value| raise(value, &promoted));
        } else if !kind.class.petrified {
            for &(effect, next) in &*self.plays(stock) {
                if attacks + 1 == self.problem.depth {
                    self.finish(chain, class, effect, next, own.clone())?;
                } else {
                    self.play(chain, class, effect, next)?;
                    self.values[own.clone()]
                        .iter_mut()
                        .zip(&self.played)
                        .for_each(|(value, other)| raise(value, other));
                }
            }
        }
        let starts = &mut self.positions[stock as usize].starts;
        starts.resize(starts.len().max(chain.kinds.len()), UNKNOWN);
        starts[class as usize] = start as u32;
        Ok(start)
    }

    fn promoted(&mut self, chain: &mut Chain, stock: StockId, class: ClassId) -> Result<Value, Stopped> {
        let (count, mut mean) = (chain.kinds[class as usize].promotions.len(), [0.0; 2]);
        for index in 0..count {
            let (form, place) = chain.kinds[class as usize].promotions[index];
            let start = self.start(chain, stock, chain.settled(form, self.prospect(stock)))?;
            (0..2).for_each(|part| mean[part] += self.values[start + place][part] / count as f64);
        }
        Ok(mean)
    }

    /// Raises some values to those of a last attack, which are the same for every stock.
    fn finish(
        &mut self,
        chain: &mut Chain,
        class: ClassId,
        effect: EffectId,
        end: StockId,
        own: std::ops::Range<usize>,
    ) -> Result<(), Stopped> {
        let start = match self.finishes.get(&(class, effect)) {
            Some(&start) => start,
            None => {
                self.play(chain, class, effect, end)?;
                self.finishes.insert((class, effect), self.values.len());
                self.values.extend_from_slice(&self.played);
                self.values.len() - own.len()
            }
        };
        let [finish, own] = self.values.get_disjoint_mut([start..start + own.len(), own]).expect("they lie apart");
        own.iter_mut().zip(&*finish).for_each(|(value, other)| raise(value, other));
        Ok(())
    }

    /// Leaves in `played` the values of one attack and the best play after it.
    fn play(&mut self, chain: &mut Chain, class: ClassId, effect: EffectId, next: StockId) -> Result<(), Stopped> {
        let (link, prospect) = (chain.link(class, effect)?, self.prospect(next));
        for outcome in 0..chain.links[link].next.len() {
            self.start(chain, next, chain.settled(chain.links[link].next[outcome], prospect))?;
        }
        let Link { kernel, next: classes } = &chain.links[link];
        // No sequence is attacked at hit points outside the kernel, so their values only need to change nothing.
        self.played.clear();
        self.played.resize(chain.place(kernel.first), [0.0, f64::MIN]);
        self.played.extend(kernel.deaths.iter().map(|&death| [death, 0.0]));
        self.played.resize(chain.kinds[class as usize].len, [0.0, f64::MIN]);
        for ((_, bands), &class) in kernel.outcomes.iter().zip(classes) {
            let start = self.positions[next as usize].starts[chain.settled(class, prospect) as usize];
            for band in bands {
                let terms = self.values[start as usize + chain.place(band.to)..].iter().zip(&band.chances);
                for (sum, (value, chance)) in self.played[chain.place(band.from)..].iter_mut().zip(terms) {
                    *sum = [sum[0] + chance * value[0], sum[1] + chance * value[1]];
                }
            }
        }
        Ok(())
    }
}

impl Arsenal {
    fn admit(&mut self, problem: &Problem, bit: u32, slots: u8, effects: &[EffectId]) {
        (self.bits, self.slots) = (self.bits | bit, self.slots | slots);
        self.effects.extend(effects);
        self.effects.sort_unstable();
        self.effects.dedup();
        for assault in effects.iter().map(|&effect| &problem.effects[effect as usize]) {
            for form in 0..assault.duels.len() {
                self.prospect[form.min(1)] = self.prospect[form.min(1)].max(assault.most_experience(form));
            }
        }
    }
}

#[inline]
fn raise(value: &mut Value, other: &Value) {
    let higher = |a: f64, b: f64| if a > b { a } else { b };
    *value = [higher(value[0], other[0]), higher(value[1], other[1])];
}
