//! Rules that are not modelled, of which it is known when they act.

use super::{Condition, Note};

/// What a fighter must do for a [`Script`] to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trigger {
    /// It takes part in a fight.
    #[default]
    Fights,
    /// It strikes, whether it hits or not.
    Strikes,
    /// It dies in a fight.
    Dies,
    /// It moves before it attacks.
    Moves,
}

/// A rule that is not modelled, such as an event of a scenario. Its note comes back as a [`Warning`](crate::Warning)
/// only on answers about fights that can set it off.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Script {
    /// What to say of it.
    pub note: Note,
    /// What one of the fighters must do.
    pub trigger: Trigger,
    /// A test of that fighter, with its opponent as the other unit. It need only hold at some moment of the fight.
    pub condition: Condition,
}

impl Script {
    /// A script that runs in every fight.
    #[must_use]
    pub fn new(note: Note) -> Self {
        Self { note, trigger: Trigger::Fights, condition: Condition::Always }
    }
}
