//! Building rules in code. Each method writes the key of its own name. [`Rules::set`] writes any other.

use super::Rules;
use super::tree::{Node, Value};
use crate::Number;

impl Node {
    fn number(&mut self, key: &str, number: impl Into<Number>) {
        self.child(key).set(Value::Number(Ok(number.into())));
    }

    fn text(&mut self, key: &str, text: &str) {
        self.child(key).set(Value::Text(text.to_owned()));
    }
}

impl Rules {
    /// Gives the game a title.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.root.text("name", name);
        self
    }

    /// Says how long a tick lasts, such as `8h`.
    pub fn tick(&mut self, length: &str) -> &mut Self {
        self.root.text("tick", length);
        self
    }

    /// Pays yields only every so many ticks.
    pub fn payout(&mut self, ticks: u32) -> &mut Self {
        self.root.number("payout", ticks);
        self
    }

    /// The item of this name, which is added if it is new.
    pub fn item(&mut self, name: &str) -> ItemRules<'_> {
        ItemRules(self.root.child("item").child(name))
    }

    /// The action of this name, which is added if it is new. It has no `start`, `yields` or `cap`.
    pub fn action(&mut self, name: &str) -> ItemRules<'_> {
        ItemRules(self.root.child("action").child(name))
    }

    /// Demands that at least `amount` of `item` is held at tick `at`.
    pub fn deadline(&mut self, at: u32, item: &str, amount: impl Into<Number>) -> &mut Self {
        let deadline = self.root.child("deadline").append();
        deadline.number("at", at);
        deadline.child("have").number(item, amount);
        self
    }

    /// Adds an event at tick `at`.
    pub fn event(&mut self, at: u32) -> EventRules<'_> {
        let event = self.root.child("event").append();
        event.number("at", at);
        EventRules(event)
    }

    /// Starts the game with `count` orders of this name under way, to be delivered at tick `at`.
    pub fn under_way(&mut self, name: &str, count: u64, at: u32) -> &mut Self {
        let batch = self.root.child("under_way").append();
        batch.text("name", name);
        batch.number("count", count);
        batch.number("at", at);
        self
    }

    /// Adds a term to the sum to maximize, in place of any `reach` goal.
    pub fn maximize(&mut self, item: &str, weight: impl Into<Number>) -> &mut Self {
        self.goal_term("maximize", item, weight.into())
    }

    /// Adds an amount to reach, in place of any `maximize` goal.
    pub fn reach(&mut self, item: &str, amount: impl Into<Number>) -> &mut Self {
        self.goal_term("reach", item, amount.into())
    }

    /// Adds a term to the sum that chooses among the best plans: the goal's `then`.
    pub fn then_maximize(&mut self, item: &str, weight: impl Into<Number>) -> &mut Self {
        self.root.child("goal").child("then").child("maximize").number(item, weight);
        self
    }

    /// Sets the goal's horizon.
    pub fn by(&mut self, tick: u32) -> &mut Self {
        self.root.child("goal").number("by", tick);
        self
    }

    fn goal_term(&mut self, kind: &str, item: &str, amount: Number) -> &mut Self {
        self.choose_goal(kind);
        self.root.child("goal").child(kind).number(item, amount);
        self
    }
}

/// The rules of one item or action, being written.
#[derive(Debug)]
pub struct ItemRules<'rules>(&'rules mut Node);

impl ItemRules<'_> {
    /// What to call it in a language such as `zh`.
    pub fn label(self, language: &str, text: &str) -> Self {
        self.0.child("label").text(language, text);
        self
    }

    /// The amount held at tick 0.
    pub fn start(self, amount: impl Into<Number>) -> Self {
        self.number("start", amount)
    }

    /// What each one adds to `item` at every payout. Negative is upkeep.
    pub fn yields(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("yields", item, amount)
    }

    /// How much of this item each `store` holds.
    pub fn cap(self, store: &str, room: impl Into<Number>) -> Self {
        self.amount("cap", store, room)
    }

    /// Up to how much of this item, for each `store`, yields add to it.
    pub fn yield_cap(self, store: &str, room: impl Into<Number>) -> Self {
        self.amount("yield_cap", store, room)
    }

    /// What each one must take at a payout in order to yield.
    pub fn draws(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("draws", item, amount)
    }

    /// Adds a tier with this many `places` for each `store`, in which the item works at `rate`.
    pub fn tier(self, store: &str, places: u64, rate: impl Into<Number>) -> Self {
        let tier = self.0.child("tiers").append();
        tier.child("per").number(store, places);
        tier.number("rate", rate);
        self
    }

    /// Multiplies the yields and draws of `item` while one of this is held.
    pub fn boosts(self, item: &str, factor: impl Into<Number>) -> Self {
        self.amount("boosts", item, factor)
    }

    /// Makes one order that uses `tool` this many times as fast, for each one of this that is held.
    pub fn speeds(self, tool: &str, factor: impl Into<Number>) -> Self {
        self.amount("speeds", tool, factor)
    }

    /// What each one occupies, from its order until it is gone.
    pub fn holds(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("holds", item, amount)
    }

    /// Allows the order `release NAME`, which frees what one held after this many ticks.
    pub fn release(self, ticks: u32) -> Self {
        self.number("release", ticks)
    }

    /// For how many ticks each one stays.
    pub fn lasts(self, ticks: u32) -> Self {
        self.number("lasts", ticks)
    }

    /// Makes this item a sum, and adds a member to it.
    pub fn sum(self, member: &str, weight: impl Into<Number>) -> Self {
        self.amount("sum", member, weight)
    }

    /// Adds a level, whose own keys `write` gives.
    pub fn level(self, write: impl FnOnce(ItemRules<'_>) -> ItemRules<'_>) -> Self {
        write(ItemRules(self.0.child("levels").append()));
        self
    }

    /// Ticks from order to delivery. With this, an item can be ordered.
    pub fn time(self, ticks: u32) -> Self {
        self.number("time", ticks)
    }

    /// Paid when ordered.
    pub fn cost(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("cost", item, amount)
    }

    /// Received on delivery.
    pub fn gives(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("gives", item, amount)
    }

    /// Occupied until delivery.
    pub fn uses(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("uses", item, amount)
    }

    /// Held when ordering.
    pub fn requires(self, item: &str, amount: impl Into<Number>) -> Self {
        self.amount("requires", item, amount)
    }

    /// The most orders of this name in a plan.
    pub fn limit(self, orders: u64) -> Self {
        self.number("limit", orders)
    }

    /// The factor by which each order makes the next dearer.
    pub fn growth(self, factor: impl Into<Number>) -> Self {
        self.number("growth", factor)
    }

    fn number(self, key: &str, number: impl Into<Number>) -> Self {
        self.0.number(key, number);
        self
    }

    fn amount(self, key: &str, item: &str, amount: impl Into<Number>) -> Self {
        self.0.child(key).number(item, amount);
        self
    }
}

/// A timed event, being written.
#[derive(Debug)]
pub struct EventRules<'rules>(&'rules mut Node);

impl EventRules<'_> {
    /// What the event takes. The plan must hold it.
    pub fn lose(self, item: &str, amount: impl Into<Number>) -> Self {
        self.0.child("lose").number(item, amount);
        self
    }

    /// What the event brings.
    pub fn gain(self, item: &str, amount: impl Into<Number>) -> Self {
        self.0.child("gain").number(item, amount);
        self
    }
}
