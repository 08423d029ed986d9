//! Which parts of the rules format a game uses, so that code can decline a game that it would misread.
//!
//! Every struct is taken apart here without `..`. A new field therefore stops this file compiling until it is given
//! a [`Feature`], and no search supports that feature until it says so.

use std::fmt;

use crate::{Amounts, Deadline, Event, Game, Goal, Item, ItemId, Level, Order, Sum, UnderWay};

/// A key of the rules, or a way of using one, that changes how a game plays.
///
/// Starting stocks, an order's `time` of a tick or more, and the horizon are in every game, and are no features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Yields are paid less often than every tick.
    Payout,
    /// An item has `yields`, of either sign.
    Yields,
    /// A yield is negative.
    Upkeep,
    /// An item that is yielded, with either sign, has `yields` in its turn.
    ChainedYields,
    /// An item has a `cap`.
    Cap,
    /// An item is counted in fractions: its [`Item::scale`] is above 1.
    Fractions,
    /// An order is an action, which has no item of its own.
    Action,
    /// An order has a `cost`.
    Cost,
    /// An order delivers something besides one of its own item.
    Gives,
    /// An order `uses` something until it is delivered.
    Uses,
    /// An order `requires` something.
    Requires,
    /// An order has a `limit`.
    Limit,
    /// An order's price rises with `growth`.
    Growth,
    /// There is a deadline.
    Deadline,
    /// There is an event.
    Event,
    /// An event takes something away.
    Loss,
    /// Orders are under way at tick 0.
    UnderWay,
    /// The goal is to `maximize` a sum.
    Maximize,
    /// A weight of that sum is negative.
    Penalty,
    /// The goal is to `reach` amounts early.
    Reach,
    /// An item `boosts` another.
    Boosts,
    /// An item `holds` something.
    Holds,
    /// An item has a `release`.
    Release,
    /// An item `draws` something.
    Draws,
    /// An item is a [`Sum`](crate::Sum) of others.
    Sum,
    /// A sum counts kinds.
    Kinds,
    /// An item has `tiers`.
    Tiers,
    /// An item has a `yield_cap`.
    YieldCap,
    /// An order's `time` is 0.
    Instant,
    /// An item has `levels`.
    Levels,
    /// An item `lasts` only for a time.
    Lasts,
    /// An item `speeds` orders.
    Speeds,
    /// The goal has a `then`.
    TieBreak,
}

impl Feature {
    /// Every feature that this version knows. Later versions add to it.
    pub const ALL: &'static [Self] = &[
        Self::Payout,
        Self::Yields,
        Self::Upkeep,
        Self::ChainedYields,
        Self::Cap,
        Self::Fractions,
        Self::Action,
        Self::Cost,
        Self::Gives,
        Self::Uses,
        Self::Requires,
        Self::Limit,
        Self::Growth,
        Self::Deadline,
        Self::Event,
        Self::Loss,
        Self::UnderWay,
        Self::Maximize,
        Self::Penalty,
        Self::Reach,
        Self::Boosts,
        Self::Holds,
        Self::Release,
        Self::Draws,
        Self::Sum,
        Self::Kinds,
        Self::Tiers,
        Self::YieldCap,
        Self::Instant,
        Self::Levels,
        Self::Lasts,
        Self::Speeds,
        Self::TieBreak,
    ];

    const fn bit(self) -> u64 {
        1 << self as u32
    }
}

/// A set of [`Feature`]s: those that a game uses, or those that a search supports.
///
/// ```
/// # use warcouncil_economy::{Feature, Features, Game};
/// const SUPPORTED: Features = Features::FORMAT_1.without(Feature::Upkeep);
///
/// let game = Game::from_toml(
///     r#"
///     item.gold = { start = 100 }
///     item.guard = { time = 1, yields = { gold = -1 } }
///     goal = { maximize = { guard = 1 }, by = 10 }
///     "#,
/// )?;
/// assert!(!SUPPORTED.covers(game.features()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features(u64);

impl Features {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// The features of the first release. It never grows, so code that declares it declines every later feature.
    pub const FORMAT_1: Self = Self::NONE
        .with(Feature::Payout)
        .with(Feature::Yields)
        .with(Feature::Upkeep)
        .with(Feature::ChainedYields)
        .with(Feature::Cap)
        .with(Feature::Fractions)
        .with(Feature::Action)
        .with(Feature::Cost)
        .with(Feature::Gives)
        .with(Feature::Uses)
        .with(Feature::Requires)
        .with(Feature::Limit)
        .with(Feature::Growth)
        .with(Feature::Deadline)
        .with(Feature::Event)
        .with(Feature::Loss)
        .with(Feature::UnderWay)
        .with(Feature::Maximize)
        .with(Feature::Penalty)
        .with(Feature::Reach);

    /// This set and `feature`.
    #[must_use]
    pub const fn with(self, feature: Feature) -> Self {
        Self(self.0 | feature.bit())
    }

    /// This set less `feature`.
    #[must_use]
    pub const fn without(self, feature: Feature) -> Self {
        Self(self.0 & !feature.bit())
    }

    /// The features of either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `feature` is in this set.
    pub const fn contains(self, feature: Feature) -> bool {
        self.0 & feature.bit() != 0
    }

    /// Whether every feature of `other` is in this set.
    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// Whether the sets have a feature in common.
    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The features of this set, in the order of [`Feature::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |&feature| self.contains(feature))
    }

    const fn with_if(self, feature: Feature, is_used: bool) -> Self {
        if is_used { self.with(feature) } else { self }
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

impl Game {
    /// The features that this game uses. A key that has no effect, such as `growth = 1`, brings none.
    pub fn features(&self) -> Features {
        let Self {
            name: _,
            labels: _,
            about: _,
            clock: _,
            payout,
            items,
            orders,
            deadlines,
            events,
            under_way,
            memo: _,
            goal,
            tie_break,
            supply: _,
            work_scale: _,
            by: _,
        } = self;
        (items.iter().map(|item| of_item(item, items)))
            .chain(orders.iter().map(|order| of_order(order, items)))
            .chain(deadlines.iter().map(of_deadline))
            .chain(events.iter().map(of_event))
            .chain(under_way.iter().map(of_under_way))
            .fold(of_goal(goal), Features::union)
            .with_if(Feature::Payout, *payout > 1)
            .with_if(Feature::TieBreak, tie_break.is_some())
    }
}

fn of_item(item: &Item, items: &[Item]) -> Features {
    let Item {
        name: _,
        labels: _,
        plural: _,
        show: _,
        scale,
        start: _,
        yields,
        cap,
        yield_cap,
        draws,
        boosted_by,
        tiers,
        holds,
        lasts,
        speeds,
        sum,
        levels,
    } = item;
    let of_output = |yields: &Amounts, holds: &Amounts| {
        Features::NONE
            .with_if(Feature::Yields, !yields.is_empty())
            .with_if(Feature::Upkeep, has_negative(yields))
            .with_if(Feature::ChainedYields, yields.iter().any(|&(yielded, _)| !items[yielded].yields.is_empty()))
            .with_if(Feature::Holds, !holds.is_empty())
    };
    (levels.iter().map(|Level { yields, holds }| of_output(yields, holds)))
        .fold(of_output(yields, holds), Features::union)
        .with_if(Feature::Fractions, *scale > 1)
        .with_if(Feature::Cap, cap.is_some())
        .with_if(Feature::YieldCap, yield_cap.is_some())
        .with_if(Feature::Draws, !draws.is_empty())
        .with_if(Feature::Boosts, !boosted_by.is_empty())
        .with_if(Feature::Tiers, !tiers.is_empty())
        .with_if(Feature::Lasts, lasts.is_some())
        .with_if(Feature::Speeds, !speeds.is_empty())
        .with_if(Feature::Sum, sum.is_some())
        .with_if(Feature::Kinds, matches!(sum, Some(Sum { weights: _, counts_kinds: true })))
        .with_if(Feature::Levels, !levels.is_empty())
}

fn of_order(order: &Order, items: &[Item]) -> Features {
    let Order {
        name: _,
        labels: _,
        show: _,
        item,
        time,
        cost,
        gives,
        uses,
        holds,
        requires,
        limit,
        growth,
        releases,
        levels,
    } = order;
    let is_one_of_its_own = |&(given, units): &(ItemId, i128)| Some(given) == *item && units == items[given].scale;
    (levels.iter().map(|level| of_order(level, items)))
        .fold(Features::NONE, Features::union)
        .with_if(Feature::Instant, *time == 0)
        .with_if(Feature::Holds, !holds.is_empty())
        .with_if(Feature::Release, releases.is_some())
        .with_if(Feature::Action, item.is_none())
        .with_if(Feature::Cost, !cost.is_empty())
        .with_if(Feature::Gives, !gives.iter().all(is_one_of_its_own))
        .with_if(Feature::Uses, !uses.is_empty())
        .with_if(Feature::Requires, !requires.is_empty())
        .with_if(Feature::Limit, limit.is_some())
        .with_if(Feature::Growth, growth.is_some())
}

fn of_deadline(deadline: &Deadline) -> Features {
    let Deadline { at: _, have: _ } = deadline;
    Features::NONE.with(Feature::Deadline)
}

fn of_event(event: &Event) -> Features {
    let Event { at: _, change } = event;
    Features::NONE.with(Feature::Event).with_if(Feature::Loss, has_negative(change))
}

fn of_under_way(batch: &UnderWay) -> Features {
    let UnderWay { order: _, count: _, at: _ } = batch;
    Features::NONE.with(Feature::UnderWay)
}

fn of_goal(goal: &Goal) -> Features {
    match goal {
        Goal::Maximize { weights, denominator: _ } => {
            Features::NONE.with(Feature::Maximize).with_if(Feature::Penalty, has_negative(weights))
        }
        Goal::Reach { amounts: _ } => Features::NONE.with(Feature::Reach),
    }
}

fn has_negative(amounts: &Amounts) -> bool {
    amounts.iter().any(|&(_, units)| units < 0)
}
