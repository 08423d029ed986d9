//! Cutting the rows of a table into cells, each of which is still a part of the text.

use super::header::Delimiter;

/// One row of a table.
pub(super) struct Row<'text> {
    /// All of it. A quoted cell may make it several lines long.
    pub text: &'text str,
    /// Without their quotes and outer spaces.
    pub cells: Vec<&'text str>,
}

impl Delimiter {
    /// The row with which `text` begins.
    pub fn row(self, text: &str) -> Row<'_> {
        let line = first_lines(text, 1);
        let cells = match self {
            Self::Mark(mark) => return separated(text, mark),
            Self::Space => quoted_words(line),
            Self::Gap => between_gaps(line),
        };
        Row { text: line, cells }
    }

    /// One line as a row that was typed with no thought of CSV: a quote counts anywhere in a cell, and ends with the line.
    pub fn typed_row(self, line: &str) -> Row<'_> {
        match self {
            Self::Mark(mark) => Row {
                text: line,
                cells: split_outside_quotes(line, |it| it == char::from(mark)).map(unquoted).collect(),
            },
            Self::Space | Self::Gap => self.row(line),
        }
    }
}

/// The most lines in one row.
const MOST_LINES: usize = 200;

fn separated(text: &str, mark: u8) -> Row<'_> {
    let line = first_lines(text, 1);
    let has_open_quote = |text: &str| text.matches('"').count() % 2 == 1;
    if has_open_quote(line) {
        let (fields, length) = record(first_lines(text, MOST_LINES), mark);
        let row = text[..length].trim_end_matches(['\n', '\r']);
        // A quote that is never closed must not swallow the rows below it.
        if !has_open_quote(row) && fields.iter().all(|field| place_of(field, row).is_some()) {
            return located(row, &fields);
        }
    }
    located(line, &record(line, mark).0)
}

/// The fields of the first record, and the bytes that it takes.
fn record(text: &str, mark: u8) -> (csv::ByteRecord, usize) {
    // People type `a, "b, c"`, but a quote counts only at the very start of a field.
    let mut bytes = text.as_bytes().to_vec();
    for (opening, _) in text.match_indices('"').step_by(2) {
        let before = text[..opening].trim_end_matches(' ').as_bytes();
        if before.last().is_none_or(|&last| last == mark) {
            bytes.swap(before.len(), opening);
        }
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(mark).trim(csv::Trim::All).buffer_capacity(256);
    let (mut reader, mut fields) = (builder.from_reader(&bytes[..]), csv::ByteRecord::new());
    reader.read_byte_record(&mut fields).expect("a first record of bytes in memory has nothing that can fail");
    (fields, reader.position().byte() as usize)
}

/// Finds each field in the text of its row, so that a mistake in it can be pointed at.
fn located<'text>(row: &'text str, fields: &csv::ByteRecord) -> Row<'text> {
    let mut rest = row;
    let cell = |field| {
        let (cell, after) = place_of(field, rest).unwrap_or((rest, rest));
        rest = after;
        cell.trim()
    };
    Row { text: row, cells: fields.iter().map(cell).collect() }
}

/// The first part of `text` that spells `field`, and what follows it.
fn place_of<'text>(field: &[u8], text: &'text str) -> Option<(&'text str, &'text str)> {
    let field = String::from_utf8_lossy(field);
    let find = |spelling: &str| text.find(spelling).map(|at| text[at..].split_at(spelling.len()));
    find(&field.replace('"', "\"\"")).or_else(|| find(&field))
}

/// A table that is copied from a web page has spaces of other kinds.
fn between_gaps(line: &str) -> Vec<&str> {
    let mut last = '.';
    let cells = line.split(|next: char| std::mem::replace(&mut last, next).is_whitespace() && next.is_whitespace());
    cells.map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

fn quoted_words(line: &str) -> Vec<&str> {
    split_outside_quotes(line, char::is_whitespace).filter(|word| !word.is_empty()).map(unquoted).collect()
}

/// Splits `line` at the dividers that stand outside quotes.
fn split_outside_quotes(line: &str, divides: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    line.split(move |character: char| {
        quoted ^= character == '"';
        !quoted && divides(character)
    })
}

fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}

/// The first `count` lines, without the last line break. That of Windows counts once.
pub(super) fn first_lines(text: &str, count: usize) -> &str {
    let breaks = text.match_indices(['\n', '\r']).filter(|&(at, mark)| mark == "\r" || !text[..at].ends_with('\r'));
    &text[..breaks.map(|(at, _)| at).nth(count - 1).unwrap_or(text.len())]
}
