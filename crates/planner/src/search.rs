//! What the portfolio asks of every heuristic and prover.

use crate::budget::{Budget, Work};
use crate::model::{Incumbent, Problem};

/// How a search's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No plan that is still wanted exists.
    Finished,
    Paused,
    /// It can do no more, though another search may: it is out of memory or of digits, or cannot tell what remains.
    GaveUp,
    /// The game's amounts grow past what any search can count.
    Endless,
}

/// A search that can be paused and taken up again.
pub trait Search: Send {
    /// Searches for about `work`, offers `incumbent` each plan that it finds, and adds what it did to `budget`.
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status;

    /// Proved: no plan that is still wanted scores more.
    fn bound(&self) -> i128;
}
