//! Macros, includes and conditions: from game data to text that the parser reads.

mod directive;
mod expand;
mod folders;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::expand::Expander;
use self::folders::Folders;
use crate::error::line_at;
use crate::parse::{Fault, parse_located};
use crate::{Error, ErrorKind, Files, Keep, Node};

/// Expands game data. It remembers the macros of everything that it has expanded; a clone goes on independently.
#[derive(Clone, Debug)]
pub struct Preprocessor {
    folders: Folders,
    macros: FxHashMap<Arc<str>, Arc<Macro>>,
}

/// A file that has been read.
#[derive(Debug, Default)]
struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    fn error(&self, offset: usize, kind: ErrorKind) -> Error {
        Error::at_line(line_at(self.text.as_bytes(), offset), kind).in_file(&self.path)
    }
}

/// Text that stands at `offset` in `source`.
#[derive(Debug, Default)]
struct Snippet {
    text: String,
    offset: usize,
}

#[derive(Debug, Default)]
struct Macro {
    source: Arc<Source>,
    parameters: Vec<String>,
    /// Parameters that are given as `NAME=value`, with their defaults.
    optional: Vec<(String, Snippet)>,
    body: Snippet,
}

impl Preprocessor {
    /// A preprocessor whose includes are relative to `data`, the game's `data` folder.
    #[must_use]
    pub fn new(data: impl AsRef<Path>) -> Self {
        Self::new_in(Files::default(), data)
    }

    /// Like [`Preprocessor::new`], but reads from `files` and not from the disk.
    #[must_use]
    pub fn new_in(files: Files, data: impl AsRef<Path>) -> Self {
        Self { folders: Folders::new(files, data.as_ref()), macros: FxHashMap::default() }
    }

    /// Sets the folder that `{~add-ons/...}` refers to.
    #[must_use]
    pub fn with_add_ons(mut self, add_ons: impl AsRef<Path>) -> Self {
        self.folders.set_add_ons(add_ons.as_ref());
        self
    }

    /// Defines a macro without parameters, such as a campaign's symbol (with an empty `value`) or `WESNOTH_VERSION`.
    pub fn define(&mut self, name: &str, value: &str) {
        let body = Snippet { text: value.to_owned(), offset: 0 };
        self.macros.insert(name.into(), Arc::new(Macro { body, ..Macro::default() }));
    }

    /// Expands a file or folder, named as in an include: `core/units.cfg`, or `~add-ons/My_Era`.
    pub fn expand(&mut self, include: &str) -> Result<Expansion, Error> {
        let mut expander = Expander::new(self);
        expander.include_first(include)?;
        Ok(expander.finish())
    }

    /// Expands text that is not in a file. Errors call it `name`.
    pub fn expand_text(&mut self, name: impl AsRef<Path>, text: &str) -> Result<Expansion, Error> {
        let mut expander = Expander::new(self);
        expander.file(&Arc::new(Source { path: name.as_ref().to_owned(), text: text.to_owned() }), false)?;
        Ok(expander.finish())
    }
}

/// Where the output from `output` on came from.
#[derive(Debug)]
struct Origin {
    output: usize,
    source: Arc<Source>,
    offset: usize,
    /// Whether the output is a copy of the source from there on, not the expansion of a call.
    copied: bool,
}

/// Text with its macros expanded, which knows where each part came from.
#[derive(Debug)]
pub struct Expansion {
    text: String,
    origins: Vec<Origin>,
}

impl Expansion {
    /// The expanded text.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the text. An error names the line of the original file, or that of the macro call that made the text.
    pub fn parse(&self) -> Result<Node, Error> {
        self.parse_only(&|_, _| true)
    }

    /// Parses like [`Expansion::parse`], but builds only the tags that `keep` accepts.
    pub fn parse_only(&self, keep: Keep<'_>) -> Result<Node, Error> {
        parse_located(&self.text, keep).map_err(|Fault { at, kind }| {
            match self.origins.iter().rfind(|origin| origin.output <= at) {
                Some(origin) if origin.copied => origin.source.error(origin.offset + at - origin.output, kind),
                Some(origin) => origin.source.error(origin.offset, kind),
                None => kind.into(),
            }
        })
    }
}
