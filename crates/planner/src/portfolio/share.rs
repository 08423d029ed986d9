//! A search's claim on the work, in a stride scheduler: whoever is least far along goes next.

use crate::budget::Work;

/// The stride of a full share.
const FULL_STRIDE: Work = 2;
/// A search is not judged by its gains until it has run for as long as a full share takes for this much work.
const TRIAL: Work = 200_000;

/// What a turn improved.
#[derive(Clone, Copy)]
pub enum Gain {
    Plan,
    Bound,
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// Its virtual time, which stride scheduling calls the pass.
    pub along: Work,
    /// How far along a step of work takes it.
    stride: Work,
    /// How many times longer that is if none of its work has gained anything. Between, it grows in proportion.
    most_slowdown: Work,
    /// Its work so far, and since its last gain.
    done: Work,
    fruitless: Work,
}

impl Share {
    pub const FULL: Self = Self::one_in(1);
    /// Twice a full share, and never less than one. A better plan matters more than a better bound.
    pub const LARGE: Self = Self { stride: FULL_STRIDE / 2, most_slowdown: 2, ..Self::FULL };

    pub const fn one_in(parts: Work) -> Self {
        Self { along: 0, stride: parts * FULL_STRIDE, most_slowdown: 4, done: 0, fruitless: 0 }
    }

    /// This share, once a full one has had about `millis` milliseconds.
    pub const fn after(self, millis: Work) -> Self {
        self.starting_at(1000 * millis * FULL_STRIDE)
    }

    /// This share, for a search that ends soon or not at all.
    pub const fn long_shot(self) -> Self {
        Self { most_slowdown: 8, ..self }
    }

    pub const fn starting_at(self, along: Work) -> Self {
        Self { along, ..self }
    }

    pub fn along_after(self, work: Work) -> Work {
        let fruitless_percent =
            if self.done * self.stride < TRIAL * FULL_STRIDE { 0 } else { 100 * self.fruitless / self.done };
        self.along + work * self.stride * (100 + (self.most_slowdown - 1) * fruitless_percent) / 100
    }

    pub fn work_until(self, along: Work) -> Work {
        along.saturating_sub(self.along) * 100 / (self.along_after(100) - self.along)
    }

    /// A turn that finds a better plan is cheap, so the search that does best gets the most.
    pub fn charge(&mut self, work: Work, gain: Gain) {
        (self.along, self.fruitless) = match gain {
            Gain::Plan => (self.along_after(work / 4), 0),
            Gain::Bound => (self.along_after(work), 0),
            Gain::Nothing => (self.along_after(work), self.fruitless + work),
        };
        self.done += work;
    }
}
