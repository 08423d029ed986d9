//! The map and its kinds of terrain.

use super::Note;
use crate::Hex;

/// An index into [`Board::terrains`], and into each unit's [`footing`](super::Unit::footing).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TerrainId(pub u16);

/// One kind of hex. Mixed terrain, such as forest on hills, is a kind of its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// How the map spells it, such as `Hh^Fp`.
    pub code: String,
    /// Its name, for display.
    pub name: String,
    /// The plain terrain that it most resembles, for display: `flat`, `forest`, `deep_water` and so on.
    pub class: String,
    /// Its colour on a map, as red, green and blue.
    pub colour: Option<[u8; 3]>,
    /// Whether it is a village.
    pub village: bool,
    /// Whether new units can be placed on it.
    pub castle: bool,
    /// Whether a leader can recruit from it. A keep is part of its castle.
    pub keep: bool,
    /// The hit points that it restores each turn. Terrain that heals also cures poison.
    pub heals: i32,
    /// What it adds to the lawful bonus.
    pub light: i32,
    /// The bonus beyond which its light has no effect: a ceiling if `light` is positive, else a floor. Default:
    /// `light`.
    pub light_limit: Option<i32>,
    /// Rules of this terrain that are not modelled.
    pub notes: Vec<Note>,
}

impl Terrain {
    /// Plain terrain whose code, name and class are all `name`.
    #[must_use]
    pub fn new(name: &str) -> Self {
        Self { code: name.into(), name: name.into(), class: name.into(), ..Self::default() }
    }
}

/// A rectangular map, without a border.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Board {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The kinds of terrain.
    pub terrains: Vec<Terrain>,
    /// The terrain of each hex, row by row from the top left.
    pub cells: Vec<TerrainId>,
}

impl Board {
    /// A board from its terrain, row by row.
    #[must_use]
    pub fn new(width: u32, height: u32, terrains: Vec<Terrain>, cells: Vec<TerrainId>) -> Self {
        Self { width, height, terrains, cells }
    }

    /// A board covered with the first of `terrains`.
    #[must_use]
    pub fn filled(width: u16, height: u16, terrains: Vec<Terrain>) -> Self {
        let cells = vec![TerrainId(0); usize::from(width) * usize::from(height)];
        Self::new(width.into(), height.into(), terrains, cells)
    }

    /// Whether the hex is on the board.
    #[must_use]
    pub fn contains(&self, hex: Hex) -> bool {
        hex.x >= 1 && hex.y >= 1 && hex.x as u32 <= self.width && hex.y as u32 <= self.height
    }

    /// Every hex, row by row.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        let width = self.width as i32;
        (1..=self.height as i32).flat_map(move |y| (1..=width).map(move |x| Hex::new(x, y)))
    }

    /// Which terrain a hex has.
    #[must_use]
    pub fn terrain_id(&self, hex: Hex) -> Option<TerrainId> {
        self.cells.get(self.index(hex)?).copied()
    }

    /// The terrain of a hex.
    #[must_use]
    pub fn terrain(&self, hex: Hex) -> Option<&Terrain> {
        self.terrains.get(usize::from(self.terrain_id(hex)?.0))
    }

    /// Changes the terrain of a hex.
    ///
    /// # Panics
    /// If the hex is off the board.
    pub fn set(&mut self, hex: Hex, terrain: TerrainId) {
        let index = self.index(hex).expect("the hex is on the board");
        self.cells[index] = terrain;
    }

    fn index(&self, hex: Hex) -> Option<usize> {
        self.contains(hex).then(|| (hex.y as usize - 1) * self.width as usize + hex.x as usize - 1)
    }
}
