//! Carries the target's distribution from attack to attack. Its classes are found as they are met.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::archive::{Archive, Outcome, Record};
use super::assault::Cost;
use super::kernel::Kernel;
use super::options::AssaultId;
use super::problem::{EffectId, Problem};
use super::score::Value;
use super::spread::{ClassId, Lost, Spread, dot};
use super::target::{Class, Meeting};
use crate::limits::{Clock, Stopped};

/// The most experience that the target can still gain in time to matter: as it is, and in any later form.
pub(super) type Prospect = [i32; 2];

/// An assault on one class, and the record of its fights.
type Encounter = (Meeting, Arc<Record>);

/// What is known of one class.
pub(super) struct Kind {
    pub class: Class,
    /// How many different hit points its layers have.
    pub len: usize,
    /// What it turns into before the next fight, each with the place of its hit points in a layer.
    pub promotions: Vec<(ClassId, usize)>,
    /// The experience that it lacks for its next level, and the same class with no count of experience.
    lack: (i32, ClassId),
    /// Whether its wounds stay with it if every later strike misses.
    stays_hurt: bool,
    /// By effect, an index into [`Chain::links`].
    links: Vec<Option<u32>>,
    /// By assault.
    records: Vec<Option<Box<Encounter>>>,
}

/// What one effect does to one class.
pub(super) struct Link {
    pub kernel: Arc<Kernel>,
    /// The class that each of the kernel's outcomes leads to.
    pub next: Vec<ClassId>,
}

/// One attack, as the target feels it.
pub(super) struct Blow<'a> {
    /// Its effect after the loss of some earlier attackers.
    pub effect: &'a dyn Fn(Lost) -> EffectId,
    /// The bit that marks the loss of its attacker, if that matters.
    pub loss: Lost,
    /// The losses that matter after it.
    pub missed: Lost,
    pub prospect: Prospect,
}

pub(super) struct Chain<'a> {
    problem: &'a Problem<'a>,
    archive: &'a Archive,
    pub clock: Clock<'a>,
    /// The hit points at each place of a layer.
    pub hps: Vec<f64>,
    pub kinds: Vec<Kind>,
    ids: FxHashMap<Class, ClassId>,
    pub links: Vec<Link>,
    /// Whether every kernel met so far keeps order. If all that lie ahead of two sequences do, then one that leaves the
    /// target no healthier than the other stays so, whatever follows.
    pub keeps_order: bool,
}

impl<'a> Chain<'a> {
    pub fn new(problem: &'a Problem<'a>, archive: &'a Archive, clock: Clock<'a>) -> Self {
        let hps = (problem.floor..=problem.tops.iter().copied().fold(0, i32::max)).map(f64::from).collect();
        Self {
            problem,
            archive,
            clock,
            hps,
            kinds: Vec::new(),
            ids: FxHashMap::default(),
            links: Vec::new(),
            keeps_order: true,
        }
    }

    /// The place of some hit points in a layer.
    #[inline]
    pub fn place(&self, hp: i32) -> usize {
        (hp - self.problem.floor) as usize
    }

    /// The distribution before the first attack.
    pub fn start(&mut self, prospect: Prospect) -> Spread {
        let ((class, hp), mut spread) = (self.problem.target.start(), Spread::default());
        let class = self.intern(class);
        spread.layer(class, 0, self.kinds[class as usize].len)[self.place(hp)] = 1.0;
        self.promote(&mut spread, prospect);
        spread
    }

    /// The class without its count of experience, if that can no longer bring it to the next level.
    #[inline]
    pub fn settled(&self, class: ClassId, prospect: Prospect) -> ClassId {
        let kind = &self.kinds[class as usize];
        if kind.lack.0 > prospect[kind.class.form.min(1)] { kind.lack.1 } else { class }
    }

    /// The index of the link of a class that can be attacked and has no level-up to come.
    #[inline]
    pub fn link(&mut self, class: ClassId, effect: EffectId) -> Result<usize, Stopped> {
        self.kinds[class as usize].links[effect as usize]
            .map_or_else(|| self.new_link(class, effect), |id| Ok(id as usize))
    }

    /// The chance that the target is dead after one more attack.
    pub fn dead_after(&mut self, before: &Spread, blow: &Blow) -> Result<f64, Stopped> {
        let mut dead = before.dead;
        for layer in &before.layers {
            if !self.kinds[layer.class as usize].class.petrified {
                let link = self.link(layer.class, (blow.effect)(layer.lost))?;
                let kernel = &self.links[link].kernel;
                dead += dot(&before.chances(layer)[self.place(kernel.first)..], &kernel.deaths);
            }
        }
        Ok(dead)
    }

    /// Writes the distribution after one more attack.
    pub fn mix(&mut self, before: &Spread, blow: &Blow, after: &mut Spread) -> Result<(), Stopped> {
        after.clear();
        after.dead = before.dead;
        for layer in &before.layers {
            let chances = before.chances(layer);
            if self.kinds[layer.class as usize].class.petrified {
                after.layer(layer.class, 0, chances.len()).iter_mut().zip(chances).for_each(|(to, from)| *to += from);
                continue;
            }
            let link = self.link(layer.class, (blow.effect)(layer.lost))?;
            let Link { kernel, next } = &self.links[link];
            after.dead += dot(&chances[self.place(kernel.first)..], &kernel.deaths);
            for ((outcome, bands), &class) in kernel.outcomes.iter().zip(next) {
                let class = self.settled(class, blow.prospect);
                let lost = (layer.lost | if outcome.has(Outcome::FELLS) { blow.loss } else { 0 }) & blow.missed;
                let sums = after.layer(class, lost, self.kinds[class as usize].len);
                for band in bands {
                    let terms = chances[self.place(band.from)..].iter().zip(&band.chances);
                    sums[self.place(band.to)..].iter_mut().zip(terms).for_each(|(sum, (a, b))| *sum += a * b);
                }
            }
        }
        Ok(())
    }

    /// Carries out the level-ups that have been earned, and tidies the distribution.
    pub fn promote(&self, spread: &mut Spread, prospect: Prospect) {
        let mut index = 0;
        while let Some(layer) = spread.layers.get(index) {
            let promotions = &self.kinds[layer.class as usize].promotions;
            if promotions.is_empty() {
                index += 1;
                continue;
            }
            let layer = spread.layers.remove(index);
            let share = spread.chances(&layer).iter().sum::<f64>() / promotions.len() as f64;
            for &(class, place) in promotions {
                let class = self.settled(class, prospect);
                spread.layer(class, layer.lost, self.kinds[class as usize].len)[place] += share;
            }
        }
        spread.tidy();
    }

    /// The value of stopping there.
    pub fn value(&self, spread: &Spread) -> Value {
        [spread.dead, -spread.layers.iter().map(|layer| dot(spread.chances(layer), &self.hps)).sum::<f64>()]
    }

    /// The part of the average hit points that the target keeps if every later strike misses.
    pub fn lasting_hp(&self, spread: &Spread) -> f64 {
        let lasting = spread.layers.iter().filter(|layer| self.kinds[layer.class as usize].stays_hurt);
        lasting.map(|layer| dot(spread.chances(layer), &self.hps)).sum()
    }

    /// What an attack costs its attacker.
    pub fn cost(&mut self, before: &Spread, assault: impl Fn(Lost) -> AssaultId) -> Result<Cost, Stopped> {
        let (problem, mut cost) = (self.problem, Cost::default());
        for layer in &before.layers {
            let (kind, assault) = (&mut self.kinds[layer.class as usize], assault(layer.lost) as usize);
            if kind.class.petrified || !problem.is_answered[assault] {
                continue;
            }
            let (meeting, record) = match &mut kind.records[assault] {
                Some(known) => &**known,
                empty => {
                    let meeting = problem.target.meeting(kind.class, &problem.options.assaults[assault]);
                    let record = self.archive.record(&meeting.bout)?;
                    &**empty.insert(Box::new((meeting, record)))
                }
            };
            for (hp, &chance) in (problem.floor..).zip(before.chances(layer)).filter(|(_, chance)| **chance > 0.0) {
                cost.add(self.archive.row(record, meeting.healed(hp), self.clock)?.cost, chance);
            }
        }
        Ok(cost)
    }

    fn intern(&mut self, mut class: Class) -> ClassId {
        let (problem, target) = (self.problem, &self.problem.target);
        if !target.can_advance(class) && !problem.target_chooses {
            class.experience = None;
        }
        if let Some(&known) = self.ids.get(&class) {
            return known;
        }
        let lack = target.lack(class);
        let kind = Kind {
            class,
            len: self.place(problem.tops[class.form]) + 1,
            promotions: target.promotions(class).map(|(class, hp)| (self.intern(class), self.place(hp))).collect(),
            lack: lack.map_or((i32::MIN, 0), |lack| (lack, self.intern(Class::without_experience(class)))),
            stays_hurt: problem.wounds_last && lack.is_none_or(|lack| lack > problem.experience_for_surviving),
            links: vec![None; problem.effects.len()],
            records: vec![None; problem.options.assaults.len()],
        };
        self.ids.insert(class, self.kinds.len() as ClassId);
        self.kinds.push(kind);
        self.kinds.len() as ClassId - 1
    }

    fn new_link(&mut self, id: ClassId, effect: EffectId) -> Result<usize, Stopped> {
        let (problem, class) = (self.problem, self.kinds[id as usize].class);
        let (target, assault) = (&problem.target, &problem.effects[effect as usize]);
        let kernel =
            self.archive.kernel(target.meeting(class, assault), problem.attacked_at(class.form), self.clock)?;
        let next = kernel.outcomes.iter().map(|(outcome, _)| self.intern(target.after(class, assault, *outcome)));
        let next = next.collect();
        self.keeps_order &= kernel.keeps_order;
        self.kinds[id as usize].links[effect as usize] = Some(self.links.len() as u32);
        self.links.push(Link { kernel, next });
        Ok(self.links.len() - 1)
    }
}
