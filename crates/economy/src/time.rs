//! Ticks, and game time as people write it.

use std::fmt;

use warcouncil_text::first_full_width;

use crate::limits::MAX_TICKS;
use crate::{Number, NumberError};

/// Time since the game began, in steps of the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub u32);

impl fmt::Display for Tick {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A unit of game time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TimeUnit {
    /// `ms`
    Millisecond,
    /// `s`
    Second,
    /// `min`
    Minute,
    /// `h`
    Hour,
    /// `d`
    Day,
    /// `w`
    Week,
}

impl TimeUnit {
    /// The short form, such as `h`.
    pub fn symbol(self) -> &'static str {
        ["ms", "s", "min", "h", "d", "w"][self as usize]
    }

    fn milliseconds(self) -> i128 {
        [1, 1000, 60_000, 3_600_000, 86_400_000, 604_800_000][self as usize]
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "ms" | "millisecond" | "milliseconds" | "毫秒" => Self::Millisecond,
            "s" | "sec" | "secs" | "second" | "seconds" | "秒" => Self::Second,
            "m" | "min" | "mins" | "minute" | "minutes" | "分" | "分钟" => Self::Minute,
            "h" | "hr" | "hrs" | "hour" | "hours" | "时" | "小时" => Self::Hour,
            "d" | "day" | "days" | "天" | "日" => Self::Day,
            "w" | "week" | "weeks" | "周" => Self::Week,
            _ => return None,
        })
    }
}

/// Why a text is no time in this game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// It is not written as a time.
    #[error("write a whole number of ticks, or a time such as 120h or 30d")]
    Malformed,
    /// The number in it cannot be read.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// It has a full-width character.
    #[error("`{found}` is a full-width or typographic character: write `{ascii}`")]
    FullWidth {
        /// The character.
        found: char,
        /// What it stands for.
        ascii: char,
    },
    /// Its unit is not known.
    #[error("`{0}` is no unit of time: use ms, s, min, h, d, w or ticks")]
    UnknownUnit(String),
    /// It has a unit, but the game does not say how long a tick is.
    #[error("the game has no `tick` length, so times are whole numbers of ticks")]
    NoClock,
    /// It falls between two ticks.
    #[error("it falls between tick {before} and the next")]
    BetweenTicks {
        /// The tick before it.
        before: Tick,
    },
    /// It is past [`MAX_TICKS`].
    #[error("it is past the limit of {MAX_TICKS} ticks")]
    TooLate,
    /// The length of a tick is zero, has no unit, or is absurdly long or fine.
    #[error("the length of a tick is a positive time with a unit, such as \"8h\"")]
    BadLength,
}

/// How long a tick lasts in game time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    length: Number,
    unit: TimeUnit,
}

impl Clock {
    /// Reads the length of a tick, such as `8h`.
    pub(crate) fn parse(text: &str) -> Result<Self, TimeError> {
        let (length, unit) = duration(text)?;
        let sane = (1..=10i128.pow(15)).contains(&length.numerator());
        match unit {
            Some(unit) if sane => Ok(Self { length, unit }),
            _ => Err(TimeError::BadLength),
        }
    }

    /// The unit in which the length of a tick was written.
    pub fn unit(self) -> TimeUnit {
        self.unit
    }

    /// The game time of `tick`, in [`Self::unit`].
    pub fn time(self, tick: Tick) -> Number {
        Number::ratio(self.length.numerator() * i128::from(tick.0), self.length.denominator())
    }
}

const TICK_WORDS: [&str; 4] = ["t", "tick", "ticks", "刻"];

/// Whether `word` is a unit of time, in any letter case. Ticks are one.
pub(crate) fn is_unit(word: &str) -> bool {
    let word = word.to_lowercase();
    TICK_WORDS.contains(&&*word) || TimeUnit::named(&word).is_some()
}

/// Reads `15`, `15 ticks`, `120h`, `30 Days` or `1d 8h`.
pub(crate) fn parse_time(text: &str, clock: Option<Clock>) -> Result<Tick, TimeError> {
    let (amount, unit) = duration(text)?;
    in_ticks(amount, unit, clock)
}

/// The tick that `amount` of `unit` comes to. No unit means ticks.
pub(crate) fn in_ticks(amount: Number, unit: Option<TimeUnit>, clock: Option<Clock>) -> Result<Tick, TimeError> {
    if amount.numerator() < 0 {
        return Err(TimeError::Malformed);
    }
    let (mut above, mut below) = (Some(amount.numerator()), Some(amount.denominator()));
    if let Some(unit) = unit {
        let clock = clock.ok_or(TimeError::NoClock)?;
        above = product([amount.numerator(), unit.milliseconds(), clock.length.denominator()]);
        below = product([amount.denominator(), clock.unit.milliseconds(), clock.length.numerator()]);
    }
    let (above, below) = (above.ok_or(TimeError::TooLate)?, below.ok_or(NumberError::OutOfRange)?);
    let tick = u32::try_from(above / below).ok().filter(|&tick| tick <= MAX_TICKS).ok_or(TimeError::TooLate)?;
    if above % below == 0 { Ok(Tick(tick)) } else { Err(TimeError::BetweenTicks { before: Tick(tick) }) }
}

fn product(factors: [i128; 3]) -> Option<i128> {
    factors.into_iter().try_fold(1, i128::checked_mul)
}

/// An amount of time in the smallest unit that it names. No unit means ticks.
fn duration(text: &str) -> Result<(Number, Option<TimeUnit>), TimeError> {
    if let Some((_, found, ascii)) = first_full_width(text) {
        return Err(TimeError::FullWidth { found, ascii });
    }
    let text = text.to_lowercase();
    let (mut total, mut unit, mut rest) = term(&text)?;
    while !rest.is_empty() {
        let (amount, smaller, after) = term(rest)?;
        let (Some(from), Some(to)) = (unit, smaller) else { return Err(TimeError::Malformed) };
        if to >= from {
            return Err(TimeError::Malformed);
        }
        let converted = total.numerator().checked_mul(from.milliseconds() / to.milliseconds());
        let sum = converted.and_then(|whole| Number::ratio(whole, total.denominator()).checked_add(amount));
        (total, unit, rest) = (sum.ok_or(TimeError::TooLate)?, smaller, after);
    }
    Ok((total, unit))
}

/// One number with its unit, and the text after them.
fn term(text: &str) -> Result<(Number, Option<TimeUnit>, &str), TimeError> {
    let (digits, rest) = split_run(text, |c| c.is_ascii_digit() || c == '.' || c == ',');
    let (word, rest) = split_run(rest, char::is_alphabetic);
    if digits.is_empty() {
        return Err(TimeError::Malformed);
    }
    let unit = parse_unit(word)?;
    Ok((digits.parse()?, unit, rest.trim_start()))
}

/// The unit that a word in lower case names. `None` is ticks, as is no word.
pub(crate) fn parse_unit(word: &str) -> Result<Option<TimeUnit>, TimeError> {
    if word.is_empty() || TICK_WORDS.contains(&word) {
        return Ok(None);
    }
    TimeUnit::named(word).map(Some).ok_or_else(|| TimeError::UnknownUnit(word.to_owned()))
}

fn split_run(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}
