//! The strikes of one fight, and the chance of each way that it can end.

use rustc_hash::FxHashMap;

use super::arm::Arm;
use super::duel::{Body, Matchup, rounds};

/// Berserk rounds stop when the chance that the fight goes on is too small to change any other figure.
const NEGLIGIBLE: f64 = 1e-17;
/// The game stops a berserk prediction when the chance that the fight goes on is no more than this.
const GAME_CUT_OFF: f64 = 0.01;

/// The steps of arithmetic that one question about a fight may take: a few seconds.
const MAX_WORK: u64 = 3_000_000_000;
/// What it counts as to carry one state through a strike, and to find a new one. The second bounds the memory.
const WORK_PER_STATE: u64 = 10;
const WORK_PER_NEW_STATE: u64 = 800;

/// One way for a fight to end, for one of the fighters. Several ends may be alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub chance: f64,
    pub hp: i32,
    pub own: Marks,
    pub opponent_dead: bool,
    pub opponent_petrified: bool,
}

/// What a fight has done to a fighter, apart from its hit points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    pub const HIT: u8 = 1;
    pub const SLOWED: u8 = 2;
    pub const POISONED: u8 = 4;
    pub const PETRIFIED: u8 = 8;

    fn of(body: &Body) -> Self {
        Self((u8::from(body.slowed) * Self::SLOWED) | (u8::from(body.poisoned) * Self::POISONED))
    }

    fn after_hit(self, arm: &Arm, survives: bool) -> Self {
        let gained = (u8::from(arm.slows) * Self::SLOWED) | (u8::from(arm.poisons) * Self::POISONED);
        Self(self.0 | Self::HIT | gained | (u8::from(arm.petrifies && survives) * Self::PETRIFIED))
    }

    pub fn has(self, mark: u8) -> bool {
        self.0 & mark != 0
    }
}

/// Whose account of a fight is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Account {
    True,
    /// The game's prediction. It stops berserk early. It lets a petrifying hit drain all of the victim's hit points, and
    /// takes its damage off those with which the victim began.
    Predicted,
}

impl Account {
    /// Rounds stop once the chance that the fight goes on is at most this.
    fn cut_off(self) -> f64 {
        if self == Self::True { NEGLIGIBLE } else { GAME_CUT_OFF }
    }
}

/// Who strikes when.
struct Order {
    /// The role that strikes first.
    first: usize,
    strikes: [i32; 2],
    rounds: i32,
}

impl Order {
    fn new(arms: &[Arm; 2], bodies: &[Body; 2]) -> Self {
        Self {
            first: usize::from(arms[1].first && !arms[0].first),
            strikes: [0, 1].map(|role| arms[role].strikes_at(bodies[role].hp, bodies[role].max_hp)),
            rounds: rounds(arms),
        }
    }

    /// Calls `strike` with the striker of each blow of one round.
    #[inline]
    fn round(&self, mut strike: impl FnMut(usize)) {
        for number in 0..self.strikes[0].max(self.strikes[1]) {
            for role in [self.first, 1 - self.first] {
                if number < self.strikes[role] {
                    strike(role);
                }
            }
        }
    }
}

/// Works out fights. It keeps its memory from one to the next.
#[derive(Default)]
pub(crate) struct Exchange {
    /// The ends of the last fight, for the attacker and for the defender.
    pub ends: [Vec<End>; 2],
    /// Whether the last fight had rounds left when it was stopped.
    pub cut_short: bool,
    tallies: [Tally; 2],
    graph: Graph,
    /// The steps of arithmetic since they were last taken.
    work: u64,
}

impl Exchange {
    /// The steps of arithmetic since the last call; none if they were too many, so that the ends are worthless.
    pub fn take_work(&mut self) -> Option<u64> {
        let work = std::mem::take(&mut self.work);
        if self.graph.nodes.capacity() > 1 << 16 {
            (self.graph, self.ends) = Default::default();
        }
        Some(work).filter(|&work| work <= MAX_WORK)
    }

    pub(super) fn run(&mut self, matchup: Matchup, bodies: &[Body; 2], account: Account) {
        let arms = matchup.at(bodies.map(|body| body.hp));
        let order = Order::new(arms, bodies);
        self.ends.iter_mut().for_each(Vec::clear);
        let entangles = |role: usize| {
            let victim = &arms[1 - role];
            let weakens = arms[role].slows && !bodies[1 - role].slowed && victim.damage[0] != victim.damage[1];
            arms[role].heals() || weakens
        };
        let rounds = if matchup.is_constant() && !entangles(0) && !entangles(1) {
            self.count_hits(arms, bodies, &order, account.cut_off())
        } else {
            let rounds = self.graph.run(matchup, bodies, &order, account, &mut self.work);
            self.graph.report(&mut self.ends);
            rounds
        };
        self.cut_short = rounds < order.rounds;
    }

    /// The quick way, for fights in which a hit changes nothing about later strikes unless it ends the fight.
    ///
    /// Then the hits that the two take are independent for as long as the fight lasts, so two short lists of chances
    /// stand for the whole table.
    fn count_hits(&mut self, arms: &[Arm; 2], bodies: &[Body; 2], order: &Order, cut_off: f64) -> i32 {
        for (role, tally) in self.tallies.iter_mut().enumerate() {
            let damage = arms[1 - role].damage[usize::from(bodies[1 - role].slowed)];
            tally.start(&arms[1 - role], damage, bodies[role].hp, order.strikes[1 - role] * order.rounds);
        }
        let [attacker, defender] = &mut self.tallies;
        let mut rounds = 0;
        while rounds < order.rounds && attacker.standing() * defender.standing() > cut_off && self.work <= MAX_WORK {
            order.round(|role| if role == 0 { defender.strike(attacker) } else { attacker.strike(defender) });
            self.work +=
                (attacker.hits.len() + defender.hits.len()) as u64 * (order.strikes[0] + order.strikes[1]) as u64;
            rounds += 1;
        }
        for (role, ends) in self.ends.iter_mut().enumerate() {
            self.tallies[role].report(&self.tallies[1 - role], &arms[1 - role], Marks::of(&bodies[role]), ends);
        }
        rounds
    }
}

/// The hits that one fighter takes.
#[derive(Default)]
struct Tally {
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

impl Tally {
    fn start(&mut self, arm: &Arm, damage: i32, hp: i32, strikes: i32) {
        let fatal = if arm.petrifies {
            1
        } else if damage == 0 {
            strikes + 1
        } else {
            (hp - 1) / damage + 1
        };
        (self.hp, self.damage, self.fatal, self.fallen) = (hp, damage, fatal as usize, 0.0);
        self.chance_to_be_hit = f64::from(arm.chance_to_hit) / 100.0;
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
            return self.hits.push([carried, 0.0]);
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

    fn report(&self, opponent: &Self, arm: &Arm, marks: Marks, ends: &mut Vec<End>) {
        let (opponent_standing, kills) = (opponent.standing(), opponent.hp_after(opponent.fatal) == 0);
        let mut add = |chance: f64, hits: usize, won: bool| {
            if chance > 0.0 {
                let hp = self.hp_after(hits);
                let own = if hits == 0 { marks } else { marks.after_hit(arm, hp > 0) };
                ends.push(End { chance, hp, own, opponent_dead: won && kills, opponent_petrified: won && !kills });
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
#[derive(Clone, Copy)]
struct State {
    hp: [i32; 2],
    marks: [Marks; 2],
}

impl State {
    fn key(&self) -> u64 {
        let half = |role: usize| (self.hp[role] as u64) << 4 | u64::from(self.marks[role].0);
        half(0) << 32 | half(1)
    }

    fn is_over(&self) -> bool {
        self.hp.contains(&0) || self.marks.iter().any(|marks| marks.has(Marks::PETRIFIED))
    }

    fn after_hit(mut self, role: usize, arm: &Arm, bodies: &[Body; 2], account: Account) -> Self {
        let (damage, hp) = (arm.damage[usize::from(self.marks[role].has(Marks::SLOWED))], self.hp[1 - role]);
        let (removed, left) = match arm.petrifies && account == Account::Predicted {
            true => (hp, bodies[1 - role].hp - damage),
            false => (damage.min(hp), hp - damage),
        };
        self.hp[1 - role] = left.max(0);
        self.marks[1 - role] = self.marks[1 - role].after_hit(arm, self.hp[1 - role] > 0);
        if arm.heals() && removed > 0 {
            let healed = i64::from(removed) * i64::from(arm.drain_percent) / 100 + i64::from(arm.heal_on_hit);
            let most = bodies[role].max_hp.max(self.hp[role]);
            self.hp[role] = (i64::from(self.hp[role]) + healed).clamp(1, most.into()) as i32;
        }
        self
    }
}

struct Node {
    state: State,
    chance: f64,
    /// For each striker, once it is known: the node that a hit leads to, and the chance of a hit.
    hits: [Option<(u32, f64)>; 2],
}

/// The general way: every state that can occur, found as the fight goes.
#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    /// The nodes in which the fight goes on.
    live: Vec<u32>,
    index: FxHashMap<u64, u32>,
    arriving: Vec<(u32, f64)>,
}

impl Graph {
    fn run(&mut self, matchup: Matchup, bodies: &[Body; 2], order: &Order, account: Account, work: &mut u64) -> i32 {
        self.nodes.clear();
        self.live.clear();
        self.index.clear();
        self.index.shrink_to(256);
        self.node(State { hp: bodies.map(|body| body.hp), marks: bodies.each_ref().map(Marks::of) });
        self.nodes[0].chance = 1.0;
        let mut rounds = 0;
        while rounds < order.rounds && *work <= MAX_WORK && self.going_on() > account.cut_off() {
            order.round(|role| {
                if *work <= MAX_WORK {
                    let known = self.nodes.len();
                    self.strike(matchup, role, bodies, account);
                    *work += self.live.len() as u64 * WORK_PER_STATE
                        + (self.nodes.len() - known) as u64 * WORK_PER_NEW_STATE;
                }
            });
            rounds += 1;
        }
        rounds
    }

    fn going_on(&self) -> f64 {
        self.live.iter().map(|&id| self.nodes[id as usize].chance).sum()
    }

    fn report(&self, ends: &mut [Vec<End>; 2]) {
        for (role, ends) in ends.iter_mut().enumerate() {
            ends.extend(self.nodes.iter().filter(|node| node.chance > 0.0).map(|Node { state, chance, .. }| End {
                chance: *chance,
                hp: state.hp[role],
                own: state.marks[role],
                opponent_dead: state.hp[1 - role] == 0,
                opponent_petrified: state.marks[1 - role].has(Marks::PETRIFIED),
            }));
        }
    }

    fn node(&mut self, state: State) -> u32 {
        *self.index.entry(state.key()).or_insert_with(|| {
            let id = self.nodes.len() as u32;
            self.nodes.push(Node { state, chance: 0.0, hits: [None; 2] });
            self.live.extend((!state.is_over()).then_some(id));
            id
        })
    }

    fn strike(&mut self, matchup: Matchup, role: usize, bodies: &[Body; 2], account: Account) {
        self.arriving.clear();
        for place in 0..self.live.len() {
            let id = self.live[place] as usize;
            let (next, hit) = self.nodes[id].hits[role].unwrap_or_else(|| {
                let state = self.nodes[id].state;
                let arm = &matchup.at(state.hp)[role];
                let found =
                    (self.node(state.after_hit(role, arm, bodies, account)), f64::from(arm.chance_to_hit) / 100.0);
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
