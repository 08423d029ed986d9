//! The rows of step 2 of a tick.

use super::linear::Linear;
use super::{Export, Stage};
use crate::{ItemId, Number};

/// What a payout does, by item.
pub(super) struct Payout {
    /// The stock, less what has been drawn.
    pub stock: Vec<Linear>,
    /// Yields, less upkeep.
    pub gains: Vec<Linear>,
}

impl Payout {
    fn gain(&mut self, item: ItemId, units: Linear) {
        self.gains[item] = std::mem::take(&mut self.gains[item]) + units;
    }
}

impl Export<'_> {
    /// Pays out in `tick`, if `pays`.
    pub(super) fn pay_out(&mut self, tick: u32, pays: bool) -> Payout {
        let game = self.game;
        let stock = game.item_ids().map(|item| self.variable(Stage::Left, item, tick)).collect();
        let mut payout = Payout { stock, gains: vec![Linear::default(); game.items.len()] };
        for id in game.item_ids().filter(|&id| pays && !(game[id].yields.is_empty() && game[id].draws.is_empty())) {
            self.lp.about(&game[id].name);
            let mut waiting = self.variable(Stage::Left, id, tick);
            for &(target, units) in game[id].yields.iter().filter(|(_, units)| *units < 0) {
                payout.gain(target, waiting.clone() * units);
            }
            if game[id].tiers.is_empty() {
                self.work(&mut payout, Crew { item: id, tick, tier: 0, rate: 1.into() }, &waiting);
            }
            for (index, tier) in game[id].tiers.iter().enumerate() {
                let rest = match &tier.per {
                    Some(per) => {
                        let places = self.weighted(per, Stage::Left, tick);
                        let places =
                            self.lp.positive_part(&self.item_name(&format!("places{index}"), id, tick), places);
                        self.lp.positive_part(
                            &self.item_name(&format!("beyond{index}"), id, tick),
                            waiting.clone() - places,
                        )
                    }
                    None => Linear::default(),
                };
                self.work(&mut payout, Crew { item: id, tick, tier: index, rate: tier.rate }, &(waiting - &rest));
                waiting = rest;
            }
        }
        payout
    }

    /// Has up to `count` of a crew draw and yield.
    fn work(&mut self, payout: &mut Payout, crew: Crew, count: &Linear) {
        let item = &self.game[crew.item];
        if crew.rate.numerator() == 0 || count.most() <= 0 {
            return;
        }
        let working = if item.draws.is_empty() { count.clone() } else { self.draw(payout, crew, count) };
        for &(target, units) in item.yields.iter().filter(|(_, units)| *units > 0) {
            payout.gain(target, self.boosted(crew, &format!("yield{}", target.0), &working, units));
        }
    }

    /// Takes the inputs of as many as they suffice for, and returns how many those are.
    fn draw(&mut self, payout: &mut Payout, crew: Crew, count: &Linear) -> Linear {
        let working = self.lp.integer(self.crew_name(crew, "working"), count.most());
        let all_work = self.lp.binary(self.crew_name(crew, "all"));
        self.lp.at_least_zero(count.clone() - &working);
        self.lp.only_if(&all_work, working.clone() - count);
        // Either all work, or some input is too little for one more.
        let mut reasons = all_work;
        for &(input, units) in &self.game[crew.item].draws {
            let taken = self.boosted(crew, &format!("draw{}", input.0), &working, units);
            let one_more = self.boosted(crew, &format!("more{}", input.0), &Linear::from(1), units);
            let left = Linear::variable(self.crew_name(crew, &format!("rest{}", input.0)), payout.stock[input].most());
            self.lp.zero(std::mem::replace(&mut payout.stock[input], left.clone()) - taken - &left);
            let is_short = self.lp.binary(self.crew_name(crew, &format!("short{}", input.0)));
            self.lp.only_if(&is_short, one_more - 1 - left);
            reasons = reasons + is_short;
        }
        self.lp.at_least_zero(reasons - 1);
        working
    }

    /// `count` times `units`, the crew's rate and the boosts in force. The scales of items make every division exact.
    fn boosted(&mut self, crew: Crew, role: &str, count: &Linear, units: i128) -> Linear {
        let mut amount = count.clone() * (units / crew.rate.denominator()).saturating_mul(crew.rate.numerator());
        for (index, &(booster, factor)) in self.game[crew.item].boosted_by.iter().enumerate() {
            let (is_held, name) =
                (self.has_one(Stage::Left, booster, crew.tick), self.crew_name(crew, &format!("{role}b{index}")));
            let share = self.lp.product(name, &is_held, &amount, factor.denominator());
            amount = amount + share * (factor.numerator() - factor.denominator());
        }
        amount
    }

    fn crew_name(&self, crew: Crew, role: &str) -> String {
        self.item_name(&format!("{role}t{}", crew.tier), crew.item, crew.tick)
    }
}

/// Those of an item that work in one tier at one tick.
#[derive(Clone, Copy)]
struct Crew {
    item: ItemId,
    tick: u32,
    tier: usize,
    rate: Number,
}
