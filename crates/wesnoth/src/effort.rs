//! Bounds on the work that a save can cause. Lists, repeats and advancements multiply, so its size alone is no bound.

use warcouncil_wml::Node;

/// The greatest [`weight`] of the position in a save.
pub(crate) const MAX_POSITION: usize = 200_000_000;
/// The greatest [`weight`] of one unit. With two traits, a unit has some 3,000.
pub(crate) const MAX_UNIT: usize = 5_000_000;
/// The most bytes of rules that are copied for all the units of one save.
pub(crate) const MAX_EFFORT: usize = 500_000_000;

#[derive(Default)]
pub(crate) struct Effort(usize);

impl Effort {
    /// Counts `times` copies of `weight` bytes, and says whether they may be made.
    pub(crate) fn spend(&mut self, times: usize, weight: usize) -> bool {
        self.0 = self.0.saturating_add(times.saturating_mul(weight));
        !self.is_exhausted()
    }

    pub(crate) fn spent(&self) -> usize {
        self.0
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.0 > MAX_EFFORT
    }
}

/// Roughly the bytes that a tag takes once its lists are split. A map is kept as small numbers, not as a list.
pub(crate) fn weight(tag: &Node) -> usize {
    let mut total: usize = 128;
    for (key, value) in tag.attributes() {
        let commas = if key == "map_data" { 0 } else { value.bytes().filter(|&byte| byte == b',').count() };
        total = total.saturating_add(32 + key.len() + value.len()).saturating_add(commas.saturating_mul(48));
    }
    tag.children().iter().map(weight).fold(total, usize::saturating_add)
}
