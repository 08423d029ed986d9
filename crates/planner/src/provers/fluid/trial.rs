//! Strong branching, done lazily: splits are tried in the order of their promise, until one has kept it.
//!
//! Nothing here proves anything. Both sides of any one split hold every plan of the node.

use super::branching::{Side, Split};

/// The most splits that are tried for one node.
const MOST_TRIED: usize = 4;
/// A split is good enough if it scores this share of what the next one promises.
const GOOD_ENOUGH: f64 = 0.5;
/// A side that loses nothing counts as losing this share of what the other does.
const LEAST_SHARE: f64 = 0.01;
/// An estimate is believed as much as this many observations, and is corrected by at most this factor.
const PRIOR: f64 = 0.3;
const WIDEST_RATIO: f64 = 100.0;

/// For each order and side, what splits on it have really lost for each unit of their estimates.
pub struct Pseudocosts {
    /// The sum of the logarithms of those ratios, and their number.
    ratios: Vec<[(f64, f64); 2]>,
}

impl Pseudocosts {
    pub fn new(order_count: usize) -> Self {
        Self { ratios: vec![[(0.0, PRIOR); 2]; order_count] }
    }

    fn observe(&mut self, split: &Split, side: Side, loss: f64) {
        let ratio = loss / split.losses[side as usize];
        if !ratio.is_nan() {
            let (sum, count) = &mut self.ratios[split.at.order][side as usize];
            *sum += libm::log(ratio.clamp(WIDEST_RATIO.recip(), WIDEST_RATIO));
            *count += 1.0;
        }
    }

    fn expected(&self, split: &Split) -> [f64; 2] {
        let ratios = self.ratios[split.at.order];
        [0, 1].map(|side| split.losses[side] * libm::exp(ratios[side].0 / ratios[side].1))
    }
}

/// A split whose sides have been solved.
struct Tried<Child> {
    score: f64,
    children: [Child; 2],
}

/// A split whose sides are being solved, the one that should lose less first.
struct Current<Child> {
    split: Split,
    side: Side,
    /// The other side and its loss, once it is solved.
    first: Option<(Child, f64)>,
}

pub enum Next<Child> {
    Solve(Split, Side),
    Branch([Child; 2]),
    NoSplit,
}

/// The choice of a split for one node.
pub struct Trial<Child> {
    untried: Vec<Split>,
    tries_left: usize,
    /// A side that loses this much is excluded, so losing more is no better.
    gap: f64,
    current: Option<Current<Child>>,
    best: Option<Tried<Child>>,
}

impl<Child> Trial<Child> {
    pub fn new(splits: Vec<Split>, gap: f64) -> Self {
        Self { untried: splits, tries_left: MOST_TRIED, gap, current: None, best: None }
    }

    /// The product rule.
    fn score(&self, losses: [f64; 2]) -> f64 {
        let [one, other] = losses.map(|loss| loss.max(0.0).min(self.gap));
        one.max(other) * one.min(other).max(LEAST_SHARE * one.max(other))
    }

    /// The place and the expected score of the most promising split that may still be tried.
    fn most_promising(&self, pseudocosts: &Pseudocosts) -> Option<(usize, f64)> {
        if self.tries_left == 0 {
            return None;
        }
        let scores = self.untried.iter().map(|split| self.score(pseudocosts.expected(split))).enumerate();
        scores.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn next(&mut self, pseudocosts: &Pseudocosts) -> Next<Child> {
        if let Some(Current { split, side, .. }) = self.current {
            return Next::Solve(split, side);
        }
        let is_worth_trying =
            |&(_, hoped): &(usize, f64)| self.best.as_ref().is_none_or(|it| it.score < GOOD_ENOUGH * hoped);
        let Some((place, _)) = self.most_promising(pseudocosts).filter(is_worth_trying) else {
            return self.best.take().map_or(Next::NoSplit, |best| Next::Branch(best.children));
        };
        let split = self.untried.remove(place);
        let [fewer, at_least] = pseudocosts.expected(&split);
        let side = if fewer < at_least { Side::Fewer } else { Side::AtLeast };
        self.tries_left -= 1;
        self.current = Some(Current { split, side, first: None });
        Next::Solve(split, side)
    }

    /// Takes the side that [`Self::next`] asked for, and what it lost.
    pub fn report(&mut self, child: Child, loss: f64, pseudocosts: &mut Pseudocosts) {
        let Some(Current { split, side, first }) = self.current.take() else { return };
        pseudocosts.observe(&split, side, loss);
        if let Some((other, other_loss)) = first {
            let score = self.score([loss, other_loss]);
            if self.best.as_ref().is_none_or(|best| score > best.score) {
                self.best = Some(Tried { score, children: [other, child] });
            }
            return;
        }
        let other = if side == Side::Fewer { Side::AtLeast } else { Side::Fewer };
        let hoped = self.score([loss, pseudocosts.expected(&split)[other as usize].max(loss)]);
        let rivals = self.most_promising(pseudocosts).map(|(_, score)| GOOD_ENOUGH * score);
        if rivals.into_iter().chain(self.best.as_ref().map(|best| best.score)).all(|rival| hoped >= rival) {
            self.current = Some(Current { split, side: other, first: Some((child, loss)) });
        }
    }
}
