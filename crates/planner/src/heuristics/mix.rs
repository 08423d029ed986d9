//! Which move is tried how often. The moves that have lately paid for their work are tried more.

use rand::Rng;

use super::Random;
use super::tables::Tables;

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Insert,
    InsertWithFollower,
    InsertSpread,
    CopyRun,
    Remove,
    RemoveWithFollower,
    RemoveRun,
    RemoveKind,
    Replace,
    ReplaceKind,
    Shift,
    Relocate,
    Swap,
    ShiftRun,
    ShiftKind,
    MakeStanding,
    ChangeStanding,
    Delay,
    Hasten,
    Relieve,
    ScaleUp,
    Transfer,
    Retrain,
    SpareJob,
}

/// The weight of each move before anything is known, in the order of the variants.
const PRIOR: [(Move, f64); 24] = [
    (Move::Insert, 16.0),
    (Move::InsertWithFollower, 4.0),
    (Move::InsertSpread, 1.0),
    (Move::CopyRun, 2.0),
    (Move::Remove, 14.0),
    (Move::RemoveWithFollower, 3.0),
    (Move::RemoveRun, 2.0),
    (Move::RemoveKind, 1.0),
    (Move::Replace, 8.0),
    (Move::ReplaceKind, 1.0),
    (Move::Shift, 22.0),
    (Move::Relocate, 7.0),
    (Move::Swap, 4.0),
    (Move::ShiftRun, 5.0),
    (Move::ShiftKind, 2.0),
    (Move::MakeStanding, 2.0),
    (Move::ChangeStanding, 4.0),
    (Move::Delay, 4.0),
    (Move::Hasten, 3.0),
    (Move::Relieve, 8.0),
    (Move::ScaleUp, 1.5),
    (Move::Transfer, 5.0),
    (Move::Retrain, 2.0),
    (Move::SpareJob, 3.0),
];
/// The weights are revised after this many tries, and then so much of the record is kept.
const PERIOD: u32 = 512;
const MEMORY: f64 = 0.9;
/// No weight goes further than this factor from its prior: a move that seldom gains may still open the way.
const LEEWAY: f64 = 4.0;

#[derive(Clone, Copy, Default)]
struct Record {
    gains: f64,
    steps: f64,
}

pub struct Mix {
    /// Whether the moves are left out that make entries stand or wait. A list without those plays much faster.
    pub is_plain: bool,
    priors: [f64; PRIOR.len()],
    weights: [f64; PRIOR.len()],
    total: f64,
    records: [Record; PRIOR.len()],
    tries: u32,
}

impl Mix {
    pub fn new(tables: &Tables) -> Self {
        let is_about_jobs = |chosen| matches!(chosen, Move::Transfer | Move::Retrain | Move::SpareJob);
        let priors =
            PRIOR.map(|(chosen, weight)| if tables.jobs.is_empty() && is_about_jobs(chosen) { 0.0 } else { weight });
        Self {
            is_plain: false,
            priors,
            weights: priors,
            total: priors.iter().sum(),
            records: [Record::default(); _],
            tries: 0,
        }
    }

    pub fn draw(&self, random: &mut Random) -> Move {
        let mut lot = self.total * random.random::<f64>();
        for (&(chosen, _), weight) in PRIOR.iter().zip(self.weights) {
            lot -= weight;
            if lot < 0.0 {
                return chosen;
            }
        }
        Move::Insert
    }

    /// Notes what a move gained, as a multiple of the temperature, and the steps that finding out took.
    pub fn record(&mut self, tried: Move, gain: f64, steps: u64) {
        let record = &mut self.records[tried as usize];
        record.gains += if gain > 0.0 { libm::pow(1.0 + gain, 0.5) } else { 0.0 };
        record.steps += steps as f64;
        self.tries += 1;
        if self.tries.is_multiple_of(PERIOD) {
            self.revise();
        }
    }

    fn revise(&mut self) {
        let gains: f64 = self.records.iter().map(|record| record.gains).sum();
        let rate = gains / self.records.iter().map(|record| record.steps).sum::<f64>();
        for ((weight, record), prior) in self.weights.iter_mut().zip(&mut self.records).zip(self.priors) {
            // Adding 2 above and below the line keeps a short record from deciding much.
            *weight = prior * ((record.gains + 2.0) / (rate * record.steps + 2.0)).clamp(1.0 / LEEWAY, LEEWAY);
            *record = Record { gains: record.gains * MEMORY, steps: record.steps * MEMORY };
        }
        self.total = self.weights.iter().sum();
    }
}
