//! One side's knowledge of a position. The questions are methods of it, each in the module of its subject.

use std::sync::{Arc, OnceLock};

use crate::scene::{PieceId, Scene};
use crate::sight::seen_by;
use crate::stage::Stage;
use crate::threat::MoveMap;
use crate::{Board, Hex, SideId, Sight, Unit};

/// What one side knows of a position, and the questions that it can ask.
///
/// A unit that the side cannot see is not in the view at all, so it changes no answer, warning or error. A view
/// remembers where its units can move, so keep it while you have questions.
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) scene: Scene,
    pub(crate) side: SideId,
    sight: Sight,
    /// For each cell; empty without fog.
    fog: Arc<[bool]>,
    /// The units that have made a planned move, as they are after it.
    moved: Vec<(PieceId, Unit)>,
    /// The pieces that have notes.
    pub(crate) noted: Vec<PieceId>,
    pub(crate) move_maps: Arc<OnceLock<[MoveMap; 2]>>,
}

impl View {
    pub(crate) fn new(whole: &Scene, side: SideId, sight: Sight) -> Self {
        let (scene, fog) = seen_by(whole, side, sight);
        let noted = scene.ids().filter(|&id| !scene.facts(id).notes.is_empty()).collect();
        Self { scene, side, sight, fog: fog.into(), moved: Vec::new(), noted, move_maps: Arc::default() }
    }

    /// The view with another scene, in which one piece has moved.
    pub(crate) fn with_moved(&self, scene: Scene, id: PieceId) -> Self {
        let (piece, mut unit) = (scene.piece(id), scene.unit(id).clone());
        (unit.at, unit.moves, unit.statuses) = (scene.hex_of(id), piece.moves, piece.statuses);
        let others = self.moved.iter().filter(|entry| entry.0 != id).cloned();
        let (moved, noted) = (others.chain([(id, unit)]).collect(), self.noted.clone());
        Self { scene, moved, noted, fog: self.fog.clone(), move_maps: Arc::default(), ..*self }
    }

    pub(crate) fn has_moved(&self, id: PieceId) -> bool {
        self.moved.iter().any(|entry| entry.0 == id)
    }

    /// The side that asks.
    #[must_use]
    pub fn side(&self) -> SideId {
        self.side
    }

    /// How much the view shows.
    #[must_use]
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// The side whose turn it is.
    #[must_use]
    pub fn to_move(&self) -> SideId {
        self.scene.world.setup.to_move
    }

    /// The whole map. Before you show a hex to the player, ask whether it [`is_shrouded`](Self::is_shrouded).
    #[must_use]
    pub fn board(&self) -> &Board {
        &self.scene.world.setup.board
    }

    /// The units that the view shows, in the order of their hexes before any planned move.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        // A script can put a side's own unit under its fog. The game does not show that one either.
        let in_fog = |&id: &PieceId| self.sight == Sight::Player && self.is_fogged(self.scene.unit(id).at);
        self.scene.ids().filter(move |id| !in_fog(id)).map(|id| self.shown(id))
    }

    /// The unit that the view shows on a hex.
    #[must_use]
    pub fn unit_at(&self, hex: Hex) -> Option<&Unit> {
        let cell = self.scene.cell(hex).ok()?;
        let in_fog = || self.scene.ids().find(|&id| self.scene.piece(id).cell == cell);
        let id = self.scene.occupant(cell).or_else(|| (self.sight == Sight::Ai).then(in_fog)?)?;
        Some(self.shown(id))
    }

    /// Whether both sides exist and are enemies.
    #[must_use]
    pub fn are_enemies(&self, a: SideId, b: SideId) -> bool {
        let world = &self.scene.world;
        [a, b].iter().all(|side| (1..=world.setup.sides.len()).contains(&side.0.into())) && world.are_enemies(a, b)
    }

    /// Whether fog or shroud hides the units on a hex.
    #[must_use]
    pub fn is_fogged(&self, hex: Hex) -> bool {
        self.scene.cell(hex).is_ok_and(|cell| self.fog.get(cell as usize) == Some(&true))
    }

    /// Whether shroud hides the terrain of a hex.
    #[must_use]
    pub fn is_shrouded(&self, hex: Hex) -> bool {
        self.scene.cell(hex).is_ok_and(|cell| self.scene.is_shrouded(cell))
    }

    /// The owner of a village. Fog hides the flags of enemies.
    #[must_use]
    pub fn village_owner(&self, hex: Hex) -> Option<SideId> {
        self.scene.villages.owner(self.scene.cell(hex).ok()?)
    }

    /// This turn's lawful bonus on a hex, with the light of terrain and units; none under shroud or off the board.
    #[must_use]
    pub fn lawful_bonus(&self, hex: Hex) -> Option<i32> {
        let cell = self.scene.cell(hex).ok().filter(|&cell| !self.scene.is_shrouded(cell))?;
        Some(Stage::new(&self.scene, 0).lawful_bonus(cell))
    }

    fn shown(&self, id: PieceId) -> &Unit {
        self.moved.iter().find(|entry| entry.0 == id).map_or_else(|| self.scene.unit(id), |entry| &entry.1)
    }
}
