//! The times and numbers of a plan.

use super::{PlanMistake, TextError};
use crate::time::{in_ticks, parse_unit};
use crate::{Game, Number, NumberError, Tick, TimeError};

/// The ticks that a time stands for. There are several only for a whole second, such as `0:18`, of shorter ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct When {
    pub first: Tick,
    pub last: Tick,
}

impl When {
    pub fn at(tick: Tick) -> Self {
        Self { first: tick, last: tick }
    }

    pub fn later(self, ticks: u32) -> Self {
        Self { first: Tick(self.first.0 + ticks), last: Tick(self.last.0 + ticks) }
    }
}

/// Reads a time in a list. One that is read off a clock, such as `2:13`, need not fall on a tick.
pub(super) fn when<'text>(game: &Game, text: &'text str, unit: &str) -> Result<When, TextError<'text>> {
    let clock = match game.clock {
        Some(clock) if text.contains(':') => clock,
        _ => return time(game, text, unit).map(When::at),
    };
    let first = match game.parse_time(text) {
        Err(TimeError::BetweenTicks { before }) => Tick(before.0 + 1),
        read => read.map_err(|error| PlanMistake::Time(error).at(text))?,
    };
    Ok(When { first, last: if text.contains('.') { first } else { clock.last_in_second_of(first) } })
}

/// Reads the supply in use: `13`, or `13/14` with its limit.
pub(super) fn supply(text: &str) -> Result<i128, TextError<'_>> {
    count(text.split('/').next().unwrap_or(text).trim())
}

/// Reads a count. Zero is allowed, since spreadsheets have rows with nothing in them.
pub(super) fn count(text: &str) -> Result<i128, TextError<'_>> {
    // A count may be as large as a stock, which is more than a `Number` takes.
    let whole = match (text.parse::<i128>(), text.parse::<Number>()) {
        (Ok(whole), _) => Some(whole),
        // In much of Europe this is a thousand.
        _ if text.ends_with(".000") => None,
        (_, Ok(number)) => number.whole(),
        (_, Err(NumberError::Malformed)) => None,
        (_, Err(error)) => return Err(PlanMistake::Number(error).at(text)),
    };
    whole.filter(|&whole| whole >= 0).ok_or(PlanMistake::BadCount.at(text))
}

/// Reads a time. A bare number is in `unit`, or in ticks if that is empty.
pub(super) fn time<'text>(game: &Game, text: &'text str, unit: &str) -> Result<Tick, TextError<'text>> {
    let unit = if text.ends_with(|c: char| c.is_ascii_digit()) && !text.contains(':') { unit } else { "" };
    // A spreadsheet may write 56 as 5.60E+01.
    let tick = match text.parse::<Number>() {
        Ok(amount) => parse_unit(&unit.to_lowercase()).and_then(|unit| in_ticks(amount, unit, game.clock)),
        Err(_) => game.parse_time(&format!("{text}{unit}")),
    };
    tick.map_err(|error| PlanMistake::Time(error).at(text))
}
