//! Rules that a loader met and could not express.

/// The part of the rules that something bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias("unmodelled rule"))]
pub enum Topic {
    /// Where units can go.
    Movement,
    /// Who can be seen.
    Sight,
    /// What happens in a fight.
    Combat,
    /// What happens to hit points between turns.
    Healing,
    /// What a unit can do in a sequence of attacks, but not the odds of one fight.
    Sequence,
    /// Anything after the present turn, but nothing in it.
    LaterTurns,
    /// Any of these.
    Anything,
}

/// A rule that is not modelled. It comes back as a [`Warning`](crate::Warning) on each answer that it may change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias("unmodelled rule"))]
pub struct Note {
    /// What it may change.
    pub topic: Topic,
    /// The name of the rule, such as that of an ability.
    pub rule: String,
    /// The part that is not understood, as its source spells it: a tag, a key or a formula. It may be empty.
    pub detail: String,
    /// Whether, as a unit's note, it may bear on the units beside that one too. Default: true.
    pub affects_neighbours: bool,
}

impl Note {
    /// A note on `rule`.
    #[must_use]
    pub fn new(topic: Topic, rule: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { topic, rule: rule.into(), detail: detail.into(), affects_neighbours: true }
    }
}
