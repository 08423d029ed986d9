//! A plan as lines of text, with or without a header.

use super::cells::{Row, first_lines};
use super::header::{Delimiter, Header};
use super::line::LineReader;
use super::tokens::is_comment;
use super::{Form, Found, PlanMistake, Reading, TextError, span_in, table};

/// A header may have this many lines of title above it, and that of a printed table this many.
const MOST_TITLE_LINES: usize = 8;
const MOST_PRINTED_LINES: usize = 200;

/// A header, and its line in the text.
struct Placed<'text> {
    header: Header<'text>,
    line: &'text str,
}

pub(super) fn read<'text>(reader: &LineReader<'_>, text: &'text str) -> Result<Reading<'text>, TextError<'text>> {
    let Some(placed) = printed_header(reader, text) else { return read_written(reader, text) };
    let printed = entries(&LineReader { is_printed: true, by_supply: false, ..*reader }, text, Some(&placed));
    // People type `time  order` above a rule too, and do not keep to two spaces between the columns.
    if printed.is_err() && placed.header.titles.len() == 2 {
        return read_written(reader, text).or(printed);
    }
    printed
}

fn read_written<'text>(reader: &LineReader<'_>, text: &'text str) -> Result<Reading<'text>, TextError<'text>> {
    if let Some(placed) = written_header(reader, text) {
        let mut reading = entries(reader, text, Some(&placed))?;
        let is_title = placed.header.titles.is_empty();
        let skipped = lines(&text[..span_in(text, placed.line).end]);
        let unclear = skipped.filter(|line| is_entry(reader, line) || is_title && is_command(reader, line));
        reading.doubts.splice(..0, unclear.map(|line| PlanMistake::TitleOrOrder.at(line.trim())));
        return Ok(reading);
    }
    let plain = entries(reader, text, None);
    let Some(header) = commented_header(reader, text) else { return plain };
    match (plain, entries(reader, text, Some(&header))) {
        (Ok(mut plain), Ok(titled)) => {
            if !plain.found.iter().map(Found::meaning).eq(titled.found.iter().map(Found::meaning)) {
                plain.doubts.push(PlanMistake::CommentOrHeader.at(header.line.trim()));
            }
            Ok(plain)
        }
        (Err(_), Ok(titled)) => Ok(titled),
        (plain, Err(_)) => plain,
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\n', '\r']).filter(|line| !line.is_empty())
}

fn is_entry(reader: &LineReader<'_>, line: &str) -> bool {
    !is_decoration(line) && reader.read(line, "").is_ok_and(|line| !line.entries.is_empty())
}

/// Whether a line that would pass for a title is a verb and an order too, as `Build a market` is.
fn is_command(reader: &LineReader<'_>, line: &str) -> bool {
    let Some((verb, rest)) = line.trim().split_once(' ') else { return false };
    let is_article = |word: &str| ["a", "an", "the"].contains(&&*word.to_lowercase());
    let article = rest.trim_start().split_once(' ').filter(|(word, _)| is_article(word)).map(|(_, order)| order);
    ["build", "order", "建造", "下令"].contains(&&*verb.to_lowercase()) && is_entry(reader, article.unwrap_or(rest))
}

/// The header of a table that warcouncil printed, which has a rule below it and sentences above.
fn printed_header<'text>(reader: &LineReader<'_>, text: &'text str) -> Option<Placed<'text>> {
    let is_rule = |line: &str| line.trim_end().bytes().all(|byte| byte == b'-');
    let pairs = lines(text).zip(lines(text).skip(1)).take(MOST_PRINTED_LINES);
    let mut ruled = pairs.filter(|&(_, next)| is_rule(next));
    let (header, line) = ruled.find_map(|(line, _)| Some((Header::printed(reader.game, line)?, line)))?;
    // The rest of a long sentence is indented, and may well read like a list of orders.
    let mut above = lines(&text[..span_in(text, line).start]).filter(|line| !line.starts_with(' '));
    if above.any(|line| is_entry(reader, line)) { None } else { Some(Placed { header, line }) }
}

/// A title such as "My build" looks like a header too, so the last one before the orders is taken.
fn written_header<'text>(reader: &LineReader<'_>, text: &'text str) -> Option<Placed<'text>> {
    let last_before = |ends_titles: &dyn Fn(&str) -> bool| {
        let above = lines(text).filter(|line| !is_decoration(line)).take(MOST_TITLE_LINES + 1);
        let above = above.take_while(|line| !ends_titles(line)).filter(|line| !is_entry(reader, line));
        above.filter_map(|line| Some(Placed { header: Header::parse(reader.game, line)?, line })).last()
    };
    let first = last_before(&|line| is_entry(reader, line));
    if first.as_ref().is_some_and(|placed| !placed.header.titles.is_empty()) {
        return first;
    }
    // A title such as `Archers (120h)` or `Archers - 120h` reads as an order too.
    let has_marks = |line: &str| line.contains(['(', '–']) || line.trim_start().contains(" - ");
    last_before(&|line| is_entry(reader, line) && !has_marks(line))
}

/// The last comment above the orders that has the titles of columns, as some programs write their header.
fn commented_header<'text>(reader: &LineReader<'_>, text: &'text str) -> Option<Placed<'text>> {
    let comments = lines(text).take_while(|line| is_decoration(line)).take(MOST_PRINTED_LINES);
    let headers = comments.filter_map(|line| {
        let header = Header::parse(reader.game, line.trim_start().trim_start_matches('#').trim_start())?;
        Some(Placed { header, line })
    });
    headers.filter(|placed| placed.header.known_kinds() > 1).last()
}

/// Reads all that follows the header.
fn entries<'text>(
    reader: &LineReader<'_>,
    text: &'text str,
    header: Option<&Placed<'text>>,
) -> Result<Reading<'text>, TextError<'text>> {
    let mut rest = header.map_or(text, |placed| &text[span_in(text, placed.line).end..]);
    let (mut entries, mut doubtful, mut rival) = (Vec::new(), None, None);
    while !rest.is_empty() {
        let mut taken = first_lines(rest, 1);
        if !is_decoration(taken) && header.is_none_or(|placed| taken != placed.line) {
            let line = if let Some(Placed { header, .. }) = header {
                let row = first_row(reader, header, rest);
                taken = row.text;
                table::read(reader, header, &row)?
            } else {
                reader.read(taken, "")?
            };
            doubtful = doubtful.or(line.doubtful);
            rival = rival.or(line.rival);
            entries.extend(line.entries);
        }
        rest = rest[taken.len()..].trim_start_matches(['\n', '\r']);
    }
    // In `0 tent` the number can hardly be a count.
    if let Some(number) = doubtful
        && entries.iter().any(|entry| entry.when.is_some() || entry.count == 0)
    {
        return Err(PlanMistake::TimeOrCount.at(number));
    }
    if entries.is_empty() && !is_plan_of_nothing(text, header) {
        return Err(PlanMistake::Empty.at(&text[..0]));
    }
    entries.retain(|entry| entry.count > 0);
    Ok(Reading { found: entries, form: Form::List, doubts: rival.into_iter().collect() })
}

/// The row with which `text` begins. Its quotes are those of CSV, unless they make sense only as typed ones.
fn first_row<'text>(reader: &LineReader<'_>, header: &Header<'_>, text: &'text str) -> Row<'text> {
    let row = header.delimiter.row(text);
    if !row.text.contains('"') {
        return row;
    }
    let has_orders = |row: &Row<'_>| {
        row.cells.len() > 1 && table::read(reader, header, row).is_ok_and(|line| !line.entries.is_empty())
    };
    let typed = header.delimiter.typed_row(first_lines(text, 1));
    let is_typed = if row.text.len() > typed.text.len() {
        // Two ditto marks in a column of notes enclose no cell, and the rows between them are orders.
        lines(row.text).all(|line| is_decoration(line) || has_orders(&header.delimiter.typed_row(line)))
    } else {
        // In `say "a, b"` the comma divides no cells.
        typed.cells.len() == header.titles.len() && has_orders(&typed) && table::read(reader, header, &row).is_err()
    };
    if is_typed { typed } else { row }
}

/// Whether the text says that nothing is to be ordered, as warcouncil prints such a plan.
fn is_plan_of_nothing(text: &str, header: Option<&Placed<'_>>) -> bool {
    let is_table = header.is_some_and(|placed| placed.header.delimiter == Delimiter::Gap);
    is_table || lines(text).any(|line| matches!(line.trim(), "# Order nothing." | "# 无需下令。"))
}

/// A blank line, a comment, a rule, or a spreadsheet's empty row.
fn is_decoration(line: &str) -> bool {
    // `#,order,count` is a header whose first column numbers the rows.
    let is_header = ["#,", "#;", "#\t"].iter().any(|start| line.starts_with(start));
    is_comment(line.trim_start()) && !is_header
        || line.chars().all(|c| c.is_whitespace() || ",;|\"-=+:`\u{1a}".contains(c))
}
