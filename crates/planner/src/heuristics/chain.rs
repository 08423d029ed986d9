//! One Markov chain of the annealing: its present list, and how it judges a neighbour.

use rand::Rng;
use warcouncil_economy::{Placement, Plan, Tick};

use super::Random;
use super::decoder::{Checkpoint, Decoder, Policy, Stop, Workspace};
use super::list::{Entry, common_prefix};
use super::moves::Mover;
use super::score::Score;
use super::tables::Tables;

/// A checkpoint is kept before every so many entries, so that a changed list is only played from its change on.
const STRIDE: usize = 8;
/// How often a list is repaired and played again before it is given up.
const MOST_PLAYS: u32 = 6;
/// A play that breaks a rule is mended with this chance, and else given up.
const MENDING: f64 = 0.75;

/// A list as it was played, and what it came to.
#[derive(Clone, Default)]
pub struct Solution {
    pub list: Vec<Entry>,
    pub score: Score,
}

/// The temperatures of one run, as shares of the objective's size.
#[derive(Clone, Copy, Default)]
pub struct Cooling {
    pub temperature: f64,
    /// What each step multiplies it by.
    pub rate: f64,
    pub steps_left: u64,
    pub slope_weight: f64,
}

pub struct Chain {
    pub random: Random,
    pub space: Workspace,
    pub current: Solution,
    /// The best of the present run.
    pub best: Solution,
    pub cooling: Cooling,
    /// The cost of ordering nothing, from which the size of a value is measured.
    pub baseline: f64,
    /// Those of the current list, of which the first `valid` are up to date.
    checkpoints: Vec<Checkpoint>,
    valid: usize,
    candidate: Vec<Entry>,
}

impl Chain {
    pub fn new(tables: &Tables, random: Random) -> Self {
        let mut chain = Self {
            random,
            space: Workspace::default(),
            current: Solution::default(),
            best: Solution::default(),
            cooling: Cooling::default(),
            baseline: tables.rules.first_tick.into(),
            checkpoints: vec![Checkpoint::start(tables)],
            valid: 1,
            candidate: Vec::new(),
        };
        chain.start_from(tables, &[]);
        if tables.target.is_none() {
            chain.baseline = chain.current.score.cost;
        }
        chain
    }

    /// Makes `list` the current one and the best, whatever it comes to.
    pub fn start_from(&mut self, tables: &Tables, list: &[Entry]) {
        self.candidate = list.to_vec();
        let mut score = Score::default();
        for _ in 0..MOST_PLAYS {
            (_, score) = self.play(tables, Policy::PLAIN);
            if !self.space.is_repaired {
                break;
            }
        }
        self.accept(score);
        self.best.clone_from(&self.current);
    }

    /// Every order that `list` places, with its tick.
    pub fn placements(&mut self, tables: &Tables, list: &[Entry]) -> Vec<Entry> {
        let policy = Policy { supplies: false, ..Policy::PLAIN };
        self.space.log = Some(Vec::new());
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, (&self.checkpoints[0], &[]));
        if list.iter().all(|&entry| decoder.enter(entry).is_ok()) {
            decoder.conclude();
        }
        self.space.log.take().unwrap_or_default()
    }

    /// The plan that `list` stands for. For a target it runs on to the horizon.
    pub fn plan(&mut self, tables: &Tables, list: &[Entry]) -> Plan {
        let placement = |it: Entry| Placement {
            tick: Tick(it.tick),
            order: tables.rules.orders[it.order()].id,
            count: it.count.into(),
        };
        Plan::new(Tick(tables.horizon), self.placements(tables, list).into_iter().map(placement))
    }

    /// Tries one neighbour, by the Metropolis rule.
    pub fn step(&mut self, tables: &Tables) {
        self.candidate.clone_from(&self.current.list);
        Mover { tables, random: &mut self.random, list: &mut self.candidate }.perturb();
        self.space.steps += 6 + self.candidate.len() as u64 / 16;
        let Cooling { temperature, slope_weight, .. } = self.cooling;
        let leeway = temperature * -libm::log(self.random.random());
        let old = self.current.score;
        let policy = Policy {
            supplies: self.random.random_bool(0.85),
            backdates: self.random.random_bool(0.4),
            is_lenient: old.violation > 0.0,
            slope_weight,
            threshold: old.energy(slope_weight) + leeway * (old.cost - self.baseline).abs().max(1.0),
        };
        let score = if policy.is_lenient {
            // Until there is a plan, only the rules count.
            let allowed = old.violation + leeway * f64::from(tables.horizon - tables.rules.first_tick);
            let policy = Policy { threshold: f64::INFINITY, ..policy };
            self.evaluate(tables, policy, |score| score.violation <= allowed)
        } else {
            self.evaluate(tables, policy, |score| {
                score.violation == 0.0 && score.energy(slope_weight) <= policy.threshold
            })
        };
        if let Some(score) = score {
            self.accept(score);
            if score.is_better_than(&self.best.score) {
                self.best.clone_from(&self.current);
            }
        }
        self.cooling.temperature *= self.cooling.rate;
        self.cooling.steps_left = self.cooling.steps_left.saturating_sub(1);
    }

    /// Plays and repairs the candidate until it plays as it is written. Returns its score if that is acceptable.
    fn evaluate(
        &mut self,
        tables: &Tables,
        mut policy: Policy,
        is_acceptable: impl Fn(&Score) -> bool,
    ) -> Option<Score> {
        for _ in 0..MOST_PLAYS {
            let (stop, score) = self.play(tables, policy);
            let is_backdated = std::mem::take(&mut policy.backdates) && self.space.is_repaired;
            if let Stop::Short(item) = stop
                && self.random.random_bool(MENDING)
            {
                let tick = self.space.now.world.tick;
                Mover { tables, random: &mut self.random, list: &mut self.candidate }.mend(item, tick);
            } else if !is_backdated && !is_acceptable(&score) {
                return None;
            } else if !self.space.is_repaired {
                return Some(score);
            }
        }
        None
    }

    /// Plays the candidate from the last checkpoint before its first change, and rewrites it as it was played.
    fn play(&mut self, tables: &Tables, policy: Policy) -> (Stop, Score) {
        let Self { checkpoints, valid, candidate, .. } = self;
        let shared = common_prefix(candidate, &self.current.list);
        let first = (shared / STRIDE).min(*valid - 1);
        let from = (&checkpoints[first], &self.current.list[..first * STRIDE]);
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, from);
        let mut index = first * STRIDE;
        let stop = loop {
            if index == *valid * STRIDE
                && index <= shared
                && decoder.space.written.len() == index
                && !decoder.space.is_repaired
            {
                if checkpoints.len() == *valid {
                    checkpoints.push(Checkpoint::default());
                }
                checkpoints[*valid].copy_from(&decoder.space.now);
                *valid += 1;
            }
            let Some(&entry) = candidate.get(index) else { break decoder.conclude() };
            if let Err(stop) = decoder.enter(entry) {
                break stop;
            }
            index += 1;
        };
        let score = decoder.score(stop);
        if stop != Stop::Done && stop != Stop::Stalled {
            let tick = self.space.now.world.tick;
            self.space.written.extend(candidate[index..].iter().map(|it| Entry { tick: it.tick.max(tick + 1), ..*it }));
        } else if index < candidate.len() {
            // Spare orders were served around an entry that is now left out.
            self.space.is_repaired |= !self.space.now.standing.is_empty();
        }
        std::mem::swap(candidate, &mut self.space.written);
        (stop, score)
    }

    fn accept(&mut self, score: Score) {
        self.valid = self.valid.min(common_prefix(&self.candidate, &self.current.list) / STRIDE + 1);
        std::mem::swap(&mut self.current.list, &mut self.candidate);
        self.current.score = score;
    }
}
