//! A game as an integer programme with variables for every tick, for any solver that reads LP files.

mod arrival;
mod bounds;
mod linear;
mod ordering;
mod payout;
mod writer;

use bounds::{Bounds, UNBOUNDED};
use linear::Linear;
use writer::Programme;

use crate::limits::MAX_EXPORT_TERMS;
use crate::rules::key_that_brings;
use crate::{Amounts, Feature, Features, Game, Goal, ItemId, Number, OrderId};

/// The features that the rows and their bounds model. A game with any other is refused.
const SUPPORTED: Features = Features::FORMAT_1
    .with(Feature::Boosts)
    .with(Feature::Holds)
    .with(Feature::Release)
    .with(Feature::Draws)
    .with(Feature::Sum)
    .with(Feature::Kinds)
    .with(Feature::Tiers)
    .with(Feature::YieldCap)
    .with(Feature::Instant)
    .with(Feature::Levels)
    .with(Feature::Lasts)
    .with(Feature::TieBreak);

const LEGEND: &str = "An integer programme written by warcouncil. Its optimum is that of the game.
order_NAME_T   how many of NAME are ordered at tick T: this is the plan
stock_NAME_T   the stock at the start of tick T, and left_NAME_T after paying
busy_NAME_T    how much of it is in use, and spill_NAME_T what its cap loses
Binaries: any (an order is placed), full (a cap binds), atleast (so many are ordered by T), end (the plan ends at T)
Other variables are the steps of a tick's sums, tiers, draws and boosts. A point in a name stands for a space.";

/// Why a game cannot be written as an integer programme.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// It would have more than [`MAX_EXPORT_TERMS`] terms.
    #[error("the programme would have more than {MAX_EXPORT_TERMS} terms: shorten the horizon")]
    TooLarge,
    /// A row needs a bound on this order or item, and the rules give none within the range of numbers.
    #[error("the rules put no usable bound on `{0}`: give orders a `limit`, or shorten the horizon")]
    NoBound(String),
    /// The game has a feature that the programme does not model.
    #[error("the export cannot model how these rules use `{key}`")]
    Unsupported {
        /// The feature.
        feature: Feature,
        /// The key of the rules that brings it.
        key: &'static str,
    },
    /// A row of this order or item has a number that solvers refuse.
    #[error(
        "the rows of `{0}` need numbers of 10^15 or more, which solvers refuse: \
         write amounts with fewer decimals, give orders a `limit`, or shorten the horizon"
    )]
    TooManyDigits(String),
}

impl Game {
    /// The game in the LP file format. The programme's optimum is the game's, as the rules would write it.
    ///
    /// # Errors
    /// If it would be huge, needs a number that solvers refuse, or cannot model one of the rules.
    pub fn to_lp(&self) -> Result<String, ExportError> {
        check_features(self)?;
        let game = &self.without_levels().game;
        if (game.by.0 as usize).saturating_mul(4 * game.items.len() + game.orders.len()) > MAX_EXPORT_TERMS {
            return Err(ExportError::TooLarge);
        }
        let mut export = Export::new(game);
        let legend = export.legend(self.tie_break().is_some());
        for item in game.item_ids().filter(|&item| game[item].sum.is_none()) {
            export.lp.about(&game[item].name);
            export.lp.zero(export.variable(Stage::Stock, item, 0) - game[item].start);
        }
        for tick in 0..=game.by.0 {
            export.meet_demands(tick);
            if tick < game.by.0 {
                export.place_orders(tick);
                export.arrive(tick + 1);
                export.lp.check()?;
            }
        }
        export.keep_limits();
        let (sense, objective) = export.objective();
        export.lp.check()?;
        Ok(export.lp.finish(&legend, sense, &objective))
    }
}

/// A moment of a tick at which the stock is looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// At its start.
    Stock,
    /// After paying for instant orders.
    Paid,
    /// After they are delivered.
    Ready,
    /// After paying for all orders.
    Left,
}

impl Stage {
    fn role(self) -> &'static str {
        ["stock", "paid", "ready", "left"][self as usize]
    }
}

struct Export<'game> {
    game: &'game Game,
    bounds: Vec<Bounds>,
    lp: Programme,
    item_names: Vec<String>,
    order_names: Vec<String>,
    /// By item: whether more of it can hurt.
    harmful: Vec<bool>,
    /// By item: whether it can become less without being paid.
    can_fall: Vec<bool>,
}

impl<'game> Export<'game> {
    fn new(game: &'game Game) -> Self {
        let penalised = match &game.goal {
            Goal::Maximize { weights, .. } => &weights[..],
            Goal::Reach { .. } => &[],
        };
        Self {
            game,
            bounds: bounds::by_tick(game),
            lp: Programme::default(),
            item_names: identifiers(game.items.iter().map(|item| &*item.name).collect()),
            order_names: identifiers(game.orders.iter().map(|order| &*order.name).collect()),
            harmful: game.harmful_items(penalised.iter().filter(|(_, weight)| *weight < 0).map(|&(item, _)| item)),
            can_fall: can_fall(game),
        }
    }

    fn item_name(&self, role: &str, item: ItemId, tick: u32) -> String {
        format!("{role}_{}_{tick}", self.item_names[item])
    }

    fn order_name(&self, role: &str, order: OrderId, tick: u32) -> String {
        format!("{role}_{}_{tick}", self.order_names[order])
    }

    fn placed(&self, order: OrderId, tick: u32) -> Linear {
        Linear::variable(self.order_name("order", order, tick), self.bounds[tick as usize].placed[order])
    }

    /// The stock of an item that is no sum.
    fn variable(&self, stage: Stage, item: ItemId, tick: u32) -> Linear {
        let bounds = &self.bounds[tick as usize];
        let most = if matches!(stage, Stage::Stock | Stage::Paid) { bounds.stock[item] } else { bounds.ready[item] };
        Linear::variable(self.item_name(stage.role(), item, tick), most)
    }

    /// The stock of any item.
    fn amount(&mut self, stage: Stage, item: ItemId, tick: u32) -> Linear {
        match &self.game[item].sum {
            None => self.variable(stage, item, tick),
            Some(sum) if sum.counts_kinds => {
                sum.weights.iter().map(|&(member, weight)| self.has_one(stage, member, tick) * weight).sum()
            }
            Some(sum) => self.weighted(&sum.weights, stage, tick),
        }
    }

    fn weighted(&mut self, weights: &Amounts, stage: Stage, tick: u32) -> Linear {
        weights.iter().map(|&(item, weight)| self.amount(stage, item, tick) * weight).sum()
    }

    /// 1 if at least one of `item` is held, and otherwise 0.
    fn has_one(&mut self, stage: Stage, item: ItemId, tick: u32) -> Linear {
        let spare = self.amount(stage, item, tick) - self.game[item].scale;
        self.lp.indicator(self.item_name(&format!("has{}", stage.role()), item, tick), spare)
    }

    /// 1 from the tick at which the plan ends.
    fn is_over(&self, tick: u32) -> Linear {
        match self.game.goal {
            Goal::Reach { .. } => Linear::variable(format!("over_{tick}"), 1),
            Goal::Maximize { .. } => Linear::default(),
        }
    }

    /// Writes the deadlines of `tick`, and lets a plan with a goal to reach end there.
    fn meet_demands(&mut self, tick: u32) {
        let game = self.game;
        for &(item, units) in game.deadlines.iter().filter(|it| it.at.0 == tick).flat_map(|it| &it.have) {
            self.lp.about(&game[item].name);
            let spare = self.amount(Stage::Stock, item, tick) - units;
            self.lp.at_least_zero(spare);
        }
        let Goal::Reach { amounts } = &game.goal else { return };
        let mut ends = Linear::default();
        if tick >= self.first_end() {
            ends = self.lp.binary(format!("end_{tick}"));
            for &(item, units) in amounts {
                self.lp.about(&game[item].name);
                let spare = self.amount(Stage::Stock, item, tick) - units;
                self.lp.only_if(&ends, spare);
            }
        }
        let before = tick.checked_sub(1).map(|before| self.is_over(before)).unwrap_or_default();
        self.lp.zero(self.is_over(tick) - before - ends);
        if tick == game.by.0 {
            self.lp.zero(self.is_over(tick) - 1);
        }
    }

    fn first_end(&self) -> u32 {
        self.game.deadlines.last().map_or(0, |last| last.at.0)
    }

    fn keep_limits(&mut self) {
        let game = self.game;
        for id in game.order_ids() {
            // A limit that is too large to write is one that no solver can count up to.
            if let Some(limit) = game[id].limit.filter(|&limit| limit < 10i128.pow(19)) {
                let total: Linear = (0..game.by.0).map(|tick| self.placed(id, tick)).sum();
                self.lp.at_least_zero(Linear::from(limit) - total);
            }
        }
    }

    /// The sense of the objective, and its terms.
    fn objective(&mut self) -> (&'static str, String) {
        let game = self.game;
        let Goal::Maximize { weights, .. } = &game.goal else {
            let ends: Vec<_> = (self.first_end()..=game.by.0).map(|tick| (tick, format!("end_{tick}"))).collect();
            return ("Minimize", writer::terms(ends.iter().map(|(tick, end)| (tick, end.as_str()))));
        };
        self.lp.about("goal");
        let score = self.weighted(weights, Stage::Stock, game.by.0);
        let terms = score.terms().chain([(score.constant, writer::ONE)].into_iter().filter(|&(size, _)| size != 0));
        let terms: Vec<_> = terms.map(|(weight, name)| (weight, game.value(weight), name)).collect();
        if terms.iter().any(|&(weight, value, _)| weight == UNBOUNDED || value.to_f64().abs() >= 1e15) {
            self.lp.fail(ExportError::TooManyDigits);
        }
        // A weight such as a third has no end, and a float keeps more of its digits than a `Number` shows.
        let digits = |value: Number| value.to_f64().to_string();
        ("Maximize", writer::terms(terms.into_iter().map(|(_, value, name)| (digits(value), name))))
    }

    fn legend(&self, has_tie_break: bool) -> String {
        let game = self.game;
        let scaled = game.items.iter().filter(|item| item.scale > 1);
        let mut lines = vec![LEGEND.to_owned()];
        lines.extend(scaled.map(|item| format!("{} is counted in units of 1/{}", item.name, item.scale)));
        let items = game.items.iter().zip(&self.item_names).map(|(item, known_as)| ("item", &item.name, known_as));
        let orders =
            game.orders.iter().zip(&self.order_names).map(|(order, known_as)| ("order", &order.name, known_as));
        let renamed = items.chain(orders).filter(|(.., known_as)| known_as.starts_with('.'));
        lines.extend(renamed.map(|(kind, name, known_as)| format!("{kind} {known_as} is {name}")));
        if has_tie_break {
            lines.push("The goal's `then` is left out, so any of the best plans may be found.".to_owned());
        }
        lines.join("\n")
    }
}

/// For each name, itself if every solver takes it and no earlier one is the same, else its index behind a point.
fn identifiers(names: Vec<&str>) -> Vec<String> {
    let identifier = |(index, name): (usize, &&str)| {
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_ ".contains(&byte));
        if plain && !names[..index].contains(name) { name.replace(' ', ".") } else { format!(".{index}") }
    };
    names.iter().enumerate().map(identifier).collect()
}

fn can_fall(game: &Game) -> Vec<bool> {
    let mut falls: Vec<_> = game.items.iter().map(|item| item.cap.is_some() || item.lasts.is_some()).collect();
    let changes = game.items.iter().flat_map(|item| &item.yields).chain(game.events.iter().flat_map(|it| &it.change));
    for &(item, _) in changes.filter(|(_, units)| *units < 0).chain(game.items.iter().flat_map(|item| &item.draws)) {
        falls[item] = true;
    }
    for id in game.item_ids() {
        if let Some(sum) = &game[id].sum {
            falls[id] = sum.weights.iter().any(|&(member, weight)| weight < 0 || falls[member]);
        }
    }
    falls
}

fn check_features(game: &Game) -> Result<(), ExportError> {
    match game.features().iter().find(|&feature| !SUPPORTED.contains(feature)) {
        Some(feature) => Err(ExportError::Unsupported { feature, key: key_that_brings(feature).unwrap_or("item") }),
        None => Ok(()),
    }
}
