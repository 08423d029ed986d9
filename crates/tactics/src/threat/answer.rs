//! The options and results of power projection.

use crate::{Direction, Hex, Warning};

/// A rating, or a sum of ratings, in the game's own integer units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Power(pub i64);

impl Power {
    /// The figure that people quote: the integer divided by 100,000.
    #[must_use]
    pub fn value(self) -> f64 {
        self.0 as f64 / 100_000.0
    }
}

/// How one unit on one hex is rated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rating {
    /// As in Wesnoth 1.16 and 1.18.
    #[default]
    Wesnoth,
    /// As in 2007: linear health, this turn's time of day, and support without terrain.
    Classic,
}

/// How units are given hexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Assignment {
    /// The highest total with one unit a hex and one hex a unit.
    #[default]
    Best,
    /// The game's procedure, which can waste hexes.
    Greedy,
}

/// Which power projection to calculate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ThreatOptions {
    /// The rating.
    pub rating: Rating,
    /// The assignment.
    pub assignment: Assignment,
    /// Overlook enemies that have no moves left, as the game does.
    pub as_saved: bool,
}

/// A unit that counts towards a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counted {
    /// Where the unit is.
    pub unit: Hex,
    /// Where it would stand.
    pub at: Hex,
    /// Its rating there.
    pub rating: Power,
}

/// The power that one camp can bring on a hex.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projection {
    /// The sum of the ratings.
    pub total: Power,
    /// The units counted, by the direction of their hexes.
    pub counted: Vec<Counted>,
}

/// Threat and support on one hex.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Threat {
    /// The power of the asking side's enemies.
    pub threat: Projection,
    /// The power of its own and allied units.
    pub support: Projection,
    /// Rules that may change the answer.
    pub warnings: Vec<Warning>,
}

/// Threat and support on one hex of a [`ThreatMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HexThreat {
    /// The hex.
    pub at: Hex,
    /// The power of the asking side's enemies.
    pub threat: Power,
    /// The power of its own and allied units.
    pub support: Power,
}

/// Threat and support on every hex.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreatMap {
    /// Every hex of the board, row by row.
    pub hexes: Vec<HexThreat>,
    /// Rules that may change the answer.
    pub warnings: Vec<Warning>,
}

impl ThreatMap {
    /// The figures of one hex.
    #[must_use]
    pub fn get(&self, hex: Hex) -> Option<&HexThreat> {
        let index = self.hexes.binary_search_by_key(&(hex.y, hex.x), |entry| (entry.at.y, entry.at.x)).ok()?;
        Some(&self.hexes[index])
    }
}

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It takes the hex, and its rating is added.
    Counted,
    /// It takes the hex, and this rating replaces its lower one.
    Improved,
    /// It wins the hex but is already counted at this rating, so nothing is added.
    Repeated,
    /// It is counted on another hex.
    Elsewhere,
    /// Another unit takes the hex, or its rating is 0.
    Outrated,
}

/// One unit on one hex, with the factors of its rating: their product divided by 200.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The pass of the greedy procedure, from 1. The best assignment has one.
    pub pass: u32,
    /// The direction of `at` from the hex in question.
    pub direction: Direction,
    /// Where the unit would stand.
    pub at: Hex,
    /// Where it is.
    pub unit: Hex,
    /// Its health; 1000 when whole.
    pub health: i64,
    /// Its defence, in percent.
    pub defence: i64,
    /// Its best damage times strikes times (100 + time of day).
    pub attack: i64,
    /// 3 on a village, else 2.
    pub village: i64,
    /// Its rating.
    pub rating: Power,
    /// What became of it.
    pub verdict: Verdict,
}

/// Every candidate that was weighed for one hex, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreatTrace {
    /// The enemies.
    pub threat: Vec<Candidate>,
    /// The asking side's own and allied units.
    pub support: Vec<Candidate>,
}
