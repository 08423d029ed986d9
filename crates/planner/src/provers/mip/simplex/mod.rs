//! A warm-started dual simplex method, in floating point.
//!
//! It only proposes: duals to bound a node with, and columns to branch on. No answer rests on its arithmetic.

mod factor;
mod pivot;
pub mod sparse;
#[cfg(test)]
mod tests;

use factor::Factors;
use sparse::{Sparse, dot, subtract_multiple};

use crate::budget::Budget;

/// Reduced costs within this of zero count as zero.
const DUAL_TOLERANCE: f64 = 1e-10;
/// The share of the largest value that may be rounding error.
const NOISE: f64 = 1e-12;
/// Stands in for a missing bound when a variable must rest on it.
const FAR: f64 = 1e9;
/// Pivots after which solving with the updates costs more than factorising afresh.
const MOST_UPDATES: usize = 24;

/// Minimise `costs · x` where `A x + r = 0`, with bounds on `x` and `r`. Variables are numbered `x`, then `r`.
#[derive(Debug)]
pub struct Relaxation {
    rows: Sparse<f64>,
    columns: Sparse<f64>,
    costs: Vec<f64>,
    /// How far each variable may pass its bounds.
    tolerances: Vec<f64>,
}

impl Relaxation {
    pub fn new(rows: Sparse<f64>, costs: Vec<f64>, tolerances: Vec<f64>) -> Self {
        Self { columns: rows.transposed(costs.len()), rows, costs, tolerances }
    }

    fn column_count(&self) -> usize {
        self.costs.len()
    }
}

/// The interval that a variable must lie in. Either end may be infinite.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub lower: f64,
    pub upper: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BasisStatus {
    Basic,
    AtLower,
    AtUpper,
}

/// How a run of the method ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LpStatus {
    Optimal,
    /// [`Simplex::farkas_ray`] holds the multipliers that show it.
    Infeasible,
    /// The cost passed the cutoff, and can only rise.
    Cutoff,
    PivotLimit,
}

/// All that a pivot changes, except the factors.
#[derive(Debug, Default)]
struct Vertex {
    status: Vec<BasisStatus>,
    /// The variable at each position of the basis.
    basic: Vec<u32>,
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    /// The squared length of each row of the inverse, for steepest-edge pricing.
    weights: Vec<f64>,
}

impl Vertex {
    fn copy_from(&mut self, other: &Self) {
        self.status.clone_from(&other.status);
        self.basic.clone_from(&other.basic);
        self.values.clone_from(&other.values);
        self.reduced_costs.clone_from(&other.reduced_costs);
        self.weights.clone_from(&other.weights);
    }
}

/// Enough to start the method again where it once stood.
#[derive(Debug)]
pub struct Basis {
    status: Box<[BasisStatus]>,
    /// The weights of the basic variables, in the order of the variables.
    weights: Box<[f32]>,
}

impl Basis {
    /// A crash basis: each row's own variable, unless `replacement(row)` names a column to take its place.
    pub fn crash(relaxation: &Relaxation, replacement: impl Fn(usize) -> Option<usize>) -> Self {
        let (width, height) = (relaxation.column_count(), relaxation.rows.len());
        let mut status = vec![BasisStatus::AtLower; width];
        status.resize(width + height, BasisStatus::Basic);
        for row in 0..height {
            if let Some(column) = replacement(row) {
                status.swap(column, width + row);
            }
        }
        Self { status: status.into(), weights: vec![1.0; height].into() }
    }

    pub fn bytes(&self) -> usize {
        self.status.len() + 4 * self.weights.len()
    }
}

pub struct Simplex<'a> {
    relaxation: &'a Relaxation,
    lower: Vec<f64>,
    upper: Vec<f64>,
    vertex: Vertex,
    factors: Factors,
    /// The vertex that strong branching goes back to.
    saved_vertex: Vertex,
    /// The count of updates to the factors at that vertex.
    saved_updates: usize,
    /// The largest value when the values were last worked out afresh.
    magnitude: f64,
    scratch: pivot::Scratch,
    pub pivots: u64,
    /// Once this is spent, a solve ends as if it had run out of pivots.
    pub budget: Option<&'a Budget<'a>>,
}

impl<'a> Simplex<'a> {
    /// Starts from the slack basis. Every variable is free until it is given bounds.
    pub fn new(relaxation: &'a Relaxation) -> Self {
        let (width, height) = (relaxation.column_count(), relaxation.rows.len());
        let mut status = vec![BasisStatus::AtLower; width];
        status.resize(width + height, BasisStatus::Basic);
        let mut reduced_costs = relaxation.costs.clone();
        reduced_costs.resize(width + height, 0.0);
        let vertex = Vertex {
            status,
            basic: (width as u32..(width + height) as u32).collect(),
            values: vec![0.0; width + height],
            reduced_costs,
            weights: vec![1.0; height],
        };
        Self {
            relaxation,
            lower: vec![f64::NEG_INFINITY; width + height],
            upper: vec![f64::INFINITY; width + height],
            vertex,
            factors: Factors::identity(height),
            saved_vertex: Vertex::default(),
            saved_updates: 0,
            magnitude: 0.0,
            scratch: pivot::Scratch::new(width, height),
            pivots: 0,
            budget: None,
        }
    }

    #[inline]
    pub fn set_bounds(&mut self, variable: usize, Bounds { lower, upper }: Bounds) {
        self.lower[variable] = lower;
        self.upper[variable] = upper;
    }

    pub fn values(&self) -> &[f64] {
        &self.vertex.values
    }

    pub fn is_basic(&self, variable: usize) -> bool {
        self.vertex.status[variable] == BasisStatus::Basic
    }

    /// The dual value of each row.
    pub fn duals(&self) -> &[f64] {
        &self.vertex.reduced_costs[self.relaxation.column_count()..]
    }

    /// After [`LpStatus::Infeasible`], the direction in which the duals raise the cost without end.
    pub fn farkas_ray(&self) -> &[f64] {
        &self.scratch.inverse_row
    }

    pub fn cost(&self) -> f64 {
        // Four sums, so that no addition waits for the one before.
        let mut sums = [0.0; 4];
        let (costs, rest) = self.relaxation.costs.as_chunks::<4>();
        let (values, others) = self.vertex.values[..self.relaxation.column_count()].as_chunks::<4>();
        for (costs, values) in costs.iter().zip(values) {
            sums = std::array::from_fn(|lane| sums[lane] + costs[lane] * values[lane]);
        }
        rest.iter().zip(others).map(|(cost, value)| cost * value).chain(sums).sum()
    }

    /// How much of any value may be rounding error.
    pub fn noise(&self) -> f64 {
        NOISE * self.magnitude
    }

    /// Whether the cost is only finite because some variable rests on a stand-in for a missing bound.
    pub fn is_unbounded(&self) -> bool {
        let Vertex { status, reduced_costs, .. } = &self.vertex;
        (0..status.len()).any(|variable| {
            status[variable] == BasisStatus::AtUpper
                && self.upper[variable].is_infinite()
                && reduced_costs[variable] < -DUAL_TOLERANCE
        })
    }

    pub fn basis(&self) -> Basis {
        let by_variable = self.weights_by_variable();
        let weights = (0..by_variable.len()).filter(|&variable| self.is_basic(variable));
        Basis {
            status: self.vertex.status.as_slice().into(),
            weights: weights.map(|variable| by_variable[variable] as f32).collect(),
        }
    }

    pub fn load(&mut self, basis: &Basis) {
        self.vertex.status.copy_from_slice(&basis.status);
        let mut by_variable = vec![1.0; basis.status.len()];
        let basic = (0..by_variable.len()).filter(|&variable| self.is_basic(variable));
        for (variable, &weight) in basic.zip(&basis.weights) {
            by_variable[variable] = weight.into();
        }
        self.factorise(&by_variable);
    }

    /// The row multipliers `y` for which `y · column` equals `target(variable)` for each basic variable.
    pub fn multipliers_for(&self, target: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut multipliers: Vec<f64> = self.vertex.basic.iter().map(|&variable| target(variable as usize)).collect();
        self.factors.solve_transposed(&mut multipliers);
        multipliers
    }

    /// Pivots until the bounds hold, the cost passes `cutoff`, or `most_pivots` are spent.
    pub fn solve(&mut self, cutoff: f64, most_pivots: u64) -> LpStatus {
        let last_pivot = self.pivots + most_pivots;
        self.compute_values();
        loop {
            let stop = last_pivot.min(self.pivots + MOST_UPDATES.saturating_sub(self.factors.update_count()) as u64);
            match self.iterate(cutoff, stop) {
                LpStatus::PivotLimit if self.pivots < last_pivot && !self.budget.is_some_and(Budget::is_spent) => {
                    self.refactorise()
                }
                // Values that have shrunk still carry the rounding error of the large ones.
                LpStatus::Optimal if self.largest_value() * 1e3 < self.magnitude => self.compute_values(),
                status => return status,
            }
        }
    }

    /// Remembers this vertex, for [`Self::strong_branch`] to start from and [`Self::restore_vertex`] to come back to.
    pub fn save_vertex(&mut self) {
        if self.factors.update_count() > MOST_UPDATES / 3 {
            self.refactorise();
        }
        self.saved_vertex.copy_from(&self.vertex);
        self.saved_updates = self.factors.update_count();
    }

    /// Pivots a little with other bounds on one basic variable.
    pub fn strong_branch(&mut self, variable: usize, bounds: Bounds, cutoff: f64, most_pivots: u64) -> LpStatus {
        self.restore_vertex();
        let kept = Bounds { lower: self.lower[variable], upper: self.upper[variable] };
        self.set_bounds(variable, bounds);
        let status = self.iterate(cutoff, self.pivots + most_pivots);
        self.set_bounds(variable, kept);
        status
    }

    pub fn restore_vertex(&mut self) {
        if self.factors.update_count() != self.saved_updates {
            self.vertex.copy_from(&self.saved_vertex);
            self.factors.keep_updates(self.saved_updates);
        }
    }

    /// Works everything out afresh from the basis, which sheds the rounding error of the pivots.
    pub fn refactorise(&mut self) {
        self.factorise(&self.weights_by_variable());
        self.compute_values();
    }

    fn weights_by_variable(&self) -> Vec<f64> {
        let mut by_variable = vec![1.0; self.vertex.status.len()];
        for (&variable, &weight) in self.vertex.basic.iter().zip(&self.vertex.weights) {
            by_variable[variable as usize] = weight;
        }
        by_variable
    }

    fn factorise(&mut self, weights_by_variable: &[f64]) {
        let Vertex { status, basic, weights, .. } = &mut self.vertex;
        self.factors.factorise(self.relaxation, |variable| status[variable] == BasisStatus::Basic, basic);
        for status in status.iter_mut().filter(|status| **status == BasisStatus::Basic) {
            *status = BasisStatus::AtLower;
        }
        for (&variable, weight) in basic.iter().zip(weights) {
            status[variable as usize] = BasisStatus::Basic;
            *weight = weights_by_variable[variable as usize];
        }
        self.compute_reduced_costs();
    }

    fn compute_reduced_costs(&mut self) {
        let Relaxation { columns, costs, .. } = self.relaxation;
        let multipliers = self.multipliers_for(|variable| costs.get(variable).copied().unwrap_or(0.0));
        let Vertex { status, reduced_costs, .. } = &mut self.vertex;
        for (variable, reduced_cost) in reduced_costs.iter_mut().enumerate() {
            *reduced_cost = match costs.get(variable) {
                _ if status[variable] == BasisStatus::Basic => 0.0,
                Some(cost) => cost - dot(&multipliers, columns.line(variable)),
                None => -multipliers[variable - costs.len()],
            };
        }
    }

    /// Puts each variable outside the basis on the bound that its reduced cost favours, and solves for the rest.
    fn compute_values(&mut self) {
        let Vertex { status, basic, values, reduced_costs, .. } = &mut self.vertex;
        let width = self.relaxation.column_count();
        let sums = &mut self.scratch.column;
        sums.fill(0.0);
        for variable in 0..status.len() {
            if status[variable] == BasisStatus::Basic {
                continue;
            }
            let (lower, upper) = (self.lower[variable], self.upper[variable]);
            let at_upper = if reduced_costs[variable].abs() > DUAL_TOLERANCE {
                reduced_costs[variable] < 0.0
            } else {
                upper.is_finite() && (status[variable] == BasisStatus::AtUpper || lower.is_infinite())
            };
            status[variable] = if at_upper { BasisStatus::AtUpper } else { BasisStatus::AtLower };
            let value = match (at_upper, lower.is_finite(), upper.is_finite()) {
                (true, _, true) => upper,
                (false, true, _) => lower,
                (true, _, false) => lower.max(0.0) + FAR,
                (false, false, _) => upper.min(0.0) - FAR,
            };
            values[variable] = value;
            if variable >= width {
                sums[variable - width] -= value;
            } else if value != 0.0 {
                subtract_multiple(sums, value, self.relaxation.columns.line(variable));
            }
        }
        self.factors.solve(sums);
        for (&variable, &value) in basic.iter().zip(sums.iter()) {
            values[variable as usize] = value;
        }
        self.magnitude = self.largest_value();
    }

    fn largest_value(&self) -> f64 {
        let columns = &self.vertex.values[..self.relaxation.column_count()];
        columns.iter().fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest })
    }
}
