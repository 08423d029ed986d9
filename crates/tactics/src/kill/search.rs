//! One round of the search for the best sequence.
//!
//! This is branch and bound, run as a beam search. A round extends sequences one attack at a time, and keeps only so
//! many of each length, those with the highest bounds. If no sequence that it had to drop could have beaten the best
//! one found, that is the proof. If one could, its bound is a true bound, and the next round is wider.

use smallvec::SmallVec;

use super::approaches::MoverId;
use super::beam::{BackPointer, Beam, LayoutEntry, Node, UsedAttackers};
use super::bound::{Bound, Ranking, RelaxedId};
use super::distribution::{Lost, TargetDistribution};
use super::fight_cache::FightCache;
use super::layout::NOBODY;
use super::markov::{ChainStep, MarkovChain};
use super::movegen::{AttackMove, MoveGenerator};
use super::options::ProfileId;
use super::problem::Problem;
use super::profile::Cost;
use super::score::{CHANCE_TOLERANCE, Score, Value, compare};
use super::settings::PruningRule;
use crate::Attack;
use crate::limits::{Clock, Stopped};

/// The most that any sequence can achieve: a certain kill.
const PERFECT: Value = [1.0, 0.0];

/// An attack by one mover on one distribution. Many attack moves make the same.
struct Edge {
    profile: ProfileId,
    /// The losses of earlier attackers after which it is another profile.
    exceptions: SmallVec<[(Lost, ProfileId); 4]>,
    loss: Lost,
    /// An index into [`Search::children`].
    child: usize,
    cost: Cost,
}

impl Edge {
    fn profile_after(&self, lost: Lost) -> ProfileId {
        self.exceptions.iter().find(|&&(known, _)| known == lost).map_or(self.profile, |&(_, profile)| profile)
    }
}

/// The distribution that some edges lead to, and the sequences that get there.
#[derive(Default)]
struct Child {
    distribution: TargetDistribution,
    /// The value of stopping there, and the bound on going on; none where that is below the best so far.
    stop: Option<Value>,
    upper_bound: Option<Value>,
    entries: Vec<LayoutEntry>,
}

impl Child {
    fn is_pruned(&self) -> bool {
        self.stop.is_none() && self.upper_bound.is_none()
    }
}

/// The extension of one node by one mover.
struct Expansion<'a> {
    node: &'a Node,
    /// The index of the node's first entry in [`Search::back_pointers`], and the turn that the node has come to.
    first_pointer: u32,
    turn: u8,
    mover: MoverId,
    attackers: UsedAttackers,
    relaxed: RelaxedId,
    is_last: bool,
    /// The losses that the node's distribution tells apart, if the mover's attacks depend on others.
    losses: &'a [Lost],
    /// The losses that a later attack may depend on.
    missed: Lost,
}

pub(super) struct Search<'a> {
    problem: &'a Problem<'a>,
    chain: MarkovChain<'a>,
    movegen: MoveGenerator<'a>,
    ranking: Ranking,
    bound: Bound<'a>,
    beam: Beam,
    /// The last attacks of the entries that have been extended.
    back_pointers: Vec<Option<BackPointer>>,
    /// Those of the present expansion. Children past the last that an edge names only keep their memory for reuse.
    edges: Vec<Edge>,
    children: Vec<Child>,
    pub best: Score,
    /// The attacks of `best`, if they are new.
    pub found: Option<Vec<Attack>>,
    /// The extensions tried and the layers worked out.
    pub work: u64,
}

impl<'a> Search<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        fight_cache: &'a FightCache,
        best: Option<Score>,
        budget: usize,
        clock: Clock<'a>,
    ) -> Result<Self, Stopped> {
        let mut chain = MarkovChain::new(problem, fight_cache, clock);
        let ranking = Ranking::new(problem, &mut chain)?;
        let idle = Score { value: [0.0, -f64::from(problem.target.first_hp(0))], cost: Cost::default() };
        Ok(Self {
            movegen: MoveGenerator::new(problem),
            bound: Bound::new(problem, &ranking, ranking.affordable(problem.depth, budget)),
            beam: Beam::new(problem.attackers_heal, problem.approaches.settings),
            back_pointers: Vec::new(),
            edges: Vec::new(),
            children: Vec::new(),
            best: best.unwrap_or(idle),
            found: None,
            work: 0,
            problem,
            chain,
            ranking,
        })
    }

    /// Gives, for each length, the best upper bound among the sequences that there was no room for.
    pub fn round(&mut self, width: usize, budget: usize, clock: Clock<'a>) -> Result<Vec<Score>, Stopped> {
        let (problem, counted) = (self.problem, self.ranking.affordable(self.problem.depth, budget));
        if counted != self.bound.counted {
            self.bound = Bound::new(problem, &self.ranking, counted);
        }
        self.chain.clock = clock;
        self.back_pointers.clear();
        let mut nodes = vec![Node {
            attackers: [NOBODY; 6],
            relaxed: 0,
            distribution: self.chain.start(self.bound.max_gain(0)),
            entries: vec![LayoutEntry { layout: 0, cost: Cost::default(), back_pointer: None }],
            upper_bound: Score { value: PERFECT, cost: Cost::default() },
        }];
        let mut dropped = Vec::new();
        for length in 0..problem.depth {
            self.beam.start(width);
            for node in nodes {
                clock.check()?;
                if length == 0 || node.upper_bound.may_beat(&self.best, problem.attackers_heal) {
                    self.extend(&node, length)?;
                }
            }
            let (kept, best_dropped) = self.beam.take(&self.chain, &self.best);
            nodes = kept;
            dropped.extend(best_dropped);
        }
        Ok(dropped)
    }

    fn extend(&mut self, node: &Node, length: usize) -> Result<(), Stopped> {
        let (problem, symmetry, used) = (self.problem, &self.problem.symmetry, &node.attackers[..length]);
        let turn = used.iter().map(|&mover| problem.approaches.turn_of(mover)).max().unwrap_or(0);
        let first_pointer = self.back_pointers.len() as u32;
        self.back_pointers.extend(node.entries.iter().map(|entry| entry.back_pointer));
        let mut losses: Vec<Lost> =
            node.distribution.layers.iter().map(|it| it.lost).filter(|&lost| lost != 0).collect();
        losses.sort_unstable();
        losses.dedup();
        for (mover, effects) in (0..).zip(&problem.effects_of) {
            let waits = symmetry.earlier_mover[usize::from(mover)].is_some_and(|earlier| !used.contains(&earlier));
            if effects.is_empty() || used.contains(&mover) || problem.approaches.turn_of(mover) < turn || waits {
                continue;
            }
            let (mut attackers, is_last) = (node.attackers, length + 1 == problem.depth);
            attackers[length] = mover;
            attackers.sort_unstable();
            let is_missed = !is_last && symmetry.dependants.iter().any(|other| !attackers.contains(other));
            let expansion = Expansion {
                relaxed: self.bound.after(node.relaxed, mover),
                losses: if losses.is_empty() || !symmetry.dependants.contains(&mover) { &[] } else { &losses },
                missed: if is_missed { Lost::MAX } else { 0 },
                turn: turn as u8,
                node,
                first_pointer,
                mover,
                attackers,
                is_last,
            };
            self.expand(&expansion)?;
            self.gather(&expansion);
        }
        Ok(())
    }

    /// Tries each attack move of the mover from each layout, with each weapon.
    fn expand(&mut self, expansion: &Expansion) -> Result<(), Stopped> {
        self.edges.clear();
        let mut checked = 0;
        for (back_pointer, entry) in (expansion.first_pointer..).zip(&expansion.node.entries) {
            if back_pointer % 64 == 63 {
                self.chain.clock.check()?;
            }
            for index in self.movegen.attack_moves(entry.layout, expansion.mover) {
                let attack_move = self.movegen.attack_moves[index as usize];
                if attack_move.turn < expansion.turn {
                    continue;
                }
                for weapon in 0..attack_move.profiles.len() {
                    let Some(edge) = self.edge(expansion, &attack_move, weapon)? else { continue };
                    self.work += 1;
                    let edge = &self.edges[edge];
                    let child = &mut self.children[edge.child];
                    if !child.is_pruned() {
                        let mut cost = entry.cost;
                        cost.add(edge.cost, 1.0);
                        let back_pointer =
                            Some(BackPointer { before: back_pointer, attack_move: index, weapon: weapon as u8 });
                        child.entries.push(LayoutEntry { layout: attack_move.next, cost, back_pointer });
                    }
                }
            }
            if self.edges.len() > checked && self.is_all_pruned(expansion) {
                break;
            }
            checked = self.edges.len();
        }
        Ok(())
    }

    /// Whether every effect that the mover can have has been tried and pruned. A child's value and bound depend on the
    /// effect and not on the layout, so the remaining layouts would be pruned too.
    fn is_all_pruned(&self, expansion: &Expansion) -> bool {
        let is_tried = |&effect| self.edges.iter().any(|it| self.problem.effect_of[it.profile as usize] == effect);
        expansion.losses.is_empty()
            && self.edges.iter().all(|edge| self.children[edge.child].entries.is_empty())
            && self.problem.effects_of[usize::from(expansion.mover)].iter().all(is_tried)
    }

    /// The index of the edge that a weapon makes at the end of a move; none unless it is allowed in every case.
    #[inline]
    fn edge(
        &mut self,
        expansion: &Expansion,
        attack_move: &AttackMove,
        weapon: usize,
    ) -> Result<Option<usize>, Stopped> {
        let Some(profile) = attack_move.profiles[weapon] else { return Ok(None) };
        let (mut exceptions, mut can_fall): (SmallVec<[_; 4]>, _) =
            (SmallVec::new(), self.problem.can_fall[profile as usize]);
        for &lost in expansion.losses.iter().filter(|&lost| lost & attack_move.felt != 0) {
            let Some(other) = self.movegen.profiles(attack_move, lost)[weapon] else { return Ok(None) };
            if other != profile {
                exceptions.push((lost, other));
            }
            can_fall |= self.problem.can_fall[other as usize];
        }
        let loss = if can_fall { attack_move.loss & expansion.missed } else { 0 };
        let is_same = |it: &Edge| it.profile == profile && it.loss == loss && it.exceptions == exceptions;
        match self.edges.iter().position(is_same) {
            None => self.new_edge(expansion, Edge { profile, exceptions, loss, child: 0, cost: Cost::default() }),
            known => Ok(known),
        }
    }

    fn new_edge(&mut self, expansion: &Expansion, mut edge: Edge) -> Result<Option<usize>, Stopped> {
        let effect = |edge: &Edge, lost| self.problem.effect_of[edge.profile_after(lost) as usize];
        let has_same_effect = |known: &&Edge| {
            known.loss == edge.loss
                && expansion.losses.iter().chain(&[0]).all(|&lost| effect(known, lost) == effect(&edge, lost))
        };
        edge.child = match self.edges.iter().find(has_same_effect) {
            Some(known) => known.child,
            None => self.new_child(expansion, &edge)?,
        };
        if !self.children[edge.child].is_pruned() {
            edge.cost = self.chain.cost(&expansion.node.distribution, |lost| edge.profile_after(lost))?;
        }
        self.edges.push(edge);
        Ok(Some(self.edges.len() - 1))
    }

    fn children_in_use(&self) -> usize {
        self.edges.iter().map(|edge| edge.child + 1).max().unwrap_or(0)
    }

    fn new_child(&mut self, expansion: &Expansion, edge: &Edge) -> Result<usize, Stopped> {
        let (problem, index, best) = (self.problem, self.children_in_use(), self.best.value);
        self.children.resize_with(self.children.len().max(index + 1), Child::default);
        let child = &mut self.children[index];
        let chain_step = ChainStep {
            effect: &|lost| problem.effect_of[edge.profile_after(lost) as usize],
            loss: edge.loss,
            missed: expansion.missed,
            max_gain: self.bound.max_gain(expansion.relaxed),
        };
        child.entries.clear();
        (child.stop, child.upper_bound) = (None, None);
        let prunes = problem.approaches.settings.uses(PruningRule::Bound);
        // After the last attack only the value counts, and its chance is cheaper to find than the distribution.
        if prunes
            && expansion.is_last
            && self.chain.dead_after(&expansion.node.distribution, &chain_step)? < best[0] - CHANCE_TOLERANCE
        {
            return Ok(index);
        }
        self.chain.mix(&expansion.node.distribution, &chain_step, &mut child.distribution)?;
        self.work += child.distribution.layers.len() as u64;
        if child.distribution.dead >= best[0] - CHANCE_TOLERANCE {
            let value = self.chain.value(&child.distribution);
            if compare(value, best).is_ge() {
                child.stop = Some(value);
            }
        }
        if !expansion.is_last {
            // It is worked out even if it is not used: dominance relies on the transitions that it builds.
            let bound = self.bound.of(&mut self.chain, expansion.relaxed, &child.distribution)?;
            let value = if prunes { bound } else { PERFECT };
            if compare(value, best).is_ge() && self.beam.admits(value) {
                child.upper_bound = Some(value);
            }
        }
        Ok(index)
    }

    /// Takes the best of an expansion's sequences, and gives the beam those that may still beat it.
    fn gather(&mut self, expansion: &Expansion) {
        for index in 0..self.children_in_use() {
            let child = &mut self.children[index];
            let mut winner = None;
            if let Some(value) = child.stop {
                for entry in &child.entries {
                    let score = Score { value, cost: entry.cost };
                    if score.beats(&self.best) {
                        (self.best, winner) = (score, entry.back_pointer);
                    }
                }
            }
            if let Some(value) = child.upper_bound {
                let may_beat = |cost| Score { value, cost }.may_beat(&self.best, self.problem.attackers_heal);
                child.entries.retain(|entry| may_beat(entry.cost));
                self.chain.promote(&mut child.distribution, self.bound.max_gain(expansion.relaxed));
                if !child.entries.is_empty() && !child.distribution.layers.is_empty() {
                    self.beam.add(expansion.attackers, expansion.relaxed, &child.distribution, value, &child.entries);
                    self.beam.thin_if_full(&self.chain, &self.best);
                }
            }
            if winner.is_some() {
                self.found = Some(self.attacks(winner));
            }
        }
    }

    fn attacks(&self, last: Option<BackPointer>) -> Vec<Attack> {
        let back_pointers =
            std::iter::successors(last, |back_pointer| self.back_pointers[back_pointer.before as usize]);
        let describe = |back_pointer: BackPointer| {
            self.movegen.attack_moves[back_pointer.attack_move as usize]
                .describe(self.problem.approaches, back_pointer.weapon.into())
        };
        let mut attacks: Vec<Attack> = back_pointers.map(describe).collect();
        attacks.reverse();
        attacks
    }
}
