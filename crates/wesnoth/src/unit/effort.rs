//! A bound on the work of building units. Repeats, advancements and terrains multiply, so limits on each are not enough.

use warcouncil_wml::Node;

/// The most bytes of rules that are copied for all the units of one save. A real unit takes some 20,000.
pub(crate) const MAX_EFFORT: usize = 1 << 29;

#[derive(Default)]
pub(super) struct Effort(usize);

impl Effort {
    /// Counts `times` copies of `weight` bytes, and says whether they may be made.
    pub(super) fn spend(&mut self, times: usize, weight: usize) -> bool {
        self.0 = self.0.saturating_add(times.saturating_mul(weight));
        !self.is_exhausted()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.0 > MAX_EFFORT
    }
}

/// Roughly the bytes that a copy of the tag takes.
pub(super) fn weight(tag: &Node) -> usize {
    let attributes = tag.attributes().map(|(key, value)| 32 + key.len() + value.len());
    128 + attributes.chain(tag.children().iter().map(weight)).sum::<usize>()
}
