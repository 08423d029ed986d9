//! Abilities and weapon specials, read from their tags and filters and never from their names.
//!
//! A rule with a part that cannot be expressed is kept as a label that does nothing, and gets a note.

mod ability;
mod amount;
mod filter;
mod formula;
mod special;

use warcouncil_tactics::{Board, Note, Topic, Unit};
use warcouncil_wml::Node;

pub(crate) use self::ability::is_idle;
pub(crate) use self::filter::{Subject, holds_for};
pub(crate) use self::formula::Formula;
use crate::Series;
use crate::unit::UnitTypes;
use crate::values::{MAX_LISTED_HEXES, Values, int, shown};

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
}

/// Turns rules into those of the tactics crate, for one board.
pub(crate) struct Translator<'a> {
    board: &'a Board,
    types: &'a UnitTypes,
    /// How many more hexes the filters may list.
    allowance: usize,
    /// What formulas can ask about the unit whose rules are being read, as far as it stays the same in a fight.
    owner: Vec<(&'static str, i32)>,
    /// That unit's `[variables]`.
    pub(crate) variables: Option<&'a Node>,
    /// The level of the unit that an ability affects, while that ability is read level by level.
    affected_level: Option<i32>,
    /// A formula that was evaluated with the present value of a variable, which a script may change at any time.
    doubt: Option<Unknown>,
    /// The series whose rules apply.
    pub(crate) series: Series,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(board: &'a Board, types: &'a UnitTypes, series: Series) -> Self {
        let (owner, variables, affected_level, doubt) = Default::default();
        Self { board, types, allowance: MAX_LISTED_HEXES, owner, variables, affected_level, doubt, series }
    }

    /// Sets the unit whose rules are read next.
    pub(crate) fn set_owner(&mut self, unit: &Unit) {
        self.doubt = None;
        self.owner = vec![
            ("level", unit.level),
            ("max_hitpoints", unit.max_hp),
            ("max_moves", unit.max_moves),
            ("max_attacks", unit.max_attacks),
            ("max_experience", unit.max_experience),
        ];
    }

    fn of_owner(&self, name: &str) -> Option<i32> {
        match name.strip_prefix("wml_vars.") {
            Some(key) if key.contains('.') => None,
            Some(key) => self.variables.and_then(|variables| variables.get(key)).map_or(Some(0), int),
            None => self.owner.iter().find(|(known, _)| *known == name).map(|&(_, value)| value),
        }
    }

    /// The rule, or else its label. Either way, what is in doubt about it is added to the notes.
    fn noted<T>(&mut self, read: Result<T, Unknown>, label: T, topic: Topic, rule: &Node, notes: &mut Vec<Note>) -> T {
        let (result, doubt) = match (read, self.doubt.take()) {
            (Ok(read), doubt) => (read, doubt),
            (Err(unknown), _) => (label, Some(unknown)),
        };
        notes.extend(doubt.map(|doubt| Note::new(topic, display_name(rule), doubt.0)));
        result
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
