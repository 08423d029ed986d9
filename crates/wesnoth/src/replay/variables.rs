//! The scripts' variables, as far as they are known. Whatever is read is either right or `None`.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use warcouncil_wml::Node;

use super::stored::{is_unit, note_change};
use crate::effort::weight;
use crate::rule::Formula;
use crate::script::root;
use crate::tags::{renamed, without};

/// Stands for a value that is not known. Any text with a `$` left in it is taken so.
pub(super) const UNKNOWN: &str = "$(?)";
/// Marks a tag that may have more keys and children than it shows. No file can spell this key.
pub(super) const PARTIAL: &str = "(partial)";
/// A filter fills these for each unit that it tests.
const OF_FILTERS: [&str; 3] = ["this_unit", "other_unit", "teleport_unit"];
/// Past these, a variable counts as not known.
const MAX_INDEX: usize = 10_000;
const MAX_STEPS: usize = 20;
const MAX_TEXT: usize = 20_000;
/// The most bytes that variables may add to one action.
const MAX_GROWTH: usize = 1_000_000;
/// The most bytes of variables that a replay searches or copies. Past that, none is known.
const MAX_WORK: usize = 1_000_000_000;

/// One name of a path such as `units[2].status.slowed`.
#[derive(Clone, Copy)]
struct Step<'a> {
    name: &'a str,
    index: Option<usize>,
}

fn steps(path: &str) -> Option<Vec<Step<'_>>> {
    let steps = path.split('.').map(|part| {
        let (name, index) = match part.split_once('[') {
            Some((name, rest)) => (name, Some(rest.strip_suffix(']')?.parse().ok().filter(|&it| it < MAX_INDEX)?)),
            None => (part, None),
        };
        (!name.is_empty() && name.chars().all(is_of_name)).then_some(Step { name, index })
    });
    steps.collect::<Option<Vec<_>>>().filter(|steps| steps.len() <= MAX_STEPS)
}

fn is_of_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_partial(tag: &Node) -> bool {
    !tag.text(PARTIAL).is_empty()
}

/// Whether the value of a key is not known.
pub(super) fn is_unknown(tag: &Node, key: &str) -> bool {
    tag.text(key).contains('$')
}

/// A tag of which only what is put into it is known.
pub(super) fn partial() -> Node {
    let mut tag = Node::default();
    tag.set(PARTIAL, "yes");
    tag
}

/// One that has never been set is empty.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Variables {
    /// For each first name of a path, a tag that holds the value and the array of that name.
    roots: FxHashMap<String, Rc<Node>>,
    /// Whether a script has set a variable of unknown name.
    are_lost: bool,
    /// The bytes searched or copied so far. All copies share it, so it tells none of them apart.
    work: Rc<Cell<usize>>,
}

/// The variable or formula that follows a `$`.
struct Reference {
    /// Its bytes, without the `$`.
    length: usize,
    value: Option<String>,
}

/// What [`Variables::hide`] has put aside.
pub(super) struct Hidden(Vec<(String, Option<Rc<Node>>)>);

impl Variables {
    pub fn new<'a>(tags: impl Iterator<Item = &'a Node>) -> Self {
        let mut variables = Self::default();
        for tag in tags {
            for (name, value) in tag.attributes() {
                variables.set(name, value);
            }
            for array in tag.children() {
                variables.doubt(array.name());
            }
        }
        variables
    }

    pub fn len(&self) -> usize {
        self.roots.len()
    }

    /// Counts work, and says whether it may be done.
    fn spend(&self, bytes: usize) -> bool {
        self.work.set(self.work.get().saturating_add(bytes));
        self.work.get() <= MAX_WORK
    }

    /// All that begins with the first name of a path, to tell later whether it has changed.
    pub fn whole(&self, path: &str) -> Option<Rc<Node>> {
        self.roots.get(root(path)).cloned()
    }

    /// Forgets all that begins with the first name of the path.
    pub fn doubt(&mut self, path: &str) {
        self.are_lost |= root(path).contains('$');
        self.roots.insert(root(path).to_owned(), Rc::new(partial()));
    }

    /// Keeps only what is the same in `other`, for a script that may or may not have run.
    pub fn join(&mut self, other: &Self) {
        let names = self.roots.keys().chain(other.roots.keys());
        let differing: Vec<String> = names.filter(|it| self.roots.get(*it) != other.roots.get(*it)).cloned().collect();
        for name in differing {
            self.doubt(&name);
        }
    }

    /// Empties the variables that an event or a loop has for itself, until [`Self::restore`].
    pub fn hide(&mut self, names: &[&str]) -> Hidden {
        Hidden(names.iter().map(|&name| (name.to_owned(), self.roots.remove(name))).collect())
    }

    pub fn restore(&mut self, hidden: Hidden) {
        for (name, value) in hidden.0.into_iter().rev() {
            match value {
                Some(value) => self.roots.insert(name, value),
                None => self.roots.remove(&name),
            };
        }
    }

    /// The tag that holds the last step of a path, or `empty` if there is no such tag.
    fn holder<'a>(&'a self, steps: &[Step], empty: &'a Node) -> Option<&'a Node> {
        if self.are_lost {
            return None;
        }
        let mut tag = self.roots.get(steps[0].name).map_or(empty, |tag| tag);
        for step in &steps[..steps.len() - 1] {
            if !self.spend(search_cost(tag)) {
                return None;
            }
            tag = children(tag, step.name)?.get(step.index.unwrap_or(0)).copied().unwrap_or(empty);
        }
        self.spend(search_cost(tag)).then_some(tag)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        let (steps, empty) = (steps(path)?, Node::default());
        if let [.., Step { index: None, .. }, Step { name: "length", index: None }] = steps[..] {
            let array = &steps[..steps.len() - 1];
            return Some(children(self.holder(array, &empty)?, array[array.len() - 1].name)?.len().to_string());
        }
        let (holder, last) = (self.holder(&steps, &empty)?, steps[steps.len() - 1]);
        match holder.get(last.name) {
            _ if last.index.is_some() => None,
            Some(value) => (!value.contains('$')).then(|| value.to_owned()),
            None => (!is_partial(holder)).then(String::new),
        }
    }

    /// The tags of an array, or the one of them that the path names.
    pub fn array(&self, path: &str) -> Option<Vec<Node>> {
        let (steps, empty) = (steps(path)?, Node::default());
        let last = steps[steps.len() - 1];
        let all = children(self.holder(&steps, &empty)?, last.name)?;
        let wanted = last.index.map_or(Some(&all[..]), |index| all.get(index..=index))?;
        if !self.spend(wanted.iter().copied().map(weight).sum()) {
            return None;
        }
        Some(wanted.iter().copied().cloned().collect())
    }

    /// Lets `change` work on the tag that holds the last step. If that cannot be followed, the variable is forgotten.
    fn change(&mut self, path: &str, added: &[Node], change: impl FnOnce(&mut Node, Step) -> Option<()>) {
        let follow = |roots: &mut FxHashMap<String, Rc<Node>>| {
            let steps = steps(path)?;
            let mut tag = Rc::make_mut(roots.entry(steps[0].name.to_owned()).or_default());
            for (depth, step) in steps[..steps.len() - 1].iter().enumerate() {
                let count = if is_unit(tag) { tag.all(step.name).count() } else { children(tag, step.name)?.len() };
                let index = step.index.unwrap_or(0);
                if index > count {
                    return None;
                } else if index == count {
                    tag.children_mut().push(Node::new(step.name));
                }
                tag = tag.children_mut().iter_mut().filter(|it| it.name() == step.name).nth(index)?;
                let rest = steps[depth + 1..].iter().map(|it| it.name);
                if is_unit(tag) && !note_change(tag, &rest.collect::<Vec<_>>(), added) {
                    return None;
                }
            }
            change(tag, steps[steps.len() - 1])
        };
        // A variable that a copy shares is copied before it is changed.
        let size = |tag: &Rc<Node>| if Rc::strong_count(tag) > 1 { weight(tag) } else { search_cost(tag) };
        // Weighing is work too, so it is not begun once the limit is reached.
        let may_work = self.spend(0) && self.spend(self.roots.get(root(path)).map_or(0, size));
        if !may_work || follow(&mut self.roots).is_none() {
            self.doubt(path);
        }
    }

    pub fn set(&mut self, path: &str, value: &str) {
        let value = if value.len() > MAX_TEXT { UNKNOWN } else { value };
        self.change(path, &[], |tag, last| last.index.is_none().then(|| tag.set(last.name, value)));
    }

    pub fn clear(&mut self, path: &str) {
        if root(path) == path && !path.contains('$') {
            self.roots.remove(path);
        } else if self.array(root(path)).is_none_or(|tags| !tags.is_empty()) {
            self.change(path, &[], |tag, last| last.index.is_none().then(|| *tag = without(tag, &[last.name])));
        }
    }

    /// Puts tags in place of an array or of one of its tags, or else at its end.
    pub fn store(&mut self, path: &str, tags: &[Node], appends: bool) {
        let is_root = root(path) == path;
        self.change(path, if appends { tags } else { &[] }, |holder, last| {
            if is_partial(holder) && is_root && !appends {
                holder.set(PARTIAL, "");
                holder.set(last.name, UNKNOWN);
            }
            let count = children(holder, last.name)?.len();
            let mut renamed = tags.iter().map(|tag| renamed(tag, last.name));
            match (last.index, appends) {
                _ if count + tags.len() > MAX_INDEX => return None,
                (None, false) => holder.children_mut().retain(|it| it.name() != last.name),
                (None, true) => {}
                (Some(index), false) if tags.len() == 1 && index < count => {
                    *holder.children_mut().iter_mut().filter(|it| it.name() == last.name).nth(index)? =
                        renamed.next()?;
                    return Some(());
                }
                (Some(_), _) => return None,
            }
            holder.children_mut().extend(renamed);
            Some(())
        });
    }

    /// The text with the value of each `$variable` and `$(formula)`, from the last to the first.
    pub fn substitute(&self, text: &str) -> String {
        let (mut text, mut end) = (text.to_owned(), text.len());
        while let Some(start) = text[..end].rfind('$') {
            if text.len() > MAX_TEXT || !self.spend(text.len() - start) {
                return UNKNOWN.into();
            }
            let rest = &text[start + 1..];
            let Reference { length, value } = self.reference(rest);
            if value.is_some() || !OF_FILTERS.iter().any(|name| rest.starts_with(name)) {
                text.replace_range(start..=start + length, value.as_deref().unwrap_or(UNKNOWN));
            }
            end = start;
        }
        text
    }

    /// Reads the reference at the start of `text`.
    fn reference(&self, text: &str) -> Reference {
        let [open, close] = if text.starts_with('(') { ['(', ')'] } else { ['[', ']'] };
        let mut depth = 0;
        let ends = |c: char| {
            depth += i32::from(c == open) - i32::from(c == close);
            if open == '(' { depth == 0 } else { depth < 0 || !(is_of_name(c) || ".[]".contains(c)) }
        };
        let end = text.find(ends);
        if open == '(' {
            if let Some(end) = end
                && !text[..end].contains('$')
                && let Some(value) = Formula::parse(&text[1..end]).and_then(|formula| formula.evaluate(&|_| None))
            {
                return Reference { length: end + 1, value: Some(value.to_string()) };
            }
            // What is left of a formula that is not known is kept, since a filter may still fill it in.
            return Reference { length: 0, value: Some("$".into()) };
        }
        let path = &text[..end.unwrap_or(text.len())];
        let path = path.split("..").next().unwrap_or(path).trim_end_matches('.');
        let after = &text[path.len()..];
        let is_unset = OF_FILTERS.contains(&root(path)) && !self.roots.contains_key(root(path));
        let value = if is_unset || after.starts_with(['?', '$']) { None } else { self.text(path) };
        Reference { length: path.len() + usize::from(after.starts_with('|')), value }
    }

    /// An action with its variables filled in. Unless `whole`, the actions and events inside it are left for when
    /// they run.
    pub fn filled_in(&self, tag: &Node, whole: bool) -> Node {
        self.fill_in(tag, whole, &mut 0)
    }

    fn fill_in(&self, tag: &Node, whole: bool, growth: &mut usize) -> Node {
        let mut filled = Node::new(tag.name());
        for (key, value) in tag.attributes() {
            let text =
                if *growth > MAX_GROWTH && value.contains('$') { UNKNOWN.into() } else { self.substitute(value) };
            *growth += text.len().saturating_sub(value.len());
            filled.set(key, &text);
        }
        for child in tag.children() {
            let is_delayed = child.text("delayed_variable_substitution") == "yes"
                || matches!(child.name(), "literal" | "then" | "else" | "elseif" | "do" | "case" | "command" | "event");
            let child = if is_delayed && !whole { child.clone() } else { self.fill_in(child, whole, growth) };
            let inserts = child.name() == "insert_tag" && *growth <= MAX_GROWTH;
            let tags = if inserts { self.array(child.text("variable")).unwrap_or_default() } else { Vec::new() };
            let size: usize = tags.iter().map(weight).sum();
            *growth += size;
            // The limit on their size also keeps a variable that is inserted into itself from growing ever deeper.
            if tags.is_empty() || size > MAX_TEXT || tags.iter().any(is_partial) {
                filled.children_mut().push(child);
            } else {
                filled.children_mut().extend(tags.iter().map(|tag| renamed(tag, child.text("name"))));
            }
        }
        filled
    }
}

/// What a search among the children of a tag counts as, in bytes.
fn search_cost(tag: &Node) -> usize {
    32 * tag.children().len()
}

/// All the children of a name; none if there may be more.
fn children<'a>(tag: &'a Node, name: &str) -> Option<Vec<&'a Node>> {
    let is_whole = !is_partial(tag) || is_unit(tag) && matches!(name, "variables" | "status");
    is_whole.then(|| tag.all(name).collect())
}
