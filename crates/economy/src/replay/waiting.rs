//! Jumps over ticks in which nothing happens but payouts. [`State::step`] is its twin.
//!
//! A payout adds `Y × stock`, where `Y` is the table of yields. So after `n` of them the stock is the sum over `j` of
//! `C(n, j) × Yʲ × stock`, and unless yields go round in a circle, only the first few terms are not zero. Each `C(n, j)`
//! rises with `n`, so the negative terms alone bound every stock on the way from below, and the positive ones from
//! above. A jump is taken only as far as those bounds show that no rule breaks and no cap cuts in.

use super::{State, add_yields};
use crate::{Amounts, Feature, Features, Game, ItemId, Placement, Tick};

/// The games in which a tick with no order, delivery, event or deadline is known to do nothing but pay out and cap.
const SUPPORTED: Features = Features::FORMAT_1;
/// The longest chain of things that yield things over which a jump is taken.
const MOST_TERMS: usize = 12;
/// A shorter wait is as quick tick by tick.
pub(super) const SHORTEST_JUMP: u32 = 6;
/// About twice the most ticks that are played one by one before a jump is tried again.
pub(super) const LONGEST_PAUSE: u32 = 256;

/// How the stock moves while the game waits.
struct Course {
    /// `Yʲ × stock` from `j = 1`, by item. A full store's item does not move.
    differences: Vec<Vec<i128>>,
    /// The most of each item that its stores hold.
    room: Vec<i128>,
}

impl Game {
    /// Whether replaying a long wait takes about as long as a short one. It does not where yields go round in a circle,
    /// or where a store is itself yielded.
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
        if features.contains(Feature::ChainedYields) {
            for _ in 0..MOST_TERMS {
                moving = yielded_by(&moving);
            }
            return SUPPORTED.covers(features) && !moving.contains(&true);
        }
        SUPPORTED.covers(features)
    }
}

impl State<'_> {
    /// Waits towards `end` over some or all of the ticks at which the stock is sure to be too low for `placements`.
    pub(crate) fn jump_while_short(&mut self, end: Tick, placements: &[Placement]) {
        let (game, mut needed) = (self.game, Amounts::new());
        for &Placement { order, count, .. } in placements {
            let Some(&earlier) = self.ordered.get(order.0) else { return };
            needed.extend(game.total_price(order, earlier, count).into_iter().flatten());
            needed.extend(&game[order].requires);
            needed
                .extend(game[order].uses.iter().map(|&(tool, units)| (tool, self.in_use[tool].saturating_add(units))));
        }
        self.jump(end, Some(&needed));
    }

    /// Waits towards `end` as far as is known to be uneventful, and no further than `sought` is not all held.
    pub(super) fn jump(&mut self, end: Tick, sought: Option<&Amounts>) {
        let game = self.game;
        let next_event = game.events.get(game.events.partition_point(|it| it.at <= self.tick)).map(|it| it.at);
        let next_deadline = game.deadlines.get(game.deadlines.partition_point(|it| it.at <= self.tick)).map(|it| it.at);
        let eventful = [self.arriving.keys().next().copied(), next_event, next_deadline].into_iter().flatten();
        let end = eventful.fold(end.0, |end, tick| end.min(tick.0 - 1));
        if end < self.tick.0 + SHORTEST_JUMP || !SUPPORTED.covers(game.memo.features(game)) {
            return;
        }
        let Some(course) = Course::of(self) else { return };
        let paid = self.tick.0 / game.payout;
        let allows = |payouts| course.allows(self, payouts, sought).unwrap_or(false);
        let mut payouts = end / game.payout - paid;
        if !allows(payouts) {
            if !allows(0) {
                return;
            }
            let mut too_many = std::mem::take(&mut payouts);
            while payouts + 1 < too_many {
                let middle = payouts.midpoint(too_many);
                if allows(middle) { payouts = middle } else { too_many = middle }
            }
        }
        // The bounds were in range, and every partial sum lies between them.
        for (difference, times) in course.differences.iter().zip(binomials(payouts)) {
            for (held, change) in self.stock.iter_mut().zip(difference) {
                *held += change * times.unwrap_or(0);
            }
        }
        self.tick.0 = end.min((paid + payouts + 1) * game.payout - 1);
    }
}

impl Course {
    /// `None` if the stock follows no polynomial.
    fn of(state: &State) -> Option<Self> {
        let (game, stock) = (state.game, &state.stock);
        let room_of = |cap: &Option<Amounts>| cap.as_ref().and_then(|it| state.weighted(it).ok()).unwrap_or(i128::MAX);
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
