//! The saves that the benchmarks read: those of `../shared/wesnoth`, beside the project.

use std::path::{Path, PathBuf};

use warcouncil_tactics::Setup;
use warcouncil_wesnoth::{Options, load};

/// Every save that has the engine's answers beside it, in the order of their paths. Empty if there is no corpus.
pub fn saves() -> Vec<PathBuf> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/wesnoth");
    let folders = match std::env::var_os("WARCOUNCIL_CORPUS") {
        Some(folder) => vec![folder.into()],
        None => vec![shared.join("corpus-1.16"), shared.join("corpus-1.18")],
    };
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let is_save = |path: &PathBuf| path.extension().is_some_and(|it| it == "gz") && answers(path).exists();
    let mut saves: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_save).collect();
    saves.sort();
    saves
}

/// The file of the engine's answers for a save.
pub fn answers(save: &Path) -> PathBuf {
    save.with_extension("json.gz")
}

/// A short name, such as `corpus-1.16/2p-hamlets`.
pub fn name(save: &Path) -> String {
    let folder = save.parent().and_then(Path::file_name).unwrap_or_default();
    format!("{}/{}", folder.display(), save.file_stem().unwrap_or_default().display())
}

pub fn setup(save: &Path) -> Setup {
    load(save, &Options::default()).unwrap_or_else(|error| panic!("{error}")).setup
}
