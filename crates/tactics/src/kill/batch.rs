//! The searches of one question, on all threads and within one limit.

use rayon::prelude::*;

use super::Case;
use super::answer::{Kill, Proof};
use super::approaches::Approaches;
use super::best::improve_all;
use super::fight_cache::FightCache;
use super::progress::Progress;
use super::replay::replay;
use super::settings::SearchSettings;
use crate::limits::Clock;
use crate::state::PieceId;
use crate::{Error, Limits, Play, View};

/// How many rounds a search gets before any gets more, if it begins within this share of the time, in percent. Nearly
/// all need no more. A later one gets one round.
const FIRST_ROUNDS: [(usize, u32); 2] = [(3, 20), (2, 40)];
/// The share of the time for searching. The rest is for playing the sequences that were found.
const SEARCH_SHARE: u32 = 95;
/// The share of the time, in percent, that fixed sequences get when the search for best play follows.
const FIXED_SHARE: u32 = 40;

/// The answer for one case.
pub(super) struct Searched {
    pub kill: Kill,
    /// See [`Progress::work`].
    pub work: u64,
}

/// One case's search, and its best answer so far.
#[derive(Clone, Default)]
struct Task {
    progress: Progress,
    kill: Option<Kill>,
}

/// The best sequence for each case, or its best play. The searches advance in step, so that a hard one cannot use up
/// the others' time. They share nothing but the cache of fights, so threads change no result. `unsearched` answers for
/// a case that there was no time even to set up.
pub(super) fn search_all<T: Sync>(
    cases: &[T],
    case: impl Fn(&T) -> Case + Sync,
    unsearched: impl Fn(&T) -> Kill,
    view: &View,
    limits: &Limits,
    settings: SearchSettings,
) -> Vec<Searched> {
    let share = if view.play == Play::Best { FIXED_SHARE } else { 100 };
    let clock = Clock::start(limits, SEARCH_SHARE * share / 100);
    let first_rounds = FIRST_ROUNDS.map(|(rounds, percent)| (rounds, Clock::start(limits, percent * share / 100)));
    let (fight_cache, noted, last) = (FightCache::default(), &view.noted, Clock::start(limits, SEARCH_SHARE));
    let advance = |id: &T, task: &mut Task| {
        let rounds = match task.kill {
            None if clock.extended(settings.grace).check().is_ok() => {
                first_rounds.iter().find(|(_, early)| early.check().is_ok()).map_or(1, |&(rounds, _)| rounds)
            }
            Some(_) if clock.check().is_ok() => task.progress.rounds + 1,
            None | Some(_) => return task.progress.give_up(),
        };
        let approaches = case(id).approaches(settings);
        task.progress.improve(&approaches, &fight_cache, if cases.len() == 1 { usize::MAX } else { rounds }, clock);
        task.kill = Some(report(&approaches, &fight_cache, noted, &task.progress, task.kill.take()));
    };
    let mut tasks = vec![Task::default(); cases.len()];
    loop {
        let open: Vec<_> = cases.iter().zip(&mut tasks).filter(|(_, task)| !task.progress.is_finished()).collect();
        if open.is_empty() {
            break;
        }
        open.into_iter().par_bridge().for_each(|(case, task)| advance(case, task));
    }
    let finish = |(id, task): (&T, &mut Task)| task.kill.take().unwrap_or_else(|| unsearched(id));
    let mut kills: Vec<Kill> = cases.iter().zip(&mut tasks).map(finish).collect();
    if view.play == Play::Best {
        kills = improve_all(cases, case, kills, &fight_cache, last, settings);
    }
    kills.into_iter().zip(tasks).map(|(kill, task)| Searched { kill, work: task.progress.work }).collect()
}

/// Replays the best sequence found, and adds what the search has proved about it.
fn report(
    approaches: &Approaches,
    fight_cache: &FightCache,
    noted: &[PieceId],
    progress: &Progress,
    earlier: Option<Kill>,
) -> Kill {
    let played = |attacks| replay(approaches, fight_cache, noted, attacks);
    let unchanged = earlier.as_ref().filter(|kill| kill.attacks.iter().map(|odds| &odds.attack).eq(&progress.attacks));
    let kill = unchanged.cloned().map_or_else(|| played(&progress.attacks), Ok).unwrap_or_else(|error| {
        let is_excused = matches!(error, Error::FightTooLarge { .. }) || progress.chance().is_none();
        debug_assert!(is_excused, "the search plays by the rules: {error}");
        played(&[]).expect("doing nothing is always allowed")
    });
    // The search and the replay work the chance out in different ways. Should they ever disagree, nothing is claimed.
    let agrees = progress.chance().is_some_and(|chance| (kill.chance - chance).abs() < 1e-9);
    debug_assert!(agrees || progress.chance().is_none() || kill.attacks.is_empty(), "the search and the replay agree");
    if agrees && progress.is_proved() {
        return Kill { proof: Proof::Optimal, bound: kill.chance, ..kill };
    }
    // A sketch may be better than what a search has found when it is stopped.
    let kill = earlier.filter(|earlier| earlier.chance > kill.chance).unwrap_or(kill);
    Kill { proof: Proof::Feasible, bound: if agrees { progress.bound.clamp(kill.chance, 1.0) } else { 1.0 }, ..kill }
}
