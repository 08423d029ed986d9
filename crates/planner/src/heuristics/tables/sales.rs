//! The orders that turn what yields into score. Each is best kept for its last chance, and then placed in full.

use warcouncil_economy::ItemId;

use super::{ItemFacts, OrderFacts, income_from, is_drained};
use crate::model::{CompiledOrder, CompiledRules, has_item};

/// Whether a scoring order gains more at its last chance than it forgoes, and takes nothing that is needed later.
pub(super) fn is_sale(
    rules: &CompiledRules<f64>,
    items: &[ItemFacts],
    scoring: &[usize],
    order: &CompiledOrder<f64>,
    facts: &OrderFacts,
) -> bool {
    let last_chance = rules.last_chance(order);
    let is_needed = |item: ItemId| {
        let mut quicker = scoring.iter().map(|&it| &rules.orders[it]).filter(|it| it.time < order.time);
        let mut events = rules.events.iter().filter(|it| it.tick > last_chance);
        is_drained(rules, item)
            || !items[item].room_for.is_empty()
            || quicker.any(|it| [&it.cost, &it.uses, &it.requires].iter().any(|terms| has_item(terms, item)))
            || events.any(|it| has_item(&it.change, item) || it.constraints.iter().any(|range| range.item == item))
    };
    let yielded = order.cost.iter().flat_map(|it| &rules.yields_of[it.item]);
    let forgone: f64 = rules.weights.iter().map(|it| it.amount * income_from(rules, &order.cost, it.item)).sum();
    facts.reassigns
        && facts.score > forgone * f64::from(rules.payouts_between(last_chance, rules.end))
        && !order.cost.iter().chain(&order.uses).chain(yielded).any(|it| is_needed(it.item))
}
