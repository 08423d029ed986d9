//! Writes the rules out tick by tick as columns and rows.
//!
//! To check a row here, take a valid plan and give each column its true value: the orders so far, the income so far,
//! the bill so far, and 1 for an indicator whose condition holds. The row must then hold. A row that is missing only
//! weakens the bound.

use warcouncil_economy::{ItemId, OrderId, Tick};

use super::linear::{Linear, Term, activity};
use super::presolve::{Draft, Row};
use super::{Column, NoProgram, OrderCount, Program, Range, Role, Shifted, is_infinite};
use crate::budget::Budget;
use crate::model::Problem;

/// Past these sizes one solve of the relaxation takes too long to be of use.
const MOST_COLUMNS: usize = 12_000;
const MOST_ROWS: usize = 50_000;
const MOST_TICKS: u32 = 1_500;
/// A rising price is bounded by at most about this many lines at a tick.
const MOST_SECANTS: usize = 32;
const MOST_PRICES: usize = 4_000;

impl Program {
    /// The programme for the plans that are worth at least `wanted`. One that outlasts the budget is too large.
    pub fn build(problem: &Problem, wanted: i128, budget: &Budget) -> Result<Self, NoProgram> {
        if problem.ticks() > MOST_TICKS {
            return Err(NoProgram::TooLarge);
        }
        let mut builder = Builder::new(problem);
        for tick in problem.first_tick()..problem.end {
            builder.order(tick)?;
            builder.advance(tick)?;
            if builder.draft.columns.len() > MOST_COLUMNS || builder.draft.rows.len() > MOST_ROWS || budget.is_spent() {
                return Err(NoProgram::TooLarge);
            }
        }
        let objective = builder.finish()?;
        builder.draft.into_program(objective)?.presolved(wanted, problem.pruning.propagation)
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
        self.traded[item].clone().plus(1, &self.income[item])
    }

    fn column(&mut self, tick: u32, role: Role, range: Range) -> u32 {
        self.draft.columns.push(Column { tick: Tick(tick), role, opens_big_m_row: false, ceiling: 0 });
        self.draft.ranges.push(range);
        self.draft.columns.len() as u32 - 1
    }

    /// Requires `sum` to lie in `range`, and at once lowers the upper ends of the columns that it limits.
    ///
    /// That is one step of propagation. It gives the later big-M rows finite numbers to work with.
    fn row(&mut self, sum: Linear, range: Range) -> Result<(), NoProgram> {
        let range = range.minus(sum.constant).ok_or(NoProgram::TooLarge)?;
        for &Term { column, coefficient } in &sum.terms {
            if coefficient >= 0 || is_infinite(range.least) {
                continue;
            }
            let others = sum.terms.iter().copied().filter(|other| other.column != column);
            let most_of_others = activity(others, 0, &self.draft.ranges).most;
            if !is_infinite(most_of_others)
                && let Some(slack) = most_of_others.checked_sub(range.least)
            {
                let own = &mut self.draft.ranges[column as usize];
                own.most = own.most.min(slack.div_euclid(-coefficient));
                if own.is_empty() {
                    return Err(NoProgram::Infeasible);
                }
            }
        }
        self.draft.rows.push(Row { terms: sum.terms, range });
        Ok(())
    }

    /// How many of `order` were placed at the tick that is `age` ticks before the latest.
    fn placed(&self, order: OrderId, age: u32) -> Result<Linear, NoProgram> {
        let counts = &self.counts[order];
        match counts.len().checked_sub(age as usize + 2) {
            Some(before) => counts[before + 1].clone().plus(-1, &counts[before]),
            None => Ok(Linear::default()),
        }
    }

    /// The first step of a tick. An order that is useless by now, or whose requirement cannot be held, gets no column.
    fn order(&mut self, tick: u32) -> Result<(), NoProgram> {
        let game = self.problem.game;
        let held: Vec<Linear> = game.item_ids().map(|item| self.stock(item)).collect::<Result<_, _>>()?;
        let mut opened = Vec::new();
        for order in game.order_ids() {
            let may_hold = |&(item, amount): &(ItemId, i128)| held[item].activity(&self.draft.ranges).most >= amount;
            let mut count = self.counts[order].last().cloned().unwrap_or_default();
            if self.problem.may_order(order, tick) && game[order].requires.iter().all(may_hold) {
                let most = self.problem.allowance(order).unwrap_or(Range::INFINITY);
                let column = self.column(tick, Role::Count(order), Range { least: 0, most });
                let total = Shifted { offset: 0, column: Some(column) };
                self.draft.counts.push(OrderCount { tick: Tick(tick), order, total });
                opened.push((order, column));
                count = Linear::column(column);
            }
            self.counts[order].push(count);
        }
        for &(order, _) in &opened {
            self.pay(order, tick)?;
        }
        // After paying, what is held covers what is in use. For a stock that never falls, only a new use can break that.
        for item in game.item_ids().filter(|&item| self.problem.monotonicity.perishable[item]) {
            self.row(self.stock(item)?.plus(-1, &self.in_use[item])?, Range::at_least(0))?;
        }
        let is_used =
            |item: &ItemId| opened.iter().flat_map(|&(order, _)| &game[order].uses).any(|(used, _)| used == item);
        for item in game.item_ids().filter(|&item| !self.problem.monotonicity.perishable[item]).filter(is_used) {
            self.row(self.stock(item)?.plus(-1, &self.in_use[item])?, Range::at_least(0))?;
        }
        for &(order, column) in &opened {
            self.bound_bill_from_below(order, column)?;
            self.bound_bill_from_above(order, column)?;
            for &(item, amount) in &game[order].requires {
                self.require(order, tick, item, amount, &held[item])?;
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
                self.traded[item].add(1, &self.spending[id][place])?;
                self.traded[item].add(-1, &total)?;
                self.spent_before[id][place] = std::mem::replace(&mut self.spending[id][place], total);
            } else {
                self.traded[item].add(-amount, &placed)?;
            }
        }
        for &(item, amount) in &order.uses {
            self.in_use[item].add(amount, &placed)?;
        }
        // A count never falls.
        self.draft.rows.push(Row { terms: placed.terms, range: Range::at_least(0) });
        Ok(())
    }

    /// Ties the bill of an order with a rising price to its `count`.
    ///
    /// Prices never fall, so the bill is a convex function of the count. The secant through the bills of `n` and
    /// `n + 1` orders is therefore at or below the bill of every whole count, and any choice of secants is valid.
    fn bound_bill_from_below(&mut self, id: OrderId, count: u32) -> Result<(), NoProgram> {
        if self.problem.game[id].growth.is_none() {
            return Ok(());
        }
        let most = self.tabulate_bills(id, self.draft.ranges[count as usize].most)?;
        self.draft.ranges[count as usize].most = most as i128;
        for from in (0..most).rev().step_by(most.div_ceil(MOST_SECANTS).max(1)) {
            for place in 0..self.spending[id].len() {
                let (bill, next) = (self.bills[id][from][place], self.bills[id][from + 1][place]);
                let beyond = Linear { constant: -(from as i128), ..Linear::column(count) };
                self.row(self.spending[id][place].clone().plus(bill - next, &beyond)?, Range::at_least(bill))?;
            }
        }
        Ok(())
    }

    /// Extends an order's table of bills as far as can be paid by now. Returns the largest such count, up to `allowed`.
    fn tabulate_bills(&mut self, id: OrderId, allowed: i128) -> Result<usize, NoProgram> {
        let Problem { game, start, .. } = self.problem;
        let budgets: Vec<i128> = self.spending[id].iter().map(|paid| paid.activity(&self.draft.ranges).most).collect();
        let is_affordable = |bill: &[i128]| bill.iter().zip(&budgets).all(|(total, budget)| total <= budget);
        let bills = &mut self.bills[id];
        while let Some(last) = bills.last()
            && is_affordable(last)
            && bills.len() as i128 <= allowed
        {
            if bills.len() >= MOST_PRICES {
                return Err(NoProgram::TooLarge);
            }
            let price = game.price(id, start.ordered()[id] + bills.len() as i128 - 1).ok_or(NoProgram::TooLarge)?;
            let next: Option<Vec<i128>> =
                last.iter().zip(price).map(|(sum, (_, units))| sum.checked_add(units)).collect();
            bills.push(next.ok_or(NoProgram::TooLarge)?);
        }
        let affordable = bills.iter().take_while(|bill| is_affordable(bill)).count();
        Ok((affordable as i128 - 1).min(allowed) as usize)
    }

    /// Stops the programme from getting rid of a harmful item by overpaying in it, or by paying early.
    ///
    /// Valid because each order placed in this tick costs between the first price and the last affordable one, and
    /// because a convex bill lies at or below its chord from 0 to the largest count.
    fn bound_bill_from_above(&mut self, id: OrderId, count: u32) -> Result<(), NoProgram> {
        let Problem { game, monotonicity, .. } = self.problem;
        let most = self.draft.ranges[count as usize].most as usize;
        for (place, &(item, _)) in game[id].cost.iter().enumerate() {
            if game[id].growth.is_none() || !monotonicity.harmful[item] {
                continue;
            }
            let bill = |count: usize| self.bills[id][count][place];
            let (cheapest, dearest, whole) = (bill(most.min(1)), bill(most) - bill(most.saturating_sub(1)), bill(most));
            let (total, placed) = (self.spending[id][place].clone(), self.placed(id, 0)?);
            let paid = total.clone().plus(-1, &self.spent_before[id][place])?;
            self.row(paid.clone().plus(-cheapest, &placed)?, Range::at_least(0))?;
            self.row(Linear::default().plus(dearest, &placed)?.plus(-1, &paid)?, Range::at_least(0))?;
            let chord = Linear::default().plus(whole, &Linear::column(count))?;
            self.row(chord.plus(-(most as i128), &total)?, Range::at_least(0))?;
        }
        Ok(())
    }

    /// The big-M rows that allow `order` at `tick` only if `held`, the stock of `item`, reaches `amount`.
    ///
    /// The row is `orders ≤ M × open`, where M is the most that the count can be, and `open` is at least 1 whenever the
    /// requirement is met. If one more unit than is certain meets it, the surplus itself serves as `open`; otherwise an
    /// indicator does. Without a finite M there is no row, and replay alone enforces the requirement.
    fn require(
        &mut self,
        order: OrderId,
        tick: u32,
        item: ItemId,
        amount: i128,
        held: &Linear,
    ) -> Result<(), NoProgram> {
        let sure = held.activity(&self.draft.ranges).least.max(0);
        let count = self.counts[order].last().cloned().unwrap_or_default();
        let most = count.activity(&self.draft.ranges).most;
        if sure >= amount || is_infinite(most) {
            return Ok(());
        }
        // A stock that never falls still meets the requirement if it met it for any earlier order. So the row can
        // limit the whole count, which is stronger than limiting this tick's orders.
        let limited = if self.problem.monotonicity.perishable[item] { self.placed(order, 0)? } else { count };
        let mut open = held.clone().plus(-sure, &Linear::constant(1))?;
        if amount - sure > 1 {
            let indicator = Linear::column(self.column(tick, Role::Indicator, Range { least: 0, most: 1 }));
            self.row(open.plus(sure - amount, &indicator)?, Range::at_least(0))?;
            open = indicator;
        }
        for term in open.terms.iter().filter(|term| term.coefficient > 0) {
            self.draft.columns[term.column as usize].opens_big_m_row = true;
        }
        self.row(Linear::default().plus(most, &open)?.plus(-1, &limited)?, Range::at_least(0))
    }

    fn advance(&mut self, tick: u32) -> Result<(), NoProgram> {
        let game = self.problem.game;
        let mut earned = vec![Linear::default(); game.items().len()];
        if (tick + 1).is_multiple_of(game.payout()) {
            for source in game.item_ids() {
                for &(item, amount) in &game[source].yields {
                    earned[item].add(amount, &self.stock(source)?)?;
                }
            }
        }
        self.deliver(tick + 1)?;
        let mut losses = Vec::with_capacity(earned.len());
        for item in game.item_ids() {
            losses.push(self.collect(item, tick + 1, &earned[item])?);
        }
        // A store may have been yielded at this very payout, so the caps come last.
        for (item, lost) in game.item_ids().zip(losses) {
            self.cap(item, tick + 1, lost)?;
        }
        for constraint in self.problem.constraints.iter().filter(|constraint| constraint.tick == tick + 1) {
            let range = Range { least: constraint.least, most: constraint.most.unwrap_or(Range::INFINITY) };
            self.row(self.stock(constraint.item)?, range)?;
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
            for &(item, amount) in &game[id].gives {
                self.traded[item].add(amount, &arriving)?;
            }
            for &(item, amount) in &game[id].uses {
                self.in_use[item].add(-amount, &arriving)?;
            }
        }
        let events = &game.events()[game.events().partition_point(|event| event.at.0 < tick)..];
        for event in events.iter().take_while(|event| event.at.0 == tick) {
            for &(item, amount) in &event.change {
                self.traded[item].add(amount, &Linear::constant(1))?;
            }
        }
        Ok(())
    }

    /// Adds a payout to an item's income. Returns what its cap takes.
    fn collect(&mut self, item: ItemId, tick: u32, earned: &Linear) -> Result<Linear, NoProgram> {
        let cap = &self.problem.game[item].cap;
        let total = self.income[item].clone().plus(1, earned)?;
        if cap.is_none() && earned.terms.is_empty() {
            self.income[item] = total;
            return Ok(Linear::default());
        }
        let mut range = total.activity(&self.draft.ranges);
        // No stock is negative, so the income covers what trade has taken. A cap can push it down to there.
        let solvent = -self.traded[item].activity(&self.draft.ranges).most;
        range.least = if cap.is_some() { solvent } else { range.least.max(solvent) };
        if range.is_empty() {
            return Err(NoProgram::Infeasible);
        }
        self.income[item] = Linear::column(self.column(tick, Role::Income, range));
        let lost = total.plus(-1, &self.income[item])?;
        self.row(lost.clone(), if cap.is_some() { Range::at_least(0) } else { Range::exactly(0) })?;
        Ok(lost)
    }

    /// Keeps a stock within its stores.
    ///
    /// The rules take exactly the excess. These rows let more be `lost`, a relaxation that gains nothing unless the item
    /// is harmful. Then an indicator with two big-M rows says that either nothing is lost, or the stores are full.
    fn cap(&mut self, item: ItemId, tick: u32, lost: Linear) -> Result<(), NoProgram> {
        let Some(stores) = &self.problem.game[item].cap else { return Ok(()) };
        let mut room = Linear::default().plus(-1, &self.stock(item)?)?;
        for &(store, each) in stores {
            room.add(each, &self.stock(store)?)?;
        }
        self.row(room.clone(), Range::at_least(0))?;
        let (most_lost, most_room) = (lost.activity(&self.draft.ranges).most, room.activity(&self.draft.ranges).most);
        if !self.problem.monotonicity.harmful[item] || is_infinite(most_lost) || is_infinite(most_room) {
            return Ok(());
        }
        let is_full = Linear::column(self.column(tick, Role::Indicator, Range { least: 0, most: 1 }));
        self.row(Linear::default().plus(most_lost, &is_full)?.plus(-1, &lost)?, Range::at_least(0))?;
        self.row(Linear::constant(most_room).plus(-most_room, &is_full)?.plus(-1, &room)?, Range::at_least(0))
    }

    /// Adds the rows of the last tick, and returns the objective.
    fn finish(&mut self) -> Result<Linear, NoProgram> {
        let Problem { game, weights, monotonicity, .. } = self.problem;
        for item in game.item_ids().filter(|&item| monotonicity.perishable[item]) {
            self.row(self.stock(item)?, Range::at_least(0))?;
        }
        weights.iter().try_fold(Linear::default(), |sum, &(item, weight)| sum.plus(weight, &self.stock(item)?))
    }
}
