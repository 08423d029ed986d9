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
        progress.improve(&siege, &archive, rounds, clock);
        *kill = Some(report(&siege, &archive, noted, progress, kill.take()));
    };
    let mut searches = vec![Default::default(); cases.len()];
    if let ([case], [search]) = (cases, &mut searches[..]) {
        advance(case, search, usize::MAX);
    }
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
    let unchanged = earlier.filter(|kill| kill.attacks.iter().map(|odds| &odds.attack).eq(&progress.attacks));
    let played = |attacks| Ok(Kill { warnings: siege.warnings(noted), ..replay(siege, archive, attacks)? });
    let kill = match unchanged.map_or_else(|| played(&progress.attacks), Ok) {
        Ok(kill) => kill,
        Err(error) => {
            debug_assert!(matches!(error, Error::FightTooLarge { .. }), "the search plays by the rules: {error}");
            return played(&[]).expect("doing nothing is always allowed");
        }
    };
    // The two work the chance out in different ways. Should they ever disagree, nothing is claimed.
    let agrees = (kill.chance - progress.chance()).abs() < 1e-9;
    debug_assert!(agrees, "the search and the replay agree");
    match progress.is_proved() {
        _ if !agrees => Kill { proof: Proof::Feasible, bound: 1.0, ..kill },
        true => Kill { proof: Proof::Optimal, bound: kill.chance, ..kill },
        false => Kill { proof: Proof::Feasible, bound: progress.bound.clamp(kill.chance, 1.0), ..kill },
    }
}
