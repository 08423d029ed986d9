//! The searches by name: what each supports, and how it is set up.

use warcouncil_economy::Features;

use super::horizons::{HorizonBisection, HorizonScan, QuickExclusion};
use crate::budget::{Budget, Work};
use crate::heuristics::{self, Annealing};
use crate::model::Problem;
use crate::provers::beam::{self, BeamSearch};
use crate::provers::fluid::{self, FluidSearch};
use crate::provers::lists::{self, ListSearch};
use crate::provers::mip::program::{NoProgram, Program};
use crate::provers::mip::{self, tree::Tree};
use crate::provers::plain::PlainSearch;
use crate::search::{Search, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    // For any problem.
    Annealing,
    Fluid,
    // For a fixed horizon.
    Plain,
    Exhaustive,
    Beam,
    Lists,
    BranchAndBound,
    // For a target.
    QuickExclusion,
    HorizonBisection,
    HorizonScan,
}

impl Strategy {
    /// Whether the search is known to read every one of these features rightly. If not, it is left out.
    pub fn supports(self, features: Features) -> bool {
        let supported = match self {
            // The scan leaves the rules to a portfolio for each tick, which falls back on the plain search.
            Self::Plain | Self::HorizonScan => return true,
            Self::Annealing => heuristics::SUPPORTED,
            Self::Exhaustive | Self::Beam => beam::SUPPORTED,
            Self::Lists | Self::QuickExclusion | Self::HorizonBisection => lists::SUPPORTED,
            Self::Fluid => fluid::SUPPORTED,
            Self::BranchAndBound => mip::SUPPORTED,
        };
        supported.covers(features)
    }

    /// Whether the search can be left to settle a problem alone. The fluid relaxation bounds plans, but finds none.
    pub fn is_prover(self) -> bool {
        !matches!(self, Self::Annealing | Self::Fluid)
    }

    /// A new search, or how it ends before it begins.
    pub(super) fn set_up<'a>(
        self,
        problem: &Problem<'a>,
        wanted: i128,
        budget: &Budget,
    ) -> Result<Box<dyn Search + 'a>, Status> {
        budget.work.add(20 + Work::from(problem.ticks()) / 10);
        Ok(match self {
            Self::Annealing => Box::new(Annealing::new(problem).ok_or(Status::GaveUp)?),
            Self::Fluid => Box::new(FluidSearch::new(problem).ok_or(Status::GaveUp)?),
            Self::Plain => Box::new(PlainSearch::new(problem)),
            Self::Exhaustive => Box::new(BeamSearch::new(problem, true).ok_or(Status::GaveUp)?),
            Self::Beam => Box::new(BeamSearch::new(problem, false).ok_or(Status::GaveUp)?),
            Self::Lists => Box::new(ListSearch::new(problem, wanted).ok_or(Status::GaveUp)?),
            Self::BranchAndBound => {
                budget.work.add(2 * problem.columns().min(10_000));
                match Program::build(problem, wanted, budget) {
                    Ok(program) => Box::new(Tree::new(program)),
                    Err(NoProgram::Infeasible) => return Err(Status::Finished),
                    Err(NoProgram::TooLarge) => return Err(Status::GaveUp),
                }
            }
            Self::QuickExclusion => Box::new(QuickExclusion::new(problem).ok_or(Status::GaveUp)?),
            Self::HorizonBisection => Box::new(HorizonBisection::new(problem).ok_or(Status::GaveUp)?),
            Self::HorizonScan => Box::new(HorizonScan::new(problem).ok_or(Status::GaveUp)?),
        })
    }
}
