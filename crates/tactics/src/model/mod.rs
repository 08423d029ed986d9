//! What a position is made of: plain data with public fields, checked once by [`crate::Position::new`].

mod ability;
mod board;
mod condition;
mod formula;
mod note;
mod script;
mod setup;
mod side;
mod special;
mod time;
mod tunnel;
mod unit;

pub use ability::{Ability, AbilityKind, Aura, PoisonCare};
pub use board::{Board, Terrain, TerrainId};
pub use condition::{Condition, Relation};
pub use formula::{Formula, Operator, Whose};
pub use note::{Note, Topic};
pub use script::{Script, Trigger};
pub use setup::{Corpse, Luck, Setup};
pub use side::{Cover, Defeat, Sharing, Side, SideId};
pub use special::{ActiveOn, Amount, AppliesTo, Modifier, Overwrites, Special, SpecialKind, Term};
pub use time::{Schedule, TimeArea, TimeOfDay};
pub use tunnel::Tunnel;
pub use unit::{Alignment, Footing, Status, Statuses, Unit, Weapon};
