//! The inverse of a simplex basis: sparse LU factors, then one elementary matrix for each pivot since.

use super::Relaxation;
use super::sparse::{Sparse, dot, subtract_multiple};

/// A pivot may be this share of the largest candidate, when that keeps the factors sparser.
const PIVOT_SHARE: f64 = 0.1;
const SINGULAR: f64 = 1e-11;
const UNUSED: u32 = u32::MAX;

/// Columns that each differ from the identity around one pivot row.
#[derive(Clone, Debug, Default)]
struct Etas {
    /// The row of each column's pivot, and the pivot's reciprocal.
    pivots: Vec<(u32, f64)>,
    columns: Sparse<f64>,
}

impl Etas {
    fn close(&mut self, row: usize, pivot: f64) {
        self.pivots.push((row as u32, 1.0 / pivot));
        self.columns.close();
    }

    fn truncate(&mut self, len: usize) {
        self.pivots.truncate(len);
        self.columns.truncate(len);
    }

    #[inline]
    fn apply(&self, index: usize, vector: &mut [f64]) {
        let (row, reciprocal) = self.pivots[index];
        if vector[row as usize] != 0.0 {
            let factor = vector[row as usize] * reciprocal;
            vector[row as usize] = factor;
            subtract_multiple(vector, factor, self.columns.line(index));
        }
    }

    #[inline]
    fn apply_transposed(&self, index: usize, vector: &mut [f64]) {
        let (row, reciprocal) = self.pivots[index];
        vector[row as usize] = (vector[row as usize] - dot(vector, self.columns.line(index))) * reciprocal;
    }
}

/// Solves equations in a basis whose every variable stands at the position of its pivot row.
#[derive(Clone, Debug, Default)]
pub struct Factors {
    lower: Etas,
    upper: Etas,
    updates: Etas,
}

impl Factors {
    pub fn update_count(&self) -> usize {
        self.updates.pivots.len()
    }

    /// Forgets all but the first `count` pivots since the basis was factorised.
    pub fn keep_updates(&mut self, count: usize) {
        self.updates.truncate(count);
    }

    /// Records that the variable whose solved column is `column` now stands at `position`.
    pub fn update(&mut self, position: usize, column: &[f64], nonzeros: &[u32]) {
        for &row in nonzeros.iter().filter(|&&row| row as usize != position) {
            self.updates.columns.push(row, column[row as usize]);
        }
        self.updates.close(position, column[position]);
    }

    /// Multiplies by the inverse of the basis (FTRAN).
    pub fn solve(&self, vector: &mut [f64]) {
        for index in 0..self.lower.pivots.len() {
            self.lower.apply(index, vector);
        }
        for index in (0..self.upper.pivots.len()).rev() {
            self.upper.apply(index, vector);
        }
        for index in 0..self.updates.pivots.len() {
            self.updates.apply(index, vector);
        }
    }

    /// Multiplies by the transposed inverse of the basis (BTRAN).
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for index in (0..self.updates.pivots.len()).rev() {
            self.updates.apply_transposed(index, vector);
        }
        for index in 0..self.upper.pivots.len() {
            self.upper.apply_transposed(index, vector);
        }
        for index in (0..self.lower.pivots.len()).rev() {
            self.lower.apply_transposed(index, vector);
        }
    }

    /// Factorises the variables marked basic, and writes which one stands at each position.
    ///
    /// A column that depends on the others is left out, and a row's own variable takes its place.
    pub fn factorise(&mut self, relaxation: &Relaxation, is_basic: impl Fn(usize) -> bool, basic: &mut [u32]) {
        let width = relaxation.column_count();
        self.lower.truncate(0);
        self.upper.truncate(0);
        self.updates.truncate(0);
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
        let before = factors.lower.columns.entry_count();
        for (other, value) in entries.filter(|&(other, value)| other != row && value != 0.0) {
            if self.basic[other as usize] == UNUSED {
                factors.lower.columns.push(other, value / pivot);
                self.row_counts[other as usize] = self.row_counts[other as usize].saturating_sub(1);
            } else {
                factors.upper.columns.push(other, value);
            }
        }
        if factors.lower.columns.entry_count() > before {
            factors.lower.close(row as usize, 1.0);
        }
        factors.upper.close(row as usize, pivot);
        self.basic[row as usize] = column;
        self.column_counts[column as usize] = 0;
    }

    /// Gaussian elimination, a column at a time. Columns come in time order, which keeps the fill in a band.
    fn eliminate_rest(&mut self, factors: &mut Factors) {
        let first_eta = factors.lower.pivots.len();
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
            for (index, &(row, _)) in factors.lower.pivots.iter().enumerate().skip(first_eta) {
                let factor = work[row as usize];
                if factor != 0.0 {
                    for &(other, value) in factors.lower.columns.line(index) {
                        if work[other as usize] == 0.0 {
                            touched.push(other);
                        }
                        work[other as usize] -= factor * value;
                    }
                }
            }
            if let Some(row) = self.choose_pivot(&work, &touched) {
                let pivot = work[row as usize];
                let entries = touched.iter().map(|&other| (other, std::mem::take(&mut work[other as usize])));
                self.store(column, row, pivot, entries, factors);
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
