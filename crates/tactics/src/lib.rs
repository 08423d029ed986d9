//! Reach, threat, exact fight odds and the chance to kill on a hex board, by the rules of Battle for Wesnoth.
//!
//! Fill in a [`Setup`], check it once into a [`Position`], and put questions to one side's [`View`] of it. The crate
//! reads no files and knows no file format.
//!
//! | Question | Method |
//! |---|---|
//! | Where can this unit go? | [`View::reach`] |
//! | Who can attack this hex, and with what force? | [`View::attackers`], [`View::threat`], [`View::threat_map`] |
//! | How does this fight end? | [`View::fight`], [`View::compare_weapons`] |
//! | What is the best way to kill this unit? | [`View::kill`], [`View::targets`], [`View::evaluate`] |
//! | If I stand there, can they kill me? | [`View::danger`], [`View::standing_danger`] |
//! | And if they kill my screen first, and watch the dice? | The same, after [`View::with_play`] |
//! | And after this move? | [`View::after_move`] |
//! | How can the game go on? | [`Position::state`], [`View::state`], then [`State::legal_actions`] and [`State::apply`] |
//!
//! A thief does double damage with a friend behind its victim, so the guard should go first:
//!
//! ```
//! use warcouncil_tactics::*;
//!
//! let unit = |name: &str, side, at, hp, weapon| {
//!     let mut unit = Unit::new(name, SideId(side), at, hp, 5, [Footing::new(1, 40)]);
//!     unit.weapons.push(weapon);
//!     unit
//! };
//! let (thief, guard, ogre) = (Hex::new(4, 1), Hex::new(4, 7), Hex::new(4, 4));
//! let mut dagger = Weapon::new("dagger", 5, 1);
//! dagger.specials.extend(Special::standard("backstab"));
//!
//! let board = Board::filled(7, 7, vec![Terrain::new("grass")]);
//! let mut setup = Setup::new(board, vec![Side::new("Outlaws"), Side::new("Monsters")]);
//! setup.units = vec![
//!     unit("Thief", 1, thief, 24, dagger),
//!     unit("Guard", 1, guard, 36, Weapon::new("spear", 7, 1)),
//!     unit("Ogre", 2, ogre, 17, Weapon::new("cleaver", 12, 2)),
//! ];
//! let view = Position::new(setup)?.view(SideId(1), Sight::Player)?;
//!
//! let kill = view.kill(ogre, &Limits::default())?;
//! assert_eq!(kill.attacks[0].attack.unit, guard);
//! assert!((kill.chance - 0.6 * 0.6).abs() < 1e-12);
//! assert_eq!(kill.proof, Proof::Optimal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Odds are calculated, never sampled. A search either proves that no sequence of attacks is better, or, when its
//! [`Limits`] cut it short, gives the best that it found with a true [bound](Kill::bound). Searches for several hexes
//! or targets run on the current [rayon](https://docs.rs/rayon) pool, and the number of threads changes no finished
//! result.
//!
//! A unit that a side cannot see is not in its view. A rule that the model cannot express goes into the setup as a
//! [`Note`], and comes back as a [`Warning`] on each answer that it may change.
//!
//! The example `odds` builds a position in code, and `bot` plays a game by [`View::targets`] and [`View::danger`].

mod check;
mod conditions;
mod error;
mod facts;
mod fight;
mod forms;
mod formulas;
mod grid;
mod hex;
mod history;
mod kill;
mod ledger;
mod limits;
mod model;
mod paths;
mod play;
mod position;
#[doc(hidden)]
pub mod ranges;
mod reach;
mod scripts;
mod sight;
mod state;
mod tables;
mod threat;
mod turn;
mod view;
mod warning;

pub use check::{MAX_BOARD_SIDE, MAX_SIDES, MAX_UNITS, SetupError};
pub use error::Error;
pub use fight::answer::{DamageSteps, Distribution, Fight, FightRequest, Fighter};
pub use hex::{Direction, Hex};
pub use history::{Battle, Deed, History, Moment, Step};
pub use kill::answer::{Attack, AttackOdds, Attacker, Attackers, Danger, Kill, Proof};
pub use kill::best::way::{Play, StepResult, UnitMove, Way, WayBranch, WayDeed, WayStep};
#[doc(hidden)]
pub use kill::settings::{PruningRule, SearchSettings};
pub use limits::Limits;
pub use model::{
    Ability, AbilityKind, ActiveOn, Alignment, Amount, AppliesTo, Aura, Board, Condition, Corpse, Cover, Defeat,
    Footing, Formula, Luck, Modifier, Note, Operator, Overwrites, PoisonCare, Relation, Schedule, Script, Setup,
    Sharing, Side, SideId, Special, SpecialKind, Status, Statuses, Term, Terrain, TerrainId, TimeArea, TimeOfDay,
    Topic, Trigger, Tunnel, Unit, Weapon, Whose,
};
pub use play::{Action, Aftermath, Dice, Ending, Engagement, EnlistError, FightOutcome, Soldier, State, Strike};
pub use position::Position;
pub use reach::{Destination, Move, Moves, Reach};
pub use sight::Sight;
pub use threat::answer::{
    Assignment, Candidate, Counted, HexThreat, Power, Projection, Rating, Threat, ThreatMap, ThreatOptions,
    ThreatTrace, Verdict,
};
pub use view::View;
pub use warning::{Source, Warning};
