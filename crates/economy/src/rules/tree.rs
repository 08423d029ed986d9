//! Rules as written: a tree of values, each with its place in the text.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Mistake, RulesError};
use crate::limits::MAX_RULES_BYTES;
use crate::{Number, NumberError};

pub(super) type Span = Option<Range<usize>>;

#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(Result<Number, NumberError>),
    Text(String),
    Table(Vec<Node>),
    List(Vec<Node>),
    Boolean(bool),
    /// A date, which no key takes.
    Other,
}

/// A value and its key. In a list, the key is the index.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub key: String,
    pub key_span: Span,
    pub span: Span,
    pub value: Value,
}

impl Node {
    pub fn new(key: &str, value: Value) -> Self {
        Self { key: key.to_owned(), key_span: None, span: None, value }
    }

    pub fn parse(text: &str) -> Result<Self, RulesError> {
        if text.len() > MAX_RULES_BYTES {
            let mistake = Mistake::TooLong { most: MAX_RULES_BYTES };
            return Err(RulesError { path: String::new(), span: None, mistake });
        }
        let table = DeTable::parse(text).map_err(|error| RulesError {
            path: String::new(),
            span: error.span(),
            mistake: Mistake::Syntax(error.message().to_owned()),
        })?;
        Ok(Self::new("", convert(DeValue::Table(table.into_inner()), true)))
    }

    pub fn children(&self) -> &[Node] {
        match &self.value {
            Value::Table(children) | Value::List(children) => children,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.children().iter().find(|child| child.key == key)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// The children, to be changed. A value that has none becomes an empty table.
    pub fn children_mut(&mut self) -> &mut Vec<Node> {
        if !matches!(self.value, Value::Table(_) | Value::List(_)) {
            self.set(Value::Table(Vec::new()));
        }
        match &mut self.value {
            Value::Table(children) | Value::List(children) => children,
            _ => unreachable!("it has just been made a table"),
        }
    }

    /// The child under `key`, which starts as an empty table if it is new.
    pub fn child(&mut self, key: &str) -> &mut Node {
        let children = self.children_mut();
        let index = children.iter().position(|child| child.key == key).unwrap_or(children.len());
        if index == children.len() {
            children.push(Self::new(key, Value::Table(Vec::new())));
        }
        &mut children[index]
    }

    /// A new table at the end of this list.
    pub fn append(&mut self) -> &mut Node {
        if !matches!(self.value, Value::List(_)) {
            self.set(Value::List(Vec::new()));
        }
        self.child(&self.children().len().to_string())
    }

    pub fn set(&mut self, value: Value) {
        (self.value, self.span) = (value, None);
    }
}

impl Value {
    /// Reads a value as TOML would, or else as a text, so that `30d` needs no quotes.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        match (text.parse::<Number>(), DeValue::parse(text)) {
            (Err(NumberError::Malformed), Ok(value)) => convert(value.into_inner(), false),
            (Err(NumberError::Malformed), Err(_)) => Self::Text(text.to_owned()),
            (number, _) => Self::Number(number),
        }
    }
}

fn convert(value: DeValue<'_>, keep_spans: bool) -> Value {
    let node = |key: String, key_span: Range<usize>, value: Spanned<DeValue<'_>>| Node {
        key,
        key_span: keep_spans.then_some(key_span),
        span: keep_spans.then(|| value.span()),
        value: convert(value.into_inner(), keep_spans),
    };
    match value {
        DeValue::Integer(integer) => {
            let whole = i128::from_str_radix(integer.as_str(), integer.radix());
            Value::Number(whole.map(Number::from).map_err(|_| NumberError::OutOfRange))
        }
        DeValue::Float(float) => Value::Number(float.as_str().parse()),
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Table(table) => Value::Table(
            table.into_iter().map(|(key, value)| node(key.get_ref().to_string(), key.span(), value)).collect(),
        ),
        DeValue::Array(array) => {
            let entries = array.into_iter().enumerate();
            Value::List(entries.map(|(index, value)| node(index.to_string(), value.span(), value)).collect())
        }
        DeValue::Boolean(value) => Value::Boolean(value),
        DeValue::Datetime(_) => Value::Other,
    }
}
