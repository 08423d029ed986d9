//! One line of a list, or one cell of a table: `8h 3 tent`, `1, tent, 3`, `tent x3 @8h`, `56h: 2 barracks, 1 tent`,
//! `14 0:18 Pylon`, `3:00 shepherd → farmer x2`.

use super::header::starts_with_digit;
use super::names::Names;
use super::tokens::{Kind, Token, comma_in_number};
use super::values::{count, supply, when};
use super::{Found, PlanMistake, TextError};
use crate::time::counts_ticks;
use crate::{Game, NumberError, OrderId};

/// What a line says.
#[derive(Default)]
pub(super) struct Line<'text> {
    pub entries: Vec<Found<'text>>,
    /// A lone number before the order. It was read as a count, but among timed lines it may be a time.
    pub doubtful: Option<&'text str>,
    /// A cell that differs from the one that was read, under a title of the same kind.
    pub rival: Option<TextError<'text>>,
}

#[derive(Clone, Copy)]
pub(super) struct LineReader<'game> {
    pub game: &'game Game,
    pub names: &'game Names<'game>,
    /// Whether warcouncil printed the lines, so that a comma between digits groups thousands.
    pub is_printed: bool,
    /// Whether the number that leads an order is the supply in use, even with no time beside it.
    pub by_supply: bool,
}

/// What is said about an order, other than its time and its count.
#[derive(Clone, Copy, Default)]
struct Details {
    supply: Option<i128>,
    level: Option<i128>,
    /// The release that makes it a change of job.
    after: Option<OrderId>,
}

impl LineReader<'_> {
    /// Reads a line in which a bare time is in `unit`.
    pub fn read<'text>(&self, line: &'text str, unit: &str) -> Result<Line<'text>, TextError<'text>> {
        let line = without_note(without_bullet(line));
        let mut tokens = self.tokens(line)?;
        self.mark_supply(&mut tokens)?;
        self.interpret(line, tokens, unit)
    }

    /// Reads the cell of a table that holds its orders.
    pub fn read_cell<'text>(&self, cell: &'text str, unit: &str) -> Result<Line<'text>, TextError<'text>> {
        self.interpret(cell, self.tokens(cell)?, unit)
    }

    fn interpret<'text>(
        &self,
        line: &'text str,
        tokens: Vec<Token<'text>>,
        unit: &str,
    ) -> Result<Line<'text>, TextError<'text>> {
        if !tokens.iter().any(is_order) {
            let only_a_time = tokens.iter().all(|token| token.kind == Kind::Time);
            return if only_a_time { Ok(Line::default()) } else { Err(PlanMistake::NoOrder.at(line.trim())) };
        }
        if let Some(number) = comma_in_number(line)
            && tokens.iter().all(|token| !token.text.contains(','))
        {
            return Err(PlanMistake::Number(NumberError::Comma).at(number));
        }
        let (mut tokens, details) = self.take_details(tokens)?;
        let bare_number = find_bare_time(&mut tokens);
        let doubtful = if details[0].supply.is_none() { bare_number } else { None };
        let mut entries = Vec::new();
        let times: Vec<_> = tokens.iter().filter(|token| token.kind == Kind::Time).map(|token| token.text).collect();
        let shared = if let [only] = times[..] { Some(when(self.game, only, unit)?) } else { None };
        // With several times, as in `pylon@278 gateway@1112`, each order has its own.
        let has_own_times = times.len() > 1;
        let mut times = times.into_iter();
        for (counted, details) in pair_counts(&tokens)?.into_iter().zip(details) {
            let (Counted { order, text, number }, Details { supply, level, after }) = (counted, details);
            let when = if has_own_times {
                Some(when(self.game, times.next().ok_or(PlanMistake::StrayNumber.at(text))?, unit)?)
            } else {
                shared
            };
            let found = Found { level, ..Found::new(when, order, number.map_or(Ok(1), grouped_count)?, text) };
            match after {
                Some(release) => entries.extend([
                    Found { order: release, supply, level: None, ..found },
                    Found { delay: self.game[release].time, ..found },
                ]),
                None => entries.push(Found { supply, ..found }),
            }
        }
        if has_own_times && let Some(extra) = times.next() {
            return Err(PlanMistake::StrayNumber.at(extra));
        }
        Ok(Line { entries, doubtful, rival: None })
    }

    /// Finds the bare numbers that are the supply in use.
    fn mark_supply<'text>(&self, tokens: &mut [Token<'text>]) -> Result<(), TextError<'text>> {
        if self.by_supply {
            for leading in tokens.split_inclusive_mut(is_order).filter(|run| run.last().is_some_and(is_order)) {
                if let Some(first) = leading.iter_mut().find(|token| matches!(token.kind, Kind::Bare | Kind::Supply)) {
                    first.kind = Kind::Supply;
                }
            }
        } else if let [first @ Token { kind: Kind::Bare, .. }, Token { kind: Kind::Time, text }, ..] = tokens {
            if self.game.supply().is_some() && !counts_ticks(text) {
                first.kind = Kind::Supply;
            } else if text.contains(':') {
                return Err(PlanMistake::SupplyOrCount.at(first.text));
            }
        }
        Ok(())
    }

    /// Leaves times, counts and orders, and gives the details of each order that is left.
    fn take_details<'text>(
        &self,
        tokens: Vec<Token<'text>>,
    ) -> Result<(Vec<Token<'text>>, Vec<Details>), TextError<'text>> {
        let (mut left, mut details) = (Vec::<Token<'_>>::new(), Vec::<Details>::new());
        // What belongs to the next order, and the last token that said so.
        let (mut next, mut unused) = (Details::default(), None);
        for token in tokens {
            let last = left.last().copied();
            match (token.kind, last.map(|last| last.kind), details.last_mut()) {
                (Kind::Supply, ..) if unused.is_none() => {
                    (next.supply, unused) = (Some(supply(token.text)?), Some(token))
                }
                (Kind::Level, Some(Kind::Order(_)), Some(order)) => order.level = Some(count(token.text)?),
                (Kind::Arrow, Some(Kind::Order(job)), Some(order)) if order.after.is_none() => {
                    let release = self.game.release_of(job);
                    let lacking = || PlanMistake::NoRelease(self.game[job].name.clone()).at(token.text);
                    (next, unused) = (Details { after: Some(release.ok_or_else(lacking)?), ..*order }, Some(token));
                    left.pop();
                    details.pop();
                }
                (Kind::Arrow, ..) => return Err(PlanMistake::NoOrder.at(token.text)),
                (Kind::Supply | Kind::Level, ..) => return Err(PlanMistake::StrayNumber.at(token.text)),
                (Kind::Order(_), ..) => {
                    details.push(std::mem::take(&mut next));
                    left.push(token);
                    unused = None;
                }
                (Kind::Time | Kind::Count | Kind::Bare, ..) => left.push(token),
            }
        }
        unused.map_or(Ok((left, details)), |token| Err(PlanMistake::NoOrder.at(token.text)))
    }
}

/// A count has commas only where they were found to group thousands.
fn grouped_count(text: &str) -> Result<i128, TextError<'_>> {
    count(&text.replace(',', "")).map_err(|error| error.mistake.at(text))
}

fn is_order(token: &Token<'_>) -> bool {
    token.order().is_some()
}

/// The line without a leading `- `, `* ` or `12. `.
fn without_bullet(line: &str) -> &str {
    let line = line.trim_start();
    let unnumbered = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let bullets: &[&str] = if unnumbered.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "• "] };
    bullets.iter().find_map(|bullet| unnumbered.strip_prefix(bullet)).unwrap_or(line)
}

/// A row of a build-order site has supply, time, orders and a note, with tabs between them. Any other line stays whole.
fn without_note(line: &str) -> &str {
    let [supply, time, _, note] = line.splitn(4, '\t').collect::<Vec<_>>()[..] else { return line };
    let is_note =
        !note.trim_start().trim_start_matches(['x', 'X', '×']).trim().bytes().all(|byte| byte.is_ascii_digit());
    let is_clock = time.trim().split_once(':').is_some_and(|(_, seconds)| starts_with_digit(seconds));
    if supply.trim().parse::<u32>().is_ok() && is_clock && is_note { &line[..line.len() - note.len()] } else { line }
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

struct Counted<'text> {
    order: OrderId,
    /// Its name as written.
    text: &'text str,
    /// Its count as written.
    number: Option<&'text str>,
}

/// Gives each order its count. Counts follow their orders if the line ends in one, and otherwise lead them.
fn pair_counts<'text>(tokens: &[Token<'text>]) -> Result<Vec<Counted<'text>>, TextError<'text>> {
    let mut tokens: Vec<_> = tokens.iter().filter(|token| token.kind != Kind::Time).collect();
    let trailing = tokens.last().is_some_and(|last| !matches!(last.kind, Kind::Order(_)));
    if trailing {
        tokens.reverse();
    }
    let (mut orders, mut waiting) = (Vec::new(), None);
    for token in tokens {
        match (token.kind, waiting) {
            (Kind::Order(order), _) => orders.push(Counted { order, text: token.text, number: waiting.take() }),
            (_, None) => waiting = Some(token.text),
            (_, Some(_)) => return Err(PlanMistake::StrayNumber.at(token.text)),
        }
    }
    if trailing {
        orders.reverse();
    }
    waiting.map_or(Ok(orders), |stray| Err(PlanMistake::StrayNumber.at(stray)))
}
