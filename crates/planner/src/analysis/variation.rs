//! One number of the rules and the values that it is to take.

use warcouncil_economy::{Game, Number, NumberError, Rules, TimeError};

/// The most variants in a sweep.
pub const MAX_VARIANTS: usize = 10_000;

/// The values for one path of the rules (see [`Rules::set`]).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The dotted path.
    pub path: String,
    /// Its values. Times are in ticks.
    pub values: Vec<Number>,
}

/// Why a text is no [`Variation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VariationError {
    /// It is not of the form `PATH=FROM..TO[:STEP]`.
    #[error("write PATH=FROM..TO or PATH=FROM..TO:STEP")]
    Malformed,
    /// This part of it is no number.
    #[error("`{0}`: {1}")]
    Number(String, NumberError),
    /// This part of it is no time.
    #[error("`{0}`: {1}")]
    Time(String, TimeError),
    /// The step is zero, or leads away from the end.
    #[error("the step must be more than 0")]
    BadStep,
    /// There are more than [`MAX_VARIANTS`] values.
    #[error("a sweep has at most {MAX_VARIANTS} variants")]
    TooMany,
}

impl Variation {
    /// These values for this path.
    pub fn new(path: impl Into<String>, values: impl IntoIterator<Item = impl Into<Number>>) -> Self {
        Self { path: path.into(), values: values.into_iter().map(Into::into).collect() }
    }

    /// Reads `PATH=FROM..TO[:STEP]`, such as `item.tent.cost.gold=20..40:5` or `goal.by=3:00..5:00:30s`.
    ///
    /// Both ends are included, and the values may fall. The step is 1 if it is left out, or the last decimal place
    /// of the ends if they have decimals.
    ///
    /// # Errors
    /// If it is malformed, or has too many values.
    pub fn parse(text: &str, game: &Game) -> Result<Self, VariationError> {
        let (path, range) = text.rsplit_once('=').ok_or(VariationError::Malformed)?;
        let (from, rest) =
            range.split_once("..").filter(|(_, rest)| !rest.starts_with('.')).ok_or(VariationError::Malformed)?;
        let (to, step) = end_and_step(from, rest, game)?;
        let path = path.trim();
        let is_time = Rules::is_time(path);
        let read = |text: &str| match text.parse::<Number>() {
            Err(NumberError::Malformed) if is_time => game
                .parse_time(text)
                .map(|tick| tick.0.into())
                .map_err(|error| VariationError::Time(text.into(), error)),
            number => number.map_err(|error| VariationError::Number(text.into(), error)),
        };
        let (from, to) = (read(from)?, read(to)?);
        let step = step.map_or_else(|| read(&format!("1e-{}", decimals(from).max(decimals(to)))), read)?;
        let falling = to < from;
        let size = if falling && step < 0.into() { Number::from(0).checked_sub(step) } else { Some(step) };
        let size = size.filter(|&size| size > 0.into()).ok_or(VariationError::BadStep)?;
        let next = |&value: &Number| if falling { value.checked_sub(size) } else { value.checked_add(size) };
        let values =
            std::iter::successors(Some(from), next).take_while(|value| (from.min(to)..=from.max(to)).contains(value));
        let variation = Self::new(path, values.take(MAX_VARIANTS + 1));
        if variation.values.len() > MAX_VARIANTS { Err(VariationError::TooMany) } else { Ok(variation) }
    }
}

/// Splits `TO[:STEP]`. After a `from` such as `3:00`, `TO` has colons of its own, and only one split may make sense.
fn end_and_step<'a>(from: &str, rest: &'a str, game: &Game) -> Result<(&'a str, Option<&'a str>), VariationError> {
    let splits = rest.match_indices(':').map(|(at, _)| (&rest[..at], Some(&rest[at + 1..])));
    let mut splits = splits.chain([(rest, None)]);
    if !from.contains(':') {
        return Ok(splits.next().unwrap_or((rest, None)));
    }
    let is_time = |text: &str| game.parse_time(text).is_ok() && text.trim().parse::<Number>().is_err();
    let sensible: Vec<_> = splits.filter(|&(to, step)| is_time(to) && step.is_none_or(is_time)).collect();
    match sensible[..] {
        [] => Ok((rest, None)),
        [only] => Ok(only),
        _ => Err(VariationError::Malformed),
    }
}

fn decimals(number: Number) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len())
}
