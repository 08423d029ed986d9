//! Errors and warnings as people read them: a message, the place in their file, and what to try.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Serialize, Serializer};

use crate::{Lang, safe, tr};

/// The most bytes of a line shown on each side of a place; generated files can have very long lines.
const CONTEXT_BYTES: usize = 400;

/// A user's file, for pointing into.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
}

impl<'a> Source<'a> {
    /// The file called `name`, whose content is `text`.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text }
    }

    /// `span`, moved where needed to lie inside the text and between characters.
    pub(crate) fn clamp(&self, span: Range<usize>) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start);
        start..self.text.ceil_char_boundary(span.end.clamp(start, self.text.len()))
    }

    /// The line that holds `offset`, without its line break.
    pub(crate) fn line_around(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at)
    }
}

/// Whether a [`Diagnostic`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    /// There is no answer.
    Error,
    /// There is an answer, with a reservation.
    Warning,
}

/// The line of a file that a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    excerpt: String,
    span: Range<usize>,
}

/// One worded error or warning. Its text may hold users' names as they are: rendering makes them safe.
///
/// ```
/// use warcouncil_report::{Diagnostic, Lang, Source};
///
/// let source = Source::new("game.toml", "tick = 8\ncots = 30\n");
/// let error = Diagnostic::error("unknown key `cots`").at(source, 9..13).suggest(Lang::En, Some("cost"));
/// assert_eq!(error.line(), Some(2));
/// assert!(error.render(Lang::En, false).contains("game.toml:2:1"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    place: Option<Box<Place>>,
    hints: Vec<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, hints: Vec::new() }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// The same message at the same place, as a warning.
    #[cfg(feature = "plan")]
    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Points at a range of bytes in a file. Of a range over several lines, the first is shown.
    pub fn at(mut self, source: Source<'_>, span: Range<usize>) -> Self {
        let span = source.clamp(span);
        let line = source.line_around(span.start);
        let near = source.clamp(span.start.saturating_sub(CONTEXT_BYTES)..span.start + CONTEXT_BYTES);
        let shown = line.start.max(near.start)..line.end.min(near.end);
        let piece = |range: Range<usize>| safe::terminal(&source.text[range].replace(['\t', '\r'], " ")).into_owned();
        let end = span.end.min(shown.end);
        let (before, marked) = (piece(shown.start..span.start), piece(span.start..end));
        self.place = Some(Box::new(Place {
            file: safe::terminal(source.name).into_owned(),
            line: source.text[..span.start].matches('\n').count() + 1,
            column: source.text[line.start..span.start].chars().count() + 1,
            span: before.len()..before.len() + marked.len(),
            excerpt: before + &marked + &piece(end..shown.end),
        }));
        self
    }

    /// Adds a line of advice.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Offers the nearest valid name, if there is one.
    pub fn suggest(self, lang: Lang, closest: Option<&str>) -> Self {
        match closest {
            Some(name) => self.hint(tr!(lang, "did you mean `{name}`?", "是否想写 `{name}`？")),
            None => self,
        }
    }

    /// What is wrong, without the place or the hints.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The lines of advice.
    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    /// The name of the file pointed at.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line pointed at, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The column pointed at, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }

    /// The whole diagnostic for a terminal, without a final line break.
    pub fn render(&self, lang: Lang, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR.with_name(lang.pick("error", "错误")),
            Severity::Warning => Level::WARNING.with_name(lang.pick("warning", "警告")),
        };
        let mut group = Group::with_title(level.primary_title(safe::terminal(&self.message)));
        if let Some(place) = &self.place {
            let snippet = Snippet::source(&place.excerpt).path(&place.file).line_start(place.line);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(place.span.clone())));
        }
        let help = Level::HELP.with_name(lang.pick("help", "提示"));
        let group = group.elements(self.hints.iter().map(|hint| help.clone().message(safe::terminal(hint))));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// As `message`, `line`, `column` and `hints`.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            message: &'a str,
            line: Option<usize>,
            column: Option<usize>,
            hints: &'a [String],
        }
        Json { message: &self.message, line: self.line(), column: self.column(), hints: &self.hints }
            .serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_span_can_be_shown() {
        let text = "名 = \"\u{1b}[2J\"\r\n\n\t尾";
        for start in 0..text.len() + 3 {
            for end in 0..text.len() + 3 {
                let shown = Diagnostic::error("\u{1b}").at(Source::new("f", text), start..end).render(Lang::Zh, false);
                assert!(shown.starts_with("错误") && !shown.contains('\u{1b}'), "{shown}");
            }
        }
    }
}
