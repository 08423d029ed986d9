//! The chance of each way that a fight can end, by dynamic programming over its strikes.

use super::biased::BiasedChain;
use super::hit_counts::HitCounts;
use super::meter::Meter;
use super::state_graph::StateGraph;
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

    pub(super) fn after_hit(self, stats: &WeaponStats, survives: bool) -> Self {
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
    pub fn cut_off(self) -> f64 {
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
        if self.graph.capacity().max(self.biased.capacity()) > 1 << 16 {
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
            Method::Biased => {
                for (state, chance) in self.biased.ends() {
                    end(state, chance);
                }
            }
            Method::Graph => {
                for (state, chance) in self.graph.ends() {
                    end(state, chance);
                }
            }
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
