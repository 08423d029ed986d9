//! Which files an include names.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::error::excerpt;
use crate::{ErrorKind, FileKind, Files};

const MAIN: &str = "_main.cfg";

/// The folders that includes may read.
#[derive(Clone, Debug)]
pub(super) struct Folders {
    pub(super) files: Files,
    data: PathBuf,
    add_ons: Option<PathBuf>,
    /// Where the folders really are, links followed.
    allowed: Vec<PathBuf>,
}

impl Folders {
    pub(super) fn new(files: Files, data: &Path) -> Self {
        let allowed = files.canonicalize(data).into_iter().collect();
        Self { files, data: data.to_owned(), add_ons: None, allowed }
    }

    pub(super) fn set_add_ons(&mut self, add_ons: &Path) {
        self.add_ons = Some(add_ons.to_owned());
        self.allowed.extend(self.files.canonicalize(add_ons));
        // Authors link their working copy into the folder. Links inside an add-on get no such trust.
        for (name, kind) in self.files.list(add_ons).unwrap_or_default() {
            if kind == FileKind::Link {
                self.allowed.extend(self.files.canonicalize(&add_ons.join(name)));
            }
        }
    }

    /// The file or folder that `name` means in the file `current`, if there is one.
    pub(super) fn resolve(&self, name: &str, current: &Path) -> Result<Option<PathBuf>, ErrorKind> {
        let (base, relative) = if let Some(rest) = name.strip_prefix('~') {
            let Some(rest) = rest.trim_start_matches('/').strip_prefix("add-ons") else { return Ok(None) };
            (self.add_ons.as_deref(), rest.trim_start_matches('/'))
        } else if let Some(rest) = name.strip_prefix("./") {
            (current.parent(), rest.trim_start_matches('/'))
        } else {
            (Some(&*self.data), name)
        };
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if relative.contains('\\') || !Path::new(relative).components().all(stays_inside) {
            return Err(ErrorKind::OutsideData(excerpt(name)));
        }
        let path = match base {
            Some(base) if !name.is_empty() => base.join(relative),
            _ => return Ok(None),
        };
        Ok(self.check(&path)?.then_some(path))
    }

    /// The name by which an include would refer to `path`.
    pub(super) fn shorten(&self, path: &Path) -> String {
        let in_add_ons = self.add_ons.as_ref().and_then(|add_ons| path.strip_prefix(add_ons).ok());
        let name = match in_add_ons {
            Some(rest) => Path::new("~add-ons").join(rest),
            None => path.strip_prefix(&self.data).unwrap_or(path).to_owned(),
        };
        name.to_string_lossy().replace('\\', "/")
    }

    /// Whether `path` exists. It is an error if it leads out of the folders.
    fn check(&self, path: &Path) -> Result<bool, ErrorKind> {
        match self.files.canonicalize(path) {
            Ok(real) if self.allowed.iter().any(|folder| real.starts_with(folder)) => Ok(true),
            Ok(_) => Err(ErrorKind::OutsideData(path.display().to_string())),
            Err(_) => Ok(false),
        }
    }

    /// The files to read for a resolved include, in the game's order.
    pub(super) fn included(&self, path: &Path) -> Result<Vec<PathBuf>, ErrorKind> {
        let unreadable = |error: io::Error| ErrorKind::Unreadable(format!("{}: {error}", path.display()));
        let main = path.join(MAIN);
        if self.files.is_file(path) {
            return Ok(vec![path.to_owned()]);
        } else if self.files.is_file(&main) && self.check(&main)? {
            return Ok(vec![main]);
        }
        let mut names = Vec::new();
        for (entry, kind) in self.files.list(path).map_err(unreadable)? {
            let name = entry.to_string_lossy().into_owned();
            let plain = kind == FileKind::File;
            let name = if !plain && self.files.is_folder(&path.join(entry)) { format!("{name}/{MAIN}") } else { name };
            if name.starts_with('.') || !name.ends_with(".cfg") {
                continue;
            }
            if plain || self.files.is_file(&path.join(&name)) && self.check(&path.join(&name))? {
                names.push(name);
            }
        }
        names.sort();
        names.sort_by_key(|name| (name != "_initial.cfg", name == "_final.cfg"));
        Ok(names.into_iter().map(|name| path.join(name)).collect())
    }
}
