//! Hexes and the six directions.

use std::fmt;

/// A hex as the game shows it: column `x` and row `y`, both from 1. Even columns sit half a hex lower.
///
/// Hexes sort by `x` and then by `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hex {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

/// One of the six ways out of a hex, clockwise from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    North,
    NorthEast,
    SouthEast,
    South,
    SouthWest,
    NorthWest,
}

impl Direction {
    /// All six, clockwise from north.
    pub const ALL: [Self; 6] =
        [Self::North, Self::NorthEast, Self::SouthEast, Self::South, Self::SouthWest, Self::NorthWest];

    /// The direction that leads back.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }
}

impl Hex {
    /// The hex in column `x` and row `y`.
    #[must_use]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The next hex in a direction. It may be off the board.
    #[must_use]
    pub const fn neighbour(self, direction: Direction) -> Self {
        let lower = 1 - (self.x & 1);
        let (dx, dy) = match direction {
            Direction::North => (0, -1),
            Direction::NorthEast => (1, lower - 1),
            Direction::SouthEast => (1, lower),
            Direction::South => (0, 1),
            Direction::SouthWest => (-1, lower),
            Direction::NorthWest => (-1, lower - 1),
        };
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The six hexes around this one, in the order of [`Direction::ALL`].
    #[must_use]
    pub fn neighbours(self) -> [Self; 6] {
        Direction::ALL.map(|direction| self.neighbour(direction))
    }

    /// The direction of `other`, if it is adjacent.
    #[must_use]
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.neighbour(direction) == other)
    }

    /// The number of steps to `other` on an empty board.
    #[must_use]
    pub fn distance(self, other: Self) -> u32 {
        let slanted_row = |hex: Self| i64::from(hex.y) - ((i64::from(hex.x) + 1) >> 1);
        let (across, down) = (i64::from(other.x) - i64::from(self.x), slanted_row(other) - slanted_row(self));
        u32::try_from(across.abs().max(down.abs()).max((across + down).abs())).unwrap_or(u32::MAX)
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_columns_sit_lower() {
        let pairs = |x, y| Hex::new(x, y).neighbours().map(|hex| (hex.x, hex.y));
        assert_eq!(pairs(5, 5), [(5, 4), (6, 4), (6, 5), (5, 6), (4, 5), (4, 4)]);
        assert_eq!(pairs(4, 5), [(4, 4), (5, 5), (5, 6), (4, 6), (3, 6), (3, 5)]);
    }

    #[test]
    fn distance_counts_steps() {
        for start in [Hex::new(3, 3), Hex::new(4, 3)] {
            let mut ring = vec![start];
            let mut seen = vec![start];
            for steps in 0..5 {
                assert!(ring.iter().all(|&hex| start.distance(hex) == steps));
                ring = ring.iter().flat_map(|hex| hex.neighbours()).filter(|hex| !seen.contains(hex)).collect();
                seen.extend(&ring);
            }
        }
    }
}
