//! Games that ask a smaller question about another game, with the same items and orders.

use crate::memo::Memo;
use crate::{Deadline, Game, Goal, ItemId, Tick};

impl Game {
    /// The game cut off at `end`, with nothing to maximize: any valid plan for it keeps the rules that long.
    #[must_use]
    pub fn until(&self, end: Tick) -> Self {
        let by = end.min(self.by);
        let mut game = Self { by, goal: Goal::Maximize { weights: Vec::new(), denominator: 1 }, ..self.clone() };
        game.deadlines.retain(|deadline| deadline.at <= by);
        game
    }

    /// The game with the goal of holding the most units of `item` at the horizon.
    #[must_use]
    pub fn maximizing(self, item: ItemId) -> Self {
        let denominator = self[item].scale;
        Self { goal: Goal::Maximize { weights: vec![(item, 1)], denominator }, memo: Memo::default(), ..self }
    }

    /// The game with its deadlines at the horizon replaced by these least units of each item.
    #[must_use]
    pub fn ending_with(mut self, have: &[(ItemId, i128)]) -> Self {
        self.deadlines.retain(|deadline| deadline.at < self.by);
        let wanted = have.iter().filter(|&&(_, units)| units > 0 && self.by > Tick(0));
        self.deadlines.extend(wanted.map(|&amount| Deadline { at: self.by, have: vec![amount] }));
        Self { memo: Memo::default(), ..self }
    }
}
