//! What the heuristics know of a problem, derived once from its rules.

mod items;
mod jobs;
mod orders;
mod sales;

pub use items::{ItemFacts, Source};
pub use jobs::Job;
pub use orders::OrderFacts;
use warcouncil_economy::{Item, ItemId};

use super::mechanics::{Mechanics, Producer};
use crate::model::{CompiledOrder, CompiledRules, Problem, Term, Terms, amount_of, has_item};

/// A list that reaches its target this many times too late is still a start.
const LEEWAY: u32 = 16;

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
    pub jobs: Vec<Job>,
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
    /// The dismissal for a hiring, and the hiring for a dismissal.
    #[inline]
    pub fn undone_by(&self, order: usize) -> Option<usize> {
        let job = self.jobs.iter().find(|job| job.hire == order || job.dismiss == order)?;
        Some(if order == job.hire { job.dismiss } else { job.hire })
    }

    /// The job that an order hires for.
    pub fn job_of(&self, hire: usize) -> Option<&Job> {
        self.jobs.iter().find(|job| job.hire == hire)
    }

    pub fn new(problem: &Problem) -> Option<Self> {
        let mut rules = CompiledRules::<f64>::new(problem).ok()?;
        if problem.target.is_some() {
            rules.end += (LEEWAY - 1) * problem.ticks();
        }
        let mechanics = Mechanics::new(problem, &rules);
        mechanics.annotate(&mut rules);
        set_last_chances(problem, &mechanics, &mut rules);
        let mut orders: Vec<_> =
            rules.orders.iter().map(|it| OrderFacts::new(problem, &rules, &mechanics, it)).collect();
        let items: Vec<_> = rules.items().map(|item| ItemFacts::new(&rules, &mechanics, &orders, item)).collect();
        for (facts, order) in orders.iter_mut().zip(&rules.orders) {
            facts.complete(&rules, &mechanics, &items, order);
        }
        let is_used =
            |item: ItemId| problem.game.orders().iter().flat_map(|it| &it.uses).any(|&(tool, _)| tool == item);
        let is_lost = |item: ItemId| rules.events.iter().any(|event| amount_of(&event.change, item) < 0.0);
        let may_fall = |item: ItemId| {
            let Item { cap, sum, lasts, .. } = &problem.game[item];
            let is_drawn = mechanics.producers.iter().any(|producer| has_item(&producer.draws, item));
            is_drained(&rules, item) || is_lost(item) || is_drawn || cap.is_some() || sum.is_some() || lasts.is_some()
        };
        let fragile: Vec<ItemId> = rules.items().filter(|&item| is_used(item) && may_fall(item)).collect();
        let is_chained = |&item: &ItemId| {
            !rules.yields_of[item].is_empty()
                || !items[item].room_for.is_empty()
                || fragile.contains(&item)
                || mechanics.has_effect(item)
        };
        let chained: Vec<ItemId> = rules.yielded.iter().copied().filter(is_chained).collect();
        let drained: Vec<ItemId> = rules.yielded.iter().copied().filter(|&item| is_drained(&rules, item)).collect();
        let is_in_time = |order: usize| rules.orders[order].time <= problem.ticks();
        let mut scoring: Vec<usize> =
            (0..orders.len()).filter(|&it| orders[it].score > 0.0 && is_in_time(it)).collect();
        scoring.sort_by_key(|&order| std::cmp::Reverse(rules.orders[order].time));
        for &order in &scoring {
            orders[order].is_sale = sales::is_sale(&rules, &items, &scoring, &rules.orders[order], &orders[order]);
        }
        let term = |&(item, amount): &(ItemId, i128)| Term { item, amount: amount as f64 };
        Some(Self {
            jobs: jobs::jobs(&rules, &mechanics, &orders),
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

fn set_last_chances(problem: &Problem, mechanics: &Mechanics, rules: &mut CompiledRules<f64>) {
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
}

fn may_overfill(rules: &CompiledRules<f64>, mechanics: &Mechanics, items: &[ItemFacts], orders: &[OrderFacts]) -> bool {
    let is_sum = |item| mechanics.sums.iter().any(|sum| sum.item == item);
    let room = |stores: &Terms<f64>| stores.iter().map(|it| it.amount * rules.start[it.item]).sum::<f64>();
    rules.caps.iter().any(|cap| rules.start[cap.item] > room(&cap.stores))
        || rules.orders.iter().flat_map(|order| &order.cost).any(|cost| !items[cost.item].room_for.is_empty())
        || rules.caps.iter().any(|cap| cap.stores.iter().any(|store| is_sum(store.item)))
        || orders.iter().flat_map(|it| &it.given_at_once).any(|gift| rules.caps.iter().any(|cap| cap.item == gift.item))
}

/// Whether something has an upkeep in an item.
fn is_drained(rules: &CompiledRules<f64>, item: ItemId) -> bool {
    rules.yields.iter().any(|it| it.target == item && it.amount < 0.0)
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

fn growth(rules: &CompiledRules<f64>, mechanics: &Mechanics, items: &[ItemFacts], chained: &[ItemId]) -> Growth {
    let is_smooth = |&item: &ItemId| items[item].room_for.is_empty() && rules.caps.iter().all(|cap| cap.item != item);
    if chained.is_empty() {
        return Growth::Linear;
    }
    let is_linear = |it: &Producer| {
        it.draws.is_empty() && (it.tiers.len() == 1 && it.tiers[0].per.is_none() || !chained.contains(&it.item))
    };
    if !mechanics.producers.iter().all(is_linear)
        || !mechanics.yield_caps.is_empty()
        || chained.iter().any(|&item| mechanics.has_effect(item))
    {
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
