//! Reads the values of options, as people type them.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use warcouncil_tactics::{Hex, Moment, Move, SideId};
use warcouncil_text::first_full_width;

use crate::advisor::Weights;
use crate::cli::language;

const MEBIBYTE: f64 = (1 << 20) as f64;

type Result<T> = std::result::Result<T, &'static str>;

/// A parser's complaint. It is worded at once, since clap keeps only text.
pub(super) fn complaint(english: &'static str, chinese: &'static str) -> &'static str {
    language::of_raw_arguments().pick(english, chinese)
}

/// Reads one of some words, as the value that it stands for.
pub fn choice<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(word, _)| word)).map(|typed| {
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&typed));
        chosen.expect("clap has checked the word").1
    })
}

/// Reads `12,7`, also with spaces, with a space for the comma, or in brackets.
pub fn hex(text: &str) -> Result<Hex> {
    let text = text.trim();
    if first_full_width(text).is_some() {
        return Err(complaint(
            "it has full-width characters; type it plainly, as in 12,7",
            "含有全角字符；请用半角输入，如 12,7",
        ));
    }
    let unwrap = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let inner: &str = [('[', ']'), ('(', ')')].into_iter().find_map(unwrap).unwrap_or(text);
    let hex = inner
        .split_once(',')
        .or_else(|| inner.trim().split_once(' '))
        .and_then(|(x, y)| Some(Hex::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    hex.ok_or_else(|| complaint("a hex is a column and a row, as in 12,7", "格子写作“列,行”，如 12,7"))
}

pub fn side(text: &str) -> Result<SideId> {
    text.trim().parse().map(SideId).map_err(|_| complaint("a side is its number, as in 2", "请给出该方的编号，如 2"))
}

/// Reads `7:2`, or `7:2:5` for five actions later.
pub fn moment(text: &str) -> Result<Moment> {
    let numbers: Option<Vec<u32>> = text.split(':').map(|part| part.trim().parse().ok()).collect();
    let moment = |turn, side: u32, action| Some(Moment::new(turn, SideId(side.try_into().ok()?), action));
    let read = match numbers.as_deref() {
        Some(&[turn, side]) => moment(turn, side, 0),
        Some(&[turn, side, action]) => moment(turn, side, action),
        _ => None,
    };
    read.ok_or_else(|| {
        complaint(
            "a moment is a turn and a side with a plain colon between them, as in 7:2",
            "时刻写作用半角冒号隔开的回合与某一方的编号，如 7:2",
        )
    })
}

pub fn step(text: &str) -> Result<Move> {
    let ends = text.split_once(':').ok_or_else(|| {
        complaint(
            "a move is two hexes with a plain colon between them, as in 12,7:14,8",
            "移动写作用半角冒号隔开的两个格子，如 12,7:14,8",
        )
    });
    ends.and_then(|(from, to)| Ok(Move { from: hex(from)?, to: hex(to)? }))
}

pub fn weapon(text: &str) -> Result<usize> {
    text.trim().parse().map_err(|_| {
        complaint(
            "a weapon is its number, from 0; without --weapon, `fight` lists them",
            "请给出武器的编号（从 0 开始）；不加 --weapon 时 `fight` 会列出各武器",
        )
    })
}

/// Reads `caution=0.8`.
pub fn weight(text: &str) -> Result<(String, f32)> {
    let is_known = |name: &str| Weights::default().named().any(|(known, _)| known == name);
    let parts = text.split_once('=').and_then(|(name, number)| Some((name.trim(), number.trim().parse().ok()?)));
    match parts {
        Some((name, number)) if is_known(name) && (0.0..=1e6).contains(&number) => Ok((name.to_owned(), number)),
        _ => Err(complaint(
            "a weight is a name from docs/advice.md and a number from 0 to a million, as in caution=0.8",
            "权重写作 docs/advice.md 中的名称和 0 到一百万之间的数，如 caution=0.8",
        )),
    }
}

pub fn seconds(text: &str) -> Result<Duration> {
    let (number, unit) = split_unit(text);
    let unit = match unit.as_str() {
        "" | "s" | "sec" | "second" | "seconds" => Some(1.0),
        "ms" => Some(0.001),
        "m" | "min" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3600.0),
        _ => None,
    };
    let duration = number.zip(unit).and_then(|(number, unit)| Duration::try_from_secs_f64(number * unit).ok());
    duration.ok_or_else(|| {
        complaint(
            "give a number of seconds, with a point for decimals, as in 30 or 0.5",
            "请给出秒数，小数用小数点，如 30 或 0.5",
        )
    })
}

pub fn bytes(text: &str) -> Result<usize> {
    let (number, unit) = split_unit(text);
    let unit = match unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit) {
        // A bare number counts mebibytes if it would be under one mebibyte as bytes.
        "" if unit.is_empty() && number.is_some_and(|number| number < MEBIBYTE) => Some(MEBIBYTE),
        "" => Some(1.0),
        "k" => Some(1024.0),
        "m" => Some(MEBIBYTE),
        "g" => Some(1024.0 * MEBIBYTE),
        "t" => Some(MEBIBYTE * MEBIBYTE),
        _ => None,
    };
    let bytes = number.zip(unit).map(|(number, unit)| (number * unit) as usize).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| complaint("expected a size, such as 512MiB or 4G", "应为内存大小，如 512MiB 或 4G"))
}

/// The number and the unit, in lower case, of `1.5 GiB`.
fn split_unit(text: &str) -> (Option<f64>, String) {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    (number.trim().parse().ok(), text.trim()[number.len()..].to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_their_usual_forms() {
        for text in ["512MiB", "512 mb", "0.5G", "512", "536870912", "524288K"] {
            assert_eq!(bytes(text), Ok(512 << 20), "{text}");
        }
        assert!(["0", "-1G", "1,5G", "lots"].into_iter().all(|text| bytes(text).is_err()));
    }

    #[test]
    fn time_limits_are_seconds_unless_they_say_otherwise() {
        assert!(["90", "90s", "1.5 min"].into_iter().all(|text| seconds(text) == Ok(Duration::from_secs(90))));
        assert!(["-1", "nan", "1,5", "1e300"].into_iter().all(|text| seconds(text).is_err()));
    }
}
