//! Playing a plan tick by tick, exactly. This is the definition of the rules, which every search answers to.

mod delivery;
mod ordering;
mod payout;
mod steady;
mod waiting;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use delivery::Job;

use crate::{Amounts, Feature, Game, Goal, ItemId, OrderId, Placement, Plan, Tick};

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
    /// After paying, less is held than is in use and held by items, of something that this order pays, uses or holds.
    #[error("an order needs what is already held by something else")]
    Held(OrderId, Shortfall),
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

/// The units that are gone on arriving at a tick.
type Expiries = BTreeMap<(Tick, ItemId), i128>;

/// A game in progress, at the start of a tick.
#[derive(Clone, Debug)]
pub struct State<'game> {
    game: &'game Game,
    tick: Tick,
    stock: Vec<i128>,
    in_use: Vec<i128>,
    ordered: Vec<i128>,
    arriving: Deliveries,
    /// The orders under way that are not in `arriving`, oldest first.
    jobs: Vec<Job>,
    expiring: Expiries,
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
    fn key(&self) -> (Tick, [&[i128]; 3], &Deliveries, &[Job], &Expiries) {
        let Self { game: _, tick, stock, in_use, ordered, arriving, jobs, expiring } = self;
        (*tick, [stock, in_use, ordered], arriving, jobs, expiring)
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
            jobs: Vec::new(),
            expiring: BTreeMap::new(),
        };
        for (id, item) in game.item_ids().zip(&game.items) {
            if let Some(lasts) = item.lasts
                && item.start > 0
            {
                state.expiring.insert((Tick(lasts), id), item.start);
            }
        }
        for batch in &game.under_way {
            // Checking the rules showed that the starting stock covers these, so they cannot overflow.
            for &(item, units) in &state.terms_under_way(batch.order).uses {
                state.in_use[item] += units * batch.count;
            }
            state.begin(batch.order, batch.count, batch.at.0);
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

    /// What the present stock adds to each item at a payout, or `None` past the range of `i128`.
    pub fn income(&self) -> Option<Vec<i128>> {
        if self.game.memo.features(self.game).overlaps(payout::IRREGULAR) {
            let mut paid = self.stock.clone();
            payout::pay_out(self.game, &mut paid, &mut |_| ()).ok()?;
            return paid.iter().zip(&self.stock).map(|(paid, held)| paid.checked_sub(*held)).collect();
        }
        let mut income = vec![0; self.stock.len()];
        payout::add_yields(&mut income, self.game, &self.stock).ok()?;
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
                Goal::Maximize { weights, .. } => weighted(weights, &self.stock),
                Goal::Reach { amounts } => self.holds(amounts).map(|()| self.tick.0.into()).map_err(BrokenRule::Goal),
            }
        };
        objective().map_err(|rule| Violation { tick: self.tick, rule })
    }

    /// The other steps of a tick. After a missed deadline, and only then, the state is still whole.
    pub(crate) fn advance(&mut self) -> Result<(), BrokenRule> {
        let game = self.game;
        self.tick.0 += 1;
        if !self.jobs.is_empty() {
            self.work(self.paced_jobs(), 1);
        }
        if game.pays_on_arriving_at(self.tick) {
            if game.memo.features(game).overlaps(payout::IRREGULAR) {
                payout::pay_out(game, &mut self.stock, &mut |_| ())?;
            } else {
                let held = self.stock.clone();
                payout::add_yields(&mut self.stock, game, &held)?;
            }
        }
        self.deliver_due()?;
        self.expire_due();
        for event in due(&game.events, self.tick, |event| event.at) {
            self.gain(&event.change, 1)?;
        }
        // A cap never lifts a stock, so looking before the caps finds the same plans invalid, and names the cause.
        if let Some(item) = game.first_negative(&self.stock) {
            return Err(BrokenRule::Negative(Shortfall { item, needed: 0, held: self.stock[item] }));
        }
        self.add_up_sums()?;
        if self.has_feature(Feature::Cap) {
            apply_caps(game, &mut self.stock);
            self.add_up_sums()?;
        }
        for deadline in due(&game.deadlines, self.tick, |deadline| deadline.at) {
            self.holds(&deadline.have).map_err(BrokenRule::Deadline)?;
        }
        Ok(())
    }

    fn has_feature(&self, feature: Feature) -> bool {
        self.game.memo.features(self.game).contains(feature)
    }

    fn add_up_sums(&mut self) -> Result<(), BrokenRule> {
        if self.has_feature(Feature::Sum) { add_up_sums(self.game, &mut self.stock) } else { Ok(()) }
    }

    fn holds(&self, amounts: &Amounts) -> Result<(), Shortfall> {
        amounts.iter().try_for_each(|&(item, needed)| self.has(item, needed))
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

fn add_up_sums(game: &Game, stock: &mut [i128]) -> Result<(), BrokenRule> {
    for (id, item) in game.item_ids().zip(&game.items) {
        if let Some(sum) = &item.sum {
            stock[id] = sum.of(&game.items, stock).ok_or(BrokenRule::Overflow)?;
        }
    }
    Ok(())
}

fn apply_caps(game: &Game, stock: &mut [i128]) {
    for (id, item) in game.item_ids().zip(&game.items) {
        // Room past the range of `i128` caps nothing.
        if let Some(stores) = &item.cap
            && let Ok(room) = weighted(stores, stock)
        {
            stock[id] = stock[id].min(room.max(0));
        }
    }
}

fn weighted(weights: &Amounts, stock: &[i128]) -> Result<i128, BrokenRule> {
    weights.iter().try_fold(0, |sum, &(item, weight)| plus_product(sum, weight, stock[item]))
}

fn add(totals: &mut [i128], amounts: &Amounts, times: i128) -> Result<(), BrokenRule> {
    for &(item, units) in amounts {
        totals[item] = plus_product(totals[item], units, times)?;
    }
    Ok(())
}

fn plus_product(sum: i128, units: i128, times: i128) -> Result<i128, BrokenRule> {
    // A checked product of 128 bits is slow, and that of two numbers of 64 bits cannot overflow.
    let product = match (i64::try_from(units), i64::try_from(times)) {
        (Ok(units), Ok(times)) => Some(i128::from(units) * i128::from(times)),
        _ => units.checked_mul(times),
    };
    product.and_then(|product| product.checked_add(sum)).ok_or(BrokenRule::Overflow)
}

impl Game {
    /// Whether yields are paid in the step from the tick before to `tick`.
    pub(crate) fn pays_on_arriving_at(&self, tick: Tick) -> bool {
        tick.0.is_multiple_of(self.payout)
    }

    /// The first item, other than a sum, of which `stock` has less than nothing.
    fn first_negative(&self, stock: &[i128]) -> Option<ItemId> {
        self.item_ids().find(|&item| stock[item] < 0 && self[item].sum.is_none())
    }

    /// The tick at which `plan` is judged: the horizon for a `maximize` goal, else the plan's own end.
    pub fn end_of(&self, plan: &Plan) -> Tick {
        match self.goal {
            Goal::Maximize { .. } => self.by,
            Goal::Reach { .. } => plan.ticks(),
        }
    }

    /// The objective of [`Self::tie_break`] at the end of `plan`. `None` if there is none, or if the plan breaks a rule.
    pub fn tie_break_of(&self, plan: &Plan) -> Option<i128> {
        let Goal::Maximize { weights, .. } = self.tie_break.as_ref()? else { return None };
        let mut state = State::new(self);
        state.play(plan, self.end_of(plan).min(self.by)).ok()?;
        weighted(weights, &state.stock).ok()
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
