//! Propagation and presolve against enumeration.

use proptest::prelude::*;

use super::random::{programs, solutions};
use super::{Domain, NoProgram, Program};

fn objectives(program: &Program, wanted: i128) -> Vec<i128> {
    solutions(program).iter().map(|solution| solution.objective).filter(|&objective| objective >= wanted).collect()
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn propagation_keeps_every_wanted_solution(program in programs(0.1), wanted in -20..10i128) {
        let mut domain = Domain::new(&program, true);
        domain.recheck_all();
        let result = domain.want(wanted).and_then(|()| domain.propagate_fully());
        for solution in solutions(&program).iter().filter(|solution| solution.objective >= wanted) {
            prop_assert!(result.is_ok());
            for (variable, &range) in domain.ranges().iter().enumerate() {
                prop_assert!(solution.has_within(variable, range));
            }
        }
    }

    #[test]
    fn presolve_and_a_change_of_origin_keep_the_wanted_solutions_and_add_none(
        program in programs(0.0),
        wanted in -20..10i128,
        centre in -5..5i128,
    ) {
        let before = objectives(&program, wanted);
        let shifted = program.restricted_to(&program.ranges, |column| centre + column as i128);
        match shifted.and_then(|shifted| shifted.presolved(wanted, true)) {
            Ok(presolved) => prop_assert_eq!(objectives(&presolved, wanted), before),
            Err(reason) => prop_assert_eq!((reason, before), (NoProgram::Infeasible, vec![])),
        }
    }
}
