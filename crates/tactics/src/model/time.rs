//! The times of day.

use crate::Hex;

/// One turn's entry in a schedule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeOfDay {
    /// Its name, for display.
    pub name: String,
    /// The percentage that lawful units add to their damage, and chaotic units lose.
    pub lawful_bonus: i32,
}

impl TimeOfDay {
    /// A time of day.
    #[must_use]
    pub fn new(name: impl Into<String>, lawful_bonus: i32) -> Self {
        Self { name: name.into(), lawful_bonus }
    }
}

/// Times of day that follow each other in a cycle, one a turn. The default is empty, which means no bonus ever.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// The cycle.
    pub times: Vec<TimeOfDay>,
    /// The index of this turn's entry.
    pub current: usize,
}

impl Schedule {
    /// A cycle that stands at entry `current`.
    #[must_use]
    pub fn new(times: Vec<TimeOfDay>, current: usize) -> Self {
        Self { times, current }
    }

    /// The time of day so many turns from now; 0 is this turn.
    #[must_use]
    pub fn after(&self, turns: usize) -> Option<&TimeOfDay> {
        self.times.get(self.current.wrapping_add(turns).checked_rem(self.times.len())?)
    }

    pub(crate) fn bonus_after(&self, turns: usize) -> i32 {
        self.after(turns).map_or(0, |time| time.lawful_bonus)
    }
}

/// Hexes with a schedule of their own, such as a cave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeArea {
    /// The hexes. Those off the board are ignored.
    pub hexes: Vec<Hex>,
    /// Their schedule.
    pub schedule: Schedule,
}

impl TimeArea {
    /// An area.
    #[must_use]
    pub fn new(hexes: Vec<Hex>, schedule: Schedule) -> Self {
        Self { hexes, schedule }
    }
}
