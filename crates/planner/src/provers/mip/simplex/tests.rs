use proptest::prelude::*;

use super::sparse::Sparse;
use super::{Ending, Relaxation, Simplex};

/// The least cost over all points where two of the lines `row · x = level` cross.
fn least_by_corners(rows: &[([f64; 2], f64)], costs: [f64; 2]) -> Option<f64> {
    let corners = rows.iter().flat_map(|&([a, b], e)| {
        rows.iter().filter_map(move |&([c, d], f)| {
            let determinant = a * d - b * c;
            (determinant != 0.0).then(|| [(e * d - b * f) / determinant, (a * f - e * c) / determinant])
        })
    });
    corners
        .filter(|[x, y]| rows.iter().all(|([a, b], level)| a * x + b * y >= level - 1e-9))
        .map(|[x, y]| costs[0] * x + costs[1] * y)
        .min_by(f64::total_cmp)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_simplex_finds_the_cheapest_corner(
        lines in prop::collection::vec(([-5..6, -5..6], -20..10), 1..7),
        costs in [-5..6, -5..6],
    ) {
        let mut lines: Vec<_> = lines.into_iter().map(|(row, level)| (row.map(f64::from), f64::from(level))).collect();
        let costs = costs.map(f64::from);
        let mut rows = Sparse::default();
        for (row, _) in &lines {
            (0..2).filter(|&column| row[column] != 0.0).for_each(|column| rows.push(column as u32, -row[column]));
            rows.close();
        }
        let relaxation = Relaxation::new(rows, costs.to_vec(), vec![1e-9; 2 + lines.len()]);
        let mut simplex = Simplex::new(&relaxation);
        (0..2).for_each(|column| simplex.set_bounds(column, 0.0, 9.0));
        lines.iter().enumerate().for_each(|(row, line)| simplex.set_bounds(2 + row, line.1, f64::INFINITY));
        lines.extend([([1.0, 0.0], 0.0), ([0.0, 1.0], 0.0), ([-1.0, 0.0], -9.0), ([0.0, -1.0], -9.0)]);

        let ending = simplex.solve(f64::INFINITY, 100);

        match least_by_corners(&lines, costs) {
            None => prop_assert_eq!(ending, Ending::Infeasible),
            Some(least) => {
                prop_assert_eq!(ending, Ending::Optimal);
                simplex.refresh();
                prop_assert!((simplex.cost() - least).abs() < 1e-6);
            }
        }
    }
}
