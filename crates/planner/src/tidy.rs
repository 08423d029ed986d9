//! Takes the useless orders out of a plan.

use warcouncil_economy::{Placement, Plan};

use crate::problem::Problem;

/// `plan` without any order that it can do without and still be worth `least`.
pub fn tidied(problem: &Problem, plan: &Plan, least: i128) -> Plan {
    let mut placements = plan.placements().to_vec();
    let suffices = |placements: &[Placement]| {
        problem.evaluate(&problem.plan(placements.iter().copied())).is_some_and(|value| value >= least)
    };
    loop {
        let before = placements.clone();
        for index in (0..placements.len()).rev() {
            let mut step = 1;
            while step > 0 {
                let taken = step.min(placements[index].count);
                placements[index].count -= taken;
                if taken > 0 && suffices(&placements) {
                    step = taken * 2;
                } else {
                    placements[index].count += taken;
                    step = taken / 2;
                }
            }
        }
        if placements == before {
            return problem.plan(placements);
        }
    }
}
