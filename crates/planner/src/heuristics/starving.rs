//! For how long a run lets inputs starve: be drawn faster than they are made, so that some who draw them idle.
//!
//! The rules allow it. But a starved chain must be played payout by payout, and can eat all that its missing stage
//! would be built from. So a run treats starving past an allowance as a shortage, which it mends as it would an upkeep
//! that cannot be paid. The allowance starts small, and grows with the work done.

use rand::Rng;

use super::chain::Chain;
use super::log_uniform;
use super::score::Score;
use super::tables::Tables;
use super::world::World;

/// The allowance is drawn from this many payouts up to a most that grows.
const LEAST: f64 = 8.0;
const FIRST_MOST: f64 = 32.0;
/// That most grows as the square root of the steps so far, divided by this.
const SLOWNESS: f64 = 16.0;
/// The chance that a run may starve for as long as the best list does, on top of that.
const AS_USUAL: f64 = 0.8;
/// Some games have no plan without it. So with none after this many steps, a run has no limit with this chance.
/// Nor has every second run of a game that starts starved.
const STUCK_AFTER: u64 = 10_000_000;
const UNLIMITED: f64 = 0.25;

/// Sets the allowance of a chain's next run. `usual` is the score of the best list, unless the run starts afresh.
pub fn allow_starving(chain: &mut Chain, tables: &Tables, usual: Option<Score>) {
    if !tables.mechanics.has_draws {
        return;
    }
    let Chain { random, space, most_starved, .. } = chain;
    let kept = match usual {
        _ if World::new(tables).starved.is_some() && random.random() => u32::MAX,
        Some(score) if score.violation > 0.0 && space.steps > STUCK_AFTER && random.random_bool(UNLIMITED) => u32::MAX,
        Some(score) if random.random_bool(AS_USUAL) => score.starved,
        Some(_) | None => 0,
    };
    let payouts = log_uniform(random, LEAST..FIRST_MOST.max((space.steps as f64).sqrt() / SLOWNESS));
    *most_starved = kept.saturating_add((payouts * f64::from(tables.rules.payout)) as u32);
}
