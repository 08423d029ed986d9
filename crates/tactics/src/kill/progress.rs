//! The rounds of the search for one target, and what they have established.

use super::approaches::Approaches;
use super::fight_cache::FightCache;
use super::options::Detail;
use super::problem::Problem;
use super::score::{CHANCE_TOLERANCE, Score, compare};
use super::search::Search;
use super::symmetry::Symmetry;
use crate::Attack;
use crate::limits::{Clock, Stopped};

/// How much one round may do.
#[derive(Clone, Copy)]
struct Round {
    /// The nodes kept of each length.
    width: usize,
    /// The multiplications that its bound may cost.
    budget: usize,
}

/// The narrow rounds find a sequence that prunes the wide ones. The last is as wide as memory comfortably allows.
const ROUNDS: [Round; 6] = [
    Round { width: 3, budget: 400_000 },
    Round { width: 100, budget: 400_000 },
    Round { width: 8000, budget: 3_000_000 },
    Round { width: 20_000, budget: 15_000_000 },
    Round { width: 50_000, budget: 60_000_000 },
    Round { width: 120_000, budget: 240_000_000 },
];
/// Once the chance and the damage are proved, only so many rounds in all are spent on lowering the attackers' risk.
const TIE_ROUNDS: usize = 3;

/// With more branchings than this, the attacks are sketched before they are worked out, in case the time runs out.
const QUICK: Detail = Detail::Within(2000);

/// In what respects no sequence is better than the best one found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Settled {
    #[default]
    Nothing,
    /// The chance and the damage.
    Value,
    Everything,
}

#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub attacks: Vec<Attack>,
    score: Option<Score>,
    /// A chance that no sequence exceeds.
    pub bound: f64,
    pub rounds: usize,
    /// The attacks, extensions and layers worked out so far. Tests see by it that a pruning rule has acted.
    pub work: u64,
    settled: Settled,
    is_sketched: bool,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            attacks: Vec::new(),
            score: None,
            bound: 1.0,
            rounds: 0,
            work: 0,
            settled: Settled::Nothing,
            is_sketched: false,
        }
    }
}

impl Progress {
    /// None while the attacks are only a sketch.
    pub fn chance(&self) -> Option<f64> {
        match self.score {
            Some(score) => Some(score.value[0]),
            None if self.attacks.is_empty() => Some(0.0),
            None => None,
        }
    }

    pub fn is_proved(&self) -> bool {
        self.chance().is_some_and(|chance| self.bound <= chance + CHANCE_TOLERANCE)
    }

    pub fn is_finished(&self) -> bool {
        let needed = match self.settled {
            Settled::Nothing => ROUNDS.len(),
            Settled::Value => TIE_ROUNDS,
            Settled::Everything => 0,
        };
        self.rounds >= needed
    }

    /// Runs rounds until it is finished, stopped, or has run `rounds` in all. The progress so far always stands.
    pub fn improve(&mut self, approaches: &Approaches, fight_cache: &FightCache, rounds: usize, clock: Clock) {
        if !approaches.movers.iter().any(|mover| mover.can_attack) {
            (self.bound, self.settled) = (0.0, Settled::Everything);
        } else if self.run(approaches, fight_cache, rounds, clock).is_err() {
            // Whether the time is up or the fights are too large, another try would fare no better.
            self.give_up();
        }
    }

    pub fn give_up(&mut self) {
        self.rounds = ROUNDS.len();
    }

    /// Finds a playable sequence without regard to the help that attackers give each other. It proves nothing.
    fn sketch(&mut self, approaches: &Approaches, fight_cache: &FightCache, clock: Clock) -> Result<(), Stopped> {
        let Round { width, budget } = ROUNDS[0];
        let problem = Problem::new(approaches, Detail::Sketch, fight_cache, clock)?;
        let mut search = Search::new(&problem, fight_cache, None, budget, clock)?;
        search.round(width, budget, clock)?;
        (self.attacks, self.is_sketched) = (search.found.unwrap_or_default(), true);
        Ok(())
    }

    fn run(
        &mut self,
        approaches: &Approaches,
        fight_cache: &FightCache,
        rounds: usize,
        clock: Clock,
    ) -> Result<(), Stopped> {
        let is_first = self.rounds == 0 && !self.is_sketched;
        let with_grace = clock.extended(approaches.settings.grace);
        let clock_of = |round: usize| if round == 0 && is_first { with_grace } else { clock };
        clock_of(self.rounds).check()?;
        let detail = if is_first { QUICK } else { Detail::Within(usize::MAX) };
        let mut problem = match Problem::new(approaches, detail, fight_cache, clock_of(self.rounds)) {
            Err(Stopped) if is_first => return self.sketch(approaches, fight_cache, with_grace),
            problem => problem?,
        };
        self.work += problem.options.work;
        let narrowed = approaches.with_exits_that_matter(&problem.options.decisions.cells());
        if let Some(narrowed) = &narrowed {
            (problem.approaches, problem.symmetry) = (narrowed, Symmetry::new(narrowed, &problem.options));
        }
        let mut search =
            Search::new(&problem, fight_cache, self.score, ROUNDS[self.rounds].budget, clock_of(self.rounds))?;
        while !self.is_finished() && self.rounds < rounds {
            let Round { width, budget } = ROUNDS[self.rounds];
            let dropped = search.round(width, budget, clock_of(self.rounds));
            self.work += std::mem::take(&mut search.work);
            let found = search.found.take();
            // The first exact round replaces a sketch, even if it has found nothing.
            if found.is_some() || self.score.is_none() {
                (self.attacks, self.score) = (found.unwrap_or_default(), Some(search.best));
            }
            self.conclude(search.best, dropped?, problem.attackers_heal);
            self.rounds += 1;
        }
        Ok(())
    }

    /// Takes in a finished round. Each sequence was either tried, or shown to be no better than one that was, or
    /// dropped for lack of room. So none exceeds both `best` and every upper bound in `dropped`.
    fn conclude(&mut self, best: Score, mut dropped: Vec<Score>, attackers_heal: bool) {
        dropped.retain(|upper_bound| upper_bound.may_beat(&best, attackers_heal));
        let highest = dropped.iter().map(|upper_bound| upper_bound.value[0]).fold(best.value[0], f64::max);
        self.bound = self.bound.min(highest);
        let settled = if dropped.is_empty() {
            Settled::Everything
        } else if dropped.iter().any(|upper_bound| compare(upper_bound.value, best.value).is_gt()) {
            Settled::Nothing
        } else {
            Settled::Value
        };
        self.settled = self.settled.max(settled);
    }
}
