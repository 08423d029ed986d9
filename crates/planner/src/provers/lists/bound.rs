//! Whether a timeline, under the kind rules, can still hold a goal at the last tick.
//!
//! First each order gets a purse of its own, which gives the earliest tick of each of its copies. Then the orders that
//! the goal cannot do without are counted, and their bill is set against the most that can be earned in time.

use super::amount_of;
use crate::model::CompiledRules;
use crate::model::simulator::{NEVER, Simulator, add};

/// Past this many orders in the purses' game, nothing is concluded from it.
const MOST_COPIES: usize = 2_000;

/// Orders that some item cannot be had without.
struct Necessity {
    item: usize,
    count: i64,
    /// All of them must be placed before this tick.
    before: u32,
}

pub struct ListBound {
    /// The purses' game. Nothing is paid in it, so its stock is all that can have been gained.
    rich: Simulator,
    /// For each recipe, what its own purse has spent of each item, and the ticks of its copies.
    spent: Vec<Vec<i64>>,
    copies: Vec<Vec<u32>>,
    /// For each item, the recipes that give it.
    givers: Vec<Vec<usize>>,
    /// The items, each before those that ordering it takes, as far as that can be.
    goal_first: Vec<usize>,
    /// For each item, whether no order uses or requires it. Only then do the needs for it add up.
    is_only_paid: Vec<bool>,
    /// For each item, how much must be had, and the tick before which all of it must.
    needs: Vec<(i64, u32)>,
    necessities: Vec<Necessity>,
    is_billed: Vec<bool>,
    pub steps: u64,
}

impl ListBound {
    pub fn new(machine: &CompiledRules, start: &Simulator) -> Self {
        let (items, recipes) = (machine.item_count, machine.recipes.len());
        let gives = |index: usize, item: usize| machine.recipes[index].gives.iter().any(|term| term.0 == item);
        let givers: Vec<Vec<usize>> =
            (0..items).map(|item| (0..recipes).filter(|&index| gives(index, item)).collect()).collect();
        let kept = || machine.recipes.iter().flat_map(|recipe| recipe.uses.iter().chain(&recipe.requires));
        Self {
            rich: start.clone(),
            spent: vec![vec![0; items]; recipes],
            copies: vec![Vec::new(); recipes],
            goal_first: goal_first(machine, &givers),
            is_only_paid: (0..items).map(|item| kept().all(|term| term.0 != item)).collect(),
            givers,
            needs: vec![(0, 0); items],
            necessities: Vec::new(),
            is_billed: vec![false; recipes],
            steps: 0,
        }
    }

    /// The most of each item that can be held at the last tick, or `None` if a deadline or `goal` cannot be met.
    pub fn most(&mut self, machine: &CompiledRules, now: &Simulator, goal: &[(usize, i64)]) -> Option<&[i64]> {
        if self.play_purses(machine, now)? {
            goal.iter().all(|&(item, amount)| self.rich.stock[item] >= amount).then_some(())?;
            self.list_necessities(machine, now, goal)?;
            let dates = self.necessities.iter().map(|necessity| necessity.before - 1).chain([machine.end]);
            for (item, date) in dates.flat_map(|date| machine.yielded.iter().map(move |&item| (item, date))) {
                let kept = goal.iter().find(|term| term.0 == item && date == machine.end).map_or(0, |term| term.1);
                let bill = add(kept, self.bill(machine, item, date));
                (bill == 0 || self.earnings(machine, now, item, date) >= bill).then_some(())?;
            }
        } else {
            self.rich.stock.fill(i64::MAX);
        }
        Some(&self.rich.stock)
    }

    /// Places every order whenever its own purse allows. Returns whether that got to the end.
    fn play_purses(&mut self, machine: &CompiledRules, now: &Simulator) -> Option<bool> {
        self.rich.clone_from(now);
        self.spent.iter_mut().for_each(|spent| spent.fill(0));
        self.copies.iter_mut().for_each(Vec::clear);
        let mut count = 0;
        while self.rich.tick < machine.end {
            let mut next = self.rich.next_event(machine).min(machine.end);
            for (index, recipe) in machine.recipes.iter().enumerate() {
                while let Some(ready) = self.ready(machine, index).filter(|&ready| ready < recipe.useful_before) {
                    if ready > self.rich.tick {
                        next = next.min(ready);
                        break;
                    }
                    for &(item, amount) in recipe.price(self.rich.placed[index])? {
                        self.spent[index][item] = add(self.spent[index][item], amount);
                    }
                    self.rich.begin(recipe, index);
                    self.copies[index].push(ready);
                    next = next.min(ready + recipe.time as u32);
                    (count, self.steps) = (count + 1, self.steps + 1 + self.rich.arriving.len() as u64 / 16);
                    if count > MOST_COPIES {
                        return Some(false);
                    }
                }
            }
            self.steps += (machine.recipes.len() * (1 + self.rich.arriving.len() / 16)) as u64;
            self.rich.step(machine, next).ok()?;
        }
        Some(self.rich.stock.iter().all(|&most| most < i64::MAX))
    }

    /// When the present income lets a recipe's own purse pay for its next copy, if its own tools are free.
    #[inline]
    fn ready(&self, machine: &CompiledRules, index: usize) -> Option<u32> {
        let (rich, recipe) = (&self.rich, &machine.recipes[index]);
        (rich.tick < recipe.useful_before).then_some(())?;
        let mut ready = rich.tick;
        for &(item, amount) in &recipe.requires {
            ready = ready.max(rich.tick_with(machine, item, amount - rich.held[item]));
        }
        if !recipe.uses.is_empty() && ready < NEVER {
            let running = rich.arriving.iter().filter(|arrival| arrival.1 as usize == index).count() as i64;
            for &(item, amount) in &recipe.uses {
                ready = ready.max(rich.tick_with(machine, item, amount.saturating_mul(running + 1) - rich.held[item]));
            }
        }
        (ready < NEVER).then_some(())?;
        for &(item, amount) in recipe.price(rich.placed[index])? {
            ready = ready.max(rich.tick_with(machine, item, add(self.spent[index][item], amount) - rich.stock[item]));
        }
        Some(ready)
    }

    /// Works back from the goal. Each recipe is counted for one item only, so that none is billed twice.
    fn list_necessities(&mut self, machine: &CompiledRules, now: &Simulator, goal: &[(usize, i64)]) -> Option<()> {
        self.needs.fill((0, 0));
        self.necessities.clear();
        self.is_billed.fill(false);
        goal.iter().for_each(|&(item, amount)| self.needs[item] = (amount, machine.end + 1));
        for place in 0..self.goal_first.len() {
            let item = self.goal_first[place];
            let (amount, before) = self.needs[item];
            if amount == 0 || machine.is_yielded(item) || self.givers[item].iter().any(|&index| self.is_billed[index]) {
                continue;
            }
            let shortfall = amount.saturating_sub(add(now.stock[item], coming(machine, now, item)));
            if shortfall <= 0 {
                continue;
            }
            let recipes = || self.givers[item].iter().map(|&index| &machine.recipes[index]);
            let most_given = recipes().map(|recipe| amount_of(&recipe.gives, item)).max()?;
            let before = before.saturating_sub(recipes().map(|recipe| recipe.time as u32).min()?);
            let count = (shortfall - 1) / most_given + 1;
            let in_time = |&index: &usize| self.copies[index].partition_point(|&tick| tick < before);
            (self.givers[item].iter().map(in_time).sum::<usize>() as i64 >= count).then_some(())?;
            self.givers[item].iter().for_each(|&index| self.is_billed[index] = true);
            self.necessities.push(Necessity { item, count, before });
            if let [only] = self.givers[item][..] {
                self.need_inputs(machine, now, only, count, before);
            }
        }
        Some(())
    }

    /// Notes what `count` copies of a recipe, all placed before `before`, take.
    fn need_inputs(&mut self, machine: &CompiledRules, now: &Simulator, index: usize, count: i64, before: u32) {
        let recipe = &machine.recipes[index];
        for &(item, amount) in recipe.cost.iter().filter(|term| self.is_only_paid[term.0]) {
            let need = &mut self.needs[item];
            *need = (add(need.0, amount.saturating_mul(count)), need.1.max(before));
        }
        let tools = recipe
            .uses
            .iter()
            .map(|&(item, each)| (item, self.tools_needed(machine, now, index, count, before, (item, each))));
        for (item, amount) in tools.chain(recipe.requires.iter().copied()).collect::<Vec<_>>() {
            // Needs count against the stock, and what is held may be more than that.
            let need = (amount - (now.held[item] - now.stock[item]), before);
            let old = self.needs[item];
            if !self.is_only_paid[item] && (need.0 > old.0 || (need.0 == old.0 && before < old.1)) {
                self.needs[item] = need;
            }
        }
    }

    /// The least of a tool with which `count` copies of a recipe can be placed before `before`.
    fn tools_needed(
        &self,
        machine: &CompiledRules,
        now: &Simulator,
        index: usize,
        count: i64,
        before: u32,
        tool: (usize, i64),
    ) -> i64 {
        let (tool, each) = tool;
        let (&[giver], 1, false) =
            (&self.givers[tool][..], each, machine.last_windfall > now.tick || machine.is_yielded(tool))
        else {
            return each;
        };
        let turns = |free: u32| {
            i64::from(
                before.saturating_sub(free.max(self.copies[index][0])).div_ceil(machine.recipes[index].time as u32),
            )
        };
        let mut tools = now.held[tool];
        let mut capacity = (tools - now.in_use[tool]).saturating_mul(turns(now.tick));
        for &(tick, other) in &now.arriving {
            let recipe = &machine.recipes[other as usize];
            tools = add(tools, amount_of(&recipe.gives, tool));
            capacity = add(
                capacity,
                add(amount_of(&recipe.gives, tool), amount_of(&recipe.uses, tool)).saturating_mul(turns(tick)),
            );
        }
        let (given, time) = (amount_of(&machine.recipes[giver].gives, tool), machine.recipes[giver].time as u32);
        for &tick in &self.copies[giver] {
            if capacity < count {
                (tools, capacity) = (add(tools, given), add(capacity, given.saturating_mul(turns(tick + time))));
            }
        }
        if capacity < count { i64::MAX / 2 } else { tools }
    }

    /// The least of `item` that the necessary orders cost up to and including `date`.
    fn bill(&self, machine: &CompiledRules, item: usize, date: u32) -> i64 {
        let due = self.necessities.iter().filter(|necessity| necessity.before <= date + 1);
        due.fold(0, |bill, necessity| {
            let prices = self.givers[necessity.item].iter().map(|&index| amount_of(&machine.recipes[index].cost, item));
            add(bill, prices.min().unwrap_or(0).saturating_mul(necessity.count))
        })
    }

    /// The most of `item` there can be to spend by `date`, after paying for the orders that bring more of it.
    fn earnings(&self, machine: &CompiledRules, now: &Simulator, item: usize, date: u32) -> i64 {
        let brought = |terms: &[(usize, i64)], at: u32| {
            let payouts = i64::from(machine.payouts_between(at.min(date), date));
            let each = |given: usize| amount_of(&machine.yields_of[given], item).max(0).saturating_mul(payouts);
            let worth = |&(given, amount): &(usize, i64)| {
                add(each(given), (given == item).into()).saturating_mul(amount.max(0))
            };
            if at > date { 0 } else { terms.iter().map(worth).fold(0, add) }
        };
        let income = now.income[item].saturating_mul(machine.payouts_between(now.tick, date).into());
        let arriving = now.arriving.iter().map(|&(tick, index)| brought(&machine.recipes[index as usize].gives, tick));
        let windfalls = machine.fixtures[now.fixture..].iter().map(|fixture| brought(&fixture.change, fixture.tick));
        let mut total = arriving.chain(windfalls).fold(add(now.stock[item], income), add);
        for (index, recipe) in machine.recipes.iter().enumerate().filter(|(_, recipe)| recipe.helps[item]) {
            let cost = if self.is_billed[index] { 0 } else { amount_of(&recipe.cost, item) };
            let profits =
                self.copies[index].iter().map(|&tick| add(brought(&recipe.gives, tick + recipe.time as u32), -cost));
            total = profits.take_while(|&profit| profit > 0).fold(total, add);
        }
        total
    }
}

fn goal_first(machine: &CompiledRules, givers: &[Vec<usize>]) -> Vec<usize> {
    fn visit(
        item: usize,
        machine: &CompiledRules,
        givers: &[Vec<usize>],
        is_seen: &mut [bool],
        order: &mut Vec<usize>,
    ) {
        if !std::mem::replace(&mut is_seen[item], true) {
            for recipe in givers[item].iter().map(|&index| &machine.recipes[index]) {
                let inputs = recipe.cost.iter().chain(&recipe.uses).chain(&recipe.requires);
                inputs
                    .filter(|it| !machine.is_yielded(it.0))
                    .for_each(|it| visit(it.0, machine, givers, is_seen, order));
            }
            order.push(item);
        }
    }
    let (mut is_seen, mut order) = (vec![false; givers.len()], Vec::new());
    (0..givers.len()).for_each(|item| visit(item, machine, givers, &mut is_seen, &mut order));
    order.reverse();
    order
}

/// What the orders under way and the fixtures will give of an item.
fn coming(machine: &CompiledRules, now: &Simulator, item: usize) -> i64 {
    let gives = now.arriving.iter().flat_map(|&(_, index)| &machine.recipes[index as usize].gives);
    let windfalls = machine.fixtures[now.fixture..].iter().flat_map(|fixture| &fixture.change);
    gives.chain(windfalls).filter(|term| term.0 == item && term.1 > 0).fold(0, |sum, term| add(sum, term.1))
}
