//! Giving units to the six hexes around one.

use super::answer::Verdict;
use crate::state::PieceId;

/// A unit that can stand on a hex, and its rating there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bid {
    pub id: PieceId,
    pub rating: i64,
}

/// The units that count, each with the direction of the hex that it counts on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Taken(pub [Option<Bid>; 6]);

/// The game's procedure. `watch` hears of each bid: the pass, the direction, the bid and what became of it.
///
/// The procedure does not note which hex a unit holds, so a later pass can count a second unit on a hex.
pub(super) fn greedy(bids: [&[Bid]; 6], mut watch: impl FnMut(u32, usize, Bid, Verdict)) -> Vec<(usize, Bid)> {
    let mut counted: Vec<(usize, Bid)> = Vec::new();
    for pass in 1.. {
        let mut improved = false;
        for (direction, bids) in bids.into_iter().enumerate() {
            let record = |bid: &Bid| counted.iter().position(|(_, old)| old.id == bid.id);
            let eligible = |bid: &Bid| record(bid).is_none_or(|index| bid.rating >= counted[index].1.rating);
            let winner = bids.iter().filter(|bid| bid.rating > 0 && eligible(bid)).rev().max_by_key(|bid| bid.rating);
            let old = winner.and_then(record);
            for bid in bids {
                let verdict = match old {
                    _ if !eligible(bid) => Verdict::Elsewhere,
                    _ if Some(bid) != winner => Verdict::Outrated,
                    None => Verdict::Counted,
                    Some(index) if counted[index].1.rating < bid.rating => Verdict::Improved,
                    Some(_) => Verdict::Repeated,
                };
                watch(pass, direction, *bid, verdict);
            }
            match (winner, old) {
                (Some(&bid), None) => counted.push((direction, bid)),
                (Some(&bid), Some(index)) if counted[index].1.rating < bid.rating => {
                    counted[index] = (direction, bid);
                    improved = true;
                }
                _ => {}
            }
        }
        if !improved {
            break;
        }
    }
    counted
}

/// Puts a hex's bids in the order that [`best`] needs, and says how many of them it needs.
///
/// The other five hexes take at most five units, so one of the best six is always free, and no worse than a seventh.
pub(super) fn shortlist(bids: &mut [Bid]) -> usize {
    bids.sort_by_key(|bid| std::cmp::Reverse(bid.rating));
    bids.iter().take(6).take_while(|bid| bid.rating > 0).count()
}

/// The highest total with one unit a hex and one hex a unit, from [`shortlist`]s.
///
/// This is the Hungarian method: hexes are added one by one, each along the augmenting path that loses least.
pub(super) fn best(bids: [&[Bid]; 6]) -> Taken {
    let mut hungarian = Hungarian { bids, taken: Taken::default(), prices: [0; 6] };
    for hex in (0..6).filter(|&hex| !bids[hex].is_empty()) {
        hungarian.augment(hex);
    }
    hungarian.taken
}

/// The invariant is complementary slackness, with prices as the dual values: each hex holds the unit whose rating most
/// exceeds its price, and a unit that nobody holds has the price 0. So the assignment is the best for the hexes so far.
struct Hungarian<'a> {
    bids: [&'a [Bid]; 6],
    taken: Taken,
    /// The price of the unit that each hex holds.
    prices: [i64; 6],
}

/// A hex's wish for a unit, or for none, and what the augmenting path loses up to there.
#[derive(Clone, Copy)]
struct Claim {
    loss: i64,
    hex: usize,
    bid: Option<Bid>,
}

impl Hungarian<'_> {
    fn holder(&self, id: PieceId) -> Option<usize> {
        self.taken.0.iter().position(|bid| bid.is_some_and(|bid| bid.id == id))
    }

    fn augment(&mut self, first: usize) {
        let unclaimed = Claim { loss: i64::MAX, hex: first, bid: None };
        // The cheapest claim on the unit of each hex, and the cheapest claim that displaces nobody.
        let (mut claims, mut last) = ([unclaimed; 6], unclaimed);
        let mut displaced = [false; 6];
        let (mut hex, mut base) = (first, 0);
        loop {
            if base < last.loss {
                last = Claim { loss: base, hex, bid: None };
            }
            for &bid in self.bids[hex] {
                let claim = |price| Claim { loss: base - bid.rating + price, hex, bid: Some(bid) };
                match self.holder(bid.id) {
                    _ if claim(0).loss >= last.loss => break,
                    None => last = claim(0),
                    Some(holder) if !displaced[holder] && claim(self.prices[holder]).loss < claims[holder].loss => {
                        claims[holder] = claim(self.prices[holder]);
                    }
                    Some(_) => {}
                }
            }
            let cheaper = (0..first).filter(|&hex| !displaced[hex] && claims[hex].loss < last.loss);
            let Some(next) = cheaper.min_by_key(|&hex| claims[hex].loss) else { break };
            displaced[next] = true;
            (hex, base) =
                (next, claims[next].loss + self.taken.0[next].map_or(0, |bid| bid.rating) - self.prices[next]);
        }
        for hex in (0..first).filter(|&hex| displaced[hex]) {
            self.prices[hex] += last.loss - claims[hex].loss;
        }
        let (mut claim, mut price) = (last, 0);
        loop {
            self.taken.0[claim.hex] = claim.bid;
            price = std::mem::replace(&mut self.prices[claim.hex], price);
            if claim.hex == first {
                break;
            }
            claim = claims[claim.hex];
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn totals(hexes: &[Vec<(PieceId, i64)>]) -> (i64, i64) {
        let mut bids: [Vec<Bid>; 6] = Default::default();
        for (bids, hex) in bids.iter_mut().zip(hexes) {
            bids.extend(hex.iter().map(|&(id, rating)| Bid { id, rating }));
        }
        let by_game = greedy(bids.each_ref().map(Vec::as_slice), |_, _, _, _| {}).iter().map(|it| it.1.rating).sum();
        for bids in &mut bids {
            let needed = shortlist(bids);
            bids.truncate(needed);
        }
        let taken: Vec<Bid> = best(bids.each_ref().map(Vec::as_slice)).0.into_iter().flatten().collect();
        assert!(taken.iter().all(|bid| taken.iter().filter(|other| other.id == bid.id).count() == 1));
        (by_game, taken.iter().map(|bid| bid.rating).sum())
    }

    fn best_by_listing(hexes: &[Vec<(PieceId, i64)>], used: u32) -> i64 {
        let Some((first, rest)) = hexes.split_first() else { return 0 };
        let free = first.iter().filter(|(id, _)| used >> id & 1 == 0);
        free.map(|(id, rating)| rating + best_by_listing(rest, used | 1 << id))
            .fold(best_by_listing(rest, used), i64::max)
    }

    #[test]
    fn the_games_procedure_wastes_hexes_and_depends_on_order() {
        let (a, b) = (0, 1);
        assert_eq!(totals(&[vec![(a, 10), (b, 6)], vec![(a, 10), (b, 6)]]), (10, 16));
        assert_eq!(totals(&[vec![(a, 10), (b, 6)], vec![(a, 15)]]), (21, 21));
        assert_eq!(totals(&[vec![(a, 15)], vec![(a, 10), (b, 6)]]), (21, 21));
        assert_eq!(totals(&[vec![(a, 10)], vec![(a, 11), (b, 9)]]), (11, 19));
        assert_eq!(totals(&[vec![(a, 10)], vec![(a, 10), (b, 10)]]), (10, 20));
        assert_eq!(totals(&[vec![(a, 10)], vec![(b, 10), (a, 10)]]), (20, 20));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn the_best_assignment_is_the_best_of_all(
            hexes in prop::collection::vec(prop::collection::btree_map(0..8u16, 0..12i64, 0..=8), 6)
        ) {
            let hexes: Vec<Vec<_>> = hexes.into_iter().map(|hex| hex.into_iter().collect()).collect();
            prop_assert_eq!(totals(&hexes).1, best_by_listing(&hexes, 0));
        }
    }
}
