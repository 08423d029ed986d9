//! The search for the best sequence.
//!
//! Each round extends sequences one attack at a time, and keeps only so many of each length, those with the highest
//! bounds. If no sequence that it had to drop could have beaten the best one found, that is the proof. If one could, its
//! bound is a true bound, and the next round is wider.

use super::beam::{Beam, CHANCE_TOLERANCE, Dominance, Node, Score};
use super::bound::{Bound, Detail, Stock};
use super::layout::{Layout, Marshal, Step};
use super::mixer::Mixer;
use super::problem::Problem;
use super::siege::Siege;
use super::table::{START, Share};
use crate::Attack;
use crate::limits::{Clock, Stopped};

/// For each round: the sequences kept of each length, and the multiplications that its bound may cost.
const ROUNDS: [(usize, usize); 6] = [
    (4, 100_000),
    (64, 500_000),
    (512, 4_000_000),
    (4096, 30_000_000),
    (32_768, 200_000_000),
    (262_144, 1_000_000_000),
];
/// Once the chance is proved, only so many rounds are spent on settling ties.
const TIE_ROUNDS: usize = 3;

/// What the rounds so far have established.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub attacks: Vec<Attack>,
    score: Option<Score>,
    /// A chance that no sequence exceeds.
    pub bound: f64,
    rounds: usize,
    /// Whether no sequence is better in any respect.
    settled: bool,
}

impl Default for Progress {
    fn default() -> Self {
        Self { attacks: Vec::new(), score: None, bound: 1.0, rounds: 0, settled: false }
    }
}

impl Progress {
    pub fn chance(&self) -> f64 {
        self.score.map_or(0.0, |score| score.value[0])
    }

    pub fn is_proved(&self) -> bool {
        self.bound <= self.chance() + CHANCE_TOLERANCE
    }

    pub fn is_finished(&self) -> bool {
        self.settled || self.rounds >= if self.is_proved() { TIE_ROUNDS } else { ROUNDS.len() }
    }

    /// Runs rounds until it is finished, stopped, or has run `rounds` in all.
    pub fn improve(&mut self, siege: &Siege, rounds: usize, clock: Clock) -> Result<(), Stopped> {
        let clock_of = |round: usize| if round == 0 { clock.with_grace() } else { clock };
        clock_of(self.rounds).check()?;
        let problem = Problem::new(siege, clock_of(self.rounds))?;
        let idle = Score { value: [0.0, -problem.table.hp(START)], ..Score::default() };
        let mut search = Search {
            bound: Bound::new(&problem, Detail::affordable(&problem, ROUNDS[self.rounds].1)),
            marshal: Marshal::new(&problem),
            mixer: Mixer::new(&problem.table),
            dominance: Dominance::Equal,
            best: self.score.unwrap_or(idle),
            found: None,
            problem: &problem,
        };
        while !self.is_finished() && self.rounds < rounds {
            let dropped = search.round(self.rounds, clock_of(self.rounds));
            self.score = Some(search.best);
            self.attacks = search.take_attacks().unwrap_or(std::mem::take(&mut self.attacks));
            let hopes: Vec<Score> =
                dropped?.into_iter().filter(|hope| hope.may_beat(&search.best, problem.attackers_heal)).collect();
            self.bound = self.bound.min(hopes.iter().map(|hope| hope.value[0]).fold(search.best.value[0], f64::max));
            self.settled = hopes.is_empty();
            self.rounds += 1;
        }
        Ok(())
    }
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    bound: Bound<'a>,
    marshal: Marshal<'a>,
    mixer: Mixer<'a>,
    dominance: Dominance,
    best: Score,
    /// The steps of `best`, if this search found it.
    found: Option<Vec<Step>>,
}

impl<'a> Search<'a> {
    /// Gives the best hope that was dropped at each length.
    fn round(&mut self, round: usize, clock: Clock) -> Result<Vec<Score>, Stopped> {
        let (problem, (width, budget)) = (self.problem, ROUNDS[round]);
        let detail = Detail::affordable(problem, budget);
        if detail != self.bound.detail {
            self.bound = Bound::new(problem, detail);
        }
        if round > 0 && self.dominance == Dominance::Equal {
            self.dominance = Dominance::of(problem);
        }
        let mut nodes = vec![Node {
            steps: Default::default(),
            layout: Layout::start(problem.siege),
            stock: Stock::default(),
            shares: [Share { state: START, lost: 0, chance: 1.0 }].into(),
            hope: Score { value: [1.0, 0.0], ..Score::default() },
        }];
        let (mut dropped, mut steps) = (Vec::new(), Vec::new());
        for length in 0..problem.depth {
            let mut beam = Beam::new(problem, self.dominance, width);
            for node in &nodes {
                clock.check()?;
                if length == 0 || node.hope.may_beat(&self.best, problem.attackers_heal) {
                    self.marshal.steps(&node.layout, &mut steps);
                    self.mixer.start(&node.shares);
                    steps.iter().try_for_each(|&step| self.extend(node, length, step, &mut beam, clock))?;
                }
            }
            nodes = beam.take(&self.best);
            dropped.extend(beam.dropped);
        }
        Ok(dropped)
    }

    /// Tries one step with each weapon.
    fn extend(
        &mut self,
        node: &Node,
        length: usize,
        step: Step,
        beam: &mut Beam<'a>,
        clock: Clock,
    ) -> Result<(), Stopped> {
        let (problem, siege, slot) = (self.problem, self.problem.siege, usize::from(step.slot));
        let Some(choice) = &problem.options.choices[usize::from(step.mover)][slot] else { return Ok(()) };
        let layout = node.layout.after(siege, step);
        let assaults = |lost: u8| choice.resolve(siege, &|cell| layout.who(siege, cell, lost));
        let is_missed = problem.noticed[usize::from(step.mover)] || problem.watched_slots >> slot & 1 == 1;
        let loss = if is_missed && length + 1 < problem.depth { 1 << slot } else { 0 };
        let stock = self.bound.after(node.stock, step.mover, slot);
        for weapon in 0..assaults(0).len() {
            let Some(mixed) = self.mixer.mix(|lost| assaults(lost)[weapon], loss) else { continue };
            let mut steps = node.steps;
            steps[length] = step.with_weapon(weapon);
            let value = if length + 1 < problem.depth {
                self.bound.of(stock, self.mixer.shares(mixed), clock)?
            } else {
                self.mixer.value(mixed)
            };
            if !(Score { value, cost: node.hope.cost }).may_beat(&self.best, true) {
                continue;
            }
            let cost = self.mixer.cost(node.hope.cost);
            let score = Score { value: self.mixer.value(mixed), cost };
            if score.beats(&self.best) {
                (self.best, self.found) = (score, Some(steps[..=length].to_vec()));
            }
            let hope = Score { value, cost };
            if length + 1 < problem.depth && hope.may_beat(&self.best, problem.attackers_heal) && beam.admits(&hope) {
                beam.add(Node { steps, layout, stock, shares: self.mixer.keep(mixed), hope }, &self.best);
            }
        }
        Ok(())
    }

    fn take_attacks(&mut self) -> Option<Vec<Attack>> {
        let siege = self.problem.siege;
        let mut layout = Layout::start(siege);
        let describe = |step: Step| {
            let attack = layout.describe(siege, step);
            layout = layout.after(siege, step);
            attack
        };
        Some(self.found.take()?.into_iter().map(describe).collect())
    }
}
