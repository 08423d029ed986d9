//! The files in the save folders. A request can only choose among them: no path is ever built from its text.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};
use warcouncil_report::{Lang, tr};

use super::http::{Language, blocking};
use super::{Settings, Shared};
use crate::page::{Refusal, Result, may_be_save};

const MOST_LISTED: usize = 50;
/// A file that has not changed for this long is as its writer left it.
const SETTLED: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(100);

/// What changes while a file is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    modified: SystemTime,
    bytes: u64,
}

impl Stamp {
    /// The stamp of a plain file. A link gets none, since it could lead out of the folder.
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { modified: metadata.modified().ok()?, bytes: metadata.len() })
    }
}

struct Save {
    /// The number of its folder and its name, as in `0/Auto-Save7.gz`.
    id: String,
    name: String,
    path: PathBuf,
    stamp: Stamp,
}

/// They are looked for each time, since the game makes its folder when it first saves.
fn folders(settings: &Settings) -> Vec<PathBuf> {
    if settings.saves.is_empty() { warcouncil_wesnoth::save_folders() } else { settings.saves.clone() }
}

/// Newest first.
fn saves_in(folders: &[PathBuf]) -> Vec<Save> {
    let mut saves = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if may_be_save(&name)
                && let Some(stamp) = Stamp::of(&path)
            {
                saves.push(Save { id: format!("{index}/{name}"), name, path, stamp });
            }
        }
    }
    saves.sort_by(|a, b| (b.stamp.modified, &b.name).cmp(&(a.stamp.modified, &a.name)));
    saves
}

pub async fn list(State(server): Shared, Language(lang): Language) -> Result<Json<Value>> {
    blocking(lang, move || {
        let folders = folders(&server.settings);
        let entry = |save: &Save| {
            let modified = save.stamp.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            json!({ "id": save.id, "name": save.name, "modified": modified.as_secs_f64(), "bytes": save.stamp.bytes })
        };
        Ok(Json(json!({
            "folders": folders.iter().map(|folder| folder.to_string_lossy()).collect::<Vec<_>>(),
            "saves": saves_in(&folders).iter().take(MOST_LISTED).map(entry).collect::<Value>(),
        })))
    })
    .await
}

pub fn find(settings: &Settings, id: &str, lang: Lang) -> Result<PathBuf> {
    let found = saves_in(&folders(settings)).into_iter().find(|save| save.id == id);
    found.map(|save| save.path).ok_or_else(|| {
        Refusal::not_found(tr!(lang, "there is no save {id} in the save folders", "存档文件夹中没有 {id}"))
    })
}

/// False for a replay, a start-of-scenario save and a stray file. A damaged save passes, so that its error is told.
pub fn may_be_ongoing(path: &Path, bytes: &[u8]) -> bool {
    use warcouncil_wesnoth::Error::{NotASave, Replay, StartOfScenario};
    if !warcouncil_wesnoth::is_save(bytes) {
        return path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    }
    let save = warcouncil_wesnoth::Save::from_bytes(path, bytes);
    !matches!(save, Err(NotASave { .. } | Replay { .. } | StartOfScenario { .. }))
}

/// Calls `read` again each time the file changes, until it succeeds or the file has settled.
pub fn read_when_whole<T>(path: &Path, read: impl Fn() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        let stamp = Stamp::of(path);
        let outcome = read();
        let age = stamp.and_then(|stamp| stamp.modified.elapsed().ok()).unwrap_or_default();
        let settles = Instant::now() + SETTLED.saturating_sub(age);
        while outcome.is_err() && Stamp::of(path) == stamp && Instant::now() < settles {
            std::thread::sleep(PAUSE);
        }
        if Stamp::of(path).is_none_or(|now| Some(now) == stamp) || started.elapsed() > LONGEST_WAIT {
            return outcome;
        }
    }
}
