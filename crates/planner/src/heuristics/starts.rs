//! Lists for a run to start from.

use rand::Rng;
use rand::seq::SliceRandom;
use warcouncil_economy::Plan;

use super::chain::Chain;
use super::greedy::Parameters;
use super::list::{ENDLESS, Entry, Mode, position_at};
use super::repair::Remedy;
use super::tables::Tables;
use super::{Random, log_uniform};

/// Where a run is to start from.
pub enum Start {
    List(Vec<Entry>),
    /// A list with the tick that each entry is meant for. It is first made playable.
    Sketch(Vec<Entry>),
}

/// The little that a list needs to begin with. The decoder works back from the goal to the rest.
pub fn fresh_list(tables: &Tables, random: &mut Random) -> Vec<Entry> {
    let bonuses = (0..tables.orders.len()).filter(|&order| tables.orders[order].is_bonus);
    let mut list: Vec<Entry> = bonuses.map(|order| Entry::new(order, Mode::Spare, ENDLESS)).collect();
    let mut products = products(tables);
    products.shuffle(random);
    // One order scores, but any number may each make a part of a target.
    products.truncate(if tables.target.is_some() { random.random_range(0..=products.len()) } else { 1 });
    for Remedy { order, count } in products {
        list.extend([Entry::novel(order, 1, 0), Entry::new(order, Mode::Eager, count)]);
    }
    list
}

/// The orders that score, or of which a target needs several, each with how many are wanted after the first.
pub fn products(tables: &Tables) -> Vec<Remedy> {
    let made = tables.scoring.iter().filter(|&&order| !tables.orders[order].is_sale);
    let mut products: Vec<Remedy> = made.map(|&order| Remedy { order, count: ENDLESS }).collect();
    for part in tables.target.iter().flatten().filter(|part| !tables.rules.is_yielded(part.item)) {
        let missing = part.amount - tables.rules.start[part.item];
        let givers = tables.items[part.item].givers.iter().filter(|giver| missing > 3.0 * giver.amount);
        products.extend(givers.map(|it| Remedy { order: it.order, count: (missing / it.amount).ceil() as u32 - 1 }));
    }
    products
}

/// The same plan with what its standing orders place written out, so that each of those can be moved on its own.
pub fn flattened(chain: &mut Chain, tables: &Tables, list: &[Entry]) -> Vec<Entry> {
    let is_kept = |entry: &Entry| entry.count == ENDLESS && tables.orders[entry.order()].is_bonus;
    let (kept, rest): (Vec<Entry>, Vec<Entry>) = list.iter().partition(|entry| is_kept(entry));
    let mut placed = chain.placements(tables, list);
    placed.retain(|entry| kept.iter().all(|other| other.order != entry.order));
    for entry in placed.iter_mut().filter(|entry| tables.orders[entry.order()].may_wait) {
        if rest.iter().any(|other| other.order == entry.order && other.not_before == entry.tick) {
            entry.not_before = entry.tick;
        }
    }
    // What the decoder stops by itself stays unwritten, so that it goes on coming at the last moment.
    let is_stop = |entry: &Entry| tables.drained.iter().any(|&item| tables.items[item].stops.contains(&entry.order()));
    let is_written =
        |entry: &Entry| rest.iter().any(|it| it.order == entry.order && (it.tick == entry.tick || !it.is_listed()));
    placed.retain(|entry| !is_stop(entry) || is_written(entry));
    let fillers = rest.iter().filter(|entry| entry.count == ENDLESS && tables.orders[entry.order()].score > 0.0);
    kept.iter().chain(&placed).chain(fillers).copied().collect()
}

/// A list that places a plan's orders, each with its tick.
pub fn list_of(tables: &Tables, plan: &Plan) -> Vec<Entry> {
    let mut list = Vec::new();
    for placement in plan.placements().iter().filter(|placement| placement.tick.0 >= tables.rules.first_tick) {
        if let Some(order) = tables.rules.orders.iter().position(|order| order.id == placement.order) {
            let (count, tick) = (placement.count.clamp(1, (ENDLESS - 1).into()) as u32, placement.tick.0);
            list.push(Entry { tick, ..Entry::new(order, Mode::Listed, count) });
        }
    }
    // Within a tick, a release or another instant order may enable the next, and a timed one may give a speeder its work.
    let stage = |order: usize| match tables.orders[order].quotes.first() {
        Some(quote) if quote.speeds.is_some() => 2,
        _ => u8::from(tables.rules.orders[order].time > 0),
    };
    let frees = |order: usize| !tables.mechanics.freed_by(tables.rules.orders[order].id).is_empty();
    list.sort_by_key(|entry| (entry.tick, stage(entry.order()), !frees(entry.order())));
    list
}

/// Has each entry wait for its tick, where waiting can be of use.
pub fn timed(tables: &Tables, mut list: Vec<Entry>) -> Vec<Entry> {
    for entry in list.iter_mut().filter(|entry| tables.orders[entry.order()].may_wait) {
        entry.not_before = entry.tick;
    }
    list
}

/// The opening of one of two lists, then the other without the orders that the opening has placed.
pub fn crossed(tables: &Tables, random: &mut Random, one: &[Entry], other: &[Entry]) -> Vec<Entry> {
    let (first, second) = if random.random() { (one, other) } else { (other, one) };
    continued(tables, first[..random.random_range(0..=first.len())].to_vec(), second)
}

/// A list with more investments somewhere in its first part, by the greedy rule.
///
/// Annealing soon takes away an investment that does not pay. It is slow to add several that only pay together.
pub fn overinvested(chain: &mut Chain, tables: &Tables, parameters: &Parameters, list: &[Entry]) -> Vec<Entry> {
    let last = f64::from(list.last().map_or(0, |entry| entry.tick));
    let (opening, rest) = list.split_at(position_at(list, (last * chain.random.random_range(0.0..0.7)) as u32));
    let count = log_uniform(&mut chain.random, 2.0..(list.len() as f64 / 2.0).max(8.0)) as usize;
    let mut invested = chain.invest_after(tables, parameters, opening, count);
    if chain.random.random() {
        invested.extend(rest);
        return invested;
    }
    let is_played = |index: usize, entry: &Entry| index < opening.len() && !entry.is_listed();
    let later: Vec<Entry> =
        list.iter().enumerate().filter(|&(index, entry)| !is_played(index, entry)).map(|(_, &it)| it).collect();
    continued(tables, invested, &later)
}

/// `list`, then `other` without the orders that `list` has placed.
fn continued(tables: &Tables, mut list: Vec<Entry>, other: &[Entry]) -> Vec<Entry> {
    let mut placed = vec![0u32; tables.orders.len()];
    for entry in list.iter().filter(|entry| entry.is_listed()) {
        placed[entry.order()] = placed[entry.order()].saturating_add(entry.count);
    }
    for &entry in other {
        let done = if entry.is_listed() { placed[entry.order()].min(entry.count) } else { 0 };
        placed[entry.order()] -= done;
        if done < entry.count {
            list.push(Entry { count: entry.count - done, ..entry });
        }
    }
    list
}
