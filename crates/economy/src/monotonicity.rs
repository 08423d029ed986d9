//! Where "more is better" fails. The export and the planner's pruning both rest on this.

use crate::{Features, Game, ItemId};

/// The features that the argument below takes into account.
const SUPPORTED: Features = Features::FORMAT_1;

impl Game {
    /// For each item, whether holding more of it can spoil a plan or lower its value.
    ///
    /// `unwanted` are the items that the goal itself punishes. Every other rule asks for *at least* an amount, so a
    /// larger stock can hurt only through its own upkeep, by yielding a harmful item, or by storing one that a cap
    /// would otherwise have destroyed. In a game with a feature that this argument does not cover, every item counts.
    ///
    /// For `warcouncil-planner`; not part of the stable interface.
    #[doc(hidden)]
    pub fn harmful_items(&self, unwanted: impl IntoIterator<Item = ItemId>) -> Vec<bool> {
        if !SUPPORTED.covers(self.features()) {
            return vec![true; self.items.len()];
        }
        let mut harmful: Vec<bool> =
            self.items.iter().map(|item| item.yields.iter().any(|&(_, units)| units < 0)).collect();
        for item in unwanted {
            harmful[item] = true;
        }
        loop {
            let before = harmful.clone();
            for (id, item) in self.item_ids().zip(&self.items) {
                harmful[id] |= item.yields.iter().any(|&(yielded, _)| before[yielded]);
                for &(store, _) in item.cap.iter().flatten() {
                    harmful[store] |= before[id];
                }
            }
            if harmful == before {
                return harmful;
            }
        }
    }
}
