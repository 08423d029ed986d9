//! Writes a network as a linear programme on a grid of ticks.
//!
//! For each interval of the grid and each balance there are two rows: the balance at the interval's last tick is not
//! negative, and neither is its sum over the interval. The second stops a plan from spending at the start of an
//! interval what it earns during it, and adds up the work of each tool, so the error is of second order.
//!
//! Activities keep their true ticks and durations. A *piece* is a run of ticks over which each effect of an activity
//! stays in one interval. What the activity adds to a row is linear in its tick there, or is bounded from above by a
//! line. So only the *corners* of a piece get columns, and a plan's order is shared out between the corners around it.

use super::landmarks::{Cover, Landmark, Landmarks, PlacedBy};
use super::lp::{Lp, Row, Sum};
use super::network::{Activity, Effect, Network};
use super::response::{Responses, binomial, tangent};
use super::scope::Scope;

/// A limit on an activity that is larger than this is of no use, and only spoils the scaling.
const LARGEST_LIMIT: i64 = 1_000_000;
const MOST_ENTRIES: usize = 600_000;
/// The objective of a target gains the share of its surcharge that it can pay, in this many parts.
pub const WHOLE_SURCHARGE: i128 = 1 << 16;
/// It loses the share of the target that is missed, in this many. So a target is excluded if as little as one part in
/// 16,000 is missed, even where the whole surcharge can be paid.
const WHOLE_TARGET: i128 = 1 << 30;

/// A run of ticks, with both ends, over which each effect of an activity stays in one interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub first: u32,
    pub last: u32,
}

/// A column that counts an order at a tick.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub column: u32,
    pub order: usize,
    pub tick: u32,
    pub piece: Piece,
}

/// A row that sums a balance over an interval.
pub struct SummedRow {
    pub row: usize,
    /// The middle tick of the interval.
    pub middle: u32,
}

pub struct Aggregate {
    pub lp: Lp,
    pub corners: Vec<Corner>,
    pub summed_rows: Vec<SummedRow>,
}

/// The rows of one balance in one interval.
#[derive(Clone, Default)]
struct Cell {
    at_end: Sum,
    summed: Sum,
}

struct Builder<'a> {
    scope: &'a Scope<'a>,
    network: &'a Network,
    /// The last tick of each interval. The first interval begins with the first tick.
    grid: &'a [u32],
    /// With upkeep, and without.
    responses: [Responses; 2],
    cells: Vec<Vec<Cell>>,
    /// The rows that span intervals.
    totals: Vec<Sum>,
    entries: usize,
    aggregate: Aggregate,
}

impl Aggregate {
    /// `None` if it is too large, or its numbers are. `grid` must hold `first_end`, and end with `end`.
    ///
    /// If `is_elastic`, one more column waives a share of all that is demanded, and the network's surcharge is due less
    /// a refund. A valid plan waives nothing and is refunded exactly the surcharge, so it has an objective of zero.
    pub fn new(
        scope: &Scope,
        network: &Network,
        Landmarks { landmarks, covers }: &Landmarks,
        grid: &[u32],
        is_elastic: bool,
    ) -> Option<Self> {
        if grid.len() * network.balances.len() > MOST_ENTRIES / 8 {
            return None;
        }
        let starts = std::iter::once(&scope.rules.first_tick).chain(grid);
        let payouts = starts.zip(grid).map(|(&from, &to)| scope.rules.payouts_between(from, to)).max()?;
        let mut builder = Builder {
            scope,
            network,
            grid,
            responses: [Responses::new(network, true, payouts)?, Responses::new(network, false, payouts)?],
            cells: vec![vec![Cell::default(); network.balances.len()]; grid.len()],
            totals: Vec::new(),
            entries: 0,
            aggregate: Self { lp: Lp::default(), corners: Vec::new(), summed_rows: Vec::new() },
        };
        let mut counted: Vec<PlacedBy> = landmarks.iter().flat_map(|landmark| &landmark.orders).copied().collect();
        for cover in covers {
            counted.extend(cover.terms.iter().map(|it| PlacedBy { order: it.order, tick: it.tick }));
        }
        counted.extend(scope.decisions.at_most.iter().map(|it| PlacedBy { order: it.order, tick: it.tick }));
        for activity in network.activities.iter().filter(|activity| !activity.ticks.is_empty()) {
            builder.add_activity(activity, &counted)?;
        }
        for &effect in &network.fixed {
            builder.add_effect(None, effect, 0, 0)?;
        }
        if is_elastic {
            builder.add_refund()?;
        }
        builder.add_counts(landmarks, covers);
        builder.add_rows(is_elastic)?;
        Some(builder.aggregate)
    }
}

impl Builder<'_> {
    fn interval_of(&self, tick: u32) -> usize {
        self.grid.partition_point(|&last| last < tick)
    }

    /// `counted` has each order and tick up to which a row counts it.
    fn add_activity(&mut self, activity: &Activity, counted: &[PlacedBy]) -> Option<()> {
        let mut lags: Vec<u32> = activity.effects.iter().map(|effect| effect.lag).collect();
        lags.sort_unstable();
        lags.dedup();
        let mut lasts: Vec<u32> =
            counted.iter().filter(|it| Some(it.order) == activity.order).map(|it| it.tick).collect();
        lasts.extend(lags.iter().flat_map(|&lag| self.grid.iter().filter_map(move |last| last.checked_sub(lag))));
        lasts.push(activity.ticks.end - 1);
        lasts.retain(|last| activity.ticks.contains(last));
        lasts.sort_unstable();
        lasts.dedup();
        let mut unused = Sum { terms: Vec::new(), constant: activity.most.into() };
        let mut first = activity.ticks.start;
        for last in lasts {
            for tick in corners(first, last, &lags, self.scope.rules.payout) {
                let column = self.aggregate.lp.add_column();
                for &effect in &activity.effects {
                    self.add_effect(Some(column), effect, tick, first.midpoint(last))?;
                }
                unused.terms.push((column, -1));
                if let Some(order) = activity.order {
                    self.aggregate.corners.push(Corner { column, order, tick, piece: Piece { first, last } });
                }
            }
            first = last + 1;
        }
        if activity.most <= LARGEST_LIMIT {
            self.totals.push(unused);
        }
        Some(())
    }

    /// Charges the surcharge, and adds a column that gives it back. At one tick the two cancel exactly.
    fn add_refund(&mut self) -> Option<()> {
        let column = self.aggregate.lp.add_column();
        for &effect in &self.network.surcharge {
            self.add_effect(Some(column), effect, 0, 0)?;
            self.add_effect(None, Effect { amount: -effect.amount, ..effect }, 0, 0)?;
        }
        self.aggregate.lp.objective = Sum { terms: vec![(column, -WHOLE_SURCHARGE)], constant: WHOLE_SURCHARGE };
        Some(())
    }

    /// Adds an effect of a column at `tick`, whose piece has this `middle`. With no column it is a constant.
    fn add_effect(&mut self, column: Option<u32>, effect: Effect, tick: u32, middle: u32) -> Option<()> {
        let interval = self.interval_of(tick + effect.lag);
        if interval < self.grid.len() && effect.amount != 0 {
            self.spread(interval, column, effect, tick + effect.lag, middle + effect.lag)?;
        }
        if self.entries > MOST_ENTRIES { None } else { Some(()) }
    }

    /// Adds to an interval's rows all that follows from a change of a balance at `tick`.
    ///
    /// After `n` payouts a chain of `m` yields has brought `n choose m` times their product, which is convex in `n`.
    /// A gain is taken at its true value, since sharing an order between corners then overstates it. A loss is taken
    /// from the tangent at the middle of the piece, which understates it.
    fn spread(&mut self, interval: usize, column: Option<u32>, effect: Effect, tick: u32, middle: u32) -> Option<()> {
        let (rules, last) = (self.scope.rules, self.grid[interval]);
        let responses = &self.responses[usize::from(last > self.scope.first_end)];
        // What is carried in from the interval before does not count at that interval's tick.
        let is_carried = interval > 0 && tick == self.grid[interval - 1];
        for response in responses.to(effect.balance) {
            let amount = effect.amount.checked_mul(response.amount)?;
            let growth = |until: u32, links: u32| {
                let [payouts, at] = [tick, middle].map(|from| rules.payouts_between(from, until));
                if amount > 0 { binomial(payouts, links) } else { tangent(payouts, links, at) }
            };
            // A balance with an income is summed over the ticks before payouts, and any other over all ticks.
            let summed = if responses.depth(response.balance) > 0 {
                let is_left_out = is_carried && response.links == 0 && rules.payouts_between(tick, tick + 1) == 1;
                growth(last + 1, response.links + 1)? - i128::from(is_left_out)
            } else {
                i128::from(last + 1 - tick) - i128::from(is_carried)
            };
            let cell = &mut self.cells[interval][response.balance];
            add(&mut cell.at_end, column, amount.checked_mul(growth(last, response.links)?)?)?;
            add(&mut cell.summed, column, amount.checked_mul(summed)?)?;
            self.entries += 2 * usize::from(column.is_some());
        }
        Some(())
    }

    /// The rows of the landmarks, the covers and the decisions. Their ticks end pieces, so the corners count them exactly.
    fn add_counts(&mut self, landmarks: &[Landmark], covers: &[Cover]) {
        let placed = |orders: &[PlacedBy], weight: i128| -> Vec<_> {
            let is_counted = |it: &&Corner| orders.iter().any(|by| it.order == by.order && it.tick <= by.tick);
            self.aggregate.corners.iter().filter(is_counted).map(|corner| (corner.column, weight)).collect()
        };
        for Landmark { orders, count } in landmarks {
            self.totals.push(Sum { terms: placed(orders, 1), constant: -i128::from(*count) });
        }
        for Cover { terms, least } in covers {
            let terms = terms
                .iter()
                .flat_map(|it| placed(&[PlacedBy { order: it.order, tick: it.tick }], it.room.into()))
                .collect();
            self.totals.push(Sum { terms, constant: -i128::from(*least) });
        }
        for it in &self.scope.decisions.at_most {
            self.totals.push(Sum {
                terms: placed(&[PlacedBy { order: it.order, tick: it.tick }], -1),
                constant: it.count.into(),
            });
        }
    }

    fn add_rows(&mut self, is_elastic: bool) -> Option<()> {
        let mut states = vec![Sum::default(); self.network.balances.len()];
        let mut demanded = Vec::new();
        for (interval, &last) in self.grid.iter().enumerate() {
            self.add_interval(interval, &mut states)?;
            for demand in self.network.demands.iter().filter(|demand| demand.tick == last) {
                let Sum { terms, constant } = states[demand.balance].clone();
                demanded.push(Sum { terms, constant: constant.checked_sub(demand.least)? });
            }
        }
        let lp = &mut self.aggregate.lp;
        let waived = is_elastic.then(|| lp.add_column());
        lp.objective.terms.extend(waived.map(|column| (column, -WHOLE_TARGET)));
        for mut sum in self.totals.drain(..).chain(demanded) {
            if sum.constant < 0
                && let Some(column) = waived
            {
                sum.terms.push((column, sum.constant.checked_neg()?));
            }
            require(lp, sum);
        }
        for &(balance, weight) in &self.network.objective {
            let Sum { terms, constant } = &states[balance];
            add(&mut lp.objective, None, weight.checked_mul(*constant)?)?;
            lp.objective.terms.extend(terms.iter().map(|&(column, _)| (column, weight)));
        }
        Some(())
    }

    /// Takes `states`, each a constant or one column, from the end of the interval before to the end of this one.
    fn add_interval(&mut self, interval: usize, states: &mut [Sum]) -> Option<()> {
        let first = if interval == 0 { self.scope.rules.first_tick } else { self.grid[interval - 1] + 1 };
        let (is_one_tick, is_open) = (first == self.grid[interval], first > self.scope.first_end);
        for (balance, state) in states.iter().enumerate() {
            let (column, amount) = state.terms.first().map_or((None, state.constant), |it| (Some(it.0), 1));
            if amount != 0 {
                self.spread(interval, column, Effect { lag: 0, balance, amount }, first - 1, first - 1)?;
            }
        }
        let lp = &mut self.aggregate.lp;
        for (balance, Cell { mut at_end, summed }) in std::mem::take(&mut self.cells[interval]).into_iter().enumerate()
        {
            if self.network.balances[balance].lapses_at.is_some_and(|tick| tick <= self.grid[interval]) {
                continue;
            }
            let is_equation = is_one_tick || self.responses[usize::from(is_open)].depth(balance) < 2;
            if is_equation {
                at_end.terms.retain(|&(_, coefficient)| coefficient != 0);
            }
            let can_fall = summed.constant < 0 || summed.terms.iter().any(|&(_, coefficient)| coefficient < 0);
            if can_fall && !is_one_tick {
                self.aggregate
                    .summed_rows
                    .push(SummedRow { row: lp.rows.len(), middle: first.midpoint(self.grid[interval]) });
                require(lp, summed);
            }
            if at_end.terms.is_empty() {
                require(lp, at_end.clone());
                states[balance] = at_end;
            } else if at_end.terms != states[balance].terms || at_end.constant != 0 {
                let column = lp.add_column();
                at_end.terms.push((column, -1));
                states[balance] = Sum { terms: vec![(column, 1)], constant: 0 };
                at_end.terms.retain(|&(_, coefficient)| coefficient != 0);
                lp.rows.push(Row { sum: at_end, is_equation });
            }
        }
        Some(())
    }
}

/// Adds the row `sum ≥ 0`, unless it always holds.
fn require(lp: &mut Lp, mut sum: Sum) {
    sum.terms.retain(|&(_, coefficient)| coefficient != 0);
    if sum.constant < 0 || sum.terms.iter().any(|&(_, coefficient)| coefficient < 0) {
        lp.rows.push(Row { sum, is_equation: false });
    }
}

/// The terms of one column are always added one after another.
fn add(sum: &mut Sum, column: Option<u32>, amount: i128) -> Option<()> {
    match (column, sum.terms.last_mut()) {
        (None, _) => sum.constant = sum.constant.checked_add(amount)?,
        (Some(column), Some(last)) if last.0 == column => last.1 = last.1.checked_add(amount)?,
        (Some(column), _) => sum.terms.push((column, amount)),
    }
    Some(())
}

/// Ticks of which every tick of the piece is a weighted mean, and so is the count of payouts after each of its effects.
///
/// Those counts are linear along ticks that are whole periods apart, and constant between payouts. So it is enough to
/// take the ends of the first period and of the last, and the ticks in them on either side of a payout.
fn corners(first: u32, last: u32, lags: &[u32], period: u32) -> Vec<u32> {
    let mut ticks = vec![first, last];
    if period > 1 {
        for from in [first, (last + 1).saturating_sub(period).max(first)] {
            ticks.extend([from, from + period - 1]);
            for paid in lags.iter().map(|lag| (from + lag + 1).next_multiple_of(period) - lag) {
                ticks.extend([paid - 1, paid]);
            }
        }
    }
    ticks.retain(|&tick| tick <= last);
    ticks.sort_unstable();
    ticks.dedup();
    ticks
}
