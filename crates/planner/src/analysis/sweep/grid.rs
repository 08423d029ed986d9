//! The variants of a sweep, and which are next to which.

use warcouncil_economy::{Game, Mistake, Number, Rules, RulesErrors};

use super::SweepError;
use crate::Options;
use crate::analysis::{MAX_VARIANTS, Variation};

/// The variants, by number.
pub struct Grid<'a> {
    rules: &'a Rules,
    variations: &'a [Variation],
    pub size: usize,
}

impl<'a> Grid<'a> {
    pub fn new(rules: &'a Rules, variations: &'a [Variation]) -> Result<Self, SweepError> {
        for (index, variation) in variations.iter().enumerate() {
            if variations[..index].iter().any(|earlier| earlier.path == variation.path) {
                return Err(SweepError::Repeated(variation.path.clone()));
            }
        }
        let size = variations.iter().fold(1usize, |size, variation| size.saturating_mul(variation.values.len()));
        if !(1..=MAX_VARIANTS).contains(&size) {
            return Err(SweepError::Size);
        }
        Ok(Self { rules, variations, size })
    }

    /// How far apart the numbers of two variants are that differ by one step in each variation.
    fn strides(&self) -> impl Iterator<Item = usize> {
        self.variations.iter().scan(self.size, |stride, variation| {
            *stride /= variation.values.len();
            Some(*stride)
        })
    }

    pub fn values(&self, index: usize) -> Vec<Number> {
        let value =
            |(variation, stride): (&Variation, usize)| variation.values[index / stride % variation.values.len()];
        self.variations.iter().zip(self.strides()).map(value).collect()
    }

    pub fn game(&self, index: usize) -> Result<Game, RulesErrors> {
        let mut rules = self.rules.clone();
        for (variation, value) in self.variations.iter().zip(self.values(index)) {
            rules.set(&variation.path, &value.to_string())?;
        }
        rules.check()
    }

    /// Checks every variant, and returns a valid one.
    pub fn check(&self, options: &Options) -> Result<Game, SweepError> {
        let invalid = |index, errors| SweepError::Rules(self.values(index), errors);
        let mut valid = None;
        for index in 0..self.size {
            if valid.is_some() && options.is_cancelled() {
                break;
            }
            match self.game(index) {
                Ok(game) => valid = valid.or(Some(game)),
                Err(errors) if ends_before_a_deadline(&errors) => {}
                Err(errors) => return Err(invalid(index, errors)),
            }
        }
        valid.map_or_else(|| self.game(0).map_err(|errors| invalid(0, errors)), Ok)
    }

    /// The variants one step before or after `index` in one variation.
    pub fn neighbours(&self, index: usize) -> Vec<usize> {
        self.sides(index).into_iter().flatten().flatten().collect()
    }

    /// For each variation, the variant one step before `index`.
    pub fn predecessors(&self, index: usize) -> Vec<Option<usize>> {
        self.sides(index).into_iter().map(|[before, _]| before).collect()
    }

    /// The variations are sorted by path here, so that nothing depends on the order in which they were given.
    fn sides(&self, index: usize) -> Vec<[Option<usize>; 2]> {
        let mut axes: Vec<_> = self.variations.iter().zip(self.strides()).collect();
        axes.sort_by_key(|(variation, _)| &variation.path);
        let sides = |(variation, stride): (&Variation, usize)| {
            let step = index / stride % variation.values.len();
            [(step > 0).then(|| index - stride), (step + 1 < variation.values.len()).then_some(index + stride)]
        };
        axes.into_iter().map(sides).collect()
    }
}

fn ends_before_a_deadline(errors: &RulesErrors) -> bool {
    errors.as_slice().iter().all(|error| matches!(error.mistake, Mistake::DeadlineAfterEnd { .. }))
}
