//! Solves the variants side by side, and passes plans between neighbours.
//!
//! Each is first searched alone, for a set amount of work. Those left unproved are searched again from the plans that
//! they and their neighbours had then. What a search starts from thus never depends on which thread was first.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use warcouncil_economy::Game;
use web_time::Instant;

use super::{Answer, Grid, Variant};
use crate::analysis::sign;
use crate::budget::{Work, thread_count};
use crate::questions::solve::solve_within;
use crate::questions::starts::replayed;
use crate::{Found, Limit, Options, Outcome, SolveError};

/// The first search of a variant has one part in this many of the time limit, counted as work, and no more than that.
const FIRST_SEARCH_PARTS: u128 = 5;
const LONGEST_FIRST_SEARCH: Work = 2_000_000;

/// The result of every variant. `done` is called as each is finished with.
pub fn solve_all(grid: &Grid, options: &Options, done: &(impl Fn() + Sync)) -> Vec<Variant> {
    let share = options.time_limit.map_or(u128::MAX, |limit| limit.as_micros() / FIRST_SEARCH_PARTS);
    let work = share.clamp(1, LONGEST_FIRST_SEARCH.into()) as Work;
    let search_alone = |index: usize, options: &Options| {
        let started = Instant::now();
        let variant = search(grid, index, options, work);
        if !is_open(&variant) {
            done();
        }
        (variant, started.elapsed())
    };
    let (mut variants, spent): (Vec<Variant>, Vec<Duration>) =
        in_parallel(&Vec::from_iter(0..grid.size), options, search_alone).into_iter().unzip();

    let open: Vec<usize> = (0..grid.size).filter(|&index| is_open(&variants[index])).collect();
    share_plans(grid, &mut variants);
    let search_again = |index: usize, options: &Options| {
        let mut options = options.clone();
        options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(spent[index]));
        let near = [index].into_iter().chain(grid.neighbours(index));
        options.starts.extend(near.filter_map(|other| variants[other].plan().cloned()));
        let variant = resume(grid, index, &variants[index], &options);
        done();
        variant
    };
    let improved = in_parallel(&open, options, search_again);
    for (index, variant) in open.into_iter().zip(improved) {
        variants[index] = variant;
    }
    variants
}

fn is_open(variant: &Variant) -> bool {
    matches!(variant.outcome, Ok(Outcome::Stopped { .. }))
}

fn search(grid: &Grid, index: usize, options: &Options, work: Work) -> Variant {
    let unsearched = |outcome| Variant {
        values: grid.values(index),
        outcome: Ok(outcome),
        answer: Answer::default(),
        change: None,
        changes_from: Vec::new(),
    };
    if options.is_cancelled() {
        return unsearched(Outcome::Stopped { best: None, bound: None, limit: Limit::Cancelled });
    }
    match grid.game(index) {
        Ok(game) => variant_of(grid, index, &game, solve_within(&game, options, work)),
        Err(_) => unsearched(Outcome::Infeasible),
    }
}

/// Searches a variant for the rest of its time, and keeps the better of the two bounds.
fn resume(grid: &Grid, index: usize, first: &Variant, options: &Options) -> Variant {
    let Ok(Outcome::Stopped { best, bound: first_bound, limit }) = first.outcome.clone() else { return first.clone() };
    if limit == Limit::Time {
        return first.clone();
    }
    let game = if options.is_cancelled() { None } else { grid.game(index).ok() };
    let Some(game) = game else {
        let outcome = Ok(Outcome::Stopped { best, bound: first_bound, limit: Limit::Cancelled });
        return Variant { outcome, ..first.clone() };
    };
    let outcome = solve_within(&game, options, Work::MAX).map(|outcome| match outcome {
        Outcome::Stopped { best, bound, limit } => {
            let tighter = bound.into_iter().chain(first_bound).min_by_key(|&bound| sign(&game) * bound);
            stopped(best, tighter, limit)
        }
        proved @ (Outcome::Optimal(_) | Outcome::Infeasible) => proved,
    });
    variant_of(grid, index, &game, outcome)
}

/// Gives each unproved variant the best of its neighbours' plans that is valid in it and better, until none is.
pub fn share_plans(grid: &Grid, variants: &mut [Variant]) {
    let mut waiting: BTreeSet<usize> = (0..grid.size).collect();
    while let Some(index) = waiting.pop_first() {
        let Ok(Outcome::Stopped { best, bound, limit }) = &variants[index].outcome else { continue };
        // After an interrupt there may be thousands that were never begun, and the user is waiting.
        if *limit == Limit::Cancelled && best.is_none() && bound.is_none() {
            continue;
        }
        let Ok(game) = grid.game(index) else { continue };
        let neighbours = grid.neighbours(index);
        let offers = neighbours.iter().filter_map(|&other| replayed(&game, variants[other].plan()?));
        let score_of = |found: &Found| sign(&game) * found.objective;
        let offer = offers.max_by_key(score_of);
        if offer.as_ref().map(score_of) > best.as_ref().map(score_of) {
            variants[index] = variant_of(grid, index, &game, Ok(stopped(offer, *bound, *limit)));
            waiting.extend(neighbours);
        }
    }
}

/// The outcome of a search that was stopped, which is a proof after all if the plan meets the bound.
fn stopped(best: Option<Found>, bound: Option<i128>, limit: Limit) -> Outcome {
    match best {
        Some(found) if Some(found.objective) == bound => Outcome::Optimal(found),
        best => Outcome::Stopped { best, bound, limit },
    }
}

fn variant_of(grid: &Grid, index: usize, game: &Game, outcome: Result<Outcome, SolveError>) -> Variant {
    let answer = outcome.as_ref().map(|outcome| Answer::of(game, outcome)).unwrap_or_default();
    Variant { values: grid.values(index), outcome, answer, change: None, changes_from: Vec::new() }
}

/// Maps `indices` in order. `task` gets options with its share of the threads and of the memory.
fn in_parallel<T: Send>(indices: &[usize], options: &Options, task: impl Fn(usize, &Options) -> T + Sync) -> Vec<T> {
    let threads = thread_count(options);
    let workers = threads.min(indices.len()).max(1);
    let each =
        Options { threads: threads / workers, memory: options.memory / workers, progress: None, ..options.clone() };
    // Neighbours take similar times, so variants are handed out one by one and not in runs.
    let next = AtomicUsize::new(0);
    let work = || {
        let mine = std::iter::from_fn(|| indices.get(next.fetch_add(1, Ordering::Relaxed)));
        mine.map(|&index| (index, task(index, &each))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..workers).map(|_| scope.spawn(work)).collect();
        let mut results = work();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
