//! The map and its terrain.

use std::collections::HashMap;
use std::ops::Range;

use warcouncil_tactics::ranges::{PERCENT, SIGNED};
use warcouncil_tactics::{Board, Footing, Hex, MAX_BOARD_SIDE, SetupError, Terrain, TerrainId};

use crate::node::Node;
use crate::rules::note;
use crate::{ErrorKind, Expected, Name};

const MAX_TERRAINS: usize = 2000;

/// The board, and what units need to know about its terrain.
pub struct Map {
    pub board: Board,
    /// For each terrain, the names by which the file may refer to it.
    pub names: Vec<Vec<String>>,
    /// How a unit fares on each terrain unless its type says otherwise.
    pub footing: Vec<Footing>,
    /// Where each side starts, from side 1, if the map marks it.
    pub starts: Vec<Option<Hex>>,
}

impl Map {
    /// A map drawn with the symbols of the file's own `terrain`.
    pub fn drawn(source: &str, drawing: Node<'_>, terrain: Node<'_>) -> Option<Self> {
        let mut map = Self {
            board: Board::new(0, 0, Vec::new(), Vec::new()),
            names: Vec::new(),
            footing: Vec::new(),
            starts: Vec::new(),
        };
        let entries = terrain.entries();
        if entries.len() > MAX_TERRAINS {
            return terrain.fail(ErrorKind::OutOfRange { key: "terrain".into(), min: 1, max: MAX_TERRAINS as i32 });
        }
        for (_, node) in entries {
            map.add_terrain(node);
        }
        let symbols: HashMap<&str, TerrainId> =
            map.board.terrains.iter().zip(0..).map(|(terrain, id)| (terrain.code.as_str(), TerrainId(id))).collect();
        let rows = rows(source, drawing)?;
        let cell = |(symbol, span): &(&str, Range<usize>)| {
            symbols.get(symbol).copied().unwrap_or_else(|| {
                let valid = map.board.terrains.iter().map(|terrain| terrain.code.as_str());
                drawing.reader.unknown_name(span.clone(), Name::Symbol, symbol, valid);
                TerrainId(0)
            })
        };
        map.board.cells = rows.iter().flatten().map(cell).collect();
        (map.board.width, map.board.height) = (rows[0].len() as u32, rows.len() as u32);
        Some(map)
    }

    fn add_terrain(&mut self, node: Node<'_>) {
        let Some(mut fields) = node.fields() else { return };
        let mut terrain = Terrain::new(node.key);
        fields.update("symbol", &mut terrain.code, |node| match node.text()? {
            symbol if symbol.is_empty() || symbol.contains(is_separator) => node.wrong(Expected::Symbol),
            symbol => Some(symbol.to_owned()),
        });
        if self.board.terrains.iter().any(|other| other.code == terrain.code) {
            node.fail::<()>(ErrorKind::SharedSymbol { symbol: terrain.code.clone() });
        }
        fields.update("name", &mut terrain.name, Node::label);
        fields.update("class", &mut terrain.class, Node::string);
        fields.update("village", &mut terrain.village, Node::flag);
        fields.update("castle", &mut terrain.castle, Node::flag);
        fields.update("keep", &mut terrain.keep, Node::flag);
        terrain.colour = fields.get("colour").and_then(Node::colour);
        terrain.heals = fields.int("heals", SIGNED).unwrap_or(0);
        terrain.light = fields.int("light", PERCENT).unwrap_or(0);
        terrain.light_limit = fields.int("light_limit", PERCENT);
        terrain.notes = fields.each("unmodelled", note);
        let mut footing = Footing::new(fields.get("cost").and_then(cost).unwrap_or(1), 0);
        fields.update("defence", &mut footing.defence, defence);
        fields.update("vision_cost", &mut footing.vision_cost, cost);
        self.names.push(vec![terrain.class.clone(), node.key.to_owned()]);
        self.footing.push(footing);
        self.board.terrains.push(terrain);
    }

    /// The terrains that go by `name`, which stands at `span` in `node`'s file.
    pub fn called(&self, name: &str, span: Range<usize>, node: Node<'_>) -> Vec<TerrainId> {
        node.reader.spend(self.names.len() / 8);
        let matching = self.names.iter().zip(0..).filter(|(names, _)| names.iter().any(|known| known == name));
        let found: Vec<TerrainId> = matching.map(|(_, id)| TerrainId(id)).collect();
        if found.is_empty() {
            let mut valid: Vec<&str> = self.names.iter().flatten().map(String::as_str).collect();
            valid.sort_unstable();
            valid.dedup();
            node.reader.unknown_name(span, Name::Terrain, name, valid.into_iter());
        }
        found
    }
}

/// A number of moves, or `"impassable"`.
pub fn cost(node: Node<'_>) -> Option<u8> {
    if node.raw().is_str() {
        return node.choice(&[("impassable", Footing::IMPASSABLE.cost)]);
    }
    node.int(1..=99).map(|cost| cost as u8)
}

pub fn defence(node: Node<'_>) -> Option<u8> {
    node.int(0..=100).map(|percent| percent as u8)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

type Row<'a> = Vec<(&'a str, Range<usize>)>;

/// The symbols of a drawing, row by row, each with its place in `source`. There is at least one, and no row is short.
pub fn rows<'a>(source: &str, drawing: Node<'a>) -> Option<Vec<Row<'a>>> {
    let span = drawing.span();
    let quotes =
        if source[span.clone()].starts_with("\"\"\"") || source[span.clone()].starts_with("'''") { 3 } else { 1 };
    // Escapes make the text differ from its source; a symbol that is not found next gets the place of the whole map.
    let mut rest = &source[span.start + quotes.min(span.len())..span.end];
    let mut locate = |symbol: &str| match rest.trim_start_matches(is_separator).strip_prefix(symbol) {
        Some(after) => {
            rest = after;
            span.end - after.len() - symbol.len()..span.end - after.len()
        }
        None => {
            rest = "";
            span.clone()
        }
    };
    let most = MAX_BOARD_SIDE as usize;
    let mut rows: Vec<Row<'a>> = Vec::new();
    for line in drawing.text()?.lines().filter(|line| !line.chars().all(is_separator)).take(most + 1) {
        let symbols = line.split(is_separator).filter(|symbol| !symbol.is_empty());
        let row: Row<'a> = symbols.take(most + 1).map(|symbol| (symbol, locate(symbol))).collect();
        if let Some(expected) = rows.first().map(Vec::len).filter(|&expected| expected != row.len()) {
            let kind = ErrorKind::RaggedMap { row: rows.len() + 1, found: row.len(), expected };
            drawing.reader.report(row[0].1.start..row[row.len() - 1].1.end, kind);
            return None;
        }
        rows.push(row);
    }
    let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
    if width == 0 || width.max(height) > most {
        return drawing.fail(ErrorKind::Setup(SetupError::BoardSize { width: width as u32, height: height as u32 }));
    }
    Some(rows)
}
