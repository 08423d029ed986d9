//! What supplies, stores and frees each item.

use warcouncil_economy::ItemId;

use super::{OrderFacts, income_from, is_renewed};
use crate::heuristics::mechanics::{Mechanics, Producer, Speeder};
use crate::model::{CompiledRules, Term, Terms, amount_of, has_item};

/// An order, and what one of it adds to some quantity.
#[derive(Clone, Copy)]
pub struct Source {
    pub order: usize,
    pub amount: f64,
}

/// How the orders bear on one item.
#[derive(Clone, Default)]
pub struct ItemFacts {
    /// The orders that give more of it than they cost.
    pub givers: Vec<Source>,
    /// The orders that raise its income, if need be through something that they yield.
    pub earners: Vec<Source>,
    /// The orders that cost it and earn nothing.
    pub spenders: Vec<Source>,
    /// The givers, and the releases that free it.
    pub freers: Vec<Source>,
    /// Every order that lets more of it be had sooner: by those means, by a boost or a tier, or by speeding it.
    pub reliefs: Vec<usize>,
    /// The releases that free it from a job with a source that can run dry, each with what the job draws of that.
    pub dry_releases: Vec<(usize, Term<f64>)>,
    /// Whether something yields more of it.
    pub is_renewed: bool,
    /// Whether the incomes must be worked out again when it changes.
    pub bears_on_payout: bool,
    /// The orders that add to its room.
    pub stores: Vec<Source>,
    /// The orders that lessen its upkeep as soon as they are paid, and for good.
    pub stops: Vec<usize>,
    /// The capped items that it stores, with the room that one of it has.
    pub room_for: Terms<f64>,
    /// The reciprocal of a typical price in it, by which prices in different items are added up.
    pub unit_cost: f64,
}

impl ItemFacts {
    pub(super) fn new(rules: &CompiledRules<f64>, mechanics: &Mechanics, orders: &[OrderFacts], item: ItemId) -> Self {
        let mut facts = Self { is_renewed: is_renewed(rules, item), ..Self::default() };
        let stores = rules.caps.iter().find(|cap| cap.item == item).map_or(&[][..], |cap| &cap.stores);
        let feeds = |gain: &Term<f64>| gain.amount > 0.0 && amount_of(&rules.yields_of[gain.item], item) > 0.0;
        let mut prices = Vec::new();
        for (index, (order, own)) in rules.orders.iter().zip(orders).enumerate() {
            let (cost, income) = (amount_of(&order.cost, item), amount_of(&own.income, item));
            let earned = if income == 0.0 && own.income.iter().any(feeds) { 1.0 } else { income };
            let (given, freed) = (amount_of(&own.changes, item), amount_of(mechanics.freed_by(order.id), item));
            for (sources, amount) in [
                (&mut facts.givers, given),
                (&mut facts.freers, given + freed),
                (&mut facts.earners, earned),
                (&mut facts.stores, own.changes.iter().map(|it| it.amount * amount_of(stores, it.item)).sum()),
                (&mut facts.spenders, if own.earns { 0.0 } else { cost }),
            ] {
                if amount > 0.0 {
                    sources.push(Source { order: index, amount });
                }
            }
            if income > 0.0 && income_from(rules, &order.cost, item) < 0.0 {
                facts.stops.push(index);
            }
            if freed > 0.0
                && let Some(&source) = own.income.iter().find(|it| it.amount > 0.0 && !is_renewed(rules, it.item))
            {
                facts.dry_releases.push((index, source));
            }
            if given + freed > 0.0 || earned > 0.0 || enhances(mechanics, &order.gives, item) {
                facts.reliefs.push(index);
            }
            if cost > 0.0 {
                prices.push(cost);
            }
        }
        for cap in rules.caps.iter().filter(|cap| has_item(&cap.stores, item)) {
            facts.room_for.push(Term { item: cap.item, amount: amount_of(&cap.stores, item) });
        }
        facts.bears_on_payout = mechanics.bears_on_payout(item);
        prices.sort_by(f64::total_cmp);
        facts.unit_cost = prices.get(prices.len() / 2).map_or(0.0, |median| 1.0 / median);
        facts
    }
}

/// Whether one of `gifts` speeds an item, or boosts or makes room for something that yields it.
fn enhances(mechanics: &Mechanics, gifts: &[Term<f64>], item: ItemId) -> bool {
    let speeds = |it: &Speeder| it.tool == item && has_item(gifts, it.item);
    let raises = |it: &Producer| has_item(&it.outputs, item) && it.enhancers().any(|it| has_item(gifts, it));
    mechanics.speeders.iter().any(speeds) || mechanics.producers.iter().any(raises)
}
