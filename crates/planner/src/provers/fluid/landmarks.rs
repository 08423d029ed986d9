//! Works back from the goal to *landmarks*: whole orders that every plan must place, and by when.
//!
//! The relaxation would buy a tenth of a prerequisite, or buy it late. Each step here holds for every plan on its own,
//! so stopping early, or leaving a step out, only weakens the bound.

use warcouncil_economy::ItemId;

use super::forecast::Forecast;
use super::scope::{Count, Scope, store_for};
use crate::model::{CompiledOrder, Term, amount_of};

const MOST_NEEDS: usize = 400;

/// The copies of an order that are placed up to and including a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedBy {
    pub order: usize,
    pub tick: u32,
}

/// Every plan places at least `count` of these in all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Landmark {
    pub orders: Vec<PlacedBy>,
    pub count: i64,
}

/// The room that each copy of an order adds to some stores, if it is placed by a tick.
pub struct Extension {
    pub order: usize,
    pub tick: u32,
    pub room: i64,
}

/// The stores that a landmark needs: in every plan the extensions add up to at least `least`.
pub struct Cover {
    pub terms: Vec<Extension>,
    pub least: i64,
}

pub struct Landmarks {
    pub landmarks: Vec<Landmark>,
    pub covers: Vec<Cover>,
}

/// Every plan has gained `amount` of an item by `tick`, the start included.
#[derive(Clone, Copy)]
struct Need {
    item: ItemId,
    amount: i64,
    tick: u32,
}

impl Need {
    fn implies(self, other: Self) -> bool {
        self.item == other.item && self.amount >= other.amount && self.tick <= other.tick
    }
}

impl Landmark {
    fn implies(&self, other: &Self) -> bool {
        let is_within = |own: &PlacedBy| other.orders.iter().any(|it| it.order == own.order && it.tick >= own.tick);
        self.count >= other.count && self.orders.iter().all(is_within)
    }
}

/// The landmarks of the plans in `scope`, or `None` if one cannot be placed in time.
pub fn landmarks(scope: &Scope, forecast: &Forecast) -> Option<Landmarks> {
    let mut search = Regression { scope, forecast, needs: Vec::new(), found: Vec::new(), prices: Vec::new() };
    for &wanted in scope.goal {
        search.need(wanted, scope.end);
    }
    for event in scope.rules.events.iter().filter(|event| event.tick <= scope.first_end) {
        for range in &event.constraints {
            search.need(Term { item: range.item, amount: range.least }, event.tick);
        }
    }
    for &Count { order, tick, count } in &scope.decisions.at_least {
        search.add(Landmark { orders: vec![PlacedBy { order, tick }], count })?;
    }
    let mut next = 0;
    while let Some(&need) = search.needs.get(next) {
        search.meet(need)?;
        next += 1;
    }
    let covers = search.prices.iter().filter_map(|&price| cover(scope, price)).collect();
    Some(Landmarks { landmarks: search.found, covers })
}

/// The stores that it takes to hold a price: a stock is within the room of all the stores that have been gained.
fn cover(scope: &Scope, Need { item, amount, tick }: Need) -> Option<Cover> {
    let rules = scope.rules;
    let stores = &rules.caps.iter().find(|cap| cap.item == item)?.stores;
    if stores.iter().any(|store| store.amount < 0 || rules.is_yielded(store.item)) {
        return None;
    }
    let room = |count: &dyn Fn(ItemId) -> i64| {
        stores.iter().fold(0i64, |sum, store| sum.saturating_add(store.amount.saturating_mul(count(store.item).max(0))))
    };
    let least = amount - room(&|store| scope.granted(store, tick));
    let extension = |(order, it): (usize, &CompiledOrder)| {
        // One copy that adds more than is missing counts as just enough.
        let room = room(&|store| amount_of(&it.gives, store)).min(least);
        (room > 0).then_some(Extension { order, tick: tick.checked_sub(it.time)?, room })
    };
    (least > 0).then(|| Cover { terms: rules.orders.iter().enumerate().filter_map(extension).collect(), least })
}

struct Regression<'a> {
    scope: &'a Scope<'a>,
    forecast: &'a Forecast,
    needs: Vec<Need>,
    found: Vec<Landmark>,
    /// Amounts of capped items that every plan holds all at once, at their tick or before.
    prices: Vec<Need>,
}

impl Regression<'_> {
    fn need(&mut self, Term { item, amount }: Term, tick: u32) {
        let need = Need { item, amount, tick };
        if amount > self.scope.rules.start[item]
            && self.needs.len() < MOST_NEEDS
            && !self.needs.iter().any(|known| known.implies(need))
        {
            self.needs.push(need);
        }
    }

    /// Notes that every plan holds `amount` at some tick up to `tick`. The start needs no stores, as it is not capped.
    fn hold(&mut self, Term { item, amount }: Term, tick: u32) {
        let rules = self.scope.rules;
        let need = Need { item, amount, tick };
        if amount <= rules.start[item] || rules.caps.iter().all(|cap| cap.item != item) {
            return;
        }
        match store_for(rules, Term { item, amount }) {
            Some(store) => self.need(store, tick),
            None if self.prices.len() < MOST_NEEDS && !self.prices.iter().any(|known| known.implies(need)) => {
                self.prices.push(need);
            }
            None => {}
        }
    }

    /// Works a need back to the orders or the source that must meet it. `None` if none can in time.
    fn meet(&mut self, Need { item, amount, tick }: Need) -> Option<()> {
        let rules = self.scope.rules;
        let shortfall = amount - self.scope.granted(item, tick);
        if shortfall <= 0 {
            return Some(());
        }
        let gift = |index: usize| amount_of(&rules.orders[index].gives, item);
        let in_time = |index: usize| {
            let last = tick.checked_sub(rules.orders[index].time)?;
            (gift(index) > 0 && self.forecast.most(index, last) > 0).then_some(PlacedBy { order: index, tick: last })
        };
        let orders: Vec<PlacedBy> = (0..rules.orders.len()).filter_map(in_time).collect();
        let sources: Vec<_> = rules.yields.iter().filter(|it| it.target == item && it.amount > 0).collect();
        if sources.is_empty() {
            let largest = orders.iter().map(|it| gift(it.order)).max()?;
            return self.add(Landmark { orders, count: (shortfall - 1) / largest + 1 });
        }
        if let ([source], []) = (&sources[..], &orders[..]) {
            self.need(Term { item: source.source, amount: 1 }, tick.checked_sub(1)?);
        }
        Some(())
    }

    /// Notes a landmark, and what all of its orders need. `None` if it cannot be placed in time.
    fn add(&mut self, landmark: Landmark) -> Option<()> {
        let most = landmark.orders.iter().map(|it| self.forecast.most(it.order, it.tick));
        if most.fold(0, i64::saturating_add) < landmark.count {
            return None;
        }
        if self.found.iter().any(|known| known.implies(&landmark)) {
            return Some(());
        }
        let (scope, orders) = (self.scope, &landmark.orders);
        let last = orders.iter().map(|it| it.tick).max()?;
        let first_by = match orders[..] {
            [only] => last.checked_sub(self.queueing_time(only.order, landmark.count))?,
            _ => last,
        };
        for &Term { item, .. } in &scope.prerequisites[orders[0].order] {
            let amount = orders.iter().map(|it| amount_of(&scope.prerequisites[it.order], item)).min()?;
            self.need(Term { item, amount }, first_by);
        }
        for &Term { item, .. } in &scope.rules.orders[orders[0].order].cost {
            let each = orders.iter().map(|it| amount_of(&scope.rules.orders[it.order].cost, item)).min()?;
            self.need(Term { item, amount: each.saturating_mul(landmark.count) }, last);
            self.need(Term { item, amount: each }, first_by);
        }
        if let [only] = orders[..] {
            for &cost in scope.rules.orders[only.order].price(landmark.count - 1).into_iter().flatten() {
                self.hold(cost, last);
            }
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
