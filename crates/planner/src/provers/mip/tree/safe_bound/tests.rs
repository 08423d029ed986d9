//! Safe bounds against enumeration, under multipliers that no simplex would give as well as those that it does.

use std::cell::Cell;

use dashu_int::IBig;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{Claim, Lagrangian, Multiplier, SafeBound};
use crate::model::Incumbent;
use crate::provers::mip::program::random::{Solution, programs, solutions};
use crate::provers::mip::program::{Program, Range};
use crate::provers::mip::simplex::LpStatus;
use crate::provers::mip::tree::duals::Duals;
use crate::provers::mip::tree::scaling::Scaled;
use crate::provers::mip::tree::subproblem::Subproblem;

const CASES: u32 = 3000;

/// How often each kind of conclusion was drawn. A bound that never showed anything would be true, and useless.
#[derive(Debug, Default)]
struct Tally {
    tight_bounds: Cell<u32>,
    infeasible: Cell<u32>,
    narrowed: Cell<u32>,
}

impl Tally {
    fn check(&self, proved: &SafeBound, solutions: &[Solution], wanted: i128) -> Result<(), TestCaseError> {
        let count = |cell: &Cell<u32>, happened: bool| cell.set(cell.get() + u32::from(happened));
        for solution in solutions {
            prop_assert!(solution.objective <= proved.bound, "{solution:?} passes {proved:?}");
            let is_kept = proved.narrowed.iter().all(|&(variable, range)| solution.has_within(variable, range));
            prop_assert!(is_kept || solution.objective < wanted, "{solution:?} is cut off by {proved:?}");
        }
        count(&self.tight_bounds, solutions.iter().any(|solution| solution.objective == proved.bound));
        count(&self.infeasible, proved.bound == -Range::INFINITY);
        count(&self.narrowed, !proved.narrowed.is_empty() && solutions.iter().any(|it| it.objective >= wanted));
        Ok(())
    }

    fn assert_each_at_least(&self, least: u32) {
        assert!([&self.tight_bounds, &self.infeasible, &self.narrowed].iter().all(|it| it.get() >= least), "{self:?}");
    }
}

fn multipliers() -> impl Strategy<Value = f64> {
    prop_oneof![
        8 => Just(0.0),
        6 => (-8..=8).prop_map(|quarters| f64::from(quarters) / 4.0),
        4 => -2.0..2.0,
        1 => (-1.0..1.0, -130..130).prop_map(|(digits, exponent): (f64, i32)| digits * 2f64.powi(exponent)),
        1 => prop::sample::select(vec![f64::NAN, f64::INFINITY, f64::MIN, f64::MIN_POSITIVE, 1.0 / 3.0]),
    ]
}

/// A value near the optimum, where fixing has something to cut and something to keep.
fn wanted(solutions: &[Solution], below_best: i128) -> i128 {
    solutions.iter().map(|solution| solution.objective).max().unwrap_or(0) - below_best
}

/// Runs `prove` with both claims on random programmes, with a multiplier from `values` for each row.
fn check_arbitrary<T: Clone + std::fmt::Debug>(
    values: impl Strategy<Value = T>,
    prove: impl Fn(Lagrangian, &[T], i128) -> SafeBound,
) {
    let tally = Tally::default();
    let cases = (programs(0.1), vec(values, 5), -1..4i128);
    let result = TestRunner::new(crate::seeded(CASES)).run(&cases, |(program, values, below_best)| {
        let solutions = solutions(&program);
        let wanted = wanted(&solutions, below_best);
        for claim in [Claim::Bound, Claim::Infeasible] {
            let lagrangian = Lagrangian { program: &program, ranges: &program.ranges, claim };
            tally.check(&prove(lagrangian, &values[..program.by_row.len()], wanted), &solutions, wanted)?;
        }
        Ok(())
    });
    result.unwrap();
    tally.assert_each_at_least(50);
}

#[test]
fn any_floats_prove_only_what_is_true() {
    check_arbitrary(multipliers(), |lagrangian, values, wanted| {
        let multipliers: Vec<_> = values.iter().enumerate().map(|(row, &value)| Multiplier { row, value }).collect();
        lagrangian.bound_from_floats(&multipliers, Some(wanted))
    });
}

#[test]
fn any_big_numbers_prove_only_what_is_true() {
    const BITS: usize = 200;
    let values = prop_oneof![
        4 => Just(IBig::ZERO),
        4 => (-8..=8i32, -1..=1i32).prop_map(|(quarters, hair)| (IBig::from(quarters) << (BITS - 2)) + hair),
        1 => (any::<i64>(), 0..2 * BITS).prop_map(|(digits, shift)| IBig::from(digits) << shift),
    ];
    check_arbitrary(values, |lagrangian, values, wanted| lagrangian.bound(values.to_vec(), BITS, Some(wanted)));
}

/// The quick and the refined bound from the simplex's own duals, each checked to be as tight as the relaxation.
fn bounds_by_simplex(program: &Program, wanted: i128) -> [SafeBound; 2] {
    let scaled = Scaled::by_ranges(program);
    let options = crate::Options::default();
    let budget = crate::budget::Budget::new(&options);
    let mut subproblem = Subproblem::new(program, &scaled, false, &budget);
    let status = subproblem.solve(Incumbent::ANYTHING);
    let claim = if status == LpStatus::Infeasible { Claim::Infeasible } else { Claim::Bound };
    let lagrangian = Lagrangian { program, ranges: &program.ranges, claim };
    let duals = Duals { lagrangian, scaled: &scaled, simplex: &subproblem.simplex };
    let bounds = [duals.quick_bound(Some(wanted)), duals.refined_bound(Some(wanted))];
    let relaxed = program.objective_constant as f64 - subproblem.simplex.cost() * scaled.objective_unit;
    for proved in &bounds {
        match claim {
            Claim::Bound => assert!(proved.bound as f64 <= relaxed + 0.01, "{proved:?} is above {relaxed}"),
            Claim::Infeasible => assert_eq!(*proved, SafeBound::NO_SOLUTION),
        }
    }
    bounds
}

#[test]
fn the_duals_of_the_simplex_prove_what_it_reports_and_only_what_is_true() {
    let tally = Tally::default();
    let result = TestRunner::new(crate::seeded(CASES / 3)).run(&(programs(0.0), -1..4i128), |(program, below_best)| {
        let solutions = solutions(&program);
        let wanted = wanted(&solutions, below_best);
        bounds_by_simplex(&program, wanted).iter().try_for_each(|proved| tally.check(proved, &solutions, wanted))
    });
    result.unwrap();
    tally.assert_each_at_least(200);
}
