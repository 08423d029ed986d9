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
    /// What is never yielded comes first, since that most often rules the order out.
    pub needs: Vec<Need>,
    /// The price as one number, in which a typical amount of each item counts for 1.
    pub weight: f64,
}

#[derive(Clone, Default)]
pub struct OrderFacts {
    /// One, or one for each rising price.
    pub quotes: Vec<Quote>,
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
}

/// How stocks move between events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Incomes are steady.
    Linear,
    /// Yields are chained this deep, with no cycle or cap on the way, so a stock is a polynomial in time.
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
    /// The reciprocal of the number of its parts.
    pub target_share: f64,
    pub items: Vec<ItemFacts>,
    pub orders: Vec<OrderFacts>,
    /// The yielded items whose stock bears on incomes, room or use.
    pub chained: Vec<ItemId>,
    /// The items that something has an upkeep in.
    pub drained: Vec<ItemId>,
    /// The tools that can be lost other than by paying.
    pub fragile: Vec<ItemId>,
    pub growth: Growth,
    /// Whether a stock can be above its room other than on arriving at a tick.
    pub may_overfill: bool,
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
        let mut orders: Vec<OrderFacts> =
            rules.orders.iter().map(|order| order_facts(problem, &rules, order)).collect();
        let items: Vec<ItemFacts> = rules.items().map(|item| item_facts(&rules, &orders, item)).collect();
        for (facts, order) in orders.iter_mut().zip(&rules.orders) {
            let prices = if order.prices.is_empty() { std::slice::from_ref(&order.cost) } else { &order.prices };
            facts.quotes = prices.iter().map(|price| quote(&rules, &items, order, price)).collect();
            facts.loss = -facts.income.iter().map(|it| it.amount * items[it.item].unit_cost).sum::<f64>().min(0.0);
            facts.draws = facts.upkeep.extract_if(.., |upkeep| !items[upkeep.item].stops.is_empty()).collect();
        }
        let is_used =
            |item: ItemId| problem.game.orders().iter().flat_map(|it| &it.uses).any(|&(tool, _)| tool == item);
        let is_drained = |item: ItemId| rules.yields.iter().any(|it| it.target == item && it.amount < 0.0);
        let is_lost = |item: ItemId| rules.events.iter().any(|event| amount_of(&event.change, item) < 0.0);
        let may_fall = |item: ItemId| is_drained(item) || is_lost(item) || problem.game[item].cap.is_some();
        let fragile: Vec<ItemId> = rules.items().filter(|&item| is_used(item) && may_fall(item)).collect();
        let is_chained = |&item: &ItemId| {
            !rules.yields_of[item].is_empty() || !items[item].room_for.is_empty() || fragile.contains(&item)
        };
        let chained: Vec<ItemId> = rules.yielded.iter().copied().filter(is_chained).collect();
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
            target_share: problem.target.as_ref().map_or(0.0, |target| 1.0 / target.amounts.len().max(1) as f64),
            growth: growth(&rules, &items, &chained),
            may_overfill: may_overfill(&rules, &items),
            rules,
            items,
            orders,
            chained,
            drained,
            fragile,
            scoring,
        })
    }
}

fn quote(rules: &CompiledRules<f64>, items: &[ItemFacts], order: &CompiledOrder<f64>, price: &Terms<f64>) -> Quote {
    let taken = |item| Need { item, amount: amount_of(price, item) + amount_of(&order.uses, item), is_taken: true };
    let unpaid_tools = order.uses.iter().filter(|tool| !has_item(price, tool.item));
    let required = order.requires.iter().map(|it| Need { item: it.item, amount: it.amount, is_taken: false });
    let mut needs: Vec<Need> = required.chain(unpaid_tools.chain(price).map(|term| taken(term.item))).collect();
    needs.sort_by_key(|need| rules.is_yielded(need.item));
    let weight = price.iter().map(|cost| cost.amount * items[cost.item].unit_cost).sum();
    Quote { price: price.clone(), needs, weight }
}

fn may_overfill(rules: &CompiledRules<f64>, items: &[ItemFacts]) -> bool {
    let room = |stores: &Terms<f64>| stores.iter().map(|it| it.amount * rules.start[it.item]).sum::<f64>();
    rules.caps.iter().any(|cap| rules.start[cap.item] > room(&cap.stores))
        || rules.orders.iter().flat_map(|order| &order.cost).any(|cost| !items[cost.item].room_for.is_empty())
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
    let income: Terms<f64> = rules.yielded.iter().map(net_income).filter(|term| term.amount != 0.0).collect();
    let is_upkeep = |term: &&Term<f64>| term.amount < 0.0 && income_from(rules, &order.gives, term.item) < 0.0;
    OrderFacts {
        quotes: Vec::new(),
        draws: Vec::new(),
        loss: 0.0,
        reassigns: order.cost.iter().any(|cost| rules.yields_of[cost.item].iter().any(|each| each.amount > 0.0)),
        upkeep: income.iter().filter(is_upkeep).map(|term| Term { amount: -term.amount, ..*term }).collect(),
        earns: income.iter().any(|change| change.amount > 0.0),
        income,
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

fn growth(rules: &CompiledRules<f64>, items: &[ItemFacts], chained: &[ItemId]) -> Growth {
    let is_smooth = |&item: &ItemId| items[item].room_for.is_empty() && rules.caps.iter().all(|cap| cap.item != item);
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
