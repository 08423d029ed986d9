//! What it takes to place one more of an order.

use warcouncil_economy::ItemId;

use super::mechanics::Mechanics;
use super::tables::ItemFacts;
use crate::model::{CompiledOrder, CompiledRules, Term, Terms, add_terms, amount_of, has_item};

/// What must be held of one item to place an order.
#[derive(Clone, Copy)]
pub struct Need {
    pub item: ItemId,
    pub amount: f64,
    /// Whether it is paid or used, and so must be free; else it is only required.
    pub is_taken: bool,
}

/// What one more of an order takes.
#[derive(Clone)]
pub struct Quote {
    pub price: Terms<f64>,
    /// The price, and the workers that it takes: what spare orders leave alone while it waits.
    pub reserve: Terms<f64>,
    /// What is never yielded comes first, since that most often rules the order out.
    pub needs: Vec<Need>,
    /// The price as one number, in which a typical amount of each item counts for 1.
    pub weight: f64,
    pub is_instant: bool,
    /// Whether it takes something that a job with a dry source may hold.
    pub may_release: bool,
    pub precedence: Precedence,
    /// If it at once gives just one thing that speeds a tool for a time. It waits until the tool has work.
    pub speeds: Option<SpeedUp>,
    /// If it at once gives something that boosts for a time: that. It waits until the last one is gone.
    pub boosts: Option<ItemId>,
}

#[derive(Clone, Copy)]
pub struct SpeedUp {
    pub speeder: ItemId,
    pub tool: ItemId,
}

impl Quote {
    pub fn takes(&self, item: ItemId) -> bool {
        self.needs.iter().any(|need| need.is_taken && need.item == item)
    }
}

/// The orders of its tick that an order must be placed before, since the rules judge them all together.
#[derive(Clone, Copy)]
pub enum Precedence {
    Any,
    BeforeTimed,
    BeforeAll,
}

/// The part of an order's quotes that does not depend on its price.
pub struct Conditions<'a> {
    rules: &'a CompiledRules<f64>,
    mechanics: &'a Mechanics,
    order: &'a CompiledOrder<f64>,
    /// The items of which enough must be free.
    taken: Vec<ItemId>,
    precedence: Precedence,
}

impl<'a> Conditions<'a> {
    pub fn new(rules: &'a CompiledRules<f64>, mechanics: &'a Mechanics, order: &'a CompiledOrder<f64>) -> Self {
        let (holds, paid) = (&mechanics.order_holds[order.id], mechanics.with_sums(&order.cost));
        let held = if holds.is_release { &[][..] } else { &holds.terms };
        let pools =
            paid.iter().filter(|it| it.amount > 0.0 && rules.orders.iter().any(|other| has_item(&other.uses, it.item)));
        let mut taken = Vec::new();
        for term in order.uses.iter().chain(held).chain(&order.cost).chain(pools) {
            if !taken.contains(&term.item) {
                taken.push(term.item);
            }
        }
        let is_held = |item| mechanics.holds.iter().any(|holds| has_item(holds, item));
        let lowers = |item| amount_of(&paid, item) > 0.0 || amount_of(&order.gives, item) < 0.0;
        let comes_between = |timed: &CompiledOrder<f64>| {
            timed.requires.iter().any(|required| lowers(required.item))
                || mechanics.held_by(&timed.cost).iter().any(|freed| taken.contains(&freed.item))
        };
        // Paying may leave less of a sum than is held of it, which is allowed unless an order of the tick holds that.
        let precedence = if paid.iter().any(|it| it.amount > 0.0 && is_held(it.item) && !taken.contains(&it.item)) {
            Precedence::BeforeAll
        } else if order.time == 0 && rules.orders.iter().filter(|other| other.time > 0).any(comes_between) {
            Precedence::BeforeTimed
        } else {
            Precedence::Any
        };
        Self { rules, mechanics, order, taken, precedence }
    }

    pub fn quote(&self, items: &[ItemFacts], price: &Terms<f64>) -> Quote {
        let Self { rules, mechanics, order, .. } = *self;
        let mut amounts = mechanics.with_sums(price);
        add_terms(&mut amounts, &order.uses, 1.0);
        add_terms(&mut amounts, &mechanics.order_holds[order.id].terms, 1.0);
        add_terms(&mut amounts, &mechanics.held_by(price), -1.0);
        let taken = self.taken.iter().map(|&item| Need { item, amount: amount_of(&amounts, item), is_taken: true });
        let required = order.requires.iter().map(|&Term { item, amount }| Need { item, amount, is_taken: false });
        let mut needs: Vec<Need> = required.chain(taken).collect();
        needs.sort_by_key(|need| rules.is_yielded(need.item));
        let weight = price.iter().map(|cost| cost.amount * items[cost.item].unit_cost).sum();
        let may_release = self.taken.iter().any(|&item| !items[item].dry_releases.is_empty());
        let is_brief =
            |item: ItemId| order.time == 0 && has_item(&order.gives, item) && mechanics.lasts[item].is_some();
        let mut speeders = mechanics.speeders.iter().filter(|speeder| is_brief(speeder.item));
        let speeds = match (speeders.next(), speeders.next()) {
            (Some(only), None) => Some(SpeedUp { speeder: only.item, tool: only.tool }),
            _ => None,
        };
        let mut reserve = price.clone();
        let is_held = |need: &&Need| need.is_taken && mechanics.holds.iter().any(|holds| has_item(holds, need.item));
        for need in needs.iter().filter(is_held).filter(|need| need.amount > 0.0 && !has_item(price, need.item)) {
            reserve.push(Term { item: need.item, amount: need.amount });
        }
        Quote {
            price: price.clone(),
            reserve,
            boosts: mechanics.producers.iter().flat_map(|it| &it.boosts).map(|it| it.0).find(|&item| is_brief(item)),
            needs,
            weight,
            is_instant: order.time == 0,
            precedence: self.precedence,
            may_release,
            speeds,
        }
    }
}
