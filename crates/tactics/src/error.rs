//! Why a question has no answer.

use crate::{Hex, SideId};

/// Why a question cannot be answered. A unit that the view does not show counts as absent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no side {side}")]
    NoSuchSide { side: SideId },
    #[error("hex {at} is off the board")]
    OffBoard { at: Hex },
    #[error("no unit is seen at {at}")]
    NoUnit { at: Hex },
    #[error("the unit at {unit} is petrified")]
    Petrified { unit: Hex },
    #[error("the units at {attacker} and {defender} are not enemies")]
    NotEnemies { attacker: Hex, defender: Hex },
    #[error("the unit at {unit} has no weapon {weapon}; it has {count}, counted from 0")]
    NoSuchWeapon { unit: Hex, weapon: usize, count: usize },
    #[error("the unit at {unit} cannot attack with weapon {weapon}")]
    WeaponUnusable { unit: Hex, weapon: usize },
    #[error("the unit at {unit} has no weapon to attack with")]
    Unarmed { unit: Hex },
    #[error("hex {from} is not next to {target}")]
    NotAdjacent { from: Hex, target: Hex },
    #[error("the unit at {unit} cannot reach a hex next to {target}")]
    CannotEngage { unit: Hex, target: Hex },
    #[error("another unit stands at {at}")]
    Occupied { at: Hex },
    #[error("hex {at} is under shroud")]
    Shrouded { at: Hex },
    #[error("the unit at {unit} cannot enter the terrain at {at}")]
    Impassable { unit: Hex, at: Hex },
    #[error("enemies or their zones of control keep the unit at {unit} from {at}")]
    Blocked { unit: Hex, at: Hex },
    #[error("the unit at {unit} cannot reach {at} with its {moves} moves")]
    TooFar { unit: Hex, at: Hex, moves: i32 },
    #[error("the unit at {unit} has no attack left")]
    NoAttackLeft { unit: Hex },
    #[error("the side of the unit at {unit} does not move at that point")]
    OutOfTurn { unit: Hex },
    #[error("the sequence has {count} attacks; the most is {max}")]
    TooManyAttacks { count: usize, max: usize },
    #[error("the attack on {target} has too many strikes and hit points to work out exactly")]
    FightTooLarge { target: Hex },
    #[error("the unit at {unit} must advance first")]
    MustAdvance { unit: Hex },
    #[error("there is no choice {choice}; there are {count}, counted from 0")]
    NoSuchChoice { choice: usize, count: usize },
    #[error("that costs {price} gold, and the side has {gold}")]
    TooDear { price: i32, gold: i32 },
    #[error("hex {at} is not in the castle of a leader on a keep")]
    OutsideCastle { at: Hex },
    #[error("the board is full")]
    BoardFull,
}
