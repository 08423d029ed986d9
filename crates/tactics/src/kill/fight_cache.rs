//! The fights that have been worked out for one question. Most of them recur from hex to hex of a danger map.
//!
//! Each entry is a function of its key alone, so it does not matter which thread makes it, or when.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::profile::Cost;
use super::target::TransitionKey;
use super::transition::Transition;
use crate::fight::{FightEnd, FightSolver, FightStatus, FighterStart, FighterSummary, SOLVER, WeaponTable};
use crate::limits::{Clock, Stopped};

/// The steps of arithmetic that the fights of one question may take: some ten seconds.
const MAX_WORK: u64 = 10_000_000_000;
/// What a byte of memory counts as, so that the limit on work keeps it within half a gigabyte.
const WORK_PER_BYTE: u64 = 20;

/// What a fight has done apart from changing the target's hit points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Outcome(u8);

impl Outcome {
    pub const SLOWED: u8 = 1;
    pub const POISONED: u8 = 2;
    pub const PETRIFIED: u8 = 4;
    /// The attacker is dead.
    pub const KILLS: u8 = 8;
    /// The attacker is dead or petrified.
    pub const LOSES_ATTACKER: u8 = 16;

    pub const COUNT: usize = 32;

    /// In the order of their indices.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn of<const N: usize>(parts: [(u8, bool); N]) -> Self {
        Self(parts.iter().fold(0, |bits, &(part, holds)| bits | if holds { part } else { 0 }))
    }

    pub fn has(self, part: u8) -> bool {
        self.0 & part != 0
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// One way for the target to survive a fight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survival {
    pub outcome: Outcome,
    pub hp: i32,
    pub chance: f64,
}

impl Survival {
    fn new(end: &FightEnd) -> Self {
        let outcome = Outcome::of([
            (Outcome::SLOWED, end.status.has(FightStatus::SLOWED)),
            (Outcome::POISONED, end.status.has(FightStatus::POISONED)),
            (Outcome::PETRIFIED, end.status.has(FightStatus::PETRIFIED)),
            (Outcome::KILLS, end.opponent_dead),
            (Outcome::LOSES_ATTACKER, end.opponent_dead || end.opponent_petrified),
        ]);
        Self { outcome, hp: end.hp, chance: end.chance }
    }

    /// Sorts by outcome and then by falling hit points, and joins equal survivals.
    pub fn tidy(survivals: &mut Vec<Self>) {
        survivals.sort_by_key(|survival| (survival.outcome, Reverse(survival.hp)));
        survivals.dedup_by(|next, kept| {
            let same = (next.outcome, next.hp) == (kept.outcome, kept.hp);
            kept.chance += if same { next.chance } else { 0.0 };
            same
        });
    }
}

/// A fight but for the defender's hit points. In their place it has the most that the defender may begin with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FightKey {
    weapon_table: WeaponTable,
    pub starts: [FighterStart; 2],
}

impl FightKey {
    /// Poison and experience change a fight only through the defender's choice of weapon. Without a choice they are
    /// left out, so that more fights share a key.
    pub fn new(weapon_table: &WeaponTable, mut starts: [FighterStart; 2]) -> Self {
        if !weapon_table.leaves_a_choice() {
            for start in &mut starts {
                start.poisoned = false;
                start.levels_up = [false; 2];
            }
        }
        Self { weapon_table: weapon_table.clone(), starts }
    }

    fn fight(&self, solver: &mut FightSolver, hp: i32, clock: Clock) -> FightResult {
        let starts = [self.starts[0], FighterStart { hp, ..self.starts[1] }];
        let (by_hp, is_toss_up) = solver.choose(&self.weapon_table, &starts, clock);
        solver.resolve(by_hp, &starts, clock);
        let [attacker, target] = &solver.ends;
        let mut survivals = target.iter().filter(|end| end.hp > 0).map(Survival::new).collect();
        Survival::tidy(&mut survivals);
        let summary = FighterSummary::new(attacker);
        FightResult {
            death: target.iter().filter(|end| end.hp == 0).fold(0.0, |sum, end| sum + end.chance),
            survivals: survivals.into(),
            cost: Cost { risk: summary.death, loss: f64::from(starts[0].hp) - summary.mean_hp },
            is_toss_up,
        }
    }
}

/// The result of one fight.
#[derive(Debug)]
pub(super) struct FightResult {
    /// The chance that the target dies.
    pub death: f64,
    /// The ways in which it survives.
    pub survivals: Box<[Survival]>,
    pub cost: Cost,
    /// Whether the game may pick another weapon for the target.
    pub is_toss_up: bool,
}

/// A fight, and its result for each number of the defender's hit points that has been asked for.
#[derive(Debug)]
pub(super) struct ResultsByHp {
    fight_key: FightKey,
    results: Vec<OnceLock<FightResult>>,
}

type Memo<K, V> = Mutex<FxHashMap<K, Arc<V>>>;

#[derive(Default)]
pub(super) struct FightCache {
    fights: Memo<FightKey, ResultsByHp>,
    transitions: Memo<(TransitionKey, RangeInclusive<i32>), Transition>,
    work: AtomicU64,
}

impl FightCache {
    pub fn results_by_hp(&self, fight_key: &FightKey) -> Result<Arc<ResultsByHp>, Stopped> {
        find_or_make(&self.fights, fight_key, || {
            let results: Vec<OnceLock<FightResult>> = (0..=fight_key.starts[1].hp).map(|_| OnceLock::new()).collect();
            self.store(size_of_val(&results[..]))?;
            Ok(ResultsByHp { fight_key: fight_key.clone(), results })
        })
    }

    #[inline]
    pub fn result<'r>(
        &self,
        results_by_hp: &'r ResultsByHp,
        hp: i32,
        clock: Clock,
    ) -> Result<&'r FightResult, Stopped> {
        results_by_hp.results[hp as usize].get().map_or_else(|| self.new_result(results_by_hp, hp, clock), Ok)
    }

    /// What a fight does to a target with any of these hit points.
    pub fn transition(
        &self,
        transition_key: TransitionKey,
        hps: RangeInclusive<i32>,
        clock: Clock,
    ) -> Result<Arc<Transition>, Stopped> {
        let key = (transition_key, hps);
        let (transition_key, hps) = &key;
        find_or_make(&self.transitions, &key, || Transition::new(self, transition_key, hps.clone(), clock))
    }

    /// Counts memory that is about to be kept.
    pub fn store(&self, bytes: usize) -> Result<(), Stopped> {
        self.spend(bytes as u64 * WORK_PER_BYTE)
    }

    pub fn spend(&self, work: u64) -> Result<(), Stopped> {
        if self.work.fetch_add(work, Ordering::Relaxed) + work > MAX_WORK { Err(Stopped) } else { Ok(()) }
    }

    fn new_result<'r>(
        &self,
        results_by_hp: &'r ResultsByHp,
        hp: i32,
        clock: Clock,
    ) -> Result<&'r FightResult, Stopped> {
        clock.check()?;
        if self.work.load(Ordering::Relaxed) > MAX_WORK {
            return Err(Stopped);
        }
        let (result, work) =
            SOLVER.with_borrow_mut(|solver| (results_by_hp.fight_key.fight(solver, hp, clock), solver.take_work()));
        if work.is_none() {
            // Running out of time must not count as too much work, which would stop the replays too.
            clock.check()?;
        }
        self.spend(work.unwrap_or(MAX_WORK + 1) + size_of_val(&*result.survivals) as u64 * WORK_PER_BYTE)?;
        Ok(results_by_hp.results[hp as usize].get_or_init(|| result))
    }
}

/// The table is not locked while the entry is made, so two threads may both make it.
fn find_or_make<K: Clone + Eq + Hash, V>(
    memo: &Memo<K, V>,
    key: &K,
    make: impl FnOnce() -> Result<V, Stopped>,
) -> Result<Arc<V>, Stopped> {
    let open = || memo.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(found) = open().get(key) {
        return Ok(found.clone());
    }
    let (key, made) = (key.clone(), Arc::new(make()?));
    Ok(open().entry(key).or_insert(made).clone())
}
