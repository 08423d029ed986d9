//! Which units can stand on each cell.

use crate::grid::Cell;
use crate::paths::Walk;
use crate::state::{BoardState, PieceId};
use crate::{SideId, Status};

/// For each cell, the units of one camp that can be on it: its occupant, then the others in the order of their hexes.
#[derive(Debug)]
pub(crate) struct MoveMap {
    /// Where each cell's list starts in `pieces`, and where the last ends.
    starts: Vec<u32>,
    pieces: Vec<PieceId>,
}

impl MoveMap {
    /// The map of a side's enemies, or of its own and allied units, with full moves.
    pub fn new(state: &BoardState, side: SideId, enemies: bool) -> Self {
        let tables = &state.tables;
        let mut camp: Vec<PieceId> = (state.ids())
            .filter(|&id| tables.are_enemies(side, state.piece(id).side) == enemies)
            .filter(|&id| !state.piece(id).is(Status::Petrified))
            .collect();
        camp.sort_by_key(|&id| state.hex_of(id));
        let is_allys =
            |cell| state.villages.owner(cell).is_some_and(|owner| owner != side && !tables.are_enemies(side, owner));
        let mut places: Vec<(Cell, PieceId)> = camp.iter().map(|&id| (state.piece(id).cell, id)).collect();
        for &id in &camp {
            Walk::new(state, id, state.unit(id).max_moves, 0).run(|steps| {
                let free = steps[1..].iter().filter(|step| state.occupant(step.cell).is_none());
                places.extend(free.filter(|step| enemies || !is_allys(step.cell)).map(|step| (step.cell, id)));
            });
        }
        Self::grouped(&places, tables.grid.len())
    }

    /// A counting sort by cell, which keeps the order within each.
    fn grouped(places: &[(Cell, PieceId)], cells: usize) -> Self {
        let mut starts = vec![0; cells + 1];
        for &(cell, _) in places.iter() {
            starts[cell as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut pieces = vec![0; places.len()];
        for &(cell, id) in places.iter().rev() {
            starts[cell as usize] -= 1;
            pieces[starts[cell as usize] as usize] = id;
        }
        Self { starts, pieces }
    }

    pub fn on(&self, cell: Cell) -> &[PieceId] {
        &self.pieces[self.starts[cell as usize] as usize..self.starts[cell as usize + 1] as usize]
    }
}
