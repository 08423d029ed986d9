//! The past of a game: its moments, and what a side saw of each action.

use std::collections::HashMap;

use warcouncil_tactics::{Battle, Deed, Hex, History, Moment, SideId, Sight, Step};

use crate::Error;

/// A game from its start, as far as it could be followed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The game.
    pub history: History,
    /// Why it could not be followed further, if that is not its end.
    pub stop: Option<Explanation>,
}

/// Why something could not be read, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// In English.
    pub reason: String,
    /// The same, by a language such as `zh`.
    pub translations: HashMap<String, String>,
}

impl Explanation {
    /// A reason, with its translations by language.
    #[must_use]
    pub fn new(reason: String, translations: HashMap<String, String>) -> Self {
        Self { reason, translations }
    }
}

/// One step of a game, as far as the asking side saw it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The moment that it led to.
    pub moment: Moment,
    /// What was seen.
    pub seen: Seen,
}

/// What a side saw of a step. Units are given by the ids of their types.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Seen {
    TurnBegins,
    /// An end of the move at which the unit was not seen is none.
    #[non_exhaustive]
    Move {
        unit: String,
        from: Option<Hex>,
        to: Option<Hex>,
    },
    #[non_exhaustive]
    Attack {
        attacker: String,
        defender: String,
        battle: Box<Battle>,
    },
    #[non_exhaustive]
    Recruit {
        unit: String,
        at: Hex,
    },
    #[non_exhaustive]
    Recall {
        unit: String,
        at: Hex,
    },
}

impl Record {
    /// A game, and the reason why it stops short if it does.
    #[must_use]
    pub fn new(history: History, stop: Option<Explanation>) -> Self {
        Self { history, stop }
    }

    /// The error for a moment beyond the last that is known, if the game went on.
    pub(crate) fn unfollowed(&self) -> Option<Error> {
        self.stop.clone().map(|why| Error::Unfollowed { last: self.history.last().moment, why })
    }

    /// The index of the step that led to a moment.
    pub(crate) fn find(&self, when: Moment) -> Result<usize, Error> {
        let steps = self.history.steps();
        self.history.find(when).ok_or_else(|| {
            let (first, last) = (steps[0].moment, self.history.last().moment);
            if when > last
                && let Some(error) = self.unfollowed()
            {
                return error;
            }
            let of_turn = steps.iter().map(|step| step.moment).rfind(|it| (it.turn, it.side) == (when.turn, when.side));
            match of_turn {
                Some(moment) => Error::NoSuchAction { when, count: moment.action },
                None => Error::NoSuchMoment { when, first, last },
            }
        })
    }

    /// The steps up to an index, without those of which a side saw nothing.
    pub(crate) fn entries(&self, last: usize, side: SideId, sight: Sight) -> Vec<Entry> {
        let steps = &self.history.steps()[..=last];
        let mut entries = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let before = &steps[index.saturating_sub(1)];
            if let Some(seen) = seen(before, step, side, sight) {
                entries.push(Entry { moment: step.moment, seen });
            }
        }
        entries
    }
}

fn seen(before: &Step, step: &Step, side: SideId, sight: Sight) -> Option<Seen> {
    let type_at = |step: &Step, at: Hex| {
        // The view's state names its units without making a copy of each.
        let known = step.state.view(side, sight).ok()?.state();
        known.unit_at(at).map(|unit| unit.form.type_id.clone())
    };
    Some(match &step.deed {
        Deed::TurnBegins => Seen::TurnBegins,
        Deed::Move(walk) => {
            let (left, came) = (type_at(before, walk.from), type_at(step, walk.to));
            let (from, to) = (left.is_some().then_some(walk.from), came.is_some().then_some(walk.to));
            Seen::Move { unit: left.or(came)?, from, to }
        }
        Deed::Attack(battle) => {
            let [attacker, defender] = battle.engagement.hexes().map(|at| type_at(before, at));
            Seen::Attack { attacker: attacker?, defender: defender?, battle: battle.clone() }
        }
        Deed::Recruit(at) => Seen::Recruit { unit: type_at(step, *at)?, at: *at },
        Deed::Recall(at) => Seen::Recall { unit: type_at(step, *at)?, at: *at },
        _ => return None,
    })
}
