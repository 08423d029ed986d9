//! Where the best strategy changes.

use warcouncil_economy::{OrderId, Plan, Tick};

use super::{Change, Grid, Variant};
use crate::Outcome;
use crate::questions::starts::replayed;

/// Marks each optimal variant at which the strategy changes along any of the variations.
///
/// Of equally good plans a search shows any. So each line of the grid holds on to its plan for as long as that stays
/// optimal, and only then has a change. Lines that cross may hold different plans, so neither can hide the other's.
pub fn mark(grid: &Grid, variants: &mut [Variant]) {
    // By variant and then by variation: the plan that the line holds there.
    let mut held: Vec<Vec<Plan>> = vec![Vec::new(); variants.len()];
    for (index, variant) in variants.iter_mut().enumerate() {
        let Ok(Outcome::Optimal(now)) = &mut variant.outcome else { continue };
        let (mut game, mut plans) = (None, Vec::new());
        for (axis, predecessor) in grid.predecessors(index).into_iter().enumerate() {
            let mut plan = now.plan.clone();
            if let Some(before) = predecessor.and_then(|other| held[other].get(axis))
                && let Some(change) = Change::between(before, &now.plan)
                && let Ok(game) = game.get_or_insert_with(|| grid.game(index))
            {
                match replayed(game, before).filter(|found| found.objective == now.objective) {
                    Some(still_optimal) => plan = still_optimal.plan,
                    None => {
                        variant.change.get_or_insert(change);
                        variant.changes_from.extend(predecessor);
                    }
                }
            }
            plans.push(plan);
        }
        if variant.change.is_none()
            && let Some(kept) = plans.iter().find(|&plan| *plan != now.plan)
        {
            now.plan = kept.clone();
        }
        held[index] = plans;
    }
}

impl Change {
    fn between(before: &Plan, now: &Plan) -> Option<Self> {
        let (before, now) = (FirstUses::of(before), FirstUses::of(now));
        let (adopted, dropped, overtakes) = (now.not_in(&before), before.not_in(&now), now.swapped_since(&before));
        if adopted.is_empty() && dropped.is_empty() && overtakes.is_none() {
            return None;
        }
        Some(Self { adopted, dropped, overtakes })
    }
}

/// The orders of a plan, each with the first tick of the phase that introduces it.
struct FirstUses(Vec<(OrderId, Tick)>);

impl FirstUses {
    fn of(plan: &Plan) -> Self {
        let mut uses = Vec::new();
        for phase in plan.phases() {
            uses.extend(phase.introduces.iter().map(|&order| (order, phase.from)));
        }
        Self(uses)
    }

    fn tick_of(&self, order: OrderId) -> Option<Tick> {
        self.0.iter().find(|&&(other, _)| other == order).map(|&(_, tick)| tick)
    }

    fn not_in(&self, other: &Self) -> Vec<OrderId> {
        self.0.iter().map(|&(order, _)| order).filter(|&order| other.tick_of(order).is_none()).collect()
    }

    /// The first pair for [`Change::overtakes`].
    fn swapped_since(&self, before: &Self) -> Option<(OrderId, OrderId)> {
        for &(first, first_tick) in &self.0 {
            for &(second, second_tick) in &self.0 {
                if first_tick < second_tick
                    && let (Some(first_was), Some(second_was)) = (before.tick_of(first), before.tick_of(second))
                    && first_was > second_was
                {
                    return Some((first, second));
                }
            }
        }
        None
    }
}
