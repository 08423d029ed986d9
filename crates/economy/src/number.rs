//! Exact numbers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use dashu_int::IBig;

use crate::limits::{MAX_AMOUNT, MAX_DECIMALS};

/// An exact number: `0.045` is 45/1000, never the nearest binary fraction. Rules may also bring one such as 1/11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    numerator: i128,
    /// Positive, in lowest terms, and at most 10^36.
    denominator: i128,
}

/// Why a text is no [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// It is not written as a number.
    #[error("not a number")]
    Malformed,
    /// It has a comma, which may be a decimal point or may group thousands.
    #[error("a comma in a number is ambiguous: write decimals with a point, and do not group thousands")]
    Comma,
    /// It is too large or too fine.
    #[error("out of range: a number has at most 36 digits, of which at most {MAX_DECIMALS} are decimals")]
    OutOfRange,
}

impl Number {
    /// `numerator / denominator`, where the denominator is from 1 to 10^36.
    pub(crate) fn ratio(numerator: i128, denominator: i128) -> Self {
        let common = gcd(numerator % denominator, denominator);
        Self { numerator: numerator / common, denominator: denominator / common }
    }

    /// The numerator, in lowest terms.
    pub fn numerator(self) -> i128 {
        self.numerator
    }

    /// The denominator, in lowest terms. It is positive.
    pub fn denominator(self) -> i128 {
        self.denominator
    }

    /// The number itself, if it is whole.
    pub fn whole(self) -> Option<i128> {
        (self.denominator == 1).then_some(self.numerator)
    }

    /// An approximation, for drawing.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// The sum, unless it overflows.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let common = checked_lcm(self.denominator, other.denominator)?;
        Some(Self::ratio(self.in_units(common)?.checked_add(other.in_units(common)?)?, common))
    }

    /// The difference, unless it overflows.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.checked_add(Self { numerator: other.numerator.checked_neg()?, ..other })
    }

    /// The quotient by a positive `divisor`, unless it is too fine.
    pub(crate) fn divided_by(self, divisor: i128) -> Option<Self> {
        let common = gcd(self.numerator % divisor, divisor);
        let denominator = self.denominator.checked_mul(divisor / common).filter(|&it| it <= MAX_AMOUNT)?;
        Some(Self { numerator: self.numerator / common, denominator })
    }

    /// Reads `1/11` or `62.5/60`. `None` if the text has no such form.
    pub(crate) fn parse_fraction(text: &str) -> Option<Result<Self, NumberError>> {
        let (above, below) = text.split_once('/')?;
        let quotient = || {
            let (above, below): (Self, Self) = (above.parse()?, below.parse()?);
            if below.numerator <= 0 {
                return Err(NumberError::Malformed);
            }
            let scaled = above.numerator.checked_mul(below.denominator).map(|it| Self::ratio(it, above.denominator));
            let quotient = scaled.and_then(|scaled| scaled.divided_by(below.numerator));
            quotient
                .filter(|it| it.numerator.unsigned_abs() <= MAX_AMOUNT.unsigned_abs())
                .ok_or(NumberError::OutOfRange)
        };
        Some(quotient())
    }

    /// This many wholes in units of `1 / scale`, where `scale` is a multiple of the denominator.
    pub(crate) fn in_units(self, scale: i128) -> Option<i128> {
        self.numerator.checked_mul(scale / self.denominator)
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The least common multiple of two denominators, unless it is too large for one.
pub(crate) fn checked_lcm(a: i128, b: i128) -> Option<i128> {
    (a / gcd(a, b)).checked_mul(b).filter(|&common| common <= MAX_AMOUNT)
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(whole: $integer) -> Self {
                Self { numerator: whole.into(), denominator: 1 }
            }
        }
    )*};
}
from_integers!(i32, u32, i64, u64, i128);

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        (IBig::from(self.numerator) * other.denominator).cmp(&(IBig::from(other.numerator) * self.denominator))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Number {
    type Err = NumberError;

    /// Reads `12`, `-0.045` or `1.5e9`.
    fn from_str(text: &str) -> Result<Self, NumberError> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let all = || whole.bytes().chain(decimals.bytes());
        if !all().any(|byte| byte.is_ascii_digit()) || !all().all(|byte| byte.is_ascii_digit() || byte == b',') {
            return Err(NumberError::Malformed);
        }
        if digits.contains(',') {
            return Err(NumberError::Comma);
        }
        let exponent: i64 = exponent.parse().map_err(|_| NumberError::Malformed)?;
        let magnitude = magnitude(whole, decimals.trim_end_matches('0'), exponent).ok_or(NumberError::OutOfRange)?;
        Ok(if text.starts_with('-') { Self { numerator: -magnitude.numerator, ..magnitude } } else { magnitude })
    }
}

fn magnitude(whole: &str, decimals: &str, exponent: i64) -> Option<Number> {
    let mut digits = whole.bytes().chain(decimals.bytes());
    let digits = digits.try_fold(0i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))?;
    let shift = exponent.checked_sub(decimals.len() as i64)?;
    let power = 10i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    let number = if shift < 0 { Number::ratio(digits, power) } else { digits.checked_mul(power)?.into() };
    (number.numerator <= MAX_AMOUNT && 10i128.pow(MAX_DECIMALS) % number.denominator == 0).then_some(number)
}

impl fmt::Display for Number {
    /// Every digit, with no exponent and no grouping, so that it is also valid JSON and TOML. A decimal that has no end
    /// is cut off after six significant decimals.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (numerator, denominator) = (self.numerator.unsigned_abs(), self.denominator.unsigned_abs());
        write!(out, "{}{}", if self.numerator < 0 { "-" } else { "" }, numerator / denominator)?;
        let mut rest = numerator % denominator;
        if rest != 0 {
            out.write_str(".")?;
        }
        let mut endless = denominator >> denominator.trailing_zeros();
        while endless % 5 == 0 {
            endless /= 5;
        }
        let mut significant = 0;
        while rest != 0 && (endless == 1 || significant < 6) {
            let digit = rest * 10 / denominator;
            significant += u32::from(digit > 0 || significant > 0);
            write!(out, "{digit}")?;
            rest = rest * 10 % denominator;
        }
        Ok(())
    }
}
