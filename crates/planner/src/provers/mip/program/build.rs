//! Writes the rules out tick by tick as columns and rows.

use warcouncil_economy::{ItemId, OrderId};

use super::linear::{Linear, span};
use super::reduce::Draft;
use super::{Column, Count, NoProgram, Program, Range, Role, is_endless};
use crate::model::Problem;

/// Past these sizes one solve of the relaxation takes too long to be of use.
const MOST_COLUMNS: usize = 12_000;
const MOST_TICKS: u32 = 1_500;
/// A rising price is bounded by at most about this many lines at a tick.
const MOST_SECANTS: usize = 32;
const MOST_PRICES: usize = 4_000;

impl Program {
    /// The programme for the plans that are worth at least `wanted`.
    pub fn build(problem: &Problem, wanted: i128) -> Result<Self, NoProgram> {
        if problem.ticks() > MOST_TICKS {
            return Err(NoProgram::TooLarge);
        }
        let mut builder = Builder::new(problem);
        for tick in problem.first_tick()..problem.end {
            builder.order(tick)?;
            builder.advance(tick)?;
            if builder.draft.columns.len() > MOST_COLUMNS {
                return Err(NoProgram::TooLarge);
            }
        }
        let objective = builder.finish()?;
        builder.draft.into_program(objective)?.reduced(wanted, problem.pruning.propagation)
    }
}

struct Builder<'a> {
    problem: &'a Problem<'a>,
    draft: Draft,
    /// Each item's stock less its income.
    traded: Vec<Linear>,
    income: Vec<Linear>,
    in_use: Vec<Linear>,
    /// For each order, its count after each tick since the first.
    counts: Vec<Vec<Linear>>,
    /// For each order with a rising price, what has been paid of each item in its cost.
    spending: Vec<Vec<Linear>>,
    /// The same, before the latest tick at which it could be placed.
    spent_before: Vec<Vec<Linear>>,
    /// For each such order, the total of each item in its cost for 0, 1, 2... of it.
    bills: Vec<Vec<Vec<i128>>>,
}

impl<'a> Builder<'a> {
    fn new(problem: &'a Problem<'a>) -> Self {
        let Problem { game, start, .. } = problem;
        let constants = |amounts: &[i128]| amounts.iter().copied().map(Linear::constant).collect();
        let unpaid = || game.orders().iter().map(|order| vec![Linear::default(); order.cost.len()]).collect();
        Self {
            problem,
            draft: Draft::default(),
            traded: constants(start.stock()),
            income: vec![Linear::default(); game.items().len()],
            in_use: constants(start.in_use()),
            counts: vec![vec![Linear::default()]; game.orders().len()],
            spending: unpaid(),
            spent_before: unpaid(),
            bills: game.orders().iter().map(|order| vec![vec![0; order.cost.len()]]).collect(),
        }
    }

    fn stock(&self, item: ItemId) -> Result<Linear, NoProgram> {
        self.traded[item.0].clone().plus(1, &self.income[item.0])
    }

    fn column(&mut self, tick: u32, role: Role, range: Range) -> u32 {
        self.draft.columns.push(Column { tick, role, is_key: false, ceiling: 0 });
        self.draft.ranges.push(range);
        self.draft.columns.len() as u32 - 1
    }

    /// Requires `sum` to lie in `range`, and lowers at once the bounds of the columns that it limits.
    fn row(&mut self, sum: Linear, range: Range) -> Result<(), NoProgram> {
        let range = range.lowered_by(sum.constant).ok_or(NoProgram::TooLarge)?;
        for &(column, coefficient) in sum.terms.iter().filter(|term| term.1 < 0 && !is_endless(range.least)) {
            let others = span(sum.terms.iter().copied().filter(|term| term.0 != column), 0, &self.draft.ranges);
            if let Some(room) = others.most.checked_sub(range.least).filter(|_| !is_endless(others.most)) {
                let bounds = &mut self.draft.ranges[column as usize];
                bounds.most = bounds.most.min(room.div_euclid(-coefficient));
                if bounds.is_empty() {
                    return Err(NoProgram::Infeasible);
                }
            }
        }
        self.draft.rows.push((sum.terms, range));
        Ok(())
    }

    /// How many of `order` were placed at the tick that is `age` ticks before the latest.
    fn placed(&self, order: OrderId, age: u32) -> Result<Linear, NoProgram> {
        let counts = &self.counts[order.0];
        match counts.len().checked_sub(age as usize + 2) {
            Some(before) => counts[before + 1].clone().plus(-1, &counts[before]),
            None => Ok(Linear::default()),
        }
    }

    fn order(&mut self, tick: u32) -> Result<(), NoProgram> {
        let game = self.problem.game;
        let held: Vec<Linear> = game.item_ids().map(|item| self.stock(item)).collect::<Result<_, _>>()?;
        let mut opened = Vec::new();
        for order in game.order_ids() {
            let may_hold = |&(item, amount): &(ItemId, i128)| held[item.0].span(&self.draft.ranges).most >= amount;
            let mut count = self.counts[order.0].last().cloned().unwrap_or_default();
            if self.problem.may_order(order, tick) && game[order].requires.iter().all(may_hold) {
                let most = self.problem.allowance(order).unwrap_or(Range::ENDLESS);
                let column = self.column(tick, Role::Count(order), Range { least: 0, most });
                self.draft.counts.push((tick, order, Count { base: 0, column: Some(column) }));
                opened.push((order, column));
                count = Linear::column(column);
            }
            self.counts[order.0].push(count);
        }
        for &(order, _) in &opened {
            self.pay(order, tick)?;
        }
        for item in game.item_ids().filter(|item| self.problem.monotonicity.perishable[item.0]) {
            self.row(self.stock(item)?.plus(-1, &self.in_use[item.0])?, Range::at_least(0))?;
        }
        let is_used = |item: &ItemId| opened.iter().any(|(order, _)| game[*order].uses.iter().any(|it| it.0 == *item));
        for item in game.item_ids().filter(|item| !self.problem.monotonicity.perishable[item.0]).filter(is_used) {
            self.row(self.stock(item)?.plus(-1, &self.in_use[item.0])?, Range::at_least(0))?;
        }
        for &(order, column) in &opened {
            self.bound_rising_price(order, column)?;
            self.forbid_credit(order, column)?;
            for &(item, amount) in &game[order].requires {
                self.gate(order, tick, &held[item.0], (item, amount))?;
            }
        }
        Ok(())
    }

    fn pay(&mut self, id: OrderId, tick: u32) -> Result<(), NoProgram> {
        let order = &self.problem.game[id];
        let placed = self.placed(id, 0)?;
        for (place, &(item, amount)) in order.cost.iter().enumerate() {
            if order.growth.is_some() {
                let total = Linear::column(self.column(tick, Role::Spending, Range::at_least(0)));
                self.traded[item.0].add(1, &self.spending[id.0][place])?;
                self.traded[item.0].add(-1, &total)?;
                self.spent_before[id.0][place] = std::mem::replace(&mut self.spending[id.0][place], total);
            } else {
                self.traded[item.0].add(-amount, &placed)?;
            }
        }
        for &(item, amount) in &order.uses {
            self.in_use[item.0].add(amount, &placed)?;
        }
        self.draft.rows.push((placed.terms, Range::at_least(0)));
        Ok(())
    }

    /// Prices never fall, so the total bill is convex, and the line through any two neighbouring totals is below it.
    fn bound_rising_price(&mut self, id: OrderId, count: u32) -> Result<(), NoProgram> {
        let Problem { game, start, .. } = self.problem;
        if game[id].growth.is_none() {
            return Ok(());
        }
        let purses: Vec<i128> = self.spending[id.0].iter().map(|paid| paid.span(&self.draft.ranges).most).collect();
        let affordable = |bill: &Vec<i128>| bill.iter().zip(&purses).all(|(total, purse)| total <= purse);
        let (bills, allowed) = (&mut self.bills[id.0], self.draft.ranges[count as usize].most);
        while let Some(last) = bills.last().filter(|last| affordable(last) && bills.len() as i128 <= allowed) {
            let price = game.price(id, start.ordered()[id.0] + bills.len() as i128 - 1);
            let next = price.and_then(|price| last.iter().zip(price).map(|(sum, it)| sum.checked_add(it.1)).collect());
            bills.push(next.filter(|_| bills.len() < MOST_PRICES).ok_or(NoProgram::TooLarge)?);
        }
        let most = (bills.iter().take_while(|bill| affordable(bill)).count() as i128 - 1).min(allowed) as usize;
        self.draft.ranges[count as usize].most = most as i128;
        for from in (0..most).rev().step_by(most.div_ceil(MOST_SECANTS).max(1)) {
            for place in 0..purses.len() {
                let (bill, next) = (self.bills[id.0][from][place], self.bills[id.0][from + 1][place]);
                let beyond = Linear { terms: vec![(count, 1)], constant: -(from as i128) };
                self.row(self.spending[id.0][place].clone().plus(bill - next, &beyond)?, Range::at_least(bill))?;
            }
        }
        Ok(())
    }

    /// Paying too much, or too soon, would get rid of an item that harms, so its bill is bounded from above too.
    fn forbid_credit(&mut self, id: OrderId, count: u32) -> Result<(), NoProgram> {
        let Problem { game, monotonicity, .. } = self.problem;
        let most = self.draft.ranges[count as usize].most as usize;
        for (place, &(item, _)) in game[id].cost.iter().enumerate() {
            if game[id].growth.is_none() || !monotonicity.harmful[item.0] {
                continue;
            }
            let bill = |count: usize| self.bills[id.0][count][place];
            let (cheapest, dearest, whole) = (bill(most.min(1)), bill(most) - bill(most.saturating_sub(1)), bill(most));
            let (total, placed) = (self.spending[id.0][place].clone(), self.placed(id, 0)?);
            let paid = total.clone().plus(-1, &self.spent_before[id.0][place])?;
            self.row(paid.clone().plus(-cheapest, &placed)?, Range::at_least(0))?;
            self.row(Linear::default().plus(dearest, &placed)?.plus(-1, &paid)?, Range::at_least(0))?;
            let chord = Linear::default().plus(whole, &Linear::column(count))?;
            self.row(chord.plus(-(most as i128), &total)?, Range::at_least(0))?;
        }
        Ok(())
    }

    /// Allows `order` at `tick` only if `held` reaches `amount`.
    fn gate(&mut self, order: OrderId, tick: u32, held: &Linear, need: (ItemId, i128)) -> Result<(), NoProgram> {
        let (item, amount) = need;
        let sure = held.span(&self.draft.ranges).least.max(0);
        let count = self.counts[order.0].last().cloned().unwrap_or_default();
        let most = count.span(&self.draft.ranges).most;
        if sure >= amount || is_endless(most) {
            return Ok(());
        }
        // What is never lost is still held now if it was held for any earlier order.
        let gated = if self.problem.monotonicity.perishable[item.0] { self.placed(order, 0)? } else { count };
        let mut open = held.clone().plus(-sure, &Linear::constant(1))?;
        if amount - sure > 1 {
            let gate = Linear::column(self.column(tick, Role::Gate, Range { least: 0, most: 1 }));
            self.row(open.plus(sure - amount, &gate)?, Range::at_least(0))?;
            open = gate;
        }
        open.terms.iter().filter(|term| term.1 > 0).for_each(|term| self.draft.columns[term.0 as usize].is_key = true);
        self.row(Linear::default().plus(most, &open)?.plus(-1, &gated)?, Range::at_least(0))
    }

    fn advance(&mut self, tick: u32) -> Result<(), NoProgram> {
        let game = self.problem.game;
        let mut earned = vec![Linear::default(); game.items().len()];
        for source in game.item_ids().filter(|_| (tick + 1).is_multiple_of(game.payout())) {
            for &(item, amount) in &game[source].yields {
                earned[item.0].add(amount, &self.stock(source)?)?;
            }
        }
        self.deliver(tick + 1)?;
        let collect = |(item, earned)| self.collect(item, tick + 1, &earned);
        let losses: Vec<Linear> = game.item_ids().zip(earned).map(collect).collect::<Result<_, _>>()?;
        // A store may have been yielded at this very payout, so the caps come last.
        game.item_ids().zip(losses).try_for_each(|(item, lost)| self.cap(item, tick + 1, lost))?;
        for demand in self.problem.constraints.iter().filter(|demand| demand.tick == tick + 1) {
            let range = Range { least: demand.least, most: demand.most.unwrap_or(Range::ENDLESS) };
            self.row(self.stock(demand.item)?, range)?;
        }
        Ok(())
    }

    fn deliver(&mut self, tick: u32) -> Result<(), NoProgram> {
        let Problem { game, start, .. } = self.problem;
        for id in game.order_ids() {
            let mut arriving = self.placed(id, game[id].time - 1)?;
            for early in start.arriving().filter(|early| early.tick.0 == tick && early.order == id) {
                arriving.add(early.count, &Linear::constant(1))?;
            }
            game[id].gives.iter().try_for_each(|&(item, amount)| self.traded[item.0].add(amount, &arriving))?;
            game[id].uses.iter().try_for_each(|&(item, amount)| self.in_use[item.0].add(-amount, &arriving))?;
        }
        let mut changes = game.events().iter().filter(|event| event.at.0 == tick).flat_map(|event| &event.change);
        changes.try_for_each(|&(item, amount)| self.traded[item.0].add(amount, &Linear::constant(1)))
    }

    /// Adds a payout to an item's income. Returns what its cap takes.
    fn collect(&mut self, item: ItemId, tick: u32, earned: &Linear) -> Result<Linear, NoProgram> {
        let cap = &self.problem.game[item].cap;
        let total = self.income[item.0].clone().plus(1, earned)?;
        if cap.is_none() && earned.terms.is_empty() {
            self.income[item.0] = total;
            return Ok(Linear::default());
        }
        let mut range = total.span(&self.draft.ranges);
        let solvent = -self.traded[item.0].span(&self.draft.ranges).most;
        range.least = if cap.is_some() { solvent } else { range.least.max(solvent) };
        if range.is_empty() {
            return Err(NoProgram::Infeasible);
        }
        self.income[item.0] = Linear::column(self.column(tick, Role::Income, range));
        let lost = total.plus(-1, &self.income[item.0])?;
        self.row(lost.clone(), if cap.is_some() { Range::at_least(0) } else { Range::exactly(0) })?;
        Ok(lost)
    }

    /// Keeps a stock within its stores. More than the excess may be lost, unless losing it could be of use.
    fn cap(&mut self, item: ItemId, tick: u32, lost: Linear) -> Result<(), NoProgram> {
        let Some(stores) = &self.problem.game[item].cap else { return Ok(()) };
        let mut room = Linear::default().plus(-1, &self.stock(item)?)?;
        stores.iter().try_for_each(|&(store, each)| room.add(each, &self.stock(store)?))?;
        self.row(room.clone(), Range::at_least(0))?;
        let (most_lost, most_room) = (lost.span(&self.draft.ranges).most, room.span(&self.draft.ranges).most);
        if !self.problem.monotonicity.harmful[item.0] || is_endless(most_lost) || is_endless(most_room) {
            return Ok(());
        }
        let is_full = Linear::column(self.column(tick, Role::Gate, Range { least: 0, most: 1 }));
        self.row(Linear::default().plus(most_lost, &is_full)?.plus(-1, &lost)?, Range::at_least(0))?;
        self.row(Linear::constant(most_room).plus(-most_room, &is_full)?.plus(-1, &room)?, Range::at_least(0))
    }

    /// Adds the rows of the last tick, and returns the objective.
    fn finish(&mut self) -> Result<Linear, NoProgram> {
        let Problem { game, weights, monotonicity, .. } = self.problem;
        for item in game.item_ids().filter(|item| monotonicity.perishable[item.0]) {
            self.row(self.stock(item)?, Range::at_least(0))?;
        }
        weights.iter().try_fold(Linear::default(), |sum, &(item, weight)| sum.plus(weight, &self.stock(item)?))
    }
}
