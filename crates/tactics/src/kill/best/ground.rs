//! Where the attackers can go once some units are gone, and the fights that they can have there.
//!
//! Both are supersets. Attackers are never in each other's way, and each may be anywhere in its reach to help another.

use std::cell::Cell as Shared;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::effort::Effort;
use super::roster::{Actor, Roster, Variant};
use crate::Status;
use crate::conditions::{Need, RuleContext, UnitRef};
use crate::facts::Has;
use crate::fight::WeaponTable;
use crate::grid::Cell;
use crate::limits::Stopped;
use crate::paths::Walk;
use crate::state::{BoardState, Piece, PieceId};

/// The most placings of bystanders that are tried for one attack.
const MAX_PLACINGS: usize = 1500;

pub(super) struct Ground {
    /// With only the units that neither move nor are gone.
    board: BoardState,
    /// By actor, sorted.
    pub reach: Vec<Vec<Cell>>,
    /// The variants that have an aura or a light.
    influential: Vec<Variant>,
}

/// An attack from one cell. Each fighter is a unit, and the piece of one of its forms.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    pub actor: Actor,
    pub attacker_form: PieceId,
    pub from: Cell,
    pub defender: PieceId,
    pub defender_form: PieceId,
}

pub(super) struct PossibleTables {
    pub tables: Vec<WeaponTable>,
    /// False if there were too many placings of bystanders to try them all.
    pub is_complete: bool,
}

/// Who is taken to be on a cell, for one need.
struct Placing {
    cell: Cell,
    need: Need,
    occupant: Option<Variant>,
}

impl Ground {
    /// A unit may move in several steps, with fights between them. It gets no further by that than by one move at the
    /// end, since no fight gives moves back, and units only ever leave this board.
    pub fn new(roster: &Roster, gone: impl Iterator<Item = PieceId>, effort: &Effort) -> Result<Self, Stopped> {
        let board = roster.standing(roster.actors.iter().map(|actor| actor.id).chain(gone));
        let reach: Vec<Vec<Cell>> = roster.actors.iter().map(|actor| roster.reach(&board, actor)).collect();
        effort.spend(20 + reach.iter().map(|cells| 2 + cells.len() as u64 / 4).sum::<u64>())?;
        let influential = roster.variants.iter().filter(|it| roster.pieces.facts(it.id).is_influential()).copied();
        Ok(Self { board, reach, influential: influential.collect() })
    }

    pub fn reaches(&self, actor: usize, cell: Cell) -> bool {
        self.reach[actor].binary_search(&cell).is_ok()
    }

    /// The cells from which an actor can attack a unit.
    pub fn posts(&self, roster: &Roster, actor: usize, defender: PieceId) -> SmallVec<[Cell; 6]> {
        let (id, pieces) = (roster.actors[actor].id, &roster.pieces);
        if roster.attacks_of(&roster.actors[actor]) == 0 || !roster.are_hostile(id, defender) {
            return SmallVec::new();
        }
        let around = pieces.tables.grid.around(roster.cell_of(defender)).into_iter();
        around.filter(|&cell| self.reaches(actor, cell) && self.board.occupant(cell).is_none()).collect()
    }

    /// Every table that the attack can have, with any weapon and whoever stands by.
    ///
    /// The rules are evaluated lazily: the first cell that they look at and whose occupant is open is tried with each
    /// that it may have. So every cell that they read is fixed for a table that is kept, whatever the rules are.
    pub fn tables(&self, roster: &Roster, pairing: Pairing, effort: &Effort) -> Result<PossibleTables, Stopped> {
        let (mut tables, mut left) = (Vec::new(), MAX_PLACINGS);
        self.collect(roster, pairing, &mut Vec::new(), &mut tables, &mut left);
        effort.spend(10 * (MAX_PLACINGS - left) as u64)?;
        Ok(PossibleTables { tables, is_complete: left > 0 })
    }

    fn collect(
        &self,
        roster: &Roster,
        pairing: Pairing,
        placed: &mut Vec<Placing>,
        tables: &mut Vec<WeaponTable>,
        left: &mut usize,
    ) {
        let Some(fewer) = left.checked_sub(1) else { return };
        *left = fewer;
        let open = Shared::new(None);
        let oracle = |cell: Cell, need: Need| {
            if let Some(placing) = placed.iter().find(|it| it.cell == cell && it.need == need) {
                return placing.occupant.map(|variant| variant.id);
            }
            let occupants = self.occupants(roster, pairing, cell, need, placed);
            if occupants.len() > 1 && open.get().is_none() {
                open.set(Some((cell, need)));
            }
            occupants[0].map(|variant| variant.id)
        };
        let context = RuleContext::new(&roster.pieces, roster.time_of(pairing.actor.turn)).with_oracle(&oracle);
        let fighter = |id, form| UnitRef { id, ..UnitRef::new(&roster.pieces, form) };
        let attacker = fighter(pairing.actor.id, pairing.attacker_form).at(pairing.from);
        let defender = fighter(pairing.defender, pairing.defender_form);
        let mut found: SmallVec<[WeaponTable; 2]> = SmallVec::new();
        for (weapon, _) in attacker.unit.weapons.iter().enumerate().filter(|(_, weapon)| weapon.attacks) {
            found.push(WeaponTable::new(context, [UnitRef { weapon: Some(weapon), ..attacker }, defender], |_, _| {}));
            if let Some((cell, need)) = open.get() {
                for occupant in self.occupants(roster, pairing, cell, need, placed) {
                    placed.push(Placing { cell, need, occupant });
                    self.collect(roster, pairing, placed, tables, left);
                    placed.pop();
                }
                return;
            }
        }
        for table in found {
            if !tables.contains(&table) {
                tables.push(table);
            }
        }
    }

    /// Who may be on a cell during an attack, as far as a need tells them apart. None stands for nobody who meets it.
    fn occupants(
        &self,
        roster: &Roster,
        pairing: Pairing,
        cell: Cell,
        need: Need,
        placed: &[Placing],
    ) -> SmallVec<[Option<Variant>; 4]> {
        let (pieces, holder) = (&roster.pieces, self.board.occupant(cell));
        let is_sure = holder.is_some_and(|id| roster.forms_of(id).all(|form| need.is_met_by(pieces, form)));
        let mut found: SmallVec<[Option<Variant>; 4]> = SmallVec::from_elem(None, usize::from(!is_sure));
        let looks = |variant: Variant| (pieces.piece(variant.id).side, pieces.piece(variant.id).is(Status::Petrified));
        let pool = if matches!(need, Need::Light | Need::Aura(_)) { &self.influential } else { &roster.variants };
        for &variant in pool.iter().filter(|variant| need.is_met_by(pieces, variant.id)) {
            let is_elsewhere = |it: &Placing| {
                it.cell != cell && it.need != Need::Presence && it.occupant.is_some_and(|it| it.unit == variant.unit)
            };
            let may_be_there = match variant.unit {
                _ if holder.is_some() => variant.unit == holder,
                None => self.may_rise(roster, variant.id, cell),
                Some(unit) if unit == pairing.actor.id || placed.iter().any(is_elsewhere) => false,
                Some(unit) => match roster.actor_of[usize::from(unit)] {
                    Some(actor) if roster.actors[actor].turn <= pairing.actor.turn => {
                        self.reaches(actor, cell) && self.may_have_form(roster, &roster.actors[actor], variant.id, cell)
                    }
                    Some(actor) if roster.actors[actor].prior_gain.is_none() => {
                        roster.cell_of(unit) == cell
                            && roster.pieces.piece(variant.id).form == roster.pieces.piece(unit).form
                    }
                    Some(_) | None => roster.cell_of(unit) == cell,
                },
            };
            let is_alike = |known: &Option<Variant>| known.is_some_and(|known| looks(known) == looks(variant));
            if may_be_there && !(need == Need::Presence && found.iter().any(is_alike)) {
                found.push(Some(variant));
            }
        }
        found
    }

    /// Whether an actor may be on a cell in some form. One that fights only in its own attack cannot move after that,
    /// so it has a later form only beside an enemy that has given it the experience.
    fn may_have_form(&self, roster: &Roster, actor: &Actor, variant: PieceId, cell: Cell) -> bool {
        let (pieces, piece) = (&roster.pieces, roster.pieces.piece(variant));
        let meets_corpses =
            || roster.variants.iter().any(|it| it.unit.is_none() && roster.are_hostile(it.id, actor.id));
        if piece.form == pieces.piece(actor.id).form
            || actor.prior_gain.is_some()
            || roster.is_divided
            || meets_corpses()
        {
            return true;
        }
        let near = pieces.tables.grid.around(cell).into_iter().filter_map(|cell| roster.start.board.occupant(cell));
        near.filter(|&enemy| roster.are_hostile(actor.id, enemy)).any(|enemy| {
            let gain =
                if self.board.is_on_board(enemy) { roster.top_level(enemy) } else { roster.kill_experience(enemy) };
            i64::from(piece.experience) + gain >= 0
        })
    }

    /// Whether an enemy of a corpse's side may have died on a free cell: where it stood, or where it attacked from.
    fn may_rise(&self, roster: &Roster, corpse: PieceId, cell: Cell) -> bool {
        let fights_there =
            |(index, actor): (usize, &Actor)| roster.are_hostile(corpse, actor.id) && self.reaches(index, cell);
        roster.start.board.occupant(cell).is_some_and(|id| roster.are_hostile(corpse, id))
            || roster.actors.iter().enumerate().any(fights_there)
    }
}

impl Roster {
    /// The board without some units. One that may lose its zone of control with a level has none.
    fn standing(&self, lifted: impl Iterator<Item = PieceId>) -> BoardState {
        let (mut board, lifted) = (self.pieces.emptied(), lifted.collect::<FxHashSet<_>>());
        for id in self.units() {
            if lifted.contains(&id) {
                board.add(*self.pieces.piece(id), false);
            } else {
                let open = self.forms_of(id).find(|&form| !self.pieces.unit(form).zone_of_control);
                board.add(*self.pieces.piece(open.unwrap_or(id)), true);
            }
        }
        board
    }

    /// The cells that an actor can get to, with each way of moving that it may have at some point.
    fn reach(&self, board: &BoardState, actor: &Actor) -> Vec<Cell> {
        let mut board = std::borrow::Cow::Borrowed(board);
        let (mut cells, tables) = (Vec::new(), &self.pieces.tables);
        for form in self.attacking_forms(actor) {
            let (facts, mut moves) = (self.pieces.facts(form), self.pieces.piece(form).moves);
            if form != actor.id {
                moves = moves.max(self.pieces.unit(form).max_moves);
                *board.to_mut().piece_mut(actor.id) = Piece { moves, ..*self.pieces.piece(form) };
            }
            let skirmishes =
                facts.skirmisher != Has::Never || tables.shared_skirmish && self.any(|facts| facts.shares_skirmish);
            let teleports =
                facts.teleport != Has::Never || tables.shared_teleport && self.any(|facts| facts.shares_teleport);
            if teleports {
                self.take_villages(board.to_mut(), actor);
            }
            let walk = Walk::new(&board, actor.id, moves, self.time_of(actor.turn)).with_ways(skirmishes, teleports);
            walk.run(|steps| cells.extend(steps.iter().map(|step| step.cell)));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Gives a teleporter's side the villages that a friend may take and then leave free, by dying in an attack.
    fn take_villages(&self, board: &mut BoardState, teleporter: &Actor) {
        let (tables, side) = (&self.pieces.tables, self.pieces.piece(teleporter.id).side);
        let friends = || self.actors.iter().filter(|it| it.turn == teleporter.turn && it.id != teleporter.id);
        for &village in &tables.villages {
            let mut near = tables.grid.around(village).into_iter().filter_map(|cell| self.start.board.occupant(cell));
            // With plague or hostile attackers, an enemy may come to stand anywhere.
            let has_enemy = near.any(|id| self.are_hostile(teleporter.id, id))
                || self.is_divided
                || self.variants.iter().any(|it| it.unit.is_none() && self.are_hostile(teleporter.id, it.id));
            if has_enemy && friends().any(|it| tables.grid.distance(self.cell_of(it.id), village) <= self.range(it.id))
            {
                std::sync::Arc::make_mut(&mut board.villages).give(village, Some(side));
            }
        }
    }
}
