//! How sequences are ranked.

use std::cmp::{Ordering, Reverse};

use super::profile::Cost;

/// Chances that differ by no more are equal.
pub(super) const CHANCE_TOLERANCE: f64 = 1e-11;
/// Likewise for hit points.
pub(super) const HP_TOLERANCE: f64 = 1e-9;

/// The chance to kill, and the target's average hit points with their sign changed. More is better in both.
pub(super) type Value = [f64; 2];

#[inline]
fn sign(difference: f64, tolerance: f64) -> Ordering {
    (difference > tolerance).cmp(&(difference < -tolerance))
}

/// By chance, and then by damage.
#[inline]
pub(super) fn compare(a: Value, b: Value) -> Ordering {
    sign(a[0] - b[0], CHANCE_TOLERANCE).then_with(|| sign(a[1] - b[1], HP_TOLERANCE))
}

/// Sorts the best first, without regard to rounding.
pub(super) fn rank([chance, hp]: Value) -> Reverse<[i64; 2]> {
    Reverse([steps(chance, 1e12), -steps(-hp, 1e10)])
}

/// The odd offset keeps round numbers away from the edges between steps.
fn steps(figure: f64, per_unit: f64) -> i64 {
    (figure * per_unit + 0.37) as i64
}

impl Cost {
    /// Fewer deaths, then fewer hit points lost.
    #[inline]
    pub fn is_below(&self, other: &Self) -> bool {
        sign(self.risk - other.risk, CHANCE_TOLERANCE).then_with(|| sign(self.loss - other.loss, HP_TOLERANCE)).is_lt()
    }
}

/// What a sequence achieves; or the most that it may lead to, with its cost so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Score {
    pub value: Value,
    pub cost: Cost,
}

impl Score {
    #[inline]
    pub fn beats(&self, other: &Self) -> bool {
        let verdict = compare(self.value, other.value);
        verdict.is_gt() || verdict.is_eq() && self.cost.is_below(&other.cost)
    }

    /// Whether a sequence with this upper bound and this cost so far can still beat `other`. Later attacks only add to
    /// the risk. They only add to the loss too, unless an attacker can heal, and then the loss has no lower bound.
    #[inline]
    pub fn may_beat(&self, other: &Self, attackers_heal: bool) -> bool {
        let loss = if attackers_heal { f64::MIN } else { self.cost.loss };
        Self { value: self.value, cost: Cost { loss, ..self.cost } }.beats(other)
    }

    /// Sorts the best first, without regard to rounding.
    pub fn order(&self) -> (Reverse<[i64; 2]>, [i64; 2]) {
        (rank(self.value), [steps(self.cost.risk, 1e12), steps(self.cost.loss + 1e6, 1e9)])
    }
}
