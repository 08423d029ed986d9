//! The sequences of one length that are worth extending: transpositions merged, dominated ones dropped, and of the
//! rest those with the highest upper bounds.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::MoverId;
use super::bound::RelaxedId;
use super::distribution::TargetDistribution;
use super::markov::MarkovChain;
use super::movegen::LayoutId;
use super::profile::Cost;
use super::score::{HP_TOLERANCE, Score, Value, rank};
use super::settings::{PruningRule, SearchSettings};

/// How many nodes with the same attackers a node is tested against for dominance. A missed one only costs time.
const RIVALS: usize = 32;
/// The beam's size is counted in layout entries. A node, with its distribution, weighs as much as this many.
const NODE_WEIGHT: usize = 32;

/// The movers that have attacked, sorted, and then `NOBODY`.
pub(super) type UsedAttackers = [MoverId; 6];

/// The last attack of a sequence, and where to find the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct BackPointer {
    pub before: u32,
    pub attack_move: u32,
    pub weapon: u8,
}

/// The cheapest sequence of a node that leads to one layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayoutEntry {
    pub layout: LayoutId,
    pub cost: Cost,
    pub back_pointer: Option<BackPointer>,
}

/// Sequences of the same movers that leave the same distribution. Most orders, and most choices of hex, do.
/// Two of them that also leave the same layout have the same future, so only the cheaper is kept.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub attackers: UsedAttackers,
    pub relaxed: RelaxedId,
    pub distribution: TargetDistribution,
    pub entries: Vec<LayoutEntry>,
    /// The bound on its value, with its lowest cost so far.
    pub upper_bound: Score,
}

/// Finds a node's entry by its layout. Listings are numbered, so that a new one need not clear the table.
#[derive(Default)]
struct LayoutIndex {
    /// For each layout, the number of the last listing that had it, and its index there.
    places: Vec<Place>,
    listing: u64,
}

#[derive(Clone, Copy, Default)]
struct Place {
    listing: u64,
    index: u32,
}

/// A kept node that may dominate later ones.
#[derive(Clone, Copy)]
struct Rival {
    node: usize,
    /// See [`MarkovChain::lasting_hp`].
    lasting_hp: f64,
    /// The target's average hit points, which are no higher in a distribution that dominates.
    mean_hp: f64,
}

impl LayoutIndex {
    fn list(&mut self, entries: &[LayoutEntry]) {
        self.listing += 1;
        for (index, entry) in entries.iter().enumerate() {
            self.note(entry.layout, index);
        }
    }

    #[inline]
    fn note(&mut self, layout: LayoutId, index: usize) {
        if self.places.len() <= layout as usize {
            self.places.resize(2 * layout as usize + 64, Place::default());
        }
        self.places[layout as usize] = Place { listing: self.listing, index: index as u32 };
    }

    #[inline]
    fn find(&self, layout: LayoutId) -> Option<usize> {
        self.places.get(layout as usize).filter(|place| place.listing == self.listing).map(|place| place.index as usize)
    }
}

pub(super) struct Beam {
    width: usize,
    attackers_heal: bool,
    settings: SearchSettings,
    nodes: Vec<Node>,
    /// The room that the nodes take.
    size: usize,
    /// The last node with each set of attackers and bound.
    latest: FxHashMap<(UsedAttackers, Reverse<[i64; 2]>), usize>,
    layout_index: LayoutIndex,
    /// The best upper bound among the nodes that there was no room for.
    dropped: Option<Score>,
}

impl Beam {
    pub fn new(attackers_heal: bool, settings: SearchSettings) -> Self {
        Self {
            width: 0,
            attackers_heal,
            settings,
            nodes: Vec::new(),
            size: 0,
            latest: FxHashMap::default(),
            layout_index: LayoutIndex::default(),
            dropped: None,
        }
    }

    pub fn start(&mut self, width: usize) {
        self.nodes.clear();
        self.latest.clear();
        (self.width, self.size, self.dropped) = (width, 0, None);
    }

    /// Whether a node with this bound stands a chance of a place. One that does not ranks below a dropped node, whose
    /// bound therefore covers it.
    pub fn admits(&self, value: Value) -> bool {
        self.dropped.is_none_or(|dropped| rank(value) <= rank(dropped.value))
    }

    /// Adds sequences that leave one distribution, to the node that has it if there is one.
    pub fn add(
        &mut self,
        attackers: UsedAttackers,
        relaxed: RelaxedId,
        distribution: &TargetDistribution,
        value: Value,
        entries: &[LayoutEntry],
    ) {
        let index = self.latest.entry((attackers, rank(value))).or_insert(usize::MAX);
        let is_transposition = self.nodes.get(*index).is_some_and(|known| known.distribution.is_like(distribution));
        if !is_transposition || !self.settings.uses(PruningRule::Transpositions) {
            *index = self.nodes.len();
            let upper_bound = Score { value, cost: entries[0].cost };
            let entries = Vec::with_capacity(entries.len());
            self.nodes.push(Node { attackers, relaxed, distribution: distribution.clone(), entries, upper_bound });
            self.size += NODE_WEIGHT;
        }
        let node = &mut self.nodes[*index];
        self.layout_index.list(&node.entries);
        for entry in entries {
            match self.layout_index.find(entry.layout) {
                Some(known) if entry.cost.is_below(&node.entries[known].cost) => node.entries[known] = *entry,
                Some(_) => continue,
                None => {
                    self.layout_index.note(entry.layout, node.entries.len());
                    node.entries.push(*entry);
                    self.size += 1;
                }
            }
            if entry.cost.is_below(&node.upper_bound.cost) {
                node.upper_bound.cost = entry.cost;
            }
        }
    }

    pub fn thin_if_full(&mut self, chain: &MarkovChain, best: &Score) {
        if self.size >= (3 * self.width + 256) * NODE_WEIGHT {
            self.thin(chain, best);
            self.latest.clear();
            let keys = self.nodes.iter().map(|node| (node.attackers, rank(node.upper_bound.value)));
            self.latest.extend(keys.zip(0..));
        }
    }

    /// The nodes that have a place, best first, and the best upper bound of the others.
    pub fn take(&mut self, chain: &MarkovChain, best: &Score) -> (Vec<Node>, Option<Score>) {
        self.thin(chain, best);
        (std::mem::take(&mut self.nodes), self.dropped)
    }

    fn thin(&mut self, chain: &MarkovChain, best: &Score) {
        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.retain(|node| node.upper_bound.may_beat(best, self.attackers_heal));
        nodes.sort_by_cached_key(|node| node.upper_bound.order());
        self.size = 0;
        let mut rivals: FxHashMap<UsedAttackers, SmallVec<[Rival; 4]>> = FxHashMap::default();
        for mut node in nodes {
            if chain.is_monotone && self.settings.uses(PruningRule::Dominance) {
                let (rivals, lasting_hp) =
                    (rivals.entry(node.attackers).or_default(), chain.lasting_hp(&node.distribution));
                let mean_hp = -chain.value(&node.distribution)[1];
                for rival in rivals.iter().filter(|rival| rival.mean_hp < mean_hp + HP_TOLERANCE) {
                    self.remove_dominated(rival.node, &mut node, rival.lasting_hp < lasting_hp - HP_TOLERANCE);
                }
                if node.entries.is_empty() {
                    continue;
                }
                if rivals.len() < RIVALS {
                    rivals.push(Rival { node: self.nodes.len(), lasting_hp, mean_hp });
                }
            }
            if self.size >= self.width * NODE_WEIGHT {
                self.dropped = self.dropped.into_iter().chain([node.upper_bound]).min_by_key(Score::order);
                return;
            }
            self.size += NODE_WEIGHT + node.entries.len();
            self.nodes.push(node);
        }
    }

    /// Removes the entries of `node` that a rival with the same attackers dominates.
    ///
    /// From the same layout, the same attacks can follow both. If the rival's distribution dominates and all
    /// transitions are monotone, it still dominates after them, so its chance to kill and its damage are no lower. If
    /// it also `hurts_more` in hit points that last, the case in which every later strike misses keeps its damage
    /// strictly higher, and cost cannot matter. Otherwise the two may tie, so an entry that has cost less so far is
    /// kept.
    fn remove_dominated(&mut self, rival: usize, node: &mut Node, hurts_more: bool) {
        let rival = &self.nodes[rival];
        if node.entries.is_empty() || !rival.distribution.dominates(&node.distribution) {
            return;
        }
        self.layout_index.list(&rival.entries);
        let is_needed =
            |entry: &LayoutEntry, known: usize| !hurts_more && entry.cost.is_below(&rival.entries[known].cost);
        node.entries.retain(|entry| self.layout_index.find(entry.layout).is_none_or(|known| is_needed(entry, known)));
    }
}
