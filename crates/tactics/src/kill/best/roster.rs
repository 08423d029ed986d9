//! Who takes part in the attack on one target, and all that each of them may turn into.

use smallvec::SmallVec;

use crate::facts::{Has, UnitFacts};
use crate::fight::experience_from;
use crate::forms::FormId;
use crate::grid::Cell;
use crate::kill::Case;
use crate::state::{BoardState, Piece, PieceId};
use crate::turn::TurnOrder;
use crate::{SideId, State, Status};

/// More experience than any level takes.
const ANY_GAIN: i64 = i32::MAX as i64;

/// A unit that can move or attack in one of the attackers' turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Actor {
    pub id: PieceId,
    /// The number of its turn among the attackers' turns.
    pub turn: usize,
    /// If it may have fought before one of its attacks, the most experience that this can give it. It then has several
    /// attacks, or a hostile attacker moves before it.
    pub prior_gain: Option<i64>,
}

/// A unit in one of the shapes that it may have during the attack, or a corpse that plague may raise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variant {
    /// Its piece in [`Roster::pieces`].
    pub id: PieceId,
    /// The unit that it is a shape of; none for a corpse.
    pub unit: Option<PieceId>,
}

pub(super) struct Roster {
    /// The game as the first of the attackers' turns begins.
    pub start: State,
    pub target: PieceId,
    turn_order: TurnOrder,
    /// In the order of their turns.
    pub actors: Vec<Actor>,
    /// By unit, an index into `actors`.
    pub actor_of: Vec<Option<usize>>,
    /// By unit, the pieces of its forms, its own first.
    pub forms: Vec<SmallVec<[PieceId; 4]>>,
    pub variants: Vec<Variant>,
    /// The start, with each actor as its own turn finds it, and a piece off the board for each further variant.
    pub pieces: BoardState,
    /// Whether some attackers are enemies of each other.
    pub is_divided: bool,
    /// Whether some unit can give plague to others. Any unit is then taken to have it.
    pub lends_plague: bool,
}

impl Roster {
    pub fn new(case: Case) -> Self {
        let Case { state, centre, turn_order } = case;
        let mut start = State::new(&state);
        start.board.elapsed += turn_order.turns[0].turns as u32;
        turn_order.advance(&mut start.board, 0, turn_order.attacks[0]);
        let target = start.board.occupant(centre).expect("a target stands at the centre");
        let (mut pieces, mut later, mut actors) = (start.board.clone(), start.board.clone(), Vec::new());
        for (turn, &index) in turn_order.attacks.iter().enumerate() {
            turn_order.advance(&mut later, turn_order.attacks[turn.saturating_sub(1)], index);
            for (id, piece) in later.ids().zip(&later.pieces).filter(|(_, piece)| piece.side == later.to_move) {
                if !piece.is(Status::Petrified) && (piece.moves > 0 || piece.attacks_left > 0) {
                    *pieces.piece_mut(id) = *piece;
                    actors.push(Actor { id, turn, prior_gain: (piece.attacks_left > 1).then_some(ANY_GAIN) });
                }
            }
        }
        let mut actor_of = vec![None; pieces.pieces.len()];
        for (index, actor) in actors.iter().enumerate() {
            actor_of[usize::from(actor.id)] = Some(index);
        }
        let sides = || turn_order.attacks.iter().map(|&index| turn_order.turns[index].side);
        let is_divided = sides().any(|a| sides().any(|b| pieces.tables.are_enemies(a, b)));
        let forms = pieces.ids().map(|id| SmallVec::from_elem(id, 1)).collect();
        let variants = pieces.ids().map(|id| Variant { id, unit: Some(id) }).collect();
        let mut present = pieces.pieces.iter().map(|piece| piece.form).chain(pieces.tables.forms.corpses.clone());
        let lends_plague = present.any(|form| pieces.tables.facts(form).lends_plague);
        let mut roster =
            Self { start, target, turn_order, actors, actor_of, forms, variants, pieces, is_divided, lends_plague };
        while roster.add_advancements() {}
        roster.add_corpses();
        roster.add_petrified();
        roster
    }

    pub fn units(&self) -> std::ops::Range<PieceId> {
        self.start.board.ids()
    }

    pub fn turns(&self) -> usize {
        self.turn_order.attacks.len()
    }

    /// The time of day of one of the attackers' turns, in turns after the first.
    pub fn time_of(&self, turn: usize) -> usize {
        let time = |turn: usize| self.turn_order.turns[self.turn_order.attacks[turn]].turns;
        time(turn) - time(0)
    }

    /// Whether a turn of this side begins after the first attack and before the last.
    pub fn has_turn_between(&self, side: SideId) -> bool {
        self.turn_order.turns[self.turn_order.attacks[0] + 1..].iter().any(|turn| turn.side == side)
    }

    /// Takes a board from one of the attackers' turns to the beginning of the next.
    pub fn end_turn(&self, board: &mut BoardState, turn: usize) {
        self.turn_order.advance(board, self.turn_order.attacks[turn], self.turn_order.attacks[turn + 1]);
    }

    pub fn are_hostile(&self, a: PieceId, b: PieceId) -> bool {
        self.pieces.tables.are_enemies(self.pieces.piece(a).side, self.pieces.piece(b).side)
    }

    pub fn cell_of(&self, id: PieceId) -> Cell {
        self.pieces.piece(id).cell
    }

    pub fn forms_of(&self, id: PieceId) -> impl Iterator<Item = PieceId> + Clone {
        self.forms[usize::from(id)].iter().copied()
    }

    /// Whether some variant of some unit passes the test.
    pub fn any(&self, test: impl Fn(&UnitFacts) -> bool) -> bool {
        self.variants.iter().any(|variant| test(self.pieces.facts(variant.id)))
    }

    pub fn any_form(&self, id: PieceId, test: impl Fn(&UnitFacts) -> bool) -> bool {
        self.forms_of(id).any(|form| test(self.pieces.facts(form)))
    }

    pub fn plagues(&self, id: PieceId) -> bool {
        self.lends_plague || self.any_form(id, |facts| facts.plagues)
    }

    pub fn top_level(&self, id: PieceId) -> i64 {
        self.forms_of(id).map(|form| self.pieces.unit(form).level.into()).max().unwrap_or(0)
    }

    /// Whether it may teleport or use a tunnel.
    pub fn jumps(&self, id: PieceId) -> bool {
        let pieces = &self.pieces;
        let admits = |form| pieces.tables.setup.tunnels.iter().any(|it| it.condition.admits(pieces.unit(form)));
        self.forms_of(id).any(|form| pieces.facts(form).teleport != Has::Never || admits(form))
            || pieces.tables.shared_teleport && self.any(|facts| facts.shares_teleport)
    }

    /// The most hexes that a unit can move, whatever is in its way.
    pub fn range(&self, id: PieceId) -> u32 {
        let Some(actor) = self.actor_of[usize::from(id)] else { return 0 };
        if self.jumps(id) {
            return u32::MAX / 4;
        }
        let later = self.attacking_forms(&self.actors[actor]).skip(1);
        later.map(|form| self.pieces.unit(form).max_moves).fold(self.pieces.piece(id).moves, i32::max) as u32
    }

    /// The most experience that killing a unit, or a corpse that it has raised, can give.
    pub fn kill_experience(&self, id: PieceId) -> i64 {
        let pieces = &self.pieces;
        let corpses = if self.plagues(id) { self.corpse_forms(id) } else { Vec::new() };
        let corpses = corpses.into_iter().map(|form| pieces.tables.unit(form));
        let units = self.forms_of(id).map(|form| pieces.unit(form)).chain(corpses);
        units.map(|unit| experience_from(unit.level)[1]).max().unwrap_or(0).into()
    }

    /// Whether a unit has plague, and may be attacked before a turn of its side among the attackers'.
    pub fn may_raise_attackers(&self, id: PieceId) -> bool {
        let may_be_attacked = match self.actor_of[usize::from(id)] {
            Some(actor) => self.actors[actor].prior_gain.is_some(),
            None => self.are_hostile(id, self.target) && self.has_turn_between(self.pieces.piece(id).side),
        };
        self.is_divided && may_be_attacked && self.plagues(id)
    }

    /// Adds the forms that units can reach if each fight that is near enough ends with a kill. Says whether that
    /// changed anything, since a higher level gives more experience in turn.
    fn add_advancements(&mut self) -> bool {
        let hexes: Vec<_> = self.units().map(|id| self.pieces.hex_of(id)).collect();
        let ranges: Vec<u32> = self.units().map(|id| self.range(id)).collect();
        let kill_gains: Vec<i64> = self.units().map(|id| self.kill_experience(id)).collect();
        let corpses: Vec<_> = self.units().map(|id| self.corpse_distances(id)).collect();
        let (mut gains, mut is_changed) = (vec![0; hexes.len()], false);
        for index in 0..self.actors.len() {
            let Actor { id, turn, .. } = self.actors[index];
            let (own, attacks, mut best) = (usize::from(id), i64::from(self.attacks_of(&self.actors[index])), 0);
            for other in self.units().map(usize::from) {
                let actor = self.actor_of[other];
                let has_moved = actor.is_some_and(|actor| self.actors[actor].turn < turn);
                let (moved, corpse) =
                    if has_moved { (ranges[other], corpses[other].moved) } else { (0, corpses[other].unmoved) };
                let is_near = hexes[own].distance(hexes[other]) <= ranges[own] + 1 + moved.max(corpse);
                if attacks == 0 || !is_near || !self.are_hostile(id, other as PieceId) {
                    continue;
                }
                // The experience for killing the target comes too late.
                let is_last = other == usize::from(self.target) && !self.plagues(self.target);
                best = best.max(if is_last { self.top_level(self.target) } else { kill_gains[other] });
                gains[other] += attacks * kill_gains[own];
                if !has_moved && let Some(actor) = actor {
                    is_changed |= self.actors[actor].prior_gain.replace(ANY_GAIN).is_none();
                }
            }
            gains[own] += attacks * best;
        }
        is_changed |= self.meet_corpses(&mut gains);
        for id in self.units() {
            let known = self.forms[usize::from(id)].len();
            self.add_forms(Some(id), *self.pieces.piece(id), gains[usize::from(id)]);
            is_changed |= self.forms[usize::from(id)].len() > known;
        }
        is_changed
    }

    /// Adds the experience from corpses that get a turn. Says whether one more actor may be attacked before its own.
    fn meet_corpses(&mut self, gains: &mut [i64]) -> bool {
        let mut is_changed = false;
        for raiser in self.units().filter(|&id| self.may_raise_attackers(id)).collect::<Vec<_>>() {
            for prey in self.prey_of(raiser) {
                // A corpse may attack it from each side.
                gains[usize::from(prey)] += 6 * self.kill_experience(raiser);
                if let Some(actor) = self.actor_of[usize::from(prey)] {
                    is_changed |= self.actors[actor].prior_gain.replace(ANY_GAIN).is_none();
                }
            }
            // Those that move later may walk up to a corpse, wherever that has gone, or to one that it has raised.
            let range = self.longest_chain(raiser, self.corpse_range(raiser), usize::MAX).saturating_add(1);
            let hex = self.pieces.hex_of(raiser);
            for actor in self.actors.iter().filter(|actor| self.are_hostile(actor.id, raiser)) {
                if self.pieces.hex_of(actor.id).distance(hex) <= range.saturating_add(self.range(actor.id)) {
                    gains[usize::from(actor.id)] += i64::from(self.attacks_of(actor)) * self.kill_experience(raiser);
                }
            }
        }
        is_changed
    }

    /// Adds what a piece can advance to with so much more experience.
    fn add_forms(&mut self, unit: Option<PieceId>, piece: Piece, gain: i64) {
        let tables = self.pieces.tables.clone();
        let from = tables.unit(piece.form);
        if i64::from(piece.experience) + gain < from.max_experience.into() {
            return;
        }
        for form in tables.forms.advancements[piece.form as usize].clone() {
            let next = Piece { form, ..piece.advanced(from, tables.unit(form)) };
            let is_known = |id| self.forms_of(id).any(|known| self.pieces.piece(known).form == form);
            if !unit.is_some_and(is_known) {
                let id = self.add_variant(unit, next);
                if let Some(unit) = unit {
                    self.forms[usize::from(unit)].push(id);
                }
            }
            self.add_forms(unit, next, gain);
        }
    }

    fn add_variant(&mut self, unit: Option<PieceId>, piece: Piece) -> PieceId {
        let id = self.pieces.pieces.len() as PieceId;
        self.pieces.add(piece, false);
        self.variants.push(Variant { id, unit });
        id
    }

    fn add_corpses(&mut self) {
        let tables = self.pieces.tables.clone();
        let mut corpses: Vec<(SideId, FormId)> = Vec::new();
        for piece in self.pieces.pieces.iter().filter(|piece| self.lends_plague || tables.facts(piece.form).plagues) {
            let copy = tables.forms.copies[piece.form as usize].unwrap_or(piece.form);
            corpses.extend(tables.forms.corpses.clone().chain([copy]).map(|form| (piece.side, form)));
        }
        corpses.sort_unstable();
        corpses.dedup();
        for (side, form) in corpses {
            let piece = Piece { side, ..Piece::new(form, tables.unit(form), self.cell_of(self.target)) };
            self.add_variant(None, piece);
            self.add_forms(None, piece, ANY_GAIN);
        }
    }

    /// Adds a petrified twin of each variant, if anybody can petrify.
    fn add_petrified(&mut self) {
        if self.any(|facts| facts.petrifies) {
            for Variant { id, unit } in self.variants.clone() {
                let mut piece = *self.pieces.piece(id);
                piece.statuses.set(Status::Petrified, true);
                self.add_variant(unit, piece);
            }
        }
    }
}
