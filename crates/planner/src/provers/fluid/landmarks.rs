//! Works back from the goal to *landmarks*: whole orders that every plan must place, and by when.
//!
//! The relaxation would buy a tenth of a prerequisite, or buy it late. Each step here holds for every plan on its own,
//! so stopping early, or leaving a step out, only weakens the bound.

use warcouncil_economy::ItemId;

use super::forecast::Forecast;
use super::scope::{Count, Scope};
use crate::model::{Term, amount_of};

const MOST_NEEDS: usize = 400;

/// Every plan places at least `count` of these orders in all, each up to and including its tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Landmark {
    pub orders: Vec<(usize, u32)>,
    pub count: i64,
}

/// Every plan has gained `amount` of an item by `tick`, the start included.
#[derive(Clone, Copy)]
struct Need {
    item: ItemId,
    amount: i64,
    tick: u32,
}

impl Landmark {
    fn implies(&self, other: &Self) -> bool {
        let is_within = |&(order, tick): &(usize, u32)| other.orders.iter().any(|it| it.0 == order && it.1 >= tick);
        self.count >= other.count && self.orders.iter().all(is_within)
    }
}

/// The landmarks of the plans in `scope`, or `None` if one cannot be placed in time.
pub fn landmarks(scope: &Scope, forecast: &Forecast) -> Option<Vec<Landmark>> {
    let mut search = Regression { scope, forecast, needs: Vec::new(), found: Vec::new() };
    for &wanted in scope.goal {
        search.need(wanted, scope.end);
    }
    for event in scope.rules.events.iter().filter(|event| event.tick <= scope.first_end) {
        for range in &event.constraints {
            search.need(Term { item: range.item, amount: range.least }, event.tick);
        }
    }
    for &Count { order, tick, count } in &scope.decisions.at_least {
        search.add(Landmark { orders: vec![(order, tick)], count })?;
    }
    let mut next = 0;
    while let Some(&need) = search.needs.get(next) {
        search.meet(need)?;
        next += 1;
    }
    Some(search.found)
}

struct Regression<'a> {
    scope: &'a Scope<'a>,
    forecast: &'a Forecast,
    needs: Vec<Need>,
    found: Vec<Landmark>,
}

impl Regression<'_> {
    fn need(&mut self, Term { item, amount }: Term, tick: u32) {
        let is_known = |known: &Need| known.item == item && known.amount >= amount && known.tick <= tick;
        if amount > self.scope.rules.start[item] && self.needs.len() < MOST_NEEDS && !self.needs.iter().any(is_known) {
            self.needs.push(Need { item, amount, tick });
        }
    }

    fn meet(&mut self, Need { item, amount, tick }: Need) -> Option<()> {
        let rules = self.scope.rules;
        let shortfall = amount - self.scope.granted(item, tick);
        if shortfall <= 0 {
            return Some(());
        }
        let gift = |index: usize| amount_of(&rules.orders[index].gives, item);
        let in_time = |index: usize| {
            let last = tick.checked_sub(rules.orders[index].time)?;
            (gift(index) > 0 && self.forecast.most(index, last) > 0).then_some((index, last))
        };
        let orders: Vec<(usize, u32)> = (0..rules.orders.len()).filter_map(in_time).collect();
        let sources: Vec<_> = rules.yields.iter().filter(|it| it.target == item && it.amount > 0).collect();
        if sources.is_empty() {
            let largest = orders.iter().map(|&(index, _)| gift(index)).max()?;
            return self.add(Landmark { orders, count: (shortfall - 1) / largest + 1 });
        }
        if let ([source], []) = (&sources[..], &orders[..]) {
            self.need(Term { item: source.source, amount: 1 }, tick.checked_sub(1)?);
        }
        Some(())
    }

    /// Notes a landmark, and what all of its orders need.
    fn add(&mut self, landmark: Landmark) -> Option<()> {
        let most = landmark.orders.iter().map(|&(index, tick)| self.forecast.most(index, tick));
        if most.fold(0, i64::saturating_add) < landmark.count {
            return None;
        }
        if self.found.iter().any(|known| known.implies(&landmark)) {
            return Some(());
        }
        let (scope, orders) = (self.scope, &landmark.orders);
        let last = orders.iter().map(|&(_, tick)| tick).max()?;
        let first_by = match orders[..] {
            [(only, _)] => last.checked_sub(self.queueing_time(only, landmark.count))?,
            _ => last,
        };
        for &Term { item, .. } in &scope.prerequisites[orders[0].0] {
            let amount = orders.iter().map(|&(index, _)| amount_of(&scope.prerequisites[index], item)).min()?;
            self.need(Term { item, amount }, first_by);
        }
        for &Term { item, .. } in &scope.rules.orders[orders[0].0].cost {
            let each = orders.iter().map(|&(index, _)| amount_of(&scope.rules.orders[index].cost, item)).min()?;
            self.need(Term { item, amount: each.saturating_mul(landmark.count) }, last);
            self.need(Term { item, amount: each }, first_by);
        }
        self.found.retain(|known| !landmark.implies(known));
        self.found.push(landmark);
        Some(())
    }

    /// The least time from the first to the last of `count` copies of an order, for want of tools.
    fn queueing_time(&self, index: usize, count: i64) -> u32 {
        let Scope { rules, end, .. } = *self.scope;
        let order = &rules.orders[index];
        let at_once = |tool: &Term| {
            let gifts = rules.orders.iter().enumerate();
            let given =
                gifts.map(|(at, it)| amount_of(&it.gives, tool.item).saturating_mul(self.forecast.most(at, end)));
            let most = given.fold(self.scope.granted(tool.item, end), i64::saturating_add);
            if most == i64::MAX || rules.is_yielded(tool.item) { i64::MAX } else { most / tool.amount.max(1) }
        };
        let at_once = order.uses.iter().filter(|tool| tool.amount > 0).map(at_once).fold(i64::MAX, i64::min);
        ((count - 1) / at_once.max(1)).saturating_mul(order.time.into()).try_into().unwrap_or(u32::MAX)
    }
}
