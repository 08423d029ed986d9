//! The review of a whole game.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use warcouncil_tactics::{Deed, History, Limits, SideId, Step};

use crate::attacks::{missed_kills, worse_attacks};
use crate::exposure::{Exposure, exposed_units};
use crate::luck::{fights, luck};
use crate::standing::standings;
use crate::turn::Turn;
use crate::{Luck, Mistake, Standing, Swing};

/// What costs less, in gold, is not worth a player's time.
const LEAST_COST: f64 = 1.0;
const SWINGS: usize = 5;
/// For each search. One that is cut short can only hide a mistake, since a better play counts by the chance that was
/// found, and the player's own by its bound.
const SEARCH_TIME: Duration = Duration::from_millis(500);
/// The same for best play, which on a crowded board uses all the time that it gets.
const BEST_PLAY_TIME: Duration = Duration::from_millis(100);

/// What to review.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// The one side to review. Default: all.
    pub side: Option<SideId>,
    /// The most mistakes for each side. Default: 3.
    pub mistakes: usize,
    /// Soon after this becomes true, the turns that are left are passed over.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { side: None, mistakes: 3, cancel: None }
    }
}

/// The luck and the mistakes of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// For each side that has had a turn, in order.
    pub luck: Vec<Luck>,
    /// Who stood better. The review of one side has only what that side could see, and so nothing under fog or shroud.
    pub standings: Vec<Standing>,
    /// The fights that went furthest from their average, furthest first.
    pub swings: Vec<Swing>,
    /// The costliest first.
    pub mistakes: Vec<Mistake>,
    /// How many fights are left out of the luck, as too large to work out.
    pub fights_left_out: usize,
    /// Whether every turn was searched for mistakes.
    pub is_complete: bool,
}

/// Reviews a game on the current [rayon](https://docs.rs/rayon) pool. `progress` hears the share that is done.
pub fn review(history: &History, options: &ReviewOptions, progress: &(dyn Fn(f64) + Sync)) -> Review {
    let is_reviewed = |side: &SideId| options.side.is_none_or(|own| own == *side);
    let sides: BTreeSet<SideId> = history.steps().iter().map(|step| step.moment.side).filter(is_reviewed).collect();
    let (mut fights, fights_left_out) = fights(history);
    fights.retain(|fight| sides.iter().any(|&side| fight.involves(side)));
    let mut swings: Vec<Swing> =
        fights.iter().filter_map(|fight| fight.swing()).filter(|it| it.gain >= LEAST_COST).collect();
    swings.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    swings.truncate(SWINGS);

    let [limits, best_play_limits] = &[SEARCH_TIME, BEST_PLAY_TIME].map(|time| {
        let mut limits = Limits::time(time);
        limits.cancel.clone_from(&options.cancel);
        limits
    });
    let is_cancelled = || options.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed));
    let all: Vec<&[Step]> = history.steps().chunk_by(|_, next| !matches!(next.deed, Deed::TurnBegins)).collect();
    let turns = all.iter().zip(1..).map(|(steps, number)| Turn {
        steps,
        is_whole: number < all.len(),
        limits,
        best_play_limits,
    });
    let turns: Vec<Turn> = turns.filter(|turn| options.mistakes > 0 && sides.contains(&turn.side())).collect();
    let done = AtomicUsize::new(0);
    let search = |&turn: &Turn| {
        let found = if is_cancelled() { Vec::new() } else { mistakes(turn) };
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / turns.len() as f64);
        found
    };
    Review {
        luck: sides.iter().map(|&side| luck(side, &fights)).collect(),
        standings: standings(history, options.side),
        swings,
        mistakes: costliest(turns.par_iter().flat_map_iter(search).collect(), options.mistakes),
        fights_left_out,
        is_complete: !is_cancelled(),
    }
}

/// Those of one turn, with only the costliest about each unit.
fn mistakes(turn: Turn) -> Vec<Mistake> {
    let mut found = worse_attacks(turn);
    if turn.is_whole
        && let Some(end) = turn.view(turn.last()).map(|view| view.state())
        && let Some(exposure) = Exposure::new(turn, &end)
    {
        found.extend(exposed_units(turn, &end, &exposure));
        found.extend(missed_kills(turn, &end, &exposure));
    }
    found.retain(|mistake| mistake.cost >= LEAST_COST);
    found.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    let mut subjects = BTreeSet::new();
    found.retain(|mistake| subjects.insert(mistake.fault.subject()));
    found
}

fn costliest(mut mistakes: Vec<Mistake>, for_each_side: usize) -> Vec<Mistake> {
    mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    let mut counts = [0; 256];
    mistakes.retain(|mistake| {
        counts[usize::from(mistake.moment.side.0)] += 1;
        counts[usize::from(mistake.moment.side.0)] <= for_each_side
    });
    mistakes
}
