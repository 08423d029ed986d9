//! The one way in which the loaders reach files, so that they can run where there is no disk.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::{Bound, Deref};
use std::panic::RefUnwindSafe;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::{Error, ErrorKind, Limit, unpack};

/// A tree of files that can be read. [`Files`] holds one.
pub trait FileSystem: fmt::Debug + Send + Sync + RefUnwindSafe {
    /// The bytes of a file. One of more than `most` bytes is an error of the kind [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// The name and kind of everything in a folder, in any order. Links are not followed.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>>;

    /// What `path` leads to, with links followed, or `None` if there is nothing.
    fn kind(&self, path: &Path) -> Option<FileKind>;

    /// The one true name of something that exists, with no link and no `..` in it. Includes are kept inside the
    /// game's folders by comparing these.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;
}

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A plain file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, a device or the like.
    Other,
}

/// A shared handle on a [`FileSystem`]. The default is the disk. Two handles are equal if both are the disk, or if one
/// is a clone of the other.
///
/// ```
/// use warcouncil_wml::{Files, MemoryFiles, Preprocessor};
///
/// let mut memory = MemoryFiles::default();
/// memory.insert("/data/units.cfg", "[unit_type]\nid=Guard\n[/unit_type]");
/// let tree = Preprocessor::new_in(Files::new(memory), "/data").expand("units.cfg")?.parse()?;
/// assert_eq!(tree.child("unit_type").unwrap().get("id"), Some("Guard"));
/// # Ok::<(), warcouncil_wml::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Files(Option<Arc<dyn FileSystem>>);

impl Files {
    /// A handle on `system`.
    #[must_use]
    pub fn new(system: impl FileSystem + 'static) -> Self {
        Self(Some(Arc::new(system)))
    }

    /// Reads a file as it is, up to [`Limit::FileSize`].
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, Error> {
        self.read(path, Limit::FileSize.most()).map_err(|error| {
            let error: Error = match error.kind() {
                io::ErrorKind::FileTooLarge => ErrorKind::TooLarge(Limit::FileSize).into(),
                _ => error.into(),
            };
            error.in_file(path)
        })
    }

    /// Reads a file and [`unpack`]s it.
    pub fn read_text(&self, path: &Path) -> Result<String, Error> {
        unpack(&self.read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// Whether `path` leads to a plain file.
    #[must_use]
    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    /// Whether `path` leads to a folder.
    #[must_use]
    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }
}

impl Deref for Files {
    type Target = dyn FileSystem;

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().unwrap_or(&Disk)
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(ours), Some(theirs)) => Arc::ptr_eq(ours, theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        }
    }
}

impl Eq for Files {}

#[derive(Debug)]
struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        if size > most {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // A pipe states no size, so the reading is bounded too.
        let mut bytes = Vec::with_capacity(size.saturating_add(1));
        file.take((most as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            entries.push((entry.file_name(), kind_of(entry.file_type()?)));
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(kind_of(fs::metadata(path).ok()?.file_type()))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Other
    }
}

/// Files held in memory. A folder exists if a file lies below it, a relative path starts at `/`, and there are no
/// links.
#[derive(Clone, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(normalize(path.as_ref()), bytes.into());
    }

    /// The files below a normalized `folder`, relative to it. Paths sort by component, so these lie together.
    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let after = self.files.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl fmt::Debug for MemoryFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MemoryFiles({} files)", self.files.len())
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        match self.files.get(&normalize(path)) {
            Some(bytes) if bytes.len() > most => Err(io::ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.clone()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let mut entries = Vec::new();
        for path in self.below(&normalize(folder)) {
            let mut parts = path.iter();
            let Some(name) = parts.next() else { continue };
            entries.push((name.to_owned(), if parts.next().is_some() { FileKind::Folder } else { FileKind::File }));
        }
        entries.dedup();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let path = normalize(path);
        if self.files.contains_key(&path) {
            return Some(FileKind::File);
        }
        self.below(&path).next().map(|_| FileKind::Folder)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| normalize(path)).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// `path` from the root, without `.` and `..`.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => normal.push(name),
            Component::ParentDir => _ = normal.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    normal
}
