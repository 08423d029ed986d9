//! The items and orders of a checked game. Steps are those of "One tick" in docs/rules.md.

use crate::{Amounts, Growth, ItemId, Labels, Number};

/// Anything counted: gold, supply, a building, a unit, a research.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Its name in the rules.
    pub name: String,
    /// What to call it in each language.
    pub labels: Labels,
    /// What to call several of it in English.
    pub plural: Option<String>,
    /// Whether output for people shows it.
    pub show: bool,
    /// How many units make one of it. Every amount of it is a whole number of units, under any boosts and tiers.
    /// It is 1 for an item that acts by its count: one that yields, draws, stores, holds, boosts, speeds or is used.
    pub scale: i128,
    /// The amount held at tick 0. Never negative, but for a [`Sum`].
    pub start: i128,
    /// What each one adds at every payout. Negative is upkeep, which every one pays in full: boosts, tiers and draws
    /// change only the positive yields.
    pub yields: Amounts,
    /// Its stores, each with the (positive) units of this item that one of them holds.
    /// A store that has a cap of its own comes earlier in [`Game::items`](crate::Game::items).
    pub cap: Option<Amounts>,
    /// Stores as for `cap`, counted after step 1. If a payout's net yield of this item is positive, the stock that
    /// the draws have left becomes `max(stock, min(stock + yield, room))`.
    pub yield_cap: Option<Amounts>,
    /// What each one must take at a payout in order to yield. Items draw in their order, tier by tier, before any
    /// yield is added. As many work as every input suffices for, in whole numbers.
    pub draws: Amounts,
    /// Boosters, each with a factor of 0 or more. If at least one of a booster is held after step 1, the positive yields
    /// and the draws of this item are multiplied by its factor.
    pub boosted_by: Vec<(ItemId, Number)>,
    /// Unless this is empty, the count after step 1 fills these in order, and the rest neither draw nor yield.
    pub tiers: Vec<Tier>,
    /// What each one occupies for as long as it is in stock. See [`Order::holds`] for the time before, and for the test.
    pub holds: Amounts,
    /// Whatever enters the stock at tick `t`, or is there at tick 0, leaves it on arriving at `t + lasts`, after that
    /// tick's deliveries. Nothing else takes such an item away, and nothing yields it.
    pub lasts: Option<u32>,
    /// Tools, each with a factor above 1. With `n` of this item held after step 1, the `n` oldest orders under way that
    /// use the tool do that many times their work in this tick. Factors multiply. Of orders from one tick, the one
    /// with the lower id is the older; those under way at tick 0 are as old as the rules list them.
    pub speeds: Vec<(ItemId, Number)>,
    /// Set if the stock is worked out from other items. Such an item has no other rule, and is never paid or gained.
    pub sum: Option<Sum>,
    /// Unless this is empty the stock is a level, and the first so many of these apply as well as `yields` and `holds`.
    pub levels: Vec<Level>,
}

/// Places for some of an item, and how well it works in them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tier {
    /// How many places each one of these items brings. `None` for places without end.
    pub per: Option<Amounts>,
    /// The factor on the positive yields and the draws of those in the tier. Never negative.
    pub rate: Number,
}

/// How a stock follows from others. It is up to date whenever it is read, and may be negative.
///
/// A sum of what was *earned* is not one of these. It is a plain item, which is added to the `yields`, `gives` and events
/// that bring its members.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sum {
    /// The members, each with the units that one of its units adds. A member that is a sum is an earlier item.
    pub weights: Amounts,
    /// If set, a member adds its weight once if at least one of it is held, and otherwise nothing.
    pub counts_kinds: bool,
}

/// What one level adds to an item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// As [`Item::yields`].
    pub yields: Amounts,
    /// As [`Item::holds`].
    pub holds: Amounts,
}

/// Something that a plan can order: an item with a `time`, an action, or a release. All its amounts are positive, but
/// for what it requires of a [`Sum`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    /// Its name in the rules. That of a release is `release NAME`.
    pub name: String,
    /// What to call it in each language.
    pub labels: Labels,
    /// Whether output for people shows it.
    pub show: bool,
    /// The item of the same name, unless this is an action or a release.
    pub item: Option<ItemId>,
    /// Ticks from order to delivery, unless something speeds it.
    ///
    /// With 0 the order is instant. Step 1 is then played twice: for all instant orders, which are delivered at its
    /// end, and then for the others.
    pub time: u32,
    /// Paid when ordered. With `growth` this is the first price: see [`Game::price`](crate::Game::price).
    pub cost: Amounts,
    /// Received on delivery, the item itself included.
    pub gives: Amounts,
    /// Occupied until delivery, per order. A [`Sum`] that a member's use counts against is listed too.
    pub uses: Amounts,
    /// Held until delivery, per order: all that the items it gives will hold, or that the item it releases held.
    /// An instant release frees that for the other instant orders of its tick too.
    ///
    /// After paying, the stock of each item that an order of this tick pays, uses or (unless it is a release) holds must
    /// cover all that is in use and all that is held of it. At no other time need it cover what is held.
    pub holds: Amounts,
    /// Held when ordering, before paying, whatever the count.
    pub requires: Amounts,
    /// The most orders of this name in a plan.
    pub limit: Option<i128>,
    /// How the price rises. `None` if it does not, as with a growth of 1 or no cost.
    pub growth: Option<Growth>,
    /// The item of which this is the release. The cost is one of it.
    pub releases: Option<ItemId>,
    /// For an item with levels, the order of each level from the first, which requires the level before. The fields
    /// above are then those of the first that a plan can order: see [`Game::terms`](crate::Game::terms).
    pub levels: Vec<Order>,
}

impl Item {
    /// An item that is only counted.
    pub(crate) fn plain(name: String, scale: i128, start: i128) -> Self {
        Self {
            name,
            labels: Labels::default(),
            plural: None,
            show: true,
            scale,
            start,
            yields: Vec::new(),
            cap: None,
            yield_cap: None,
            draws: Vec::new(),
            boosted_by: Vec::new(),
            tiers: Vec::new(),
            holds: Vec::new(),
            lasts: None,
            speeds: Vec::new(),
            sum: None,
            levels: Vec::new(),
        }
    }

    /// The levels that a stock of `count` has reached.
    pub(crate) fn levels_up_to(&self, count: i128) -> &[Level] {
        &self.levels[..count.clamp(0, self.levels.len() as i128) as usize]
    }
}

impl Sum {
    /// Its value for this stock of `items`, or `None` past the range of `i128`.
    pub(crate) fn of(&self, items: &[Item], stock: &[i128]) -> Option<i128> {
        self.weights.iter().try_fold(0i128, |total, &(member, weight)| {
            let count = if self.counts_kinds { (stock[member] >= items[member].scale).into() } else { stock[member] };
            total.checked_add(weight.checked_mul(count)?)
        })
    }
}

impl Order {
    /// What it keeps from the other orders of its tick. An instant release frees as soon as it is paid.
    pub(crate) fn held_under_way(&self) -> &Amounts {
        const NOTHING: &Amounts = &Vec::new();
        if self.releases.is_some() && self.time == 0 { NOTHING } else { &self.holds }
    }

    /// An action that takes this long and does nothing.
    pub(crate) fn plain(name: String, time: u32) -> Self {
        Self {
            name,
            labels: Labels::default(),
            show: true,
            item: None,
            time,
            cost: Vec::new(),
            gives: Vec::new(),
            uses: Vec::new(),
            holds: Vec::new(),
            requires: Vec::new(),
            limit: None,
            growth: None,
            releases: None,
            levels: Vec::new(),
        }
    }
}
