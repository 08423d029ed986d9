//! The words of a line: names, times, counts and other numbers.

use warcouncil_text::first_full_width;

use super::line::LineReader;
use super::{PlanMistake, TextError};
use crate::OrderId;
use crate::amounts::names;
use crate::time::is_unit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Time,
    Count,
    Supply,
    /// `(level 3)`
    Level,
    /// A number that only its position explains.
    Bare,
    /// Between the two jobs of a change of job.
    Arrow,
    Order(OrderId),
}

#[derive(Clone, Copy)]
pub(super) struct Token<'text> {
    pub kind: Kind,
    pub text: &'text str,
}

impl Token<'_> {
    pub fn order(&self) -> Option<OrderId> {
        if let Kind::Order(order) = self.kind { Some(order) } else { None }
    }
}

impl LineReader<'_> {
    pub fn tokens<'text>(&self, line: &'text str) -> Result<Vec<Token<'text>>, TextError<'text>> {
        let mut tokens = Vec::new();
        let mut rest = line;
        loop {
            rest = rest.trim_start_matches(is_separator);
            if rest.is_empty() || is_comment(rest) && self.names.prefix(rest).is_none() {
                return Ok(tokens);
            }
            let last = tokens.iter().rev().find_map(|token: &Token<'_>| token.order());
            if let Some((token, after)) = last.and_then(|last| self.speed_up(last, rest)) {
                tokens.push(token);
                rest = after;
                continue;
            }
            // Build-order sites have a dash before an order, and brackets round what goes with it.
            let mark = ["(", ")", "- ", "– "].into_iter().find_map(|mark| rest.strip_prefix(mark));
            if let Some(after) = mark
                && level(rest).is_none()
                && self.names.prefix(rest).is_none()
            {
                rest = after;
                continue;
            }
            let (token, after) = self.token(rest)?;
            tokens.push(token);
            rest = after;
        }
    }

    /// `(Chrono Boost)` after an order: the one order that speeds it, if its name begins with the same word.
    fn speed_up<'text>(&self, sped: OrderId, text: &'text str) -> Option<(Token<'text>, &'text str)> {
        let (game, (inside, after)) = (self.game, text.strip_prefix('(')?.split_once(')')?);
        let first_word = |name: &str| name.split([' ', '_']).next().map(str::to_lowercase);
        let mut fitting = game.order_ids().filter(|&id| {
            let speeds = game[id].item.map_or(&[][..], |item| &game[item].speeds);
            speeds.iter().any(|&(tool, _)| names(&game[sped].uses, tool))
                && game[id].labels.texts().chain([&*game[id].name]).any(|name| first_word(name) == first_word(inside))
        });
        let only = fitting.next()?;
        if fitting.next().is_some() || self.names.find(inside).is_ok() {
            return None;
        }
        Some((Token { kind: Kind::Order(only), text: inside }, after))
    }

    /// The token at the start of `text`, and what follows it.
    fn token<'text>(&self, text: &'text str) -> Result<(Token<'text>, &'text str), TextError<'text>> {
        if let Some(name) = self.names.prefix(text) {
            let order = self.names.find(name).map_err(|mistake| mistake.at(name))?;
            return Ok((Token { kind: Kind::Order(order), text: name }, &text[name.len()..]));
        }
        if let Some(after) = text.strip_prefix('→').or(text.strip_prefix("->")) {
            return Ok((Token { kind: Kind::Arrow, text: &text[..text.len() - after.len()] }, after));
        }
        if let Some(level) = level(text) {
            return Ok(level);
        }
        let marked = [(Kind::Count, &["x", "X", "×", "*"][..]), (Kind::Time, &["@", "at ", "At ", "tick ", "Tick "])];
        for (kind, marks) in marked {
            let after = marks.iter().find_map(|mark| text.strip_prefix(mark)).map(str::trim_start);
            // Nothing follows the count of a line that `--list` prints.
            if let Some(count) = after.map(str::trim_end).filter(|it| kind == Kind::Count && is_grouped(it)) {
                return Ok((Token { kind, text: count }, ""));
            }
            if let Some((token, rest)) = after.and_then(|after| self.number(after)) {
                return Ok((Token { kind, ..token }, rest));
            }
        }
        self.number(text).ok_or_else(|| {
            let word = text.split(|c| is_separator(c) || c == ')').next().unwrap_or(text);
            let mistake = match word.strip_prefix('-').and_then(|digits| self.number(digits)) {
                Some(_) => PlanMistake::BadCount,
                None => self.names.find(word).err().unwrap_or(PlanMistake::NoOrder),
            };
            full_width(word).unwrap_or(mistake.at(word))
        })
    }

    /// A number with whatever marks it as a time or a count, and what follows.
    fn number<'text>(&self, text: &'text str) -> Option<(Token<'text>, &'text str)> {
        let mut end = run(text, is_numeric);
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if let Some((count, _)) = text.split_once(' ').filter(|(count, _)| self.is_printed && is_grouped(count)) {
            end = count.len();
        }
        let digits = &text[..end];
        // `13/14` is the supply in use and its limit.
        if let Some(limit) = text[end..].strip_prefix('/').filter(|limit| limit.starts_with(is_numeric))
            && (self.by_supply || self.game.supply().is_some())
        {
            return Some((Token { kind: Kind::Supply, text: digits }, limit.trim_start_matches(is_numeric)));
        }
        let spaced = text[end..].trim_start_matches([' ', '\u{a0}']);
        let is_name = self.names.prefix(spaced).is_some();
        let counted = spaced
            .strip_prefix(['x', 'X', '×', '*', '个', '座', '名'])
            .filter(|after| !is_name && !after.starts_with(|c: char| c.is_ascii_alphanumeric()));
        if let Some(after) = counted {
            return Some((Token { kind: Kind::Count, text: digits }, after));
        }
        // Takes every part of `1d 8h`.
        let mut rest = spaced;
        while let word = &rest[..run(rest, char::is_alphabetic)]
            && is_unit(word)
            && self.names.prefix(rest).is_none()
        {
            end = text.len() - rest.len() + word.len();
            let next = text[end..].trim_start_matches(' ');
            let goes_on = next.starts_with(is_numeric) && self.names.prefix(next).is_none();
            rest = if goes_on { next.trim_start_matches(is_numeric) } else { "" };
        }
        let after = &text[end..];
        if let Some(clock) = after.strip_prefix(':').filter(|minutes| minutes.starts_with(is_numeric)) {
            let rest = clock.trim_start_matches(is_numeric);
            let seconds = rest.strip_prefix(':').filter(|seconds| seconds.starts_with(is_numeric));
            let rest = seconds.map_or(rest, |seconds| seconds.trim_start_matches(is_numeric));
            let (time, after) = text.split_at(text.len() - rest.len());
            return Some((Token { kind: Kind::Time, text: time }, after));
        }
        let kind =
            if end > digits.len() || after.starts_with(':') && !self.by_supply { Kind::Time } else { Kind::Bare };
        Some((Token { kind, text: &text[..end] }, after))
    }
}

/// `(level 3)` or `(3 级)` at the start of `text`, and what follows.
fn level(text: &str) -> Option<(Token<'_>, &str)> {
    let (inside, after) = text.strip_prefix('(')?.split_once(')')?;
    let digits = inside.strip_prefix("level").or(inside.strip_prefix("Level")).or(inside.strip_suffix('级'))?;
    Some((Token { kind: Kind::Level, text: digits.trim() }, after))
}

/// Whether `text` is a number of five digits or more with its thousands grouped, as `69,510`.
fn is_grouped(text: &str) -> bool {
    let fits = |(place, byte): (usize, u8)| if place % 4 == 3 { byte == b',' } else { byte.is_ascii_digit() };
    text.len() > 5 && !text.starts_with(',') && text.bytes().rev().enumerate().all(fits)
}

/// A word such as `1,500` or `1,5h`, in a line whose fields commas do not separate.
pub(super) fn comma_in_number(line: &str) -> Option<&str> {
    let digit = |c: char| c.is_ascii_digit();
    let is_between_digits = |at: usize| line[..at].ends_with(digit) && line[at + 1..].starts_with(digit);
    let first = line.find(',')?;
    if !line.match_indices(',').all(|(at, _)| is_between_digits(at)) {
        return None;
    }
    let start = line[..first].trim_end_matches(digit).len();
    Some(&line[start..first + 1 + run(&line[first + 1..], digit)])
}

/// The first full-width character of `text`, as a mistake.
pub(super) fn full_width(text: &str) -> Option<TextError<'_>> {
    let (at, found, ascii) = first_full_width(text)?;
    Some(PlanMistake::FullWidth { found, ascii }.at(&text[at..at + found.len_utf8()]))
}

/// Whether `text` starts with `#`, but not with what a spreadsheet shows in place of a value.
pub(super) fn is_comment(text: &str) -> bool {
    const ERRORS: [&str; 8] = ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!", "ERROR!"];
    text.strip_prefix('#').is_some_and(|rest| !ERRORS.iter().any(|error| rest.starts_with(error)))
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|' | ':' | '"' | '\u{feff}' | '\u{200b}')
}

fn is_numeric(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

/// The length of the start of `text` whose characters all belong.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}
