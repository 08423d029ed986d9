//! One step of the dual simplex method: which variable leaves, which enters, and the updates.

use super::sparse::{compact, subtract_multiple};
use super::{BasisStatus, DUAL_TOLERANCE, LpStatus, Simplex, Vertex};

/// Entries of the tableau below this are taken for rounding error.
const LEAST_PIVOT: f64 = 1e-9;
const NEGLIGIBLE: f64 = 1e-14;
const LEAST_WEIGHT: f64 = 1e-6;

/// A variable that could enter the basis.
#[derive(Clone, Copy)]
struct Candidate {
    variable: u32,
    /// The size of its entry in the pivot row.
    rate: f64,
    /// How far its reduced cost is from changing sign.
    room: f64,
}

/// The variable that leaves the basis.
struct Leaving {
    position: usize,
    /// How far it is above its upper bound or, if negative, below its lower one.
    excess: f64,
}

/// Vectors that are kept between pivots only to save allocating them.
pub struct Scratch {
    /// The leaving variable's row of the inverse, signed so that the duals move along it.
    pub inverse_row: Vec<f64>,
    pub column: Vec<f64>,
    /// The entering column and the inverse's row, each times the inverse.
    solved: Vec<[f64; 2]>,
    /// Room for a sparse vector that one step of a pivot needs.
    entries: Vec<(u32, f64)>,
    structural_row: Vec<f64>,
    /// It begins with the pivot row's entries outside the basis.
    pivot_row: Vec<(u32, f64)>,
    pivot_row_length: usize,
    candidates: Vec<Candidate>,
    flipped: Vec<u32>,
}

impl Scratch {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            inverse_row: vec![0.0; height],
            column: vec![0.0; height],
            solved: vec![[0.0; 2]; height],
            entries: vec![(0, 0.0); width + height],
            structural_row: vec![0.0; width],
            pivot_row: vec![(0, 0.0); width + height],
            pivot_row_length: 0,
            candidates: Vec::new(),
            flipped: Vec::new(),
        }
    }
}

impl Simplex<'_> {
    /// Pivots, without factorising, until the count of pivots reaches `stop`.
    pub(super) fn iterate(&mut self, cutoff: f64, stop: u64) -> LpStatus {
        loop {
            if self.cost() > cutoff {
                return LpStatus::Cutoff;
            }
            let Some(Leaving { position, excess }) = self.choose_leaving() else { return LpStatus::Optimal };
            if self.pivots >= stop {
                return LpStatus::PivotLimit;
            }
            self.pivots += 1;
            let weight = self.compute_pivot_row(position, -excess.signum());
            let slack = self.relaxation.tolerances[self.vertex.basic[position] as usize] + self.noise();
            let Some(entering) = self.choose_entering(excess.abs() - slack) else { return LpStatus::Infeasible };
            self.flip_bounds();
            self.update_duals(position, entering, -excess.signum());
            self.exchange(position, entering.variable as usize, excess > 0.0, weight);
        }
    }

    /// Dual steepest-edge pricing: the variable furthest outside its bounds for the length of its row.
    fn choose_leaving(&self) -> Option<Leaving> {
        let Vertex { basic, values, weights, .. } = &self.vertex;
        let noise = self.noise();
        let (mut chosen, mut best) = (None, 0.0);
        for (position, &variable) in basic.iter().enumerate() {
            let variable = variable as usize;
            let (above, below) = (values[variable] - self.upper[variable], self.lower[variable] - values[variable]);
            let outside = if above > below { above } else { below };
            if outside > noise
                && outside > noise + self.relaxation.tolerances[variable]
                && outside * outside > best * weights[position]
            {
                best = outside * outside / weights[position];
                chosen = Some(Leaving { position, excess: if above > below { above } else { -below } });
            }
        }
        chosen
    }

    /// Works out how each reduced cost moves as the leaving variable's does by `sign`. Returns the row's weight.
    fn compute_pivot_row(&mut self, position: usize, sign: f64) -> f64 {
        let Scratch { inverse_row, structural_row, pivot_row, pivot_row_length, entries, .. } = &mut self.scratch;
        self.factors.inverse_row(position, sign, inverse_row);
        for entry in inverse_row.iter_mut() {
            *entry = if entry.abs() < NEGLIGIBLE { 0.0 } else { *entry };
        }
        let nonzeros = compact(entries, (0..).zip(inverse_row.iter().copied()), |(_, entry)| entry != 0.0);
        let mut weight = 0.0;
        structural_row.fill(0.0);
        for &(row, entry) in nonzeros.iter() {
            weight += entry * entry;
            subtract_multiple(structural_row, -entry, self.relaxation.rows.line(row as usize));
        }
        let (width, status) = (structural_row.len() as u32, &self.vertex.status);
        let moves = |(variable, entry): (u32, f64)| (entry != 0.0) & (status[variable as usize] != BasisStatus::Basic);
        let columns = compact(pivot_row, (0..).zip(structural_row.iter().copied()), moves).len();
        let rows = nonzeros.iter().map(|&(row, entry)| (width + row, entry));
        *pivot_row_length = columns + compact(&mut pivot_row[columns..], rows, moves).len();
        weight
    }

    /// The bound-flipping ratio test, with Harris's tolerance: passes variables that can flip to their other bound
    /// while the cost still rises.
    fn choose_entering(&mut self, mut slope: f64) -> Option<Candidate> {
        let Scratch { pivot_row, pivot_row_length, entries, candidates, flipped, .. } = &mut self.scratch;
        let Vertex { status, reduced_costs, .. } = &self.vertex;
        let range = |variable: u32| self.upper[variable as usize] - self.lower[variable as usize];
        let side = |variable: u32| [-1.0, 1.0][usize::from(status[variable as usize] == BasisStatus::AtLower)];
        let may_block =
            |(variable, entry): (u32, f64)| (-side(variable) * entry > LEAST_PIVOT) & (range(variable) > 0.0);
        let blockers = compact(entries, pivot_row[..*pivot_row_length].iter().copied(), may_block);
        flipped.clear();
        candidates.clear();
        candidates.extend(blockers.iter().map(|&(variable, entry)| Candidate {
            variable,
            rate: entry.abs(),
            room: (side(variable) * reduced_costs[variable as usize]).max(0.0),
        }));
        while !candidates.is_empty() {
            let step = candidates.iter().map(|it| (it.room + DUAL_TOLERANCE) / it.rate).fold(f64::INFINITY, f64::min);
            let blocks = |it: &Candidate| it.room <= step * it.rate;
            slope -= candidates.iter().filter(|it| blocks(it)).map(|it| it.rate * range(it.variable)).sum::<f64>();
            if slope <= 0.0 || !slope.is_finite() {
                return candidates.iter().copied().filter(blocks).max_by(|a, b| a.rate.total_cmp(&b.rate));
            }
            let count = candidates.len();
            flipped.extend(candidates.iter().filter(|it| blocks(it)).map(|it| it.variable));
            candidates.retain(|it| !blocks(it));
            if candidates.len() == count {
                break;
            }
        }
        None
    }

    fn flip_bounds(&mut self) {
        let Scratch { flipped, column: sums, structural_row, .. } = &mut self.scratch;
        if flipped.is_empty() {
            return;
        }
        let Vertex { status, basic, values, .. } = &mut self.vertex;
        sums.fill(0.0);
        for variable in flipped.iter().map(|&variable| variable as usize) {
            let to_upper = status[variable] == BasisStatus::AtLower;
            status[variable] = if to_upper { BasisStatus::AtUpper } else { BasisStatus::AtLower };
            let value = if to_upper { self.upper[variable] } else { self.lower[variable] };
            let change = value - std::mem::replace(&mut values[variable], value);
            match variable.checked_sub(structural_row.len()) {
                Some(row) => sums[row] -= change,
                None => subtract_multiple(sums, change, self.relaxation.columns.line(variable)),
            }
        }
        self.factors.solve(sums);
        for (&variable, &change) in basic.iter().zip(sums.iter()) {
            values[variable as usize] += change;
        }
    }

    fn update_duals(&mut self, position: usize, entering: Candidate, sign: f64) {
        let Vertex { basic, reduced_costs, .. } = &mut self.vertex;
        let step = entering.room / entering.rate;
        subtract_multiple(reduced_costs, -step, &self.scratch.pivot_row[..self.scratch.pivot_row_length]);
        reduced_costs[entering.variable as usize] = 0.0;
        reduced_costs[basic[position] as usize] = sign * step;
    }

    /// Swaps the variable at `position` for `entering`, and brings values, weights and factors up to date.
    fn exchange(&mut self, position: usize, entering: usize, leaves_above: bool, weight: f64) {
        let Scratch { inverse_row, solved, entries, structural_row, .. } = &mut self.scratch;
        let Vertex { status, basic, values, weights, .. } = &mut self.vertex;
        for (pair, &entry) in solved.iter_mut().zip(inverse_row.iter()) {
            *pair = [0.0, entry];
        }
        match entering.checked_sub(structural_row.len()) {
            Some(row) => solved[row][0] = 1.0,
            None => {
                for &(row, entry) in self.relaxation.columns.line(entering) {
                    solved[row as usize][0] = entry;
                }
            }
        }
        self.factors.solve_together(solved);
        let pivot = std::mem::take(&mut solved[position][0]);
        // Where rounding error has split the row from the column, any pivot will do until the next factorisation.
        let pivot = if pivot.abs() < NEGLIGIBLE { LEAST_PIVOT } else { pivot };
        let column = (0..).zip(solved.iter().map(|pair| pair[0]));
        let others = compact(entries, column, |(_, entry)| entry.abs() >= NEGLIGIBLE);
        let leaving = basic[position] as usize;
        let bound = if leaves_above { self.upper[leaving] } else { self.lower[leaving] };
        let (reciprocal, twice_sign) = (1.0 / pivot, if leaves_above { -2.0 } else { 2.0 });
        let step = (values[leaving] - bound) * reciprocal;
        for &(row, entry) in others.iter() {
            let (row, ratio) = (row as usize, entry * reciprocal);
            values[basic[row] as usize] -= step * entry;
            weights[row] = (weights[row] + ratio * (ratio * weight - twice_sign * solved[row][1])).max(LEAST_WEIGHT);
        }
        weights[position] = (weight * reciprocal * reciprocal).max(LEAST_WEIGHT);
        values[entering] += step;
        values[leaving] = bound;
        status[entering] = BasisStatus::Basic;
        status[leaving] = if leaves_above { BasisStatus::AtUpper } else { BasisStatus::AtLower };
        basic[position] = entering as u32;
        self.factors.update(position, pivot, others);
    }
}
