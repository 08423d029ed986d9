//! Whether a state of the monotone relaxation can still hold a goal at the last tick.
//!
//! Forwards, each order gets a budget of its own, as in the beam search's bound. That gives the earliest tick of each
//! of its copies. Backwards from the goal come the *landmarks*: orders that every plan must place, with how many and
//! by when. A state is cut if a landmark has too few copies in time, or if the landmarks that are due by some tick
//! cost more than can be earned by then.

use warcouncil_economy::ItemId;

use super::state::{NEVER, RelaxedState, add};
use crate::model::{CompiledRules, Term, amount_of};

/// Past this many orders under separate budgets, nothing is concluded from them.
const MOST_COPIES: usize = 2_000;

/// Every plan places at least `count` of the orders that give `item`, all before tick `before`.
struct Landmark {
    item: ItemId,
    count: i64,
    before: u32,
}

/// Every plan comes to have `amount` of an item, at a tick before `before`.
#[derive(Clone, Copy, Default)]
struct Need {
    amount: i64,
    before: u32,
}

/// How the game with separate budgets ended.
enum Forecast {
    Complete,
    MissesDeadline,
    /// It has too many orders to list, or its amounts saturate.
    TooLarge,
}

pub struct ListBound {
    /// The game with separate budgets. Nothing is paid in it, so its stock is all that can have been gained.
    ideal: RelaxedState,
    /// For each order, what its own budget has spent of each item.
    spent: Vec<Vec<i64>>,
    /// For each order, the earliest tick of each further copy.
    copies: Vec<Vec<u32>>,
    /// For each item, the orders that give it.
    givers: Vec<Vec<usize>>,
    /// The items, each before those that ordering it takes, as far as that can be.
    goal_first: Vec<ItemId>,
    /// For each item, whether no order uses or requires it. Only then do the needs for it add up.
    is_only_paid: Vec<bool>,
    needs: Vec<Need>,
    landmarks: Vec<Landmark>,
    /// For each order, whether a landmark counts it.
    is_billed: Vec<bool>,
    pub steps: u64,
}

impl ListBound {
    pub fn new(rules: &CompiledRules, start: &RelaxedState) -> Self {
        let (items, orders) = (rules.item_count(), rules.orders.len());
        let (mut givers, mut is_only_paid) = (vec![Vec::new(); items], vec![true; items]);
        for (index, order) in rules.orders.iter().enumerate() {
            for gift in &order.gives {
                givers[gift.item].push(index);
            }
            for kept in order.uses.iter().chain(&order.requires) {
                is_only_paid[kept.item] = false;
            }
        }
        Self {
            ideal: start.clone(),
            spent: vec![vec![0; items]; orders],
            copies: vec![Vec::new(); orders],
            goal_first: goal_first(rules, &givers),
            is_only_paid,
            givers,
            needs: vec![Need::default(); items],
            landmarks: Vec::new(),
            is_billed: vec![false; orders],
            steps: 0,
        }
    }

    /// The most of each item that can be held at the last tick, or `None` if a deadline or `goal` cannot be met.
    pub fn most(&mut self, rules: &CompiledRules, now: &RelaxedState, goal: &[Term]) -> Option<&[i64]> {
        match self.forecast(rules, now) {
            Forecast::MissesDeadline => return None,
            Forecast::TooLarge => self.ideal.stock.fill(i64::MAX),
            Forecast::Complete => {
                let is_in_reach = goal.iter().all(|wanted| self.ideal.stock[wanted.item] >= wanted.amount)
                    && self.find_landmarks(rules, now, goal)
                    && self.can_pay_for_landmarks(rules, now, goal);
                if !is_in_reach {
                    return None;
                }
            }
        }
        Some(&self.ideal.stock)
    }

    /// Places every order whenever its own budget allows.
    fn forecast(&mut self, rules: &CompiledRules, now: &RelaxedState) -> Forecast {
        self.ideal.clone_from(now);
        for (spent, copies) in self.spent.iter_mut().zip(&mut self.copies) {
            spent.fill(0);
            copies.clear();
        }
        let mut count = 0;
        while self.ideal.tick < rules.end {
            let mut next = self.ideal.next_event(rules).min(rules.end);
            for (index, order) in rules.orders.iter().enumerate() {
                let mut ready = self.ready(rules, index);
                while ready == self.ideal.tick {
                    for cost in order.price(self.ideal.placed[index]).into_iter().flatten() {
                        self.spent[index][cost.item] = add(self.spent[index][cost.item], cost.amount);
                    }
                    self.ideal.begin(order, index);
                    self.copies[index].push(ready);
                    next = next.min(ready + order.time);
                    self.steps += 1 + self.ideal.arriving.len() as u64 / 16;
                    count += 1;
                    if count > MOST_COPIES {
                        return Forecast::TooLarge;
                    }
                    ready = self.ready(rules, index);
                }
                if ready < order.useful_before {
                    next = next.min(ready);
                }
            }
            self.steps += (rules.orders.len() * (1 + self.ideal.arriving.len() / 16)) as u64;
            if !self.ideal.step(rules, next) {
                return Forecast::MissesDeadline;
            }
        }
        if self.ideal.stock.contains(&i64::MAX) { Forecast::TooLarge } else { Forecast::Complete }
    }

    /// When the present income lets an order's own budget pay for its next copy, with all the tools to itself.
    #[inline]
    fn ready(&self, rules: &CompiledRules, index: usize) -> u32 {
        let (ideal, order) = (&self.ideal, &rules.orders[index]);
        if ideal.tick >= order.useful_before {
            return NEVER;
        }
        let mut ready = ideal.tick;
        for needed in &order.requires {
            ready = ready.max(ideal.tick_with(rules, needed.item, needed.amount - ideal.held[needed.item]));
        }
        if !order.uses.is_empty() && ready < NEVER {
            let running = ideal.arriving.iter().filter(|delivery| delivery.order as usize == index).count() as i64;
            for tool in &order.uses {
                let shortfall = tool.amount.saturating_mul(running + 1) - ideal.held[tool.item];
                ready = ready.max(ideal.tick_with(rules, tool.item, shortfall));
            }
        }
        let Some(price) = order.price(ideal.placed[index]) else { return NEVER };
        if ready < NEVER {
            for cost in price {
                let shortfall = add(self.spent[index][cost.item], cost.amount) - ideal.stock[cost.item];
                ready = ready.max(ideal.tick_with(rules, cost.item, shortfall));
            }
        }
        ready
    }

    /// Works back from the goal. Returns false if some landmark cannot be placed in time.
    ///
    /// Each order is counted for one item only, so that none is billed twice.
    fn find_landmarks(&mut self, rules: &CompiledRules, now: &RelaxedState, goal: &[Term]) -> bool {
        self.needs.fill(Need::default());
        self.landmarks.clear();
        self.is_billed.fill(false);
        for wanted in goal {
            self.needs[wanted.item] = Need { amount: wanted.amount, before: rules.end + 1 };
        }
        for position in 0..self.goal_first.len() {
            let item = self.goal_first[position];
            let (need, givers) = (self.needs[item], &self.givers[item]);
            if need.amount == 0 || rules.is_yielded(item) || givers.iter().any(|&index| self.is_billed[index]) {
                continue;
            }
            let shortfall = need.amount.saturating_sub(add(now.stock[item], coming(rules, now, item)));
            if shortfall <= 0 {
                continue;
            }
            // The largest gift and the shortest time of any giver can only understate the count and the hurry.
            let orders = || givers.iter().map(|&index| &rules.orders[index]);
            let Some(largest) = orders().map(|order| amount_of(&order.gives, item)).max() else { return false };
            let before = need.before.saturating_sub(orders().map(|order| order.time).min().unwrap_or(0));
            let count = (shortfall - 1) / largest + 1;
            let in_time = givers.iter().map(|&index| self.copies[index].partition_point(|&tick| tick < before));
            if (in_time.sum::<usize>() as i64) < count {
                return false;
            }
            for &index in givers {
                self.is_billed[index] = true;
            }
            let landmark = Landmark { item, count, before };
            if let [only] = givers[..] {
                self.need_inputs(rules, now, only, &landmark);
            }
            self.landmarks.push(landmark);
        }
        true
    }

    /// Notes what the copies of a landmark take, where they are all of the order at `index`.
    fn need_inputs(&mut self, rules: &CompiledRules, now: &RelaxedState, index: usize, landmark: &Landmark) {
        let order = &rules.orders[index];
        for cost in order.cost.iter().filter(|cost| self.is_only_paid[cost.item]) {
            let need = &mut self.needs[cost.item];
            need.amount = add(need.amount, cost.amount.saturating_mul(landmark.count));
            need.before = need.before.max(landmark.before);
        }
        for &tool in &order.uses {
            let amount = self.tools_needed(rules, now, index, landmark, tool);
            self.need_held(now, Term { amount, ..tool }, landmark.before);
        }
        for &required in &order.requires {
            self.need_held(now, required, landmark.before);
        }
    }

    /// Keeps the larger of two needs to hold an item, since one holding may serve both.
    fn need_held(&mut self, now: &RelaxedState, Term { item, amount }: Term, before: u32) {
        // Needs count against the stock, and what is held includes what has been paid too.
        let amount = amount - (now.held[item] - now.stock[item]);
        let old = self.needs[item];
        if amount > old.amount || (amount == old.amount && before < old.before) {
            self.needs[item] = Need { amount, before };
        }
    }

    /// The fewest of a tool that can place all copies of a landmark in time, if they do nothing else and each new one
    /// comes at its earliest tick.
    fn tools_needed(
        &self,
        rules: &CompiledRules,
        now: &RelaxedState,
        index: usize,
        landmark: &Landmark,
        tool: Term,
    ) -> i64 {
        let has_other_source = rules.last_change > now.tick || rules.is_yielded(tool.item);
        let &[giver] = &self.givers[tool.item][..] else { return tool.amount };
        if tool.amount != 1 || has_other_source {
            return tool.amount;
        }
        let (first_copy, time) = (self.copies[index][0], rules.orders[index].time);
        let copies_from = |free: u32| i64::from(landmark.before.saturating_sub(free.max(first_copy)).div_ceil(time));
        let mut tools = now.held[tool.item];
        let mut capacity = (tools - now.in_use[tool.item]).saturating_mul(copies_from(now.tick));
        for delivery in &now.arriving {
            let order = &rules.orders[delivery.order as usize];
            let (given, freed) = (amount_of(&order.gives, tool.item), amount_of(&order.uses, tool.item));
            tools = add(tools, given);
            capacity = add(capacity, add(given, freed).saturating_mul(copies_from(delivery.tick)));
        }
        let given = amount_of(&rules.orders[giver].gives, tool.item);
        for &tick in &self.copies[giver] {
            if capacity < landmark.count {
                tools = add(tools, given);
                capacity = add(capacity, given.saturating_mul(copies_from(tick + rules.orders[giver].time)));
            }
        }
        if capacity < landmark.count { i64::MAX / 2 } else { tools }
    }

    fn can_pay_for_landmarks(&self, rules: &CompiledRules, now: &RelaxedState, goal: &[Term]) -> bool {
        for tick in self.landmarks.iter().map(|landmark| landmark.before - 1).chain([rules.end]) {
            for &item in &rules.yielded {
                let kept = if tick == rules.end { amount_of(goal, item) } else { 0 };
                let bill = add(kept, self.bill(rules, item, tick));
                if bill > 0 && self.earnings(rules, now, item, tick) < bill {
                    return false;
                }
            }
        }
        true
    }

    /// The least of `item` that the landmarks cost up to and including `tick`.
    fn bill(&self, rules: &CompiledRules, item: ItemId, tick: u32) -> i64 {
        let cost = |landmark: &Landmark| {
            let prices = self.givers[landmark.item].iter().map(|&index| amount_of(&rules.orders[index].cost, item));
            prices.min().unwrap_or(0).saturating_mul(landmark.count)
        };
        self.landmarks.iter().filter(|landmark| landmark.before <= tick + 1).map(cost).fold(0, add)
    }

    /// The most of `item` there can be to spend by `tick`, after paying for the orders that bring more of it.
    ///
    /// Each copy is taken at its earliest, and only while it repays its first price. One that is billed counts as free.
    fn earnings(&self, rules: &CompiledRules, now: &RelaxedState, item: ItemId, tick: u32) -> i64 {
        let brought = |gifts: &[Term], at: u32| {
            if at > tick {
                return 0;
            }
            let payouts = i64::from(rules.payouts_between(at, tick));
            let worth = |gift: &Term| {
                let yielded = amount_of(&rules.yields_of[gift.item], item).max(0).saturating_mul(payouts);
                add(yielded, (gift.item == item).into()).saturating_mul(gift.amount.max(0))
            };
            gifts.iter().map(worth).fold(0, add)
        };
        let income = now.income[item].saturating_mul(rules.payouts_between(now.tick, tick).into());
        let deliveries = now.arriving.iter().map(|it| brought(&rules.orders[it.order as usize].gives, it.tick));
        let events = rules.events[now.event..].iter().map(|event| brought(&event.change, event.tick));
        let mut total = deliveries.chain(events).fold(add(now.stock[item], income), add);
        for (index, order) in rules.orders.iter().enumerate().filter(|(_, order)| order.helps[item]) {
            let cost = if self.is_billed[index] { 0 } else { amount_of(&order.cost, item) };
            let profits =
                self.copies[index].iter().map(|&placed| add(brought(&order.gives, placed + order.time), -cost));
            total = profits.take_while(|&profit| profit > 0).fold(total, add);
        }
        total
    }
}

/// A topological order of the items, from what is made to what goes into it. A cycle is cut anywhere.
fn goal_first(rules: &CompiledRules, givers: &[Vec<usize>]) -> Vec<ItemId> {
    fn visit(item: ItemId, rules: &CompiledRules, givers: &[Vec<usize>], is_seen: &mut [bool], done: &mut Vec<ItemId>) {
        if std::mem::replace(&mut is_seen[item], true) {
            return;
        }
        for order in givers[item].iter().map(|&index| &rules.orders[index]) {
            for input in order.cost.iter().chain(&order.uses).chain(&order.requires) {
                if !rules.is_yielded(input.item) {
                    visit(input.item, rules, givers, is_seen, done);
                }
            }
        }
        done.push(item);
    }
    let (mut is_seen, mut done) = (vec![false; givers.len()], Vec::new());
    for item in rules.items() {
        visit(item, rules, givers, &mut is_seen, &mut done);
    }
    done.reverse();
    done
}

/// What the orders under way and the fixed events will give of an item.
fn coming(rules: &CompiledRules, now: &RelaxedState, item: ItemId) -> i64 {
    let gifts = now.arriving.iter().flat_map(|delivery| &rules.orders[delivery.order as usize].gives);
    let changes = rules.events[now.event..].iter().flat_map(|event| &event.change);
    gifts.chain(changes).filter(|gain| gain.item == item && gain.amount > 0).fold(0, |sum, gain| add(sum, gain.amount))
}
