//! The keys beyond format 1, as tables for the heuristics. In a game without them, all of this is empty.

use warcouncil_economy::{Amounts, Feature, Game, Item, ItemId, Number, OrderId};

use crate::model::{CompiledRules, Problem, Term, Terms, add_terms, amount_of, has_item};

/// A fraction. Multiplying before dividing keeps whole results exact.
#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub numerator: f64,
    pub denominator: f64,
}

impl Factor {
    pub const ONE: Self = Self { numerator: 1.0, denominator: 1.0 };

    fn new(number: Number) -> Self {
        Self { numerator: number.numerator() as f64, denominator: number.denominator() as f64 }
    }

    pub fn times(self, other: Self) -> Self {
        Self { numerator: self.numerator * other.numerator, denominator: self.denominator * other.denominator }
    }

    #[inline]
    pub fn of(self, amount: f64) -> f64 {
        if self.denominator == 1.0 { amount * self.numerator } else { amount * self.numerator / self.denominator }
    }
}

pub struct Tier {
    /// `None` for places without end.
    pub per: Option<Terms<f64>>,
    pub rate: Factor,
}

/// An item that yields or draws.
pub struct Producer {
    pub item: ItemId,
    pub outputs: Terms<f64>,
    /// Its negative yields.
    pub upkeep: Terms<f64>,
    pub draws: Terms<f64>,
    pub boosts: Vec<(ItemId, Factor)>,
    /// At least one.
    pub tiers: Vec<Tier>,
}

pub struct Sum {
    pub item: ItemId,
    pub weights: Terms<f64>,
    /// If it counts kinds, the units that make one of each member.
    pub ones: Option<Vec<f64>>,
}

pub struct Speeder {
    pub item: ItemId,
    pub tool: ItemId,
    pub factor: Factor,
}

#[derive(Default)]
pub struct Mechanics {
    /// Whether the game has any of these keys.
    pub is_used: bool,
    pub has_draws: bool,
    /// Empty if a payout is simply the yields times the stock.
    pub producers: Vec<Producer>,
    /// The items with a `yield_cap`, each with its stores.
    pub yield_caps: Vec<(ItemId, Terms<f64>)>,
    pub sums: Vec<Sum>,
    pub speeders: Vec<Speeder>,
    /// The work that an order does in a tick unless it is sped. Every pace is a whole number then.
    pub work_scale: f64,
    /// By item.
    pub holds: Vec<Terms<f64>>,
    pub lasts: Vec<Option<u32>>,
    /// By the id of an order.
    pub order_holds: Vec<OrderHolds>,
    /// At the first tick: the orders under way, what will expire, and those of the orders that can be sped.
    pub arriving: Vec<(OrderId, f64)>,
    pub expiring: Vec<(u32, Term<f64>)>,
    pub under_way: Vec<UnderWay>,
}

/// What an order holds until it is delivered.
pub struct OrderHolds {
    pub terms: Terms<f64>,
    /// What a release holds is as good as free.
    pub is_release: bool,
}

pub struct UnderWay {
    pub order: usize,
    pub count: f64,
    pub tick: u32,
}

fn terms(amounts: &Amounts) -> Terms<f64> {
    amounts.iter().map(|&(item, amount)| Term { item, amount: amount as f64 }).collect()
}

impl Mechanics {
    pub fn new(problem: &Problem, rules: &CompiledRules<f64>) -> Self {
        let Problem { game, start, .. } = *problem;
        let has_any = |features: &[Feature]| features.iter().any(|&it| problem.origin.features.contains(it));
        let is_irregular = has_any(&[Feature::Boosts, Feature::Draws, Feature::Tiers, Feature::YieldCap]);
        let items = || game.item_ids().map(|id| (id, &game[id]));
        let speeders: Vec<Speeder> = items()
            .flat_map(|(item, it)| {
                it.speeds.iter().map(move |&(tool, by)| Speeder { item, tool, factor: Factor::new(by) })
            })
            .collect();
        let sped = start.arriving().filter(|arrival| problem.can_be_sped(arrival.order));
        let under_way = sped.filter_map(|arrival| {
            let order = rules.orders.iter().position(|order| order.id == arrival.order)?;
            Some(UnderWay { order, count: arrival.count as f64, tick: arrival.tick.0 })
        });
        Self {
            is_used: is_irregular
                || has_any(&[Feature::Holds, Feature::Sum, Feature::Instant, Feature::Lasts, Feature::Speeds]),
            has_draws: has_any(&[Feature::Draws]),
            producers: if is_irregular {
                items().filter_map(|(id, item)| producer(id, item)).collect()
            } else {
                Vec::new()
            },
            yield_caps: items().filter_map(|(id, item)| Some((id, terms(item.yield_cap.as_ref()?)))).collect(),
            sums: game.item_ids().filter_map(|item| sum(game, item)).collect(),
            work_scale: speeders.iter().map(|speeder| speeder.factor.denominator).product(),
            speeders,
            holds: items().map(|(_, item)| terms(&item.holds)).collect(),
            lasts: items().map(|(_, item)| item.lasts).collect(),
            order_holds: (game.orders().iter())
                .map(|order| OrderHolds { terms: terms(&order.holds), is_release: order.releases.is_some() })
                .collect(),
            arriving: start.arriving().map(|arrival| (arrival.order, arrival.count as f64)).collect(),
            expiring: start
                .expiring()
                .map(|(tick, item, units)| (tick.0, Term { item, amount: units as f64 }))
                .collect(),
            under_way: under_way.collect(),
        }
    }

    /// About the decoder's steps that these keys add to each order and each event.
    pub fn steps(&self) -> u64 {
        let parts = self.producers.len() + self.sums.iter().map(|sum| sum.weights.len()).sum::<usize>() / 3;
        let draws: usize = self.producers.iter().map(|producer| producer.draws.len()).sum();
        if self.is_used { 2 + (parts + draws + self.speeders.len()) as u64 / 3 } else { 0 }
    }

    /// Writes draws and sums into the yields and gifts, so that whatever looks for a source or a drain finds them.
    ///
    /// The world works out the true incomes and sums afresh, so these need only be about right.
    pub fn annotate(&self, rules: &mut CompiledRules<f64>) {
        for Producer { item, draws, .. } in &self.producers {
            add_terms(&mut rules.yields_of[*item], draws, -1.0);
        }
        for yields in &mut rules.yields_of {
            *yields = self.with_sums(yields);
            for term in yields.iter() {
                if !rules.yielded.contains(&term.item) {
                    rules.yielded.push(term.item);
                }
            }
        }
        for order in &mut rules.orders {
            order.gives = self.with_sums(&order.gives);
            let yielded = order.gives.iter().flat_map(|gift| &rules.yields_of[gift.item]);
            for term in order.gives.iter().chain(yielded).chain(&self.order_holds[order.id].terms) {
                order.helps[term.item] |= term.amount > 0.0;
            }
        }
    }

    /// `changes` of stock, and what they do to the sums. A kind counts as if it were new.
    pub fn with_sums(&self, changes: &[Term<f64>]) -> Terms<f64> {
        let mut changes = changes.to_vec();
        for Sum { item, weights, ones } in &self.sums {
            let part = |(index, member): (usize, &Term<f64>)| {
                let change = amount_of(&changes, member.item);
                member.amount * ones.as_ref().map_or(change, |ones| (change / ones[index]).clamp(-1.0, 1.0))
            };
            let amount = weights.iter().enumerate().map(part).sum();
            if amount != 0.0 {
                changes.push(Term { item: *item, amount });
            }
        }
        changes
    }

    /// What is held by this much of some items.
    pub fn held_by(&self, holders: &[Term<f64>]) -> Terms<f64> {
        let mut held = Vec::new();
        for holder in holders {
            add_terms(&mut held, &self.holds[holder.item], holder.amount);
        }
        held
    }

    /// What an order frees if it is a release.
    pub fn freed_by(&self, order: OrderId) -> &[Term<f64>] {
        let OrderHolds { terms, is_release } = &self.order_holds[order];
        if *is_release { terms } else { &[] }
    }

    /// Whether the incomes must be worked out again when an item's stock changes.
    pub fn bears_on_payout(&self, item: ItemId) -> bool {
        let involves =
            |it: &Producer| has_item(&it.draws, item) || it.enhancers().chain([it.item]).any(|it| it == item);
        self.producers.iter().any(involves)
            || self.yield_caps.iter().any(|(capped, stores)| *capped == item || has_item(stores, item))
    }

    /// Whether the count of an item decides an income, a pace or what is held, other than by its own yields.
    pub fn has_effect(&self, item: ItemId) -> bool {
        let counts_it = |sum: &Sum| sum.ones.is_some() && has_item(&sum.weights, item);
        !self.holds[item].is_empty()
            || self.producers.iter().any(|producer| producer.enhancers().any(|it| it == item))
            || self.yield_caps.iter().any(|(_, stores)| has_item(stores, item))
            || self.speeders.iter().any(|speeder| speeder.item == item)
            || self.sums.iter().any(counts_it)
    }
}

impl Producer {
    /// The items that boost it or give it places.
    pub fn enhancers(&self) -> impl Iterator<Item = ItemId> {
        let places = self.tiers.iter().flat_map(|tier| tier.per.iter().flatten()).map(|place| place.item);
        self.boosts.iter().map(|&(booster, _)| booster).chain(places)
    }
}

fn producer(id: ItemId, item: &Item) -> Option<Producer> {
    if item.yields.is_empty() && item.draws.is_empty() {
        return None;
    }
    let (outputs, upkeep) = terms(&item.yields).into_iter().partition(|each| each.amount > 0.0);
    let mut tiers: Vec<Tier> = item
        .tiers
        .iter()
        .map(|tier| Tier { per: tier.per.as_ref().map(terms), rate: Factor::new(tier.rate) })
        .collect();
    if tiers.is_empty() {
        tiers.push(Tier { per: None, rate: Factor::ONE });
    }
    let boosts = item.boosted_by.iter().map(|&(booster, factor)| (booster, Factor::new(factor))).collect();
    Some(Producer { item: id, outputs, upkeep, draws: terms(&item.draws), boosts, tiers })
}

fn sum(game: &Game, item: ItemId) -> Option<Sum> {
    let sum = game[item].sum.as_ref()?;
    let ones = sum.counts_kinds.then(|| sum.weights.iter().map(|&(member, _)| game[member].scale as f64).collect());
    Some(Sum { item, weights: terms(&sum.weights), ones })
}
