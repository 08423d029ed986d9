//! The Markov chain that carries the target's distribution from attack to attack. Its classes are found as they are
//! met.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::distribution::{ClassId, Lost, TargetDistribution, dot};
use super::fight_cache::{FightCache, Outcome, ResultsByHp};
use super::options::ProfileId;
use super::problem::{EffectId, Problem};
use super::profile::Cost;
use super::score::Value;
use super::settings::PruningRule;
use super::target::{TargetClass, TransitionKey};
use super::transition::Transition;
use crate::limits::{Clock, Stopped};

/// The most experience that the target can still gain in time to matter: as it is, and in any later form.
pub(super) type MaxExperience = [i32; 2];

/// One profile against one class, and the cached results of that fight.
#[derive(Clone)]
struct CachedFight {
    transition_key: TransitionKey,
    results_by_hp: Arc<ResultsByHp>,
    /// The attacker's risk and its loss at each place of a layer, where that is within `known`.
    costs: [Vec<f64>; 2],
    known: Range<usize>,
}

/// What is known of one class.
pub(super) struct ClassInfo {
    pub class: TargetClass,
    /// How many different hit points its layers have.
    pub len: usize,
    /// What it turns into before the next fight, each with the place of its hit points in a layer.
    pub promotions: Vec<(ClassId, usize)>,
    /// The experience that it lacks for its next level; `i32::MIN` if it is never merged into the class below.
    lack: i32,
    /// The same class with no count of experience.
    without_experience: ClassId,
    /// Whether its wounds stay with it if every later strike misses.
    stays_hurt: bool,
    /// By effect, an index into [`MarkovChain::links`].
    links: Vec<Option<u32>>,
    /// By profile.
    fights: Vec<Option<Box<CachedFight>>>,
}

/// What one effect does to one class.
pub(super) struct Link {
    pub transition: Arc<Transition>,
    /// The class that each of the transition's outcomes leads to.
    pub next: Vec<ClassId>,
}

/// One step of the chain: an attack, reduced to what it does to the target.
pub(super) struct ChainStep<'a> {
    /// Its effect after the loss of some earlier attackers.
    pub effect: &'a dyn Fn(Lost) -> EffectId,
    /// The bit that marks the loss of its attacker, if that matters.
    pub loss: Lost,
    /// The losses that matter after it.
    pub missed: Lost,
    pub max_gain: MaxExperience,
}

pub(super) struct MarkovChain<'a> {
    problem: &'a Problem<'a>,
    fight_cache: &'a FightCache,
    pub clock: Clock<'a>,
    /// The hit points at each place of a layer.
    pub hps: Vec<f64>,
    pub classes: Vec<ClassInfo>,
    ids: FxHashMap<TargetClass, ClassId>,
    pub links: Vec<Link>,
    /// Whether every transition built so far is monotone, and so preserves dominance between two distributions.
    /// Bounding a node builds every transition that can follow it, so this covers the future of all bounded nodes.
    pub is_monotone: bool,
}

impl<'a> MarkovChain<'a> {
    pub fn new(problem: &'a Problem<'a>, fight_cache: &'a FightCache, clock: Clock<'a>) -> Self {
        let hps = (problem.floor..=problem.tops.iter().copied().fold(0, i32::max)).map(f64::from).collect();
        Self {
            problem,
            fight_cache,
            clock,
            hps,
            classes: Vec::new(),
            ids: FxHashMap::default(),
            links: Vec::new(),
            is_monotone: true,
        }
    }

    /// The place of some hit points in a layer.
    #[inline]
    pub fn place(&self, hp: i32) -> usize {
        (hp - self.problem.floor) as usize
    }

    /// The distribution before the first attack.
    pub fn start(&mut self, max_gain: MaxExperience) -> TargetDistribution {
        let ((class, hp), mut distribution) = (self.problem.target.start(), TargetDistribution::default());
        let class = self.intern(class);
        distribution.layer(class, 0, self.classes[class as usize].len)[self.place(hp)] = 1.0;
        self.promote(&mut distribution, max_gain);
        distribution
    }

    /// The class without its count of experience, if that can no longer bring it to the next level.
    /// Classes that differ only in such a count have the same future, so their layers can be added.
    #[inline]
    pub fn settled(&self, class: ClassId, max_gain: MaxExperience) -> ClassId {
        let info = &self.classes[class as usize];
        if info.lack > max_gain[info.class.form.min(1)] { info.without_experience } else { class }
    }

    /// The index of the link of a class that can be attacked and has no level-up to come.
    #[inline]
    pub fn link(&mut self, class: ClassId, effect: EffectId) -> Result<usize, Stopped> {
        self.classes[class as usize].links[effect as usize]
            .map_or_else(|| self.new_link(class, effect), |id| Ok(id as usize))
    }

    /// The chance that the target is dead after one more attack.
    pub fn dead_after(&mut self, before: &TargetDistribution, chain_step: &ChainStep) -> Result<f64, Stopped> {
        let mut dead = before.dead;
        for layer in &before.layers {
            if !self.classes[layer.class as usize].class.petrified {
                let link = self.link(layer.class, (chain_step.effect)(layer.lost))?;
                let transition = &self.links[link].transition;
                dead += dot(&before.chances(layer)[self.place(transition.first)..], &transition.deaths);
            }
        }
        Ok(dead)
    }

    /// Writes the distribution after one more attack.
    pub fn mix(
        &mut self,
        before: &TargetDistribution,
        chain_step: &ChainStep,
        after: &mut TargetDistribution,
    ) -> Result<(), Stopped> {
        after.clear();
        after.dead = before.dead;
        for layer in &before.layers {
            let chances = before.chances(layer);
            if self.classes[layer.class as usize].class.petrified {
                for (to, from) in after.layer(layer.class, 0, chances.len()).iter_mut().zip(chances) {
                    *to += from;
                }
                continue;
            }
            let link = self.link(layer.class, (chain_step.effect)(layer.lost))?;
            let Link { transition, next } = &self.links[link];
            after.dead += dot(&chances[self.place(transition.first)..], &transition.deaths);
            // The target is seldom as healthy as a layer allows, so its last places are mostly empty.
            let chances = &chances[..chances.iter().rposition(|&chance| chance > 0.0).map_or(0, |last| last + 1)];
            for ((outcome, bands), &class) in transition.outcomes.iter().zip(next) {
                let class = self.settled(class, chain_step.max_gain);
                let lost = (layer.lost | if outcome.has(Outcome::LOSES_ATTACKER) { chain_step.loss } else { 0 })
                    & chain_step.missed;
                let sums = after.layer(class, lost, self.classes[class as usize].len);
                for band in bands {
                    let terms = chances.get(self.place(band.from)..).unwrap_or_default().iter().zip(&band.chances);
                    for (sum, (a, b)) in sums[self.place(band.to)..].iter_mut().zip(terms) {
                        *sum += a * b;
                    }
                }
            }
        }
        Ok(())
    }

    /// Carries out the level-ups that have been earned, and tidies the distribution.
    pub fn promote(&self, distribution: &mut TargetDistribution, max_gain: MaxExperience) {
        let mut index = 0;
        while let Some(layer) = distribution.layers.get(index) {
            let promotions = &self.classes[layer.class as usize].promotions;
            if promotions.is_empty() {
                index += 1;
                continue;
            }
            let layer = distribution.layers.remove(index);
            let share = distribution.chances(&layer).iter().sum::<f64>() / promotions.len() as f64;
            for &(class, place) in promotions {
                let class = self.settled(class, max_gain);
                distribution.layer(class, layer.lost, self.classes[class as usize].len)[place] += share;
            }
        }
        distribution.tidy();
    }

    /// The value of stopping there.
    pub fn value(&self, distribution: &TargetDistribution) -> Value {
        [
            distribution.dead,
            -distribution.layers.iter().map(|layer| dot(distribution.chances(layer), &self.hps)).sum::<f64>(),
        ]
    }

    /// The part of the average hit points that the target keeps if every later strike misses.
    pub fn lasting_hp(&self, distribution: &TargetDistribution) -> f64 {
        let lasting = distribution.layers.iter().filter(|layer| self.classes[layer.class as usize].stays_hurt);
        lasting.map(|layer| dot(distribution.chances(layer), &self.hps)).sum()
    }

    /// What an attack costs its attacker.
    pub fn cost(&mut self, before: &TargetDistribution, profile: impl Fn(Lost) -> ProfileId) -> Result<Cost, Stopped> {
        let (problem, mut cost) = (self.problem, Cost::default());
        for layer in &before.layers {
            let (info, profile) = (&mut self.classes[layer.class as usize], profile(layer.lost) as usize);
            if info.class.petrified || !problem.is_answered[profile] {
                continue;
            }
            let CachedFight { transition_key, results_by_hp, costs, known } = match &mut info.fights[profile] {
                Some(known) => &mut **known,
                empty => {
                    let transition_key = problem.target.transition_key(info.class, &problem.options.profiles[profile]);
                    let results_by_hp = self.fight_cache.results_by_hp(&transition_key.fight_key)?;
                    let costs = [vec![0.0; info.len], vec![0.0; info.len]];
                    &mut **empty.insert(Box::new(CachedFight { transition_key, results_by_hp, costs, known: 0..0 }))
                }
            };
            let (chances, is_possible) = (before.chances(layer), |&chance: &f64| chance > 0.0);
            let (Some(first), Some(last)) =
                (chances.iter().position(is_possible), chances.iter().rposition(is_possible))
            else {
                continue;
            };
            if first < known.start || last >= known.end {
                let wider = if Range::is_empty(known) {
                    first..last + 1
                } else {
                    first.min(known.start)..known.end.max(last + 1)
                };
                for place in wider.clone().filter(|place| !known.contains(place)) {
                    let hp = transition_key.healed(problem.floor + place as i32);
                    let Cost { risk, loss } = self.fight_cache.result(results_by_hp, hp, self.clock)?.cost;
                    (costs[0][place], costs[1][place]) = (risk, loss);
                }
                *known = wider;
            }
            let [risk, loss] = [0, 1].map(|part| dot(&chances[first..=last], &costs[part][first..]));
            cost.add(Cost { risk, loss }, 1.0);
        }
        Ok(cost)
    }

    fn intern(&mut self, mut class: TargetClass) -> ClassId {
        let (problem, target) = (self.problem, &self.problem.target);
        let aggregates = problem.approaches.settings.uses(PruningRule::StateAggregation);
        if aggregates && !target.can_advance(class) && !problem.target_chooses {
            class.experience = None;
        }
        if let Some(&known) = self.ids.get(&class) {
            return known;
        }
        let lack = target.lack(class);
        let info = ClassInfo {
            class,
            len: self.place(problem.tops[class.form]) + 1,
            promotions: target.promotions(class).map(|(class, hp)| (self.intern(class), self.place(hp))).collect(),
            lack: if aggregates { lack.unwrap_or(i32::MIN) } else { i32::MIN },
            without_experience: if lack.is_some() { self.intern(class.without_experience()) } else { 0 },
            stays_hurt: problem.wounds_last && lack.is_none_or(|lack| lack > problem.experience_for_surviving),
            links: vec![None; problem.effects.len()],
            fights: vec![None; problem.options.profiles.len()],
        };
        self.ids.insert(class, self.classes.len() as ClassId);
        self.classes.push(info);
        self.classes.len() as ClassId - 1
    }

    fn new_link(&mut self, id: ClassId, effect: EffectId) -> Result<usize, Stopped> {
        let (problem, class) = (self.problem, self.classes[id as usize].class);
        let (target, profile) = (&problem.target, &problem.effects[effect as usize]);
        let transition = self.fight_cache.transition(
            target.transition_key(class, profile),
            problem.attacked_at(class.form),
            self.clock,
        )?;
        let next = transition.outcomes.iter().map(|(outcome, _)| self.intern(target.after(class, profile, *outcome)));
        let next = next.collect();
        self.is_monotone &= transition.is_monotone;
        self.classes[id as usize].links[effect as usize] = Some(self.links.len() as u32);
        self.links.push(Link { transition, next });
        Ok(self.links.len() - 1)
    }
}
