//! The searches that suit one problem, taking turns and sharing their best plan.

use crate::SolveError;
use crate::budget::{Budget, Work};
use crate::heuristics::Annealing;
use crate::model::{Incumbent, Problem};
use crate::portfolio::schedule::{Kind, Share};
use crate::provers::beam::BeamSearch as Layers;
use crate::provers::lists::{self as sequence, Aim, ListSearch as Proof};
use crate::provers::mip::program::{NoProgram, Program, Range};
use crate::provers::mip::tree::Tree;

/// How a search's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No plan that is still wanted exists.
    Finished,
    Paused,
    /// It can do no more: it is out of memory, or cannot tell what remains.
    GaveUp,
    /// It met an amount too large for it, though maybe not for another search.
    OutOfRange,
    /// The game's amounts grow past what any search can count.
    Endless,
}

/// A search that can be paused and taken up again.
pub trait Search {
    /// Searches for about `work`, offers `incumbent` each plan that it finds, and adds what it did to `budget`.
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status;

    /// Proved: no plan that is still wanted is worth more.
    fn bound(&self) -> i128;
}

/// A search, which is only set up at its first turn.
struct Member {
    kind: Kind,
    share: Share,
    search: Option<Box<dyn Search>>,
}

pub struct Portfolio<'game> {
    pub problem: Problem<'game>,
    pub incumbent: Incumbent,
    /// The least value that was wanted at the start.
    pub asked: i128,
    members: Vec<Member>,
    /// The best bound of the searches that have left.
    bound: i128,
    is_out_of_range: bool,
}

impl<'game> Portfolio<'game> {
    pub fn new(mut problem: Problem<'game>, mut incumbent: Incumbent, lineup: Vec<(Kind, Share)>) -> Self {
        problem.memory /= lineup.len();
        let asked = incumbent.wanted;
        incumbent.offer(&problem, problem.plan([]));
        let members = lineup.into_iter().map(|(kind, share)| Member { kind, share, search: None }).collect();
        let bound = if problem.ticks() == 0 { -Range::INFINITY } else { Range::INFINITY };
        Self { problem, incumbent, asked, members, bound, is_out_of_range: false }
    }

    /// Gives the next search a turn of about `work`.
    pub fn advance(&mut self, work: Work, budget: &Budget) -> Result<Status, SolveError> {
        let next = (0..self.members.len()).min_by_key(|&index| self.members[index].share.along);
        if let Some(index) = next.filter(|_| !self.is_finished()) {
            let wanted = self.incumbent.wanted;
            let (turn, work) = budget.metered(|| self.take_turn(index, work, budget));
            // A turn that finds a better plan is cheap, so the search that does best gets the most.
            self.members[index].share.charge(if self.incumbent.wanted > wanted { work / 4 } else { work });
            match turn {
                Status::Paused => {}
                Status::Finished => self.bound = -Range::INFINITY,
                Status::Endless => return Err(self.problem.refusal()),
                Status::GaveUp | Status::OutOfRange => {
                    let search = self.members.remove(index).search;
                    self.bound = search.map_or(self.bound, |search| self.bound.min(search.bound()));
                    self.is_out_of_range |= turn == Status::OutOfRange;
                }
            }
        }
        match self.members[..] {
            _ if self.is_finished() => Ok(Status::Finished),
            [] if self.is_out_of_range => Err(self.problem.refusal()),
            [] => Ok(Status::GaveUp),
            _ => Ok(Status::Paused),
        }
    }

    fn is_finished(&self) -> bool {
        self.bound < self.incumbent.wanted || self.incumbent.is_satisfied()
    }

    fn take_turn(&mut self, index: usize, work: Work, budget: &Budget) -> Status {
        let Self { problem, incumbent, members, .. } = self;
        let search = match &mut members[index] {
            Member { search: Some(search), .. } => search,
            Member { search, kind, .. } => match set_up(*kind, problem, incumbent.wanted, budget) {
                Ok(new) => search.insert(new),
                Err(turn) => return turn,
            },
        };
        search.advance(problem, incumbent, work, budget)
    }

    /// A value that no plan exceeds, if one is known.
    pub fn bound(&self) -> Option<i128> {
        let searches = self.members.iter().filter_map(|member| member.search.as_ref());
        let open = searches.map(|search| search.bound()).fold(self.bound, i128::min);
        (open < Range::INFINITY).then(|| open.max(self.incumbent.wanted - 1))
    }
}

/// A new search, or how it ends before it begins.
fn set_up(kind: Kind, problem: &Problem, wanted: i128, budget: &Budget) -> Result<Box<dyn Search>, Status> {
    fn boxed(search: Option<impl Search + 'static>, otherwise: Status) -> Result<Box<dyn Search>, Status> {
        search.map(|search| Box::new(search) as _).ok_or(otherwise)
    }
    budget.work.add(20 + Work::from(problem.ticks()) / 10);
    match kind {
        Kind::Exhaustive | Kind::Layers => boxed(Layers::new(problem, kind == Kind::Exhaustive), Status::OutOfRange),
        Kind::Annealing => {
            boxed(sequence::machine_for(problem).map(|machine| Annealing::new(machine, Aim::Most)), Status::GaveUp)
        }
        Kind::Proof => boxed(Proof::new(problem, wanted), Status::GaveUp),
        Kind::Tree => {
            budget.work.add(2 * problem.columns().min(10_000) as Work);
            match Program::build(problem, wanted) {
                Err(NoProgram::Infeasible) => Err(Status::Finished),
                program => boxed(program.ok().map(Tree::new), Status::GaveUp),
            }
        }
    }
}
