//! Move generation for the real game.

use std::cell::OnceCell;
use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use super::effects::{FALLEN, SAFE};
use super::effort::Effort;
use super::expectimax::Game;
use super::real::{Real, RealChoice, RealDeed, RealNode};
use super::relaxed::{RelaxedChoice, RelaxedNode, bits};
use crate::conditions::{RuleContext, UnitRef};
use crate::fight::WeaponTable;
use crate::grid::Cell;
use crate::limits::Stopped;
use crate::paths::Walk;
use crate::state::{BoardState, PieceId};
use crate::{Action, Hex, Status};

/// The most units that move only to help one attack.
const MAX_HELPERS: usize = 2;
/// The most hexes away from the defender that are tried for a unit that makes room.
const EXITS: usize = 2;

type Moves = SmallVec<[(PieceId, Cell); 3]>;

impl Real<'_> {
    /// Every legal move and attack, the attacks first.
    pub fn actions(&mut self, node: &RealNode, effort: &Effort) -> Result<Vec<(RealChoice, f64)>, Stopped> {
        let (board, bound) = (&node.state.board, self.upper_bound(node, effort)?);
        let id = |hex: Hex| board.find(hex).expect("an action names units that are there");
        let choice = |action| match action {
            Action::Move { from, to, .. } => {
                Some(RealChoice { moves: smallvec![(id(from), board.cell(to).ok()?)], deed: RealDeed::Nothing })
            }
            Action::Attack { unit, target, weapon } => {
                let deed = RealDeed::Attack { attacker: id(unit), defender: id(target), weapon };
                Some(RealChoice { moves: SmallVec::new(), deed })
            }
            Action::Recruit { .. } | Action::Recall { .. } | Action::Advance { .. } | Action::EndTurn => None,
        };
        let actions = board.on_board().flat_map(|id| node.state.actions_of(board.hex_of(id)));
        let mut found: Vec<(RealChoice, f64)> = actions.filter_map(choice).map(|choice| (choice, bound)).collect();
        found.sort_by_key(|(choice, _)| choice.deed == RealDeed::Nothing);
        effort.spend(40)?;
        Ok(found)
    }

    /// The attacks of the relaxed game, each in the ways in which it can really be set up, and with its bound there.
    pub fn attacks(&mut self, node: &RealNode, effort: &Effort) -> Result<Vec<(RealChoice, f64)>, Stopped> {
        let (image, board) = (self.relaxed.image(node), &node.state.board);
        let planner = MovePlanner::new(board, self.relaxed.roster.actors.iter().map(|actor| actor.id));
        let to_move = self.relaxed.to_move(image.ready, image.turn);
        let mut found = Vec::new();
        for defender in (0..image.health.len()).filter(|&defender| image.health[defender] > SAFE) {
            for attacker in bits(to_move) {
                let ids = [self.relaxed.attackers[attacker].id, self.relaxed.screens.defenders[defender]];
                for (post, bound) in self.posts(&image, attacker, defender, effort)? {
                    planner.add_attacks(ids, post, |choice| found.push((choice, bound)));
                }
            }
        }
        // The bounds let a helper be anywhere, even after its own attack. So of equals, its own attacks go last.
        found.sort_by_key(|(choice, _)| {
            let RealDeed::Attack { attacker, defender, .. } = choice.deed else { return (true, true, 0) };
            (board.facts(attacker).is_influential(), defender != self.relaxed.roster.target, choice.moves.len().max(1))
        });
        effort.spend(30 + planner.work.get())?;
        Ok(found)
    }

    /// The posts from which an attack may lead to a kill, each with a bound. First come those that few others could
    /// use, and then those with the best defence.
    fn posts(
        &mut self,
        image: &RelaxedNode,
        attacker: usize,
        defender: usize,
        effort: &Effort,
    ) -> Result<SmallVec<[(Cell, f64); 6]>, Stopped> {
        let mut found: SmallVec<[(Cell, f64); 6]> = SmallVec::new();
        for approach in self.relaxed.approaches(image.fallen(), attacker, image.health[defender], effort)?.iter() {
            for posts in self.relaxed.picks(approach.posts) {
                let Some(layout) = self.relaxed.layouts.with(image.layout, posts) else { continue };
                let mut bound = 0.0;
                for &effect in &approach.effects {
                    let choice = RelaxedChoice::Attack { attacker, defender, effect, layout };
                    bound = self.bound_after(image, &choice, effort)?.max(bound);
                }
                if bound > 0.0 {
                    found.extend(bits(posts).map(|post| (self.relaxed.posts[post], bound)));
                }
            }
        }
        let (relaxed, pieces) = (&*self.relaxed, &self.relaxed.roster.pieces);
        let rivals = bits(image.ready & !(1 << attacker)).map(|other| relaxed.attackers[other].actor);
        let footing = &pieces.unit(relaxed.attackers[attacker].id).footing;
        found.sort_by_cached_key(|&(post, _)| {
            let defence = footing[usize::from(pieces.tables.terrain[post as usize])].defence;
            (rivals.clone().filter(|&other| relaxed.screens.open.reaches(other, post)).count(), Reverse(defence))
        });
        Ok(found)
    }

    fn bound_after(&mut self, image: &RelaxedNode, choice: &RelaxedChoice, effort: &Effort) -> Result<f64, Stopped> {
        let outcomes = self.relaxed.outcomes(image, choice, effort)?;
        let mut bound = outcomes.win;
        for (next, chance) in outcomes.nodes.iter().filter(|(next, _)| next.health[0] != FALLEN) {
            bound += chance * self.relaxed_bound(next, effort)?;
        }
        Ok(bound)
    }
}

/// A unit of the side to move that has moves left.
struct Mover {
    id: PieceId,
    /// The cells that it can enter, the nearest first.
    reach: OnceCell<Vec<Cell>>,
}

/// Finds the moves that set an attack up. It may propose one that earlier moves have made illegal.
struct MovePlanner<'a> {
    board: &'a BoardState,
    movers: Vec<Mover>,
    work: std::cell::Cell<u64>,
}

impl<'a> MovePlanner<'a> {
    fn new(board: &'a BoardState, actors: impl Iterator<Item = PieceId>) -> Self {
        let can_move = |&id: &PieceId| {
            let piece = board.piece(id);
            piece.side == board.to_move && piece.moves > 0 && board.is_on_board(id) && !piece.is(Status::Petrified)
        };
        let movers = actors.filter(can_move).map(|id| Mover { id, reach: OnceCell::new() }).collect();
        Self { board, movers, work: 0.into() }
    }

    fn reach(&self, id: PieceId) -> &[Cell] {
        let Some(mover) = self.movers.iter().find(|mover| mover.id == id) else { return &[] };
        mover.reach.get_or_init(|| {
            let mut steps = Walk::new(self.board, id, self.board.piece(id).moves, 0).run(|steps| steps[1..].to_vec());
            steps.sort_by_key(|step| Reverse(step.moves_left));
            self.work.set(self.work.get() + 5 + steps.len() as u64 / 4);
            steps.iter().map(|step| step.cell).collect()
        })
    }

    /// Who is on a cell after some moves.
    fn occupant(&self, moves: &Moves, cell: Cell) -> Option<PieceId> {
        let arrived = moves.iter().find(|(_, to)| *to == cell).map(|&(id, _)| id);
        arrived.or_else(|| self.board.occupant(cell).filter(|id| moves.iter().all(|(moved, _)| moved != id)))
    }

    fn add_attacks(&self, ids: [PieceId; 2], post: Cell, mut add: impl FnMut(RealChoice)) {
        let ([attacker, defender], board) = (ids, self.board);
        let ways: SmallVec<[Moves; 4]> = match board.occupant(post) {
            Some(holder) if holder == attacker => smallvec![Moves::new()],
            _ if !self.reach(attacker).contains(&post) => return,
            None => smallvec![smallvec![(attacker, post)]],
            Some(holder) => {
                let exits = self.exits(holder, board.piece(defender).cell, &Moves::new());
                exits.into_iter().map(|exit| smallvec![(holder, exit), (attacker, post)]).collect()
            }
        };
        for (weapon, _) in board.unit(attacker).weapons.iter().enumerate().filter(|(_, weapon)| weapon.attacks) {
            for moves in &ways {
                let deed = RealDeed::Attack { attacker, defender, weapon };
                let mut add = |moves: &Moves| add(RealChoice { moves: moves.clone(), deed });
                add(moves);
                self.add_helpers(Planned { ids, post, weapon }, moves, &self.movers, MAX_HELPERS, &mut add);
            }
        }
    }

    /// Where a unit may go to make room: a few free cells away from the defender, and each one next to it.
    fn exits(&self, id: PieceId, defender: Cell, moves: &Moves) -> SmallVec<[Cell; 8]> {
        let ring = self.board.tables.grid.around(defender);
        let free = || self.reach(id).iter().copied().filter(|&cell| self.occupant(moves, cell).is_none());
        free()
            .filter(|cell| !ring.contains(cell))
            .take(EXITS)
            .chain(free().filter(|cell| ring.contains(cell)))
            .collect()
    }

    /// Adds each further move by one of `helpers` that changes the fight, and up to `most` in a row.
    fn add_helpers(
        &self,
        planned: Planned,
        moves: &Moves,
        helpers: &[Mover],
        most: usize,
        add: &mut dyn FnMut(&Moves),
    ) {
        let before = OnceCell::new();
        for (index, helper) in helpers.iter().enumerate() {
            if helper.id == planned.ids[0] || moves.iter().any(|&(moved, _)| moved == helper.id) {
                continue;
            }
            for cell in self.helping_cells(planned, helper.id, moves) {
                let mut more = moves.clone();
                more.push((helper.id, cell));
                if self.table(planned, &more) != *before.get_or_init(|| self.table(planned, moves)) {
                    add(&more);
                    if most > 1 {
                        self.add_helpers(planned, &more, &helpers[index + 1..], most - 1, add);
                    }
                }
            }
        }
    }

    /// The cells on which a helper may change a fight: behind the defender, or where its aura or light reaches a
    /// fighter. If that does harm, it may also walk away.
    fn helping_cells(&self, planned: Planned, helper: PieceId, moves: &Moves) -> SmallVec<[Cell; 12]> {
        let (board, grid) = (self.board, &self.board.tables.grid);
        let (centre, mut cells) = (board.piece(planned.ids[1]).cell, SmallVec::<[Cell; 12]>::new());
        let ring = grid.around(centre);
        let looks_around = |id: PieceId| board.facts(id).condition_radius > 0;
        let is_counted = planned.ids.iter().copied().chain(self.movers.iter().map(|mover| mover.id)).any(looks_around);
        if board.facts(helper).is_influential() || is_counted {
            cells.extend(grid.around(planned.post).into_iter().chain(ring));
        } else if board.facts(planned.ids[0]).flanks {
            cells.extend(ring.iter().position(|&cell| cell == planned.post).map(|front| ring[(front + 3) % 6]));
        }
        if cells.is_empty() {
            return cells;
        }
        let reach = self.reach(helper);
        let is_free = |cell: Cell| self.occupant(moves, cell).is_none();
        let away = if cells.contains(&board.piece(helper).cell) {
            reach.iter().copied().find(|&cell| !cells.contains(&cell) && is_free(cell))
        } else {
            None
        };
        cells.sort_unstable();
        cells.dedup();
        cells.retain(|cell| reach.contains(cell) && is_free(*cell));
        // Outside a zone of control it can move again.
        let enemies = board.tables.enemies_of(board.to_move);
        cells.sort_by_key(|&cell| board.controllers(cell) & enemies != 0);
        cells.extend(away);
        cells
    }

    fn table(&self, planned: Planned, moves: &Moves) -> WeaponTable {
        let oracle = |cell: Cell, _| self.occupant(moves, cell);
        let [attacker, defender] = planned.ids.map(|id| UnitRef::new(self.board, id));
        let attacker = UnitRef { weapon: Some(planned.weapon), ..attacker.at(planned.post) };
        self.work.set(self.work.get() + 8);
        WeaponTable::new(RuleContext::new(self.board, 0).with_oracle(&oracle), [attacker, defender], |_, _| {})
    }
}

/// The attack that is being set up.
#[derive(Clone, Copy)]
struct Planned {
    ids: [PieceId; 2],
    post: Cell,
    weapon: usize,
}
