//! The rounds of the search for one target, and what they have established.

use super::archive::Archive;
use super::options::Detail;
use super::problem::Problem;
use super::score::{CHANCE_TOLERANCE, Score, compare};
use super::search::Search;
use super::siege::Siege;
use crate::Attack;
use crate::limits::{Clock, Stopped};

/// For each round: the nodes kept of each length, and the multiplications that its bound may cost. The last round is as
/// wide as memory comfortably allows.
const ROUNDS: [(usize, usize); 6] = [
    (3, 400_000),
    (1000, 400_000),
    (3000, 3_000_000),
    (10_000, 15_000_000),
    (30_000, 60_000_000),
    (120_000, 240_000_000),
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
    Harm,
    Everything,
}

#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub attacks: Vec<Attack>,
    score: Option<Score>,
    /// A chance that no sequence exceeds.
    pub bound: f64,
    pub rounds: usize,
    settled: Settled,
    is_sketched: bool,
}

impl Default for Progress {
    fn default() -> Self {
        Self { attacks: Vec::new(), score: None, bound: 1.0, rounds: 0, settled: Settled::Nothing, is_sketched: false }
    }
}

impl Progress {
    /// None while the attacks are only a sketch.
    pub fn chance(&self) -> Option<f64> {
        self.score.map(|score| score.value[0]).or(self.attacks.is_empty().then_some(0.0))
    }

    pub fn is_proved(&self) -> bool {
        self.chance().is_some_and(|chance| self.bound <= chance + CHANCE_TOLERANCE)
    }

    pub fn is_finished(&self) -> bool {
        self.rounds
            >= match self.settled {
                Settled::Nothing => ROUNDS.len(),
                Settled::Harm => TIE_ROUNDS,
                Settled::Everything => 0,
            }
    }

    /// Runs rounds until it is finished, stopped, or has run `rounds` in all. The progress so far always stands.
    pub fn improve(&mut self, siege: &Siege, archive: &Archive, rounds: usize, clock: Clock) {
        if !siege.movers.iter().any(|mover| mover.can_attack) {
            (self.bound, self.settled) = (0.0, Settled::Everything);
        } else if self.run(siege, archive, rounds, clock).is_err() {
            // Whether the time is up or the fights are too large, another try would fare no better.
            self.give_up();
        }
    }

    pub fn give_up(&mut self) {
        self.rounds = ROUNDS.len();
    }

    fn sketch(&mut self, siege: &Siege, archive: &Archive, clock: Clock) -> Result<(), Stopped> {
        let ((width, budget), problem) = (ROUNDS[0], Problem::new(siege, Detail::Sketch, archive, clock)?);
        let mut search = Search::new(&problem, archive, None, budget, clock)?;
        search.round(width, budget, clock)?;
        (self.attacks, self.is_sketched) = (search.found.unwrap_or_default(), true);
        Ok(())
    }

    fn run(&mut self, siege: &Siege, archive: &Archive, rounds: usize, clock: Clock) -> Result<(), Stopped> {
        let is_first = self.rounds == 0 && !self.is_sketched;
        let clock_of = |round: usize| if round == 0 && is_first { clock.with_grace() } else { clock };
        clock_of(self.rounds).check()?;
        let detail = if is_first { QUICK } else { Detail::Within(usize::MAX) };
        let problem = match Problem::new(siege, detail, archive, clock_of(self.rounds)) {
            Err(Stopped) if is_first => return self.sketch(siege, archive, clock.with_grace()),
            problem => problem?,
        };
        let mut search = Search::new(&problem, archive, self.score, ROUNDS[self.rounds].1, clock_of(self.rounds))?;
        while !self.is_finished() && self.rounds < rounds {
            let (width, budget) = ROUNDS[self.rounds];
            let dropped = search.round(width, budget, clock_of(self.rounds));
            let (best, is_sketch) = (search.best, self.score.is_none());
            if let Some(attacks) = search.found.take().or(is_sketch.then(Vec::new)) {
                (self.attacks, self.score) = (attacks, Some(best));
            }
            let mut hopes = dropped?;
            hopes.retain(|hope| hope.may_beat(&best, problem.attackers_heal));
            self.bound = self.bound.min(hopes.iter().map(|hope| hope.value[0]).fold(best.value[0], f64::max));
            self.settled = self.settled.max(match hopes.iter().any(|hope| compare(hope.value, best.value).is_gt()) {
                true => Settled::Nothing,
                false if hopes.is_empty() => Settled::Everything,
                false => Settled::Harm,
            });
            self.rounds += 1;
        }
        Ok(())
    }
}
