//! The add-on's folder. Nothing is written or removed there unless its mark says that this program made it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use warcouncil_report::{Diagnostic, Lang, io_cause, tr};

use super::log::is_name;
use crate::cli::files::write_whole;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

const MARK: &str = "written-by-warcouncil.txt";
const ANSWERS: &str = "answers";

macro_rules! embedded {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/add-on/", $name)))
    };
}

/// The mark is written first and removed last. The game loads nothing until `_main.cfg` is there.
const FILES: [(&str, &str); 6] = [
    (MARK, "`warcouncil opponent` wrote this folder, and writes its files again each time that it starts.\n"),
    embedded!("ai.cfg"),
    embedded!("fallback.cfg"),
    embedded!("bridge.lua"),
    embedded!("snapshot.lua"),
    embedded!("_main.cfg"),
];

pub struct AddOn {
    pub folder: PathBuf,
    lang: Lang,
}

impl AddOn {
    /// Its place in a player's folder. That must be free, or hold the add-on already.
    pub fn new(user_data: &Path, lang: Lang) -> Result<Self> {
        let folder = user_data.join("data").join("add-ons").join("warcouncil");
        // This program makes no links, and writing through one would change a file elsewhere.
        let has_link = entries(&folder).chain(entries(&folder.join(ANSWERS))).any(|path| path.is_symlink());
        let is_ours = |metadata: fs::Metadata| metadata.is_dir() && folder.join(MARK).is_file() && !has_link;
        if fs::symlink_metadata(&folder).map_or(true, is_ours) {
            return Ok(Self { folder, lang });
        }
        let name = folder.display();
        let message = tr!(
            lang,
            "{name} was not written by warcouncil, so it is left alone",
            "{name} 不是 warcouncil 写入的，因此不作改动"
        );
        Err(Diagnostic::error(message).hint(lang.pick("rename it, or move it away", "请将它改名或移走")))
    }

    /// What [`install`](Self::install) writes in the folder.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FILES.into_iter().map(|(name, _)| name).chain(["answers/"])
    }

    pub fn install(&self) -> Result {
        fs::create_dir_all(&self.folder).map_err(|error| self.failure(&self.folder, &error))?;
        for (name, text) in FILES {
            write_whole(&self.folder.join(name), text, &[], self.lang)?;
        }
        let answers = self.folder.join(ANSWERS);
        fs::create_dir_all(&answers).map_err(|error| self.failure(&answers, &error))?;
        self.clear_answers()
    }

    /// Removes its own files, and the folder unless others are in it.
    pub fn remove(&self) -> Result {
        self.clear_answers()?;
        let answers = self.folder.join(ANSWERS);
        let _ = fs::remove_dir(&answers);
        for (name, _) in FILES[1..].iter().rev() {
            self.remove_file(&self.folder.join(name))?;
        }
        if entries(&self.folder).any(|path| !path.ends_with(MARK)) {
            let name = self.folder.display();
            return Err(Diagnostic::error(tr!(
                self.lang,
                "the add-on is removed, but {name} stays, since it holds files that warcouncil did not write",
                "附加内容已移除，但 {name} 中有并非 warcouncil 写入的文件，因此予以保留"
            )));
        }
        self.remove_file(&self.folder.join(MARK))?;
        fs::remove_dir(&self.folder).map_err(|error| self.failure(&self.folder, &error))
    }

    /// Tells the game that a question is being worked on. It has read the earlier answers, so they go.
    pub fn acknowledge(&self, question: &str) -> Result {
        self.clear_answers()?;
        let path = self.folder.join(ANSWERS).join(format!("{question}.seen"));
        fs::write(&path, "").map_err(|error| self.failure(&path, &error))
    }

    /// The game never sees half of an answer, since that gets its name only when it is whole.
    pub fn answer(&self, question: &str, wml: &str) -> Result {
        let [draft, path] = ["draft", "cfg"].map(|end| self.folder.join(ANSWERS).join(format!("{question}.{end}")));
        fs::write(&draft, wml).and_then(|()| fs::rename(&draft, &path)).map_err(|error| self.failure(&path, &error))
    }

    fn clear_answers(&self) -> Result {
        for path in entries(&self.folder.join(ANSWERS)) {
            let parts = path.file_name().and_then(|name| name.to_str()?.split_once('.'));
            if parts.is_some_and(|(name, end)| is_name(name) && ["seen", "draft", "cfg"].contains(&end)) {
                self.remove_file(&path)?;
            }
        }
        Ok(())
    }

    fn remove_file(&self, path: &Path) -> Result {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.failure(path, &error)),
            _ => Ok(()),
        }
    }

    fn failure(&self, path: &Path, error: &io::Error) -> Diagnostic {
        let (name, cause) = (path.display(), io_cause(error, self.lang));
        Diagnostic::error(tr!(self.lang, "cannot change {name}: {cause}", "无法修改 {name}：{cause}"))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
