//! A checked game.

use warcouncil_text::closest;

use crate::memo::Memo;
use crate::time::parse_time;
use crate::{Clock, Item, ItemId, Number, Order, OrderId, Rules, RulesErrors, Tick, TimeError};

/// Amounts of items, each in its item's units (see [`Item::scale`]). No item comes twice.
///
/// No amount is zero, but for the least that is asked of a [`Sum`](crate::Sum) that can be negative.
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

impl Goal {
    /// An objective as the rules would write it.
    pub fn value(&self, objective: i128) -> Number {
        match *self {
            Self::Maximize { denominator, .. } => Number::ratio(objective, denominator),
            Self::Reach { .. } => objective.into(),
        }
    }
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
    pub(crate) tie_break: Option<Goal>,
    pub(crate) supply: Option<ItemId>,
    /// How many units of work an order does in a tick, unless it is sped. Every pace is a whole number of them.
    pub(crate) work_scale: i128,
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

    /// The items that can be ordered, then the actions, then the releases.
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

    /// The goal's `then`: a [`Goal::Maximize`] that chooses among the best plans, by the stock at their end.
    pub fn tie_break(&self) -> Option<&Goal> {
        self.tie_break.as_ref()
    }

    /// The item that the rules' `clock` names: players tell the time by how much of it is
    /// [occupied](crate::State::occupied).
    pub fn supply(&self) -> Option<ItemId> {
        self.supply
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
        self.goal.value(objective)
    }

    /// Reads a time such as `15`, `120h`, `30 days` or `3:26`.
    ///
    /// # Errors
    /// If it is no time, or no whole number of this game's ticks.
    pub fn parse_time(&self, text: &str) -> Result<Tick, TimeError> {
        parse_time(text, self.clock)
    }

    /// The time, cost and so on of `order` after `earlier` ones of its name. They differ only from level to level.
    pub fn terms(&self, order: OrderId, earlier: i128) -> &Order {
        let order = &self[order];
        let Some(last) = order.levels.len().checked_sub(1) else { return order };
        let first = order.levels.len() as i128 - order.limit.unwrap_or(0);
        &order.levels[first.saturating_add(earlier).clamp(0, last as i128) as usize]
    }

    /// The cost of one `order` after `earlier` ones of its name, or `None` past the range of `i128`.
    ///
    /// With `growth`, each price but the first is `cost × growth^earlier`, rounded up to a whole number of its item.
    pub fn price(&self, order: OrderId, earlier: i128) -> Option<Amounts> {
        let Order { cost, growth, .. } = self.terms(order, earlier);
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
        let cost = self.terms(order, earlier).cost.iter();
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
