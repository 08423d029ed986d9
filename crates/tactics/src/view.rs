//! One side's knowledge of a position. The questions are methods of it, each in the module of its subject.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::conditions::RuleContext;
use crate::sight::seen_by;
use crate::state::{BoardState, PieceId};
use crate::threat::MoveMap;
use crate::{Board, Hex, Play, SideId, Sight, State, Unit};

/// What one side knows of a position, and the questions that it can ask.
///
/// A unit that the side cannot see is not on the view's board, so it changes no answer, warning or error. A view
/// remembers where its units can move, so keep it while you have questions.
#[derive(Clone)]
pub struct View {
    pub(crate) state: BoardState,
    pub(crate) side: SideId,
    sight: Sight,
    pub(crate) play: Play,
    /// For each cell; empty without fog.
    fog: Arc<[bool]>,
    /// The units that have made a planned move, as they are after it.
    moved: Vec<(PieceId, Unit)>,
    /// Once a game has been played on from its setup: each unit as it is now.
    played: Arc<OnceLock<Vec<Unit>>>,
    /// The pieces that have notes.
    pub(crate) noted: Vec<PieceId>,
    pub(crate) move_maps: Arc<OnceLock<[MoveMap; 2]>>,
}

/// Prints only what the side sees. The tables that a view shares with its position hold the hidden units too.
impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("side", &self.side)
            .field("sight", &self.sight)
            .field("to_move", &self.to_move())
            .field("units", &self.units().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

impl View {
    pub(crate) fn new(whole: &BoardState, side: SideId, sight: Sight) -> Self {
        let (state, fog) = seen_by(whole, side, sight);
        let noted = state.ids().filter(|&id| !state.facts(id).notes.is_empty()).collect();
        Self {
            state,
            side,
            sight,
            play: Play::Fixed,
            fog: fog.into(),
            moved: Vec::new(),
            played: Arc::default(),
            noted,
            move_maps: Arc::default(),
        }
    }

    /// The view with another board state, in which one piece has moved.
    pub(crate) fn with_moved(&self, state: BoardState, id: PieceId) -> Self {
        let unit = state.soldier(id).to_unit();
        let others = self.moved.iter().filter(|(moved, _)| *moved != id).cloned();
        let (moved, noted) = (others.chain([(id, unit)]).collect(), self.noted.clone());
        Self { state, moved, noted, fog: self.fog.clone(), played: Arc::default(), move_maps: Arc::default(), ..*self }
    }

    /// What if: the view after any change to its [`state`](Self::state). It lifts no fog, and shows every unit that
    /// the change leaves on the board.
    ///
    /// # Errors
    /// Whatever `change` fails with.
    pub fn after<E>(&self, change: impl FnOnce(&mut State) -> Result<(), E>) -> Result<Self, E> {
        let mut changed = self.state();
        change(&mut changed)?;
        let mut state = changed.board.without_the_dead();
        let stays_moved = |id: PieceId| {
            let piece = state.piece(id);
            let before = self.state.occupant(piece.cell).filter(|&old| self.state.piece(old).side == piece.side);
            before.map_or(piece.side == self.side, |old| self.has_moved(old))
        };
        let moved = state.ids().filter(|&id| stays_moved(id)).map(|id| (id, state.soldier(id).to_unit())).collect();
        // The game's AI knows of units in the fog, which are not on its board.
        for id in self.state.ids().filter(|&id| !self.state.is_on_board(id)) {
            if state.occupant(self.state.piece(id).cell).is_none() {
                state.add(*self.state.piece(id), false);
            }
        }
        let noted = state.ids().filter(|&id| !state.facts(id).notes.is_empty()).collect();
        Ok(Self {
            state,
            moved,
            noted,
            fog: self.fog.clone(),
            played: Arc::default(),
            move_maps: Arc::default(),
            ..*self
        })
    }

    pub(crate) fn has_moved(&self, id: PieceId) -> bool {
        self.moved.iter().any(|(moved, _)| *moved == id)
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
        self.state.to_move
    }

    /// The whole map. Before you show a hex to the player, ask whether it [`is_shrouded`](Self::is_shrouded).
    #[must_use]
    pub fn board(&self) -> &Board {
        &self.state.tables.setup.board
    }

    /// The units that the view shows, in the order of their hexes before any planned move.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        // A script can put a side's own unit under its fog. The game does not show that one either.
        let in_fog = |&id: &PieceId| {
            let is_own = self.state.piece(id).side == self.side;
            self.sight == Sight::Player && is_own && !self.has_moved(id) && self.is_fogged(self.state.hex_of(id))
        };
        self.state.ids().filter(move |id| !in_fog(id)).map(|id| self.shown(id))
    }

    /// The unit that the view shows on a hex.
    #[must_use]
    pub fn unit_at(&self, hex: Hex) -> Option<&Unit> {
        let cell = self.state.cell(hex).ok()?;
        let id = match self.state.occupant(cell) {
            Some(id) => id,
            // The game's AI knows of units in the fog, which are not on its board.
            None if self.sight == Sight::Ai => self.state.ids().find(|&id| self.state.piece(id).cell == cell)?,
            None => return None,
        };
        Some(self.shown(id))
    }

    /// Whether both sides exist and are enemies.
    #[must_use]
    pub fn are_enemies(&self, a: SideId, b: SideId) -> bool {
        let tables = &self.state.tables;
        [a, b].iter().all(|side| (1..=tables.setup.sides.len()).contains(&side.0.into())) && tables.are_enemies(a, b)
    }

    /// Whether fog or shroud hides the units on a hex.
    #[must_use]
    pub fn is_fogged(&self, hex: Hex) -> bool {
        self.state.cell(hex).is_ok_and(|cell| self.fog.get(cell as usize) == Some(&true))
    }

    /// Whether shroud hides the terrain of a hex.
    #[must_use]
    pub fn is_shrouded(&self, hex: Hex) -> bool {
        self.state.cell(hex).is_ok_and(|cell| self.state.is_shrouded(cell))
    }

    /// The owner of a village. Fog hides the flags of enemies.
    #[must_use]
    pub fn village_owner(&self, hex: Hex) -> Option<SideId> {
        self.state.villages.owner(self.state.cell(hex).ok()?)
    }

    /// A side's gold. Under fog or shroud, that of enemies is not known.
    #[must_use]
    pub fn gold(&self, side: SideId) -> Option<i32> {
        self.state.treasury.gold(side)
    }

    /// This turn's lawful bonus on a hex, with the light of terrain and units; none under shroud or off the board.
    #[must_use]
    pub fn lawful_bonus(&self, hex: Hex) -> Option<i32> {
        self.lawful_bonus_after(hex, 0)
    }

    /// As [`lawful_bonus`](Self::lawful_bonus), so many turns from now if nobody moves.
    #[must_use]
    pub fn lawful_bonus_after(&self, hex: Hex, turns: usize) -> Option<i32> {
        let cell = self.state.cell(hex).ok().filter(|&cell| !self.state.is_shrouded(cell))?;
        Some(RuleContext::new(&self.state, turns).lawful_bonus(cell))
    }

    /// What a side can recruit, each with its index in [`Setup::recruits`](crate::Setup::recruits). Like its gold, that
    /// of an enemy is not known under fog or shroud.
    pub fn recruits(&self, side: SideId) -> impl Iterator<Item = (usize, &Unit)> {
        let is_known = self.gold(side).is_some();
        self.state.tables.setup.recruits.iter().enumerate().filter(move |(_, unit)| is_known && unit.side == side)
    }

    /// The gold that a village brings the side in a turn, with the upkeep that it pays for.
    #[must_use]
    pub fn village_yield(&self) -> i32 {
        let side = &self.state.tables.setup.sides[self.side.index()];
        side.village_income.saturating_add(side.village_support)
    }

    /// The game as the side knows it, to be played on from here. What the view does not show is not in it.
    #[must_use]
    pub fn state(&self) -> State {
        State::new(&self.state)
    }

    fn shown(&self, id: PieceId) -> &Unit {
        if self.state.is_played {
            let all = || self.state.ids().map(|id| self.state.soldier(id).to_unit()).collect();
            return &self.played.get_or_init(all)[usize::from(id)];
        }
        self.moved.iter().find(|(moved, _)| *moved == id).map_or_else(|| self.state.unit(id), |(_, unit)| unit)
    }
}
