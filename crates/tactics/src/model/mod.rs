//! What a position is made of: plain data with public fields, checked once by [`crate::Position::new`].

mod ability;
mod board;
mod condition;
mod note;
mod setup;
mod side;
mod special;
mod time;
mod unit;

pub use ability::{Ability, AbilityKind, Aura, PoisonCare};
pub use board::{Board, Terrain, TerrainId};
pub use condition::{Condition, Relation};
pub use note::{Note, Topic};
pub use setup::{Luck, Setup};
pub use side::{Cover, Sharing, Side, SideId};
pub use special::{ActiveOn, Amount, AppliesTo, Modifier, Special, SpecialKind};
pub use time::{Schedule, TimeArea, TimeOfDay};
pub use unit::{Alignment, Footing, Status, Statuses, Unit, Weapon};
