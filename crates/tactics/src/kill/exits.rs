//! Where a unit that holds a slot can go to make room, and which of those cells are worth trying.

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
            let exits =
                exits.filter_map(|Exit { cell, .. }| Some(Exit { cell, purpose: self.purpose(id, cell, gaze)? }));
            self.movers[id].exits = exits.collect();
        }
        let private = self.private_havens(leavers.clone());
        self.havens_needed = if private.is_some() { 1 } else { leavers.len() };
        for id in leavers {
            let Mover { exits, obstacles, .. } = &mut self.movers[id];
            let havens = exits.iter().filter(|exit| exit.purpose == Purpose::Haven).count();
            if let Some(private) = &private {
                exits.retain(|exit| exit.purpose == Purpose::Post || private.contains(&(id, exit.cell)));
            } else if obstacles.is_empty() && havens >= 2 * self.havens_needed {
                exits.retain(|exit| exit.purpose != Purpose::LastResort);
            }
        }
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
        let may_pass =
            |other: &Mover| match scene.world.are_enemies(scene.piece(other.id).side, scene.piece(leaver.id).side) {
                // A way through or next to the cell, and then on to a slot, is at least this long.
                true if other.home.is_none() && !other.teleports => {
                    (grid.distance(other.origin, cell) + distance).saturating_sub(3)
                        <= scene.piece(other.id).moves as u32
                }
                hostile => hostile || scene.world.is_village(cell),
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
