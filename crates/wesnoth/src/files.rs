//! Looking into files and folders that may well not be there.

use std::path::{Path, PathBuf};

use warcouncil_wml::Files;

/// The paths of what is in a folder, in any order. A folder that cannot be read counts as empty.
pub(crate) fn entries(files: &Files, folder: &Path) -> Vec<PathBuf> {
    files.list(folder).unwrap_or_default().into_iter().map(|(name, _)| folder.join(name)).collect()
}

/// The text of a file that only gives a hint. One that cannot be read counts as empty.
pub(crate) fn text_or_empty(files: &Files, path: &Path) -> String {
    files.read_text(path).unwrap_or_default()
}
