//! Any fight with independent strikes: a Markov chain on every joint state that can occur, found as the fight goes.

use rustc_hash::FxHashMap;

use super::meter::{WORK_PER_NEW_STATE, WORK_PER_STATE};
use super::solver::{FightEnd, JointState, OddsModel, StrikeOrder};
use super::weapon_table::{FighterStart, PairsByHp};

struct GraphNode {
    state: JointState,
    chance: f64,
    /// For each striker, once it is known: the node that a hit leads to, and the chance of a hit.
    hits: [Option<(u32, f64)>; 2],
}

#[derive(Default)]
pub(super) struct StateGraph {
    nodes: Vec<GraphNode>,
    /// The nodes in which the fight goes on.
    live: Vec<u32>,
    index: FxHashMap<u64, u32>,
    arriving: Vec<(u32, f64)>,
}

impl StateGraph {
    /// `spend` hears of the work done, and says whether to go on. Gives the number of rounds that were fought.
    pub fn run(
        &mut self,
        by_hp: PairsByHp,
        starts: &[FighterStart; 2],
        order: &StrikeOrder,
        model: OddsModel,
        mut spend: impl FnMut(u64) -> bool,
    ) -> i32 {
        self.nodes.clear();
        self.live.clear();
        self.index.clear();
        self.index.shrink_to(256);
        self.node(JointState::new(starts));
        self.nodes[0].chance = 1.0;
        let (mut rounds, mut may_go_on) = (0, spend(0));
        while rounds < order.rounds && may_go_on && self.going_on() > model.cut_off() {
            order.round(|role| {
                if may_go_on {
                    let known = self.nodes.len();
                    self.strike(by_hp, role, starts, model);
                    let new = (self.nodes.len() - known) as u64;
                    may_go_on = spend(self.live.len() as u64 * WORK_PER_STATE + new * WORK_PER_NEW_STATE);
                }
            });
            rounds += 1;
        }
        rounds
    }

    pub fn capacity(&self) -> usize {
        self.nodes.capacity()
    }

    pub fn ends(&self) -> impl Iterator<Item = (JointState, f64)> {
        self.nodes.iter().map(|node| (node.state, node.chance))
    }

    fn going_on(&self) -> f64 {
        self.live.iter().map(|&id| self.nodes[id as usize].chance).sum()
    }

    pub fn report(&self, ends: &mut [Vec<FightEnd>; 2]) {
        for (role, ends) in ends.iter_mut().enumerate() {
            ends.extend(self.nodes.iter().filter(|node| node.chance > 0.0).map(|it| it.state.end(role, it.chance)));
        }
    }

    fn node(&mut self, state: JointState) -> u32 {
        *self.index.entry(state.key()).or_insert_with(|| {
            let id = self.nodes.len() as u32;
            self.nodes.push(GraphNode { state, chance: 0.0, hits: [None; 2] });
            if !state.is_over() {
                self.live.push(id);
            }
            id
        })
    }

    fn strike(&mut self, by_hp: PairsByHp, role: usize, starts: &[FighterStart; 2], model: OddsModel) {
        self.arriving.clear();
        for place in 0..self.live.len() {
            let id = self.live[place] as usize;
            let (next, hit) = self.nodes[id].hits[role].unwrap_or_else(|| {
                let state = self.nodes[id].state;
                let stats = &by_hp.at(state.hp)[role];
                let found =
                    (self.node(state.after_hit(role, stats, starts, model)), f64::from(stats.chance_to_hit) / 100.0);
                *self.nodes[id].hits[role].insert(found)
            });
            self.arriving.push((next, self.nodes[id].chance * hit));
            self.nodes[id].chance *= 1.0 - hit;
        }
        for &(id, chance) in &self.arriving {
            self.nodes[id as usize].chance += chance;
        }
    }
}
