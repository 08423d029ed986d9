//! One question for the searches: the best plan from a state of a game to a fixed last tick.

use std::sync::Arc;

use warcouncil_economy::{Amounts, Game, ItemId, OrderId, Placement, Plan, State, Tick};

use crate::model::Monotonicity;
use crate::model::Prices;
use crate::questions::solve::Session;
use crate::{Options, Pruning, SolveError};

/// A range that an item's stock must lie in at a tick.
#[derive(Clone, Copy, Debug)]
pub struct StockConstraint {
    pub tick: u32,
    pub item: ItemId,
    pub least: i128,
    pub most: Option<i128>,
}

impl StockConstraint {
    pub fn at_least(tick: u32, (item, least): (ItemId, i128)) -> Self {
        Self { tick, item, least, most: None }
    }

    pub fn is_met_by(&self, held: i128) -> bool {
        held >= self.least && self.most.is_none_or(|most| held <= most)
    }
}

/// Maximise `weights · stock` at tick `end`, meeting the constraints.
pub struct Problem<'game> {
    pub game: &'game Game,
    pub start: State<'game>,
    pub end: u32,
    pub weights: Amounts,
    /// The game's deadlines after the start, and whatever else is asked at the end.
    pub constraints: Vec<StockConstraint>,
    pub monotonicity: Monotonicity,
    pub prices: Arc<Prices>,
    pub pruning: Pruning,
    /// About the most bytes that each search of it may hold.
    pub memory: usize,
}

impl<'game> Problem<'game> {
    pub fn new(session: &Session<'game>, end: u32, weights: Amounts, mut constraints: Vec<StockConstraint>) -> Self {
        let (Session { game, start, prices, .. }, Options { pruning, memory, .. }) = (session, session.budget.options);
        let (game, prices, pruning, memory) = (*game, prices.clone(), *pruning, *memory);
        for deadline in game.deadlines().iter().filter(|deadline| deadline.at > start.tick() && deadline.at.0 <= end) {
            constraints.extend(deadline.have.iter().map(|&amount| StockConstraint::at_least(deadline.at.0, amount)));
        }
        let monotonicity = Monotonicity::derive(game, start, end, &weights, &constraints, pruning.usefulness);
        Self { game, start: start.clone(), end, weights, constraints, monotonicity, prices, pruning, memory }
    }

    pub fn first_tick(&self) -> u32 {
        self.start.tick().0
    }

    pub fn ticks(&self) -> u32 {
        self.end - self.first_tick()
    }

    /// About how many counts a plan has to choose.
    pub fn columns(&self) -> usize {
        self.live_orders().count() * self.ticks() as usize
    }

    /// Whether some best plan might place `order` at `tick`.
    pub fn may_order(&self, order: OrderId, tick: u32) -> bool {
        tick < self.monotonicity.useful_before[order.0]
    }

    /// The orders that some best plan might place.
    pub fn live_orders(&self) -> impl Iterator<Item = OrderId> {
        self.game.order_ids().filter(|&order| self.may_order(order, self.first_tick()))
    }

    /// How many more of `order` its limit allows.
    pub fn allowance(&self, order: OrderId) -> Option<i128> {
        self.game[order].limit.map(|limit| limit - self.start.ordered()[order.0])
    }

    /// A live order that nothing in its own rules holds back.
    pub fn free_order(&self) -> Option<OrderId> {
        self.live_orders().find(|&order| {
            let order = &self.game[order];
            order.cost.is_empty() && order.uses.is_empty() && order.limit.is_none()
        })
    }

    /// Why a problem whose amounts pass every range has no answer.
    pub fn refusal(&self) -> SolveError {
        self.free_order().map_or(SolveError::OutOfRange, SolveError::Unbounded)
    }

    /// Whether `order`, when it could be placed sooner, is never better placed later.
    ///
    /// So it is when what it costs does nothing while it is held, and what it gives does no harm and cannot be lost.
    pub fn is_prompt(&self, order: OrderId) -> bool {
        let order = &self.game[order];
        order.cost.iter().all(|&(item, _)| self.is_idle(item))
            && order.gives.iter().all(|&(item, _)| !self.monotonicity.harmful[item.0] && self.game[item].cap.is_none())
    }

    /// Whether an item is only there to be spent.
    pub fn is_idle(&self, item: ItemId) -> bool {
        self.game[item].yields.is_empty()
            && !self.monotonicity.harmful[item.0]
            && !self.is_held_for_use(item)
            && !self.constraints.iter().any(|demand| demand.item == item && demand.tick < self.end)
    }

    /// Whether an item stores another, or an order uses or requires it.
    pub fn is_held_for_use(&self, item: ItemId) -> bool {
        let names = |amounts: &Amounts| amounts.iter().any(|amount| amount.0 == item);
        self.game.items().iter().filter_map(|it| it.cap.as_ref()).any(names)
            || self.game.orders().iter().any(|it| names(&it.requires) || names(&it.uses))
    }

    /// The value of a plan by the rules' own replay, or `None` if it is not valid.
    pub fn evaluate(&self, plan: &Plan) -> Option<i128> {
        let mut state = self.start.clone();
        state.play(plan, Tick(self.end)).ok()?;
        self.value_at_end(&state)
    }

    /// The value of a state at the last tick, or `None` if it misses a demand.
    pub fn value_at_end(&self, state: &State) -> Option<i128> {
        let stock = state.stock();
        let mut at_end = self.constraints.iter().filter(|demand| demand.tick == self.end);
        at_end.all(|demand| demand.is_met_by(stock[demand.item.0])).then_some(())?;
        let add = |sum: i128, &(item, weight): &(ItemId, i128)| sum.checked_add(weight.checked_mul(stock[item.0])?);
        self.weights.iter().try_fold(0, add)
    }

    pub fn plan(&self, placements: impl IntoIterator<Item = Placement>) -> Plan {
        Plan::new(Tick(self.end), placements)
    }
}

/// The best plan so far, and so what another must be worth.
#[derive(Clone, Debug)]
pub struct Incumbent {
    pub best: Option<(i128, Plan)>,
    /// The least value that is still of interest.
    pub wanted: i128,
    /// Whether the first plan that is wanted ends the search.
    pub any_will_do: bool,
}

impl Incumbent {
    /// Below every value, with room to subtract.
    pub const ANYTHING: i128 = i128::MIN / 4;

    pub fn seeking_best() -> Self {
        Self { best: None, wanted: Self::ANYTHING, any_will_do: false }
    }

    pub fn seeking_any(least: i128) -> Self {
        Self { best: None, wanted: least, any_will_do: true }
    }

    pub fn is_satisfied(&self) -> bool {
        self.any_will_do && self.best.is_some()
    }

    /// Keeps `plan` if its replay shows it valid and wanted.
    pub fn offer(&mut self, problem: &Problem, plan: Plan) -> bool {
        problem.evaluate(&plan).is_some_and(|value| self.accept(value, plan))
    }

    /// Keeps a plan that has been replayed, if it is wanted.
    pub fn accept(&mut self, value: i128, plan: Plan) -> bool {
        let better = value >= self.wanted && !self.is_satisfied();
        if better {
            self.wanted = value.saturating_add(1);
            self.best = Some((value, plan));
        }
        better
    }
}
