//! What the world keeps track of for holds, sums, instant orders and things that expire.

use warcouncil_economy::{ItemId, OrderId};

use super::{Holding, World};
use crate::heuristics::mechanics::{OrderHolds, Sum, UnderWay};
use crate::heuristics::quote::{Need, Precedence, Quote};
use crate::heuristics::tables::Tables;
use crate::model::{FixedEvent, Term, Terms, add_terms, amount_of};

/// The orders of the present tick.
///
/// The world places orders one by one, and the rules place first all instant ones together and then all others. So an
/// order that would rely on the wrong kind of earlier one waits for the next tick.
#[derive(Debug, Default)]
pub struct Round {
    has_any: bool,
    has_timed: bool,
    /// What instant orders have given or freed, which other instant orders cannot have yet.
    given: Terms<f64>,
    /// The sums that paying has raised, which no order can require yet.
    raised: Terms<f64>,
}

impl Round {
    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.has_any, self.has_timed) = (other.has_any, other.has_timed);
        self.given.clone_from(&other.given);
        self.raised.clone_from(&other.raised);
    }

    pub(super) fn fresh(&self, item: ItemId) -> f64 {
        amount_of(&self.given, item)
    }
}

impl World {
    pub(super) fn begin_mechanics(&mut self, tables: &Tables) {
        let mechanics = &tables.mechanics;
        for &(order, count) in &mechanics.arriving {
            self.hold_for(tables, order, count);
        }
        for &UnderWay { order, count, tick } in &mechanics.under_way {
            self.begin(tables, order, count, tick);
        }
        for delivery in &mut self.arriving {
            delivery.progress.since = -1;
        }
        self.expiring.extend(mechanics.expiring.iter().rev());
    }

    pub(super) fn note_change(&mut self, tables: &Tables, item: ItemId, amount: f64) {
        for each in &tables.mechanics.holds[item] {
            let Holding { in_use, held, .. } = &mut self.items[each.item];
            (*in_use, *held) = (*in_use + each.amount * amount, *held + each.amount * amount);
        }
        if tables.items[item].bears_on_payout {
            self.steady_until = 0;
        }
    }

    pub(super) fn note_order(&mut self, tables: &Tables, index: usize, count: f64) {
        let (order, facts, round) = (&tables.rules.orders[index], &tables.orders[index], &mut self.round);
        (round.has_any, round.has_timed) = (true, round.has_timed || order.time > 0);
        add_terms(&mut round.given, &facts.given_at_once, count);
        add_terms(&mut round.raised, &facts.raised_by_paying, count);
        self.hold_for(tables, order.id, count);
    }

    pub(super) fn hold_for(&mut self, tables: &Tables, order: OrderId, count: f64) {
        let OrderHolds { terms, is_release } = &tables.mechanics.order_holds[order];
        for each in terms {
            self.items[each.item].in_use += each.amount * count;
            if !is_release {
                self.items[each.item].held += each.amount * count;
            }
        }
    }

    pub(super) fn note_gains(&mut self, tables: &Tables, gains: &[Term<f64>], count: f64) {
        for gain in gains {
            if let Some(lasts) = tables.mechanics.lasts[gain.item] {
                let tick = self.tick + lasts;
                let position = self.expiring.partition_point(|&(other, _)| other > tick);
                self.expiring.insert(position, (tick, Term { amount: gain.amount * count, ..*gain }));
            }
        }
    }

    /// Whether an order whose needs are met can be placed in the present tick too.
    pub(super) fn may_join_round(&self, quote: &Quote, reserve: &[Term<f64>]) -> bool {
        let Round { has_any, has_timed, given, raised } = &self.round;
        let is_met = |need: &Need| {
            let Holding { stock, in_use, .. } = self.items[need.item];
            let kept =
                if need.is_taken { in_use + amount_of(reserve, need.item) } else { amount_of(raised, need.item) };
            stock - if quote.is_instant { amount_of(given, need.item) } else { 0.0 } >= need.amount + kept
        };
        match quote.precedence {
            _ if !has_any => true,
            Precedence::BeforeAll => false,
            Precedence::BeforeTimed if *has_timed => false,
            Precedence::BeforeTimed | Precedence::Any => quote.needs.iter().all(is_met),
        }
    }

    /// Completes the arrival at a tick, after its deliveries and `event` and before the caps.
    pub(super) fn arrive(&mut self, tables: &Tables, event: Option<&FixedEvent<f64>>) {
        let round = &mut self.round;
        (round.has_any, round.has_timed) = (false, false);
        round.given.clear();
        round.raised.clear();
        let now = self.tick;
        while let Some((_, gone)) = self.expiring.pop_if(|&mut (tick, _)| tick == now) {
            self.change(tables, gone.item, -gone.amount);
        }
        if let Some(event) = event {
            self.note_gains(tables, &event.change, 1.0);
            for &(order, count) in &event.delivered {
                self.hold_for(tables, order, -count);
            }
        }
        if !tables.rules.caps.is_empty() {
            self.add_up_sums(tables);
        }
    }

    pub(super) fn refresh_mechanics(&mut self, tables: &Tables) {
        self.add_up_sums(tables);
        if self.tick >= self.steady_until {
            self.update_incomes(tables);
        }
        if !tables.mechanics.speeders.is_empty() {
            self.update_paces(tables);
        }
    }

    fn add_up_sums(&mut self, tables: &Tables) {
        for Sum { item, weights, ones } in &tables.mechanics.sums {
            let part = |(index, member): (usize, &Term<f64>)| {
                let stock = self.items[member.item].stock;
                member.amount * ones.as_ref().map_or(stock, |ones| f64::from(stock >= ones[index]))
            };
            let change = weights.iter().enumerate().map(part).sum::<f64>() - self.items[*item].stock;
            if change != 0.0 {
                self.change(tables, *item, change);
            }
        }
    }
}
