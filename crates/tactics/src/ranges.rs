//! The ranges of a legal position's numbers. A loader checks against the same ones to name the place of a mistake.

use std::ops::RangeInclusive;

/// Present and full hit points.
pub const HIT_POINTS: RangeInclusive<i32> = 1..=30_000;
/// The damage of a weapon.
pub const DAMAGE: RangeInclusive<i32> = 0..=30_000;
/// Moves, strikes, attacks, levels and the like.
pub const COUNT: RangeInclusive<i32> = 0..=1000;
/// The rounds of a berserk fight.
pub const ROUNDS: RangeInclusive<i32> = 1..=1000;
/// Light and the bonuses of the time of day.
pub const PERCENT: RangeInclusive<i32> = -1000..=1000;
/// Any other amount.
pub const SIGNED: RangeInclusive<i32> = -30_000..=30_000;
/// The most experience that a unit can have or need.
pub const MAX_EXPERIENCE: i32 = 1_000_000_000;
/// How far a condition may look.
pub const RADIUS: RangeInclusive<i32> = 0..=1000;
/// Gold, prices and income.
pub const GOLD: RangeInclusive<i32> = -1_000_000_000..=1_000_000_000;
