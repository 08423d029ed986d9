//! Money that can never all be spent.
//!
//! Where every order that costs an item also occupies something of which there is a fixed number, only so much of
//! the item can be spent at a tick. Safe: a stock that covers that at every tick to come allows the same orders as any
//! larger one, so it is cut down to that, and an order that would only add to it is left out.

use warcouncil_economy::ItemId;

use super::choices::bit;
use crate::model::CompiledRules;
use crate::model::Problem;

struct SpendLimit {
    item: usize,
    /// The most that one tick can spend.
    rate: i64,
    /// The first tick at which none of it is spent any more.
    closes: u32,
    /// What is sure to yield it at every tick, with the amounts.
    sources: Vec<(usize, i64)>,
    /// The orders, by bit, that do nothing but yield it.
    feeders: u64,
}

#[derive(Default)]
pub struct SurplusClamp(Vec<SpendLimit>);

impl SurplusClamp {
    pub fn new(problem: &Problem, machine: &CompiledRules) -> Self {
        let items = problem.game.item_ids().filter(|_| problem.pruning.usefulness);
        Self(items.filter_map(|item| outlet(problem, machine, item)).collect())
    }

    /// Cuts down the stocks of a state at `tick`. Returns the orders, by bit, that have become useless.
    #[inline]
    pub fn trim(&self, row: &mut [i64], tick: u32) -> u64 {
        let mut useless = 0;
        for SpendLimit { item, rate, closes, sources, feeders } in &self.0 {
            let add = |sum: i64, &(source, each): &(usize, i64)| sum.saturating_add(each.saturating_mul(row[source]));
            let deficit = (rate - sources.iter().fold(0, add)).max(0);
            let enough = match closes.checked_sub(tick + 1) {
                Some(later_ticks) => deficit.saturating_mul(later_ticks.into()).saturating_add(*rate),
                None => 0,
            };
            if row[*item] >= enough || deficit == 0 {
                useless |= feeders;
            }
            row[*item] = row[*item].min(enough);
        }
        useless
    }
}

fn outlet(problem: &Problem, machine: &CompiledRules, item: ItemId) -> Option<SpendLimit> {
    let is_only_spent = problem.is_idle(item) && !is_counted(problem, machine, item.0);
    (is_only_spent && problem.game[item].cap.is_none()).then_some(())?;
    let is_gained = |tool: usize| {
        let given = machine.recipes.iter().flat_map(|recipe| &recipe.gives);
        given.chain(machine.fixtures.iter().flat_map(|fixture| &fixture.change)).any(|term| term.0 == tool)
            || machine.is_yielded(tool)
    };
    let (mut by_tool, mut closes) = (vec![0; machine.item_count], 0);
    for recipe in &machine.recipes {
        let Some(&(_, cost)) = recipe.cost.iter().find(|term| term.0 == item.0) else { continue };
        let &(tool, each) = recipe.uses.iter().find(|term| recipe.prices.is_empty() && !is_gained(term.0))?;
        let most = cost.checked_mul(machine.start[tool])? / each;
        by_tool[tool] = most.max(by_tool[tool]);
        closes = closes.max(recipe.useful_before);
    }
    let is_steady = |source: usize| machine.payout == 1 && !problem.monotonicity.perishable[source];
    let sources = machine.yields.iter().filter(|&&(source, target, _)| target == item.0 && is_steady(source));
    let only_yields_it = |&(given, _): &(usize, i64)| {
        let id = ItemId(given);
        problem.game[id].yields.iter().all(|term| term.0 == item)
            && !problem.is_held_for_use(id)
            && !is_counted(problem, machine, given)
            && !machine.recipes.iter().any(|recipe| recipe.cost.iter().any(|term| term.0 == given))
    };
    let is_feeder = |index: &usize| {
        let recipe = &machine.recipes[*index];
        recipe.gives.iter().all(only_yields_it) && recipe.cost.iter().all(|term| !problem.monotonicity.harmful[term.0])
    };
    Some(SpendLimit {
        item: item.0,
        rate: by_tool.into_iter().try_fold(0, i64::checked_add)?,
        closes,
        sources: sources.map(|&(source, _, each)| (source, each)).collect(),
        feeders: (0..machine.recipes.len()).filter(is_feeder).fold(0, |bits, index| bits | bit(index)),
    })
}

/// Whether the goal, a deadline, an event or an upkeep asks for an item.
fn is_counted(problem: &Problem, machine: &CompiledRules, item: usize) -> bool {
    machine.weights.iter().any(|term| term.0 == item)
        || problem.constraints.iter().any(|demand| demand.item.0 == item)
        || machine.fixtures.iter().flat_map(|fixture| &fixture.change).any(|term| term.0 == item && term.1 < 0)
        || machine.yields.iter().any(|&(_, target, amount)| target == item && amount < 0)
}
