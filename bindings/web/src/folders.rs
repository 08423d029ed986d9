//! The folders that the player has chosen, and what they hold of Wesnoth. A file is read only when it is needed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use warcouncil::page::{MOST_BYTES, Refusal, Result, may_be_save};
use warcouncil::report::{read_error, tr};
use warcouncil::{
    Context, Diagnostic, FileKind, FileSystem, Files, Input, Lang, LoadedPosition, MemoryFiles, PositionRequest,
};

use crate::worker;

const MOST_LISTED: usize = 50;

/// A file in a chosen folder.
#[derive(Deserialize)]
pub struct Entry {
    /// Its path, whose first part is a number that only keeps folders of one name apart.
    path: PathBuf,
    name: String,
    modified: f64,
    bytes: u64,
}

impl Entry {
    fn is_save(&self) -> bool {
        may_be_save(&self.name) && self.path.parent().is_some_and(|it| it.ends_with("saves"))
    }

    fn shown_folder(&self) -> PathBuf {
        shown(self.path.parent().unwrap_or(&self.path))
    }
}

/// A path as the player knows it. It stays the same when its folder is chosen again.
fn shown(path: &Path) -> PathBuf {
    path.iter().skip(2).collect()
}

#[derive(Default)]
pub struct Folders {
    index: Index,
    files: Option<Files>,
    /// The game's data folders, and the folders of add-ons, from the one that was chosen first.
    installs: Vec<PathBuf>,
    add_ons: Vec<PathBuf>,
    /// Newest first.
    saves: Vec<Entry>,
}

impl Folders {
    /// Takes in a folder, unless it holds no data, add-on or save. Its saves replace those of a folder of its name.
    pub fn add(&mut self, entries: Vec<Entry>, lang: Lang) -> Result<()> {
        let install = |entry: &Entry| Some(entry.path.to_str()?.strip_suffix("/core/units.cfg")?.into());
        let add_ons = |entry: &Entry| Some(entry.path.ancestors().find(|it| it.ends_with("add-ons"))?.to_owned());
        if !entries.iter().any(|entry| install(entry).or_else(|| add_ons(entry)).is_some() || entry.is_save()) {
            let message = lang.pick("that folder holds none of Wesnoth's files", "该文件夹中没有韦诺之战的文件");
            return Err(Diagnostic::error(message).hint(where_to_look(lang)).into());
        }
        let renewed: BTreeSet<PathBuf> = entries.iter().filter(|it| it.is_save()).map(Entry::shown_folder).collect();
        self.saves.retain(|save| !renewed.contains(&save.shown_folder()));
        for entry in entries {
            self.index.0.insert(&entry.path, []);
            match add_ons(&entry) {
                Some(folder) if self.add_ons.contains(&folder) => {}
                Some(folder) => self.add_ons.push(folder),
                None if entry.is_save() => self.saves.push(entry),
                None => self.installs.extend(install(&entry)),
            }
        }
        self.saves.sort_by(|a, b| b.modified.total_cmp(&a.modified));
        self.files = Some(Files::new(self.index.clone()));
        Ok(())
    }

    pub fn files(&self) -> Files {
        self.files.clone().unwrap_or_else(|| Files::new(Index::default()))
    }

    /// The answer of `/api/saves`.
    pub fn listing(&self) -> Value {
        let folders: BTreeSet<PathBuf> = self.saves.iter().map(Entry::shown_folder).collect();
        let listed = |Entry { path, name, modified, bytes }: &Entry| json!({ "id": shown(path), "name": name, "modified": modified, "bytes": bytes });
        json!({ "folders": folders, "saves": self.saves.iter().take(MOST_LISTED).map(listed).collect::<Vec<_>>() })
    }

    /// The path and the bytes of a save that has been listed.
    pub fn read_save(&self, id: &str, lang: Lang) -> Result<(&Path, Vec<u8>)> {
        let found = self.saves.iter().find(|save| shown(&save.path) == Path::new(id));
        let save = found.ok_or_else(|| Refusal::not_found(tr!(lang, "there is no save {id}", "没有存档 {id}")))?;
        match self.index.read(&save.path, MOST_BYTES) {
            Ok(bytes) => Ok((&save.path, bytes)),
            Err(error) if error.kind() == io::ErrorKind::Other => {
                let message = tr!(
                    lang,
                    "{id} has changed since its folder was chosen; choose that again, or drop the file on the page",
                    "{id} 在选择其文件夹之后已有改动；请重新选择该文件夹，或把文件拖到页面上"
                );
                Err(Diagnostic::error(message).into())
            }
            Err(error) => Err(read_error(Path::new(id), &error, MOST_BYTES, lang).into()),
        }
    }

    /// Loads a file with the first data that fits it, from the folder that was chosen last.
    pub fn load(&self, file: Input, path: &Path, context: &Context) -> Result<LoadedPosition> {
        let shared_parts = |folder: &&PathBuf| folder.iter().zip(path).take_while(|(a, b)| a == b).count();
        let mut request = PositionRequest::new(file);
        request.add_ons = self.add_ons.iter().max_by_key(shared_parts).cloned();
        let mut installs = self.installs.iter().rev().cloned();
        loop {
            request.data = installs.next();
            match request.load(context) {
                Err(error) if error.diagnostics().iter().any(asks_for_data) && installs.len() > 0 => {}
                Err(error) => return Err(self.in_browser(error.into(), context.lang)),
                Ok(position) => return Ok(position),
            }
        }
    }

    fn in_browser(&self, mut refusal: Refusal, lang: Lang) -> Refusal {
        for error in refusal.errors.iter_mut().filter(|error| asks_for_data(error)) {
            let mut cause = error.message().rsplit_once([';', '；']).map_or(error.message(), |it| it.0).to_owned();
            for install in &self.installs {
                cause = cause.replace(&*install.to_string_lossy(), &format!("“{}”", shown(install).display()));
            }
            *error = Diagnostic::error(cause).hint(where_to_look(lang));
        }
        refusal
    }
}

/// The errors of missing data, and of data of another version, end by naming the command line's remedy.
fn asks_for_data(error: &Diagnostic) -> bool {
    error.message().contains("--data")
}

fn where_to_look(lang: Lang) -> &'static str {
    lang.pick(
        "Click “Wesnoth folder…” and choose the game's data folder; for add-ons and saves, its user data folder too. \
         The game names both under About, Paths. Nothing is uploaded.",
        "请点击“韦诺文件夹…”并选择游戏的数据文件夹；如需附加内容和存档，请再选择用户数据文件夹。\
         两者的位置见游戏的“关于”中的“路径”。不会上传任何内容。",
    )
}

/// The names of all chosen files. The browser has their bytes.
#[derive(Clone, Debug, Default)]
struct Index(MemoryFiles);

impl FileSystem for Index {
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = worker::read(&self.canonicalize(path)?.to_string_lossy(), most);
        // A browser refuses a file that has changed since it was chosen.
        let bytes = bytes.map_err(|_| io::Error::other("it may have changed; choose its folder again"))?;
        bytes.ok_or_else(|| io::ErrorKind::FileTooLarge.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.0.list(folder)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.0.kind(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.canonicalize(path)
    }
}
