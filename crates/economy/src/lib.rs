//! The rules of a strategy game's economy, plans, and their exact replay.
//!
//! [`Rules`] are read from TOML or built in code, and checked once into a [`Game`]. A [`Plan`] says what to order at
//! which tick, and [`Game::replay`] plays it in exact arithmetic. Finding the best plan is the work of
//! `warcouncil-planner`. This crate does no input or output.
//!
//! ```
//! use warcouncil_economy::{Game, Placement, Plan, Tick};
//!
//! let game = Game::from_toml(
//!     r#"
//!     item.gold = { start = 100 }
//!     item.tent = { cost = { gold = 30 }, time = 1, yields = { gold = 8 } }
//!     goal = { maximize = { gold = 1 }, by = 10 }
//!     "#,
//! )?;
//! let order = game.order_named("tent").unwrap();
//! let tents = |count| Plan::new(game.by(), [Placement { tick: Tick(0), order, count }]);
//!
//! // Three tents leave 10 gold, stand from tick 1, and pay 24 gold nine times.
//! assert_eq!(game.replay(&tents(3))?, 226);
//! // A fourth is more than we can pay for.
//! assert_eq!(game.replay(&tents(4)).unwrap_err().tick, Tick(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod amounts;
pub mod builtin;
mod dead_ends;
mod derive;
mod export;
mod features;
mod game;
mod growth;
mod ids;
mod item;
pub mod limits;
mod lowering;
mod memo;
mod monotonicity;
mod number;
mod plan;
mod read;
mod replay;
mod rules;
mod schedule;
mod steps;
mod summary;
mod time;

pub use export::ExportError;
pub use features::{Feature, Features};
pub use game::{Amounts, Deadline, Event, Game, Goal, Labels, UnderWay};
pub use growth::Growth;
pub use ids::{ItemId, OrderId};
pub use item::{Item, Level, Order, Sum, Tier};
#[doc(hidden)]
pub use lowering::{Lowered, Relaxed};
pub use number::{Number, NumberError};
pub use plan::{Placement, Plan};
pub use read::{Doubt, PlanError, PlanMistake, WrittenPlan};
pub use replay::{BrokenRule, Shortfall, State, Violation};
pub use rules::{EventRules, Expected, ItemRules, Mistake, Rules, RulesError, RulesErrors};
pub use steps::Step;
pub use summary::{Phase, Snapshot};
pub use time::{Clock, Tick, TimeError, TimeUnit};

/// The JSON Schema of a rules file, for editors.
pub const SCHEMA: &str = include_str!("rules/schema.json");
