//! What one unit is worth on one hex.

use crate::grid::Cell;
use crate::state::{BoardState, PieceId};
use crate::{Alignment, Rating, SideId};

/// Keeps a sum of six ratings within 64 bits, whatever a unit's figures are. No unit of any game comes near it.
const MAX_RATING: i64 = i64::MAX / 16;

/// The factors of a rating that do not depend on the hex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strength {
    pub health: i64,
    pub attack: i64,
}

impl Strength {
    pub fn new(state: &BoardState, id: PieceId, asker: SideId, rating: Rating) -> Self {
        let (piece, unit) = (state.piece(id), state.unit(id));
        let classic = rating == Rating::Classic;
        let bonus = state
            .tables
            .setup
            .schedule
            .bonus_after(state.elapsed as usize + usize::from(!classic && piece.side < asker));
        let time = match unit.alignment {
            Alignment::Lawful => bonus,
            Alignment::Chaotic => -bonus,
            Alignment::Liminal if !classic => -bonus.abs(),
            Alignment::Liminal | Alignment::Neutral => 0,
        };
        let health = if classic {
            i64::from(1000 * piece.hp / piece.max_hp)
        } else {
            ((f64::from(piece.hp) / f64::from(piece.max_hp)).sqrt() * 1000.0) as i64
        };
        let attacks =
            unit.weapons.iter().map(|weapon| i64::from(weapon.damage * weapon.strikes) * i64::from(100 + time));
        Self { health, attack: attacks.fold(0, i64::max) }
    }

    pub fn rating(self, ground: Ground) -> i64 {
        ((self.health * self.attack).saturating_mul(ground.defence * ground.village) / 200).min(MAX_RATING)
    }
}

/// The factors of a rating that depend on the hex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub defence: i64,
    pub village: i64,
}

impl Ground {
    /// What the classic rating assumes for support.
    pub const AVERAGE: Self = Self { defence: 50, village: 2 };

    pub fn new(state: &BoardState, id: PieceId, cell: Cell) -> Self {
        let defence = state.unit(id).footing[usize::from(state.tables.terrain[cell as usize])].defence.into();
        Self { defence, village: 2 + i64::from(state.tables.is_village(cell)) }
    }
}
