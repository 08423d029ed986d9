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

/// When a side is out of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Defeat {
    /// When it has no unit.
    #[default]
    NoUnits,
    /// When it has no leader.
    NoLeader,
    /// Never.
    Never,
}

/// One player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// Its name, for display.
    pub name: String,
    /// Whether its name tells its faction or its leader, and so is kept from enemies who cannot see that one.
    pub secret_name: bool,
    /// Its colour, as red, green and blue.
    pub colour: Option<[u8; 3]>,
    /// Whether a person plays it.
    pub human: bool,
    /// Whether it is left out of the list of sides that the others are shown.
    pub hidden: bool,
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
    /// Its gold. It may be in debt.
    pub gold: i32,
    /// The gold that it gets each turn without any village. Default: 2.
    pub income: i32,
    /// The gold that each of its villages adds. Default: 1.
    pub village_income: i32,
    /// The upkeep that each of its villages pays for. Default: 1.
    pub village_support: i32,
    /// When it is out of the game.
    pub defeat: Defeat,
}

impl Default for Side {
    fn default() -> Self {
        Self {
            name: String::new(),
            secret_name: false,
            colour: None,
            human: false,
            hidden: false,
            skips_turns: false,
            teams: Vec::new(),
            fog: Cover::Off,
            shroud: Cover::Off,
            sharing: Sharing::All,
            villages: Vec::new(),
            gold: 0,
            income: 2,
            village_income: 1,
            village_support: 1,
            defeat: Defeat::NoUnits,
        }
    }
}

impl Side {
    /// A side with no allies, fog, villages or gold.
    #[must_use]
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}
