//! What the sides remember having seen.

use std::sync::Arc;

use super::State;
use crate::grid::Cell;
use crate::paths::look;
use crate::sight::{Cleared, Veil, cleared};
use crate::state::PieceId;
use crate::{Cover, Error, Hex, SideId};

impl State {
    /// Fixes what each side sees now. From here on, fog and shroud change only by [`look_from`](Self::look_from) and
    /// [`restore_fog`](Self::restore_fog). What is remembered does not count when states are compared.
    pub fn remember_sight(&mut self) {
        let (board, tables) = (&self.board, &self.board.tables);
        let of = |side: SideId, veil: Veil| {
            let is_off = *veil.of(&tables.setup.sides[side.index()]) == Cover::Off;
            let mut is_clear = vec![false; if is_off { 0 } else { tables.grid.len() }];
            cleared(board, side, veil, |cell| is_clear[cell as usize] = true);
            is_clear.into()
        };
        let remembered = tables.sides().map(|side| [of(side, Veil::Fog), of(side, Veil::Shroud)]).collect();
        self.board.cleared = Some(Arc::new(remembered));
    }

    /// Lifts the fog and shroud of a unit's side from what the unit would see on a hex, such as one that it passed.
    ///
    /// # Errors
    /// If there is no such unit or hex.
    pub fn look_from(&mut self, unit: Hex, from: Hex) -> Result<(), Error> {
        self.clear_around(self.board.find(unit)?, self.board.cell(from)?);
        Ok(())
    }

    /// Brings a side's fog back, and then lets each of its units look from where it stands.
    pub fn restore_fog(&mut self, side: SideId) {
        if !self.is_side(side) {
            return;
        }
        let [fog, _] = self.memory(side);
        *fog = std::iter::repeat_n(false, fog.len()).collect();
        let own: Vec<PieceId> = self.board.on_board().filter(|&id| self.board.piece(id).side == side).collect();
        for id in own {
            self.clear_around(id, self.board.piece(id).cell);
        }
    }

    fn memory(&mut self, side: SideId) -> &mut Cleared {
        if self.board.cleared.is_none() {
            self.remember_sight();
        }
        &mut Arc::make_mut(self.board.cleared.get_or_insert_default())[side.index()]
    }

    fn clear_around(&mut self, id: PieceId, from: Cell) {
        let side = self.board.piece(id).side;
        if self.memory(side).iter().all(|is_clear| is_clear.is_empty()) {
            return;
        }
        let mut seen = Vec::new();
        look(&self.board, id, from, |cell| seen.push(cell));
        seen.retain(|&cell| self.board.tables.terrain_at(cell).is_some());
        for is_clear in self.memory(side) {
            // States share their memory for as long as nothing new is seen.
            if seen.iter().any(|&cell| is_clear.get(cell as usize) == Some(&false)) {
                let is_clear = Arc::make_mut(is_clear);
                for &cell in &seen {
                    is_clear[cell as usize] = true;
                }
            }
        }
    }
}
