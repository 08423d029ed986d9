//! Which units in the attackers' way can die, and which of those are worth following.

use super::effort::Effort;
use super::ground::{Ground, Pairing, PossibleTables};
use super::roster::{Roster, Variant};
use crate::Status;
use crate::fight::WeaponTable;
use crate::grid::Cell;
use crate::limits::Stopped;
use crate::state::{Piece, PieceId};
use crate::turn::POISON_DAMAGE;

/// The target and the screens that are followed.
pub(super) const MAX_DEFENDERS: usize = 10;
/// More damage than any unit can take.
const DEADLY: i64 = 1 << 32;

pub(super) struct Screens {
    /// The target, and then the screens whose wounds are followed.
    pub defenders: Vec<PieceId>,
    /// The other units that may die. They are taken to be gone from the start, so whom to follow is only a matter of
    /// how tight the bound is, and never of whether it is true.
    pub gone: Vec<PieceId>,
    /// The ground with every unit gone that may die.
    pub open: Ground,
    /// Whether a rule tests something that play changes and that tables leave out, such as a bystander's wounds.
    pub is_volatile: bool,
    /// Whether some attack has been met whose tables are too many to list.
    pub has_too_many_fights: std::cell::Cell<bool>,
    /// The units that may be attacked by a corpse which plague raises for a side whose turn is still to come. No game
    /// here has such attacks, so those that stand are among the `gone`.
    prey: Vec<PieceId>,
    /// Whether such a corpse may attack the target. Then no bound holds.
    pub may_gain_attackers: bool,
}

impl Screens {
    /// Takes away each unit that all who can get to it could kill between them, until there is no other. By induction
    /// on the order of deaths, no other unit can die.
    pub fn new(roster: &mut Roster, effort: &Effort) -> Result<Self, Stopped> {
        let is_volatile = roster.any(|facts| facts.tests_play || roster.turns() > 1 && facts.heals_unusually);
        let open = Ground::new(roster, std::iter::empty(), effort)?;
        let closed = open.reach.clone();
        let mut screens = Self {
            defenders: vec![roster.target],
            gone: Vec::new(),
            open,
            is_volatile,
            has_too_many_fights: false.into(),
            prey: Vec::new(),
            may_gain_attackers: false,
        };
        let first_guess = roster.actors.clone();
        loop {
            screens.take_away_the_doomed(roster, effort)?;
            if roster.turns() == 1 {
                break;
            }
            let raisers = roster.narrow_changes(&screens.open, &screens.prey, is_volatile, effort)?;
            screens.may_gain_attackers = raisers.iter().any(|&id| roster.may_send_corpse(id));
            let mut prey: Vec<PieceId> = raisers.iter().flat_map(|&id| roster.prey_of(id)).collect();
            prey.retain(|id| !screens.prey.contains(id));
            if prey.is_empty() || screens.may_gain_attackers {
                break;
            }
            screens.prey.extend(prey);
            roster.actors.clone_from(&first_guess);
        }
        screens.choose(roster, &closed);
        Ok(screens)
    }

    fn take_away_the_doomed(&mut self, roster: &Roster, effort: &Effort) -> Result<(), Stopped> {
        let stands = |&id: &PieceId| roster.actor_of[usize::from(id)].is_none() && id != roster.target;
        let mut standing: Vec<PieceId> = roster.units().filter(stands).collect();
        standing.retain(|&id| !roster.pieces.piece(id).is(Status::Petrified));
        loop {
            standing.retain(|id| !self.gone.contains(id));
            let known = self.gone.len();
            for &id in &standing {
                if self.prey.contains(&id) || self.may_die(roster, id, effort)? {
                    self.gone.push(id);
                }
            }
            if self.gone.len() == known {
                return Ok(());
            }
            self.open = Ground::new(roster, self.gone.iter().copied(), effort)?;
        }
    }

    pub fn may_die(&self, roster: &Roster, id: PieceId, effort: &Effort) -> Result<bool, Stopped> {
        let mut left = roster.least_damage_to_kill(id, roster.pieces.piece(id));
        for actor in 0..roster.actors.len() {
            left -= self.most_damage(roster, actor, id, effort)?;
            if left <= 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The most hit points that an actor can take from a unit. To petrify a screen is as good as to kill it.
    pub fn most_damage(
        &self,
        roster: &Roster,
        index: usize,
        defender: PieceId,
        effort: &Effort,
    ) -> Result<i64, Stopped> {
        let (actor, mut most) = (roster.actors[index], 0);
        let damage = |table: &WeaponTable| {
            let petrifies = defender != roster.target && table.pairs().iter().any(|pair| pair[0].petrifies);
            if petrifies { DEADLY } else { table.most_damage().min(DEADLY) }
        };
        for from in self.open.posts(roster, index, defender) {
            if self.is_volatile || self.has_too_many_fights.get() {
                return Ok(DEADLY);
            }
            for attacker_form in roster.attacking_forms(&actor) {
                for defender_form in roster.forms_of(defender) {
                    let pairing = Pairing { actor, attacker_form, from, defender, defender_form };
                    let PossibleTables { tables, is_complete } = self.open.tables(roster, pairing, effort)?;
                    if !is_complete {
                        self.has_too_many_fights.set(true);
                        return Ok(DEADLY);
                    }
                    most = tables.iter().map(damage).fold(most, i64::max);
                }
            }
        }
        Ok(most * i64::from(roster.attacks_of(&actor)))
    }

    /// Follows the screens that matter to the target, then those that matter to these, and so on. `closed` is the
    /// actors' reach while all screens stand.
    fn choose(&mut self, roster: &Roster, closed: &[Vec<Cell>]) {
        let grid = &roster.pieces.tables.grid;
        let mut next = 0;
        while let Some(&defender) = self.defenders.get(next) {
            let centre = roster.cell_of(defender);
            let mut opened: Vec<(usize, Cell)> = Vec::new();
            for (actor, before) in closed.iter().enumerate() {
                let mut posts = self.open.posts(roster, actor, defender).to_vec();
                if roster.pieces.facts(roster.actors[actor].id).is_influential() {
                    posts.extend(self.open.reach[actor].iter().filter(|&&cell| grid.distance(cell, centre) <= 2));
                }
                let posts = posts.into_iter();
                opened.extend(posts.filter(|post| before.binary_search(post).is_err()).map(|post| (actor, post)));
            }
            let matters = |id: PieceId| {
                let cell = roster.cell_of(id);
                let is_felt = roster.pieces.facts(id).is_influential() && grid.distance(cell, centre) <= 2;
                is_felt || opened.iter().any(|&(actor, post)| self.may_block(roster, cell, actor, post))
            };
            let mut found: Vec<PieceId> =
                self.gone.iter().copied().filter(|&id| !self.prey.contains(&id) && matters(id)).collect();
            found.sort_by_key(|&id| grid.distance(roster.cell_of(id), centre));
            found.truncate(MAX_DEFENDERS - self.defenders.len());
            self.gone.retain(|id| !found.contains(id));
            self.defenders.extend(found);
            next += 1;
        }
    }

    /// Whether a unit on a cell, or its zone of control, lies on some way of an actor to a post.
    fn may_block(&self, roster: &Roster, cell: Cell, actor: usize, post: Cell) -> bool {
        let (grid, id) = (&roster.pieces.tables.grid, roster.actors[actor].id);
        let (origin, range) = (roster.cell_of(id), roster.range(id));
        let is_on_way = |near: Cell| {
            let length = if roster.jumps(id) { roster.pieces.piece(id).moves as u32 } else { range };
            let behind = if roster.jumps(id) { 0 } else { grid.distance(origin, near) };
            near != origin && self.open.reaches(actor, near) && behind + grid.distance(near, post) <= length
        };
        cell == post || grid.around(cell).into_iter().chain([cell]).any(|near| near != post && is_on_way(near))
    }
}

impl Roster {
    /// The damage without which a unit that is now like `piece` cannot die: its hit points, or those of a frailer
    /// form, less what poison may take between the attackers' turns.
    pub fn least_damage_to_kill(&self, id: PieceId, piece: &Piece) -> i64 {
        let hp = self.forms_of(id).skip(1).map(|form| self.pieces.piece(form).hp).fold(piece.hp, i32::min);
        (hp - if self.has_turn_between(piece.side) { POISON_DAMAGE } else { 0 }).max(1).into()
    }

    /// Whether a healer that can be attacked may heal one of these units, or an attacker, between the attackers' turns.
    pub fn may_lose_healer(&self, patients: &[PieceId]) -> bool {
        let (pieces, grid) = (&self.pieces, &self.pieces.tables.grid);
        let waiting = || self.actors.iter().filter(|actor| actor.turn > 0).map(|actor| actor.id);
        let tends = |healer: PieceId, id: PieceId| {
            grid.distance(self.cell_of(id), self.cell_of(healer)) == 1
                && !self.are_hostile(id, healer)
                && [healer, id].iter().any(|&it| self.has_turn_between(pieces.piece(it).side))
        };
        let matters = |variant: &Variant| match variant.unit {
            None => true,
            // It is an enemy of the target, but may be a friend of a screen. Attackers allow for it themselves.
            Some(unit) if self.actor_of[usize::from(unit)].is_some() => {
                patients.iter().any(|&id| !self.are_hostile(id, unit))
            }
            Some(unit) => patients.iter().copied().chain(waiting()).any(|id| tends(unit, id)),
        };
        self.turns() > 1 && self.variants.iter().any(|it| pieces.facts(it.id).heals_others && matters(it))
    }
}
