//! The steps that are open from each layout. They are found once, however many sequences come to that layout.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::exits::{Exit, Purpose};
use super::layout::{Key, Layout, NOBODY};
use super::options::AssaultId;
use super::problem::Problem;
use super::siege::{Mover, MoverId, Siege, slots_in};
use super::spread::Lost;
use crate::grid::Cell;
use crate::paths::Walk;
use crate::scene::{PieceId, Scene};
use crate::{Attack, Move};

/// An index into [`Marshal::layouts`]. The first is the start.
pub(super) type LayoutId = u32;

/// A mover's way to a slot, with the move that makes room for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step<'a> {
    pub mover: MoverId,
    pub slot: u8,
    /// Where the holder of the slot goes.
    aside: Option<Cell>,
    /// The turn of its first move.
    pub turn: u8,
    pub next: LayoutId,
    /// The bit that would mark the loss of the mover.
    pub loss: Lost,
    /// The assault of each weapon, if no earlier attacker is lost.
    pub assaults: &'a [Option<AssaultId>],
}

impl Step<'_> {
    pub fn describe(&self, siege: &Siege, weapon: usize) -> Attack {
        let grid = &siege.scene.world.grid;
        let from = grid.hex(siege.ring[usize::from(self.slot)]);
        let step_aside = self.aside.map(|cell| Move { from, to: grid.hex(cell) });
        Attack { unit: grid.hex(siege.movers[usize::from(self.mover)].origin), from, weapon, step_aside }
    }
}

/// The obstacles that have moved, each with its new cell.
type Shifts = SmallVec<[(PieceId, Cell); 6]>;

pub(super) struct Marshal<'a> {
    problem: &'a Problem<'a>,
    pub layouts: Vec<Layout>,
    ids: FxHashMap<Key, LayoutId>,
    pub steps: Vec<Step<'a>>,
    listed: FxHashMap<(LayoutId, MoverId), Range<u32>>,
    /// The slots and exits that a mover with obstacles can get to, sorted.
    reaches: FxHashMap<(MoverId, Shifts), Rc<[Cell]>>,
    scratch: Option<Scene>,
}

impl<'a> Marshal<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let (ids, listed, reaches) = Default::default();
        let layouts = vec![Layout::start(problem.siege)];
        Self { problem, layouts, ids, steps: Vec::new(), listed, reaches, scratch: None }
    }

    /// The indices of the steps of a mover that has not attacked.
    #[inline]
    pub fn steps(&mut self, layout: LayoutId, mover: MoverId) -> Range<u32> {
        self.listed.get(&(layout, mover)).cloned().unwrap_or_else(|| {
            let first = self.steps.len() as u32;
            self.list(self.layouts[layout as usize], mover);
            self.listed.insert((layout, mover), first..self.steps.len() as u32);
            first..self.steps.len() as u32
        })
    }

    /// The assault of each weapon at the end of a step, after the loss of some earlier attackers.
    pub fn assaults(&self, step: &Step, lost: Lost) -> &'a [Option<AssaultId>] {
        let (problem, layout) = (self.problem, &self.layouts[step.next as usize]);
        let choice = &problem.options.choices[usize::from(step.mover)][usize::from(step.slot)];
        choice.as_ref().map_or(&[], |choice| choice.resolve(problem.siege, &|cell| layout.who(problem, cell, lost)))
    }

    fn list(&mut self, layout: Layout, id: MoverId) {
        let problem = self.problem;
        let mover = &problem.siege.movers[usize::from(id)];
        let slots = match (layout.slot_of(id), mover.home) {
            (Some(slot), _) if layout.parked >> slot & 1 == 1 => 1 << slot,
            (None, Some(_)) => 0,
            _ => mover.slots & !layout.done & !layout.parked,
        };
        let reach = if slots == 0 { None } else { self.reach(&layout, id) };
        for slot in slots_in(slots) {
            match layout.holders[slot] {
                holder if holder == id => self.add(layout, id, slot, None),
                NOBODY if layout.is_open(problem, slot) && covers(&reach, problem.siege.ring[slot]) => {
                    self.add(layout, id, slot, None);
                }
                NOBODY => {}
                holder => self.make_room(layout, id, slot, holder),
            }
        }
    }

    fn add(&mut self, layout: Layout, id: MoverId, slot: usize, aside: Option<(Cell, usize)>) {
        let problem = self.problem;
        let after = layout.after(problem, id, slot);
        let next = *self.ids.entry(after.key(problem)).or_insert_with(|| {
            self.layouts.push(after);
            self.layouts.len() as LayoutId - 1
        });
        let turn = aside.map_or(problem.siege.movers[usize::from(id)].turn, |aside| aside.1) as u8;
        let (aside, loss) = (aside.map(|aside| aside.0), problem.roles.loss(id, slot));
        let step = Step { mover: id, slot: slot as u8, aside, turn, next, loss, assaults: &[] };
        self.steps.push(Step { assaults: self.assaults(&step, 0), ..step });
    }

    fn make_room(&mut self, layout: Layout, id: MoverId, slot: usize, holder_id: MoverId) {
        let (problem, siege) = (self.problem, self.problem.siege);
        let holder = &siege.movers[usize::from(holder_id)];
        if holder.turn > siege.movers[usize::from(id)].turn {
            return;
        }
        let reach = self.reach(&layout, holder_id);
        let exits = |purpose| {
            let alike = holder.exits.iter().filter(move |exit| exit.purpose == purpose);
            alike.filter(|exit| covers(&reach, exit.cell) && layout.who(problem, exit.cell, 0).is_none())
        };
        // One haven that nobody else can want serves as well as any exit but a post. So does one of as many havens as
        // there are leavers at home, since the others leave at least one of them.
        let is_home = |mover: &&Mover| mover.home.is_some_and(|home| layout.is_waiting(home));
        let needed = siege.leavers().filter(is_home).count();
        let mut tried: SmallVec<[&Exit; 8]> = exits(Purpose::Haven).filter(|exit| !exit.is_shared).take(1).collect();
        if tried.is_empty() {
            tried.extend(exits(Purpose::Haven).take(needed));
            if tried.len() < needed {
                tried.extend(exits(Purpose::LastResort));
            }
        }
        let mut cells: SmallVec<[Cell; 16]> = tried.into_iter().chain(exits(Purpose::Post)).map(|it| it.cell).collect();
        let open = slots_in(holder.slots).filter(|&slot| layout.is_open(problem, slot));
        cells.extend(open.map(|slot| siege.ring[slot]).filter(|&cell| covers(&reach, cell)));
        for cell in cells {
            let cleared = layout.cleared(siege, slot, cell);
            if covers(&self.reach(&cleared, id), siege.ring[slot]) {
                self.add(cleared, id, slot, Some((cell, holder.turn)));
            }
        }
    }

    /// The slots and exits that a mover which has not moved can get to; none if that is always all of them.
    fn reach(&mut self, layout: &Layout, id: MoverId) -> Option<Rc<[Cell]>> {
        let siege = self.problem.siege;
        let mover = &siege.movers[usize::from(id)];
        if mover.obstacles.is_empty() {
            return None;
        }
        let shifts = mover.obstacles.iter().filter_map(|&other| {
            let (cell, other) = (layout.cell_of(siege, other), &siege.movers[usize::from(other)]);
            (cell != other.origin).then_some((other.id, cell))
        });
        let reach = self.reaches.entry((id, shifts.collect())).or_insert_with_key(|(_, shifts)| {
            reach_after(siege, self.scratch.get_or_insert_with(|| siege.scene.clone()), shifts, mover)
        });
        Some(reach.clone())
    }
}

fn covers(reach: &Option<Rc<[Cell]>>, cell: Cell) -> bool {
    reach.as_ref().is_none_or(|cells| cells.binary_search(&cell).is_ok())
}

/// The slots and exits that a mover can get to after the shifts, sorted. The scene is left as it was.
fn reach_after(siege: &Siege, scene: &mut Scene, shifts: &Shifts, mover: &Mover) -> Rc<[Cell]> {
    let mut lifted: Vec<PieceId> =
        shifts.iter().flat_map(|&(id, cell)| [Some(id), scene.occupant(cell)]).flatten().collect();
    lifted.sort_unstable();
    lifted.dedup();
    lifted.iter().for_each(|&id| scene.lift(id));
    shifts.iter().for_each(|&(id, cell)| scene.put(id, cell));
    let is_wanted = |cell: &Cell| !mover.exits.is_empty() || siege.ring.contains(cell);
    let walk = Walk::new(scene, mover.id, scene.piece(mover.id).moves, siege.timeline.turns[mover.turn].turns);
    let mut cells: Vec<Cell> = walk.run(|steps| steps.iter().map(|step| step.cell).filter(is_wanted).collect());
    cells.sort_unstable();
    shifts.iter().for_each(|&(id, _)| scene.lift(id));
    lifted.iter().for_each(|&id| scene.put(id, siege.scene.piece(id).cell));
    cells.into()
}
