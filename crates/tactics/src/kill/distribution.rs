//! The target's distribution part of the way through a sequence.

use std::ops::Range;

use smallvec::SmallVec;

use super::transition::ROUNDING;

/// An index into the classes of a [`MarkovChain`](super::markov::MarkovChain).
pub(super) type ClassId = u32;

/// A bit for each earlier attacker that is dead or petrified, and that a later attack may miss.
pub(super) type Lost = u16;

/// The chances of the hit points within one class, after the loss of the same attackers.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub class: ClassId,
    pub lost: Lost,
    places: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TargetDistribution {
    pub dead: f64,
    pub layers: SmallVec<[Layer; 2]>,
    chances: Vec<f64>,
}

impl TargetDistribution {
    pub fn clear(&mut self) {
        self.dead = 0.0;
        self.layers.clear();
        self.chances.clear();
    }

    /// From the lowest hit points of the chain upwards.
    pub fn chances(&self, layer: &Layer) -> &[f64] {
        &self.chances[layer.places.clone()]
    }

    /// The chances of a layer, which is added with `len` zeros if it is new.
    #[inline]
    pub fn layer(&mut self, class: ClassId, lost: Lost, len: usize) -> &mut [f64] {
        let known = self.layers.iter().find(|layer| layer.class == class && layer.lost == lost);
        let places = known.map(|layer| layer.places.clone()).unwrap_or_else(|| {
            let places = self.chances.len()..self.chances.len() + len;
            self.chances.resize(places.end, 0.0);
            self.layers.push(Layer { class, lost, places: places.clone() });
            places
        });
        &mut self.chances[places]
    }

    /// Drops empty layers and sorts the others, as the comparisons need.
    pub fn tidy(&mut self) {
        let chances = &self.chances;
        self.layers.retain(|layer| chances[layer.places.clone()].iter().rev().any(|&chance| chance > 0.0));
        self.layers.sort_unstable_by_key(|layer| (layer.class, layer.lost));
    }

    /// Whether the two are equal but for rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Layer, &Layer)| {
            let pairs = self.chances(a).iter().zip(other.chances(b));
            (a.class, a.lost) == (b.class, b.lost) && pairs.fold(0.0, |sum, (a, b)| sum + (a - b).abs()) < ROUNDING
        };
        self.layers.len() == other.layers.len() && self.layers.iter().zip(&other.layers).all(alike)
    }

    /// First-order stochastic dominance, from the attackers' side: in each layer and for each number of hit points,
    /// the target is no likelier here than in `other` to have at least so many.
    pub fn dominates(&self, other: &Self) -> bool {
        let mut others = other.layers.iter();
        let is_covered = |layer: &Layer| {
            let Some(rival) = others.find(|it| (it.class, it.lost) == (layer.class, layer.lost)) else { return false };
            let mut spare = 0.0;
            self.chances(layer).iter().zip(other.chances(rival)).rev().all(|(own, theirs)| {
                spare += theirs - own;
                spare > -ROUNDING
            })
        };
        self.dead > other.dead - ROUNDING && self.layers.iter().all(is_covered)
    }
}

/// The sum of products, in four lanes so that the additions need not wait for each other.
#[inline]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a[..len].as_chunks::<4>(), b[..len].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}
