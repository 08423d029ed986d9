//! Positions that borrow Wesnoth's terrain, maps and unit types.

use std::path::PathBuf;
use std::sync::Arc;

use warcouncil_tactics::{Board, Footing, Hex, MAX_SIDES, SideId, Unit};
use warcouncil_wesnoth::{Content, Error, GameData, Recruit, Series};

use crate::map::{Map, rows};
use crate::node::Node;
use crate::units::{Choices, UnknownType};
use crate::{ErrorKind, Expected, Name, Options};

pub struct Game {
    pub data: Arc<GameData>,
}

impl Game {
    /// The game's data for the series that `wanted` names, or else the newest. `asker` is the key that calls for it.
    pub fn load(wanted: Option<Node<'_>>, asker: Node<'_>, options: &Options) -> Option<Self> {
        let mut content = Content::default();
        if let Some(node) = wanted {
            content.series = Some(node.raw().as_str().and_then(Series::of).or_else(|| node.wrong(Expected::Version))?);
        }
        Some(Self { data: Arc::new(checked(asker, GameData::load(&content, &options.wesnoth))?) })
    }

    /// The `.map` file that `node` names, and its path.
    pub fn map_file(&self, node: Node<'_>, options: &Options) -> Option<(Map, PathBuf)> {
        let path = options.folder.as_ref().or_else(|| node.fail(ErrorKind::NoFolder))?.join(node.text()?);
        let text = checked(node, options.wesnoth.files.read_text(&path).map_err(Error::from))?;
        let map = checked(node, warcouncil_wesnoth::Map::parse(&path, &text))?;
        Some((self.with_terrain(&map), path))
    }

    /// A map drawn with the game's terrain codes. Unlike a `.map` file, it has no border.
    pub fn drawn(&self, source: &str, drawing: Node<'_>) -> Option<Map> {
        let rows = rows(source, drawing)?;
        let codes: Vec<Vec<&str>> = rows.iter().map(|row| row.iter().map(|&(code, _)| code).collect()).collect();
        let map = warcouncil_wesnoth::Map::new(&codes).map_err(|fault| Error::Map { file: "map".into(), fault });
        let map = self.with_terrain(&checked(drawing, map)?);
        // The game's files get a warning for a code that the data lacks. Typed by hand, it is a slip.
        for (at, (code, span)) in map.board.hexes().zip(rows.iter().flatten()) {
            if map.board.terrain(at).is_some_and(|terrain| !terrain.notes.is_empty()) {
                drawing.reader.unknown_name(span.clone(), Name::Terrain, code, std::iter::empty());
            }
        }
        Some(map)
    }

    pub fn unit_types(&self) -> impl Iterator<Item = &str> {
        self.data.unit_types()
    }

    /// A new unit of the type that `name` names. `Ok(None)` is a mistake that has been reported.
    pub fn unit(&self, name: Node<'_>, choices: &Choices<'_>, board: &Board) -> Result<Option<Unit>, UnknownType> {
        let Some(type_id) = name.text() else { return Ok(None) };
        let mut recruit = Recruit::new(type_id);
        recruit.traits = choices.traits.iter().filter_map(|node| node.string()).collect();
        recruit.variation = choices.variation.and_then(Node::string).unwrap_or_default();
        let unit = self.data.unit(&recruit, SideId(1), Hex::new(1, 1), board);
        let to_blame = match &unit {
            Err(Error::UnknownUnitType { .. }) => return Err(UnknownType),
            Err(Error::UnknownOption { name: option, .. }) => {
                let mut chosen = choices.traits.iter().copied().chain(choices.variation);
                chosen.find(|node| node.raw().as_str() == Some(option))
            }
            _ => None,
        };
        Ok(checked(to_blame.unwrap_or(name), unit))
    }

    fn with_terrain(&self, map: &warcouncil_wesnoth::Map) -> Map {
        let board = self.data.board(map);
        let names = board.terrains.iter().map(|terrain| vec![terrain.class.clone(), terrain.code.clone()]).collect();
        let starts: Vec<Option<Hex>> = (1..=MAX_SIDES).map(|side| map.location(&side.to_string())).collect();
        Map { footing: vec![Footing::IMPASSABLE; board.terrains.len()], names, board, starts }
    }
}

fn checked<T>(node: Node<'_>, result: Result<T, Error>) -> Option<T> {
    result.map_or_else(|error| node.fail(ErrorKind::Wesnoth(Box::new(error))), Some)
}
