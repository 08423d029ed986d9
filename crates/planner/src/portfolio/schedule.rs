//! Which searches run on a problem, and their shares of the work.
//!
//! Both follow from the shape of the rules and never from the clock. They decide only how soon the answer comes.

use warcouncil_economy::ItemId;

use crate::Method;
use crate::budget::Work;
use crate::model::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Exhaustive,
    Layers,
    Tree,
    Annealing,
    Proof,
}

/// A claim on the work. Whoever is least far along goes next.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub along: Work,
    /// How far along a step of work takes it.
    pace: Work,
}

impl Share {
    pub const FULL: Self = Self::one_in(1);

    pub const fn one_in(pace: Work) -> Self {
        Self { along: 0, pace }
    }

    /// This share, once a full one has had about `millis` milliseconds.
    pub const fn after(self, millis: Work) -> Self {
        Self { along: 1000 * millis, ..self }
    }

    pub fn charge(&mut self, work: Work) {
        self.along += work * self.pace;
    }
}

pub fn lineup(problem: &Problem, method: Method) -> Vec<(Kind, Share)> {
    use Kind::{Annealing, Exhaustive, Layers, Proof, Tree};
    let (full, one_in) = (Share::FULL, Share::one_in);
    match method {
        Method::Exhaustive => vec![(Exhaustive, full)],
        Method::Layers => vec![(Layers, full)],
        Method::Tree => vec![(Tree, full)],
        Method::Sequence => vec![(Proof, full), (Layers, full.after(20))],
        Method::Fast if is_fine_grained(problem) => {
            vec![(Annealing, full), (Proof, full.after(5)), (Tree, full.after(30)), (Layers, one_in(16).after(200))]
        }
        Method::Fast if has_few_choices(problem) => vec![(Layers, full), (Tree, full.after(100))],
        Method::Fast if has_rising_prices(problem) => {
            vec![(Tree, one_in(2)), (Layers, one_in(2).after(20)), (Proof, full.after(30))]
        }
        Method::Fast if is_long(problem) || problem.columns() > 600 => {
            let lists = [(Annealing, one_in(4).after(100)), (Proof, one_in(16).after(500))];
            [(Tree, full), (Layers, one_in(8).after(100))].into_iter().chain(lists).collect()
        }
        Method::Fast => vec![(Tree, full), (Layers, one_in(8).after(100))],
    }
}

/// Whether there are so many ticks that searching lists of orders may beat searching ticks.
pub fn is_long(problem: &Problem) -> bool {
    problem.ticks() > 64
}

/// Whether a typical order takes many ticks, so that nothing happens at most of them.
pub fn is_fine_grained(problem: &Problem) -> bool {
    is_long(problem) && is_typical(problem, |order| order.time >= 10)
}

/// Rising prices keep the counts small, and weaken the relaxation.
fn has_rising_prices(problem: &Problem) -> bool {
    is_typical(problem, |order| order.growth.is_some())
}

fn is_typical(problem: &Problem, test: impl Fn(&warcouncil_economy::Order) -> bool) -> bool {
    2 * problem.live_orders().filter(|&order| test(&problem.game[order])).count() >= problem.live_orders().count()
}

/// Whether every order waits for one of a few tools whose number is fixed, so that a tick has few choices.
fn has_few_choices(problem: &Problem) -> bool {
    let game = problem.game;
    let is_scarce = |&(tool, _): &(ItemId, i128)| {
        let given = problem.live_orders().flat_map(|order| &game[order].gives);
        let mut gained = given.chain(game.items().iter().flat_map(|item| &item.yields));
        problem.start.stock()[tool.0] <= 2 && gained.all(|term| term.0 != tool)
    };
    problem.live_orders().all(|order| game[order].uses.iter().any(is_scarce))
}
