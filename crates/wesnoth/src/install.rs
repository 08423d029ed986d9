//! Where the game keeps its data, add-ons and saves.

use std::fmt;
use std::path::{Path, PathBuf};

use warcouncil_tactics::{Note, Topic};
use warcouncil_wml::Files;

use crate::files::{entries, text_or_empty};

/// A stable release series, such as 1.18. Unit data is the same throughout one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Series {
    major: u32,
    minor: u32,
}

impl Series {
    pub(crate) const V1_16: Self = Self { major: 1, minor: 16 };
    pub(crate) const V1_18: Self = Self { major: 1, minor: 18 };
    const V1_20: Self = Self { major: 1, minor: 20 };

    /// The note that every answer gets if this series is newer than those that were checked against the game.
    pub(crate) fn untested(self) -> Option<Note> {
        (self > Self::V1_18).then(|| Note::new(Topic::Anything, format!("Wesnoth {self}"), "untested version"))
    }

    /// The series of a version such as `1.18.5`. A development version, such as `1.17.3`, counts as the next series.
    #[must_use]
    pub fn of(version: &str) -> Option<Self> {
        let (major, rest) = version.trim().split_once('.')?;
        let minor: u32 = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        Some(Self { major: major.parse().ok()?, minor: minor.checked_next_multiple_of(2)? })
    }

    /// The series in a name such as `Wesnoth1.18` or `Battle for Wesnoth 1.18.5`.
    fn in_name(name: &str) -> Option<Self> {
        Self::of(name.trim_start_matches(|c: char| !c.is_ascii_digit())).filter(|series| series.major == 1)
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A copy of the game's data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Install {
    /// The folder that holds `core`.
    pub data: PathBuf,
    /// Its series, if that can be told.
    pub series: Option<Series>,
    pub(crate) files: Files,
}

impl Install {
    /// The install in `folder`, which is the `data` folder, the game's folder or a macOS application.
    #[must_use]
    pub fn at(folder: &Path) -> Option<Self> {
        Self::at_in(&Files::default(), folder)
    }

    pub(crate) fn at_in(files: &Files, folder: &Path) -> Option<Self> {
        let candidates = [folder.to_owned(), folder.join("data"), folder.join("Contents/Resources/data")];
        let data = candidates.into_iter().find(|data| files.is_file(&data.join("core/units.cfg")))?;
        Some(Self { series: series_of_data(files, &data), data, files: files.clone() })
    }
}

/// The data does not state its version. Files that each series added tell most; a change log or the path tells the rest.
fn series_of_data(files: &Files, data: &Path) -> Option<Series> {
    let named = || {
        let log = text_or_empty(files, &data.join("../changelog.md"));
        let logged = log.lines().find_map(|line| Series::of(line.strip_prefix("## Version ")?));
        logged.or_else(|| data.iter().rev().take(4).find_map(|part| Series::in_name(part.to_str()?)))
    };
    if is_past_1_18(files, data) {
        named().max(Some(Series::V1_20))
    } else if ["core/macros/weapon_specials.cfg", "achievements.cfg"].iter().any(|name| files.is_file(&data.join(name)))
    {
        named().max(Some(Series::V1_18))
    } else if files.is_folder(&data.join("lua/core")) {
        Some(Series::V1_16)
    } else {
        named()
    }
}

/// 1.19 began to define abilities and specials once, in `[units]`, and moved the dialogs' files into themes.
fn is_past_1_18(files: &Files, data: &Path) -> bool {
    let units = text_or_empty(files, &data.join("core/units.cfg"));
    let marks = ["[weapon_specials]", "abilities_list", "specials_list"];
    units.lines().any(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark)))
        || files.is_folder(&data.join("gui/themes"))
}

/// Places for the game itself. `$NAME` is a [`variable`], and `*` ends a prefix of a folder's name.
const GAME_FOLDERS: &[&str] = &[
    "/usr/share/games/wesnoth/*",
    "/usr/share/games/wesnoth*",
    "/usr/share/wesnoth*",
    "/usr/local/share/wesnoth*",
    "/var/lib/flatpak/app/org.wesnoth.Wesnoth/*/*/active/files/share/wesnoth",
    "$XDG_DATA_HOME/flatpak/app/org.wesnoth.Wesnoth/*/*/active/files/share/wesnoth",
    "/Applications/The Battle for Wesnoth*",
    "/Applications/Wesnoth*",
    "$HOME/Applications/The Battle for Wesnoth*",
    "$HOME/Applications/Wesnoth*",
    "$ProgramFiles/Battle for Wesnoth*",
    "$ProgramFiles(x86)/Battle for Wesnoth*",
    "$LOCALAPPDATA/Programs/Battle for Wesnoth*",
];

const STEAM_FOLDERS: &[&str] = &[
    "$XDG_DATA_HOME/Steam",
    "$HOME/.steam/steam",
    "$HOME/.var/app/com.valvesoftware.Steam/.local/share/Steam",
    "$HOME/Library/Application Support/Steam",
    "$SteamPath",
    "$SteamInstallPath",
    "$ProgramFiles(x86)/Steam",
    "$ProgramFiles/Steam",
];

/// Places for a player's own files, one folder a series.
const USER_FOLDERS: &[&str] = &[
    "$XDG_DATA_HOME/wesnoth/*",
    "$HOME/.config/wesnoth-*",
    "$HOME/.wesnoth*",
    "$HOME/.var/app/org.wesnoth.Wesnoth/data/wesnoth/*",
    "$HOME/.var/app/com.valvesoftware.Steam/.local/share/wesnoth/*",
    "$HOME/Library/Application Support/Wesnoth_*",
    "$HOME/Library/Containers/org.wesnoth.Wesnoth/Data/Library/Application Support/Wesnoth_*",
    "$Documents/My Games/Wesnoth*",
    "$USERPROFILE/Documents/My Games/Wesnoth*",
    "$OneDrive/Documents/My Games/Wesnoth*",
];

type Environment<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

/// A folder that the system knows by this name, or else the environment variable.
fn variable(name: &str) -> Option<PathBuf> {
    let set = || std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    match name {
        "Documents" => dirs::document_dir(),
        #[cfg(windows)]
        "SteamPath" => registered(winreg::enums::HKEY_CURRENT_USER, r"Software\Valve\Steam", "SteamPath"),
        #[cfg(windows)]
        "SteamInstallPath" => {
            registered(winreg::enums::HKEY_LOCAL_MACHINE, r"SOFTWARE\WOW6432Node\Valve\Steam", "InstallPath")
        }
        "XDG_DATA_HOME" => set().or_else(|| Some(variable("HOME")?.join(".local/share"))),
        _ => set(),
    }
}

#[cfg(windows)]
fn registered(root: winreg::HKEY, key: &str, value: &str) -> Option<PathBuf> {
    let path: std::ffi::OsString = winreg::RegKey::predef(root).open_subkey(key).ok()?.get_value(value).ok()?;
    Some(path.into())
}

fn folders(files: &Files, pattern: &str, environment: Environment<'_>) -> Vec<PathBuf> {
    let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let root = first.strip_prefix('$').map_or_else(|| Some("/".into()), environment);
    root.map_or_else(Vec::new, |root| folders_below(files, root, rest))
}

fn folders_below(files: &Files, root: PathBuf, pattern: &str) -> Vec<PathBuf> {
    let mut found = vec![root];
    for part in pattern.split_terminator('/') {
        found = match part.strip_suffix('*') {
            None => found.into_iter().map(|folder| folder.join(part)).collect(),
            Some(prefix) => (found.iter().flat_map(|folder| entries(files, folder)))
                .filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix)))
                .collect(),
        };
    }
    found.retain(|folder| files.is_folder(folder));
    found.sort();
    found
}

/// Steam's own folder and the libraries on other disks that it lists.
fn steam_libraries(files: &Files, steam: PathBuf) -> Vec<PathBuf> {
    let listing = text_or_empty(files, &steam.join("steamapps/libraryfolders.vdf"));
    let paths = listing.lines().filter_map(|line| line.trim().strip_prefix("\"path\""));
    paths.map(|path| path.trim().trim_matches('"').replace("\\\\", "\\").into()).chain([steam]).collect()
}

fn find_installs(files: &Files, environment: Environment<'_>) -> Vec<Install> {
    let steam = STEAM_FOLDERS.iter().flat_map(|pattern| folders(files, pattern, environment));
    let steam = steam.flat_map(|steam| steam_libraries(files, steam)).flat_map(|library| {
        ["steamapps/common/wesnoth", "steamapps/common/wesnoth/The Battle for Wesnoth.app"]
            .map(|game| library.join(game))
    });
    let places = GAME_FOLDERS.iter().flat_map(|pattern| folders(files, pattern, environment)).chain(steam);
    let mut found =
        distinct(files, places.filter_map(|folder| Install::at_in(files, &folder)), |install| &install.data);
    found.sort_by_key(|install| std::cmp::Reverse(install.series));
    found
}

/// Drops entries that are the same folder under another name.
fn distinct<T>(files: &Files, items: impl Iterator<Item = T>, path: impl Fn(&T) -> &PathBuf) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items.filter(|item| files.canonicalize(path(item)).is_ok_and(|real| seen.insert(real))).collect()
}

/// The copies of the game on this computer (Linux packages, Flatpak, Steam, macOS, Windows), newest first.
#[must_use]
pub fn installs() -> Vec<Install> {
    installs_in(&Files::default())
}

pub(crate) fn installs_in(files: &Files) -> Vec<Install> {
    find_installs(files, &variable)
}

struct UserFolder {
    series: Option<Series>,
    path: PathBuf,
}

/// The folder called `inside` in each of the [`USER_FOLDERS`] that has one, newest series first.
fn user_folders(files: &Files, inside: &str, environment: Environment<'_>) -> Vec<UserFolder> {
    let places = USER_FOLDERS.iter().flat_map(|pattern| folders(files, pattern, environment));
    let named = places.map(|folder| UserFolder {
        series: folder.file_name().and_then(|name| Series::in_name(name.to_str()?)),
        path: folder.join(inside),
    });
    let mut found = distinct(files, named, |folder| &folder.path);
    found.sort_by_key(|folder| std::cmp::Reverse(folder.series));
    found
}

/// The folders in which the game keeps this user's saves, newest series first.
#[must_use]
pub fn save_folders() -> Vec<PathBuf> {
    user_folders(&Files::default(), "saves", &variable).into_iter().map(|folder| folder.path).collect()
}

/// The folders in which a series of the game keeps this user's saves, logs and add-ons.
#[must_use]
pub fn user_data_folders(series: Series) -> Vec<PathBuf> {
    let found = user_folders(&Files::default(), "", &variable).into_iter();
    found.filter(|folder| folder.series == Some(series)).map(|folder| folder.path).collect()
}

/// The user's add-on folder for a series. With several, the first that has one of the `wanted` add-ons.
pub(crate) fn add_on_folder(files: &Files, series: Option<Series>, wanted: &[String]) -> Option<PathBuf> {
    let mut found = user_folders(files, "data/add-ons", &variable);
    found.retain(|folder| series.is_none() || folder.series == series);
    found
        .into_iter()
        .map(|folder| folder.path)
        .min_by_key(|folder| !wanted.iter().any(|id| files.is_folder(&folder.join(id))))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn touch(path: &Path, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[test]
    fn finds_flatpak_steam_macos_and_windows_installs() {
        let home = tempfile::tempdir().unwrap();
        let root = home.path();
        let games = [
            (
                "XDG_DATA_HOME/flatpak/app/org.wesnoth.Wesnoth/x86_64/stable/active/files/share/wesnoth",
                "achievements.cfg",
                "1.18",
            ),
            ("disk two/steamapps/common/wesnoth", "lua/core/wml.lua", "1.16"),
            ("HOME/Applications/The Battle for Wesnoth.app/Contents/Resources", "achievements.cfg", "1.18"),
            ("ProgramFiles(x86)/Battle for Wesnoth 1.14.17", "_main.cfg", "1.14"),
            ("ProgramFiles/Battle for Wesnoth 1.19.4", "achievements.cfg", "1.20"),
            ("SteamPath/steamapps/common/wesnoth", "gui/themes/default.cfg", "1.20"),
        ];
        for (game, mark, _) in games {
            touch(&root.join(game).join("data/core/units.cfg"), "");
            touch(&root.join(game).join("data").join(mark), "");
        }
        let library = format!("\t\t\"path\"\t\t\"{}\"\n", root.join("disk two").display());
        touch(&root.join("HOME/.steam/steam/steamapps/libraryfolders.vdf"), &library);

        let found = find_installs(&Files::default(), &|name| Some(root.join(name)));
        for (game, _, series) in games {
            assert!(
                found.contains(&Install {
                    data: root.join(game).join("data"),
                    series: Series::of(series),
                    files: Files::default()
                }),
                "{game}"
            );
        }
        assert!(found.is_sorted_by(|a, b| a.series >= b.series));
    }

    #[test]
    fn finds_save_folders_newest_first() {
        let home = tempfile::tempdir().unwrap();
        let folders = [
            "Documents/My Games/Wesnoth1.22",
            "USERPROFILE/Documents/My Games/Wesnoth1.20",
            "HOME/.var/app/org.wesnoth.Wesnoth/data/wesnoth/1.18",
            "HOME/.config/wesnoth-1.16",
            "HOME/Library/Application Support/Wesnoth_1.14",
        ]
        .map(|folder| home.path().join(folder).join("saves"));
        for folder in &folders {
            touch(&folder.join("save.gz"), "");
        }
        let found = user_folders(&Files::default(), "saves", &|name| Some(home.path().join(name)));
        assert_eq!(found.into_iter().map(|folder| folder.path).collect::<Vec<_>>(), folders);
    }
}
