//! Typed access to TOML values. A value of the wrong kind is reported and reads as absent, so reading goes on.

use std::ops::{Range, RangeInclusive};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use warcouncil_tactics::ranges::SIGNED;
use warcouncil_tactics::{Board, Hex};
use warcouncil_text::closest;

use crate::reader::Reader;
use crate::{ErrorKind, Expected, Name};

/// One value, and the key that it stands under.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub reader: &'a Reader,
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    pub fn span(self) -> Range<usize> {
        self.value.span()
    }

    pub fn fail<T>(self, kind: ErrorKind) -> Option<T> {
        self.reader.report(self.span(), kind);
        None
    }

    pub fn wrong<T>(self, expected: Expected) -> Option<T> {
        self.fail(ErrorKind::WrongType { key: self.key.to_owned(), expected })
    }

    pub fn unknown<'b, T>(self, what: Name, valid: impl Iterator<Item = &'b str>) -> Option<T> {
        self.reader.unknown_name(self.span(), what, self.text()?, valid);
        None
    }

    pub fn raw(self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    pub fn int(self, range: RangeInclusive<i32>) -> Option<i32> {
        let Some(digits) = self.raw().as_integer() else { return self.wrong(Expected::Integer) };
        let value = i32::from_str_radix(digits.as_str(), digits.radix()).ok().filter(|value| range.contains(value));
        let (min, max) = range.into_inner();
        value.or_else(|| self.fail(ErrorKind::OutOfRange { key: self.key.to_owned(), min, max }))
    }

    pub fn number(self) -> Option<f64> {
        match self.raw() {
            DeValue::Integer(_) => self.int(SIGNED).map(f64::from),
            DeValue::Float(digits) => digits.as_str().parse().ok().or_else(|| self.wrong(Expected::Number)),
            _ => self.wrong(Expected::Number),
        }
    }

    pub fn flag(self) -> Option<bool> {
        self.raw().as_bool().or_else(|| self.wrong(Expected::Boolean))
    }

    pub fn text(self) -> Option<&'a str> {
        let text = self.raw().as_str().or_else(|| self.wrong(Expected::Text))?;
        self.reader.spend(text.len() / 32).then_some(text)
    }

    pub fn string(self) -> Option<String> {
        self.text().map(String::from)
    }

    /// A name: text, or a table of it by language. The rules know only the English, so no answer depends on language.
    pub fn label(self) -> Option<String> {
        if !self.raw().is_table() {
            return self.string();
        }
        let mut translations = self.fields()?;
        let (english, chinese) = (translations.required("en"), translations.get("zh"));
        let english = english?.string()?;
        if let Some((node, name)) = chinese.zip(chinese.and_then(Node::string)) {
            let first = self.reader.chinese.borrow_mut().entry(english.clone()).or_insert_with(|| name.clone()).clone();
            if first != name {
                node.fail::<()>(ErrorKind::TwoTranslations { name: english.clone(), other: first });
            }
        }
        Some(english)
    }

    pub fn choice<T: Clone>(self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text()?;
        let chosen = choices.iter().find(|(word, _)| *word == text).map(|(_, value)| value.clone());
        chosen.or_else(|| self.unknown(Name::Value, choices.iter().map(|(word, _)| *word)))
    }

    pub fn colour(self) -> Option<[u8; 3]> {
        let digits = self.raw().as_str().and_then(|text| text.strip_prefix('#'));
        let digits = digits.filter(|digits| digits.len() == 6 && digits.bytes().all(|c| c.is_ascii_hexdigit()));
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, red, green, blue] = value.or_else(|| self.wrong(Expected::Colour))?.to_be_bytes();
        Some([red, green, blue])
    }

    pub fn hex(self, board: &Board) -> Option<Hex> {
        let hex = match self.list()[..] {
            [x, y] if x.raw().is_integer() && y.raw().is_integer() => Hex::new(x.int(SIGNED)?, y.int(SIGNED)?),
            _ => return self.wrong(Expected::Hex),
        };
        let (width, height) = (board.width, board.height);
        if board.contains(hex) { Some(hex) } else { self.fail(ErrorKind::OffMap { width, height }) }
    }

    /// Hexes, each `[x, y]` or a rectangle `{ from = [x, y], to = [x, y] }`.
    pub fn hexes(self, board: &Board) -> Vec<Hex> {
        let area = |node: Node<'_>| {
            if !node.raw().is_table() {
                return Some(vec![node.hex(board)?]);
            }
            let mut corners = node.fields()?;
            let (from, to) = (corners.required("from"), corners.required("to"));
            let (from, to) = (from?.hex(board)?, to?.hex(board)?);
            let (columns, rows) = (from.x.min(to.x)..=from.x.max(to.x), from.y.min(to.y)..=from.y.max(to.y));
            let hexes: Vec<Hex> = columns.flat_map(|x| rows.clone().map(move |y| Hex::new(x, y))).collect();
            node.reader.spend(hexes.len()).then_some(hexes)
        };
        self.each(area).concat()
    }

    /// One number, or `{ min = 1, max = 5 }` with either end left out.
    pub fn range(self) -> Option<RangeInclusive<i32>> {
        if !self.raw().is_table() {
            return self.int(SIGNED).map(|value| value..=value);
        }
        let mut ends = self.fields()?;
        let min = ends.int("min", SIGNED).unwrap_or(i32::MIN);
        Some(min..=ends.int("max", min.max(*SIGNED.start())..=*SIGNED.end()).unwrap_or(i32::MAX))
    }

    /// The items of an array. Any other value is a list of one.
    pub fn list(self) -> Vec<Self> {
        match self.raw().as_array() {
            Some(items) if self.reader.spend(items.len()) => items.iter().map(|value| Self { value, ..self }).collect(),
            Some(_) => Vec::new(),
            None => vec![self],
        }
    }

    pub fn each<T>(self, read: impl FnMut(Self) -> Option<T>) -> Vec<T> {
        self.list().into_iter().filter_map(read).collect()
    }

    fn table(self) -> Option<&'a DeTable<'a>> {
        let table = self.raw().as_table().or_else(|| self.wrong(Expected::Table))?;
        self.reader.spend(4 + table.len()).then_some(table)
    }

    /// A table whose keys are fixed by the format.
    pub fn fields(self) -> Option<Fields<'a>> {
        Some(Fields::new(self.reader, self.table()?, self.span()))
    }

    /// A table whose keys are names of the author's choosing, with the place of each key.
    pub fn entries(self) -> Vec<(Range<usize>, Self)> {
        let entries = self.table().into_iter().flatten();
        entries.map(|(key, value)| (key.span(), Self { key: key.get_ref(), value, ..self })).collect()
    }
}

/// A table that remembers which keys were asked for. When it is dropped, any other key is reported as unknown, so ask
/// for every key before giving up on a table.
pub struct Fields<'a> {
    pub reader: &'a Reader,
    table: &'a DeTable<'a>,
    span: Range<usize>,
    asked: Vec<&'static str>,
    missing: Vec<&'static str>,
    abandoned: bool,
}

impl<'a> Fields<'a> {
    pub fn new(reader: &'a Reader, table: &'a DeTable<'a>, span: Range<usize>) -> Self {
        Self { reader, table, span, asked: Vec::new(), missing: Vec::new(), abandoned: false }
    }

    pub fn get(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.asked.push(key);
        self.table.get(key).map(|value| Node { reader: self.reader, key, value })
    }

    pub fn required(&mut self, key: &'static str) -> Option<Node<'a>> {
        let node = self.get(key);
        if node.is_none() {
            self.missing.push(key);
        }
        node
    }

    pub fn int(&mut self, key: &'static str, range: RangeInclusive<i32>) -> Option<i32> {
        self.get(key)?.int(range)
    }

    pub fn each<T>(&mut self, key: &'static str, read: impl FnMut(Node<'a>) -> Option<T>) -> Vec<T> {
        self.get(key).map(|node| node.each(read)).unwrap_or_default()
    }

    /// Overwrites `target` if the key is there.
    pub fn update<T>(&mut self, key: &'static str, target: &mut T, read: impl FnOnce(Node<'a>) -> Option<T>) {
        if let Some(value) = self.get(key).and_then(read) {
            *target = value;
        }
    }

    /// Leaves the other keys unjudged, when a mistake means that it is not known which are valid.
    pub fn abandon<T>(&mut self) -> Option<T> {
        self.abandoned = true;
        None
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        let unknown = self.table.keys().filter(|key| !self.abandoned && !self.asked.contains(&key.get_ref().as_ref()));
        for key in unknown {
            if !self.reader.spend(self.asked.len()) {
                break;
            }
            let closest = closest(key.get_ref(), self.asked.iter().copied());
            // One slip is one error, not an unknown key and a missing one.
            self.missing.retain(|missing| closest.as_deref() != Some(missing));
            let kind = ErrorKind::UnknownKey { key: key.get_ref().to_string(), closest, valid: self.asked.clone() };
            self.reader.report(key.span(), kind);
        }
        for key in &self.missing {
            self.reader.report(self.span.clone(), ErrorKind::MissingKey { key });
        }
    }
}
