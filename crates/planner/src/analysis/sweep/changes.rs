//! Where the best strategy changes.

use warcouncil_economy::{OrderId, Plan};

use super::{Change, Grid, Variant};
use crate::questions::starts::replayed;
use crate::{Found, Outcome};

/// The optimal plan of a variant one step before.
struct Predecessor<'a> {
    plan: &'a Plan,
    /// The same orders in the present variant, if they are optimal there too.
    still_optimal: Option<Found>,
}

/// Marks how a variant's strategy differs from that of one a step before it, which must have been marked already.
pub fn mark(grid: &Grid, variants: &mut [Variant], index: usize) {
    let (earlier, [variant, ..]) = variants.split_at_mut(index) else { return };
    let Ok(Outcome::Optimal(now)) = &mut variant.outcome else { return };
    let neighbours = grid.neighbours(index).into_iter().filter_map(|other| earlier.get(other));
    let optimal = neighbours.filter(|other| matches!(other.outcome, Ok(Outcome::Optimal(_))));
    let plans: Vec<&Plan> = optimal.filter_map(Variant::plan).collect();
    if plans.iter().all(|before| Change::between(before, &now.plan).is_none()) {
        return;
    }
    let Ok(game) = grid.game(index) else { return };
    let still_optimal = |plan| replayed(&game, plan).filter(|found| found.objective == now.objective);
    let before: Vec<_> =
        plans.into_iter().map(|plan| Predecessor { plan, still_optimal: still_optimal(plan) }).collect();

    // Of equally good plans the search shows any. Nothing has changed while the plan before is still one of them.
    let changes = |plan: &Plan| -> Vec<Change> {
        let outdated = before.iter().filter(|it| it.still_optimal.is_none());
        outdated.filter_map(|it| Change::between(it.plan, plan)).collect()
    };
    let differences = |plan: &Plan| before.iter().filter(|it| Change::between(it.plan, plan).is_some()).count();
    let candidates = [&*now].into_iter().chain(before.iter().filter_map(|it| it.still_optimal.as_ref()));
    if let Some(steadiest) = candidates.min_by_key(|found| (changes(&found.plan).len(), differences(&found.plan))) {
        variant.change = changes(&steadiest.plan).into_iter().next();
        *now = steadiest.clone();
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
