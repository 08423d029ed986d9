//! How a plan fares by the goal's `then`, and what is proved about that.

use serde::Serialize;
use warcouncil_economy::{Game, Goal};
use warcouncil_planner::TieBreak;

use super::json::Exact;
use super::words::{Words, grouped};
use crate::tr;

#[derive(Serialize)]
pub(super) struct TieBreakJson {
    status: &'static str,
    objective: Exact,
    bound: Option<Exact>,
}

pub(super) fn json(game: &Game, TieBreak { objective, bound, .. }: TieBreak) -> Option<TieBreakJson> {
    let goal = game.tie_break()?;
    Some(TieBreakJson {
        status: if bound == Some(objective) { "optimal" } else { "feasible" },
        objective: Exact(goal.value(objective)),
        bound: bound.map(|bound| Exact(goal.value(bound))),
    })
}

/// `Then 19 SCV: the most of any plan that ties with this one.`
pub(super) fn sentence(words: Words<'_>, TieBreak { objective, bound, .. }: TieBreak) -> Option<String> {
    let Words { game, lang } = words;
    let goal @ Goal::Maximize { .. } = game.tie_break()? else { return None };
    let show = |objective| match words.sole_item(goal) {
        Some(item) => words.quantity(item, goal.value(objective)),
        None => tr!(lang, "a score of {}", "得分 {}", grouped(goal.value(objective))),
    };
    let result = show(objective);
    Some(match bound {
        Some(bound) if bound == objective => tr!(
            lang,
            "Then {result}: no plan that ties with this one has more.",
            "其次，{result}：与此方案并列的方案都不会更多。"
        ),
        Some(bound) => tr!(
            lang,
            "Then {result}: the most found; no plan that ties with this one beats {}.",
            "其次，{result}：目前最多，未经证明；与此方案并列的方案都不会好于 {}。",
            show(bound)
        ),
        None => tr!(lang, "Then {result}: the most found, with no proof.", "其次，{result}：目前最多，未经证明。"),
    })
}
