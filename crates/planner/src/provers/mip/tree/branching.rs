//! Reliability branching: picks the column whose two children both lose the most.
//!
//! The losses come from pseudocosts, or from strong branching while a column has too few observations. The choice
//! affects only speed, since `≤ n` and `≥ n + 1` together keep every whole value.

use super::node::Decision;
use super::pseudocosts::Pseudocosts;
use super::subproblem::Subproblem;
use crate::budget::Work;
use crate::model::Incumbent;
use crate::provers::mip::program::{Range, approximate};
use crate::provers::mip::simplex::LpStatus;

const INTEGRALITY_TOLERANCE: f64 = 1e-6;
/// A value can tell whole from fractional while its rounding error is below this.
const TRUSTED_ERROR: f64 = 1e-3;
const LEAST_LOSS: f64 = 1e-4;
/// A search with this many observations is a long one, in which a good choice is worth more strong branching.
const LONG_SEARCH: u32 = 2_000;

struct StrongBranchingLimits {
    /// A column with this many observations in each direction is judged by its pseudocosts.
    reliability: u32,
    /// The choice ends after this many columns in a row that are no better.
    look_ahead: u32,
    /// For each child.
    pivots: u64,
}

impl StrongBranchingLimits {
    fn given(pseudocosts: &Pseudocosts) -> Self {
        if pseudocosts.total() < LONG_SEARCH {
            Self { reliability: 1, look_ahead: 3, pivots: 4 }
        } else {
            Self { reliability: 8, look_ahead: 8, pivots: 16 }
        }
    }
}

/// A column's range, split in two.
#[derive(Clone, Copy)]
pub struct Branching {
    pub down: Decision,
    pub up: Decision,
}

impl Branching {
    fn column(&self) -> usize {
        self.down.column
    }

    /// The product rule.
    fn score(&self) -> f64 {
        let Self { down, up } = self;
        // A child that loses next to nothing must not hide that the other is nearly pruned.
        let least = LEAST_LOSS.max(0.02 * down.loss.max(up.loss).min(1.0));
        down.loss.max(least) * up.loss.max(least)
    }
}

pub enum Choice {
    /// Every column whose value can be trusted is whole.
    Integral,
    Branch(Branching),
    /// Strong branching proved that one child holds nothing wanted; this is the other.
    Forced(Decision),
}

impl Subproblem<'_> {
    /// What making every count whole is expected to lose.
    pub fn rounding_loss(&self, pseudocosts: &Pseudocosts) -> f64 {
        self.candidates(pseudocosts).iter().map(|Branching { down, up }| down.loss.min(up.loss)).sum()
    }

    /// Strong branching stops when the subproblem's work comes to `work_limit`.
    pub fn choose_branching(&mut self, pseudocosts: &mut Pseudocosts, wanted: i128, work_limit: Work) -> Choice {
        let mut candidates = self.candidates(pseudocosts);
        // Columns about which nothing is known go first.
        let rank = |it: &Branching| if pseudocosts.reliability(it.column()) == 0 { f64::INFINITY } else { it.score() };
        candidates.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let mut best: Option<Branching> = None;
        let mut since_better = 0;
        let mut is_vertex_saved = false;
        for mut candidate in candidates {
            let reliability = pseudocosts.reliability(candidate.column());
            if reliability < StrongBranchingLimits::given(pseudocosts).reliability && self.work() < work_limit {
                if !is_vertex_saved {
                    self.simplex.save_vertex();
                    is_vertex_saved = true;
                }
                if self.strong_branching_prunes(&mut candidate.up, pseudocosts, wanted) {
                    return Choice::Forced(candidate.down);
                }
                if self.strong_branching_prunes(&mut candidate.down, pseudocosts, wanted) {
                    return Choice::Forced(candidate.up);
                }
            }
            if best.is_none_or(|best| candidate.score() > best.score()) {
                best = Some(candidate);
                since_better = 0;
            } else if reliability > 0 {
                since_better += 1;
            }
            if since_better >= StrongBranchingLimits::given(pseudocosts).look_ahead {
                break;
            }
        }
        best.map_or(Choice::Integral, Choice::Branch)
    }

    /// The whole number below a column's value, if that value can be trusted to be a fraction.
    pub fn floor_if_fractional(&self, column: usize) -> Option<i128> {
        let (value, error) = (self.value(column), self.error_of(column));
        let floor = (value as i64).saturating_sub((value < 0.0).into());
        let fraction = value - floor as f64;
        if fraction.min(1.0 - fraction) >= INTEGRALITY_TOLERANCE + error && error <= TRUSTED_ERROR {
            return Some(self.origin_of(column) + i128::from(floor));
        }
        // In a big-M row, a fraction within the tolerance can still let whole orders through.
        let Range { least, most } = self.domain.ranges()[column];
        if self.program.columns[column].opens_big_m_row && least < most {
            let above_least = value - approximate(least.saturating_sub(self.origin_of(column)));
            if (f64::MIN_POSITIVE..0.5).contains(&above_least) {
                return Some(least);
            }
        }
        None
    }

    /// A branching for each fractional column, with the losses that the pseudocosts expect.
    fn candidates(&self, pseudocosts: &Pseudocosts) -> Vec<Branching> {
        let mut candidates = Vec::new();
        for column in self.program.branching_columns().filter(|&it| Some(it) != self.scaled.objective_column) {
            let Some(floor) = self.floor_if_fractional(column) else { continue };
            let Range { least, most } = self.domain.ranges()[column];
            if !(least..most).contains(&floor) {
                continue;
            }
            let fraction = self.value(column) - approximate(floor - self.origin_of(column));
            let child = |range, distance| Decision {
                column,
                range,
                distance,
                loss: pseudocosts.expected_loss(column, distance),
            };
            candidates.push(Branching {
                down: child(Range::at_most(floor), -fraction),
                up: child(Range::at_least(floor + 1), 1.0 - fraction),
            });
        }
        candidates
    }

    /// Measures what a child loses in a few pivots. Returns whether it is proved to hold nothing wanted.
    ///
    /// The pivots only suggest that. The proof is a safe bound from their duals, on the child's exact ranges.
    fn strong_branching_prunes(&mut self, child: &mut Decision, pseudocosts: &mut Pseudocosts, wanted: i128) -> bool {
        let (cost, cutoff) = (self.simplex.cost(), self.cutoff(wanted));
        let bounds = self.bounds(child.column, self.domain.ranges()[child.column].within(child.range));
        let most_pivots = StrongBranchingLimits::given(pseudocosts).pivots;
        let status = self.simplex.strong_branch(child.column, bounds, cutoff, most_pivots);
        let looks_pruned = matches!(status, LpStatus::Infeasible | LpStatus::Cutoff);
        let reached = if looks_pruned && wanted != Incumbent::ANYTHING { cutoff } else { self.simplex.cost() };
        child.loss = (reached - cost).max(0.0) * self.scaled.objective_unit;
        pseudocosts.observe(child, child.loss);
        let mut is_pruned = false;
        if looks_pruned {
            let mark = self.domain.mark();
            is_pruned = self.domain.narrow(child.column, child.range).is_err()
                || self.safe_bound(status, wanted, false).bound < wanted;
            self.domain.backtrack(mark);
        }
        self.simplex.restore_vertex();
        is_pruned
    }

    /// A branching on the earliest open column, for when the relaxation has nothing to say. `None` if all are fixed.
    pub fn first_open_branching(&self) -> Option<Branching> {
        let column = self.program.branching_columns().find(|&column| !self.domain.ranges()[column].is_fixed())?;
        let range = self.domain.ranges()[column];
        let value = self.nearest(column).min(self.program.columns[column].ceiling - 1);
        let split = if value < range.most { value.max(range.least) } else { value - 1 };
        // The child that holds the relaxation's value goes first.
        let (down_loss, up_loss) = if value == split { (0.0, LEAST_LOSS) } else { (LEAST_LOSS, 0.0) };
        Some(Branching {
            down: Decision { loss: down_loss, ..Decision::plain(column, Range::at_most(split)) },
            up: Decision { loss: up_loss, ..Decision::plain(column, Range::at_least(split + 1)) },
        })
    }
}
