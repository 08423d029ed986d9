//! What to order, and when.

use crate::{OrderId, Tick};

/// Some orders of one name, placed at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    /// When they are ordered.
    pub tick: Tick,
    /// What is ordered.
    pub order: OrderId,
    /// How many.
    pub count: i128,
}

/// A build order. [`Game::replay`](crate::Game::replay) says whether it is valid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    ticks: Tick,
    placements: Vec<Placement>,
}

impl Plan {
    /// A plan that ends at `ticks`. The placements are sorted and merged, and those with a count of zero dropped.
    pub fn new(ticks: Tick, placements: impl IntoIterator<Item = Placement>) -> Self {
        let mut placements: Vec<_> = placements.into_iter().filter(|placement| placement.count != 0).collect();
        placements.sort_unstable();
        placements.dedup_by(|next, kept| {
            let mergeable = (next.tick, next.order) == (kept.tick, kept.order) && kept.count > 0;
            if mergeable && let Some(sum) = kept.count.checked_add(next.count) {
                kept.count = sum;
                return true;
            }
            false
        });
        Self { ticks, placements }
    }

    /// The tick at which the plan ends. Under a `maximize` goal, replay runs to the horizon whatever this says.
    pub fn ticks(&self) -> Tick {
        self.ticks
    }

    /// All placements, by tick and then by order.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// The placements at `tick`.
    pub fn at(&self, tick: Tick) -> &[Placement] {
        let rest = &self.placements[self.before(tick).len()..];
        &rest[..rest.partition_point(|placement| placement.tick == tick)]
    }

    /// The placements before `tick`.
    pub fn before(&self, tick: Tick) -> &[Placement] {
        &self.placements[..self.placements.partition_point(|placement| placement.tick < tick)]
    }
}
