//! The sequences of one length that are worth extending.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::assault::Cost;
use super::bound::StockId;
use super::chain::Chain;
use super::marshal::LayoutId;
use super::score::{HP_TOLERANCE, Score, Value, rank};
use super::siege::MoverId;
use super::spread::Spread;

/// How many nodes with its movers a node is compared with. Those that it misses cost time and nothing else.
const RIVALS: usize = 32;
/// So many seats take as much room in the beam as their node.
const SEATS_A_NODE: usize = 32;

/// The movers that have attacked, sorted, and then `NOBODY`.
pub(super) type Party = [MoverId; 6];

/// The last attack of a sequence, and where to find the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail {
    pub before: u32,
    pub step: u32,
    pub weapon: u8,
}

/// The cheapest sequence of a node that leads to one layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub layout: LayoutId,
    pub cost: Cost,
    pub trail: Option<Trail>,
}

/// Sequences of the same movers that leave the same distribution. Most orders, and most choices of hex, do.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub party: Party,
    pub stock: StockId,
    pub spread: Spread,
    pub seats: Vec<Seat>,
    /// The bound on its value, with its lowest cost so far.
    pub hope: Score,
}

/// Finds a node's seat by its layout.
#[derive(Default)]
struct Ushers {
    /// For each layout, the number of the last listing that had it, and its index there.
    places: Vec<(u64, u32)>,
    listing: u64,
}

impl Ushers {
    fn list(&mut self, seats: &[Seat]) {
        self.listing += 1;
        seats.iter().enumerate().for_each(|(index, seat)| self.note(seat.layout, index));
    }

    #[inline]
    fn note(&mut self, layout: LayoutId, index: usize) {
        if self.places.len() <= layout as usize {
            self.places.resize(2 * layout as usize + 64, (0, 0));
        }
        self.places[layout as usize] = (self.listing, index as u32);
    }

    #[inline]
    fn find(&self, layout: LayoutId) -> Option<usize> {
        self.places.get(layout as usize).filter(|place| place.0 == self.listing).map(|place| place.1 as usize)
    }
}

pub(super) struct Beam {
    width: usize,
    attackers_heal: bool,
    nodes: Vec<Node>,
    /// The room that the nodes take.
    size: usize,
    /// The last node with each party and bound.
    latest: FxHashMap<(Party, Reverse<[i64; 2]>), usize>,
    ushers: Ushers,
    /// The best hope that there was no room for.
    dropped: Option<Score>,
}

impl Beam {
    pub fn new(attackers_heal: bool) -> Self {
        let (nodes, latest, ushers) = Default::default();
        Self { width: 0, attackers_heal, nodes, size: 0, latest, ushers, dropped: None }
    }

    pub fn start(&mut self, width: usize) {
        self.nodes.clear();
        self.latest.clear();
        (self.width, self.size, self.dropped) = (width, 0, None);
    }

    /// Whether a node with this bound stands a chance of a place.
    pub fn admits(&self, value: Value) -> bool {
        self.dropped.is_none_or(|dropped| rank(value) <= rank(dropped.value))
    }

    /// Adds sequences that leave one distribution, to the node that has it if there is one.
    pub fn add(&mut self, party: Party, stock: StockId, spread: &Spread, value: Value, seats: &[Seat]) {
        let index = self.latest.entry((party, rank(value))).or_insert(usize::MAX);
        if self.nodes.get(*index).is_none_or(|known| !known.spread.is_like(spread)) {
            *index = self.nodes.len();
            let hope = Score { value, cost: seats[0].cost };
            let seats = Vec::with_capacity(seats.len());
            self.nodes.push(Node { party, stock, spread: spread.clone(), seats, hope });
            self.size += SEATS_A_NODE;
        }
        let node = &mut self.nodes[*index];
        self.ushers.list(&node.seats);
        for seat in seats {
            match self.ushers.find(seat.layout) {
                Some(known) if seat.cost.is_below(&node.seats[known].cost) => node.seats[known] = *seat,
                Some(_) => continue,
                None => {
                    self.ushers.note(seat.layout, node.seats.len());
                    node.seats.push(*seat);
                    self.size += 1;
                }
            }
            if seat.cost.is_below(&node.hope.cost) {
                node.hope.cost = seat.cost;
            }
        }
    }

    pub fn thin_if_full(&mut self, chain: &Chain, best: &Score) {
        if self.size >= (3 * self.width + 256) * SEATS_A_NODE {
            self.thin(chain, best);
            self.latest.clear();
            let keys = self.nodes.iter().map(|node| (node.party, rank(node.hope.value)));
            self.latest.extend(keys.zip(0..));
        }
    }

    /// The nodes that have a place, best first, and the best hope of the others.
    pub fn take(&mut self, chain: &Chain, best: &Score) -> (Vec<Node>, Option<Score>) {
        self.thin(chain, best);
        (std::mem::take(&mut self.nodes), self.dropped)
    }

    fn thin(&mut self, chain: &Chain, best: &Score) {
        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.retain(|node| node.hope.may_beat(best, self.attackers_heal));
        nodes.sort_by_cached_key(|node| node.hope.order());
        self.size = 0;
        let mut rivals: FxHashMap<Party, SmallVec<[(usize, f64); 4]>> = FxHashMap::default();
        for mut node in nodes {
            if chain.keeps_order {
                let (rivals, lasting_hp) = (rivals.entry(node.party).or_default(), chain.lasting_hp(&node.spread));
                for &(rival, theirs) in rivals.iter() {
                    self.unseat(rival, &mut node, theirs < lasting_hp - HP_TOLERANCE);
                }
                if node.seats.is_empty() {
                    continue;
                }
                rivals.extend((rivals.len() < RIVALS).then_some((self.nodes.len(), lasting_hp)));
            }
            if self.size >= self.width * SEATS_A_NODE {
                self.dropped = self.dropped.into_iter().chain([node.hope]).min_by_key(Score::order);
                return;
            }
            self.size += SEATS_A_NODE + node.seats.len();
            self.nodes.push(node);
        }
    }

    /// Takes away the seats that a rival also has, if it leaves the target no healthier: at no more cost, or at any cost
    /// if it leaves lasting wounds that the node does not. Whatever follows then goes no worse for the rival.
    fn unseat(&mut self, rival: usize, node: &mut Node, hurts_more: bool) {
        let rival = &self.nodes[rival];
        if node.seats.is_empty() || !rival.spread.is_no_healthier(&node.spread) {
            return;
        }
        self.ushers.list(&rival.seats);
        let is_needed = |seat: &Seat, known: usize| !hurts_more && seat.cost.is_below(&rival.seats[known].cost);
        node.seats.retain(|seat| self.ushers.find(seat.layout).is_none_or(|known| is_needed(seat, known)));
    }
}
