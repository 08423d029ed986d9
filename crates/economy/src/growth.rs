//! Prices that rise with each order.

use dashu_int::UBig;

use crate::Number;

/// Binary places kept while bracketing a power.
const PLACES: usize = 256;
/// With a factor of at least 1.001, this many orders take the least price past `i128`.
const MOST_ORDERS: usize = 1 << 18;

/// The factor by which each order makes the next of its name dearer. It is at least 1.001.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth(Number);

impl Growth {
    pub(crate) fn new(factor: Number) -> Option<Self> {
        (factor >= Number::ratio(1001, 1000)).then_some(Self(factor))
    }

    /// The factor, as written.
    pub fn factor(self) -> Number {
        self.0
    }

    /// `cost × factor^times`, rounded up, or `None` past the range of `i128`.
    pub(crate) fn apply(self, cost: Number, times: i128) -> Option<i128> {
        let times = usize::try_from(times).ok().filter(|&times| times <= MOST_ORDERS)?;
        // The exact power has digits in proportion to `times`, so it is needed only where a bracket cannot decide.
        let (low, high) = (self.power(times, false)?, self.power(times, true)?);
        let one = UBig::ONE << PLACES;
        let (low, high) = (scaled_up(cost, low, &one), scaled_up(cost, high, &one));
        i128::try_from(if low == high { low } else { self.apply_exactly(cost, times) }).ok()
    }

    fn apply_exactly(self, cost: Number, times: usize) -> UBig {
        scaled_up(cost, big(self.0.numerator()).pow(times), &big(self.0.denominator()).pow(times))
    }

    /// A bound on `factor^times` in fixed point, or `None` if it would take every price out of range.
    fn power(self, times: usize, from_above: bool) -> Option<UBig> {
        let slack = UBig::from(u8::from(from_above));
        let mut power = UBig::ONE << PLACES;
        let beyond = UBig::ONE << (PLACES + 200);
        for bit in (0..usize::BITS - times.leading_zeros()).rev() {
            power = (power.sqr() >> PLACES) + &slack;
            if times >> bit & 1 == 1 {
                power = power * big(self.0.numerator()) / big(self.0.denominator()) + &slack;
            }
            if power > beyond {
                return None;
            }
        }
        Some(power)
    }
}

/// The prices of one item of a cost, from the first order on. Each takes one multiplication, where a power takes many.
pub(crate) struct PriceSeries {
    growth: Growth,
    cost: Number,
    times: usize,
    /// Bounds on `cost × factor^times`, in fixed point.
    low: UBig,
    high: UBig,
}

impl PriceSeries {
    pub(crate) fn new(growth: Growth, cost: Number) -> Self {
        let low = (big(cost.numerator()) << PLACES) / big(cost.denominator());
        Self { growth, cost, times: 0, low, high: scaled_up(cost, UBig::ONE << PLACES, &UBig::ONE) }
    }
}

impl Iterator for PriceSeries {
    type Item = i128;

    /// As [`Growth::apply`], for one more order each time.
    fn next(&mut self) -> Option<i128> {
        let rounded_up = |fixed: &UBig| (fixed >> PLACES) + u8::from(fixed.trailing_zeros() < Some(PLACES));
        let low = rounded_up(&self.low);
        let price = if low == rounded_up(&self.high) { low } else { self.growth.apply_exactly(self.cost, self.times) };
        let price = i128::try_from(price).ok()?;
        let (above, below) = (big(self.growth.0.numerator()), big(self.growth.0.denominator()));
        self.low = &self.low * &above / &below;
        self.high = (&self.high * above + &below - UBig::ONE) / below;
        self.times += 1;
        Some(price)
    }
}

fn big(positive: i128) -> UBig {
    positive.unsigned_abs().into()
}

/// `cost × above / below`, rounded up.
fn scaled_up(cost: Number, above: UBig, below: &UBig) -> UBig {
    let below = below * big(cost.denominator());
    (above * big(cost.numerator()) + &below - UBig::ONE) / below
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bracketed_prices_equal_exact_ones() {
        for factor in ["1.001", "1.07", "1.1", "1.15", "2", "1000000"] {
            let growth = Growth::new(factor.parse().unwrap()).unwrap();
            for cost in ["0.001", "1", "15", "100", "1000000"] {
                let cost = cost.parse().unwrap();
                let series: Vec<i128> = PriceSeries::new(growth, cost).take(2001).collect();
                for times in (0..40).chain([100, 555, 640, 2000]) {
                    let exact = i128::try_from(growth.apply_exactly(cost, times)).ok();
                    assert_eq!(growth.apply(cost, times as i128), exact, "{cost} × {factor}^{times}");
                    assert_eq!(series.get(times).copied(), exact, "{cost} × {factor}^{times} in a series");
                }
            }
        }
    }
}
