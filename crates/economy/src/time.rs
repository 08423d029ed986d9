//! Ticks, and game time as people write it.

use std::fmt;

use dashu_int::IBig;
use warcouncil_text::first_full_width;

use crate::limits::{MAX_DECIMALS, MAX_TICKS};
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
    #[error("write a whole number of ticks, or a time such as 3:26, 120h or 2d 4h")]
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
    /// It is written as `1:30`, in a game whose ticks are not counted in seconds.
    #[error("it could be `{0}h {1}min` or `{0}min {1}s`: write one of those")]
    HoursOrMinutes(u32, u32),
}

/// How long a tick lasts in game time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// A tick is `length / per` of `unit`.
    length: Number,
    per: Number,
    unit: TimeUnit,
    /// The largest unit in which times are written.
    largest: TimeUnit,
}

impl Clock {
    /// Reads the length of a tick, such as `8h` or `1/24s`.
    pub(crate) fn parse(text: &str) -> Result<Self, TimeError> {
        let one = Number::from(1);
        let (length, per, unit) = match text.split_once('/') {
            Some((length, rest)) => duration(rest).and_then(|(per, unit)| Ok((length.parse()?, per, unit)))?,
            None => duration(text).map(|(length, unit)| (length, one, unit))?,
        };
        let is_within = |number: Number, power| (1..=10i128.pow(power)).contains(&number.numerator());
        let is_small = |number: Number| is_within(number, 6) && number.denominator() <= 1000;
        match unit {
            Some(unit) if is_within(length, 15) && (per == one || is_small(length) && is_small(per)) => {
                Ok(Self { length, per, unit, largest: unit.max(TimeUnit::Day) })
            }
            _ => Err(TimeError::BadLength),
        }
    }

    /// The clock of a game whose horizon is written so. Whoever asks about `120h` is answered in hours, not in days.
    pub(crate) fn for_horizon(self, text: Option<&str>) -> Self {
        let mut words = text.unwrap_or_default().split(|c: char| !c.is_alphabetic());
        match words.find_map(|word| TimeUnit::named(&word.to_lowercase())) {
            Some(TimeUnit::Hour) => Self { largest: self.unit.max(TimeUnit::Hour), ..self },
            _ => self,
        }
    }

    /// The unit in which the length of a tick was written.
    pub fn unit(self) -> TimeUnit {
        self.unit
    }

    /// Whether a tick was written as a fraction such as `1/24s`, so that decimals may not give its times exactly.
    pub fn is_fraction(self) -> bool {
        self.per != 1.into()
    }

    /// The game time of `tick`, in [`Self::unit`]. If a tick [is a fraction](Self::is_fraction), to nine decimals.
    pub fn time(self, tick: Tick) -> Number {
        const BILLION: i128 = 10i128.pow(9);
        let (above, below) = self.ratio();
        let above = above * i128::from(tick.0);
        if self.is_fraction() { Number::ratio(above * BILLION / below, BILLION) } else { Number::ratio(above, below) }
    }

    /// `tick` as people say it: `3:26`, `1:02:03` or `2d 4h`. [`Game::parse_time`](crate::Game::parse_time) reads it
    /// back as the same tick, so the seconds have decimals if ticks need them.
    pub fn write(self, tick: Tick) -> String {
        self.write_with(tick, self.decimals())
    }

    /// As [`Self::write`], without the fraction of a second.
    pub fn write_to_the_second(self, tick: Tick) -> String {
        self.write_with(tick, 0)
    }

    fn write_with(self, tick: Tick, decimals: usize) -> String {
        let ((above, below), scale) = (self.in_seconds(), IBig::from(10).pow(decimals));
        let steps = above * tick.0 * &scale / below;
        let (seconds, fraction) = (i128::try_from(&steps / &scale).unwrap_or(i128::MAX), steps % scale);
        let fraction = if decimals == 0 { String::new() } else { format!(".{:0>decimals$}", fraction.to_string()) };
        let days_begin = if self.largest < TimeUnit::Day { i128::MAX } else { 86_400 };
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            _ if !self.counts_seconds() || seconds >= days_begin => self.write_in_units(seconds, &fraction),
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}{fraction}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}{fraction}"),
        }
    }

    /// `2d 4h`, without the units of which there are none.
    fn write_in_units(self, mut seconds: i128, fraction: &str) -> String {
        let mut parts = Vec::new();
        for unit in [TimeUnit::Week, TimeUnit::Day, TimeUnit::Hour, TimeUnit::Minute] {
            let size = unit.milliseconds() / 1000;
            if unit <= self.largest && seconds >= size {
                parts.push(format!("{}{}", seconds / size, unit.symbol()));
                seconds %= size;
            }
        }
        let fraction = fraction.trim_end_matches(['0', '.']);
        if seconds > 0 || !fraction.is_empty() {
            parts.push(format!("{seconds}{fraction}s"));
        }
        if parts.is_empty() { format!("0{}", self.unit.symbol()) } else { parts.join(" ") }
    }

    /// The last tick that begins in the same second as `tick`.
    pub(crate) fn last_in_second_of(self, tick: Tick) -> Tick {
        let (above, below) = self.in_seconds();
        let next_second = (&above * tick.0 / &below + 1) * below;
        Tick(u32::try_from((next_second - 1) / above).unwrap_or(MAX_TICKS).min(MAX_TICKS).max(tick.0))
    }

    /// Whether times are told in minutes and seconds, as `3:26`.
    fn counts_seconds(self) -> bool {
        self.unit <= TimeUnit::Second
    }

    /// The decimals of a second that make every time exact or, for a fraction, that tell ticks apart.
    fn decimals(self) -> usize {
        let (above, below) = self.in_seconds();
        let suffice = |&decimals: &usize| {
            let steps = &above * IBig::from(10).pow(decimals);
            (&steps % &below).is_zero() || self.is_fraction() && steps >= below
        };
        (0..MAX_DECIMALS as usize).find(suffice).unwrap_or(MAX_DECIMALS as usize)
    }

    /// The length of a tick in its unit, as numerator and denominator.
    fn ratio(self) -> (i128, i128) {
        (self.length.numerator() * self.per.denominator(), self.length.denominator() * self.per.numerator())
    }

    fn in_seconds(self) -> (IBig, IBig) {
        let (above, below) = self.ratio();
        (IBig::from(above) * self.unit.milliseconds(), IBig::from(below) * 1000)
    }
}

const TICK_WORDS: [&str; 4] = ["t", "tick", "ticks", "刻"];

/// Whether `word` is a unit of time, in any letter case. Ticks are one.
pub(crate) fn is_unit(word: &str) -> bool {
    let word = word.to_lowercase();
    TICK_WORDS.contains(&&*word) || TimeUnit::named(&word).is_some()
}

/// Whether `text` is a number of ticks, with or without a word that says so.
pub(crate) fn counts_ticks(text: &str) -> bool {
    matches!(duration(text), Ok((_, None)))
}

/// Reads `15`, `15 ticks`, `120h`, `30 Days`, `1d 8h`, `3:26` or `1:02:03`.
pub(crate) fn parse_time(text: &str, clock: Option<Clock>) -> Result<Tick, TimeError> {
    if text.contains(':') && first_full_width(text).is_none() {
        let seconds = seconds_on_a_clock(text.trim(), clock)?;
        return in_ticks(seconds, Some(TimeUnit::Second), clock);
    }
    let (amount, unit) = duration(text)?;
    in_ticks(amount, unit, clock)
}

/// Reads `3:26`, `3:26.5` or `1:02:03`.
fn seconds_on_a_clock(text: &str, clock: Option<Clock>) -> Result<Number, TimeError> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
    let fields: Vec<&str> = whole.split(':').collect();
    let is_digits = |field: &str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    let is_sixtieths = |field: &&str| field.len() == 2 && is_digits(field) && *field < "60";
    if !is_digits(fields[0]) || !is_digits(decimals) || !fields[1..].iter().all(is_sixtieths) {
        return Err(TimeError::Malformed);
    }
    let fields: Vec<u32> = fields.into_iter().map(str::parse).collect::<Result<_, _>>().or(Err(TimeError::TooLate))?;
    let [hours, minutes, seconds] = match fields[..] {
        [hours, minutes, seconds] => [hours, minutes, seconds],
        [minutes, seconds] if clock.is_none_or(Clock::counts_seconds) => [0, minutes, seconds],
        [first, second] => return Err(TimeError::HoursOrMinutes(first, second)),
        _ => return Err(TimeError::Malformed),
    }
    .map(u64::from);
    Ok(format!("{}.{decimals}", (hours * 60 + minutes) * 60 + seconds).parse()?)
}

/// The tick that `amount` of `unit` comes to. No unit means ticks.
pub(crate) fn in_ticks(amount: Number, unit: Option<TimeUnit>, clock: Option<Clock>) -> Result<Tick, TimeError> {
    if amount.numerator() < 0 {
        return Err(TimeError::Malformed);
    }
    let (mut above, mut below) = (Some(amount.numerator()), Some(amount.denominator()));
    if let Some(unit) = unit {
        let clock = clock.ok_or(TimeError::NoClock)?;
        let (length, per) = clock.ratio();
        above = product([amount.numerator(), unit.milliseconds(), per]);
        below = product([amount.denominator(), clock.unit.milliseconds(), length]);
    }
    let (above, below) = (above.ok_or(TimeError::TooLate)?, below.ok_or(NumberError::OutOfRange)?);
    // Most ticks of `1/24s` have no time that can be written, so a time stands for the first tick not before it.
    let rounds_up = above % below != 0 && unit.is_some() && clock.is_some_and(Clock::is_fraction);
    let tick = u32::try_from(above / below + i128::from(rounds_up)).ok().filter(|&tick| tick <= MAX_TICKS);
    let tick = Tick(tick.ok_or(TimeError::TooLate)?);
    if above % below == 0 || rounds_up { Ok(tick) } else { Err(TimeError::BetweenTicks { before: tick }) }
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
