//! The order of turns, and what happens to units between them.

use crate::conditions::{Need, RuleContext, UnitRef};
use crate::state::{BoardState, PieceId};
use crate::{AbilityKind, PoisonCare, SideId, Status};

pub(crate) const POISON_DAMAGE: i32 = 8;
const REST_HEALING: i32 = 2;

/// One side's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub side: SideId,
    /// Its time of day, in turns from now.
    pub turns: usize,
}

impl Turn {
    pub fn present(state: &BoardState) -> Self {
        Self { side: state.to_move, turns: 0 }
    }

    fn next(self, state: &BoardState) -> Self {
        if usize::from(self.side.0) < state.tables.setup.sides.len() {
            Self { side: SideId(self.side.0 + 1), ..self }
        } else {
            Self { side: SideId(1), turns: self.turns + 1 }
        }
    }

    /// Lets turns pass, with nobody moving, until that of `side` has begun.
    pub fn skip_to(mut self, side: SideId, state: &mut BoardState) -> Self {
        while self.side != side {
            let ended = self.side;
            self = self.next(state);
            for id in state.ids() {
                pass(state, id, ended, self);
            }
        }
        self
    }
}

/// Ends the turn of the side to move, and begins that of the next side that has turns.
pub(crate) fn end_turn(state: &mut BoardState) {
    let now = Turn::present(state);
    let mut next = now.next(state);
    while skips_turns(state, next.side) {
        next = next.next(state);
    }
    for id in state.ids() {
        pass(state, id, now.side, next);
    }
    let is_opening = is_opening(state, next.turns);
    (state.to_move, state.elapsed) = (next.side, state.elapsed.saturating_add(next.turns as u32));
    if !is_opening {
        state.collect_income(next.side);
    }
}

fn is_opening(state: &BoardState, turns: usize) -> bool {
    state.tables.setup.opening_turn && state.elapsed == 0 && turns == 0
}

/// The turns in which one side is attacked.
#[derive(Clone, Debug)]
pub(crate) struct TurnOrder {
    /// The present turn and those that follow, up to the last attack.
    pub turns: Vec<Turn>,
    /// The indices of the turns of the attackers.
    pub attacks: Vec<usize>,
}

impl TurnOrder {
    /// The rest of this turn if an enemy of `victim` is to move. Otherwise the next turns of its enemies, as many as
    /// come in a row before its own.
    pub fn against(state: &BoardState, victim: SideId, now: Turn) -> Self {
        let tables = &state.tables;
        if tables.are_enemies(victim, now.side) {
            return Self { turns: vec![now], attacks: vec![0] };
        }
        let active = state.on_board().map(|id| state.piece(id)).filter(|piece| !piece.is(Status::Petrified));
        let active = active.filter(|piece| !skips_turns(state, piece.side));
        let threats = tables.enemies_of(victim) & active.fold(0, |sides, piece| sides | 1 << piece.side.index());
        let mut turn_order = Self { turns: vec![now], attacks: Vec::new() };
        let mut turn = now.next(state);
        while turn.side != now.side && (turn.side != victim || turn_order.attacks.is_empty()) {
            if threats >> turn.side.index() & 1 == 1 {
                turn_order.attacks.push(turn_order.turns.len());
            }
            turn_order.turns.push(turn);
            turn = turn.next(state);
        }
        turn_order.turns.truncate(turn_order.attacks.last().map_or(1, |last| last + 1));
        turn_order
    }

    pub fn is_this_turn(&self) -> bool {
        self.attacks == [0]
    }

    /// The index of the turn in which a side attacks.
    pub fn turn_of(&self, side: SideId) -> Option<usize> {
        self.attacks.iter().copied().find(|&turn| self.turns[turn].side == side)
    }

    /// Takes a whole board from the turn with one index to the beginning of that with another.
    pub fn advance(&self, state: &mut BoardState, from: usize, to: usize) {
        state.elapsed -= self.turns[from].turns as u32;
        for pair in self.turns[from..=to].windows(2) {
            for id in state.ids() {
                if state.is_on_board(id) {
                    pass(state, id, pair[0].side, pair[1]);
                }
            }
        }
        (state.to_move, state.elapsed) = (self.turns[to].side, state.elapsed + self.turns[to].turns as u32);
    }

    /// Brings one piece to the beginning of a turn.
    pub fn age(&self, state: &mut BoardState, id: PieceId, until: usize) {
        for pair in self.turns[..=until].windows(2) {
            pass(state, id, pair[0].side, pair[1]);
        }
    }
}

/// The side that is to move in the setup has turns, whatever the setup says of it.
pub(crate) fn skips_turns(state: &BoardState, side: SideId) -> bool {
    state.tables.setup.sides[side.index()].skips_turns && side != state.tables.setup.to_move
}

/// What a unit has when its turn begins.
pub(crate) struct Refill {
    pub moves: i32,
    pub attacks: i32,
}

/// What a unit has when its side's turn begins, so many turns from now.
pub(crate) fn refill(state: &BoardState, id: PieceId, turns: usize) -> Refill {
    let (piece, unit) = (state.piece(id), state.unit(id));
    if is_opening(state, turns) {
        Refill { moves: piece.moves, attacks: piece.attacks_left }
    } else {
        Refill { moves: unit.max_moves, attacks: unit.max_attacks }
    }
}

/// What one piece undergoes when the turn of `ended` gives way to `begun`.
fn pass(state: &mut BoardState, id: PieceId, ended: SideId, begun: Turn) {
    let (healing, refill, unit) = (Healing::new(state, id, begun), refill(state, id, begun.turns), state.unit(id));
    let (max_moves, has_turns) = (unit.max_moves, !skips_turns(state, state.piece(id).side));
    let piece = state.piece_mut(id);
    let (hp, poisoned) = healing.apply(piece.hp, piece.max_hp, piece.is(Status::Poisoned));
    piece.hp = hp;
    piece.statuses.set(Status::Poisoned, poisoned);
    if has_turns && piece.side == ended {
        piece.statuses.set(Status::Slowed, false);
    }
    if has_turns && piece.side == begun.side {
        (piece.moves, piece.attacks_left) = (refill.moves, refill.attacks);
        piece.statuses.set(Status::Uncovered, false);
        // It will have rested if it ends this turn with full moves.
        piece.statuses.set(Status::Resting, refill.moves == max_moves);
    }
}

/// The best healing and the worst harm among some amounts. Only those two count.
#[derive(Clone, Copy, Default)]
struct Extremes {
    best: i32,
    worst: i32,
}

impl Extremes {
    fn with(self, amount: i32) -> Self {
        Self { best: self.best.max(amount), worst: self.worst.min(amount) }
    }

    fn sum(self) -> i32 {
        self.best + self.worst
    }
}

/// The healing that a unit gets when some side's turn begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Healing {
    rest: i32,
    amount: i32,
    pub cures: bool,
    poison_damage: i32,
}

impl Healing {
    /// Terrain, rest, poison and regeneration act on its own turn, and a healer on the healer's.
    pub fn new(state: &BoardState, id: PieceId, turn: Turn) -> Self {
        let patient = UnitRef::new(state, id);
        let piece = patient.piece;
        if piece.is(Status::Unhealable) || piece.is(Status::Petrified) || skips_turns(state, turn.side) {
            return Self::default();
        }
        let own_turn = piece.side == turn.side;
        let ground = if own_turn { state.tables.terrain_at(piece.cell).map_or(0, |terrain| terrain.heals) } else { 0 };
        let mut care = if ground > 0 { PoisonCare::Cures } else { PoisonCare::Nothing };
        let (mut regenerated, mut tended) = (Extremes::default(), Extremes::default());
        let heals = |kind: &AbilityKind| matches!(kind, AbilityKind::Heals { .. });
        RuleContext::new(state, turn.turns).abilities(&patient, Need::Identity, heals, |ability, healer| {
            let AbilityKind::Heals { amount, poison } = ability.kind else { return };
            if ability.regenerates {
                if own_turn {
                    (regenerated, care) = (regenerated.with(amount), care.max(poison));
                }
            } else if healer.piece.side == turn.side {
                (tended, care) = (tended.with(amount), care.max(poison));
            } else if !state.tables.are_enemies(healer.piece.side, turn.side) {
                care = care.max(poison.min(PoisonCare::Slows));
            }
        });
        let healing = Extremes::default().with(ground).with(regenerated.sum()).with(tended.sum()).sum();
        Self {
            rest: if own_turn && (piece.is(Status::Resting) || piece.is(Status::Healthy)) { REST_HEALING } else { 0 },
            amount: healing,
            cures: care == PoisonCare::Cures,
            poison_damage: if own_turn && care == PoisonCare::Nothing { POISON_DAMAGE } else { 0 },
        }
    }

    /// The most hit points that it can take from a unit.
    pub fn most_harm(self) -> i32 {
        self.poison_damage.max(-self.amount)
    }

    /// The hit points afterwards, and whether the unit is still poisoned.
    pub fn apply(self, hp: i32, max_hp: i32, poisoned: bool) -> (i32, bool) {
        let change = self.rest + if poisoned { -self.poison_damage } else { self.amount };
        ((hp + change).clamp(1, max_hp.max(hp)), poisoned && !self.cures)
    }
}
