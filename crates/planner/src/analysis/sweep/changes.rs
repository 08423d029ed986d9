//! Where the best strategy changes.

use warcouncil_economy::{OrderId, Plan};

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
        let openings = |plan: &Plan| {
            let phases = plan.phases().into_iter();
            phases
                .flat_map(|phase| phase.introduces.into_iter().map(move |order| (order, phase.from)))
                .collect::<Vec<_>>()
        };
        let (before, now) = (openings(before), openings(now));
        let begins =
            |plan: &[(OrderId, _)], order| plan.iter().find(|&&(other, _)| other == order).map(|&(_, tick)| tick);
        let only_in = |one: &[(OrderId, _)], other| {
            one.iter().map(|&(order, _)| order).filter(|&order| begins(other, order).is_none()).collect::<Vec<_>>()
        };
        let pairs = now.iter().flat_map(|first| {
            now.iter().filter(move |second| first.1 < second.1).map(move |second| (first.0, second.0))
        });
        let overtakes = { pairs }.find(|&(first, second)| {
            begins(&before, first).zip(begins(&before, second)).is_some_and(|(first, second)| first > second)
        });
        let (adopted, dropped) = (only_in(&now, &before), only_in(&before, &now));
        (!adopted.is_empty() || !dropped.is_empty() || overtakes.is_some()).then_some(Self {
            adopted,
            dropped,
            overtakes,
        })
    }
}
