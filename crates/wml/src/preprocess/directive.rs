//! Lines that begin with `#`: definitions, conditions and comments.

use std::cmp::Ordering;
use std::sync::Arc;

use super::expand::{Cursor, Expander, FILE_COST};
use super::{Macro, Snippet};
use crate::error::excerpt;
use crate::{Error, ErrorKind};

/// Calls look parameters up one by one, so their number is bounded.
const MOST_PARAMETERS: usize = 100;
/// What keeping a definition counts as, in macro calls.
const DEFINITION_COST: usize = 100;

/// An open `#if...`.
pub(super) struct Branch {
    pub(super) start: usize,
    pub(super) taken: bool,
    /// Whether the part after `#else` is taken; `None` once that has begun.
    otherwise: Option<bool>,
}

impl<'a> Cursor<'a> {
    fn take_line(&mut self) -> &'a str {
        let rest = self.rest();
        let line = rest.split('\n').next().unwrap_or(rest);
        self.at += rest.len().min(line.len() + 1);
        line
    }

    /// Reads up to the first of the `markers`, and returns the text before it with that marker.
    fn take_until(&mut self, markers: &[&'static str]) -> Option<(Snippet, &'static str)> {
        let rest = self.rest();
        let (length, marker) = rest
            .match_indices('#')
            .find_map(|(at, _)| Some((at, *markers.iter().find(|&marker| rest[at..].starts_with(marker))?)))?;
        let snippet = Snippet { text: rest[..length].to_owned(), offset: self.offset + self.at };
        self.at += length + marker.len();
        Some((snippet, marker))
    }

    /// Reads the lines after `#define`, through `#enddef`.
    fn take_definition(&mut self, parameters: Vec<String>) -> Result<Macro, ErrorKind> {
        let mut definition = Macro { source: Arc::clone(self.source), parameters, ..Macro::default() };
        loop {
            let found = self.take_until(&["#enddef", "#arg", "#deprecated"]);
            let (part, marker) = found.ok_or(ErrorKind::Unclosed("#define".into()))?;
            definition.body.offset = part.offset - definition.body.text.len();
            definition.body.text.push_str(&part.text);
            let line = self.take_line();
            if marker == "#enddef" {
                return Ok(definition);
            } else if marker == "#arg" {
                let name = match line.split_ascii_whitespace().next() {
                    Some(name) if definition.optional.len() < MOST_PARAMETERS => name,
                    _ => return Err(ErrorKind::BadDirective(excerpt(&format!("#arg{line}")))),
                };
                let (default, _) = self.take_until(&["#endarg"]).ok_or(ErrorKind::Unclosed("#arg".into()))?;
                definition.optional.push((name.to_owned(), default));
                self.take_line();
            }
        }
    }
}

impl Expander<'_> {
    /// Carries out the directive at the cursor. A comment leaves its line break behind if `breaks_line` is set.
    pub(super) fn directive(&mut self, cursor: &mut Cursor<'_>, breaks_line: bool) -> Result<(), Error> {
        let start = cursor.at;
        let line = cursor.take_line();
        let known = self.carry_out(cursor, line, start).map_err(|kind| cursor.error(start, kind))?;
        if !known && breaks_line && !cursor.skipping() {
            self.output.push('\n');
        }
        Ok(())
    }

    /// Returns whether the line was a directive, not a comment.
    fn carry_out(&mut self, cursor: &mut Cursor<'_>, line: &str, start: usize) -> Result<bool, ErrorKind> {
        let (command, operand) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let invalid = || ErrorKind::BadDirective(excerpt(line));
        let mut words = operand.split_ascii_whitespace();
        let live = !cursor.skipping();
        match command {
            "#define" => {
                let name = words.next().ok_or_else(invalid)?;
                let parameters = words.take_while(|word| !word.starts_with('#'));
                let parameters: Vec<_> = parameters.take(MOST_PARAMETERS + 1).map(String::from).collect();
                if parameters.len() > MOST_PARAMETERS {
                    return Err(invalid());
                }
                let definition = cursor.take_definition(parameters)?;
                if live {
                    self.spend(DEFINITION_COST, 0)?;
                    self.state.macros.insert(name.into(), Arc::new(definition));
                }
            }
            "#ifdef" | "#ifndef" | "#ifhave" | "#ifnhave" | "#ifver" | "#ifnver" => {
                let holds = live && self.condition(cursor, command, operand)?.ok_or_else(invalid)?;
                let taken = holds != command.starts_with("#ifn");
                self.spend(1, 0)?;
                cursor.branches.push(Branch { start, taken: live && taken, otherwise: Some(live && !taken) });
            }
            "#else" => {
                let unopened = || ErrorKind::Unopened(command.into());
                let branch = cursor.branches.last_mut().ok_or_else(unopened)?;
                branch.taken = branch.otherwise.take().ok_or_else(unopened)?;
            }
            "#endif" => _ = cursor.branches.pop().ok_or_else(|| ErrorKind::Unopened(command.into()))?,
            "#enddef" => return Err(ErrorKind::Unopened(command.into())),
            "#undef" if live => _ = self.state.macros.remove(words.next().ok_or_else(invalid)?),
            "#error" if live => return Err(ErrorKind::Raised(excerpt(operand.trim()))),
            "#undef" | "#error" | "#warning" | "#deprecated" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the positive form of a condition holds; `None` if it is malformed.
    fn condition(&mut self, cursor: &Cursor<'_>, command: &str, operand: &str) -> Result<Option<bool>, ErrorKind> {
        let mut words = operand.split_ascii_whitespace();
        let Some(name) = words.next() else { return Ok(None) };
        if command.ends_with("def") {
            Ok(Some(self.state.macros.contains_key(name)))
        } else if command.ends_with("have") {
            self.spend(FILE_COST, 0)?;
            Ok(Some(matches!(self.state.folders.resolve(name, &cursor.source.path), Ok(Some(_)))))
        } else {
            let ours = self.state.macros.get(name).ok_or_else(|| ErrorKind::UnknownMacro(excerpt(name)))?;
            let (Some(operator), Some(theirs)) = (words.next(), words.next()) else { return Ok(None) };
            let order = compare_versions(&excerpt(&ours.body.text), theirs);
            Ok(match operator {
                "==" => Some(order.is_eq()),
                "!=" => Some(order.is_ne()),
                "<" => Some(order.is_lt()),
                "<=" => Some(order.is_le()),
                ">" => Some(order.is_gt()),
                ">=" => Some(order.is_ge()),
                _ => None,
            })
        }
    }
}

/// Compares the numbers, with missing ones as 0, and then any suffix such as `+dev`.
fn compare_versions(a: &str, b: &str) -> Ordering {
    fn key(version: &str) -> (Vec<u64>, &str) {
        let version = version.trim();
        let end = version.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(version.len());
        let mut numbers: Vec<u64> = version[..end].split('.').map(|part| part.parse().unwrap_or(0)).collect();
        while numbers.pop_if(|last| *last == 0).is_some() {}
        (numbers, &version[end..])
    }
    key(a).cmp(&key(b))
}
