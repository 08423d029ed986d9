//! One Markov chain of the annealing: its present list, and how it judges a neighbour.

use rand::Rng;
use warcouncil_economy::{ItemId, Placement, Plan, Tick};

use super::Random;
use super::decoder::{Checkpoint, Decoder, Policy, STRIDE, Stop, Workspace};
use super::greedy::{Parameters, construct};
use super::list::{Entry, common_prefix};
use super::mix::{Mix, Move};
use super::moves::Mover;
use super::score::Score;
use super::tables::Tables;

/// How often a list is repaired and played again before it is given up.
const MOST_PLAYS: u32 = 12;
/// How often a list that a run starts from is mended.
const MOST_MENDS: u32 = 40;
/// A play that breaks a rule is mended with this chance, and else given up.
const MENDING: f64 = 0.75;

/// What each entry adds to the energy, as a share of the temperature. There are far more ways to add a useless entry
/// than to drop one, so without this lists would fill with them.
const ENTRY_COST: f64 = 0.5;

/// A violation changes by far more of itself than an objective does, so it gets so many times the heat.
const VIOLATION_HEAT: f64 = 10.0;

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
    mix: Mix,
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
            mix: Mix::new(),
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
        let mut mends = if list.is_empty() { 0 } else { MOST_MENDS };
        for _ in 0..MOST_MENDS + MOST_PLAYS {
            let stop;
            (stop, score) = self.play(tables, Policy { insists: mends > 0, ..Policy::plain(tables) });
            match stop {
                Stop::Short(item) if mends > 0 => {
                    mends -= 1;
                    self.mend(tables, item);
                }
                _ if !self.space.is_repaired => break,
                _ => {}
            }
        }
        self.accept(score);
        self.best.clone_from(&self.current);
    }

    /// By what share of the objective `new` is better than `old`, or of the violation while there is one.
    pub fn gain(&self, old: &Score, new: &Score) -> f64 {
        if old.violation > 0.0 {
            1.0 - new.violation / old.violation
        } else {
            (old.cost - new.cost) / (new.cost - self.baseline).abs().max(1.0)
        }
    }

    /// The list that the greedy rule builds, and about what it comes to.
    pub fn construct(&mut self, tables: &Tables, parameters: &Parameters) -> Solution {
        let policy = Policy {
            provides: parameters.provides,
            expected_end: (parameters.end as u32).min(tables.rules.end),
            ..Policy::plain(tables)
        };
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, (&self.checkpoints[0], &[]));
        let stop = construct(tables, parameters, &mut decoder);
        Solution { score: decoder.score(stop), list: self.space.written.clone() }
    }

    /// Every order that `list` places, with its tick.
    pub fn placements(&mut self, tables: &Tables, list: &[Entry]) -> Vec<Entry> {
        let policy = Policy { supplies: false, provides: false, ..Policy::plain(tables) };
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
        let (old, first_step) = (self.current.score, self.space.steps);
        let tried = self.propose(tables);
        let Cooling { temperature, slope_weight, .. } = self.cooling;
        // Until there is a plan, only the rules count.
        let is_lenient = old.violation > 0.0;
        let energy = |score: &Score| if is_lenient { score.violation } else { score.energy(slope_weight) };
        let size = if is_lenient { VIOLATION_HEAT * old.violation } else { old.cost - self.baseline };
        let heat = temperature * size.abs().max(1.0);
        let threshold = energy(&old) - heat * libm::log(self.random.random());
        let entry_cost = heat * ENTRY_COST;
        let policy = Policy {
            supplies: self.random.random_bool(0.85),
            backdates: self.random.random_bool(0.4),
            provides: self.random.random_bool(0.7),
            insists: self.random.random_bool(0.3),
            expected_end: if tables.target.is_some() { old.cost as u32 } else { tables.horizon },
            is_lenient,
            slope_weight,
            threshold: if is_lenient { f64::INFINITY } else { threshold + 4.0 * entry_cost },
        };
        let score = self.evaluate(tables, policy, |new| {
            let added = new.entries as f64 - old.entries as f64;
            (is_lenient || new.violation == 0.0) && energy(new) + entry_cost * added <= threshold
        });
        if let Some(tried) = tried {
            self.mix.record(tried, score.is_some_and(|new| energy(&new) < energy(&old)), self.space.steps - first_step);
        }
        if let Some(score) = score {
            self.accept(score);
            if score.is_better_than(&self.best.score) {
                self.best.clone_from(&self.current);
            }
        }
        self.cooling.temperature *= self.cooling.rate;
        self.cooling.steps_left = self.cooling.steps_left.saturating_sub(1);
    }

    /// Makes the candidate a neighbour of the current list. Returns the move, unless it mends a broken rule.
    fn propose(&mut self, tables: &Tables) -> Option<Move> {
        let Self { checkpoints, random, candidate, current, mix, space, .. } = self;
        candidate.clone_from(&current.list);
        space.steps += 12 + candidate.len() as u64 / 16;
        let is_mending = current.score.short.is_some() && random.random_bool(0.3);
        let mut mover = Mover { tables, checkpoints, random, list: candidate };
        match current.score.short {
            Some((item, tick)) if is_mending => {
                mover.mend(item, tick);
                None
            }
            _ => Some(mover.perturb(mix)),
        }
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
                self.mend(tables, item);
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

    fn mend(&mut self, tables: &Tables, item: ItemId) {
        let tick = self.space.now.world.tick;
        Mover { tables, checkpoints: &self.checkpoints, random: &mut self.random, list: &mut self.candidate }
            .mend(item, tick);
    }

    fn accept(&mut self, score: Score) {
        self.valid = self.valid.min(common_prefix(&self.candidate, &self.current.list) / STRIDE + 1);
        std::mem::swap(&mut self.current.list, &mut self.candidate);
        self.current.score = score;
    }
}
