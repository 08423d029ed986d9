//! Where a unit that holds a slot can go to make room, and which of those cells are worth trying.

use rustc_hash::FxHashMap;

use super::siege::{Mover, MoverId, Siege};
use crate::grid::Cell;

/// Why a leaver may want an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It can change a fight from there, or help somebody along.
    Post,
    /// It changes nothing from there, so one haven is as good as another.
    Haven,
    /// It may be in somebody's way there, or the cell is held by another mover. That is never better than a haven.
    LastResort,
}

/// A cell away from the target that the holder of a slot can leave it for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub cell: Cell,
    pub purpose: Purpose,
    /// Whether it is also an exit of another leaver.
    pub is_shared: bool,
}

impl Siege {
    pub fn leavers(&self) -> impl Iterator<Item = &Mover> + Clone {
        self.movers.iter().filter(|mover| !mover.exits.is_empty())
    }

    /// Gives each exit its purpose, and drops those that cannot be needed.
    pub fn sort_out_exits(&mut self) {
        let leavers: Vec<usize> = (0..self.movers.len()).filter(|&id| !self.movers[id].exits.is_empty()).collect();
        let gaze = if leavers.is_empty() { 0 } else { self.gaze() };
        for &id in &leavers {
            let exits = std::mem::take(&mut self.movers[id].exits).into_iter();
            let exits = exits.filter_map(|exit| Some(Exit { purpose: self.purpose(id, exit.cell, gaze)?, ..exit }));
            self.movers[id].exits = exits.collect();
        }
        if let Some(private) = self.private_havens(leavers.clone()) {
            let is_needed = |id, exit: &Exit| exit.purpose == Purpose::Post || private.contains(&(id, exit.cell));
            return leavers.into_iter().for_each(|id| self.movers[id].exits.retain(|exit| is_needed(id, exit)));
        }
        for &id in &leavers {
            // So many are left whatever the others take, and whichever they need later.
            let enough = 2 * leavers.len();
            let Mover { exits, obstacles, .. } = &mut self.movers[id];
            let havens: Vec<Exit> =
                exits.iter().copied().filter(|it| it.purpose == Purpose::Haven).take(enough).collect();
            if obstacles.is_empty() && havens.len() == enough {
                exits.retain(|exit| exit.purpose == Purpose::Post);
                exits.extend(havens);
            }
        }
        let mut users: FxHashMap<Cell, usize> = FxHashMap::default();
        self.leavers().flat_map(|leaver| &leaver.exits).for_each(|exit| *users.entry(exit.cell).or_default() += 1);
        self.movers
            .iter_mut()
            .flat_map(|mover| &mut mover.exits)
            .for_each(|exit| exit.is_shared = users[&exit.cell] > 1);
    }

    /// How many steps beyond the fighters' neighbours some rule in the fights may look.
    pub fn gaze(&self) -> u32 {
        let scene = &self.scene;
        let takes_part = |id| {
            scene.world.grid.distance(scene.piece(id).cell, self.centre) <= 2
                || self.movers.iter().any(|mover| mover.id == id)
        };
        let gazers = scene.on_board().filter(|&id| scene.facts(id).gaze > 0 && takes_part(id));
        gazers.map(|id| scene.facts(id).gaze).max().unwrap_or(0)
    }

    /// None if the cell cannot be free in time.
    fn purpose(&self, id: usize, cell: Cell, gaze: u32) -> Option<Purpose> {
        let (scene, grid, leaver) = (&self.scene, &self.scene.world.grid, &self.movers[id]);
        let is_held = scene.occupant(cell).is_some();
        if is_held && !self.movers.iter().any(|it| it.origin == cell && it.can_attack && it.turn <= leaver.turn) {
            return None;
        }
        let distance = grid.distance(cell, self.centre);
        let mut followers = self.movers.iter().filter(|other| other.obstacles.contains(&(id as MoverId)));
        let may_pass = |other: &Mover| match self.is_hostile(other.id, leaver.id) {
            true => grid.around(cell).iter().chain([&cell]).any(|near| other.way.binary_search(near).is_ok()),
            false => scene.world.is_village(cell),
        };
        let is_seen = (gaze > 0 || scene.facts(leaver.id).is_influential()) && distance <= 2 + gaze;
        Some(if is_seen || followers.clone().any(|other| other.swayed) {
            Purpose::Post
        } else if is_held || followers.any(may_pass) {
            Purpose::LastResort
        } else {
            Purpose::Haven
        })
    }

    /// For each leaver that has more than posts, a haven that it can always get to and that nobody else needs.
    fn private_havens(&self, mut leavers: Vec<usize>) -> Option<Vec<(usize, Cell)>> {
        leavers.retain(|&id| self.movers[id].exits.iter().any(|exit| exit.purpose != Purpose::Post));
        leavers.sort_by_key(|&id| self.movers[id].exits.len());
        let posts = self.leavers().flat_map(|leaver| &leaver.exits).filter(|exit| exit.purpose == Purpose::Post);
        let mut taken: Vec<Cell> = posts.map(|exit| exit.cell).collect();
        let find = |id: usize| {
            let leaver = Some(&self.movers[id]).filter(|leaver| leaver.obstacles.is_empty())?;
            let haven = leaver.exits.iter().find(|it| it.purpose == Purpose::Haven && !taken.contains(&it.cell))?;
            taken.push(haven.cell);
            Some((id, haven.cell))
        };
        leavers.into_iter().map(find).collect()
    }
}
