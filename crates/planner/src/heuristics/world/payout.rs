//! Incomes under boosts, tiers, draws and yield caps, and for how many payouts they stay as they are.

use warcouncil_economy::ItemId;

use super::{Holding, NEVER, World};
use crate::heuristics::mechanics::{Factor, Producer};
use crate::heuristics::tables::Tables;
use crate::model::{Term, Terms, add_terms, amount_of, has_item};

/// How far up a chain of draws an input is traced.
const LONGEST_CHAIN: u32 = 6;

/// What those of one item in one tier take of an input at a payout.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    input: ItemId,
    each: f64,
    /// What is left when they have drawn.
    spare: f64,
    any_work: bool,
    any_idle: bool,
    /// Whether it is the last input of those.
    is_last: bool,
}

impl Producer {
    #[inline]
    pub(super) fn boost(&self, stock: impl Fn(ItemId) -> f64) -> Factor {
        let boosts = self.boosts.iter().filter(|&&(booster, _)| stock(booster) > 0.0);
        boosts.fold(Factor::ONE, |all, &(_, one)| all.times(one))
    }

    /// Calls `work` with how many there are in each tier, and their factor.
    #[inline]
    fn by_tier(&self, stock: impl Fn(ItemId) -> f64, mut work: impl FnMut(f64, Factor)) {
        let (mut left, boost) = (stock(self.item), self.boost(&stock));
        for tier in &self.tiers {
            let places = tier.per.as_ref().map_or(left, |per| per.iter().map(|it| it.amount * stock(it.item)).sum());
            let count = places.min(left);
            if count > 0.0 {
                work(count, boost.times(tier.rate));
                left -= count;
            }
        }
    }
}

/// How many of `count` a stock suffices for.
#[inline(always)]
fn supplied(count: f64, stock: f64, each: f64) -> f64 {
    if stock >= count * each { count } else { whole(stock / each) }
}

/// Rounds down what is not negative, without the call that `floor` is on older processors.
#[inline(always)]
fn whole(number: f64) -> f64 {
    number as i64 as f64
}

impl World {
    pub(super) fn update_incomes(&mut self, tables: &Tables) {
        let Self { items, gains, drawn, forgone, draws, .. } = self;
        for totals in [&mut *gains, &mut *drawn, &mut *forgone] {
            totals.clear();
            totals.resize(items.len(), 0.0);
        }
        draws.clear();
        for producer in tables.mechanics.producers.iter().filter(|it| items[it.item].stock > 0.0) {
            for each in &producer.upkeep {
                gains[each.item] += each.amount * items[producer.item].stock;
            }
            let work = |count: f64, factor: Factor| {
                let mut working = count;
                for input in &producer.draws {
                    working = supplied(working, items[input.item].stock - drawn[input.item], factor.of(input.amount));
                }
                for (index, &Term { item: input, amount }) in producer.draws.iter().enumerate() {
                    let (each, is_last) = (factor.of(amount), index + 1 == producer.draws.len());
                    drawn[input] += each * working;
                    let spare = items[input].stock - drawn[input];
                    draws.push(Draw {
                        input,
                        each,
                        spare,
                        any_work: working > 0.0,
                        any_idle: working < count,
                        is_last,
                    });
                }
                for each in &producer.outputs {
                    gains[each.item] += factor.of(each.amount) * working;
                }
                if working < count {
                    let mut waiting = count - working;
                    for input in producer.draws.iter().filter(|it| !tables.items[it.item].is_renewed) {
                        waiting =
                            supplied(waiting, items[input.item].stock - drawn[input.item], factor.of(input.amount));
                    }
                    for (terms, sign) in [(&producer.outputs, 1.0), (&producer.draws, -1.0)] {
                        for each in terms {
                            forgone[each.item] += sign * factor.of(each.amount) * waiting;
                        }
                    }
                }
            };
            producer.by_tier(|item| items[item].stock, work);
        }
        for &item in &tables.rules.yielded {
            items[item].income = gains[item] - drawn[item];
        }
        self.starved = self.starved_input(tables);
        let payouts = self.apply_yield_caps(tables).min(self.payouts_with_same_draws()).clamp(1.0, NEVER.into());
        for sum in tables.mechanics.sums.iter().filter(|sum| sum.ones.is_none()) {
            self.items[sum.item].income = sum.weights.iter().map(|it| it.amount * self.items[it.item].income).sum();
        }
        self.steady_until = tables.rules.tick_after_payouts(self.tick, payouts as u64).min(NEVER.into()) as u32;
        self.is_bursty = self.steady_until < NEVER && self.draws.iter().any(|draw| draw.any_idle);
    }

    fn starved_input(&self, tables: &Tables) -> Option<Term<f64>> {
        let scarce =
            self.draws.iter().filter(|it| it.any_idle && it.spare < it.each && tables.items[it.input].is_renewed);
        let deficit =
            |it: &Draw| Term { item: it.input, amount: -self.items[it.input].income - self.forgone[it.input] };
        scarce.map(deficit).find(|deficit| deficit.amount > 0.0)
    }

    /// Returns for how many payouts the capped incomes hold.
    fn apply_yield_caps(&mut self, tables: &Tables) -> f64 {
        let mut least = f64::INFINITY;
        for (item, stores) in &tables.mechanics.yield_caps {
            let room: f64 = stores.iter().map(|store| store.amount * self.items[store.item].stock).sum();
            let (gain, drawn, Holding { stock, income, .. }) =
                (self.gains[*item], self.drawn[*item], &mut self.items[*item]);
            let (left, mut payouts) = (*stock - drawn, f64::INFINITY);
            if gain <= 0.0 {
                continue;
            } else if left + gain <= room {
                if *income > 0.0 {
                    payouts = ((room - left - gain) / *income).floor() + 1.0;
                }
            } else if left >= room {
                *income = -drawn;
                if drawn > 0.0 {
                    payouts = ((left - room) / drawn).floor() + 1.0;
                }
            } else {
                *income = room - *stock;
                if *income != 0.0 {
                    payouts = 1.0;
                }
            }
            least = least.min(payouts);
        }
        least
    }

    /// The payouts until an input no longer suffices for those who work, or all inputs suffice for one more.
    fn payouts_with_same_draws(&self) -> f64 {
        let (mut least, mut until_one_more) = (f64::INFINITY, 1.0f64);
        for &Draw { input, each, spare, any_work, any_idle, is_last } in &self.draws {
            let Holding { stock, income, room, .. } = self.items[input];
            if any_work && income < 0.0 {
                least = least.min(whole(spare / -income) + 1.0);
            }
            if any_idle && spare < each {
                let is_rising = income > 0.0 && stock < room;
                until_one_more =
                    if is_rising { until_one_more.max(((each - spare) / income).ceil()) } else { f64::INFINITY };
            }
            if is_last && any_idle {
                least = least.min(std::mem::replace(&mut until_one_more, 1.0));
            }
        }
        least
    }

    /// Whether something makes an item at some payouts, though perhaps not at the next.
    pub(super) fn is_made(&self, tables: &Tables, item: ItemId) -> bool {
        self.is_made_within(tables, item, LONGEST_CHAIN)
    }

    fn is_made_within(&self, tables: &Tables, item: ItemId, depth: u32) -> bool {
        let is_supplied = |input: &Term<f64>| {
            let Holding { stock, income, .. } = self.items[input.item];
            stock >= input.amount || income > 0.0 || (depth > 0 && self.is_made_within(tables, input.item, depth - 1))
        };
        let mut makers = tables.mechanics.producers.iter().filter(|it| has_item(&it.outputs, item));
        makers.any(|it| !it.draws.is_empty() && self.items[it.item].stock > 0.0 && it.draws.iter().all(is_supplied))
    }

    /// What one more of an order would add to the incomes after all deliveries, if no input ran short.
    pub fn added_income(&self, tables: &Tables, order: usize, added: &mut Terms<f64>) {
        let (facts, changes) = (&tables.orders[order], &tables.orders[order].changes);
        let expected = |item: ItemId| self.items[item].stock + self.coming(tables, item, NEVER);
        added.clear();
        for producer in facts.affects.iter().map(|&index| &tables.mechanics.producers[index]) {
            add_terms(added, &producer.upkeep, amount_of(changes, producer.item));
            for (share, sign) in [(1.0, 1.0), (0.0, -1.0)] {
                let work = |count: f64, factor: Factor| {
                    add_terms(added, &producer.outputs, sign * factor.of(count));
                    add_terms(added, &producer.draws, -sign * factor.of(count));
                };
                producer.by_tier(|item| expected(item) + share * amount_of(changes, item), work);
            }
        }
    }
}
