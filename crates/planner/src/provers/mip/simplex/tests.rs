//! The simplex against its slow twin, which tries every vertex in exact arithmetic.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::sparse::Sparse;
use super::{Bounds, LpStatus, Relaxation, Simplex};

const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
struct Interval {
    lower: Option<i64>,
    upper: Option<i64>,
}

impl Interval {
    fn bounds(self) -> Bounds {
        Bounds {
            lower: self.lower.map_or(f64::NEG_INFINITY, |lower| lower as f64),
            upper: self.upper.map_or(f64::INFINITY, |upper| upper as f64),
        }
    }
}

/// Minimise `costs · x`. The columns' intervals are finite, so a feasible programme has an optimal vertex.
#[derive(Clone, Debug)]
struct Case {
    costs: Vec<i64>,
    rows: Vec<Vec<i64>>,
    /// Of the columns, then of the rows' sums.
    intervals: Vec<Interval>,
}

fn column_intervals() -> impl Strategy<Value = Interval> {
    (-4..3i64, 0..8i64).prop_map(|(lower, width)| Interval { lower: Some(lower), upper: Some(lower + width) })
}

fn row_intervals() -> impl Strategy<Value = Interval> {
    (-12..6i64, 0..14i64, 0..4).prop_map(|(lower, width, shape)| match shape {
        0 => Interval { lower: Some(lower), upper: None },
        1 => Interval { lower: None, upper: Some(-lower) },
        _ => Interval { lower: Some(lower), upper: Some(lower + width) },
    })
}

/// A programme of 2 to 5 columns and 1 to 5 rows, and some variables with another interval for each.
fn cases() -> impl Strategy<Value = (Case, Vec<(usize, Interval)>)> {
    (2..=5usize, 1..=5usize).prop_flat_map(|(width, height)| {
        let line = || vec(prop_oneof![1 => Just(0), 3 => -5..=5i64], width);
        let case = (line(), vec(line(), height), vec(column_intervals(), width), vec(row_intervals(), height))
            .prop_map(|(costs, rows, columns, sums)| Case { costs, rows, intervals: [columns, sums].concat() });
        let change = prop_oneof![(0..width, column_intervals()), (width..width + height, row_intervals())];
        (case, vec(change, 4))
    })
}

/// By Bareiss's elimination, whose divisions are exact.
fn determinant(mut matrix: Vec<Vec<i64>>) -> i64 {
    let size = matrix.len();
    let (mut sign, mut previous) = (1, 1);
    for step in 0..size {
        let Some(pivot) = (step..size).find(|&row| matrix[row][step] != 0) else { return 0 };
        if pivot != step {
            matrix.swap(pivot, step);
            sign = -sign;
        }
        for row in step + 1..size {
            for column in step + 1..size {
                let cross = matrix[row][column] * matrix[step][step] - matrix[row][step] * matrix[step][column];
                matrix[row][column] = cross / previous;
            }
        }
        previous = matrix[step][step];
    }
    sign * previous
}

fn dot(left: &[i64], right: &[i64]) -> i64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

impl Case {
    /// Each variable as a sum of the columns.
    fn variables(&self) -> Vec<Vec<i64>> {
        let width = self.costs.len();
        let columns = (0..width).map(|column| (0..width).map(|other| i64::from(other == column)).collect());
        columns.chain(self.rows.iter().cloned()).collect()
    }

    /// The least cost of a feasible point at which as many variables as there are columns lie on a bound.
    fn least_by_vertices(&self) -> Option<f64> {
        let (width, variables) = (self.costs.len(), self.variables());
        let mut least: Option<f64> = None;
        for subset in (0..1u32 << variables.len()).filter(|subset| subset.count_ones() as usize == width) {
            let tight: Vec<usize> = (0..variables.len()).filter(|variable| subset >> variable & 1 == 1).collect();
            let matrix: Vec<Vec<i64>> = tight.iter().map(|&variable| variables[variable].clone()).collect();
            let denominator = determinant(matrix.clone());
            if denominator == 0 {
                continue;
            }
            // Cramer's rule: the point for each tight variable at 1 and the others at 0, times the denominator.
            let cofactor = |row: usize, column: usize| {
                let mut replaced = matrix.clone();
                for (index, line) in replaced.iter_mut().enumerate() {
                    line[column] = i64::from(index == row);
                }
                determinant(replaced) * denominator.signum()
            };
            let inverse: Vec<Vec<i64>> =
                (0..width).map(|column| (0..width).map(|row| cofactor(row, column)).collect()).collect();
            for sides in 0..1u32 << width {
                let end = |(index, &variable): (usize, &usize)| {
                    let Interval { lower, upper } = self.intervals[variable];
                    if sides >> index & 1 == 1 { upper } else { lower }
                };
                let Some(ends) = tight.iter().enumerate().map(end).collect::<Option<Vec<i64>>>() else { continue };
                let point: Vec<i64> = inverse.iter().map(|line| dot(line, &ends)).collect();
                if self.is_feasible(&variables, &point, denominator.abs()) {
                    let cost = dot(&self.costs, &point) as f64 / denominator.abs() as f64;
                    least = Some(least.map_or(cost, |least| least.min(cost)));
                }
            }
        }
        least
    }

    fn is_feasible(&self, variables: &[Vec<i64>], numerators: &[i64], denominator: i64) -> bool {
        variables.iter().zip(&self.intervals).all(|(variable, Interval { lower, upper })| {
            let value = dot(variable, numerators);
            lower.is_none_or(|lower| value >= lower * denominator)
                && upper.is_none_or(|upper| value <= upper * denominator)
        })
    }

    fn relaxation(&self) -> Relaxation {
        let mut rows = Sparse::default();
        for row in &self.rows {
            for (column, &coefficient) in row.iter().enumerate().filter(|&(_, &coefficient)| coefficient != 0) {
                rows.push(column as u32, -coefficient as f64);
            }
            rows.close();
        }
        Relaxation::new(rows, self.costs.iter().map(|&cost| cost as f64).collect(), vec![1e-9; self.intervals.len()])
    }

    fn set_bounds(&self, simplex: &mut Simplex) {
        for (variable, interval) in self.intervals.iter().enumerate() {
            simplex.set_bounds(variable, interval.bounds());
        }
    }

    /// Checks the status, the cost and the point at which `simplex` has ended. Returns whether there is a point.
    fn check(&self, simplex: &Simplex, status: LpStatus) -> Result<bool, TestCaseError> {
        let Some(least) = self.least_by_vertices() else {
            prop_assert_eq!(status, LpStatus::Infeasible);
            return Ok(false);
        };
        prop_assert_eq!(status, LpStatus::Optimal);
        prop_assert!((simplex.cost() - least).abs() < TOLERANCE, "{} for {least}", simplex.cost());
        for ((variable, interval), &value) in self.variables().iter().zip(&self.intervals).zip(simplex.values()) {
            let sum: f64 = variable.iter().zip(simplex.values()).map(|(&factor, value)| factor as f64 * value).sum();
            let Bounds { lower, upper } = interval.bounds();
            prop_assert!((sum - value).abs() < TOLERANCE && (lower - TOLERANCE..upper + TOLERANCE).contains(&value));
        }
        Ok(true)
    }
}

/// Runs `test` on random cases. It says of each result whether it was feasible, and both kinds must be common.
fn run(test: impl Fn(Case, Vec<(usize, Interval)>) -> Result<Vec<bool>, TestCaseError>) {
    let (feasible, infeasible) = (Cell::new(0), Cell::new(0));
    let result = TestRunner::new(crate::seeded(400)).run(&cases(), |(case, changes)| {
        for is_feasible in test(case, changes)? {
            let count = if is_feasible { &feasible } else { &infeasible };
            count.set(count.get() + 1);
        }
        Ok(())
    });
    result.unwrap();
    assert!(feasible.get() >= 100 && infeasible.get() >= 20, "{feasible:?} feasible, {infeasible:?} not");
}

#[test]
fn the_simplex_finds_the_cheapest_vertex_from_cold_and_after_each_change_of_bounds() {
    run(|mut case, changes| {
        let relaxation = case.relaxation();
        let mut simplex = Simplex::new(&relaxation);
        case.set_bounds(&mut simplex);
        let status = simplex.solve(f64::INFINITY, 100);
        let mut results = vec![case.check(&simplex, status)?];
        for (variable, interval) in changes {
            case.intervals[variable] = interval;
            simplex.set_bounds(variable, interval.bounds());
            let status = simplex.solve(f64::INFINITY, 100);
            results.push(case.check(&simplex, status)?);
        }
        Ok(results)
    });
}

#[test]
fn a_stored_basis_is_a_warm_start_under_the_same_bounds_or_others() {
    run(|mut case, changes| {
        let relaxation = case.relaxation();
        let (mut first, mut second) = (Simplex::new(&relaxation), Simplex::new(&relaxation));
        case.set_bounds(&mut first);
        case.set_bounds(&mut second);
        if first.solve(f64::INFINITY, 100) == LpStatus::Optimal {
            second.load(&first.basis());
            prop_assert_eq!(second.solve(f64::INFINITY, 0), LpStatus::Optimal);
        }
        for (variable, interval) in changes {
            case.intervals[variable] = interval;
        }
        second.load(&first.basis());
        case.set_bounds(&mut second);
        let status = second.solve(f64::INFINITY, 100);
        Ok(vec![case.check(&second, status)?])
    });
}

#[test]
fn strong_branching_solves_each_child_and_leaves_the_parent_as_it_was() {
    run(|case, _| {
        let relaxation = case.relaxation();
        let mut simplex = Simplex::new(&relaxation);
        case.set_bounds(&mut simplex);
        let mut results = Vec::new();
        if simplex.solve(f64::INFINITY, 100) != LpStatus::Optimal {
            return Ok(results);
        }
        simplex.save_vertex();
        let parent = simplex.values().to_vec();
        let fractional = (0..case.costs.len()).filter(|&column| (parent[column] - parent[column].round()).abs() > 0.01);
        for column in fractional {
            let (floor, interval) = (parent[column].floor() as i64, case.intervals[column]);
            for side in [Interval { upper: Some(floor), ..interval }, Interval { lower: Some(floor + 1), ..interval }] {
                let mut child = case.clone();
                child.intervals[column] = side;
                let status = simplex.strong_branch(column, side.bounds(), f64::INFINITY, 100);
                results.push(child.check(&simplex, status)?);
                simplex.restore_vertex();
                prop_assert_eq!(simplex.values(), &parent[..]);
            }
        }
        Ok(results)
    });
}

#[test]
fn a_cutoff_stops_the_simplex_only_if_the_least_cost_is_above_it() {
    run(|case, _| {
        let Some(least) = case.least_by_vertices() else { return Ok(vec![false]) };
        let relaxation = case.relaxation();
        for (cutoff, expected) in [(least + 0.5, LpStatus::Optimal), (least - 0.5, LpStatus::Cutoff)] {
            let mut simplex = Simplex::new(&relaxation);
            case.set_bounds(&mut simplex);
            prop_assert_eq!(simplex.solve(cutoff, 100), expected);
        }
        Ok(vec![true])
    });
}
