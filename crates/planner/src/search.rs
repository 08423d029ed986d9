//! The searches that suit one problem, taking turns and sharing their best plan.

use crate::SolveError;
use crate::budget::{Budget, Work};
use crate::problem::{Incumbent, Problem};
use crate::program::{NoProgram, Program, Range};
use crate::tree::Tree;

/// How a search's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// No plan that is still wanted exists.
    Finished,
    Paused,
    /// It can do no more: it is out of memory, or cannot tell what remains.
    GaveUp,
}

/// A search that can be paused and taken up again.
pub trait Search {
    /// Searches for about `work`, and offers `incumbent` each plan that it finds.
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Turn;

    /// Proved: no plan that is still wanted is worth more.
    fn bound(&self) -> i128;
}

pub struct Portfolio<'game> {
    pub problem: Problem<'game>,
    pub incumbent: Incumbent,
    pub asked: i128,
    searches: Vec<Box<dyn Search>>,
    finished: bool,
}

impl<'game> Portfolio<'game> {
    pub fn new(problem: Problem<'game>, incumbent: Incumbent, budget: &Budget) -> Result<Self, SolveError> {
        let mut portfolio = Self { asked: incumbent.wanted, problem, incumbent, searches: Vec::new(), finished: false };
        portfolio.incumbent.offer(&portfolio.problem, portfolio.problem.plan([]));
        match Program::build(&portfolio.problem, portfolio.incumbent.wanted) {
            Ok(program) => portfolio.searches.push(Box::new(Tree::new(&portfolio.problem, program, budget)?)),
            Err(NoProgram::Infeasible) => portfolio.finished = true,
            Err(NoProgram::TooLarge) => {}
        }
        Ok(portfolio)
    }

    pub fn advance(&mut self, work: Work, budget: &Budget) -> Result<Turn, SolveError> {
        for search in &mut self.searches {
            if !self.finished && !self.incumbent.is_satisfied() {
                self.finished = search.advance(&self.problem, &mut self.incumbent, work, budget) == Turn::Finished;
            }
        }
        Ok(if self.finished || self.incumbent.is_satisfied() {
            Turn::Finished
        } else if self.searches.is_empty() {
            Turn::GaveUp
        } else {
            Turn::Paused
        })
    }

    /// A value that no plan exceeds, if one is known.
    pub fn bound(&self) -> Option<i128> {
        let open = self.searches.iter().map(|search| search.bound()).min().filter(|&bound| bound < Range::ENDLESS)?;
        Some(open.max(self.incumbent.wanted - 1))
    }
}
