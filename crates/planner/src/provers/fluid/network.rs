//! The rules as one kind of constraint: *balances*, which *activities* and yields change, must never be negative.
//!
//! A balance is read at each tick after paying. To check one, take a valid plan and see that it is never negative.
//!
//! A plan that ends before the last tick need not stay solvent until then. So after [`Scope::first_end`] there is no
//! upkeep, loss or cap. The plan's orders are still possible, it holds no less, and it keeps the goal once it has it.

use std::collections::BTreeMap;
use std::ops::Range;

use warcouncil_economy::ItemId;

use super::forecast::{Forecast, MANY};
use super::landmarks::{Landmark, PlacedBy, landmarks};
use super::price_bands::{self, Band};
use super::scope::{Decisions, Scope};
use crate::model::{Term, has_item};

/// A prerequisite is tied to an order only if there can be no more of the order than this.
const MOST_UNLOCKED: i64 = 200;
/// The same for a tool, whose own balance already says nearly as much.
const MOST_UNLOCKED_BY_TOOL: i64 = 3;

/// What an activity adds to a balance, `lag` ticks after it happens.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub lag: u32,
    pub balance: usize,
    pub amount: i128,
}

/// Placing an order at one price, overpaying for one, or losing a unit to a cap.
pub struct Activity {
    pub order: Option<usize>,
    pub ticks: Range<u32>,
    /// The most times that it can happen, or [`MANY`].
    pub most: i64,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Default)]
pub struct Balance {
    /// What each unit of it adds to other balances at a payout.
    pub yields: Vec<(usize, i128)>,
    /// The same without upkeep.
    pub gainful_yields: Vec<(usize, i128)>,
    /// From this tick on it may be negative.
    pub lapses_at: Option<u32>,
}

/// A balance must be at least `least` at a tick.
pub struct Demand {
    pub tick: u32,
    pub balance: usize,
    pub least: i128,
}

#[derive(Default)]
pub struct Network {
    pub balances: Vec<Balance>,
    pub activities: Vec<Activity>,
    /// What happens whatever the plan, with lags from tick 0.
    pub fixed: Vec<Effect>,
    pub demands: Vec<Demand>,
    /// A charge that a target tries to afford on top of itself, with lags from tick 0.
    ///
    /// How much of it can be paid tells how far a scope is from being excluded, and so what a split has gained.
    pub surcharge: Vec<Effect>,
    /// The weights of balances at the last tick.
    pub objective: Vec<(usize, i128)>,
}

/// A way in which an item counts towards a balance.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// Its stock after paying.
    Stock,
    /// That, less what is in use.
    Free,
    /// Its stock before paying.
    Held,
    /// That, as if its own cap took nothing.
    Store,
    /// All that has been gained since the start, with no single gain counted as more than this.
    Gained(i64),
}

#[derive(Clone, Copy)]
struct Reader {
    balance: usize,
    reading: Reading,
    weight: i128,
}

struct Builder<'a> {
    scope: &'a Scope<'a>,
    network: Network,
    /// For each item.
    readers: Vec<Vec<Reader>>,
    /// Each balance that yields, with what a unit of it yields.
    earners: Vec<(usize, Term)>,
}

impl Network {
    /// `bands(order, most)` cuts the copies of an order with a rising price into runs, and gives the first of each.
    pub fn new(scope: &Scope, forecast: &Forecast, bands: impl Fn(usize, i64) -> Vec<i64>) -> Self {
        let rules = scope.rules;
        let mut builder = Builder {
            scope,
            network: Self::default(),
            readers: vec![Vec::new(); rules.item_count()],
            earners: Vec::new(),
        };
        let most = |index: usize| {
            let last = scope.useful_before(&rules.orders[index]).saturating_sub(1);
            let decided = scope.decisions.at_most.iter().filter(|it| it.order == index && it.tick >= last);
            decided.map(|it| it.count).fold(forecast.most(index, scope.end), i64::min)
        };
        let possible: Vec<usize> = (0..rules.orders.len()).filter(|&index| most(index) > 0).collect();
        builder.add_stocks(&possible);
        builder.add_goal();
        builder.add_earners();
        let permits: Vec<_> = possible.iter().map(|&index| builder.add_permits(index, most(index))).collect();
        for (&index, permits) in possible.iter().zip(permits) {
            let firsts = if rules.orders[index].prices.is_empty() { vec![0] } else { bands(index, most(index)) };
            builder.add_order(index, &price_bands::priced(scope, index, &firsts, most(index)), forecast, &permits);
        }
        builder.add_losses_to_caps();
        builder.add_yields();
        builder.add_fixed_effects();
        builder.add_surcharge(forecast);
        builder.network
    }
}

impl Builder<'_> {
    fn add_balance(&mut self, item: ItemId, reading: Reading, weight: i128) -> usize {
        let balance = self.network.balances.len();
        self.network.balances.push(Balance::default());
        self.readers[item].push(Reader { balance, reading, weight });
        balance
    }

    /// The balance that is just this reading of an item.
    fn balance_of(&mut self, item: ItemId, reading: Reading) -> usize {
        let is_it = |it: &&Reader| it.reading == reading && it.weight == 1;
        let known = self.readers[item].iter().find(is_it).map(|reader| reader.balance);
        known.unwrap_or_else(|| self.add_balance(item, reading, 1))
    }

    /// Stocks cover what is paid and what is in use, and stay within their stores.
    fn add_stocks(&mut self, possible: &[usize]) {
        let rules = self.scope.rules;
        for order in possible.iter().map(|&index| &rules.orders[index]) {
            for cost in &order.cost {
                self.balance_of(cost.item, Reading::Stock);
            }
            for tool in &order.uses {
                self.balance_of(tool.item, Reading::Free);
            }
        }
        let drained = rules.yields.iter().filter(|it| it.amount < 0).map(|it| it.target);
        let lost = rules.events.iter().flat_map(|event| &event.change).filter(|it| it.amount < 0).map(|it| it.item);
        for item in drained.chain(lost).chain(rules.caps.iter().map(|cap| cap.item)) {
            self.balance_of(item, Reading::Stock);
            // A plan may end on the tick at which a tool that is in use is lost.
            for reader in self.readers[item].iter().filter(|reader| reader.reading == Reading::Free) {
                self.network.balances[reader.balance].lapses_at = Some(self.scope.first_end);
            }
        }
        for cap in &rules.caps {
            let balance = self.add_balance(cap.item, Reading::Stock, -1);
            self.network.balances[balance].lapses_at = Some(self.scope.first_end + 1);
            let mut excess = i128::from(rules.start[cap.item]);
            for store in &cap.stores {
                self.readers[store.item].push(Reader { balance, reading: Reading::Store, weight: store.amount.into() });
                excess = (excess - i128::from(store.amount) * i128::from(rules.start[store.item])).max(0);
            }
            // Nothing is capped before the first tick is over.
            let lag = rules.first_tick;
            self.network.fixed.push(Effect { lag, balance, amount: excess });
            self.network.fixed.push(Effect { lag: lag + 1, balance, amount: -excess });
        }
    }

    /// Gives each item that yields a balance. Those with none yet never fall, and share one for each thing that they yield.
    fn add_earners(&mut self) {
        let (mut shared, stocks) = (BTreeMap::new(), self.network.balances.len());
        for &it in &self.scope.rules.yields {
            let is_stock = |reader: &&Reader| reader.reading == Reading::Stock && reader.weight == 1;
            let own = self.readers[it.source].iter().find(is_stock).filter(|reader| reader.balance < stocks);
            if let Some(&Reader { balance, .. }) = own {
                self.earners.push((balance, Term { item: it.target, amount: it.amount }));
                continue;
            }
            let each = Term { item: it.target, amount: it.amount.signum() };
            let balance = *shared.entry((each.item, each.amount)).or_insert_with(|| {
                self.earners.push((self.network.balances.len(), each));
                self.network.balances.push(Balance::default());
                self.network.balances.len() - 1
            });
            self.readers[it.source].push(Reader {
                balance,
                reading: Reading::Stock,
                weight: i128::from(it.amount).abs(),
            });
        }
    }

    fn add_goal(&mut self) {
        let Scope { rules, goal, first_end, end, .. } = *self.scope;
        for weight in &rules.weights {
            let balance = self.balance_of(weight.item, Reading::Stock);
            self.network.objective.push((balance, weight.amount.into()));
        }
        let events = rules.events.iter().filter(|event| event.tick <= first_end);
        let deadlines = events.flat_map(|event| event.constraints.iter().map(|it| (event.tick, it.item, it.least)));
        for (tick, item, least) in deadlines.chain(goal.iter().map(|it| (end, it.item, it.amount))) {
            if least > 0 {
                let is_paid = tick < end && rules.orders.iter().any(|order| has_item(&order.cost, item));
                let balance = self.balance_of(item, if is_paid { Reading::Held } else { Reading::Stock });
                self.network.demands.push(Demand { tick, balance, least: least.into() });
            }
        }
    }

    /// A big-M balance for each prerequisite: `most × gained − missing × placed`. Returns the order's effects on them.
    ///
    /// Nothing is placed until what is missing has been gained, and no more than `most` afterwards.
    fn add_permits(&mut self, index: usize, most: i64) -> Vec<Effect> {
        let Scope { rules, prerequisites, .. } = *self.scope;
        let mut effects = Vec::new();
        for need in &prerequisites[index] {
            let is_tool = has_item(&rules.orders[index].uses, need.item);
            if most <= if is_tool { MOST_UNLOCKED_BY_TOOL } else { MOST_UNLOCKED } {
                let missing = need.amount - rules.start[need.item];
                let balance = self.add_balance(need.item, Reading::Gained(missing), most.into());
                effects.push(Effect { lag: 0, balance, amount: -i128::from(missing) });
            }
        }
        effects
    }

    /// What a gift, an event or a yield does to the balances.
    fn changes(&self, lag: u32, Term { item, amount }: Term) -> impl Iterator<Item = Effect> {
        self.readers[item].iter().map(move |&Reader { balance, reading, weight }| {
            let counted = if let Reading::Gained(most) = reading { amount.clamp(0, most) } else { amount };
            Effect { lag, balance, amount: weight * i128::from(counted) }
        })
    }

    fn tool_changes(&self, lag: u32, item: ItemId, amount: i64) -> impl Iterator<Item = Effect> {
        let readers = self.readers[item].iter().filter(|reader| reader.reading == Reading::Free);
        readers.map(move |reader| Effect { lag, balance: reader.balance, amount: amount.into() })
    }

    fn add_order(&mut self, index: usize, bands: &[Band], forecast: &Forecast, permits: &[Effect]) {
        let order = &self.scope.rules.orders[index];
        let until = self.scope.useful_before(order);
        for Band { first, copies, price } in bands {
            let ticks = forecast.earliest(index, *first).unwrap_or(until)..until;
            let effects = [&self.payment(price), &self.work_and_delivery(index), permits].concat();
            self.network.activities.push(Activity { order: Some(index), ticks, most: *copies, effects });
        }
        // Paying less than the true price would leave more of a harmful item, so any amount of it may be overpaid.
        let is_inexact = |band: &Band| band.copies > 1 || band.price.iter().any(|cost| cost.amount == i64::MAX);
        if !order.prices.is_empty() && bands.iter().any(is_inexact) {
            for &cost in order.cost.iter().filter(|cost| self.scope.harmful[cost.item]) {
                let (ticks, effects) =
                    (self.scope.rules.first_tick..until, self.payment(&[Term { amount: 1, ..cost }]));
                self.network.activities.push(Activity { order: None, ticks, most: MANY, effects });
            }
        }
    }

    fn payment(&self, price: &[Term]) -> Vec<Effect> {
        let mut effects = Vec::new();
        for cost in price {
            for &Reader { balance, reading, weight } in &self.readers[cost.item] {
                let lag = match reading {
                    Reading::Stock | Reading::Free => 0,
                    Reading::Held | Reading::Store => 1,
                    Reading::Gained(_) => continue,
                };
                effects.push(Effect { lag, balance, amount: -weight * i128::from(cost.amount) });
            }
        }
        effects
    }

    fn work_and_delivery(&self, index: usize) -> Vec<Effect> {
        let (order, mut effects) = (&self.scope.rules.orders[index], Vec::new());
        for tool in &order.uses {
            effects.extend(self.tool_changes(0, tool.item, -tool.amount));
            effects.extend(self.tool_changes(order.time, tool.item, tool.amount));
        }
        effects.extend(order.gives.iter().flat_map(|&gift| self.changes(order.time, gift)));
        effects
    }

    /// Any amount may be lost. Losing exactly the excess is one of the choices.
    fn add_losses_to_caps(&mut self) {
        let Scope { rules, first_end, .. } = *self.scope;
        for cap in &rules.caps {
            let readers = self.readers[cap.item].iter();
            let losers = readers.filter(|it| matches!(it.reading, Reading::Stock | Reading::Free | Reading::Held));
            let effects = losers.map(|it| Effect { lag: 0, balance: it.balance, amount: -it.weight }).collect();
            let ticks = rules.first_tick + 1..first_end + 1;
            self.network.activities.push(Activity { order: None, ticks, most: MANY, effects });
        }
    }

    fn add_yields(&mut self) {
        for &(source, each) in &self.earners {
            let yields: Vec<_> =
                self.changes(0, each).filter(|it| it.amount != 0).map(|it| (it.balance, it.amount)).collect();
            if each.amount > 0 {
                self.network.balances[source].gainful_yields.extend(&yields);
            }
            self.network.balances[source].yields.extend(yields);
        }
    }

    /// What the goal and its landmarks take of the items that are yielded, once more. Any choice is sound.
    fn add_surcharge(&mut self, forecast: &Forecast) {
        let Scope { rules, goal, end, .. } = *self.scope;
        if goal.is_empty() {
            return;
        }
        let undecided = Scope { decisions: &Decisions::default(), ..*self.scope };
        let mut dues: Vec<(u32, Term)> = goal.iter().map(|&amount| (end, amount)).collect();
        for Landmark { orders, count } in landmarks(&undecided, forecast).map_or(Vec::new(), |it| it.landmarks) {
            let PlacedBy { order, tick } = orders[0];
            let bill = |cost: &Term| (tick, Term { amount: cost.amount.saturating_mul(count), ..*cost });
            dues.extend(rules.orders[order].cost.iter().map(bill));
        }
        for (tick, due) in dues.into_iter().filter(|(_, due)| rules.is_yielded(due.item)) {
            let readers = self.readers[due.item].iter().filter(|it| it.reading == Reading::Stock && it.weight == 1);
            let effects =
                readers.take(1).map(|it| Effect { lag: tick, balance: it.balance, amount: due.amount.into() });
            self.network.surcharge.extend(effects);
        }
    }

    fn add_fixed_effects(&mut self) {
        let Scope { rules, first_end, end, .. } = *self.scope;
        let (lag, mut fixed) = (rules.first_tick, Vec::new());
        for item in rules.items() {
            for reader in self.readers[item].iter().filter(|it| !matches!(it.reading, Reading::Gained(_))) {
                fixed.push(Effect {
                    lag,
                    balance: reader.balance,
                    amount: reader.weight * i128::from(rules.start[item]),
                });
            }
            fixed.extend(self.tool_changes(lag, item, -rules.in_use[item]));
        }
        for event in rules.events.iter().filter(|event| event.tick <= end) {
            for &change in event.change.iter().filter(|change| change.amount > 0 || event.tick <= first_end) {
                fixed.extend(self.changes(event.tick, change));
            }
            fixed.extend(event.freed.iter().flat_map(|tool| self.tool_changes(event.tick, tool.item, tool.amount)));
        }
        self.network.fixed.extend(fixed);
    }
}
