//! The chance of each way that a fight can end, by dynamic programming over its strikes.

use rustc_hash::FxHashMap;

use super::biased::BiasedChain;
use super::meter::{Meter, WORK_PER_NEW_STATE, WORK_PER_STATE};
use super::weapon_stats::{HitEffects, WeaponStats};
use super::weapon_table::{FighterStart, PairsByHp, rounds};
use crate::Luck;
use crate::limits::Clock;

/// Berserk rounds stop when the chance that the fight goes on is too small to change any other figure.
pub(super) const NEGLIGIBLE: f64 = 1e-17;
/// The game stops a berserk prediction when the chance that the fight goes on is no more than this.
const GAME_CUT_OFF: f64 = 0.01;

/// One way for a fight to end, for one of the fighters. Several ends may be alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FightEnd {
    pub chance: f64,
    pub hp: i32,
    pub status: FightStatus,
    pub opponent_dead: bool,
    pub opponent_petrified: bool,
}

/// What a fight has done to a fighter, apart from its hit points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FightStatus(u8);

impl FightStatus {
    pub const HIT: u8 = 1;
    pub const SLOWED: u8 = 2;
    pub const POISONED: u8 = 4;
    pub const PETRIFIED: u8 = 8;

    fn of(start: &FighterStart) -> Self {
        Self((u8::from(start.slowed) * Self::SLOWED) | (u8::from(start.poisoned) * Self::POISONED))
    }

    fn after_hit(self, stats: &WeaponStats, survives: bool) -> Self {
        let HitEffects { slows, poisons, petrifies, heals: _ } = stats.hit_effects();
        let gained = (u8::from(slows) * Self::SLOWED) | (u8::from(poisons) * Self::POISONED);
        Self(self.0 | Self::HIT | gained | (u8::from(petrifies && survives) * Self::PETRIFIED))
    }

    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }
}

/// Which odds are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OddsModel {
    Exact,
    /// The game's prediction. It stops berserk early. It lets a petrifying hit drain all of the victim's hit points,
    /// and takes its damage off those with which the victim began.
    GamePrediction,
}

impl OddsModel {
    /// Rounds stop once the chance that the fight goes on is at most this.
    fn cut_off(self) -> f64 {
        match self {
            Self::Exact => NEGLIGIBLE,
            Self::GamePrediction => GAME_CUT_OFF,
        }
    }
}

/// Who strikes when.
pub(super) struct StrikeOrder {
    /// The role that strikes first.
    first: usize,
    pub strikes: [i32; 2],
    pub rounds: i32,
}

impl StrikeOrder {
    pub fn new(pair: &[WeaponStats; 2], starts: &[FighterStart; 2]) -> Self {
        Self {
            first: usize::from(pair[1].first && !pair[0].first),
            strikes: [0, 1].map(|role| pair[role].strikes_at(starts[role].hp, starts[role].max_hp)),
            rounds: rounds(pair),
        }
    }

    /// Calls `strike` with the striker of each strike of one round.
    #[inline]
    pub fn round(&self, mut strike: impl FnMut(usize)) {
        for number in 0..self.strikes[0].max(self.strikes[1]) {
            for role in [self.first, 1 - self.first] {
                if number < self.strikes[role] {
                    strike(role);
                }
            }
        }
    }
}

/// How the last fight was worked out.
#[derive(Clone, Copy, Default)]
enum Method {
    #[default]
    HitCounts,
    Graph,
    Biased,
}

/// Works out fights. It keeps its memory from one to the next.
#[derive(Default)]
pub(crate) struct FightSolver {
    /// The ends of the last fight, for the attacker and for the defender.
    pub ends: [Vec<FightEnd>; 2],
    /// Whether the last fight had rounds left when it was stopped.
    pub cut_short: bool,
    method: Method,
    hit_counts: [HitCounts; 2],
    graph: StateGraph,
    biased: BiasedChain,
    meter: Meter,
}

impl FightSolver {
    /// The steps of arithmetic since the last call; none if they were too many or the time ran out, so that the ends
    /// are worthless.
    pub fn take_work(&mut self) -> Option<u64> {
        let work = self.meter.take();
        if self.graph.nodes.capacity().max(self.biased.capacity()) > 1 << 16 {
            *self = Self::default();
        }
        work
    }

    pub(super) fn run(&mut self, by_hp: PairsByHp, starts: &[FighterStart; 2], model: OddsModel, clock: Clock) {
        let pair = by_hp.at(starts.map(|start| start.hp));
        let order = StrikeOrder::new(pair, starts);
        for ends in &mut self.ends {
            ends.clear();
        }
        let changes_later_strikes = |role: usize| {
            // Poison does nothing within a fight, and petrifying ends it.
            let HitEffects { heals, slows, poisons: _, petrifies: _ } = pair[role].hit_effects();
            let victim = &pair[1 - role];
            heals || slows && !starts[1 - role].slowed && victim.damage[0] != victim.damage[1]
        };
        let rounds = if by_hp.luck == Luck::Biased {
            self.method = Method::Biased;
            self.biased.run(by_hp, starts, &order, |work| self.meter.spend(work, clock));
            self.biased.report(&mut self.ends);
            order.rounds
        } else if by_hp.is_constant() && !changes_later_strikes(0) && !changes_later_strikes(1) {
            self.method = Method::HitCounts;
            self.count_hits(pair, starts, &order, model.cut_off(), clock)
        } else {
            self.method = Method::Graph;
            let rounds = self.graph.run(by_hp, starts, &order, model, |work| self.meter.spend(work, clock));
            self.graph.report(&mut self.ends);
            rounds
        };
        self.cut_short = rounds < order.rounds;
    }

    /// Calls `end` with each way for a fight to end for both fighters together, and its chance. Some may be alike.
    pub fn joint_ends(
        &mut self,
        by_hp: PairsByHp,
        starts: &[FighterStart; 2],
        clock: Clock,
        mut end: impl FnMut(JointState, f64),
    ) {
        self.run(by_hp, starts, OddsModel::Exact, clock);
        match self.method {
            Method::Biased => self.biased.ends().for_each(|(state, chance)| end(state, chance)),
            Method::Graph => self.graph.nodes.iter().for_each(|node| end(node.state, node.chance)),
            Method::HitCounts => {
                let (pair, [attacker, defender]) = (by_hp.at(starts.map(|start| start.hp)), &self.hit_counts);
                let after = |hits: [usize; 2]| {
                    let hp = [0, 1].map(|role| self.hit_counts[role].hp_after(hits[role]));
                    let status = [0, 1].map(|role| match FightStatus::of(&starts[role]) {
                        before if hits[role] == 0 => before,
                        before => before.after_hit(&pair[1 - role], hp[role] > 0),
                    });
                    JointState { hp, status }
                };
                for (taken, &[chance, won]) in attacker.hits.iter().enumerate() {
                    end(after([taken, defender.fatal]), won);
                    for (dealt, &[other, _]) in defender.hits.iter().enumerate() {
                        end(after([taken, dealt]), chance * other);
                    }
                }
                for (dealt, &[_, won]) in defender.hits.iter().enumerate() {
                    end(after([attacker.fatal, dealt]), won);
                }
            }
        }
    }

    /// The quick way, for fights in which a hit changes nothing about later strikes unless it ends the fight.
    ///
    /// Then each fighter's count of hits is a Markov chain of its own, and the chance that the fight is still going
    /// with `a` and `b` hits taken is the product of the two. So two short lists stand for the table of joint states.
    fn count_hits(
        &mut self,
        pair: &[WeaponStats; 2],
        starts: &[FighterStart; 2],
        order: &StrikeOrder,
        cut_off: f64,
        clock: Clock,
    ) -> i32 {
        for (role, counts) in self.hit_counts.iter_mut().enumerate() {
            let damage = pair[1 - role].damage[usize::from(starts[1 - role].slowed)];
            counts.start(&pair[1 - role], damage, starts[role].hp, order.strikes[1 - role] * order.rounds);
        }
        let [attacker, defender] = &mut self.hit_counts;
        let mut rounds = 0;
        while rounds < order.rounds && attacker.standing() * defender.standing() > cut_off && !self.meter.is_spent() {
            order.round(|role| if role == 0 { defender.strike(attacker) } else { attacker.strike(defender) });
            let strikes = (order.strikes[0] + order.strikes[1]) as u64;
            self.meter.spend((attacker.hits.len() + defender.hits.len()) as u64 * strikes, clock);
            rounds += 1;
        }
        for (role, ends) in self.ends.iter_mut().enumerate() {
            self.hit_counts[role].report(
                &self.hit_counts[1 - role],
                &pair[1 - role],
                FightStatus::of(&starts[role]),
                ends,
            );
        }
        rounds
    }
}

/// The hits that one fighter takes.
#[derive(Default)]
struct HitCounts {
    hp: i32,
    damage: i32,
    chance_to_be_hit: f64,
    /// The number of hits that ends the fight.
    fatal: usize,
    /// For each lower number of hits that is possible so far: its chance, if only this fighter could fall; and the
    /// chance that the opponent fell while this fighter had taken so many.
    hits: Vec<[f64; 2]>,
    /// The chance that this fighter fell.
    fallen: f64,
}

impl HitCounts {
    fn start(&mut self, stats: &WeaponStats, damage: i32, hp: i32, strikes: i32) {
        let fatal = if stats.petrifies {
            1
        } else if damage == 0 {
            strikes + 1
        } else {
            (hp - 1) / damage + 1
        };
        (self.hp, self.damage, self.fatal, self.fallen) = (hp, damage, fatal as usize, 0.0);
        self.chance_to_be_hit = f64::from(stats.chance_to_hit) / 100.0;
        self.hits.clear();
        self.hits.push([1.0, 0.0]);
    }

    fn standing(&self) -> f64 {
        self.hits.iter().map(|hits| hits[0]).sum()
    }

    #[inline]
    fn strike(&mut self, striker: &mut Self) {
        let (hit, mut carried) = (self.chance_to_be_hit, 0.0);
        for [chance, _] in &mut self.hits {
            (*chance, carried) = (*chance * (1.0 - hit) + carried, *chance * hit);
        }
        if self.hits.len() < self.fatal {
            self.hits.push([carried, 0.0]);
            return;
        }
        let mut standing = 0.0;
        for [chance, won] in &mut striker.hits {
            *won += carried * *chance;
            standing += *chance;
        }
        self.fallen += carried * standing;
    }

    fn hp_after(&self, hits: usize) -> i32 {
        (i64::from(self.hp) - i64::from(self.damage) * hits as i64).max(0) as i32
    }

    fn report(&self, opponent: &Self, stats: &WeaponStats, status: FightStatus, ends: &mut Vec<FightEnd>) {
        let (opponent_standing, kills) = (opponent.standing(), opponent.hp_after(opponent.fatal) == 0);
        let mut add = |chance: f64, hits: usize, won: bool| {
            if chance > 0.0 {
                let hp = self.hp_after(hits);
                let after = if hits == 0 { status } else { status.after_hit(stats, hp > 0) };
                ends.push(FightEnd {
                    chance,
                    hp,
                    status: after,
                    opponent_dead: won && kills,
                    opponent_petrified: won && !kills,
                });
            }
        };
        add(self.fallen, self.fatal, false);
        for (hits, &[chance, won]) in self.hits.iter().enumerate().rev() {
            add(chance * opponent_standing, hits, false);
            add(won, hits, true);
        }
    }
}

/// Both fighters at some moment of a fight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct JointState {
    pub hp: [i32; 2],
    pub status: [FightStatus; 2],
}

impl JointState {
    pub fn new(starts: &[FighterStart; 2]) -> Self {
        Self { hp: starts.map(|start| start.hp), status: starts.each_ref().map(FightStatus::of) }
    }

    /// What it means for one of the fighters that the fight ends so.
    pub fn end(&self, role: usize, chance: f64) -> FightEnd {
        FightEnd {
            chance,
            hp: self.hp[role],
            status: self.status[role],
            opponent_dead: self.hp[1 - role] == 0,
            opponent_petrified: self.status[1 - role].has(FightStatus::PETRIFIED),
        }
    }

    pub fn key(&self) -> u64 {
        let half = |role: usize| (self.hp[role] as u64) << 4 | u64::from(self.status[role].0);
        half(0) << 32 | half(1)
    }

    pub fn is_over(&self) -> bool {
        self.hp.contains(&0) || self.status.iter().any(|status| status.has(FightStatus::PETRIFIED))
    }

    pub(super) fn after_hit(
        mut self,
        role: usize,
        stats: &WeaponStats,
        starts: &[FighterStart; 2],
        model: OddsModel,
    ) -> Self {
        let (damage, hp) = (stats.damage[usize::from(self.status[role].has(FightStatus::SLOWED))], self.hp[1 - role]);
        let (removed, left) = if stats.petrifies && model == OddsModel::GamePrediction {
            (hp, starts[1 - role].hp - damage)
        } else {
            (damage.min(hp), hp - damage)
        };
        self.hp[1 - role] = left.max(0);
        self.status[1 - role] = self.status[1 - role].after_hit(stats, self.hp[1 - role] > 0);
        if stats.heals() {
            let healed = i64::from(removed) * i64::from(stats.drain_percent) / 100 + i64::from(stats.heal_on_hit);
            let most = starts[role].max_hp.max(self.hp[role]);
            self.hp[role] = (i64::from(self.hp[role]) + healed).clamp(1, most.into()) as i32;
        }
        self
    }
}

struct GraphNode {
    state: JointState,
    chance: f64,
    /// For each striker, once it is known: the node that a hit leads to, and the chance of a hit.
    hits: [Option<(u32, f64)>; 2],
}

/// The general way: a Markov chain on every joint state that can occur, found as the fight goes.
#[derive(Default)]
struct StateGraph {
    nodes: Vec<GraphNode>,
    /// The nodes in which the fight goes on.
    live: Vec<u32>,
    index: FxHashMap<u64, u32>,
    arriving: Vec<(u32, f64)>,
}

impl StateGraph {
    /// `spend` hears of the work done, and says whether to go on. Gives the number of rounds that were fought.
    fn run(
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

    fn going_on(&self) -> f64 {
        self.live.iter().map(|&id| self.nodes[id as usize].chance).sum()
    }

    fn report(&self, ends: &mut [Vec<FightEnd>; 2]) {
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
