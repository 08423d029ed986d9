//! Cuts down stocks that can never all be spent, so that states which differ only in such a surplus become equal.
//!
//! Suppose that an item does nothing but pay for orders, and that each of those orders uses a tool whose number never
//! rises. Then one tick can spend at most some `rate` of it. Let `deficit` be that rate less the item's sure income.
//! A stock of `rate + deficit × (later ticks that can spend it)` covers the rate at every tick to come.
//!
//! Safe: that stock allows exactly the orders that any larger one does, and nothing else reads the item. For the same
//! reason an order that only adds to its income is then useless.

use warcouncil_economy::ItemId;

use super::choices::OrderSet;
use crate::model::{CompiledOrder, CompiledRules, Problem, Term, Terms, has_item};

struct SpendLimit {
    item: ItemId,
    /// The most that one tick can spend.
    rate: i64,
    /// The first tick at which none of it is spent any more.
    closes: u32,
    /// What is sure to yield it at every tick, with the amounts.
    sources: Terms,
    /// The orders that do nothing but add to its income.
    producers: OrderSet,
}

#[derive(Default)]
pub struct SurplusClamp(Vec<SpendLimit>);

impl SurplusClamp {
    pub fn new(problem: &Problem, rules: &CompiledRules) -> Self {
        Self(rules.items().filter_map(|item| spend_limit(problem, rules, item)).collect())
    }

    /// Cuts down the stocks of a state at `tick`. Returns the orders that have become useless.
    #[inline]
    pub fn apply(&self, row: &mut [i64], tick: u32) -> OrderSet {
        let mut useless = OrderSet::EMPTY;
        for limit in &self.0 {
            let incomes = limit.sources.iter().map(|source| source.amount.saturating_mul(row[source.item]));
            let deficit = (limit.rate - incomes.fold(0, i64::saturating_add)).max(0);
            let enough = match limit.closes.checked_sub(tick + 1) {
                Some(later_ticks) => deficit.saturating_mul(later_ticks.into()).saturating_add(limit.rate),
                None => 0,
            };
            if row[limit.item] >= enough || deficit == 0 {
                useless = useless.union(limit.producers);
            }
            row[limit.item] = row[limit.item].min(enough);
        }
        useless
    }
}

/// Whether nothing can add to the number of a tool.
pub fn is_never_gained(rules: &CompiledRules, tool: ItemId) -> bool {
    !rules.is_yielded(tool)
        && !rules.orders.iter().any(|order| has_item(&order.gives, tool))
        && !rules.events.iter().any(|event| has_item(&event.change, tool))
}

fn spend_limit(problem: &Problem, rules: &CompiledRules, item: ItemId) -> Option<SpendLimit> {
    let facts = &problem.monotonicity;
    if !facts.inert[item] || is_demanded(problem, rules, item) || problem.game[item].cap.is_some() {
        return None;
    }
    let (mut rate_by_tool, mut closes) = (vec![0; rules.item_count()], 0);
    for order in &rules.orders {
        let Some(cost) = order.cost.iter().find(|cost| cost.item == item) else { continue };
        if !order.prices.is_empty() {
            return None;
        }
        let tool = order.uses.iter().find(|tool| is_never_gained(rules, tool.item))?;
        let rate = cost.amount.checked_mul(rules.start[tool.item])? / tool.amount;
        rate_by_tool[tool.item] = rate.max(rate_by_tool[tool.item]);
        closes = closes.max(order.useful_before);
    }
    let sure_yields =
        rules.yields.iter().filter(|it| it.target == item && rules.payout == 1 && !facts.perishable[it.source]);
    Some(SpendLimit {
        item,
        rate: rate_by_tool.into_iter().try_fold(0, i64::checked_add)?,
        closes,
        sources: sure_yields.map(|it| Term { item: it.source, amount: it.amount }).collect(),
        producers: (0..rules.orders.len())
            .filter(|&it| only_produces(problem, rules, &rules.orders[it], item))
            .collect(),
    })
}

fn only_produces(problem: &Problem, rules: &CompiledRules, order: &CompiledOrder, item: ItemId) -> bool {
    let only_yields_it = |given: ItemId| {
        rules.yields_of[given].iter().all(|yielded| yielded.item == item)
            && !problem.monotonicity.held_for_use[given]
            && !is_demanded(problem, rules, given)
            && !rules.orders.iter().any(|other| has_item(&other.cost, given))
    };
    order.gives.iter().all(|gift| only_yields_it(gift.item))
        && order.cost.iter().all(|cost| !problem.monotonicity.harmful[cost.item])
}

/// Whether the goal, a deadline, an event or an upkeep asks for an item.
fn is_demanded(problem: &Problem, rules: &CompiledRules, item: ItemId) -> bool {
    has_item(&rules.weights, item)
        || problem.constraints.iter().any(|constraint| constraint.item == item)
        || rules.events.iter().flat_map(|event| &event.change).any(|change| change.item == item && change.amount < 0)
        || rules.yields.iter().any(|it| it.target == item && it.amount < 0)
}
