//! Mehrotra's predictor-corrector interior-point method, in floating point. It only proposes.
//!
//! It suits this use better than a simplex method: it takes a few dozen steps whatever the degeneracy, and its
//! multipliers leave every column a margin, so they survive exact evaluation with no upper limits on the columns.

use super::Lp;
use super::cholesky::{Cholesky, Elimination};
use crate::budget::Work;
use crate::provers::mip::program::approximate;
use crate::provers::mip::simplex::sparse::{self, Sparse, subtract_multiple};

const MOST_STEPS: u32 = 140;
/// A start that is far smaller than the solution jams the method. It then starts again, this many times larger.
const ENLARGEMENT: f64 = 1e4;
const MOST_RESTARTS: i32 = 4;
const STEPS_TO_JAM: u32 = 6;
/// The share of the way to the boundary that a step goes.
const STEP_SHARE: f64 = 0.995;
/// Each scaled row is loosened by this much, so that there is an interior even where a stock must be zero.
const LOOSENING: f64 = 1e-8;
/// A row counts as met within this share of the size of its terms.
const TOLERANCE: f64 = 1e-4;
const SCALING_PASSES: usize = 2;
const MOST_CORRECTORS: usize = 3;
const OPERATIONS_PER_WORK: u64 = 1_600;
/// Ordering the rows takes memory and time in proportion to the square of their number.
const MOST_ROWS: usize = 8_000;

/// Where the method stands, in the programme's own units.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The objective, once the columns nearly satisfy the rows.
    pub reached: Option<f64>,
    /// The least bound that any multipliers so far seem to prove.
    pub bound: Option<f64>,
    /// Whether further steps are of no use.
    pub has_stalled: bool,
}

/// What a column takes from the rows and what it gives them, valued at some multipliers.
pub struct Valuation {
    pub takes: f64,
    pub gives: f64,
}

/// The columns `x`, the multipliers `y` and the reduced costs `z`, or a change of them.
struct Point {
    x: Vec<f64>,
    y: Vec<f64>,
    z: Vec<f64>,
}

impl Point {
    /// How far along `step` the columns go, and the multipliers.
    fn step_lengths(&self, step: &Self) -> [f64; 2] {
        [reach(&self.x, &step.x), reach(&self.z, &step.z)].map(|most| (STEP_SHARE * most).min(1.0))
    }

    /// Gondzio's corrector: adds to `change` what would bring the products near to `centre` after a longer step.
    fn recentre(&self, step: &Self, lengths: [f64; 2], centre: f64, change: &mut [f64]) {
        let [along_x, along_z] = lengths.map(|length| (1.5 * length + 0.1).min(1.0));
        for (at, change) in change.iter_mut().enumerate() {
            let product = (self.x[at] + along_x * step.x[at]) * (self.z[at] + along_z * step.z[at]);
            *change += (product.max(0.1 * centre).min(10.0 * centre) - product).max(-10.0 * centre);
        }
    }
}

/// The latest start, and how the method has fared since.
struct Start {
    step: u32,
    restarts: i32,
    gap: f64,
    /// The share of its dual residual that is left.
    dual_residual: f64,
}

/// Minimises `costs · x` where `A x = sides` and `x ≥ 0`: a scaled copy, with a slack column for each inequality.
pub struct InteriorPoint {
    columns: Sparse<f64>,
    costs: Vec<f64>,
    sides: Vec<f64>,
    /// The programme's row behind each of these.
    order: Vec<usize>,
    row_scales: Vec<f64>,
    column_units: Vec<f64>,
    objective_unit: f64,
    objective_constant: f64,
    normal: Cholesky,
    point: Point,
    /// The best multipliers that leave no reduced cost negative, and their bound.
    best: Option<(f64, Vec<f64>)>,
    steps: u32,
    start: Start,
    work_per_step: Work,
    work_per_direction: Work,
    /// What has been done and not yet charged.
    pub work: Work,
}

impl InteriorPoint {
    /// `None` if a step would take more than `most_work`.
    pub fn new(lp: &Lp, most_work: Work) -> Option<Self> {
        let (row_scales, mut column_units) = scales(lp);
        let mut rows = Sparse::default();
        for (row, scale) in lp.rows.iter().zip(&row_scales) {
            for &(column, coefficient) in &row.sum.terms {
                rows.push(column, coefficient as f64 * scale * column_units[column as usize]);
            }
            if !row.is_equation {
                rows.push(column_units.len() as u32, -1.0);
                column_units.push(scale.recip());
            }
            rows.close();
        }
        let (width, height) = (column_units.len(), lp.rows.len());
        if height > MOST_ROWS {
            return None;
        }
        let columns = rows.transposed(width);
        let products: u64 = (0..width).map(|at| columns.line(at).len()).map(|it| (it * (it + 16) + 60) as u64).sum();
        let most = (most_work * OPERATIONS_PER_WORK).checked_sub(products)?;
        let elimination = Elimination::by_minimum_degree(&columns, height, most)?;
        let order: Vec<usize> = elimination.order.iter().map(|&row| row as usize).collect();
        let mut renumbered = Sparse::default();
        for &row in &order {
            for &(column, entry) in rows.line(row) {
                renumbered.push(column, entry);
            }
            renumbered.close();
        }
        let columns = renumbered.transposed(width);
        let columns_size = columns.entry_count();
        let mut costs = vec![0.0; width];
        for &(column, weight) in &lp.objective.terms {
            costs[column as usize] = -(weight as f64) * column_units[column as usize];
        }
        let objective_unit = largest(&costs).max(f64::MIN_POSITIVE);
        let sides = order.iter().map(|&row| -(lp.rows[row].sum.constant as f64) * row_scales[row] - LOOSENING);
        Some(Self {
            normal: Cholesky::new(&elimination, &columns),
            columns,
            costs: costs.iter().map(|cost| cost / objective_unit).collect(),
            sides: sides.collect(),
            order,
            row_scales,
            column_units,
            objective_unit,
            objective_constant: lp.objective.constant as f64,
            point: Point { x: vec![1.0; width], y: vec![0.0; height], z: vec![1.0; width] },
            best: None,
            steps: 0,
            start: Start { step: 0, restarts: 0, gap: 0.0, dual_residual: 1.0 },
            work_per_direction: (3 * columns_size + 4 * elimination.entry_count() + 16 * width) as Work
                / OPERATIONS_PER_WORK,
            work: (2 * products + elimination.search_cost + elimination.factor_cost) / OPERATIONS_PER_WORK,
            work_per_step: 1 + (3 * products + 2 * elimination.factor_cost) / (4 * OPERATIONS_PER_WORK),
        })
    }

    pub fn value(&self, column: u32) -> f64 {
        self.point.x[column as usize] * self.column_units[column as usize]
    }

    /// At the present multipliers.
    pub fn valuation(&self, column: u32) -> Valuation {
        let (mut takes, mut gives) = (0.0, 0.0);
        for &(row, entry) in self.columns.line(column as usize) {
            let value = entry * self.point.y[row as usize];
            takes -= value.min(0.0);
            gives += value.max(0.0);
        }
        let unit = self.objective_unit / self.column_units[column as usize];
        Valuation { takes: takes * unit, gives: gives * unit }
    }

    /// The multipliers behind [`Progress::bound`].
    pub fn multipliers(&self) -> Option<Vec<f64>> {
        let (_, scaled) = self.best.as_ref()?;
        let mut multipliers = self.row_scales.clone();
        for (&row, y) in self.order.iter().zip(scaled) {
            multipliers[row] *= y * self.objective_unit;
        }
        Some(multipliers)
    }

    pub fn step(&mut self) -> Progress {
        let Start { step, restarts, gap, dual_residual } = self.start;
        let is_jammed = dual_residual > 0.1 && dot(&self.point.x, &self.point.z) > 3.0 * gap;
        if is_jammed && self.steps >= step + STEPS_TO_JAM && restarts < MOST_RESTARTS {
            self.start = Start { step: self.steps, restarts: restarts + 1, gap, dual_residual: 1.0 };
            self.point.x.fill(1.0);
            self.point.z.fill(1.0);
        }
        let ratios: Vec<f64> = self.point.x.iter().zip(&self.point.z).map(|(x, z)| x / z).collect();
        self.normal.factorise(&ratios);
        if self.steps == self.start.step {
            self.start();
        } else {
            self.predict_and_correct(&ratios);
        }
        self.steps += 1;
        self.work += self.work_per_step;
        self.progress()
    }

    /// Mehrotra's starting point: the least-squares solutions, shifted until they are well inside.
    fn start(&mut self) {
        let mut solved = self.sides.clone();
        self.normal.solve(&mut solved);
        let x = self.transposed_times(&solved);
        let mut y = self.times(&self.costs);
        self.normal.solve(&mut y);
        let size = ENLARGEMENT.powi(self.start.restarts);
        let shifted = |values: Vec<f64>, size: f64| {
            let shift = size * (1.0 - 1.5 * values.iter().copied().fold(0.0, f64::min));
            values.iter().map(|value| value + shift).collect()
        };
        self.point = Point { x: shifted(x, size.sqrt()), z: shifted(self.reduced_costs(&y), size), y };
        self.start.gap = dot(&self.point.x, &self.point.z);
    }

    fn predict_and_correct(&mut self, ratios: &[f64]) {
        let Point { x, y, z } = &self.point;
        let (primal, dual) = (minus(&self.sides, &self.times(x)), minus(&self.reduced_costs(y), z));
        // Newton's direction that removes both residuals, and changes each `x × z` by `change`.
        let direction = |change: &[f64]| {
            let free: Vec<f64> = (0..x.len()).map(|at| change[at] / z[at] - ratios[at] * dual[at]).collect();
            let mut dy = minus(&primal, &self.times(&free));
            self.normal.solve(&mut dy);
            let priced = self.transposed_times(&dy);
            let dx = (0..x.len()).map(|at| free[at] + ratios[at] * priced[at]).collect();
            Point { x: dx, y: dy, z: minus(&dual, &priced) }
        };
        let mut change: Vec<f64> = x.iter().zip(z).map(|(x, z)| -x * z).collect();
        let affine = direction(&change);
        let (along_x, along_z) = (reach(x, &affine.x).min(1.0), reach(z, &affine.z).min(1.0));
        let gap = dot(x, z);
        let hoped: f64 =
            (0..x.len()).map(|at| (x[at] + along_x * affine.x[at]) * (z[at] + along_z * affine.z[at])).sum();
        let centre = (hoped / gap).powi(3).min(1.0) * gap / x.len() as f64;
        for (at, change) in change.iter_mut().enumerate() {
            *change += centre - affine.x[at] * affine.z[at];
        }
        let mut directions = 2;
        let mut step = direction(&change);
        for _ in 0..MOST_CORRECTORS {
            let lengths = self.point.step_lengths(&step);
            if lengths[0].min(lengths[1]) > 0.9 {
                break;
            }
            self.point.recentre(&step, lengths, centre, &mut change);
            let corrected = direction(&change);
            directions += 1;
            if self.point.step_lengths(&corrected).iter().sum::<f64>() < 1.01 * lengths.iter().sum::<f64>() {
                break;
            }
            step = corrected;
        }
        let [along_x, along_z] = self.point.step_lengths(&step);
        let Point { x, y, z } = &mut self.point;
        for (values, changes, along) in [(x, step.x, along_x), (y, step.y, along_z), (z, step.z, along_z)] {
            for (value, change) in values.iter_mut().zip(changes) {
                *value += along * change;
            }
        }
        self.start.dual_residual *= 1.0 - along_z;
        self.work += directions * self.work_per_direction;
    }

    fn progress(&mut self) -> Progress {
        let Point { x, y, z } = &self.point;
        let in_own_units = |cost: f64| self.objective_constant - cost * self.objective_unit;
        let bound = in_own_units(dot(&self.sides, y) + LOOSENING * y.iter().sum::<f64>());
        let has_margin = self.reduced_costs(y).iter().zip(z).all(|(actual, z)| *actual > 0.01 * z);
        if has_margin && self.best.as_ref().is_none_or(|(best, _)| bound < *best) {
            self.best = Some((bound, y.clone()));
        }
        let (cost, gap) = (dot(&self.costs, x), dot(x, z));
        Progress {
            reached: self.is_nearly_feasible().then_some(in_own_units(cost)),
            bound: self.best.as_ref().map(|&(bound, _)| bound),
            has_stalled: self.steps >= MOST_STEPS || !(1e-10 * (1.0 + cost.abs())..1e100).contains(&gap),
        }
    }

    /// Each row is judged by the size of its own terms, since those of a growing economy differ by many powers of ten.
    fn is_nearly_feasible(&self) -> bool {
        let (mut residuals, mut sizes) = (self.sides.clone(), vec![0.1; self.sides.len()]);
        for (column, value) in self.point.x.iter().enumerate() {
            for &(row, entry) in self.columns.line(column) {
                residuals[row as usize] -= entry * value;
                sizes[row as usize] += (entry * value).abs();
            }
        }
        residuals.iter().zip(sizes).all(|(residual, size)| residual.abs() < TOLERANCE * size)
    }

    fn reduced_costs(&self, y: &[f64]) -> Vec<f64> {
        minus(&self.costs, &self.transposed_times(y))
    }

    fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.sides.len()];
        for (column, &value) in x.iter().enumerate() {
            subtract_multiple(&mut product, -value, self.columns.line(column));
        }
        product
    }

    fn transposed_times(&self, y: &[f64]) -> Vec<f64> {
        (0..self.costs.len()).map(|column| sparse::dot(y, self.columns.line(column))).collect()
    }
}

/// Geometric scaling: a factor for each row and a unit for each column that bring the entries near to 1.
fn scales(lp: &Lp) -> (Vec<f64>, Vec<f64>) {
    let (mut row_scales, mut units) = (vec![1.0; lp.rows.len()], vec![1.0; lp.width]);
    let widen = |(least, most): (f64, f64), size: f64| (least.min(size), most.max(size));
    let middle = |(least, most): (f64, f64)| if most > 0.0 { (least * most).sqrt() } else { 1.0 };
    for _ in 0..SCALING_PASSES {
        let mut spans = vec![(f64::INFINITY, 0.0); lp.width];
        for (row, scale) in lp.rows.iter().zip(&mut row_scales) {
            let sizes = || row.sum.terms.iter().map(|&(column, it)| (column as usize, approximate(it).abs()));
            *scale = middle(sizes().map(|(at, size)| size * units[at]).fold((f64::INFINITY, 0.0), widen)).recip();
            for (column, size) in sizes() {
                spans[column] = widen(spans[column], size * *scale);
            }
        }
        units = spans.into_iter().map(|span| middle(span).recip()).collect();
    }
    (row_scales, units)
}

/// How far along `changes` the `values` stay positive.
fn reach(values: &[f64], changes: &[f64]) -> f64 {
    values.iter().zip(changes).map(|(value, change)| -change / value).fold(1e-9, f64::max).recip()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn minus(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().zip(right).map(|(left, right)| left - right).collect()
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}
