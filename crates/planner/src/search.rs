//! The searches that suit one problem, taking turns and sharing their best plan.
//!
//! Which searches run, and their shares of the work, follow from the shape of the rules and never from the clock.

use crate::budget::{Budget, Work};
use crate::layers::Layers;
use crate::problem::{Incumbent, Problem};
use crate::program::{NoProgram, Program, Range};
use crate::sequence::{self, Aim, Annealing, Proof};
use crate::tree::Tree;
use crate::{Method, SolveError, tune};

/// How a search's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// No plan that is still wanted exists.
    Finished,
    Paused,
    /// It can do no more: it is out of memory, or cannot tell what remains.
    GaveUp,
    /// It met an amount too large for it.
    OutOfRange,
}

/// A search that can be paused and taken up again.
pub trait Search {
    /// Searches for about `work`, and offers `incumbent` each plan that it finds.
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Turn;

    /// Proved: no plan that is still wanted is worth more.
    fn bound(&self) -> i128;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Exhaustive,
    Layers,
    Tree,
    Annealing,
    Proof,
}

/// A search and its claim on the work. It is only set up at its first turn.
struct Member {
    kind: Kind,
    search: Option<Box<dyn Search>>,
    /// The member that is least far along goes next.
    along: Work,
    /// How far along a step of work takes it: the inverse of its share.
    pace: Work,
}

/// Which searches to run, each with how far along it starts and its pace.
pub type Lineup = Vec<(Kind, Work, Work)>;

pub fn lineup(problem: &Problem, method: Method) -> Lineup {
    match method {
        Method::Exhaustive => vec![(Kind::Exhaustive, 0, 1)],
        Method::Layers => vec![(Kind::Layers, 0, 1)],
        Method::Tree => vec![(Kind::Tree, 0, 1)],
        Method::Sequence => vec![(Kind::Proof, 0, 1), (Kind::Layers, 100_000, 1)],
        Method::Fast if problem.is_fine_grained() => {
            vec![
                (Kind::Annealing, 0, 1),
                (Kind::Proof, 5_000, 1),
                (Kind::Tree, 100_000, 2),
                (Kind::Layers, 200_000, 16),
            ]
        }
        Method::Fast if problem.has_few_choices() => vec![(Kind::Layers, 0, 1), (Kind::Tree, 100_000, 1)],
        Method::Fast => {
            let mut lineup =
                vec![(Kind::Tree, 0, 1), (Kind::Layers, tune!("LSTART", 50000.0) as u64, tune!("LPACE", 4.0) as u64)];
            lineup.extend(
                problem
                    .is_long()
                    .then_some([(Kind::Annealing, 500_000, 4), (Kind::Proof, 500_000, 8)])
                    .into_iter()
                    .flatten(),
            );
            lineup
        }
    }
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
    pub fn new(problem: Problem<'game>, mut incumbent: Incumbent, lineup: Lineup) -> Self {
        let asked = incumbent.wanted;
        let is_over = problem.first_tick() == problem.end;
        incumbent.offer(&problem, problem.plan([]));
        let members =
            lineup.into_iter().map(|(kind, along, pace)| Member { kind, search: None, along, pace }).collect();
        let bound = if is_over { -Range::ENDLESS } else { Range::ENDLESS };
        Self { problem, incumbent, asked, members, bound, is_out_of_range: false }
    }

    /// Gives the next search a turn of about `work`.
    pub fn advance(&mut self, work: Work, budget: &Budget) -> Result<Turn, SolveError> {
        let next = (0..self.members.len()).min_by_key(|&index| self.members[index].along);
        if let Some(index) = next.filter(|_| !self.is_finished()) {
            let turn = self.take_turn(index, work, budget)?;
            self.members[index].along += work * self.members[index].pace;
            if turn != Turn::Paused {
                let bound = self.members.remove(index).search.map_or(Range::ENDLESS, |search| search.bound());
                self.bound = if turn == Turn::Finished { -Range::ENDLESS } else { self.bound.min(bound) };
                self.is_out_of_range |= turn == Turn::OutOfRange;
            }
        }
        match self.members[..] {
            _ if self.is_finished() => Ok(Turn::Finished),
            [] if self.is_out_of_range => {
                Err(self.problem.free_order().map_or(SolveError::OutOfRange, SolveError::Unbounded))
            }
            [] => Ok(Turn::GaveUp),
            _ => Ok(Turn::Paused),
        }
    }

    fn is_finished(&self) -> bool {
        self.bound < self.incumbent.wanted || self.incumbent.is_satisfied()
    }

    fn take_turn(&mut self, index: usize, work: Work, budget: &Budget) -> Result<Turn, SolveError> {
        let Self { problem, incumbent, members, .. } = self;
        let search = match &mut members[index] {
            Member { search: Some(search), .. } => search,
            Member { search, kind, .. } => match set_up(*kind, problem, incumbent.wanted, budget)? {
                Ok(new) => search.insert(new),
                Err(turn) => return Ok(turn),
            },
        };
        Ok(search.advance(problem, incumbent, work, budget))
    }

    /// A value that no plan exceeds, if one is known.
    pub fn bound(&self) -> Option<i128> {
        let searches = self.members.iter().filter_map(|member| member.search.as_ref());
        let open = searches.map(|search| search.bound()).fold(self.bound, i128::min);
        (open < Range::ENDLESS).then(|| open.max(self.incumbent.wanted - 1))
    }
}

/// A new search, or how it ends before it begins.
fn set_up(
    kind: Kind,
    problem: &Problem,
    wanted: i128,
    budget: &Budget,
) -> Result<Result<Box<dyn Search>, Turn>, SolveError> {
    fn boxed(search: Option<impl Search + 'static>) -> Result<Box<dyn Search>, Turn> {
        search.map(|search| Box::new(search) as _).ok_or(Turn::OutOfRange)
    }
    Ok(match kind {
        Kind::Exhaustive | Kind::Layers => boxed(Layers::new(problem, kind == Kind::Exhaustive)),
        Kind::Annealing => boxed(sequence::machine_for(problem).map(|machine| Annealing::new(machine, Aim::Most))),
        Kind::Proof => boxed(sequence::machine_for(problem).map(|machine| Proof::new(machine, wanted))),
        Kind::Tree => match Program::build(problem, wanted) {
            Ok(program) => boxed(Some(Tree::new(problem, program, budget)?)),
            Err(NoProgram::Infeasible) => Err(Turn::Finished),
            Err(NoProgram::TooLarge) => Err(Turn::GaveUp),
        },
    })
}
