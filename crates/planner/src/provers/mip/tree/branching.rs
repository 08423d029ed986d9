//! Chooses the count to branch on: the one whose two sides both lose the most, by trial or by experience.

use super::branch::{Branch, TRUSTED_ERROR};
use super::node::Decision;
use crate::budget::Work;
use crate::model::Incumbent;
use crate::provers::mip::program::{Range, approximate};
use crate::provers::mip::simplex::Ending;

const WHOLE_WITHIN: f64 = 1e-6;
const LEAST_LOSS: f64 = 1e-4;
/// About how many lessons a mean remembers.
const MEMORY: f64 = 30.0;
/// A search that has had this many lessons is a long one, in which good forks are worth more trials.
const LONG_SEARCH: u32 = 2_000;

/// How much is spent on choosing a fork.
struct Care {
    /// A count with this many lessons on each side needs no trial.
    reliable: u32,
    /// The choice ends after this many counts in a row that are no better.
    look_ahead: u32,
    trial_pivots: u64,
}

/// What the objective lost, for each unit that a column was pushed down or up.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    column: usize,
    upwards: bool,
    loss_rate: f64,
}

impl Lesson {
    pub fn new(decision: &Decision, loss: f64) -> Self {
        let loss_rate = loss.max(0.0) / decision.distance.abs().max(0.05);
        Self { column: decision.column, upwards: decision.distance > 0.0, loss_rate }
    }
}

/// For each column and direction, the mean of the recent lessons, and how many there have been.
#[derive(Clone, Debug)]
pub struct Experience {
    means: Vec<[(f64, u32); 2]>,
    total: u32,
    /// The lessons since this copy was made.
    pub news: Vec<Lesson>,
}

impl Experience {
    pub fn new(width: usize) -> Self {
        Self { means: vec![[(0.0, 0); 2]; width], total: 0, news: Vec::new() }
    }

    pub fn learn(&mut self, lesson: Lesson) {
        self.absorb(lesson);
        self.news.push(lesson);
    }

    pub fn absorb(&mut self, lesson: Lesson) {
        let (mean, count) = &mut self.means[lesson.column][usize::from(lesson.upwards)];
        (*count, self.total) = (count.saturating_add(1), self.total.saturating_add(1));
        *mean += (lesson.loss_rate - *mean) / f64::from(*count).min(MEMORY);
    }

    fn care(&self) -> Care {
        if self.total < LONG_SEARCH {
            Care { reliable: 3, look_ahead: 4, trial_pivots: 6 }
        } else {
            Care { reliable: 8, look_ahead: 8, trial_pivots: 16 }
        }
    }

    fn expected_loss(&self, column: usize, distance: f64) -> f64 {
        self.means[column][usize::from(distance > 0.0)].0 * distance.abs()
    }

    fn lessons(&self, column: usize) -> u32 {
        self.means[column][0].1.min(self.means[column][1].1)
    }
}

/// The two sides of a fork.
pub type Fork = [Decision; 2];

pub enum Choice {
    /// Every count that can be trusted is whole.
    Whole,
    Fork(Fork),
    /// A trial proved that one side holds nothing wanted; this is the other.
    Forced(Decision),
}

fn score([down, up]: &Fork) -> f64 {
    // A side that loses next to nothing must not hide that the other is nearly closed.
    let least = LEAST_LOSS.max(0.02 * down.loss.max(up.loss).min(1.0));
    down.loss.max(least) * up.loss.max(least)
}

impl Branch<'_> {
    /// What making every count whole is expected to lose.
    pub fn rounding_loss(&self, experience: &Experience) -> f64 {
        self.fractional_forks(experience).iter().map(|[down, up]| down.loss.min(up.loss)).sum()
    }

    /// Trials end when the branch's work comes to `trials_until`.
    pub fn choose(&mut self, experience: &mut Experience, wanted: i128, trials_until: Work) -> Choice {
        let mut forks = self.fractional_forks(experience);
        let rank = |fork: &Fork| if experience.lessons(fork[0].column) == 0 { f64::INFINITY } else { score(fork) };
        forks.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let (mut best, mut since_better, mut in_trials) = (None::<Fork>, 0, false);
        for mut fork in forks {
            let lessons = experience.lessons(fork[0].column);
            if lessons < experience.care().reliable && self.work() < trials_until {
                if !std::mem::replace(&mut in_trials, true) {
                    self.simplex.begin_trials();
                }
                for side in [1, 0] {
                    if !self.try_side(&mut fork[side], experience, wanted) {
                        return Choice::Forced(fork[1 - side]);
                    }
                }
            }
            if best.as_ref().is_none_or(|best| score(&fork) > score(best)) {
                (best, since_better) = (Some(fork), 0);
            } else if lessons > 0 {
                since_better += 1;
            }
            if since_better >= experience.care().look_ahead {
                break;
            }
        }
        best.map_or(Choice::Whole, Choice::Fork)
    }

    /// The whole number below a column's value, if that value can be trusted to be no whole number.
    pub fn whole_below(&self, column: usize) -> Option<i128> {
        let (value, error) = (self.value(column), self.error_of(column));
        let whole = (value as i64).saturating_sub((value < 0.0).into());
        let fraction = value - whole as f64;
        let is_fractional = fraction.min(1.0 - fraction) >= WHOLE_WITHIN + error && error <= TRUSTED_ERROR;
        let Range { least, most } = self.domain.ranges()[column];
        let above_least = || value - approximate(least.saturating_sub(self.origin_of(column)));
        if !is_fractional
            && self.program.columns[column].is_key
            && least < most
            && (f64::MIN_POSITIVE..0.5).contains(&above_least())
        {
            return Some(least);
        }
        is_fractional.then(|| self.origin_of(column) + i128::from(whole))
    }

    fn fractional_forks(&self, experience: &Experience) -> Vec<Fork> {
        let fork = |column: usize| {
            let below = self.whole_below(column)?;
            let fraction = self.value(column) - approximate(below - self.origin_of(column));
            let Range { least, most } = self.domain.ranges()[column];
            let side = |range, distance| Decision {
                column,
                range,
                distance,
                loss: experience.expected_loss(column, distance),
            };
            let sides = [side(Range::at_most(below), -fraction), side(Range::at_least(below + 1), 1.0 - fraction)];
            (least <= below && below < most).then_some(sides)
        };
        let columns = (0..self.program.width()).filter(|&column| self.program.is_counted(column));
        columns.filter(|&column| Some(column) != self.scaled.objective_column).filter_map(fork).collect()
    }

    /// Measures what a side loses. Returns false if it is proved to hold nothing wanted.
    fn try_side(&mut self, side: &mut Decision, experience: &mut Experience, wanted: i128) -> bool {
        let (cost, cutoff) = (self.simplex.cost(), self.cutoff(wanted));
        let bounds = self.bounds(side.column, self.domain.ranges()[side.column].within(side.range));
        let ending = self.simplex.trial(side.column, bounds, cutoff, experience.care().trial_pivots);
        let is_dead = matches!(ending, Ending::Infeasible | Ending::Cutoff);
        let reached = if is_dead && wanted != Incumbent::ANYTHING { cutoff } else { self.simplex.cost() };
        side.loss = (reached - cost).max(0.0) * self.scaled.objective_unit;
        experience.learn(Lesson::new(side, side.loss));
        let mut may_live = true;
        if is_dead {
            let mark = self.domain.mark();
            may_live = self.domain.narrow(side.column, side.range).is_ok()
                && self.certify(ending, wanted, false).bound >= wanted;
            self.domain.go_back(mark);
        }
        self.simplex.end_trials();
        may_live
    }

    /// A fork on the earliest open count, for when the relaxation has nothing to say. `None` if all are settled.
    pub fn plain_fork(&self) -> Option<Fork> {
        let is_open = |&column: &usize| self.program.is_counted(column) && !self.domain.ranges()[column].is_fixed();
        let column = (0..self.program.width()).find(is_open)?;
        let (value, range) =
            (self.nearest(column).min(self.program.columns[column].ceiling - 1), self.domain.ranges()[column]);
        let below = if value < range.most { value.max(range.least) } else { value - 1 };
        let side = |range, loss| Decision { column, range, distance: 0.0, loss };
        let (down, up) = if value == below { (0.0, LEAST_LOSS) } else { (LEAST_LOSS, 0.0) };
        Some([side(Range::at_most(below), down), side(Range::at_least(below + 1), up)])
    }
}
