//! Jumps over ticks in which nothing happens but payouts. [`State::step`] is its twin.
//!
//! A payout adds `Y × stock`, where `Y` is the table of yields. So after `n` of them the stock is the sum over `j` of
//! `C(n, j) × Yʲ × stock`, and unless yields form a cycle, only the first few terms are not zero. Each `C(n, j)`
//! rises with `n`, so the negative terms alone bound every stock on the way from below, and the positive ones from
//! above. A jump is taken only as far as those bounds show that no rule breaks and no cap cuts in.
//!
//! Games whose payouts are not of that form are left to [`super::steady`].

use super::payout::add_yields;
use super::{State, weighted};
use crate::{Amounts, Feature, Features, Game, ItemId, Placement, Tick};

/// The games in which a tick with no order, delivery, expiry, event or deadline only adds `Y × stock` and caps.
const POLYNOMIAL: Features = Features::FORMAT_1
    .with(Feature::Holds)
    .with(Feature::Release)
    .with(Feature::Instant)
    .with(Feature::Lasts)
    .with(Feature::TieBreak);
/// The games in which such a tick only pays out, caps, and works on jobs.
const SUPPORTED: Features =
    POLYNOMIAL.union(super::payout::IRREGULAR).with(Feature::Sum).with(Feature::Kinds).with(Feature::Speeds);
/// The longest chain of things that yield things over which a jump is taken.
const MOST_TERMS: usize = 12;
/// A shorter wait is as quick tick by tick.
pub(super) const SHORTEST_JUMP: u32 = 6;
/// About twice the most ticks that are played one by one before a jump is tried again.
pub(super) const LONGEST_PAUSE: u32 = 256;

/// How the stock moves while the game waits.
struct Trajectory {
    /// `Yʲ × stock` from `j = 1`, by item. A full store's item does not move.
    differences: Vec<Vec<i128>>,
    /// The most of each item that its stores hold.
    room: Vec<i128>,
}

impl Game {
    /// Whether replaying a long wait takes about as long as a short one. It does not where yields form a cycle,
    /// where a store is itself yielded, or where what is drawn is yielded too, so that its users may stop and start.
    #[doc(hidden)]
    pub fn waits_are_quick(&self) -> bool {
        let features = self.memo.features(self);
        let yielded_by = |sources: &[bool]| {
            let mut yielded = vec![false; self.items.len()];
            for source in self.item_ids().filter(|&source| sources[source]) {
                for &(target, _) in &self[source].yields {
                    yielded[target] = true;
                }
            }
            yielded
        };
        let mut moving = yielded_by(&vec![true; self.items.len()]);
        if self.items.iter().flat_map(|item| item.cap.iter().flatten()).any(|&(store, _)| moving[store]) {
            return false;
        }
        if !POLYNOMIAL.covers(features) {
            let is_refilled = self.items.iter().flat_map(|item| &item.draws).any(|&(input, _)| moving[input]);
            return SUPPORTED.covers(features) && !features.contains(Feature::ChainedYields) && !is_refilled;
        }
        if features.contains(Feature::ChainedYields) {
            for _ in 0..MOST_TERMS {
                moving = yielded_by(&moving);
            }
            return !moving.contains(&true);
        }
        true
    }
}

impl State<'_> {
    /// Waits towards `end` over some or all of the ticks at which the stock is sure to be too low for `placements`.
    pub(crate) fn jump_while_short(&mut self, end: Tick, placements: &[Placement]) {
        let (game, mut needed) = (self.game, Amounts::new());
        // Instant orders may bring what the others need.
        let is_instant = |it: &Placement| game.orders.get(it.order.0).is_some_and(|order| order.time == 0);
        let has_instant = placements.iter().any(is_instant);
        for &Placement { order, count, .. } in placements.iter().filter(|it| is_instant(it) == has_instant) {
            let Some(&earlier) = self.ordered.get(order.0) else { return };
            let terms = game.terms(order, earlier);
            needed.extend(game.total_price(order, earlier, count).into_iter().flatten());
            needed.extend(&terms.requires);
            needed.extend(terms.uses.iter().map(|&(tool, units)| (tool, self.in_use[tool].saturating_add(units))));
        }
        self.jump(end, Some(&needed));
    }

    /// Waits towards `end` as far as is known to be uneventful, and no further than `sought` is not all held.
    pub(super) fn jump(&mut self, end: Tick, sought: Option<&Amounts>) {
        let (game, features) = (self.game, self.game.memo.features(self.game));
        let next_event = game.events.get(game.events.partition_point(|it| it.at <= self.tick)).map(|it| it.at);
        let next_deadline = game.deadlines.get(game.deadlines.partition_point(|it| it.at <= self.tick)).map(|it| it.at);
        let next_expiry = self.expiring.keys().next().map(|&(tick, _)| tick);
        let paced = if self.jobs.is_empty() { Vec::new() } else { self.paced_jobs() };
        let jobs_done = paced.iter().map(|(job, pace)| Tick(self.tick.0 + ((job.work - 1) / pace) as u32 + 1));
        let eventful = [self.arriving.keys().next().copied(), next_event, next_deadline, next_expiry];
        let end = eventful.into_iter().flatten().chain(jobs_done).fold(end.0, |end, tick| end.min(tick.0 - 1));
        if end < self.tick.0 + SHORTEST_JUMP || !SUPPORTED.covers(features) {
            return;
        }
        let (from, paid) = (self.tick.0, self.tick.0 / game.payout);
        let pay = if POLYNOMIAL.covers(features) { Self::pay_polynomially } else { Self::pay_steadily };
        let Some(payouts) = pay(self, end / game.payout - paid, sought) else { return };
        self.tick.0 = end.min((paid + payouts + 1) * game.payout - 1);
        if self.tick.0 > from {
            self.work(paced, self.tick.0 - from);
        }
    }

    /// Plays as many payouts as the bounds allow, up to `most`, and returns how many. `None` if it cannot wait at all.
    fn pay_polynomially(&mut self, most: u32, sought: Option<&Amounts>) -> Option<u32> {
        let trajectory = Trajectory::of(self)?;
        let payouts = most_allowed(most, |payouts| trajectory.allows(self, payouts, sought).unwrap_or(false))?;
        // The bounds were in range, and every partial sum lies between them.
        for (difference, times) in trajectory.differences.iter().zip(binomials(payouts)) {
            for (held, change) in self.stock.iter_mut().zip(difference) {
                *held += change * times.unwrap_or(0);
            }
        }
        Some(payouts)
    }
}

/// The highest number up to `most` that `allows`, by bisection.
pub(super) fn most_allowed(most: u32, allows: impl Fn(u32) -> bool) -> Option<u32> {
    if allows(most) {
        return Some(most);
    }
    if !allows(0) {
        return None;
    }
    let (mut allowed, mut too_many) = (0, most);
    while allowed + 1 < too_many {
        let middle = allowed.midpoint(too_many);
        if allows(middle) { allowed = middle } else { too_many = middle }
    }
    Some(allowed)
}

impl Trajectory {
    /// `None` if the stock follows no polynomial.
    fn of(state: &State) -> Option<Self> {
        let (game, stock) = (state.game, &state.stock);
        let room_of = |cap: &Option<Amounts>| cap.as_ref().and_then(|it| weighted(it, stock).ok()).unwrap_or(i128::MAX);
        let room: Vec<i128> = game.items.iter().map(|item| room_of(&item.cap)).collect();
        let (mut differences, mut is_full) = (Vec::<Vec<i128>>::new(), Vec::new());
        loop {
            let mut next = vec![0; stock.len()];
            add_yields(&mut next, game, differences.last().unwrap_or(stock)).ok()?;
            if differences.is_empty() {
                is_full = game.item_ids().filter(|&item| stock[item] == room[item] && next[item] >= 0).collect();
            }
            // An item stays at its cap if its income starts at zero or more, and never falls.
            for &item in &is_full {
                if std::mem::take(&mut next[item]) < 0 {
                    return None;
                }
            }
            if next.iter().all(|&change| change == 0) {
                return Some(Self { differences, room });
            }
            let mut stores = game.items.iter().flat_map(|item| item.cap.iter().flatten());
            if differences.len() == MOST_TERMS || stores.any(|&(store, _)| next[store] != 0) {
                return None;
            }
            differences.push(next);
        }
    }

    /// Whether this many payouts break no rule, meet no cap and leave `sought` unmet. `None` past the range of `i128`.
    fn allows(&self, state: &State, payouts: u32, sought: Option<&Amounts>) -> Option<bool> {
        let (mut least, mut most) = (state.stock.clone(), state.stock.clone());
        for (difference, times) in self.differences.iter().zip(binomials(payouts)) {
            for (item, &change) in difference.iter().enumerate().filter(|(_, change)| **change != 0) {
                let bound = if change < 0 { &mut least[item] } else { &mut most[item] };
                *bound = bound.checked_add(change.checked_mul(times?)?)?;
            }
        }
        let is_in_range = |item: ItemId| least[item] >= state.in_use[item] && most[item] <= self.room[item];
        let is_unmet = sought.is_none_or(|amounts| amounts.iter().any(|&(item, needed)| most[item] < needed));
        if !is_unmet || !state.game.item_ids().all(is_in_range) {
            return Some(false);
        }
        // A payout must not overflow on its way either, where incomes and upkeeps cancel.
        let mut turnover = most.clone();
        for (item, &held) in state.game.items.iter().zip(&most) {
            for &(target, units) in &item.yields {
                turnover[target] = turnover[target].checked_add(units.checked_abs()?.checked_mul(held)?)?;
            }
        }
        Some(true)
    }
}

/// `C(n, 1)`, `C(n, 2)` and so on, each `None` from where they pass the range of `i128`.
fn binomials(n: u32) -> impl Iterator<Item = Option<i128>> {
    (0..).scan(Some(1i128), move |last, j| {
        *last = last.and_then(|last| last.checked_mul(i128::from(n) - j)).map(|product| product / (j + 1));
        Some(*last)
    })
}
