//! The players.

use std::fmt;

use crate::Hex;

/// A side's number, from 1. Within a turn, sides move in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SideId(pub u8);

impl SideId {
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

impl fmt::Display for SideId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where a side has fog, or shroud.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("fog", "shroud"))]
pub enum Cover {
    /// Nowhere.
    #[default]
    Off,
    /// Everywhere but on these hexes. Those off the board are ignored.
    Except(Vec<Hex>),
    /// Everywhere but where the side's units can see from where they stand.
    BeyondVision,
}

/// What a side lets its allies see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sharing {
    /// Where it has cleared fog and shroud.
    #[default]
    All,
    /// Where it has cleared shroud.
    Shroud,
    /// Nothing.
    Nothing,
}

/// One player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// Its name, for display.
    pub name: String,
    /// Its colour, as red, green and blue.
    pub colour: Option<[u8; 3]>,
    /// Whether a person plays it.
    pub human: bool,
    /// Whether it gets no turns, so that its units neither attack nor heal.
    pub skips_turns: bool,
    /// Two sides are enemies unless they share a team.
    pub teams: Vec<String>,
    /// Fog hides units.
    pub fog: Cover,
    /// Shroud hides units and terrain.
    pub shroud: Cover,
    /// What its allies see through its eyes.
    pub sharing: Sharing,
    /// The villages that it owns. Hexes that are not villages are ignored.
    pub villages: Vec<Hex>,
}

impl Side {
    /// A side with no allies, fog or villages.
    #[must_use]
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}
