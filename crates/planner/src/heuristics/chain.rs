//! One Markov chain of the annealing: its present list, and how it judges a neighbour.

use std::ops::Range;

use rand::Rng;
use warcouncil_economy::{Placement, Plan, Tick};

use super::cooling::{Acceptance, Cooling, Strictness};
use super::decoder::{BATCH, Checkpoint, Decoder, Pacing, Policy, STRIDE, Stop, Workspace};
use super::greedy::{Parameters, construct, invest_more};
use super::list::{Entry, common_prefix, common_suffix};
use super::mix::{Mix, Move};
use super::moves::Mover;
use super::race::Race;
use super::score::{Score, Shortage};
use super::tables::Tables;
use super::{Random, log_uniform};

/// How often a list is repaired and played again before it is given up.
const MOST_PLAYS: u32 = 12;
/// How often a list that a run starts from is mended.
const MOST_MENDS: u32 = 40;
/// Nor is it played again after this many steps, since the limits of a search are only looked at between lists.
const MOST_STEPS: u64 = 1_000_000;
/// A neighbour that needs many suppliers is seldom any good. Each may have this many, and a few may have far more.
const FEWEST_REPAIRS: f64 = 2.0;
/// A play that breaks a rule is mended with this chance, and else given up.
const MENDING: f64 = 0.75;

/// In a soft step, a list that gains but pays too much for it is mended with this chance.
const SOFT_MENDING: f64 = 0.4;
/// The chance that a neighbour is raced against the current list, and the patience then.
const RACING: f64 = 0.9;
const PATIENCE: Range<f64> = 3.0..16.0;

/// A kick, the forced change of iterated local search, takes the best of this many tries.
const KICK_TRIES: u32 = 30;

/// A list as it was played, and what it came to.
#[derive(Clone, Default)]
pub struct Solution {
    pub list: Vec<Entry>,
    pub score: Score,
}

/// A number of one order that a run keeps to.
///
/// Another strategy is mostly worse until much else is fitted to it. A quota holds a run there for long enough.
#[derive(Clone, Copy)]
pub struct Quota {
    pub order: usize,
    pub least: i64,
    pub most: i64,
}

pub struct Chain {
    pub quota: Option<Quota>,
    /// See [`Policy::most_starved`].
    pub most_starved: u32,
    pub random: Random,
    pub space: Workspace,
    pub current: Solution,
    /// The best of the present run.
    pub best: Solution,
    pub cooling: Cooling,
    /// The cost of ordering nothing, from which the size of a value is measured.
    pub baseline: f64,
    /// How often a neighbour has run short of something.
    pub shortages: u64,
    /// Those of the current list, of which the first `valid` are up to date.
    checkpoints: Vec<Checkpoint>,
    valid: usize,
    candidate: Vec<Entry>,
    pub mix: Mix,
}

impl Chain {
    pub fn new(tables: &Tables, random: Random) -> Self {
        let mut chain = Self {
            quota: None,
            most_starved: u32::MAX,
            random,
            space: Workspace::default(),
            current: Solution::default(),
            best: Solution::default(),
            cooling: Cooling::default(),
            baseline: tables.rules.first_tick.into(),
            shortages: 0,
            checkpoints: vec![Checkpoint::start(tables)],
            valid: 1,
            candidate: Vec::new(),
            mix: Mix::new(tables),
        };
        chain.start_from(tables, &[]);
        if tables.target.is_none() {
            chain.baseline = chain.current.score.cost;
        }
        chain
    }

    /// Makes `list` the current one and the best, whatever it comes to.
    pub fn start_from(&mut self, tables: &Tables, list: &[Entry]) {
        (self.candidate, self.quota) = (list.to_vec(), None);
        let mut score = Score::default();
        let last_step = self.space.steps + MOST_STEPS;
        let mut mends = if list.is_empty() { 0 } else { MOST_MENDS };
        for _ in 0..MOST_MENDS + MOST_PLAYS {
            let stop;
            (stop, score) = self.play(tables, Policy { insists: mends > 0, ..self.plain_policy(tables) });
            match stop {
                _ if self.space.steps > last_step => break,
                Stop::Short(shortage) if mends > 0 => {
                    mends -= 1;
                    self.mend(tables, shortage);
                }
                _ if !self.space.is_repaired => break,
                _ => {}
            }
        }
        self.accept(score);
        self.best.clone_from(&self.current);
    }

    /// Changes the current list, however much worse that makes it, so that it has more or fewer of a random order.
    /// If that succeeds, the count becomes the quota, and the result the best.
    pub fn kick(&mut self, tables: &Tables) {
        let (order, is_more) = (self.random.random_range(0..tables.orders.len()), self.random.random_bool(0.7));
        let placed = self.placements(tables, &self.current.list.clone());
        let count: i64 = placed.iter().filter(|it| it.order() == order).map(|it| i64::from(it.count)).sum();
        let step = 1 + self.random.random_range(0..=count / 3);
        let (least, most) = if is_more || count == 0 { (count + step, i64::MAX) } else { (0, count - step) };
        self.quota = Some(Quota { order, least, most });
        let mut best: Option<Solution> = None;
        let last_step = self.space.steps + MOST_STEPS;
        for _ in 0..KICK_TRIES {
            if self.space.steps > last_step {
                break;
            }
            self.candidate.clone_from(&self.current.list);
            let Self { checkpoints, random, candidate, .. } = self;
            Mover { tables, checkpoints, random, list: candidate }
                .change_count(order, if least > 0 { step } else { -step });
            let (insists, expected_end) = (self.random.random(), self.expected_end(tables));
            let policy = Policy { insists, expected_end, strictness: Strictness::Strict, ..self.plain_policy(tables) };
            let is_best =
                |new: &Score| new.violation == 0.0 && best.as_ref().is_none_or(|it| new.is_better_than(&it.score));
            if let Some(score) = self.evaluate(tables, policy, is_best) {
                best = Some(Solution { list: self.candidate.clone(), score });
            }
        }
        let Some(best) = best else {
            self.quota = None;
            return;
        };
        self.candidate.clone_from(&best.list);
        self.accept(best.score);
        self.best = best;
    }

    fn plain_policy(&self, tables: &Tables) -> Policy {
        Policy { most_starved: self.most_starved, ..Policy::plain(tables) }
    }

    fn expected_end(&self, tables: &Tables) -> u32 {
        if tables.target.is_some() { self.current.score.cost as u32 } else { tables.horizon }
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
            ..self.plain_policy(tables)
        };
        self.build(tables, policy, |decoder| construct(tables, parameters, decoder))
    }

    /// The list that `player` writes from the start of the game, and about what it comes to.
    fn build(&mut self, tables: &Tables, policy: Policy, player: impl FnOnce(&mut Decoder) -> Stop) -> Solution {
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, &self.checkpoints[0], &[]);
        let stop = player(&mut decoder);
        Solution { score: decoder.score(stop), list: self.space.written.clone() }
    }

    /// `opening`, followed by `count` more investments by the greedy rule.
    pub fn invest_after(
        &mut self,
        tables: &Tables,
        parameters: &Parameters,
        opening: &[Entry],
        count: usize,
    ) -> Vec<Entry> {
        let policy = Policy { expected_end: self.expected_end(tables), ..self.plain_policy(tables) };
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, &self.checkpoints[0], &[]);
        // Whatever stops the play stops the list that this becomes part of too, and is mended there.
        if opening.iter().all(|&entry| decoder.enter(entry).is_ok()) {
            _ = invest_more(tables, parameters, &mut decoder, count);
        }
        self.space.written.clone()
    }

    /// The list that one way of following a sketch gives, and about what it comes to.
    pub fn follow(&mut self, tables: &Tables, sketch: &[Entry], pacing: Pacing) -> Solution {
        self.build(tables, self.plain_policy(tables), |decoder| decoder.follow(sketch, pacing))
    }

    /// Every order that `list` places, with its tick.
    pub fn placements(&mut self, tables: &Tables, list: &[Entry]) -> Vec<Entry> {
        let policy = Policy { supplies: false, provides: false, ..Policy::plain(tables) };
        self.space.log = Some(Vec::new());
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, &self.checkpoints[0], &[]);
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
        if self.candidate.len() == self.current.list.len()
            && common_prefix(&self.candidate, &self.current.list) == self.candidate.len()
        {
            return;
        }
        let test = self.cooling.acceptance(&old, self.best.score.violation == 0.0, self.baseline, &mut self.random);
        let policy = self.prepare(tables, &test);
        let score = self.evaluate(tables, policy, |new| test.accepts(new));
        if let Some(tried) = tried {
            let gain = score.map_or(0.0, |new| (test.energy - test.energy_of(&new)) / test.heat);
            self.mix.record(tried, gain, self.space.steps - first_step);
        }
        if let Some(score) = score {
            self.accept(score);
            if score.is_better_than(&self.best.score) {
                self.best.clone_from(&self.current);
            }
        }
        self.cooling.advance(test.strictness, &old);
    }

    /// Draws how the candidate is to be played and repaired.
    fn prepare(&mut self, tables: &Tables, test: &Acceptance) -> Policy {
        let new = self.candidate.iter().filter(|entry| entry.is_new);
        let repairs = FEWEST_REPAIRS + new.map(|entry| f64::from(entry.count.min(BATCH))).sum::<f64>();
        if self.cooling.is_prudent {
            let shared = common_prefix(&self.candidate, &self.current.list);
            for entry in &mut self.candidate[shared..] {
                entry.is_new = true;
            }
        }
        let (is_lenient, expected_end) = (test.strictness == Strictness::Lenient, self.expected_end(tables));
        let mut race = Race::NONE;
        if !is_lenient && self.random.random_bool(RACING) {
            // A lag of the whole game is taken to lose the whole objective.
            let loss = (test.threshold + test.entry_cost - test.energy) / test.size;
            let span = f64::from(expected_end.saturating_sub(tables.rules.first_tick));
            race = Race::new(loss * span, log_uniform(&mut self.random, PATIENCE) as u32);
        }
        Policy {
            supplies: self.random.random_bool(0.85),
            backdates: self.random.random_bool(0.4),
            pulls: self.random.random_bool(0.5),
            provides: self.random.random_bool(0.7),
            insists: self.random.random_bool(0.3),
            expected_end,
            strictness: test.strictness,
            race,
            slope_weight: self.cooling.slope_weight,
            threshold: if is_lenient { f64::INFINITY } else { test.threshold + 4.0 * test.entry_cost },
            most_repairs: if is_lenient { u32::MAX } else { (repairs / self.random.random::<f64>().sqrt()) as u32 },
            most_starved: self.most_starved,
        }
    }

    /// Makes the candidate a neighbour of the current list. Returns the move, unless it mends a broken rule.
    fn propose(&mut self, tables: &Tables) -> Option<Move> {
        let Self { checkpoints, random, candidate, current, mix, space, .. } = self;
        candidate.clone_from(&current.list);
        space.steps += 12 + candidate.len() as u64 / 16;
        let shortage = current.score.shortage;
        let is_mending = shortage.is_some() && random.random_bool(0.3);
        let mut mover = Mover { tables, checkpoints, random, list: candidate };
        match shortage {
            Some(shortage) if is_mending => {
                mover.mend(shortage);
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
        let last_step = self.space.steps + MOST_STEPS;
        for _ in 0..MOST_PLAYS {
            if self.space.steps > last_step {
                break;
            }
            let (stop, score) = self.play(tables, policy);
            let is_backdated = self.space.backdated > 0 && stop != Stop::Abandoned;
            policy.backdates = false;
            self.shortages += u64::from(matches!(stop, Stop::Short(_)));
            if stop == Stop::Abandoned && policy.strictness != Strictness::Lenient {
                return None;
            } else if let Stop::Short(shortage) = stop
                && self.random.random_bool(MENDING)
            {
                self.mend(tables, shortage);
            } else if !is_backdated && !is_acceptable(&score) {
                let gains = policy.strictness == Strictness::Soft && score.cost < self.current.score.cost;
                match score.shortage {
                    Some(shortage) if gains && self.random.random_bool(SOFT_MENDING) => self.mend(tables, shortage),
                    Some(_) | None => return None,
                }
            } else if !self.space.is_repaired {
                let placed = &self.space.now.world.placed;
                let meets_quota = self.quota.is_none_or(|it| (it.least..=it.most).contains(&placed[it.order]));
                return meets_quota.then_some(score);
            }
        }
        None
    }

    /// Plays the candidate from the last checkpoint before its first change, and rewrites it as it was played.
    fn play(&mut self, tables: &Tables, policy: Policy) -> (Stop, Score) {
        let Self { checkpoints, valid, candidate, .. } = self;
        let shared = common_prefix(candidate, &self.current.list);
        let first = (shared / STRIDE).min(*valid - 1);
        let (from, prefix) = (&checkpoints[first], &self.current.list[..first * STRIDE]);
        let mut decoder = Decoder::new(tables, &mut self.space, &mut self.random, policy, from, prefix);
        let (mut index, mut race) = (first * STRIDE, policy.race);
        let unchanged = candidate.len() - common_suffix(&candidate[shared..], &self.current.list[shared..]);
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
            if index >= unchanged
                && let Some(played) = decoder.space.written.last()
                && race.is_lost(played, &self.current.list[self.current.list.len() + index - candidate.len()])
            {
                break Stop::Abandoned;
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

    fn mend(&mut self, tables: &Tables, shortage: Shortage) {
        Mover { tables, checkpoints: &self.checkpoints, random: &mut self.random, list: &mut self.candidate }
            .mend(shortage);
    }

    fn accept(&mut self, score: Score) {
        self.valid = self.valid.min(common_prefix(&self.candidate, &self.current.list) / STRIDE + 1);
        std::mem::swap(&mut self.current.list, &mut self.candidate);
        self.current.score = score;
    }
}
