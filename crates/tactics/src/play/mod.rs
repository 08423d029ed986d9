//! A game that can be played on: its state, its actions, and what they lead to.

mod actions;
mod engagement;
mod memory;
mod recruit;
mod route;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use actions::Action;
pub use engagement::{Aftermath, Dice, Engagement, FightOutcome, Strike};
pub use recruit::EnlistError;

use crate::check::check_unit;
use crate::ledger::Treasury;
use crate::sight::{Veil, cleared};
use crate::state::{BoardState, Piece, PieceId};
use crate::turn::skips_turns;
use crate::{Cover, Error, Hex, MAX_UNITS, Setup, SetupError, SideId, Sight, Statuses, Unit, View};

/// A moment of a game: who stands where and in what health, the turn, the gold and the villages.
///
/// It is cheap to copy and to hash, since all that never changes is shared. Only states that come from one
/// [`Position`](crate::Position), with no [`put`](Self::put) since they parted, can be equal.
///
/// ```
/// use warcouncil_tactics::*;
///
/// let unit = |side, at| {
///     let mut unit = Unit::new("Guard", SideId(side), at, 8, 3, [Footing::new(1, 40)]);
///     unit.weapons.push(Weapon::new("spear", 8, 1));
///     unit
/// };
/// let (home, post, enemy) = (Hex::new(1, 1), Hex::new(1, 3), Hex::new(1, 4));
/// let mut setup = Setup::new(Board::filled(1, 4, vec![Terrain::new("grass")]), vec![Side::default(); 2]);
/// setup.units = vec![unit(1, home), unit(2, enemy)];
///
/// let mut state = Position::new(setup)?.state();
/// let mut dice = |_sides| 0;
/// state.apply(state.move_to(home, post)?, &mut dice)?;
/// assert_eq!(state.engage(post, enemy, 0)?.outcomes()?.len(), 3);
/// state.apply(Action::Attack { unit: post, target: enemy, weapon: 0 }, &mut dice)?;
/// assert_eq!(state.ending(), Some(Ending::Won(vec![SideId(1)])));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct State {
    /// The dead stay among its pieces, off the board, until the turn ends. So ids last for a turn.
    pub(crate) board: BoardState,
    /// Those of the last two fighters that have yet to advance, the attacker first.
    advancing: [Option<PieceId>; 2],
}

/// How a game has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// These sides are left, and none is an enemy of another.
    Won(Vec<SideId>),
    /// The last turn is over.
    OutOfTurns,
}

/// A unit of a [`State`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Soldier<'a> {
    /// All that stays the same until it levels up. The fields beside this one overrule those of the same name.
    pub form: &'a Unit,
    /// Its side.
    pub side: SideId,
    /// Where it stands.
    pub at: Hex,
    /// Its hit points.
    pub hp: i32,
    /// Its hit points when whole.
    pub max_hp: i32,
    /// Its experience.
    pub experience: i32,
    /// The moves that it has left.
    pub moves: i32,
    /// The attacks that it has left.
    pub attacks_left: i32,
    /// Its statuses.
    pub statuses: Statuses,
}

impl<'a> Soldier<'a> {
    /// A unit as its own figures have it.
    #[must_use]
    pub fn of(form: &'a Unit) -> Self {
        let Unit { side, at, hp, max_hp, experience, moves, attacks_left, statuses, .. } = *form;
        Self { form, side, at, hp, max_hp, experience, moves, attacks_left, statuses }
    }

    /// The same as plain data.
    #[must_use]
    pub fn to_unit(&self) -> Unit {
        let Self { form, side, at, hp, max_hp, experience, moves, attacks_left, statuses } = *self;
        Unit { side, at, hp, max_hp, experience, moves, attacks_left, statuses, ..form.clone() }
    }
}

impl State {
    pub(crate) fn new(board: &BoardState) -> Self {
        let mut board = board.without_the_dead();
        board.tables = board.tables.playable();
        Self { board, advancing: [None; 2] }
    }

    /// The side whose turn it is.
    #[must_use]
    pub fn to_move(&self) -> SideId {
        self.board.to_move
    }

    /// The turn's number.
    #[must_use]
    pub fn turn(&self) -> u32 {
        self.board.tables.setup.turn.saturating_add(self.board.elapsed)
    }

    /// The units on the board.
    pub fn units(&self) -> impl Iterator<Item = Soldier<'_>> {
        self.board.on_board().map(|id| self.board.soldier(id))
    }

    /// The unit on a hex.
    #[must_use]
    pub fn unit_at(&self, hex: Hex) -> Option<Soldier<'_>> {
        self.board.find(hex).ok().map(|id| self.board.soldier(id))
    }

    /// A side's gold, unless there is no such side or the state comes from a view that does not know it.
    #[must_use]
    pub fn gold(&self, side: SideId) -> Option<i32> {
        self.board.treasury.gold(side)
    }

    /// What a side's gold would change by if its turn began now: income less upkeep.
    #[must_use]
    pub fn net_income(&self, side: SideId) -> i64 {
        if self.is_side(side) { self.board.net_income(side) } else { 0 }
    }

    /// The owner of a village.
    #[must_use]
    pub fn village_owner(&self, hex: Hex) -> Option<SideId> {
        self.board.villages.owner(self.board.cell(hex).ok()?)
    }

    /// The villages that a side owns.
    pub fn villages(&self, side: SideId) -> impl ExactSizeIterator<Item = Hex> {
        let cells = if self.is_side(side) { self.board.villages.of(side) } else { &[] };
        cells.iter().map(|&cell| self.board.tables.grid.hex(cell))
    }

    /// How the game has ended, if it has. Sides without turns neither win nor keep others from it.
    #[must_use]
    pub fn ending(&self) -> Option<Ending> {
        let (board, tables) = (&self.board, &self.board.tables);
        let plays = |&side: &SideId| !skips_turns(board, side) && !board.is_defeated(side);
        let playing = tables.sides().filter(plays).fold(0_u64, |sides, side| sides | 1 << side.index());
        let left = || tables.sides().filter(|side| playing >> side.index() & 1 == 1);
        if left().all(|side| tables.enemies_of(side) & playing == 0) {
            return Some(Ending::Won(left().collect()));
        }
        tables.setup.last_turn.is_some_and(|last| self.turn() > last).then_some(Ending::OutOfTurns)
    }

    /// The state as one side knows it, for questions.
    ///
    /// Unless the state is told to [`remember_sight`](Self::remember_sight), a side sees from where its units stand,
    /// and what the setup lists as clear: of shroud for good, and of fog until the setup's turn ends.
    ///
    /// # Errors
    /// If there is no such side.
    pub fn view(&self, side: SideId, sight: Sight) -> Result<View, Error> {
        if self.is_side(side) { Ok(View::new(&self.board, side, sight)) } else { Err(Error::NoSuchSide { side }) }
    }

    /// The state as plain data. Gold that is not known is 0.
    #[must_use]
    pub fn to_setup(&self) -> Setup {
        let (board, first) = (&self.board, &*self.board.tables.setup);
        let mut setup = Setup {
            turn: self.turn(),
            opening_turn: first.opening_turn && board.elapsed == 0,
            to_move: board.to_move,
            units: self.units().map(|soldier| soldier.to_unit()).collect(),
            recalls: board.treasury.recalls.iter().map(|&index| first.recalls[index].clone()).collect(),
            ..first.clone()
        };
        let areas = setup.time_areas.iter_mut().map(|area| &mut area.schedule);
        for schedule in areas.chain([&mut setup.schedule]) {
            schedule.current = (schedule.current + board.elapsed as usize) % schedule.times.len().max(1);
        }
        for (id, side) in board.tables.sides().zip(&mut setup.sides) {
            (side.gold, side.villages) = (self.gold(id).unwrap_or(0), self.villages(id).collect());
            for (veil, cover) in [(Veil::Fog, &mut side.fog), (Veil::Shroud, &mut side.shroud)] {
                if matches!(cover, Cover::Except(_)) || *cover != Cover::Off && board.cleared.is_some() {
                    let mut clear = Vec::new();
                    cleared(board, id, veil, |cell| clear.push(board.tables.grid.hex(cell)));
                    clear.sort_unstable();
                    clear.dedup();
                    *cover = Cover::Except(clear);
                }
            }
        }
        setup
    }

    /// Puts a unit on its hex, in place of any that is there. This is far slower than an action.
    ///
    /// # Errors
    /// What is wrong with the unit.
    pub fn put(&mut self, unit: Unit) -> Result<(), SetupError> {
        check_unit(&self.board.tables.setup, &unit)?;
        let cell = self.board.tables.grid.cell(unit.at).expect("the unit was checked");
        let (mut piece, occupant) = (Piece::new(0, &unit, cell), self.board.occupant(cell));
        if occupant.is_none() && self.is_full() {
            return Err(SetupError::TooManyUnits { count: MAX_UNITS + 1 });
        }
        piece.form = Arc::make_mut(&mut self.board.tables).add_form(unit);
        match occupant {
            Some(id) => self.board.replace(id, piece),
            None => self.board.add(piece, true),
        }
        self.board.is_played = true;
        self.review_advancing();
        Ok(())
    }

    /// Takes the unit on a hex out of the game, as if it had died.
    ///
    /// # Errors
    /// If there is none.
    pub fn remove(&mut self, at: Hex) -> Result<(), Error> {
        self.bury(self.board.find(at)?);
        self.board.is_played = true;
        self.review_advancing();
        Ok(())
    }

    fn bury(&mut self, id: PieceId) {
        self.board.lift(id);
        self.board.settle_loss(self.board.piece(id).side);
    }

    fn is_side(&self, side: SideId) -> bool {
        self.board.tables.sides().any(|known| known == side)
    }

    fn is_full(&self) -> bool {
        self.board.pieces.len() >= MAX_UNITS
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.board.on_board().map(|id| self.board.piece(id))
    }

    fn owners(&self) -> impl Iterator<Item = Option<SideId>> {
        self.board.tables.villages.iter().map(|&cell| self.board.villages.owner(cell))
    }

    fn header(&self) -> (SideId, u32, Option<Hex>, &Treasury) {
        (self.board.to_move, self.board.elapsed, self.advancing(), &self.board.treasury)
    }
}

impl BoardState {
    pub(crate) fn soldier(&self, id: PieceId) -> Soldier<'_> {
        let Piece { side, hp, max_hp, experience, moves, attacks_left, statuses, .. } = *self.piece(id);
        let (form, at) = (self.unit(id), self.hex_of(id));
        Soldier { form, side, at, hp, max_hp, experience, moves, attacks_left, statuses }
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.board.tables, &other.board.tables)
            && self.header() == other.header()
            && self.pieces().eq(other.pieces())
            && (Arc::ptr_eq(&self.board.villages, &other.board.villages) || self.owners().eq(other.owners()))
            && self.board.known_terrain == other.board.known_terrain
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.header().hash(hasher);
        for piece in self.pieces() {
            piece.hash(hasher);
        }
        for owner in self.owners() {
            hasher.write_u8(owner.map_or(0, |side| side.0));
        }
    }
}

/// Prints only what is in the state. The tables that it shares may hold units that it does not.
impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State")
            .field("turn", &self.turn())
            .field("to_move", &self.to_move())
            .field("treasury", &self.board.treasury)
            .field("pieces", &self.pieces().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
