//! The inverse of a simplex basis: sparse LU factors, then one elementary matrix for each pivot since.

use std::ops::Range;

use super::Relaxation;
use super::sparse::{Sparse, dot, subtract_multiple};

/// A pivot may be this share of the largest candidate, when that keeps the factors sparser.
const PIVOT_SHARE: f64 = 0.1;
const SINGULAR: f64 = 1e-11;
const UNUSED: u32 = u32::MAX;

/// An elementary row operation: takes `factor` times the entry at `source` from that at `target`.
///
/// The factors are flat lists of these. Their columns have two or three entries each, so a loop for each column, or a
/// test for zero, would spend more on mispredicted branches than on arithmetic.
#[derive(Clone, Copy, Debug)]
struct Operation {
    source: u32,
    target: u32,
    factor: f64,
}

/// The product form of the pivots since the last factorisation: an eta column for each.
#[derive(Clone, Debug, Default)]
struct Updates {
    /// The position of each pivot, and the pivot's reciprocal.
    pivots: Vec<(usize, f64)>,
    /// The other entries of each column.
    sparse: Sparse<f64>,
    /// The same in full, end to end, for looking up a few of them.
    dense: Vec<f64>,
}

/// Solves equations in a basis whose every variable stands at the position of its pivot row.
#[derive(Clone, Debug, Default)]
pub struct Factors {
    lower: Vec<Operation>,
    /// With a unit diagonal, and in the reverse of the order that solving takes.
    upper: Vec<Operation>,
    /// For each position, the reciprocal of its pivot.
    reciprocals: Vec<f64>,
    updates: Updates,
}

impl Factors {
    /// Those of the slack basis.
    pub fn identity(height: usize) -> Self {
        Self { reciprocals: vec![1.0; height], ..Self::default() }
    }

    pub fn update_count(&self) -> usize {
        self.updates.pivots.len()
    }

    /// Forgets all but the first `count` pivots since the basis was factorised.
    pub fn keep_updates(&mut self, count: usize) {
        self.updates.pivots.truncate(count);
        self.updates.sparse.truncate(count);
        self.updates.dense.truncate(count * self.reciprocals.len());
    }

    /// Records that a variable now stands at `position`. `others` are the rest of its solved column.
    pub fn update(&mut self, position: usize, pivot: f64, others: &[(u32, f64)]) {
        let Updates { pivots, sparse, dense } = &mut self.updates;
        pivots.push((position, 1.0 / pivot));
        sparse.push_line(others);
        let start = dense.len();
        dense.resize(start + self.reciprocals.len(), 0.0);
        subtract_multiple(&mut dense[start..], -1.0, others);
    }

    /// Multiplies by the inverse of the basis (FTRAN).
    pub fn solve(&self, vector: &mut [f64]) {
        self.solve_together::<1>(vector.as_chunks_mut().0);
    }

    /// The same for `N` vectors side by side. Two take hardly longer than one.
    pub fn solve_together<const N: usize>(&self, vectors: &mut [[f64; N]]) {
        let subtract = |from: &mut [f64; N], factor: f64, values: [f64; N]| {
            *from = std::array::from_fn(|lane| from[lane] - factor * values[lane]);
        };
        for &Operation { source, target, factor } in &self.lower {
            let values = vectors[source as usize];
            subtract(&mut vectors[target as usize], factor, values);
        }
        for &Operation { source, target, factor } in self.upper.iter().rev() {
            let values = vectors[source as usize];
            subtract(&mut vectors[target as usize], factor, values);
        }
        for (values, reciprocal) in vectors.iter_mut().zip(&self.reciprocals) {
            *values = values.map(|value| value * reciprocal);
        }
        for (index, &(position, reciprocal)) in self.updates.pivots.iter().enumerate() {
            let values = vectors[position].map(|value| value * reciprocal);
            if values != [0.0; N] {
                vectors[position] = values;
                for &(target, factor) in self.updates.sparse.line(index) {
                    subtract(&mut vectors[target as usize], factor, values);
                }
            }
        }
    }

    /// Multiplies by the transposed inverse of the basis (BTRAN).
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for (index, &(position, reciprocal)) in self.updates.pivots.iter().enumerate().rev() {
            vector[position] = (vector[position] - dot(vector, self.updates.sparse.line(index))) * reciprocal;
        }
        self.solve_transposed_without_updates(vector);
    }

    /// Writes `sign` times a row of the inverse.
    ///
    /// That is BTRAN of a unit vector. Each update can only add an entry at its own position, so few are looked up.
    pub fn inverse_row(&self, position: usize, sign: f64, row: &mut [f64]) {
        row.fill(0.0);
        row[position] = sign;
        let mut nonzeros = Vec::with_capacity(self.update_count() + 1);
        nonzeros.push(position);
        for (index, &(position, reciprocal)) in self.updates.pivots.iter().enumerate().rev() {
            let column = &self.updates.dense[index * row.len()..];
            let sum: f64 = nonzeros.iter().map(|&other| row[other] * column[other]).sum();
            row[position] = (row[position] - sum) * reciprocal;
            if sum != 0.0 && !nonzeros.contains(&position) {
                nonzeros.push(position);
            }
        }
        self.solve_transposed_without_updates(row);
    }

    fn solve_transposed_without_updates(&self, vector: &mut [f64]) {
        for (value, reciprocal) in vector.iter_mut().zip(&self.reciprocals) {
            *value *= reciprocal;
        }
        for &Operation { source, target, factor } in &self.upper {
            vector[source as usize] -= factor * vector[target as usize];
        }
        for &Operation { source, target, factor } in self.lower.iter().rev() {
            vector[source as usize] -= factor * vector[target as usize];
        }
    }

    /// Factorises the variables marked basic, and writes which one stands at each position.
    ///
    /// A column that depends on the others is left out, and a row's own variable takes its place.
    pub fn factorise(&mut self, relaxation: &Relaxation, is_basic: impl Fn(usize) -> bool, basic: &mut [u32]) {
        let width = relaxation.column_count();
        self.lower.clear();
        self.upper.clear();
        self.keep_updates(0);
        self.reciprocals.clear();
        self.reciprocals.resize(basic.len(), 1.0);
        for (row, variable) in basic.iter_mut().enumerate() {
            *variable = if is_basic(width + row) { (width + row) as u32 } else { UNUSED };
        }
        let mut kernel = Kernel::new(relaxation, basic, (0..width).filter(|&column| is_basic(column)));
        kernel.take_column_singletons(self);
        kernel.take_row_singletons(self);
        kernel.eliminate_rest(self);
        for (row, variable) in basic.iter_mut().enumerate().filter(|(_, variable)| **variable == UNUSED) {
            *variable = (width + row) as u32;
        }
    }
}

/// The part of a basis that has no pivots yet.
struct Kernel<'a> {
    relaxation: &'a Relaxation,
    basic: &'a mut [u32],
    columns: Vec<u32>,
    /// Entries in rows without a pivot; 0 for a column that is done or not basic.
    column_counts: Vec<u32>,
    row_counts: Vec<u32>,
}

impl<'a> Kernel<'a> {
    fn new(relaxation: &'a Relaxation, basic: &'a mut [u32], columns: impl Iterator<Item = usize>) -> Self {
        let columns: Vec<u32> = columns.map(|column| column as u32).collect();
        let mut column_counts = vec![0; relaxation.column_count()];
        let mut row_counts = vec![0; basic.len()];
        for &column in &columns {
            for &(row, _) in relaxation.columns.line(column as usize) {
                let open = u32::from(basic[row as usize] == UNUSED);
                column_counts[column as usize] += open;
                row_counts[row as usize] += open;
            }
        }
        Self { relaxation, basic, columns, column_counts, row_counts }
    }

    fn take_column_singletons(&mut self, factors: &mut Factors) {
        let mut ready: Vec<u32> =
            self.columns.iter().copied().filter(|&column| self.column_counts[column as usize] == 1).collect();
        while let Some(column) = ready.pop() {
            let entries = self.relaxation.columns.line(column as usize);
            let Some(&(row, pivot)) = entries.iter().find(|(row, _)| self.basic[*row as usize] == UNUSED) else {
                continue;
            };
            self.pivot_on(column, row, pivot, factors);
            for &(other, _) in self.relaxation.rows.line(row as usize) {
                let count = &mut self.column_counts[other as usize];
                if *count > 0 {
                    *count -= 1;
                    if *count == 1 {
                        ready.push(other);
                    }
                }
            }
        }
    }

    fn take_row_singletons(&mut self, factors: &mut Factors) {
        let is_ready = |kernel: &Self, row: usize| kernel.row_counts[row] == 1 && kernel.basic[row] == UNUSED;
        let mut ready: Vec<usize> = (0..self.basic.len()).filter(|&row| is_ready(self, row)).collect();
        while let Some(row) = ready.pop() {
            let entries = self.relaxation.rows.line(row);
            let Some(&(column, pivot)) = entries.iter().find(|(column, _)| self.column_counts[*column as usize] > 0)
            else {
                continue;
            };
            self.pivot_on(column, row as u32, pivot, factors);
            for &(other, _) in self.relaxation.columns.line(column as usize) {
                if is_ready(self, other as usize) {
                    ready.push(other as usize);
                }
            }
        }
    }

    /// Takes a column that no earlier elimination has touched.
    fn pivot_on(&mut self, column: u32, row: u32, pivot: f64, factors: &mut Factors) {
        let entries = self.relaxation.columns.line(column as usize).iter().copied();
        self.store(column, row, pivot, entries, factors);
    }

    fn store(
        &mut self,
        column: u32,
        row: u32,
        pivot: f64,
        entries: impl Iterator<Item = (u32, f64)>,
        factors: &mut Factors,
    ) {
        let reciprocal = 1.0 / pivot;
        for (other, value) in entries.filter(|&(other, value)| other != row && value != 0.0) {
            let operation = Operation { source: row, target: other, factor: value * reciprocal };
            if self.basic[other as usize] == UNUSED {
                factors.lower.push(operation);
                self.row_counts[other as usize] = self.row_counts[other as usize].saturating_sub(1);
            } else {
                factors.upper.push(operation);
            }
        }
        factors.reciprocals[row as usize] = reciprocal;
        self.basic[row as usize] = column;
        self.column_counts[column as usize] = 0;
    }

    /// Gaussian elimination, a column at a time. Columns come in time order, which keeps the fill in a band.
    fn eliminate_rest(&mut self, factors: &mut Factors) {
        // The pivot row of each column that this has eliminated, and where its operations are.
        let mut eliminated: Vec<(u32, Range<usize>)> = Vec::new();
        let mut work = vec![0.0; self.basic.len()];
        let mut touched: Vec<u32> = Vec::new();
        for column in std::mem::take(&mut self.columns) {
            if self.column_counts[column as usize] == 0 {
                continue;
            }
            for &(row, value) in self.relaxation.columns.line(column as usize) {
                work[row as usize] = value;
                touched.push(row);
            }
            for (row, operations) in &eliminated {
                let value = work[*row as usize];
                if value != 0.0 {
                    for &Operation { target, factor, .. } in &factors.lower[operations.clone()] {
                        if work[target as usize] == 0.0 {
                            touched.push(target);
                        }
                        work[target as usize] -= factor * value;
                    }
                }
            }
            if let Some(row) = self.choose_pivot(&work, &touched) {
                let pivot = work[row as usize];
                let entries = touched.iter().map(|&other| (other, std::mem::take(&mut work[other as usize])));
                let start = factors.lower.len();
                self.store(column, row, pivot, entries, factors);
                if factors.lower.len() > start {
                    eliminated.push((row, start..factors.lower.len()));
                }
            }
            for row in touched.drain(..) {
                work[row as usize] = 0.0;
            }
        }
    }

    fn choose_pivot(&self, work: &[f64], touched: &[u32]) -> Option<u32> {
        let open = || touched.iter().copied().filter(|&row| self.basic[row as usize] == UNUSED);
        let largest = open().map(|row| work[row as usize].abs()).fold(0.0, f64::max);
        let least = (PIVOT_SHARE * largest).max(SINGULAR);
        open().filter(|&row| work[row as usize].abs() >= least).min_by_key(|&row| self.row_counts[row as usize])
    }
}
