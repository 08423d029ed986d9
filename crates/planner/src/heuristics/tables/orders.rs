//! What each order does to stocks, incomes and the score.

use warcouncil_economy::ItemId;

use super::{ItemFacts, income_from, is_drained, is_renewed};
use crate::heuristics::mechanics::{Mechanics, Producer};
use crate::heuristics::quote::{Conditions, Quote};
use crate::model::{CompiledOrder, CompiledRules, Problem, Term, Terms, add_terms, amount_of, has_item};

#[derive(Clone, Default)]
pub struct OrderFacts {
    /// One, or one for each rising price.
    pub quotes: Vec<Quote>,
    /// What paying for it and its delivery together do to the stocks.
    pub changes: Terms<f64>,
    /// The producers whose work that changes.
    pub affects: Vec<usize>,
    /// If it is instant, what its delivery gives, and the tools that it frees.
    pub given_at_once: Terms<f64>,
    /// The sums that paying for it raises.
    pub raised_by_paying: Terms<f64>,
    /// If what it gives works only in the places of a tier, the items that bring those.
    pub places: Vec<ItemId>,
    /// The part of its upkeep that can be stopped.
    pub draws: Terms<f64>,
    /// What paying for it and its delivery together do to each income.
    pub income: Terms<f64>,
    /// The incomes that it lowers for good, and by how much.
    pub upkeep: Terms<f64>,
    /// The orders that take something that it gives.
    pub followers: Vec<usize>,
    /// The income that it gives up at each payout, in the units of [`Quote::weight`].
    pub loss: f64,
    /// Whether it is paid for with something that yields, as when a worker is taken off a job.
    pub reassigns: bool,
    /// Whether it raises some income.
    pub earns: bool,
    /// What it adds to the score at once.
    pub score: f64,
    /// Whether placing it later can be better.
    pub may_wait: bool,
    /// Whether it costs only what nothing else has a use for, and cannot harm.
    pub is_bonus: bool,
    /// Whether it gives something that lasts only for a time.
    pub is_brief: bool,
    /// Whether it sells what yields. The decoder then places it at its last chance, unasked.
    pub is_sale: bool,
}

impl OrderFacts {
    /// All but what [`Self::complete`] adds.
    pub(super) fn new(
        problem: &Problem,
        rules: &CompiledRules<f64>,
        mechanics: &Mechanics,
        order: &CompiledOrder<f64>,
    ) -> Self {
        let (paid, freed) = (mechanics.with_sums(&order.cost), mechanics.freed_by(order.id));
        let mut changes = order.gives.clone();
        add_terms(&mut changes, &paid, -1.0);
        let mut given_at_once = Vec::new();
        if order.time == 0 {
            for terms in [&order.gives, &order.uses] {
                add_terms(&mut given_at_once, terms, 1.0);
            }
            given_at_once.retain(|gift| gift.amount > 0.0);
        }
        let is_affected = |it: &Producer| it.enhancers().chain([it.item]).any(|item| has_item(&changes, item));
        let affects: Vec<usize> =
            (0..mechanics.producers.len()).filter(|&it| is_affected(&mechanics.producers[it])).collect();
        let net_income = |&item: &ItemId| Term {
            item,
            amount: income_from(rules, &order.gives, item) - income_from(rules, &order.cost, item),
        };
        let follows = |other: &CompiledOrder<f64>| {
            let held = &mechanics.order_holds[other.id].terms;
            let mut inputs = other.cost.iter().chain(&other.uses).chain(&other.requires).chain(held);
            inputs.any(|input| has_item(&order.gives, input.item) || has_item(freed, input.item))
        };
        let income: Terms<f64> = rules.yielded.iter().map(net_income).filter(|term| term.amount != 0.0).collect();
        let is_upkeep = |term: &&Term<f64>| term.amount < 0.0 && income_from(rules, &order.gives, term.item) < 0.0;
        let negated = |term: &Term<f64>| Term { amount: -term.amount, ..*term };
        Self {
            reassigns: order.cost.iter().any(|cost| rules.yields_of[cost.item].iter().any(|each| each.amount > 0.0)),
            upkeep: income.iter().filter(is_upkeep).map(negated).collect(),
            earns: income.iter().any(|change| change.amount > 0.0) || (!affects.is_empty() && freed.is_empty()),
            income,
            followers: (0..rules.orders.len()).filter(|&other| follows(&rules.orders[other])).collect(),
            score: changes.iter().map(|it| it.amount * amount_of(&rules.weights, it.item)).sum(),
            places: places(mechanics, order),
            raised_by_paying: paid.iter().filter(|it| it.amount < 0.0).map(negated).collect(),
            changes,
            affects,
            given_at_once,
            may_wait: !problem.monotonicity.is_left_shiftable(problem.game, order.id),
            is_bonus: is_bonus(problem, rules, order),
            is_brief: order.gives.iter().any(|gift| mechanics.lasts[gift.item].is_some()),
            ..Self::default()
        }
    }

    /// Adds what follows from the facts of the items.
    pub(super) fn complete(
        &mut self,
        rules: &CompiledRules<f64>,
        mechanics: &Mechanics,
        items: &[ItemFacts],
        order: &CompiledOrder<f64>,
    ) {
        let prices = if order.prices.is_empty() { std::slice::from_ref(&order.cost) } else { &order.prices };
        let conditions = Conditions::new(rules, mechanics, order);
        self.quotes = prices.iter().map(|price| conditions.quote(items, price)).collect();
        self.loss = -self.income.iter().map(|it| it.amount * items[it.item].unit_cost).sum::<f64>().min(0.0);
        let is_source = |&mut Term { item, .. }: &mut Term<f64>| {
            if is_drained(rules, item) { !items[item].stops.is_empty() } else { !is_renewed(rules, item) }
        };
        self.draws = self.upkeep.extract_if(.., is_source).collect();
    }
}

fn places(mechanics: &Mechanics, order: &CompiledOrder<f64>) -> Vec<ItemId> {
    let needs_places = |it: &&Producer| has_item(&order.gives, it.item) && it.tiers.iter().all(|it| it.per.is_some());
    let tiers = mechanics.producers.iter().find(needs_places).map_or(&[][..], |producer| &producer.tiers);
    tiers.iter().flat_map(|tier| tier.per.iter().flatten()).map(|place| place.item).collect()
}

fn is_bonus(problem: &Problem, rules: &CompiledRules<f64>, order: &CompiledOrder<f64>) -> bool {
    let is_own = |cost: &Term<f64>| {
        let is_wanted = problem.target.iter().flat_map(|it| &it.amounts).any(|&(item, _)| item == cost.item);
        problem.monotonicity.inert[cost.item]
            && !is_wanted
            && !has_item(&rules.weights, cost.item)
            && rules.orders.iter().all(|other| other.id == order.id || !has_item(&other.cost, cost.item))
    };
    let is_harmless = order.gives.iter().all(|gift| !problem.monotonicity.harmful[gift.item]);
    let is_limited = !order.cost.is_empty() || order.allowance < i64::MAX;
    is_limited && is_harmless && order.uses.is_empty() && order.cost.iter().all(is_own)
}
