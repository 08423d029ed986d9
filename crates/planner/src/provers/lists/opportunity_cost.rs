//! Takes back some of the kindness of letting what has been paid away go on yielding.
//!
//! Say gas only comes from workers that were taken off minerals. Then each unit of gas that a true plan has earned
//! cost it some minerals, which the kind rules still pay out. Safe: charging those minerals whenever gas is spent
//! charges no more, and no sooner, than the true plan lost them.

use super::amount_of;
use crate::model::{CompiledRules, Terms};

/// Adds the tolls to the prices of `machine`.
pub fn charge(machine: &mut CompiledRules) {
    let toll_on = |lost: usize| {
        // One toll for each item, since two might both count the same worker.
        machine.yielded.iter().find_map(|&won| Some((won, lost, exchange_rate(machine, won, lost)?)))
    };
    let tolls: Vec<_> = machine.yielded.iter().filter_map(|&lost| toll_on(lost)).collect();
    let prices = machine.recipes.iter_mut().flat_map(|recipe| recipe.prices.iter_mut().chain([&mut recipe.cost]));
    for price in prices {
        let plain = price.clone();
        for &(won, lost, (loss, gain)) in &tolls {
            let Some(toll) = amount_of(&plain, won).checked_mul(loss).map(|product| product / gain) else { continue };
            match price.iter_mut().find(|term| term.0 == lost) {
                Some(term) => term.1 = term.1.saturating_add(toll),
                None => price.extend((toll > 0).then_some((lost, toll))),
            }
        }
    }
}

/// The least income of `lost` that is given up for an income of `won`, as the two amounts, if `won` has no other source.
fn exchange_rate(machine: &CompiledRules, won: usize, lost: usize) -> Option<(i64, i64)> {
    let income = |terms: &Terms, item: usize| {
        let each = |source: usize| amount_of(&machine.yields_of[source], item).max(0);
        terms.iter().try_fold(0i64, |sum, &(source, count)| sum.checked_add(each(source).checked_mul(count.max(0))?))
    };
    let start: Terms = machine.start.iter().copied().enumerate().collect();
    let mut gifts = machine.fixtures.iter().map(|fixture| &fixture.change).chain([&start]);
    let gives_it = |terms: &Terms| terms.iter().any(|term| term.0 == won && term.1 > 0);
    (won != lost && gifts.all(|gift| !gives_it(gift) && income(gift, won) == Some(0))).then_some(())?;
    let mut least: Option<(i64, i64)> = None;
    for recipe in &machine.recipes {
        (!gives_it(&recipe.gives)).then_some(())?;
        let (loss, gain) = (income(&recipe.cost, lost)?, income(&recipe.gives, won)?);
        let is_less = |(a, b): (i64, i64)| i128::from(loss) * i128::from(b) < i128::from(a) * i128::from(gain);
        if gain > 0 && least.is_none_or(is_less) {
            least = Some((loss, gain));
        }
    }
    least.filter(|&(loss, _)| loss > 0)
}
