//! The scan of a text, and macro calls.
//!
//! Everything is written to one buffer. A call's arguments are expanded onto its end, the macro's body after them,
//! and then the arguments are cut out.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::directive::Branch;
use super::{Expansion, Macro, Origin, Preprocessor, Snippet, Source};
use crate::error::excerpt;
use crate::text::read_data_file;
use crate::{Error, ErrorKind, Limit};

/// What opening a file or looking for one counts as, in macro calls.
pub(super) const FILE_COST: usize = 200;
/// Past this many origins, errors in the parser get a coarser place.
const MOST_ORIGINS: usize = 2_000_000;

pub(super) struct Expander<'a> {
    pub(super) state: &'a mut Preprocessor,
    pub(super) output: String,
    origins: Vec<Origin>,
    /// The macros and files being expanded, to tell recursion from mere depth.
    active: Vec<Arc<str>>,
    open_calls: usize,
    calls: usize,
    bytes: usize,
}

/// A place in a file or in a macro's body.
pub(super) struct Cursor<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) text: &'a str,
    /// Where `text` begins in `source`.
    pub(super) offset: usize,
    pub(super) at: usize,
    /// The parameters in scope, and where their values are in the output.
    arguments: &'a [(&'a str, Range<usize>)],
    pub(super) branches: Vec<Branch>,
    quoted: bool,
}

impl<'a> Cursor<'a> {
    fn new(source: &'a Arc<Source>, text: &'a str, quoted: bool) -> Self {
        Self { source, text, offset: 0, at: 0, arguments: &[], branches: Vec::new(), quoted }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn error(&self, at: usize, kind: ErrorKind) -> Error {
        self.source.error(self.offset + at, kind)
    }

    pub(super) fn skipping(&self) -> bool {
        self.branches.last().is_some_and(|branch| !branch.taken)
    }

    fn argument(&self, name: &str) -> Option<Range<usize>> {
        self.arguments.iter().find(|(parameter, _)| *parameter == name).map(|(_, value)| value.clone())
    }
}

/// What ends a stretch of text.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    End,
    Quote,
    Parenthesis,
    /// White space, `(` or `}`: the end of a bare argument.
    Gap,
}

impl Until {
    fn stops_at(self, byte: u8) -> bool {
        matches!(byte, b'{' | b'"' | b'#' | b'<')
            || match self {
                Self::End | Self::Quote => false,
                Self::Parenthesis => byte == b')',
                Self::Gap => byte.is_ascii_whitespace() || byte == b'(' || byte == b'}',
            }
    }
}

impl<'a> Expander<'a> {
    pub(super) fn new(state: &'a mut Preprocessor) -> Self {
        Self {
            state,
            output: String::new(),
            origins: Vec::new(),
            active: Vec::new(),
            open_calls: 0,
            calls: 0,
            bytes: 0,
        }
    }

    pub(super) fn finish(self) -> Expansion {
        Expansion { text: self.output, origins: self.origins }
    }

    pub(super) fn include_first(&mut self, name: &str) -> Result<(), Error> {
        self.include(name, Path::new(""), false, &Error::from)
    }

    pub(super) fn file(&mut self, source: &Arc<Source>, quoted: bool) -> Result<(), Error> {
        self.whole(Cursor::new(source, &source.text, quoted))
    }

    fn whole(&mut self, mut cursor: Cursor<'_>) -> Result<(), Error> {
        self.spend(0, cursor.text.len()).map_err(|kind| cursor.error(0, kind))?;
        self.scan(&mut cursor, Until::End)?;
        match cursor.branches.last() {
            Some(branch) => Err(cursor.error(branch.start, ErrorKind::Unclosed("#if".into()))),
            None => Ok(()),
        }
    }

    pub(super) fn spend(&mut self, calls: usize, bytes: usize) -> Result<(), ErrorKind> {
        self.calls += calls;
        self.bytes += bytes;
        if self.calls > Limit::MacroCalls.most() {
            Err(ErrorKind::TooLarge(Limit::MacroCalls))
        } else if self.bytes > Limit::ExpandedSize.most() {
            Err(ErrorKind::TooLarge(Limit::ExpandedSize))
        } else {
            Ok(())
        }
    }

    fn note_origin(&mut self, cursor: &Cursor<'_>, copied: bool) {
        if self.open_calls == 0 && self.origins.len() < MOST_ORIGINS {
            let (output, offset) = (self.output.len(), cursor.offset + cursor.at);
            self.origins.push(Origin { output, source: Arc::clone(cursor.source), offset, copied });
        }
    }

    fn copy(&mut self, cursor: &mut Cursor<'_>, length: usize) {
        if !cursor.skipping() {
            self.output.push_str(&cursor.rest()[..length]);
        }
        cursor.at += length;
    }

    /// Expands text up to, but not including, what ends it.
    fn scan(&mut self, cursor: &mut Cursor<'_>, until: Until) -> Result<(), Error> {
        self.note_origin(cursor, true);
        loop {
            let rest = cursor.rest().as_bytes();
            let plain = rest.iter().position(|&byte| until.stops_at(byte)).unwrap_or(rest.len());
            self.copy(cursor, plain);
            let start = cursor.at;
            match rest[plain..] {
                [b'<', b'<', ..] => {
                    let end = cursor.rest().find(">>");
                    let end = end.ok_or_else(|| cursor.error(start, ErrorKind::Unclosed("<<".into())))?;
                    self.copy(cursor, end + 2);
                }
                [b'#', ..] if !cursor.quoted => {
                    self.directive(cursor, true)?;
                    self.note_origin(cursor, true);
                }
                [b'<' | b'#', ..] => self.copy(cursor, 1),
                [b'"', ..] if until == Until::Quote => return Ok(()),
                [b'"', ..] => self.quote(cursor)?,
                [b'{', ..] => {
                    let seam = self.output.len();
                    self.call(cursor)?;
                    self.part_quotes(cursor, start, seam);
                    self.note_origin(cursor, true);
                }
                _ => return Ok(()),
            }
        }
    }

    /// Two quoted pieces that a macro puts side by side are joined; their `""` is not an escaped quote.
    /// `seam` is where the output of the text from `start` on begins.
    fn part_quotes(&mut self, cursor: &Cursor<'_>, start: usize, seam: usize) {
        let (before, after) = self.output.split_at(seam);
        if after.starts_with('"')
            && before.ends_with('"')
            && !cursor.quoted
            && cursor.text[..start].ends_with(['"', '}'])
        {
            self.output.insert(seam, ' ');
        }
    }

    fn quote(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Error> {
        let start = cursor.at;
        if cursor.quoted {
            return Err(cursor.error(start, ErrorKind::NestedQuote));
        }
        let seam = self.output.len();
        self.copy(cursor, 1);
        if cursor.text[..start].ends_with('}') {
            self.part_quotes(cursor, start, seam);
        }
        cursor.quoted = true;
        self.scan(cursor, Until::Quote)?;
        cursor.quoted = false;
        if cursor.rest().is_empty() {
            return Err(cursor.error(start, ErrorKind::Unclosed("\"".into())));
        }
        self.copy(cursor, 1);
        Ok(())
    }

    /// Expands the name and the arguments of a call onto the output, and says where each is.
    fn call_parts(&mut self, cursor: &mut Cursor<'_>) -> Result<Vec<Range<usize>>, Error> {
        let start = cursor.at;
        let mut parts = Vec::new();
        cursor.at += 1;
        loop {
            cursor.at = cursor.text.len() - cursor.rest().trim_ascii_start().len();
            let from = self.output.len();
            match cursor.rest().as_bytes().first() {
                None => return Err(cursor.error(start, ErrorKind::Unclosed("{".into()))),
                Some(b'}') => {
                    cursor.at += 1;
                    return Ok(parts);
                }
                Some(b'#') if !cursor.quoted => {
                    self.directive(cursor, false)?;
                    continue;
                }
                Some(b'(') => {
                    cursor.at += 1;
                    self.scan(cursor, Until::Parenthesis)?;
                    cursor.at = cursor.text.len().min(cursor.at + 1);
                }
                Some(_) => self.scan(cursor, Until::Gap)?,
            }
            self.spend(1, 0).map_err(|kind| cursor.error(start, kind))?;
            if !cursor.skipping() {
                parts.push(from..self.output.len());
            }
        }
    }

    fn call(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Error> {
        let (start, base) = (cursor.at, self.output.len());
        self.note_origin(cursor, false);
        if self.open_calls + self.active.len() > 2 * Limit::MacroDepth.most() {
            return Err(cursor.error(start, self.too_deep()));
        }
        self.open_calls += 1;
        let parts = self.call_parts(cursor)?;
        self.open_calls -= 1;
        if cursor.skipping() {
            return Ok(());
        }
        let fault = |kind| cursor.error(start, kind);
        let (name, given) = parts.split_first().ok_or_else(|| fault(ErrorKind::UnknownMacro("{}".into())))?;
        let name = &self.output[name.clone()];
        if let Some(value) = cursor.argument(name) {
            if !given.is_empty() {
                return Err(fault(ErrorKind::Arguments { name: excerpt(name), expected: 0, found: given.len() }));
            }
            self.spend(0, value.len()).map_err(fault)?;
            self.output.truncate(base);
            self.output.extend_from_within(value);
        } else if let Some((name, definition)) = self.state.macros.get_key_value(name) {
            let (name, definition) = (Arc::clone(name), Arc::clone(definition));
            self.open_calls += 1;
            let body = self.apply(name, &definition, given, cursor.quoted, &fault)?;
            self.open_calls -= 1;
            self.output.drain(base..body);
        } else {
            let name = name.to_owned();
            self.output.truncate(base);
            match &*name {
                "CURRENT_FILE" => self.output.push_str(&self.state.folders.shorten(&cursor.source.path)),
                "CURRENT_DIRECTORY" => {
                    self.output
                        .push_str(&self.state.folders.shorten(cursor.source.path.parent().unwrap_or(Path::new(""))));
                }
                "LEFT_BRACE" => self.output.push('{'),
                "RIGHT_BRACE" => self.output.push('}'),
                _ => self.include(&name, &cursor.source.path, cursor.quoted, &fault)?,
            }
        }
        Ok(())
    }

    /// Expands a macro, and says where in the output its body begins.
    fn apply(
        &mut self,
        name: Arc<str>,
        definition: &Macro,
        given: &[Range<usize>],
        quoted: bool,
        fault: &dyn Fn(ErrorKind) -> Error,
    ) -> Result<usize, Error> {
        let expected = definition.parameters.len();
        let miscounted = || fault(ErrorKind::Arguments { name: excerpt(&name), expected, found: given.len() });
        let mut arguments: Vec<_> = definition.parameters.iter().map(String::as_str).zip(given.to_vec()).collect();
        for extra in given.get(expected..).ok_or_else(miscounted)? {
            let (key, value) = self.output[extra.clone()].split_once('=').ok_or_else(miscounted)?;
            // Like the game, pass over an optional argument that the macro does not have.
            if let Some((parameter, _)) = definition.optional.iter().find(|(parameter, _)| parameter == key.trim()) {
                arguments.insert(0, (parameter, extra.end - value.len()..extra.end));
            }
        }
        self.enter(name).map_err(fault)?;
        for (parameter, default) in &definition.optional {
            if !arguments.iter().any(|(name, _)| name == parameter) {
                let value = self.snippet(&definition.source, default, &arguments, quoted)?;
                arguments.push((parameter, value));
            }
        }
        let body = self.snippet(&definition.source, &definition.body, &arguments, quoted)?;
        self.active.pop();
        self.spend(definition.optional.len(), 0).map_err(fault)?;
        Ok(body.start)
    }

    fn snippet(
        &mut self,
        source: &Arc<Source>,
        snippet: &Snippet,
        arguments: &[(&str, Range<usize>)],
        quoted: bool,
    ) -> Result<Range<usize>, Error> {
        let start = self.output.len();
        self.whole(Cursor { offset: snippet.offset, arguments, ..Cursor::new(source, &snippet.text, quoted) })?;
        Ok(start..self.output.len())
    }

    fn include(
        &mut self,
        name: &str,
        from: &Path,
        quoted: bool,
        fault: &dyn Fn(ErrorKind) -> Error,
    ) -> Result<(), Error> {
        self.spend(FILE_COST, 0).map_err(fault)?;
        let path = self.state.folders.resolve(name, from).map_err(fault)?;
        let path = path.ok_or_else(|| fault(ErrorKind::UnknownMacro(excerpt(name))))?;
        for path in self.state.folders.included(&path).map_err(fault)? {
            self.spend(FILE_COST, 0).and_then(|()| self.enter(path.to_string_lossy().into())).map_err(fault)?;
            let text = read_data_file(&self.state.folders.files, &path)?;
            self.file(&Arc::new(Source { path, text }), quoted)?;
            self.active.pop();
        }
        Ok(())
    }

    /// A condition can end a recursion, so only the depth decides that one is endless.
    fn enter(&mut self, name: Arc<str>) -> Result<(), ErrorKind> {
        self.active.push(name);
        if self.active.len() > Limit::MacroDepth.most() { Err(self.too_deep()) } else { Ok(()) }
    }

    fn too_deep(&self) -> ErrorKind {
        let repeated = self.active.iter().enumerate().rfind(|&(index, name)| self.active[..index].contains(name));
        repeated.map_or(ErrorKind::TooLarge(Limit::MacroDepth), |(_, name)| ErrorKind::Recursion(excerpt(name)))
    }
}
