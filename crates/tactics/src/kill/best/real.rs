//! The real game, played on a [`State`]. Whatever is found here can be played.

use smallvec::SmallVec;

use super::effects::{FALLEN, SAFE};
use super::effort::Effort;
use super::expectimax::{Expectimax, Game, Outcomes};
use super::posts::{LayoutId, Layouts};
use super::relaxed::{Relaxed, RelaxedChoice, RelaxedNode};
use super::screens::MAX_DEFENDERS;
use super::way::StepResult;
use crate::grid::Cell;
use crate::limits::Stopped;
use crate::state::{Piece, PieceId};
use crate::{Action, Aftermath, Error, State, Status};

#[derive(Clone)]
pub(super) struct RealNode {
    pub state: State,
    pub turn: u8,
    /// The layout after the same attacks in the relaxed game.
    pub layout: LayoutId,
}

/// The pieces that differ from the start. A dead one has no hit points.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct RealKey {
    turn: u8,
    advancing: Option<PieceId>,
    changes: Vec<(PieceId, Piece)>,
}

/// Some moves, and what follows them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RealChoice {
    pub moves: SmallVec<[(PieceId, Cell); 3]>,
    pub deed: RealDeed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RealDeed {
    Nothing,
    Attack {
        attacker: PieceId,
        defender: PieceId,
        weapon: usize,
    },
    Advance {
        choice: usize,
    },
    /// A defender advances, to any of its forms.
    Watch,
    EndTurn,
}

/// One way for a choice to turn out.
pub(super) struct RealBranch {
    pub result: StepResult,
    pub chance: f64,
    pub node: RealNode,
}

/// Which choices a search weighs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    /// Attacks on the defenders, with the moves that make room or bring help. The value is then only a lower bound.
    Attacks,
    /// Every legal move and attack.
    Everything,
}

pub(super) struct Real<'a> {
    pub relaxed: &'a mut Relaxed,
    pub bounds: &'a Expectimax<RelaxedNode, RelaxedChoice>,
    pub breadth: Breadth,
}

impl Relaxed {
    pub fn real_root(&self) -> RealNode {
        RealNode { state: self.roster.start.clone(), turn: 0, layout: Layouts::EMPTY }
    }

    /// The node of the relaxed game that stands for a real one, in which nobody is about to advance.
    pub fn image(&mut self, node: &RealNode) -> RelaxedNode {
        let (board, mut health, mut ready) = (&node.state.board, [SAFE; MAX_DEFENDERS], 0);
        for (health, &id) in health.iter_mut().zip(&self.screens.defenders) {
            *health =
                if board.is_on_board(id) { self.effects.health_id(&self.roster, id, *board.piece(id)) } else { FALLEN };
        }
        for (index, attacker) in self.attackers.iter().enumerate() {
            let piece = board.piece(attacker.id);
            let has_attack = attacker.turn > node.turn || attacker.turn == node.turn && piece.attacks_left > 0;
            ready |= u64::from(has_attack && board.is_on_board(attacker.id) && !piece.is(Status::Petrified)) << index;
        }
        self.simplified(RelaxedNode { ready, layout: node.layout, turn: node.turn, health })
    }

    /// Whether an attacker's wounds can matter after its attack: if it fights again, or if a rule looks at them.
    fn minds_wounds(&self) -> bool {
        !self.is_sound || self.roster.is_divided
    }
}

impl Real<'_> {
    pub fn is_won(&self, node: &RealNode) -> bool {
        !node.state.board.is_on_board(self.relaxed.roster.target)
    }

    /// Whether the relaxed game may be asked. Where it is no bound, it is still good enough to choose attacks by.
    pub fn is_guided(&self) -> bool {
        self.relaxed.is_sound || self.breadth == Breadth::Attacks
    }

    pub fn relaxed_bound(&mut self, node: &RelaxedNode, effort: &Effort) -> Result<f64, Stopped> {
        self.bounds.value(node).map_or_else(|| self.relaxed.open_value(node, effort), |known| Ok(known.high))
    }

    /// Every way for a choice to turn out; none if it proves illegal.
    pub fn branches(
        &mut self,
        node: &RealNode,
        choice: &RealChoice,
        effort: &Effort,
    ) -> Result<Vec<RealBranch>, Stopped> {
        let mut next = node.clone();
        effort.spend(10 + 15 * choice.moves.len() as u64)?;
        for &(id, cell) in &choice.moves {
            let (from, to) = (next.state.board.hex_of(id), next.state.board.tables.grid.hex(cell));
            let Ok(step) = next.state.move_to(from, to) else { return Ok(Vec::new()) };
            apply(&mut next.state, step);
        }
        let result = StepResult::default();
        match choice.deed {
            RealDeed::Attack { attacker, defender, weapon } => {
                return self.attack(next, [attacker, defender], weapon, effort);
            }
            RealDeed::Watch => {
                let count = advancements(&next.state);
                let branch = |choice| {
                    let mut node = next.clone();
                    advance(&mut node.state, choice);
                    RealBranch {
                        result: StepResult { advancement: Some(choice), ..result },
                        chance: 1.0 / count as f64,
                        node,
                    }
                };
                return Ok((0..count).map(branch).collect());
            }
            RealDeed::Advance { choice } => advance(&mut next.state, choice),
            RealDeed::EndTurn => {
                self.relaxed.roster.end_turn(&mut next.state.board, next.turn.into());
                (next.turn, next.layout) = (next.turn + 1, self.relaxed.layout_after_turn(next.layout));
            }
            RealDeed::Nothing => {}
        }
        Ok(vec![RealBranch { result, chance: 1.0, node: next }])
    }

    fn attack(
        &mut self,
        node: RealNode,
        ids: [PieceId; 2],
        weapon: usize,
        effort: &Effort,
    ) -> Result<Vec<RealBranch>, Stopped> {
        let [unit, target] = ids.map(|id| node.state.board.hex_of(id));
        let engagement = match node.state.engage_within(unit, target, weapon, effort.clock) {
            Ok(engagement) => engagement,
            Err(Error::FightTooLarge { .. }) => return Err(Stopped),
            Err(_) => return Ok(Vec::new()),
        };
        let outcomes = engagement.outcomes_within(effort.clock).map_err(|_| Stopped)?;
        effort.spend(30 + outcomes.len() as u64)?;
        let (layout, mut branches) = (self.layout_after(&node, ids, effort)?, Vec::<RealBranch>::new());
        for (outcome, chance) in outcomes {
            let Aftermath { hp, petrified, .. } = outcome.attacker;
            let is_told = hp == 0 || petrified || self.relaxed.minds_wounds();
            let (defender, attacker) = (Some(outcome.defender), is_told.then_some(outcome.attacker));
            let result = StepResult { defender, attacker, advancement: None };
            if let Some(known) = branches.iter_mut().rev().take(64).find(|branch| branch.result == result) {
                known.chance += chance;
                continue;
            }
            effort.spend(10 + node.state.board.pieces.len() as u64 / 4)?;
            let mut next = RealNode { layout: if hp == 0 { node.layout } else { layout }, ..node.clone() };
            next.state.conclude(&engagement, &outcome).expect("the two were engaged");
            advance_without_choice(&mut next.state);
            branches.push(RealBranch { result, chance, node: next });
        }
        Ok(branches)
    }

    /// The relaxed layout once an attacker stays where it is. To leave one out only weakens the bounds.
    fn layout_after(&mut self, node: &RealNode, ids: [PieceId; 2], effort: &Effort) -> Result<LayoutId, Stopped> {
        if !self.is_guided() {
            return Ok(node.layout);
        }
        let (image, relaxed) = (self.relaxed.image(node), &mut *self.relaxed);
        let mut posts = relaxed.post(node.state.board.piece(ids[0]).cell);
        let attacker = relaxed.attackers.iter().position(|attacker| attacker.id == ids[0]);
        let defender = relaxed.screens.defenders.iter().position(|&id| id == ids[1]);
        if let (Some(attacker), Some(defender), false) = (attacker, defender, relaxed.picks_posts)
            && image.health[defender] > SAFE
        {
            let approaches = relaxed.approaches(image.fallen(), attacker, image.health[defender], effort)?;
            posts = approaches.iter().map(|it| it.posts).find(|set| set & posts != 0).unwrap_or(posts);
        }
        // With another attack to come, it may yet die and leave its post free.
        if node.state.board.piece(ids[0]).attacks_left != 1 {
            return Ok(node.layout);
        }
        Ok(relaxed.layouts.with(node.layout, posts).unwrap_or(node.layout))
    }
}

impl Game for Real<'_> {
    type Node = RealNode;
    type Key = RealKey;
    type Choice = RealChoice;

    fn key(&self, node: &RealNode) -> RealKey {
        let (board, roster) = (&node.state.board, &self.relaxed.roster);
        let (start, minds_wounds) = (&roster.start.board.pieces, self.relaxed.minds_wounds());
        let mut changes = Vec::new();
        for (id, &piece) in board.ids().zip(&board.pieces) {
            let (first, is_alive) = (start.get(usize::from(id)), board.is_on_board(id));
            match first {
                Some(first) if is_alive && *first == piece => {}
                // A unit that died on a village has taken it.
                Some(first) if !is_alive => {
                    let cell = if board.tables.is_village(piece.cell) { piece.cell } else { first.cell };
                    changes.push((id, Piece { hp: 0, cell, ..*first }));
                }
                // It fights no more and no rule reads its wounds, so nodes that differ only in those are merged.
                Some(first)
                    if !minds_wounds
                        && piece.side == board.to_move
                        && piece.attacks_left < roster.pieces.piece(id).attacks_left =>
                {
                    let mut spent = Piece { form: piece.form, cell: piece.cell, moves: 0, attacks_left: 0, ..*first };
                    spent.statuses.set(Status::Petrified, piece.is(Status::Petrified));
                    changes.push((id, spent));
                }
                Some(_) | None => changes.push((id, Piece { hp: if is_alive { piece.hp } else { 0 }, ..piece })),
            }
        }
        let advancing = node.state.advancing().and_then(|hex| board.find(hex).ok());
        RealKey { turn: node.turn, advancing, changes }
    }

    fn upper_bound(&mut self, node: &RealNode, effort: &Effort) -> Result<f64, Stopped> {
        if node.state.board.piece(self.relaxed.roster.target).is(Status::Petrified) && node.state.advancing().is_none()
        {
            return Ok(0.0);
        } else if !self.is_guided() || node.state.advancing().is_some() {
            return Ok(1.0);
        }
        let image = self.relaxed.image(node);
        self.relaxed_bound(&image, effort)
    }

    fn choices(&mut self, node: &RealNode, effort: &Effort) -> Result<Vec<(RealChoice, f64)>, Stopped> {
        let plain = |deed| (RealChoice { moves: SmallVec::new(), deed }, 1.0);
        if let Some(unit) = node.state.advancing().and_then(|hex| node.state.unit_at(hex)) {
            if unit.side != node.state.to_move() {
                return Ok(vec![plain(RealDeed::Watch)]);
            }
            return Ok((0..advancements(&node.state)).map(|choice| plain(RealDeed::Advance { choice })).collect());
        }
        let mut found = match self.breadth {
            Breadth::Attacks => self.attacks(node, effort)?,
            Breadth::Everything => self.actions(node, effort)?,
        };
        if usize::from(node.turn) + 1 < self.relaxed.roster.turns() {
            found.push(plain(RealDeed::EndTurn));
        }
        effort.spend(10 + found.len() as u64)?;
        Ok(found)
    }

    fn outcomes(
        &mut self,
        node: &RealNode,
        choice: &RealChoice,
        effort: &Effort,
    ) -> Result<Outcomes<RealNode>, Stopped> {
        let mut outcomes = Outcomes { win: 0.0, nodes: Vec::new() };
        for RealBranch { chance, node, .. } in self.branches(node, choice, effort)? {
            if self.is_won(&node) {
                outcomes.win += chance;
            } else {
                outcomes.nodes.push((node, chance));
            }
        }
        Ok(outcomes)
    }
}

fn apply(state: &mut State, action: Action) {
    state.apply(action, &mut |_| 0).expect("the action is legal, and rolls no dice");
}

/// How many forms the unit that is advancing can choose from.
pub(super) fn advancements(state: &State) -> usize {
    state.advancing().and_then(|hex| state.unit_at(hex)).map_or(0, |unit| unit.form.advancements.len())
}

fn advance(state: &mut State, choice: usize) {
    apply(state, Action::Advance { choice });
    advance_without_choice(state);
}

fn advance_without_choice(state: &mut State) {
    while advancements(state) == 1 {
        apply(state, Action::Advance { choice: 0 });
    }
}
