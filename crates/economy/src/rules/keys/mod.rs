//! The one table of the keys of a rules file. The reader's lists, the schema and [`is_time`] all come from it.

use std::sync::LazyLock;

use crate::Feature;

/// A kind of table in a rules file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Top,
    Item,
    Action,
    Deadline,
    Event,
    UnderWay,
    Goal,
    Then,
    Level,
    Tier,
}

/// The values of a sum's `count`, and of `round_times`.
pub(super) const COUNTS: &[&str] = &["kinds", "earned"];
pub(super) const ROUNDINGS: &[&str] = &["up"];

/// What a key's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The version of the format.
    Version,
    Text,
    Boolean,
    /// One of these texts.
    Choice(&'static [&'static str]),
    /// One text, or a table of texts by language.
    Labels,
    /// A whole number of ticks, or a text such as `30d`.
    Time,
    Number {
        least: i128,
    },
    Whole {
        least: i128,
    },
    /// Amounts of the items named, none negative. A fraction makes its item count in finer units.
    Amounts,
    /// The same, of either sign.
    SignedAmounts,
    /// The least amounts to hold, which may be negative for a sum.
    Least,
    /// Numbers of the items named, which makes those items indivisible.
    Counts,
    /// For each store named, an amount of the item that has the key. The stores become indivisible.
    Capacities,
    /// A factor of either sign for each item named.
    Weights,
    /// A factor for each item named, never negative.
    Factors,
    /// One table, such as `[goal]`.
    Table(Section),
    /// Tables by name, such as `[item.gold]`.
    Named(Section),
    /// A list of tables, such as `[[event]]`.
    List(Section),
}

/// What a key means for play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Nothing: it names, describes, or says how to read the file.
    Wording,
    /// It is part of what every game has, so every search must know it. Closed to new keys.
    Basic,
    /// A game that uses it may have these features, and has the first.
    Brings(&'static [Feature]),
}

/// Whether a table must have a key. Only the schema reads this: the reader asks for keys one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Optional,
    Required,
    RequiredIn(Section),
    /// At least one of the table's keys that are marked so.
    AnyOf,
    /// Exactly one of the table's keys that are marked so.
    OneOf,
}

#[derive(Debug)]
#[cfg_attr(not(test), expect(dead_code, reason = "some fields serve only the schema, which a test writes"))]
pub(super) struct Key {
    pub name: &'static str,
    pub sections: &'static [Section],
    pub kind: Kind,
    pub presence: Presence,
    pub meaning: Meaning,
    pub description: &'static str,
}

/// Every key, in the order in which messages and the schema list them.
#[rustfmt::skip]
pub(super) const KEYS: &[Key] = {
    use Feature as F;
    use Kind::*;
    use Meaning::{Basic, Brings, Wording};
    use Presence::{AnyOf, OneOf, Optional, Required, RequiredIn};
    use Section::{Action, Deadline, Event, Goal, Item, Level, Then, Tier, Top, UnderWay};
    const ORDER: &[Section] = &[Item, Action];
    const TERMS: &[Section] = &[Item, Action, Level];
    &[
        key("format", &[Top], Version, Optional, Wording,
            "The version of the rules format."),
        key("name", &[Top], Text, Optional, Wording,
            "The title of the game."),
        key("label", &[Top], Labels, Optional, Wording,
            "The title, by language."),
        key("about", &[Top], Labels, Optional, Wording,
            "Where the figures come from and what they assume."),
        key("tick", &[Top], Text, Optional, Wording,
            "The game time of one tick, such as \"8h\"."),
        key("round_times", &[Top], Choice(ROUNDINGS), Optional, Wording,
            "With \"up\", a time that falls between two ticks means the later one."),
        key("clock", &[Top], Text, Optional, Wording,
            "The item, such as supply, whose amount in use leads each line of a list of orders."),
        key("payout", &[Top], Time, Optional, Brings(&[F::Payout]),
            "Yields are paid every this many ticks."),
        key("item", &[Top], Named(Item), Required, Basic,
            "Everything that is counted. With `time`, an item can be ordered."),
        key("action", &[Top], Named(Action), Optional, Brings(&[F::Action]),
            "Orders that are no item, such as a trade."),
        key("deadline", &[Top], List(Deadline), Optional, Brings(&[F::Deadline]),
            "Amounts that the plan must hold at a tick."),
        key("event", &[Top], List(Event), Optional, Brings(&[F::Event]),
            "Changes of stock at a tick."),
        key("under_way", &[Top], List(UnderWay), Optional, Brings(&[F::UnderWay]),
            "Orders that were placed and paid for before tick 0."),
        key("goal", &[Top], Table(Goal), Required, Basic,
            "What makes one plan better than another."),

        key("plural", &[Item], Text, Optional, Wording,
            "What to call several of it in English. Without it, the name stays as it is."),
        key("start", &[Item], Number { least: 0 }, Optional, Basic,
            "The amount held at tick 0."),
        key("yields", &[Item, Level], SignedAmounts, Optional, Brings(&[F::Yields, F::Upkeep, F::ChainedYields]),
            "What each one adds at every payout. Negative is upkeep."),
        key("cap", &[Item], Capacities, Optional, Brings(&[F::Cap]),
            "Storage: how much of this item each of the items named holds."),
        key("yield_cap", &[Item], Capacities, Optional, Brings(&[F::YieldCap]),
            "As `cap`, but it only stops yields: deliveries may pass it."),
        key("draws", &[Item], Amounts, Optional, Brings(&[F::Draws]),
            "What each one takes at every payout. Those that find too little are idle."),
        key("tiers", &[Item], List(Tier), Optional, Brings(&[F::Tiers]),
            "Saturation: the count fills these in order, and the rest yield nothing."),
        key("boosts", &[Item], Factors, Optional, Brings(&[F::Boosts]),
            "While one of this is held, the yields and draws of the items named are multiplied."),
        key("speeds", &[Item], Factors, Optional, Brings(&[F::Speeds]),
            "Each one makes one order that uses the item named work this many times as fast."),
        key("holds", &[Item, Level], Amounts, Optional, Brings(&[F::Holds]),
            "What each one occupies, from its order until it is gone."),
        key("release", &[Item], Time, Optional, Brings(&[F::Release]),
            "Allows the order `release NAME`, which removes one and frees what it held after this time."),
        key("lasts", &[Item], Time, Optional, Brings(&[F::Lasts]),
            "Each one is gone this long after it arrives."),
        key("sum", &[Item], Weights, Optional, Brings(&[F::Sum]),
            "Makes this item a weighted sum of others."),
        key("count", &[Item], Choice(COUNTS), Optional, Brings(&[F::Kinds]),
            "What a sum counts in place of the stock: each kind that is held, or all that was ever earned."),
        key("levels", &[Item], List(Level), Optional, Brings(&[F::Levels]),
            "The terms of the first, the second and so on, which are built one after another."),

        key("per", &[Tier], Counts, Optional, Brings(&[F::Tiers]),
            "The places that each of the items named brings. The last tier may leave it out, and takes all the rest."),
        key("rate", &[Tier], Number { least: 0 }, Required, Brings(&[F::Tiers]),
            "The factor on the yields and draws of those in the tier."),

        key("label", ORDER, Labels, Optional, Wording,
            "What to call it in output."),
        key("show", ORDER, Boolean, Optional, Wording,
            "With false, tables and lists for people leave it out."),
        key("time", TERMS, Time, RequiredIn(Action), Basic,
            "Ticks from order to delivery. With 0 it is delivered at once."),
        key("cost", TERMS, Amounts, Optional, Brings(&[F::Cost]),
            "Paid when ordered."),
        key("gives", TERMS, Amounts, Optional, Brings(&[F::Gives]),
            "Received once, on delivery."),
        key("uses", TERMS, Counts, Optional, Brings(&[F::Uses]),
            "Occupied until delivery, per order."),
        key("requires", TERMS, Least, Optional, Brings(&[F::Requires]),
            "Held when ordering, and not consumed."),
        key("limit", ORDER, Whole { least: 0 }, Optional, Brings(&[F::Limit]),
            "The most orders of this name in a plan."),
        key("growth", ORDER, Number { least: 1 }, Optional, Brings(&[F::Growth]),
            "Each order multiplies the cost of the next by this; prices are rounded up."),

        key("at", &[Deadline], Time, Required, Brings(&[F::Deadline]),
            "When."),
        key("have", &[Deadline], Least, Required, Brings(&[F::Deadline]),
            "The least that must be held."),

        key("at", &[Event], Time, Required, Brings(&[F::Event]),
            "When."),
        key("lose", &[Event], Amounts, AnyOf, Brings(&[F::Loss]),
            "What it takes. The plan must hold this."),
        key("gain", &[Event], Amounts, AnyOf, Brings(&[F::Event]),
            "What it brings."),

        key("name", &[UnderWay], Text, Required, Brings(&[F::UnderWay]),
            "The item or action."),
        key("count", &[UnderWay], Whole { least: 1 }, Optional, Brings(&[F::UnderWay]),
            "How many. 1 if left out."),
        key("at", &[UnderWay], Time, Required, Brings(&[F::UnderWay]),
            "When they are delivered."),

        key("maximize", &[Goal], Weights, OneOf, Brings(&[F::Maximize, F::Penalty]),
            "The weights of the sum to make highest at `by`."),
        key("reach", &[Goal], Least, OneOf, Brings(&[F::Reach]),
            "The amounts to hold as early as can be."),
        key("by", &[Goal], Time, Required, Basic,
            "The horizon."),
        key("then", &[Goal], Table(Then), Optional, Brings(&[F::TieBreak]),
            "What chooses among the best plans."),
        key("maximize", &[Then], Weights, Required, Brings(&[F::TieBreak]),
            "The weights of the sum to make highest at the end of the plan."),
    ]
};

const fn key(
    name: &'static str,
    sections: &'static [Section],
    kind: Kind,
    presence: Presence,
    meaning: Meaning,
    description: &'static str,
) -> Key {
    Key { name, sections, kind, presence, meaning, description }
}

impl Section {
    const ALL: [Self; 10] = [
        Self::Top,
        Self::Item,
        Self::Action,
        Self::Deadline,
        Self::Event,
        Self::UnderWay,
        Self::Goal,
        Self::Then,
        Self::Level,
        Self::Tier,
    ];

    /// The keys that may stand in such a table.
    pub fn keys(self) -> impl Iterator<Item = &'static Key> {
        KEYS.iter().filter(move |key| key.sections.contains(&self))
    }

    pub fn key(self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.name == name)
    }

    /// The names of [`Self::keys`].
    pub fn names(self) -> &'static [&'static str] {
        static NAMES: LazyLock<[Vec<&str>; Section::ALL.len()]> =
            LazyLock::new(|| Section::ALL.map(|section| section.keys().map(|key| key.name).collect()));
        &NAMES[self as usize]
    }
}

/// Whether a key of an item has an effect only if the item can be ordered.
pub(super) fn needs_time(name: &str) -> bool {
    Section::Action.key(name).is_some_and(|key| key.meaning != Meaning::Wording)
}

/// The kind of value of the key with this name. Keys of one name have one kind, unless both are single
/// values other than times.
pub(super) fn kind_of(name: &str) -> Option<Kind> {
    KEYS.iter().find(|key| key.name == name).map(|key| key.kind)
}

/// Whether the value at the end of a path, such as `["item", "tent", "time"]`, is a time.
pub(super) fn is_time(path: &[&str]) -> bool {
    let mut section = Section::Top;
    let mut rest = path;
    while let [name, inner @ ..] = rest {
        // A path that is wrong is judged by its last key, so that the mistake reported is the path and not the value.
        let Some(key) = section.key(name) else {
            return path.last().and_then(|last| kind_of(last)) == Some(Kind::Time);
        };
        (section, rest) = match (key.kind, inner) {
            (Kind::Table(section), _) => (section, inner),
            (Kind::Named(section) | Kind::List(section), [_entry, inner @ ..]) => (section, inner),
            (kind, _) => return kind == Kind::Time && inner.is_empty(),
        };
    }
    false
}

/// The name of the first key that brings `feature`. [`Feature::Fractions`] has none: any amount may bring it.
pub(crate) fn key_that_brings(feature: Feature) -> Option<&'static str> {
    if feature == Feature::Instant {
        return Some("time = 0");
    }
    let brings_it = |key: &&Key| matches!(key.meaning, Meaning::Brings(features) if features.contains(&feature));
    KEYS.iter().find(brings_it).map(|key| key.name)
}

#[cfg(test)]
mod schema;
#[cfg(test)]
mod tests;
