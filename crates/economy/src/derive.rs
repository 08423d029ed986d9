//! Games that ask a smaller question about another game, with the same items and orders.

use crate::memo::Memo;
use crate::{Deadline, Game, Goal, Item, ItemId, Sum, Tick};

impl Game {
    /// The game cut off at `end`, with nothing to maximize: any valid plan for it keeps the rules that long.
    #[must_use]
    pub fn until(&self, end: Tick) -> Self {
        let by = end.min(self.by);
        let goal = Goal::Maximize { weights: Vec::new(), denominator: 1 };
        let mut game = Self { by, goal, tie_break: None, ..self.clone() };
        game.deadlines.retain(|deadline| deadline.at <= by);
        game
    }

    /// The game with the goal of holding the most units of `item` at the horizon.
    #[must_use]
    pub fn maximizing(self, item: ItemId) -> Self {
        let denominator = self[item].scale;
        Self {
            goal: Goal::Maximize { weights: vec![(item, 1)], denominator },
            tie_break: None,
            memo: Memo::default(),
            ..self
        }
    }

    /// The game without the goal's `then`.
    #[must_use]
    pub fn without_tie_break(&self) -> Self {
        Self { tie_break: None, ..self.clone() }
    }

    /// The game whose plans are those of this one with `objective` or better, and whose goal is the tie-break. Under a
    /// `reach` goal they end at that very tick. An item may be added.
    ///
    /// `None` if there is no tie-break, if such plans end at tick 0, or past the range of `i128`.
    #[doc(hidden)]
    pub fn tied_with(&self, objective: i128) -> Option<Self> {
        let mut game = Self { goal: self.tie_break.clone()?, tie_break: None, ..self.clone() };
        let have = match &self.goal {
            Goal::Reach { amounts } => {
                game.by = Tick(objective.try_into().ok()?);
                amounts.clone()
            }
            Goal::Maximize { weights, .. } => match weights[..] {
                [(item, weight)] if weight > 0 => vec![(item, -(-objective).div_euclid(weight))],
                _ => {
                    let sum = Sum { weights: weights.clone(), counts_kinds: false };
                    let start = sum.of(&self.items, &self.items.iter().map(|item| item.start).collect::<Vec<_>>())?;
                    game.items.push(Item { sum: Some(sum), ..Item::plain("goal".to_owned(), 1, start) });
                    vec![(ItemId(self.items.len()), objective)]
                }
            },
        };
        let have = have.into_iter().filter(|&(item, least)| least > 0 || game[item].sum.is_some()).collect();
        game.deadlines.push(Deadline { at: game.by, have });
        (game.by > Tick(0)).then_some(game)
    }

    /// The game with its deadlines at the horizon replaced by these least units of each item.
    #[must_use]
    pub fn ending_with(mut self, have: &[(ItemId, i128)]) -> Self {
        self.deadlines.retain(|deadline| deadline.at < self.by);
        let wanted =
            have.iter().filter(|&&(item, units)| (units > 0 || self.items[item].sum.is_some()) && self.by > Tick(0));
        self.deadlines.extend(wanted.map(|&amount| Deadline { at: self.by, have: vec![amount] }));
        Self { memo: Memo::default(), ..self }
    }
}
