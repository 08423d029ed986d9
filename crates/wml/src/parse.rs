//! From text without macros to a tree.

use crate::error::{excerpt, line_at, line_breaks};
use crate::{Error, ErrorKind, Limit, Node};

/// Decides from the names of the enclosing tags, outermost first, and a tag's own name whether the tag is kept.
pub type Keep<'a> = &'a dyn Fn(&[&str], &str) -> bool;

/// Parses WML that has no macros, such as a save.
pub fn parse(text: &str) -> Result<Node, Error> {
    parse_only(text, &|_, _| true)
}

/// Parses like [`parse`], but builds only the tags that `keep` accepts. The others are still checked.
pub fn parse_only(text: &str, keep: Keep<'_>) -> Result<Node, Error> {
    parse_located(text, keep).map_err(|Fault { at, kind }| Error::at_line(line_at(text.as_bytes(), at), kind))
}

/// A byte offset, and what is wrong there.
pub(crate) struct Fault {
    pub at: usize,
    pub kind: ErrorKind,
}

pub(crate) fn parse_located(text: &str, keep: Keep<'_>) -> Result<Node, Fault> {
    let mut parser = Parser { text, at: 0, keep, open: Vec::new(), items: 0, counted: (0, 1), value: String::new() };
    let mut root = Node::default();
    parser.body(Some(&mut root), 0)?;
    root.settle();
    Ok(root)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    keep: Keep<'a>,
    open: Vec<&'a str>,
    items: usize,
    /// An offset and its line, so that each line is counted once.
    counted: (usize, u32),
    value: String,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip_spaces(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
    }

    fn skip_comment(&mut self) {
        self.at += self.rest().find('\n').unwrap_or(self.rest().len());
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.skip_spaces();
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn unexpected(&self, expected: &'static str) -> Fault {
        let found = self.rest().chars().next().unwrap_or('\n');
        Fault { at: self.at, kind: ErrorKind::Unexpected { expected, found } }
    }

    fn word(&mut self, expected: &'static str) -> Result<&'a str, Fault> {
        self.skip_spaces();
        let word = self.take_while(is_word);
        if word.is_empty() { Err(self.unexpected(expected)) } else { Ok(word) }
    }

    /// Passes over a key, which may be several words.
    fn key(&mut self, expected: &'static str) -> Result<(), Fault> {
        self.word(expected)?;
        self.take_while(|byte| is_word(byte) || matches!(byte, b' ' | b'\t'));
        Ok(())
    }

    fn count(&mut self, items: usize) -> Result<(), Fault> {
        self.items += items;
        if self.items > Limit::Items.most() {
            return Err(Fault { at: self.at, kind: ErrorKind::TooLarge(Limit::Items) });
        }
        Ok(())
    }

    /// Reads up to and including the end of the innermost open tag, which began at `start`.
    fn body(&mut self, mut node: Option<&mut Node>, start: usize) -> Result<(), Fault> {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            let here = self.at;
            match self.peek() {
                None => return self.open.last().map_or(Ok(()), |name| Err(unclosed_tag(start, name))),
                Some(b'#') => self.skip_comment(),
                Some(b'[') => {
                    self.at += 1;
                    let closes = self.eat(b'/');
                    let amends = !closes && self.eat(b'+');
                    let name = self.word("[tag]")?;
                    if !self.eat(b']') {
                        return Err(self.unexpected("]"));
                    }
                    if !closes {
                        self.tag(node.as_deref_mut(), name, amends, here)?;
                    } else if self.open.last() == Some(&name) {
                        return Ok(());
                    } else if self.open.contains(&name) {
                        return Err(unclosed_tag(start, self.open[self.open.len() - 1]));
                    } else {
                        return Err(Fault { at: here, kind: ErrorKind::Unopened(format!("[/{}]", excerpt(name))) });
                    }
                }
                Some(_) => self.attribute(node.as_deref_mut())?,
            }
        }
    }

    fn tag(&mut self, parent: Option<&mut Node>, name: &'a str, amends: bool, start: usize) -> Result<(), Fault> {
        if self.open.len() == Limit::Nesting.most() {
            return Err(Fault { at: start, kind: ErrorKind::TooLarge(Limit::Nesting) });
        }
        let mut node = None;
        if let Some(parent) = parent
            && (self.keep)(&self.open, name)
        {
            let siblings = parent.children_mut();
            let amended = if amends { siblings.iter().rposition(|sibling| sibling.name() == name) } else { None };
            // A long search counts as items too, or a small file could make this quadratic.
            self.count(1 + if amends { (siblings.len() - amended.unwrap_or(0)) / 64 } else { 0 })?;
            let index = amended.unwrap_or(siblings.len());
            if amended.is_none() {
                self.counted = (start, self.counted.1 + line_breaks(&self.text.as_bytes()[self.counted.0..start]));
                siblings.push(Node::opened_at(name, self.counted.1));
            }
            node = Some(&mut siblings[index]);
        }
        self.open.push(name);
        self.body(node, start)?;
        self.open.pop();
        Ok(())
    }

    /// Reads `key=value` or `key,key=value,value`. The last key takes all the values that are left.
    fn attribute(&mut self, mut node: Option<&mut Node>) -> Result<(), Fault> {
        let start = self.at;
        self.key("[tag] / key=value")?;
        while self.eat(b',') {
            self.key("key")?;
        }
        let mut keys = &self.text[start..self.at];
        if !self.eat(b'=') {
            return Err(self.unexpected("="));
        }
        loop {
            let comma = keys.bytes().position(|byte| byte == b',');
            self.read_value(comma.is_some())?;
            if let Some(node) = node.as_deref_mut() {
                self.count(1)?;
                let key = keys[..comma.unwrap_or(keys.len())].trim_ascii();
                if key.bytes().all(is_word) {
                    node.append(key, &self.value);
                } else {
                    node.append(&key.split_ascii_whitespace().collect::<Vec<_>>().join(" "), &self.value);
                }
            }
            let Some(comma) = comma else { return Ok(()) };
            keys = &keys[comma + 1..];
        }
    }

    /// Joins the pieces of a value. Outside quotes, spacing survives only as one space between two words.
    fn read_value(&mut self, ends_at_comma: bool) -> Result<(), Fault> {
        self.value.clear();
        let (mut after_word, mut after_plus) = (false, false);
        while let Some(byte) = self.peek() {
            match byte {
                b'\n' if !after_plus => break,
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                b'#' => self.skip_comment(),
                b'+' => (self.at, after_plus) = (self.at + 1, true),
                b',' if ends_at_comma => {
                    self.at += 1;
                    break;
                }
                _ => (after_word, after_plus) = (self.piece(byte, after_word)?, false),
            }
        }
        Ok(())
    }

    /// Adds one piece to the value, and says whether it was a word.
    fn piece(&mut self, first: u8, after_word: bool) -> Result<bool, Fault> {
        if first == b'"' {
            self.quoted()?;
        } else if let Some(rest) = self.rest().strip_prefix("<<") {
            let mut length = rest.find(">>").ok_or_else(|| unclosed(self.at, "<<"))?;
            length += rest[length + 2..].bytes().take_while(|&byte| byte == b'>').count();
            self.value.push_str(&rest[..length]);
            self.at += length + 4;
        } else if is_word(first) {
            let word = self.take_while(is_word);
            if word == "_" {
                self.skip_spaces();
                if self.peek() != Some(b'"') && !self.rest().starts_with("<<") {
                    self.value.push('_');
                }
                return Ok(false);
            }
            if after_word {
                self.value.push(' ');
            }
            self.value.push_str(word);
            return Ok(true);
        } else if let Some(symbol) = self.rest().chars().next() {
            self.value.push(symbol);
            self.at += symbol.len_utf8();
        }
        Ok(false)
    }

    fn quoted(&mut self) -> Result<(), Fault> {
        let start = self.at;
        loop {
            self.at += 1;
            let rest = self.rest();
            let length = rest.find('"').ok_or_else(|| unclosed(start, "\""))?;
            self.value.push_str(&rest[..length]);
            self.at += length + 1;
            if self.peek() != Some(b'"') {
                return Ok(());
            }
            self.value.push('"');
        }
    }
}

fn unclosed(at: usize, opening: &str) -> Fault {
    Fault { at, kind: ErrorKind::Unclosed(opening.into()) }
}

fn unclosed_tag(start: usize, name: &str) -> Fault {
    unclosed(start, &format!("[{}]", excerpt(name)))
}
