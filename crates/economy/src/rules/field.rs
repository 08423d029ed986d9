//! Reading one value of the tree as what it should be. A mistake is noted and reading goes on, so that all are found.

use std::cell::RefCell;

use warcouncil_text::closest;

use super::keys::Section;
use super::tree::{Node, Span, Value};
use super::{Expected, Mistake, RulesError};
use crate::limits::MAX_TICKS;
use crate::time::{in_ticks, parse_time};
use crate::{Clock, Labels, Number, NumberError, Tick, TimeError};

/// Past this many mistakes, more would not help.
const MOST_MISTAKES: usize = 50;

/// The most keys in a path, as in `item.mine.levels.0.cost.gold`.
pub(super) const DEEPEST: usize = 6;

/// How the rules write times.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub clock: Option<Clock>,
    /// Whether a time between two ticks means the later, and is no mistake.
    pub round_up: bool,
}

/// A node, with the way to it from the root and a place to note mistakes.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    node: &'a Node,
    path: [&'a str; DEEPEST],
    depth: usize,
    errors: &'a RefCell<Vec<RulesError>>,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node, errors: &'a RefCell<Vec<RulesError>>) -> Self {
        Self { node, path: [""; DEEPEST], depth: 0, errors }
    }

    pub fn key(self) -> &'a str {
        &self.node.key
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.node.get(key).map(|node| self.enter(node))
    }

    pub fn required(self, key: &'static str) -> Option<Self> {
        self.get(key).or_else(|| self.reject_key(Mistake::Missing(key)))
    }

    /// The children, if there are any, with no complaint.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().iter().map(move |node| self.enter(node))
    }

    /// The children of the child `key`, if there are any, with no complaint.
    pub fn entries(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).into_iter().flat_map(Self::children)
    }

    /// An item's table, and those of its levels.
    pub fn with_levels(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.entries("levels"))
    }

    /// The positive yields of an item and of its levels.
    pub fn output(self) -> impl Iterator<Item = Self> {
        let yields = self.with_levels().flat_map(|record| record.entries("yields"));
        yields.filter(|amount| amount.peek_number().is_none_or(|amount| amount.numerator() > 0))
    }

    fn enter(mut self, node: &'a Node) -> Self {
        self.path[self.depth] = &node.key;
        Self { node, depth: self.depth + 1, ..self }
    }

    /// Notes a mistake in the value.
    pub fn reject<T>(self, mistake: Mistake) -> Option<T> {
        self.note(&self.node.span, mistake)
    }

    /// Notes a mistake in the key.
    pub fn reject_key<T>(self, mistake: Mistake) -> Option<T> {
        self.note(&self.node.key_span, mistake)
    }

    fn note<T>(self, span: &Span, mistake: Mistake) -> Option<T> {
        if self.wants_mistakes() {
            let path = self.path[..self.depth].join(".");
            let (error, mut errors) = (RulesError { path, span: span.clone(), mistake }, self.errors.borrow_mut());
            // A value may be read twice, as an item's and as its order's.
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        None
    }

    fn wants_mistakes(self) -> bool {
        self.errors.borrow().len() < MOST_MISTAKES
    }

    /// The nearest of `candidates`, unless the mistake would not be reported anyway.
    pub fn suggest<'c>(self, name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<String> {
        self.wants_mistakes().then(|| closest(name, candidates)).flatten()
    }

    pub fn table(self, expected: Expected) -> Option<Self> {
        if matches!(self.node.value, Value::Table(_)) { Some(self) } else { self.reject(Mistake::Expected(expected)) }
    }

    /// A table that has no keys but those of its kind.
    pub fn record(self, kind: Section) -> Option<Self> {
        let allowed = kind.names();
        for field in self.table(Expected::Table)?.children().filter(|field| !allowed.contains(&field.key())) {
            let closest = field.suggest(field.key(), allowed.iter().copied());
            field.reject_key::<()>(Mistake::UnknownKey { name: field.key().to_owned(), closest, allowed });
        }
        Some(self)
    }

    pub fn list(self) -> Option<Self> {
        let is_list = matches!(self.node.value, Value::List(_));
        if is_list { Some(self) } else { self.reject_key(Mistake::Expected(Expected::List)) }
    }

    /// Checks a list of one or more tables of a kind, such as `levels`.
    pub fn records(self, kind: Section, most: usize) {
        if !matches!(&self.node.value, Value::List(entries) if !entries.is_empty()) {
            self.reject::<()>(Mistake::Expected(Expected::Tables));
        } else if self.at_most(most).is_some() {
            for entry in self.children() {
                entry.record(kind);
            }
        }
    }

    pub fn at_most(self, most: usize) -> Option<Self> {
        if self.node.children().len() <= most { Some(self) } else { self.reject_key(Mistake::TooMany { most }) }
    }

    /// The number, if it is one, with no complaint.
    pub fn peek_number(self) -> Option<Number> {
        self.as_number()?.ok()
    }

    fn as_number(self) -> Option<Result<Number, NumberError>> {
        match &self.node.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => Number::parse_fraction(text),
            _ => None,
        }
    }

    pub fn number(self) -> Option<Number> {
        match self.as_number() {
            Some(number) => number.map_or_else(|error| self.reject(Mistake::Number(error)), Some),
            None => self.reject(Mistake::Expected(Expected::Number)),
        }
    }

    pub fn whole(self, least: i128) -> Option<i128> {
        let whole = self.number()?.whole().or_else(|| self.reject(Mistake::Expected(Expected::WholeNumber)))?;
        self.at_least(whole, least)
    }

    pub fn at_least(self, value: i128, least: i128) -> Option<i128> {
        if value >= least { Some(value) } else { self.reject(Mistake::TooSmall(least)) }
    }

    pub fn text(self) -> Option<&'a str> {
        self.node.as_text().or_else(|| self.reject(Mistake::Expected(Expected::Text)))
    }

    /// The text, if it is one, with no complaint.
    pub fn peek_text(self) -> Option<&'a str> {
        self.node.as_text()
    }

    pub fn one_of(self, choices: &'static [&'static str]) -> Option<&'a str> {
        let choice = self.peek_text().filter(|text| choices.contains(text));
        choice.or_else(|| self.reject(Mistake::NotOneOf(choices)))
    }

    /// The child `show`, which is true if it is left out.
    pub fn is_shown(self) -> bool {
        let read = |field: Self| match field.node.value {
            Value::Boolean(value) => Some(value),
            _ => field.reject(Mistake::Expected(Expected::Boolean)),
        };
        self.get("show").and_then(read).unwrap_or(true)
    }

    pub fn time(self, Times { clock, round_up }: Times, least: u32) -> Option<Tick> {
        let tick = match &self.node.value {
            Value::Text(text) => parse_time(text, clock),
            Value::Number(_) => in_ticks(self.whole(least.into())?.into(), None, clock),
            _ => return self.reject(Mistake::Expected(Expected::Time)),
        };
        let tick = match tick {
            Ok(tick) => tick,
            Err(TimeError::BetweenTicks { before }) if round_up && before.0 < MAX_TICKS => Tick(before.0 + 1),
            Err(error) => return self.reject(Mistake::Time(error)),
        };
        self.at_least(tick.0.into(), least.into()).map(|_| tick)
    }

    /// The child `key` as one text for all languages, or a table of texts by language.
    pub fn labels(self, key: &str) -> Labels {
        let Some(field) = self.get(key) else { return Labels::default() };
        if !matches!(field.node.value, Value::Table(_)) {
            return Labels(field.text().map(|text| (String::new(), text.to_owned())).into_iter().collect());
        }
        let label = |entry: Self| {
            let language = entry.key().split(['-', '_']).next().unwrap_or_default();
            if !(2..=3).contains(&language.len()) || !language.bytes().all(|byte| byte.is_ascii_lowercase()) {
                return entry.reject_key(Mistake::Expected(Expected::Language));
            }
            Some((entry.key().to_owned(), entry.text()?.to_owned()))
        };
        Labels(field.children().filter_map(label).collect())
    }
}
