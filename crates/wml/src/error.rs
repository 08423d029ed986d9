use std::fmt;
use std::path::{Path, PathBuf};

use crate::Limit;

/// Why WML could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file at fault, if the text came from one.
    pub file: Option<PathBuf>,
    /// The line at fault, from 1, if the fault has one.
    pub line: Option<u32>,
    /// The cause.
    pub kind: Box<ErrorKind>,
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system's reason for not reading the file.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// A gzip or bzip2 file that ends early.
    #[error("the compressed file is cut short")]
    Truncated,
    /// A gzip or bzip2 file that does not unpack.
    #[error("the compressed file is damaged")]
    Damaged,
    /// Text in an encoding such as GBK or Latin-1, or no text at all.
    #[error("the text is not UTF-8 or UTF-16; save it as UTF-8")]
    Encoding,
    /// The input is past one of the limits.
    #[error("{0}")]
    TooLarge(Limit),
    /// A character that cannot stand here.
    #[error("expected {expected}, found {found:?}")]
    Unexpected {
        /// The syntax that was due, such as `]`.
        expected: &'static str,
        /// What stands there. The end of the text counts as a line break.
        found: char,
    },
    /// A tag, quote, macro call or directive, as it is written, that is never closed.
    #[error("{0} is never closed")]
    Unclosed(String),
    /// A closing tag or a directive, as it is written, with nothing to close.
    #[error("{0} closes nothing that is open here")]
    Unopened(String),
    /// A directive, as it is written, that lacks a part or has a wrong one.
    #[error("{0} is not a valid directive")]
    BadDirective(String),
    /// The name in `{...}` is neither a macro nor a file.
    #[error("there is no macro or file called {0}")]
    UnknownMacro(String),
    /// A macro is called with too many or too few arguments.
    #[error("{name} takes {expected} arguments, not {found}")]
    Arguments {
        /// The macro.
        name: String,
        /// How many it takes, apart from optional ones.
        expected: usize,
        /// How many it was given.
        found: usize,
    },
    /// A macro or file that includes itself without end.
    #[error("{0} includes itself")]
    Recursion(String),
    /// An include that leads out of the game's and the add-ons' folders.
    #[error("{0} is outside the data folders")]
    OutsideData(String),
    /// A macro that is used between quotes has quotes of its own.
    #[error("a quote is opened inside another quote")]
    NestedQuote,
    /// The text of an `#error` directive.
    #[error("#error {0}")]
    Raised(String),
}

impl Error {
    pub(crate) fn at_line(line: u32, kind: ErrorKind) -> Self {
        Self { line: Some(line), ..kind.into() }
    }

    /// Names the file, unless the error names one already.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { file: None, line: None, kind: Box::new(kind) }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        ErrorKind::Unreadable(error.to_string()).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for Error {}

/// The line, from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &[u8], offset: usize) -> u32 {
    1 + line_breaks(&text[..offset.min(text.len())])
}

pub(crate) fn line_breaks(text: &[u8]) -> u32 {
    text.iter().map(|&byte| u32::from(byte == b'\n')).sum()
}

/// Shortens input that an error quotes.
pub(crate) fn excerpt(text: &str) -> String {
    let end = text.floor_char_boundary(120);
    if end == text.len() { text.to_owned() } else { format!("{}...", &text[..end]) }
}
