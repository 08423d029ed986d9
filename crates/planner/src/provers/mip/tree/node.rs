//! A node of the tree, stored as what it takes to set its subproblem up again.

use std::sync::Arc;

use crate::provers::mip::program::{Domain, Range};
use crate::provers::mip::simplex::Basis;

/// A value of the relaxation's objective. It guides the search and proves nothing.
///
/// It is in fixed point, since a float cannot tell apart large values that are close.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LpValue(i128);

impl LpValue {
    const STEPS: i128 = 1 << 12;
    pub const LOWEST: Self = Self(i128::MIN);

    pub fn of(value: i128) -> Self {
        Self(value.saturating_mul(Self::STEPS))
    }

    pub fn plus(self, change: f64) -> Self {
        Self(self.0.saturating_add((change * Self::STEPS as f64) as i128))
    }

    pub fn above(self, other: Self) -> f64 {
        self.0.saturating_sub(other.0) as f64 / Self::STEPS as f64
    }
}

/// The ranges that were narrowed between one branching and the next.
pub struct Path {
    earlier: Option<Arc<Path>>,
    narrowed: Box<[(u32, Range)]>,
}

impl Path {
    pub fn extend(earlier: Option<Arc<Self>>, domain: &Domain, mark: usize) -> Arc<Self> {
        let mut variables: Vec<u32> = domain.changed_since(mark).map(|variable| variable as u32).collect();
        variables.sort_unstable();
        variables.dedup();
        let narrowed = variables.into_iter().map(|variable| (variable, domain.ranges()[variable as usize])).collect();
        Arc::new(Self { earlier, narrowed })
    }

    pub fn restore(&self, domain: &mut Domain) {
        for path in std::iter::successors(Some(self), |path| path.earlier.as_deref()) {
            for &(variable, range) in &path.narrowed {
                domain.restore(variable as usize, range);
            }
        }
    }
}

impl Drop for Path {
    /// Unlinks in a loop: a long path would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut path) = next.and_then(Arc::into_inner) {
            next = path.earlier.take();
        }
    }
}

/// One side of a branching.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub column: usize,
    pub range: Range,
    /// How far the column must move from its value at the parent: negative for down.
    pub distance: f64,
    /// What the objective is expected to lose by it.
    pub loss: f64,
}

impl Decision {
    /// A decision that no relaxation has weighed.
    pub fn plain(column: usize, range: Range) -> Self {
        Self { column, range, distance: 0.0, loss: 0.0 }
    }
}

#[derive(Clone)]
pub struct Node {
    pub path: Option<Arc<Path>>,
    pub decision: Option<Decision>,
    pub basis: Arc<Basis>,
    /// The point that the relaxation measures from, where values are too large for a float to count in ones.
    pub origin: Option<Arc<[i128]>>,
    /// Proved: no wanted solution here is worth more.
    pub bound: i128,
    /// The relaxation's value at the parent, until the node itself is solved.
    pub lp_value: LpValue,
    /// What making the other counts whole is expected to lose.
    pub rounding_loss: f64,
    /// Among nodes that rank the same, the latest goes first.
    pub serial: u64,
}

impl Node {
    /// The best-estimate rule: what its best plan is expected to be worth, by the pseudocosts.
    pub fn estimate(&self) -> LpValue {
        self.lp_value.plus(-self.decision.map_or(0.0, |decision| decision.loss) - self.rounding_loss)
    }

    /// About what the node keeps alive, with its share of the path above it.
    pub fn bytes(&self) -> usize {
        let path = self.path.as_ref().map_or(0, |path| size_of_val(&*path.narrowed));
        let origin = self.origin.as_ref().map_or(0, |origin| size_of_val(&**origin));
        3 * size_of::<Self>() + 3 * path + origin + self.basis.bytes()
    }
}
