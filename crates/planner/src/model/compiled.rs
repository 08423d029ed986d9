//! The rules of a problem as flat tables: in 64-bit integers for the provers, in floating point for the heuristics.

use std::collections::BTreeMap;

use warcouncil_economy::{Amounts, ItemId, OrderId};

use super::Problem;
use super::prices::TableEnd;

/// An amount has passed the range that it is counted in.
#[derive(Clone, Copy, Debug)]
pub struct Overflow;

/// A type that amounts are counted in.
pub trait Amount: Copy + Default + PartialOrd {
    /// Stands for "at least this much".
    const SATURATED: Self;

    fn narrow(amount: i128) -> Result<Self, Overflow>;

    /// Completes a table of rising prices that ends early. Returns whether the last price serves for all later ones.
    fn complete(prices: &mut Vec<Terms<Self>>, end: TableEnd, growth: f64) -> Result<bool, Overflow>;
}

impl Amount for i64 {
    const SATURATED: Self = Self::MAX;

    fn narrow(amount: i128) -> Result<Self, Overflow> {
        amount.try_into().map_err(|_| Overflow)
    }

    /// A bound whose stock has saturated must go on paying a saturated price: the true stock may cover the true price.
    fn complete(_: &mut Vec<Terms>, end: TableEnd, _: f64) -> Result<bool, Overflow> {
        match end {
            TableEnd::Complete => Ok(false),
            TableEnd::Wide => Ok(true),
            TableEnd::Long => Err(Overflow),
        }
    }
}

/// Exact below 2^53. Past that a heuristic may propose a plan that the replay refuses.
impl Amount for f64 {
    const SATURATED: Self = Self::INFINITY;

    fn narrow(amount: i128) -> Result<Self, Overflow> {
        Ok(amount as Self)
    }

    fn complete(prices: &mut Vec<Terms<Self>>, end: TableEnd, growth: f64) -> Result<bool, Overflow> {
        // Erring high keeps plans affordable.
        let dearer = |term: &Term<Self>| Term { amount: (term.amount * growth * (1.0 + 1e-13)).ceil(), ..*term };
        let is_payable = |price: &&Terms<Self>| price.iter().all(|term| term.amount < i128::MAX as Self);
        while end == TableEnd::Wide
            && let Some(last) = prices.last().filter(is_payable)
        {
            prices.push(last.iter().map(dearer).collect());
        }
        Ok(false)
    }
}

/// An amount of an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<N = i64> {
    pub item: ItemId,
    pub amount: N,
}

pub type Terms<N = i64> = Vec<Term<N>>;

/// The amount of `item` among `terms`, or zero.
pub fn amount_of<N: Copy + Default>(terms: &[Term<N>], item: ItemId) -> N {
    terms.iter().find(|term| term.item == item).map_or(N::default(), |term| term.amount)
}

pub fn has_item<N>(terms: &[Term<N>], item: ItemId) -> bool {
    terms.iter().any(|term| term.item == item)
}

/// Adds `times` each of `terms` to `totals`, in which no item comes twice.
pub fn add_terms(totals: &mut Terms<f64>, terms: &[Term<f64>], times: f64) {
    for &Term { item, amount } in terms {
        match totals.iter_mut().find(|total| total.item == item) {
            Some(total) => total.amount += amount * times,
            None => totals.push(Term { item, amount: amount * times }),
        }
    }
}

/// What each one of `source` adds to `target` at a payout.
#[derive(Clone, Copy, Debug)]
pub struct Yield<N = i64> {
    pub source: ItemId,
    pub target: ItemId,
    pub amount: N,
}

/// An item whose stock is limited to the room in its stores.
#[derive(Clone, Debug)]
pub struct Cap<N = i64> {
    pub item: ItemId,
    pub stores: Terms<N>,
}

#[derive(Clone, Debug)]
pub struct CompiledOrder<N = i64> {
    pub id: OrderId,
    pub time: u32,
    pub cost: Terms<N>,
    /// With a rising price: the cost of the first, the second and so on. The last serves for all later ones.
    pub prices: Vec<Terms<N>>,
    pub gives: Terms<N>,
    pub uses: Terms<N>,
    pub requires: Terms<N>,
    /// The most that a plan may place, or `i64::MAX`.
    pub allowance: i64,
    pub useful_before: u32,
    /// For each item, whether a delivery gives it, frees it or raises its income.
    pub helps: Vec<bool>,
}

impl<N> CompiledOrder<N> {
    /// The cost of one more after `placed`, or `None` if there can be no more.
    #[inline]
    pub fn price(&self, placed: i64) -> Option<&Terms<N>> {
        if placed >= self.allowance {
            None
        } else if self.prices.is_empty() {
            Some(&self.cost)
        } else {
            self.tabled_price(placed).or(self.prices.last())
        }
    }

    /// The entry of the table of rising prices for one more after `placed`, if the table goes that far.
    #[inline]
    pub fn tabled_price(&self, placed: i64) -> Option<&Terms<N>> {
        self.prices.get(usize::try_from(placed).ok()?)
    }

    /// Whether the number placed so far bears on the next one.
    pub fn is_counted(&self) -> bool {
        self.allowance < i64::MAX || !self.prices.is_empty()
    }
}

/// The least and the most of an item that may be held.
#[derive(Clone, Copy, Debug)]
pub struct StockRange<N = i64> {
    pub item: ItemId,
    pub least: N,
    pub most: N,
}

/// What happens on arriving at a tick whatever the plan: events, deliveries of earlier orders, and constraints.
#[derive(Clone, Debug, Default)]
pub struct FixedEvent<N = i64> {
    pub tick: u32,
    /// An item may come more than once.
    pub change: Terms<N>,
    /// What orders from before the start stop using.
    pub freed: Terms<N>,
    /// Those orders, with their counts.
    pub delivered: Vec<(OrderId, N)>,
    pub constraints: Vec<StockRange<N>>,
}

#[derive(Clone, Debug)]
pub struct CompiledRules<N = i64> {
    /// The live orders. Searches name one by its index here.
    pub orders: Vec<CompiledOrder<N>>,
    pub yields: Vec<Yield<N>>,
    /// The same by source.
    pub yields_of: Vec<Terms<N>>,
    /// Each target of a yield, once.
    pub yielded: Vec<ItemId>,
    /// In the order in which they are applied.
    pub caps: Vec<Cap<N>>,
    /// In time order, one for each tick that has any.
    pub events: Vec<FixedEvent<N>>,
    /// The last tick at which a fixed event changes or frees anything.
    pub last_change: u32,
    pub payout: u32,
    pub first_tick: u32,
    pub end: u32,
    pub weights: Terms<N>,
    /// The stock at the first tick.
    pub start: Vec<N>,
    /// What of it is in use.
    pub in_use: Vec<N>,
}

impl<N: Amount> CompiledRules<N> {
    pub fn new(problem: &Problem) -> Result<Self, Overflow> {
        let game = problem.game;
        let narrowed = |amounts: &[i128]| amounts.iter().map(|&amount| N::narrow(amount)).collect::<Result<_, _>>();
        let (mut yields, mut yields_of, mut caps) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_yielded = vec![false; game.items().len()];
        for item in game.item_ids() {
            let own: Terms<N> = terms(&game[item].yields, 1)?;
            for term in &own {
                yields.push(Yield { source: item, target: term.item, amount: term.amount });
                is_yielded[term.item] = true;
            }
            yields_of.push(own);
            if let Some(stores) = &game[item].cap {
                caps.push(Cap { item, stores: terms(stores, 1)? });
            }
        }
        let changes = problem.start.arriving().map(|it| it.tick).chain(game.events().iter().map(|event| event.at));
        Ok(Self {
            orders: problem.live_orders().map(|id| compile_order(problem, id)).collect::<Result<_, _>>()?,
            yields,
            yields_of,
            yielded: game.item_ids().filter(|&item| is_yielded[item]).collect(),
            caps,
            events: fixed_events(problem)?,
            last_change: changes.max().map_or(0, |tick| tick.0),
            payout: game.payout(),
            first_tick: problem.first_tick(),
            end: problem.end,
            weights: terms(&problem.weights, 1)?,
            start: narrowed(problem.start.stock())?,
            in_use: narrowed(problem.start.in_use())?,
        })
    }
}

impl<N> CompiledRules<N> {
    pub fn item_count(&self) -> usize {
        self.start.len()
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> + use<N> {
        (0..self.item_count()).map(ItemId)
    }

    /// Whether something that is yielded yields in its turn.
    pub fn is_chained(&self) -> bool {
        self.yielded.iter().any(|&item| !self.yields_of[item].is_empty())
    }

    pub fn is_yielded(&self, item: ItemId) -> bool {
        self.yielded.contains(&item)
    }

    /// The last tick at which an order can be placed and still be delivered by the end.
    pub fn last_chance(&self, order: &CompiledOrder<N>) -> u32 {
        self.end.saturating_sub(order.time.max(1))
    }

    /// How many payouts come after the state of tick `from`, up to that of tick `to`.
    #[inline]
    pub fn payouts_between(&self, from: u32, to: u32) -> u32 {
        if self.payout == 1 { to - from } else { to / self.payout - from / self.payout }
    }

    /// The tick whose state has had `count` more payouts than that of `tick`.
    #[inline]
    pub fn tick_after_payouts(&self, tick: u32, count: u64) -> u64 {
        let last_payout = if self.payout == 1 { tick } else { tick - tick % self.payout };
        u64::from(last_payout) + count * u64::from(self.payout)
    }

    /// The index of the first fixed event after `tick`.
    pub fn first_event_after(&self, tick: u32) -> usize {
        self.events.partition_point(|event| event.tick <= tick)
    }
}

fn terms<N: Amount>(amounts: &Amounts, times: i128) -> Result<Terms<N>, Overflow> {
    let term = |&(item, amount): &(ItemId, i128)| {
        Ok(Term { item, amount: N::narrow(amount.checked_mul(times).ok_or(Overflow)?)? })
    };
    amounts.iter().map(term).collect()
}

fn compile_order<N: Amount>(problem: &Problem, id: OrderId) -> Result<CompiledOrder<N>, Overflow> {
    let (game, order) = (problem.game, &problem.game[id]);
    let mut allowance = problem.allowance(id).map_or(i64::MAX, |allowance| allowance.try_into().unwrap_or(i64::MAX));
    let mut prices = Vec::new();
    if let Some(growth) = order.growth {
        let table = problem.origin.prices.of(game, problem.start, id);
        let saturated =
            |&(item, amount): &(ItemId, i128)| Term { item, amount: N::narrow(amount).unwrap_or(N::SATURATED) };
        prices = table.prices.iter().map(|price| price.iter().map(saturated).collect()).collect();
        if !N::complete(&mut prices, table.end, growth.factor().to_f64())? {
            allowance = allowance.min(prices.len() as i64);
        }
    }
    let mut helps = vec![false; game.items().len()];
    let yielded = order.gives.iter().flat_map(|&(given, _)| &game[given].yields);
    for &(item, amount) in order.gives.iter().chain(&order.uses).chain(yielded) {
        helps[item] |= amount > 0;
    }
    Ok(CompiledOrder {
        id,
        time: order.time,
        cost: terms(&order.cost, 1)?,
        prices,
        gives: terms(&order.gives, 1)?,
        uses: terms(&order.uses, 1)?,
        requires: terms(&order.requires, 1)?,
        allowance,
        useful_before: problem.monotonicity.useful_before[id],
        helps,
    })
}

fn fixed_events<N: Amount>(problem: &Problem) -> Result<Vec<FixedEvent<N>>, Overflow> {
    let mut by_tick = BTreeMap::<u32, FixedEvent<N>>::new();
    for arrival in problem.start.arriving().filter(|arrival| !problem.can_be_sped(arrival.order)) {
        let (order, event) = (&problem.game[arrival.order], by_tick.entry(arrival.tick.0).or_default());
        event.change.extend(terms(&order.gives, arrival.count)?);
        event.freed.extend(terms(&order.uses, arrival.count)?);
        event.delivered.push((arrival.order, N::narrow(arrival.count)?));
    }
    for event in problem.game.events().iter().filter(|event| event.at > problem.start.tick()) {
        by_tick.entry(event.at.0).or_default().change.extend(terms(&event.change, 1)?);
    }
    for constraint in &problem.constraints {
        let most = constraint.most.and_then(|most| N::narrow(most).ok()).unwrap_or(N::SATURATED);
        let range = StockRange { item: constraint.item, least: N::narrow(constraint.least)?, most };
        by_tick.entry(constraint.tick).or_default().constraints.push(range);
    }
    Ok(by_tick.into_iter().map(|(tick, event)| FixedEvent { tick, ..event }).collect())
}
