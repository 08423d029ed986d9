//! Search over the list of orders, each placed as early as it can be. It suits games of many ticks and few orders.

mod bound;
mod enumerate;
mod opportunity_cost;

use crate::heuristics::Annealing;
pub use enumerate::ListSearch;

use crate::budget::{Budget, Work};
use crate::model::UNBOUNDED;
use crate::model::{CompiledRules, Terms};
use crate::model::{Incumbent, Problem};
use crate::search::{Search, Status};

/// What a list of orders is for.
pub enum Aim {
    /// The highest value at the machine's last tick.
    Most,
    /// The earliest tick, not before `from`, at which `amounts` are held.
    Earliest { amounts: Terms, from: u32 },
}

/// The tables for searching a problem's lists, if its incomes are steady between events.
pub fn machine_for(problem: &Problem) -> Option<CompiledRules> {
    CompiledRules::new(problem).ok().filter(|machine| !machine.is_chained())
}

fn amount_of(terms: &[(usize, i64)], item: usize) -> i64 {
    terms.iter().find(|term| term.0 == item).map_or(0, |term| term.1)
}

impl Search for Annealing {
    fn advance(&mut self, problem: &Problem, incumbent: &mut Incumbent, work: Work, budget: &Budget) -> Status {
        self.walk(work, budget).into_iter().for_each(|plan| _ = incumbent.offer(problem, plan));
        Status::Paused
    }

    fn bound(&self) -> i128 {
        UNBOUNDED
    }
}
