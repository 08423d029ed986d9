//! Plays the best choices that a search has found through every result of the dice. Every way that is shown, and its
//! chance, comes from here.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::effort::Effort;
use super::expectimax::{Expectimax, Game};
use super::real::{Real, RealBranch, RealChoice, RealDeed, RealKey, RealNode};
use super::way::{StepResult, UnitMove, Way, WayBranch, WayDeed, WayStep};
use crate::limits::Stopped;
use crate::state::PieceId;
use crate::{Distribution, Hex, Move};

/// A way of playing, and what it achieves.
pub(super) struct Policy {
    pub way: Way,
    pub hp: Distribution,
    pub expected_damage: f64,
}

/// What is done in one state of the game.
struct Decision {
    moves: Vec<UnitMove>,
    deed: WayDeed,
    branches: Vec<(StepResult, f64, Next)>,
    kill: f64,
}

#[derive(Clone, Copy)]
enum Next {
    /// Play ends, and the target has so many hit points.
    Stop(i32),
    Decision(usize),
}

struct Player<'a, 'b> {
    real: &'a mut Real<'b>,
    search: &'a Expectimax<RealKey, RealChoice>,
    /// Each comes after those that it leads to.
    decisions: Vec<Decision>,
    ids: FxHashMap<RealKey, usize>,
}

impl Policy {
    pub fn new(
        real: &mut Real,
        search: &Expectimax<RealKey, RealChoice>,
        fixed_chance: f64,
        effort: &Effort,
    ) -> Result<Self, Stopped> {
        let (root, target) = (real.relaxed.real_root(), real.relaxed.roster.target);
        let mut player = Player { real, search, decisions: Vec::new(), ids: FxHashMap::default() };
        let Next::Decision(first) = player.play(&root, effort)? else { return Err(Stopped) };
        let (decisions, mut ends) = (player.decisions, Vec::new());
        let mut likelihoods = vec![0.0; decisions.len()];
        likelihoods[first] = 1.0;
        for (index, decision) in decisions.iter().enumerate().rev() {
            for &(_, chance, next) in &decision.branches {
                match next {
                    Next::Stop(hp) => ends.push((hp, likelihoods[index] * chance)),
                    Next::Decision(next) => likelihoods[next] += likelihoods[index] * chance,
                }
            }
        }
        let (hp, steps) = (Distribution::new(ends.into_iter()), merge(&decisions, &likelihoods));
        let way = Way { screens: screens(&steps, root.state.board.hex_of(target)), steps, fixed_chance };
        Ok(Self { way, expected_damage: f64::from(root.state.board.piece(target).hp) - hp.mean(), hp })
    }
}

impl Player<'_, '_> {
    fn play(&mut self, node: &RealNode, effort: &Effort) -> Result<Next, Stopped> {
        if self.real.is_won(node) {
            return Ok(Next::Stop(0));
        }
        let (key, search) = (self.real.key(node), self.search);
        if let Some(&known) = self.ids.get(&key) {
            return Ok(Next::Decision(known));
        }
        let Some(choice) = search.best(&key) else {
            return Ok(Next::Stop(node.state.board.piece(self.real.relaxed.roster.target).hp));
        };
        let (mut branches, mut kill) = (Vec::new(), 0.0);
        for RealBranch { result, chance, node } in self.real.branches(node, choice, effort)? {
            let next = self.play(&node, effort)?;
            kill += chance * next.kill(&self.decisions);
            branches.push((result, chance, next));
        }
        let (moves, deed) = self.describe(node, choice);
        self.decisions.push(Decision { moves, deed, branches, kill });
        self.ids.insert(key, self.decisions.len() - 1);
        Ok(Next::Decision(self.decisions.len() - 1))
    }

    fn describe(&self, node: &RealNode, choice: &RealChoice) -> (Vec<UnitMove>, WayDeed) {
        let (board, start) = (&node.state.board, &self.real.relaxed.roster.start.board);
        let hex = |cell| board.tables.grid.hex(cell);
        // A corpse is named by the hex on which it is.
        let name = |id: PieceId| if start.ids().contains(&id) { start.hex_of(id) } else { board.hex_of(id) };
        let step = |&(id, cell): &(PieceId, _)| UnitMove {
            unit: name(id),
            step: Move { from: board.hex_of(id), to: hex(cell) },
        };
        let at = node.state.advancing().unwrap_or_default();
        let forms = node.state.unit_at(at).map_or(&[][..], |unit| &unit.form.advancements);
        let deed = match choice.deed {
            RealDeed::Nothing => WayDeed::Nothing,
            RealDeed::Attack { attacker, defender, weapon } => {
                let moved = choice.moves.iter().find(|&&(id, _)| id == attacker);
                let from = moved.map_or(board.hex_of(attacker), |&(_, cell)| hex(cell));
                WayDeed::Attack { unit: name(attacker), from, target: board.hex_of(defender), weapon }
            }
            RealDeed::Advance { choice } => WayDeed::Advance { at, choice, type_id: forms[choice].type_id.clone() },
            RealDeed::Watch => WayDeed::Watch { at, type_ids: forms.iter().map(|form| form.type_id.clone()).collect() },
            RealDeed::EndTurn => WayDeed::EndTurn,
        };
        (choice.moves.iter().map(step).collect(), deed)
    }
}

impl Next {
    fn kill(self, decisions: &[Decision]) -> f64 {
        match self {
            Self::Stop(hp) => f64::from(hp == 0),
            Self::Decision(index) => decisions[index].kill,
        }
    }
}

/// Decisions that do the same, and go on in the same way after each result that they share.
struct Group<'a> {
    first: &'a Decision,
    likelihood: f64,
    /// The most steps that can follow.
    height: usize,
    branches: BTreeMap<StepResult, WayBranch>,
}

/// Joins decisions into steps. Most differ only in the target's hit points, which the next result shows anyway, so few
/// steps are left. Whoever follows them makes the same choices as before.
fn merge(decisions: &[Decision], likelihoods: &[f64]) -> Vec<WayStep> {
    let (mut groups, mut group_of): (Vec<Group>, Vec<usize>) = (Vec::new(), Vec::new());
    let mut alike: FxHashMap<(&[UnitMove], &WayDeed, usize), Vec<usize>> = FxHashMap::default();
    for (decision, &likelihood) in decisions.iter().zip(likelihoods) {
        let group = |next| if let Next::Decision(index) = next { Some(group_of[index]) } else { None };
        let nexts = decision.branches.iter().filter_map(|&(_, _, next)| group(next));
        // Only groups of one height are joined, so that no step can lead back to itself.
        let height = nexts.map(|next| groups[next].height + 1).max().unwrap_or(0);
        let fits = |known: &Group| {
            decision
                .branches
                .iter()
                .all(|(result, _, next)| known.branches.get(result).is_none_or(|it| it.next == group(*next)))
        };
        let candidates = alike.entry((&decision.moves, &decision.deed, height)).or_default();
        let index = candidates.iter().copied().find(|&index| fits(&groups[index])).unwrap_or_else(|| {
            groups.push(Group { first: decision, likelihood: 0.0, height, branches: BTreeMap::new() });
            candidates.push(groups.len() - 1);
            groups.len() - 1
        });
        groups[index].likelihood += likelihood;
        for &(result, chance, next) in &decision.branches {
            let empty = WayBranch { result, chance: 0.0, kill: 0.0, next: group(next) };
            let branch = groups[index].branches.entry(result).or_insert(empty);
            branch.chance += likelihood * chance;
            branch.kill += likelihood * chance * next.kill(decisions);
        }
        group_of.push(index);
    }
    in_order(&groups)
}

/// The groups as steps: each after all that lead to it, and otherwise the likeliest first.
fn in_order(groups: &[Group]) -> Vec<WayStep> {
    let nexts = |group: usize| groups[group].branches.values().filter_map(|branch| branch.next);
    let mut waits_for = vec![0_usize; groups.len()];
    for next in (0..groups.len()).flat_map(nexts) {
        waits_for[next] += 1;
    }
    // The bits of a chance sort as the chance does.
    let rank = |group: usize| (groups[group].likelihood.to_bits(), group);
    let mut open: std::collections::BinaryHeap<_> =
        (0..groups.len()).filter(|&it| waits_for[it] == 0).map(rank).collect();
    let (mut order, mut place) = (Vec::new(), vec![0; groups.len()]);
    while let Some((_, group)) = open.pop() {
        place[group] = order.len();
        order.push(&groups[group]);
        for next in nexts(group) {
            waits_for[next] -= 1;
            if waits_for[next] == 0 {
                open.push(rank(next));
            }
        }
    }
    let share = |part: f64, whole: f64| if whole > 0.0 { (part / whole).min(1.0) } else { 0.0 };
    let step = |group: &Group| WayStep {
        likelihood: group.likelihood.min(1.0),
        moves: group.first.moves.clone(),
        deed: group.first.deed.clone(),
        branches: (group.branches.values())
            .map(|sum| WayBranch {
                result: sum.result,
                chance: share(sum.chance, group.likelihood),
                kill: share(sum.kill, sum.chance),
                next: sum.next.map(|next| place[next]),
            })
            .collect(),
    };
    order.into_iter().map(step).collect()
}

fn screens(steps: &[WayStep], target: Hex) -> Vec<Hex> {
    let mut attacked: BTreeMap<Hex, f64> = BTreeMap::new();
    for step in steps {
        if let WayDeed::Attack { target: screen, .. } = step.deed
            && screen != target
        {
            *attacked.entry(screen).or_default() += step.likelihood;
        }
    }
    let mut screens: Vec<Hex> = attacked.keys().copied().collect();
    screens.sort_by(|a, b| attacked[b].total_cmp(&attacked[a]));
    screens
}
