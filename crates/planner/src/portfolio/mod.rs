//! The scheduler: the searches that suit a problem take turns, and share their best plan and their best bound.
//!
//! The search goes in rounds. Each turn of a round starts from a copy of what is shared, and the results are merged in
//! a fixed order. Rounds are measured in work and never by the clock, so threads change nothing but the time.

mod horizons;
mod schedule;
mod share;
mod strategy;

use share::{Gain, Share};
pub use strategy::Strategy;

use crate::SolveError;
use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem, ScoredPlan, UNBOUNDED};
use crate::search::{Search, Status};

/// In a round shorter than this only one search has a turn, so an easy game pays for no other.
const SHORTEST_SHARED_ROUND: Work = 8_000;
const SHORTEST_TURN: Work = 1_000;
const LONGEST_ROUND: Work = 50_000;

/// A search, which is only set up at its first turn.
struct Member<'a> {
    strategy: Strategy,
    share: Share,
    search: Option<Box<dyn Search + 'a>>,
    has_left: bool,
}

/// What a member's turn came to.
struct Turn {
    status: Status,
    incumbent: Incumbent,
}

pub struct Portfolio<'a> {
    pub problem: Problem<'a>,
    pub incumbent: Incumbent,
    members: Vec<Member<'a>>,
    /// Whether the plain search is still in reserve.
    has_fallback: bool,
    work: Work,
}

impl<'a> Portfolio<'a> {
    /// The searches that the caller's method and the shape of the rules call for.
    pub fn new(problem: Problem<'a>, incumbent: Incumbent) -> Self {
        let shares = schedule::shares(&problem);
        Self::with_shares(problem, incumbent, shares)
    }

    /// As [`Self::new`], where only the bound is of use.
    pub fn without_annealing(problem: Problem<'a>, incumbent: Incumbent) -> Self {
        let mut shares = schedule::shares(&problem);
        shares.retain(|&(strategy, _)| strategy != Strategy::Annealing);
        Self::with_shares(problem, incumbent, shares)
    }

    /// One search alone, with no fallback.
    pub fn of(strategy: Strategy, problem: Problem<'a>, incumbent: Incumbent) -> Self {
        Self { has_fallback: false, ..Self::with_shares(problem, incumbent, vec![(strategy, Share::FULL)]) }
    }

    fn with_shares(mut problem: Problem<'a>, mut incumbent: Incumbent, mut shares: Vec<(Strategy, Share)>) -> Self {
        shares.retain(|(strategy, _)| strategy.supports(problem.origin.features));
        problem.memory /= shares.iter().filter(|(strategy, _)| strategy.is_prover()).count().max(1);
        if problem.ticks() == 0 {
            incumbent.offer(&problem, problem.plan([]));
            incumbent.bound = -UNBOUNDED;
        }
        let members = shares.into_iter().map(|(strategy, share)| Member::new(strategy, share)).collect();
        Self { has_fallback: problem.target.is_none(), problem, incumbent, members, work: 0 }
    }

    /// Plays rounds until the search ends, a limit is reached, or about `most_work` more is done.
    ///
    /// `listener` is told how things stand after each round but the last.
    pub fn run(&mut self, most_work: Work, budget: &Budget, listener: impl Fn(&Self)) -> Result<Status, SolveError> {
        let until = self.work.saturating_add(most_work);
        loop {
            // Rounds start short, so that an easy game is not held up by a search that does not suit it.
            let length = (self.work / 4).clamp(SHORTEST_TURN, LONGEST_ROUND).min(until - self.work);
            let (status, work) = budget.metered(|budget| self.play_round(length, budget));
            self.work += work;
            if status == Ok(Status::Paused) && budget.is_spent() {
                return Ok(self.stop());
            }
            if status != Ok(Status::Paused) || self.work >= until {
                return status;
            }
            listener(self);
        }
    }

    fn stop(&mut self) -> Status {
        if let Some(found) = self.incumbent.reserve.take() {
            self.incumbent.accept(found);
        }
        if self.incumbent.is_settled() { Status::Finished } else { Status::Paused }
    }

    /// A score that no plan exceeds, if one is known.
    pub fn bound(&self) -> Option<i128> {
        let Incumbent { bound, wanted, .. } = self.incumbent;
        (bound < UNBOUNDED).then_some(bound.max(wanted - 1))
    }

    fn play_round(&mut self, length: Work, budget: &Budget) -> Result<Status, SolveError> {
        if self.has_fallback && !self.members.iter().any(|member| member.strategy.is_prover()) {
            let now = self.members.iter().map(|member| member.share.along).min().unwrap_or(0);
            self.members.push(Member::new(Strategy::Plain, Share::FULL.starting_at(now)));
            self.has_fallback = false;
        }
        let mut is_endless = false;
        if !self.incumbent.is_settled() {
            let score_of = |found: &Option<ScoredPlan>| found.as_ref().map(|found| found.score);
            let known_sketches = self.incumbent.sketches.len();
            for Turn { status, mut incumbent } in self.take_turns(length, budget) {
                is_endless |= status == Status::Endless;
                self.incumbent.bound = self.incumbent.bound.min(incumbent.bound);
                self.incumbent.sketches.extend(incumbent.sketches.drain(known_sketches..));
                if score_of(&incumbent.reserve) > score_of(&self.incumbent.reserve) {
                    self.incumbent.reserve = incumbent.reserve;
                }
                if let Some(found) = incumbent.best {
                    self.incumbent.accept(found);
                }
            }
            self.members.retain(|member| !member.has_left);
        }
        if is_endless || (self.problem.has_overflowed() && !self.incumbent.is_satisfied()) {
            Err(self.problem.refusal())
        } else if self.incumbent.is_settled() {
            Ok(Status::Finished)
        } else if self.members.is_empty() && !self.has_fallback {
            Ok(Status::GaveUp)
        } else {
            Ok(Status::Paused)
        }
    }

    /// Stride scheduling: the member that is least far along goes `length` further, and the rest catch up with it.
    fn take_turns(&mut self, length: Work, budget: &Budget) -> Vec<Turn> {
        let Self { problem, incumbent, members, .. } = self;
        let Some(first) = (0..members.len()).min_by_key(|&index| members[index].share.along) else { return Vec::new() };
        let until = members[first].share.along_after(length);
        let mut turns = Vec::new();
        for (index, member) in members.iter_mut().enumerate() {
            let work = if index == first { length } else { member.share.work_until(until).min(2 * length) };
            if index == first || (length >= SHORTEST_SHARED_ROUND && work >= SHORTEST_TURN) {
                turns.push((member, work));
            }
        }
        budget.map(turns, || (), |(), (member, work)| member.take_turn(problem, incumbent.clone(), work, budget))
    }
}

impl<'a> Member<'a> {
    fn new(strategy: Strategy, share: Share) -> Self {
        Self { strategy, share, search: None, has_left: false }
    }

    fn take_turn(&mut self, problem: &Problem<'a>, mut incumbent: Incumbent, work: Work, budget: &Budget) -> Turn {
        let Incumbent { wanted, bound, .. } = incumbent;
        let (status, done) = budget.metered(|budget| {
            let search = match &mut self.search {
                Some(search) => search,
                None => match self.strategy.set_up(problem, wanted, budget) {
                    Ok(search) => self.search.insert(search),
                    Err(status) => return status,
                },
            };
            let status = search.advance(problem, &mut incumbent, work, budget);
            incumbent.bound = incumbent.bound.min(search.bound());
            status
        });
        let gain = match (incumbent.wanted > wanted, incumbent.bound < bound) {
            (true, _) => Gain::Plan,
            (false, true) => Gain::Bound,
            (false, false) => Gain::Nothing,
        };
        self.share.charge(done, gain);
        match status {
            Status::Finished => incumbent.bound = -UNBOUNDED,
            Status::GaveUp => self.has_left = true,
            Status::Paused | Status::Endless => {}
        }
        Turn { status, incumbent }
    }
}
