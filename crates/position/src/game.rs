//! Positions that borrow Wesnoth's terrain, maps and unit types.

use std::path::PathBuf;

use warcouncil_tactics::{Footing, Hex, MAX_SIDES};
use warcouncil_wesnoth::{Content, GameData, Series};

use crate::map::{Map, rows};
use crate::node::Node;
use crate::{ErrorKind, Expected, Name, Options};

/// The game's data for the series that `wanted` names, or else the newest. `asker` is the key that calls for it.
pub fn data(wanted: Option<Node<'_>>, asker: Node<'_>, options: &Options) -> Option<GameData> {
    let mut content = Content::default();
    if let Some(node) = wanted {
        content.series = Some(node.raw().as_str().and_then(Series::of).or_else(|| node.wrong(Expected::Version))?);
    }
    checked(asker, GameData::load(&content, &options.wesnoth))
}

pub fn checked<T>(node: Node<'_>, result: Result<T, warcouncil_wesnoth::Error>) -> Option<T> {
    result.map_or_else(|error| node.fail(ErrorKind::Wesnoth(Box::new(error))), Some)
}

/// The `.map` file that `node` names, and its path.
pub fn map_file(node: Node<'_>, data: &GameData, options: &Options) -> Option<(Map, PathBuf)> {
    let path = options.folder.as_ref().or_else(|| node.fail(ErrorKind::NoFolder))?.join(node.text()?);
    let map = checked(node, warcouncil_wesnoth::Map::read(&path))?;
    Some((with_game_terrain(&map, data), path))
}

/// A map drawn with the game's terrain codes. Unlike a `.map` file, it has no border.
pub fn drawn(source: &str, drawing: Node<'_>, data: &GameData) -> Option<Map> {
    let rows = rows(source, drawing)?;
    let border = vec!["Gg"; rows[0].len() + 2].join(",");
    let lines =
        rows.iter().map(|row| format!("Gg,{}Gg\n", row.iter().map(|(code, _)| format!("{code},")).collect::<String>()));
    let text = format!("{border}\n{}{border}\n", lines.collect::<String>());
    let map = with_game_terrain(&checked(drawing, warcouncil_wesnoth::Map::parse("map".as_ref(), &text))?, data);
    // The game's files get a warning for a code that the data lacks. Typed by hand, it is a slip.
    for (at, (code, span)) in map.board.hexes().zip(rows.iter().flatten()) {
        if map.board.terrain(at).is_some_and(|terrain| !terrain.notes.is_empty()) {
            drawing.reader.unknown_name(span.clone(), Name::Terrain, code, std::iter::empty());
        }
    }
    Some(map)
}

fn with_game_terrain(map: &warcouncil_wesnoth::Map, data: &GameData) -> Map {
    let board = data.board(map);
    let names = board.terrains.iter().map(|terrain| vec![terrain.class.clone(), terrain.code.clone()]).collect();
    let starts: Vec<Option<Hex>> = (1..=MAX_SIDES).map(|side| map.location(&side.to_string())).collect();
    Map { footing: vec![Footing::IMPASSABLE; board.terrains.len()], names, board, starts }
}
