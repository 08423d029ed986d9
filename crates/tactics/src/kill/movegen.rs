//! Move generation: the attack moves that are open from each layout. They are found once, however many sequences come
//! to that layout.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::{Approaches, Mover, MoverId, slots_in};
use super::distribution::Lost;
use super::exits::{Exit, ExitKind};
use super::layout::{Key, Layout, NOBODY};
use super::options::ProfileId;
use super::problem::Problem;
use crate::grid::Cell;
use crate::paths::Walk;
use crate::state::{BoardState, PieceId};
use crate::{Attack, Move};

/// An index into [`MoveGenerator::layouts`]. The first is the start.
pub(super) type LayoutId = u32;

/// A mover's way to a slot, with the move that makes room for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct AttackMove<'a> {
    pub mover: MoverId,
    pub slot: u8,
    /// Where the holder of the slot goes.
    aside: Option<Cell>,
    /// The turn of its first move.
    pub turn: u8,
    pub next: LayoutId,
    /// The bit that would mark the loss of the mover.
    pub loss: Lost,
    /// The profile of each weapon, if no earlier attacker is lost.
    pub profiles: &'a [Option<ProfileId>],
    /// The losses that can change those: the rules have read no other attacker's hex on the way to them.
    pub felt: Lost,
}

impl AttackMove<'_> {
    pub fn describe(&self, approaches: &Approaches, weapon: usize) -> Attack {
        let grid = &approaches.state.tables.grid;
        let from = grid.hex(approaches.ring[usize::from(self.slot)]);
        let step_aside = self.aside.map(|cell| Move { from, to: grid.hex(cell) });
        Attack { unit: grid.hex(approaches.movers[usize::from(self.mover)].origin), from, weapon, step_aside }
    }
}

/// The move by which the holder of a slot makes room.
#[derive(Clone, Copy)]
struct Aside {
    to: Cell,
    turn: usize,
}

/// The obstacles that have moved, each with its new cell.
type Shifts = SmallVec<[(PieceId, Cell); 6]>;

pub(super) struct MoveGenerator<'a> {
    problem: &'a Problem<'a>,
    pub layouts: Vec<Layout>,
    ids: FxHashMap<Key, LayoutId>,
    pub attack_moves: Vec<AttackMove<'a>>,
    listed: FxHashMap<(LayoutId, MoverId), Range<u32>>,
    /// The slots and exits that a mover with obstacles can get to, sorted.
    reaches: FxHashMap<(MoverId, Shifts), Rc<[Cell]>>,
    scratch: Option<BoardState>,
}

impl<'a> MoveGenerator<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let layouts = vec![Layout::start(problem.approaches)];
        Self {
            problem,
            layouts,
            ids: FxHashMap::default(),
            attack_moves: Vec::new(),
            listed: FxHashMap::default(),
            reaches: FxHashMap::default(),
            scratch: None,
        }
    }

    /// The indices of the attack moves of a mover that has not attacked.
    #[inline]
    pub fn attack_moves(&mut self, layout: LayoutId, mover: MoverId) -> Range<u32> {
        self.listed.get(&(layout, mover)).cloned().unwrap_or_else(|| {
            let first = self.attack_moves.len() as u32;
            self.list(self.layouts[layout as usize], mover);
            self.listed.insert((layout, mover), first..self.attack_moves.len() as u32);
            first..self.attack_moves.len() as u32
        })
    }

    /// The profile of each weapon at the end of a move, after the loss of some earlier attackers.
    pub fn profiles(&self, attack_move: &AttackMove, lost: Lost) -> &'a [Option<ProfileId>] {
        let layout = &self.layouts[attack_move.next as usize];
        self.resolve(attack_move, &|cell| layout.who(self.problem, cell, lost))
    }

    fn resolve(&self, attack_move: &AttackMove, who: &impl Fn(Cell) -> Option<MoverId>) -> &'a [Option<ProfileId>] {
        let Problem { options, approaches, .. } = self.problem;
        let root = options.roots[usize::from(attack_move.mover)][usize::from(attack_move.slot)];
        root.map_or(&[], |root| options.decisions.resolve(root, approaches, who))
    }

    fn list(&mut self, layout: Layout, id: MoverId) {
        let problem = self.problem;
        let mover = &problem.approaches.movers[usize::from(id)];
        let slots = match (layout.slot_of(id), mover.home) {
            (Some(slot), _) if layout.parked >> slot & 1 == 1 => 1 << slot,
            (None, Some(_)) => 0,
            _ => mover.slots & !layout.done & !layout.parked,
        };
        let reach = if slots == 0 { None } else { self.reach(&layout, id) };
        for slot in slots_in(slots) {
            match layout.holders[slot] {
                holder if holder == id => self.add(layout, id, slot, None),
                NOBODY if layout.is_open(problem, slot) && covers(&reach, problem.approaches.ring[slot]) => {
                    self.add(layout, id, slot, None);
                }
                NOBODY => {}
                holder => self.make_room(layout, id, slot, holder),
            }
        }
    }

    fn add(&mut self, layout: Layout, id: MoverId, slot: usize, aside: Option<Aside>) {
        let problem = self.problem;
        let after = layout.after(problem, id, slot);
        let next = *self.ids.entry(after.key(problem)).or_insert_with(|| {
            self.layouts.push(after);
            self.layouts.len() as LayoutId - 1
        });
        let turn = aside.map_or(problem.approaches.movers[usize::from(id)].turn, |aside| aside.turn) as u8;
        let (aside, loss) = (aside.map(|aside| aside.to), problem.symmetry.loss(id, slot));
        let attack_move = AttackMove { mover: id, slot: slot as u8, aside, turn, next, loss, profiles: &[], felt: 0 };
        let (layout, felt) = (&self.layouts[next as usize], std::cell::Cell::new(0));
        let who = |cell| {
            let there = layout.who(problem, cell, 0);
            if let Some((other, slot)) = there.zip(problem.approaches.slot_of(cell)) {
                felt.set(felt.get() | problem.symmetry.loss(other, slot));
            }
            there
        };
        let profiles = self.resolve(&attack_move, &who);
        self.attack_moves.push(AttackMove { profiles, felt: felt.get(), ..attack_move });
    }

    fn make_room(&mut self, layout: Layout, id: MoverId, slot: usize, holder_id: MoverId) {
        let (problem, approaches) = (self.problem, self.problem.approaches);
        let holder = &approaches.movers[usize::from(holder_id)];
        if holder.turn > approaches.movers[usize::from(id)].turn {
            return;
        }
        let reach = self.reach(&layout, holder_id);
        let exits = |kind| {
            let alike = holder.exits.iter().filter(move |exit| exit.kind == kind);
            alike.filter(|exit| covers(&reach, exit.cell) && layout.who(problem, exit.cell, 0).is_none())
        };
        // Every influential exit is tried. The others affect no fight, so all that matters is not to take a cell that
        // another leaver will need. A neutral exit that no other leaver has does that. Failing one, try as many neutral
        // exits as there are leavers at home, this one included: the others need one cell each, so at least one of
        // those exits is spare. Only if there are too few are the obstructing exits tried too.
        let is_home = |mover: &&Mover| mover.home.is_some_and(|home| layout.is_waiting(home));
        let needed = approaches.leavers().filter(is_home).count();
        let mut tried: SmallVec<[&Exit; 8]> = exits(ExitKind::Neutral).filter(|exit| !exit.is_shared).take(1).collect();
        if tried.is_empty() {
            tried.extend(exits(ExitKind::Neutral).take(needed));
            if tried.len() < needed {
                tried.extend(exits(ExitKind::Obstructing));
            }
        }
        let mut cells: SmallVec<[Cell; 16]> =
            tried.into_iter().chain(exits(ExitKind::Influential)).map(|it| it.cell).collect();
        let open = slots_in(holder.slots).filter(|&slot| layout.is_open(problem, slot));
        cells.extend(open.map(|slot| approaches.ring[slot]).filter(|&cell| covers(&reach, cell)));
        for cell in cells {
            let cleared = layout.cleared(approaches, slot, cell);
            if covers(&self.reach(&cleared, id), approaches.ring[slot]) {
                self.add(cleared, id, slot, Some(Aside { to: cell, turn: holder.turn }));
            }
        }
    }

    /// The slots and exits that a mover which has not moved can get to; none if that is always all of them.
    fn reach(&mut self, layout: &Layout, id: MoverId) -> Option<Rc<[Cell]>> {
        let approaches = self.problem.approaches;
        let mover = &approaches.movers[usize::from(id)];
        if mover.obstacles.is_empty() {
            return None;
        }
        let shifts = mover.obstacles.iter().filter_map(|&other| {
            let (cell, other) = (layout.cell_of(approaches, other), &approaches.movers[usize::from(other)]);
            (cell != other.origin).then_some((other.id, cell))
        });
        let reach = self.reaches.entry((id, shifts.collect())).or_insert_with_key(|(_, shifts)| {
            reach_after(approaches, self.scratch.get_or_insert_with(|| approaches.state.clone()), shifts, mover)
        });
        Some(reach.clone())
    }
}

fn covers(reach: &Option<Rc<[Cell]>>, cell: Cell) -> bool {
    reach.as_ref().is_none_or(|cells| cells.binary_search(&cell).is_ok())
}

/// The slots and exits that a mover can get to after the shifts, sorted. The board state is left as it was.
fn reach_after(approaches: &Approaches, state: &mut BoardState, shifts: &Shifts, mover: &Mover) -> Rc<[Cell]> {
    let mut lifted: Vec<PieceId> =
        shifts.iter().flat_map(|&(id, cell)| [Some(id), state.occupant(cell)]).flatten().collect();
    lifted.sort_unstable();
    lifted.dedup();
    for &id in lifted.iter() {
        state.lift(id);
    }
    for &(id, cell) in shifts.iter() {
        state.put(id, cell);
    }
    let is_wanted = |cell: &Cell| !mover.exits.is_empty() || approaches.ring.contains(cell);
    let walk = Walk::new(state, mover.id, state.piece(mover.id).moves, approaches.turn_order.turns[mover.turn].turns);
    let mut cells: Vec<Cell> = walk.run(|reached| reached.iter().map(|it| it.cell).filter(is_wanted).collect());
    cells.sort_unstable();
    for &(id, _) in shifts.iter() {
        state.lift(id);
    }
    for &id in lifted.iter() {
        state.put(id, approaches.state.piece(id).cell);
    }
    cells.into()
}
