//! Short cuts between distant hexes.

use super::Condition;
use crate::Hex;

/// Makes each hex of `to` a neighbour of each hex of `from`, for moving and in that direction only.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tunnel {
    /// Its entrances.
    pub from: Vec<Hex>,
    /// Its exits. The step costs what it costs to enter the exit.
    pub to: Vec<Hex>,
    /// Whether a friend on an entrance closes that entrance.
    pub needs_free_entrance: bool,
    /// Whether a friend on an exit closes that exit.
    pub needs_free_exit: bool,
    /// A test of the unit, where its move begins.
    pub condition: Condition,
}

impl Tunnel {
    /// A tunnel for every unit, in which friends can be passed.
    #[must_use]
    pub fn new(from: Vec<Hex>, to: Vec<Hex>) -> Self {
        Self { from, to, needs_free_entrance: false, needs_free_exit: false, condition: Condition::Always }
    }
}
