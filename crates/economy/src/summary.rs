//! The course of a plan, for showing it.

use std::collections::BTreeSet;

use crate::{BrokenRule, Game, Number, OrderId, Plan, State, Tick, Violation};

/// What is held at the start of a tick, before its orders.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// When.
    pub tick: Tick,
    /// The units held of each item.
    pub stock: Vec<i128>,
    /// The units that this stock would add to each item at a payout.
    pub income: Vec<i128>,
    /// The [supply](Game::supply) in use.
    pub supply: Option<Number>,
}

/// A stretch of a plan that begins when some order is placed for the first time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// When it begins. It lasts until the next.
    pub from: Tick,
    /// The orders that are new.
    pub introduces: Vec<OrderId>,
}

impl Plan {
    /// The phases of the plan, earliest first.
    pub fn phases(&self) -> Vec<Phase> {
        let mut seen = BTreeSet::new();
        let firsts: Vec<_> = self.placements().iter().filter(|placement| seen.insert(placement.order)).collect();
        let phases = firsts.chunk_by(|one, next| one.tick == next.tick);
        phases.map(|new| Phase { from: new[0].tick, introduces: new.iter().map(|one| one.order).collect() }).collect()
    }

    /// How often the plan places `order`, or `i128::MAX` if more often than that.
    pub fn total(&self, order: OrderId) -> i128 {
        let placements = self.placements().iter().filter(|placement| placement.order == order);
        placements.fold(0, |total, placement| total.saturating_add(placement.count))
    }
}

impl Game {
    /// The ticks of `plan` at which something happens: its ends, orders, deliveries, deadlines and events.
    pub fn key_ticks(&self, plan: &Plan) -> BTreeSet<Tick> {
        let end = self.end_of(plan);
        (plan.placements().iter().map(|placement| placement.tick))
            .chain(self.deliveries(plan))
            .chain([Tick(0), end])
            .chain(self.deadlines.iter().map(|deadline| deadline.at))
            .chain(self.events.iter().map(|event| event.at))
            .chain(self.under_way.iter().map(|batch| batch.at))
            .filter(|&tick| tick <= end)
            .collect()
    }

    /// What `plan` holds at each of `ticks`.
    ///
    /// # Errors
    /// The first rule that it breaks on the way.
    pub fn timeline(&self, plan: &Plan, ticks: &BTreeSet<Tick>) -> Result<Vec<Snapshot>, Violation> {
        let mut state = State::new(self);
        let snapshot = |&tick: &Tick| {
            state.play(plan, tick)?;
            let income = state.income().ok_or(Violation { tick, rule: BrokenRule::Overflow })?;
            Ok(Snapshot { tick, stock: state.stock().to_vec(), income, supply: state.supply_after(self, &[]) })
        };
        ticks.iter().map(snapshot).collect()
    }
}
