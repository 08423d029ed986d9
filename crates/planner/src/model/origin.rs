//! The state that all problems of one call start from.

use warcouncil_economy::{Features, Game, Plan, State, Tick};

use super::ceilings::Ceilings;
use super::prices::Prices;
use crate::{Options, Pruning, SolveError};

/// The games for which each pruning rule's argument has been checked.
const USEFULNESS: Features = Features::FORMAT_1;
const DOMINANCE: Features = Features::FORMAT_1;
const SEPARATE_BUDGETS: Features = Features::FORMAT_1;
const LEFT_SHIFT: Features = Features::FORMAT_1;
const OPPORTUNITY_COST: Features = Features::FORMAT_1;

/// A game after an opening.
pub struct Origin<'a> {
    pub game: &'a Game,
    pub features: Features,
    pub opening: Plan,
    pub start: State<'a>,
    pub options: &'a Options,
    /// The rules that the caller allows and that are sound for this game.
    pub pruning: Pruning,
    pub ceilings: Ceilings,
    /// Whether the replay jumps over waits.
    pub waits_are_quick: bool,
    pub(super) prices: Prices,
}

impl<'a> Origin<'a> {
    /// Plays the orders of `opening` that come before `at`.
    pub fn after(game: &'a Game, opening: &Plan, at: Tick, options: &'a Options) -> Result<Self, SolveError> {
        let kept = opening.before(at).iter().copied();
        if at > game.by() {
            game.replay(&Plan::new(at, kept.clone())).map_err(SolveError::Opening)?;
        }
        let opening = Plan::new(at.min(game.by()), kept);
        let mut start = State::new(game);
        start.play(&opening, opening.ticks()).map_err(SolveError::Opening)?;
        let features = game.features();
        let pruning = supported(options.pruning, features);
        let ceilings = Ceilings::new(game, &start, features);
        let (prices, waits_are_quick) = (Prices::new(game, &ceilings), game.waits_are_quick());
        Ok(Self { game, features, opening, start, options, pruning, ceilings, waits_are_quick, prices })
    }
}

fn supported(asked: Pruning, features: Features) -> Pruning {
    let Pruning { usefulness, dominance, purses, promptness, tolls, propagation, prices } = asked;
    Pruning {
        usefulness: usefulness && USEFULNESS.covers(features),
        dominance: dominance && DOMINANCE.covers(features),
        purses: purses && SEPARATE_BUDGETS.covers(features),
        promptness: promptness && LEFT_SHIFT.covers(features),
        tolls: tolls && OPPORTUNITY_COST.covers(features),
        // These two hold for any integer programme, whatever rules it was written from.
        propagation,
        prices,
    }
}
