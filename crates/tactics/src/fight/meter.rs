//! The limits on the work and the time that fights may take.

use crate::limits::Clock;

/// The steps of arithmetic that one question about a fight may take: a few seconds.
const MAX_WORK: u64 = 3_000_000_000;
/// What it counts as to carry one state through a strike, and to find a new one. The second bounds the memory.
pub(super) const WORK_PER_STATE: u64 = 10;
pub(super) const WORK_PER_NEW_STATE: u64 = 800;
/// The clock is read once in so many steps, so that ordinary fights never read it.
const WORK_PER_READING: u64 = 1 << 20;

/// Counts steps of arithmetic.
#[derive(Default)]
pub(super) struct Meter {
    work: u64,
    is_late: bool,
}

impl Meter {
    /// Counts some work, and says whether more may follow.
    #[inline]
    pub fn spend(&mut self, work: u64, clock: Clock) -> bool {
        let readings = self.work / WORK_PER_READING;
        self.work += work;
        self.is_late |= self.work / WORK_PER_READING > readings && clock.check().is_err();
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.is_late || self.work > MAX_WORK
    }

    /// The work so far, unless it was cut short. Counting begins anew.
    pub fn take(&mut self) -> Option<u64> {
        let meter = std::mem::take(self);
        if meter.is_spent() { None } else { Some(meter.work) }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Limits;

    #[test]
    fn only_a_long_fight_is_stopped_by_the_clock() {
        let (limits, mut meter) = (Limits::time(Duration::ZERO), Meter::default());
        let late = Clock::start(&limits, 100);
        assert!(meter.spend(1000, late));
        assert!(!meter.spend(WORK_PER_READING, late));
        assert_eq!((meter.take(), meter.take()), (None, Some(0)));
    }
}
