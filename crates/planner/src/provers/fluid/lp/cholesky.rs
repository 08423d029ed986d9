//! Sparse Cholesky factors of `A D Aᵀ`, for one matrix `A` and many diagonal matrices `D`.

use crate::provers::mip::simplex::sparse::Sparse;

/// A pivot that has shrunk to this share of its diagonal entry is rounding error: its row depends on earlier ones.
const DEPENDENT: f64 = 1e-15;

/// Where an entry is: in which vector, and how far along it.
#[derive(Clone, Copy, Default)]
struct Place {
    line: u32,
    offset: u32,
}

/// The order in which to eliminate the rows of `A`, and where the factor then has entries.
pub struct Elimination {
    pub order: Vec<u32>,
    /// For each step, the rows that are still joined to its row.
    fronts: Sparse<()>,
    /// About the operations that it took to find, and that each factorisation will take.
    pub search_cost: u64,
    pub factor_cost: u64,
}

impl Elimination {
    /// The minimum-degree order, on a graph kept as sets of bits. `None` if either cost would pass `most`.
    pub fn by_minimum_degree(columns: &Sparse<f64>, height: usize, most: u64) -> Option<Self> {
        let words = height.div_ceil(64).max(1);
        let mut graph = vec![0u64; height * words];
        for column in (0..columns.len()).map(|column| columns.line(column)) {
            for &(row, _) in column {
                let own = &mut graph[row as usize * words..][..words];
                for &(other, _) in column {
                    own[other as usize / 64] |= 1 << (other % 64);
                }
            }
        }
        let mut degrees: Vec<i32> = graph.chunks(words).map(|set| members(set).count() as i32).collect();
        let mut found = Self { order: Vec::new(), fronts: Sparse::default(), search_cost: 0, factor_cost: 0 };
        let mut front = Vec::new();
        while let Some(least) = degrees.iter().copied().min().filter(|&least| least < i32::MAX) {
            // Rows that are now joined to the same rows as the last go next, which keeps their columns together.
            let is_least = |&row: &usize| degrees[row] == least;
            let pivot = front.iter().copied().find(is_least).or_else(|| (0..height).find(is_least))?;
            graph[pivot * words + pivot / 64] &= !(1 << (pivot % 64));
            let joined = graph[pivot * words..][..words].to_vec();
            front = members(&joined).collect();
            for &row in &front {
                let own = &mut graph[row * words..][..words];
                own[pivot / 64] &= !(1 << (pivot % 64));
                degrees[row] -= 1;
                for (own, &joined) in own.iter_mut().zip(&joined) {
                    if joined & !*own != 0 {
                        degrees[row] += (joined & !*own).count_ones() as i32;
                        *own |= joined;
                    }
                }
                found.fronts.push(row as u32, ());
            }
            found.fronts.close();
            found.order.push(pivot as u32);
            degrees[pivot] = i32::MAX;
            found.search_cost += (2 * front.len() * (words + 16) + height) as u64;
            found.factor_cost += (front.len() * (front.len() / 2 + 24)) as u64;
            if found.search_cost.max(found.factor_cost) > most {
                return None;
            }
        }
        Some(found)
    }

    pub fn entry_count(&self) -> usize {
        self.fronts.entry_count()
    }
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
}

/// The lower factor, by columns. Rows are numbered in the order of their elimination.
pub struct Cholesky {
    starts: Vec<usize>,
    rows: Vec<u32>,
    entries: Vec<f64>,
    /// The reciprocals of the diagonal, and zero for a dependent row.
    reciprocals: Vec<f64>,
    /// For each row, its entries in the factor and in `A`.
    in_factor: Vec<Vec<Place>>,
    in_matrix: Vec<Vec<Place>>,
    /// For each column, the first of the run that it is in. The columns of a run have the same rows below the run.
    supernodes: Vec<u32>,
}

impl Cholesky {
    /// `columns` are those of `A`, with the rows renumbered and in rising order.
    pub fn new(elimination: &Elimination, columns: &Sparse<f64>) -> Self {
        let height = elimination.order.len();
        let mut numbers = vec![0; height];
        for (number, &row) in elimination.order.iter().enumerate() {
            numbers[row as usize] = number as u32;
        }
        let (mut starts, mut rows, mut supernodes) = (vec![0], Vec::new(), Vec::new());
        let (mut in_factor, mut in_matrix) = (vec![Vec::new(); height], vec![Vec::new(); height]);
        for column in 0..height {
            rows.extend(elimination.fronts.line(column).iter().map(|&(row, ())| numbers[row as usize]));
            rows[starts[column]..].sort_unstable();
            starts.push(rows.len());
            let (before, own) =
                rows[starts[column.saturating_sub(1)]..].split_at(starts[column] - starts[column.saturating_sub(1)]);
            let goes_on = before.split_first() == Some((&(column as u32), own));
            supernodes.push(if goes_on { supernodes[column - 1] } else { column as u32 });
            for (offset, &row) in own.iter().enumerate() {
                in_factor[row as usize].push(Place { line: column as u32, offset: offset as u32 });
            }
        }
        for column in 0..columns.len() {
            for (offset, &(row, _)) in columns.line(column).iter().enumerate() {
                in_matrix[row as usize].push(Place { line: column as u32, offset: offset as u32 });
            }
        }
        let (entries, reciprocals) = (vec![0.0; rows.len()], vec![0.0; height]);
        Self { starts, rows, entries, reciprocals, in_factor, in_matrix, supernodes }
    }

    /// Left-looking: each column of the product is formed, and then has the earlier columns of the factor taken off.
    pub fn factorise(&mut self, columns: &Sparse<f64>, diagonal: &[f64]) {
        let mut work = vec![0.0; self.reciprocals.len()];
        for row in 0..work.len() {
            for &Place { line, offset } in &self.in_matrix[row] {
                let below = &columns.line(line as usize)[offset as usize..];
                let factor = diagonal[line as usize] * below[0].1;
                for &(other, entry) in below {
                    work[other as usize] += factor * entry;
                }
            }
            let whole = work[row];
            let mut places = &self.in_factor[row][..];
            while let Some(first) = places.first() {
                let is_in_run = |it: &Place| self.supernodes[it.line as usize] == self.supernodes[first.line as usize];
                places = if places.get(7).is_some_and(is_in_run) {
                    self.take_off::<8>(places, &mut work)
                } else if places.get(2).is_some_and(is_in_run) {
                    self.take_off::<3>(places, &mut work)
                } else {
                    self.take_off::<1>(places, &mut work)
                };
            }
            let pivot = std::mem::take(&mut work[row]);
            let reciprocal = if pivot > DEPENDENT * whole { pivot.sqrt().recip() } else { 0.0 };
            self.reciprocals[row] = reciprocal;
            for at in self.starts[row]..self.starts[row + 1] {
                let entry = std::mem::take(&mut work[self.rows[at] as usize]) * reciprocal;
                // Arithmetic on subnormal numbers is very slow.
                self.entries[at] = if entry.abs() < 1e-100 { 0.0 } else { entry };
            }
        }
    }

    /// Subtracts the columns of the first `N` places, which share their rows. Returns the other places.
    #[inline]
    fn take_off<'a, const N: usize>(&self, places: &'a [Place], work: &mut [f64]) -> &'a [Place] {
        let from = |place: Place| self.starts[place.line as usize] + place.offset as usize;
        let rows = &self.rows[from(places[0])..self.starts[places[0].line as usize + 1]];
        let columns: [&[f64]; N] = std::array::from_fn(|index| &self.entries[from(places[index])..][..rows.len()]);
        let factors = columns.map(|column| column[0]);
        for (at, &row) in rows.iter().enumerate() {
            let mut sum = factors[0] * columns[0][at];
            for index in 1..N {
                sum += factors[index] * columns[index][at];
            }
            work[row as usize] -= sum;
        }
        &places[N..]
    }

    /// Multiplies by the inverse of the product that was factorised.
    pub fn solve(&self, vector: &mut [f64]) {
        let line = |column: usize| {
            let span = self.starts[column]..self.starts[column + 1];
            self.rows[span.clone()].iter().zip(&self.entries[span])
        };
        for column in 0..vector.len() {
            vector[column] *= self.reciprocals[column];
            let value = vector[column];
            for (&row, entry) in line(column) {
                vector[row as usize] -= entry * value;
            }
        }
        for column in (0..vector.len()).rev() {
            let known: f64 = line(column).map(|(&row, entry)| entry * vector[row as usize]).sum();
            vector[column] = (vector[column] - known) * self.reciprocals[column];
        }
    }
}
