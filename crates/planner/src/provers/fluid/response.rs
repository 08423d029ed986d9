//! What one unit of a balance brings over many payouts, through chains of yields.

use std::collections::BTreeMap;

use super::network::Network;

/// A longer chain of yields, such as a cycle, is followed only in intervals with no more payouts than this.
const MOST_LINKS: u32 = 24;
const MOST_RESPONSES: usize = 50_000;

/// After `n` payouts, one unit has added `amount × (n choose links)` to `balance`.
#[derive(Clone, Copy)]
pub struct Response {
    pub balance: usize,
    pub links: u32,
    pub amount: i128,
}

pub struct Responses {
    by_source: Vec<Vec<Response>>,
    depths: Vec<u32>,
}

impl Responses {
    /// Exact for up to `payouts` payouts. `None` if there are too many, or they are too large.
    pub fn new(network: &Network, has_upkeep: bool, payouts: u32) -> Option<Self> {
        let (mut by_source, mut depths, mut count) = (Vec::new(), vec![0; network.balances.len()], 0);
        for source in 0..network.balances.len() {
            let (mut responses, mut reached) = (Vec::new(), BTreeMap::from([(source, 1i128)]));
            for links in 0..=payouts {
                let mut next = BTreeMap::new();
                for (balance, amount) in reached {
                    responses.push(Response { balance, links, amount });
                    depths[balance] = links.max(depths[balance]);
                    let own = &network.balances[balance];
                    for &(target, each) in if has_upkeep { &own.yields } else { &own.gainful_yields } {
                        let sum: &mut i128 = next.entry(target).or_default();
                        *sum = sum.checked_add(amount.checked_mul(each)?)?;
                    }
                    count += 1;
                    if links > MOST_LINKS || count > MOST_RESPONSES {
                        return None;
                    }
                }
                if next.is_empty() {
                    break;
                }
                reached = next;
            }
            by_source.push(responses);
        }
        Some(Self { by_source, depths })
    }

    pub fn to(&self, source: usize) -> &[Response] {
        &self.by_source[source]
    }

    /// The most links in a chain of yields that ends at a balance.
    pub fn depth(&self, balance: usize) -> u32 {
        self.depths[balance]
    }
}

/// `n` choose `k`, or `None` past 128 bits.
#[inline]
pub fn binomial(n: u32, k: u32) -> Option<i128> {
    let n = i128::from(n);
    match k {
        0 => Some(1),
        1 => Some(n),
        2 => Some((n * (n - 1)) >> 1),
        _ => (0..i128::from(k)).try_fold(1i128, |product, done| Some(product.checked_mul(n - done)? / (done + 1))),
    }
}

/// The line through the binomials of `at` and `at + 1`, at `n`. By convexity it is never above the binomial of `n`.
#[inline]
pub fn tangent(n: u32, k: u32, at: u32) -> Option<i128> {
    let slope = if k == 0 { 0 } else { binomial(at, k - 1)? };
    binomial(at, k)?.checked_add(slope.checked_mul(i128::from(n) - i128::from(at))?)
}
