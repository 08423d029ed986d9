//! The exact distribution of a sum of independent whole numbers, by convolution.

/// A tail with less than this is dropped. It is far below the rounding of the other terms.
const NEGLIGIBLE: f64 = 1e-30;
/// The most multiplications for one sum: about a second.
const MAX_WORK: usize = 1 << 30;

/// A sum whose terms have each come out in one of their ways.
pub(crate) struct Sum {
    pub actual: i64,
    pub expected: f64,
    /// The value of the first chance.
    lowest: i64,
    /// Empty once the work has become too much.
    chances: Vec<f64>,
    work: usize,
}

impl Default for Sum {
    fn default() -> Self {
        Self { actual: 0, expected: 0.0, lowest: 0, chances: vec![1.0], work: 0 }
    }
}

impl Sum {
    /// Adds a term, with what it came to and the chance of each value. Values may repeat.
    pub fn add(&mut self, actual: i32, odds: impl Iterator<Item = (i32, f64)>) {
        let mut odds: Vec<(i64, f64)> = odds.map(|(value, chance)| (value.into(), chance)).collect();
        odds.sort_by_key(|&(value, _)| value);
        odds.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        self.actual += i64::from(actual);
        self.expected += odds.iter().map(|&(value, chance)| value as f64 * chance).sum::<f64>();
        let (Some(&(low, _)), Some(&(high, _))) = (odds.first(), odds.last()) else { return };
        let length = self.chances.len().saturating_add((high - low) as usize);
        self.work = self.work.saturating_add(length.saturating_mul(odds.len().max(64)));
        if self.chances.is_empty() || self.work > MAX_WORK {
            return self.chances.clear();
        }
        let mut next = vec![0.0; length];
        for (value, chance) in odds {
            for (sum, before) in next[(value - low) as usize..].iter_mut().zip(&self.chances) {
                *sum += before * chance;
            }
        }
        let first = next.iter().position(|&chance| chance > NEGLIGIBLE).unwrap_or(0);
        let last = next.iter().rposition(|&chance| chance > NEGLIGIBLE).unwrap_or(0);
        (self.lowest, self.chances) = (self.lowest + low + first as i64, next[first..=last].to_vec());
    }

    /// The chances of a sum of at most, and of at least, the actual one; none if they were too much work.
    pub fn tails(&self) -> Option<[f64; 2]> {
        let tail = |is_in: fn(&i64, &i64) -> bool| {
            let values = (self.lowest..).zip(&self.chances).filter(|(value, _)| is_in(value, &self.actual));
            values.map(|(_, chance)| chance).sum::<f64>().clamp(NEGLIGIBLE, 1.0)
        };
        (!self.chances.is_empty()).then(|| [tail(i64::le), tail(i64::ge)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tails_are_those_of_every_combination() {
        let terms: [&[(i32, f64)]; 4] =
            [&[(0, 0.3), (5, 0.7)], &[(-4, 0.1), (0, 0.5), (-4, 0.4)], &[(2, 1.0)], &[(9, 0.2), (1, 0.2), (-3, 0.6)]];
        let combinations = terms.iter().fold(vec![(0, 1.0)], |so_far, odds| {
            let extend = |&(sum, chance): &(i32, f64)| odds.iter().map(move |(value, own)| (sum + value, chance * own));
            so_far.iter().flat_map(extend).collect()
        });
        for actual in -5..=16 {
            let mut sum = Sum::default();
            for (index, odds) in terms.iter().enumerate() {
                sum.add(if index == 0 { actual } else { 0 }, odds.iter().copied());
            }
            let tail = |is_in: fn(&i32, &i32) -> bool| -> f64 {
                combinations.iter().filter(|(value, _)| is_in(value, &actual)).map(|it| it.1).sum()
            };
            let [at_most, at_least] = sum.tails().unwrap();
            assert!((at_most - tail(i32::le)).abs() < 1e-12 && (at_least - tail(i32::ge)).abs() < 1e-12);
        }
    }
}
