//! The orders that put a worker to a job, and those that take one off it.

use warcouncil_economy::ItemId;

use super::OrderFacts;
use crate::heuristics::mechanics::Mechanics;
use crate::model::{CompiledRules, Term, amount_of};

/// Two orders that undo each other, of which the first brings something that yields.
#[derive(Clone, Copy)]
pub struct Job {
    pub hire: usize,
    pub dismiss: usize,
    /// What the first gives.
    pub worker: ItemId,
    /// What it takes, and the second gives back or frees.
    pub pool: ItemId,
}

pub(super) fn jobs(rules: &CompiledRules<f64>, mechanics: &Mechanics, orders: &[OrderFacts]) -> Vec<Job> {
    let works = |term: &&Term<f64>| rules.yields_of[term.item].iter().any(|each| each.amount > 0.0);
    // Paying for a tool or a field on the way does not make it another job.
    let undoes = |one: &OrderFacts, other: &OrderFacts| {
        one.changes.iter().all(|it| rules.is_yielded(it.item) || amount_of(&other.changes, it.item) == -it.amount)
    };
    let job = |(hire, facts): (usize, &OrderFacts)| {
        let worker = facts.changes.iter().filter(|it| it.amount > 0.0).find(works)?.item;
        let dismiss = orders.iter().position(|it| amount_of(&it.changes, worker) < 0.0 && undoes(it, facts))?;
        let freed = mechanics.freed_by(rules.orders[dismiss].id).iter();
        let pools = freed.chain(orders[dismiss].changes.iter().filter(|it| it.amount > 0.0));
        // A farmer holds a field too, but the villager is what other orders compete for.
        let takers = |pool: &ItemId| orders.iter().filter(|it| it.quotes[0].takes(*pool)).count();
        Some(Job { hire, dismiss, worker, pool: pools.map(|it| it.item).max_by_key(takers)? })
    };
    orders.iter().enumerate().filter_map(job).collect()
}
