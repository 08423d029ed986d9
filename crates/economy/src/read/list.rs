//! A plan as lines of text, with or without a header.

use super::header::{Column, Delimiter, Header, starts_with_digit};
use super::line::{Line, LineReader, full_width, is_comment};
use super::names::Names;
use super::{Found, PlanMistake, Slip, count, time};
use crate::Game;

/// A header may have this many lines of title above it.
const MOST_TITLE_LINES: usize = 8;

pub(super) fn read<'text>(game: &Game, text: &'text str) -> Result<Vec<Found<'text>>, Slip<'text>> {
    let reader = LineReader { game, names: Names::new(game) };
    let lines = text.split(['\n', '\r']).filter(|line| !is_decoration(line));
    let is_entry = |line: &str| reader.read(without_bullet(line), "").is_ok_and(|line| !line.entries.is_empty());
    // A title such as "My build" looks like a header too, so the last one before the orders is taken.
    let above = lines.clone().take(MOST_TITLE_LINES + 1).take_while(|line| !is_entry(line)).enumerate();
    let header = above.filter_map(|(index, line)| Some((index, line, Header::parse(game, line)?))).last();
    let (mut entries, mut doubtful) = (Vec::new(), None);
    for line in lines.skip(header.as_ref().map_or(0, |(index, ..)| index + 1)) {
        let line = match &header {
            Some((_, title, _)) if line == *title => continue,
            Some((_, _, header)) => row(&reader, header, line)?,
            None => reader.read(without_bullet(line), "")?,
        };
        doubtful = doubtful.or(line.doubtful);
        entries.extend(line.entries);
    }
    // In `0 tent` the number can hardly be a count.
    if let Some(number) = doubtful.filter(|_| entries.iter().any(|entry| entry.tick.is_some() || entry.count == 0)) {
        return Err(PlanMistake::TimeOrCount.at(number));
    }
    if entries.is_empty() {
        return Err(PlanMistake::Empty.at(&text[..0]));
    }
    entries.retain(|entry| entry.count > 0);
    Ok(entries)
}

/// A blank line, a comment, a rule, or a spreadsheet's empty row.
fn is_decoration(line: &str) -> bool {
    // `#,order,count` is a header whose first column numbers the rows.
    let is_header = ["#,", "#;", "#\t"].iter().any(|start| line.starts_with(start));
    is_comment(line.trim_start()) && !is_header
        || line.chars().all(|c| c.is_whitespace() || ",;|\"-=+:`\u{1a}".contains(c))
}

/// The line without a leading `- `, `* ` or `12. `.
fn without_bullet(line: &str) -> &str {
    let line = line.trim_start();
    let unnumbered = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let bullets: &[&str] = if unnumbered.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "• "] };
    bullets.iter().find_map(|bullet| unnumbered.strip_prefix(bullet)).unwrap_or(line)
}

/// Whether each of `cells` is certain to stand under its title.
fn is_aligned(header: &Header<'_>, cells: &[&str]) -> bool {
    match header.delimiter {
        Delimiter::Mark(_) => cells.len() > 1 || header.columns.len() == 1,
        // Spaces also stand inside names and times, so they show the columns only when their number is right.
        Delimiter::Space => cells.len() > 1 && cells.len() == header.columns.len(),
        // An empty cell leaves no trace, so every figure before the orders must be there.
        Delimiter::Gap => {
            let figures = header.position(Column::Order).and_then(|orders| cells.get(1..orders));
            let is_figure = |cell: &&str| cell.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
            figures.is_some_and(|figures| figures.iter().all(is_figure))
        }
    }
}

fn row<'text>(reader: &LineReader<'_>, header: &Header<'_>, line: &'text str) -> Result<Line<'text>, Slip<'text>> {
    let cells = header.delimiter.cells(line);
    if !is_aligned(header, &cells) {
        return loose_row(reader, header, line);
    }
    if let Some(extra) = cells.iter().skip(header.columns.len()).find(|cell| !cell.is_empty()) {
        return Err(PlanMistake::ExtraCell.at(extra));
    }
    let cell = |wanted| cells.get(header.position(wanted)?).copied().filter(|cell| !matches!(*cell, "" | "-"));
    let plainly = |slip: Slip<'text>| full_width(slip.text).unwrap_or(slip);
    let tick = cell(Column::Time).map(|text| time(reader.game, text, &header.unit)).transpose()?;
    let number = cell(Column::Count).map(count).transpose().map_err(plainly)?;
    let Some(text) = cell(Column::Order) else {
        return if number.unwrap_or(0) == 0 { Ok(Line::default()) } else { Err(PlanMistake::NoOrder.at(line.trim())) };
    };
    let named = reader.names.find(text);
    let lacks_count = header.position(Column::Count).is_none() && named.is_ok();
    if lacks_count || header.position(Column::Time).is_none() {
        refuse_unknown_numbers(header, &cells)?;
    }
    let entries = match (named, number) {
        (Ok(order), _) => vec![Found { tick, order, count: number.unwrap_or(1), text }],
        (Err(mistake), Some(_)) => return Err(full_width(text).unwrap_or(mistake.at(text))),
        (Err(_), None) => reader.read(text, &header.unit)?.entries,
    };
    let entries = entries.into_iter().map(|entry| Found { tick: entry.tick.or(tick), ..entry }).collect();
    Ok(Line { entries, doubtful: None })
}

/// A number under an unknown title may be the very time or count that the row lacks, so it cannot be passed over.
fn refuse_unknown_numbers<'text>(header: &Header<'_>, cells: &[&'text str]) -> Result<(), Slip<'text>> {
    let mut titled = header.columns.iter().zip(&header.titles).zip(cells);
    match titled.find(|&((&column, _), cell)| column == Column::Unknown && starts_with_digit(cell)) {
        Some(((_, &title), cell)) => Err(PlanMistake::UnknownColumn(title.to_owned()).at(cell)),
        None => Ok(()),
    }
}

/// A row whose cells cannot be told apart. It is read as a plain line, unless the header says that this would misread it.
fn loose_row<'text>(
    reader: &LineReader<'_>,
    header: &Header<'_>,
    line: &'text str,
) -> Result<Line<'text>, Slip<'text>> {
    let read = reader.read(without_bullet(line), &header.unit)?;
    let unusual = header.position(Column::Time).is_some_and(|time| time > 0);
    let has_bare_time = line.trim_start().split([' ', '\t']).next().is_some_and(|word| word.parse::<u128>().is_ok());
    match read.doubtful.filter(|_| header.position(Column::Time).is_some()) {
        Some(number) => Err(PlanMistake::TimeOrCount.at(number)),
        None if unusual && has_bare_time => Err(PlanMistake::StrayNumber.at(line.trim())),
        None => Ok(read),
    }
}
