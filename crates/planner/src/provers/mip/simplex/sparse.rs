//! Sparse vectors, stored end to end.

/// A list of sparse vectors: the rows or the columns of a matrix.
#[derive(Clone, Debug)]
pub struct Sparse<T> {
    ends: Vec<u32>,
    entries: Vec<(u32, T)>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { ends: vec![0], entries: Vec::new() }
    }
}

impl<T: Copy + Default> Sparse<T> {
    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn line(&self, index: usize) -> &[(u32, T)] {
        &self.entries[self.ends[index] as usize..self.ends[index + 1] as usize]
    }

    /// Adds an entry to the vector that the next [`Self::close`] ends.
    #[inline]
    pub fn push(&mut self, index: u32, value: T) {
        self.entries.push((index, value));
    }

    #[inline]
    pub fn close(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    pub fn push_line(&mut self, entries: &[(u32, T)]) {
        self.entries.extend_from_slice(entries);
        self.close();
    }

    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len + 1);
        self.entries.truncate(self.ends[len] as usize);
    }

    /// The same matrix, stored the other way, as `width` vectors.
    pub fn transposed(&self, width: usize) -> Self {
        let mut ends = vec![0; width + 1];
        for &(index, _) in &self.entries {
            ends[index as usize + 1] += 1;
        }
        for index in 0..width {
            ends[index + 1] += ends[index];
        }
        let mut next = ends.clone();
        let mut entries = vec![(0, T::default()); self.entries.len()];
        for line in 0..self.len() {
            for &(index, value) in self.line(line) {
                entries[next[index as usize] as usize] = (line as u32, value);
                next[index as usize] += 1;
            }
        }
        Self { ends, entries }
    }
}

/// `dense -= factor * sparse`.
#[inline]
pub fn subtract_multiple(dense: &mut [f64], factor: f64, sparse: &[(u32, f64)]) {
    for &(index, value) in sparse {
        dense[index as usize] -= factor * value;
    }
}

/// The `entries` that pass `test`, written to the start of `space`. It takes no branch that could be mispredicted.
#[inline]
pub fn compact<T: Copy>(space: &mut [T], entries: impl Iterator<Item = T>, test: impl Fn(T) -> bool) -> &mut [T] {
    let mut count = 0;
    for entry in entries {
        space[count] = entry;
        count += usize::from(test(entry));
    }
    &mut space[..count]
}

#[inline]
pub fn dot(dense: &[f64], sparse: &[(u32, f64)]) -> f64 {
    sparse.iter().map(|&(index, value)| dense[index as usize] * value).sum()
}
