//! Where a unit that holds a slot can go to make room, and which of those cells are worth trying.

use rustc_hash::FxHashMap;

use super::approaches::{Approaches, Mover, MoverId};
use super::settings::PruningRule;
use crate::grid::Cell;

/// What it does to the rest of a sequence that a leaver stands on an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExitKind {
    /// It may change a fight or another unit's movement abilities. Each of these must be tried.
    Influential,
    /// Nothing but that the cell is taken. So these are interchangeable, as long as enough are left for the others.
    Neutral,
    /// It changes no fight, but may block a later move, or can be used only after another mover has left the cell. A
    /// sequence that uses one stays legal, with the same result, if a free neutral exit takes its place.
    Obstructing,
}

/// A cell away from the target that the holder of a slot can leave it for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub cell: Cell,
    pub kind: ExitKind,
    /// Whether it is also an exit of another leaver.
    pub is_shared: bool,
}

impl Approaches {
    pub fn leavers(&self) -> impl Iterator<Item = &Mover> + Clone {
        self.movers.iter().filter(|mover| !mover.exits.is_empty())
    }

    /// The same once the attacks have been worked out, and are known to depend on no cells but `read`; none if that
    /// changes nothing.
    pub fn with_exits_that_matter(&self, read: &[Cell]) -> Option<Self> {
        let is_idle = |exit: &Exit| exit.kind == ExitKind::Influential && !read.contains(&exit.cell);
        if !self.settings.uses(PruningRule::EquivalentExits) || !self.leavers().flat_map(|it| &it.exits).any(is_idle) {
            return None;
        }
        let mut narrowed = self.clone();
        narrowed.sort_out_exits(Some(read));
        Some(narrowed)
    }

    /// Gives each exit its kind, and drops those that no best sequence needs. Without the cells that the attacks
    /// `read`, it goes by how far their rules can look.
    pub fn sort_out_exits(&mut self, read: Option<&[Cell]>) {
        let leavers: Vec<usize> = (0..self.movers.len()).filter(|&id| !self.movers[id].exits.is_empty()).collect();
        let condition_radius = if leavers.is_empty() { 0 } else { self.condition_radius() };
        for &id in &leavers {
            for exit in std::mem::take(&mut self.movers[id].exits) {
                if let Some(kind) = self.kind(id, exit.cell, condition_radius, read) {
                    self.movers[id].exits.push(Exit { kind, ..exit });
                }
            }
        }
        if let Some(private) = self.private_exits(leavers.clone()) {
            // Each leaver's own neutral exit is always free, so it can replace any other that is not influential.
            for id in leavers {
                self.movers[id]
                    .exits
                    .retain(|exit| exit.kind == ExitKind::Influential || private.contains(&(id, exit.cell)));
            }
            return;
        }
        // Of twice as many neutral exits as there are leavers, the others stand on fewer than half. That leaves the
        // one for each leaver that move generation tries. Without obstacles, all of them are always in reach.
        let enough = 2 * leavers.len();
        for &id in &leavers {
            let Mover { exits, obstacles, .. } = &mut self.movers[id];
            let neutral: Vec<Exit> =
                exits.iter().copied().filter(|it| it.kind == ExitKind::Neutral).take(enough).collect();
            if obstacles.is_empty() && neutral.len() == enough {
                exits.retain(|exit| exit.kind == ExitKind::Influential);
                exits.extend(neutral);
            }
        }
        let mut users: FxHashMap<Cell, usize> = FxHashMap::default();
        for exit in self.leavers().flat_map(|leaver| &leaver.exits) {
            *users.entry(exit.cell).or_default() += 1;
        }
        for exit in self.movers.iter_mut().flat_map(|mover| &mut mover.exits) {
            exit.is_shared = users[&exit.cell] > 1;
        }
    }

    /// How many steps beyond the fighters' neighbours some rule in the fights may look.
    pub fn condition_radius(&self) -> u32 {
        let state = &self.state;
        if state.tables.shared_light && state.on_board().any(|id| state.facts(id).shares_light) {
            // A condition can ask for the light of a hex, which a neighbour's neighbour gives under conditions too.
            return 2 * state.on_board().map(|id| state.facts(id).condition_radius).max().unwrap_or(0) + 1;
        }
        let takes_part = |id| {
            state.tables.grid.distance(state.piece(id).cell, self.centre) <= 2
                || self.movers.iter().any(|mover| mover.id == id)
        };
        let testing = state.on_board().filter(|&id| state.facts(id).condition_radius > 0 && takes_part(id));
        testing.map(|id| state.facts(id).condition_radius).max().unwrap_or(0)
    }

    /// None if the cell cannot be free in time.
    fn kind(&self, id: usize, cell: Cell, condition_radius: u32, read: Option<&[Cell]>) -> Option<ExitKind> {
        let (state, grid, leaver) = (&self.state, &self.state.tables.grid, &self.movers[id]);
        let is_held = state.occupant(cell).is_some();
        if is_held && !self.movers.iter().any(|it| it.origin == cell && it.can_attack && it.turn <= leaver.turn) {
            return None;
        }
        let distance = grid.distance(cell, self.centre);
        let mut followers = self.movers.iter().filter(|other| other.obstacles.contains(&(id as MoverId)));
        let may_pass = |other: &Mover| match self.is_hostile(other.id, leaver.id) {
            true => grid.around(cell).iter().chain([&cell]).any(|near| other.way.binary_search(near).is_ok()),
            false => state.tables.is_village(cell) || state.tables.is_narrow_end(cell),
        };
        // Attackers stand 1 from the centre, auras and light reach 1 further, and conditions look further still.
        let is_seen = (condition_radius > 0 || state.facts(leaver.id).is_influential())
            && distance <= 2 + condition_radius
            && read.is_none_or(|cells| cells.contains(&cell));
        let tries_all = !self.settings.uses(PruningRule::EquivalentExits);
        Some(if tries_all || is_seen || followers.clone().any(|other| other.movement_depends_on_others) {
            ExitKind::Influential
        } else if is_held || followers.any(may_pass) {
            ExitKind::Obstructing
        } else {
            ExitKind::Neutral
        })
    }

    /// For each leaver that has an exit that is not influential, a neutral one that it can always get to and that
    /// nobody else needs. None if some leaver has no such exit.
    fn private_exits(&self, mut leavers: Vec<usize>) -> Option<Vec<(usize, Cell)>> {
        leavers.retain(|&id| self.movers[id].exits.iter().any(|exit| exit.kind != ExitKind::Influential));
        leavers.sort_by_key(|&id| self.movers[id].exits.len());
        let influential =
            self.leavers().flat_map(|leaver| &leaver.exits).filter(|exit| exit.kind == ExitKind::Influential);
        let mut taken: Vec<Cell> = influential.map(|exit| exit.cell).collect();
        let mut private = Vec::new();
        for id in leavers {
            let leaver = &self.movers[id];
            if !leaver.obstacles.is_empty() {
                return None;
            }
            let exit = leaver.exits.iter().find(|it| it.kind == ExitKind::Neutral && !taken.contains(&it.cell))?;
            taken.push(exit.cell);
            private.push((id, exit.cell));
        }
        Some(private)
    }
}
