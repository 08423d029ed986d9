//! Upper bounds on what the rest of a sequence can achieve.
//!
//! The bound is the exact value of a relaxation, found by expectimax with memoisation. It relaxes three things:
//!
//! - The attackers see each fight's result before they choose the next attack, or stop.
//! - Each may have any of its effects, whichever slot and helpers that would take.
//! - Only the strongest, the *counted* movers, are used up by attacking. The others may attack again.
//!
//! The order of turns and the number of attacks still hold, and the counted movers must fit on distinct slots. Every
//! legal sequence is a policy of the relaxation with the same results, so none does better. The chance and the damage
//! are maximised separately, so each is a bound of its own.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::MoverId;
use super::distribution::{ClassId, TargetDistribution};
use super::markov::{Link, MarkovChain, MaxExperience};
use super::problem::{EffectId, Matchings, Problem, sum_of_highest};
use super::score::Value;
use crate::limits::Stopped;

/// An index into [`Bound::nodes`]. The first is the start.
pub(super) type RelaxedId = u32;

const UNKNOWN: u32 = u32::MAX;

/// The attackers' part of a state of the relaxation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct RelaxedState {
    /// A bit for each counted mover that has attacked.
    used: u32,
    attacks: u8,
    turn: u8,
}

/// A relaxed state, and what has been worked out for it.
struct RelaxedNode {
    relaxed: RelaxedState,
    max_gain: MaxExperience,
    plays: Option<Rc<[Play]>>,
    /// For each class, where its values begin in [`Bound::values`].
    starts: SmallVec<[u32; 4]>,
}

/// An attack that is open in a relaxed state.
#[derive(Clone, Copy)]
struct Play {
    effect: EffectId,
    next: RelaxedId,
}

/// What some counted movers that are alike can do, or any of the uncounted movers of one turn.
struct AttackerGroup {
    /// A bit for each counted mover.
    bits: u32,
    turn: u8,
    slots: u8,
    effects: Vec<EffectId>,
    /// The most experience that one attack can give the target.
    max_gain: MaxExperience,
}

pub(super) struct Bound<'a> {
    problem: &'a Problem<'a>,
    /// How many movers, from the strongest, can attack only once. More make it tighter and dearer.
    pub counted: usize,
    groups: Vec<AttackerGroup>,
    /// By mover.
    group_of: Vec<usize>,
    nodes: Vec<RelaxedNode>,
    ids: FxHashMap<RelaxedState, RelaxedId>,
    /// For each relaxed state and class that has been solved, the value at each number of hit points.
    values: Vec<Value>,
    /// Where the values of a last attack begin.
    finishes: FxHashMap<(ClassId, EffectId), usize>,
    played: Vec<Value>,
}

/// The movers from the strongest down, and what it costs to count them. Any order gives a true bound.
pub(super) struct Ranking {
    movers: Vec<usize>,
    /// The multiplications for all their effects, from one relaxed state.
    size: usize,
}

impl Ranking {
    pub fn new(problem: &Problem, chain: &mut MarkovChain) -> Result<Self, Stopped> {
        let start = chain.start([i32::MAX; 2]);
        let layer = &start.layers[0];
        let mut ranked: Vec<(usize, f64)> = Vec::new();
        let mut size = 0;
        let hp = start.chances(layer).iter().position(|&chance| chance > 0.0).unwrap_or(0) as i32 + problem.floor;
        let classes = if problem.target.counts_experience { 3 } else { 1 };
        for (mover, effects) in problem.effects_of.iter().enumerate().filter(|(_, effects)| !effects.is_empty()) {
            let mut least = f64::MAX;
            for &effect in effects {
                let link = chain.link(layer.class, effect)?;
                least = least.min(chain.links[link].transition.mean_after(hp));
                size += classes * (chain.links[link].transition.size() + 100);
            }
            ranked.push((mover, least));
        }
        ranked.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        Ok(Self { movers: ranked.into_iter().map(|(mover, _)| mover).collect(), size })
    }

    /// The most movers that can be counted with about so many multiplications.
    pub fn affordable(&self, depth: usize, budget: usize) -> usize {
        let all = self.movers.len();
        let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1));
        let cost = |counted: usize| {
            let states = |attacks| {
                (if counted == all { attacks } else { 0 }..=attacks).map(|used| choose(counted, used)).sum::<usize>()
            };
            (1..depth.saturating_sub(1)).map(states).sum::<usize>().saturating_mul(self.size) / 2
        };
        (0..=all.min(u32::BITS as usize)).rfind(|&counted| cost(counted) <= budget).unwrap_or(0)
    }
}

impl<'a> Bound<'a> {
    pub fn new(problem: &'a Problem<'a>, ranking: &Ranking, counted: usize) -> Self {
        let movers = &problem.approaches.movers;
        let (mut groups, mut group_of): (Vec<AttackerGroup>, _) = (Vec::new(), vec![0; movers.len()]);
        for (place, &mover) in ranking.movers.iter().enumerate() {
            let (turn, slots, effects) = (movers[mover].turn as u8, movers[mover].slots, &problem.effects_of[mover]);
            let bit = if place < counted { 1 << place } else { 0 };
            let is_alike = |known: &AttackerGroup| match known.bits {
                0 => bit == 0 && known.turn == turn,
                _ => bit != 0 && (known.turn, known.slots, &known.effects) == (turn, slots, effects),
            };
            group_of[mover] = groups.iter().position(is_alike).unwrap_or_else(|| {
                groups.push(AttackerGroup { bits: 0, turn, slots, effects: Vec::new(), max_gain: [0; 2] });
                groups.len() - 1
            });
            groups[group_of[mover]].admit(problem, bit, slots, effects);
        }
        let mut bound = Self {
            problem,
            counted,
            groups,
            group_of,
            nodes: Vec::new(),
            ids: FxHashMap::default(),
            values: Vec::new(),
            finishes: FxHashMap::default(),
            played: Vec::new(),
        };
        bound.intern(RelaxedState::default());
        bound
    }

    pub fn after(&mut self, relaxed: RelaxedId, mover: MoverId) -> RelaxedId {
        self.spend(self.nodes[relaxed as usize].relaxed, self.group_of[usize::from(mover)])
    }

    pub fn max_gain(&self, relaxed: RelaxedId) -> MaxExperience {
        self.nodes[relaxed as usize].max_gain
    }

    /// What no sequence can exceed, from this distribution with this relaxed state.
    pub fn of(
        &mut self,
        chain: &mut MarkovChain,
        relaxed: RelaxedId,
        distribution: &TargetDistribution,
    ) -> Result<Value, Stopped> {
        let mut sums = [[distribution.dead, 0.0], [0.0; 2]];
        for layer in &distribution.layers {
            let start = self.start(chain, relaxed, layer.class)?;
            for (chance, value) in distribution.chances(layer).iter().zip(&self.values[start..]) {
                // Two sums in turn, so that an addition need not wait for the one before.
                sums = [sums[1], [sums[0][0] + chance * value[0], sums[0][1] + chance * value[1]]];
            }
        }
        Ok([sums[0][0] + sums[1][0], sums[0][1] + sums[1][1]])
    }

    /// The relaxed state after an attack by a group. Its members are alike, so the lowest unused bit stands for any.
    fn spend(&mut self, relaxed: RelaxedState, group: usize) -> RelaxedId {
        let (AttackerGroup { bits, turn, .. }, attacks) = (&self.groups[group], relaxed.attacks + 1);
        let unused = bits & !relaxed.used;
        let next = RelaxedState { used: relaxed.used | unused & unused.wrapping_neg(), attacks, turn: *turn };
        self.intern(if usize::from(attacks) == self.problem.depth {
            RelaxedState { attacks, ..RelaxedState::default() }
        } else {
            next
        })
    }

    fn intern(&mut self, relaxed: RelaxedState) -> RelaxedId {
        self.ids.get(&relaxed).copied().unwrap_or_else(|| {
            let max_gain = [0, 1].map(|form| self.most_experience(relaxed, form));
            self.ids.insert(relaxed, self.nodes.len() as RelaxedId);
            self.nodes.push(RelaxedNode { relaxed, max_gain, plays: None, starts: SmallVec::new() });
            self.nodes.len() as RelaxedId - 1
        })
    }

    /// An upper bound on the experience that the target can still gain in time to matter. That of the last fight
    /// matters only if the target has a choice of weapons, which the game makes with the level-up in view.
    fn most_experience(&self, relaxed: RelaxedState, form: usize) -> i32 {
        let left = self.problem.depth - usize::from(relaxed.attacks);
        if left == 0 || !self.problem.target.counts_experience {
            return i32::MIN;
        }
        let gains = self.groups.iter().filter(|group| group.turn >= relaxed.turn).flat_map(|group| {
            let uses = if group.bits == 0 { left } else { (group.bits & !relaxed.used).count_ones() as usize };
            std::iter::repeat_n(group.max_gain[form], uses)
        });
        sum_of_highest(gains, left - usize::from(!self.problem.target_chooses))
    }

    fn plays(&mut self, id: RelaxedId) -> Rc<[Play]> {
        let RelaxedNode { relaxed, ref plays, .. } = self.nodes[id as usize];
        if let Some(plays) = plays {
            return plays.clone();
        }
        let used =
            |group: &AttackerGroup| std::iter::repeat_n(group.slots, (group.bits & relaxed.used).count_ones() as usize);
        let matchings = self.groups.iter().flat_map(used).try_fold(Matchings::NOBODY, Matchings::with);
        let mut plays: SmallVec<[_; 32]> = SmallVec::new();
        let open = if usize::from(relaxed.attacks) < self.problem.depth { self.groups.len() } else { 0 };
        for index in 0..open {
            let AttackerGroup { bits, turn, slots, .. } = self.groups[index];
            if turn >= relaxed.turn
                && (bits == 0 || bits & !relaxed.used != 0)
                && matchings.and_then(|it| it.with(slots)).is_some()
            {
                let next = self.spend(relaxed, index);
                plays.extend(self.groups[index].effects.iter().map(|&effect| Play { effect, next }));
            }
        }
        self.nodes[id as usize].plays.insert(plays[..].into()).clone()
    }

    /// Where the values of a class begin.
    #[inline]
    fn start(&mut self, chain: &mut MarkovChain, relaxed: RelaxedId, class: ClassId) -> Result<usize, Stopped> {
        match self.nodes[relaxed as usize].starts.get(class as usize) {
            Some(&start) if start != UNKNOWN => Ok(start as usize),
            _ => self.solve(chain, relaxed, class),
        }
    }

    /// Works out the values of one class in one relaxed state: at each number of hit points, the best of stopping and
    /// of each open attack.
    fn solve(&mut self, chain: &mut MarkovChain, relaxed: RelaxedId, class: ClassId) -> Result<usize, Stopped> {
        let (info, start) = (&chain.classes[class as usize], self.values.len());
        if (start + info.len) / 1024 != start / 1024 {
            chain.clock.check()?;
        }
        self.values.extend(chain.hps[..info.len].iter().map(|hp| [0.0, -hp]));
        let (own, attacks) = (start..self.values.len(), usize::from(self.nodes[relaxed as usize].relaxed.attacks));
        if !info.promotions.is_empty() {
            let promoted = self.promoted(chain, relaxed, class)?;
            for value in self.values[own].iter_mut() {
                raise(value, &promoted);
            }
        } else if !info.class.petrified {
            for &Play { effect, next } in &*self.plays(relaxed) {
                if attacks + 1 == self.problem.depth {
                    self.finish(chain, class, effect, next, own.clone())?;
                } else {
                    self.play(chain, class, effect, next)?;
                    for (value, other) in self.values[own.clone()].iter_mut().zip(&self.played) {
                        raise(value, other);
                    }
                }
            }
        }
        let starts = &mut self.nodes[relaxed as usize].starts;
        starts.resize(starts.len().max(chain.classes.len()), UNKNOWN);
        starts[class as usize] = start as u32;
        Ok(start)
    }

    fn promoted(&mut self, chain: &mut MarkovChain, relaxed: RelaxedId, class: ClassId) -> Result<Value, Stopped> {
        let (count, mut mean) = (chain.classes[class as usize].promotions.len(), [0.0; 2]);
        for index in 0..count {
            let (form, place) = chain.classes[class as usize].promotions[index];
            let start = self.start(chain, relaxed, chain.settled(form, self.max_gain(relaxed)))?;
            for (sum, part) in mean.iter_mut().zip(self.values[start + place]) {
                *sum += part / count as f64;
            }
        }
        Ok(mean)
    }

    /// Raises some values to those of a last attack, which are the same for every relaxed state.
    fn finish(
        &mut self,
        chain: &mut MarkovChain,
        class: ClassId,
        effect: EffectId,
        end: RelaxedId,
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
        for (value, other) in own.iter_mut().zip(&*finish) {
            raise(value, other);
        }
        Ok(())
    }

    /// Leaves in `played` the values of one attack and the best play after it.
    fn play(
        &mut self,
        chain: &mut MarkovChain,
        class: ClassId,
        effect: EffectId,
        next: RelaxedId,
    ) -> Result<(), Stopped> {
        let (link, max_gain) = (chain.link(class, effect)?, self.max_gain(next));
        for outcome in 0..chain.links[link].next.len() {
            self.start(chain, next, chain.settled(chain.links[link].next[outcome], max_gain))?;
        }
        let Link { transition, next: classes } = &chain.links[link];
        // No legal sequence attacks at hit points outside the transition's range. They get a value that raises nothing.
        self.played.clear();
        self.played.resize(chain.place(transition.first), [0.0, f64::MIN]);
        self.played.extend(transition.deaths.iter().map(|&death| [death, 0.0]));
        self.played.resize(chain.classes[class as usize].len, [0.0, f64::MIN]);
        for ((_, bands), &class) in transition.outcomes.iter().zip(classes) {
            let start = self.nodes[next as usize].starts[chain.settled(class, max_gain) as usize];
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

impl AttackerGroup {
    fn admit(&mut self, problem: &Problem, bit: u32, slots: u8, effects: &[EffectId]) {
        (self.bits, self.slots) = (self.bits | bit, self.slots | slots);
        self.effects.extend(effects);
        self.effects.sort_unstable();
        self.effects.dedup();
        for profile in effects.iter().map(|&effect| &problem.effects[effect as usize]) {
            for form in 0..profile.by_form.len() {
                self.max_gain[form.min(1)] = self.max_gain[form.min(1)].max(profile.most_experience(form));
            }
        }
    }
}

#[inline]
fn raise(value: &mut Value, other: &Value) {
    let higher = |a: f64, b: f64| if a > b { a } else { b };
    *value = [higher(value[0], other[0]), higher(value[1], other[1])];
}
