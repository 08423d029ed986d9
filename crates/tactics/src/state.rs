//! Who stands where. A board state is cheap to copy and to change, which is how moves are tried.

use std::sync::Arc;

use crate::facts::UnitFacts;
use crate::forms::FormId;
use crate::grid::Cell;
use crate::ledger::Treasury;
use crate::sight::Cleared;
use crate::tables::Tables;
use crate::{Error, Hex, SideId, Status, Statuses, Unit};

/// An index into [`BoardState::pieces`].
pub(crate) type PieceId = u16;

const NOBODY: PieceId = PieceId::MAX;

/// The part of a unit that changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub form: FormId,
    pub side: SideId,
    pub cell: Cell,
    pub hp: i32,
    /// That of its form, and what it has gained by feeding.
    pub max_hp: i32,
    pub experience: i32,
    pub moves: i32,
    pub attacks_left: i32,
    pub statuses: Statuses,
}

impl Piece {
    /// The unit as it is.
    pub fn new(form: FormId, unit: &Unit, cell: Cell) -> Self {
        let Unit { side, hp, max_hp, experience, moves, attacks_left, statuses, .. } = *unit;
        Self { form, side, cell, hp, max_hp, experience, moves, attacks_left, statuses }
    }

    /// The piece after a level-up from one form to another, healed and cured. The caller sets `form`.
    pub fn advanced(self, from: &Unit, to: &Unit) -> Self {
        let max_hp = to.max_hp + self.max_hp - from.max_hp;
        let mut statuses = to.statuses;
        for status in [Status::Slowed, Status::Poisoned] {
            statuses.set(status, false);
        }
        statuses.set(Status::Uncovered, self.is(Status::Uncovered));
        Self { hp: max_hp, max_hp, experience: self.experience - from.max_experience, statuses, ..self }
    }

    /// Whether a unit that feeds gains from killing it.
    pub fn is_food(&self) -> bool {
        !self.is(Status::Unplagueable)
    }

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
    /// The villages of the setup. The last side to claim one has it.
    fn new(tables: &Tables) -> Self {
        let mut villages =
            Self { by_side: vec![Vec::new(); tables.setup.sides.len()], owners: vec![0; tables.grid.len()] };
        for (id, side) in tables.sides().zip(&tables.setup.sides) {
            let cells = side.villages.iter().filter_map(|&hex| tables.grid.cell(hex));
            for cell in cells.filter(|&cell| tables.is_village(cell)) {
                villages.give(cell, Some(id));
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

    /// Takes the flags off the villages that `keep` refuses.
    pub fn retain(&mut self, keep: impl Fn(SideId, Cell) -> bool) {
        for (side, cells) in (1..).map(SideId).zip(&mut self.by_side) {
            for cell in cells.extract_if(.., |&mut cell| !keep(side, cell)) {
                self.owners[cell as usize] = 0;
            }
        }
    }

    pub fn give(&mut self, cell: Cell, side: Option<SideId>) {
        if let Some(loser) = self.owner(cell) {
            self.by_side[loser.index()].retain(|&other| other != cell);
        }
        self.owners[cell as usize] = side.map_or(0, |side| side.0);
        if let Some(side) = side {
            self.by_side[side.index()].push(cell);
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BoardState {
    pub tables: Arc<Tables>,
    /// Some may be off the board: they block nothing and cannot be named.
    pub pieces: Vec<Piece>,
    pub villages: Arc<Villages>,
    pub treasury: Arc<Treasury>,
    /// A bit for each side that is in the game only by units that are not in this board state.
    pub lives_unseen: u64,
    pub to_move: SideId,
    /// The turns that have passed since the setup's.
    pub elapsed: u32,
    /// Whether a [`State`](crate::State) has changed it, so that the setup's units and fog are out of date.
    pub is_played: bool,
    /// What each side has cleared, if a [`State`](crate::State) remembers that.
    pub cleared: Option<Arc<Vec<Cleared>>>,
    /// The terrain of each cell, without what is under shroud.
    pub known_terrain: Arc<[u16]>,
    /// A side whose units may walk into the shroud.
    pub explorer: Option<SideId>,
    occupants: Arc<[PieceId]>,
    /// For each cell, a bit for each side that has it in a zone of control: a plane of bytes for every eight sides.
    control: Arc<[u8]>,
}

impl BoardState {
    /// The whole setup, with the pieces in the order of their hexes.
    pub fn complete(tables: Arc<Tables>) -> Self {
        let (setup, cells) = (&tables.setup, tables.grid.len());
        let mut state = Self {
            pieces: Vec::with_capacity(setup.units.len()),
            villages: Arc::new(Villages::new(&tables)),
            treasury: Arc::new(Treasury::new(setup)),
            lives_unseen: 0,
            to_move: setup.to_move,
            elapsed: 0,
            is_played: false,
            cleared: None,
            known_terrain: tables.terrain.clone(),
            explorer: None,
            occupants: vec![NOBODY; cells].into(),
            control: vec![0; cells * setup.sides.len().div_ceil(8)].into(),
            tables: tables.clone(),
        };
        let mut units: Vec<(FormId, &Unit)> = (0..).zip(&setup.units).collect();
        units.sort_unstable_by_key(|(_, unit)| unit.at);
        for (form, unit) in units {
            state.add(Piece::new(form, unit, tables.grid.cell(unit.at).expect("the setup was checked")), true);
        }
        state
    }

    /// The same board state with nobody in it.
    pub fn emptied(&self) -> Self {
        Self {
            tables: self.tables.clone(),
            pieces: Vec::with_capacity(self.pieces.len()),
            villages: self.villages.clone(),
            treasury: self.treasury.clone(),
            cleared: self.cleared.clone(),
            known_terrain: self.known_terrain.clone(),
            occupants: std::iter::repeat_n(NOBODY, self.occupants.len()).collect(),
            control: std::iter::repeat_n(0, self.control.len()).collect(),
            ..*self
        }
    }

    /// The same board state without the pieces that are off the board. The others may get new ids.
    pub fn without_the_dead(&self) -> Self {
        if self.on_board().count() == self.pieces.len() {
            return self.clone();
        }
        let mut state = self.emptied();
        for id in self.on_board() {
            state.add(*self.piece(id), true);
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

    /// Its form. The piece knows its side, hex, health, experience and moves better.
    pub fn unit(&self, id: PieceId) -> &Unit {
        self.tables.unit(self.piece(id).form)
    }

    pub fn facts(&self, id: PieceId) -> &UnitFacts {
        self.tables.facts(self.piece(id).form)
    }

    pub fn hex_of(&self, id: PieceId) -> Hex {
        self.tables.grid.hex(self.piece(id).cell)
    }

    pub fn ids(&self) -> std::ops::Range<PieceId> {
        0..self.pieces.len() as PieceId
    }

    pub fn on_board(&self) -> impl Iterator<Item = PieceId> {
        self.ids().filter(|&id| self.is_on_board(id))
    }

    pub fn is_on_board(&self, id: PieceId) -> bool {
        self.occupant(self.piece(id).cell) == Some(id)
    }

    #[inline]
    pub fn occupant(&self, cell: Cell) -> Option<PieceId> {
        Some(self.occupants[cell as usize]).filter(|&id| id != NOBODY)
    }

    #[inline]
    pub fn controllers(&self, cell: Cell) -> u64 {
        let (cell, cells) = (cell as usize, self.occupants.len());
        if self.control.len() == cells {
            return self.control[cell].into();
        }
        self.control.chunks(cells).rev().fold(0, |sides, plane| sides << 8 | u64::from(plane[cell]))
    }

    pub fn is_shrouded(&self, cell: Cell) -> bool {
        self.known_terrain[cell as usize] != self.tables.terrain[cell as usize]
    }

    /// Whether it rises again if plague kills it.
    pub fn can_rise(&self, id: PieceId) -> bool {
        !self.piece(id).is(Status::Unplagueable) && !self.tables.is_village(self.piece(id).cell)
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
        for (number, plane) in Arc::make_mut(&mut self.control).chunks_mut(grid.len()).enumerate() {
            for (near, sides) in ring {
                plane[near as usize] = (sides >> (8 * number)) as u8;
            }
        }
    }

    /// Puts a piece that is off the board on a free cell.
    pub fn put(&mut self, id: PieceId, cell: Cell) {
        self.piece_mut(id).cell = cell;
        Arc::make_mut(&mut self.occupants)[cell as usize] = id;
        if self.control_of(id) != 0 {
            self.exert_control(self.piece(id).side, cell);
        }
    }

    /// Changes a piece on the board in a way that may alter its zone of control.
    pub fn replace(&mut self, id: PieceId, piece: Piece) {
        self.lift(id);
        *self.piece_mut(id) = piece;
        self.put(id, piece.cell);
    }

    /// Puts the cells around one in a side's zone of control.
    pub fn exert_control(&mut self, side: SideId, cell: Cell) {
        let plane = &mut Arc::make_mut(&mut self.control)[side.index() / 8 * self.occupants.len()..];
        for near in self.tables.grid.around(cell) {
            plane[near as usize] |= 1 << (side.index() % 8);
        }
    }

    /// Ends a piece's move on a cell. Taking a village uses up its moves.
    pub fn play(&mut self, id: PieceId, cell: Cell, moves_left: i32) {
        if self.piece(id).cell == cell {
            return;
        }
        self.lift(id);
        self.put(id, cell);
        let captures = self.capture(cell, self.piece(id).side);
        let piece = self.piece_mut(id);
        piece.moves = if captures { 0 } else { moves_left };
        piece.statuses.set(Status::Resting, false);
    }

    fn control_of(&self, id: PieceId) -> u64 {
        let piece = self.piece(id);
        u64::from(self.unit(id).zone_of_control && !piece.is(Status::Petrified)) << piece.side.index()
    }
}
