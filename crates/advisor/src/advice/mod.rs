//! Advice for a whole turn. It proves nothing, so it may use guesses and quick odds.
//!
//! | Module | Job |
//! |---|---|
//! | `weights` | What things are worth |
//! | `atlas`, `field` | The board with its distances, and the units with their worth |
//! | `choices` | What each unit can do, and what each place is worth to it |
//! | `duel`, `offence` | Quick odds of one fight, and of a series of attacks |
//! | `reach`, `reply` | Where the enemy can get to after a plan, and what it can do there |
//! | `evaluator`, `search` | The worth of a plan, and the search for a good one |
//! | `recruit`, `sequence` | What to recruit, and in which sequence to play |
//! | `play` | A turn in our own simulator |

mod atlas;
mod choices;
mod duel;
mod evaluator;
mod field;

mod offence;
mod play;
mod reach;
mod recruit;
mod reply;
mod search;
mod sequence;
#[cfg(test)]
mod tests;
mod weights;

use std::fmt;

use warcouncil_tactics::{Hex, Move, View};
pub use weights::Weights;

use atlas::{Atlas, Cell};
pub(crate) use choices::POISON;
use choices::{Choice, Chooser};
use evaluator::{Evaluator, Order};
use field::Field;
pub(crate) use field::{price, promotion};
use search::Search;
use sequence::{Slot, sequence};

/// How the adviser judges, and for how long it thinks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AdviceOptions {
    /// The plans that it tries for each unit that can act. It never reads the clock, so its advice is always the same.
    pub work: u32,
    /// What it cares for.
    pub weights: Weights,
    /// How it judges what the enemy will do.
    pub threat: ThreatModel,
}

/// A way to judge the danger to a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreatModel {
    /// By the attacks that the enemy can make once all our units have moved.
    #[default]
    Reply,
    /// By the power projection of the game's own AI. It is there to be compared with.
    PowerProjection,
}

impl Default for AdviceOptions {
    fn default() -> Self {
        Self { work: 300, weights: Weights::default(), threat: ThreatModel::Reply }
    }
}

/// An attack on a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack {
    /// Where the attacker stands by then.
    pub unit: Hex,
    /// The defender.
    pub target: Hex,
    /// The attacker's weapon, from 0.
    pub weapon: usize,
    /// What it should become if it levels up: an index into its
    /// [`advancements`](warcouncil_tactics::Unit::advancements).
    pub advancement: Option<usize>,
}

/// One step of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TurnStep {
    /// A unit walks to a hex that is free by then.
    Move(Move),
    /// A unit attacks.
    Attack(Attack),
    /// The leader recruits.
    Recruit {
        /// An index into [`Setup::recruits`](warcouncil_tactics::Setup::recruits).
        choice: usize,
        /// The hex.
        at: Hex,
    },
}

/// What a unit was last told to do.
#[derive(Clone, Copy)]
struct Intent {
    from: Cell,
    to: Cell,
    /// The target's cell, and the weapon.
    attack: Option<(Cell, usize)>,
    rank: u8,
}

/// Plans turns. Keep it through a game: it remembers the board's distances, and goes on from its last plan.
#[derive(Default)]
pub struct Adviser {
    /// How it judges.
    pub options: AdviceOptions,
    atlas: Atlas,
    /// The number of the turn that was last planned, and that plan.
    last_turn: u32,
    last_plan: Vec<Intent>,
    /// The target of its first attack.
    focus: Option<Cell>,
}

impl fmt::Debug for Adviser {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Adviser").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Adviser {
    /// One that has seen no game yet.
    #[must_use]
    pub fn new(options: AdviceOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// The rest of the turn for the side of `view`, from what it sees. Empty if it is not to move.
    ///
    /// The steps are legal in their sequence as long as nobody dies. Ask again after each attack, since the dice
    /// change what is best.
    pub fn plan(&mut self, view: &View) -> Vec<TurnStep> {
        if view.side() != view.to_move() {
            return Vec::new();
        }
        let (state, Self { options, atlas, last_turn, last_plan, focus }) = (view.state(), self);
        atlas.update(view);
        let field = Field::new(view, &state, options.weights, atlas);
        let mut chooser = Chooser::new(&field, atlas);
        let choices: Vec<Vec<Choice>> = field.own.iter().map(|piece| chooser.choices(piece)).collect();
        let hints = if *last_turn == state.turn() { hints(&field, &choices, last_plan) } else { Vec::new() };
        let mut evaluator = Evaluator::new(&field, atlas, &choices, options.threat);
        // Most of a turn's first plan still holds after one fight.
        let work = if hints.is_empty() { 2 * options.work } else { options.work };
        let plan = Search::new(&mut evaluator).run(&hints, *focus, work);
        let intent = |(unit, order): (usize, &Order)| {
            let Choice { cell, assault, .. } = choices[unit][order.choice];
            let attack = assault.map(|it| (field.enemies[it.target].cell, it.duel.weapon));
            Intent { from: field.own[unit].cell, to: cell, attack, rank: order.rank }
        };
        (*last_turn, *last_plan) = (state.turn(), plan.iter().enumerate().map(intent).collect());
        let (mut steps, ends) = (Vec::new(), last_plan.iter().map(|intent| intent.to).collect::<Vec<_>>());
        for slot in sequence(&mut evaluator, &plan) {
            match slot {
                Slot::Step(step) => steps.push(step),
                Slot::Recruiting(castle) => steps.extend(recruit::recruits(&field, atlas, castle, &ends)),
            }
        }
        *focus = steps
            .iter()
            .find_map(|step| if let TurnStep::Attack(it) = step { Some(atlas.cell(it.target)) } else { None });
        steps
    }
}

/// The orders of an earlier plan that can still be given.
fn hints(field: &Field, choices: &[Vec<Choice>], intents: &[Intent]) -> Vec<(usize, Order)> {
    let hint = |intent: &Intent| {
        let at = |cell: Cell| field.own.iter().position(|piece| piece.cell == cell);
        let unit = at(intent.from).or_else(|| at(intent.to))?;
        let attack = |choice: &Choice| choice.assault.map(|it| (field.enemies[it.target].cell, it.duel.weapon));
        let choice = choices[unit].iter().position(|it| it.cell == intent.to && attack(it) == intent.attack)?;
        Some((unit, Order { choice, rank: intent.rank }))
    };
    intents.iter().filter_map(hint).collect()
}
