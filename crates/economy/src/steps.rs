//! A plan as a player follows it: one step after another, told by the supply in use.

use crate::amounts::units_of;
use crate::{Game, ItemId, Number, OrderId, Placement, Plan, State, Tick};

/// One line of a build order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// When.
    pub tick: Tick,
    /// What is ordered.
    pub order: OrderId,
    /// How many.
    pub count: i128,
    /// How many of its item that makes. Players count `Zergling x2` for one order that gives two.
    pub units: i128,
    /// In a change of job, the release of the old one. That is placed at `tick`, and `order` once it is done.
    pub release: Option<OrderId>,
    /// The level that it brings, if the item has levels.
    pub level: Option<i128>,
    /// The [supply](Game::supply) in use just before it. `None` also once the plan has broken a rule.
    pub supply: Option<Number>,
}

impl Game {
    /// The steps of `plan`, in a sequence in which each can be ordered before the next.
    pub fn steps(&self, plan: &Plan) -> Vec<Step> {
        let mut rank = vec![0; self.orders.len()];
        for (place, order) in self.placing_sequence().into_iter().enumerate() {
            rank[order] = place;
        }
        let mut steps = self.with_changes_of_job(plan);
        let first_order = |step: &Step| step.release.filter(|&release| self[release].time > 0).unwrap_or(step.order);
        steps.sort_by_key(|step| (step.tick, rank[first_order(step)]));
        let mut ordered = vec![0; self.orders.len()];
        for step in steps.iter_mut().filter(|step| !self[step.order].levels.is_empty()) {
            ordered[step.order] = step.count.saturating_add(ordered[step.order]);
            step.level = Some(self.level_after(step.order, ordered[step.order]));
        }
        if self.supply().is_some() {
            self.fill_in_supply(plan, &mut steps);
        }
        steps
    }

    /// A step for each placement, but one for a release together with an order that takes what it frees.
    fn with_changes_of_job(&self, plan: &Plan) -> Vec<Step> {
        let step = |&Placement { tick, order, count }: &Placement| Step {
            tick,
            order,
            count,
            units: 0,
            release: None,
            level: None,
            supply: None,
        };
        let mut steps: Vec<_> = plan.placements().iter().map(step).collect();
        for (index, release) in plan.placements().iter().enumerate() {
            let Some(job) = self[release.order].releases else { continue };
            let is_freed = |&(item, _): &(ItemId, i128)| units_of(&self[job].holds, item) > 0;
            let freed_at = Tick(release.tick.0.saturating_add(self[release.order].time));
            for (next, taker) in (plan.before(freed_at).len()..).zip(plan.at(freed_at)) {
                let (order, count) = (&self[taker.order], steps[index].count.min(steps[next].count));
                let takes_over = order.holds.iter().chain(&order.uses).any(is_freed);
                if takes_over && count > 0 && order.releases.is_none() && order.levels.is_empty() {
                    steps[index].count -= count;
                    steps[next].count -= count;
                    steps.push(Step { tick: release.tick, count, release: Some(release.order), ..step(taker) });
                }
            }
        }
        steps.retain(|step| step.count > 0);
        for step in &mut steps {
            step.units = step.count.saturating_mul(self.batch_size(step.order));
        }
        steps
    }

    fn fill_in_supply(&self, plan: &Plan, steps: &mut [Step]) {
        let mut state = State::new(self);
        // The orders of the steps so far that are placed at this tick or later.
        let mut placed: Vec<Placement> = Vec::new();
        for step in steps {
            let Step { tick, order, count, .. } = *step;
            if state.play(plan, tick).is_err() {
                return;
            }
            placed.retain(|placement| placement.tick >= tick);
            step.supply = state.supply_after(self, Plan::new(tick, placed.iter().copied()).at(tick));
            let delay = step.release.map_or(0, |release| self[release].time);
            placed.extend(step.release.map(|order| Placement { tick, order, count }));
            placed.push(Placement { tick: Tick(tick.0 + delay), order, count });
        }
    }

    /// The level of the item of `order` once the plan's first `count` of them are done.
    pub(crate) fn level_after(&self, order: OrderId, count: i128) -> i128 {
        let order = &self[order];
        let first = if order.levels.is_empty() { 0 } else { order.levels.len() as i128 - order.limit.unwrap_or(0) };
        first.saturating_add(count)
    }

    /// The order that releases the item of `job`.
    pub(crate) fn release_of(&self, job: OrderId) -> Option<OrderId> {
        let item = self[job].item?;
        self.order_ids().find(|&order| self[order].releases == Some(item))
    }

    /// The order that players make all the time and leave out of their lists: of those that take supply, the one whose
    /// item the game starts with most of.
    pub(crate) fn worker(&self) -> Option<OrderId> {
        let supply = self.supply()?;
        let takes_supply = |&id: &OrderId| units_of(&self[id].holds, supply) + units_of(&self[id].cost, supply) > 0;
        let start = |&id: &OrderId| self[id].item.map_or(0, |item| self[item].start / self[item].scale);
        self.order_ids().filter(takes_supply).filter(|id| start(id) > 0).max_by_key(start)
    }

    /// How many of its own item an order gives, and at least 1.
    pub(crate) fn batch_size(&self, order: OrderId) -> i128 {
        self[order].item.map_or(1, |item| (units_of(&self[order].gives, item) / self[item].scale).max(1))
    }

    /// Whether an order puts a [worker](Self::worker) in one of a limited number of places, as on gas.
    pub(crate) fn assigns_worker(&self, order: OrderId) -> bool {
        let (Some(job), Some(worker)) = (self[order].item, self.worker().and_then(|worker| self[worker].item)) else {
            return false;
        };
        units_of(&self[order].cost, worker) + units_of(&self[order].holds, worker) > 0
            && self[job].tiers.last().is_some_and(|tier| tier.per.is_some())
    }
}

impl State<'_> {
    /// How many of the places in the tiers of an order's item are neither taken nor about to be. `None` if they have no
    /// end.
    pub(crate) fn free_places(&self, game: &Game, order: OrderId) -> Option<i128> {
        let job = game[order].item.filter(|&job| !game[job].tiers.is_empty())?;
        let mut free =
            -self.arriving().filter(|it| it.order == order).map(|it| it.count).sum::<i128>() - self.stock()[job];
        for tier in &game[job].tiers {
            for &(site, places) in tier.per.as_ref()? {
                free = free.saturating_add(places.saturating_mul(self.stock()[site]));
            }
        }
        Some(free.max(0))
    }

    /// The supply in use once `batch` is ordered. `None` if the game has no supply, or the orders are not possible.
    pub(crate) fn supply_after(&self, game: &Game, batch: &[Placement]) -> Option<Number> {
        let (supply, mut state) = (game.supply()?, self.clone());
        state.order(batch).ok()?;
        // Supply that is a cost is in use for good, as is that of the units with which the game starts.
        let mut in_use = state.occupied(supply)?;
        for id in game.order_ids() {
            let at_start = game[id].item.map_or(0, |item| game[item].start / game[item].scale);
            let under_way = game.under_way.iter().filter(|batch| batch.order == id).map(|batch| batch.count);
            let count = under_way.chain([at_start]).try_fold(state.ordered()[id], i128::checked_add)?;
            in_use = in_use.checked_add(units_of(&game[id].cost, supply).checked_mul(count)?)?;
        }
        Some(game.amount(supply, in_use))
    }
}
