//! Who can get to the hexes around a target, and who can make room.
//!
//! The slots and exits found here are a superset: each is reachable in the best case. Where the best case is not
//! certain, the mover has obstacles, and move generation searches its paths again for each layout.

use super::exits::{Exit, ExitKind};
use super::settings::SearchSettings;
use crate::Status;
use crate::facts::Has;
use crate::grid::Cell;
use crate::paths::{Step, Steps, Walk};
use crate::state::{BoardState, PieceId};
use crate::turn::{TurnOrder, refill};

/// An index into [`Approaches::movers`].
pub(super) type MoverId = u16;

const SOMEBODY: MoverId = 0xff00;

/// Stands for some mover of the turn with this index. It is the id of none.
pub(super) fn somebody(turn: usize) -> MoverId {
    SOMEBODY + turn as MoverId
}

/// The indices of the set bits of a mask of slots. A slot is one of the six cells around the target.
pub(super) fn slots_in(mut mask: u8) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let slot = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(slot)
    })
}

/// A unit that can stand next to the target in its turn.
#[derive(Clone, Debug)]
pub(super) struct Mover {
    pub id: PieceId,
    /// The index of its turn in the turn order.
    pub turn: usize,
    /// The cell that it stands on at first, and the slot that this is.
    pub origin: Cell,
    pub home: Option<usize>,
    /// The slots that it can get to, at least after some moves of the others.
    pub slots: u8,
    /// Where it can go from its home, likewise; the nearest first.
    pub exits: Vec<Exit>,
    pub can_attack: bool,
    pub teleports: bool,
    /// Whether it can gain or lose skirmisher or teleport by where other units stand.
    pub movement_depends_on_others: bool,
    /// The movers whose moves can open or close its way. If there are any, `slots` and `exits` must be checked anew.
    pub obstacles: Vec<MoverId>,
    /// If it has obstacles: every cell that it may need to enter, sorted.
    pub way: Vec<Cell>,
}

/// A unit that is not too far to take part.
#[derive(Clone, Copy, Debug)]
struct Nearby {
    id: PieceId,
    /// The index of its turn in the turn order.
    turn: usize,
}

/// The ways in which a target's enemies can get next to it.
#[derive(Clone, Debug)]
pub(super) struct Approaches {
    pub settings: SearchSettings,
    /// With each unit that may take part as it will be when its turn begins.
    pub state: BoardState,
    pub turn_order: TurnOrder,
    pub centre: Cell,
    pub ring: [Cell; 6],
    /// In the order of their turns.
    pub movers: Vec<Mover>,
    near: Vec<Nearby>,
    /// By piece.
    is_mover: Vec<bool>,
}

impl Approaches {
    pub fn new(mut state: BoardState, centre: Cell, turn_order: TurnOrder, settings: SearchSettings) -> Self {
        let near = candidates(&state, centre, &turn_order);
        for unit in &near {
            turn_order.age(&mut state, unit.id, unit.turn);
        }
        if let (Some(target), Some(&first)) = (state.occupant(centre), turn_order.attacks.first()) {
            turn_order.age(&mut state, target, first);
        }
        let ring = state.tables.grid.around(centre);
        let is_mover = vec![false; state.pieces.len()];
        let mut approaches = Self { settings, state, turn_order, centre, ring, movers: Vec::new(), near, is_mover };
        for index in 0..approaches.near.len() {
            if let Some(mover) = approaches.survey(approaches.near[index]) {
                approaches.is_mover[usize::from(mover.id)] = true;
                approaches.movers.push(mover);
            }
        }
        approaches.find_obstacles();
        approaches.sort_out_exits(None);
        approaches.close_held_slots();
        approaches
    }

    pub fn is_near(&self, id: PieceId) -> bool {
        self.near.iter().any(|near| near.id == id)
    }

    #[inline]
    pub fn is_mover(&self, id: PieceId) -> bool {
        self.is_mover[usize::from(id)]
    }

    pub fn slot_of(&self, cell: Cell) -> Option<usize> {
        self.ring.iter().position(|&slot| slot == cell)
    }

    /// The index of the turn of a mover, or of [`somebody`].
    pub fn turn_of(&self, mover: MoverId) -> usize {
        mover.checked_sub(SOMEBODY).map_or_else(|| self.movers[usize::from(mover)].turn, usize::from)
    }

    fn walk(&self, id: PieceId, turn: usize) -> Walk<'_> {
        Walk::new(&self.state, id, self.state.piece(id).moves, self.turn_order.turns[turn].turns)
    }

    pub fn is_hostile(&self, a: PieceId, b: PieceId) -> bool {
        self.state.tables.are_enemies(self.state.piece(a).side, self.state.piece(b).side)
    }

    /// Whether a cell is a village that a unit could teleport by, or an end of a tunnel that must be free.
    fn is_gate(&self, id: PieceId, cell: Cell) -> bool {
        self.state.villages.owner(cell) == Some(self.state.piece(id).side) || self.state.tables.is_narrow_end(cell)
    }

    /// Finds where a unit can go if those who move before it get out of its way and help it along.
    fn survey(&mut self, Nearby { id, turn }: Nearby) -> Option<Mover> {
        let (state, origin) = (&self.state, self.state.piece(id).cell);
        let (tables, facts, home) = (&state.tables, state.facts(id), self.slot_of(origin));
        let can_attack = state.piece(id).attacks_left > 0 && state.unit(id).weapons.iter().any(|it| it.attacks);
        if !can_attack && home.is_none() {
            return None;
        }
        let earlier = || self.near.iter().filter(|other| other.turn <= turn && other.id != id).map(|other| other.id);
        let is_helped =
            (tables.shared_skirmish || tables.shared_teleport) && earlier().any(|it| state.facts(it).shares_movement());
        let movement_depends_on_others =
            is_helped || facts.movement_tests_neighbours || tables.shared_movement_tests_neighbours;
        let teleports = jumps(state, id);
        let mut lifted: Vec<PieceId> =
            self.movers.iter().map(|it| it.id).filter(|&it| self.is_hostile(id, it)).collect();
        let is_opposed = !lifted.is_empty();
        if teleports {
            let on_villages = earlier().filter(|&other| self.is_gate(id, state.piece(other).cell));
            lifted.extend(on_villages.filter(|&other| !self.is_hostile(id, other)));
        }
        let mut mover = Mover {
            id,
            turn,
            origin,
            home,
            slots: 0,
            exits: Vec::new(),
            can_attack,
            teleports,
            movement_depends_on_others,
            obstacles: Vec::new(),
            way: Vec::new(),
        };
        for &other in lifted.iter() {
            self.state.lift(other);
        }
        let walk = if movement_depends_on_others { self.walk(id, turn).at_its_best() } else { self.walk(id, turn) };
        let is_doubtful = is_opposed || movement_depends_on_others || teleports;
        walk.run(|steps| self.note_places(&mut mover, steps, is_doubtful));
        for &other in lifted.iter() {
            self.state.put(other, self.state.piece(other).cell);
        }
        let is_sure = |steps: Steps| {
            slots_in(mover.slots).all(|slot| steps.has(self.ring[slot]))
                && mover.exits.iter().all(|it| steps.has(it.cell))
        };
        if mover.slots != 0 && is_doubtful && (is_opposed || !self.walk(id, turn).at_its_worst().run(is_sure)) {
            // Its reach is only a best case. Listing it as its own obstacle has it checked even if there is no other.
            mover.obstacles.push(self.movers.len() as MoverId);
        }
        (mover.slots != 0).then_some(mover)
    }

    fn note_places(&self, mover: &mut Mover, steps: Steps, with_way: bool) {
        mover.slots = (0..6).filter(|&slot| steps.has(self.ring[slot])).fold(0, |mask, slot| mask | 1 << slot);
        if with_way {
            let goes_anywhere = mover.home.is_some() || mover.teleports;
            // Each step costs a move or more, so a cell that is further than that from every slot leads to none.
            let leads_on = |step: &&Step| {
                goes_anywhere || self.state.tables.grid.distance(step.cell, self.centre) <= step.moves_left as u32 + 1
            };
            mover.way.extend(steps[1..].iter().filter(leads_on).map(|step| step.cell));
            mover.way.sort_unstable();
        }
        if mover.home.is_some() {
            let away = steps.iter().filter(|step| step.cell != self.centre && !self.ring.contains(&step.cell));
            let mut away: Vec<(i32, Cell)> = away.map(|step| (-step.moves_left, step.cell)).collect();
            away.sort_unstable();
            mover.exits.extend(away.into_iter().map(|(_, cell)| Exit {
                cell,
                kind: ExitKind::Neutral,
                is_shared: false,
            }));
        }
    }

    fn find_obstacles(&mut self) {
        for index in 0..self.movers.len() {
            let mover = &self.movers[index];
            if mover.obstacles.is_empty() {
                continue;
            }
            let is_gate = |cell: Cell| mover.teleports && self.is_gate(mover.id, cell);
            let tests_neighbours = self.state.facts(mover.id).movement_tests_neighbours
                || self.state.tables.shared_movement_tests_neighbours;
            let obstructs = |other: &Mover| {
                tests_neighbours
                    || self.state.facts(other.id).shares_movement()
                    || self.is_hostile(mover.id, other.id)
                    || is_gate(other.origin)
                    || slots_in(other.slots).any(|slot| is_gate(self.ring[slot]))
                    || other.exits.iter().any(|exit| is_gate(exit.cell))
            };
            let earlier = (0..).zip(&self.movers).filter(|(_, other)| other.turn <= mover.turn && other.id != mover.id);
            let obstacles: Vec<MoverId> = earlier.filter(|(_, other)| obstructs(other)).map(|(id, _)| id).collect();
            if !obstacles.is_empty() {
                self.movers[index].obstacles = obstacles;
            }
        }
    }

    /// Takes away the slots whose holders cannot leave them in time. That may leave a mover with none.
    ///
    /// A slot opens in its holder's turn if the holder has an exit, or can reach a slot that is open by then. Each pass
    /// follows one more link of such a chain, and a chain has at most six.
    fn close_held_slots(&mut self) {
        let mut opens_in = self.ring.map(|cell| if self.state.occupant(cell).is_none() { Some(0) } else { None });
        for _ in 0..6 {
            for (mover, home) in self.movers.iter().filter_map(|mover| Some((mover, mover.home?))) {
                let elsewhere = |slot: usize| opens_in[slot].is_some_and(|turn| turn <= mover.turn);
                if !mover.exits.is_empty() || slots_in(mover.slots).any(elsewhere) {
                    opens_in[home] = Some(mover.turn);
                }
            }
        }
        for mover in &mut self.movers {
            let open =
                |&slot: &usize| mover.home == Some(slot) || opens_in[slot].is_some_and(|turn| turn <= mover.turn);
            mover.slots = slots_in(mover.slots).filter(open).fold(0, |mask, slot| mask | 1 << slot);
            mover.can_attack &= mover.slots != 0;
        }
    }
}

/// Whether a unit may be able to teleport, or to use a tunnel.
fn jumps(state: &BoardState, id: PieceId) -> bool {
    state.facts(id).teleport != Has::Never
        || state.tables.shared_teleport
        || state.tables.setup.tunnels.iter().any(|tunnel| tunnel.condition.admits(state.unit(id)))
}

/// The units that attack in some turn and are not too far to get next to the centre, in the order of their turns.
fn candidates(state: &BoardState, centre: Cell, turn_order: &TurnOrder) -> Vec<Nearby> {
    let centre_hex = state.tables.grid.hex(centre);
    let candidate = |id: PieceId| {
        let piece = state.piece(id);
        let turn = turn_order.turn_of(piece.side)?;
        let moves = if turn == 0 { piece.moves } else { refill(state, id, turn_order.turns[turn].turns).moves };
        let near = jumps(state, id) || state.hex_of(id).distance(centre_hex) <= moves as u32 + 1;
        (near && !piece.is(Status::Petrified)).then_some(Nearby { id, turn })
    };
    let mut near: Vec<_> = state.on_board().filter_map(candidate).collect();
    near.sort_by_key(|unit| unit.turn);
    near
}
