//! Why a save, a map or the game's data could not be read.

use std::path::PathBuf;

use warcouncil_tactics::MAX_BOARD_SIDE;

use crate::map::MAX_TERRAINS;
use crate::{Series, Stop};

/// Why a save, a map or the game's data could not be read. `file` is the save or the map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A file cannot be opened or is not valid WML.
    #[error(transparent)]
    Wml(#[from] warcouncil_wml::Error),
    #[error("{}: this is not a Wesnoth save: it has no [snapshot] with sides", file.display())]
    NotASave { file: PathBuf },
    #[error(
        "{}: this is a replay, which holds moves but no position; use a turn's autosave (Auto-Save in its name), \
         or save the game while the replay shows the moment that you want",
        file.display()
    )]
    Replay { file: PathBuf },
    #[error(
        "{}: this is a start-of-scenario save, which has no map yet; use a turn's autosave (Auto-Save in its name), \
         or load it in the game and save again",
        file.display()
    )]
    StartOfScenario { file: PathBuf },
    /// No install was found. `wanted` is the series of the save, if it needs a particular one.
    #[error(
        "the data of Wesnoth{} was not found; install the game, or name its data folder with --data or WESNOTH_DATA",
        wanted.map(|series| format!(" {series}")).unwrap_or_default()
    )]
    NoData { wanted: Option<Series> },
    #[error("{}: this is not Wesnoth's data folder: it has no core/units.cfg", folder.display())]
    NotData { folder: PathBuf },
    #[error(
        "this needs the data of Wesnoth {wanted}, but {} is that of {found}, whose units differ; \
         install {wanted}, or choose a data folder with --data",
        folder.display()
    )]
    WrongVersion { wanted: Series, found: Series, folder: PathBuf },
    /// `add_ons` are the campaign and add-ons that the save names, those that are not installed if there are any.
    #[error(
        "the unit type {type_id:?} is not in the game's data{}{}",
        if add_ons.is_empty() { String::new() } else { format!("; install the add-on {}", add_ons.join(", ")) },
        suggestion(closest)
    )]
    UnknownUnitType { type_id: String, add_ons: Vec<String>, closest: Option<String> },
    #[error(
        "the terrain {code:?} is not in the game's data{}",
        if add_ons.is_empty() { String::new() } else { format!("; install the add-on {}", add_ons.join(", ")) }
    )]
    UnknownTerrain { code: String, add_ons: Vec<String> },
    /// A trait or variation that the unit type does not have.
    #[error("the unit type {type_id:?} has no trait or variation {name:?}{}", suggestion(closest))]
    UnknownOption { type_id: String, name: String, closest: Option<String> },
    /// `line` is that of the tag that holds the key.
    #[error("{}:{line}: [{tag}] cannot have {key}={value:?}", file.display())]
    BadValue { file: PathBuf, line: u32, tag: String, key: String, value: String },
    #[error("{}: there are more than {most} {what}", file.display())]
    TooMany { file: PathBuf, what: &'static str, most: usize },
    /// Not even the first turn of a replay can be shown.
    #[error("{}: the replay cannot be followed: {stop}", file.display())]
    Unplayable { file: PathBuf, stop: Box<Stop> },
    #[error("{}: {fault}", file.display())]
    Map { file: PathBuf, fault: MapFault },
}

/// What is wrong with a map. `x` and `y` are the game's coordinates, in which the border is row and column 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MapFault {
    #[error("the map is empty: it has no cell inside its border")]
    Empty,
    #[error(
        "map cell {x},{y} is {cell:?}, which is not a terrain code such as Gg or Hh^Fp (4 characters a layer at most)"
    )]
    BadCell { x: usize, y: usize, cell: String },
    #[error("map row {y} has {found} cells, but the first row has {expected}")]
    Ragged { y: usize, found: usize, expected: usize },
    #[error("the map is more than {MAX_BOARD_SIDE} hexes wide or high")]
    TooLarge,
    #[error("the map has more than {MAX_TERRAINS} kinds of terrain")]
    TooManyTerrains,
}

fn suggestion(closest: &Option<String>) -> String {
    closest.as_ref().map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}

/// Sorts the names first, so that the order of a hash map never decides between equally near ones.
pub(crate) fn closest_of_unordered<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    warcouncil_text::closest(name, known.collect::<std::collections::BTreeSet<_>>())
}
