//! Rules as a loose description, which is read from TOML or built in code, overridden, and then checked once.

mod build;
mod check;
mod combinations;
mod error;
mod field;
mod implied;
mod items;
mod keys;
mod orders;
mod scales;
mod tree;

pub use build::{EventRules, ItemRules};
pub use error::{Expected, Mistake, RulesError, RulesErrors};
pub(crate) use keys::key_that_brings;
use keys::{Kind, Section};
use tree::{Node, Value};
use warcouncil_text::{closest, first_full_width};

use crate::Game;

/// A game's rules before they are checked.
///
/// ```
/// # use warcouncil_economy::{Rules, Tick};
/// let mut rules = Rules::new();
/// rules.item("gold").start(100);
/// rules.item("tent").cost("gold", 30).time(1).yields("gold", 8);
/// rules.maximize("gold", 1).by(20);
/// rules.set("item.tent.cost.gold", "35")?;
/// assert_eq!(rules.check()?.by(), Tick(20));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rules {
    root: Node,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// Rules with nothing in them yet.
    pub fn new() -> Self {
        Self { root: Node::new("", Value::Table(Vec::new())) }
    }

    /// Reads a rules file without checking what it says.
    ///
    /// # Errors
    /// If it is not TOML.
    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        Node::parse(text).map(|root| Self { root })
    }

    /// Checks the rules.
    ///
    /// # Errors
    /// Every mistake in them.
    pub fn check(&self) -> Result<Game, RulesErrors> {
        check::check(&self.root)
    }

    /// Overrides the value at a dotted path, such as `item.tent.cost.gold`, `goal.by` or `deadline.0.at`.
    ///
    /// The value is read as TOML, but a text needs no quotes. Setting `goal.maximize` removes `goal.reach`, and the
    /// reverse. An item may go by one of its labels. Mistakes in the value are found by [`Self::check`].
    ///
    /// # Errors
    /// If the path is malformed, or names an item, action or entry that does not exist.
    pub fn set(&mut self, path: &str, value: &str) -> Result<(), RulesError> {
        let error = |mistake| RulesError { path: path.to_owned(), span: None, mistake };
        let Some(keys) = split_path(path) else { return Err(error(Mistake::Expected(Expected::Path))) };
        let keys = self.resolved(&keys);
        if let [section, name, ..] = &keys[..] {
            self.check_exists(section, name).map_err(error)?;
            if section == "goal" {
                self.choose_goal(name);
            }
        }
        if let [section, name, list, index, ..] = &keys[..]
            && matches!(&**list, "levels" | "tiers")
        {
            let list = self.root.get(section).and_then(|section| section.get(name)?.get(list));
            if list.is_none_or(|list| list.get(index).is_none()) {
                let count = list.map_or(0, |list| list.children().len());
                return Err(error(Mistake::NoSuchEntry { index: index.clone(), count }));
            }
        }
        keys.iter().fold(&mut self.root, |node, key| node.child(key)).set(Value::parse(value));
        Ok(())
    }

    /// Whether the value at a path (see [`Self::set`]) is a time, and so may be written as `30d`.
    pub fn is_time(path: &str) -> bool {
        split_path(path).is_some_and(|path| keys::is_time(&path))
    }

    /// Replaces the goal by a sum to maximize, written as `archer` or `archer=1, knight=4`. The horizon stays.
    ///
    /// # Errors
    /// If it has full-width punctuation or a decimal comma. Other mistakes are found by [`Self::check`].
    pub fn set_maximize(&mut self, amounts: &str) -> Result<(), RulesError> {
        self.set_goal("maximize", amounts)
    }

    /// Replaces the goal by amounts to reach, written as `zealot=4` or `zealot=4, dragoon=1`. The horizon stays.
    ///
    /// # Errors
    /// As for [`Self::set_maximize`].
    pub fn set_reach(&mut self, amounts: &str) -> Result<(), RulesError> {
        self.set_goal("reach", amounts)
    }

    fn set_goal(&mut self, kind: &str, amounts: &str) -> Result<(), RulesError> {
        let error = |mistake| RulesError { path: format!("goal.{kind}"), span: None, mistake };
        let terms = amounts.trim().trim_start_matches('{').trim_end_matches('}').split(',').map(str::trim);
        let mut table = Node::new(kind, Value::Table(Vec::new()));
        for term in terms.filter(|term| !term.is_empty()) {
            let (name, amount) = split_term(term);
            let meant = self.meant("item", name);
            let (known, name) = (meant.is_some(), meant.unwrap_or(name));
            if !known && let Some((_, found, ascii)) = first_full_width(term) {
                return Err(error(Mistake::FullWidth { found, ascii }));
            }
            if !known && !table.children().is_empty() && term.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(error(Mistake::Number(crate::NumberError::Comma)));
            }
            table.child(name).set(Value::parse(amount));
        }
        self.choose_goal(kind);
        *self.root.child("goal").child(kind) = table;
        Ok(())
    }

    /// `keys`, with each item or action under its own name.
    fn resolved(&self, keys: &[&str]) -> Vec<String> {
        let resolve = |(depth, &key): (usize, &&str)| {
            let section = match (keys[0], depth) {
                (section @ ("item" | "action"), 1) => Some(section),
                ("goal", 2) if keys[1] != "then" => Some("item"),
                (_, 3) if !matches!(keys[2], "label" | "levels" | "tiers") => Some("item"),
                (_, 5) => Some("item"),
                _ => None,
            };
            section.and_then(|section| self.meant(section, key)).unwrap_or(key).to_owned()
        };
        keys.iter().enumerate().map(resolve).collect()
    }

    /// The entry of a section that a person means by `text`: its name, or its only name or label in any letter case.
    fn meant(&self, section: &str, text: &str) -> Option<&str> {
        let (section, wanted) = (self.root.get(section)?, text.to_lowercase());
        let is_meant = |entry: &&Node| {
            let labels = entry.get("label").into_iter().flat_map(|label| label.children().iter().chain([label]));
            labels.filter_map(Node::as_text).chain([&*entry.key]).any(|one| one.to_lowercase() == wanted)
        };
        if let Some(entry) = section.get(text) {
            return Some(&entry.key);
        }
        let mut matches = section.children().iter().filter(is_meant);
        match (matches.next(), matches.next()) {
            (Some(only), None) => Some(&only.key),
            _ => None,
        }
    }

    /// Drops the kind of goal that `key` excludes.
    fn choose_goal(&mut self, key: &str) {
        let excluded = match key {
            "maximize" => "reach",
            "reach" => "maximize",
            _ => return,
        };
        self.root.child("goal").children_mut().retain(|child| child.key != excluded);
    }

    /// An override never adds an item, since a misspelt name would then pass unnoticed.
    fn check_exists(&self, section: &str, name: &str) -> Result<(), Mistake> {
        let entries = self.root.get(section).map_or(&[][..], Node::children);
        if entries.iter().any(|entry| entry.key == name) {
            return Ok(());
        }
        let (closest, name) = (closest(name, entries.iter().map(|entry| entry.key.as_str())), name.to_owned());
        let kind = Section::Top.key(section).map(|key| key.kind);
        match section {
            "item" => Err(Mistake::UnknownItem { name, closest }),
            "action" => Err(Mistake::UnknownOrder { name, closest }),
            _ if matches!(kind, Some(Kind::List(_))) => Err(Mistake::NoSuchEntry { index: name, count: entries.len() }),
            _ if kind.is_some() => Ok(()),
            // `tent.cost.gold`, with its first key left out.
            _ => match ["item", "action"].into_iter().find(|kind| self.meant(kind, section).is_some()) {
                Some(kind) => {
                    let closest = Some(format!("{kind}.{section}"));
                    Err(Mistake::UnknownKey { name: section.to_owned(), closest, allowed: Section::Top.names() })
                }
                None => Ok(()),
            },
        }
    }
}

/// The name and amount of `archer`, `archer=4`, `archer:4` or `4 archer`.
fn split_term(term: &str) -> (&str, &str) {
    let count_first = term.split_once(' ').filter(|(count, _)| count.parse::<crate::Number>().is_ok());
    let (name, amount) = term.rsplit_once(['=', ':']).or(count_first.map(|(n, name)| (name, n))).unwrap_or((term, "1"));
    (name.trim().trim_matches(['"', '\'']), amount)
}

/// The keys of `item."siege.tank".time` or `deadline[0].at`.
fn split_path(path: &str) -> Option<Vec<&str>> {
    let mut keys = Vec::new();
    let mut rest = path.trim();
    while !rest.is_empty() && keys.len() < field::DEEPEST {
        let (key, after) = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split_once(quote)?,
            '[' => rest[1..].split_once(']')?,
            _ => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
        };
        if key.trim().is_empty() {
            return None;
        }
        keys.push(key.trim());
        rest = after.trim_start().strip_prefix('.').unwrap_or(after).trim_start();
    }
    (rest.is_empty() && !keys.is_empty()).then_some(keys)
}
