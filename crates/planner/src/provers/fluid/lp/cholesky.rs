//! Sparse Cholesky factors of `A D Aᵀ`, for one matrix `A` and many diagonal matrices `D`.

use std::ops::Range;

use crate::provers::mip::simplex::sparse::Sparse;

/// A pivot that has shrunk to this share of its diagonal entry is rounding error: its row depends on earlier ones.
const DEPENDENT: f64 = 1e-15;
/// This many columns of the factor are worked out side by side, so that each entry that is read serves them all.
const BLOCK: usize = 4;

/// A column's entries in one block of rows: how far along the column they begin, and how many they are.
#[derive(Clone, Copy)]
struct Place {
    column: u32,
    offset: u32,
    count: u32,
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

/// The columns of a sparse matrix, each with its rows in rising order.
struct Columns {
    starts: Vec<usize>,
    rows: Vec<u32>,
    entries: Vec<f64>,
    /// For each column, the first of its supernode: a run of columns that have the same rows below the run.
    supernodes: Vec<u32>,
    /// For each block of rows, the columns that have entries in it.
    by_block: Vec<Vec<Place>>,
}

impl Columns {
    fn new(height: usize) -> Self {
        let by_block = vec![Vec::new(); height.div_ceil(BLOCK)];
        Self { starts: vec![0], rows: Vec::new(), entries: Vec::new(), supernodes: Vec::new(), by_block }
    }

    fn span(&self, column: usize) -> Range<usize> {
        self.starts[column]..self.starts[column + 1]
    }

    /// Adds a column of zeros. A column of the factor has its `diagonal`, which is not among its rows.
    fn push(&mut self, rows: &[u32], diagonal: Option<u32>) {
        let column = self.supernodes.len();
        let before = &self.rows[self.starts[column.saturating_sub(1)]..];
        let goes_on = column > 0 && before.iter().eq(diagonal.iter().chain(rows));
        self.supernodes.push(if goes_on { self.supernodes[column - 1] } else { column as u32 });
        let mut latest_block = diagonal.map(|row| row as usize / BLOCK);
        for (offset, &row) in rows.iter().enumerate() {
            let block = row as usize / BLOCK;
            if latest_block.replace(block) != Some(block) {
                self.by_block[block].push(Place {
                    column: column as u32,
                    offset: offset as u32,
                    count: count_in(block, &rows[offset..]),
                });
            }
        }
        self.rows.extend(rows);
        self.entries.resize(self.rows.len(), 0.0);
        self.starts.push(self.rows.len());
    }

    /// Adds to `work` a block of the columns of `M D Mᵀ`, from its diagonal down. `M` is this matrix.
    fn add_products(&self, block: usize, diagonal: impl Fn(usize) -> f64 + Copy, work: &mut [[f64; BLOCK]]) {
        let mut places = &self.by_block[block][..];
        while let Some(first) = places.first() {
            let is_in_run = |it: &Place| self.supernodes[it.column as usize] == self.supernodes[first.column as usize];
            places = if places.get(3).is_some_and(is_in_run) {
                self.add_run::<4>(places, diagonal, work)
            } else if places.get(1).is_some_and(is_in_run) {
                self.add_run::<2>(places, diagonal, work)
            } else {
                self.add_run::<1>(places, diagonal, work)
            };
        }
    }

    /// The same for the columns of the first `N` places, which share their rows. Returns the other places.
    #[inline]
    fn add_run<'a, const N: usize>(
        &self,
        places: &'a [Place],
        diagonal: impl Fn(usize) -> f64,
        work: &mut [[f64; BLOCK]],
    ) -> &'a [Place] {
        let from = |place: Place| self.starts[place.column as usize] + place.offset as usize;
        let rows = &self.rows[from(places[0])..self.starts[places[0].column as usize + 1]];
        let (mut columns, mut factors) = ([&self.entries[..0]; N], [[0.0; BLOCK]; N]);
        for index in 0..N {
            columns[index] = &self.entries[from(places[index])..][..rows.len()];
            let scale = diagonal(places[index].column as usize);
            for (&row, entry) in rows.iter().zip(columns[index]).take(places[0].count as usize) {
                factors[index][row as usize % BLOCK] = scale * entry;
            }
        }
        for (at, &row) in rows.iter().enumerate() {
            let mut sums = work[row as usize];
            for index in 0..N {
                for (sum, factor) in sums.iter_mut().zip(factors[index]) {
                    *sum += factor * columns[index][at];
                }
            }
            work[row as usize] = sums;
        }
        &places[N..]
    }
}

/// How many of the first of `rows` lie in `block`.
fn count_in(block: usize, rows: &[u32]) -> u32 {
    rows.iter().take_while(|&&row| row as usize / BLOCK == block).count() as u32
}

/// Rows are numbered in the order of their elimination.
pub struct Cholesky {
    matrix: Columns,
    /// Below the diagonal.
    factor: Columns,
    /// The reciprocals of the diagonal, and zero for a dependent row.
    reciprocals: Vec<f64>,
}

impl Cholesky {
    /// `columns` are those of `A`, with the rows renumbered and in rising order.
    pub fn new(elimination: &Elimination, columns: &Sparse<f64>) -> Self {
        let height = elimination.order.len();
        let mut numbers = vec![0; height];
        for (number, &row) in elimination.order.iter().enumerate() {
            numbers[row as usize] = number as u32;
        }
        let (mut matrix, mut factor) = (Columns::new(height), Columns::new(height));
        for column in 0..height {
            let front = elimination.fronts.line(column).iter();
            let mut rows: Vec<u32> = front.map(|&(row, ())| numbers[row as usize]).collect();
            rows.sort_unstable();
            factor.push(&rows, Some(column as u32));
        }
        let lines = || (0..columns.len()).map(|column| columns.line(column));
        for line in lines() {
            matrix.push(&line.iter().map(|&(row, _)| row).collect::<Vec<_>>(), None);
        }
        matrix.entries = lines().flatten().map(|&(_, entry)| entry).collect();
        Self { matrix, factor, reciprocals: vec![0.0; height] }
    }

    /// Left-looking: each block of the product is formed, and then has the earlier columns of the factor taken off.
    pub fn factorise(&mut self, diagonal: &[f64]) {
        let Self { matrix, factor, reciprocals } = self;
        let mut work = vec![[0.0; BLOCK]; reciprocals.len().next_multiple_of(BLOCK)];
        for (block, reciprocals) in reciprocals.chunks_mut(BLOCK).enumerate() {
            let first = block * BLOCK;
            matrix.add_products(block, |column| diagonal[column], &mut work);
            let wholes: [f64; BLOCK] = std::array::from_fn(|lane| work[first + lane][lane]);
            factor.add_products(block, |_| -1.0, &mut work);
            for (lane, reciprocal) in reciprocals.iter_mut().enumerate() {
                let (column, pivot) = (first + lane, work[first + lane][lane]);
                *reciprocal = if pivot > DEPENDENT * wholes[lane] { pivot.sqrt().recip() } else { 0.0 };
                for at in factor.span(column) {
                    let entry = std::mem::take(&mut work[factor.rows[at] as usize][lane]) * *reciprocal;
                    // Arithmetic on subnormal numbers is very slow.
                    factor.entries[at] = if entry.abs() < 1e-100 { 0.0 } else { entry };
                }
                let count = count_in(block, &factor.rows[factor.span(column)]);
                if count > 0 {
                    factor.add_run::<1>(&[Place { column: column as u32, offset: 0, count }], |_| -1.0, &mut work);
                }
            }
        }
    }

    /// Multiplies by the inverse of the product that was factorised.
    pub fn solve(&self, vector: &mut [f64]) {
        let Columns { rows, entries, .. } = &self.factor;
        for column in 0..vector.len() {
            vector[column] *= self.reciprocals[column];
            let (value, span) = (vector[column], self.factor.span(column));
            for (&row, entry) in rows[span.clone()].iter().zip(&entries[span]) {
                vector[row as usize] -= entry * value;
            }
        }
        for column in (0..vector.len()).rev() {
            let span = self.factor.span(column);
            let ((rows, last_rows), (entries, last_entries)) =
                (rows[span.clone()].as_chunks::<4>(), entries[span].as_chunks::<4>());
            // Four sums, so that no addition waits for the one before.
            let mut sums = [0.0; 4];
            for (rows, entries) in rows.iter().zip(entries) {
                sums = std::array::from_fn(|lane| sums[lane] + entries[lane] * vector[rows[lane] as usize]);
            }
            let rest = last_rows.iter().zip(last_entries).map(|(&row, entry)| entry * vector[row as usize]);
            vector[column] = (vector[column] - rest.chain(sums).sum::<f64>()) * self.reciprocals[column];
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::provers::mip::simplex::sparse::{dot, subtract_multiple};
    use crate::testing::Random;

    #[test]
    fn solving_undoes_the_product() {
        let mut random = Random::seed_from_u64(1);
        for _ in 0..300 {
            let (height, density) = (random.random_range(1..30u32), random.random_range(0.02..0.4));
            let mut patterns: Vec<Vec<u32>> = (0..height).map(|row| vec![row]).collect();
            for _ in 0..height {
                let rows: Vec<u32> = (0..height).filter(|_| random.random_bool(density)).collect();
                patterns.extend(std::iter::repeat_n(rows, random.random_range(1..7)));
            }
            let mut filled = |number: &dyn Fn(u32) -> u32| {
                let mut columns = Sparse::default();
                for pattern in &patterns {
                    let mut line: Vec<_> =
                        pattern.iter().map(|&it| (number(it), random.random_range(0.5..2.0))).collect();
                    line.sort_by_key(|&(row, _)| row);
                    columns.push_line(&line);
                }
                columns
            };
            let elimination = Elimination::by_minimum_degree(&filled(&|row| row), height as usize, u64::MAX).unwrap();
            let columns = filled(&|row| elimination.order.iter().position(|&it| it == row).unwrap() as u32);
            let diagonal: Vec<f64> = patterns.iter().map(|_| random.random_range(0.1..10.0)).collect();
            let truth: Vec<f64> = (0..height).map(|_| random.random_range(-1.0..1.0)).collect();
            let mut vector = vec![0.0; truth.len()];
            for (column, scale) in diagonal.iter().enumerate() {
                subtract_multiple(&mut vector, -scale * dot(&truth, columns.line(column)), columns.line(column));
            }
            let mut cholesky = Cholesky::new(&elimination, &columns);
            cholesky.factorise(&diagonal);
            cholesky.solve(&mut vector);
            assert!(vector.iter().zip(&truth).all(|(found, truth)| (found - truth).abs() < 1e-8));
        }
    }
}
