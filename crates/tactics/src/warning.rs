//! Doubts about an answer.

use crate::{Hex, Note};

/// What carries a rule that is not modelled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The scenario.
    Scenario,
    /// The terrain with this code.
    Terrain(String),
    /// The unit on this hex, or one of its weapons.
    Unit(Hex),
}

/// A rule that is not modelled and may change the answer that it comes with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Warning {
    /// What carries the rule.
    pub source: Source,
    /// The rule.
    pub note: Note,
}
