//! The fights that have been worked out for one question. Most of them recur from hex to hex of a danger map.
//!
//! Each entry is a function of its key alone, so it does not matter which thread makes it, or when.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::assault::Cost;
use super::kernel::Kernel;
use super::target::Meeting;
use crate::fight::{Body, Duel, EXCHANGE, End, Exchange, Marks, Outlook};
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
    pub const FELLS: u8 = 16;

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

/// One way for a fight to end for the target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub outcome: Outcome,
    pub hp: i32,
    pub chance: f64,
}

impl Ending {
    fn new(end: &End) -> Self {
        let outcome = Outcome::of([
            (Outcome::SLOWED, end.own.has(Marks::SLOWED)),
            (Outcome::POISONED, end.own.has(Marks::POISONED)),
            (Outcome::PETRIFIED, end.own.has(Marks::PETRIFIED)),
            (Outcome::KILLS, end.opponent_dead),
            (Outcome::FELLS, end.opponent_dead || end.opponent_petrified),
        ]);
        Self { outcome, hp: end.hp, chance: end.chance }
    }

    /// Sorts by outcome and then by falling hit points, and joins equal endings.
    pub fn tidy(endings: &mut Vec<Self>) {
        endings.sort_by_key(|ending| (ending.outcome, Reverse(ending.hp)));
        endings.dedup_by(|next, kept| {
            let same = (next.outcome, next.hp) == (kept.outcome, kept.hp);
            kept.chance += if same { next.chance } else { 0.0 };
            same
        });
    }
}

/// A fight but for the defender's hit points. Its body has the most that it may begin with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bout {
    duel: Duel,
    pub bodies: [Body; 2],
}

impl Bout {
    /// Poison and experience change a fight only through the defender's choice of weapon.
    pub fn new(duel: &Duel, mut bodies: [Body; 2]) -> Self {
        if !duel.leaves_a_choice() {
            bodies.iter_mut().for_each(|body| (body.poisoned, body.ready) = Default::default());
        }
        Self { duel: duel.clone(), bodies }
    }

    fn fight(&self, exchange: &mut Exchange, hp: i32) -> Row {
        let bodies = [self.bodies[0], Body { hp, ..self.bodies[1] }];
        let (matchup, is_toss_up) = exchange.choose(&self.duel, &bodies);
        exchange.resolve(matchup, &bodies);
        let [attacker, target] = &exchange.ends;
        let mut endings = target.iter().filter(|end| end.hp > 0).map(Ending::new).collect();
        Ending::tidy(&mut endings);
        let outlook = Outlook::new(attacker);
        Row {
            death: target.iter().filter(|end| end.hp == 0).fold(0.0, |sum, end| sum + end.chance),
            endings: endings.into(),
            cost: Cost { risk: outlook.death, loss: f64::from(bodies[0].hp) - outlook.mean_hp },
            is_toss_up,
        }
    }
}

/// The result of one fight.
#[derive(Debug)]
pub(super) struct Row {
    /// The chance that the target dies.
    pub death: f64,
    /// The ways in which it survives.
    pub endings: Box<[Ending]>,
    pub cost: Cost,
    /// Whether the game may pick another weapon for the target.
    pub is_toss_up: bool,
}

/// A bout, and its result for each number of the defender's hit points that has been asked for.
#[derive(Debug)]
pub(super) struct Record {
    bout: Bout,
    rows: Vec<OnceLock<Row>>,
}

type Shelf<K, V> = Mutex<FxHashMap<K, Arc<V>>>;

#[derive(Default)]
pub(super) struct Archive {
    records: Shelf<Bout, Record>,
    kernels: Shelf<(Meeting, RangeInclusive<i32>), Kernel>,
    work: AtomicU64,
}

impl Archive {
    pub fn record(&self, bout: &Bout) -> Result<Arc<Record>, Stopped> {
        find_or_make(&self.records, bout, || {
            let rows: Vec<OnceLock<Row>> = (0..=bout.bodies[1].hp).map(|_| OnceLock::new()).collect();
            self.store(size_of_val(&rows[..]))?;
            Ok(Record { bout: bout.clone(), rows })
        })
    }

    #[inline]
    pub fn row<'r>(&self, record: &'r Record, hp: i32, clock: Clock) -> Result<&'r Row, Stopped> {
        record.rows[hp as usize].get().map_or_else(|| self.new_row(record, hp, clock), Ok)
    }

    /// What a meeting does to a target with any of these hit points.
    pub fn kernel(&self, meeting: Meeting, hps: RangeInclusive<i32>, clock: Clock) -> Result<Arc<Kernel>, Stopped> {
        let key = (meeting, hps);
        find_or_make(&self.kernels, &key, || Kernel::new(self, &key.0, key.1.clone(), clock))
    }

    /// Counts memory that is about to be kept.
    pub fn store(&self, bytes: usize) -> Result<(), Stopped> {
        self.spend(bytes as u64 * WORK_PER_BYTE)
    }

    pub fn spend(&self, work: u64) -> Result<(), Stopped> {
        if self.work.fetch_add(work, Ordering::Relaxed) + work > MAX_WORK { Err(Stopped) } else { Ok(()) }
    }

    fn new_row<'r>(&self, record: &'r Record, hp: i32, clock: Clock) -> Result<&'r Row, Stopped> {
        clock.check()?;
        if self.work.load(Ordering::Relaxed) > MAX_WORK {
            return Err(Stopped);
        }
        let (row, work) = EXCHANGE.with_borrow_mut(|exchange| (record.bout.fight(exchange, hp), exchange.take_work()));
        self.spend(work.unwrap_or(MAX_WORK + 1) + size_of_val(&*row.endings) as u64 * WORK_PER_BYTE)?;
        Ok(record.rows[hp as usize].get_or_init(|| row))
    }
}

/// The shelf is not locked while the entry is made, so two threads may both make it.
fn find_or_make<K: Clone + Eq + Hash, V>(
    shelf: &Shelf<K, V>,
    key: &K,
    make: impl FnOnce() -> Result<V, Stopped>,
) -> Result<Arc<V>, Stopped> {
    let open = || shelf.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(found) = open().get(key) {
        return Ok(found.clone());
    }
    let (key, made) = (key.clone(), Arc::new(make()?));
    Ok(open().entry(key).or_insert(made).clone())
}
