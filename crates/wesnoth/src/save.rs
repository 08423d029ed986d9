//! Saves: what kind a file is, which data it needs, and its position.

mod events;
mod reserves;
mod scenario;
mod side;
mod time;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use warcouncil_tactics::{Hex, Setup};
use warcouncil_wml::{Node, is_compressed, parse_only, unpack};

use crate::effort::{MAX_POSITION, weight};
use crate::values::{Values, list};
use crate::{Content, Error, GameData, Options, Series};

/// The position in a save.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// The position, for [`Position::new`](warcouncil_tactics::Position::new).
    pub setup: Setup,
    /// The version of the game that wrote the save, such as `1.18.5`.
    pub version: String,
    /// The same in all saves of one scenario as it was played once. None if the save has no random seed to tell by.
    pub id: Option<String>,
    /// The data that the position was built from.
    pub data: Arc<GameData>,
    /// Units of unknown type that fog hides from the side to move. To fail at once would give them away, so each
    /// is in `setup` as a stand-in. A question asked by somebody who sees one of these hexes should get its error.
    pub unreadable: Vec<(Hex, Error)>,
}

/// Whether the bytes are meant as a Wesnoth save, of any kind and even a damaged one, and not as some other text.
#[must_use]
pub fn is_save(bytes: &[u8]) -> bool {
    const MARKS: &[&str] =
        &["campaign_type=", "[/multiplayer]", "[snapshot]", "[replay_start]", "[replay]", "[carryover_sides_start]"];
    if is_compressed(bytes) {
        return true;
    }
    let head = warcouncil_text::decode(&bytes[..bytes.len().min(1 << 20)]).text;
    let head = head.replace(|c: char| matches!(c, '\0' | ' ' | '\t') || !c.is_ascii(), "");
    head.split(['\n', '\r']).any(|line| MARKS.iter().any(|mark| line.starts_with(mark)))
}

/// Reads a save, and the data that it needs.
pub fn load(path: &Path, options: &Options) -> Result<Game, Error> {
    load_bytes(path, &options.files.read_bytes(path)?, options)
}

/// Like [`load`], for a save that is in memory. Errors call it `name`.
pub fn load_bytes(name: &Path, bytes: &[u8], options: &Options) -> Result<Game, Error> {
    let save = Save::from_bytes(name, bytes)?;
    let options = options_for(name, options);
    let mut content = save.content();
    let game = save.game(Arc::new(GameData::load(&content, &options)?));
    match &game {
        Ok(Game { unreadable, .. }) if !unreadable.is_empty() => {}
        Err(Error::UnknownUnitType { .. } | Error::UnknownTerrain { .. }) => {}
        _ => return game,
    }
    // A save does not list the add-ons that its add-ons depend on.
    content.all_add_ons = true;
    save.game(Arc::new(GameData::load(&content, &options)?))
}

/// A save that lies in the game's own folder for saves has its add-ons beside it.
pub(crate) fn options_for(name: &Path, options: &Options) -> Options {
    let beside = || {
        let file = std::path::absolute(name).ok()?;
        Some(file.parent().filter(|saves| saves.ends_with("saves"))?.with_file_name("data/add-ons"))
    };
    let add_ons = options.add_ons.clone().or_else(|| beside().filter(|folder| options.files.is_folder(folder)));
    Options { add_ons, ..options.clone() }
}

/// A save with a position in it, before the game's data is applied.
#[derive(Clone, Debug)]
pub struct Save {
    pub(crate) file: PathBuf,
    /// The top of the file, without the snapshot.
    pub(crate) header: Node,
    pub(crate) snapshot: Node,
}

/// Most of a save is its history, which is checked but not built.
pub(crate) fn bears_on_position(parents: &[&str], tag: &str) -> bool {
    match parents {
        [] => tag != "statistics",
        ["snapshot"] => {
            matches!(
                tag,
                "side"
                    | "time"
                    | "time_area"
                    | "tunnel"
                    | "modify_unit_type"
                    | "event"
                    | "lua"
                    | "menu_item"
                    | "variables"
            )
        }
        ["snapshot", "side"] => matches!(tag, "unit" | "village" | "fog_override"),
        ["snapshot", "side", "unit"] => tag != "ai",
        ["snapshot", "side", "unit", "variables", _] => false,
        ["snapshot", "event", .., "unit"] | ["snapshot", "lua"] | ["snapshot", "variables", _] => false,
        ["snapshot", ..] => tag != "animation" && !tag.ends_with("_anim"),
        ["multiplayer"] => tag == "addon",
        ["replay"] | ["replay_start"] => matches!(tag, "command" | "side"),
        _ => false,
    }
}

impl Save {
    /// Reads a gzip, bzip2 or plain save. Errors call it `name`. A replay or a start-of-scenario save is an error.
    pub fn from_bytes(name: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let header = unpack(bytes).and_then(|text| parse_only(&text, &bears_on_position));
        let (mut header, file) = (header.map_err(|error| error.in_file(name))?, name.to_owned());
        if weight(&header) > MAX_POSITION {
            return Err(Error::TooMany { file, what: "bytes in the position", most: MAX_POSITION });
        }
        let has_position = |tag: &Node| tag.name() == "snapshot" && tag.child("side").is_some();
        if let Some(index) = header.children().iter().position(has_position) {
            let snapshot = header.children_mut().remove(index);
            header.children_mut().retain(|tag| tag.name() == "multiplayer");
            Ok(Self { file, header, snapshot })
        } else if header.all("replay").chain(header.all("replay_start")).any(|tag| !tag.children().is_empty()) {
            Err(Error::Replay { file })
        } else if header.child("carryover_sides_start").is_some() {
            Err(Error::StartOfScenario { file })
        } else {
            Err(Error::NotASave { file })
        }
    }

    /// The version of the game that wrote it, such as `1.18.5`.
    #[must_use]
    pub fn version(&self) -> &str {
        self.header.text("version")
    }

    /// The data that it needs. Saves with equal content can share one [`GameData`].
    #[must_use]
    pub fn content(&self) -> Content {
        let keys =
            ["difficulty", "campaign_define", "campaign_extra_defines", "scenario_define", "era_define", "mod_defines"];
        let mut defines: Vec<_> =
            keys.into_iter().flat_map(|key| list(self.header.text(key))).map(String::from).collect();
        if self.header.text("campaign_type") == "multiplayer" {
            defines.push("MULTIPLAYER".into());
        }
        let series = if self.is_self_contained() { None } else { Series::of(self.version()) };
        Content {
            series,
            defines,
            add_ons: self.add_ons().map(|tag| tag.text("id").to_owned()).collect(),
            all_add_ons: false,
        }
    }

    /// Builds the position.
    pub fn game(&self, data: Arc<GameData>) -> Result<Game, Error> {
        let (mut save, mut allowance) = (Cow::Borrowed(self), MAX_POSITION);
        let registry = &data.units.registry;
        if !registry.is_empty() && !registry.expand(&mut save.to_mut().snapshot, &mut allowance) {
            return Err(self.too_many("bytes in the position", MAX_POSITION));
        }
        let (setup, unreadable) = scenario::read(&save, &data)?;
        let id = self.snapshot.filled("random_seed").map(|seed| format!("{seed} {}", self.snapshot.text("id")));
        Ok(Game { setup, id, version: self.version().to_owned(), data, unreadable })
    }

    /// Up to 1.14, a saved unit states all that it is.
    fn is_self_contained(&self) -> bool {
        Series::of(self.version()).is_some_and(|series| series < Series::V1_16)
    }

    fn add_ons(&self) -> impl Iterator<Item = &Node> {
        self.header
            .all("multiplayer")
            .flat_map(|tag| tag.all("addon"))
            .filter(|tag| !matches!(tag.text("id"), "" | "mainline"))
    }

    /// Where something that `data` lacks should come from: the content that the save names and `data` has not read,
    /// or else all that it names.
    pub(crate) fn add_ons_to_install(&self, data: &GameData) -> Vec<String> {
        let mut named: Vec<_> = self.add_ons().map(|tag| tag.text("id")).collect();
        if named.is_empty() {
            named.extend(self.header.filled("campaign"));
            named.extend(self.header.filled("era_id").filter(|era| !era.starts_with("era_")));
        }
        let is_missing = |id: &&str| !data.sources.iter().any(|source| source == id);
        if named.iter().any(is_missing) {
            named.retain(is_missing);
        }
        named.into_iter().take(20).map(String::from).collect()
    }

    fn bad_value(&self, tag: &Node, key: &str) -> Error {
        let value = tag.text(key);
        let value = value[..value.floor_char_boundary(60)].to_owned();
        Error::BadValue { file: self.file.clone(), line: tag.line(), tag: tag.name().into(), key: key.into(), value }
    }

    /// A number that may be absent, but not malformed.
    fn number<T: TryFrom<i32>>(&self, tag: &Node, key: &str) -> Result<Option<T>, Error> {
        let number = |_| tag.int(key).and_then(|number| number.try_into().ok()).ok_or_else(|| self.bad_value(tag, key));
        tag.filled(key).map(number).transpose()
    }

    pub(crate) fn too_many(&self, what: &'static str, most: usize) -> Error {
        Error::TooMany { file: self.file.clone(), what, most }
    }
}
