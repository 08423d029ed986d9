//! Reach, threat, exact fight odds and the chance to kill on a hex board.

mod check;
mod error;
mod facts;
mod fight;
mod grid;
mod hex;
mod kill;
mod limits;
mod model;
mod paths;
mod position;
mod reach;
mod scene;
mod sight;
mod stage;
mod threat;
mod turn;
mod view;
mod warning;
mod world;

pub use check::{MAX_BOARD_SIDE, MAX_SIDES, MAX_UNITS, SetupError};
pub use error::Error;
pub use fight::answer::{DamageSteps, Distribution, Fight, FightRequest, Fighter};
pub use hex::{Direction, Hex};
pub use kill::answer::{Attack, AttackOdds, Attacker, Attackers, Danger, Kill, Proof};
pub use limits::Limits;
pub use model::{
    Ability, AbilityKind, ActiveOn, Alignment, Amount, AppliesTo, Aura, Board, Condition, Cover, Footing, Modifier,
    Note, PoisonCare, Relation, Schedule, Setup, Sharing, Side, SideId, Special, SpecialKind, Status, Statuses,
    Terrain, TerrainId, TimeArea, TimeOfDay, Topic, Unit, Weapon,
};
pub use position::Position;
pub use reach::{Destination, Move, Moves, Reach};
pub use sight::Sight;
pub use threat::answer::{
    Assignment, Candidate, Counted, HexThreat, Power, Projection, Rating, Threat, ThreatMap, ThreatOptions,
    ThreatTrace, Verdict,
};
pub use view::View;
pub use warning::{Source, Warning};
