//! What one reading of a file keeps track of: its mistakes, and how much it has built.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use warcouncil_text::closest;

use crate::{Error, ErrorKind, Name};

/// Types and rules are read afresh for each use, so a small file could otherwise fill the memory.
const MAX_VALUES: usize = 5_000_000;
/// Past this many, more mistakes tell the author nothing, and finding the nearest names would take long.
const MAX_ERRORS: usize = 100;

#[derive(Default)]
pub struct Reader {
    /// Chinese names by their English.
    pub chinese: RefCell<HashMap<String, String>>,
    /// By place, so that a mistake in a type is reported once however many units have that type.
    errors: RefCell<BTreeMap<(usize, String), Error>>,
    spent: Cell<usize>,
}

impl Reader {
    pub fn report(&self, span: Range<usize>, kind: ErrorKind) {
        if !self.has_given_up() {
            self.errors.borrow_mut().insert((span.start, kind.to_string()), Error { span, kind });
        }
    }

    pub fn unknown_name<'a>(&self, span: Range<usize>, what: Name, name: &str, valid: impl Iterator<Item = &'a str>) {
        let valid: Vec<&str> = valid.collect();
        if self.spend(valid.len() * 20) {
            let closest = closest(name, valid.iter().copied());
            let valid = if valid.len() <= 24 { valid.into_iter().map(String::from).collect() } else { Vec::new() };
            self.report(span, ErrorKind::UnknownName { what, name: name.to_owned(), closest, valid });
        }
    }

    /// Counts values built, and says whether reading may go on.
    pub fn spend(&self, values: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(values));
        !self.has_given_up()
    }

    fn has_given_up(&self) -> bool {
        self.spent.get() > MAX_VALUES || self.errors.borrow().len() >= MAX_ERRORS
    }

    pub fn is_clean(&self) -> bool {
        !self.has_given_up() && self.errors.borrow().is_empty()
    }

    pub fn into_errors(self) -> Vec<Error> {
        let mut errors: Vec<Error> = self.errors.into_inner().into_values().collect();
        if errors.is_empty() && self.spent.get() > MAX_VALUES {
            errors.push(Error { span: 0..0, kind: ErrorKind::TooLarge { limit: MAX_VALUES } });
        }
        errors
    }
}
