//! The board as numbered cells, and the distances across it, which are kept from one turn to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warcouncil_tactics::{Footing, Hex, View};

/// An index into the tables of an [`Atlas`]. Those around the edge are off the board.
pub(crate) type Cell = u32;

/// The moves that a cell costs to enter, if it cannot be entered; and a distance, if there is no way.
pub(crate) const BLOCKED: u8 = u8::MAX;
/// The tables of distances are dropped when they pass this many bytes.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ground {
    /// An index into a unit's footing. None off the board and under shroud.
    pub terrain: Option<u16>,
    pub is_village: bool,
    pub is_castle: bool,
    pub is_keep: bool,
    pub heals: i32,
}

/// How one kind of unit gets about: its cost and its chance to be hit on each cell.
pub(crate) struct MoveType {
    footing: Arc<[Footing]>,
    pub costs: Vec<u8>,
    pub exposure: Vec<f32>,
    /// The first movement type with the same costs, whose distances this one shares.
    family: usize,
}

#[derive(Default)]
pub(crate) struct Atlas {
    rows: u32,
    pub ground: Vec<Ground>,
    pub villages: Vec<Cell>,
    pub keeps: Vec<Cell>,
    pub move_types: Vec<MoveType>,
    /// By family of movement type and goal: the moves that it takes to get there from each cell.
    distances: FxHashMap<(usize, Cell), Arc<[u8]>>,
}

impl Atlas {
    /// Makes this the atlas of `view`. What it has worked out is kept if the board is the same.
    pub fn update(&mut self, view: &View) {
        let board = view.board();
        let rows = board.height + 2;
        let mut ground = vec![Ground::default(); ((board.width + 2) * rows) as usize];
        for hex in board.hexes().filter(|&hex| !view.is_shrouded(hex)) {
            let (Some(id), Some(terrain)) = (board.terrain_id(hex), board.terrain(hex)) else { continue };
            ground[(hex.x as u32 * rows + hex.y as u32) as usize] = Ground {
                terrain: Some(id.0),
                is_village: terrain.village,
                is_castle: terrain.castle || terrain.keep,
                is_keep: terrain.keep,
                heals: terrain.heals,
            };
        }
        if (rows, &ground) != (self.rows, &self.ground) {
            let cells = |test: fn(&Ground) -> bool| (0..).zip(&ground).filter(|it| test(it.1)).map(|it| it.0).collect();
            let (villages, keeps) = (cells(|it| it.is_village), cells(|it| it.is_keep));
            *self = Self { rows, ground, villages, keeps, ..Self::default() };
        }
    }

    pub fn cell(&self, hex: Hex) -> Cell {
        hex.x as u32 * self.rows + hex.y as u32
    }

    pub fn hex(&self, cell: Cell) -> Hex {
        Hex::new((cell / self.rows) as i32, (cell % self.rows) as i32)
    }

    pub fn at(&self, cell: Cell) -> Ground {
        self.ground[cell as usize]
    }

    /// The neighbours of a cell on the board, clockwise from the north.
    #[inline]
    pub fn around(&self, cell: Cell) -> [Cell; 6] {
        let lower = 1 - ((cell / self.rows) & 1);
        let (east, west) = (cell + self.rows + lower, cell - self.rows + lower);
        [cell - 1, east - 1, east, cell + 1, west, west - 1]
    }

    pub fn steps_between(&self, one: Cell, other: Cell) -> u32 {
        self.hex(one).distance(self.hex(other))
    }

    /// The index of the movement type of a unit with this footing.
    pub fn move_type(&mut self, footing: &Arc<[Footing]>) -> usize {
        if let Some(known) = self.move_types.iter().position(|move_type| move_type.footing == *footing) {
            return known;
        }
        let on = |ground: &Ground| ground.terrain.map_or(Footing::IMPASSABLE, |id| footing[usize::from(id)]);
        let cost = |footing: Footing| if footing.cost >= Footing::IMPASSABLE.cost { BLOCKED } else { footing.cost };
        let costs: Vec<u8> = self.ground.iter().map(on).map(cost).collect();
        let exposure = self.ground.iter().map(|it| 1.0 - f32::from(on(it).defence.min(100)) / 100.0).collect();
        let family =
            self.move_types.iter().position(|move_type| move_type.costs == costs).unwrap_or(self.move_types.len());
        self.move_types.push(MoveType { footing: footing.clone(), costs, exposure, family });
        self.move_types.len() - 1
    }

    /// The moves from each cell to `goal` on an empty board. The goal itself costs at most one.
    pub fn distances(&mut self, move_type: usize, goal: Cell) -> Arc<[u8]> {
        let key = (self.move_types[move_type].family, goal);
        if let Some(known) = self.distances.get(&key) {
            return known.clone();
        }
        if self.distances.len() * self.ground.len() > MAX_BYTES {
            self.distances.clear();
        }
        let found: Arc<[u8]> = self.flood(&self.move_types[move_type].costs, goal).into();
        self.distances.insert(key, found.clone());
        found
    }

    /// Dijkstra's algorithm backwards, with a bucket for each distance.
    fn flood(&self, costs: &[u8], goal: Cell) -> Vec<u8> {
        let mut distances = vec![BLOCKED; costs.len()];
        let mut buckets = vec![Vec::new(); BLOCKED.into()];
        distances[goal as usize] = 0;
        buckets[0].push(goal);
        for distance in 0..BLOCKED {
            for cell in std::mem::take(&mut buckets[usize::from(distance)]) {
                let further = distance.saturating_add(if cell == goal { 1 } else { costs[cell as usize] });
                for near in self.around(cell) {
                    if costs[near as usize] != BLOCKED && further < distances[near as usize] {
                        distances[near as usize] = further;
                        buckets[usize::from(further)].push(near);
                    }
                }
            }
        }
        distances
    }
}
