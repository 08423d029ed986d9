//! One question for the searches, and the score of a plan for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use warcouncil_economy::{Amounts, BrokenRule, Game, ItemId, OrderId, Placement, Plan, State, Tick, Violation};

use super::{CompiledRules, Incumbent, Monotonicity, Origin, Overflow, ScoredPlan};
use crate::{Pruning, SolveError};

/// How many ticks of a replay take as long as a jump over a wait.
const STEPS_PER_JUMP: u64 = 6;
const USUAL_PLACEMENTS: i128 = 2_000;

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

/// Amounts to hold as early as can be.
#[derive(Clone, Debug)]
pub struct Target {
    pub amounts: Amounts,
    /// No plan may end before this tick.
    pub from: u32,
}

/// Find the plan with the highest score that meets the constraints.
///
/// With a `target`, the score is minus the tick at which it is first held, and `end` is the latest such tick.
/// Without one, the problem has a *fixed horizon*: the score is `weights · stock` at `end`.
pub struct Problem<'a> {
    pub origin: &'a Origin<'a>,
    pub game: &'a Game,
    pub start: &'a State<'a>,
    pub end: u32,
    pub weights: Amounts,
    pub target: Option<Target>,
    /// The game's deadlines after the start, and whatever else is asked at the end.
    pub constraints: Vec<StockConstraint>,
    pub monotonicity: Monotonicity,
    pub pruning: Pruning,
    /// About the most bytes that each search of it may hold.
    pub memory: usize,
    compiled: OnceLock<Result<Arc<CompiledRules>, Overflow>>,
    has_overflowed: AtomicBool,
}

impl<'a> Problem<'a> {
    /// The highest `weights · stock` at `end`.
    pub fn maximizing(origin: &'a Origin<'a>, end: u32, weights: Amounts, constraints: Vec<StockConstraint>) -> Self {
        Self::new(origin, end, weights, None, constraints)
    }

    /// The earliest tick at which `amounts` are held.
    pub fn reaching(origin: &'a Origin<'a>, amounts: &Amounts) -> Self {
        let last_deadline = origin.game.deadlines().last().map_or(Tick(0), |last| last.at);
        let target = Target { amounts: amounts.clone(), from: last_deadline.max(origin.start.tick()).0 };
        Self::new(origin, origin.game.by().0, Vec::new(), Some(target), Vec::new())
    }

    /// Holding `amounts` at exactly `end`, and the score of a plan that does.
    ///
    /// One of the amounts is made the objective, which gives the searches something to steer by.
    pub fn holding(
        origin: &'a Origin<'a>,
        end: u32,
        amounts: &Amounts,
        mut constraints: Vec<StockConstraint>,
    ) -> (Self, i128) {
        let is_ordered = |item| origin.game.orders().iter().any(|order| names(&order.gives, item));
        let steering =
            amounts.iter().max_by_key(|&&(item, amount)| (is_ordered(item), amount - origin.start.stock()[item]));
        let others = amounts.iter().filter(|&amount| Some(amount) != steering);
        constraints.extend(others.map(|&amount| StockConstraint::at_least(end, amount)));
        let (weights, least) = steering.map_or((Vec::new(), 0), |&(item, amount)| (vec![(item, 1)], amount));
        (Self::maximizing(origin, end, weights, constraints), least)
    }

    fn new(
        origin: &'a Origin<'a>,
        end: u32,
        weights: Amounts,
        target: Option<Target>,
        mut constraints: Vec<StockConstraint>,
    ) -> Self {
        let Origin { game, start, .. } = origin;
        for deadline in game.deadlines().iter().filter(|deadline| deadline.at > start.tick() && deadline.at.0 <= end) {
            constraints.extend(deadline.have.iter().map(|&amount| StockConstraint::at_least(deadline.at.0, amount)));
        }
        let valued = target.as_ref().map_or(&weights, |target| &target.amounts);
        let monotonicity = Monotonicity::derive(origin, end, valued, &constraints);
        Self {
            origin,
            game,
            start,
            end,
            weights,
            target,
            constraints,
            monotonicity,
            pruning: origin.pruning,
            memory: origin.options.memory,
            compiled: OnceLock::new(),
            has_overflowed: AtomicBool::new(false),
        }
    }

    /// The rules in 64-bit numbers, compiled once for all searches.
    pub fn compiled(&self) -> Result<Arc<CompiledRules>, Overflow> {
        self.compiled.get_or_init(|| CompiledRules::new(self).map(Arc::new)).clone()
    }

    pub fn first_tick(&self) -> u32 {
        self.start.tick().0
    }

    pub fn ticks(&self) -> u32 {
        self.end - self.first_tick()
    }

    /// About how many counts a plan has to choose.
    pub fn columns(&self) -> u64 {
        self.live_orders().count() as u64 * u64::from(self.ticks())
    }

    /// About the microseconds that [`Self::evaluate`] takes on a plan of a usual length.
    pub fn replay_work(&self) -> u64 {
        let placements = self.origin.ceilings.placed.iter().fold(0, |sum: i128, &most| sum.saturating_add(most));
        self.replay_work_between(self.start.tick(), Tick(self.end), placements.min(USUAL_PLACEMENTS) as usize)
    }

    /// About the microseconds that replaying a stretch with this many placements takes.
    pub fn replay_work_between(&self, from: Tick, to: Tick, placements: usize) -> u64 {
        let (events, deadlines) = (self.game.events(), self.game.deadlines());
        let fixed_before =
            |tick| events.partition_point(|it| it.at < tick) + deadlines.partition_point(|it| it.at < tick);
        let stops = (2 * placements + fixed_before(to) - fixed_before(from) + 1) as u64;
        let mut steps = u64::from(to.0 - from.0);
        if self.origin.waits_are_quick {
            steps = steps.min(STEPS_PER_JUMP * stops);
        }
        1 + steps * (self.game.items().len() as u64 + 10) / 150
    }

    /// Whether some best plan might place `order` at `tick`.
    pub fn may_order(&self, order: OrderId, tick: u32) -> bool {
        tick < self.monotonicity.useful_before[order]
    }

    /// The orders that some best plan might place.
    pub fn live_orders(&self) -> impl Iterator<Item = OrderId> {
        self.game.order_ids().filter(|&order| self.may_order(order, self.first_tick()))
    }

    /// How many more of `order` its limit allows.
    pub fn allowance(&self, order: OrderId) -> Option<i128> {
        self.game[order].limit.map(|limit| limit - self.start.ordered()[order])
    }

    /// Whether something `speeds` an order, so that the tick of its delivery depends on the plan.
    pub fn can_be_sped(&self, order: OrderId) -> bool {
        let mut sped = self.game.items().iter().flat_map(|item| &item.speeds);
        sped.any(|&(tool, _)| names(&self.game[order].uses, tool))
    }

    /// A live order that nothing in its own rules holds back.
    pub fn free_order(&self) -> Option<OrderId> {
        self.live_orders().find(|&order| {
            let order = &self.game[order];
            order.cost.is_empty() && order.uses.is_empty() && order.holds.is_empty() && order.limit.is_none()
        })
    }

    /// Why a problem whose amounts pass every range has no answer.
    pub fn refusal(&self) -> SolveError {
        self.free_order().map_or(SolveError::OutOfRange, SolveError::Unbounded)
    }

    /// Notes that a plan which may be the best could not be counted.
    pub fn note(&self, _: Overflow) {
        self.has_overflowed.store(true, Ordering::Relaxed);
    }

    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed.load(Ordering::Relaxed)
    }

    /// The score of a plan by the rules' own replay, and the plan up to where it is scored. `None` if it is not valid.
    pub fn evaluate(&self, plan: Plan) -> Result<Option<ScoredPlan>, Overflow> {
        let mut state = self.start.clone();
        if self.target.is_none() {
            if let Err(violation) = state.play(&plan, Tick(self.end)) {
                return refused(&violation);
            }
            return Ok(self.score_at_end(&state)?.map(|score| ScoredPlan { score, plan }));
        }
        if let Err(violation) = state.play_to_goal(&plan, plan.ticks().min(Tick(self.end))) {
            return refused(&violation);
        }
        if state.objective().is_err() {
            return Ok(None);
        }
        let end = state.tick();
        Ok(Some(ScoredPlan { score: -i128::from(end.0), plan: Plan::new(end, plan.before(end).iter().copied()) }))
    }

    /// The score of a state at the fixed horizon, or `None` if it misses a constraint.
    pub fn score_at_end(&self, state: &State) -> Result<Option<i128>, Overflow> {
        let stock = state.stock();
        if self.constraints.iter().any(|it| it.tick == self.end && !it.is_met_by(stock[it.item])) {
            return Ok(None);
        }
        let add = |sum: i128, &(item, weight): &(ItemId, i128)| sum.checked_add(weight.checked_mul(stock[item])?);
        match self.weights.iter().try_fold(0, add) {
            Some(score) if score > Incumbent::ANYTHING => Ok(Some(score)),
            _ => Err(Overflow),
        }
    }

    pub fn plan(&self, placements: impl IntoIterator<Item = Placement>) -> Plan {
        Plan::new(Tick(self.end), placements)
    }
}

fn refused<T>(violation: &Violation) -> Result<Option<T>, Overflow> {
    if violation.rule == BrokenRule::Overflow { Err(Overflow) } else { Ok(None) }
}

fn names(amounts: &Amounts, item: ItemId) -> bool {
    amounts.iter().any(|&(named, _)| named == item)
}
