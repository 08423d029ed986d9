//! How finely time is divided. Any choice is sound.

use super::scope::Scope;

/// Economies change fastest at the start, so the intervals grow by this power of their number.
const GRADING: f64 = 1.3;

/// The last tick of each of about `intervals` intervals.
pub fn grid(scope: &Scope, intervals: u32) -> Vec<u32> {
    let Scope { rules, first_end, end, .. } = *scope;
    let (first, ticks) = (rules.first_tick, end - rules.first_tick);
    let graded = |index: u32| (f64::from(ticks) * libm::pow(f64::from(index) / f64::from(intervals), GRADING)) as u32;
    let mut lasts: Vec<u32> = if intervals >= ticks {
        (first..end).collect()
    } else {
        (1..intervals).map(|index| first + graded(index)).collect()
    };
    let deadlines = rules.events.iter().filter(|event| event.tick < end && !event.constraints.is_empty());
    let deadlines: Vec<u32> = deadlines.map(|event| event.tick).collect();
    lasts.extend(deadlines.iter().step_by(deadlines.len().div_ceil(intervals as usize).max(1)));
    // No tool works at the last tick, so that tick must not count as time to work in.
    lasts.extend([first_end, end.saturating_sub(1).max(first), end]);
    lasts.sort_unstable();
    lasts.dedup();
    lasts
}
