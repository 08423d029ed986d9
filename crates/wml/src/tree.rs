use std::fmt;

use rustc_hash::FxHashMap;

/// A tag with its attributes and the tags inside it. The root of a file is a node with an empty name.
///
/// Values are text; the mark that makes one translatable is dropped. Two nodes are equal when their names,
/// attributes and children are, wherever they were written.
#[derive(Clone, Debug, Default)]
pub struct Node {
    name: Box<str>,
    line: u32,
    /// Sorted by key, each key once, except while the parser is at work.
    attributes: Vec<(Box<str>, Box<str>)>,
    children: Vec<Node>,
}

impl Node {
    /// An empty tag.
    #[must_use]
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The tag's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of the parsed text on which the tag opens, from 1. For preprocessed text, that is the expansion.
    #[must_use]
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The value of an attribute.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&str> {
        self.position(key).ok().map(|index| &*self.attributes[index].1)
    }

    /// The value of an attribute; empty if it is absent.
    #[must_use]
    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// The attributes, in the order of their keys.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(key, value)| (&**key, &**value))
    }

    /// The tags directly inside this one, in the order written.
    #[must_use]
    pub fn children(&self) -> &[Node] {
        &self.children
    }

    /// The tags directly inside this one, to change.
    pub fn children_mut(&mut self) -> &mut Vec<Node> {
        &mut self.children
    }

    /// The children with the given name.
    pub fn all<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a Node> + Clone {
        self.children.iter().filter(move |child| *child.name == *name)
    }

    /// The first child with the given name.
    #[must_use]
    pub fn child(&self, name: &str) -> Option<&Node> {
        self.all(name).next()
    }

    /// Adds or replaces an attribute.
    pub fn set(&mut self, key: &str, value: &str) {
        match self.position(key) {
            Ok(index) => self.attributes[index].1 = value.into(),
            Err(index) => self.attributes.insert(index, (key.into(), value.into())),
        }
    }

    /// Lays `other` over this node, as the game does for a unit's variations: attributes are replaced, the n-th
    /// child of a name is merged into the n-th child of that name (or removes it, with `__remove=yes`), and the
    /// rest are appended. `add_to_KEY` adds to the number in `KEY`, and `concat_to_KEY` to its text.
    pub fn merge(&mut self, other: &Node) {
        let merged: Vec<_> = other.attributes().map(|(key, value)| self.merged_attribute(key, value)).collect();
        self.attributes.extend(merged);
        self.sort_attributes();
        let mut used = vec![false; other.children.len()];
        let mut partners: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, child) in other.children.iter().enumerate().rev() {
            partners.entry(&child.name).or_default().push(index);
        }
        self.children.retain_mut(|child| {
            let Some(index) = partners.get_mut(&*child.name).and_then(Vec::pop) else { return true };
            used[index] = true;
            child.merge(&other.children[index]);
            !matches!(other.children[index].text("__remove"), "yes" | "true")
        });
        self.children.extend(other.children.iter().zip(used).filter(|(_, used)| !used).map(|(child, _)| child.clone()));
    }

    fn merged_attribute(&self, key: &str, value: &str) -> (Box<str>, Box<str>) {
        let number = |text: &str| text.parse().unwrap_or(0.0_f64);
        if let Some(key) = key.strip_prefix("add_to_") {
            (key.into(), (number(self.text(key)) + number(value)).to_string().into())
        } else if let Some(key) = key.strip_prefix("concat_to_") {
            (key.into(), [self.text(key), value].concat().into())
        } else {
            (key.into(), value.into())
        }
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.attributes.binary_search_by(|(other, _)| (**other).cmp(key))
    }

    pub(crate) fn opened_at(name: &str, line: u32) -> Self {
        Self { line, ..Self::new(name) }
    }

    /// Adds an attribute in constant time. [`Node::settle`] must follow.
    pub(crate) fn append(&mut self, key: &str, value: &str) {
        self.attributes.push((key.into(), value.into()));
    }

    /// Sorts the attributes of the whole tree.
    pub(crate) fn settle(&mut self) {
        self.sort_attributes();
        for child in &mut self.children {
            child.settle();
        }
    }

    /// Of two attributes with one key, the later stays.
    fn sort_attributes(&mut self) {
        if !self.attributes.is_sorted_by(|a, b| a.0 < b.0) {
            self.attributes.reverse();
            self.attributes.sort_by(|a, b| a.0.cmp(&b.0));
            self.attributes.dedup_by(|a, b| a.0 == b.0);
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let tagged = !self.name.is_empty();
        let inner = depth + if tagged { 4 } else { 0 };
        if tagged {
            writeln!(f, "{:depth$}[{}]", "", self.name)?;
        }
        for (key, value) in self.attributes() {
            writeln!(f, "{:inner$}{key}=\"{}\"", "", value.replace('"', "\"\""))?;
        }
        for child in &self.children {
            child.write(f, inner)?;
        }
        if tagged { writeln!(f, "{:depth$}[/{}]", "", self.name) } else { Ok(()) }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.attributes == other.attributes && self.children == other.children
    }
}

impl Eq for Node {}

/// Writes WML that [`parse`](crate::parse) reads back as the same tree.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}
