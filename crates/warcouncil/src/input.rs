//! The files that requests name or carry.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warcouncil_report::{Diagnostic, Lang, Source, read_error, tr};
use warcouncil_text::{Decoded, decode, line_at, unix_line_breaks};

use crate::Context;
use crate::error::{Error, Result};
use crate::file_type::for_the_board;

/// The largest rules file, plan or TOML position.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// A file. As JSON it is a path, `{"name": NAME, "text": TEXT}` or `{"name": NAME, "bytes": [BYTE]}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Input(Origin);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a file is a path, or an object with `name` and `text` or `bytes`")]
enum Origin {
    Path(PathBuf),
    Text { name: PathBuf, text: String },
    Bytes { name: PathBuf, bytes: Vec<u8> },
}

impl Input {
    /// The file at `path` in [`Context::files`].
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Origin::Path(path.into()))
    }

    /// A file with this text. Errors call it `name`.
    pub fn text(name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self(Origin::Text { name: name.into(), text: text.into() })
    }

    /// A file with these bytes, as they were saved. Errors call it `name`. If a save's name puts it in the game's
    /// `saves` folder, its add-ons are looked for beside that.
    pub fn bytes(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self(Origin::Bytes { name: name.into(), bytes: bytes.into() })
    }

    pub(crate) fn name(&self) -> &Path {
        match &self.0 {
            Origin::Path(name) | Origin::Text { name, .. } | Origin::Bytes { name, .. } => name,
        }
    }

    /// Its path, unless the request carries its contents.
    pub(crate) fn as_path(&self) -> Option<&Path> {
        matches!(self.0, Origin::Path(_)).then(|| self.name())
    }

    pub(crate) fn read_bytes(&self, most: usize, context: &Context) -> Result<Cow<'_, [u8]>> {
        let failed = |error| Error::one(read_error(self.name(), &error, most, context.lang), context.lang);
        let bytes = match &self.0 {
            Origin::Path(path) => Cow::Owned(context.files.read(path, most).map_err(failed)?),
            Origin::Text { text, .. } => Cow::Borrowed(text.as_bytes()),
            Origin::Bytes { bytes, .. } => Cow::Borrowed(bytes.as_slice()),
        };
        check_size(self.name(), &bytes, most, context.lang)?;
        Ok(bytes)
    }

    /// Reads a rules file or a plan.
    pub(crate) fn read_text(&self, context: &Context) -> Result<TextFile> {
        let (name, lang) = (self.name().to_string_lossy().into_owned(), context.lang);
        let bytes = self.read_bytes(MAX_TEXT_BYTES, context)?;
        if let Origin::Text { text, .. } = &self.0 {
            return Ok(TextFile { name, text: text.clone() });
        }
        if warcouncil_wml::is_compressed(&bytes) {
            let message = tr!(lang, "{name} is a compressed file, not text", "{name} 是压缩文件，不是文本");
            return Err(Error::one(Diagnostic::error(message).hint(for_the_board(lang)), lang));
        }
        Ok(TextFile { text: decode_text(&bytes, &name, lang)?, name })
    }
}

/// A text, and what errors call it.
#[derive(Clone, Debug)]
pub(crate) struct TextFile {
    pub name: String,
    pub text: String,
}

impl TextFile {
    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text)
    }
}

pub(crate) fn check_size(name: &Path, bytes: &[u8], most: usize, lang: Lang) -> Result<()> {
    if bytes.len() > most {
        return Err(Error::one(read_error(name, &io::ErrorKind::FileTooLarge.into(), most, lang), lang));
    }
    Ok(())
}

/// The text of a file in UTF-8 or UTF-16, with `\n` for every kind of line break.
///
/// # Errors
/// If it is in another encoding, or is not text. The error calls it `name`.
pub fn decode_text(bytes: &[u8], name: &str, lang: Lang) -> Result<String> {
    let Decoded { text, malformed_at } = decode(bytes);
    let Some(fault) = text.find('\0').into_iter().chain(malformed_at).min() else {
        return Ok(unix_line_breaks(text.trim_start_matches('\u{feff}')));
    };
    let line = line_at(&text, fault);
    let message = tr!(
        lang,
        "{name}:{line}: line {line} is not valid UTF-8 or UTF-16 text",
        "{name}:{line}：第 {line} 行不是有效的 UTF-8 或 UTF-16 文本"
    );
    let hint = lang.pick(
        "if the file is in another encoding, such as GBK or Windows-1252 (\"ANSI\"), save it again as UTF-8",
        "如果文件使用 GBK（“ANSI”）等其他编码，请另存为 UTF-8",
    );
    Err(Error::one(Diagnostic::error(message).hint(hint), lang))
}
