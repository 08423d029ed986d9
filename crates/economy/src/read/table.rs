//! One row of a table, under its header.

use super::cells::Row;
use super::header::{Column, Delimiter, Header, Title, starts_with_digit};
use super::line::{Line, LineReader};
use super::tokens::full_width;
use super::values::{count, supply, when};
use super::{Found, PlanMistake, TextError};
use crate::time::{counts_ticks, parse_unit};

pub(super) fn read<'text>(
    reader: &LineReader<'_>,
    header: &Header<'_>,
    row: &Row<'text>,
) -> Result<Line<'text>, TextError<'text>> {
    if !is_aligned(header, &row.cells) {
        return loose_row(reader, header, row.text);
    }
    if let Some(extra) = row.cells.iter().skip(header.titles.len()).find(|cell| !cell.is_empty()) {
        return Err(PlanMistake::ExtraCell.at(extra));
    }
    let cells = Cells { header, cells: &row.cells };
    let plainly = |error: TextError<'text>| full_width(error.text).unwrap_or(error);
    let read_time = |text, title: &Title<'_>| when(reader.game, text, &title.unit);
    let when = cells.value(Column::Time, read_time)?;
    let read_count = |text, _: &Title<'_>| count(text);
    let number = cells.value(Column::Count, read_count).map_err(plainly)?;
    // As in a line, whoever counts ticks means them exactly.
    let is_exact = parse_unit(header.unit()) == Ok(None) && cells.first(Column::Time).is_some_and(counts_ticks);
    let read_supply = |text, _: &Title<'_>| supply(text);
    let supply = if is_exact { None } else { cells.value(Column::Supply, read_supply).map_err(plainly)? };
    if !is_exact && let Some(error) = cells.rival(Column::Supply, read_supply) {
        return Err(error);
    }
    let rival_number = cells.rival(Column::Time, read_time).or_else(|| cells.rival(Column::Count, read_count));
    // The first cell may hold a whole list, so only a single name in a later one can be compared with it.
    let rival_order = cells.rival(Column::Order, |text, _| reader.names.find(text).map_err(|mistake| mistake.at(text)));
    let Some(text) = cells.first(Column::Order) else {
        if number.unwrap_or(0) > 0 {
            return Err(PlanMistake::NoOrder.at(row.text.trim()));
        }
        return Ok(Line { rival: rival_order, ..Line::default() });
    };
    let named = reader.names.find(text);
    let lacks_count = header.position(Column::Count).is_none() && named.is_ok();
    if lacks_count || header.position(Column::Time).is_none() {
        if let Some(error) = rival_number {
            return Err(error);
        }
        cells.refuse_unknown_numbers()?;
    }
    let mut entries = match (named, number) {
        (Ok(order), _) => vec![Found::new(None, order, number.unwrap_or(1), text)],
        (Err(mistake), Some(_)) => return Err(full_width(text).unwrap_or(mistake.at(text))),
        (Err(_), None) => reader.read_cell(text, header.unit())?.entries,
    };
    for entry in &mut entries {
        entry.when = entry.when.or(when);
    }
    if let Some(first) = entries.first_mut() {
        first.supply = first.supply.or(supply);
    }
    Ok(Line { entries, doubtful: None, rival: rival_order.or(rival_number) })
}

struct Cells<'a, 'text> {
    header: &'a Header<'a>,
    cells: &'a [&'text str],
}

impl<'text> Cells<'_, 'text> {
    /// The cells of a kind with their titles. An empty one is `None`.
    fn of(&self, kind: Column) -> impl Iterator<Item = (&Title<'_>, Option<&'text str>)> {
        let titled = self.header.titles.iter().zip(self.cells).filter(move |(title, _)| title.column == kind);
        titled.map(|(title, &cell)| (title, Some(cell).filter(|cell| !matches!(*cell, "" | "-"))))
    }

    fn first(&self, kind: Column) -> Option<&'text str> {
        self.of(kind).next()?.1
    }

    /// What the first column of a kind says.
    fn value<T>(
        &self,
        kind: Column,
        read: impl Fn(&'text str, &Title<'_>) -> Result<T, TextError<'text>>,
    ) -> Result<Option<T>, TextError<'text>> {
        let Some((title, Some(cell))) = self.of(kind).next() else { return Ok(None) };
        read(cell, title).map(Some)
    }

    /// A later cell of a kind that holds such a value too, and disagrees with the first.
    fn rival<T: PartialEq>(
        &self,
        kind: Column,
        read: impl Fn(&'text str, &Title<'_>) -> Result<T, TextError<'text>>,
    ) -> Option<TextError<'text>> {
        let mut cells = self.of(kind);
        let (title, first) = cells.next()?;
        let value = first.map(|cell| read(cell, title)).transpose().ok()?;
        for (rival, cell) in cells.filter_map(|(rival, cell)| Some((rival, cell?))) {
            let disagrees = match read(cell, rival) {
                Ok(other) => Some(other) != value,
                Err(_) => kind != Column::Order && starts_with_digit(cell),
            };
            if disagrees {
                return Some(PlanMistake::TwoColumns(title.text.to_owned(), rival.text.to_owned()).at(cell));
            }
        }
        None
    }

    /// A number under an unknown title may be the very time or count that the row lacks, so it cannot be passed over.
    fn refuse_unknown_numbers(&self) -> Result<(), TextError<'text>> {
        for (title, cell) in self.of(Column::Unknown) {
            if let Some(number) = cell.filter(|cell| starts_with_digit(cell)) {
                return Err(PlanMistake::UnknownColumn(title.text.to_owned()).at(number));
            }
        }
        Ok(())
    }
}

/// Whether each of `cells` is certain to stand under its title.
fn is_aligned(header: &Header<'_>, cells: &[&str]) -> bool {
    match header.delimiter {
        Delimiter::Mark(_) => cells.len() > 1 || header.titles.len() == 1,
        // Spaces also stand inside names and times, so they show the columns only when their number is right.
        Delimiter::Space => cells.len() > 1 && cells.len() == header.titles.len(),
        // An empty cell leaves no trace, so every figure before the orders must be there.
        Delimiter::Gap => {
            let figures = header.position(Column::Order).and_then(|orders| cells.get(1..orders));
            let is_figure = |cell: &&str| cell.bytes().all(|byte| byte.is_ascii_digit() || b"-.,/".contains(&byte));
            figures.is_some_and(|figures| figures.iter().all(is_figure))
        }
    }
}

/// A row whose cells cannot be told apart. It is read as a plain line, unless the header says that this would misread it.
fn loose_row<'text>(
    reader: &LineReader<'_>,
    header: &Header<'_>,
    line: &'text str,
) -> Result<Line<'text>, TextError<'text>> {
    let read = reader.read(line, header.unit())?;
    let has_supply = read.entries.iter().any(|entry| entry.supply.is_some());
    let time_comes_later = header.position(Column::Time).is_some_and(|time| time > 0) && !has_supply;
    let has_bare_time = line.trim_start().split([' ', '\t']).next().is_some_and(|word| word.parse::<u128>().is_ok());
    let expects_other_numbers = header.position(Column::Time).or(header.position(Column::Supply)).is_some();
    match read.doubtful {
        Some(number) if expects_other_numbers => Err(PlanMistake::TimeOrCount.at(number)),
        _ if time_comes_later && has_bare_time => Err(PlanMistake::StrayNumber.at(line.trim())),
        _ => Ok(read),
    }
}
