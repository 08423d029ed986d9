//! Playing a plan tick by tick, exactly. This is the definition of the rules, which every search answers to.

mod waiting;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use crate::{Amounts, Game, Goal, ItemId, OrderId, Placement, Plan, Tick};

/// The first rule that a plan breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick}: {rule}")]
#[non_exhaustive]
pub struct Violation {
    /// When it is broken.
    pub tick: Tick,
    /// Which, and by how much.
    pub rule: BrokenRule,
}

/// Less of an item than is needed, in the item's units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortfall {
    /// What is short.
    pub item: ItemId,
    /// How much is needed.
    pub needed: i128,
    /// How much there is.
    pub held: i128,
}

/// A rule that a plan can break.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BrokenRule {
    /// The placement names no order of this game, or its count is negative.
    #[error("no such order or count")]
    Malformed,
    /// The order is placed at or after the end of the plan.
    #[error("an order is placed when the plan is over")]
    AfterTheEnd(OrderId),
    /// The plan ends after the goal's horizon.
    #[error("the plan runs past the goal's time")]
    PastHorizon,
    /// The plan ends before the deadline at this tick.
    #[error("the plan ends before the deadline at tick {0}")]
    BeforeDeadline(Tick),
    /// The order is placed more often than its `limit` allows: this often so far.
    #[error("an order is placed {1} times, which is past its limit")]
    Limit(OrderId, i128),
    /// What the order `requires` is not held.
    #[error("what an order requires is not held")]
    Requires(OrderId, Shortfall),
    /// The orders of the tick cost more than is held.
    #[error("the orders cost more than is held")]
    Cost(Shortfall),
    /// After paying, less is held than old and new orders use.
    #[error("more is in use than is held")]
    InUse(Shortfall),
    /// Upkeep or an event takes more than is held.
    #[error("a stock is negative")]
    Negative(Shortfall),
    /// A deadline is missed.
    #[error("a deadline is missed")]
    Deadline(Shortfall),
    /// The plan ends without what the goal says to reach.
    #[error("the goal is not reached")]
    Goal(Shortfall),
    /// An amount passes the range of `i128`.
    #[error("an amount is too large to count")]
    Overflow,
}

/// The orders under way with their counts, by the tick of their delivery.
type Deliveries = BTreeMap<Tick, Vec<(OrderId, i128)>>;

/// A game in progress, at the start of a tick.
#[derive(Clone, Debug)]
pub struct State<'game> {
    game: &'game Game,
    tick: Tick,
    stock: Vec<i128>,
    in_use: Vec<i128>,
    ordered: Vec<i128>,
    arriving: Deliveries,
}

/// States are equal if they are of one and the same [`Game`] value, and agree in all else.
impl PartialEq for State<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.game, other.game) && self.key() == other.key()
    }
}

impl Eq for State<'_> {}

impl Hash for State<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl<'game> State<'game> {
    /// All that the rest of the game depends on. There is no `..`, so that a new field cannot be left out.
    fn key(&self) -> (Tick, [&[i128]; 3], &Deliveries) {
        let Self { game: _, tick, stock, in_use, ordered, arriving } = self;
        (*tick, [stock, in_use, ordered], arriving)
    }

    /// The game at tick 0.
    pub fn new(game: &'game Game) -> Self {
        let mut state = Self {
            game,
            tick: Tick(0),
            stock: game.items.iter().map(|item| item.start).collect(),
            in_use: vec![0; game.items.len()],
            ordered: vec![0; game.orders.len()],
            arriving: BTreeMap::new(),
        };
        for batch in &game.under_way {
            // Checking the rules showed that the starting stock covers these, so they cannot overflow.
            for &(item, units) in &game[batch.order].uses {
                state.in_use[item] += units * batch.count;
            }
            state.arriving.entry(batch.at).or_default().push((batch.order, batch.count));
        }
        state
    }

    /// The tick that is about to be played.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The units held of each item.
    pub fn stock(&self) -> &[i128] {
        &self.stock
    }

    /// The units of each item that orders under way occupy.
    pub fn in_use(&self) -> &[i128] {
        &self.in_use
    }

    /// How often the plan has placed each order so far.
    pub fn ordered(&self) -> &[i128] {
        &self.ordered
    }

    /// The orders under way, earliest first, each with the tick of its delivery.
    pub fn arriving(&self) -> impl Iterator<Item = Placement> {
        let batches = self.arriving.iter();
        batches.flat_map(|(&tick, batch)| batch.iter().map(move |&(order, count)| Placement { tick, order, count }))
    }

    /// What the present stock adds to each item at a payout, or `None` past the range of `i128`.
    pub fn income(&self) -> Option<Vec<i128>> {
        let mut income = vec![0; self.stock.len()];
        add_yields(&mut income, self.game, &self.stock).ok()?;
        Some(income)
    }

    /// Plays one tick in which `placements` are ordered. Their own ticks are not looked at.
    ///
    /// # Errors
    /// The first rule broken. The state is then of no further use.
    pub fn step(&mut self, placements: &[Placement]) -> Result<(), Violation> {
        self.order(placements).and_then(|()| self.advance()).map_err(|rule| Violation { tick: self.tick, rule })
    }

    /// Plays `plan` from the present tick until `end`.
    ///
    /// # Errors
    /// The first rule broken. The state is then of no further use.
    pub fn play(&mut self, plan: &Plan, end: Tick) -> Result<(), Violation> {
        self.play_until(plan, end, None)
    }

    /// As [`Self::play`], but under a `reach` goal it stops at the first tick at which a plan may end.
    ///
    /// # Errors
    /// The first rule broken. The state is then of no further use.
    pub fn play_to_goal(&mut self, plan: &Plan, end: Tick) -> Result<(), Violation> {
        let game = self.game;
        let Goal::Reach { amounts } = &game.goal else { return self.play(plan, end) };
        self.play(plan, game.deadlines.last().map_or(Tick(0), |last| last.at.min(end)))?;
        self.play_until(plan, end, Some(amounts))
    }

    /// Plays until `end`, or until `sought` is held.
    fn play_until(&mut self, plan: &Plan, end: Tick, sought: Option<&Amounts>) -> Result<(), Violation> {
        let mut rest = &plan.placements()[plan.before(self.tick).len()..];
        // Where jumps keep failing they are tried ever more rarely, so that they cost such a game little.
        let (mut next_jump, mut pause) = (self.tick.0, 1);
        while self.tick < end && sought.is_none_or(|amounts| self.holds(amounts).is_err()) {
            let (from, next_order) = (self.tick, rest.first().map_or(end, |next| next.tick.min(end)));
            if from.0 >= next_jump && next_order.0 >= from.0 + waiting::SHORTEST_JUMP {
                self.jump(next_order, sought);
                pause = if self.tick > from { 1 } else { (2 * pause).min(waiting::LONGEST_PAUSE) };
                next_jump = self.tick.0 + pause / 2;
            }
            if self.tick < end {
                let (now, later) = rest.split_at(rest.iter().take_while(|it| it.tick == self.tick).count());
                self.step(now)?;
                rest = later;
            }
        }
        Ok(())
    }

    /// The objective (see [`Goal`]) of a plan that ends here.
    ///
    /// # Errors
    /// If a deadline is still to come, or the goal is not reached.
    pub fn objective(&self) -> Result<i128, Violation> {
        let objective = || {
            if let Some(last) = self.game.deadlines.last().filter(|last| last.at > self.tick) {
                return Err(BrokenRule::BeforeDeadline(last.at));
            }
            match &self.game.goal {
                Goal::Maximize { weights, .. } => self.weighted(weights),
                Goal::Reach { amounts } => self.holds(amounts).map(|()| self.tick.0.into()).map_err(BrokenRule::Goal),
            }
        };
        objective().map_err(|rule| Violation { tick: self.tick, rule })
    }

    /// The first step of a tick.
    pub(crate) fn order(&mut self, placements: &[Placement]) -> Result<(), BrokenRule> {
        if !placements.is_empty() {
            let mut bill = vec![0; self.stock.len()];
            for placement in placements {
                self.place(placement.order, placement.count, &mut bill)?;
            }
            self.covers(&bill).map_err(BrokenRule::Cost)?;
            for (held, cost) in self.stock.iter_mut().zip(bill) {
                *held -= cost;
            }
        }
        self.covers(&self.in_use).map_err(BrokenRule::InUse)
    }

    fn place(&mut self, id: OrderId, count: i128, bill: &mut [i128]) -> Result<(), BrokenRule> {
        let order = self.game.orders.get(id.0).ok_or(BrokenRule::Malformed)?;
        if count <= 0 {
            return Err(BrokenRule::Malformed);
        }
        let earlier = self.ordered[id];
        self.ordered[id] = earlier.checked_add(count).ok_or(BrokenRule::Overflow)?;
        if order.limit.is_some_and(|limit| self.ordered[id] > limit) {
            return Err(BrokenRule::Limit(id, self.ordered[id]));
        }
        self.holds(&order.requires).map_err(|short| BrokenRule::Requires(id, short))?;
        add(bill, &self.game.total_price(id, earlier, count).ok_or(BrokenRule::Overflow)?, 1)?;
        add(&mut self.in_use, &order.uses, count)?;
        self.arriving.entry(Tick(self.tick.0 + order.time)).or_default().push((id, count));
        Ok(())
    }

    /// The other steps of a tick. After a missed deadline, and only then, the state is still whole.
    pub(crate) fn advance(&mut self) -> Result<(), BrokenRule> {
        let game = self.game;
        self.tick.0 += 1;
        if game.pays_on_arriving_at(self.tick) {
            let held = self.stock.clone();
            add_yields(&mut self.stock, game, &held)?;
        }
        for (order, count) in self.arriving.remove(&self.tick).unwrap_or_default() {
            add(&mut self.stock, &game[order].gives, count)?;
            add(&mut self.in_use, &game[order].uses, -count)?;
        }
        for event in due(&game.events, self.tick, |event| event.at) {
            add(&mut self.stock, &event.change, 1)?;
        }
        // A cap never lifts a stock, so looking before the caps finds the same plans invalid, and names the cause.
        if let Some(index) = self.stock.iter().position(|&held| held < 0) {
            return Err(BrokenRule::Negative(Shortfall { item: ItemId(index), needed: 0, held: self.stock[index] }));
        }
        for (id, item) in game.item_ids().zip(&game.items) {
            // Room past the range of `i128` caps nothing.
            if let Some(stores) = &item.cap
                && let Ok(room) = self.weighted(stores)
            {
                self.stock[id] = self.stock[id].min(room);
            }
        }
        for deadline in due(&game.deadlines, self.tick, |deadline| deadline.at) {
            self.holds(&deadline.have).map_err(BrokenRule::Deadline)?;
        }
        Ok(())
    }

    fn weighted(&self, weights: &Amounts) -> Result<i128, BrokenRule> {
        let mut sum = 0;
        for &(item, weight) in weights {
            sum = plus_product(sum, weight, self.stock[item])?;
        }
        Ok(sum)
    }

    fn holds(&self, amounts: &Amounts) -> Result<(), Shortfall> {
        amounts.iter().try_for_each(|&(item, needed)| self.has(item, needed))
    }

    fn covers(&self, each_item: &[i128]) -> Result<(), Shortfall> {
        self.game.item_ids().zip(each_item).try_for_each(|(item, &needed)| self.has(item, needed))
    }

    fn has(&self, item: ItemId, needed: i128) -> Result<(), Shortfall> {
        let held = self.stock[item];
        if held >= needed { Ok(()) } else { Err(Shortfall { item, needed, held }) }
    }
}

/// The entries of a list sorted by tick that fall on `tick`.
fn due<T>(entries: &[T], tick: Tick, at: fn(&T) -> Tick) -> impl Iterator<Item = &T> {
    entries[entries.partition_point(|entry| at(entry) < tick)..].iter().take_while(move |entry| at(entry) == tick)
}

/// The rule of yields: adds to `totals` what the stock `held` brings at one payout.
fn add_yields(totals: &mut [i128], game: &Game, held: &[i128]) -> Result<(), BrokenRule> {
    for (item, &count) in game.items.iter().zip(held) {
        add(totals, &item.yields, count)?;
    }
    Ok(())
}

fn add(totals: &mut [i128], amounts: &Amounts, times: i128) -> Result<(), BrokenRule> {
    for &(item, units) in amounts {
        totals[item] = plus_product(totals[item], units, times)?;
    }
    Ok(())
}

fn plus_product(sum: i128, units: i128, times: i128) -> Result<i128, BrokenRule> {
    units.checked_mul(times).and_then(|product| product.checked_add(sum)).ok_or(BrokenRule::Overflow)
}

impl Game {
    /// Whether yields are paid in the step from the tick before to `tick`.
    pub(crate) fn pays_on_arriving_at(&self, tick: Tick) -> bool {
        tick.0.is_multiple_of(self.payout)
    }

    /// The tick at which `plan` is judged: the horizon for a `maximize` goal, else the plan's own end.
    pub fn end_of(&self, plan: &Plan) -> Tick {
        match self.goal {
            Goal::Maximize { .. } => self.by,
            Goal::Reach { .. } => plan.ticks(),
        }
    }

    /// Plays `plan` from start to end and returns its objective (see [`Goal`] and [`Game::value`]).
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn replay(&self, plan: &Plan) -> Result<i128, Violation> {
        let end = self.end_of(plan);
        let mut state = State::new(self);
        state.play(plan, end.min(self.by))?;
        if end > self.by {
            return Err(Violation { tick: end, rule: BrokenRule::PastHorizon });
        }
        if let Some(late) = plan.placements().get(plan.before(end).len()) {
            let known = late.order.0 < self.orders.len();
            let rule = if known { BrokenRule::AfterTheEnd(late.order) } else { BrokenRule::Malformed };
            return Err(Violation { tick: late.tick, rule });
        }
        state.objective()
    }
}
