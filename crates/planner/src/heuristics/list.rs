//! A list of orders. Played from the top, each as early as it can be, it gives a plan.

/// As a count: for as long as it is of use.
pub const ENDLESS: u32 = u32::MAX;

/// How an entry waits for its turn.
///
/// A *standing* order is what a player means by "keep making workers": the list goes on at once, and the order is
/// placed whenever it can be. That keeps lists short, and keeps them good when something before them changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Nothing after it in the list is placed until it is.
    Listed,
    /// Standing, and served before the list. It orders what it lacks.
    Eager,
    /// Standing, and served from what the next listed entry does not need.
    Spare,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// An index into the compiled orders.
    pub order: u16,
    pub mode: Mode,
    pub count: u32,
    /// For what is better done late, such as taking on an upkeep.
    pub not_before: u32,
    /// When its turn came in the last play. It only guides changes to the list.
    pub tick: u32,
    /// Whether it has never been played. What a new entry's upkeep takes is provided for.
    pub is_new: bool,
}

impl Entry {
    pub fn new(order: usize, mode: Mode, count: u32) -> Self {
        Self { order: order as u16, mode, count, not_before: 0, tick: 0, is_new: false }
    }

    /// A listed entry that is to be provided for.
    pub fn novel(order: usize, count: u32, tick: u32) -> Self {
        Self { tick, is_new: true, ..Self::new(order, Mode::Listed, count) }
    }

    pub fn order(&self) -> usize {
        self.order.into()
    }

    pub fn is_listed(&self) -> bool {
        self.mode == Mode::Listed
    }

    fn says_the_same(&self, other: &Self) -> bool {
        let key = |entry: &Self| (entry.order, entry.mode, entry.count, entry.not_before);
        key(self) == key(other)
    }
}

/// How many entries from the top say the same in both lists.
pub fn common_prefix(one: &[Entry], other: &[Entry]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one.says_the_same(other)).count()
}

/// How many from the end do.
pub fn common_suffix(one: &[Entry], other: &[Entry]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one.says_the_same(other)).count()
}

/// The place in a list that was reached at about `tick`.
pub fn position_at(list: &[Entry], tick: u32) -> usize {
    list.iter().position(|entry| entry.tick > tick).unwrap_or(list.len())
}
