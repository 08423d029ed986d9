//! Builds a list by the rule that players use: buy what pays for itself soonest, for as long as it pays back in time.
//!
//! The rule needs to know what each income is worth and when to stop. Those few numbers are its [`Parameters`], and
//! are found by trying. Unlike annealing, that takes no longer for each order when a plan has thousands.

use std::cmp::Ordering;

use rand::Rng;
use rand::seq::IndexedRandom;
use warcouncil_economy::ItemId;

use super::decoder::{Decoder, Stop};
use super::list::{ENDLESS, Entry, Mode};
use super::quote::{Need, Quote};
use super::repair::{Lack, LackKind, Remedy, lack_for, lack_of, lack_of_need, remedy};
use super::starts::products;
use super::tables::Tables;
use super::world::{Holding, NEVER, World};
use super::{Random, log_uniform};
use crate::model::{Term, amount_of, has_item};

/// How many levels of missing prerequisites are priced in with an order.
const DEEPEST: u32 = 2;
/// Investing ends after this many steps of the decoder.
const MOST_STEPS: u64 = 3_000_000;

#[derive(Clone, Debug)]
pub struct Parameters {
    /// For each item, how much a rise of its income by a given share matters.
    weights: Vec<f64>,
    /// For each order, a factor on its cost, which stands for whatever the rule overlooks.
    biases: Vec<f64>,
    /// An order must pay back this many times over in the time that is left.
    caution: f64,
    /// What a target takes in all, as a multiple of the price of its own parts.
    overhead: f64,
    /// Something that yields counts as this share of its yield over the time that is left.
    foresight: f64,
    /// A deadline is provided for when the time left is this many times what that seems to take.
    margin: f64,
    /// When the plan is expected to end.
    pub end: f64,
    /// Whether an upkeep is provided for when it is taken on, or left to later investments.
    pub provides: bool,
    /// For each order, whether it is placed whenever its price is spare, and never as an investment.
    is_standing: Vec<bool>,
    /// The order that scores, or of which the target needs the most, and how many of it are wanted.
    product: Option<Remedy>,
    /// The share of the incomes that the product's tools are to be able to spend.
    capacity: f64,
    /// The share of the time after which the goal competes with investments for the same items.
    goal_from: f64,
}

impl Parameters {
    pub fn new(tables: &Tables) -> Self {
        let is_wanted = |item: ItemId| {
            let mut demands = tables.rules.events.iter().flat_map(|event| &event.constraints);
            amount_of(&tables.rules.weights, item) > 0.0
                || tables.target.as_ref().is_some_and(|target| has_item(target, item))
                || demands.any(|demand| demand.item == item)
        };
        let matters = |item: ItemId| tables.items[item].unit_cost > 0.0 || is_wanted(item);
        let worth = |product: &Remedy| (tables.orders[product.order].score, product.count);
        let by_worth = |a: &Remedy, b: &Remedy| worth(a).partial_cmp(&worth(b)).unwrap_or(Ordering::Equal);
        Self {
            weights: tables.rules.items().map(|item| f64::from(u8::from(matters(item)))).collect(),
            biases: vec![1.0; tables.orders.len()],
            is_standing: tables.orders.iter().map(|facts| facts.is_bonus || facts.is_brief).collect(),
            provides: true,
            caution: 1.0,
            overhead: 6.0,
            foresight: 0.2,
            margin: 1.5,
            end: tables.horizon.into(),
            product: products(tables).into_iter().max_by(by_worth),
            capacity: 0.8,
            goal_from: 0.7,
        }
    }

    /// A copy in which a few numbers differ by up to a factor that is drawn too.
    pub fn varied(&self, tables: &Tables, random: &mut Random) -> Self {
        let (mut varied, widest) = (self.clone(), log_uniform(random, 1.1..6.0));
        let mut vary = |number: &mut f64, widest: f64| {
            if random.random_bool(0.4) {
                *number *= log_uniform(random, 1.0 / widest..widest);
            }
        };
        for &item in &tables.rules.yielded {
            vary(&mut varied.weights[item], widest);
        }
        for number in
            [&mut varied.caution, &mut varied.foresight, &mut varied.margin, &mut varied.capacity, &mut varied.overhead]
        {
            vary(number, widest);
        }
        vary(&mut varied.goal_from, widest.sqrt());
        for _ in 0..2 {
            let bias = &mut varied.biases[random.random_range(0..tables.orders.len())];
            if random.random() {
                *bias *= log_uniform(random, 1.0 / widest..widest);
            }
        }
        if tables.target.is_some() && random.random() {
            varied.end *= log_uniform(random, 0.6..1.4);
        }
        if random.random_bool(0.2) {
            varied.product = products(tables).choose(random).copied();
        }
        for order in (0..tables.orders.len()).filter(|&order| tables.orders[order].is_brief) {
            varied.is_standing[order] ^= random.random_bool(0.15);
        }
        varied.provides ^= random.random_bool(0.15);
        varied
    }
}

/// An order together with what it lacks, in the units of [`Appraiser::values`].
#[derive(Clone, Copy, Default)]
struct Investment {
    cost: f64,
    /// At each payout.
    gain: f64,
    /// The ticks that it takes, once it is paid for.
    time: f64,
}

/// The order that pays back soonest.
#[derive(Clone, Copy)]
struct BestInvestment {
    order: usize,
    /// The ticks until it can be paid for.
    wait: f64,
}

struct Appraiser<'a> {
    tables: &'a Tables,
    parameters: &'a Parameters,
    /// What one unit of each item is worth: the payouts that it takes to earn, times its weight.
    values: Vec<f64>,
    /// What each item is earned at, at each payout.
    supplies: Vec<f64>,
    time_left: f64,
    /// The orders that could not be placed.
    is_banned: Vec<bool>,
}

/// Where prices stay the same, an order that has been placed very often is placed in batches, to keep the list short.
fn batch_size(world: &World, tables: &Tables, order: usize) -> u32 {
    if tables.rules.orders[order].prices.is_empty() { (world.placed[order] / 16).clamp(1, 1 << 30) as u32 } else { 1 }
}

/// Plays the greedy rule to the end of the game.
pub fn construct(tables: &Tables, parameters: &Parameters, decoder: &mut Decoder) -> Stop {
    match Appraiser::new(tables, parameters).invest(decoder) {
        Ok(()) => decoder.conclude(),
        Err(stop) => stop,
    }
}

/// Places the `count` orders that pay back soonest, whether or not that is in time.
pub fn invest_more(tables: &Tables, parameters: &Parameters, decoder: &mut Decoder, count: usize) -> Result<(), Stop> {
    let parameters = Parameters { caution: 0.0, end: tables.rules.end.into(), ..parameters.clone() };
    let mut appraiser = Appraiser::new(tables, &parameters);
    for _ in 0..count {
        let world = &decoder.space.now.world;
        appraiser.revalue(world);
        let Some(BestInvestment { order, .. }) = appraiser.best_investment(world) else { break };
        let count = batch_size(world, tables, order);
        appraiser.place(decoder, Remedy { order, count })?;
    }
    Ok(())
}

impl<'a> Appraiser<'a> {
    fn new(tables: &'a Tables, parameters: &'a Parameters) -> Self {
        let (values, is_banned) = (vec![0.0; tables.items.len()], vec![false; tables.orders.len()]);
        Self { tables, parameters, supplies: values.clone(), values, time_left: 0.0, is_banned }
    }

    fn place(&mut self, decoder: &mut Decoder, Remedy { order, count }: Remedy) -> Result<(), Stop> {
        let world = &decoder.space.now.world;
        let before = world.placed[order];
        decoder.space.steps += (2 + 4 * self.tables.orders.len() + world.arriving.len()) as u64;
        decoder.enter(Entry::novel(order, count, 0))?;
        self.is_banned[order] = decoder.space.now.world.placed[order] == before;
        Ok(())
    }

    fn invest(&mut self, decoder: &mut Decoder) -> Result<(), Stop> {
        let Self { tables, parameters, .. } = *self;
        for order in (0..tables.orders.len()).filter(|&order| parameters.is_standing[order]) {
            decoder.enter(Entry::new(order, Mode::Spare, ENDLESS))?;
        }
        let first_tick = f64::from(tables.rules.first_tick);
        let goal_from = first_tick + parameters.goal_from * (parameters.end - first_tick);
        let mut is_producing = false;
        let last_step = decoder.space.steps + MOST_STEPS;
        while decoder.space.steps < last_step {
            let world = &decoder.space.now.world;
            self.revalue(world);
            let (investment, is_goal_due) = (self.best_investment(world), f64::from(world.tick) >= goal_from);
            let due = self.most_urgent(world, investment.map_or(f64::INFINITY, |best| best.wait));
            let product = if is_goal_due || investment.is_none() { parameters.product } else { None };
            if !is_producing
                && due.is_none()
                && let Some(product) = product
            {
                is_producing = true;
                decoder.enter(Entry::novel(product.order, 1, 0))?;
                decoder.enter(Entry::new(product.order, Mode::Eager, product.count))?;
                continue;
            }
            let one = |order: usize| Remedy { order, count: 1 };
            let tools = || self.more_tools(world, product?.order);
            let step = || self.step_to_goal(world, investment?, is_goal_due).map(one);
            let beside = || self.investment_beside(world, investment?).map(one);
            let batch = || investment.map(|it| Remedy { order: it.order, count: batch_size(world, tables, it.order) });
            let Some(next) = due.map(one).or_else(tools).or_else(step).or_else(beside).or_else(batch) else { break };
            self.place(decoder, next)?;
        }
        Ok(())
    }

    /// The tools that the product needs beyond those held, for it to keep up with the incomes.
    fn more_tools(&self, world: &World, product: usize) -> Option<Remedy> {
        let (tables, order) = (self.tables, &self.tables.rules.orders[product]);
        let time_left = self.time_left;
        let pace = |cost: &Term<f64>| {
            let Holding { stock, income, .. } = world.items[cost.item];
            (income / f64::from(tables.rules.payout) + stock / time_left) / cost.amount
        };
        let prices = world.quote(tables, product)?.price.iter().filter(|cost| tables.rules.is_yielded(cost.item));
        let at_once = prices.map(pace).reduce(f64::min)? * f64::from(order.time) * self.parameters.capacity;
        order.uses.iter().find_map(|tool| {
            let lack = lack_of(world, tables, Term { amount: at_once.floor() * tool.amount, ..*tool })?;
            let more = remedy(world, tables, lack, &[], None).filter(|more| !self.is_banned[more.order])?;
            let is_in_time = f64::from(tables.rules.orders[more.order].time + 2 * order.time) < time_left;
            is_in_time.then_some(Remedy { count: more.count.div_ceil(4), ..more })
        })
    }

    /// About the ticks in which the present incomes and tools would reach the target. Infinite if that cannot be said.
    fn time_to_target(&self, world: &World) -> f64 {
        let (tables, mut longest) = (self.tables, 0.0f64);
        let earning =
            |item: ItemId, amount: f64| amount / world.items[item].income.max(0.0) * f64::from(tables.rules.payout);
        for part in tables.target.iter().flatten() {
            let missing = part.amount - world.items[part.item].stock;
            let giver = if tables.rules.is_yielded(part.item) { None } else { tables.items[part.item].givers.first() };
            let Some(giver) = giver else {
                longest = longest.max(earning(part.item, missing));
                continue;
            };
            let (order, count) = (&tables.rules.orders[giver.order], missing / giver.amount);
            for cost in order.cost.iter().filter(|cost| tables.rules.is_yielded(cost.item)) {
                longest = longest.max(earning(cost.item, cost.amount * count));
            }
            let at_once =
                order.uses.iter().map(|tool| world.items[tool.item].stock / tool.amount).fold(count, f64::min);
            longest = longest.max(f64::from(order.time) * count / at_once);
        }
        if longest > 0.0 { longest * self.parameters.overhead } else { f64::INFINITY }
    }

    fn revalue(&mut self, world: &World) {
        self.time_left = (self.parameters.end - f64::from(world.tick)).min(self.time_to_target(world)).max(1.0);
        let Self { tables, parameters, values, supplies, .. } = self;
        let payouts_left = self.time_left / f64::from(tables.rules.payout);
        for &item in &tables.rules.yielded {
            let coming =
                world.arriving.iter().map(|it| it.count * amount_of(&tables.orders[it.order as usize].income, item));
            let income = (world.items[item].income + coming.sum::<f64>()).max(0.0);
            let first_income = tables.items[item].earners.first().map_or(1.0, |earner| earner.amount);
            // A stock is as good as an income that would bring it in the time left.
            let supply = (income + world.items[item].stock / payouts_left).max(first_income / 2.0);
            (supplies[item], values[item]) = (supply, parameters.weights[item] / supply);
        }
        // Each pass carries values one step up the chain.
        for _ in 0..tables.chained.len() {
            for &source in &tables.chained {
                let yields = tables.rules.yields_of[source].iter().map(|each| each.amount * values[each.item]);
                values[source] = (yields.sum::<f64>() * payouts_left * parameters.foresight).max(0.0);
            }
        }
    }

    /// `None` if no order pays back in time.
    fn best_investment(&self, world: &World) -> Option<BestInvestment> {
        self.best_among(world, |_| true)
    }

    /// While the best investment waits only for a tool, the best that needs none of its tools, if that would not delay it.
    fn investment_beside(&self, world: &World, best: BestInvestment) -> Option<usize> {
        let (tables, tools) = (self.tables, &self.tables.rules.orders[best.order].uses);
        let (reserve, free_at) = (&world.quote(tables, best.order)?.price, world.tick + best.wait as u32);
        let paid_at = reserve.iter().map(|it| world.tick_with(tables, it.item, it.amount)).max()?;
        if tools.is_empty() || paid_at >= free_at {
            return None;
        }
        let shares_a_tool = |order: usize| tables.rules.orders[order].uses.iter().any(|it| has_item(tools, it.item));
        let other = self.best_among(world, |order| !shares_a_tool(order))?.order;
        let quote = world.quote(tables, other)?;
        let ready = if lack_for(world, tables, other, quote).is_some() {
            // What it lacks is ordered first, and is not counted.
            let held_at = |it: &Need| world.tick_with(tables, it.item, it.amount + amount_of(reserve, it.item));
            quote.needs.iter().map(held_at).filter(|&tick| tick < NEVER).max()?
        } else {
            world.ready(tables, quote, reserve)
        };
        if ready <= free_at { Some(other) } else { None }
    }

    fn best_among(&self, world: &World, is_allowed: impl Fn(usize) -> bool) -> Option<BestInvestment> {
        let (tables, payout) = (self.tables, f64::from(self.tables.rules.payout));
        let (mut best, mut soonest) = (None, f64::INFINITY);
        let is_open = |&order: &usize| !self.is_banned[order] && tables.orders[order].earns && is_allowed(order);
        for order in (0..tables.orders.len()).filter(is_open) {
            let Some(quote) = world.quote(tables, order) else { continue };
            let Some(Investment { cost, gain, time }) = self.appraise(world, order, quote, DEEPEST) else { continue };
            let (payback, wait) = (cost / gain * payout, self.wait_for(world, quote, 1.0));
            let is_in_time = time + wait + payback * self.parameters.caution < self.time_left;
            // A bonus that lacks nothing is left to its standing order.
            let facts = &tables.orders[order];
            let is_served = self.parameters.is_standing[order] && (cost == 0.0 || facts.is_brief);
            if gain > 0.0 && is_in_time && !is_served && wait + time + payback < soonest {
                (best, soonest) = (Some(BestInvestment { order, wait }), wait + time + payback);
            }
        }
        best
    }

    /// `None` if the order lacks something that is too far off.
    fn appraise(&self, world: &World, order: usize, quote: &Quote, depth: u32) -> Option<Investment> {
        let (tables, facts) = (self.tables, &self.tables.orders[order]);
        let worth = |terms: &[Term<f64>]| terms.iter().map(|term| term.amount * self.values[term.item]).sum::<f64>();
        // A change of income is valued halfway through it, so that undoing it never seems to gain too.
        let halfway = |it: &Term<f64>| self.supplies[it.item] / (self.supplies[it.item] + it.amount / 2.0).max(1e-9);
        let mut added = Vec::new();
        let income = if facts.affects.is_empty() {
            &facts.income
        } else {
            world.added_income(tables, order, &mut added);
            &added
        };
        let gain = income.iter().map(|change| change.amount * self.values[change.item] * halfway(change)).sum();
        let (compiled, cost) = (&tables.rules.orders[order], worth(&quote.price) * self.parameters.biases[order]);
        let mut own = Investment { cost, gain, time: compiled.time.into() };
        for &bonus in facts.followers.iter().filter(|&&follower| tables.orders[follower].is_bonus) {
            let is_unlocked =
                tables.rules.orders[bonus].requires.iter().all(|it| world.items[it.item].stock >= it.amount);
            if is_unlocked && tables.rules.orders[bonus].cost.iter().any(|token| has_item(&compiled.gives, token.item))
            {
                own.gain += worth(&tables.orders[bonus].income);
            }
        }
        if facts.is_bonus {
            own.gain *=
                quote.price.iter().map(|it| world.items[it.item].stock / it.amount).reduce(f64::min).unwrap_or(1.0);
        }
        for need in &quote.needs {
            let Some(lack) = lack_of_need(world, tables, need) else { continue };
            let (_, supply) =
                self.best_supply(world, lack, depth.checked_sub(1)?, has_item(&quote.price, need.item))?;
            own =
                Investment { cost: own.cost + supply.cost, gain: own.gain + supply.gain, time: own.time + supply.time };
        }
        Some(own)
    }

    /// The order that makes up a lack at the least net cost. If the item `is_spent`, later orders take the rest of a
    /// gift, so only a share is charged.
    fn best_supply(&self, world: &World, lack: Lack, depth: u32, is_spent: bool) -> Option<(usize, Investment)> {
        let (facts, mut best, mut least) = (&self.tables.items[lack.item], None, f64::INFINITY);
        let (gifts, incomes) = lack.kind.sources(facts);
        for (source, is_gift) in gifts.iter().map(|it| (it, true)).chain(incomes.iter().map(|it| (it, false))) {
            if self.is_banned[source.order] {
                continue;
            }
            let Some(quote) = world.quote(self.tables, source.order) else { continue };
            let Some(one) = self.appraise(world, source.order, quote, depth) else { continue };
            let share = if is_gift { lack.shortfall / source.amount } else { 1.0 };
            let times = if is_spent && lack.kind == LackKind::Stock { share } else { share.ceil() };
            let net = times * (one.cost - one.gain.min(0.0) * self.time_left / f64::from(self.tables.rules.payout));
            if net < least {
                (best, least) =
                    (Some((source.order, Investment { cost: times * one.cost, gain: times * one.gain, ..one })), net);
            }
        }
        best
    }

    /// An order that the goal needs, that lacks nothing, and that can be paid for no later than the investment.
    fn step_to_goal(&self, world: &World, investment: BestInvestment, may_compete: bool) -> Option<usize> {
        let tables = self.tables;
        let mut needs: Vec<Term<f64>> = tables.target.clone().unwrap_or_default();
        let needs_of =
            |quote: &Quote| quote.needs.iter().map(|it| Term { item: it.item, amount: it.amount }).collect::<Vec<_>>();
        needs.extend(
            self.parameters.product.and_then(|it| world.quote(tables, it.order)).into_iter().flat_map(needs_of),
        );
        let (reserved, mut seen) = (&world.quote(tables, investment.order)?.price, Vec::new());
        while let Some(need) = needs.pop() {
            if seen.contains(&need.item) {
                continue;
            }
            let Some(lack) = lack_of(world, tables, need) else { continue };
            seen.push(need.item);
            let Some(step) = remedy(world, tables, lack, &seen, None).filter(|it| !self.is_banned[it.order]) else {
                continue;
            };
            let quote = world.quote(tables, step.order)?;
            let competes = quote.price.iter().any(|it| self.values[it.item] > 0.0 && has_item(reserved, it.item));
            if lack_for(world, tables, step.order, quote).is_some() {
                needs.extend(needs_of(quote));
            } else if (may_compete || !competes) && self.wait_for(world, quote, 1.0) <= investment.wait {
                return Some(step.order);
            }
        }
        None
    }

    /// About the ticks until an order's tools are free and `times` its price is earned. What it lacks is not counted.
    fn wait_for(&self, world: &World, quote: &Quote, times: f64) -> f64 {
        let (tables, mut ready) = (self.tables, world.tick);
        for need in &quote.needs {
            let in_use = if need.is_taken { world.items[need.item].in_use } else { 0.0 };
            let amount = need.amount + in_use + (times - 1.0) * amount_of(&quote.price, need.item);
            ready = ready.max(match world.tick_with(tables, need.item, amount) {
                NEVER => world.next_help(tables, need.item).unwrap_or(0),
                tick => tick,
            });
        }
        f64::from(ready - world.tick)
    }

    /// An order that a coming deadline or loss needs, and that cannot be put off by `delay` ticks.
    fn most_urgent(&self, world: &World, delay: f64) -> Option<usize> {
        let (tables, mut first, mut busy) = (self.tables, None, 0.0);
        for (tick, need) in world.coming_needs(tables) {
            let Some(lack) = lack_of(world, tables, need) else { continue };
            let Some((supplier, _)) = self.best_supply(world, lack, DEEPEST, true) else { continue };
            let order = &tables.rules.orders[supplier];
            let count = (lack.shortfall / amount_of(&order.gives, need.item).max(1.0)).ceil();
            let turns = if order.uses.is_empty() { 1.0 } else { count };
            let paying = self.wait_for(world, world.quote(tables, supplier)?, count);
            busy += paying + turns * f64::from(order.time);
            first = first.or(Some(supplier));
            if delay + busy * self.parameters.margin >= f64::from(tick - world.tick) {
                return first;
            }
        }
        None
    }
}
