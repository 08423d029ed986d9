//! The searches of one question, on all threads and within one limit.

use rayon::prelude::*;

use super::answer::{Kill, Proof};
use super::archive::Archive;
use super::progress::Progress;
use super::replay::replay;
use super::siege::Siege;
use crate::limits::Clock;
use crate::scene::PieceId;
use crate::{Error, Limits};

/// How many rounds each search gets before any gets more. Nearly all need no more.
const FIRST_ROUNDS: usize = 2;
/// The share of the time, in percent, after which searches that have not begun get only one round at first.
const HURRY_AFTER: u32 = 40;
/// The share of the time for searching. The rest is for playing the sequences that were found.
const SEARCH_SHARE: u32 = 95;

/// The best sequence for each case's siege. The searches advance in step, so that a hard one cannot use up the others'
/// time. They share nothing but fights, so threads change no result. `unsearched` answers for a case that there was no
/// time even to set up.
pub(super) fn search_all<T: Sync>(
    cases: &[T],
    siege: impl Fn(&T) -> Siege + Sync,
    unsearched: impl Fn(&T) -> Kill,
    noted: &[PieceId],
    limits: &Limits,
) -> Vec<Kill> {
    let (leisure, clock) = (Clock::start(limits, HURRY_AFTER), Clock::start(limits, SEARCH_SHARE));
    let archive = Archive::default();
    let advance = |case: &T, (progress, kill): &mut (Progress, Option<Kill>), rounds: usize| {
        let siege = siege(case);
        progress.improve(&siege, &archive, if cases.len() == 1 { usize::MAX } else { rounds }, clock);
        *kill = Some(report(&siege, &archive, noted, progress, kill.take()));
    };
    let mut searches: Vec<(Progress, Option<Kill>)> = vec![Default::default(); cases.len()];
    loop {
        let open: Vec<_> = cases.iter().zip(&mut searches).filter(|(_, search)| !search.0.is_finished()).collect();
        if open.is_empty() {
            break;
        }
        open.into_iter().par_bridge().for_each(|(case, search)| match search.1 {
            None if clock.with_grace().check().is_ok() => {
                advance(case, search, if leisure.check().is_ok() { FIRST_ROUNDS } else { 1 })
            }
            Some(_) if clock.check().is_ok() => advance(case, search, search.0.rounds + 1),
            _ => search.0.give_up(),
        });
    }
    cases.iter().zip(searches).map(|(case, search)| search.1.unwrap_or_else(|| unsearched(case))).collect()
}

fn report(siege: &Siege, archive: &Archive, noted: &[PieceId], progress: &Progress, earlier: Option<Kill>) -> Kill {
    let played = |attacks| replay(siege, archive, noted, attacks);
    let unchanged = earlier.as_ref().filter(|kill| kill.attacks.iter().map(|odds| &odds.attack).eq(&progress.attacks));
    let kill = unchanged.cloned().map_or_else(|| played(&progress.attacks), Ok).unwrap_or_else(|error| {
        let is_excused = matches!(error, Error::FightTooLarge { .. }) || progress.chance().is_none();
        debug_assert!(is_excused, "the search plays by the rules: {error}");
        played(&[]).expect("doing nothing is always allowed")
    });
    // The two work the chance out in different ways. Should they ever disagree, nothing is claimed.
    let agrees = progress.chance().is_some_and(|chance| (kill.chance - chance).abs() < 1e-9);
    debug_assert!(agrees || progress.chance().is_none() || kill.attacks.is_empty(), "the search and the replay agree");
    if agrees && progress.is_proved() {
        return Kill { proof: Proof::Optimal, bound: kill.chance, ..kill };
    }
    // A sketch may be better than what a search has found when it is stopped.
    let kill = earlier.filter(|earlier| earlier.chance > kill.chance).unwrap_or(kill);
    Kill { proof: Proof::Feasible, bound: if agrees { progress.bound.clamp(kill.chance, 1.0) } else { 1.0 }, ..kill }
}
