//! What the heuristics know of a problem, derived once from its rules.

use warcouncil_economy::ItemId;

use crate::model::{CompiledOrder, CompiledRules, Problem, Term, Terms, amount_of, has_item};

/// A list that reaches its target this many times too late is still a start.
const LEEWAY: u32 = 16;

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
    /// The orders that add to its room.
    pub stores: Vec<Source>,
    /// The orders that lessen its upkeep as soon as they are paid, and for good.
    pub stops: Vec<usize>,
    /// The capped items that it stores, with the room that one of it has.
    pub room_for: Terms<f64>,
    /// The reciprocal of a typical price in it, by which prices in different items are added up.
    pub unit_cost: f64,
}

#[derive(Clone, Default)]
pub struct OrderFacts {
    /// What paying for it and its delivery together do to each income.
    pub income: Terms<f64>,
    /// The orders that take something that it gives.
    pub followers: Vec<usize>,
    /// What it adds to the score at once.
    pub score: f64,
    /// Whether placing it later can be better.
    pub may_wait: bool,
    /// Whether it costs only what nothing else has a use for, and cannot harm.
    pub is_bonus: bool,
}

/// How stocks move between events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Incomes are steady.
    Linear,
    /// Yields are chained this deep, with no cycle, upkeep or cap on the way, so a stock is a polynomial in time.
    Polynomial { degree: usize },
    /// Anything else: while a chained item changes, each payout is an event.
    Stepwise,
}

pub struct Tables {
    /// For a target, the end lies past the horizon, and no order is too late.
    pub rules: CompiledRules<f64>,
    pub horizon: u32,
    /// The amounts to reach, if any, and the first tick that may count.
    pub target: Option<Terms<f64>>,
    pub target_from: u32,
    pub items: Vec<ItemFacts>,
    pub orders: Vec<OrderFacts>,
    /// The yielded items whose stock bears on incomes, room or use; and the other yielded items.
    pub chained: Vec<ItemId>,
    pub unchained: Vec<ItemId>,
    /// The items that something has an upkeep in.
    pub drained: Vec<ItemId>,
    /// The tools that can be lost other than by paying.
    pub fragile: Vec<ItemId>,
    pub growth: Growth,
    /// The orders that score and can be delivered in time, the slowest first.
    pub scoring: Vec<usize>,
}

impl Tables {
    pub fn new(problem: &Problem) -> Option<Self> {
        let mut rules = CompiledRules::<f64>::new(problem).ok()?;
        if problem.target.is_some() {
            rules.end += (LEEWAY - 1) * problem.ticks();
        }
        // An order that is too late for a deadline still shows by how much the deadline is missed.
        let has_deadline = |it: &CompiledOrder<f64>| problem.constraints.iter().any(|due| due.tick > it.useful_before);
        for order in &mut rules.orders {
            if problem.target.is_some() {
                order.useful_before = rules.end;
            } else if has_deadline(order) {
                order.useful_before = order.useful_before.max(rules.end.saturating_sub(order.time) + 1).min(rules.end);
            }
        }
        let orders: Vec<OrderFacts> = rules.orders.iter().map(|order| order_facts(problem, &rules, order)).collect();
        let items: Vec<ItemFacts> = rules.items().map(|item| item_facts(&rules, &orders, item)).collect();
        let is_used =
            |item: ItemId| problem.game.orders().iter().flat_map(|it| &it.uses).any(|&(tool, _)| tool == item);
        let is_drained = |item: ItemId| rules.yields.iter().any(|it| it.target == item && it.amount < 0.0);
        let is_lost = |item: ItemId| rules.events.iter().any(|event| amount_of(&event.change, item) < 0.0);
        let may_fall = |item: ItemId| is_drained(item) || is_lost(item) || problem.game[item].cap.is_some();
        let fragile: Vec<ItemId> = rules.items().filter(|&item| is_used(item) && may_fall(item)).collect();
        let (chained, unchained): (Vec<_>, Vec<_>) = rules.yielded.iter().partition(|&&item| {
            !rules.yields_of[item].is_empty() || !items[item].room_for.is_empty() || fragile.contains(&item)
        });
        let drained: Vec<ItemId> = rules.yielded.iter().copied().filter(|&item| is_drained(item)).collect();
        let is_in_time = |order: usize| rules.orders[order].time <= problem.ticks();
        let mut scoring: Vec<usize> =
            (0..orders.len()).filter(|&it| orders[it].score > 0.0 && is_in_time(it)).collect();
        scoring.sort_by_key(|&order| std::cmp::Reverse(rules.orders[order].time));
        let term = |&(item, amount): &(ItemId, i128)| Term { item, amount: amount as f64 };
        Some(Self {
            horizon: problem.end,
            target: problem.target.as_ref().map(|target| target.amounts.iter().map(term).collect()),
            target_from: problem.target.as_ref().map_or(0, |target| target.from),
            growth: growth(&rules, &items, &chained, &drained),
            rules,
            items,
            orders,
            chained,
            unchained,
            drained,
            fragile,
            scoring,
        })
    }

    /// A price as one number, in which a typical amount of each item counts for 1.
    pub fn weigh(&self, price: &[Term<f64>]) -> f64 {
        price.iter().map(|cost| cost.amount * self.items[cost.item].unit_cost).sum()
    }
}

/// What holding `terms` adds to the income of `item`.
fn income_from(rules: &CompiledRules<f64>, terms: &[Term<f64>], item: ItemId) -> f64 {
    terms.iter().map(|term| term.amount * amount_of(&rules.yields_of[term.item], item)).sum()
}

fn order_facts(problem: &Problem, rules: &CompiledRules<f64>, order: &CompiledOrder<f64>) -> OrderFacts {
    let net_income = |&item: &ItemId| Term {
        item,
        amount: income_from(rules, &order.gives, item) - income_from(rules, &order.cost, item),
    };
    let worth =
        |terms: &[Term<f64>]| terms.iter().map(|it| it.amount * amount_of(&rules.weights, it.item)).sum::<f64>();
    let follows = |other: &CompiledOrder<f64>| {
        let mut inputs = other.cost.iter().chain(&other.uses).chain(&other.requires);
        inputs.any(|input| has_item(&order.gives, input.item))
    };
    let is_own = |cost: &Term<f64>| {
        let is_wanted = problem.target.iter().flat_map(|it| &it.amounts).any(|&(item, _)| item == cost.item);
        problem.monotonicity.inert[cost.item]
            && !is_wanted
            && !has_item(&rules.weights, cost.item)
            && rules.orders.iter().all(|other| other.id == order.id || !has_item(&other.cost, cost.item))
    };
    let is_harmless = order.gives.iter().all(|gift| !problem.monotonicity.harmful[gift.item]);
    let is_limited = !order.cost.is_empty() || order.allowance < i64::MAX;
    OrderFacts {
        income: rules.yielded.iter().map(net_income).filter(|term| term.amount != 0.0).collect(),
        followers: (0..rules.orders.len()).filter(|&other| follows(&rules.orders[other])).collect(),
        score: worth(&order.gives) - worth(&order.cost),
        may_wait: !problem.monotonicity.is_left_shiftable(problem.game, order.id),
        is_bonus: is_limited && is_harmless && order.uses.is_empty() && order.cost.iter().all(is_own),
    }
}

fn item_facts(rules: &CompiledRules<f64>, orders: &[OrderFacts], item: ItemId) -> ItemFacts {
    let mut facts = ItemFacts::default();
    let stores = rules.caps.iter().find(|cap| cap.item == item).map_or(&[][..], |cap| &cap.stores);
    let room = |terms: &[Term<f64>]| terms.iter().map(|it| it.amount * amount_of(stores, it.item)).sum::<f64>();
    let feeds = |gain: &Term<f64>| gain.amount > 0.0 && amount_of(&rules.yields_of[gain.item], item) > 0.0;
    let mut prices = Vec::new();
    for (index, order) in rules.orders.iter().enumerate() {
        let (cost, income) = (amount_of(&order.cost, item), amount_of(&orders[index].income, item));
        let earned = if income == 0.0 && orders[index].income.iter().any(feeds) { 1.0 } else { income };
        let given = amount_of(&order.gives, item) - cost;
        let stored = room(&order.gives) - room(&order.cost);
        for (sources, amount) in [(&mut facts.givers, given), (&mut facts.earners, earned), (&mut facts.stores, stored)]
        {
            if amount > 0.0 {
                sources.push(Source { order: index, amount });
            }
        }
        if income > 0.0 && income_from(rules, &order.cost, item) < 0.0 {
            facts.stops.push(index);
        }
        if cost > 0.0 {
            prices.push(cost);
        }
    }
    for cap in rules.caps.iter().filter(|cap| has_item(&cap.stores, item)) {
        facts.room_for.push(Term { item: cap.item, amount: amount_of(&cap.stores, item) });
    }
    prices.sort_by(f64::total_cmp);
    facts.unit_cost = prices.get(prices.len() / 2).map_or(0.0, |median| 1.0 / median);
    facts
}

fn growth(rules: &CompiledRules<f64>, items: &[ItemFacts], chained: &[ItemId], drained: &[ItemId]) -> Growth {
    let is_smooth = |&item: &ItemId| {
        items[item].room_for.is_empty()
            && !drained.contains(&item)
            && rules.caps.iter().all(|cap| cap.item != item)
            && rules.yields_of[item].iter().all(|yielded| !drained.contains(&yielded.item))
    };
    if chained.is_empty() {
        return Growth::Linear;
    }
    // Each round drops the items that no remaining one yields. Only a cycle outlasts that.
    let mut level = chained.to_vec();
    for degree in 2..=chained.len() + 1 {
        let sources = level.clone();
        level.retain(|&item| sources.iter().any(|&source| has_item(&rules.yields_of[source], item)));
        if level.is_empty() && chained.iter().all(is_smooth) {
            return Growth::Polynomial { degree };
        }
    }
    Growth::Stepwise
}
