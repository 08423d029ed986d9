//! Abilities and weapon specials, read from their tags and filters and never from their names.
//!
//! A rule with a part that cannot be expressed is kept as a label that does nothing, and gets a note.

mod ability;
mod filter;
mod formula;
mod special;

use warcouncil_tactics::{Board, Note, Topic};
use warcouncil_wml::Node;

pub(crate) use self::filter::{Subject, holds_for};
pub(crate) use self::formula::Formula;
use crate::Series;
use crate::values::{MAX_LISTED_HEXES, Values, shown};

/// The part of a rule that cannot be expressed, as WML spells it.
pub(crate) struct Unknown(pub(crate) String);

impl Unknown {
    pub(crate) fn key(key: &str, value: &str) -> Self {
        let value = value[..value.floor_char_boundary(200)].split_whitespace().collect::<Vec<_>>().join(" ");
        Self(format!("{key}={value}"))
    }

    pub(crate) fn tag(tag: &Node) -> Self {
        Self(format!("[{}]", tag.name()))
    }

    fn note(self, topic: Topic, rule: &Node) -> Note {
        Note::new(topic, display_name(rule), self.0)
    }
}

/// Turns rules into those of the tactics crate, for one board.
pub(crate) struct Translator<'a> {
    board: &'a Board,
    /// How many more hexes the filters may list.
    allowance: usize,
    /// The maximum hit points of the unit whose rules are being read, for formulas about that unit.
    pub(crate) max_hp: i32,
    /// The series whose rules apply.
    pub(crate) series: Series,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(board: &'a Board, series: Series) -> Self {
        Self { board, allowance: MAX_LISTED_HEXES, max_hp: 1, series }
    }
}

fn display_name(rule: &Node) -> String {
    shown(rule.filled("name").or(rule.filled("id")).unwrap_or(rule.name()))
}

/// Rules stack unless they share this. Without an id, the game goes by the name.
fn stacking_id(rule: &Node) -> &str {
    rule.filled("id").unwrap_or(rule.text("name"))
}

/// Fails if the rule has one of these keys or tags, which the game acts on and we do not.
fn refuse(rule: &Node, parts: &[&str]) -> Result<(), Unknown> {
    parts.iter().try_for_each(|&part| match (rule.filled(part), rule.child(part)) {
        (Some(value), _) if value != "none" => Err(Unknown::key(part, value)),
        (_, Some(tag)) => Err(Unknown::tag(tag)),
        _ => Ok(()),
    })
}
