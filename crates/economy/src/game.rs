//! A checked game.

use warcouncil_text::closest;

use crate::memo::Memo;
use crate::time::parse_time;
use crate::{Clock, Growth, ItemId, Number, OrderId, Rules, RulesErrors, Tick, TimeError};

/// Amounts of items, each in its item's units (see [`Item::scale`]). No item comes twice, and no amount is zero.
pub type Amounts = Vec<(ItemId, i128)>;

/// A text in several languages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels(pub(crate) Vec<(String, String)>);

impl Labels {
    /// The text for a language such as `zh` (which `zh-CN` also serves), else the text given for all languages.
    pub fn get(&self, language: &str) -> Option<&str> {
        let find = |wanted: &str| self.0.iter().find(|(tag, _)| tag.split(['-', '_']).next() == Some(wanted));
        find(language).or_else(|| find("")).map(|(_, text)| text.as_str())
    }

    /// The text in every language.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, text)| text.as_str())
    }
}

/// Anything counted: gold, supply, a building, a unit, a research.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Its name in the rules.
    pub name: String,
    /// What to call it in each language.
    pub labels: Labels,
    /// How many units make one of it. Every amount of it is a whole number of units.
    /// It is 1 for an item that yields, stores or is used.
    pub scale: i128,
    /// The amount held at tick 0. Never negative.
    pub start: i128,
    /// What each one adds at every payout. Negative is upkeep.
    pub yields: Amounts,
    /// Its stores, each with the (positive) units of this item that one of them holds.
    /// A store that has a cap of its own comes earlier in [`Game::items`].
    pub cap: Option<Amounts>,
}

/// Something that a plan can order: an item with a `time`, or an action. All its amounts are positive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    /// Its name in the rules.
    pub name: String,
    /// What to call it in each language.
    pub labels: Labels,
    /// The item of the same name, unless this is an action.
    pub item: Option<ItemId>,
    /// Ticks from order to delivery, at least 1.
    pub time: u32,
    /// Paid when ordered. With `growth` this is the first price: see [`Game::price`].
    pub cost: Amounts,
    /// Received on delivery, the item itself included.
    pub gives: Amounts,
    /// Occupied until delivery, per order.
    pub uses: Amounts,
    /// Held when ordering, before paying, whatever the count.
    pub requires: Amounts,
    /// The most orders of this name in a plan.
    pub limit: Option<i128>,
    /// How the price rises. `None` if it does not, as with a growth of 1 or no cost.
    pub growth: Option<Growth>,
}

/// Amounts that every plan must hold at a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deadline {
    /// From 1 to [`Game::by`].
    pub at: Tick,
    /// The least that must be held.
    pub have: Amounts,
}

/// A change of stock on arriving at a tick: after delivery, before the caps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// At least 1. It may be past the end of the plan.
    pub at: Tick,
    /// What is gained, less what is lost.
    pub change: Amounts,
}

/// Orders placed before tick 0: paid for, occupying their `uses`, and outside `limit` and `growth`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnderWay {
    /// What was ordered.
    pub order: OrderId,
    /// How many, at least 1.
    pub count: i128,
    /// When they are delivered: from 1 to the order's `time`.
    pub at: Tick,
}

/// What makes one plan better than another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The highest sum of weight × units held at [`Game::by`]. That sum is the plan's objective.
    Maximize {
        /// The weight of one unit of each item. It may be negative.
        weights: Amounts,
        /// What the objective is divided by to give the sum as the rules write it.
        denominator: i128,
    },
    /// The earliest tick, not before the last deadline, at which these amounts are held. That tick is the objective.
    Reach {
        /// The least that must be held.
        amounts: Amounts,
    },
}

/// Rules that have been checked, with every name resolved and every amount a whole number of units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(crate) name: Option<String>,
    pub(crate) labels: Labels,
    pub(crate) about: Labels,
    pub(crate) clock: Option<Clock>,
    pub(crate) payout: u32,
    pub(crate) items: Vec<Item>,
    pub(crate) orders: Vec<Order>,
    pub(crate) deadlines: Vec<Deadline>,
    pub(crate) events: Vec<Event>,
    pub(crate) under_way: Vec<UnderWay>,
    pub(crate) goal: Goal,
    pub(crate) by: Tick,
    pub(crate) memo: Memo,
}

impl Game {
    /// Reads and checks a rules file.
    ///
    /// # Errors
    /// Every mistake in it, each with its place.
    pub fn from_toml(text: &str) -> Result<Self, RulesErrors> {
        Rules::from_toml(text)?.check()
    }

    /// The game's title in a language, if it has one.
    pub fn title(&self, language: &str) -> Option<&str> {
        self.labels.get(language).or(self.name.as_deref())
    }

    /// Where the figures come from and what they assume.
    pub fn about(&self) -> &Labels {
        &self.about
    }

    /// The length of a tick, if the rules give one.
    pub fn clock(&self) -> Option<Clock> {
        self.clock
    }

    /// Yields are paid every this many ticks: in tick `t` if `t + 1` is a multiple of it.
    pub fn payout(&self) -> u32 {
        self.payout
    }

    /// The items, as the rules list them.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The items that can be ordered, then the actions.
    pub fn orders(&self) -> &[Order] {
        &self.orders
    }

    /// The id of every item.
    pub fn item_ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    /// The id of every order.
    pub fn order_ids(&self) -> impl Iterator<Item = OrderId> + use<> {
        (0..self.orders.len()).map(OrderId)
    }

    /// The deadlines, earliest first.
    pub fn deadlines(&self) -> &[Deadline] {
        &self.deadlines
    }

    /// The events, earliest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The orders under way at tick 0. The starting stock covers what they use.
    pub fn under_way(&self) -> &[UnderWay] {
        &self.under_way
    }

    /// What the plan is for.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The horizon: the tick at which a `maximize` goal is counted, or the latest for a `reach` goal.
    pub fn by(&self) -> Tick {
        self.by
    }

    /// The item with exactly this name.
    pub fn item_named(&self, name: &str) -> Option<ItemId> {
        self.items.iter().position(|item| item.name == name).map(ItemId)
    }

    /// The item that a person means by `text`: its name, or else a name or label in any letter case.
    pub fn find_item(&self, text: &str) -> Option<ItemId> {
        let wanted = text.trim().to_lowercase();
        let is_meant = |item: &Item| item.labels.texts().chain([&*item.name]).any(|one| one.to_lowercase() == wanted);
        self.item_named(text).or_else(|| self.items.iter().position(is_meant).map(ItemId))
    }

    /// The name of the item that `text` most likely misspells.
    pub fn nearest_item(&self, text: &str) -> Option<String> {
        closest(text, self.items.iter().map(|item| item.name.as_str()))
    }

    /// The order with exactly this name.
    pub fn order_named(&self, name: &str) -> Option<OrderId> {
        self.orders.iter().position(|order| order.name == name).map(OrderId)
    }

    /// `units` of an item as the rules would write the amount.
    pub fn amount(&self, item: ItemId, units: i128) -> Number {
        Number::ratio(units, self[item].scale)
    }

    /// An objective (see [`Goal`]) as the rules would write it.
    pub fn value(&self, objective: i128) -> Number {
        match self.goal {
            Goal::Maximize { denominator, .. } => Number::ratio(objective, denominator),
            Goal::Reach { .. } => objective.into(),
        }
    }

    /// Reads a time such as `15`, `120h`, `30 days` or `3:26`.
    ///
    /// # Errors
    /// If it is no time, or no whole number of this game's ticks.
    pub fn parse_time(&self, text: &str) -> Result<Tick, TimeError> {
        parse_time(text, self.clock)
    }

    /// The cost of one `order` after `earlier` ones of its name, or `None` past the range of `i128`.
    ///
    /// With `growth`, each price but the first is `cost × growth^earlier`, rounded up to a whole number of its item.
    pub fn price(&self, order: OrderId, earlier: i128) -> Option<Amounts> {
        let Order { cost, growth, .. } = &self[order];
        let growth = match growth {
            Some(growth) if earlier > 0 => growth,
            _ => return Some(cost.clone()),
        };
        let grown = |&(item, units): &(ItemId, i128)| {
            let whole = self.memo.price((order, item), *growth, self.amount(item, units), earlier)?;
            Some((item, whole.checked_mul(self[item].scale)?))
        };
        cost.iter().map(grown).collect()
    }

    /// The cost of `count` of `order` after `earlier` ones of its name, or `None` past the range of `i128`.
    pub(crate) fn total_price(&self, order: OrderId, earlier: i128, count: i128) -> Option<Amounts> {
        let cost = self[order].cost.iter();
        if self[order].growth.is_none() {
            return cost.map(|&(item, units)| Some((item, units.checked_mul(count)?))).collect();
        }
        // A count that is out of range fails at once.
        if count > 1 {
            self.price(order, earlier.checked_add(count - 1)?)?;
        }
        let mut total: Amounts = cost.map(|&(item, _)| (item, 0)).collect();
        for before in earlier..earlier.checked_add(count)? {
            for ((_, sum), (_, units)) in total.iter_mut().zip(self.price(order, before)?) {
                *sum = sum.checked_add(units)?;
            }
        }
        Some(total)
    }
}
