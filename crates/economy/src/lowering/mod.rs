//! Rewriting a game with fewer features, so that more searches can take it.
//!
//! For `warcouncil-planner`; not part of the stable interface.

mod levels;
mod mirrors;
mod relaxation;

pub use relaxation::Relaxed;

use crate::{Game, OrderId, Placement, Plan};

/// A game that has the same valid plans as another, with the same objectives, and no tie-break.
///
/// Items keep their ids, and more may follow. Orders keep their sequence.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The game to search.
    pub game: Game,
    /// For each of its orders, the one of the original game. Those of one original are its levels, lowest first.
    originals: Vec<OrderId>,
}

impl Game {
    /// The game with an order of its own for each level. Every item keeps its stock.
    #[doc(hidden)]
    pub fn without_levels(&self) -> Lowered {
        let mut game = self.without_tie_break();
        let originals = levels::expand(&mut game);
        Lowered { game, originals }
    }

    /// As [`Self::without_levels`], and in format 1 if its sums and `holds` can be put so. A sum's stock may differ.
    #[doc(hidden)]
    pub fn lowered(&self) -> Lowered {
        let Lowered { game, originals } = self.without_levels();
        Lowered { game: mirrors::in_format_1(&game).unwrap_or(game), originals }
    }
}

impl Lowered {
    /// The order of the original game that `order` stands for.
    pub fn original(&self, order: OrderId) -> OrderId {
        self.originals[order]
    }

    /// A plan for this game as one for the original.
    pub fn raise(&self, plan: &Plan) -> Plan {
        Plan::new(plan.ticks(), plan.placements().iter().map(|&it| Placement { order: self.original(it.order), ..it }))
    }

    /// A plan for the original game as one for this. Orders that the original does not have are left out.
    pub fn lower(&self, plan: &Plan) -> Plan {
        let mut earlier = vec![0; self.originals.len()];
        let mut placements = Vec::new();
        for &placement in plan.placements() {
            let first = self.originals.partition_point(|&original| original < placement.order);
            let end = self.originals.partition_point(|&original| original <= placement.order);
            if first < end {
                placements.push(Placement { order: OrderId((first + earlier[first]).min(end - 1)), ..placement });
                earlier[first] += 1;
            }
        }
        Plan::new(plan.ticks(), placements)
    }
}
