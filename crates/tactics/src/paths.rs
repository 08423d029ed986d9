//! The cells that one unit can get to, by Dijkstra's algorithm with a bucket queue: one bucket for each number of moves
//! left.

use std::cell::RefCell;

use crate::conditions::{RuleContext, UnitRef};
use crate::facts::Has;
use crate::grid::Cell;
use crate::state::{BoardState, PieceId};
use crate::{AbilityKind, Footing, Status, Tunnel};

const END: u32 = u32::MAX;

/// A cell that a search has entered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub cell: Cell,
    pub moves_left: i32,
    /// The next step with as many moves left.
    next: u32,
}

/// Memory that each thread keeps, so that a search costs what it visits and not the size of the board.
#[derive(Default)]
struct Frontier {
    /// For each cell, the number of the last search that looked at it.
    seen: Vec<u32>,
    search: u32,
    steps: Vec<Step>,
    /// For each number of moves left, the first step that is still to be expanded.
    waiting: Vec<u32>,
}

thread_local!(static FRONTIER: RefCell<Frontier> = RefCell::default());

impl Frontier {
    fn start(&mut self, cells: usize, cell: Cell, moves: i32) {
        if self.seen.len() < cells || self.search == u32::MAX {
            (self.seen, self.search) = (vec![0; cells], 0);
        }
        self.search += 1;
        self.steps.clear();
        self.waiting.clear();
        self.waiting.resize(moves as usize + 1, END);
        self.offer(cell, |_| Some(moves));
    }

    /// The cost of entering a cell does not depend on where the unit comes from, and cells are expanded in order of
    /// falling moves. So the first offer of a cell leaves the most moves, and later ones can be ignored.
    #[inline]
    fn offer(&mut self, cell: Cell, enter: impl Fn(Cell) -> Option<i32>) {
        if std::mem::replace(&mut self.seen[cell as usize], self.search) != self.search
            && let Some(moves_left) = enter(cell)
        {
            let next = std::mem::replace(&mut self.waiting[moves_left as usize], self.steps.len() as u32);
            self.steps.push(Step { cell, moves_left, next });
        }
    }

    fn take(&mut self, moves_left: i32) -> Option<Cell> {
        let step = *self.steps.get(self.waiting[moves_left as usize] as usize)?;
        self.waiting[moves_left as usize] = step.next;
        Some(step.cell)
    }
}

/// The cells that a search has entered, its own first.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a>(&'a Frontier);

impl Steps<'_> {
    pub fn has(self, cell: Cell) -> bool {
        self.0.seen[cell as usize] == self.0.search && self.iter().rev().any(|step| step.cell == cell)
    }
}

impl std::ops::Deref for Steps<'_> {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0.steps
    }
}

/// One unit's search.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    context: RuleContext<'a>,
    unit_ref: UnitRef<'a>,
    terrain: &'a [u16],
    footing: &'a [Footing],
    moves: i32,
    /// 1 if it pays double.
    slowness: u32,
    enemies: u64,
    skirmisher: Has,
    teleport: Has,
    /// Whether it uses the tunnels that admit it always, only if their conditions hold, or never.
    tunnels: Has,
}

impl<'a> Walk<'a> {
    /// The search of a piece with so many moves, so many turns from now.
    pub fn new(state: &'a BoardState, id: PieceId, moves: i32, turns: usize) -> Self {
        let (tables, unit_ref) = (&state.tables, UnitRef::new(state, id));
        let piece = unit_ref.piece;
        Self {
            context: RuleContext::new(state, turns),
            unit_ref,
            terrain: if state.explorer == Some(piece.side) { &tables.terrain } else { &state.known_terrain },
            footing: &unit_ref.unit.footing,
            moves: if piece.is(Status::Petrified) { 0 } else { moves },
            slowness: piece.is(Status::Slowed).into(),
            enemies: tables.enemies_of(piece.side),
            skirmisher: unit_ref.facts.skirmisher.max(if tables.shared_skirmish { Has::Sometimes } else { Has::Never }),
            teleport: unit_ref.facts.teleport.max(if tables.shared_teleport { Has::Sometimes } else { Has::Never }),
            tunnels: Has::Sometimes,
        }
    }

    /// The same search with no enemy in the way.
    pub fn unopposed(self) -> Self {
        Self { enemies: 0, ..self }
    }

    /// The same search with each way of moving that it has at any time.
    pub fn at_its_best(self) -> Self {
        let always = |has| if has == Has::Never { has } else { Has::Always };
        Self { skirmisher: always(self.skirmisher), teleport: always(self.teleport), tunnels: Has::Always, ..self }
    }

    /// The same search with or without these two abilities, and with each tunnel that may ever admit it.
    pub fn with_ways(self, skirmishes: bool, teleports: bool) -> Self {
        let has = |has| if has { Has::Always } else { Has::Never };
        Self { skirmisher: has(skirmishes), teleport: has(teleports), tunnels: Has::Always, ..self }
    }

    /// The same search with only those ways of moving that nothing can take away.
    pub fn at_its_worst(self) -> Self {
        let skirmisher = if self.skirmisher == Has::Always { Has::Always } else { Has::Never };
        Self { skirmisher, teleport: Has::Never, tunnels: Has::Never, ..self }
    }

    fn teleports(&self) -> bool {
        self.teleport == Has::Always
            || self.teleport == Has::Sometimes && self.context.has_ability(&self.unit_ref, &AbilityKind::Teleport)
    }

    /// The tunnels that it can use, with their entrances and exits.
    fn open_tunnels(&self) -> Vec<(&'a Tunnel, &'a [Vec<Cell>; 2])> {
        let tables = &self.context.state.tables;
        let is_open = |(tunnel, _): &(&Tunnel, _)| match self.tunnels {
            Has::Never => false,
            Has::Sometimes => self.context.holds(&tunnel.condition, &self.unit_ref, None),
            Has::Always => tunnel.condition.admits(self.unit_ref.unit),
        };
        tables.setup.tunnels.iter().zip(&tables.tunnel_ends).filter(is_open).collect()
    }

    /// Calls `read` with every cell that it can enter, its own first. `read` must not start another search.
    pub fn run<T>(&self, read: impl FnOnce(Steps) -> T) -> T {
        let (state, piece) = (self.context.state, self.unit_ref.piece);
        let grid = &state.tables.grid;
        let (mut may_teleport, mut tunnels) = (self.teleports(), self.open_tunnels());
        FRONTIER.with_borrow_mut(|frontier| {
            frontier.start(grid.len(), piece.cell, self.moves);
            for moves in (1..=self.moves).rev() {
                while let Some(cell) = frontier.take(moves) {
                    for near in grid.around(cell) {
                        frontier.offer(near, |near| self.enter(near, moves));
                    }
                    // As with villages, the first entrance that is reached leaves the most moves.
                    tunnels.retain(|(tunnel, [from, to])| {
                        let enters =
                            from.binary_search(&cell).is_ok() && (!tunnel.needs_free_entrance || self.is_free(cell));
                        if enters {
                            for &exit in to.iter().filter(|&&exit| !tunnel.needs_free_exit || self.is_free(exit)) {
                                frontier.offer(exit, |exit| self.enter(exit, moves));
                            }
                        }
                        !enters
                    });
                    if may_teleport && state.villages.owner(cell) == Some(piece.side) && self.is_free(cell) {
                        // A jump from a village that is expanded later would arrive with no more moves left.
                        may_teleport = false;
                        for &village in state.villages.of(piece.side).iter().filter(|&&cell| self.is_free(cell)) {
                            frontier.offer(village, |village| self.enter(village, moves));
                        }
                    }
                }
            }
            read(Steps(frontier))
        })
    }

    /// The moves left on a cell, if it can get there.
    pub fn moves_left_on(&self, cell: Cell) -> Option<i32> {
        self.run(|steps| steps.iter().find(|step| step.cell == cell).map(|step| step.moves_left))
    }

    /// The cost of entering a cell, if it ever can.
    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<i32> {
        let cost = self.footing.get(usize::from(self.terrain[cell as usize]))?.cost;
        (cost < Footing::IMPASSABLE.cost).then(|| i32::from(cost) << self.slowness)
    }

    /// Whether it has any way to step between hexes that are not adjacent.
    pub fn can_jump(&self) -> bool {
        self.teleports() || !self.open_tunnels().is_empty()
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.context.state.occupant(cell).is_none_or(|id| id == self.unit_ref.id)
    }

    /// The moves left after a step onto a cell, if it can take that step.
    #[inline]
    pub fn enter(&self, cell: Cell, moves: i32) -> Option<i32> {
        let state = self.context.state;
        let left = moves - self.cost(cell)?;
        if left < 0 || state.occupant(cell).is_some_and(|id| self.enemies >> state.piece(id).side.index() & 1 == 1) {
            return None;
        }
        Some(if state.controllers(cell) & self.enemies != 0 && !self.skirmishes(cell) { 0 } else { left })
    }

    fn skirmishes(&self, cell: Cell) -> bool {
        if self.skirmisher != Has::Sometimes {
            return self.skirmisher == Has::Always;
        }
        let fighters = [self.unit_ref.at(cell)];
        self.context.with_fighters(&fighters).has_ability(&fighters[0], &AbilityKind::Skirmisher)
    }
}

/// Calls `see` with each cell that a piece can see from one: those its vision reaches, whoever is in the way, and one
/// further.
pub(crate) fn look(state: &BoardState, id: PieceId, from: Cell, mut see: impl FnMut(Cell)) {
    let (tables, piece, unit) = (&state.tables, state.piece(id), state.unit(id));
    let points = unit.vision.unwrap_or(unit.max_moves);
    let cost = |cell: Cell| {
        let cost = unit.footing.get(usize::from(tables.terrain[cell as usize]))?.vision_cost;
        (cost < Footing::IMPASSABLE.cost).then(|| i32::from(cost) << u32::from(piece.is(Status::Slowed)))
    };
    FRONTIER.with_borrow_mut(|frontier| {
        frontier.start(tables.grid.len(), from, points);
        for left in (0..=points).rev() {
            while let Some(cell) = frontier.take(left) {
                see(cell);
                for near in tables.grid.around(cell) {
                    see(near);
                    frontier.offer(near, |near| Some(left - cost(near)?).filter(|&left| left >= 0));
                }
            }
        }
    });
}
