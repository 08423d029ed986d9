//! The rules of a problem as flat tables, and a state as one row of 64-bit numbers.
//!
//! A row holds each item's stock, then for each order its counts under way (the oldest first) and, if it has a limit
//! or a rising price, how many have been placed.

use warcouncil_economy::{Amounts, ItemId, OrderId};

use crate::model::ends_saturated;
use crate::model::{Incumbent, Problem};

/// Items by their place in a row, with amounts.
pub type Terms = Vec<(usize, i64)>;

/// An amount has passed 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Overflow;

pub struct CompiledOrder {
    pub id: OrderId,
    pub time: usize,
    pub cost: Terms,
    /// With a rising price: the cost of the first, the second and so on. The last serves for all later ones.
    pub prices: Vec<Terms>,
    pub gives: Terms,
    pub uses: Terms,
    pub requires: Terms,
    pub allowance: i64,
    pub useful_before: u32,
    /// Where its `time - 1` counts under way start in a row.
    pub under_way: usize,
    /// Where the count of those placed is in a row, if it matters.
    pub placed: Option<usize>,
    /// For each item, whether a delivery gives it, frees it or raises its income.
    pub helps: Vec<bool>,
}

impl CompiledOrder {
    /// The cost of one more after `placed`, or `None` if there can be no more.
    #[inline]
    pub fn price(&self, placed: i64) -> Option<&Terms> {
        if placed >= self.allowance {
            None
        } else if self.prices.is_empty() {
            Some(&self.cost)
        } else {
            self.prices.get(placed as usize).or(self.prices.last())
        }
    }
}

/// What happens on arriving at a tick whatever the plan.
#[derive(Default)]
pub struct FixedEvent {
    pub tick: u32,
    pub change: Terms,
    /// Items with the least and the most that may be held.
    pub constraints: Vec<(usize, i64, i64)>,
}

pub struct CompiledRules {
    pub item_count: usize,
    pub recipes: Vec<CompiledOrder>,
    /// Source, target and amount.
    pub yields: Vec<(usize, usize, i64)>,
    /// The same by source: target and amount.
    pub yields_of: Vec<Terms>,
    /// Each target once.
    pub yielded: Vec<usize>,
    /// The last tick at which a fixture gives or frees anything.
    pub last_windfall: u32,
    pub caps: Vec<(usize, Terms)>,
    /// In time order.
    pub fixtures: Vec<FixedEvent>,
    /// What the orders from before the start use, each until a tick.
    pub tied_up: Vec<(u32, Terms)>,
    pub payout: u32,
    pub end: u32,
    pub weights: Terms,
    pub first_tick: u32,
    /// The stock at the first tick.
    pub start: Vec<i64>,
    pub row_len: usize,
}

fn narrow(amount: i128) -> Result<i64, Overflow> {
    amount.try_into().map_err(|_| Overflow)
}

pub fn terms(amounts: &Amounts, times: i128) -> Result<Terms, Overflow> {
    amounts.iter().map(|&(item, amount)| Ok((item.0, narrow(amount.checked_mul(times).ok_or(Overflow)?)?))).collect()
}

#[inline]
fn add(total: &mut i64, amount: i64, times: i64) -> Result<(), Overflow> {
    *total = amount.checked_mul(times).and_then(|product| product.checked_add(*total)).ok_or(Overflow)?;
    Ok(())
}

impl CompiledRules {
    pub fn new(problem: &Problem) -> Result<Self, Overflow> {
        let game = problem.game;
        let start: Vec<i64> = problem.start.stock().iter().copied().map(narrow).collect::<Result<_, _>>()?;
        let weights = terms(&problem.weights, 1)?;
        let penalties: i128 = weights.iter().map(|term| i128::from(term.1.min(0))).sum();
        // Or a valid plan could be worth too little to be wanted.
        (penalties >= Incumbent::ANYTHING / i128::from(i64::MAX)).then_some(()).ok_or(Overflow)?;
        let mut row_len = start.len();
        let recipes = problem.live_orders().map(|id| recipe(problem, id, &mut row_len)).collect::<Result<_, _>>()?;
        let (mut yields, mut yields_of, mut caps) = (Vec::new(), Vec::new(), Vec::new());
        for (source, item) in game.items().iter().enumerate() {
            yields_of.push(terms(&item.yields, 1)?);
            yields.extend(yields_of[source].iter().map(|&(target, amount)| (source, target, amount)));
            caps.extend(item.cap.as_ref().map(|stores| terms(stores, 1)).transpose()?.map(|stores| (source, stores)));
        }
        let tied_up = problem.start.arriving().map(|it| Ok((it.tick.0, terms(&game[it.order].uses, it.count)?)));
        let windfalls = problem.start.arriving().map(|it| it.tick).chain(game.events().iter().map(|event| event.at));
        Ok(Self {
            item_count: game.items().len(),
            recipes,
            yielded: (0..start.len()).filter(|&item| yields.iter().any(|term| term.1 == item)).collect(),
            yields,
            yields_of,
            last_windfall: windfalls.max().map_or(0, |tick| tick.0),
            caps,
            fixtures: fixtures(problem)?,
            tied_up: tied_up.collect::<Result<_, _>>()?,
            payout: game.payout(),
            end: problem.end,
            weights,
            first_tick: problem.first_tick(),
            start,
            row_len,
        })
    }

    pub fn first_row(&self) -> Vec<i64> {
        let mut row = self.start.clone();
        row.resize(self.row_len, 0);
        row
    }

    /// Whether something that is yielded yields in its turn.
    pub fn is_chained(&self) -> bool {
        self.yields.iter().any(|&(source, ..)| self.is_yielded(source))
    }

    pub fn is_yielded(&self, item: usize) -> bool {
        self.yielded.contains(&item)
    }

    /// How many payouts come after the state of tick `from`, up to that of tick `to`.
    #[inline]
    pub fn payouts_between(&self, from: u32, to: u32) -> u32 {
        if self.payout == 1 { to - from } else { to / self.payout - from / self.payout }
    }

    /// The fixtures after `tick`.
    pub fn fixtures_after(&self, tick: u32) -> &[FixedEvent] {
        &self.fixtures[self.fixtures.partition_point(|fixture| fixture.tick <= tick)..]
    }

    /// Writes each item's stock less what is in use. Returns whether the stock covers it.
    pub fn spare(&self, row: &[i64], tick: u32, spare: &mut [i64]) -> bool {
        spare.copy_from_slice(&row[..self.item_count]);
        // What is in use was once held, so it fits.
        for recipe in self.recipes.iter().filter(|recipe| recipe.time > 1) {
            let running: i64 = row[recipe.under_way..][..recipe.time - 1].iter().fold(0, |a, b| a.saturating_add(*b));
            recipe.uses.iter().for_each(|&(item, amount)| spare[item] -= amount * running);
        }
        let still_tied = self.tied_up.iter().filter(|(until, _)| *until > tick).flat_map(|(_, uses)| uses);
        still_tied.for_each(|&(item, amount)| spare[item] -= amount);
        spare.iter().all(|&amount| amount >= 0)
    }

    /// Plays the rest of `tick` from `paid`, a row whose stock has paid for `counts`. Returns whether no rule breaks.
    pub fn advance(&self, paid: &[i64], counts: &[i64], tick: u32, next: &mut [i64]) -> Result<bool, Overflow> {
        next.copy_from_slice(paid);
        if (tick + 1).is_multiple_of(self.payout) {
            self.yields
                .iter()
                .try_for_each(|&(source, target, amount)| add(&mut next[target], amount, paid[source]))?;
        }
        for (recipe, &count) in self.recipes.iter().zip(counts) {
            let mut arriving = count;
            for waiting in next[recipe.under_way..][..recipe.time - 1].iter_mut().rev() {
                arriving = std::mem::replace(waiting, arriving);
            }
            if arriving > 0 {
                recipe.gives.iter().try_for_each(|&(item, amount)| add(&mut next[item], amount, arriving))?;
            }
        }
        let fixture = self.fixtures_after(tick).first().filter(|fixture| fixture.tick == tick + 1);
        fixture.iter().flat_map(|it| &it.change).try_for_each(|&(item, amount)| add(&mut next[item], amount, 1))?;
        if next[..self.item_count].iter().any(|&held| held < 0) {
            return Ok(false);
        }
        for (item, stores) in &self.caps {
            let room = |room: i64, &(store, each): &(usize, i64)| room.saturating_add(each.saturating_mul(next[store]));
            next[*item] = stores.iter().fold(0, room).min(next[*item]);
        }
        Ok(fixture
            .iter()
            .flat_map(|it| &it.constraints)
            .all(|&(item, least, most)| (least..=most).contains(&next[item])))
    }

    pub fn value(&self, row: &[i64]) -> i128 {
        let term = |&(item, weight): &(usize, i64)| i128::from(weight) * i128::from(row[item]);
        self.weights.iter().map(term).fold(0, i128::saturating_add)
    }
}

fn recipe(problem: &Problem, id: OrderId, row_len: &mut usize) -> Result<CompiledOrder, Overflow> {
    let order = &problem.game[id];
    let allowance = problem.allowance(id).map_or(i64::MAX, |allowance| narrow(allowance).unwrap_or(i64::MAX));
    let prices =
        if order.growth.is_some() { problem.prices.of(problem, id).ok_or(Overflow)?.to_vec() } else { Vec::new() };
    let under_way = *row_len;
    *row_len += order.time as usize - 1;
    let placed = (order.limit.is_some() || order.growth.is_some()).then_some(*row_len);
    *row_len += usize::from(placed.is_some());
    let helps = |item: ItemId| {
        let yielded = order.gives.iter().flat_map(|given| &problem.game[given.0].yields);
        order.gives.iter().chain(&order.uses).chain(yielded).any(|term| term.0 == item && term.1 > 0)
    };
    Ok(CompiledOrder {
        id,
        time: order.time as usize,
        cost: terms(&order.cost, 1)?,
        allowance: if order.growth.is_some() && !ends_saturated(&prices) { prices.len() as i64 } else { allowance },
        prices,
        gives: terms(&order.gives, 1)?,
        uses: terms(&order.uses, 1)?,
        requires: terms(&order.requires, 1)?,
        useful_before: problem.monotonicity.useful_before[id.0],
        under_way,
        placed,
        helps: problem.game.item_ids().map(helps).collect(),
    })
}

fn fixtures(problem: &Problem) -> Result<Vec<FixedEvent>, Overflow> {
    let mut by_tick = std::collections::BTreeMap::<u32, FixedEvent>::new();
    for arrival in problem.start.arriving() {
        let gives = terms(&problem.game[arrival.order].gives, arrival.count)?;
        by_tick.entry(arrival.tick.0).or_default().change.extend(gives);
    }
    for event in problem.game.events() {
        by_tick.entry(event.at.0).or_default().change.extend(terms(&event.change, 1)?);
    }
    for demand in &problem.constraints {
        let most = demand.most.map_or(i64::MAX, |most| narrow(most).unwrap_or(i64::MAX));
        by_tick.entry(demand.tick).or_default().constraints.push((demand.item.0, narrow(demand.least)?, most));
    }
    Ok(by_tick.into_iter().map(|(tick, fixture)| FixedEvent { tick, ..fixture }).collect())
}
