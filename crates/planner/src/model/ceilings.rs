//! Upper bounds on every stock and every count, from the rules alone and in no time.
//!
//! They begin at infinity, and each round lowers them by what the others allow. A plan cannot place more of an order than
//! its limit, than all that it ever gains pays for, or than its tools have time for. It cannot gain more of an item than
//! those orders give, and than the most that it holds of each source yields at every payout. So they are true after any
//! number of rounds. They are weak, but they settle games whose size would defeat every search.

use warcouncil_economy::{Amounts, Feature, Features, Game, ItemId, Order, OrderId, State};

use super::UNBOUNDED;

/// Beyond format 1 nothing is known of yields, sums and caps. What is left rests on limits, tools and prices.
const SUPPORTED: Features = {
    use Feature::{Boosts, Draws, Holds, Instant, Kinds, Lasts, Release, Speeds, Sum, Tiers, YieldCap};
    let yields = Features::NONE.with(Boosts).with(Draws).with(Tiers).with(YieldCap);
    let counts = Features::NONE.with(Sum).with(Kinds).with(Holds).with(Release);
    Features::FORMAT_1.union(yields).union(counts).with(Instant).with(Lasts).with(Speeds)
};
const ROUNDS: usize = 6;

/// Each is [`UNBOUNDED`] where nothing is known.
#[derive(PartialEq, Eq)]
pub struct Ceilings {
    /// By item: the stock at the start, and all that is added to it until the horizon.
    pub gained: Vec<i128>,
    /// By item: the stock at any one tick.
    pub held: Vec<i128>,
    /// By order: how many are placed from the start on.
    pub placed: Vec<i128>,
}

impl Ceilings {
    pub fn new(game: &Game, start: &State, features: Features) -> Self {
        let unknown = |count| vec![UNBOUNDED; count];
        let (items, orders) = (game.items().len(), game.orders().len());
        let mut ceilings = Self { gained: unknown(items), held: unknown(items), placed: unknown(orders) };
        if !SUPPORTED.covers(features) {
            return ceilings;
        }
        let mut certain = start.stock().to_vec();
        for arrival in start.arriving() {
            add_gains(&mut certain, &game[arrival.order].gives, arrival.count);
        }
        for event in game.events().iter().filter(|event| event.at > start.tick()) {
            add_gains(&mut certain, &event.change, 1);
        }
        let (is_plain, unobtainable) = (Features::FORMAT_1.covers(features), game.unobtainable());
        let mut is_sped = vec![false; items];
        if !is_plain {
            for (id, item) in game.item_ids().zip(game.items()) {
                add_gains(&mut certain, &item.yields, UNBOUNDED);
                if item.sum.is_some() {
                    certain[id] = UNBOUNDED;
                }
                for &(tool, _) in &item.speeds {
                    is_sped[tool] = true;
                }
            }
        }
        let time =
            |order: &Order| if order.uses.iter().any(|&(tool, _)| is_sped[tool]) { 1 } else { order.time.max(1) };
        let times: Vec<u32> = game.orders().iter().map(time).collect();
        for _ in 0..ROUNDS {
            let mut lowered = ceilings.lowered(game, start, certain.clone(), &times, is_plain);
            for item in game.item_ids().filter(|&item| unobtainable[item]) {
                (lowered.gained[item], lowered.held[item]) = (0, 0);
            }
            if lowered == ceilings {
                break;
            }
            ceilings = lowered;
        }
        ceilings
    }

    /// A weighted sum of stocks that no plan exceeds, if none with a negative weight can be negative.
    pub fn of_sum(&self, weights: &Amounts) -> i128 {
        let terms = weights.iter().map(|&(item, weight)| weight.max(0).saturating_mul(self.held[item]));
        terms.fold(0, i128::saturating_add)
    }

    /// `times` are the fewest ticks for which each order keeps its tools from the next.
    fn lowered(&self, game: &Game, start: &State, mut gained: Vec<i128>, times: &[u32], has_caps: bool) -> Self {
        let placed: Vec<i128> =
            game.order_ids().map(|order| self.most_placed(game, start, order, times[order])).collect();
        for (order, &count) in game.orders().iter().zip(&placed) {
            add_gains(&mut gained, &order.gives, count);
        }
        let payouts = i128::from(game.by().0 / game.payout() - start.tick().0 / game.payout());
        for (item, &held) in game.items().iter().zip(&self.held) {
            add_gains(&mut gained, &item.yields, held.saturating_mul(payouts));
        }
        let most_held = |item: ItemId| match &game[item].cap {
            Some(stores) if has_caps => self.of_sum(stores).max(start.stock()[item]).min(gained[item]),
            Some(_) | None => gained[item],
        };
        Self { held: game.item_ids().map(most_held).collect(), gained, placed }
    }

    fn most_placed(&self, game: &Game, start: &State, id: OrderId, time: u32) -> i128 {
        let (order, earlier) = (&game[id], start.ordered()[id]);
        let quotient = |amount: i128, each: i128| if amount == UNBOUNDED { UNBOUNDED } else { amount / each };
        let mut most = order.limit.map_or(self.placed[id], |limit| self.placed[id].min(limit - earlier));
        // The orders that are placed within one `time` are all under way at once.
        let shifts = i128::from((game.by().0 - start.tick().0).div_ceil(time));
        for &(tool, units) in &order.uses {
            most = most.min(quotient(self.held[tool], units).saturating_mul(shifts));
        }
        for (index, &(item, units)) in order.cost.iter().enumerate() {
            most = most.min(quotient(self.gained[item], units));
            if let Some(growth) = order.growth {
                // Floating point proposes a price that can never be paid, and the exact price decides.
                let rise = libm::log(self.held[item].max(units) as f64 / units as f64);
                let too_dear = (rise / libm::log(growth.factor().to_f64())) as i128 + 2;
                if too_dear - earlier < most && game.price(id, too_dear).is_none_or(|it| it[index].1 > self.held[item])
                {
                    most = (too_dear - earlier).max(0);
                }
            }
        }
        most
    }
}

fn add_gains(totals: &mut [i128], amounts: &Amounts, times: i128) {
    for &(item, units) in amounts {
        totals[item] = totals[item].saturating_add(units.max(0).saturating_mul(times));
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use warcouncil_economy::{OrderId, Placement};

    use crate::model::Problem;
    use crate::testing::{Random, for_random_mechanics, for_random_problems};

    #[test]
    fn no_random_plan_passes_a_ceiling() {
        let mut reached = 0;
        let mut check = |problem: &Problem, random: &mut Random, text: &str| {
            let (ceilings, mut state) = (&problem.origin.ceilings, problem.start.clone());
            while state.tick().0 < problem.end && !problem.game.orders().is_empty() {
                let order = OrderId(random.random_range(0..problem.game.orders().len()));
                let played = (0..4).rev().find_map(|count| {
                    let (mut next, placement) = (state.clone(), [Placement { tick: state.tick(), order, count }]);
                    next.step(&placement[..usize::from(count > 0)]).ok().map(|()| next)
                });
                let Some(next) = played else { return };
                state = next;
                assert!(state.stock().iter().zip(&ceilings.held).all(|(held, most)| held <= most), "{text}");
                assert!(state.ordered().iter().zip(&ceilings.placed).all(|(placed, most)| placed <= most), "{text}");
                reached += usize::from(state.ordered()[order] == ceilings.placed[order]);
            }
        };
        for_random_problems(2_000, false, &mut check);
        for_random_mechanics(3_000, false, &mut check);
        assert!(reached > 500, "{reached}");
    }
}
