//! Who stands where. A board state is cheap to copy and to change, which is how moves are tried.

use std::sync::Arc;

use crate::facts::UnitFacts;
use crate::grid::Cell;
use crate::tables::Tables;
use crate::{Error, Hex, SideId, Status, Statuses, Unit};

/// An index into [`BoardState::pieces`].
pub(crate) type PieceId = u16;

const NOBODY: PieceId = PieceId::MAX;

/// The part of a unit that changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// The index of its unit in the setup.
    pub index: u16,
    pub side: SideId,
    pub cell: Cell,
    pub hp: i32,
    pub moves: i32,
    pub attacks_left: i32,
    pub statuses: Statuses,
}

impl Piece {
    pub fn is(&self, status: Status) -> bool {
        self.statuses.has(status)
    }
}

/// Who owns which village.
#[derive(Clone, Debug)]
pub(crate) struct Villages {
    by_side: Vec<Vec<Cell>>,
    /// For each cell, the number of its owner, or 0.
    owners: Vec<u8>,
}

impl Villages {
    /// The villages of the setup that `known` accepts. The last side to claim one has it.
    pub fn new(tables: &Tables, known: impl Fn(SideId, Cell) -> bool) -> Self {
        let mut villages =
            Self { by_side: vec![Vec::new(); tables.setup.sides.len()], owners: vec![0; tables.grid.len()] };
        for (id, side) in tables.sides().zip(&tables.setup.sides) {
            let cells = side.villages.iter().filter_map(|&hex| tables.grid.cell(hex));
            for cell in cells.filter(|&cell| tables.is_village(cell) && known(id, cell)) {
                villages.give(cell, id);
            }
        }
        villages
    }

    pub fn owner(&self, cell: Cell) -> Option<SideId> {
        Some(self.owners[cell as usize]).filter(|&number| number > 0).map(SideId)
    }

    pub fn of(&self, side: SideId) -> &[Cell] {
        &self.by_side[side.index()]
    }

    fn give(&mut self, cell: Cell, side: SideId) {
        if let Some(loser) = self.owner(cell) {
            self.by_side[loser.index()].retain(|&other| other != cell);
        }
        self.owners[cell as usize] = side.0;
        self.by_side[side.index()].push(cell);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BoardState {
    pub tables: Arc<Tables>,
    /// Some may be off the board: they block nothing and cannot be named.
    pub pieces: Vec<Piece>,
    pub villages: Arc<Villages>,
    /// The terrain of each cell, without what is under shroud.
    pub known_terrain: Arc<[u16]>,
    /// A side whose units may walk into the shroud.
    pub explorer: Option<SideId>,
    occupants: Arc<[PieceId]>,
    /// For each cell, a bit for each side that has it in a zone of control.
    control: Arc<[u64]>,
}

impl BoardState {
    /// A board state with nobody in it.
    pub fn empty(tables: Arc<Tables>, villages: Villages) -> Self {
        Self {
            pieces: Vec::with_capacity(tables.setup.units.len()),
            villages: Arc::new(villages),
            known_terrain: tables.terrain.clone(),
            explorer: None,
            occupants: vec![NOBODY; tables.grid.len()].into(),
            control: vec![0; tables.grid.len()].into(),
            tables,
        }
    }

    /// The whole setup, with the pieces in the order of their hexes.
    pub fn complete(tables: Arc<Tables>) -> Self {
        let mut state = Self::empty(tables.clone(), Villages::new(&tables, |_, _| true));
        let mut units: Vec<(u16, &Unit)> = (0..).zip(&tables.setup.units).collect();
        units.sort_unstable_by_key(|(_, unit)| unit.at);
        for (index, unit) in units {
            let Unit { side, hp, moves, attacks_left, statuses, .. } = *unit;
            let cell = tables.grid.cell(unit.at).expect("the setup was checked");
            state.add(Piece { index, side, cell, hp, moves, attacks_left, statuses }, true);
        }
        state
    }

    pub fn add(&mut self, piece: Piece, on_board: bool) {
        self.pieces.push(piece);
        if on_board {
            self.put(self.pieces.len() as PieceId - 1, piece.cell);
        }
    }

    pub fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[usize::from(id)]
    }

    pub fn piece_mut(&mut self, id: PieceId) -> &mut Piece {
        &mut self.pieces[usize::from(id)]
    }

    /// The unit as the setup has it: its piece knows its hex, health and moves better.
    pub fn unit(&self, id: PieceId) -> &Unit {
        &self.tables.setup.units[usize::from(self.piece(id).index)]
    }

    pub fn facts(&self, id: PieceId) -> &UnitFacts {
        &self.tables.facts[usize::from(self.piece(id).index)]
    }

    pub fn hex_of(&self, id: PieceId) -> Hex {
        self.tables.grid.hex(self.piece(id).cell)
    }

    pub fn ids(&self) -> std::ops::Range<PieceId> {
        0..self.pieces.len() as PieceId
    }

    pub fn on_board(&self) -> impl Iterator<Item = PieceId> {
        self.ids().filter(|&id| self.occupant(self.piece(id).cell) == Some(id))
    }

    #[inline]
    pub fn occupant(&self, cell: Cell) -> Option<PieceId> {
        Some(self.occupants[cell as usize]).filter(|&id| id != NOBODY)
    }

    #[inline]
    pub fn controllers(&self, cell: Cell) -> u64 {
        self.control[cell as usize]
    }

    pub fn is_shrouded(&self, cell: Cell) -> bool {
        self.known_terrain[cell as usize] != self.tables.terrain[cell as usize]
    }

    pub fn cell(&self, at: Hex) -> Result<Cell, Error> {
        self.tables.grid.cell(at).ok_or(Error::OffBoard { at })
    }

    pub fn find(&self, at: Hex) -> Result<PieceId, Error> {
        self.occupant(self.cell(at)?).ok_or(Error::NoUnit { at })
    }

    /// The unit on a hex, if it can move and fight.
    pub fn find_active(&self, at: Hex) -> Result<PieceId, Error> {
        let id = self.find(at)?;
        if self.piece(id).is(Status::Petrified) { Err(Error::Petrified { unit: at }) } else { Ok(id) }
    }

    /// Takes a piece off the board.
    pub fn lift(&mut self, id: PieceId) {
        let (grid, cell) = (self.tables.grid, self.piece(id).cell);
        Arc::make_mut(&mut self.occupants)[cell as usize] = NOBODY;
        let controllers = |near: Cell| {
            let neighbours = grid.around(near).into_iter().filter_map(|cell| self.occupant(cell));
            neighbours.fold(0, |sides, id| sides | self.control_of(id))
        };
        let ring = grid.around(cell).map(|near| (near, self.tables.terrain_at(near).map_or(0, |_| controllers(near))));
        let control = Arc::make_mut(&mut self.control);
        for (near, sides) in ring {
            control[near as usize] = sides;
        }
    }

    /// Puts a piece that is off the board on a free cell.
    pub fn put(&mut self, id: PieceId, cell: Cell) {
        self.piece_mut(id).cell = cell;
        Arc::make_mut(&mut self.occupants)[cell as usize] = id;
        let (side, control) = (self.control_of(id), Arc::make_mut(&mut self.control));
        for near in self.tables.grid.around(cell) {
            control[near as usize] |= side;
        }
    }

    /// Puts the cells around one in a side's zone of control.
    pub fn exert_control(&mut self, side: SideId, cell: Cell) {
        let control = Arc::make_mut(&mut self.control);
        for near in self.tables.grid.around(cell) {
            control[near as usize] |= 1 << side.index();
        }
    }

    /// Ends a piece's move on a cell. Taking a village uses up its moves.
    pub fn play(&mut self, id: PieceId, cell: Cell, moves_left: i32) {
        if self.piece(id).cell == cell {
            return;
        }
        self.lift(id);
        self.put(id, cell);
        let side = self.piece(id).side;
        let captures = self.tables.is_village(cell) && self.villages.owner(cell) != Some(side);
        if captures {
            Arc::make_mut(&mut self.villages).give(cell, side);
        }
        let piece = self.piece_mut(id);
        piece.moves = if captures { 0 } else { moves_left };
        piece.statuses.set(Status::Resting, false);
    }

    fn control_of(&self, id: PieceId) -> u64 {
        let piece = self.piece(id);
        u64::from(self.unit(id).zone_of_control && !piece.is(Status::Petrified)) << piece.side.index()
    }
}
