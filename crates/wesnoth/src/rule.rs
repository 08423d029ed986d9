//! Abilities and weapon specials, read from their tags and filters and never from their names.
//!
//! A rule with a part that cannot be expressed is kept as a label that does nothing, and gets a note.

mod ability;
mod amount;
mod expression;
mod filter;
mod formula;
mod location;
mod special;
mod wml_filter;

use warcouncil_tactics::{Board, Note, Topic, Tunnel, Unit};
use warcouncil_wml::Node;

pub(crate) use self::ability::is_mark;
pub(crate) use self::filter::{NOT_LIVING, Subject, holds_for, is_logic, weapon_filter};
pub(crate) use self::formula::Formula;
pub(crate) use self::special::RAISES;
pub(crate) use self::wml_filter::{SavedTests, matches_pattern};
use crate::Series;
use crate::script::Mentions;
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
    /// That unit's side, type and race, by their keys in a filter.
    identity: Vec<(&'static str, String)>,
    /// The gold of each side of a save.
    pub(crate) gold: Vec<i32>,
    /// The owner's `[variables]`.
    pub(crate) variables: Option<&'a Node>,
    /// The scripts that may change the rule that is being read, each with what it may change.
    doubts: Vec<(Topic, String)>,
    /// What a save's scripts speak of. Without a save, they are not known.
    pub(crate) mentions: Option<Mentions>,
    /// What is asked of a save's units. Without a save, or while a unit is incomplete, nothing can be.
    pub(crate) saved: Option<SavedTests>,
    /// The tunnels of a save's abilities. A unit that may use one has the tag `tunnel:INDEX`.
    pub(crate) tunnels: Vec<Tunnel>,
    /// The tags that the owner needs for its rules.
    pub(crate) owner_tags: Vec<String>,
    /// The series whose rules apply.
    pub(crate) series: Series,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(board: &'a Board, types: &'a UnitTypes, series: Series) -> Self {
        Self {
            board,
            types,
            series,
            allowance: MAX_LISTED_HEXES,
            owner: Vec::new(),
            identity: Vec::new(),
            variables: None,
            doubts: Vec::new(),
            gold: Vec::new(),
            mentions: None,
            saved: None,
            tunnels: Vec::new(),
            owner_tags: Vec::new(),
        }
    }

    /// Sets the unit whose rules are read next.
    pub(crate) fn set_owner(&mut self, unit: &Unit) {
        self.doubts.clear();
        self.identity = vec![("side", unit.side.0.to_string()), ("type", unit.type_id.clone())];
        self.identity.extend(unit.tags.iter().find_map(|tag| Some(("race", tag.strip_prefix("race:")?.to_owned()))));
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

    /// Notes the scripts that may change a unit's variable between fights. `None` if the scripts are not known.
    fn watch_variable(&mut self, key: &str) -> Option<()> {
        self.doubts.extend_from_slice(self.mentions.as_ref()?.of(key));
        Some(())
    }

    /// A tag that the game does not know does nothing, but a script may look for it. Those that run in fights have
    /// notes of their own, and this notes the others.
    fn watch_hook(&mut self, rule: &Node) -> Result<(), Unknown> {
        let mentions = self.mentions.as_ref().ok_or_else(|| Unknown::tag(rule))?;
        for word in [rule.text("id"), rule.name()].into_iter().filter(|word| *word != "dummy") {
            self.doubts.extend_from_slice(mentions.of(word));
        }
        Ok(())
    }

    /// The rule, or else its label. Either way, what is in doubt about it is added to the notes.
    fn noted<T>(&mut self, read: Result<T, Unknown>, label: T, topic: Topic, rule: &Node, notes: &mut Vec<Note>) -> T {
        let mut doubts = std::mem::take(&mut self.doubts);
        let result = read.unwrap_or_else(|unknown| {
            doubts = vec![(topic, unknown.0)];
            label
        });
        doubts.sort();
        doubts.dedup_by_key(|(topic, _)| *topic);
        for (about, detail) in doubts {
            let mut note = Note::new(about, display_name(rule), detail);
            note.affects_neighbours =
                rule.child("affect_adjacent").is_some() || matches!(topic, Topic::Anything | Topic::Sight);
            notes.push(note);
        }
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
    for &part in parts {
        match (rule.filled(part), rule.child(part)) {
            (Some(value), _) if value != "none" => return Err(Unknown::key(part, value)),
            (_, Some(tag)) => return Err(Unknown::tag(tag)),
            _ => {}
        }
    }
    Ok(())
}
