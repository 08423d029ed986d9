//! What the heuristics know of a problem, derived once from its rules.

use warcouncil_economy::{Item, ItemId};

use super::mechanics::{Mechanics, Producer, Speeder};
use super::quote::{Conditions, Quote};
use crate::model::{CompiledOrder, CompiledRules, Problem, Term, Terms, add_terms, amount_of, has_item};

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
    /// The givers, and the releases that free it.
    pub freers: Vec<Source>,
    /// Every order that lets more of it be had sooner: by those means, by a boost or a tier, or by speeding it.
    pub reliefs: Vec<usize>,
    /// The releases that free it from a job with a source that can run dry, each with what the job draws of that.
    pub dry_releases: Vec<(usize, Term<f64>)>,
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

#[derive(Clone, Default)]
pub struct OrderFacts {
    /// One, or one for each rising price.
    pub quotes: Vec<Quote>,
    /// What paying for it and its delivery together do to the stocks.
    pub changes: Terms<f64>,
    /// The producers whose work that changes.
    pub affects: Vec<usize>,
    /// If it is instant, what its delivery gives or frees.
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
    pub mechanics: Mechanics,
    /// The decoder's steps that bringing the world up to date takes.
    pub refresh_steps: u64,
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
        let mechanics = Mechanics::new(problem, &rules);
        mechanics.annotate(&mut rules);
        // An order that is too late for a deadline still shows by how much the deadline is missed.
        let has_deadline = |it: &CompiledOrder<f64>| problem.constraints.iter().any(|due| due.tick > it.useful_before);
        for order in &mut rules.orders {
            if problem.target.is_some() {
                order.useful_before = rules.end;
            } else if mechanics.is_used && only_delivers(problem, order) {
                order.useful_before = order.useful_before.min((rules.end + 1).saturating_sub(order.time));
            } else if has_deadline(order) {
                order.useful_before = order.useful_before.max(rules.end.saturating_sub(order.time) + 1).min(rules.end);
            }
        }
        let mut orders: Vec<OrderFacts> =
            rules.orders.iter().map(|order| order_facts(problem, &rules, &mechanics, order)).collect();
        let items: Vec<ItemFacts> = rules.items().map(|item| item_facts(&rules, &mechanics, &orders, item)).collect();
        let is_drained = |item: ItemId| rules.yields.iter().any(|it| it.target == item && it.amount < 0.0);
        for (facts, order) in orders.iter_mut().zip(&rules.orders) {
            let prices = if order.prices.is_empty() { std::slice::from_ref(&order.cost) } else { &order.prices };
            let terms = Conditions::new(&rules, &mechanics, order);
            facts.quotes = prices.iter().map(|price| terms.quote(&items, price)).collect();
            facts.loss = -facts.income.iter().map(|it| it.amount * items[it.item].unit_cost).sum::<f64>().min(0.0);
            let is_source = |&mut Term { item, .. }: &mut Term<f64>| match is_drained(item) {
                true => !items[item].stops.is_empty(),
                false => !is_renewed(&rules, item),
            };
            facts.draws = facts.upkeep.extract_if(.., is_source).collect();
        }
        let is_used =
            |item: ItemId| problem.game.orders().iter().flat_map(|it| &it.uses).any(|&(tool, _)| tool == item);
        let is_lost = |item: ItemId| rules.events.iter().any(|event| amount_of(&event.change, item) < 0.0);
        let may_fall = |item: ItemId| {
            let Item { cap, sum, lasts, .. } = &problem.game[item];
            let is_drawn = mechanics.producers.iter().any(|producer| has_item(&producer.draws, item));
            is_drained(item) || is_lost(item) || is_drawn || cap.is_some() || sum.is_some() || lasts.is_some()
        };
        let fragile: Vec<ItemId> = rules.items().filter(|&item| is_used(item) && may_fall(item)).collect();
        let is_chained = |&item: &ItemId| {
            !rules.yields_of[item].is_empty()
                || !items[item].room_for.is_empty()
                || fragile.contains(&item)
                || mechanics.has_effect(item)
        };
        let chained: Vec<ItemId> = rules.yielded.iter().copied().filter(is_chained).collect();
        let drained: Vec<ItemId> = rules.yielded.iter().copied().filter(|&item| is_drained(item)).collect();
        let is_in_time = |order: usize| rules.orders[order].time <= problem.ticks();
        let mut scoring: Vec<usize> =
            (0..orders.len()).filter(|&it| orders[it].score > 0.0 && is_in_time(it)).collect();
        scoring.sort_by_key(|&order| std::cmp::Reverse(rules.orders[order].time));
        let term = |&(item, amount): &(ItemId, i128)| Term { item, amount: amount as f64 };
        Some(Self {
            refresh_steps: mechanics.steps(),
            horizon: problem.end,
            target: problem.target.as_ref().map(|target| target.amounts.iter().map(term).collect()),
            target_from: problem.target.as_ref().map_or(0, |target| target.from),
            target_share: problem.target.as_ref().map_or(0.0, |target| 1.0 / target.amounts.len().max(1) as f64),
            growth: growth(&rules, &mechanics, &items, &chained),
            may_overfill: may_overfill(&rules, &mechanics, &items, &orders),
            rules,
            mechanics,
            items,
            orders,
            chained,
            drained,
            fragile,
            scoring,
        })
    }
}

fn may_overfill(rules: &CompiledRules<f64>, mechanics: &Mechanics, items: &[ItemFacts], orders: &[OrderFacts]) -> bool {
    let is_sum = |item| mechanics.sums.iter().any(|sum| sum.item == item);
    let room = |stores: &Terms<f64>| stores.iter().map(|it| it.amount * rules.start[it.item]).sum::<f64>();
    rules.caps.iter().any(|cap| rules.start[cap.item] > room(&cap.stores))
        || rules.orders.iter().flat_map(|order| &order.cost).any(|cost| !items[cost.item].room_for.is_empty())
        || rules.caps.iter().any(|cap| cap.stores.iter().any(|store| is_sum(store.item)))
        || orders.iter().flat_map(|it| &it.given_at_once).any(|gift| rules.caps.iter().any(|cap| cap.item == gift.item))
}

/// Whether something yields more of an item.
fn is_renewed(rules: &CompiledRules<f64>, item: ItemId) -> bool {
    rules.yields.iter().any(|it| it.target == item && it.amount > 0.0)
}

/// Whether an order seems to be of no use until it is delivered, at its usual time.
fn only_delivers(problem: &Problem, order: &CompiledOrder<f64>) -> bool {
    let is_plain = |cost: &Term<f64>| {
        let Item { yields, draws, holds, .. } = &problem.game[cost.item];
        let is_penalised = problem.weights.iter().any(|&(item, weight)| item == cost.item && weight < 0);
        yields.is_empty() && draws.is_empty() && holds.is_empty() && !is_penalised
    };
    order.cost.iter().all(is_plain) && !problem.can_be_sped(order.id)
}

/// What holding `terms` adds to the income of `item`.
fn income_from(rules: &CompiledRules<f64>, terms: &[Term<f64>], item: ItemId) -> f64 {
    terms.iter().map(|term| term.amount * amount_of(&rules.yields_of[term.item], item)).sum()
}

fn order_facts(
    problem: &Problem,
    rules: &CompiledRules<f64>,
    mechanics: &Mechanics,
    order: &CompiledOrder<f64>,
) -> OrderFacts {
    let (paid, holds) = (mechanics.with_sums(&order.cost), &mechanics.order_holds[order.id]);
    let mut changes = order.gives.clone();
    add_terms(&mut changes, &paid, -1.0);
    let freed = if holds.is_release { &holds.terms[..] } else { &[] };
    let mut given_at_once = Vec::new();
    if order.time == 0 {
        for terms in [&order.gives[..], &order.uses, freed] {
            add_terms(&mut given_at_once, terms, 1.0);
        }
        given_at_once.retain(|gift| gift.amount > 0.0);
    }
    let is_affected =
        |producer: &Producer| producer.enhancers().chain([producer.item]).any(|it| has_item(&changes, it));
    let affects: Vec<usize> =
        (0..mechanics.producers.len()).filter(|&it| is_affected(&mechanics.producers[it])).collect();
    let tiered = mechanics
        .producers
        .iter()
        .find(|it| has_item(&order.gives, it.item) && it.tiers.iter().all(|tier| tier.per.is_some()));
    let net_income = |&item: &ItemId| Term {
        item,
        amount: income_from(rules, &order.gives, item) - income_from(rules, &order.cost, item),
    };
    let worth =
        |terms: &[Term<f64>]| terms.iter().map(|it| it.amount * amount_of(&rules.weights, it.item)).sum::<f64>();
    let follows = |other: &CompiledOrder<f64>| {
        let held = &mechanics.order_holds[other.id].terms;
        let mut inputs = other.cost.iter().chain(&other.uses).chain(&other.requires).chain(held);
        inputs.any(|input| has_item(&order.gives, input.item) || has_item(freed, input.item))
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
        earns: income.iter().any(|change| change.amount > 0.0) || (!affects.is_empty() && !holds.is_release),
        income,
        followers: (0..rules.orders.len()).filter(|&other| follows(&rules.orders[other])).collect(),
        score: worth(&changes),
        places: tiered
            .iter()
            .flat_map(|it| &it.tiers)
            .flat_map(|tier| tier.per.iter().flatten())
            .map(|it| it.item)
            .collect(),
        raised_by_paying: paid
            .iter()
            .filter(|it| it.amount < 0.0)
            .map(|it| Term { amount: -it.amount, ..*it })
            .collect(),
        changes,
        affects,
        given_at_once,
        may_wait: !problem.monotonicity.is_left_shiftable(problem.game, order.id),
        is_bonus: is_limited && is_harmless && order.uses.is_empty() && order.cost.iter().all(is_own),
    }
}

fn item_facts(rules: &CompiledRules<f64>, mechanics: &Mechanics, orders: &[OrderFacts], item: ItemId) -> ItemFacts {
    let mut facts = ItemFacts::default();
    let stores = rules.caps.iter().find(|cap| cap.item == item).map_or(&[][..], |cap| &cap.stores);
    let room = |terms: &[Term<f64>]| terms.iter().map(|it| it.amount * amount_of(stores, it.item)).sum::<f64>();
    let feeds = |gain: &Term<f64>| gain.amount > 0.0 && amount_of(&rules.yields_of[gain.item], item) > 0.0;
    let mut prices = Vec::new();
    for (index, order) in rules.orders.iter().enumerate() {
        let (cost, income) = (amount_of(&order.cost, item), amount_of(&orders[index].income, item));
        let earned = if income == 0.0 && orders[index].income.iter().any(feeds) { 1.0 } else { income };
        let given = amount_of(&orders[index].changes, item);
        let stored = room(&orders[index].changes);
        for (sources, amount) in [(&mut facts.givers, given), (&mut facts.earners, earned), (&mut facts.stores, stored)]
        {
            if amount > 0.0 {
                sources.push(Source { order: index, amount });
            }
        }
        if income > 0.0 && income_from(rules, &order.cost, item) < 0.0 {
            facts.stops.push(index);
        }
        let holds = &mechanics.order_holds[order.id];
        let freed = if holds.is_release { amount_of(&holds.terms, item) } else { 0.0 };
        if given + freed > 0.0 {
            facts.freers.push(Source { order: index, amount: given + freed });
        }
        let mut spared = orders[index].income.iter().filter(|it| it.amount > 0.0 && !is_renewed(rules, it.item));
        if let Some(&source) = spared.next().filter(|_| freed > 0.0) {
            facts.dry_releases.push((index, source));
        }
        let speeds = |it: &Speeder| it.tool == item && has_item(&order.gives, it.item);
        let enhances =
            |it: &Producer| has_item(&it.outputs, item) && it.enhancers().any(|it| has_item(&order.gives, it));
        if given + freed > 0.0
            || earned > 0.0
            || mechanics.speeders.iter().any(speeds)
            || mechanics.producers.iter().any(enhances)
        {
            facts.reliefs.push(index);
        }
        if cost > 0.0 {
            prices.push(cost);
        }
    }
    for cap in rules.caps.iter().filter(|cap| has_item(&cap.stores, item)) {
        facts.room_for.push(Term { item: cap.item, amount: amount_of(&cap.stores, item) });
    }
    let involves = |it: &Producer| it.item == item || has_item(&it.draws, item);
    facts.bears_on_payout = mechanics.producers.iter().any(|it| involves(it) || it.enhancers().any(|it| it == item))
        || mechanics.yield_caps.iter().any(|(capped, stores)| *capped == item || has_item(stores, item));
    prices.sort_by(f64::total_cmp);
    facts.unit_cost = prices.get(prices.len() / 2).map_or(0.0, |median| 1.0 / median);
    facts
}

fn growth(rules: &CompiledRules<f64>, mechanics: &Mechanics, items: &[ItemFacts], chained: &[ItemId]) -> Growth {
    let is_smooth = |&item: &ItemId| items[item].room_for.is_empty() && rules.caps.iter().all(|cap| cap.item != item);
    if chained.is_empty() {
        return Growth::Linear;
    }
    if !mechanics.producers.is_empty() || chained.iter().any(|&item| mechanics.has_effect(item)) {
        return Growth::Stepwise;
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
