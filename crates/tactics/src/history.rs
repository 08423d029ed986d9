//! A game that has been played: each action, and the state after it.

use std::fmt;

use crate::{Engagement, FightOutcome, Hex, Move, Note, Position, SetupError, SideId, State, Strike};

/// A point in a game: so many actions into a side's turn. With none, it is just after that side's income and healing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Moment {
    /// The turn's number.
    pub turn: u32,
    /// The side to move.
    pub side: SideId,
    /// The actions that it has made in this turn.
    pub action: u32,
}

impl Moment {
    /// A moment.
    #[must_use]
    pub fn new(turn: u32, side: SideId, action: u32) -> Self {
        Self { turn, side, action }
    }
}

/// `TURN:SIDE`, or after some actions `TURN:SIDE:ACTION`.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.turn, self.side)?;
        if self.action > 0 { write!(f, ":{}", self.action) } else { Ok(()) }
    }
}

/// An attack as it went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Battle {
    /// The fighters and their weapons.
    pub engagement: Engagement,
    /// The strikes, in order.
    pub strikes: Vec<Strike>,
    /// What they led to.
    pub outcome: FightOutcome,
}

impl Battle {
    /// Plays an attack with these dice.
    pub fn roll(engagement: Engagement, dice: &mut dyn crate::Dice) -> Self {
        let mut strikes = Vec::new();
        let outcome = engagement.roll(dice, |strike| strikes.push(strike));
        Self { engagement, strikes, outcome }
    }
}

/// What was done in one step of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Deed {
    /// A side's turn began.
    TurnBegins,
    /// A unit moved.
    Move(Move),
    /// A unit attacked, and the fighters took the levels that they had earned.
    Attack(Box<Battle>),
    /// A unit was recruited on this hex.
    Recruit(Hex),
    /// A unit was recalled to this hex.
    Recall(Hex),
}

/// One step of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The moment that it led to.
    pub moment: Moment,
    /// What was done.
    pub deed: Deed,
    /// The state afterwards.
    pub state: State,
}

/// A game as far as it is known. It begins with the beginning of a turn.
#[derive(Clone, Debug)]
pub struct History {
    steps: Vec<Step>,
    notes: Vec<Note>,
}

impl History {
    /// A game of which only the beginning of one turn is known.
    #[must_use]
    pub fn new(first: State) -> Self {
        let mut history = Self { steps: Vec::new(), notes: Vec::new() };
        history.push(Deed::TurnBegins, first);
        history
    }

    /// Adds what was done next, and the state that it led to.
    pub fn push(&mut self, deed: Deed, state: State) {
        let action = if matches!(deed, Deed::TurnBegins) { 0 } else { self.last().moment.action + 1 };
        self.steps.push(Step { moment: Moment::new(state.turn(), state.to_move(), action), deed, state });
    }

    /// Adds a doubt about the whole game, which each of its [positions](Self::position) then has.
    pub fn add_note(&mut self, note: Note) {
        self.notes.push(note);
    }

    /// The steps, in order. There is at least one, and the first is no action.
    #[must_use]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The latest step.
    #[must_use]
    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// The index of the step that led to a moment.
    #[must_use]
    pub fn find(&self, moment: Moment) -> Option<usize> {
        self.steps.iter().position(|step| step.moment == moment)
    }

    /// The game up to the step with this index.
    #[must_use]
    pub fn until(&self, last: usize) -> Self {
        Self { steps: self.steps[..=last.min(self.steps.len() - 1)].to_vec(), notes: self.notes.clone() }
    }

    /// The position after one of its steps.
    ///
    /// # Errors
    /// If play has led past one of the limits of a position.
    pub fn position(&self, step: &Step) -> Result<Position, SetupError> {
        let mut setup = step.state.to_setup();
        setup.notes.extend(self.notes.iter().cloned());
        Position::new(setup)
    }
}
