//! What one part of a search may spend.

use std::cell::Cell;

use crate::kill::fight_cache::FightCache;
use crate::limits::{Clock, Stopped};

/// The clock is read once in so much work.
const WORK_PER_READING: u64 = 512;

/// An allowance of work and of time. A unit of work is about a tenth of a microsecond. The allowance is counted and
/// not timed, so that a search that no limit stops always gives the same answer.
pub(super) struct Effort<'a> {
    pub fight_cache: &'a FightCache,
    pub clock: Clock<'a>,
    left: Cell<u64>,
}

impl<'a> Effort<'a> {
    pub fn new(fight_cache: &'a FightCache, clock: Clock<'a>, work: u64) -> Self {
        Self { fight_cache, clock, left: Cell::new(work) }
    }

    pub fn spend(&self, work: u64) -> Result<(), Stopped> {
        let before = self.left.replace(0);
        let after = before.checked_sub(work).ok_or(Stopped)?;
        if after / WORK_PER_READING != before / WORK_PER_READING {
            self.clock.check()?;
        }
        self.left.set(after);
        Ok(())
    }
}
