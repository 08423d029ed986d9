//! A relaxation that uses only format 1, so that the provers of that format can bound any game.
//!
//! Every valid plan has a counterpart here that places the same orders in the same ticks, and holds at least as much of
//! every item at the start of each. Each step below keeps that true. Where it lets a stock be larger, the item is
//! *inflated*, and the last step takes away all that would make the surplus do harm.
//!
//! | Rule | Becomes |
//! |---|---|
//! | `draws`, `tiers`, `boosts` | Orders to work, which a plan may place: see [`work`] |
//! | `sum`, `holds`, `release` | Items that are paid and gained in step: see [`counters`] |
//! | `time = 0` | A short tick of its own, since each tick is split into up to four |
//! | `lasts` | An item that stays, and brings all its yields on arrival |
//! | `speeds` | Orders that are always as fast as they can be |
//! | `yield_cap` | Nothing |

mod counters;
mod work;

use crate::amounts::{add_all, names, weighted};
use crate::limits::MAX_TICKS;
use crate::{Amounts, Features, Game, Goal, Item, ItemId, Order, Tick};

/// The features that the steps below take into account, after levels and the tie-break are gone.
const SUPPORTED: Features = {
    use crate::Feature::{Boosts, Draws, Holds, Instant, Kinds, Lasts, Release, Speeds, Sum, Tiers, YieldCap};
    let yields = Features::NONE.with(Boosts).with(Draws).with(Tiers).with(YieldCap);
    let counts = Features::NONE.with(Sum).with(Kinds).with(Holds).with(Release);
    Features::FORMAT_1.union(yields).union(counts).with(Instant).with(Lasts).with(Speeds)
};

/// A relaxation. Its plans mean nothing in the original game.
#[derive(Clone, Debug)]
pub struct Relaxed {
    /// The game to bound. Under a `maximize` goal its objectives are in the original's units.
    pub game: Game,
    /// How many of its ticks make one of the original.
    pub split: u32,
}

struct Relaxer<'a> {
    written: &'a Game,
    game: Game,
    /// Items of which the counterpart of a plan may hold more than the plan.
    inflated: Vec<ItemId>,
    /// Items that it may gain sooner, so that a cap could take what the plan keeps.
    early: Vec<ItemId>,
    /// The ids of the orders that only free what an item holds. They come before the orders that then pay for it.
    dismissals: std::ops::Range<usize>,
}

impl Game {
    /// A relaxation in format 1, unless it would be too large or its amounts out of range.
    #[doc(hidden)]
    pub fn relaxed(&self) -> Option<Relaxed> {
        let written = &self.without_levels().game;
        if !SUPPORTED.covers(written.features()) {
            return None;
        }
        let (inflated, early) = (Vec::new(), Vec::new());
        let mut relaxer = Relaxer { written, game: written.clone(), inflated, early, dismissals: 0..0 };
        relaxer.remove_speeds()?;
        let allowances = relaxer.order_work()?;
        relaxer.remove_lasts()?;
        let holds = relaxer.add_dismissals();
        relaxer.count_sums()?;
        relaxer.count_free_parts(&holds)?;
        let split = relaxer.split_ticks()?;
        for allowance in allowances {
            relaxer.renew(allowance)?;
        }
        Some(Relaxed { game: relaxer.without_upkeep_of_inflated(), split })
    }
}

impl Relaxer<'_> {
    fn add_item(&mut self, name: String, scale: i128) -> ItemId {
        self.game.items.push(Item::plain(name, scale, 0));
        ItemId(self.game.items.len() - 1)
    }

    /// Every table by which stocks are gained: yields, events and deliveries.
    fn gains(&mut self) -> impl Iterator<Item = &mut Amounts> {
        let Game { items, events, orders, .. } = &mut self.game;
        let yields = items.iter_mut().map(|item| &mut item.yields);
        yields.chain(events.iter_mut().map(|it| &mut it.change)).chain(orders.iter_mut().map(|it| &mut it.gives))
    }

    /// Makes `counter` gain the weighted sum of whatever its members gain, and lose nothing.
    fn follow_gains(&mut self, counter: ItemId, weights: &Amounts) -> Option<()> {
        for change in self.gains() {
            let units = weighted(change.iter().filter(|(_, units)| *units > 0), weights)?;
            add_all(change, &vec![(counter, units)], 1)?;
        }
        Some(())
    }

    fn weighted_start(&self, weights: &Amounts) -> Option<i128> {
        weighted(&weights.iter().map(|&(item, _)| (item, self.game[item].start)).collect::<Amounts>(), weights)
    }

    /// Gives each order the time that it takes with every speed-up in force throughout.
    fn remove_speeds(&mut self) -> Option<()> {
        let written = self.written;
        let shortest = |order: &Order, time: u32| {
            let speeds = written.items.iter().flat_map(|item| &item.speeds).filter(|it| names(&order.uses, it.0));
            let mut pace = written.work_scale;
            for (_, factor) in speeds {
                pace = (pace / factor.denominator()).saturating_mul(factor.numerator());
            }
            u32::try_from((u128::from(time) * written.work_scale.unsigned_abs()).div_ceil(pace.unsigned_abs())).ok()
        };
        for order in &mut self.game.orders {
            let time = shortest(order, order.time)?;
            if time < order.time {
                self.early.extend(order.gives.iter().map(|&(item, _)| item));
            }
            order.time = time;
        }
        for batch in &mut self.game.under_way {
            batch.at.0 = shortest(&written[batch.order], batch.at.0)?;
        }
        for item in &mut self.game.items {
            item.speeds.clear();
        }
        Some(())
    }

    /// Lets what would expire stay, and pays all the yields of its lifetime when it arrives.
    fn remove_lasts(&mut self) -> Option<()> {
        for id in self.written.item_ids() {
            let Some(lasts) = self.game.items[id].lasts.take() else { continue };
            let payouts = lasts.div_ceil(self.game.payout).into();
            self.inflated.push(id);
            for (target, units) in std::mem::take(&mut self.game.items[id].yields) {
                let lifetime = vec![(id, units.max(0).checked_mul(payouts)?)];
                self.follow_gains(target, &lifetime)?;
                self.game.items[target].start = self.game[target].start.checked_add(self.weighted_start(&lifetime)?)?;
                self.early.push(target);
            }
        }
        Some(())
    }

    /// Gives each tick up to four: for dismissals, instant orders, dismissals again, and then the other orders and the
    /// payout. Returns how many.
    fn split_ticks(&mut self) -> Option<u32> {
        let has_instants =
            self.game.orders.iter().enumerate().any(|(id, it)| it.time == 0 && !self.dismissals.contains(&id));
        let split = (1 + u32::from(has_instants)) * (1 + u32::from(!self.dismissals.is_empty()));
        self.lift_caps(split);
        let game = &mut self.game;
        let longest = game.orders.iter().map(|order| order.time).chain([game.by.0, game.payout]).max();
        if longest? > MAX_TICKS / split {
            return None;
        }
        for order in &mut game.orders {
            order.time = order.time.saturating_sub(1) * split + 1;
        }
        game.events.retain(|event| event.at <= game.by);
        let ticks = game.events.iter_mut().map(|it| &mut it.at).chain(game.deadlines.iter_mut().map(|it| &mut it.at));
        for Tick(tick) in ticks.chain(game.under_way.iter_mut().map(|it| &mut it.at)).chain([&mut game.by]) {
            *tick *= split;
        }
        (game.payout, game.clock, game.work_scale) = (game.payout * split, None, 1);
        Some(split)
    }

    /// Drops each cap that could cut in where the original does not: in the middle of a tick, or on an early gain.
    fn lift_caps(&mut self, split: u32) {
        let instants = self.game.orders.iter().filter(|order| order.time == 0);
        let paid: Amounts = instants.clone().flat_map(|order| &order.cost).copied().collect();
        let given: Amounts = instants.flat_map(|order| &order.gives).copied().collect();
        for id in self.written.item_ids() {
            let Some(stores) = &self.game[id].cap else { continue };
            let starts_over = split > 1 && self.weighted_start(stores).is_none_or(|room| room < self.game[id].start);
            let is_unsure =
                |&(store, _): &(ItemId, i128)| names(&paid, store) || split > 1 && self.written[store].cap.is_some();
            if starts_over || self.early.contains(&id) || names(&given, id) || stores.iter().any(is_unsure) {
                self.game.items[id].cap = None;
                self.inflated.push(id);
            }
        }
    }

    /// Takes the upkeep and the penalty from all that is inflated, and from all that this inflates in its turn.
    fn without_upkeep_of_inflated(self) -> Game {
        let Self { mut game, inflated: mut open, early, .. } = self;
        open.extend(early);
        let mut is_inflated = vec![false; game.items.len()];
        while let Some(id) = open.pop() {
            if !std::mem::replace(&mut is_inflated[id], true) {
                open.extend(game[id].yields.iter().map(|&(target, _)| target));
                open.extend(game.item_ids().filter(|&it| game[it].cap.as_ref().is_some_and(|cap| names(cap, id))));
                game.items[id].yields.retain(|&(_, units)| units > 0);
            }
        }
        if let Goal::Maximize { weights, .. } = &mut game.goal {
            weights.retain(|&(item, weight)| weight > 0 || !is_inflated[item]);
        }
        Game { memo: Default::default(), ..game }
    }
}
