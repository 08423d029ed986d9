//! How finely time is divided. Any choice is sound.

use super::scope::Scope;

/// Economies change fastest at the start, so at first the intervals grow by this power of their number.
const GRADING: f64 = 1.3;
const KNOTS: usize = 48;
/// The share of the intervals that goes where most is at stake. The rest stay as they were.
const ADAPTATION: f64 = 0.5;

/// The worth of what is taken from a balance in the interval around `tick`, where only its sum is checked.
#[derive(Clone, Copy)]
pub struct Stake {
    pub tick: u32,
    pub value: f64,
}

/// Where the intervals are dense: shares of the horizon, with equally many intervals between each and the next.
#[derive(Clone)]
pub struct Spacing([f64; KNOTS + 1]);

impl Default for Spacing {
    fn default() -> Self {
        Self(std::array::from_fn(|knot| libm::pow(knot as f64 / KNOTS as f64, GRADING)))
    }
}

impl Spacing {
    /// The share of the horizon that this share of the intervals takes.
    fn at(&self, share: f64) -> f64 {
        let knot = ((share * KNOTS as f64) as usize).min(KNOTS - 1);
        self.0[knot] + (self.0[knot + 1] - self.0[knot]) * (share * KNOTS as f64 - knot as f64)
    }

    /// The last tick of each of about `intervals` intervals.
    pub fn grid(&self, scope: &Scope, intervals: u32) -> Vec<u32> {
        let Scope { rules, first_end, end, .. } = *scope;
        let (first, ticks) = (rules.first_tick, end - rules.first_tick);
        let spaced = |index: u32| first + (f64::from(ticks) * self.at(f64::from(index) / f64::from(intervals))) as u32;
        let mut lasts: Vec<u32> =
            if intervals >= ticks { (first..end).collect() } else { (1..intervals).map(spaced).collect() };
        let deadlines = rules.events.iter().filter(|event| event.tick < end && !event.constraints.is_empty());
        let deadlines: Vec<u32> = deadlines.map(|event| event.tick).collect();
        lasts.extend(deadlines.iter().step_by(deadlines.len().div_ceil(intervals as usize).max(1)));
        // No tool works at the last tick, so that tick must not count as time to work in.
        lasts.extend([first_end, end.saturating_sub(1).max(first), end]);
        lasts.sort_unstable();
        lasts.dedup();
        lasts
    }

    /// Moves intervals to where most is at stake in a relaxation that was solved on `intervals` of them.
    ///
    /// An interval's stake grows with the square of its length, so their sum is least if each is divided in proportion
    /// to the square root.
    pub fn adapt(&mut self, solved: &[Stake], first_tick: u32, end: u32, intervals: u32) {
        let ticks = f64::from(end - first_tick);
        let cuts: Vec<f64> = (0..=intervals).map(|index| self.at(f64::from(index) / f64::from(intervals))).collect();
        let mut stakes = vec![0f64; intervals as usize];
        for &Stake { tick, value } in solved {
            let share = f64::from(tick - first_tick) / ticks;
            stakes[cuts[1..intervals as usize].partition_point(|&cut| cut < share)] += value;
        }
        let total: f64 = stakes.iter().map(|stake| stake.sqrt()).sum();
        if !total.is_normal() {
            return;
        }
        let weight = |stake: f64| ADAPTATION * stake.sqrt() / total + (1.0 - ADAPTATION) / f64::from(intervals);
        let (old, mut interval, mut before) = (self.clone(), 0, 0.0);
        for knot in 1..KNOTS {
            let share = knot as f64 / KNOTS as f64;
            while interval + 1 < stakes.len() && before + weight(stakes[interval]) < share {
                before += weight(stakes[interval]);
                interval += 1;
            }
            let within = ((share - before) / weight(stakes[interval])).min(1.0);
            self.0[knot] = old.at((interval as f64 + within) / f64::from(intervals));
        }
    }
}
