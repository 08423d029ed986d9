//! The map format: rows of terrain codes.

use std::path::Path;

use rustc_hash::FxHashMap;
use warcouncil_tactics::{Hex, MAX_BOARD_SIDE, TerrainId};
use warcouncil_wml::{parse_only, read};

use crate::{Error, MapFault};

/// The most kinds of terrain on one map. Each unit has a table of them all.
pub(crate) const MAX_TERRAINS: usize = 4000;

/// A map as it is written, without its border. [`GameData::board`](crate::GameData::board) gives its codes meaning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) codes: Vec<String>,
    pub(crate) cells: Vec<TerrainId>,
    locations: Vec<(String, Hex)>,
}

impl Map {
    /// A map of these rows of terrain codes, from the top, with no border.
    pub fn new(rows: &[Vec<&str>]) -> Result<Self, MapFault> {
        let columns = rows.first().map_or(0, Vec::len);
        if rows.len().max(columns) > MAX_BOARD_SIDE as usize {
            return Err(MapFault::TooLarge);
        }
        let mut map = Self { width: columns as u32, height: rows.len() as u32, ..Self::default() };
        let mut ids = FxHashMap::default();
        for (y, row) in (1..).zip(rows) {
            if row.len() != columns {
                return Err(MapFault::Ragged { y, found: row.len(), expected: columns });
            }
            for (x, cell) in (1..).zip(row) {
                map.add_cell(x, y, cell, &mut ids)?;
            }
        }
        if map.cells.is_empty() { Err(MapFault::Empty) } else { Ok(map) }
    }

    /// Reads a `.map` file from the disk, or a scenario from the game's editor.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &read(path)?)
    }

    /// Reads the text of a map. Errors call it `name`.
    pub fn parse(name: &Path, text: &str) -> Result<Self, Error> {
        let fault = |fault| Error::Map { file: name.to_owned(), fault };
        if !text.contains("map_data") {
            return Self::from_rows(text).map_err(fault);
        }
        let root = parse_only(text, &|parents, _| parents.is_empty()).map_err(|error| error.in_file(name))?;
        let data = std::iter::once(&root).chain(root.children()).find_map(|tag| tag.get("map_data"));
        Self::from_rows(data.unwrap_or_default()).map_err(fault)
    }

    pub(crate) fn from_rows(text: &str) -> Result<Self, MapFault> {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
        let mut border = 1;
        while let Some(header) = lines.next_if(|line| line.contains('=') && !line.contains(',')) {
            if header.replace(' ', "") == "border_size=0" {
                border = 0;
            }
        }
        let most = MAX_BOARD_SIDE as usize + 2 * border;
        let rows: Vec<_> = lines.take(most + 1).map(|row| row.strip_suffix(',').unwrap_or(row)).collect();
        let columns = rows.first().map_or(0, |row| row.split(',').count());
        if rows.len().max(columns) > most {
            return Err(MapFault::TooLarge);
        }
        let inner = |size: usize| size.saturating_sub(2 * border) as u32;
        let mut map = Self { width: inner(columns), height: inner(rows.len()), ..Self::default() };
        let mut ids = FxHashMap::default();
        for (y, row) in (1 - border..).zip(rows) {
            let found = row.split(',').count();
            for (x, cell) in (1 - border..).zip(row.split(',').take(columns)) {
                map.add_cell(x, y, cell.trim(), &mut ids)?;
            }
            if found != columns {
                return Err(MapFault::Ragged { y, found, expected: columns });
            }
        }
        if map.cells.is_empty() { Err(MapFault::Empty) } else { Ok(map) }
    }

    fn add_cell<'a>(
        &mut self,
        x: usize,
        y: usize,
        cell: &'a str,
        ids: &mut FxHashMap<&'a str, TerrainId>,
    ) -> Result<(), MapFault> {
        let (names, code) = cell.rsplit_once([' ', '\t']).unwrap_or(("", cell));
        let is_layer =
            |layer: &str| (1..=4).contains(&layer.len()) && layer.bytes().all(|byte| byte.is_ascii_graphic());
        if code.split('^').count() > 2 || !code.split('^').all(is_layer) || names.len() > 200 {
            return Err(MapFault::BadCell { x, y, cell: cell[..cell.floor_char_boundary(40)].to_owned() });
        }
        if !(1..=self.width as usize).contains(&x) || !(1..=self.height as usize).contains(&y) {
            return Ok(());
        }
        let id = *ids.entry(code).or_insert_with(|| {
            self.codes.push(code.to_owned());
            TerrainId(self.codes.len() as u16 - 1)
        });
        self.cells.push(id);
        if !names.is_empty() {
            self.locations.push((names.to_owned(), Hex::new(x as i32, y as i32)));
        }
        if self.codes.len() > MAX_TERRAINS { Err(MapFault::TooManyTerrains) } else { Ok(()) }
    }

    /// The number of columns and of rows, without the border.
    #[must_use]
    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The hex that the map marks with `name`: a side's number for its start, or a named location.
    #[must_use]
    pub fn location(&self, name: &str) -> Option<Hex> {
        let marked = self.locations.iter().find(|(names, _)| names.split_ascii_whitespace().any(|other| other == name));
        marked.map(|&(_, hex)| hex)
    }
}
