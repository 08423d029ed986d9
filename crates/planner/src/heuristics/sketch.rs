//! A hill climb on a sketch and on how it is followed, which makes a list to anneal from.
//!
//! A sketch comes from a relaxation, so it has about the right orders in the wrong numbers. A missing supplier spoils
//! all the rest of a list, and only a part of a sketch, so such gaps are far easier to close here.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::chain::{Chain, Solution};
use super::decoder::Pacing;
use super::list::{Entry, Mode};
use super::score::Shortage;
use super::starts::timed;
use super::tables::Tables;
use super::{Random, log_uniform};

/// The first tries change only the pacing, and later ones do with this chance.
const FIRST_PACINGS: u32 = 24;
const REPACING: f64 = 0.1;
/// The climb ends after so many tries without gaining this share of the objective, or after so many in all.
const PATIENCE: u32 = 100;
const GAIN: f64 = 0.003;
const MOST_TRIES: u32 = 1_000;
const ANOTHER_CHANGE: f64 = 0.4;

pub struct SketchSearch {
    original: Vec<Entry>,
    sketch: Vec<Entry>,
    /// The best way of following that, and what it gives.
    best: Option<(Pacing, Solution)>,
    tries: u32,
    last_gain: u32,
}

impl SketchSearch {
    pub fn new(sketch: Vec<Entry>) -> Self {
        Self { original: sketch.clone(), sketch, best: None, tries: 0, last_gain: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.sketch.is_empty() || self.tries >= (self.last_gain + PATIENCE).min(MOST_TRIES)
    }

    pub fn step(&mut self, chain: &mut Chain, tables: &Tables) {
        self.tries += 1;
        let (mut sketch, random) = (self.sketch.clone(), &mut chain.random);
        let pacing = match &self.best {
            Some((pacing, best)) if self.tries > FIRST_PACINGS && !random.random_bool(REPACING) => {
                change(&mut sketch, tables, random, best.score.shortage);
                while !sketch.is_empty() && random.random_bool(ANOTHER_CHANGE) {
                    change(&mut sketch, tables, random, best.score.shortage);
                }
                *pacing
            }
            _ => Pacing::drawn(&sketch, tables, random),
        };
        let result = chain.follow(tables, &sketch, pacing);
        if let Some((_, best)) = &self.best {
            if (result.score.violation, result.score.cost) > (best.score.violation, best.score.cost) {
                return;
            }
            if chain.gain(&best.score, &result.score) > GAIN {
                self.last_gain = self.tries;
            }
        }
        (self.sketch, self.best) = (sketch, Some((pacing, result)));
    }

    /// The list that the climb has led to, unless the sketch does better as a list itself.
    pub fn into_list(self, chain: &mut Chain, tables: &Tables) -> Vec<Entry> {
        let lists = [timed(tables, self.original.clone()), self.original];
        let played = lists.into_iter().chain(self.best.map(|(_, best)| best.list)).map(|list| {
            chain.start_from(tables, &list);
            chain.best.clone()
        });
        played.min_by(|a, b| a.score.rank(&b.score)).unwrap_or_default().list
    }
}

/// Adds an order, or takes one away, or moves one. The sketch stays in time order.
fn change(sketch: &mut Vec<Entry>, tables: &Tables, random: &mut Random, shortage: Option<Shortage>) {
    let (at, last) = (random.random_range(0..sketch.len()), sketch[sketch.len() - 1].tick);
    let (entry, one) = (sketch[at], |order, tick| Entry { tick, ..Entry::new(order, Mode::Listed, 1) });
    let added = if let Some(Shortage { item, tick, .. }) = shortage
        && random.random()
        && let Some(earner) = tables.items[item].earners.choose(random)
    {
        Some(one(earner.order, random.random_range(0..=tick)))
    } else if random.random_bool(0.25) {
        let order = if random.random() { entry.order() } else { random.random_range(0..tables.orders.len()) };
        Some(one(order, if random.random() { entry.tick } else { random.random_range(0..=last) }))
    } else {
        let count = if random.random() { 1 } else { entry.count };
        sketch[at].count -= count;
        sketch.retain(|entry| entry.count > 0);
        let by = log_uniform(random, 1.0..f64::from(last + 4) / 2.0) as u32;
        let tick = if random.random_bool(0.6) { entry.tick.saturating_sub(by) } else { entry.tick + by };
        random.random_bool(2.0 / 3.0).then_some(Entry { count, tick: tick.min(tables.rules.end), ..entry })
    };
    if let Some(added) = added {
        sketch.insert(sketch.partition_point(|entry| entry.tick <= added.tick), added);
    }
}
