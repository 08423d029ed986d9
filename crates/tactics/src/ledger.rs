//! Gold, villages and defeat.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::grid::Cell;
use crate::ranges::GOLD;
use crate::state::BoardState;
use crate::tables::Tables;
use crate::{Defeat, Setup, SideId};

/// What the sides have off the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Treasury {
    /// For each side, if it is known.
    gold: SmallVec<[Option<i32>; 4]>,
    /// The indices of the setup's recalls that are still to be had.
    pub recalls: Vec<usize>,
}

impl Treasury {
    pub fn new(setup: &Setup) -> Self {
        let gold = setup.sides.iter().map(|side| Some(side.gold)).collect();
        Self { gold, recalls: (0..setup.recalls.len()).collect() }
    }

    pub fn gold(&self, side: SideId) -> Option<i32> {
        *self.gold.get(usize::from(side.0).checked_sub(1)?)?
    }

    pub fn add(&mut self, side: SideId, amount: i64) {
        if let Some(gold) = &mut self.gold[side.index()] {
            *gold = (i64::from(*gold) + amount).clamp((*GOLD.start()).into(), (*GOLD.end()).into()) as i32;
        }
    }

    /// Drops what is known of some sides.
    pub fn forget(&mut self, tables: &Tables, is_secret: impl Fn(SideId) -> bool) {
        for side in tables.sides().filter(|&side| is_secret(side)) {
            self.gold[side.index()] = None;
        }
        self.recalls.retain(|&index| !is_secret(tables.setup.recalls[index].side));
    }
}

impl BoardState {
    /// What a side's gold changes by when its turn begins.
    pub fn net_income(&self, side: SideId) -> i64 {
        let (rules, villages) = (&self.tables.setup.sides[side.index()], self.villages.of(side).len() as i64);
        let units = self.on_board().filter(|&id| self.piece(id).side == side).map(|id| self.unit(id));
        let paid = units.filter(|unit| !unit.leader);
        let upkeep: i64 = paid.map(|unit| i64::from(unit.upkeep.unwrap_or(unit.level))).sum();
        let unsupported = (upkeep - villages * i64::from(rules.village_support)).max(0);
        i64::from(rules.income) + villages * i64::from(rules.village_income) - unsupported
    }

    pub fn collect_income(&mut self, side: SideId) {
        let amount = self.net_income(side);
        Arc::make_mut(&mut self.treasury).add(side, amount);
    }

    pub fn is_defeated(&self, side: SideId) -> bool {
        let mut own = self.on_board().filter(|&id| self.piece(id).side == side);
        match self.tables.setup.sides[side.index()].defeat {
            _ if self.lives_unseen >> side.index() & 1 == 1 => false,
            Defeat::NoUnits => own.next().is_none(),
            Defeat::NoLeader => !own.any(|id| self.unit(id).leader),
            Defeat::Never => false,
        }
    }

    /// What happens when a side's unit stops on a cell. Says whether that is a village which was not the side's.
    ///
    /// A side that is defeated cannot own villages, and only takes down the flags of its enemies.
    pub fn capture(&mut self, cell: Cell, side: SideId) -> bool {
        let owner = self.villages.owner(cell);
        if !self.tables.is_village(cell) || owner == Some(side) {
            return false;
        }
        if !self.is_defeated(side) {
            Arc::make_mut(&mut self.villages).give(cell, Some(side));
        } else if owner.is_some_and(|owner| self.tables.are_enemies(owner, side)) {
            Arc::make_mut(&mut self.villages).give(cell, None);
        }
        true
    }

    /// Takes its villages from a side that has just lost a unit, if that defeats it.
    pub fn settle_loss(&mut self, side: SideId) {
        if !self.villages.of(side).is_empty() && self.is_defeated(side) {
            Arc::make_mut(&mut self.villages).retain(|owner, _| owner != side);
        }
    }
}
