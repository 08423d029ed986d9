//! One line of a list, or one cell of a table: `8h 3 tent`, `1, tent, 3`, `tent x3 @8h`, `56h: 2 barracks, 1 tent`.

use warcouncil_text::first_full_width;

use super::names::Names;
use super::{Found, PlanMistake, Slip, count, time};
use crate::time::is_unit;
use crate::{Game, NumberError, OrderId, Tick};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Time,
    Count,
    /// A number that only its position explains.
    Bare,
    Order(OrderId),
}

#[derive(Clone, Copy)]
struct Token<'text> {
    kind: Kind,
    text: &'text str,
}

/// What a line says.
#[derive(Default)]
pub(super) struct Line<'text> {
    pub entries: Vec<Found<'text>>,
    /// A lone number before the order. It was read as a count, but among timed lines it may be a time.
    pub doubtful: Option<&'text str>,
}

pub(super) struct LineReader<'game> {
    pub game: &'game Game,
    pub names: Names<'game>,
}

impl LineReader<'_> {
    /// Reads a line in which a bare time is in `unit`.
    pub fn read<'text>(&self, line: &'text str, unit: &str) -> Result<Line<'text>, Slip<'text>> {
        let mut tokens = self.tokens(line)?;
        if !tokens.iter().any(|token| matches!(token.kind, Kind::Order(_))) {
            let only_a_time = tokens.iter().all(|token| token.kind == Kind::Time);
            return if only_a_time { Ok(Line::default()) } else { Err(PlanMistake::NoOrder.at(line.trim())) };
        }
        if let Some(number) = comma_in_number(line) {
            return Err(PlanMistake::Number(NumberError::Comma).at(number));
        }
        let doubtful = find_bare_time(&mut tokens);
        let mut entries = Vec::new();
        let times = tokens.iter().filter(|token| token.kind == Kind::Time).count();
        // With several times, as in `pylon@278 gateway@1112`, each order has its own.
        let mut ticks = tokens.iter().filter(|token| token.kind == Kind::Time);
        let shared =
            ticks.clone().next().filter(|_| times == 1).map(|at| time(self.game, at.text, unit)).transpose()?;
        for (order, text, number) in pair_counts(&tokens)? {
            let tick: Option<Tick> = match times {
                0 | 1 => shared,
                _ => Some(time(self.game, ticks.next().ok_or(PlanMistake::StrayNumber.at(text))?.text, unit)?),
            };
            entries.push(Found { tick, order, count: number.map_or(Ok(1), count)?, text });
        }
        match ticks.next().filter(|_| times > 1) {
            Some(extra) => Err(PlanMistake::StrayNumber.at(extra.text)),
            None => Ok(Line { entries, doubtful }),
        }
    }

    fn tokens<'text>(&self, line: &'text str) -> Result<Vec<Token<'text>>, Slip<'text>> {
        let mut tokens = Vec::new();
        let mut rest = line;
        loop {
            rest = rest.trim_start_matches(is_separator);
            if rest.is_empty() || is_comment(rest) && self.names.prefix(rest).is_none() {
                return Ok(tokens);
            }
            let (token, after) = self.token(rest)?;
            tokens.push(token);
            rest = after;
        }
    }

    /// The token at the start of `text`, and what follows it.
    fn token<'text>(&self, text: &'text str) -> Result<(Token<'text>, &'text str), Slip<'text>> {
        if let Some(name) = self.names.prefix(text) {
            let order = self.names.find(name).map_err(|mistake| mistake.at(name))?;
            return Ok((Token { kind: Kind::Order(order), text: name }, &text[name.len()..]));
        }
        let marked = [(Kind::Count, &["x", "X", "×", "*"][..]), (Kind::Time, &["@", "at ", "At ", "tick ", "Tick "])];
        for (kind, marks) in marked {
            let after = marks.iter().find_map(|mark| text.strip_prefix(mark)).map(str::trim_start);
            if let Some((token, rest)) = after.and_then(|after| self.number(after)) {
                return Ok((Token { kind, ..token }, rest));
            }
        }
        self.number(text).ok_or_else(|| {
            let word = text.split(is_separator).next().unwrap_or(text);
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
        let digits = &text[..end];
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
            rest = if next.starts_with(is_numeric) { next.trim_start_matches(is_numeric) } else { "" };
        }
        let after = &text[end..];
        if let Some(clock) = after.strip_prefix(':').filter(|minutes| minutes.starts_with(is_numeric)) {
            let rest = clock.trim_start_matches(is_numeric);
            let seconds = rest.strip_prefix(':').filter(|seconds| seconds.starts_with(is_numeric));
            let rest = seconds.map_or(rest, |seconds| seconds.trim_start_matches(is_numeric));
            let (time, after) = text.split_at(text.len() - rest.len());
            return Some((Token { kind: Kind::Time, text: time }, after));
        }
        let kind = if end > digits.len() || after.starts_with(':') { Kind::Time } else { Kind::Bare };
        Some((Token { kind, text: &text[..end] }, after))
    }
}

/// Takes a leading bare number as the time if the orders have their counts without it. Returns it if it is in doubt.
fn find_bare_time<'text>(tokens: &mut [Token<'text>]) -> Option<&'text str> {
    if tokens[0].kind != Kind::Bare || tokens.iter().any(|token| token.kind == Kind::Time) {
        return None;
    }
    let is_number = |token: &Token<'_>| matches!(token.kind, Kind::Bare | Kind::Count);
    if tokens.get(1).is_some_and(is_number) || tokens.last().is_some_and(is_number) {
        tokens[0].kind = Kind::Time;
        return None;
    }
    Some(tokens[0].text)
}

/// An order, its name as written, and the text of its count.
type Counted<'text> = (OrderId, &'text str, Option<&'text str>);

/// Gives each order its count. Counts follow their orders if the line ends in one, and otherwise lead them.
fn pair_counts<'text>(tokens: &[Token<'text>]) -> Result<Vec<Counted<'text>>, Slip<'text>> {
    let mut tokens: Vec<_> = tokens.iter().filter(|token| token.kind != Kind::Time).collect();
    let trailing = tokens.last().is_some_and(|last| !matches!(last.kind, Kind::Order(_)));
    if trailing {
        tokens.reverse();
    }
    let (mut orders, mut waiting) = (Vec::new(), None);
    for token in tokens {
        match (token.kind, waiting) {
            (Kind::Order(order), _) => orders.push((order, token.text, waiting.take())),
            (_, None) => waiting = Some(token.text),
            (_, Some(_)) => return Err(PlanMistake::StrayNumber.at(token.text)),
        }
    }
    if trailing {
        orders.reverse();
    }
    waiting.map_or(Ok(orders), |stray| Err(PlanMistake::StrayNumber.at(stray)))
}

/// A word such as `1,500` or `1,5h`, in a line whose fields commas do not separate.
fn comma_in_number(line: &str) -> Option<&str> {
    let digit = |c: char| c.is_ascii_digit();
    let inside = |&(at, _): &(usize, &str)| line[..at].ends_with(digit) && line[at + 1..].starts_with(digit);
    let (first, _) = line.match_indices(',').next().filter(|_| line.match_indices(',').all(|comma| inside(&comma)))?;
    let start = line[..first].trim_end_matches(digit).len();
    Some(&line[start..first + 1 + run(&line[first + 1..], digit)])
}

/// The first full-width character of `text`, as a mistake.
pub(super) fn full_width(text: &str) -> Option<Slip<'_>> {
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
