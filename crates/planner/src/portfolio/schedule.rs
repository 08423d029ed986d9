//! Which searches run on a problem, and their shares of the work.
//!
//! Both follow from the shape of the rules and never from the clock. They decide only how soon the answer comes. The
//! search that suits a shape gets a full share at once. The others insure against a wrong guess: they start once an
//! easy game of that shape would be over, and get less the less often they have been seen to win.

use warcouncil_economy::Order;

use super::Strategy;
use super::share::Share;
use crate::Method;
use crate::model::{Problem, Term};
use crate::provers::beam::is_never_gained;

/// A larger game is seldom solved exactly, so the fluid relaxation gets most of the provers' work.
const MOST_EXACT_COLUMNS: u64 = 1_000;

pub fn shares(problem: &Problem) -> Vec<(Strategy, Share)> {
    let mut shares = if problem.target.is_some() { for_target(problem) } else { for_fixed_horizon(problem) };
    if problem.origin.options.method != Method::Fast {
        return shares;
    }
    if is_long(problem) && problem.columns() > MOST_EXACT_COLUMNS {
        for (_, share) in shares.iter_mut().filter(|(strategy, _)| strategy.is_prover()) {
            *share = share.long_shot();
        }
        shares.push((Strategy::Fluid, Share::LARGE.after(15)));
    } else if is_long(problem) {
        shares.push((Strategy::Fluid, Share::one_in(4).after(1000)));
    } else {
        // A grid saves nothing on so few ticks, so this only insures against there being no exact programme.
        shares.push((Strategy::Fluid, Share::one_in(16).after(1000)));
    }
    shares
}

fn for_target(problem: &Problem) -> Vec<(Strategy, Share)> {
    use Strategy::{Annealing, HorizonBisection, HorizonScan, QuickExclusion};
    let (full, one_in) = (Share::FULL, Share::one_in);
    match problem.origin.options.method {
        Method::Exhaustive | Method::Layers | Method::Tree => vec![(HorizonScan, full)],
        Method::Sequence => vec![(QuickExclusion, full), (HorizonBisection, full), (HorizonScan, full.after(20))],
        Method::Fast if is_fine_grained(problem) => {
            // The linear relaxation is of no use where there are thousands of ticks.
            let scan = if problem.ticks() < 2_000 { full.after(30) } else { one_in(16).after(500) };
            vec![(QuickExclusion, full), (Annealing, Share::LARGE), (HorizonBisection, full), (HorizonScan, scan)]
        }
        Method::Fast if is_long(problem) => vec![
            (QuickExclusion, full),
            (HorizonScan, full),
            (Annealing, Share::LARGE.after(20)),
            (HorizonBisection, one_in(8).after(200)),
        ],
        Method::Fast if is_wide(problem) => vec![(HorizonScan, full), (Annealing, one_in(2).after(50))],
        Method::Fast => vec![(HorizonScan, full), (Annealing, one_in(8).after(1000))],
    }
}

fn for_fixed_horizon(problem: &Problem) -> Vec<(Strategy, Share)> {
    use Strategy::{Annealing, Beam, BranchAndBound, Exhaustive, Lists, Plain};
    let (full, one_in) = (Share::FULL, Share::one_in);
    let annealing = match (is_long(problem), is_wide(problem)) {
        (true, _) => (Annealing, Share::LARGE.after(50)),
        (false, true) => (Annealing, one_in(2).after(100)),
        // A small game is nearly always proved, and soon has a good plan without it.
        (false, false) => (Annealing, one_in(8).after(1000)),
    };
    match problem.origin.options.method {
        Method::Exhaustive => vec![(Exhaustive, full)],
        Method::Layers => vec![(Beam, full)],
        Method::Tree => vec![(BranchAndBound, full)],
        Method::Sequence => vec![(Lists, full), (Beam, full.after(20))],
        // Past 64 bits there is no beam search and no search over lists.
        Method::Fast if problem.compiled().is_err() => {
            vec![(BranchAndBound, full), annealing, (Plain, one_in(4).after(100))]
        }
        Method::Fast if is_fine_grained(problem) => {
            vec![
                (Annealing, Share::LARGE),
                (Lists, full.after(5)),
                (BranchAndBound, full.after(30)),
                (Beam, one_in(16).after(200)),
            ]
        }
        // One queue keeps the lists of orders few, however many ticks there are.
        Method::Fast if has_few_choices(problem) && is_long(problem) => {
            vec![(Beam, full), (Lists, full.after(50)), (BranchAndBound, full.after(100)), annealing]
        }
        Method::Fast if has_few_choices(problem) => {
            vec![(Beam, full), (BranchAndBound, full.after(100)), annealing]
        }
        Method::Fast if has_rising_prices(problem) => {
            vec![(BranchAndBound, one_in(2)), (Beam, one_in(2).after(20)), (Lists, full.after(30)), annealing]
        }
        Method::Fast if is_long(problem) || is_wide(problem) => {
            vec![(BranchAndBound, full), (Beam, one_in(8).after(100)), annealing, (Lists, one_in(16).after(500))]
        }
        Method::Fast => vec![(BranchAndBound, full), (Beam, one_in(8).after(100)), annealing],
    }
}

/// Whether there are so many ticks that searching lists of orders may beat searching ticks.
fn is_long(problem: &Problem) -> bool {
    problem.ticks() > 64
}

/// Whether there are so many counts to choose that branch and bound may not finish.
fn is_wide(problem: &Problem) -> bool {
    problem.columns() > 600
}

/// Whether a typical order takes many ticks, so that nothing happens at most of them.
fn is_fine_grained(problem: &Problem) -> bool {
    is_long(problem) && is_typical(problem, |order| order.time >= 10)
}

/// Rising prices keep the counts small, and weaken the relaxation.
fn has_rising_prices(problem: &Problem) -> bool {
    is_typical(problem, |order| order.growth.is_some())
}

fn is_typical(problem: &Problem, test: impl Fn(&Order) -> bool) -> bool {
    2 * problem.live_orders().filter(|&order| test(&problem.game[order])).count() >= problem.live_orders().count()
}

/// Whether nearly every order waits for a tool that allows at most two at once, so that a tick has few choices.
fn has_few_choices(problem: &Problem) -> bool {
    let Ok(rules) = problem.compiled() else { return false };
    let is_scarce = |tool: &Term| rules.start[tool.item] / tool.amount <= 2 && is_never_gained(&rules, tool.item);
    let unrestricted = rules.orders.iter().filter(|order| !order.uses.iter().any(is_scarce));
    4 * unrestricted.count() < rules.orders.len()
}
