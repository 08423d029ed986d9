//! The game's data: unit types, terrain and colours, from core, a campaign and add-ons.

use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use warcouncil_wml::{ErrorKind, Files, Node, Preprocessor};

use crate::files::{entries, text_or_empty};
use crate::install::{add_on_folder, installs_in};
use crate::terrain::TerrainTypes;
use crate::unit::UnitTypes;
use crate::values::list;
use crate::{Error, Install, Series};

/// Where to find the game's files. The default looks in the usual places.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The game's `data` folder, or the folder that holds it.
    pub data: Option<PathBuf>,
    /// Whether to accept `data` when it is of another version than the save. Every answer then has a warning.
    pub any_version: bool,
    /// The folder that holds the user's add-ons.
    pub add_ons: Option<PathBuf>,
    /// What every path refers to, those of saves and maps too. The default is the disk.
    pub files: Files,
}

/// Which data a game uses. The default is the core of the newest install.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Content {
    /// The series whose data is needed; `None` if any will do.
    pub series: Option<Series>,
    /// The preprocessor's symbols. Those of a campaign, such as `CAMPAIGN_HEIR_TO_THE_THRONE`, bring in its data.
    pub defines: Vec<String>,
    /// The folder names of the add-ons to read, if they are installed.
    pub add_ons: Vec<String>,
    /// Whether to read the other installed add-ons too, passing over any that is broken.
    pub all_add_ons: bool,
}

/// Unit types and terrain, ready to build positions from. It can be shared between threads and between saves.
#[derive(Debug)]
pub struct GameData {
    install: Install,
    add_ons: Option<PathBuf>,
    pub(crate) units: UnitTypes,
    pub(crate) terrains: TerrainTypes,
    /// The colours of each `[color_range]`: the average, the highlight, the shade, and the one for the minimap.
    colours: FxHashMap<String, Vec<[u8; 3]>>,
    image_folders: Vec<PathBuf>,
    /// The `[lua]` tags at the top of campaigns and add-ons, which run in every game.
    pub(crate) lua: Vec<Node>,
    /// The ids of the campaigns and add-ons that were read.
    pub(crate) sources: Vec<String>,
}

/// The parts of core that hold rules. The rest, mostly terrain graphics, would take far longer to expand.
const CORE: &[&str] = &["core/macros", "core/terrain.cfg", "core/units.cfg", "core/team-colors.cfg"];
/// What defines the other macros that campaigns and add-ons call.
const MORE_MACROS: &[&str] = &["themes", "core/terrain-graphics", "core/editor", "multiplayer/eras.cfg"];

fn holds_rules(parents: &[&str], tag: &str) -> bool {
    match parents {
        [] => matches!(tag, "units" | "terrain_type" | "color_range" | "binary_path" | "campaign" | "lua"),
        ["campaign" | "lua"] => false,
        [.., "unit_type" | "male" | "female" | "variation"] => {
            !tag.ends_with("_anim") && !matches!(tag, "animation" | "defend" | "death" | "special_note")
        }
        _ => true,
    }
}

impl GameData {
    /// Finds and reads the data.
    pub fn load(content: &Content, options: &Options) -> Result<Self, Error> {
        let install = choose_install(content.series, options)?;
        let add_ons = options
            .add_ons
            .clone()
            .or_else(|| add_on_folder(&options.files, content.series.or(install.series), &content.add_ons));
        let mut preprocessor = Preprocessor::new_in(options.files.clone(), &install.data);
        if let Some(folder) = &add_ons {
            preprocessor = preprocessor.with_add_ons(folder);
        }
        // The data does not say which release of its series it is. Add-ons ask for "at least", so claim a late one.
        preprocessor.define("WESNOTH_VERSION", &format!("{}.99", install.series.unwrap_or(Series::V1_18)));
        for name in &content.defines {
            preprocessor.define(name, "");
        }

        let mut reader = Reader {
            preprocessor,
            knows_all_macros: false,
            files: &options.files,
            data: &install.data,
            tags: Vec::new(),
            sources: Vec::new(),
        };
        reader.read_all(content, add_ons.as_deref())?;
        let Reader { tags, sources, .. } = reader;
        let mut data = Self {
            install,
            add_ons,
            units: UnitTypes::default(),
            terrains: TerrainTypes::default(),
            colours: FxHashMap::default(),
            image_folders: Vec::new(),
            lua: Vec::new(),
            sources,
        };
        data.image_folders.push(data.install.data.join("core/images"));
        for tag in tags {
            data.add(tag);
        }
        Ok(data)
    }

    fn add(&mut self, tag: Node) {
        match tag.name() {
            "units" => self.units.add(tag),
            "terrain_type" => self.terrains.add(tag),
            "lua" => self.lua.push(tag),
            "campaign" => self.sources.push(tag.text("id").to_owned()),
            "color_range" => {
                let colours = list(tag.text("rgb")).filter_map(|hex| u32::from_str_radix(hex, 16).ok());
                let colours = colours.map(u32::to_be_bytes).map(|[_, red, green, blue]| [red, green, blue]);
                self.colours.insert(tag.text("id").to_owned(), colours.collect());
            }
            _ => {
                let path = tag.text("path").trim_start_matches('/');
                let folder = match path.strip_prefix("data/add-ons/") {
                    Some(rest) => self.add_ons.as_ref().and_then(|add_ons| below(add_ons, rest)),
                    None => path.strip_prefix("data/").and_then(|rest| below(&self.install.data, rest)),
                };
                self.image_folders.extend(folder.map(|folder| folder.join("images")));
            }
        }
    }

    /// The copy of the game that the data came from.
    #[must_use]
    pub fn install(&self) -> &Install {
        &self.install
    }

    /// The ids of the unit types, in alphabetical order.
    pub fn unit_types(&self) -> impl Iterator<Item = &str> {
        self.units.ids()
    }

    /// The file of a [`Unit::image`](warcouncil_tactics::Unit::image), if it is installed.
    /// It is always a PNG, WebP or JPEG file inside an `images` folder of the game or of an add-on.
    #[must_use]
    pub fn image_file(&self, image: &str) -> Option<PathBuf> {
        let files = &self.install.files;
        self.image_folders.iter().rev().find_map(|folder| {
            let file = files.canonicalize(&below(folder, image)?).ok()?;
            let is_image =
                matches!(file.extension()?.to_str()?, "png" | "webp" | "jpg" | "jpeg") && files.is_file(&file);
            (is_image && file.starts_with(files.canonicalize(folder).ok()?)).then_some(file)
        })
    }

    /// What a path in the Lua code of a campaign or an add-on refers to. `beside` is the folder of that code.
    pub(crate) fn script_path(&self, text: &str, beside: Option<&Path>) -> Option<PathBuf> {
        match text.strip_prefix('~') {
            Some(rest) => below(self.add_ons.as_ref()?, rest.trim_start_matches('/').strip_prefix("add-ons/")?),
            None if text.starts_with("./") => Some(beside?.join(text)),
            None if text.starts_with("campaigns/") || text.starts_with("modifications/") => {
                below(&self.install.data, text)
            }
            None => None,
        }
    }

    /// The real path of a file, if it is in the game's data folder or the add-on folder.
    pub(crate) fn within_reach(&self, file: &Path) -> Option<PathBuf> {
        let files = &self.install.files;
        let file = files.canonicalize(file).ok()?;
        let mut roots =
            self.add_ons.iter().chain([&self.install.data]).filter_map(|root| files.canonicalize(root).ok());
        roots.any(|root| file.starts_with(root)).then_some(file)
    }

    pub(crate) fn side_colour(&self, id: &str) -> Option<[u8; 3]> {
        self.colours.get(id)?.first().copied()
    }

    pub(crate) fn minimap_colour(&self, id: &str) -> Option<[u8; 3]> {
        self.colours.get(id)?.last().copied()
    }
}

/// `folder/relative`, unless that would leave the folder.
fn below(folder: &Path, relative: &str) -> Option<PathBuf> {
    Path::new(relative).components().all(|part| matches!(part, Component::Normal(_))).then(|| folder.join(relative))
}

fn choose_install(wanted: Option<Series>, options: &Options) -> Result<Install, Error> {
    let install = match &options.data {
        Some(folder) => {
            Install::at_in(&options.files, folder).ok_or_else(|| Error::NotData { folder: folder.clone() })?
        }
        None => {
            let best = installs_in(&options.files)
                .into_iter()
                .min_by_key(|install| wanted.is_some() && install.series != wanted);
            best.ok_or(Error::NoData { wanted })?
        }
    };
    match (wanted, install.series) {
        (Some(wanted), Some(found)) if wanted != found && !(options.any_version && options.data.is_some()) => {
            Err(Error::WrongVersion { wanted, found, folder: install.data })
        }
        _ => Ok(install),
    }
}

/// The folders in `parent` that have a `_main.cfg`, by name.
fn packages(files: &Files, parent: &Path) -> Vec<String> {
    let folders = entries(files, parent).into_iter().filter(|folder| files.is_file(&folder.join("_main.cfg")));
    let mut names: Vec<_> = folders.filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned())).collect();
    names.sort();
    names
}

struct Reader<'a> {
    preprocessor: Preprocessor,
    knows_all_macros: bool,
    files: &'a Files,
    data: &'a Path,
    tags: Vec<Node>,
    sources: Vec<String>,
}

impl Reader<'_> {
    fn read_all(&mut self, content: &Content, add_ons: Option<&Path>) -> Result<(), Error> {
        for include in CORE.iter().filter(|include| self.files.kind(&self.data.join(include)).is_some()) {
            self.tags.extend(read(&mut self.preprocessor, include)?);
        }
        let campaigns = self.campaigns(&content.defines);
        let mut add_ons = add_ons.map(|folder| packages(self.files, folder)).unwrap_or_default();
        add_ons.retain(|id| content.all_add_ons || content.add_ons.contains(id));
        if campaigns.is_empty() && add_ons.is_empty() {
            return Ok(());
        }
        for include in MORE_MACROS.iter().filter(|include| self.files.kind(&self.data.join(include)).is_some()) {
            self.preprocessor.expand(include)?;
        }
        for campaign in campaigns {
            self.tags.extend(read(&mut self.preprocessor, &format!("campaigns/{campaign}"))?);
        }
        // As in the game, no add-on sees the macros of another. Those that the game uses go first, so their types win.
        add_ons.sort_by_key(|id| !content.add_ons.contains(id));
        for id in add_ons {
            match self.add_on(&id) {
                Ok(tags) => self.tags.extend(tags),
                Err(error) if content.add_ons.contains(&id) => return Err(error),
                Err(_) => continue,
            }
            self.sources.push(id);
        }
        Ok(())
    }

    fn add_on(&mut self, id: &str) -> Result<Vec<Node>, Error> {
        let include = format!("~add-ons/{id}");
        let tags = read(&mut self.preprocessor.clone(), &include);
        let lacks_macro = matches!(&tags, Err(Error::Wml(error)) if matches!(*error.kind, ErrorKind::UnknownMacro(_)));
        // An add-on may call any macro of the game, but few call one from the parts that are slow to read.
        if lacks_macro && !self.knows_all_macros {
            self.knows_all_macros = true;
            let mut whole = self.preprocessor.clone();
            if whole.expand("_main.cfg").is_ok() {
                self.preprocessor = whole;
                return self.add_on(id);
            }
        }
        tags
    }

    /// The game's own campaigns that one of the `defines` switches on.
    fn campaigns(&self, defines: &[String]) -> Vec<String> {
        let general = ["MULTIPLAYER", "EASY", "NORMAL", "HARD", "NIGHTMARE"];
        let defines: FxHashSet<_> =
            defines.iter().map(String::as_str).filter(|define| !general.contains(define)).collect();
        let folder = self.data.join("campaigns");
        let mut campaigns = if defines.is_empty() { Vec::new() } else { packages(self.files, &folder) };
        campaigns.retain(|campaign| {
            let main = text_or_empty(self.files, &folder.join(campaign).join("_main.cfg"));
            main.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| defines.contains(word))
        });
        campaigns
    }
}

fn read(preprocessor: &mut Preprocessor, include: &str) -> Result<Vec<Node>, Error> {
    let mut root = preprocessor.expand(include)?.parse_only(&holds_rules)?;
    Ok(std::mem::take(root.children_mut()))
}
