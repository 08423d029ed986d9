//! Gives up a neighbour that has fallen behind the current list, and is not catching up.
//!
//! Most neighbours are worse, and show it a few entries after their last change. Playing them to the end is most of
//! the work on a long list. Some do catch up later, so each try draws its own patience.

use super::list::Entry;

#[derive(Clone, Copy)]
pub struct Race {
    /// The ticks that a neighbour may be behind, and still be accepted.
    tolerance: f64,
    /// For how many entries in a row it may be further behind.
    patience: u32,
    /// The lag when the present row began, and its length.
    lag: f64,
    streak: u32,
}

impl Race {
    pub const NONE: Self = Self::new(f64::INFINITY, u32::MAX);

    pub const fn new(tolerance: f64, patience: u32) -> Self {
        Self { tolerance, patience, lag: f64::INFINITY, streak: 0 }
    }

    /// Takes in an entry after the last change, as it was played in both lists.
    #[inline]
    pub fn is_lost(&mut self, played: &Entry, current: &Entry) -> bool {
        let lag = f64::from(played.tick) - f64::from(current.tick);
        if lag <= self.tolerance {
            (self.lag, self.streak) = (f64::INFINITY, 0);
        } else if lag < self.lag {
            (self.lag, self.streak) = (lag, 0);
        } else {
            self.streak += 1;
        }
        self.streak >= self.patience
    }
}
