//! Tightens the monotone relaxation by charging a reassigned worker the income that it no longer earns.
//!
//! Suppose that gas is only ever yielded by items for which an order pays miners. The relaxation lets those miners go
//! on mining. But in a true plan each such order gives up at least `loss` minerals a payout, from when it is paid, for
//! `gain` gas a payout, from when it is delivered. So a plan that has earned `g` gas has been paid at least
//! `g × loss / gain` fewer minerals than the relaxation pays it.
//!
//! Safe: gas is spent no sooner than it is earned. So adding `loss / gain` minerals to every price for each gas in it,
//! rounded down, takes no more from the relaxed plan, and takes it no sooner, than the true plan lost.

use warcouncil_economy::ItemId;

use crate::model::{CompiledRules, Term, Terms, amount_of};

/// Each `gain` of `won` that is earned means that `loss` of `lost` was not.
#[derive(Clone, Copy)]
struct ExchangeRate {
    won: ItemId,
    lost: ItemId,
    loss: i64,
    gain: i64,
}

/// The rules with opportunity costs added to their prices, if there are any.
pub fn charged(rules: &CompiledRules) -> Option<CompiledRules> {
    // One rate for each item that is lost, since two might both count the same worker.
    let rate_for = |&lost: &ItemId| rules.yielded.iter().find_map(|&won| exchange_rate(rules, won, lost));
    let rates: Vec<ExchangeRate> = rules.yielded.iter().filter_map(rate_for).collect();
    if rates.is_empty() {
        return None;
    }
    let mut charged = rules.clone();
    for price in charged.orders.iter_mut().flat_map(|order| order.prices.iter_mut().chain([&mut order.cost])) {
        let plain = price.clone();
        for rate in &rates {
            let amount = amount_of(&plain, rate.won).checked_mul(rate.loss).map_or(0, |product| product / rate.gain);
            match price.iter_mut().find(|cost| cost.item == rate.lost) {
                Some(cost) => cost.amount = cost.amount.saturating_add(amount),
                None if amount > 0 => price.push(Term { item: rate.lost, amount }),
                None => {}
            }
        }
    }
    Some(charged)
}

/// The lowest rate among the orders that bring an income of `won`, if it has no other source and each gives up `lost`.
fn exchange_rate(rules: &CompiledRules, won: ItemId, lost: ItemId) -> Option<ExchangeRate> {
    let income = |terms: &Terms, item: ItemId| {
        terms.iter().try_fold(0i64, |sum, term| {
            let each = amount_of(&rules.yields_of[term.item], item).max(0);
            sum.checked_add(each.checked_mul(term.amount.max(0))?)
        })
    };
    let gives_it = |terms: &Terms| terms.iter().any(|term| term.item == won && term.amount > 0);
    let start: Terms = rules.items().map(|item| Term { item, amount: rules.start[item] }).collect();
    let mut gifts = rules.events.iter().map(|event| &event.change).chain([&start]);
    if won == lost || gifts.any(|gift| gives_it(gift) || income(gift, won) != Some(0)) {
        return None;
    }
    let mut lowest: Option<ExchangeRate> = None;
    for order in &rules.orders {
        if gives_it(&order.gives) {
            return None;
        }
        let (loss, gain) = (income(&order.cost, lost)?, income(&order.gives, won)?);
        let is_lower =
            |other: ExchangeRate| i128::from(loss) * i128::from(other.gain) < i128::from(other.loss) * i128::from(gain);
        if gain > 0 && lowest.is_none_or(is_lower) {
            lowest = Some(ExchangeRate { won, lost, loss, gain });
        }
    }
    lowest.filter(|rate| rate.loss > 0)
}
